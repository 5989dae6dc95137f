//! Nodes that differ only in labels that a pod does not look at, such as a rack's, or by a little memory or storage,
//! as machines of one model do.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use placegate_k8s::Quantity;
use smol_str::SmolStr;

use super::NodeIndex;
use crate::objects::Node;

/// Workloads use few different sets of keys. Any beyond these share a grouping by all keys.
const SETS_OF_KEYS: usize = 32;
/// A grouping that no review has asked for in this many changes to nodes gives up its place.
const MOST_IDLE_CHANGES: u32 = 64;

pub(super) const UNEVEN_RESOURCES: [&str; 2] = ["memory", "ephemeral-storage"];

/// Each is made when first asked for, and then follows the changes to nodes.
#[derive(Debug, Default)]
pub(super) struct Groupings {
    by_keys: [OnceLock<Box<Grouping>>; SETS_OF_KEYS],
    by_all_keys: OnceLock<Box<Grouping>>,
}

#[derive(Debug, Default)]
pub(super) struct Grouping {
    /// `None` stands for all.
    keys: Option<Arc<[SmolStr]>>,
    /// In order of their first node's name.
    pub(super) groups: Vec<Arc<Group>>,
    idle_changes: AtomicU32,
    numbers: OnceLock<HashMap<u64, usize>>,
    /// Key, then value, to the groups with that label.
    by_label: OnceLock<HashMap<SmolStr, HashMap<SmolStr, Vec<usize>>>>,
}

#[derive(Debug)]
pub(super) struct Group {
    /// A hash of all that its nodes have in common.
    id: u64,
    /// Those with the most memory first, and then by name.
    pub(super) members: Vec<Member>,
    first_name: SmolStr,
    /// For each of [`UNEVEN_RESOURCES`], the least and the most that a node has.
    pub(super) ranges: [(Quantity, Quantity); 2],
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) node: Arc<Node>,
    /// Of each of [`UNEVEN_RESOURCES`].
    pub(super) amounts: [Quantity; 2],
}

impl NodeIndex {
    pub(super) fn grouping(&self, keys: &BTreeSet<&str>) -> &Grouping {
        let Groupings { by_keys, by_all_keys } = &*self.groupings;
        let make = || Grouping::of(self, Some(keys.iter().copied().map(SmolStr::from).collect()));
        let is_wanted =
            |known: &Grouping| known.keys.iter().flat_map(|keys| keys.iter()).eq(keys.iter().copied());
        let found = by_keys.iter().map(|slot| slot.get_or_init(make)).find(|known| is_wanted(known));
        let grouping = found.unwrap_or_else(|| by_all_keys.get_or_init(|| Grouping::of(self, None)));
        grouping.idle_changes.store(0, Relaxed);
        grouping
    }
}

impl Groupings {
    pub(super) fn changed(&self, before: Option<&Arc<Node>>, after: Option<&Arc<Node>>) -> Self {
        let changed = |slot: &OnceLock<Box<Grouping>>| slot.get()?.changed(before, after).map(OnceLock::from);
        let mut kept = self.by_keys.iter().filter_map(changed);
        Self {
            by_keys: std::array::from_fn(|_| kept.next().unwrap_or_default()),
            by_all_keys: changed(&self.by_all_keys).unwrap_or_default(),
        }
    }
}

impl Grouping {
    fn of(index: &NodeIndex, keys: Option<Arc<[SmolStr]>>) -> Box<Self> {
        let (mut grouping, mut by_id) = (Self { keys, ..Self::default() }, HashMap::<_, Vec<_>>::new());
        for node in index.nodes.iter() {
            by_id.entry(grouping.id_of(node)).or_default().push(Member::of(node));
        }
        grouping.groups = by_id.into_iter().filter_map(|(id, members)| Group::of(id, members)).collect();
        grouping.sorted()
    }

