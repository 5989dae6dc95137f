//! Counts the pods that were admitted without their patch, as happens where a webhook fails open.

mod siblings;

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use placegate_cluster::{Cluster, configuration};
use placegate_policy::{Code, FieldError, Gate, Kind, Operation, Request, User};
use serde_json::Value;
use tokio::sync::watch;

use self::siblings::{Likeness, Patched};
use crate::live::Live;
use crate::metrics::Metrics;
use crate::new_pods::{PodName, name_of};

const RECOUNT_PERIOD: Duration = Duration::from_secs(2);

pub(crate) struct Counter {
    pub(crate) cluster: Cluster,
    pub(crate) live: Arc<Live>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) home_namespace: String,
}

impl Counter {
    /// Runs for ever, from when the policy and the facts have loaded.
    pub(crate) async fn run(self, mut loaded: watch::Receiver<bool>) {
        let _ = loaded.wait_for(|loaded| *loaded).await;
        let mut new_pods = self.live.new_pods.receiver.lock().await;
        let (mut unpatched, mut patched) = (HashSet::new(), Patched::default());
        let mut recount = tokio::time::interval(RECOUNT_PERIOD);
        loop {
            tokio::select! {
                Some((name, pod)) = new_pods.recv() => self.note(name, pod, &mut unpatched, &mut patched).await,
                _ = recount.tick(), if !unpatched.is_empty() => {
                    let facts = self.live.latest_facts().await;
                    unpatched.retain(|(namespace, name)| facts.contains(Kind::Pod, namespace, name));
                }
            }
            self.metrics.unpatched_pods.set(unpatched.len().try_into().unwrap_or(i64::MAX));
        }
    }

    async fn note(
        &self,
        key: PodName,
        pod: Option<Value>,
        unpatched: &mut HashSet<PodName>,
        patched: &mut Patched,
    ) {
        let (namespace, name) = (key.0.as_str(), key.1.as_str());
        let pod = match pod {
            Some(pod) => Some(pod),
            None => self.cluster.get(Kind::Pod.api(), namespace, name).await.ok().flatten(),
        };
        let likeness = pod.as_ref().and_then(|pod| Likeness::of(pod, self.live.policy.load().digest()));
        if likeness.is_some_and(|likeness| patched.has(likeness)) {
            unpatched.remove(&key);
            return;
        }
        let (live, home_namespace) = (Arc::clone(&self.live), self.home_namespace.clone());
        // A costly pod must not hold up the threads that serve, and one that panics must not end the server.
        let judging = tokio::task::spawn_blocking(move || missed_rule(&live, &home_namespace, &pod?).ok()?);
        let missed = judging.await.ok().flatten();
        if let Some(likeness) = likeness.filter(|_| missed.is_none()) {
            patched.add(likeness);
        }
        match missed {
            Some(rule) if self.is_governed(namespace).await => {
                if unpatched.insert(key.clone()) {
                    tracing::warn!(namespace, name, rule, "a pod was admitted without its patch");
                }
            }
            // It may be the namesake that replaced an unpatched pod.
            _ => drop(unpatched.remove(&key)),
        }
    }

    /// With no webhook configuration to read, nothing was meant to be patched.
    async fn is_governed(&self, namespace: &str) -> bool {
        let stored = self.cluster.get(configuration::KIND, "", configuration::NAME).await.ok().flatten();
        stored.is_some_and(|stored| {
            configuration::excluded_namespaces(&stored).all(|excluded| excluded != namespace)
        })
    }
}

/// A rule that would patch this pod now, and whose missing patch `audit` would report.
fn missed_rule(live: &Live, home_namespace: &str, pod: &Value) -> Result<Option<&'static str>, FieldError> {
    let (policy, facts) = (live.policy.load_full(), live.facts.load_full());
    let gate = Gate { policy: &policy, facts: &facts, home_namespace };
    let (namespace, _) = name_of(pod);
    // From this user the pod's owner is believed, as a stored pod's is.
    let user = User { username: "system:kube-controller-manager".to_owned(), groups: Vec::new() };
    let mut unbound = Cow::Borrowed(pod);
    if pod["spec"]["nodeName"].is_string() {
        unbound.to_mut()["spec"]["nodeName"] = "".into();
    }
    let creation = Request::create(&unbound, &namespace, Timestamp::now());
    let changes = gate.mutate(&Request { user: Some(&user), from_api_server: true, ..creation })?.changes;
    if changes.is_empty() {
        return Ok(None);
    }
    let stored = Request { object: pod, operation: Operation::Stored, from_api_server: true, ..creation };
    let findings = gate.validate(&stored)?.findings;
    let is_missing =
        |rule: &&str| findings.iter().any(|found| found.code == Code::MutationMissing && found.rule == *rule);
    Ok(changes.iter().map(|change| change.rule).find(is_missing))
}
