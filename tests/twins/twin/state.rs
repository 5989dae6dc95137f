//! A twin's workloads and pods at one moment.

use placegate_testbed::{Client, text};
use serde_json::Value;

use crate::neighbour;
use crate::workload::Workload;

pub(crate) struct State {
    pub(super) pods: Vec<Value>,
    pub(super) neighbours: Vec<Value>,
    pub(super) replica_sets: Vec<Value>,
    deployments: Vec<Value>,
    stateful_sets: Vec<Value>,
}

/// How far a workload has got. More is better in each.
pub(crate) struct Progress {
    ready: usize,
    current_and_ready: usize,
    pub(crate) current_and_placed: usize,
}

impl Progress {
    pub(crate) fn is_behind(&self, other: &Self) -> bool {
        self.ready < other.ready
            || self.current_and_ready < other.current_and_ready
            || self.current_and_placed < other.current_and_placed
    }
}

impl State {
    pub(crate) fn read(client: &Client) -> Self {
        let all = client.within("").list("Pod", "").into_iter();
        let (neighbours, pods) = all.partition(|pod| pod["metadata"]["namespace"] == neighbour::NAMESPACE);
        let [replica_sets, deployments, stateful_sets] =
            ["ReplicaSet", "Deployment", "StatefulSet"].map(|kind| client.list(kind, ""));
        Self { pods, neighbours, replica_sets, deployments, stateful_sets }
    }

    pub(super) fn owners_first(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let lists = [
            ("Deployment", &self.deployments),
            ("StatefulSet", &self.stateful_sets),
            ("ReplicaSet", &self.replica_sets),
            ("Pod", &self.pods),
        ];
        lists.into_iter().flat_map(|(kind, objects)| objects.iter().map(move |object| (kind, object)))
    }

    pub(super) fn live_pods(&self) -> impl Iterator<Item = &Value> + Clone {
        self.pods.iter().filter(|pod| pod["status"]["phase"] != "Failed")
    }

    pub(crate) fn progress(&self, workload: &Workload) -> Progress {
        let image = workload.image();
        let pods = self.live_pods().filter(|pod| workload_of(pod) == workload.name);
        let current = pods.clone().filter(|pod| image_of(pod) == image);
        Progress {
            ready: pods.filter(|pod| is_ready(pod)).count(),
            current_and_ready: current.clone().filter(|pod| is_ready(pod)).count(),
            current_and_placed: current.filter(|pod| pod["spec"]["nodeName"].is_string()).count(),
        }
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_settled() && self.live_pods().all(is_ready)
    }

    /// How many of a workload's pods have a node.
    pub(crate) fn placed(&self, workload: &str) -> usize {
        self.live_pods()
            .filter(|pod| workload_of(pod) == workload && pod["spec"]["nodeName"].is_string())
            .count()
    }

    /// Each pod's revision and node, without its name.
    pub(crate) fn layout(&self) -> String {
        let describe = |pod: &Value| {
            let revision = image_of(pod).trim_start_matches("registry.example/");
            format!("{revision}@{}", pod["spec"]["nodeName"].as_str().unwrap_or("Pending"))
        };
        let mut pods: Vec<_> = self.live_pods().map(describe).collect();
        pods.sort();
        pods.join(" ")
    }

    /// The pods that have no node.
    pub(crate) fn pending(&self) -> impl Iterator<Item = &Value> {
        self.live_pods().filter(|pod| pod["spec"]["nodeName"].is_null())
    }

    pub(crate) fn has(&self, pod: &Value) -> bool {
        self.pods.iter().any(|own| own["metadata"]["uid"] == pod["metadata"]["uid"])
    }

    /// What the scheduler says of a workload's pods that wait, and the terms that they have.
    pub(crate) fn waiting(&self, workload: &str) -> String {
        let waiting = self.pending().filter(|pod| workload_of(pod) == workload);
        let describe = |pod: &Value| {
            let (why, spec) = (text(pod, "/status/conditions/0/message"), &pod["spec"]);
            format!(
                "\n  {why}\n    affinity: {}\n    spread: {}",
                spec["affinity"], spec["topologySpreadConstraints"]
            )
        };
        waiting.take(1).map(describe).collect()
    }

    /// A controller writes its status after it has acted, so one whose status is true has nothing more to do.
    pub(super) fn is_settled(&self) -> bool {
        let pod_is_settled = |pod: &Value| {
            pod["metadata"]["deletionTimestamp"].is_null()
                && (pod["status"]["phase"] == "Running"
                    || text(pod, "/status/conditions/0/reason") == "Unschedulable"
                        && pod["status"]["nominatedNodeName"].is_null())
        };
        self.live_pods().all(pod_is_settled)
            && self.replica_sets.iter().all(|set| {
                let pods = self
                    .live_pods()
                    .filter(|pod| pod["metadata"]["ownerReferences"][0]["uid"] == set["metadata"]["uid"]);
                knows_its_pods(set, pods) && count(set, "/status/replicas") == count(set, "/spec/replicas")
            })
            && self.deployments.iter().chain(&self.stateful_sets).all(|owner| {
                let pods = self.live_pods().filter(|pod| workload_of(pod) == workload_of(owner));
                knows_its_pods(owner, pods.clone()) && !has_a_move_left(owner, pods)
            })
    }
}

fn knows_its_pods<'a>(owner: &Value, pods: impl Iterator<Item = &'a Value> + Clone) -> bool {
    owner["status"]["observedGeneration"] == owner["metadata"]["generation"]
        && count(owner, "/status/replicas") == pods.clone().count()
        && count(owner, "/status/readyReplicas") == pods.filter(|pod| is_ready(pod)).count()
}

/// While all its pods are ready, nothing holds a workload back.
fn has_a_move_left<'a>(owner: &Value, mut pods: impl Iterator<Item = &'a Value> + Clone) -> bool {
    let is_done = pods.clone().count() == count(owner, "/spec/replicas")
        && pods.clone().all(|pod| image_of(pod) == image_of(owner));
    !is_done && pods.all(is_ready)
}

fn count(object: &Value, pointer: &str) -> usize {
    object.pointer(pointer).and_then(Value::as_u64).map_or(0, |number| number.try_into().unwrap())
}

fn is_ready(pod: &Value) -> bool {
    pod["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|it| it["type"] == "Ready" && it["status"] == "True")
}

fn container(object: &Value) -> &Value {
    &object.pointer("/spec/template").unwrap_or(object)["spec"]["containers"][0]
}

/// Of a pod, or of whatever makes pods.
pub(crate) fn workload_of(object: &Value) -> &str {
    text(container(object), "/name")
}

pub(crate) fn image_of(object: &Value) -> &str {
    text(container(object), "/image")
}
