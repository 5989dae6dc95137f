//! What a command about one namespace leaves unread of the others.

use placegate_model::Kind;
use placegate_policy::ApiKind;

use super::Live;

pub(super) struct Focus {
    pub(super) namespace: String,
    unread: Unread,
}

#[derive(Clone, Copy)]
enum Unread {
    Pods,
    /// Those that have no pods, which most have not.
    IdleReplicaSets,
    Workloads,
}

/// Which objects of a kind are read outside the namespace.
#[derive(PartialEq)]
pub(super) enum Elsewhere {
    Nothing,
    /// Those that a field selector picks. The rest bear on nothing.
    Only(&'static str),
}

impl Live {
    pub fn with_pods_only_in(self, namespace: Option<String>) -> Self {
        Self { focus: namespace.map(|namespace| Focus { namespace, unread: Unread::Pods }), ..self }
    }

    /// Reads what can keep this namespace's pods from running. What runs elsewhere matters only to a pod with no node.
    pub fn for_causes_in(self, namespace: &str) -> Self {
        let mut is_one_waiting = false;
        let probe =
            self.list_selected(Kind::Pod.api(), namespace, "spec.nodeName=", |_| is_one_waiting = true);
        let unread =
            if is_one_waiting || probe.is_err() { Unread::IdleReplicaSets } else { Unread::Workloads };
        Self { focus: Some(Focus { namespace: namespace.to_owned(), unread }), ..self }
    }

    /// The only namespace in which a kind is listed, if there is one.
    pub(crate) fn confinement(&self, kind: ApiKind) -> Option<&str> {
        let focus = self.focus.as_ref()?;
        (focus.elsewhere(kind)? == Elsewhere::Nothing).then_some(&focus.namespace)
    }
}

impl Focus {
    /// `None` if all are read.
    pub(super) fn elsewhere(&self, kind: ApiKind) -> Option<Elsewhere> {
        match (self.unread, Kind::built_in(kind.group, kind.kind)?) {
            (Unread::Pods, Kind::Pod) => Some(Elsewhere::Nothing),
            (Unread::IdleReplicaSets, Kind::ReplicaSet) => Some(Elsewhere::Only("status.replicas!=0")),
            (Unread::Workloads, kind) if kind.is_workload() => Some(Elsewhere::Nothing),
            _ => None,
        }
    }
}
