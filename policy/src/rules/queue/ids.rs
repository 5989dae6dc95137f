//! Chooses the application of a pod that names none.
//!
//! YuniKorn places an application once, reserves its gang once, keeps it after its pods, and gives it a slot. So a run
//! needs an id that no earlier run had, and services, which never give a slot back, must share one where slots are few.

use placegate_k8s::OwnerReference;
use placegate_model::{Kind, Lifetime, Runs, Workload};
use placegate_yunikorn::carriers::{full_path, shared_id};
use placegate_yunikorn::{Slots, TASK_GROUPS};
use sha2::{Digest, Sha256};

use super::identity;
use super::membership::default_queue;
use super::scheduler::{Held, Scheduler};
use crate::pods::Pods;

const HASH_DIGITS: usize = 16;
/// What a label value leaves for the readable part.
const LONGEST_STEM: usize = 63 - HASH_DIGITS - 1;
const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
const MOST_OWNERS: usize = 4;

/// `queue` is the one that the pod names, or would by default. `None` leaves the id to YuniKorn.
pub(super) fn choose(scheduler: Scheduler, pods: Pods, queue: Option<&str>) -> Option<String> {
    let choice = Choice { scheduler, pods, queue };
    let author = choice.author();
    let is_gang = pods.marks().value(&[TASK_GROUPS]).is_some() && !scheduler.settings.gangs_disabled;
    let is_whole = is_gang || author.pod_sets.iter().any(|set| set.runs == Runs::Together);
    let is_left_alone = scheduler.settings.unique_ids && !is_whole;
    match author.lifetime {
        // An operator's gang that is deleted and applied again needs new placeholders, as a run does.
        Lifetime::Service if is_gang && author.kind.has_operator() => {
            Some(choice.unless_siblings_differ(choice.of_run(Lifetime::Run)))
        }
        Lifetime::Service if is_gang => {
            Some(choice.unless_siblings_differ(choice.unless_taken(choice.of_workload(None))))
        }
        Lifetime::Service => choice.of_service(is_left_alone).map(|id| choice.unless_taken(id)),
        _ if is_left_alone => None,
        lifetime => Some(choice.unless_siblings_differ(choice.of_run(lifetime))),
    }
}

/// Stands in for an id that a workload was admitted with, while another namespace or queue holds that.
pub(super) fn in_place_of(id: &str, namespace: &str) -> String {
    derived(namespace, id, &["in place of", id])
}

/// The readable part of an id that has the form of a derived one.
pub(super) fn derived_stem(id: &str) -> Option<&str> {
    let (stem, hash) = id.rsplit_once('-')?;
    (hash.len() == HASH_DIGITS && hash.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')))
        .then_some(stem)
}

/// Whether the gate, or YuniKorn, makes such ids for pods of this namespace.
pub(super) fn is_made_up_for(id: &str, namespace: &str) -> bool {
    match derived_stem(id) {
        Some(stem) => stem.starts_with(prefix_of(namespace)),
        None => id == shared_id(namespace),
    }
}

fn prefix_of(namespace: &str) -> &str {
    namespace.get(..LONGEST_STEM).unwrap_or(namespace).trim_end_matches('-')
}

/// A readable stem, and a hash of the namespace and of all that tells this application from others.
fn derived(namespace: &str, name: &str, parts: &[&str]) -> String {
    let digest = Sha256::digest([&[namespace], parts].concat().join("\0"));
    let hash = digest.iter().take(HASH_DIGITS / 2).fold(0_u64, |hash, &byte| hash << 8 | u64::from(byte));
    let stem: String = format!("{namespace}-{name}")
        .chars()
        .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
        .take(LONGEST_STEM)
        .collect();
    format!("{}-{hash:0HASH_DIGITS$x}", stem.trim_matches('-'))
}

struct Choice<'a> {
    scheduler: Scheduler<'a>,
    pods: Pods<'a>,
    queue: Option<&'a str>,
}

impl<'a> Choice<'a> {
    /// The author's workload where that is known, and else the pod's own.
    fn author(&self) -> &'a Workload<'a> {
        let (Pods { workload, author, .. }, view) = (self.pods, self.scheduler.context.view.quiet());
        if author.kind == workload.kind {
            return workload;
        }
        view.authored(author.kind, &workload.namespace, &author.name).unwrap_or(workload)
    }

    fn of_workload(&self, restart: Option<&str>) -> String {
        let author = self.pods.author;
        let queue = self.queue.map(full_path).unwrap_or_default();
        let user = identity::owner(self.scheduler.context, self.pods);
        let mut parts = vec![author.kind.name(), &author.name, &queue, &user];
        parts.extend(restart);
        derived(self.pods.namespace(), &author.name, &parts)
    }

    /// The default queue has no part in it, so that a change of policy does not split a run.
    fn of_run(&self, lifetime: Lifetime) -> String {
        let Pods { workload, author, .. } = self.pods;
        let (name, uid) = match self.owner_that_is_the_run(lifetime) {
            Some(owner) if author.kind == Kind::Pod => (owner.name(), owner.uid()),
            Some(owner) => (&*author.name, owner.uid()),
            None if workload.is_pod() => return self.of_workload(None),
            None => (&*author.name, &*workload.meta.uid),
        };
        let default = default_queue(self.scheduler, self.pods).map(|(_, queue)| full_path(&queue));
        let queue =
            self.queue.map(full_path).filter(|queue| Some(queue) != default.as_ref()).unwrap_or_default();
        derived(self.pods.namespace(), name, &["run", name, uid, &queue])
    }

