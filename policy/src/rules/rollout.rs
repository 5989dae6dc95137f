//! `rollout`: warns when the next rollout could neither add a pod nor take one away.

mod canary;
mod surge;

use placegate_k8s::{PodAffinityTerm, Release, Truth};
use placegate_model::Strategy;
use placegate_model::objects::RunningPod;

use self::surge::Surge;
use crate::context::Trigger;
use crate::facts::Report;
use crate::findings::{Code, Finding, counted};
use crate::request::Operation;
use crate::resource_quota;
use crate::rules::case::Case;
use crate::rules::rule::Rule;
use crate::scheduler::{Limit, Revisions, room_when_empty, scarcest};

pub(super) struct Rollout;

impl Rule for Rollout {
    fn judges_on(&self, trigger: Trigger) -> bool {
        matches!(trigger, Trigger::Canary(_))
    }

    fn judge(&self, case: &Case, report: &mut Report) {
        let (pods, replicas) = (case.pods, case.pods.count.max(1));
        let beside_primary = case.is_advised().then(|| canary::judge(case)).flatten();
        if beside_primary.is_some() || case.context.trigger != Trigger::Itself {
            return report.extend(beside_primary);
        }
        let may_stall = !matches!(pods.workload.strategy, Strategy::Manual | Strategy::Recreate);
        if !may_stall || !case.is_advised() || !pods.can_be_placed(case.context.view) {
            return;
        }
        report.extend(match &pods.workload.strategy {
            Strategy::RollingByNode(rolling) if rolling.surge(1) > 0 => {
                surge_on_each_node(case, rolling.path)
            }
            Strategy::RollingByNode(_) => None,
            Strategy::Ordered { .. } => unready_pod(case),
            Strategy::Rolling(rolling) if rolling.unavailable(replicas) > 0 => {
                surge::with_pods_missing(case, rolling)
            }
            strategy => strategy.extra_pods(replicas).and_then(|(extra, path)| {
                let surge = Surge::new(case, path, extra);
                let predating =
                    || matches!(strategy, Strategy::Rolling(_)).then(|| predating_pods(case)).flatten();
                surge.stall().or_else(predating).or_else(|| surge.stall_beside_others())
            }),
        });
    }
}

/// A DaemonSet's new pod starts on the node of the one that it replaces.
fn surge_on_each_node(case: &Case, path: &str) -> Option<Finding> {
    let demand = case.demand();
    let limits = demand.limits(Revisions::Two);
    let cause = if let Some(limit) = limits.iter().find(|limit| limit.is_one_per_node()) {
        format!("old and new pods {}", limit.need(scarcest(demand)))
    } else if let Some(excess) = surge_beyond_quota(case) {
        format!("with one more, the pods {excess}")
    } else {
        let small = demand.eligible_groups().map(|group| group.node).filter(|node| demand.copies(node) < 2);
        let name = small.map(|node| &node.name).min()?;
        format!("they {}, and {name} does not hold two", Limit::Size.need(scarcest(demand)))
    };
    let message = format!("the next rollout starts each new pod beside the old one on its node, but {cause}");
    let help = format!("Set {path}.maxSurge to 0 and maxUnavailable to 1.");
    Some(Finding::new(Code::RolloutStalls, path, message, help))
}

fn surge_beyond_quota<'a>(case: &Case<'a>) -> Option<resource_quota::Excess<'a>> {
    let excess = |count| resource_quota::excess(case.context.view, case.pods, count, false);
    let count = case.demand().eligible_count();
    excess(count.saturating_add(1)).filter(|_| count > 0 && excess(count).is_none())
}

/// Pods that are not ready, that the controller waits for, and that it will not replace, even if this update would mend them.
fn unready_pod(case: &Case) -> Option<Finding> {
    /// From here on, a Parallel set counts its unready pods against `maxUnavailable`.
    const COUNTS_UNAVAILABLE: Release = Release(37);
    let (context, workload) = (case.context, case.pods.workload);
    let Strategy::Ordered { partition, waits_for_all, max_unavailable } = workload.strategy else {
        return None;
    };
    context.old.filter(|old| !old.has_templates_of(workload))?;
    let pods = context.view.pods_of(workload.kind, &workload.namespace, &workload.meta.name);
    let is_held_back = |name: &&str| {
        let ordinal = name.rsplit('-').next().and_then(|ordinal| ordinal.parse::<u32>().ok());
        waits_for_all
            || ordinal.is_some_and(|ordinal| ordinal.saturating_sub(case.pods.first_ordinal) < partition)
    };
    let unready = pods.into_iter().filter(|(.., pod)| !pod.is_ready && !pod.is_terminating);
    let names: Vec<_> = unready.map(|(_, name, _)| name).filter(is_held_back).collect();
    let name = names.first()?;
    let uses_up_the_allowance = context.view.release() >= Some(COUNTS_UNAVAILABLE)
        && partition < case.pods.count
        && names.len() as u64 >= max_unavailable.rounded_down(case.pods.count);
    let help = if waits_for_all {
        format!(
            "If {name} cannot become ready as it is, delete it after this update. Its replacement gets the new template."
        )
    } else {
        uses_up_the_allowance.then(|| {
            format!("Lower the partition until it takes in {name}, or raise rollingUpdate.maxUnavailable.")
        })?
    };
    let message = format!("this rollout waits for pod {name}, which is not ready, and will not replace it");
    Some(Finding::new(Code::RolloutStalls, &case.pods.path, message, help))
}

/// Pods from before the gate still repel the new revision with their own, unscoped terms.
fn predating_pods(case: &Case) -> Option<Finding> {
    let (context, pods, demand, replicas) = (case.context, case.pods, case.demand(), case.wanted());
    if matches!(context.request.operation, Operation::Create) || !surge::has_fixed_nodes(case) {
        return None;
    }
    let (key, limits) = (pods.revision_key()?, demand.limits(Revisions::One));
    if limits.len() == demand.limits(Revisions::Two).len()
        || room_when_empty(demand, &limits, replicas.saturating_add(1), |_| true) != replicas
    {
        return None;
    }
    let (workload, selector) = (pods.workload, pods.own_selector());
    let running = context.view.fresh().each::<RunningPod>(&workload.namespace);
    let blocking = running.filter(|(_, pod)| {
        let lacks_key = |term: &PodAffinityTerm| {
            term.selects_own(&pod.labels)
                && !term.match_label_keys.iter().any(|known| known == key)
                && pods.is_in_namespaces_of(context, term) == Truth::Yes
        };
        !pod.is_terminating && selector.matches(&pod.labels) && pod.anti_affinity.iter().any(lacks_key)
    });
    let names: Vec<_> = blocking.map(|(name, _)| name).collect();
    let (first, count) = (names.first()?, counted(names.len(), "running pod"));
    Some(Finding::new(
        Code::RolloutStalls,
        pods.pod_path("spec.affinity.podAntiAffinity"),
        format!("the next rollout is blocked by {count} without the revision key {key}, such as {first}"),
        "Delete those pods one at a time before the rollout; their replacements get the key.",
    ))
}
