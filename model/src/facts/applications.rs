//! YuniKorn's applications, as their pods show them. One keeps its first pod's queue, and outlives its last pod.

use std::borrow::Cow;
use std::sync::Arc;

use imbl::Vector;
use jiff::{SignedDuration, Timestamp};
use placegate_yunikorn::carriers::{ID, QUEUE, per_pod_id};
use placegate_yunikorn::{
    Application, Beginning, Detour, LiveQueues, LiveTree, ParentQueue, Placement, Rejection, Stop, Tree,
    Unknown, User, Whereabouts,
};
use smol_str::SmolStr;

use super::queue_totals::{Account, QueueTotals};
use super::sorted::Sorted;
use crate::fact::Fact;
use crate::objects::{Namespace, RunningPod};

/// How long YuniKorn keeps an application that has no pods.
const KEPT: SignedDuration = SignedDuration::from_secs(30);
/// The scheduler's clock starts when its own watch shows the end, which can be later.
const MAY_BE_KEPT: SignedDuration = SignedDuration::from_secs(35);

#[derive(Clone, Debug)]
pub struct ApplicationRecord {
    pub(super) id: SmolStr,
    first: Fact,
    /// Whether any pod has had a node, and so YuniKorn did not reject it.
    pub has_run: bool,
    /// `None` until a pod of it has been placed.
    pub whereabouts: Option<Whereabouts>,
    /// The queue that it names, if that may have left the configuration after it began.
    pub may_have_lost: Option<Box<str>>,
    first_is_live: bool,
    pods: u32,
    /// Those that have a node.
    running: u32,
    ended_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Applications {
    pub(super) by_id: Sorted<Arc<ApplicationRecord>>,
    pub(super) queues: LiveQueues,
    pub(super) totals: QueueTotals,
    /// Whether a pod with no id is an application by itself.
    pub(super) has_unique_ids: bool,
    /// In the order in which they ended.
    ended: Vector<(Timestamp, String)>,
}

/// What places the application of one pod.
#[derive(Clone, Copy)]
pub(super) struct Placer<'a> {
    pub(super) tree: &'a Tree,
    /// When its ConfigMaps were last written.
    pub(super) written: Option<i64>,
    pub(super) namespace: Option<&'a Namespace>,
}

impl ApplicationRecord {
    fn begun_by(id: &str, pod: &Fact) -> Self {
        Self {
            id: id.into(),
            first: pod.clone(),
            has_run: false,
            whereabouts: None,
            may_have_lost: None,
            first_is_live: true,
            pods: 0,
            running: 0,
            ended_at: None,
        }
    }

    pub fn namespace(&self) -> &str {
        self.first.namespace()
    }

    pub fn first_name(&self) -> &str {
        self.first.name()
    }

    /// The oldest pod that has been seen, which may be gone.
    #[expect(clippy::missing_panics_doc, reason = "only a pod begins an application")]
    pub fn first(&self) -> &RunningPod {
        self.first.get().expect("a pod")
    }

    pub fn has_ended(&self) -> bool {
        self.ended_at.is_some()
    }

    /// Whether YuniKorn may still hold it.
    pub fn is_kept_at(&self, now: Timestamp) -> bool {
        !self.has_been_over_for(MAY_BE_KEPT, now)
    }

    /// Whether this is its first pod, and not a later one of that name.
    pub fn is_first(&self, namespace: &str, name: &str) -> bool {
        self.first_is_live && (self.namespace(), self.first_name()) == (namespace, name)
    }

    /// Whether it holds its slot until someone stops it.
    pub fn is_service(&self) -> bool {
        !self.has_ended() && !self.first().runs_to_an_end
    }

    /// Whether it is a service with no gang, so that others can join it at no cost.
    pub fn is_plain_service(&self) -> bool {
        self.is_service() && !self.first().has_task_groups
    }

    /// It changes at most once, when the application is placed.
    pub(super) fn account(&self) -> Account {
        match (&self.whereabouts, &self.may_have_lost) {
            (Some(Whereabouts::In(queue)), None) => Account::Queue(queue.into()),
            _ => Account::Application(self.id.clone()),
        }
    }

    fn count(&mut self, pod: &RunningPod, sign: i32, totals: &mut QueueTotals) {
        if !pod.is_gated {
            let before = self.running;
            self.running = before.saturating_add_signed(sign * i32::from(pod.node().is_some()));
            totals.shift(&self.account(), pod, sign, before.min(self.running) == 0);
        }
    }

    fn has_been_over_for(&self, time: SignedDuration, now: Timestamp) -> bool {
        self.ended_at.is_some_and(|ended| now.duration_since(ended) > time)
    }