    /// The author, or for one that starts runs on a schedule, what it made.
    fn owner_that_is_the_run(&self, lifetime: Lifetime) -> Option<&'a OwnerReference> {
        let (context, author) = (self.scheduler.context, self.pods.author);
        let mut run = self.pods.workload.owner.as_ref().filter(|_| self.pods.is_pod())?;
        let mut made = Kind::Pod;
        for _ in 0..MOST_OWNERS {
            let kind = context.policy.kinds().maker(run, made);
            let Some(kind) = kind.filter(|kind| author.kind != Kind::Pod && *kind != author.kind) else {
                break;
            };
            let stored = context.view.quiet().workload(kind, self.pods.namespace(), run.name()).found();
            let Some(above) = stored.and_then(|stored| stored.owner()) else { break };
            if matches!(lifetime, Lifetime::Scheduled(_)) && above.kind() == author.kind.name() {
                break;
            }
            (run, made) = (above, kind);
        }
        Some(run)
    }

    /// Pods that began under another derived id, as before the gate came, are not split from their replacements.
    fn unless_siblings_differ(&self, id: String) -> String {
        let (context, namespace) = (self.scheduler.context, self.pods.namespace());
        let is_new = self.pods.is_pod() && self.pods.author.by_controller && !context.request.is_stored();
        let Some(owner) = self.pods.workload.owner.as_ref().filter(|_| is_new && self.live(&id).is_none())
        else {
            return id;
        };
        let kind = context.policy.kinds().maker(owner, Kind::Pod);
        let siblings =
            kind.map(|kind| context.view.pods_of(kind, namespace, owner.name())).unwrap_or_default();
        let own = siblings.into_iter().filter(|(.., pod)| pod.owner.as_ref() == Some(owner));
        let mut ids = own.filter_map(|(.., pod)| pod.application_in(namespace));
        ids.find(|theirs| is_made_up_for(theirs, namespace)).map_or(id, Into::into)
    }

    /// Anyone can work out a service's id. If a pod has taken it to another namespace or queue, as one can from the
    /// same namespace or while the gate is away, the service does not follow it there.
    fn unless_taken(&self, id: String) -> String {
        let (scheduler, namespace) = (self.scheduler, self.pods.namespace());
        let is_elsewhere = |held: &Held| {
            let user = identity::expected_user(scheduler, self.pods.marks());
            let placed = scheduler.place(namespace, self.queue, Some(&user)).and_then(Result::ok);
            placed.is_some_and(|ours| held.queue.as_ref().is_some_and(|theirs| *theirs != ours.queue))
        };
        let is_taken = |held: Held| {
            *held.record.namespace() != *namespace
                || (held.named.map(full_path) != self.queue.map(full_path) && is_elsewhere(&held))
        };
        if scheduler.application(&id).is_some_and(is_taken) { in_place_of(&id, namespace) } else { id }
    }

    fn of_service(&self, is_left_alone: bool) -> Option<String> {
        let (scheduler, namespace) = (self.scheduler, self.pods.namespace());
        let own = || self.of_workload(self.pods.pod.metadata.annotations.value(RESTARTED_AT));
        let user = identity::expected_user(scheduler, self.pods.marks());
        let Some(Ok(placement)) = scheduler.place(namespace, self.queue, Some(&user)) else {
            return (!is_left_alone).then(own);
        };
        let slots = scheduler.slots(namespace, &placement.queue, Some(&user));
        if slots.is_empty() {
            return (!is_left_alone).then(own);
        }
        let running = Some(own()).filter(|id| self.live(id).is_some());
        if running.is_some() || is_left_alone {
            return running;
        }
        let owner = slots.iter().all(Slots::are_personal).then_some(user.name.as_str());
        Some(self.shared_by_services(&placement.queue, owner))
    }

    /// An application in which the namespace's services already hold a slot of this queue, or else a new one.
    fn shared_by_services(&self, queue: &str, user: Option<&str>) -> String {
        let (scheduler, namespace) = (self.scheduler, self.pods.namespace());
        let shared = derived(namespace, "services", &["services", queue, user.unwrap_or_default()]);
        if self.live(&shared).is_some() {
            return shared;
        }
        let (view, adopted) = (scheduler.context.view, shared_id(namespace));
        let candidates = view.applications(&adopted).chain(view.applications(prefix_of(namespace)));
        let mut services =
            candidates.filter(|(id, record)| record.is_plain_service() && is_made_up_for(id, namespace));
        let suits = |held: Held| {
            held.is_live_in(namespace)
                && held.queue.as_deref() == Some(queue)
                && user.is_none_or(|user| user == held.user.name)
        };
        services
            .find(|(_, record)| scheduler.held(record).is_some_and(suits))
            .map_or(shared, |(id, _)| id.to_owned())
    }

    fn live(&self, id: &str) -> Option<Held<'a>> {
        self.scheduler.application(id).filter(|held| held.is_live_in(self.pods.namespace()))
    }
}
