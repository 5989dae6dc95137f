//! What a drain leaves to chance. Where room is scarce, the order of eviction and the scheduler's choices decide.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use placegate_offline::Observer;
use serde::Serialize;

use super::outcome::{Outcome, PodRow};
use super::plan::{Plan, Played};

/// The other plays of one drain together cost about as much as placing this many pods, so a large one has only one.
const PLACEMENTS: usize = 256;
/// Each play ranks the nodes, and this many cost as much as a pod.
const NODES_FOR_A_POD: usize = 8;

/// A workload of which some plays leave more pods without a node than others. These fields are the JSON output.
#[derive(Serialize)]
pub struct Uncertain {
    pub namespace: String,
    /// `Kind/name`
    pub workload: String,
    /// How many of its pods do not move, at best.
    pub least: usize,
    pub most: usize,
}

/// The seeds are fixed, so the answer for one cluster is always the same.
pub(super) fn of(plan: &Plan, first: &Played) -> Vec<Uncertain> {
    if !first.is_tight || first.pods.len() < 2 || first.pods.iter().all(|pod| pod.to.is_none()) {
        return Vec::new();
    }
    let others = PLACEMENTS.div_ceil(first.pods.len() + plan.facts.nodes().len() / NODES_FOR_A_POD);
    let play = |seed| left_out(&plan.play(Some(Rng::with_seed(seed as u64)), Observer::default()).pods);
    let plays: Vec<_> = (0..others).map(play).chain([left_out(&first.pods)]).collect();
    let workloads: BTreeSet<_> = plays.iter().flat_map(BTreeMap::keys).collect();
    let range = |key @ (namespace, workload): &(String, String)| {
        let counts = plays.iter().map(|play| play.get(key).copied().unwrap_or(0));
        let (least, most) = (counts.clone().min()?, counts.max()?);
        (least < most).then(|| Uncertain {
            namespace: namespace.clone(),
            workload: workload.clone(),
            least,
            most,
        })
    };
    workloads.into_iter().filter_map(range).collect()
}

fn left_out(pods: &[PodRow]) -> BTreeMap<(String, String), usize> {
    let mut counts = BTreeMap::new();
    for pod in pods.iter().filter(|pod| pod.outcome != Outcome::Moves) {
        *counts.entry((pod.namespace.clone(), pod.workload.clone())).or_default() += 1;
    }
    counts
}
