//! Typed reads of the facts. A namespace is ignored for a cluster-wide kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use placegate_k8s::{Labels, Release};
use placegate_yunikorn::QueueConfigs;
use serde_json::Value;

use super::applications::ApplicationRecord;
use super::node_index::NodeIndex;
use super::store::{Facts, scope};
use super::table::Table;
use crate::fact::{Fact, FactType};
use crate::heading::Heading;
use crate::kind::Kind;
use crate::node_load::NodeLoad;
use crate::objects::{
    Autoscaler, ClusterInfo, DisruptionBudget, PodCounts, ResourceClaim, ResourceSlice, RunningPod,
};
use crate::stored::StoredWorkload;
use crate::tie::Tie;

/// A pod, with its namespace and name.
pub type NamedPod<'a> = (&'a str, &'a str, &'a RunningPod);

/// No chain of real controllers is longer, but owner references can be written in a loop.
const MOST_OWNERS: usize = 4;

impl Facts {
    pub fn contains(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        self.entry(kind, namespace, name).is_some()
    }

    pub fn get<T: FactType>(&self, namespace: &str, name: &str) -> Option<&T> {
        self.entry(T::KIND, namespace, name)?.get()
    }

    /// The known objects of a kind in one namespace, by name.
    pub fn within<T: FactType>(&self, namespace: &str) -> impl Iterator<Item = (&str, &T)> + use<'_, T> {
        self.entries(T::KIND, namespace).filter_map(|fact| Some((fact.name(), fact.get()?)))
    }

    /// The known objects of a kind, each with its namespace and name.
    pub fn everywhere<T: FactType>(&self) -> impl Iterator<Item = (&str, &str, &T)> {
        self.tables.get(&T::KIND).into_iter().flat_map(Table::iter).filter_map(named)
    }

    /// A workload or ConfigMap, if it is held whole.
    pub fn whole(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Value> {
        self.entry(kind, namespace, name)?.0.whole.as_deref()
    }

    pub fn workload(&self, kind: Kind, namespace: &str, name: &str) -> Option<&StoredWorkload> {
        self.entry(kind, namespace, name)?.workload()
    }

    /// The known workloads of a kind other than Pod in one namespace, by name.
    pub fn workloads(
        &self,
        kind: Kind,
        namespace: &str,
    ) -> impl Iterator<Item = (&str, &StoredWorkload)> + use<'_> {
        self.entries(kind, namespace).filter_map(|fact| Some((fact.name(), fact.workload()?)))
    }

    /// The known workloads of a kind other than Pod, each with its namespace and name.
    pub fn all_workloads(&self, kind: Kind) -> impl Iterator<Item = (&str, &str, &StoredWorkload)> {
        self.tables.get(&kind).into_iter().flat_map(Table::iter).filter_map(named_workload)
    }

    /// The known workloads that may have one of these ties to pods of a namespace, each with its namespace and name.
    pub fn workloads_tied_by<'a>(
        &'a self,
        namespace: &str,
        ties: &[Tie],
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a StoredWorkload)> + use<'a> {
        let tied = ties
            .iter()
            .flat_map(|tie| self.indexes.under(Heading::WorkloadsTiedBy(tie.scope(namespace), *tie)));
        let mut facts: Vec<_> = tied.collect();
        facts.sort_by(|one, other| one.order(other));
        facts.dedup();
        facts.into_iter().filter_map(named_workload)
    }

    /// The known pods that have a tie to pods of a namespace.
    pub fn pods_tied_by<'a>(
        &'a self,
        namespace: &'a str,
        tie: Tie,
    ) -> impl Iterator<Item = NamedPod<'a>> + use<'a> {
        // No index lists all the pods of a namespace, since its table does.
        let all = matches!(tie, Tie::Has(None)).then(|| self.within(namespace)).into_iter().flatten();
        let indexed = self.indexes.pods_tied_by(namespace, tie);
        all.map(move |(name, pod)| (namespace, name, pod)).chain(indexed.filter_map(named))
    }

    /// The known disruption budgets of a namespace that select these labels, by name.
    pub fn budgets_selecting(&self, namespace: &str, labels: &Labels) -> Vec<(&str, &DisruptionBudget)> {
        let facts =
            Tie::of_labels(labels).flat_map(|tie| self.indexes.under(Heading::BudgetsFor(namespace, tie)));
        let budgets = facts.filter_map(|fact| Some((fact.name(), fact.get::<DisruptionBudget>()?)));
        let mut found: Vec<_> = budgets.filter(|(_, budget)| budget.selects(labels)).collect();
        found.sort_by_key(|(name, _)| *name);
        found
    }

    /// Those in which a pod is known.
    pub fn namespaces_with_pods(&self) -> impl Iterator<Item = &str> {
        self.tables.get(&Kind::Pod).into_iter().flat_map(|table| table.shelves.keys()).map(|name| &**name)
    }

    /// What the pods that stay on a node request.
    pub fn load_of(&self, node: &str) -> Option<&NodeLoad> {
        self.indexes.loads.get(node).map(Arc::as_ref)
    }

    /// The slices of one node, or those that may serve several, by name.
    pub fn slices_on(&self, node: Option<&str>) -> impl Iterator<Item = &ResourceSlice> + use<'_> {
        self.indexes.under(Heading::SlicesOn(node)).filter_map(Fact::get)
    }

    /// The claims that a device is allocated to, each with its namespace.
    pub fn claims_holding(&self, device: &str) -> impl Iterator<Item = (&str, &ResourceClaim)> + use<'_> {
        self.indexes.under(Heading::Holding(device)).filter_map(|fact| Some((fact.namespace(), fact.get()?)))
    }

    /// The namespace and name of each parked workload that can be scaled.
    pub fn parked(&self) -> impl Iterator<Item = (&str, &str)> {
        self.indexes.under(Heading::Parked).map(|fact| (fact.namespace(), fact.name()))
    }

    pub fn nodes(&self) -> &NodeIndex {
        &self.indexes.nodes
    }

    /// Whether something in the cluster adds nodes on demand.
    pub fn shows_node_autoscaler(&self) -> bool {
        self.has_seen_node_autoscaler
            || self.nodes().is_autoscaled()
            || self.indexes.under(Heading::NodeAutoscalers).next().is_some()
    }

    /// The API server's release. With none recorded, the newest kubelet's is the least that it can be.
    pub fn release(&self) -> Option<Release> {
        let recorded = self.get::<ClusterInfo>("", ClusterInfo::NAME).and_then(|info| info.release);
        recorded.or_else(|| self.nodes().newest_kubelet())
    }

    /// The autoscalers that are aimed at a workload.
    pub fn autoscalers_of(&self, kind: Kind, namespace: &str, name: &str) -> Vec<&Autoscaler> {
        let aimed = self.indexes.under(Heading::AimedAt([namespace, kind.name(), name]));
        let mut found: Vec<_> = aimed.filter_map(Fact::autoscaler).collect();
        // A ScaledObject comes before the HorizontalPodAutoscaler that KEDA makes for it.
        found.sort_by_key(|autoscaler| autoscaler.kind != Kind::ScaledObject);
        found
    }

    /// The name of the Canary that is aimed at a workload.
    pub fn canary_of(&self, kind: Kind, namespace: &str, name: &str) -> Option<&str> {
        let mut aimed = self.indexes.under(Heading::AimedAt([namespace, kind.name(), name]));
        aimed.find(|fact| fact.kind() == Kind::Canary).map(Fact::name)
    }

    /// Whether more than this many pods [want a node](RunningPod::wants_a_node).
    pub fn has_more_waiting_than(&self, count: usize) -> bool {
        self.indexes.under(Heading::Waiting).nth(count).is_some()
    }

    /// The pods that the gate has tied to some nodes, or kept off some, and that have no node yet.
    pub fn steered_and_waiting(&self) -> impl Iterator<Item = NamedPod<'_>> {
        self.indexes.under(Heading::SteeredAndWaiting).filter_map(named)
    }

    /// A YuniKorn application that has pods, or that a watch has just seen lose its last.
    pub fn application(&self, id: &str) -> Option<&ApplicationRecord> {
        self.applications.get(id)
    }

    /// Those whose ids begin with this text.
    pub fn applications<'a, 'p>(
        &'a self,
        prefix: &'p str,
    ) -> impl Iterator<Item = (&'a str, &'a ApplicationRecord)> + use<'a, 'p> {
        let from_there = self.applications.by_id.after(|record| *record.id < *prefix);
        from_there.map(|record| (&*record.id, &**record)).take_while(move |(id, _)| id.starts_with(prefix))
    }

    pub fn pods_on(&self, node: &str) -> impl Iterator<Item = NamedPod<'_>> + use<'_> {
        self.indexes.under(Heading::PodsOn(node)).filter_map(named)
    }

    /// The pods that name a workload as their owner, or name what it owns.
    pub fn pods_of(&self, kind: Kind, namespace: &str, name: &str) -> Vec<NamedPod<'_>> {
        let (mut pods, mut owners) = (Vec::new(), vec![Heading::OwnedBy([namespace, kind.name(), name])]);
        for _ in 0..MOST_OWNERS {
            for fact in std::mem::take(&mut owners).into_iter().flat_map(|owner| self.indexes.under(owner)) {
                match named(fact) {
                    Some(pod) => pods.push(pod),
                    None => owners.push(Heading::OwnedBy([namespace, fact.kind().name(), fact.name()])),
                }
            }
        }
        pods
    }

    /// One pod of each revision of a workload. It costs as much as there are revisions, however many pods they have.
    pub fn revisions_of(&self, kind: Kind, namespace: &str, name: &str) -> Vec<&RunningPod> {
        let (mut pods, mut owners) = (Vec::new(), vec![Heading::OwnedBy([namespace, kind.name(), name])]);
        for _ in 0..MOST_OWNERS {
            for owner in std::mem::take(&mut owners) {
                for fact in self.indexes.under(owner) {
                    if let Some(pod) = fact.get() {
                        pods.push(pod);
                        break;
                    }
                    owners.push(Heading::OwnedBy([namespace, fact.kind().name(), fact.name()]));
                }
            }
        }
        pods
    }

    /// How many pods a workload has on each node. A snapshot records this in place of the pods.
    pub fn pods_per_node(&self, kind: Kind, namespace: &str, name: &str) -> BTreeMap<&str, u32> {
        if let Some(PodCounts(counts)) = self.get(namespace, PodCounts::NAME) {
            let own = counts.get(&PodCounts::key(kind, name)).into_iter().flatten();
            return own.map(|(node, count)| (node.as_str(), *count)).collect();
        }
        let mut counts = BTreeMap::new();
        for (.., pod) in self.pods_of(kind, namespace, name) {
            if let Some(node) = pod.lasting_node() {
                *counts.entry(node).or_default() += 1;
            }
        }
        counts
    }

    /// What a snapshot records of the pods: the counts of each namespace that has any.
    pub fn pod_counts(&self) -> BTreeMap<&str, PodCounts> {
        let mut all = BTreeMap::<_, PodCounts>::new();
        for &kind in self.tables.keys() {
            for (namespace, name, _) in self.all_workloads(kind).filter(|(.., stored)| stored.is_authored()) {
                let counts = self.pods_per_node(kind, namespace, name);
                if !counts.is_empty() {
                    let counts = counts.into_iter().map(|(node, count)| (node.to_owned(), count)).collect();
                    all.entry(namespace).or_default().0.insert(PodCounts::key(kind, name), counts);
                }
            }
        }
        all
    }

    pub fn queue_configs(&self) -> &QueueConfigs {
        &self.indexes.queue_configs
    }

    fn entries(&self, kind: Kind, namespace: &str) -> impl Iterator<Item = &Fact> + use<'_> {
        self.tables.get(&kind).map(|table| table.within(scope(kind, namespace))).into_iter().flatten()
    }
}

fn named<T: FactType>(fact: &Fact) -> Option<(&str, &str, &T)> {
    Some((fact.namespace(), fact.name(), fact.get()?))
}

fn named_workload(fact: &Fact) -> Option<(&str, &str, &StoredWorkload)> {
    Some((fact.namespace(), fact.name(), fact.workload()?))
}
