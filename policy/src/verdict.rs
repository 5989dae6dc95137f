//! The gate's answers.

use json_patch::Patch;
use serde::Serialize;
use serde_json::Value;

use crate::finding::{Finding, NotChecked};
use crate::lookup::Lookup;

/// What the gate says about one object.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Whether any rule looked at it.
    pub examined: bool,
    /// Everything found, refusals first.
    pub findings: Vec<Finding>,
    /// The checks that lacked a fact.
    pub not_checked: Vec<NotChecked>,
    /// What is derived, and why.
    pub changes: Vec<Change>,
    /// The patch against the object as it arrived.
    pub patch: Patch,
    pub(crate) needs: Vec<Lookup>,
}

/// One derived field.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The rule that derives it.
    pub rule: &'static str,
    /// The field: in the pod if `on_pod`, else in the object itself.
    pub path: String,
    /// Whether it is made on each pod of a workload, as the pod is created.
    #[serde(rename = "onPod")]
    pub on_pod: bool,
    /// The value that is set, or added to the list. `None` when the field is removed.
    pub value: Option<Value>,
    /// Why.
    pub reason: String,
}

/// Where a workload's pods can go, and what they will look like.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The constraints that the pod puts on nodes: the columns of `nodes`.
    pub constraints: Vec<String>,
    /// Every node and node pool, by name. Empty when none is known.
    pub nodes: Vec<NodeFit>,
    /// The full path where YuniKorn will place the pod; `None` if it is rejected or not known.
    pub queue: Option<String>,
    /// The pod as the gate would admit it.
    pub pod: Value,
    /// What is derived on the pod, and why.
    pub changes: Vec<Change>,
}

/// How one node stands against each constraint.
#[derive(Clone, Debug, Serialize)]
pub struct NodeFit {
    /// The node's name, or the pool's.
    pub name: String,
    /// Whether this is a node pool of the policy.
    pub pool: bool,
    /// One entry for each of the explanation's constraints.
    pub passes: Vec<bool>,
    /// Why it cannot take the pod for now, even if it is eligible.
    pub unavailable: Option<String>,
}

impl Verdict {
    /// Whether the object is admitted.
    pub fn allowed(&self) -> bool {
        !self.findings.iter().any(Finding::refuses)
    }

    /// The reads that could change this verdict: objects that a cache does not hold, and those on which a
    /// refusal rests. Make them, add the results to the facts, and ask again.
    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> {
        let refusals = self.findings.iter().filter(|finding| finding.refuses());
        self.needs.iter().chain(refusals.flat_map(|finding| &finding.basis))
    }

    /// Turns into warnings the refusals that rest on a read which could not be made.
    pub fn doubt(&mut self, failed: &Lookup) {
        for finding in self.findings.iter_mut().filter(|finding| finding.basis.contains(failed)) {
            finding.admit_because("the API server did not confirm it in time");
        }
    }
}

impl Explanation {
    /// The names of the existing nodes that could ever take the pod.
    pub fn eligible_nodes(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter(|node| !node.pool && node.is_eligible()).map(|node| node.name.as_str())
    }
}

impl NodeFit {
    /// Whether it passes every constraint.
    pub fn is_eligible(&self) -> bool {
        self.passes.iter().all(|passes| *passes)
    }
}
