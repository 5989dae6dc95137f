//! Adds up what the pods of each queue ask for.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;

use placegate_model::{Account, ApplicationRecord, NamedPod};
use placegate_yunikorn::{Loads, Whereabouts};

use super::scheduler::Scheduler;
use crate::scheduler::nodes_and_pools;

const MOST_PUBLISHED: usize = 2000;
const LONGEST_PUBLISHED: usize = 256;

/// A pod, with the application and the queue that it counts against.
pub(super) struct Counted<'a> {
    pub(super) pod: NamedPod<'a>,
    pub(super) application: &'a str,
    pub(super) queue: String,
}

/// The known pods that YuniKorn has taken.
pub(super) fn counted_pods(scheduler: Scheduler<'_>) -> impl Iterator<Item = Counted<'_>> {
    let view = scheduler.context.view;
    view.all_pods().filter(|(.., pod)| !pod.is_gated).filter_map(move |pod| {
        let (application, record) = view.application_of(pod)?;
        Some(Counted { pod, application, queue: queue_of(scheduler, record)? })
    })
}

fn queue_of<'a>(scheduler: Scheduler<'a>, record: &'a ApplicationRecord) -> Option<String> {
    match (&record.may_have_lost, &record.whereabouts) {
        (Some(named), _) if record.has_run => Some(named.to_string()),
        (_, Some(Whereabouts::In(queue))) => Some(queue.clone()),
        _ => scheduler.held(record)?.queue,
    }
}

/// `None` if not every pod is known, and no gate has published them.
pub(super) fn known(scheduler: Scheduler) -> Option<Loads> {
    let view = scheduler.context.view;
    if view.knows_all_pods() { Some(of_known_pods(scheduler)) } else { view.published_loads().cloned() }
}

pub(super) fn of_known_pods(scheduler: Scheduler) -> Loads {
    let (view, mut loads) = (scheduler.context.view, Loads::default());
    for (account, load) in view.queue_totals() {
        let queue = match account {
            Account::Queue(path) => Some(path.to_string()),
            Account::Application(id) => {
                view.applications(id).next().and_then(|(_, record)| queue_of(scheduler, record))
            }
        };
        match queue.map(|queue| loads.0.entry(queue)) {
            Some(Entry::Vacant(first)) => drop(first.insert(load)),
            Some(Entry::Occupied(known)) => known.into_mut().add(&load),
            None => {}
        }
    }
    loads
}

/// Small enough for a ConfigMap, though a tenant can invent any number of resources and dynamic queues.
pub(super) fn for_everyone(scheduler: Scheduler) -> Loads {
    let offered =
        nodes_and_pools(scheduler.context).flat_map(|node| node.allocatable.iter()).map(|(name, _)| name);
    let maximums = scheduler.tree.into_iter().flat_map(placegate_yunikorn::Tree::written_maximums);
    let real: BTreeSet<_> = offered.chain(maximums.flat_map(|(_, max)| max.resources())).collect();
    let mut loads = of_known_pods(scheduler);
    let is_crowded = loads.0.len() > MOST_PUBLISHED;
    loads.0.retain(|path, load| {
        scheduler.tree.is_some_and(|tree| tree.is_configured(path))
            || (path.len() <= LONGEST_PUBLISHED && (!is_crowded || load.applications > 0))
    });
    for load in loads.0.values_mut() {
        load.used.retain(|resource| real.contains(resource));
        load.pending.retain(|resource| real.contains(resource));
    }
    loads
}
