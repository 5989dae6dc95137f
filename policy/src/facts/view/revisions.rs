//! A workload's revisions and siblings, and the second opinion on a stored workload.

use placegate_k8s::Selector;
use placegate_model::objects::RunningPod;
use placegate_model::{Kind, Tie, Workload};

use super::View;
use crate::facts::read_log::ReadLog;

impl<'a> View<'a> {
    /// One running pod of each revision. No refusal may rest on them.
    pub(crate) fn revisions_of(self, kind: Kind, namespace: &str, name: &str) -> Vec<&'a RunningPod> {
        self.facts.revisions_of(kind, namespace, name)
    }

    /// A known workload of a namespace that has another name, and pods that the selector matches.
    pub(crate) fn sibling_selected_by(
        self,
        namespace: &str,
        own: &str,
        selector: &Selector,
    ) -> Option<&'a Workload<'static>> {
        self.facts
            .workloads_tied_by(namespace, &Tie::selected_by(selector).collect::<Vec<_>>())
            .filter(|(_, name, stored)| *name != own && stored.kind() != Kind::ReplicaSet)
            .filter_map(|(.., stored)| self.decode(stored))
            .find(|other| other.pod_sets.iter().any(|set| set.count > 0 && selector.matches(set.labels())))
    }

    /// The same facts, with a budget of their own. The reads and gaps that it records are not this review's.
    pub(crate) fn on_read_log(self, read_log: &'a ReadLog) -> Self {
        Self { read_log, ..self }
    }
}
