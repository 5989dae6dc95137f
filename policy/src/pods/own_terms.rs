//! Whether a pod's terms are about the pod's own kind.

use placegate_k8s::{PodAffinityTerm, Selector, SpreadConstraint, Truth};
use placegate_model::{Kind, Lifetime, POD_IDENTITY_LABELS, REVISION_LABELS};

use crate::context::Context;
use crate::pods::Pods;

const KNATIVE: &str = "serving.knative.dev/";

impl Pods<'_> {
    /// Whether the pod may match. A template lacks the revision label that its pods will have.
    pub(crate) fn may_be_selected_by(self, selector: &Selector) -> bool {
        let is_pending = |key: &str| self.revision_key() == Some(key) && !self.labels().contains(key);
        selector
            .0
            .iter()
            .all(|requirement| is_pending(&requirement.key) || requirement.matches(self.labels()))
    }

    /// Whether the pods may match, once their controller has added whatever labels it adds.
    pub(crate) fn may_be_sought_by(self, selector: &Selector) -> bool {
        let may_come = |key: &str| !self.is_pod() && !self.labels().contains(key) && self.may_gain(key);
        let name = Some(self.workload.meta.name.as_str()).filter(|name| !name.is_empty());
        selector.0.iter().all(|requirement| match &*requirement.key {
            key if !may_come(key) => requirement.matches(self.labels()),
            "job-name" | "batch.kubernetes.io/job-name" if self.workload.kind == Kind::Job => {
                name.is_none() || requirement.admits(name)
            }
            _ => true,
        })
    }

    /// Whether a label is one that the controller of such a workload sets.
    fn may_gain(self, key: &str) -> bool {
        if key.starts_with(KNATIVE) {
            self.labels().iter().any(|(own, _)| own.starts_with(KNATIVE))
        } else if is_set_by_a_job(key) {
            self.workload.lifetime != Lifetime::Service
        } else if POD_IDENTITY_LABELS.contains(&key) {
            self.set.revision_key.is_none() && !self.is_daemon()
        } else {
            REVISION_LABELS.contains(&key)
        }
    }

    /// The selector that one of these pods' terms holds against pods of other workloads and revisions. `None` if it
    /// is about their own revision alone.
    pub(crate) fn selector_for_others(self, term: &PodAffinityTerm) -> Option<Selector> {
        term.merged_selector(self.labels())
            .filter(|_| !term.match_label_keys.iter().any(|key| self.awaits(key)))
    }

    /// The same, for a spread.
    pub(crate) fn spread_selector_for_others(self, spread: &SpreadConstraint) -> Option<Selector> {
        spread
            .merged_selector(self.labels())
            .filter(|_| !spread.match_label_keys.iter().any(|key| self.awaits(key)))
    }

    fn awaits(self, key: &str) -> bool {
        !self.labels().contains(key) && is_set_by_a_controller(key)
    }

    /// Whether the selector is about a label that the template lacks and that a controller may give its pods.
    fn awaits_a_label_of(self, selector: &Selector) -> bool {
        REVISION_LABELS
            .iter()
            .chain(&POD_IDENTITY_LABELS)
            .any(|key| selector.mentions(key) && !self.labels().contains(key))
    }

    /// Whether the term covers the pod's own namespace.
    pub(crate) fn is_in_namespaces_of(self, context: &Context, term: &PodAffinityTerm) -> Truth {
        context.term_covers(term, self.namespace(), self.namespace())
    }

    /// Whether a spread constraint is sure to count the other pods of the revision. For spread, an empty
    /// selector counts nothing.
    pub(crate) fn spreads_own(self, constraint: &SpreadConstraint) -> bool {
        let selects = |selector: Selector| {
            !selector.0.is_empty() && selector.matches(self.labels()) && !self.awaits_a_label_of(&selector)
        };
        constraint.merged_selector(self.labels()).is_some_and(selects)
            && !names_one_pod(&constraint.match_label_keys)
    }

    /// Whether an affinity term is sure to be met by the workload's own pods, and by no others.
    pub(crate) fn seeks_only_own(self, term: &PodAffinityTerm) -> bool {
        let Some(selector) = term.merged_selector(self.labels()) else { return false };
        selector.matches(self.labels())
            && term.namespaces.is_empty()
            && term.namespace_selector.is_none()
            && !self.awaits_a_label_of(&selector)
            && !names_one_pod(&term.match_label_keys)
            && self.own_selector().0.iter().all(|own| selector.implies(own))
    }

    /// Whether an anti-affinity term is sure to keep two pods of one revision apart.
    pub(crate) fn repels_own(self, context: &Context, term: &PodAffinityTerm) -> bool {
        let is_of_the_revision = |key: &String| match self.revision_key() {
            Some(own) => key == own,
            None => {
                !self.is_pod()
                    && self.awaits(key)
                    && self.may_gain(key)
                    && !POD_IDENTITY_LABELS.contains(&key.as_str())
            }
        };
        let spares_own_revision = term.mismatch_label_keys.iter().any(is_of_the_revision);
        term.selects_own(self.labels())
            && !spares_own_revision
            && !term.label_selector.as_ref().is_some_and(|selector| self.awaits_a_label_of(selector))
            && !names_one_pod(&term.match_label_keys)
            && self.is_in_namespaces_of(context, term) == Truth::Yes
    }
}

/// The part of a selector that is about labels which a template shows.
pub(crate) fn as_written(selector: &Selector) -> Selector {
    Selector(
        selector.0.iter().filter(|requirement| !is_set_by_a_controller(&requirement.key)).cloned().collect(),
    )
}

fn is_set_by_a_controller(key: &str) -> bool {
    REVISION_LABELS.contains(&key)
        || POD_IDENTITY_LABELS.contains(&key)
        || is_set_by_a_job(key)
        || key.starts_with(KNATIVE)
}

fn is_set_by_a_job(key: &str) -> bool {
    ["job-name", "controller-uid"].contains(&key) || key.starts_with("batch.kubernetes.io/")
}

fn names_one_pod(keys: &[String]) -> bool {
    keys.iter().any(|key| POD_IDENTITY_LABELS.contains(&key.as_str()))
}
