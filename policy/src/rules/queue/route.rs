//! Works out one pod set's queue once, for all the checks that hang on it.

use placegate_model::objects::Namespace;
use placegate_yunikorn::carriers::{Carrier, ID, QUEUE, QUEUE_KEY, full_path};
use placegate_yunikorn::{Allotment, Amounts, Gang, Overrun, Placement, Stop, Unknown, User};

use super::ids::is_made_up_for;
use super::joining::{Standing, standing};
use super::scheduler::{Held, Scheduler};
use super::{first_set, identity};
use crate::findings::{Code, Finding};
use crate::pods::Pods;

pub(super) struct Route<'a> {
    pub(super) scheduler: Scheduler<'a>,
    pub(super) pods: Pods<'a>,
    /// The queue that the pod names.
    pub(super) named: Option<&'a str>,
    pub(super) user: Option<User>,
    /// `None` when that cannot be told from the configuration.
    pub(super) outcome: Option<Result<Placement, Stop>>,
    /// Whether a pod that the watch has yet to show could have made a queue that changes the outcome.
    pub(super) hangs_on_absence: bool,
    /// The application that already has the pod's id.
    pub(super) held: Option<Held<'a>>,
    pub(super) standing: Standing,
    /// The workload's own pod set that begins the application, if that is another one.
    pub(super) first: Option<Pods<'a>>,
}

impl<'a> Route<'a> {
    pub(super) fn find(scheduler: Scheduler<'a>, pods: Pods<'a>) -> Self {
        let route = Self::among_running(scheduler, pods);
        if matches!(route.standing, Standing::OnItsOwn) { first_set::follow(route) } else { route }
    }

    fn among_running(scheduler: Scheduler<'a>, pods: Pods<'a>) -> Self {
        let mut route = Self::as_first_pod(scheduler, pods, pods.marks().value(QUEUE));
        let Some(id) = pods.marks().value(ID) else { return route };
        let is_itself =
            |held: &Held| pods.is_pod() && held.record.is_first(pods.namespace(), &pods.workload.meta.name);
        let Some(held) = scheduler.application(id).filter(|held| !is_itself(held)) else { return route };
        let is_authored = !is_made_up_for(id, pods.namespace());
        route.standing = scheduler.context.view.apart(|| standing(scheduler, pods, &held, is_authored));
        match route.standing {
            Standing::Joins => {
                route.outcome = held.queue.clone().map(|queue| Ok(Placement { queue, detour: None }));
                route.user = Some(held.user.clone());
            }
            // A workload is not at odds with its own pods, though the rules have changed since they began.
            Standing::OnItsOwn if !is_authored && !pods.is_pod() && held.named == route.named => {}
            Standing::OnItsOwn => {
                route.standing = route.elsewhere(&held).map_or(Standing::OnItsOwn, Standing::Conflict);
            }
            Standing::Conflict(_) => {}
        }
        Self { held: Some(held), ..route }
    }

    /// The route that the pod would take if it named this queue, and began an application.
    pub(super) fn as_first_pod(scheduler: Scheduler<'a>, pods: Pods<'a>, named: Option<&'a str>) -> Self {
        let user = identity::seen_by_yunikorn(scheduler, pods);
        let placed = scheduler
            .queues()
            .map(|queues| queues.place(&scheduler.submission(pods.namespace(), named, user.as_ref())));
        let (outcome, hangs_on_absence) =
            placed.map_or((None, false), |(outcome, hangs)| (Some(outcome), hangs));
        if outcome == Some(Err(Unknown::Namespace.into())) {
            scheduler.context.view.quiet().get::<Namespace>("", pods.namespace());
        }
        Self {
            scheduler,
            pods,
            named,
            user,
            outcome,
            hangs_on_absence,
            held: None,
            standing: Standing::OnItsOwn,
            first: None,
        }
    }

