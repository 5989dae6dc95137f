//! `revision-scope`: keeps a workload's pods apart within a revision, so that a new revision can start beside
//! the old one, and weakens nothing against any other workload.

mod across;
mod full_domains;
mod siblings;

use placegate_model::Strategy;
use placegate_model::objects::{Claim, Volume};
use serde_json::{Value, json};

use crate::context::Context;
use crate::facts::Report;
use crate::findings::{Code, Finding};
use crate::patch::Edits;
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::rules::rule::Rule;
use placegate_k8s::{
    Labels, NAMESPACE_NAME_LABEL, Operator, PodAffinityTerm, Release, Requirement, Selector,
    SpreadConstraint, Truth, path, without_nulls,
};

pub(super) struct RevisionScope;

const TERMS: &str = "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution";
const SPREADS: &str = "spec.topologySpreadConstraints";
const MOST_COPIES: usize = 128;
/// An earlier scheduler retries a pod after another has gone only if that one matched all its terms, and copies exclude
/// each other. So the pod would wait for the sweep that comes every five minutes.
const RETRIES_ON_ANY_TERM: Release = Release(37);
const SCOPE_REASON: &str = "a new revision must be able to start beside the old one";
const SPLIT_REASON: &str = "other workloads that the term selects must stay apart, whatever their revision";

/// What can be done for a term or constraint that selects the pod itself.
enum Scoping {
    /// It is not about the pod's own kind, or has the key already.
    NotNeeded,
    /// The key can be added. These requirements of the workload's own selector are those that it lacks.
    Possible { wider_by: Vec<Requirement> },
    /// The cause, and the remedy.
    Unsafe(String, String),
    /// The key would have the rollout wait for room in this domain.
    WouldStall(String),
}

impl Rule for RevisionScope {
    fn derive_pod(&self, case: &Case, edits: &mut Edits) {
        let Case { context, pods, .. } = *case;
        if is_too_intricate(pods) {
            return;
        }
        across::derive(context, pods, edits);
        siblings::keep_label(context, pods, edits);
        siblings::keep_off_scoped_pods(context, pods, edits);
        let Some(key) = key_to_add(context, pods) else { return };
        let spec = &pods.pod.spec;
        scope_terms(context, pods, key, edits);
        // Unlike a term, a spread binds no other pod, so a stored pod that lacks the key has missed nothing.
        if pods.is_pod() && context.request.is_stored() {
            return;
        }
        for (index, spread) in spec.topology_spread_constraints.iter().enumerate() {
            if matches!(spread_scoping(case, spread, key), Scoping::Possible { .. }) {
                edits.append(&format!("{SPREADS}[{index}].matchLabelKeys"), key, SCOPE_REASON);
            }
        }
    }

    fn judge(&self, case: &Case, report: &mut Report) {
        let Case { context, pods, .. } = *case;
        if is_too_intricate(pods) {
            let message = format!(
                "scoping the pod's terms could take over {MOST_COPIES} copies of them, so they stay as written"
            );
            let help = "Use fewer terms, or fewer labels in the workload's selector.";
            return report.add(Finding::new(Code::TermNotScoped, pods.pod_path(TERMS), message, help));
        }
        across::judge(pods, report);
        let Some(key) = key_to_add(context, pods) else { return };
        let spec = &pods.pod.spec;
        let terms = spec.affinity.anti.required.iter().map(|term| term_scoping(context, pods, term, key));
        let spreads = spec.topology_spread_constraints.iter().map(|spread| spread_scoping(case, spread, key));
        let all = terms
            .enumerate()
            .map(|entry| (TERMS, entry))
            .chain(spreads.enumerate().map(|entry| (SPREADS, entry)));
        let is_rollout = context.old.is_some_and(|old| !old.has_templates_of(pods.workload));
        for (list, (index, scoping)) in all {
            let finding = |cause: String, help: String| {
                let message = format!("{cause}, so pods of the old revision count against the new");
                Finding::new(Code::TermNotScoped, pods.pod_path(&format!("{list}[{index}]")), message, help)
            };
            match scoping {
                Scoping::Unsafe(cause, help) => report.add(finding(cause, help)),
                Scoping::WouldStall(domain) if case.is_advised() && is_rollout => {
                    let cause =
                        format!("{domain} has no room for a new pod, and a scoped spread would wait for it");
                    let help = format!("Make room in {domain}, or this rollout may end uneven.");
                    report.add(finding(cause, help));
                }
                _ => {}
            }
        }
    }
}

