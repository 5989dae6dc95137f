//! `placegate.io/across: node`, the short way to ask for one pod on each node.

use placegate_k8s::{HOSTNAME_LABEL, PodAffinityTerm, key_path};
use serde_json::json;

use super::{TERMS, surging_key};
use crate::context::Context;
use crate::facts::Report;
use crate::findings::{Code, Finding};
use crate::patch::Edits;
use crate::pods::Pods;

const ACROSS: &str = "placegate.io/across";

fn across(pods: Pods<'_>) -> Option<&str> {
    let metadata = &pods.set.pod.metadata;
    metadata.annotations.value(ACROSS).or_else(|| metadata.labels.value(ACROSS))
}

pub(super) fn is_asked_for(pods: Pods) -> bool {
    across(pods) == Some("node")
}

pub(super) fn derive(context: &Context, pods: Pods, edits: &mut Edits) {
    if !is_asked_for(pods) || pods.is_daemon() {
        return;
    }
    let mut own = pods.own_selector();
    own.0.retain(|requirement| requirement.key != ACROSS);
    let does_the_job = |term: &PodAffinityTerm| {
        let written = term.label_selector.iter().flat_map(|selector| &selector.0);
        let mut authored =
            written.filter(|requirement| !term.match_label_keys.iter().any(|key| *key == requirement.key));
        term.topology_key == HOSTNAME_LABEL
            && pods.repels_own(context, term)
            && authored.all(|requirement| own.implies(requirement))
    };
    // An empty selector would keep the pod away from every pod of its namespace.
    if own.0.is_empty() || pods.pod.spec.affinity.anti.required.iter().any(does_the_job) {
        return;
    }
    let mut term = json!({"labelSelector": own, "topologyKey": HOSTNAME_LABEL});
    if let Some(key) = surging_key(context, pods) {
        term["matchLabelKeys"] = json!([key]);
    }
    edits.append(TERMS, term, format!("{ACROSS}: node asks for one pod on each node"));
}

/// Controllers copy a workload's annotations to what they make, so only the author's own object counts.
fn misplaced(pods: Pods) -> Option<Finding> {
    let own = &pods.workload.meta;
    let (field, _) = [("annotations", &own.annotations), ("labels", &own.labels)]
        .into_iter()
        .find(|(_, map)| map.contains(ACROSS))?;
    let message =
        format!("{ACROSS} has no effect on the workload's own metadata, so its pods may share a node");
    let help = format!("Move it to {}.", pods.pod_path("metadata.annotations"));
    let finding =
        Finding::new(Code::TermNotScoped, key_path(&format!("metadata.{field}"), ACROSS), message, help);
    (!pods.author.by_controller).then_some(finding)
}

pub(super) fn judge(pods: Pods, report: &mut Report) {
    let (message, help) = match across(pods) {
        Some("node") if pods.is_pod() && pods.own_selector().0.iter().all(|own| own.key == ACROSS) => (
            format!("{ACROSS} has no effect on a pod without labels"),
            "Give the pods that must stay apart a common label.",
        ),
        None => return report.extend(misplaced(pods)),
        Some("node") => return,
        Some(other) => {
            (format!("{ACROSS}: {other:?} has no effect"), "Write `node`, the only value that it takes.")
        }
    };
    let path = pods.pod_path(&format!("metadata.annotations[\"{ACROSS}\"]"));
    report.add(Finding::new(Code::TermNotScoped, path, message, help));
}
