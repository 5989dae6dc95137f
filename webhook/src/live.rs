//! The policy and the facts that are in force. Readers never wait, and one request sees one state.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use arc_swap::ArcSwap;
use placegate_cluster::watch::Watch;
use placegate_policy::{Facts, Kind, Policy};
use tokio::sync::{Notify, watch};

use crate::new_pods::NewPods;

pub(crate) struct Live {
    pub(crate) policy: ArcSwap<Policy>,
    pub(crate) policy_changed: watch::Sender<()>,
    /// Whether the watch on the policy is down.
    pub(crate) policy_is_stale: AtomicBool,
    pub(crate) facts: ArcSwap<Facts>,
    pub(crate) new_pods: NewPods,
    draft: Mutex<Draft>,
    drafted: Notify,
    /// How many of the draft's changes `facts` has.
    published: watch::Sender<u64>,
    /// The watches that each feed a whole kind.
    watches: Mutex<HashMap<Kind, Weak<Watch>>>,
}

/// The facts with the changes that are yet to be published.
#[derive(Clone)]
struct Draft {
    facts: Facts,
    changes: u64,
}

impl Live {
    pub(crate) fn new(facts: Facts) -> Self {
        Self {
            policy: ArcSwap::default(),
            policy_changed: watch::Sender::new(()),
            policy_is_stale: AtomicBool::new(false),
            facts: ArcSwap::from_pointee(facts.clone()),
            draft: Mutex::new(Draft { facts, changes: 0 }),
            new_pods: NewPods::default(),
            drafted: Notify::new(),
            published: watch::Sender::new(0),
            watches: Mutex::default(),
        }
    }

    /// Runs `change`, which tells whether it changed anything.
    pub(crate) fn change_facts(&self, change: impl FnOnce(&mut Facts) -> bool) {
        let mut draft = lock(&self.draft);
        if change(&mut draft.facts) {
            draft.changes += 1;
            self.drafted.notify_one();
        }
    }

    /// Places the running applications anew, if the policy has a say in queues.
    pub(crate) fn follow_yunikorn(&self) {
        if let Some(namespace) = self.policy.load().yunikorn_namespace() {
            self.change_facts(|facts| {
                facts.follow_yunikorn(namespace);
                true
            });
        }
    }

    /// The facts, once they have every change that was made before this call.
    pub(crate) async fn latest_facts(&self) -> Arc<Facts> {
        let changes = lock(&self.draft).changes;
        // It fails only when the sender is gone, and `self` holds that.
        let _ = self.published.subscribe().wait_for(|published| *published >= changes).await;
        self.facts.load_full()
    }

    /// Publishes changes as they come. Those of a burst go out together.
    pub(crate) async fn keep_publishing(self: Arc<Self>) {
        loop {
            self.drafted.notified().await;
            let Draft { facts, changes } = lock(&self.draft).clone();
            self.facts.store(Arc::new(facts));
            self.published.send_replace(changes);
        }
    }

    pub(crate) fn set_watch(&self, kind: Kind, watch: &Arc<Watch>) {
        lock(&self.watches).insert(kind, Arc::downgrade(watch));
    }

    /// The watch that feeds this kind, while it runs.
    pub(crate) fn watch(&self, kind: Kind) -> Option<Arc<Watch>> {
        lock(&self.watches).get(&kind)?.upgrade()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
