//! Why YuniKorn keeps a pod waiting, for `placegate why`.

use std::collections::{BTreeMap, BTreeSet};

use placegate_model::objects::{Node, RunningPod};
use placegate_yunikorn::carriers::SCHEDULER;
use placegate_yunikorn::{Amounts, Bound, Load, Loads, User, is_within};

use super::loads::{self, Counted, counted_pods};
use super::route::Route;
use super::scheduler::Scheduler;
use super::{destination, quota};
use crate::facts::Report;
use crate::findings::{Cause, Code, RuleName, counted, first_few};
use crate::rules::case::Case;
use crate::scheduler::{Obstacle, OwnPods, Placement, preempt};

/// What has a node, and so counts against the queues.
struct Running<'a> {
    known: Vec<Counted<'a>>,
    /// They count the pods that may not be listed too, where a gate publishes them.
    sums: Loads,
}

/// The part of that which counts against one bound.
struct Share<'r, 'a> {
    known: Vec<&'r Counted<'a>>,
    total: Load,
}

pub(crate) fn causes(case: &Case) -> Vec<Cause> {
    with_route(case, |route| {
        let mut report = Report::new(case.context.view.read_log());
        destination::judge(route, &mut report);
        quota::judge(route, &mut report);
        let mut findings = Vec::from(report);
        findings.retain(|finding| matches!(finding.code, Code::QueueRejected | Code::QueueQuota));
        let Some(queue) = route.reached().filter(|_| findings.is_empty()) else {
            return findings.into_iter().map(Cause::from).collect();
        };
        let running = Running::of(route.scheduler);
        no_slot(route, queue, &running).into_iter().chain(full(route, queue, &running)).collect()
    })
}

/// A queue that is beyond its guarantee, and whose pods the configuration lets the waiting one preempt.
struct Borrower {
    queue: String,
    surplus: Amounts,
    outranks: bool,
}

/// For `wanted` pods that find only this `room`: whether YuniKorn may preempt other queues' pods for the rest.
pub(crate) fn may_take_back_its_guarantee(case: &Case, wanted: u32, own: OwnPods, room: &Placement) -> bool {
    let (view, workload) = (case.context.view, case.pods.workload);
    let suffice = |route: &Route| {
        let (size, mut added) = (route.pod_size(), Amounts::default());
        added.add(&size, wanted.into());
        for (.., pod) in view.pods_of(workload.kind, &workload.namespace, &workload.meta.name) {
            let held = if own == OwnPods::Go { &Amounts::of_pod(&pod.requests) } else { &size };
            added.add(held, -i64::from(pod.lasting_node().is_some()));
        }
        let obstacles = room
            .blocked
            .iter()
            .map(|(_, obstacle)| Some(obstacle))
            .chain(room.filled.iter().map(Option::as_ref));
        borrowers(route, &added).is_some_and(|all| can_make_room(&all, wanted - room.pods, obstacles))
    };
    view.read_log().under(RuleName::Queue, || with_route(case, suffice)).value
}

/// Each of the pods lacks at least what one lacks on the best of the nodes.
fn can_make_room<'o>(
    borrowers: &[Borrower],
    pods: u32,
    obstacles: impl Iterator<Item = Option<&'o Obstacle<'o>>>,
) -> bool {
    let mut obstacles = obstacles.peekable();
    let mut lent = Amounts::default();
    borrowers.iter().filter(|one| !one.outranks).for_each(|one| lent.add(&one.surplus, 1));
    let would_do = |obstacle: Option<&Obstacle>| match obstacle {
        Some(Obstacle::Resource { name, asked, free }) => {
            let lacking = [(name.to_string(), asked.less(*free).times(pods.into()))];
            Amounts::of_pod(&lacking.into_iter().collect()).more_than(&lent).is_empty()
        }
        _ => true,
    };
    borrowers.iter().any(|one| !one.outranks) && (obstacles.peek().is_none() || obstacles.any(would_do))
}

/// For a pod that finds no room: what its queue's guarantee does for it.
pub(crate) fn of_its_guarantee(case: &Case, blocked: &[(&Node, Obstacle)]) -> Option<Cause> {
    with_route(case, |route| {
        let (keeping, yielding): (Vec<_>, Vec<_>) =
            borrowers(route, &route.pod_size())?.into_iter().partition(|one| one.outranks);
        let named = |all: &[Borrower]| first_few(&all.iter().map(|one| &one.queue).collect::<Vec<_>>());
        let lead = format!("{} is below its guarantee", route.reached()?);
        if can_make_room(&yielding, 1, blocked.iter().map(|(_, obstacle)| Some(obstacle))) {
            let message =
                format!("{lead}, so YuniKorn may preempt pods of {} for this one", named(&yielding));
            let help = "Wait for the queue's preemption.delay, which is 30 seconds by default.";
            return Some(Cause::new(Code::NoRoomNow, message, help));
        }
        keeping.first()?;
        let message = format!(
            "{lead}, but cannot take it back: the pods that borrow it, in {}, have a higher priority than this one's {}",
            named(&keeping),
            priority_of(route)
        );
        let help = "Give the pod a higher class, or ask an operator to set priority.policy: fence on the borrowers' queues.";
        Some(Cause::new(Code::QueuePreemption, message, help))
    })
}

fn priority_of(route: &Route) -> i32 {
    route.pods.priority(route.scheduler.context.view).unwrap_or(0)
}

