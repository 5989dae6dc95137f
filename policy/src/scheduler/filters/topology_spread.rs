//! `PodTopologySpread`: the running pods that each hard spread counts, whichever workload they belong to.

use std::collections::BTreeMap;

use placegate_k8s::SpreadConstraint;
use placegate_model::objects::Node;

use crate::facts::Work;
use crate::scheduler::demand::Demand;
use crate::scheduler::obstacle::Obstacle;
use crate::scheduler::state::{Resident, State, Staying};

#[derive(Default)]
pub(crate) struct TopologySpread<'a>(Vec<Spread<'a>>);

struct Spread<'a> {
    /// Among the pod's spreads.
    index: usize,
    constraint: &'a SpreadConstraint,
    counts_itself: bool,
    by_node: BTreeMap<&'a str, Vec<Resident<'a>>>,
    by_domain: BTreeMap<&'a str, usize>,
    /// In the emptiest domain.
    minimum: usize,
}

impl<'a> TopologySpread<'a> {
    pub(super) fn prepare(demand: &Demand<'a>, state: &State<'a>) -> Self {
        let spreads = demand.pods.set.pod.spec.topology_spread_constraints.iter().enumerate();
        let hard = spreads.filter(|(_, spread)| spread.is_hard() && !demand.skips_scheduler());
        Self(hard.filter_map(|(index, spread)| Spread::count(demand, state, index, spread)).collect())
    }

    /// The first spread that one more pod would break, of those for whose `counts_itself` the test holds.
    pub(crate) fn obstacle(
        &self,
        node: &Node,
        staying: Staying,
        test: impl Fn(bool) -> bool,
    ) -> Option<Obstacle<'a>> {
        let breaks = |spread: &&Spread| {
            let Some(count) = node
                .labels
                .value(&spread.constraint.topology_key)
                .and_then(|value| spread.by_domain.get(value))
            else {
                return false;
            };
            let here = spread.by_node.get(node.name.as_str()).into_iter().flatten();
            let left = count - here.filter(|other| !staying.includes(other)).count();
            left + usize::from(spread.counts_itself) > spread.minimum + spread.constraint.max_skew as usize
        };
        let broken = self.0.iter().filter(|spread| test(spread.counts_itself)).find(breaks)?;
        Some(Obstacle::Spread { key: &broken.constraint.topology_key })
    }

    /// Each spread's position, and its pods on each node. One is left out if it counts none, or a pod that may be preempted.
    pub(crate) fn counted(&self, least_priority: i32) -> Vec<(usize, BTreeMap<&'a str, u32>)> {
        let stay = |spread: &&Spread| {
            spread.by_node.values().flatten().all(|other| other.pod.priority >= least_priority)
        };
        let counts = |spread: &Spread<'a>| {
            let each =
                spread.by_node.iter().map(|(node, pods)| (*node, pods.len().try_into().unwrap_or(u32::MAX)));
            (spread.index, each.collect())
        };
        self.0.iter().filter(stay).map(counts).collect()
    }
}

impl<'a> Spread<'a> {
    /// `None` if it counts no running pod, and so takes one more anywhere.
    fn count(
        demand: &Demand<'a>,
        state: &State<'a>,
        index: usize,
        constraint: &'a SpreadConstraint,
    ) -> Option<Self> {
        let (view, pods, key) = (demand.context.view, demand.pods, &constraint.topology_key);
        let selector =
            pods.spread_selector_for_others(constraint).filter(|selector| !selector.0.is_empty())?;
        let (mut by_node, mut by_domain) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for other in state.selected(pods.namespace(), &selector, || {
            view.can_afford(Work::Advice, 1, "whether there is room now")
        })? {
            if let Some(value) = view
                .node_named(other.node)
                .filter(|node| is_counted(demand, node, constraint))
                .and_then(|node| node.labels.value(key))
            {
                by_node.entry(other.node).or_default().push(other);
                *by_domain.entry(value).or_default() += 1;
            }
        }
        let fewest = *by_domain.values().min()?;
        let counted = demand.nodes.all().filter(|group| is_counted(demand, group.node, constraint));
        let mut domains = counted
            .flat_map(|group| group.members().take(if group.node.is_named_by(key) { usize::MAX } else { 1 }));
        let has_an_empty_one =
            domains.any(|node| node.labels.value(key).is_some_and(|value| !by_domain.contains_key(value)));
        let has_too_few = by_domain.len() < constraint.min_domains.unwrap_or(1) as usize;
        let minimum = if has_an_empty_one || has_too_few { 0 } else { fewest };
        Some(Self {
            index,
            constraint,
            counts_itself: selector.matches(pods.labels()),
            by_node,
            by_domain,
            minimum,
        })
    }
}

/// Whether the node's domain counts for the skew, whether or not the pod can go there.
pub(crate) fn is_counted(demand: &Demand, node: &Node, constraint: &SpreadConstraint) -> bool {
    let mut hard_spreads =
        demand.pods.pod.spec.topology_spread_constraints.iter().filter(|spread| spread.is_hard());
    let matches_affinity = || {
        let mut affinity = demand.constraints.iter().filter(|other| other.is_node_affinity);
        !demand.pins.is_kept_off(node) && affinity.all(|other| other.passes(node))
    };
    // With tolerations still to come, no tainted node is sure to count.
    let tolerates = || {
        demand
            .tolerance()
            .map_or(node.taints.is_empty(), |tolerance| tolerance.blocking(node).next().is_none())
    };
    hard_spreads.all(|spread| node.labels.contains(&spread.topology_key))
        && (constraint.node_affinity_policy == "Ignore" || matches_affinity())
        && (constraint.node_taints_policy != "Honor" || tolerates())
}
