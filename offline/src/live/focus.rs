//! What a command about one namespace leaves unread of the others.

use placegate_model::Kind;
use placegate_policy::ApiKind;

use super::Live;

pub(super) struct Focus {
    namespace: String,
    /// The kinds that are listed only there.
    is_confined: fn(Kind) -> bool,
}

impl Live {
    pub fn with_pods_only_in(self, namespace: Option<String>) -> Self {
        let focus = namespace.map(|namespace| Focus { namespace, is_confined: |kind| kind == Kind::Pod });
        Self { focus, ..self }
    }

    /// Reads what can keep this namespace's pods from running. What runs elsewhere matters only to a pod with no node,
    /// and even then the many ReplicaSets and Jobs say nothing that their pods do not.
    pub fn for_causes_in(self, namespace: &str) -> Self {
        let mut waiting = 0_usize;
        let probe = self.list_selected(Kind::Pod.api(), namespace, "spec.nodeName=", |_| waiting += 1);
        let is_confined: fn(Kind) -> bool = if waiting == 0 {
            Kind::is_workload
        } else {
            |kind| matches!(kind, Kind::ReplicaSet | Kind::Job)
        };
        Self { focus: probe.is_ok().then(|| Focus { namespace: namespace.to_owned(), is_confined }), ..self }
    }

    /// The only namespace in which a kind is listed, if there is one.
    pub(crate) fn confinement(&self, kind: ApiKind) -> Option<&str> {
        let Focus { namespace, is_confined } = self.focus.as_ref()?;
        Kind::built_in(kind.group, kind.kind).is_some_and(is_confined).then_some(namespace)
    }
}