/// `None` unless the pods may preempt, and what they add keeps their queue within its guarantee.
fn borrowers(route: &Route, added: &Amounts) -> Option<Vec<Borrower>> {
    let (scheduler, queue, size) = (route.scheduler, route.reached()?, route.pod_size());
    let tree = scheduler
        .tree
        .filter(|_| route.pods.preempts_below(scheduler.context.view) != Some(preempt::NONE))?;
    let mut owed = tree.guaranteed(queue, &route.allotment());
    owed.retain(|resource| size.resources().any(|asked| asked == resource));
    owed.resources().next()?;
    let beyond = |mut used: Amounts, guaranteed: &Amounts| {
        used.retain(|resource| owed.resources().any(|owed| owed == resource));
        !used.more_than(guaranteed).is_empty()
    };
    let (loads, mut borrowers) = (loads::known(scheduler)?, Vec::new());
    let mut wanted = loads.of(queue).used;
    wanted.add(added, 1);
    (!beyond(wanted, &owed)).then_some(())?;
    for (other, load) in &loads.0 {
        let guaranteed = tree.guaranteed(other, &scheduler.queues()?.allotment(other, None, false));
        if other != queue && tree.lets_preempt(queue, other) && beyond(load.used.clone(), &guaranteed) {
            let outranks =
                tree.outranks((other, load.lowest_priority?.into()), (queue, priority_of(route).into()));
            borrowers.push(Borrower { queue: other.clone(), surplus: load.used.less(&guaranteed), outranks });
        }
    }
    Some(borrowers)
}

fn with_route<T: Default>(case: &Case, look: impl FnOnce(&Route) -> T) -> T {
    let Case { context, pods, .. } = *case;
    if pods.pod.spec.scheduler_name != SCHEDULER {
        return T::default();
    }
    look(&Route::find(Scheduler::with_any_policy(context), pods))
}

impl<'a> Running<'a> {
    fn of(scheduler: Scheduler<'a>) -> Self {
        let loads = loads::known(scheduler).unwrap_or_else(|| loads::of_known_pods(scheduler));
        let known = counted_pods(scheduler).filter(|counted| counted.pod.2.node().is_some());
        Self {
            known: known.collect(),
            sums: scheduler.tree.map(|tree| tree.sums(&loads)).unwrap_or_default(),
        }
    }

    /// For a bound on `queue`, or on what `user` has there.
    fn share<'r>(&'r self, queue: &str, user: Option<&User>) -> Share<'r, 'a> {
        let is_theirs =
            |pod: &RunningPod, user: &User| pod.marks().user().unwrap_or_else(User::nobody).name == user.name;
        let counts = |counted: &&Counted| {
            is_within(&counted.queue, queue) && user.is_none_or(|user| is_theirs(counted.pod.2, user))
        };
        let known: Vec<_> = self.known.iter().filter(counts).collect();
        let mut share =
            Share { known, total: if user.is_some() { Load::default() } else { self.sums.of(queue) } };
        if user.is_some() {
            share
                .known
                .iter()
                .for_each(|counted| share.total.used.add(&Amounts::of_pod(&counted.pod.2.requests), 1));
            share.total.applications = share.applications().len() as u64;
        }
        share
    }
}

impl Share<'_, '_> {
    fn applications(&self) -> BTreeSet<&str> {
        self.known.iter().map(|counted| counted.application).collect()
    }

    /// The `names` of what is known, and a word of the rest.
    fn listed(&self, mut names: Vec<String>) -> String {
        let has_more = self.total.applications > self.applications().len() as u64;
        names.extend(has_more.then(|| "pods of other namespaces".to_owned()));
        first_few(&names)
    }
}

fn no_slot(route: &Route, queue: &str, running: &Running) -> Option<Cause> {
    let (namespace, name, view) =
        (route.pods.namespace(), &route.pods.workload.meta.name, route.scheduler.context.view);
    let (own, _) = view.application_of((namespace, name, view.peek::<RunningPod>(namespace, name)?))?;
    if running.known.iter().any(|other| other.application == own) {
        return None;
    }
    route.scheduler.slots(namespace, queue, route.user.as_ref()).into_iter().find_map(|slots| {
        let share = running.share(&slots.queue, route.user.as_ref().filter(|_| slots.are_personal()));
        let message = format!(
            "{queue} has no free application slot: {} is {}, taken by {}",
            slots.bound,
            counted(slots.count, "application"),
            share.listed(share.applications().into_iter().map(str::to_owned).collect())
        );
        let help = "Wait for one of those to end, stop one, or ask an operator to raise maxapplications.";
        (share.total.applications >= slots.count).then(|| Cause::new(Code::QueueSlots, message, help))
    })
}

/// A parent's maximum counts the pods of all its children, so each level is added up by itself.
fn full(route: &Route, queue: &str, running: &Running) -> Option<Cause> {
    let (tree, size, allotment) = (route.scheduler.tree?, route.pod_size(), route.allotment());
    tree.levels(queue).flat_map(|level| [(level, None), (level, route.user.as_ref())]).find_map(
        |(level, user)| {
            let share = running.share(level, user);
            let (mut total, mut counts) = (size.clone(), BTreeMap::<_, usize>::new());
            total.add(&share.total.used, 1);
            share.known.iter().for_each(|counted| *counts.entry(counted.pod.0).or_default() += 1);
            let mut overruns = tree.overruns(level, &total, user, &allotment);
            // What all users have is not held to the limit for each of them.
            overruns.retain(|overrun| {
                size.resources().any(|asked| asked == overrun.excess.kubernetes_name())
                    && (user.is_some() || !matches!(overrun.bound, Bound::Limit { .. }))
            });
            let users =
                counts.iter().map(|(namespace, count)| format!("{} of {namespace}", counted(*count, "pod")));
            let message = format!(
                "the queue {level} is full: with this pod it would hold {}. It runs {}",
                quota::clauses(&overruns)?,
                share.listed(users.collect())
            );
            let help = "Wait for those pods to end, stop some, or ask an operator to raise the maximum.";
            Some(Cause::new(Code::QueueFull, message, help))
        },
    )
}
