//! Runs the engine, makes the live reads that it asks for, and runs it again.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use futures_util::future::join_all;
use placegate_policy::{Fact, Facts, Lookup, Target, Unreadable, Verdict};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::Failure;
use crate::cluster::Cluster;
use crate::cluster::lookups::take_in;

/// The registrations give a review 3 seconds.
const TIME_FOR_READS: Duration = Duration::from_secs(2);
/// One read can lead to another, as up a chain of owners.
const MOST_ROUNDS: usize = 6;

/// Live reads, bounded in number so that a burst of refusals cannot swamp the API server.
pub(crate) struct Reader {
    cluster: Cluster,
    gets: Semaphore,
    lists: Semaphore,
}

impl Reader {
    pub(crate) fn new(cluster: Cluster) -> Self {
        Self { cluster, gets: Semaphore::new(64), lists: Semaphore::new(8) }
    }

    async fn fetch(&self, lookup: &Lookup, deadline: Instant) -> Option<Vec<Fact>> {
        let turns = if matches!(lookup.target, Target::Name(_)) { &self.gets } else { &self.lists };
        let read = async {
            let _turn = turns.acquire().await;
            self.cluster.fetch(lookup).await.map_err(|cause| cause.to_string())
        };
        let found = timeout_at(deadline, read).await.unwrap_or_else(|_| Err("no answer in time".to_owned()));
        found.inspect_err(|cause| tracing::warn!(kind = lookup.kind.name(), cause, "a live read failed")).ok()
    }
}

pub(crate) async fn decide(
    reader: Option<&Reader>,
    cached: &Facts,
    judge: impl Fn(&Facts) -> Result<Verdict, Unreadable>,
) -> Result<Verdict, Failure> {
    // The engine shares nothing mutable, so a panic leaves nothing half done.
    let judge = |facts: &Facts| match catch_unwind(AssertUnwindSafe(|| judge(facts))) {
        Ok(verdict) => verdict.map_err(|fault| Failure::Malformed(format!("request.object.{fault}"))),
        Err(_) => Err(Failure::Bug),
    };
    let mut verdict = judge(cached)?;
    let Some(reader) = reader.filter(|_| verdict.lookups().next().is_some()) else { return Ok(verdict) };
    let (mut facts, deadline) = (Cow::Borrowed(cached), Instant::now() + TIME_FOR_READS);
    let (mut asked, mut answered): (Vec<Lookup>, Vec<Lookup>) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let first_new = asked.len();
        for lookup in verdict.lookups() {
            if !asked.contains(lookup) {
                asked.push(lookup.clone());
            }
        }
        let results = join_all(asked[first_new..].iter().map(|lookup| reader.fetch(lookup, deadline))).await;
        let mut changed = false;
        for (lookup, found) in asked[first_new..].iter().zip(results) {
            let Some(found) = found else { continue };
            changed |= take_in(facts.to_mut(), lookup, found);
            answered.push(lookup.clone());
        }
        if !changed {
            break;
        }
        verdict = judge(&facts)?;
    }
    let unanswered: Vec<_> = verdict.lookups().filter(|lookup| !answered.contains(lookup)).cloned().collect();
    for lookup in &unanswered {
        verdict.doubt(lookup);
    }
    Ok(verdict)
}
