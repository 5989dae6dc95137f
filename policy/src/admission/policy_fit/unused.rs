//! Entries of the policy whose `match` fits nothing in the cluster, as after a typing mistake or a renaming.

use placegate_k8s::Truth;
use placegate_model::objects::Namespace;
use placegate_model::{Coverage, Kind, NamedPod};

use super::{TOO_MANY, knows_workloads, within};
use crate::config::{Match, Spec};
use crate::context::Context;
use crate::facts::{SUPPLY_THEM, Work};
use crate::findings::{Code, Finding};
use crate::identity::Author;
use crate::pods::Pods;

const STEPS_TO_READ: usize = 8;

/// A match, with its path in the policy.
type Entry<'a> = (String, &'a Match);

pub(super) fn judge(context: &Context) -> Vec<Finding> {
    let (homeless, mut named): (Vec<_>, Vec<_>) =
        matches_of(&context.policy.spec).into_iter().partition(|(_, one)| has_no_namespace(context, one));
    named.retain(|(_, one)| names_lasting_workloads(one));
    let finding = |(path, _): Entry, lacking: &str| {
        let message = format!("{path} matches no {lacking} in the cluster");
        let help = "Correct it or remove the entry, unless what it is meant for is yet to be applied.";
        Finding::new(Code::PolicyUnused, path, message, help)
    };
    let unmatched = unmatched(context, named).into_iter().map(|entry| finding(entry, "workload"));
    homeless.into_iter().map(|entry| finding(entry, "namespace")).chain(unmatched).collect()
}

fn matches_of(spec: &Spec) -> Vec<Entry<'_>> {
    let members = spec.yunikorn.iter().flat_map(|section| &section.members);
    let lists: [(&str, &str, Vec<&Match>); 6] = [
        ("overrides", ".match", spec.overrides.iter().map(|entry| &entry.applies_to).collect()),
        ("exceptions", ".match", spec.exceptions.iter().map(|entry| &entry.applies_to).collect()),
        ("priority", ".match", spec.priority.iter().map(|entry| &entry.applies_to).collect()),
        ("placement.pins", ".match", spec.placement.pins.iter().map(|entry| &entry.applies_to).collect()),
        ("yunikorn.members", ".match", members.map(|entry| &entry.applies_to).collect()),
        ("acme.holders", "", spec.acme.holders.iter().collect()),
    ];
    let mut all = Vec::new();
    for (list, field, matches) in lists {
        all.extend(
            matches.into_iter().enumerate().map(|(index, one)| (format!("spec.{list}[{index}]{field}"), one)),
        );
    }
    all
}

/// A match of whole namespaces is of use even while they are empty, and pods and Jobs come and go.
fn names_lasting_workloads(applies_to: &Match) -> bool {
    let is_short_lived = |kind: &String| [Kind::Pod.name(), Kind::Job.name()].contains(&kind.as_str());
    (applies_to.names.is_some() || applies_to.pod_selector.is_some())
        && !applies_to.kinds.iter().flatten().any(is_short_lived)
}

fn has_no_namespace(context: &Context, applies_to: &Match) -> bool {
    let fits = |(name, namespace): (&str, &Namespace)| {
        applies_to.namespaces.as_ref().is_none_or(|globs| globs.matches(name))
            && applies_to
                .namespace_selector
                .as_ref()
                .is_none_or(|selector| selector.0.matches(&namespace.labels))
    };
    let is_limited = applies_to.namespaces.is_some() || applies_to.namespace_selector.is_some();
    // A few Namespace manifests beside a policy are no list of them all.
    is_limited
        && knows_workloads(context)
        && context.view.coverage(Kind::Namespace, "") == Coverage::All
        && !context.view.each("").any(fits)
}

/// Those of the entries that are shown to match no workload and no running pod.
fn unmatched<'a>(context: &Context, mut entries: Vec<Entry<'a>>) -> Vec<Entry<'a>> {
    let view = context.view;
    if !entries.is_empty() && !knows_workloads(context) {
        let reason = "whether the policy's entries match anything, since the workloads are not known";
        view.gap(reason.to_owned(), Some(SUPPLY_THEM), false);
        return Vec::new();
    }
    let mut workloads = view.all_workloads();
    while !entries.is_empty()
        && let Some(workload) = workloads.next()
    {
        if !view.spend(Work::Search, STEPS_TO_READ + entries.len() / STEPS_TO_READ) {
            view.not_checked(TOO_MANY);
            return Vec::new();
        }
        let author = Author::itself(&workload);
        within(context, context.policy, &workload.namespace, |context| {
            for pods in Pods::each_of(&workload, &author) {
                entries.retain(|(_, one)| one.matches(context, pods) == Truth::No);
            }
        });
    }
    entries.retain(|(_, one)| !view.all_pods().any(|pod| may_match_a_pod(one, pod)));
    entries
}

/// For pods that stand for themselves, such as those of an operator that the gate does not know.
fn may_match_a_pod(applies_to: &Match, (namespace, name, pod): NamedPod) -> bool {
    let stem = name.rsplit_once('-').map_or(name, |(stem, _)| stem);
    applies_to.kinds.is_none()
        && applies_to.namespaces.as_ref().is_none_or(|globs| globs.matches(namespace))
        && applies_to.names.as_ref().is_none_or(|globs| globs.matches(name) || globs.matches(stem))
        && applies_to.pod_selector.as_ref().is_none_or(|selector| selector.0.matches(&pod.labels))
}
