//! Warnings of what another object could cure: a quota, a claim, a neighbour, a budget. None of them refuses.

mod budgets;
mod claims;
mod devices;
mod limit_ranges;
mod neighbours;
mod no_room;
mod others;
mod pod_group;
mod rejections;
mod rivals;

use placegate_model::objects::ClusterInfo;
use placegate_model::{Coverage, FactType, Kind};

pub(super) use self::budgets::judge_budget;
use crate::facts::{Known, Report};
use crate::request::Operation;
use crate::rules::case::Case;

/// The gravest come first, since the API server cuts warnings short. `has_room` tells whether the nodes are known, and
/// could take all the pods if they were empty.
pub(super) fn judge(case: &Case, has_room: bool, report: &mut Report) {
    let (pods, request) = (case.pods, case.context.request);
    // A pod that has its node is past all of this.
    if !case.is_advised() || pods.is_pod() && request.is_stored() && !pods.pod.spec.node_name.is_empty() {
        return;
    }
    report.check(|report| {
        report.extend(rejections::judge(case));
        if has_room && pods.workload.hold.is_none() {
            let claim = claims::judge(case);
            let devices = devices::judge(case);
            let can_start = claim.is_none() && devices.is_none();
            report.extend(claim.into_iter().chain(devices).chain(pod_group::judge(case)));
            report.extend(
                neighbours::judge(case)
                    .or_else(|| rivals::judge(case))
                    .or_else(|| can_start.then(|| no_room::judge(case))?),
            );
        }
        report.extend(budgets::judge(case));
    });
}

impl Case<'_> {
    /// Whether to believe that an object of this kind is missing when none is known.
    ///
    /// The server cannot see the next object of an apply, so of a new workload's companions it only logs a gap. With no
    /// nodes among the facts, no cluster has been described at all.
    fn minds_a_missing(&self, kind: Kind) -> bool {
        let (request, view) = (self.context.request, self.context.view);
        if !request.from_api_server {
            return view.coverage(Kind::Node, "") == Coverage::All;
        }
        if kind.api().namespaced && matches!(request.operation, Operation::Create) {
            let missing = if kind.is_workload() { "workload" } else { kind.name() };
            view.not_checked(format!("a missing {missing}, since it may come next in the same apply"));
            return false;
        }
        view.coverage(kind, self.pods.namespace()) == Coverage::All
    }

    /// If an object that the pod names is missing, a clause that says so: `StorageClass fast does not exist`.
    fn missing<T: FactType>(&self, name: &str) -> Option<String> {
        let (view, namespace) = (self.context.view, self.pods.namespace());
        if view.peek::<T>(namespace, name).is_some() || !self.minds_a_missing(T::KIND) {
            return None;
        }
        // A snapshot names its cluster, and lists each kind that its release could read.
        let is_unlisted =
            view.glance::<ClusterInfo>("", ClusterInfo::NAME).is_some() && !view.knows_any(T::KIND);
        let may_be_made =
            T::KIND.api().namespaced && view.supplies().is_some_and(|supplies| supplies.is_expected(name));
        if name.is_empty() || is_unlisted || may_be_made {
            view.not_checked(format!("{} {name}, which is not known", T::KIND.name()));
            return None;
        }
        let state = match view.quiet().get::<T>(namespace, name) {
            Known::Absent => "does not exist",
            Known::Unknown if !self.context.request.from_api_server => {
                "is in neither the manifests nor the facts"
            }
            Known::Unknown | Known::Is(_) => return None,
        };
        Some(format!("{} {name} {state}", T::KIND.name()))
    }
}
