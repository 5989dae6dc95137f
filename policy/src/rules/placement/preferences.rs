//! Preferences that no node can match, which the scheduler ignores in silence.

use super::typos;
use crate::facts::Report;
use crate::findings::{Code, Finding};
use crate::rules::case::Case;
use crate::scheduler::{is_inventory_open, matches_term};
use placegate_k8s::{NodeSelectorTerm, Requirement};

const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn judge(case: &Case, report: &mut Report) {
    if is_inventory_open(case.context) {
        return;
    }
    let spec = &case.pods.pod.spec;
    let mut judge_term = |term: &NodeSelectorTerm, field: &dyn Fn() -> String| {
        report.extend(unmatched(case, term, field));
    };
    for (index, preferred) in spec.affinity.node.preferred.iter().enumerate() {
        judge_term(&preferred.preference, &|| format!("spec.affinity.nodeAffinity.{PREFERRED}[{index}]"));
    }
    let has_key = |key: &str| NodeSelectorTerm::of_labels(vec![Requirement::exists(key)]);
    for (name, affinity) in [("podAffinity", &spec.affinity.pod), ("podAntiAffinity", &spec.affinity.anti)] {
        for (index, preferred) in affinity.preferred.iter().enumerate() {
            let field = || format!("spec.affinity.{name}.{PREFERRED}[{index}].podAffinityTerm.topologyKey");
            judge_term(&has_key(&preferred.pod_affinity_term.topology_key), &field);
        }
    }
    for (index, spread) in
        spec.topology_spread_constraints.iter().enumerate().filter(|(_, spread)| !spread.is_hard())
    {
        judge_term(&has_key(&spread.topology_key), &|| {
            format!("spec.topologySpreadConstraints[{index}].topologyKey")
        });
    }
}

fn unmatched(case: &Case, term: &NodeSelectorTerm, field: &dyn Fn() -> String) -> Option<Finding> {
    let nodes = case.context.view.known_nodes();
    let groups = nodes.groups_for(term.requirements());
    let mut candidates =
        groups.meeting(term.requirements()).map(|group| group.node).chain(&case.context.policy.pools);
    if term.is_empty() || candidates.any(|node| matches_term(node, term)) {
        return None;
    }
    let guess = typos::suggestion(case.context.view, &term.match_expressions)
        .map(|guess| format!(" {guess}"))
        .unwrap_or_default();
    Some(Finding::new(
        Code::PreferenceUnmatched,
        case.pods.pod_path(&field()),
        format!("no node has {term}, so the scheduler ignores this preference"),
        format!("Correct or remove it, or label a node to match.{guess}"),
    ))
}
