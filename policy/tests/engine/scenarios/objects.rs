//! Spells out the short form in which scenarios write objects.

use placegate_k8s::without_nulls;
use placegate_policy::Kind;
use serde_json::{Value, json};

/// The keys that stand for a deeper field.
const SHORT: [&str; 10] = [
    "labels",
    "annotations",
    "owner",
    "replicas",
    "requests",
    "container",
    "pod",
    "node",
    "allocatable",
    "times",
];

/// The one key that begins with a capital.
pub(super) fn kind_of(short: &Value) -> Option<&str> {
    short.as_object()?.keys().map(String::as_str).find(|key| key.starts_with(char::is_uppercase))
}

/// With `times`, there are that many, each with its number in place of `#`.
pub(super) fn each_of(short: &Value) -> Vec<Value> {
    let Some(times) = short["times"].as_u64() else { return vec![spelled_out(short)] };
    (0..times).map(|number| spelled_out(&numbered(short, number))).collect()
}

fn numbered(value: &Value, number: u64) -> Value {
    serde_json::from_str(&value.to_string().replace('#', &number.to_string())).unwrap()
}

/// An item `{times: N, of: X}` of a list stands for N numbered copies of X.
fn unrolled(value: &Value) -> Value {
    let copies = |item: &Value| match item["times"].as_u64() {
        Some(times) => (0..times).map(|number| unrolled(&numbered(&item["of"], number))).collect(),
        None => vec![unrolled(item)],
    };
    match value {
        Value::Array(items) => items.iter().flat_map(copies).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), unrolled(field))).collect(),
        other => other.clone(),
    }
}

pub(super) fn merged(mut base: Value, patch: &Value) -> Value {
    if !patch.is_null() {
        json_patch::merge(&mut base, patch);
    }
    base
}

fn api_version(kind: &str) -> String {
    let known = Kind::BUILT_IN.iter().find(|known| known.name() == kind);
    known.map_or(if kind == "SchedulingPolicy" { "placegate.io/v1" } else { "v1" }.into(), |kind| {
        kind.api().api_version()
    })
}

pub(super) fn spelled_out(short: &Value) -> Value {
    let short = &unrolled(short);
    let kind = kind_of(short).expect("an object begins with its kind, as in {Node: a}");
    let title = short[kind].as_str().expect("a name");
    let (namespace, name) = title.split_once('/').map_or((None, title), |(space, name)| (Some(space), name));
    let marks = json!({"labels": short["labels"], "annotations": short["annotations"]});
    let owners = short["owner"].as_str().and_then(|owner| owner.split_once('/')).map(|(kind, name)| {
        json!([{"apiVersion": api_version(kind), "kind": kind, "name": name, "uid": name, "controller": true}])
    });
    let metadata = json!({"name": name, "namespace": namespace, "ownerReferences": owners});
    let head = json!({"apiVersion": api_version(kind), "kind": kind, "metadata": metadata});

    let container = json!({"name": "main", "image": "app", "resources": short.get("requests").map(|all| json!({"requests": all}))});
    let containers = [merged(without_nulls(&container), &short["container"])];
    let pod = json!({"metadata": merged(json!({"labels": {"app": name}}), &without_nulls(&marks)), "spec": {"containers": containers}});
    let with = |spec: Value| {
        merged(merged(pod.clone(), &json!({"spec": spec})), &without_nulls(&json!({"spec": short["pod"]})))
    };
    let ready = json!([{"type": "Ready", "status": "True"}]);
    let body = match kind {
        "Pod" if short["node"].is_null() => with(json!({})),
        "Pod" => merged(
            with(json!({"nodeName": short["node"]})),
            &json!({"status": {"phase": "Running", "conditions": ready}}),
        ),
        "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "Rollout" => json!({
            "spec": {"replicas": short["replicas"], "selector": {"matchLabels": {"app": pod["metadata"]["labels"]["app"]}}, "template": with(json!({}))},
        }),
        "Job" | "CronJob" => {
            let job = json!({"spec": {"parallelism": short["replicas"], "template": with(json!({"restartPolicy": "Never"}))}});
            if kind == "Job" { job } else { json!({"spec": {"schedule": "0 3 * * *", "jobTemplate": job}}) }
        }
        "Node" => json!({
            "metadata": merged(json!({"labels": {"kubernetes.io/hostname": name}}), &without_nulls(&marks)),
            "status": {"allocatable": merged(json!({"cpu": 4, "memory": "8Gi", "pods": 110}), &short["allocatable"]), "conditions": ready},
        }),
        _ => json!({"metadata": marks}),
    };
    let mut rest = short.clone();
    rest.as_object_mut().unwrap().retain(|key, _| key != kind && !SHORT.contains(&key.as_str()));
    merged(merged(without_nulls(&head), &without_nulls(&body)), &rest)
}
