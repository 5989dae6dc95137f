//! Pods that the empty nodes could take, but that do not fit beside the running pods, or beside all known workloads.

use placegate_model::Lifetime;
use placegate_yunikorn::carriers::SCHEDULER;

use crate::findings::{Code, Finding, counted};
use crate::rules::case::Case;
use crate::rules::queue::may_take_back_its_guarantee;
use crate::scheduler::{OwnPods, Revisions, Scenario, place};

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (context, pods, workload) = (case.context, case.pods, case.pods.workload);
    // To wait for room is what a queue is for.
    let is_queued = pods.is_queued_by_kueue()
        || workload.lifetime == Lifetime::Run && pods.pod.spec.scheduler_name == SCHEDULER;
    let starts_later =
        pods.count == 0 || workload.parked().is_some() || matches!(workload.lifetime, Lifetime::Scheduled(_));
    if is_queued
        || starts_later
        || case.demand().eligible_groups().next().is_none()
        || case.may_get_more_nodes()
    {
        return None;
    }
    // Pods that a rollout replaces prove nothing of the new ones. Nor are running pods known by their pod set.
    let is_rolled_out = context.moves_pods || context.old.is_some_and(|old| !old.has_templates_of(workload));
    let own = if is_rolled_out || workload.pod_sets.len() > 1 { OwnPods::Go } else { OwnPods::Stay };
    let wanted = case.wanted_now().0;
    let afresh = (own == OwnPods::Go).then(|| case.lack_in(Scenario::Running(own)));
    let now = afresh.as_ref().map_or_else(|| case.lack_now(), Option::as_ref);
    if now.is_none() && is_rolled_out && may_lose_its_room(case, wanted) {
        context
            .view
            .not_checked("whether pods that wait for a node will take the room that its old pods leave");
    }
    // For what stands in a cluster, its running pods are the answer.
    let looks_ahead = now.is_none() && !context.request.is_stored() && !pods.is_daemon();
    let planned = looks_ahead.then(|| case.lack_in(Scenario::Planned)).flatten();
    let (code, lead, room) = match now {
        Some(room) => (Code::NoRoomNow, "beside the running pods, there is room now", room),
        None => (Code::NoRoomPlanned, "once all known workloads run, there is room", planned.as_ref()?),
    };
    if may_take_back_its_guarantee(case, wanted, own, room) {
        return None;
    }
    let message =
        format!("{lead} for {} of its {}{}", room.pods, counted(wanted, "pod"), room.reasons(context));
    let path = if wanted > 1 && !pods.is_daemon() { pods.count_path.clone() } else { pods.pod_path("spec") };
    let help = match code {
        Code::NoRoomNow => {
            "The others stay Pending until room is made. Ask for less, stop something, or add a node."
        }
        _ => {
            "Whichever pods come last stay Pending. Ask for less, run fewer workloads on these nodes, or add a node."
        }
    };
    Some(Finding::new(code, path, message, help))
}

/// Whether the new pods need the room of the old ones, while others wait. Which nodes those could use is not kept.
fn may_lose_its_room(case: &Case, wanted: u32) -> bool {
    let (view, workload, demand) = (case.context.view, case.pods.workload, case.demand());
    if !view.has_more_waiting_than(0) {
        return false;
    }
    let own = view.pods_of(workload.kind, &workload.namespace, &workload.meta.name);
    let placed = own.iter().filter(|(.., pod)| pod.lasting_node().is_some()).count();
    let all = wanted.saturating_add(placed.try_into().unwrap_or(u32::MAX));
    view.has_more_waiting_than(own.iter().filter(|(.., pod)| pod.wants_a_node()).count())
        && place(demand, Scenario::Running(OwnPods::Stay), &demand.limits_and_size(Revisions::Two), all)
            .is_some_and(|room| room.pods < all)
}
