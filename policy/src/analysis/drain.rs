//! A drain on paper: pods leave their nodes, and their replacements are placed one after another.

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::FieldError;
use placegate_model::objects::{Node, RunningPod, Volume};
use placegate_model::{NamedPod, NodeLoad};

use super::obstacles;
use crate::admission::Gate;
use crate::facts::{ReadLog, View};
use crate::request::Request;
use crate::rules::case::Case;
use crate::scheduler::{Filters, Obstacle, Resident, State, is_inventory_open, of_volume, preempt};

/// The scheduler too looks at only some of the nodes on which it could preempt.
const MOST_PREEMPTIONS_COMPARED: usize = 16;
/// A pod that this many nodes would take is not likely to lose them all to others.
const PLENTY: usize = 8;

/// What becomes of a new pod.
#[derive(Clone, Debug)]
pub enum Landing<'a> {
    /// It gets a node.
    On {
        /// One of the emptiest nodes that take it. The scheduler may prefer another.
        node: &'a str,
        /// Whether only a few nodes would take it.
        is_scarce: bool,
        /// The namespace and name of each pod that is deleted to make room.
        preempts: Vec<(&'a str, &'a str)>,
    },
    /// Other pods stand in its way.
    NoRoom {
        /// What keeps it off some of the eligible nodes.
        reason: String,
        /// Whether only pods that leave an eligible node can change that, and not pods that come or go elsewhere.
        is_final: bool,
    },
    /// No remaining node could take it even if it were empty, as this says.
    Stranded(String),
}

/// The cluster while some of its nodes are emptied.
pub struct Drain<'a> {
    gate: Gate<'a>,
    state: State<'a>,
    /// The remaining nodes, by how full they are.
    by_load: BTreeMap<(i128, &'a str), &'a Node>,
}

impl<'a> Gate<'a> {
    /// Gives `play` the cluster with no pod evicted yet. No new pod goes to a node of `drained`.
    pub fn drain<T>(&self, drained: &BTreeSet<&str>, play: impl FnOnce(&mut Drain) -> T) -> T {
        let read_log = ReadLog::default();
        let state = State::running(View::new(self.facts, self.policy.kinds(), &read_log));
        let remaining = self.facts.nodes().iter().filter(|node| !drained.contains(node.name.as_str()));
        let by_load = remaining.map(|node| (rank(&state, node), node)).collect();
        play(&mut Drain { gate: *self, state, by_load })
    }

    /// The bound volumes that only these nodes can reach, by name.
    pub fn volumes_only_on(&self, nodes: &BTreeSet<&str>) -> Vec<(&'a str, &'a Volume)> {
        let (going, staying): (Vec<_>, Vec<_>) =
            self.facts.nodes().iter().partition(|node| nodes.contains(node.name.as_str()));
        let is_left_behind = |(name, volume): &(&str, &Volume)| {
            let ties = of_volume(name, volume);
            let reaches = |node: &&Node| ties.iter().all(|tie| tie.passes(node));
            volume.claim.is_some()
                && !ties.is_empty()
                && going.iter().any(reaches)
                && !staying.iter().any(reaches)
        };
        self.facts.within("").filter(is_left_behind).collect()
    }
}

impl<'a> Drain<'a> {
    /// Takes a pod off its node.
    pub fn evict(&mut self, namespace: &str, name: &str) {
        if let Some(pod) = self.find(namespace, name) {
            self.put(pod, None);
        }
    }

