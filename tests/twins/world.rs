//! What the operator has asked for so far: the nodes, the policy and the workloads.

pub(crate) mod by_hand;

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::without_nulls;
use serde_json::{Value, json};

use crate::operation::{Name, Operation};
use crate::workload::{APPS, Revision, Trait, Workload};

pub(crate) const DATASET: &str = "/srv/media";

#[derive(Clone, Default)]
pub(crate) struct World {
    pub(crate) nodes: BTreeMap<Name, Node>,
    pub(crate) workloads: BTreeMap<Name, Workload>,
    pub(crate) policy: Policy,
    earlier: BTreeMap<Name, Revision>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Machine {
    Large,
    Small,
    Tainted,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    is_lost: bool,
    is_drained: bool,
    /// While it is cordoned, the workloads that may stay.
    pub(crate) residents: Option<BTreeSet<String>>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Policy {
    only_warns: bool,
    has_classes: bool,
    dataset: Option<Name>,
    pin: Option<(Name, Name)>,
}

impl World {
    /// The world after an operation, and the workload that it writes. Nothing, if the operation makes no sense here.
    pub(crate) fn after(&self, operation: &Operation) -> Option<(Self, Option<Name>)> {
        let mut next = self.clone();
        let written = next.write_workload(operation);
        (written.is_some() || next.change(operation)?).then_some((next, written))
    }

    fn write_workload(&mut self, operation: &Operation) -> Option<Name> {
        let stored = |name| self.workloads.get(name).cloned();
        let running = |name| stored(name).filter(|workload| !workload.is(Trait::Parked));
        let workload = match operation {
            Operation::Apply(workload) => workload.clone(),
            Operation::Roll(name, revision) => Workload { revision: *revision, ..stored(name)? },
            Operation::Undo(name) => Workload { revision: *self.earlier.get(name)?, ..stored(name)? },
            Operation::Scale(name, replicas) => Workload { replicas: *replicas, ..running(name)? },
            Operation::Canary(name, revision) => {
                let stable = running(name).filter(|stable| stable.is(Trait::Tracked))?;
                let name = APPS.iter().find(|app| app.0 == *name)?.1;
                Workload { name, replicas: 1, revision: *revision, ..stable }
            }
            Operation::Park(name) => {
                let mut workload = running(name)?;
                workload.traits.push(Trait::Parked);
                workload
            }
            Operation::Unpark(name) => {
                let mut workload = stored(name)?;
                workload.traits.pop_if(|last| *last == Trait::Parked)?;
                workload
            }
            Operation::Restore(name) => stored(name)?,
            _ => return None,
        };
        let (name, number) = (workload.name, workload.revision.number);
        if let Some(old) = self.workloads.insert(name, workload).filter(|old| old.revision.number != number) {
            self.earlier.insert(name, old.revision);
        }
        Some(name)
    }

    /// Whether the operation had something to do.
    fn change(&mut self, operation: &Operation) -> Option<bool> {
        let Self { nodes, workloads, policy, .. } = self;
        Some(match *operation {
            Operation::Remove(name) => workloads.remove(name).is_some(),
            Operation::DeletePod(name, _) | Operation::FailPod(name, _) | Operation::StopGate(name, _) => {
                workloads
                    .get(name)
                    .is_some_and(|workload| workload.replicas > 0 && !workload.is(Trait::Parked))
            }
            Operation::MoveIn(name, _) => nodes
                .get(name)
                .is_some_and(|node| !node.is_lost && !node.is_drained && node.residents.is_none()),
            Operation::MoveOut(name) => nodes.contains_key(name),
            Operation::AddNode(name, _) => nodes.insert(name, Node::default()).is_none(),
            Operation::DeleteNode(name) => nodes.remove(name).is_some() && !nodes.is_empty(),
            Operation::LoseNode(name) => set(&mut nodes.get_mut(name)?.is_lost, true),
            Operation::RecoverNode(name) => set(&mut nodes.get_mut(name)?.is_lost, false),
            Operation::Drain(name) => set(&mut nodes.get_mut(name)?.is_drained, true),
            Operation::Undrain(name) => set(&mut nodes.get_mut(name)?.is_drained, false),
            Operation::Cordon(name) => nodes.get_mut(name)?.residents.replace(BTreeSet::new()).is_none(),
            Operation::Uncordon(name) => nodes.get_mut(name)?.residents.take().is_some(),
            Operation::MoveDataset(node) => nodes.contains_key(node) && set(&mut policy.dataset, Some(node)),
            Operation::Pin(name, node) => {
                nodes.contains_key(node) && set(&mut policy.pin, Some((name, node)))
            }
            Operation::Unpin => set(&mut policy.pin, None),
            Operation::Prioritise(on) => set(&mut policy.has_classes, on),
            Operation::Enforce(on) => set(&mut policy.only_warns, !on),
            _ => false,
        })
    }

    /// Whether the policy ties pods to a node that has been deleted.
    pub(crate) fn policy_names_a_missing_node(&self) -> bool {
        let mut named = self.policy.dataset.into_iter().chain(self.policy.pin.map(|(_, node)| node));
        named.any(|node| !self.nodes.contains_key(node))
    }
}

/// Whether that changed it.
fn set<T: PartialEq + Copy>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != value
}

impl Policy {
    pub(crate) fn spec(&self) -> Value {
        let classes = json!([
            {"className": "critical", "reserved": true, "match": {"namespaces": ["default"], "names": ["web", "web-canary"]}},
            {"className": "standard"},
        ]);
        without_nulls(&json!({
            "mode": if self.only_warns { "warn" } else { "enforce" },
            "priority": self.has_classes.then_some(classes),
            "placement": {
                "datasets": self.dataset.map(|node| json!([{"name": "media", "node": node, "path": DATASET}])),
                "pins": self.pin.map(|(name, node)| json!([{"match": {"namespaces": ["default"], "names": [name]}, "node": node}])),
            },
        }))
    }
}
