//! Live reads. Equal ones are shared, and all are bounded in number and in bytes, so that one namespace can
//! neither swamp the API server nor use up the gate's memory.

use std::sync::Arc;
use std::time::Duration;

use placegate_cluster::watch::Goal;
use placegate_cluster::{Cluster, Error, POLICY_KIND, POLICY_NAME, RawObject};
use placegate_model::HEAVIEST_OBJECT;
use placegate_policy::{Answer, Fact, Facts, Kind, Lookup, Policy, Target};
use tokio::time::{Instant, timeout_at};

use super::allowance::{Allowance, Pool};
use super::rights::Rights;
use super::shared_reads::SharedReads;
use crate::live::Live;
use crate::metrics::Metrics;
use crate::shares::Shares;

const READS_AT_ONCE: usize = 32;
const READS_OF_A_NAMESPACE: usize = 8;
/// One review can ask for a list of each workload kind. Without a pause, a stream of them keeps the API server busy.
const BETWEEN_CATCH_UPS: Duration = Duration::from_millis(100);

/// Reads are kept by tenant too, so that no namespace waits for one that is in another's queue.
type Wanted<T> = SharedReads<(String, Lookup), T>;

pub(crate) struct Reader {
    cluster: Cluster,
    live: Arc<Live>,
    metrics: Arc<Metrics>,
    reads: Shares,
    bytes: Pool,
    objects: Wanted<Found>,
    goals: Wanted<Goal>,
    rights: Rights,
}

/// The review for which a read is made.
#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    /// The namespace of its object.
    pub(super) tenant: &'a str,
    /// Only a read that began at this time or later will do.
    pub(super) since: Instant,
    pub(super) deadline: Instant,
}

/// What a read gave.
struct Found {
    facts: Vec<Fact>,
    /// In bytes of memory.
    weight: usize,
}

impl Reader {
    pub(crate) fn new(cluster: Cluster, live: Arc<Live>, metrics: Arc<Metrics>) -> Self {
        Self {
            cluster,
            live,
            metrics,
            reads: Shares::new(READS_AT_ONCE, READS_OF_A_NAMESPACE),
            bytes: Pool::default(),
            objects: SharedReads::spaced(Duration::ZERO),
            goals: SharedReads::spaced(BETWEEN_CATCH_UPS),
            rights: Rights::default(),
        }
    }

    pub(super) fn allowance<'a>(&'a self, tenant: &'a str) -> Allowance<'a> {
        self.bytes.allowance(tenant)
    }

    /// The answer to a lookup. An object in it counts against the review's allowance.
    pub(super) async fn answer(
        &self,
        lookup: &Lookup,
        asker: Asker<'_>,
        allowance: &Allowance<'_>,
    ) -> Answer {
        let outcome = match &lookup.target {
            Target::All => self.catch_up(lookup, asker).await.map(Answer::CaughtUp),
            Target::Name(name) => {
                let get = self.share(&self.objects, lookup, asker, self.get(lookup, name, asker.tenant));
                let found = self.account("get", lookup.kind.name(), asker, get).await;
                found.and_then(|found| {
                    allowance.hold(found.weight).map(|()| Answer::Found(found.facts.clone()))
                })
            }
        };
        outcome.unwrap_or_else(Answer::Failed)
    }

    /// The stored policy, for a review that cannot rely on the watch. `None` if it is gone or not usable.
    pub(super) async fn policy(&self, asker: Asker<'_>) -> Result<Option<Policy>, String> {
        let read = async {
            let _turn = self.reads.take(asker.tenant, 1).await;
            self.cluster.get(POLICY_KIND, "", POLICY_NAME).await
        };
        // Some of the review's time is left for the facts.
        let asker = Asker { deadline: asker.since + (asker.deadline - asker.since) / 2, ..asker };
        let stored = self.account("get", POLICY_KIND.kind, asker, read).await?;
        Ok(stored.and_then(|stored| Policy::succeeding(Some(&self.live.policy.load()), &stored).ok()))
    }

    /// Facts that have every change, of those that the lookup covers, from before the review.
    async fn catch_up(&self, lookup: &Lookup, asker: Asker<'_>) -> Result<Arc<Facts>, String> {
        let watch = self.live.watch(lookup.kind).ok_or("they are not being watched")?;
        let caught_up = async {
            let goal =
                self.share(&self.goals, lookup, asker, watch.goal(lookup.namespace.as_deref())).await?;
            watch.catch_up(&goal).await?;
            Ok(self.live.latest_facts().await)
        };
        self.account("catch-up", lookup.kind.name(), asker, caught_up).await
    }

    async fn get(&self, lookup: &Lookup, name: &str, tenant: &str) -> Result<Found, Error> {
        if lookup.kind == Kind::OperatorRight {
            let facts = Vec::from_iter(self.rights.read(&self.cluster, name).await?);
            return Ok(Found { facts, weight: 0 });
        }
        let object = self.cluster.get_raw(lookup.kind.api(), lookup.namespace.as_deref(), name).await?;
        self.metrics.live_read_bytes.inc_by(object.as_ref().map_or(0, RawObject::size) as u64);
        let weight = object.as_ref().map_or(0, RawObject::weight);
        // No review has room for a heavier one, and says so.
        let object = object.filter(|_| weight <= HEAVIEST_OBJECT);
        // An object that cannot be read is as good as absent: the rule then says "not checked".
        let read = |object: RawObject| Fact::whole(lookup.kind, &Arc::new(object.decode()?), tenant).ok();
        Ok(Found { facts: Vec::from_iter(object.and_then(read)), weight })
    }

    async fn account<T>(
        &self,
        verb: &'static str,
        kind: &str,
        asker: Asker<'_>,
        read: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, String> {
        let outcome = match timeout_at(asker.deadline, read).await {
            Ok(outcome) => outcome.map_err(|cause| cause.to_string()),
            Err(_) => Err("no answer in time".to_owned()),
        };
        let label = if outcome.is_ok() { "ok" } else { "error" };
        self.metrics.live_reads.get_or_create(&[("verb", verb), ("outcome", label)]).inc();
        if let Err(cause) = &outcome {
            tracing::warn!(verb, kind, namespace = asker.tenant, cause, "a live read failed");
        }
        outcome
    }

    /// Makes the read in the tenant's turn, unless an equal one that is recent enough has just been made.
    async fn share<T>(
        &self,
        wanted: &Wanted<T>,
        lookup: &Lookup,
        asker: Asker<'_>,
        read: impl Future<Output = Result<T, Error>>,
    ) -> Result<Arc<T>, Error> {
        let key = (asker.tenant.to_owned(), lookup.clone());
        wanted.share(key, asker.since, self.reads.take(asker.tenant, 1), read).await
    }
}