    /// Where the application is, if that is shown not to be where the pod would go by itself.
    fn elsewhere(&self, held: &Held) -> Option<String> {
        let (ours, theirs) = match (&self.outcome, &held.queue) {
            (Some(Ok(ours)), Some(theirs)) => (ours.queue.clone(), theirs.clone()),
            (Some(Err(Stop::Rejected(_))), Some(theirs)) => return Some(format!("in the queue {theirs}")),
            _ => (full_path(self.named?), full_path(held.named?)),
        };
        (ours != theirs)
            .then(|| format!("in the queue {theirs} (pod {}), not {ours}", held.record.first_name()))
    }

    pub(super) fn joins(&self) -> bool {
        matches!(self.standing, Standing::Joins)
    }

    /// Whether the pod's own task groups can count. Of a workload's sets, only a driver's is sure to come first.
    pub(super) fn may_come_first(&self) -> bool {
        if self.first.is_some() { !self.pods.gets_application_id } else { !self.joins() }
    }

    pub(super) fn reached(&self) -> Option<&str> {
        Some(&self.outcome.as_ref()?.as_ref().ok()?.queue)
    }

    /// The queue that the pod reaches, or else the one that it names.
    pub(super) fn destination(&self) -> &str {
        self.reached().or(self.named).unwrap_or_default()
    }

    /// The gang that YuniKorn would reserve room for. It reads only that of an application's first pod.
    pub(super) fn gang(&self) -> Option<Gang> {
        if self.scheduler.settings.gangs_disabled || !self.may_come_first() {
            return None;
        }
        Gang::read(self.pods.marks())
    }

    pub(super) fn pod_size(&self) -> Amounts {
        Amounts::of_pod(&self.pods.requests(self.scheduler.context.view))
    }

    /// The bounds of the pod's queue that this request breaks.
    pub(super) fn overruns(&self, request: &Amounts) -> Vec<Overrun> {
        let (Some(tree), Some(queue)) = (self.scheduler.tree, self.reached()) else { return Vec::new() };
        tree.overruns(queue, request, self.user.as_ref(), &self.allotment())
    }

    /// The limits of the pod's queue itself, if that is a dynamic one.
    pub(super) fn allotment(&self) -> Allotment {
        let exists = self.pods.is_pod() && self.scheduler.context.request.is_stored();
        self.scheduler.allotment(self.pods.namespace(), self.destination(), self.held.is_none() && !exists)
    }

    /// Whether the pod would go elsewhere if no application had made a queue.
    pub(super) fn is_diverted(&self) -> bool {
        let submission = self.scheduler.submission(self.pods.namespace(), self.named, self.user.as_ref());
        let is_placed = self.held.as_ref().is_some_and(|held| held.record.whereabouts.is_some());
        let alone = self.scheduler.tree.and_then(|tree| tree.place(&submission).ok());
        !is_placed && alone.as_ref().map(|placement| &*placement.queue) != self.reached()
    }

    /// The field that names the queue, or the one that would.
    pub(super) fn queue_path(&self) -> String {
        let named = self.pods.marks().first(QUEUE);
        self.pods.pod_path(&named.map_or(Carrier::Label(QUEUE_KEY), |named| named.carrier).path())
    }

    /// A finding that rests on the placement: on the configuration, the Namespace and the application as they are now.
    pub(super) fn finding(&self, code: Code, path: String, message: String, help: String) -> Finding {
        self.scheduler.rest_on_configuration();
        self.scheduler.context.view.peek::<Namespace>("", self.pods.namespace());
        self.rest_on_application();
        if self.hangs_on_absence || self.is_diverted() {
            self.scheduler.context.view.live_queues(&self.scheduler.section.namespace);
        }
        Finding::new(code, path, message, help)
    }

    /// The pod may follow a first pod that the watch has yet to show.
    pub(super) fn rest_on_application(&self) {
        if let Some(id) = self.pods.marks().value(ID).filter(|id| !is_made_up_for(id, self.pods.namespace()))
        {
            self.scheduler.context.view.application(id);
        }
    }
}
