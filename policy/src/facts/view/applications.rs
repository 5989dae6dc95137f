//! YuniKorn's applications, and the reads across all namespaces that its queues call for.

use std::sync::LazyLock;

use placegate_model::{Account, ApplicationRecord, Coverage, Kind, Lookup, NamedPod, Workload};
use placegate_yunikorn::{LiveQueues, Load, Loads};

use super::View;

impl<'a> View<'a> {
    pub(crate) fn application(self, id: &str) -> Option<&'a ApplicationRecord> {
        self.list(Lookup::everywhere(Kind::Pod));
        self.facts.application(id)
    }

    /// Those whose ids begin with this text. No refusal may rest on them.
    pub(crate) fn applications<'p>(
        self,
        prefix: &'p str,
    ) -> impl Iterator<Item = (&'a str, &'a ApplicationRecord)> + use<'a, 'p> {
        self.facts.applications(prefix)
    }

    /// That of a known pod, with its id. No refusal may rest on it.
    pub(crate) fn application_of(
        self,
        (namespace, name, pod): NamedPod,
    ) -> Option<(&'a str, &'a ApplicationRecord)> {
        self.facts.application_of(namespace, name, pod)
    }

    /// The queues that the applications of the YuniKorn in this namespace keep in being.
    pub(crate) fn live_queues(self, namespace: &str) -> &'a LiveQueues {
        static NONE: LazyLock<LiveQueues> = LazyLock::new(LiveQueues::default);
        self.list(Lookup::everywhere(Kind::Pod));
        if self.facts.followed_yunikorn() == Some(namespace) { self.facts.live_queues() } else { &NONE }
    }

    /// No refusal may rest on them.
    pub(crate) fn queue_totals(self) -> impl Iterator<Item = (&'a Account, Load)> {
        self.facts.queue_totals()
    }

    pub(crate) fn published_loads(self) -> Option<&'a Loads> {
        self.facts.published_loads.as_deref()
    }

    pub(crate) fn knows_all_pods(self) -> bool {
        self.facts.coverage(Kind::Pod, None) == Coverage::All
    }

    pub(crate) fn all_pods(self) -> impl Iterator<Item = NamedPod<'a>> {
        self.facts.everywhere()
    }

    /// The known workloads that stand for pods of their own. No refusal may rest on them.
    pub(crate) fn all_workloads(self) -> impl Iterator<Item = Workload<'static>> {
        let kinds = self.kinds.all().filter(|kind| kind.is_workload() && *kind != Kind::Pod);
        kinds
            .flat_map(move |kind| self.facts.all_workloads(kind))
            .filter_map(|(.., stored)| stored.read_without_keeping())
    }

    pub(crate) fn knows_real_queues(self) -> bool {
        self.facts.real_queues.is_some()
    }

    /// Where the scheduler itself says that a pod is.
    pub(crate) fn real_queue(self, namespace: &str, pod: &str) -> Option<&'a str> {
        self.facts.real_queues.as_ref()?.get(&format!("{namespace}/{pod}")).map(String::as_str)
    }
}
