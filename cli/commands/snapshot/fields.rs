//! The fields that a snapshot keeps. Whatever is not listed here is left out.

use placegate_policy::{FactKind, Policy};
use serde_json::{Map, Value, json};

use crate::inventory::{LAST_APPLIED, Object, Registration, last_applied, policy_in_force};

/// Annotations are kept by these parts of their keys. Others hold whole manifests, addresses or timestamps.
const ANNOTATIONS: [&str; 8] = [
    "placegate.io/",
    "yunikorn.apache.org/",
    "autoscaling.knative.dev/",
    "kueue.x-k8s.io/",
    "scheduler.alpha.kubernetes.io/",
    "/address-pool",
    "/is-default-class",
    "kubernetes.io/config.mirror",
];

/// On a node these show an autoscaler by being there; their values change.
const AUTOSCALER_ANNOTATIONS: [&str; 2] = ["karpenter.sh/", "cluster-autoscaler.kubernetes.io/"];

const POD_SPEC: &str = "nodeName nodeSelector affinity tolerations topologySpreadConstraints hostNetwork resources \
    overhead runtimeClassName schedulerName schedulingGates resourceClaims.name priorityClassName priority \
    preemptionPolicy serviceAccountName";

const CONTAINER: &str = "name resources restartPolicy ports.containerPort ports.hostPort ports.protocol";

const PLACING_VOLUME: &str = "hostPath.path persistentVolumeClaim.claimName ephemeral";

const WORKLOAD: &str = "spec.replicas spec.selector spec.strategy.type spec.strategy.rollingUpdate \
    spec.strategy.canary.maxSurge spec.strategy.canary.maxUnavailable spec.strategy.blueGreen.previewReplicaCount \
    spec.strategy.canary.trafficRouting.maxTrafficWeight \
    spec.updateStrategy spec.podManagementPolicy spec.workloadRef spec.parallelism spec.completions \
    spec.completionMode spec.suspend spec.schedule spec.startingDeadlineSeconds spec.jobTemplate.spec.parallelism \
    spec.jobTemplate.spec.completions spec.volumeClaimTemplates.metadata.name spec.volumeClaimTemplates.spec";

fn listed_fields(kind: FactKind) -> &'static str {
    match kind {
        FactKind::Node => {
            "spec.taints.key spec.taints.value spec.taints.effect spec.unschedulable status.allocatable status.capacity"
        }
        FactKind::PriorityClass => "value globalDefault preemptionPolicy",
        FactKind::RuntimeClass => "overhead scheduling",
        FactKind::StorageClass => "provisioner volumeBindingMode allowedTopologies",
        FactKind::Volume => {
            "spec.accessModes spec.nodeAffinity spec.storageClassName spec.claimRef.name spec.claimRef.namespace status.phase"
        }
        FactKind::Claim => "spec.accessModes spec.storageClassName spec.volumeName",
        FactKind::LimitRange => "spec.limits",
        FactKind::Service => "spec.type spec.selector",
        FactKind::HorizontalPodAutoscaler => "spec.scaleTargetRef spec.minReplicas spec.maxReplicas",
        FactKind::ScaledObject => "spec.scaleTargetRef spec.minReplicaCount spec.maxReplicaCount",
        FactKind::Namespace | FactKind::ConfigMap | FactKind::KarpenterNodePool | FactKind::Pod => "",
        _ => WORKLOAD,
    }
}

/// What is kept of an object, if anything. `trim_pod` does the same for a pod spec.
pub(super) fn trim(object: &Object, trim_pod: impl Fn(&Value) -> Value) -> Option<Value> {
    let whole = object.to_value();
    let mut kept = pick(&whole, "apiVersion kind metadata.name metadata.namespace");
    let Some(kind) = object.identity.fact_kind() else {
        if Policy::is_policy(&whole) {
            kept["spec"] = policy_in_force(&whole)?.written_spec().clone();
        } else {
            kept["webhooks"] = Registration::read(&whole).to_webhooks();
        }
        return Some(kept);
    };
    if !is_of_use(kind, &whole) {
        return None;
    }
    json_patch::merge(&mut kept, &pick(&whole, listed_fields(kind)));
    json_patch::merge(&mut kept["metadata"], &metadata(&whole["metadata"]));
    if let Some(last) = last_applied(&whole).filter(|_| kind.is_workload()) {
        kept["metadata"]["annotations"][LAST_APPLIED] = last.to_string().into();
    }
    // The server makes a Job's selector from its UID.
    if let Some(spec) = kept
        .get_mut("spec")
        .and_then(Value::as_object_mut)
        .filter(|_| kind == FactKind::Job && whole["spec"]["manualSelector"] != true)
    {
        spec.remove("selector");
    }
    match kind {
        FactKind::Node => trim_node(&whole, &mut kept),
        FactKind::ConfigMap => json_patch::merge(&mut kept, &queue_settings(&whole)),
        // Its workload is what gets judged. Of the pod, rules read only whom it repels and its application.
        FactKind::Pod if is_owned(&whole) => {
            kept["spec"] = pick(&whole["spec"], "schedulerName affinity.podAntiAffinity");
        }
        FactKind::Pod => kept["spec"] = trim_pod(&whole["spec"]),
        // Only a link between pods and their workload, whose template is kept already.
        FactKind::ReplicaSet if is_owned(&whole) => {}
        FactKind::CronJob => {
            kept["spec"]["jobTemplate"]["spec"]["template"] =
                template(&whole["spec"]["jobTemplate"]["spec"]["template"], trim_pod);
        }
        _ if kind.is_workload() && whole["spec"]["template"].is_object() => {
            kept["spec"]["template"] = template(&whole["spec"]["template"], trim_pod);
        }
        _ => {}
    }
    Some(kept)
}

