//! The pods of another namespace. They are put on a node, and no controller makes them again.

use placegate_testbed::{merged, pod};
use serde_json::{Value, json};

use crate::operation::Name;
use crate::workload::URGENT;

pub(crate) const NAMESPACE: &str = "other";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    pub(crate) habit: Habit,
    /// No workload can then preempt it.
    pub(crate) is_urgent: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Habit {
    TakesCpu,
    HoldsPort,
    /// Its anti-affinity is about that app.
    Shuns(Name),
    /// It has the app's labels, which must count for nothing.
    LooksLike(Name),
    /// The pod that some workloads must run near.
    Caches,
}

impl Neighbour {
    pub(crate) fn manifest(self, name: &str, node: Name) -> Value {
        let container = |more: Value| json!({"spec": {"containers": [merged(json!({"name": "main", "image": name}), more)]}});
        let habit = match self.habit {
            Habit::TakesCpu => container(json!({"resources": {"requests": {"cpu": "1500m"}}})),
            Habit::HoldsPort => container(json!({"ports": [{"containerPort": 80, "hostPort": 80}]})),
            Habit::Shuns(app) => {
                let term = json!({
                    "topologyKey": "kubernetes.io/hostname", "namespaces": ["default"],
                    "labelSelector": {"matchLabels": {"app": app}},
                });
                json!({"spec": {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}})
            }
            Habit::LooksLike(app) => {
                json!({"metadata": {"labels": {"app": app, "track": "stable", "tier": "front"}}})
            }
            Habit::Caches => json!({"metadata": {"labels": {"role": "cache"}}}),
        };
        let spec = json!({"nodeName": node, "priorityClassName": self.is_urgent.then_some(URGENT)});
        merged(merged(pod(name), habit), json!({"spec": spec}))
    }
}
