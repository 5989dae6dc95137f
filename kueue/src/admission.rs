//! Whether a workload's pod sets can each get a flavor for all that they request.

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::{NodeSelectorTerm, PodSpec, Quantity, Resources};

use crate::capacity::Capacity;
use crate::objects::{ClusterQueue, ResourceFlavor, ResourceGroup};

/// A resource that counts pods, wherever a queue covers it.
const PODS: &str = "pods";

pub type Flavors<'a> = BTreeMap<&'a str, &'a ResourceFlavor>;

/// One pod set.
pub struct Ask<'a> {
    pub spec: &'a PodSpec,
    pub each: Resources,
    pub count: u32,
}

/// Why a queue can never admit a workload.
#[derive(Debug)]
pub enum Obstacle<'a> {
    Uncovered(String),
    /// The pods' selectors or tolerations rule out each of these flavors.
    NoFlavor(Vec<&'a str>),
    /// For each flavor that the pods can use: one resource, what they ask of it, and the most that there is.
    TooLarge(Vec<(String, &'a str, [Quantity; 2])>),
}

impl Ask<'_> {
    fn total(&self, resource: &str) -> Quantity {
        if resource == PODS { Quantity::from_units(1) } else { self.each.amount(resource) }
            .times(self.count.into())
    }

    /// Even a request of zero needs a flavor.
    fn draws_on(&self, group: &ResourceGroup) -> bool {
        group.covered_resources.iter().any(|resource| resource == PODS || self.each.contains(resource))
    }

    /// Kueue looks only at the label keys that some flavor of the group has.
    fn can_use(&self, flavor: &ResourceFlavor, keys: &BTreeSet<&str>) -> bool {
        let (spec, labels) = (self.spec, &flavor.node_labels);
        let meets = |term: &NodeSelectorTerm| {
            term.match_expressions
                .iter()
                .all(|wanted| !keys.contains(wanted.key.as_str()) || wanted.matches(labels))
        };
        let terms =
            spec.affinity.node.required.as_ref().map_or(&[][..], |required| &required.node_selector_terms);
        let mut blocking = flavor.node_taints.iter().filter(|taint| taint.blocks_scheduling());
        blocking
            .all(|taint| spec.tolerations.iter().chain(&flavor.tolerations).any(|one| one.tolerates(taint)))
            && spec
                .node_selector
                .iter()
                .all(|(key, value)| !keys.contains(key) || labels.value(key) == Some(value))
            && (terms.is_empty() || terms.iter().any(meets))
    }
}

/// For each pod set, the flavors that it would get on an idle cluster if it were alone: one from each resource group.
pub fn first_flavors<'a>(
    queue: &'a ClusterQueue,
    capacity: &Capacity,
    flavors: &Flavors,
    asks: &[Ask],
) -> Result<Vec<Vec<&'a str>>, Obstacle<'a>> {
    let groups = &queue.resource_groups;
    let is_covered =
        |name: &str| groups.iter().flat_map(|group| &group.covered_resources).any(|covered| covered == name);
    for ask in asks {
        if let Some((name, _)) =
            ask.each.iter().find(|(name, _)| ask.total(name) > Quantity::ZERO && !is_covered(name))
        {
            return Err(Obstacle::Uncovered(name.to_owned()));
        }
    }
    let mut chosen = vec![Vec::new(); asks.len()];
    for group in groups {
        let names = || group.flavors.iter().map(|flavor| flavor.name.as_str());
        let known = || names().filter_map(|name| Some((name, *flavors.get(name)?)));
        let keys = known().flat_map(|(_, flavor)| flavor.node_labels.iter()).map(|(key, _)| key).collect();
        let mut usable = BTreeSet::new();
        for (ask, chosen) in
            asks.iter().zip(&mut chosen).filter(|(ask, _)| ask.count > 0 && ask.draws_on(group))
        {
            let own: Vec<_> =
                known().filter(|(_, flavor)| ask.can_use(flavor, &keys)).map(|(name, _)| name).collect();
            let lack = |flavor: &&str| excess(group, capacity, &[*flavor], std::slice::from_ref(ask));
            match own.iter().find(|flavor| lack(flavor).is_none()) {
                Some(first) => chosen.push(*first),
                None if own.is_empty() => return Err(Obstacle::NoFlavor(names().collect())),
                None => return Err(Obstacle::TooLarge(own.iter().filter_map(lack).collect())),
            }
            usable.extend(own);
        }
        if let Some(lack) = excess(group, capacity, &Vec::from_iter(usable), asks) {
            return Err(Obstacle::TooLarge(vec![lack]));
        }
    }
    Ok(chosen)
}

/// A resource of which the pod sets together ask more than the flavors together can give.
fn excess<'a>(
    group: &'a ResourceGroup,
    capacity: &Capacity,
    flavors: &[&str],
    asks: &[Ask],
) -> Option<(String, &'a str, [Quantity; 2])> {
    group.covered_resources.iter().find_map(|resource| {
        let asked = asks.iter().fold(Quantity::ZERO, |sum, ask| sum + ask.total(resource));
        let most = flavors.iter().fold(Quantity::ZERO, |sum, flavor| sum + capacity.most(flavor, resource));
        (asked.scheduled(resource) > most.scheduled(resource))
            .then(|| (flavors.join(" and "), resource.as_str(), [asked, most]))
    })
}