/// Leaves out what no verdict depends on, and above all what comes and goes by itself.
fn is_of_use(kind: FactKind, object: &Value) -> bool {
    let spec = &object["spec"];
    let terms = &spec["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    let may_block_a_rollout = items(terms).any(|term| term["matchLabelKeys"].is_null());
    match kind {
        FactKind::Service => spec["type"] == "LoadBalancer",
        FactKind::Job => {
            !items(&object["metadata"]["ownerReferences"]).any(|owner| owner["kind"] == "CronJob")
        }
        FactKind::ReplicaSet => !is_owned(object) || spec["replicas"] != 0,
        FactKind::Pod if object["metadata"]["deletionTimestamp"].is_string() => false,
        FactKind::Pod => !is_owned(object) || may_block_a_rollout || spec["schedulerName"] == "yunikorn",
        _ => true,
    }
}

fn is_owned(object: &Value) -> bool {
    items(&object["metadata"]["ownerReferences"]).any(|owner| owner["controller"] == true)
}

fn metadata(whole: &Value) -> Value {
    let owners =
        "ownerReferences.apiVersion ownerReferences.kind ownerReferences.name ownerReferences.controller";
    let mut kept = pick(whole, &format!("labels {owners}"));
    if let Some(labels) = kept.get_mut("labels").and_then(Value::as_object_mut) {
        labels.retain(|key, _| !key.ends_with("controller-uid"));
    }
    let annotations =
        filtered(&whole["annotations"], |key| ANNOTATIONS.iter().any(|part| key.contains(part)));
    if !annotations.is_empty() {
        kept["annotations"] = annotations.into();
    }
    kept
}

fn template(whole: &Value, trim_pod: impl Fn(&Value) -> Value) -> Value {
    json!({"metadata": metadata(&whole["metadata"]), "spec": trim_pod(&whole["spec"])})
}

fn trim_node(whole: &Value, kept: &mut Value) {
    let shows_autoscaler = |key: &str| AUTOSCALER_ANNOTATIONS.iter().any(|part| key.contains(part));
    for key in filtered(&whole["metadata"]["annotations"], shows_autoscaler).keys() {
        kept["metadata"]["annotations"][key] = "".into();
    }
    // A node with no conditions counts as ready.
    let mut conditions = items(&whole["status"]["conditions"]);
    if let Some(ready) =
        conditions.find(|condition| condition["type"] == "Ready" && condition["status"] != "True")
    {
        kept["status"]["conditions"] = json!([pick(ready, "type status")]);
    }
}

/// Of YuniKorn's ConfigMaps, the queues and the settings that say how they are used.
fn queue_settings(config_map: &Value) -> Value {
    let is_read = |key: &str| {
        key.contains(".yaml")
            || key.starts_with("service.policyGroup")
            || key.starts_with("admissionController.")
    };
    let sections = ["data", "binaryData"].map(|section| (section, filtered(&config_map[section], is_read)));
    sections.into_iter().filter(|(_, entries)| !entries.is_empty()).collect()
}

/// The fields of a pod spec that rules other than `acme` read.
pub(super) fn pod_spec(whole: &Value) -> Value {
    let mut kept = pick(whole, POD_SPEC);
    let places = |volume: &&Value| pick(volume, PLACING_VOLUME) != json!({});
    let volumes: Vec<_> = items(&whole["volumes"])
        .filter(places)
        .map(|volume| pick(volume, &format!("name {PLACING_VOLUME}")))
        .collect();
    let container = |whole: &Value| {
        let mut kept = pick(whole, CONTAINER);
        let mounts = items(&whole["volumeMounts"])
            .filter(|mount| volumes.iter().any(|volume| volume["name"] == mount["name"]));
        set_list(
            &mut kept,
            "volumeMounts",
            mounts.map(|mount| pick(mount, "name mountPath subPath")).collect(),
        );
        kept
    };
    for list in ["initContainers", "containers"] {
        set_list(&mut kept, list, items(&whole[list]).map(container).collect());
    }
    set_list(&mut kept, "volumes", volumes);
    kept
}

/// The fields at these dotted paths, which reach into each element of a list.
fn pick(whole: &Value, paths: &str) -> Value {
    let mut kept = json!({});
    for path in paths.split_whitespace() {
        copy(whole, &mut kept, path);
    }
    kept
}

fn copy(from: &Value, to: &mut Value, path: &str) {
    let (key, below) = path.split_once('.').unwrap_or((path, ""));
    let Some(value) = from.get(key).filter(|value| !value.is_null()) else { return };
    match value {
        _ if below.is_empty() && *value == json!({}) => {}
        _ if below.is_empty() => to[key] = value.clone(),
        Value::Array(elements) => {
            if to[key].is_null() {
                to[key] = vec![json!({}); elements.len()].into();
            }
            for (from, to) in elements.iter().zip(to[key].as_array_mut().into_iter().flatten()) {
                copy(from, to, below);
            }
        }
        _ => {
            // The map itself stays even if it ends up empty: `blueGreen: {}` still says something.
            if to[key].is_null() {
                to[key] = json!({});
            }
            copy(value, &mut to[key], below);
        }
    }
}

fn set_list(object: &mut Value, key: &str, list: Vec<Value>) {
    if !list.is_empty() {
        object[key] = list.into();
    }
}

fn filtered(map: &Value, keep: impl Fn(&str) -> bool) -> Map<String, Value> {
    let entries = map.as_object().into_iter().flatten();
    entries.filter(|(key, _)| keep(key)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
