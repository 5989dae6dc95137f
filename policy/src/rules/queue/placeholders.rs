//! Warns of a gang whose placeholders the nodes could never hold.

use placegate_k8s::{Toleration, Truth};
use placegate_model::PodSet;
use placegate_model::objects::Node;
use placegate_yunikorn::{Gang, TASK_GROUPS, TaskGroup};

use super::gang::{is_by_operator, warning};
use crate::facts::Report;
use crate::findings::{Finding, counted};
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::scheduler::{Demand, Revisions, fit_together, matches_term, room_when_empty};

pub(super) fn judge(case: &Case, gang: &Gang, report: &mut Report) {
    let sets: Vec<_> = gang.groups.iter().filter_map(|group| Some((group, template(case, group)?))).collect();
    let demands: Vec<_> = sets
        .iter()
        .map(|(_, set)| Demand::of(case.context, Pods { set, ..case.pods }, case.pins()))
        .collect();
    let each = || sets.iter().zip(&demands);
    let alone: Vec<_> =
        each().filter_map(|((group, set), demand)| homeless(case, group, set, demand)).collect();
    // The placement rule adds up the pods that an operator makes its groups from.
    if alone.is_empty() && sets.len() > 1 && !is_by_operator(case.pods) {
        let all: Vec<_> = each().map(|((group, _), demand)| (demand, group.members.unsigned_abs())).collect();
        report.extend((fit_together(&all) == Truth::No).then(|| crowded(case, gang)));
    }
    report.extend(alone);
}

/// `None` if nothing can be proven about where the group's placeholders go.
fn template(case: &Case, group: &TaskGroup) -> Option<PodSet<'static>> {
    let mut set = case.pods.with_template(group.placeholder.clone()).ok()?;
    (set.selector, set.claim_templates) = (None, Vec::new());
    if case.pins().active(case.context.policy).is_some() {
        (set.pod.spec.node_selector, set.pod.spec.affinity.node) = Default::default();
    }
    Pods { set: &set, ..case.pods }.can_be_placed(case.context.view).then_some(set)
}

fn homeless(case: &Case, group: &TaskGroup, set: &PodSet, demand: &Demand) -> Option<Finding> {
    let (pods, pins) = (case.pods, case.pins());
    let takes = |node: &Node| {
        pins.terms.iter().all(|pin| matches_term(node, &pin.term))
            && (demand.tolerance().is_some() || !lacks_toleration(node, pods, set))
    };
    let wanted = group.members.unsigned_abs();
    let room = room_when_empty(demand, &demand.limits_and_size(Revisions::One), wanted, takes);
    let shortage = match room {
        _ if room >= wanted => return None,
        0 => "no node takes a placeholder".to_owned(),
        _ => format!("the nodes hold only {room} of the {}", counted(wanted, "placeholder")),
    };
    let message =
        format!("{shortage} of the task group {}, so the gang waits until it times out", group.name);
    let help = "Check the group's minMember and minResource. It needs its own nodeSelector and tolerations, like the pod's.";
    let subject = format!("room for the group {}", group.name);
    Some(warning(pods, TASK_GROUPS, message, help).exceeding(subject, (wanted - room).into()))
}

fn crowded(case: &Case, gang: &Gang) -> Finding {
    let message = format!(
        "the nodes hold each task group, but not all {} placeholders at once, so the gang waits until it times out",
        gang.members
    );
    warning(case.pods, TASK_GROUPS, message, "Lower the groups' minMember or minResource, or add nodes.")
        .exceeding("room for all groups", gang.members.unsigned_abs())
}

/// Where the cluster's own tolerations are not known, one that the pod had to write out is taken to be none of them.
fn lacks_toleration(node: &Node, pods: Pods, placeholders: &PodSet) -> bool {
    node.taints.iter().any(|taint| {
        let tolerates =
            |tolerations: &[Toleration]| tolerations.iter().any(|toleration| toleration.tolerates(taint));
        !taint.is_transient()
            && tolerates(&pods.pod.spec.tolerations)
            && !tolerates(&placeholders.pod.spec.tolerations)
    })
}
