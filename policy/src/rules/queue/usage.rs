//! What runs in each queue, for `placegate queues`, and where that differs from the scheduler's own word.

use std::collections::{BTreeMap, BTreeSet};

use placegate_yunikorn::{Amounts, Loads};
use serde::Serialize;

use super::route::Route;
use super::scheduler::Scheduler;
use super::{destination, loads, membership};
use crate::context::Context;
use crate::facts::{Known, Report};
use crate::pods::Pods;

/// One leaf queue, as it stands for one namespace and user. Amounts are by Kubernetes' resource names.
#[derive(Debug, Serialize)]
pub struct QueueUse {
    /// The full path.
    pub path: String,
    /// Whether a pod that names it is admitted, and lands in it. `None` if that hangs on an unknown user or Namespace.
    pub allowed: Option<bool>,
    /// Whether a pod that names no queue lands in it.
    pub default: bool,
    /// The most that the user can hold in it. A resource that is absent is not limited.
    pub max: BTreeMap<String, String>,
    /// What it can take back from other queues.
    pub guaranteed: BTreeMap<String, String>,
    /// What the pods that have a node request. This and the next two are `None` unless the totals are known.
    pub used: Option<BTreeMap<String, String>>,
    /// What the others request.
    pub pending: Option<BTreeMap<String, String>>,
    /// What its maximum and its parents' leave, up to `max`.
    pub free: Option<BTreeMap<String, String>>,
}

/// A pod that the scheduler has in another queue than the configuration gives its application.
#[derive(Debug)]
pub struct Misplaced {
    /// `namespace/name`
    pub pod: String,
    /// Where the scheduler has it.
    pub queue: String,
    /// `None` if YuniKorn would now reject the application.
    pub expected: Option<String>,
}

/// `None` if the configuration is not known.
fn with_scheduler<T>(context: &Context, look: impl FnOnce(Scheduler) -> T) -> Option<T> {
    let scheduler = Scheduler::with_any_policy(context);
    scheduler.tree.map(|_| look(scheduler))
}

/// As they stand for these pods.
pub(crate) fn queues_in_use(context: &Context, pods: Pods) -> Option<Vec<QueueUse>> {
    with_scheduler(context, |scheduler| queues(scheduler, pods))
}

pub(crate) fn queue_loads(context: &Context) -> Option<Loads> {
    with_scheduler(context.view.knows_all_pods().then_some(context)?, loads::for_everyone)
}

pub(crate) fn misplaced_pods(context: &Context) -> Option<Vec<Misplaced>> {
    with_scheduler(context, |scheduler| {
        let (view, mut found) = (context.view, Vec::new());
        for (namespace, name, pod) in view.all_pods() {
            let Some(queue) = view.real_queue(namespace, name) else { continue };
            let expected = view
                .application_of((namespace, name, pod))
                .and_then(|(_, record)| scheduler.held(record)?.queue);
            if expected.as_deref() != Some(queue) {
                found.push(Misplaced {
                    pod: format!("{namespace}/{name}"),
                    queue: queue.to_owned(),
                    expected,
                });
            }
        }
        found
    })
}

fn queues(scheduler: Scheduler, pods: Pods) -> Vec<QueueUse> {
    let Some(tree) = scheduler.tree else { return Vec::new() };
    let default = membership::default_queue(scheduler, pods).map(|(_, queue)| queue);
    let unnamed = Route::as_first_pod(scheduler, pods, default.as_deref());
    let default = unnamed.reached().filter(|_| is_admitted(&unnamed));
    let loads = loads::known(scheduler);
    let is_known = loads.is_some();
    let loads = loads.unwrap_or_else(|| loads::of_known_pods(scheduler));
    let sums = tree.sums(&loads);
    let spelled =
        |amounts: &Amounts| amounts.spelled().map(|(name, amount)| (name.to_owned(), amount)).collect();
    let row = |path: &str| {
        let route = Route::as_first_pod(scheduler, pods, Some(path));
        let (is_default, load) = (default == Some(path), loads.of(path));
        let allowed = if is_default { Some(true) } else { is_open(&route, path) };
        // Only a pod that can get there brings its namespace's quota.
        let allotment = scheduler.allotment(pods.namespace(), path, allowed != Some(false));
        let max = tree.max(path, route.user.as_ref(), &allotment);
        QueueUse {
            path: path.to_owned(),
            allowed,
            default: is_default,
            max: spelled(&max),
            guaranteed: spelled(&tree.guaranteed(path, &allotment)),
            used: is_known.then(|| spelled(&load.used)),
            pending: is_known.then(|| spelled(&load.pending)),
            free: is_known.then(|| spelled(&tree.free(path, &allotment, &sums, max))),
        }
    };
    let paths = tree.leaves().chain(default).chain(loads.0.keys().map(String::as_str));
    paths.collect::<BTreeSet<_>>().into_iter().map(row).collect()
}

fn is_open(route: &Route, path: &str) -> Option<bool> {
    if !is_admitted(route) {
        return Some(false);
    }
    let is_decided = !matches!(membership::member_of(route.scheduler, route.pods), Known::Unknown);
    route.reached().filter(|_| is_decided).map(|queue| queue == path)
}

fn is_admitted(route: &Route) -> bool {
    let mut report = Report::new(route.scheduler.context.view.read_log());
    destination::judge(route, &mut report);
    Vec::from(report).is_empty()
}