fn scope_terms(context: &Context, pods: Pods, key: &'static str, edits: &mut Edits) {
    let mut scopable = Vec::new();
    for (index, term) in pods.pod.spec.affinity.anti.required.iter().enumerate() {
        let Scoping::Possible { wider_by } = term_scoping(context, pods, term, key) else { continue };
        let at = format!("{TERMS}[{index}]");
        // A copy must keep the fields that are unknown here.
        let written = path::get(pods.template(), &at);
        let copies = unscoped_copies(written, term, &wider_by, pods.namespace());
        let has_sibling = term.merged_selector(pods.labels()).is_some_and(|selector| {
            let own = Selector(selector.0.into_iter().chain(wider_by).collect());
            siblings::selected_by(context, pods, &own).is_some()
        });
        scopable.push((at, term, written, copies, has_sibling));
    }
    let needs_copies = scopable.iter().any(|(.., copies, has_sibling)| *has_sibling || !copies.is_empty());
    if needs_copies && context.view.release().is_some_and(|release| release < RETRIES_ON_ANY_TERM) {
        return;
    }
    for (at, term, written, mut copies, has_sibling) in scopable {
        edits.append(&format!("{at}.matchLabelKeys"), key, SCOPE_REASON);
        let others = has_sibling.then(|| siblings::tell_apart(context, pods, key, edits)).flatten();
        copies.extend(
            others.map(|others| narrowed(written, "labelSelector", term.label_selector.as_ref(), others)),
        );
        for copy in copies {
            edits.append(TERMS, copy, SPLIT_REASON);
        }
    }
}

/// The revision key, unless there is nothing to scope. That spares most pods the look at their workload.
fn key_to_add(context: &Context, pods: Pods) -> Option<&'static str> {
    let spec = &pods.pod.spec;
    let has_none = spec.affinity.anti.required.is_empty()
        && !spec.topology_spread_constraints.iter().any(SpreadConstraint::is_hard);
    if has_none || guards_storage(context, pods) { None } else { surging_key(context, pods) }
}

/// Whether the terms may be all that keeps an old and a new pod from writing to the same files.
fn guards_storage(context: &Context, pods: Pods) -> bool {
    let is_made_for_many = |name: &str| {
        let claim = context.view.peek::<Claim>(pods.namespace(), name).map(|claim| &claim.spec);
        claim.is_some_and(|claim| {
            // A folder of one node is that, whatever its access modes say.
            let volume = context.view.peek::<Volume>("", &claim.volume_name);
            let is_local =
                volume.is_some_and(|volume| volume.host_path.is_some() || volume.local_path.is_some());
            claim.has_access_mode("ReadWriteMany") && !is_local
        })
    };
    let mut writable = pods.pod.spec.writable_volumes();
    !across::is_asked_for(pods)
        && writable.any(|volume| {
            volume.host_path.is_some()
                || volume
                    .persistent_volume_claim
                    .as_ref()
                    .is_some_and(|claim| !is_made_for_many(&claim.claim_name))
        })
}

/// The revision key, unless each old pod stops before its replacement starts.
fn surging_key(context: &Context, pods: Pods) -> Option<&'static str> {
    let (key, author) = (pods.revision_key()?, pods.author);
    let stored = || context.view.quiet().authored(author.kind, pods.namespace(), &author.name);
    let authored = if author.by_controller { stored() } else { Some(pods.workload) };
    match authored.map(|workload| &workload.strategy) {
        Some(Strategy::Recreate) => None,
        Some(Strategy::Rolling(rolling)) if rolling.surge(1) == 0 => None,
        _ => Some(key),
    }
}

/// Each term that selects the pod can need a copy for each requirement of the workload's selector.
fn is_too_intricate(pods: Pods) -> bool {
    let (spec, key) = (&pods.pod.spec, pods.revision_key());
    let terms = spec.affinity.anti.required.iter().map(|term| (&term.label_selector, &term.match_label_keys));
    let spreads = spec
        .topology_spread_constraints
        .iter()
        .map(|spread| (&spread.label_selector, &spread.match_label_keys));
    let unscoped = terms.chain(spreads).filter(|(selector, keys)| {
        selector.as_ref().is_some_and(|selector| pods.may_be_selected_by(selector))
            && !keys.iter().any(|known| Some(known.as_str()) == key)
    });
    let count = unscoped.count();
    count > 0 && count * (pods.own_selector().0.len() + 1) > MOST_COPIES
}

