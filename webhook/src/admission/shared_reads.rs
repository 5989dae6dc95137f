//! Lets reviews that want the same read share one that began after they came.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use crate::shares::InUse;

/// The latest answer to a read, and when that read began. Whoever holds the lock makes the next one.
type Latest<T> = Mutex<Option<(Instant, Arc<T>)>>;

pub(super) struct SharedReads<K, T> {
    wanted: InUse<K, Latest<T>>,
    spacing: Duration,
}

impl<K: Eq + Hash, T> SharedReads<K, T> {
    /// A read that had to wait for an equal one begins at least `spacing` after it. A lone read never waits.
    pub(super) fn spaced(spacing: Duration) -> Self {
        Self { wanted: InUse::default(), spacing }
    }

    /// Makes the read while it holds `turn`, unless an equal one began at `since` or later.
    pub(super) async fn share<E>(
        &self,
        key: K,
        since: Instant,
        turn: impl Future,
        read: impl Future<Output = Result<T, E>>,
    ) -> Result<Arc<T>, E> {
        let latest = self.wanted.get_or(key, Mutex::default);
        let mut latest = latest.lock().await;
        if let Some((began, answer)) = latest.as_ref() {
            if *began >= since {
                return Ok(Arc::clone(answer));
            }
            sleep_until(*began + self.spacing).await;
        }
        *latest = None;
        let _turn = turn.await;
        let began = Instant::now();
        let answer = Arc::new(read.await?);
        Ok(Arc::clone(&latest.insert((began, answer)).1))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::future::ready;

    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    /// A review that comes while others read. The answer is the number of its read, and when that began.
    async fn ask(reads: &SharedReads<(), (u32, Instant)>, made: &Cell<u32>) -> (u32, Instant) {
        let read = async {
            made.set(made.get() + 1);
            let answer = (made.get(), Instant::now());
            tokio::task::yield_now().await;
            Ok::<_, ()>(answer)
        };
        // So that no two reviews come at the same instant.
        std::thread::sleep(Duration::from_millis(1));
        *reads.share((), Instant::now(), ready(()), read).await.unwrap()
    }

    #[tokio::test]
    async fn those_who_come_during_a_read_share_the_next_one_after_a_pause() {
        let spacing = Duration::from_millis(200);
        let (reads, made, start) = (SharedReads::spaced(spacing), Cell::new(0), Instant::now());
        let answers = join_all((0..4).map(|_| ask(&reads, &made))).await;
        assert_eq!(answers.iter().map(|(number, _)| *number).collect::<Vec<_>>(), [1, 2, 2, 2]);
        assert!(answers[1].1 >= start + spacing);
    }

    #[tokio::test]
    async fn reads_that_do_not_overlap_never_pause() {
        let reads = SharedReads::spaced(Duration::from_hours(1));
        for number in 0..3 {
            let read = reads.share((), Instant::now(), ready(()), ready(Ok::<_, ()>(number)));
            assert_eq!(read.now_or_never(), Some(Ok(Arc::new(number))));
        }
    }
}
