//! The nodes, by name and by label. Nodes come in few shapes, so a review judges each shape once.

mod grouping;
mod groups;

use std::sync::Arc;

use imbl::OrdMap;
use placegate_k8s::Release;
use smol_str::SmolStr;

use self::grouping::Groupings;
pub use self::groups::{NodeGroup, NodeGroups};
use super::sorted::Sorted;
use crate::objects::Node;

/// It follows the table of nodes one change at a time.
#[derive(Clone, Debug, Default)]
pub struct NodeIndex {
    nodes: Sorted<Arc<Node>>,
    count: usize,
    /// Key, then value, to how many nodes have that label. A label that holds its node's name is not here.
    labels: OrdMap<SmolStr, OrdMap<SmolStr, u32>>,
    /// How many nodes have their own name as the value of each key.
    name_keys: OrdMap<SmolStr, u32>,
    cordoned: Sorted<Arc<Node>>,
    autoscaled: u32,
    kubelets: OrdMap<Release, u32>,
    groupings: Arc<Groupings>,
}

fn count<K: Ord + Clone>(counts: &mut OrdMap<K, u32>, key: K, change: i32) {
    match counts.get(&key).unwrap_or(&0).saturating_add_signed(change) {
        0 => counts.remove(&key),
        total => counts.insert(key, total),
    };
}

impl NodeIndex {
    /// Adds, replaces or removes a node.
    pub(super) fn set(&mut self, name: &str, after: Option<&Arc<Node>>) {
        let (before, place) = (self.held(name).cloned(), |node: &Arc<Node>| node.name.as_str().cmp(name));
        self.nodes.set(place, after.cloned());
        self.cordoned.set(place, after.filter(|node| node.cordon.is_some()).cloned());
        self.groupings = Arc::new(self.groupings.changed(before.as_ref(), after));
        if let Some(node) = before {
            self.count(&node, -1);
        }
        if let Some(node) = after {
            self.count(node, 1);
        }
    }

    fn count(&mut self, node: &Node, change: i32) {
        for (key, value) in node.labels.iter() {
            if value == node.name {
                count(&mut self.name_keys, key.into(), change);
                continue;
            }
            let values = self.labels.entry(key.into()).or_default();
            count(values, value.into(), change);
            if values.is_empty() {
                self.labels.remove(key);
            }
        }
        self.count = self.count.saturating_add_signed(change as isize);
        self.autoscaled = self.autoscaled.saturating_add_signed(change * i32::from(node.autoscaled));
        if let Some(release) = node.kubelet {
            count(&mut self.kubelets, release, change);
        }
    }

    pub(super) fn is_autoscaled(&self) -> bool {
        self.autoscaled > 0
    }

    pub(super) fn newest_kubelet(&self) -> Option<Release> {
        self.kubelets.get_max().map(|(release, _)| *release)
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().map(Arc::as_ref)
    }

    pub fn named(&self, name: &str) -> Option<&Node> {
        self.held(name).map(Arc::as_ref)
    }

    fn held(&self, name: &str) -> Option<&Arc<Node>> {
        self.nodes.get(|node| node.name.as_str().cmp(name))
    }

    /// The nodes under a `placegate cordon`.
    pub fn cordoned(&self) -> impl Iterator<Item = &Node> {
        self.cordoned.iter().map(Arc::as_ref)
    }

    pub fn label_keys(&self) -> impl Iterator<Item = &str> {
        self.labels.keys().chain(self.name_keys.keys()).map(SmolStr::as_str)
    }

    pub fn label_values<'a, 'k>(&'a self, key: &'k str) -> impl Iterator<Item = &'a str> + use<'a, 'k> {
        let named = self.name_keys.get(key).into_iter().flat_map(|_| self.iter());
        let own = named.filter(move |node| node.is_named_by(key)).map(|node| node.name.as_str());
        self.shared_values(key).chain(own)
    }

    /// Those that are not their node's name.
    fn shared_values<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.labels.get(key).into_iter().flat_map(OrdMap::keys).map(SmolStr::as_str)
    }

    /// How many values the key has.
    pub fn label_value_count(&self, key: &str) -> usize {
        self.labels.get(key).map_or(0, OrdMap::len)
            + self.name_keys.get(key).map_or(0, |count| *count as usize)
    }

    pub fn has_label(&self, key: &str, value: &str) -> bool {
        self.labels.get(key).is_some_and(|values| values.contains_key(value))
            || self.named(value).is_some_and(|node| node.is_named_by(key))
    }
}