fn term_scoping(context: &Context, pods: Pods, term: &PodAffinityTerm, key: &str) -> Scoping {
    let has = |keys: &[String]| keys.iter().any(|known| known == key);
    let Some(selector) = term.merged_selector(pods.labels()) else { return Scoping::NotNeeded };
    let selects_own_labels =
        term.label_selector.as_ref().is_some_and(|written| pods.may_be_selected_by(written));
    if has(&term.match_label_keys)
        || !selects_own_labels
        || pods.is_in_namespaces_of(context, term) == Truth::No
    {
        return Scoping::NotNeeded;
    }
    if has(&term.mismatch_label_keys) || selector.mentions(key) {
        return names_key_itself("anti-affinity term", key);
    }
    if term.mismatch_label_keys.iter().any(|key| pods.labels().contains(key)) {
        return Scoping::NotNeeded;
    }
    Scoping::Possible { wider_by: wider_by(&selector, pods) }
}

fn spread_scoping(case: &Case, spread: &SpreadConstraint, key: &str) -> Scoping {
    let Case { context, pods, .. } = *case;
    let has_key = spread.match_label_keys.iter().any(|known| known == key);
    let selector = spread.merged_selector(pods.labels()).filter(|selector| pods.may_be_selected_by(selector));
    let Some(selector) = selector.filter(|_| spread.is_hard() && !has_key) else { return Scoping::NotNeeded };
    if selector.mentions(key) {
        return names_key_itself("spread constraint", key);
    }
    let wider_by = wider_by(&selector, pods);
    if wider_by.is_empty() {
        return match siblings::selected_by(context, pods, &selector) {
            None => match full_domains::blocking_domain(case, spread, key) {
                Some(value) => Scoping::WouldStall(format!("{}={value}", spread.topology_key)),
                None => Scoping::Possible { wider_by },
            },
            Some(sibling) => Scoping::Unsafe(
                format!(
                    "the spread over {} also counts {} and cannot be scoped to a revision",
                    spread.topology_key,
                    sibling.title()
                ),
                "If it is meant for this workload alone, select on a label that the other lacks.".to_owned(),
            ),
        };
    }
    // Counts cannot be split as terms can: two constraints on one key are not the same as one on their sum.
    Scoping::Unsafe(
        format!(
            "the spread over {} also counts other workloads and cannot be scoped to a revision",
            spread.topology_key
        ),
        format!("If it is meant for this workload alone, add {} to its labelSelector.", Selector(wider_by)),
    )
}

fn names_key_itself(what: &str, key: &str) -> Scoping {
    Scoping::Unsafe(
        format!("the {what} names {key} itself and cannot take it as a label key"),
        format!("Remove {key} from its labelSelector and mismatchLabelKeys."),
    )
}

fn wider_by(selector: &Selector, pods: Pods) -> Vec<Requirement> {
    pods.own_selector().0.into_iter().filter(|own| !selector.implies(own)).collect()
}

/// Copies of a term that together select all that it did, but for the workload's own pods.
fn unscoped_copies(
    written: &Value,
    term: &PodAffinityTerm,
    wider_by: &[Requirement],
    namespace: &str,
) -> Vec<Value> {
    let without = |own: &Requirement| {
        narrowed(written, "labelSelector", term.label_selector.as_ref(), vec![own.negated()])
    };
    let mut copies: Vec<_> = wider_by.iter().map(without).collect();
    let others: Vec<_> = term.namespaces.iter().filter(|other| *other != namespace).collect();
    if term.namespace_selector.is_some() || !others.is_empty() {
        let mut copy = match &term.namespace_selector {
            Some(selector) => {
                narrowed(written, "namespaceSelector", Some(selector), elsewhere(selector, namespace))
            }
            None => without_nulls(written),
        };
        copy["namespaces"] = json!(others);
        copies.push(copy);
    }
    copies
}

/// Kubernetes 1.34's scheduler also tries such a selector on an empty set of labels, which `NotIn` alone would match.
fn elsewhere(selector: &Selector, namespace: &str) -> Vec<Requirement> {
    let mut requirements = vec![Requirement::new(NAMESPACE_NAME_LABEL, Operator::NotIn, namespace)];
    if selector.matches(&Labels::default()) {
        requirements.push(Requirement::exists(NAMESPACE_NAME_LABEL));
    }
    requirements
}

/// A copy of a term, with more requirements in one of its selectors.
fn narrowed(written: &Value, field: &str, selector: Option<&Selector>, more: Vec<Requirement>) -> Value {
    let mut copy = without_nulls(written);
    copy[field] =
        json!(Selector(selector.iter().flat_map(|selector| selector.0.clone()).chain(more).collect()));
    copy
}
