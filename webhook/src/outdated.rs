//! Replaces the pods that wait because of a pin, a dataset or a cordon that no longer holds.
//!
//! A pod's affinity cannot change, so the gate deletes it, and its controller makes another. The chart's admission
//! policy holds the gate's account to pods that have no node, have a controller, and carry the gate's mark.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use jiff::Timestamp;
use kube::api::{DeleteParams, Preconditions};
use placegate_cluster::{Cluster, endpoint};
use placegate_k8s::{OwnerReference, controller_reference, items};
use placegate_policy::{Code, Facts, Gate, Kind, Operation, Request};
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::block_in_place;

use crate::events::{Claim, Events, Notice};
use crate::live::Live;

const PERIOD: Duration = Duration::from_secs(2);
/// Bounds the work of one round. With more pods waiting, the rounds take them in turn.
const MOST_IN_A_ROUND: usize = 1000;
/// These make a pod again from its template. An operator may take its loss for the failure of the whole job.
const REPLACERS: [Kind; 4] = [Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet, Kind::Job];

pub(crate) struct Replacer {
    pub(crate) cluster: Cluster,
    pub(crate) live: Arc<Live>,
    pub(crate) events: Arc<Events>,
    pub(crate) home_namespace: String,
}

impl Replacer {
    /// Runs for ever, from when the policy and the facts have loaded.
    pub(crate) async fn run(self, mut loaded: watch::Receiver<bool>) {
        let _ = loaded.wait_for(|loaded| *loaded).await;
        let (mut next, mut suspects) = (0, Vec::<(String, String)>::new());
        loop {
            tokio::time::sleep(PERIOD).await;
            // A pod is looked at twice, so that a replica which is a moment behind its sibling deletes nothing.
            for (namespace, name) in std::mem::take(&mut suspects) {
                if let Err(cause) = self.replace(&namespace, &name).await {
                    tracing::warn!(%cause, namespace, name, "cannot delete a pod that waits for an outdated reason");
                }
            }
            let facts = self.live.facts.load_full();
            let waiting = facts.steered_and_waiting().count();
            if waiting > 0 {
                next = if next < waiting { next } else { 0 };
                suspects = block_in_place(|| self.suspects(&facts, next));
                next += MOST_IN_A_ROUND;
            }
        }
    }

    fn suspects(&self, facts: &Facts, first: usize) -> Vec<(String, String)> {
        let round = facts.steered_and_waiting().skip(first).take(MOST_IN_A_ROUND);
        let outdated = round.filter(|(namespace, _, pod)| {
            let kept = pod.while_steered().filter(|_| pod.owner.as_ref().and_then(replacer).is_some());
            kept.and_then(|kept| serde_json::from_str(kept).ok())
                .is_some_and(|kept| self.is_outdated(namespace, &kept))
        });
        outdated.map(|(namespace, name, _)| (namespace.to_owned(), name.to_owned())).collect()
    }

    fn is_outdated(&self, namespace: &str, pod: &Value) -> bool {
        let (policy, facts) = (self.live.policy.load(), self.live.facts.load());
        let request = Request {
            operation: Operation::Stored,
            from_api_server: true,
            ..Request::create(pod, namespace, Timestamp::now())
        };
        !self.live.policy_is_stale.load(Relaxed)
            && pod["spec"]["nodeName"].is_null()
            && Gate { policy: &policy, facts: &facts, home_namespace: &self.home_namespace }
                .is_outdated(&request)
    }

    async fn replace(
        &self,
        namespace: &str,
        name: &str,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let pod = self.cluster.get(Kind::Pod.api(), namespace, name).await?;
        let Some(pod) = pod
            .filter(|pod| pod["metadata"]["deletionTimestamp"].is_null() && self.is_outdated(namespace, pod))
        else {
            return Ok(());
        };
        let owner = controller_reference(&pod);
        if let Some(owner) = owner.filter(|owner| owner["kind"] == Kind::Job.name()) {
            let job =
                self.cluster.get(Kind::Job.api(), namespace, owner["name"].as_str().unwrap_or_default());
            if !job.await?.is_some_and(|job| outlives_the_loss_of_its_pods(&job)) {
                return Ok(());
            }
        }
        // If it has been bound since it was read, it stays.
        let resource_version = pod["metadata"]["resourceVersion"].as_str().map(str::to_owned);
        let parameters = DeleteParams::default().preconditions(Preconditions { resource_version, uid: None });
        let request = endpoint(Kind::Pod.api(), Some(namespace)).delete(name, &parameters)?;
        match self.cluster.client().request_text(request).await {
            Err(kube::Error::Api(refusal)) if matches!(refusal.code, 404 | 409) => return Ok(()),
            deleted => deleted?,
        };
        tracing::info!(namespace, name, "deleted a pod that waited for an outdated reason");
        let about = owner.and_then(|owner| {
            Claim::new(replacer(&placegate_k8s::read(owner, "").ok()?)?.api(), namespace, owner)
        });
        let message = format!(
            "Deleted pod {name}, which had no node and was still held by a pin, a dataset or a cordon that has changed"
        );
        if let Some(about) = about {
            self.events.offer(Notice { about, subject: name.to_owned(), code: Code::PodOutdated, message });
        }
        Ok(())
    }
}

/// A Job counts a deleted pod as a failed one. Its status lags, so all the pods that it may have now are counted too.
fn outlives_the_loss_of_its_pods(job: &Value) -> bool {
    let (spec, status) = (&job["spec"], &job["status"]);
    let count = |value: &Value| value.as_u64().unwrap_or(0);
    let uncounted = items(&status["uncountedTerminatedPods"]["failed"]).count() as u64;
    let lost =
        count(&status["failed"]) + uncounted + count(&status["terminating"]) + count(&spec["parallelism"]);
    let has_own_terms = !spec["podFailurePolicy"].is_null() || !spec["backoffLimitPerIndex"].is_null();
    !has_own_terms && lost <= count(&spec["backoffLimit"])
}

fn replacer(owner: &OwnerReference) -> Option<Kind> {
    Kind::built_in(owner.group(), owner.kind()).filter(|kind| owner.controller && REPLACERS.contains(kind))
}
