//! The pods that hold a node, with any that a caller imagines gone or moved.

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::{Quantity, Selector};
use placegate_model::objects::{ResourceClaim, RunningPod};
use placegate_model::{NamedPod, NodeLoad, Plan, Tie};

use crate::context::Context;
use crate::facts::View;

/// A pod on a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resident<'a> {
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
    pub(crate) node: &'a str,
    pub(crate) pod: &'a RunningPod,
}

impl Resident<'_> {
    pub(crate) fn is(&self, other: &Resident) -> bool {
        (self.namespace, self.name) == (other.namespace, other.name)
    }

    /// `pod shop/web-0`.
    pub(crate) fn title(&self, context: &Context) -> String {
        context.mention(self.namespace, "pod", format!("pod {}/{}", self.namespace, self.name))
    }
}

pub(super) struct Released<'a> {
    pub(super) again_on: Option<&'a str>,
}

#[derive(Clone, Copy)]
enum Base<'a> {
    Empty,
    /// The pods that happen to be known. There may be others, so only advice can rest on them.
    Running,
    /// Of these only the DaemonSets have a node that is known.
    Planned(&'a Plan),
}

/// An overlay on the facts, which costs as much as the changes made to it.
pub(crate) struct State<'a> {
    view: View<'a>,
    base: Base<'a>,
    /// By namespace and name: where each pod is that no longer has the node that the facts give it.
    moved: BTreeMap<(&'a str, &'a str), Option<&'a str>>,
    /// By node: the pods that have come to it.
    arrived: BTreeMap<&'a str, Vec<Resident<'a>>>,
    /// Of the nodes that a pod has left or come to.
    loads: BTreeMap<&'a str, NodeLoad>,
    /// The devices of the pods that have come to a node.
    claimed: BTreeSet<String>,
}

impl<'a> State<'a> {
    pub(crate) fn running(view: View<'a>) -> Self {
        let (moved, arrived, loads, claimed) = Default::default();
        Self { view, base: Base::Running, moved, arrived, loads, claimed }
    }

    pub(super) fn empty(view: View<'a>) -> Self {
        Self { base: Base::Empty, ..Self::running(view) }
    }

    pub(super) fn planned(view: View<'a>, plan: &'a Plan) -> Self {
        Self { base: Base::Planned(plan), ..Self::running(view) }
    }

    /// Gives a known pod another node, or none.
    pub(crate) fn put(&mut self, named @ (namespace, name, pod): NamedPod<'a>, node: Option<&'a str>) {
        if let Some(old) = self.resident(named) {
            self.load_mut(old.node).remove(pod.priority, &pod.requests);
            self.arrived.entry(old.node).or_default().retain(|other| !other.is(&old));
        }
        self.moved.insert((namespace, name), node);
        if let Some(node) = node {
            self.load_mut(node).add(pod.priority, &pod.requests, 1);
            self.arrived.entry(node).or_default().push(Resident { namespace, name, node, pod });
        }
    }

    pub(crate) fn claim(&mut self, devices: Vec<String>) {
        self.claimed.extend(devices);
    }

    /// `None` for a pod with no node.
    pub(crate) fn resident(&self, (namespace, name, pod): NamedPod<'a>) -> Option<Resident<'a>> {
        let node = self.moved.get(&(namespace, name)).copied().unwrap_or(pod.lasting_node());
        Some(Resident { namespace, name, node: node.filter(|_| matches!(self.base, Base::Running))?, pod })
    }

    pub(crate) fn on(&self, node: &str) -> impl Iterator<Item = Resident<'a>> {
        let stayed = self
            .view
            .pods_on(node)
            .filter(|(namespace, name, _)| !self.moved.contains_key(&(*namespace, *name)));
        stayed
            .filter_map(|pod| self.resident(pod))
            .chain(self.arrived.get(node).into_iter().flatten().copied())
    }

