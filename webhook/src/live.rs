//! The policy and the facts that are in force. Readers never wait, and one request sees one state.

use std::sync::{Arc, Mutex, PoisonError};

use arc_swap::ArcSwap;
use placegate_policy::{Facts, Policy};
use tokio::sync::Notify;

pub(crate) struct Live {
    pub(crate) policy: ArcSwap<Policy>,
    pub(crate) facts: ArcSwap<Facts>,
    /// The facts with the changes that are yet to be published.
    draft: Mutex<Facts>,
    drafted: Notify,
    /// Keeps an older draft from being published after a newer one.
    publishing: Mutex<()>,
}

impl Live {
    pub(crate) fn new(facts: Facts) -> Self {
        facts.prepare();
        Self {
            policy: ArcSwap::default(),
            facts: ArcSwap::from_pointee(facts.clone()),
            draft: Mutex::new(facts),
            drafted: Notify::new(),
            publishing: Mutex::default(),
        }
    }

    /// Runs `change`, which tells whether it changed anything.
    pub(crate) fn change_facts(&self, change: impl FnOnce(&mut Facts) -> bool) {
        if change(&mut self.draft.lock().unwrap_or_else(PoisonError::into_inner)) {
            self.drafted.notify_one();
        }
    }

    pub(crate) fn publish(&self) {
        let _turn = self.publishing.lock().unwrap_or_else(PoisonError::into_inner);
        let facts = self.draft.lock().unwrap_or_else(PoisonError::into_inner).clone();
        facts.prepare();
        self.facts.store(Arc::new(facts));
    }

    /// Publishes changes as they come. Those that arrive while the indexes are rebuilt go out together.
    pub(crate) async fn keep_publishing(self: Arc<Self>) {
        loop {
            self.drafted.notified().await;
            let live = Arc::clone(&self);
            if let Err(cause) = tokio::task::spawn_blocking(move || live.publish()).await {
                tracing::error!(%cause, "the facts could not be published");
            }
        }
    }
}
