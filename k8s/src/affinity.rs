//! Affinity and topology spread, as a pod states them.

use serde::Deserialize;
use smol_str::SmolStr;

use crate::labels::Labels;
use crate::node_selector::{NodeSelector, NodeSelectorTerm};
use crate::selector::{Operator, Requirement, Selector};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "an affinity")]
pub struct Affinity {
    #[serde(rename = "nodeAffinity")]
    pub node: NodeAffinity,
    #[serde(rename = "podAffinity")]
    pub pod: PodAffinity,
    #[serde(rename = "podAntiAffinity")]
    pub anti: PodAffinity,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a node affinity")]
pub struct NodeAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    pub required: Option<NodeSelector>,
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    pub preferred: Vec<PreferredNodeTerm>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a weighted preference")]
pub struct PreferredNodeTerm {
    pub preference: NodeSelectorTerm,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a pod affinity")]
pub struct PodAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    pub required: Vec<PodAffinityTerm>,
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    pub preferred: Vec<PreferredPodTerm>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a weighted pod affinity term")]
pub struct PreferredPodTerm {
    pub pod_affinity_term: PodAffinityTerm,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a pod affinity term")]
pub struct PodAffinityTerm {
    /// Absent, the term selects no pod.
    pub label_selector: Option<Selector>,
    pub topology_key: SmolStr,
    pub namespaces: Box<[String]>,
    pub namespace_selector: Option<Selector>,
    pub match_label_keys: Box<[String]>,
    pub mismatch_label_keys: Box<[String]>,
}

impl PodAffinityTerm {
    /// The selector once the API server has merged in the label keys of a pod with these labels.
    pub fn merged_selector(&self, labels: &Labels) -> Option<Selector> {
        let mut selector = self.label_selector.clone()?;
        selector.0.extend(from_keys(&self.match_label_keys, Operator::In, labels));
        selector.0.extend(from_keys(&self.mismatch_label_keys, Operator::NotIn, labels));
        Some(selector)
    }

    /// Whether the term selects the labels of the pod that carries it. Namespaces are not looked at.
    pub fn selects_own(&self, labels: &Labels) -> bool {
        self.label_selector.as_ref().is_some_and(|selector| selector.matches(labels))
            && !self.mismatch_label_keys.iter().any(|key| labels.contains(key))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a topology spread constraint")]
pub struct SpreadConstraint {
    pub max_skew: u32,
    pub topology_key: SmolStr,
    pub when_unsatisfiable: String,
    pub label_selector: Option<Selector>,
    pub match_label_keys: Box<[String]>,
    pub min_domains: Option<u32>,
    pub node_affinity_policy: String,
    pub node_taints_policy: String,
}

impl SpreadConstraint {
    pub fn is_hard(&self) -> bool {
        self.when_unsatisfiable == "DoNotSchedule"
    }

    pub fn merged_selector(&self, labels: &Labels) -> Option<Selector> {
        let mut selector = self.label_selector.clone()?;
        selector.0.extend(from_keys(&self.match_label_keys, Operator::In, labels));
        Some(selector)
    }
}

fn from_keys(keys: &[String], operator: Operator, labels: &Labels) -> impl Iterator<Item = Requirement> {
    keys.iter().filter_map(move |key| Some(Requirement::new(key, operator, labels.value(key)?)))
}
