//! Drains the nodes of each value of a label in turn.

use std::collections::{BTreeMap, BTreeSet};

use placegate_policy::counted;
use serde::Serialize;

use super::chance::{self, Uncertain};
use super::loss::{self, Loss};
use super::outcome::{Outcome, PodRow};
use crate::fleet::Fleet;

/// These fields are the JSON output.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecasts<'a> {
    pub key: &'a str,
    /// The dearest first.
    pub losses: Vec<Drain<'a>>,
    pub not_checked: Vec<String>,
}

#[derive(Serialize)]
pub struct Drain<'a> {
    /// The label's value.
    pub domain: &'a str,
    pub nodes: BTreeSet<&'a str>,
    #[serde(flatten)]
    pub loss: Loss,
    pub pods: Vec<PodRow>,
    pub uncertain: Vec<Uncertain>,
}

impl<'a> Forecasts<'a> {
    /// The fleet must have its members. With `only`, other namespaces take room and are not shown.
    pub fn of(fleet: &'a Fleet, key: &'a str, only: Option<&str>) -> anyhow::Result<Self> {
        let mut by_value = BTreeMap::<_, BTreeSet<_>>::new();
        for node in fleet.batch.inventory.facts().nodes().iter() {
            by_value.entry(node.labels.value(key)).or_default().insert(node.name.as_str());
        }
        let unlabelled = by_value.remove(&None);
        anyhow::ensure!(!by_value.is_empty(), "--each: no node has the label {key}");
        let mut groups = fleet.groups();
        groups.retain(|group| only.is_none_or(|only| only == group.namespace));
        let sets: Vec<_> = by_value.values().cloned().collect();
        let losses = loss::of_each(fleet, &groups, &sets, |plan, played| {
            let mut uncertain = chance::of(plan, played);
            uncertain.retain(|one| only.is_none_or(|only| only == one.namespace));
            uncertain
        })?;
        let drain = |((value, nodes), (loss, pods, uncertain)): ((Option<_>, _), _)| Drain {
            domain: value.unwrap_or_default(),
            nodes,
            loss,
            pods,
            uncertain,
        };
        let mut drains: Vec<_> = by_value.into_iter().zip(losses).map(drain).collect();
        drains.sort_by_key(|drain| drain.loss.rank());
        let mut not_checked = fleet.not_checked();
        if let Some(nodes) = unlabelled {
            let gap = format!("not checked: {} without the label {key}", counted(nodes.len(), "node"));
            fleet.observer().note(&gap);
            not_checked.push(gap);
        }
        Ok(Self { key, losses: drains, not_checked })
    }
}

impl Drain<'_> {
    pub fn is_free(&self) -> bool {
        self.pods.iter().all(|pod| pod.outcome == Outcome::Moves)
    }
}
