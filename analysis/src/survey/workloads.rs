//! For each workload: where it runs, where it could, and what is wrong.

use std::collections::{BTreeMap, BTreeSet};

use placegate_model::NodeIndex;
use placegate_offline::judge::{Judge, Purpose};
use placegate_policy::{Cause, Code, Reach, counted, first_few};
use rayon::prelude::*;
use serde::Serialize;

use super::barriers::Barriers;
use crate::fleet::{Fleet, Group, is_on_a_live_node};
use crate::why::causes_of_each;

/// The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// It should have pods, and none is ready.
    Down,
    /// Some pod is missing or not ready.
    Degraded,
    /// Its next pod would not start, or not where this one runs.
    AtRisk,
    Running,
    Parked,
    Idle,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadRow<'a> {
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    pub state: State,
    pub ready: usize,
    pub wanted: usize,
    pub nodes: Vec<&'a str>,
    pub eligible_nodes: Vec<&'a str>,
    pub ties: Vec<String>,
    pub trouble: Vec<String>,
    pub causes: Vec<Cause>,
    /// Where some pod has no eligible node: the nodes that each constraint rules out.
    pub ruled_out: BTreeMap<String, Vec<&'a str>>,
    #[serde(skip)]
    pub barriers: Barriers,
    #[serde(skip)]
    pub pods_per_node: BTreeMap<&'a str, usize>,
    /// The nodes that it runs on, where one of its pods has no other choice.
    #[serde(skip)]
    pub bound_to: BTreeSet<&'a str>,
    #[serde(skip)]
    pub is_of_nodes: bool,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Down => "down",
            Self::Degraded => "degraded",
            Self::AtRisk => "at-risk",
            Self::Running => "running",
            Self::Parked => "parked",
            Self::Idle => "idle",
        }
    }
}

impl Serialize for State {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl WorkloadRow<'_> {
    pub fn title(&self) -> String {
        format!("{}/{}/{}", self.namespace, self.kind, self.name)
    }
}

/// Trouble comes first, and then what has the fewest nodes to choose from. Also gives what could not be read.
pub(super) fn rows<'a>(
    fleet: &'a Fleet,
    groups: &'a [Group<'a>],
) -> (Vec<WorkloadRow<'a>>, BTreeSet<String>) {
    let judge = fleet.batch.judge(Purpose::Audit);
    let names: Vec<&str> = judge.facts.nodes().iter().map(|node| node.name.as_str()).collect();
    let progress = fleet.observer().begin("surveying", Some(groups.len()));
    let survey = |group| {
        progress.ended();
        row(judge, &names, group)
    };
    let mut rows: Vec<_> = groups.par_iter().map(survey).collect();
    let (troubled, of_groups): (Vec<_>, Vec<_>) =
        rows.iter_mut().zip(groups).filter(|(row, _)| row.state <= State::AtRisk).unzip();
    let (causes, gaps) = causes_of_each(fleet, &of_groups);
    for (row, causes) in troubled.into_iter().zip(causes).filter(|(_, causes)| !causes.is_empty()) {
        row.causes = causes;
    }
    rows.sort_by_key(|row| (row.state, row.is_of_nodes, row.eligible_nodes.len()));
    (rows, gaps)
}

fn row<'a>(judge: Judge, names: &[&'a str], group: &'a Group<'a>) -> WorkloadRow<'a> {
    let nodes = judge.facts.nodes();
    let (wanted, reaches, mut trouble) = match group.reaches(judge) {
        Ok((wanted, reaches)) => (wanted, reaches, Vec::new()),
        Err(fault) => (None, Vec::new(), vec![format!("it cannot be read: {fault}")]),
    };
    let is_parked = group.workload.is_some_and(|workload| workload.controls.parked.is_some());
    let mut eligible: Vec<_> = reaches.iter().flat_map(|reach| &reach.eligible).collect();
    eligible.sort();
    eligible.dedup();
    let pods_per_node = group.pods_per_node();
    let has_no_other = |node: &&str| {
        reaches.iter().any(|reach| reach.eligible.iter().all(|position| names[*position] == *node))
    };
    let nowhere =
        reaches.iter().find(|reach| reach.eligible.is_empty()).into_iter().flat_map(|reach| &reach.barred);
    let mut row = WorkloadRow {
        kind: group.kind,
        namespace: group.namespace,
        name: group.name,
        state: State::Running,
        ready: group.ready(nodes),
        wanted: wanted.filter(|_| !is_parked).unwrap_or(group.pods.len()),
        nodes: pods_per_node.keys().copied().collect(),
        eligible_nodes: eligible.into_iter().map(|position| names[*position]).collect(),
        ties: ties(group, &reaches),
        trouble: Vec::new(),
        causes: Vec::new(),
        ruled_out: nowhere
            .map(|(by, nodes)| (by.clone(), nodes.iter().map(|position| names[*position]).collect()))
            .collect(),
        barriers: Barriers::of(names.len(), &reaches),
        bound_to: pods_per_node.keys().copied().filter(has_no_other).collect(),
        pods_per_node,
        is_of_nodes: group.is_of_nodes(),
    };
    trouble.extend(trouble_of_pods(nodes, group, row.wanted));
    row.causes.extend(trouble_ahead(&row, &reaches));
    trouble.extend(row.causes.iter().map(|cause| cause.message.clone()));
    row.state = state(&row, !trouble.is_empty(), is_parked);
    WorkloadRow { trouble, ..row }
}

