//! Gives a pod its scheduler, queue and application id.

use placegate_k8s::is_label_value;
use placegate_yunikorn::Stop;
use placegate_yunikorn::carriers::{
    ID, ID_KEY, OLD_ID_KEY, QUEUE, QUEUE_KEY, SCHEDULER, per_pod_id, shared_id,
};

use super::joining::{Standing, standing};
use super::route::Route;
use super::scheduler::{Held, Scheduler};
use super::{bypass, first_set, ids, membership};
use crate::patch::Edits;
use crate::pods::Pods;

pub(super) fn derive(scheduler: Scheduler, pods: Pods, edits: &mut Edits) {
    if bypass::names_another_scheduler(pods) {
        return;
    }
    let named = pods.marks().value(QUEUE);
    let default = if named.is_none() { membership::default_queue(scheduler, pods) } else { None };
    let queue = named.or(default.as_ref().map(|(_, queue)| queue.as_str()));
    let is_routed = pods.pod.spec.scheduler_name == SCHEDULER;
    if let Some(reason) = why_not_routed(scheduler, pods, queue) {
        // YuniKorn's admission controller routes every pod. The API server calls the gate again after it.
        if is_routed {
            edits.set("spec.schedulerName", "default-scheduler", reason);
        }
        return;
    }
    if !is_routed {
        edits.set("spec.schedulerName", SCHEDULER, "YuniKorn is the scheduler of record");
    }
    let new_id = new_id(scheduler, pods, queue);
    if named.is_none() {
        derive_queue(scheduler, pods, new_id.as_deref().or(pods.marks().value(ID)), default.as_ref(), edits);
    }
    if let Some(id) = new_id {
        let reason = "YuniKorn places an application once, so pods may share one only if they share a queue";
        edits.set_label(ID_KEY, &id, reason);
        if pods.labels().value(OLD_ID_KEY).is_some_and(|old| is_generated(scheduler, pods, old)) {
            edits.set_label(OLD_ID_KEY, &id, reason);
        }
    }
}

pub(super) fn why_not_routed(scheduler: Scheduler, pods: Pods, queue: Option<&str>) -> Option<&'static str> {
    if !pods.pod.spec.resource_claims.is_empty() && !scheduler.section.resource_claims {
        return Some("YuniKorn crashes on a pod with resource claims");
    }
    if !pods.is_daemon() {
        return None;
    }
    if !scheduler.section.route_daemon_sets {
        return Some("the policy keeps DaemonSets on the default scheduler");
    }
    let is_rejected =
        || matches!(Route::as_first_pod(scheduler, pods, queue).outcome, Some(Err(Stop::Rejected(_))));
    (pods.author.by_controller && is_rejected())
        .then_some("a node needs its agents, and YuniKorn would reject this one")
}

/// Whether YuniKorn's admission controller wrote this id, as it does for a pod that has none.
fn is_generated(scheduler: Scheduler, pods: Pods, id: &str) -> bool {
    id == shared_id(pods.namespace()) || (scheduler.settings.unique_ids && id == per_pod_id(pods.namespace()))
}

fn new_id(scheduler: Scheduler, pods: Pods, queue: Option<&str>) -> Option<String> {
    match pods.marks().value(ID) {
        Some(id) if !is_generated(scheduler, pods, id) => displaced(scheduler, pods, id),
        None if pods.gets_application_id => None,
        written => ids::choose(scheduler, pods, queue).filter(|id| Some(id.as_str()) != written),
    }
}

/// A controller's pod is not refused, and must not run in the queue of whoever has taken its id meanwhile.
fn displaced(scheduler: Scheduler, pods: Pods, id: &str) -> Option<String> {
    let namespace = pods.namespace();
    let is_new = pods.is_pod() && pods.author.by_controller && !scheduler.context.request.is_stored();
    if !is_new
        || scheduler.context.view.application(id).is_some_and(|record| *record.namespace() == *namespace)
    {
        return None;
    }
    let other = ids::in_place_of(id, namespace);
    let has_moved = || scheduler.application(&other).is_some_and(|held| held.is_live_in(namespace));
    (scheduler.application(id).is_some() || has_moved()).then_some(other)
}

fn derive_queue(
    scheduler: Scheduler,
    pods: Pods,
    id: Option<&str>,
    default: Option<&(usize, String)>,
    edits: &mut Edits,
) {
    let joined = id.and_then(|id| joined(scheduler, pods, id, default.is_some()));
    let first = joined.is_none().then(|| first_set::joined_by(scheduler, pods)).flatten();
    let of_first = first.and_then(|first| first.marks().value(QUEUE));
    let default_leads_there = |held: &Held| {
        let route = Route::as_first_pod(scheduler, pods, default.map(|(_, queue)| queue.as_str()));
        route.reached().is_some() && route.reached() == held.queue.as_deref()
    };
    let of_application = joined.filter(|held| !default_leads_there(held)).map(|held| held.named);
    let (queue, reason) = match (of_application.or(of_first.map(Some)), default) {
        // After a restart YuniKorn places the application again, by the oldest pod that is left.
        (Some(named), _) => (named, "the application that it joins names it".to_owned()),
        (None, Some((index, queue))) => (
            Some(queue.as_str()),
            format!("it is the default queue of the policy's yunikorn.members[{index}]"),
        ),
        (None, None) => return,
    };
    match queue {
        Some(queue) if is_label_value(queue) => edits.set_label(QUEUE_KEY, queue, reason),
        Some(queue) => edits.set_annotation(QUEUE_KEY, queue, reason),
        None => {}
    }
}

fn joined<'a>(scheduler: Scheduler<'a>, pods: Pods, id: &str, has_default: bool) -> Option<Held<'a>> {
    let is_authored = !ids::is_made_up_for(id, pods.namespace());
    let Some(held) = scheduler.application(id) else {
        // The default queue would later pass for the author's choice, so it must not hang on a watch that lags.
        if is_authored && has_default && pods.is_pod() && !pods.author.by_controller {
            scheduler.context.view.fresh().application(id);
        }
        return None;
    };
    let is_itself = held.record.is_first(pods.namespace(), &pods.workload.meta.name) && pods.is_pod();
    (!is_itself && matches!(standing(scheduler, pods, &held, is_authored), Standing::Joins)).then_some(held)
}
