//! What the known workloads will take of the nodes once they all run.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use placegate_k8s::Resources;

use crate::node_load::NodeLoad;

/// Making it reads every workload, and many commands never ask.
pub type LazyPlan = LazyLock<Plan, Box<dyn FnOnce() -> Plan + Send>>;

/// Pod sets are in groups, by the nodes that they can use.
#[derive(Debug, Default)]
pub struct Plan {
    /// What DaemonSets take of each node.
    pub daemons: HashMap<String, Arc<NodeLoad>>,
    /// By the pod set's id: its group, and the position in it.
    pub positions: HashMap<String, (usize, usize)>,
    pub groups: Vec<PlannedGroup>,
}

#[derive(Debug, Default)]
pub struct PlannedGroup {
    pub members: Vec<PlannedPods>,
    /// The groups that can use no node but this one's, itself among them.
    pub confined: Vec<usize>,
    /// What those groups and the DaemonSets take of its nodes.
    pub load: NodeLoad,
    /// What its nodes offer together. A resource that some node has not stated is missing.
    pub offered: Resources,
}

#[derive(Debug)]
pub struct PlannedPods {
    pub namespace: String,
    /// The workload's.
    pub title: String,
    pub count: u32,
    pub priority: i32,
    /// Of one pod.
    pub requests: Resources,
}
