//! Making a workload's objects again: in the same twin, or in the other. Pods come first, and their owners adopt them.

use std::collections::HashMap;

use placegate_testbed::{Reply, merged, text, wait_until};
use serde_json::{Value, json};

use super::{State, Twin, image_of, workload_of};
use crate::workload::Workload;
use crate::world::World;

impl Twin<'_> {
    /// Restores a workload as Velero does, and returns the first refusal, or else the last answer.
    pub(super) fn restore(&self, workload: &Workload) -> Reply {
        let (backup, top) = (State::read(self), self.get(workload.kind(), workload.name).ok());
        self.remove(|name| name == workload.name);
        let pods =
            backup.live_pods().map(|pod| merged(bare("Pod", pod), "spec: {nodeName: null, priority: null}"));
        let sets = backup.replica_sets.iter().map(|set| bare("ReplicaSet", set));
        let parts = pods.chain(sets).filter(|part| workload_of(part) == workload.name);
        let failed = parts.filter_map(|part| {
            let reply = self.create(&part);
            // The proof of a refusal runs the current revision, and so says nothing of another.
            let is_moot =
                image_of(&part) != workload.image() && reply.message().contains("E_PLACEMENT_UNSATISFIABLE");
            (!reply.succeeded() && !is_moot).then_some(reply)
        });
        let failed: Vec<_> = failed.collect();
        let last = self.apply(bare(workload.kind(), &top));
        failed.into_iter().next().unwrap_or(last)
    }

    /// Replaces all workloads by the world's, with each pod on the node that it has in `model`, but as its author wrote
    /// it. `revisions` has the workload of each image, and `neighbours` the manifest of each other pod.
    pub(crate) fn imitate(
        &self,
        model: &State,
        world: &World,
        revisions: &HashMap<String, Workload>,
        neighbours: &[Value],
    ) {
        self.remove(|_| true);
        self.move_out(|_| true);
        let is_left = |one: &&Value| {
            model.neighbours.iter().any(|pod| pod["metadata"]["name"] == one["metadata"]["name"])
        };
        neighbours.iter().filter(is_left).for_each(|one| self.move_in(one));
        let template = |object| revisions[image_of(object)].template(self.side);
        let mut pods: Vec<_> = model.live_pods().collect();
        pods.sort_by_key(|pod| pod["spec"]["nodeName"].is_null());
        for pod in pods {
            let mut copy = bare("Pod", pod);
            copy["spec"] = merged(&template(pod)["spec"], json!({"nodeName": pod["spec"]["nodeName"]}));
            self.create(copy).ok();
        }
        self.settle();
        for set in model.replica_sets.iter().filter(|set| set["spec"]["replicas"] != 0) {
            let mut copy = bare("ReplicaSet", set);
            copy["spec"]["template"]["spec"] = template(set)["spec"].take();
            self.create(copy).ok();
            // A Deployment whose controller has not seen it would make another.
            let is_seen = || {
                !self.get("ReplicaSet", text(set, "/metadata/name")).ok()["status"]["observedGeneration"]
                    .is_null()
            };
            wait_until("the controllers have seen the ReplicaSet", is_seen);
        }
        for workload in world.workloads.values() {
            self.apply(workload.manifest(self.side)).ok();
        }
    }
}

/// An object without its owners, its status, and what else the API server gave it.
fn bare(kind: &str, stored: &Value) -> Value {
    let [name, labels, annotations] =
        ["name", "labels", "annotations"].map(|field| &stored["metadata"][field]);
    placegate_k8s::without_nulls(&json!({
        "apiVersion": if kind == "Pod" { "v1" } else { "apps/v1" }, "kind": kind,
        "metadata": {"name": name, "labels": labels, "annotations": annotations}, "spec": stored["spec"],
    }))
}
