//! What is on the nodes now. There may always be more, and that is no gap. Only warnings may rest on it, so few reads are logged.

use std::collections::BTreeMap;

use placegate_model::objects::{Node, ResourceClaim, ResourceSlice};
use placegate_model::{FactType, Kind, Lookup, NamedPod, NodeLoad, Plan, Tie};

use super::View;

impl<'a> View<'a> {
    pub(crate) fn pods_on(self, node: &str) -> impl Iterator<Item = NamedPod<'a>> + use<'a> {
        self.facts.pods_on(node)
    }

    pub(crate) fn pods_of(self, kind: Kind, namespace: &str, name: &str) -> Vec<NamedPod<'a>> {
        self.list(Lookup::within(Kind::Pod, namespace));
        self.facts.pods_of(kind, namespace, name)
    }

    /// How many pods a workload has on each node. Unlike the pods themselves, a snapshot has this too.
    pub(crate) fn pods_per_node(self, kind: Kind, namespace: &str, name: &str) -> BTreeMap<&'a str, u32> {
        self.list(Lookup::within(Kind::Pod, namespace));
        self.facts.pods_per_node(kind, namespace, name)
    }

    pub(crate) fn pods_tied_by(
        self,
        namespace: &'a str,
        tie: Tie,
    ) -> impl Iterator<Item = NamedPod<'a>> + use<'a> {
        self.facts.pods_tied_by(namespace, tie)
    }

    pub(crate) fn has_more_waiting_than(self, count: usize) -> bool {
        self.facts.has_more_waiting_than(count)
    }

    pub(crate) fn namespaces_with_pods(self) -> impl Iterator<Item = &'a str> {
        self.facts.namespaces_with_pods()
    }

    pub(crate) fn load_of(self, node: &str) -> Option<&'a NodeLoad> {
        self.facts.load_of(node)
    }

    pub(crate) fn node_named(self, name: &str) -> Option<&'a Node> {
        self.facts.nodes().named(name)
    }

    /// As [`peek`](Self::peek), for one who looks at very many.
    pub(crate) fn glance<T: FactType>(self, namespace: &str, name: &str) -> Option<&'a T> {
        self.facts.get(namespace, name)
    }

    pub(crate) fn slices_on(self, node: Option<&str>) -> impl Iterator<Item = &'a ResourceSlice> + use<'a> {
        self.facts.slices_on(node)
    }

    pub(crate) fn claims_holding(
        self,
        device: &str,
    ) -> impl Iterator<Item = (&'a str, &'a ResourceClaim)> + use<'a> {
        self.facts.claims_holding(device)
    }

    pub(crate) fn plan(self) -> Option<&'a Plan> {
        self.facts.plan.as_deref().map(|plan| &**plan)
    }
}
