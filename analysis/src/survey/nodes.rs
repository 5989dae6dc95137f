//! For each node: what is requested of it, and what goes down with it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use placegate_k8s::{Quantity, Resources};
use placegate_model::objects::Node;
use serde::Serialize;

use super::workloads::WorkloadRow;
use crate::drain::loss::{self, Loss};
use crate::fleet::{Fleet, Group};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeRow<'a> {
    pub name: &'a str,
    /// `NotReady`, `cordoned` or `Ready`.
    pub state: &'static str,
    requested: BTreeMap<String, String>,
    allocatable: BTreeMap<String, String>,
    /// The workloads that have all their pods on it.
    pub goes_down: Vec<String>,
    /// The workloads with a pod on it that no other node could take.
    pub stranded: Vec<String>,
    /// What its drain would cost.
    pub loss: Loss,
    /// For each resource, the percentage that is requested.
    #[serde(skip)]
    pub load: BTreeMap<&'a str, i128>,
    #[serde(skip)]
    pub pods: usize,
    #[serde(skip)]
    pub node: &'a Node,
}

/// Nodes that are out of service come first, and then those whose loss would cost most.
pub(super) fn rows<'a>(
    fleet: &'a Fleet,
    groups: &[Group],
    workloads: &[WorkloadRow],
) -> anyhow::Result<Vec<NodeRow<'a>>> {
    let nodes = fleet.batch.inventory.facts().nodes();
    let alone: Vec<_> = nodes.iter().map(|node| BTreeSet::from([node.name.as_str()])).collect();
    let losses = loss::of_each(fleet, groups, &alone, |_, _| ())?;
    let mut rows: Vec<_> =
        nodes.iter().zip(losses).map(|(node, (loss, ..))| row(fleet, node, loss)).collect();
    let positions: HashMap<&str, usize> =
        rows.iter().enumerate().map(|(index, row)| (row.name, index)).collect();
    for workload in workloads.iter().filter(|workload| !workload.is_of_nodes) {
        if let [only] = workload.nodes[..]
            && let Some(position) = positions.get(only)
        {
            rows[*position].goes_down.push(workload.title());
        }
        // A budget can keep the drain from getting as far as this.
        for position in workload.bound_to.iter().filter_map(|node| positions.get(node)) {
            if !rows[*position].loss.stranded.contains(&workload.title()) {
                rows[*position].stranded.push(workload.title());
            }
        }
    }
    rows.sort_by_key(|row| (row.state != "NotReady", row.state != "cordoned", row.loss.rank()));
    Ok(rows)
}

fn row<'a>(fleet: &Fleet, node: &'a Node, loss: Loss) -> NodeRow<'a> {
    let (mut requested, mut pods) = (Resources::default(), 0_u32);
    for (.., pod) in fleet.batch.inventory.facts().pods_on(&node.name) {
        requested.add(&pod.requests);
        pods += 1;
    }
    requested.insert("pods", Quantity::from_units(pods.into()));
    let offered = || node.allocatable.iter().filter(|(_, amount)| amount.thousandths() > 0);
    let percentage = |name, amount: &Quantity| {
        requested.amount(name).thousandths().saturating_mul(100) / amount.thousandths()
    };
    NodeRow {
        name: &node.name,
        state: match node {
            Node { not_ready: true, .. } => "NotReady",
            Node { unschedulable: true, .. } | Node { cordon: Some(_), .. } => "cordoned",
            _ => "Ready",
        },
        load: offered().map(|(name, amount)| (name, percentage(name, amount))).collect(),
        requested: spelled(&requested),
        allocatable: spelled(&node.allocatable),
        goes_down: Vec::new(),
        stranded: loss.stranded.iter().cloned().collect(),
        loss,
        pods: pods as usize,
        node,
    }
}

fn spelled(resources: &Resources) -> BTreeMap<String, String> {
    resources.iter().map(|(name, amount)| (name.to_owned(), amount.spelled_for(name))).collect()
}