    pub(crate) fn load(&self, node: &str) -> Option<&NodeLoad> {
        match self.base {
            Base::Empty => None,
            Base::Running => self.loads.get(node).or_else(|| self.view.load_of(node)),
            Base::Planned(plan) => plan.daemons.get(node).map(AsRef::as_ref),
        }
    }

    /// Those of a namespace that the selector matches. `None` once `spend`, which is asked for each look, says no.
    pub(crate) fn selected(
        &self,
        namespace: &'a str,
        selector: &Selector,
        spend: impl Fn() -> bool,
    ) -> Option<Vec<Resident<'a>>> {
        let mut found = self.tied(namespace, Tie::selected_by(selector), spend)?;
        found.retain(|other| selector.matches(&other.pod.labels));
        Some(found)
    }

    /// Those that have one of these ties to the pods of a namespace.
    pub(super) fn tied<'t>(
        &self,
        namespace: &'a str,
        ties: impl IntoIterator<Item = Tie<'t>>,
        spend: impl Fn() -> bool,
    ) -> Option<Vec<Resident<'a>>> {
        let mut found = BTreeMap::new();
        for tie in ties.into_iter().filter(|_| matches!(self.base, Base::Running)) {
            for pod in self.view.pods_tied_by(namespace, tie) {
                spend().then_some(())?;
                found.extend(self.resident(pod).map(|resident| ((pod.0, pod.1), resident)));
            }
        }
        Some(found.into_values().collect())
    }

    /// A claim gives its devices back once all its pods have gone. The first that comes back has it allocated anew.
    pub(super) fn released(&self, namespace: &'a str, claim: &'a ResourceClaim) -> Option<Released<'a>> {
        claim.reserved_for.first()?;
        let moved =
            claim.reserved_for.iter().map(|name| self.moved.get(&(namespace, name.as_str())).copied());
        Some(Released { again_on: moved.collect::<Option<Vec<_>>>()?.into_iter().flatten().next() })
    }

    pub(super) fn has_allocated(&self, device: &str) -> bool {
        let mut claims = self.view.claims_holding(device).filter(|_| matches!(self.base, Base::Running));
        self.claimed.contains(device)
            || claims.any(|(namespace, claim)| {
                let stays = |name: &String| !self.moved.contains_key(&(namespace, name.as_str()));
                claim.reserved_for.iter().any(stays)
            })
    }

    fn load_mut(&mut self, node: &'a str) -> &mut NodeLoad {
        self.loads.entry(node).or_insert_with(|| self.view.load_of(node).cloned().unwrap_or_default())
    }
}

/// The pods that stay on one node, once a new pod has preempted those below some priority.
#[derive(Clone, Copy)]
pub(super) struct Staying<'s, 'a> {
    pub(super) state: &'s State<'a>,
    pub(super) node: &'s str,
    pub(super) least_priority: i32,
    /// Those of a lower priority that stay all the same.
    pub(super) spared: &'s [Resident<'a>],
}

impl<'a> Staying<'_, 'a> {
    /// The pods of other nodes all stay.
    pub(super) fn includes(&self, other: &Resident) -> bool {
        other.node != self.node
            || other.pod.priority >= self.least_priority
            || self.spared.iter().any(|spared| spared.is(other))
    }

    pub(super) fn residents(&self) -> impl Iterator<Item = Resident<'a>> {
        self.state.on(self.node).filter(|other| self.includes(other))
    }

    /// What they request of each resource.
    pub(super) fn amounts(self) -> impl Fn(&str) -> Quantity {
        let load = self.state.load(self.node);
        move |resource| {
            let of_one = |other: &Resident| {
                if resource == "pods" { Quantity::from_units(1) } else { other.pod.requests.amount(resource) }
            };
            let above = load.map(|load| load.amount(resource, self.least_priority));
            self.spared.iter().map(of_one).fold(above.unwrap_or_default(), |sum, amount| sum + amount)
        }
    }
}
