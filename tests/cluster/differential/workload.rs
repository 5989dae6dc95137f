//! A random Deployment: either one pod with any requests, or several that compete for room.

use fastrand::Rng;
use placegate_testbed::{deployment, merged, text};
use serde_json::{Value, json};

use super::choose::{self, HOSTNAME, LABELS, ZONE, chance, one, several};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const AMOUNTS: [(&str, [&str; 5]); 3] = [
    ("cpu", ["100m", "1", "1950m", "2", "3.9"]),
    ("memory", ["128Mi", "2G", "2Gi", "4000M", "4Gi"]),
    ("ephemeral-storage", ["1Mi", "1G", "5Gi", "10Gi", "1e11"]),
];

pub(super) struct Case {
    pub(super) name: String,
    pub(super) replicas: u32,
    pub(super) deployment: Value,
    /// Its volume and claim, if it has them.
    pub(super) storage: Vec<Value>,
}

impl Case {
    pub(super) fn generate(rng: &mut Rng, number: u32) -> Self {
        let name = format!("case-{number}");
        let replicas = if chance(rng, 45) { 1 } else { rng.u32(2..=5) };
        let namespace = if replicas == 1 && chance(rng, 25) { "limited" } else { "default" };
        let mut spec = json!({"containers": [container("main")]});
        select_nodes(rng, &mut spec);
        if replicas == 1 {
            ask_for_resources(rng, &mut spec, namespace == "default");
        } else {
            compete(rng, &mut spec, &name, 20_000 + number);
        }
        let mut storage = Vec::new();
        if chance(rng, 15) {
            spec["volumes"] = json!([{"name": "data", "persistentVolumeClaim": {"claimName": name}}]);
            storage = bound_volume(rng, &name, namespace);
        }
        let own = json!({"metadata": {"namespace": namespace}, "spec": {"template": {"spec": spec}}});
        Self { deployment: merged(deployment(&name, replicas), own), name, replicas, storage }
    }

    /// The facts without other cases' storage.
    pub(super) fn relevant(&self, facts: &[Value]) -> Vec<Value> {
        let shared = facts.iter().filter(|fact| !text(fact, "/kind").starts_with("PersistentVolume"));
        shared.chain(&self.storage).cloned().collect()
    }
}

fn container(name: &str) -> Value {
    json!({"name": name, "image": "registry.example/app:1"})
}

fn select_nodes(rng: &mut Rng, spec: &mut Value) {
    if chance(rng, 20) {
        let (key, values) = one(rng, &LABELS);
        spec["nodeSelector"] = json!({key: one(rng, &values)});
    }
    if chance(rng, 35) {
        spec["affinity"]["nodeAffinity"][REQUIRED]["nodeSelectorTerms"] = several(rng, 2, choose::node_term);
    }
    if chance(rng, 50) {
        spec["tolerations"] = several(rng, 2, choose::toleration);
    }
}

/// Pod-level resources are left out where a LimitRange's defaults could exceed them: that pod is invalid.
fn ask_for_resources(rng: &mut Rng, spec: &mut Value, pod_level: bool) {
    if chance(rng, 20) {
        spec["runtimeClassName"] = json!("sandbox");
    }
    if pod_level && chance(rng, 20) {
        let (resource, amounts) = one(rng, &AMOUNTS[..2]);
        spec["resources"] = json!({one(rng, &["requests", "limits"]): {resource: one(rng, &amounts)}});
        return;
    }
    let mut names = (0..).map(|number| format!("c{number}"));
    let mut hungry = |rng: &mut Rng| merged(container(&names.next().unwrap_or_default()), resources(rng));
    spec["containers"] = several(rng, 2, &mut hungry);
    if chance(rng, 40) {
        spec["initContainers"] = several(rng, 3, |rng| {
            merged(hungry(rng), json!({"restartPolicy": chance(rng, 40).then_some("Always")}))
        });
    }
}

fn resources(rng: &mut Rng) -> Value {
    let mut resources = json!({});
    for (resource, amounts) in AMOUNTS {
        if chance(rng, 40) {
            resources[one(rng, &["requests", "requests", "limits"])][resource] = json!(one(rng, &amounts));
        }
    }
    if chance(rng, 10) {
        resources["limits"]["example.com/gpu"] = json!(one(rng, &["0", "1", "2"]));
    }
    // Huge pages are valid only beside a request for CPU or memory.
    if !resources["requests"]["cpu"].is_null() && chance(rng, 20) {
        resources["limits"]["hugepages-2Mi"] = json!(one(rng, &["512Mi", "1Gi"]));
    }
    json!({"resources": resources})
}

/// At most one spread constraint, and keys that nest: beyond that, how many pods fit depends on
/// which nodes the scheduler happens to pick.
fn compete(rng: &mut Rng, spec: &mut Value, name: &str, port: u32) {
    let own = json!({"matchLabels": {"app": name}});
    if chance(rng, 45) {
        let term = json!({"topologyKey": one(rng, &[HOSTNAME, ZONE]), "labelSelector": own});
        spec["affinity"]["podAntiAffinity"][REQUIRED] = json!([term]);
    }
    if chance(rng, 20) {
        let host_network = chance(rng, 50);
        spec["hostNetwork"] = json!(host_network);
        spec["containers"][0]["ports"] =
            json!([{"containerPort": port, "hostPort": if host_network { 0 } else { port }}]);
    }
    if chance(rng, 50) {
        spec["topologySpreadConstraints"] = json!([{
            "topologyKey": one(rng, &[HOSTNAME, ZONE]), "labelSelector": own,
            "whenUnsatisfiable": "DoNotSchedule", "maxSkew": rng.u8(1..=2),
            "minDomains": chance(rng, 30).then(|| rng.u8(1..=4)),
            "nodeAffinityPolicy": one(rng, &[None, Some("Honor"), Some("Ignore")]),
            "nodeTaintsPolicy": one(rng, &[None, Some("Honor"), Some("Ignore")]),
        }]);
    }
}

/// `ReadWriteOnce` is absent: the scheduler ignores it, and only the kubelet would object.
fn bound_volume(rng: &mut Rng, name: &str, namespace: &str) -> Vec<Value> {
    let modes = [one(rng, &["ReadWriteMany", "ReadWriteOncePod"])];
    let terms = several(rng, 2, |rng| json!({"matchExpressions": [choose::label_requirement(rng)]}));
    let volume = json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name},
        "spec": {
            "capacity": {"storage": "1Gi"}, "accessModes": modes, "local": {"path": "/srv/data"},
            "claimRef": {"namespace": namespace, "name": name},
            "nodeAffinity": {"required": {"nodeSelectorTerms": terms}},
        },
    });
    let claim = json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim",
        "metadata": {"name": name, "namespace": namespace, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
        "spec": {"accessModes": modes, "volumeName": name, "resources": {"requests": {"storage": "1Gi"}}},
    });
    vec![volume, claim]
}
