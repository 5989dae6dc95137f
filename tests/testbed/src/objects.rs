//! Small valid objects, to be varied with [`merged`].

use serde_json::{Value, json};

/// One object, or part of one: YAML text or a JSON value.
pub trait Manifest {
    /// The object as JSON.
    fn to_value(&self) -> Value;
}

impl Manifest for Value {
    fn to_value(&self) -> Value {
        self.clone()
    }
}

impl Manifest for str {
    fn to_value(&self) -> Value {
        let mut found = documents(self);
        assert_eq!(found.len(), 1, "expected one document in:\n{self}");
        found.remove(0)
    }
}

impl Manifest for String {
    fn to_value(&self) -> Value {
        self.as_str().to_value()
    }
}

impl<T: Manifest + ?Sized> Manifest for &T {
    fn to_value(&self) -> Value {
        (**self).to_value()
    }
}

/// Every document of a YAML stream.
pub fn documents(yaml: &str) -> Vec<Value> {
    let found = placegate_yaml::read(yaml).unwrap_or_else(|error| panic!("{error}, in:\n{yaml}"));
    found.into_iter().map(|document| document.value).collect()
}

/// The string at a JSON pointer, or `""` when there is none.
pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// `base` after a JSON merge patch: maps merge, lists are replaced, and null removes.
pub fn merged(base: impl Manifest, patch: impl Manifest) -> Value {
    let mut object = base.to_value();
    json_patch::merge(&mut object, &patch.to_value());
    object
}

/// A Ready Linux node with 4 CPUs and 8Gi.
pub fn node(name: &str, labels: &[(&str, &str)]) -> Value {
    let resources = json!({"cpu": "4", "memory": "8Gi", "ephemeral-storage": "100Gi", "pods": "110"});
    let mut node = json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}},
        "status": {
            "capacity": resources, "allocatable": resources,
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    });
    for (key, value) in labels {
        node["metadata"]["labels"][key] = json!(value);
    }
    node
}

fn template(name: &str) -> Value {
    json!({
        "metadata": {"labels": {"app": name}},
        "spec": {"containers": [{"name": "main", "image": "registry.example/app:1"}]},
    })
}

/// A pod labelled `app: NAME`.
pub fn pod(name: &str) -> Value {
    merged(template(name), json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}}))
}

/// A Deployment whose pods are labelled `app: NAME`.
pub fn deployment(name: &str, replicas: u32) -> Value {
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
        "spec": {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template(name)},
    })
}

/// A yearly CronJob whose pods are labelled `app: NAME`.
pub fn cron_job(name: &str) -> Value {
    let template = merged(template(name), json!({"spec": {"restartPolicy": "Never"}}));
    json!({
        "apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": name},
        "spec": {"schedule": "0 3 1 7 *", "jobTemplate": {"spec": {"template": template}}},
    })
}

/// The SchedulingPolicy named `default`, with this spec.
pub fn policy(spec: impl Manifest) -> Value {
    json!({
        "apiVersion": "placegate.io/v1", "kind": "SchedulingPolicy",
        "metadata": {"name": "default"}, "spec": spec.to_value(),
    })
}
