//! Other workloads that a workload's own selector matches too, as `app=shop` does `app=shop,component=db`.
//!
//! No label of the author's tells their pods from an older revision's, so where one is known the gate adds
//! a label that does. One that comes later is itself kept off the pods that did not know of it.

use placegate_k8s::{Labels, Operator, PodAffinityTerm, Requirement, Selector, Truth, is_label_value};
use placegate_model::objects::RunningPod;
use placegate_model::{Tie, Workload};
use serde_json::json;

use super::TERMS;
use crate::context::Context;
use crate::digest::short_digest;
use crate::patch::Edits;
use crate::pods::Pods;

const WORKLOAD_LABEL: &str = "placegate.io/workload";

/// The name of the workload whose revisions these are. `None` for a pod or a revision that stands by itself.
fn workload_name(pods: Pods<'_>) -> Option<&str> {
    let name = pods.author.name.as_str();
    if !pods.author.by_controller {
        return pods.set.revision_key.map(|_| name);
    }
    // If only the revision is known, it is named after the workload and the hash.
    let hash = pods.labels().value(pods.revision_key()?).unwrap_or_default();
    Some(name.strip_suffix(hash).and_then(|stem| stem.strip_suffix('-')).unwrap_or(name))
}

fn label(pods: Pods, edits: &mut Edits) -> Option<String> {
    let name = workload_name(pods).filter(|name| !name.is_empty())?;
    let value = if is_label_value(name) { name.to_owned() } else { short_digest(name) };
    let is_asked_for = edits.0.iter().any(|edit| edit.path.contains(WORKLOAD_LABEL));
    if pods.labels().value(WORKLOAD_LABEL) != Some(&value) && !is_asked_for {
        edits.set_label(
            WORKLOAD_LABEL,
            &value,
            "it tells this workload's pods from others with the same labels",
        );
    }
    Some(value)
}

/// A template has them too, so that its next rollout is judged by the terms that its pods will get.
fn running_revisions<'a>(context: &Context<'a>, pods: Pods) -> Vec<&'a RunningPod> {
    if pods.is_pod() && !pods.author.by_controller {
        return Vec::new();
    }
    context.view.revisions_of(pods.author.kind, pods.namespace(), &pods.author.name)
}

/// Labels the pod, and gives the requirements that leave out just its own workload.
pub(super) fn tell_apart(
    context: &Context,
    pods: Pods,
    key: &str,
    edits: &mut Edits,
) -> Option<Vec<Requirement>> {
    let mut others = vec![Requirement::new(WORKLOAD_LABEL, Operator::NotIn, &label(pods, edits)?)];
    // A running revision may lack the label, on all its pods or on some.
    let revisions = running_revisions(context, pods);
    let hashes = revisions.iter().filter_map(|pod| pod.labels.value(key));
    let values: Vec<_> = hashes.filter(|hash| pods.labels().value(key) != Some(hash)).collect();
    if !values.is_empty() {
        others.push(Requirement::of(key, Operator::NotIn, values));
    }
    Some(others)
}

/// A revision that has nothing to scope still needs the label, to start beside an older one that selects on it.
pub(super) fn keep_label(context: &Context, pods: Pods, edits: &mut Edits) {
    let selects_on_it = |pod: &&RunningPod| {
        let mut selectors = pod.anti_affinity.iter().filter_map(|term| term.label_selector.as_ref());
        selectors.any(|selector| selector.mentions(WORKLOAD_LABEL))
    };
    if pods.revision_key().is_some()
        && !context.request.is_stored()
        && running_revisions(context, pods).iter().any(selects_on_it)
    {
        label(pods, edits);
    }
}

/// Gives a new pod the part of another workload's term that scoping has left out of that workload's running pods.
pub(super) fn keep_off_scoped_pods(context: &Context, pods: Pods, edits: &mut Edits) {
    if !pods.is_pod() || context.request.is_stored() {
        return;
    }
    let (view, own_terms) = (context.view.quiet(), &pods.pod.spec.affinity.anti.required);
    let others = view.workloads_tied_to(pods.workload, pods.namespace(), &Tie::shunning(pods.labels()));
    for other in others
        .into_iter()
        .filter(|other| other.namespace == pods.namespace() && workload_name(pods) != Some(&other.meta.name))
    {
        let Some((set, key)) = other.pod_sets.first().and_then(|set| Some((set, set.revision_key?))) else {
            continue;
        };
        let is_scoped = |term: &PodAffinityTerm| term.match_label_keys.iter().any(|known| known == key);
        let revisions = view.revisions_of(other.kind, pods.namespace(), &other.meta.name);
        for written in set.pod.spec.affinity.anti.required.iter().filter(|term| !is_scoped(term)) {
            let repels = |term: &PodAffinityTerm, from: &Labels, to: &Labels| {
                term.topology_key == written.topology_key
                    && term.merged_selector(from).is_some_and(|selector| selector.matches(to))
                    && context.quiet().term_covers(term, pods.namespace(), pods.namespace()) == Truth::Yes
            };
            let has_lost_it = |theirs: &&&RunningPod| {
                theirs.anti_affinity.iter().any(is_scoped)
                    && !theirs.anti_affinity.iter().any(|term| repels(term, &theirs.labels, pods.labels()))
                    && !own_terms.iter().any(|term| repels(term, pods.labels(), &theirs.labels))
            };
            let hashes = revisions.iter().filter(has_lost_it).filter_map(|theirs| theirs.labels.value(key));
            let scoped = Requirement::of(key, Operator::In, hashes);
            // A copy of one of its pods, as from a backup, belongs to it.
            let is_its_own = pods.workload.owner.is_none() && pods.labels().contains(key);
            if repels(written, set.labels(), pods.labels()) && !scoped.values.is_empty() && !is_its_own {
                let term =
                    json!({"topologyKey": written.topology_key, "labelSelector": Selector(vec![scoped])});
                edits.append(TERMS, term, format!("the anti-affinity of {} selects it", other.title()));
            }
        }
    }
}

/// A known workload, other than the pods' own, whose pods the selector matches.
pub(super) fn selected_by<'a>(
    context: &Context<'a>,
    pods: Pods,
    selector: &Selector,
) -> Option<&'a Workload<'static>> {
    context.view.sibling_selected_by(pods.namespace(), workload_name(pods)?, selector)
}