    /// YuniKorn places an application once, among the queues that exist at that moment. With no `now`, that was not seen.
    fn place(&mut self, pod: &RunningPod, placer: Placer, live: &mut LiveQueues, now: Option<Timestamp>) {
        let (marks, annotations) = (pod.marks(), placer.namespace.map(|namespace| &namespace.annotations));
        let application = Application {
            queue: marks.value(QUEUE),
            namespace: self.first.namespace(),
            parent_queue: annotations.map_or(ParentQueue::Unknown, ParentQueue::read),
            user: Some(&marks.user().unwrap_or_else(User::nobody)),
        };
        let second = now.map_or(0, Timestamp::as_second);
        let (outcome, _) = LiveTree { tree: placer.tree, live, now: second }.place(&application);
        let (whereabouts, detour) = match outcome {
            Ok(Placement { queue, detour }) => (Whereabouts::In(queue), detour),
            Err(Stop::Rejected(Rejection::NoRuleMatched(detour))) => (Whereabouts::Rejected, detour),
            Err(Stop::Rejected(_)) => (Whereabouts::Rejected, None),
            Err(Stop::Unknown(Unknown::Emptied(queues))) => (Whereabouts::OneOf(queues), None),
            Err(Stop::Unknown(_)) => return,
        };
        // A pod that was written by hand has no age, and is taken to belong with the objects beside it.
        let is_unchanged = |written: Option<i64>| {
            now.is_some()
                || pod.created().is_none_or(|created| written.is_some_and(|written| written <= created))
        };
        let beginning = Beginning {
            has_same_configuration: is_unchanged(placer.written),
            annotations,
            has_same_annotations: is_unchanged(placer.namespace.and_then(|namespace| namespace.written)),
        };
        if let Some(Detour::Missing(path)) = detour
            && marks.value(QUEUE).is_some()
            && (!beginning.has_same_configuration || pod.created().is_none())
        {
            self.may_have_lost = Some(path.to_ascii_lowercase().into());
        }
        live.begin(placer.tree, &whereabouts, beginning, second);
        self.whereabouts = Some(whereabouts);
    }
}

impl Applications {
    /// A pod that is an application by itself stands under an id that no other can take.
    pub(super) fn id_of<'a>(&self, namespace: &str, name: &str, pod: &'a RunningPod) -> Option<Cow<'a, str>> {
        let is_alone = self.has_unique_ids && pod.marks().value(ID).is_none();
        let alone = || format!("{namespace}/{name}{}", per_pod_id("")).into();
        pod.is_for_yunikorn.then(|| pod.application_in(namespace).filter(|_| !is_alone).unwrap_or_else(alone))
    }

    pub(super) fn get(&self, id: &str) -> Option<&ApplicationRecord> {
        self.by_id.get(|record| record.id.as_str().cmp(id)).map(Arc::as_ref)
    }

    fn set(&mut self, id: &str, record: Option<ApplicationRecord>) {
        self.by_id.set(|record| record.id.as_str().cmp(id), record.map(Arc::new));
    }

    /// `states` are a pod before and after a change. With no `now`, as for files, what ends is forgotten at once.
    pub(super) fn update(
        &mut self,
        states: [Option<&Fact>; 2],
        placer: Option<Placer>,
        now: Option<Timestamp>,
    ) {
        let [before, after] =
            states.map(|fact| fact.and_then(|fact| self.id_of(fact.namespace(), fact.name(), fact.get()?)));
        if let Some(now) = now {
            self.forget_expired(now);
        }
        if let Some((id, fact)) = before.as_ref().zip(states[0]) {
            self.leave(id, fact, before == after, now);
        }
        let (Some(id), Some(fact)) = (after, states[1]) else { return };
        let Some(pod) = fact.get::<RunningPod>() else { return };
        let is_held = |record: &&ApplicationRecord| {
            now.is_none_or(|now| !record.has_been_over_for(KEPT, now))
                && (record.has_run || !record.has_ended())
        };
        let mut record =
            self.get(&id).filter(is_held).cloned().unwrap_or_else(|| ApplicationRecord::begun_by(&id, fact));
        if pod.is_older_than(record.first()) || record.is_first(fact.namespace(), fact.name()) {
            (record.first, record.first_is_live) = (fact.clone(), true);
        }
        match (&record.whereabouts, placer) {
            (Some(whereabouts), _) if record.has_ended() => self.queues.resume(whereabouts),
            (None, Some(placer)) if pod.has_reached_its_scheduler() => {
                let before = record.account();
                record.place(pod, placer, &mut self.queues, now);
                self.totals.transfer(&before, &record.account());
            }
            _ => {}
        }
        record.count(pod, 1, &mut self.totals);
        record.has_run |= pod.node().is_some();
        (record.pods, record.ended_at) = (record.pods + u32::from(before.as_ref() != Some(&id)), None);
        self.set(&id, Some(record));
    }

    fn leave(&mut self, id: &str, pod: &Fact, comes_again: bool, now: Option<Timestamp>) {
        let Some((mut record, state)) = self.get(id).cloned().zip(pod.get()) else { return };
        record.count(state, -1, &mut self.totals);
        if comes_again {
            return self.set(id, Some(record));
        }
        record.first_is_live &= !record.is_first(pod.namespace(), pod.name());
        record.pods = record.pods.saturating_sub(1);
        if record.pods == 0 {
            if let Some(whereabouts) = &record.whereabouts {
                self.queues.end(whereabouts, record.has_run, now.map(Timestamp::as_second));
            }
            record.ended_at = now;
            self.ended.extend(now.map(|now| (now, id.to_owned())));
        }
        self.set(id, (record.pods > 0 || now.is_some()).then_some(record));
    }

    fn forget_expired(&mut self, now: Timestamp) {
        while self.ended.front().is_some_and(|(ended, _)| now.duration_since(*ended) > MAY_BE_KEPT) {
            let Some((_, id)) = self.ended.pop_front() else { return };
            if self.get(&id).is_some_and(|record| !record.is_kept_at(now)) {
                self.set(&id, None);
            }
        }
    }
}
