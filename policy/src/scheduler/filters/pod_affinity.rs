//! `InterPodAffinity`: the pod's required terms, and those of the pods that repel it, in whichever namespace.

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::{PodAffinityTerm, Selector, Truth};
use placegate_model::Tie;
use placegate_model::objects::Node;

use crate::facts::Work;
use crate::scheduler::demand::Demand;
use crate::scheduler::obstacle::Obstacle;
use crate::scheduler::state::{Resident, State, Staying};

/// Pods by topology key, and then by its value.
type ByDomain<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<Resident<'a>>>>;

#[derive(Default)]
pub(super) struct PodAffinity<'a> {
    repelling: ByDomain<'a>,
    /// The pods that it must join. Empty if it may go anywhere.
    companions: ByDomain<'a>,
    /// Whether it meets its own terms. The first of such pods may go anywhere.
    seeks_its_like: bool,
}

/// Finds the pods that terms are about.
struct Search<'d, 'a> {
    demand: &'d Demand<'a>,
    state: &'d State<'a>,
}

impl<'a> PodAffinity<'a> {
    pub(super) fn prepare(demand: &Demand<'a>, state: &State<'a>) -> Self {
        let (search, mut prepared) = (Search { demand, state }, Self::default());
        if demand.skips_scheduler() {
            return prepared;
        }
        let own = demand.pods.set.pod.spec.affinity.anti.required.iter().flat_map(|term| {
            let selected =
                demand.pods.selector_for_others(term).and_then(|selector| search.selected(term, &selector));
            selected.into_iter().flatten().map(move |other| (term, other))
        });
        for (term, other) in own.chain(search.repelling()) {
            search.file(&mut prepared.repelling, &term.topology_key, other);
        }
        let (companions, seeks_its_like) = search.companions().unwrap_or_default();
        let is_first = seeks_its_like && companions.values().all(BTreeMap::is_empty);
        Self { companions: if is_first { ByDomain::new() } else { companions }, seeks_its_like, ..prepared }
    }

    pub(super) fn expect_companions(&mut self) {
        self.companions.retain(|_, domains| !domains.is_empty());
    }

    pub(super) fn obstacle(&self, node: &Node, staying: Staying<'_, 'a>) -> Option<Obstacle<'a>> {
        let repelled = self.repelling.iter().find_map(|(key, domains)| {
            let by = domains.get(node.labels.value(key)?)?.iter().find(|other| staying.includes(other))?;
            Some(Obstacle::Repelled { by: *by })
        });
        repelled.or_else(|| self.missing_companion(node).map(|key| Obstacle::NoCompanion { key }))
    }

    pub(super) fn missing_companion(&self, node: &Node) -> Option<&'a str> {
        self.companions_near(node).find(|(_, near)| near.is_empty()).map(|(key, _)| key)
    }

    /// Whether it has a companion there that would not stay, and no other.
    pub(super) fn loses_its_companion(&self, node: &Node, staying: Staying<'_, 'a>) -> bool {
        let any_stays = |pods: &[Resident]| pods.iter().any(|other| staying.includes(other));
        self.companions_near(node).any(|(_, near)| !near.is_empty() && !any_stays(near))
            && (!self.seeks_its_like
                || self.companions.values().flat_map(BTreeMap::values).any(|pods| any_stays(pods)))
    }

    fn companions_near(&self, node: &Node) -> impl Iterator<Item = (&'a str, &[Resident<'a>])> {
        self.companions.iter().map(|(key, domains)| {
            (*key, node.labels.value(key).and_then(|value| domains.get(value)).map_or(&[][..], Vec::as_slice))
        })
    }
}

impl<'a> Search<'_, 'a> {
    fn spend(&self) -> bool {
        self.demand.context.view.can_afford(Work::Advice, 1, "whether there is room now")
    }

    fn covers(&self, term: &PodAffinityTerm, own: &str, namespace: &str) -> bool {
        self.demand.context.quiet().term_covers(term, own, namespace) == Truth::Yes
    }

    /// Puts a pod under the domain that its node has for a key, if it has one.
    fn file(&self, pods: &mut ByDomain<'a>, key: &'a str, other: Resident<'a>) {
        let node = self.demand.context.view.node_named(other.node);
        if let Some(value) = node.and_then(|node| node.labels.value(key)) {
            pods.entry(key).or_default().entry(value).or_default().push(other);
        }
    }

    fn selected(&self, term: &'a PodAffinityTerm, selector: &Selector) -> Option<Vec<Resident<'a>>> {
        let own = self.demand.pods.namespace();
        let mut namespaces: BTreeSet<_> = term.namespaces.iter().map(String::as_str).chain([own]).collect();
        namespaces.extend(
            term.namespace_selector.iter().flat_map(|_| self.demand.context.view.namespaces_with_pods()),
        );
        let mut found = Vec::new();
        for namespace in namespaces {
            self.spend().then_some(())?;
            let selected = self.state.selected(namespace, selector, || self.spend())?;
            if !selected.is_empty() && self.covers(term, own, namespace) {
                found.extend(selected);
            }
        }
        Some(found)
    }

    /// The pods whose own anti-affinity selects this one, each with that term.
    fn repelling(&self) -> Vec<(&'a PodAffinityTerm, Resident<'a>)> {
        let (pods, mut found) = (self.demand.pods, Vec::new());
        for other in self
            .state
            .tied(pods.namespace(), Tie::shunning(pods.labels()), || self.spend())
            .unwrap_or_default()
        {
            let selects = |term: &&PodAffinityTerm| {
                term.merged_selector(&other.pod.labels)
                    .is_some_and(|selector| selector.matches(pods.labels()))
                    && self.covers(term, other.namespace, pods.namespace())
            };
            found.extend(other.pod.anti_affinity.iter().filter(selects).map(|term| (term, other)));
        }
        found
    }

    /// One pod must meet all the terms. Also tells whether this pod does. `None` if it has none, or that is not known.
    fn companions(&self) -> Option<(ByDomain<'a>, bool)> {
        let (pods, terms) = (self.demand.pods, &self.demand.pods.set.pod.spec.affinity.pod.required);
        let selectors: Vec<_> =
            terms.iter().map(|term| pods.selector_for_others(term)).collect::<Option<_>>()?;
        let mut found = self.selected(terms.first()?, selectors.first()?)?;
        found.retain(|other| {
            let mut each = terms.iter().zip(&selectors);
            each.all(|(term, selector)| {
                selector.matches(&other.pod.labels) && self.covers(term, pods.namespace(), other.namespace)
            })
        });
        let mut companions: ByDomain =
            terms.iter().map(|term| (term.topology_key.as_str(), BTreeMap::new())).collect();
        for key in companions.keys().copied().collect::<Vec<_>>() {
            for other in &found {
                self.spend().then_some(())?;
                self.file(&mut companions, key, *other);
            }
        }
        let context = self.demand.context.quiet();
        let seeks_its_like = selectors.iter().all(|selector| pods.may_be_sought_by(selector))
            && terms.iter().all(|term| pods.is_in_namespaces_of(&context, term) != Truth::No);
        Some((companions, seeks_its_like))
    }
}
