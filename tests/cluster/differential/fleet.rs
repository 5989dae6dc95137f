//! A random fleet. Every node is Ready and uncordoned: about the others the gate differs on purpose.

use fastrand::Rng;
use placegate_testbed::{Client, documents, node, text};
use serde_json::{Value, json};

use super::choose::{self, LABELS, chance, one};

const FIXTURES: &str = "
{apiVersion: v1, kind: Namespace, metadata: {name: limited}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: limited}
spec:
  limits: [{type: Container, defaultRequest: {cpu: 1500m, memory: 2Gi}}]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
scheduling:
  nodeSelector: {sandbox: ready}
  tolerations: [{key: spot, operator: Exists}]
";

pub(super) fn generate(rng: &mut Rng) -> Vec<Value> {
    let nodes: Vec<_> = (0..rng.usize(3..=8)).map(|number| machine(rng, &format!("n{number}"))).collect();
    [documents(FIXTURES), nodes].concat()
}

fn machine(rng: &mut Rng, name: &str) -> Value {
    let mut labels: Vec<_> = LABELS.iter().map(|(key, values)| (*key, one(rng, values))).collect();
    labels.push(("sandbox", "ready"));
    labels.retain(|_| chance(rng, 80));
    let mut machine = node(name, &labels);

    let mut resources = json!({
        "cpu": one(rng, &["2", "3900m", "4", "8"]),
        "memory": one(rng, &["4G", "4194304Ki", "8Gi"]),
        "ephemeral-storage": one(rng, &["10Gi", "100G"]),
        "pods": "1000",
    });
    for (resource, amounts) in [("example.com/gpu", ["1", "4"]), ("hugepages-2Mi", ["0", "1Gi"])] {
        if chance(rng, 40) {
            resources[resource] = json!(one(rng, &amounts));
        }
    }
    machine["status"]["capacity"] = resources.clone();
    machine["status"]["allocatable"] = resources;
    if chance(rng, 35) {
        machine["spec"] = json!({"taints": [choose::taint(rng)]});
    }
    machine
}

/// Creates a fact and returns it as stored. No controller runs, so volumes are marked bound here.
pub(super) fn store(client: &Client, fact: &Value) -> Value {
    let (kind, stored) = (text(fact, "/kind"), client.create(fact).ok());
    if !kind.starts_with("PersistentVolume") {
        return stored;
    }
    let status = format!("{}/status", text(fact, "/metadata/name"));
    client.within(text(fact, "/metadata/namespace")).patch(kind, &status, "status: {phase: Bound}").ok()
}
