//! Keeps costly work off the threads that serve connections.
//!
//! Most reviews take less time than a hand-over to another thread, so they run in place. A namespace that has
//! just had a costly one is moved aside for a while, where it gets one thread at a time.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::task::{block_in_place, yield_now};

use crate::shares::{InUse, Shares};

const COSTLY: Duration = Duration::from_millis(2);
/// How long a namespace stays aside after its last costly review.
const TIME_ASIDE: Duration = Duration::from_secs(5);
const THREADS_ASIDE: usize = 4;

pub(crate) struct Lanes {
    /// When each namespace last had a costly review.
    costly: Mutex<HashMap<String, Instant>>,
    threads: Shares,
    resuming: InUse<String, tokio::sync::Mutex<()>>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { costly: Mutex::default(), threads: Shares::new(THREADS_ASIDE, 1), resuming: InUse::default() }
    }
}

impl Lanes {
    pub(super) async fn run<T>(&self, namespace: &str, work: impl FnOnce() -> T) -> T {
        let timed = || {
            let began = Instant::now();
            let outcome = work();
            if began.elapsed() > COSTLY {
                let mut costly = self.costly();
                costly.retain(|_, when| when.elapsed() < TIME_ASIDE);
                costly.insert(namespace.to_owned(), Instant::now());
            }
            outcome
        };
        let is_aside = self.costly().get(namespace).is_some_and(|when| when.elapsed() < TIME_ASIDE);
        if is_aside { self.aside(namespace, timed).await } else { timed() }
    }

    /// A shared read releases all its reviews at once. They go on one by one, and other namespaces go between them.
    pub(super) async fn resume<T>(&self, namespace: &str, work: impl FnOnce() -> T) -> T {
        let queue = self.resuming.get_or(namespace.to_owned(), Default::default);
        let _turn = queue.lock().await;
        yield_now().await;
        self.run(namespace, work).await
    }

    pub(super) async fn aside<T>(&self, namespace: &str, work: impl FnOnce() -> T) -> T {
        let _thread = self.threads.take(namespace, 1).await;
        block_in_place(work)
    }

    fn costly(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        self.costly.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_namespace_whose_reviews_never_end_leaves_the_only_thread_to_others() {
        let lanes = Arc::new(Lanes::default());
        lanes.run("costly", || std::thread::sleep(COSTLY * 2)).await;
        let spawn = |namespace: &'static str| {
            let ((finish, finished), lanes) = (mpsc::channel::<()>(), Arc::clone(&lanes));
            (finish, tokio::spawn(async move { lanes.run(namespace, move || finished.recv().is_ok()).await }))
        };
        let endless: Vec<_> = (0..16).map(|_| spawn("costly")).collect();
        let (finish, bystander) = spawn("bystander");
        finish.send(()).unwrap();
        assert!(bystander.await.unwrap());
        assert!(endless.iter().all(|(_, review)| !review.is_finished()));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn another_namespace_goes_between_reviews_that_resume_together() {
        let (lanes, order) = (Lanes::default(), &Mutex::new(Vec::new()));
        let reviews = ["busy", "busy", "busy", "busy", "bystander"]
            .map(|namespace| lanes.resume(namespace, move || order.lock().unwrap().push(namespace)));
        futures_util::future::join_all(reviews).await;
        let order = order.lock().unwrap();
        assert!(order[..2].contains(&"bystander"), "{order:?}");
    }
}
