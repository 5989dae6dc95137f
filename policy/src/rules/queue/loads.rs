//! Adds up what the pods of each queue ask for.

use std::collections::BTreeSet;

use placegate_model::NamedPod;
use placegate_yunikorn::{Amounts, Loads, Whereabouts};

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
        let queue = match (&record.may_have_lost, &record.whereabouts) {
            (Some(named), _) if record.has_run => named.to_string(),
            (_, Some(Whereabouts::In(queue))) => queue.clone(),
            _ => scheduler.held(record)?.queue?,
        };
        Some(Counted { pod, application, queue })
    })
}

/// `None` if not every pod is known, and no gate has published them.
pub(super) fn known(scheduler: Scheduler) -> Option<Loads> {
    let view = scheduler.context.view;
    if view.knows_all_pods() { Some(of_known_pods(scheduler)) } else { view.published_loads().cloned() }
}

pub(super) fn of_known_pods(scheduler: Scheduler) -> Loads {
    let (mut loads, mut running) = (Loads::default(), BTreeSet::new());
    for Counted { pod: (.., pod), application, queue } in counted_pods(scheduler) {
        let (load, size) = (loads.0.entry(queue).or_default(), Amounts::of_pod(&pod.requests));
        if pod.node().is_some() {
            load.used.add(&size, 1);
            load.applications += u64::from(running.insert(application));
            load.lowest_priority = Some(load.lowest_priority.unwrap_or(i32::MAX).min(pod.priority));
        } else {
            load.pending.add(&size, 1);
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
