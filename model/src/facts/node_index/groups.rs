//! The nodes in groups that one pod cannot tell apart.

use std::collections::BTreeSet;

use placegate_k8s::{HOSTNAME_LABEL, NAME_FIELD, Operator, Quantity, Requirement};

use super::NodeIndex;
use super::grouping::{Grouping, Member, UNEVEN_RESOURCES};
use crate::objects::Node;

/// A grouping, cut further where a pod tells nodes from the rest by their name or their size.
#[derive(Clone)]
pub struct NodeGroups<'a> {
    index: &'a NodeIndex,
    grouping: &'a Grouping,
    /// The number of a group, and the position in it at which a part ends.
    cuts: BTreeSet<(usize, usize)>,
}

/// Nodes that differ only in their names, and in labels that the groups were not made for.
#[derive(Clone, Copy, Debug)]
pub struct NodeGroup<'a> {
    /// The one that stands for them all.
    pub node: &'a Node,
    pub size: usize,
    others: &'a [Member],
}

impl NodeIndex {
    /// Groups in which each of these requirements holds for all nodes or for none, and whose nodes agree on each
    /// key that they name. Their sizes may differ a little, so split them before asking what they hold.
    pub fn groups_for<'r>(&self, tested: impl Iterator<Item = &'r Requirement>) -> NodeGroups<'_> {
        let tested: Vec<_> = tested.collect();
        let keys = tested.iter().map(|requirement| requirement.key.as_str());
        let is_known = |key: &&str| self.labels.contains_key(*key) || self.name_keys.contains_key(*key);
        let grouping = self.grouping(&keys.chain([HOSTNAME_LABEL]).filter(is_known).collect());
        let mut groups = NodeGroups { index: self, grouping, cuts: BTreeSet::new() };
        for Requirement { key, operator, values } in tested {
            if key != NAME_FIELD && !self.name_keys.contains_key(key.as_str()) {
                continue;
            }
            match operator {
                Operator::In | Operator::NotIn => groups.set_apart(values.iter().map(|value| &**value)),
                Operator::Gt | Operator::Lt => groups.set_apart(self.iter().map(|node| node.name.as_str())),
                // Over a topology key, a node shares its domain with any others that are labelled with its name.
                _ => groups.set_apart(self.shared_values(key)),
            }
        }
        groups
    }
}

impl<'a> NodeGroups<'a> {
    /// Gives each of these nodes a group of its own. A name that no node has is passed over.
    pub fn set_apart<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        for (number, position) in names.filter_map(|name| self.grouping.place_of(self.index.held(name)?)) {
            self.cuts.extend([(number, position), (number, position + 1)]);
        }
    }

    /// Breaks up each group whose nodes do not all hold the same number of pods that ask for this much.
    pub fn split_by_size(&mut self, resource: &str, asked: Quantity) {
        let Some(position) = UNEVEN_RESOURCES.iter().position(|name| *name == resource) else { return };
        let asked = asked.scheduled(resource).max(1);
        self.split_by(position, |node, offered| {
            (offered.scheduled(resource) / asked)
                .min(node.allocatable.get("pods").map_or(i128::MAX, |pods| pods.units()))
        });
    }

    /// Breaks up each group whose nodes differ in size at all, for pods of several sizes.
    pub fn split_uneven(&mut self) {
        (0..UNEVEN_RESOURCES.len())
            .for_each(|resource| self.split_by(resource, |_, offered| offered.thousandths()));
    }

    /// `measure` never falls as the amount grows.
    fn split_by(&mut self, resource: usize, measure: impl Fn(&Node, Quantity) -> i128) {
        for (number, group) in self.grouping.groups.iter().enumerate() {
            let ((least, most), node) = (group.ranges[resource], &group.members[0].node);
            if least != most && measure(node, least) != measure(node, most) {
                let measures: Vec<_> =
                    group.members.iter().map(|member| measure(node, member.amounts[resource])).collect();
                let steps =
                    (1..measures.len()).filter(|&position| measures[position - 1] != measures[position]);
                self.cuts.extend(steps.map(|position| (number, position)));
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = NodeGroup<'a>> {
        self.meeting(std::iter::empty())
    }

    /// The groups that may meet all these requirements, which are among those that the groups were made for.
    pub fn meeting<'r, R: Iterator<Item = &'r Requirement>>(
        &self,
        required: R,
    ) -> impl Iterator<Item = NodeGroup<'a>> + use<'_, 'a, R> {
        let narrowed = self.candidates(required);
        let every = narrowed.is_none().then_some(0..self.grouping.groups.len()).into_iter().flatten();
        every.chain(narrowed.into_iter().flatten()).flat_map(|number| self.parts_of(number))
    }

    fn parts_of(&self, number: usize) -> impl Iterator<Item = NodeGroup<'a>> {
        let (members, mut start) = (&self.grouping.groups[number].members, 0);
        let ends = self.cuts.range((number, 0)..(number, members.len())).map(|(_, end)| *end);
        ends.chain([members.len()]).filter_map(move |end| {
            let (first, others) = members[std::mem::replace(&mut start, end)..end].split_first()?;
            Some(NodeGroup { node: &first.node, size: 1 + others.len(), others })
        })
    }

    /// Groups that are sure to include all that meet every requirement. `None` if none of those lists its values.
    fn candidates<'r>(&self, required: impl Iterator<Item = &'r Requirement>) -> Option<Vec<usize>> {
        let labelled = |listing: &'r Requirement| {
            listing.values.iter().map(|value| self.grouping.labelled(&listing.key, value))
        };
        let listings = required.filter(|requirement| requirement.operator == Operator::In);
        let fewest = listings.min_by_key(|listing| labelled(listing).map(<[_]>::len).sum::<usize>())?;
        // A node that is asked for by its name has been set apart.
        let mut numbers: Vec<_> =
            labelled(fewest).flatten().copied().chain(self.cuts.iter().map(|(number, _)| *number)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Some(numbers)
    }
}

impl<'a> NodeGroup<'a> {
    /// One node, or one pool of the policy.
    pub fn of(node: &'a Node) -> Self {
        Self { node, size: 1, others: &[] }
    }

    pub fn members(self) -> impl Iterator<Item = &'a Node> {
        std::iter::once(self.node).chain(self.others.iter().map(|member| &*member.node))
    }
}
