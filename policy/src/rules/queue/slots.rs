//! Warns of a workload that would wait for ever for one of its queue's `maxapplications`.

use std::collections::BTreeMap;

use placegate_model::Lifetime;
use placegate_yunikorn::carriers::{ID, Marks, QUEUE, is_per_pod_id};
use placegate_yunikorn::{Slots, is_within};

use super::membership::default_queue;
use super::route::Route;
use crate::facts::Work;
use crate::findings::{Code, Finding, counted, first_few};
use crate::identity::Author;
use crate::pods::Pods;

/// About what it takes to place one application.
const STEPS_EACH: usize = 20;

pub(super) fn judge(route: &Route) -> Option<Finding> {
    let (pods, queue) = (route.pods, route.reached()?);
    let id = pods.marks().value(ID).filter(|id| !is_per_pod_id(id));
    if route.held.as_ref().is_some_and(|held| held.record.has_run && !held.record.has_ended()) {
        return None;
    }
    let needed = if id.is_none() && pods.workload.lifetime == Lifetime::Service { pods.count } else { 1 };
    for slots in route.scheduler.slots(pods.namespace(), queue, route.user.as_ref()) {
        let mut taken = services_in(route, &slots);
        taken.retain(|other, _| Some(*other) != id);
        if taken.len() as u64 + u64::from(needed) <= slots.count {
            continue;
        }
        let cause = match taken.len() {
            0 => format!("each of its {needed} pods is an application of its own"),
            count => format!("long-running workloads already hold {count}: {}", holders(route, &taken)),
        };
        let allowed = counted(slots.count, "application");
        let message =
            format!("pods would wait in {queue} for ever: {} is {allowed}, and {cause}", slots.bound);
        let help = "Ask an operator to raise maxapplications, or use another queue.";
        return Some(Finding::new(Code::QueueSlots, route.queue_path(), message, help).about(&slots.queue));
    }
    None
}

/// A derived id begins with the names of its namespace and its workload.
fn holders(route: &Route, taken: &BTreeMap<&str, &str>) -> String {
    let named = taken.iter().filter(|(_, namespace)| route.scheduler.context.may_name(namespace));
    let named: Vec<_> = named.map(|(id, _)| id).collect();
    match (named.len(), taken.len() - named.len()) {
        (_, 0) => first_few(&named),
        (0, _) => "all in other namespaces".to_owned(),
        (_, others) => format!("{}, and {others} in other namespaces", first_few(&named)),
    }
}

/// The services that hold these slots, each as its id and its namespace: those that run, and those that the
/// namespace's workloads name.
fn services_in<'a>(route: &Route<'a>, slots: &Slots) -> BTreeMap<&'a str, &'a str> {
    let (scheduler, view) = (route.scheduler, route.scheduler.context.view);
    let shares = |queue: &str, user: Option<&str>| {
        is_within(queue, &slots.queue)
            && (!slots.are_personal() || user == route.user.as_ref().map(|user| user.name.as_str()))
    };
    let mut ids = BTreeMap::new();
    for (id, record) in view.applications("").filter(|(_, record)| record.is_service() && record.has_run) {
        if !view.spend(Work::Search, STEPS_EACH) {
            view.not_checked("the queue's maxapplications, since there are too many applications to count");
            return ids;
        }
        let held = scheduler.held(record);
        if held.is_some_and(|held| held.queue.is_some_and(|queue| shares(&queue, Some(&held.user.name)))) {
            ids.insert(id, record.namespace());
        }
    }
    // In a cluster the pods have told it all. Files may be all that there is.
    let workloads = if view.is_watched() { Vec::new() } else { view.workloads(route.pods.namespace()) };
    let own = (route.pods.workload.kind, &route.pods.workload.meta.name);
    for workload in workloads
        .into_iter()
        .filter(|other| other.lifetime == Lifetime::Service && (other.kind, &other.meta.name) != own)
    {
        let author = Author::itself(workload);
        for set in workload.pod_sets.iter().filter(|set| set.count > 0) {
            let marks = Marks { labels: set.labels(), annotations: &set.pod.metadata.annotations };
            let Some(id) = marks.value(ID).filter(|id| !is_per_pod_id(id)) else { continue };
            let pods = Pods { workload, set, author: &author };
            let default = default_queue(scheduler, pods).map(|(_, queue)| queue);
            let other =
                Route::as_first_pod(scheduler, pods, pods.marks().value(QUEUE).or(default.as_deref()));
            if other
                .reached()
                .is_some_and(|queue| shares(queue, other.user.as_ref().map(|user| user.name.as_str())))
            {
                ids.insert(id, &workload.namespace);
            }
        }
    }
    ids
}
