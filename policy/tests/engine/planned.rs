//! What will not fit beside other workloads, whether or not their pods run yet.

use std::sync::Arc;

use placegate_policy::Policy;
use serde_json::{Value, json};

use crate::support::{World, create, deployment, node, now, one};

const ON_A: &str = "nodeSelector: {kubernetes.io/hostname: a}";

/// The findings on the first workload.
fn said(workloads: &[Value]) -> String {
    let class =
        one("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}");
    let mut world = World::of(&[&[node("a", "nvidia.com/gpu: 1"), node("b", ""), class], workloads].concat());
    world.facts.plan = Some(Arc::new(Policy::default()).plan(world.facts.clone(), now(), 1));
    world.check(&create(&workloads[0])).findings.iter().map(ToString::to_string).collect()
}

fn with(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

#[test]
fn two_workloads_that_each_need_the_only_gpu_are_told_of_each_other() {
    let (own, other) = (
        deployment("train", 1, "nvidia.com/gpu: 1", ON_A),
        deployment("lab/serve", 1, "nvidia.com/gpu: 1", ""),
    );
    let text = said(&[own.clone(), other.clone()]);
    assert!(
        text.starts_with("W_NO_ROOM_PLANNED")
            && text.contains("Deployment serve in lab, need 1 of the 1 nvidia.com/gpu"),
        "{text}"
    );
    assert!(said(&[other, own]).contains("room for 0 of its 1 pod"));
}

#[test]
fn only_a_neighbour_that_is_sure_to_take_the_room_counts() {
    let (own, tied) = (deployment("web", 1, "cpu: 3", ON_A), deployment("db", 1, "cpu: 2", ON_A));
    assert!(said(&[own.clone(), tied.clone()]).contains("need 2 of the 4 cpu"));
    let scaler = one(
        "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: db}, spec: {scaleTargetRef: {name: db}, minReplicaCount: 0}}",
    );
    let urgent = with(own.clone(), &json!({"spec": {"template": {"spec": {"priorityClassName": "high"}}}}));
    for harmless in [
        vec![own.clone(), deployment("db", 1, "cpu: 1", ON_A)],
        vec![own.clone(), deployment("db", 1, "cpu: 2", "")],
        vec![own.clone(), deployment("db", 0, "cpu: 2", ON_A)],
        vec![own.clone(), deployment("db", 3, "cpu: 2", ON_A)],
        vec![own.clone(), with(tied.clone(), &json!({"apiVersion": "batch/v1", "kind": "Job"}))],
        vec![own, tied.clone(), scaler],
        vec![urgent, tied],
    ] {
        assert_eq!(said(&harmless), "", "{harmless:?}");
    }
}

#[test]
fn a_priority_wins_nothing_under_another_scheduler() {
    let own =
        deployment("web", 1, "cpu: 3", &format!("{ON_A}, priorityClassName: high, schedulerName: yunikorn"));
    assert!(said(&[own, deployment("db", 1, "cpu: 2", ON_A)]).starts_with("W_NO_ROOM_PLANNED"));
}

#[test]
fn a_daemon_set_takes_its_share_of_each_node() {
    let daemons = |spec| with(deployment("agent", 1, "cpu: 100m", spec), &json!({"kind": "DaemonSet"}));
    let text = said(&[deployment("whole", 1, "cpu: 4", ""), daemons("")]);
    assert!(text.contains("a has 3900m cpu free of the 4 asked"), "{text}");
    assert_eq!(said(&[deployment("whole", 1, "cpu: 4", ""), daemons(ON_A)]), "");
}

#[test]
fn a_rollouts_extra_pod_needs_room_beside_a_neighbour_on_the_same_node() {
    let rolling = with(deployment("web", 1, "cpu: 1500m", ON_A), &json!({"spec": {"strategy": null}}));
    let text = said(&[rolling.clone(), deployment("db", 1, "cpu: 2", ON_A)]);
    assert!(
        text.starts_with("W_NO_ROOM_PLANNED: the next rollout") && text.contains("Deployment db"),
        "{text}"
    );
    assert_eq!(said(&[rolling, deployment("db", 1, "cpu: 1", ON_A)]), "");
}

#[test]
fn ports_and_anti_affinity_bind_across_namespaces() {
    let ports = json!({"spec": {"template": {"spec": {"containers": [{"name": "main", "ports": [{"containerPort": 443, "hostPort": 443}]}]}}}});
    let [own, other] = ["web", "lab/edge"].map(|name| with(deployment(name, 1, "", ON_A), &ports));
    assert!(
        said(&[own, other]).contains("host port 443 keeps its pods from those of Deployment edge in lab")
    );
    let term = "{topologyKey: kubernetes.io/hostname, namespaces: [default], labelSelector: {matchLabels: {app: web}}}";
    let shunning = format!(
        "{ON_A}, affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}"
    );
    let (own, other) = (deployment("web", 1, "", ON_A), deployment("lab/vault", 1, "", &shunning));
    assert!(said(&[own.clone(), other.clone()]).contains("Deployment vault in lab"));
    assert!(said(&[other, own]).contains("Deployment web in default"));
}

#[test]
fn a_companion_that_is_applied_too_need_not_run_yet() {
    let term = "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}";
    let own = deployment(
        "web",
        1,
        "",
        &format!("affinity: {{podAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}"),
    );
    assert_eq!(said(&[own, deployment("db", 1, "", ""), running_on_a("100m")]), "");
}

#[test]
fn no_autoscaler_helps_a_daemon_set_or_a_pod_that_names_a_full_node() {
    let status = one(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}}",
    );
    let beside_a_pod = |workload| said(&[workload, running_on_a("3"), status.clone()]);
    assert!(beside_a_pod(deployment("web", 1, "cpu: 2", ON_A)).contains("a has 1 cpu free"));
    assert!(
        beside_a_pod(with(deployment("agent", 1, "cpu: 2", ""), &json!({"kind": "DaemonSet"})))
            .contains("for 1 of its 2 pods")
    );
    assert_eq!(beside_a_pod(deployment("web", 3, "cpu: 2", "")), "");
}

fn running_on_a(cpu: &str) -> Value {
    let container = json!({"name": "main", "resources": {"requests": {"cpu": cpu}}});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "other"}, "spec": {"nodeName": "a", "containers": [container]}})
}
