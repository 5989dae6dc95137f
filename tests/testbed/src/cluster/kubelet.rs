//! Stands in for every node's kubelet, so that rollouts can finish.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Client, text};

/// Marks bound pods Running and Ready, and finishes their deletion, until it is dropped.
pub(super) struct Kubelet {
    _alive: Arc<()>,
}

impl Kubelet {
    pub(super) fn start(client: Client) -> Self {
        let alive = Arc::new(());
        let owner = Arc::downgrade(&alive);
        std::thread::spawn(move || {
            // A new watch begins with every pod, which also retries whatever failed.
            while owner.strong_count() > 0 {
                for event in client.watch("Pod").take_while(|_| owner.strong_count() > 0) {
                    if event["type"] != "DELETED" {
                        tend(&client, &event["object"]);
                    }
                }
                std::thread::sleep(Duration::from_millis(50));
            }
        });
        Self { _alive: alive }
    }
}

/// Both writes name the UID, since a StatefulSet reuses its pods' names.
fn tend(client: &Client, pod: &Value) {
    if text(pod, "/spec/nodeName").is_empty() {
        return;
    }
    let (namespace, name) = (text(pod, "/metadata/namespace"), text(pod, "/metadata/name"));
    let uid = &pod["metadata"]["uid"];
    if !pod["metadata"]["deletionTimestamp"].is_null() {
        let options = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": uid}});
        let path = format!("/api/v1/namespaces/{namespace}/pods/{name}");
        let _ = client.request("DELETE", &path, "application/json", &options);
    } else if pod["status"]["phase"] == "Pending" {
        let conditions = ["PodScheduled", "Ready"].map(|kind| json!({"type": kind, "status": "True"}));
        let containers = pod["spec"]["containers"].as_array().into_iter().flatten();
        let statuses: Value = containers.map(running).collect();
        let status = json!({"phase": "Running", "conditions": conditions, "containerStatuses": statuses});
        let patch = json!({"metadata": {"uid": uid}, "status": status});
        let _ = client.within(namespace).patch("Pod", &format!("{name}/status"), patch);
    }
}

fn running(container: &Value) -> Value {
    json!({"name": container["name"], "image": container["image"], "ready": true, "state": {"running": {}}})
}