    fn changed(&self, before: Option<&Arc<Node>>, after: Option<&Arc<Node>>) -> Option<Box<Self>> {
        let idle_changes =
            Some(self.idle_changes.load(Relaxed) + 1).filter(|idle| *idle <= MOST_IDLE_CHANGES)?;
        let mut groups = self.groups.clone();
        let mut edit = |node: &Node, change: &dyn Fn(&mut Vec<Member>)| {
            let id = self.id_of(node);
            let old = groups.iter().position(|group| group.id == id).map(|number| groups.remove(number));
            let mut members = old.map(|group| group.members.clone()).unwrap_or_default();
            change(&mut members);
            groups.extend(Group::of(id, members));
        };
        if let Some(node) = before {
            edit(node, &|members| members.retain(|member| !Arc::ptr_eq(&member.node, node)));
        }
        if let Some(node) = after {
            edit(node, &|members| members.push(Member::of(node)));
        }
        Some(
            Self { keys: self.keys.clone(), groups, idle_changes: idle_changes.into(), ..Self::default() }
                .sorted(),
        )
    }

    fn sorted(mut self) -> Box<Self> {
        self.groups.sort_by(|one, other| one.first_name.cmp(&other.first_name));
        Box::new(self)
    }

    fn counts(&self, key: &str) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.binary_search_by(|known| known.as_str().cmp(key)).is_ok())
    }

    fn id_of(&self, node: &Node) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (key, value) in node.labels.iter().filter(|(key, _)| self.counts(key)) {
            (key, (value != node.name).then_some(value)).hash(&mut hasher);
        }
        node.allocatable.iter().for_each(|(name, offered)| (name, rounded(name, *offered)).hash(&mut hasher));
        (&node.taints, &node.device_capacity, &node.declared_features).hash(&mut hasher);
        // A cordon lists the workloads of that one node.
        let cordoned = node.cordon.as_ref().map(|_| &node.name);
        (node.unschedulable, node.not_ready, node.kubelet, node.is_managed(), cordoned).hash(&mut hasher);
        hasher.finish()
    }

    /// The number of a node's group, and its position there.
    pub(super) fn place_of(&self, node: &Arc<Node>) -> Option<(usize, usize)> {
        let numbers =
            self.numbers.get_or_init(|| self.groups.iter().map(|group| group.id).zip(0..).collect());
        let (number, own) = (*numbers.get(&self.id_of(node))?, Member::of(node));
        Some((number, self.groups[number].members.binary_search_by_key(&own.rank(), Member::rank).ok()?))
    }

    /// The groups with a label, unless that holds a node's own name.
    pub(super) fn labelled(&self, key: &str, value: &str) -> &[usize] {
        let by_label = self.by_label.get_or_init(|| {
            let mut by_label = HashMap::<SmolStr, HashMap<SmolStr, Vec<_>>>::new();
            for (number, node) in self.groups.iter().map(|group| &group.members[0].node).enumerate() {
                for (key, value) in
                    node.labels.iter().filter(|(key, value)| self.counts(key) && *value != node.name)
                {
                    by_label.entry(key.into()).or_default().entry(value.into()).or_default().push(number);
                }
            }
            by_label
        });
        by_label.get(key).and_then(|values| values.get(value)).map_or(&[], Vec::as_slice)
    }
}

impl Group {
    /// `None` if there are no members.
    fn of(id: u64, mut members: Vec<Member>) -> Option<Arc<Self>> {
        members.sort_by(|one, other| one.rank().cmp(&other.rank()));
        let first_name = members.iter().map(|member| &member.node.name).min()?.into();
        let range = |resource: usize| {
            let amounts = || members.iter().map(|member| member.amounts[resource]);
            amounts().min().zip(amounts().max())
        };
        Some(Arc::new(Self { id, first_name, ranges: [range(0)?, range(1)?], members }))
    }
}

impl Member {
    fn of(node: &Arc<Node>) -> Self {
        Self { node: Arc::clone(node), amounts: UNEVEN_RESOURCES.map(|name| node.allocatable.amount(name)) }
    }

    fn rank(&self) -> (Reverse<Quantity>, &str) {
        (Reverse(self.amounts[0]), &self.node.name)
    }
}

/// Keeps the first eight bits of an amount that may be uneven.
fn rounded(name: &str, amount: Quantity) -> i128 {
    let exact = amount.thousandths();
    let dropped = exact
        .checked_ilog2()
        .filter(|_| UNEVEN_RESOURCES.contains(&name))
        .map_or(0, |bits| bits.saturating_sub(7));
    exact >> dropped << dropped
}