    /// Places the pod of `request`, which replaces the evicted pod of the same name. Any `pick` chooses among the nodes
    /// that the scheduler might, and zero the emptiest.
    pub fn replace(&mut self, request: &Request, pick: usize) -> Result<Landing<'a>, FieldError> {
        let (_, mut landings) = self.gate.with_cases(request, |case| self.choose(case, pick))?;
        let (landing, devices) = landings.pop().ok_or_else(|| FieldError::new("kind", "expected a Pod"))?;
        let name = request.object["metadata"]["name"].as_str().unwrap_or_default();
        if let (Landing::On { node, preempts, .. }, Some(pod)) =
            (&landing, self.find(request.namespace, name))
        {
            for (namespace, name) in preempts {
                self.evict(namespace, name);
            }
            self.put(pod, Some(node));
            self.state.claim(devices);
        }
        Ok(landing)
    }

    /// A pod that has a node in the facts.
    fn find(&self, namespace: &str, name: &str) -> Option<NamedPod<'a>> {
        let facts = self.gate.facts;
        let node = facts.get::<RunningPod>(namespace, name)?.node()?;
        facts.pods_on(node).find(|pod| (pod.0, pod.1) == (namespace, name))
    }

    fn put(&mut self, pod: NamedPod<'a>, node: Option<&'a str>) {
        let names = self.state.resident(pod).map(|old| old.node).into_iter().chain(node);
        let nodes = names.filter_map(|name| self.gate.facts.nodes().named(name));
        let remaining: Vec<_> =
            nodes.filter_map(|node| self.by_load.remove(&rank(&self.state, node))).collect();
        self.state.put(pod, node);
        self.by_load.extend(remaining.into_iter().map(|node| (rank(&self.state, node), node)));
    }

    /// Also gives the devices that the pod takes.
    fn choose(&self, case: &Case, pick: usize) -> (Landing<'a>, Vec<String>) {
        let (demand, mut unavailable, mut blocked, mut open) =
            (case.demand(), Vec::new(), Vec::new(), Vec::new());
        let filters = Filters::all(demand, &self.state);
        for &node in self.by_load.values().filter(|node| demand.is_eligible(node)) {
            if open.len() == PLENTY {
                break;
            } else if demand.unavailability(node).is_some() {
                unavailable.push(node);
            } else if let Some(obstacle) = filters.obstacle(node, preempt::NONE, &[]) {
                blocked.push((node, obstacle));
            } else {
                open.push(node);
            }
        }
        if let Some(node) = open.get(pick % open.len().max(1)) {
            let landing =
                Landing::On { node: &node.name, is_scarce: open.len() < PLENTY, preempts: Vec::new() };
            return (landing, filters.devices_on(node));
        }
        let threshold = preempt::threshold(demand).unwrap_or(preempt::NONE);
        let has_lower = |node: &&Node| {
            self.state
                .load(&node.name)
                .and_then(NodeLoad::lowest_priority)
                .is_some_and(|lowest| lowest < threshold)
        };
        let with_lower: Vec<_> = blocked.iter().map(|(node, _)| *node).filter(has_lower).collect();
        let plans =
            with_lower.iter().filter_map(|&node| Some((node, preempt::victims(&filters, node, threshold)?)));
        let mut plans: Vec<_> = plans.take(MOST_PREEMPTIONS_COMPARED).collect();
        let least = plans.iter().map(|(_, victims)| harm(victims)).min();
        plans.retain(|(_, victims)| Some(harm(victims)) == least);
        if let Some((node, victims)) = plans.get(pick % plans.len().max(1)) {
            let own = self.state.on(&node.name).filter(|other| victims.iter().any(|victim| victim.is(other)));
            let preempts = own.map(|victim| (victim.namespace, victim.name)).collect();
            return (Landing::On { node: &node.name, is_scarce: true, preempts }, filters.devices_on(node));
        }
        let may_grow =
            is_inventory_open(case.context) || demand.eligible().any(|node| node.pool_size.is_some());
        let hope = if may_grow { "; an autoscaler may add a node" } else { "" };
        let landing = if blocked.is_empty() {
            Landing::Stranded(match obstacles::unmet(demand, self.by_load.values().copied()) {
                _ if !unavailable.is_empty() => obstacles::unavailable(demand, &unavailable) + hope,
                unmet if unmet.is_empty() => format!("no node remains{hope}"),
                unmet => format!("it needs {unmet}{hope}"),
            })
        } else {
            let is_on_the_node = |obstacle: &Obstacle| {
                matches!(obstacle, Obstacle::Resource { .. } | Obstacle::HostPort { .. })
            };
            let is_final =
                with_lower.is_empty() && blocked.iter().all(|(_, obstacle)| is_on_the_node(obstacle));
            Landing::NoRoom { reason: Obstacle::listed(case.context, &blocked) + hope, is_final }
        };
        (landing, Vec::new())
    }
}

/// The scheduler takes the node whose highest victim is lowest, and then that with the fewest.
fn harm(victims: &[Resident]) -> (Option<i32>, usize) {
    (victims.iter().map(|victim| victim.pod.priority).max(), victims.len())
}

/// The emptiest node has the lowest rank.
fn rank<'a>(state: &State, node: &'a Node) -> (i128, &'a str) {
    let thousandths_taken = |resource| {
        let taken =
            state.load(&node.name).map(|load| load.amount(resource, preempt::NONE)).unwrap_or_default();
        taken.thousandths().saturating_mul(1000) / node.allocatable.amount(resource).thousandths().max(1)
    };
    (["cpu", "memory", "pods"].map(thousandths_taken).into_iter().fold(0, i128::saturating_add), &node.name)
}