fn ties(group: &Group, reaches: &[Reach]) -> Vec<String> {
    let mut ties: BTreeSet<_> = reaches.iter().flat_map(|reach| reach.ties.iter().cloned()).collect();
    for reach in reaches.iter().filter(|reach| reach.pins.is_empty() && !group.is_of_nodes()) {
        ties.extend(reach.host_paths.iter().map(|path| format!("host path {path}")));
    }
    ties.into_iter().collect()
}

fn trouble_of_pods(nodes: &NodeIndex, group: &Group, wanted: usize) -> Vec<String> {
    let (mut pending, mut unready, mut dead_nodes) = (0_usize, 0_usize, BTreeSet::new());
    for (_, pod) in &group.pods {
        match pod.node() {
            None => pending += 1,
            Some(node) if !is_on_a_live_node(nodes, pod) => drop(dead_nodes.insert(node)),
            Some(_) => unready += usize::from(!pod.is_ready),
        }
    }
    let mut trouble = Vec::new();
    if !dead_nodes.is_empty() {
        let verb = if dead_nodes.len() == 1 { "is" } else { "are" };
        trouble.push(format!("{} {verb} down", first_few(&Vec::from_iter(dead_nodes))));
    }
    let missing = wanted.saturating_sub(group.pods.len());
    for (count, state) in [(pending, "with no node"), (missing, "not created"), (unready, "not ready")] {
        if count > 0 {
            trouble.push(format!("{} {state}", counted(count, "pod")));
        }
    }
    trouble
}

/// It stands as the cause where `why` finds nothing wrong yet.
fn trouble_ahead(row: &WorkloadRow, reaches: &[Reach]) -> Option<Cause> {
    if reaches.is_empty() || row.is_of_nodes {
        return None;
    }
    if reaches.iter().any(|reach| reach.eligible.is_empty()) {
        return Some(Cause::new(
            Code::PlacementUnsatisfiable,
            "no node can take a new pod",
            "Relax what rules the nodes out, or add a node.",
        ));
    }
    if reaches.iter().any(|reach| reach.available == 0) {
        return Some(Cause::new(
            Code::PlacementUnavailable,
            "no eligible node is available",
            "Uncordon one of them, or bring it back.",
        ));
    }
    if let Some(key) =
        reaches.iter().find_map(|reach| reach.missing_companion.as_ref()).filter(|_| row.wanted > 0)
    {
        return Some(Cause::new(
            Code::NeighbourConflict,
            format!("a new pod would find no pod that its affinity asks for where {key} is the same"),
            "Start the pod that podAffinity asks for on an eligible node, or correct the term's selector.",
        ));
    }
    let misplaced: Vec<_> =
        row.nodes.iter().filter(|node| row.eligible_nodes.binary_search(node).is_err()).collect();
    let help = "Restart it while its move does no harm, or let that node suit it again.";
    misplaced.first().map(|_| {
        Cause::new(
            Code::PodOutdated,
            format!("a new pod could not return to {}", first_few(&misplaced)),
            help,
        )
    })
}

fn state(row: &WorkloadRow, has_trouble: bool, is_parked: bool) -> State {
    match row.ready {
        0 if row.wanted > 0 => State::Down,
        ready if ready < row.wanted => State::Degraded,
        0 if is_parked => State::Parked,
        _ if has_trouble => State::AtRisk,
        0 => State::Idle,
        _ => State::Running,
    }
}
