//! Lists of the known workloads.

use placegate_k8s::Selector;
use placegate_model::{Decoded, Kind, Lookup, NamespaceUsage, StoredWorkload, Tie, Usage, Workload};

use super::View;
use crate::facts::work_limit::Work;

impl<'a> View<'a> {
    /// The known workloads of every namespace that run a pod on each node. Only warnings may rest on this.
    pub(crate) fn daemons(self) -> impl Iterator<Item = &'a Workload<'static>> + use<'a> {
        let kinds = self.kinds.all().filter(|kind| kind.runs_on_each_node());
        kinds
            .flat_map(move |kind| self.facts.all_workloads(kind))
            .filter_map(move |(.., stored)| self.decode(stored))
    }

    /// The known workloads of a namespace that stand for pods of their own. Bare pods are not among them.
    pub(crate) fn workloads(self, namespace: &str) -> Vec<&'a Workload<'static>> {
        self.kinds_with_templates()
            .flat_map(|kind| self.workloads_of(kind, namespace))
            .filter_map(|stored| self.decode(stored))
            .collect()
    }

    /// Those of them whose templates the selector may match.
    pub(crate) fn workloads_near(self, namespace: &str, selector: &Selector) -> Vec<&'a Workload<'static>> {
        self.kinds_with_templates().for_each(|kind| self.list(Lookup::within(kind, namespace)));
        self.facts
            .workloads_tied_by(namespace, &Tie::selected_by(selector).collect::<Vec<_>>())
            .filter(|(.., stored)| self.has_templates(stored.kind()))
            .filter_map(|(.., stored)| self.decode(stored))
            .collect()
    }

    /// The known workload of this one's kind and name. It costs no read.
    pub(crate) fn stored_as(self, own: &Workload) -> Option<&'a Workload<'static>> {
        self.decode(self.facts.workload(own.kind, &own.namespace, &own.meta.name)?)
    }

    /// What a namespace that has a quota uses. Only warnings may rest on this.
    pub(crate) fn usage_in(self, namespace: &str, of: impl Fn(&Workload) -> Usage) -> NamespaceUsage {
        self.kinds_with_templates().chain([Kind::Pod]).for_each(|kind| self.report_left_out(kind, namespace));
        self.facts
            .usage_in(namespace, |stored| stored.workload(&Decoded::default()).map(&of).unwrap_or_default())
    }

    /// The others that may have one of these ties to a workload, were it in `namespace`. Only warnings may rest on this.
    pub(crate) fn workloads_tied_to(
        self,
        own: &Workload,
        namespace: &str,
        ties: &[Tie],
    ) -> Vec<&'a Workload<'static>> {
        /// Reading a workload takes about this long, and another tenant decides how many there are.
        const STEPS_OF_A_STRANGER: usize = 100;
        if !self.is_quiet {
            self.kinds_with_templates().for_each(|kind| self.report_left_out(kind, &own.namespace));
        }
        self.facts
            .workloads_tied_by(namespace, ties)
            .filter(|(namespace, name, stored)| {
                (*namespace, stored.kind(), *name) != (&own.namespace, own.kind, &own.meta.name)
            })
            .filter(|(.., stored)| self.has_templates(stored.kind()))
            .filter(|(namespace, ..)| {
                *namespace == own.namespace
                    || self.can_afford(Work::Advice, STEPS_OF_A_STRANGER, "its neighbours")
            })
            .filter_map(|(.., stored)| self.decode(stored))
            .collect()
    }

    fn has_templates(self, kind: Kind) -> bool {
        self.kinds_with_templates().any(|known| known == kind)
    }

    fn kinds_with_templates(self) -> impl Iterator<Item = Kind> + use<'a> {
        self.kinds.all().filter(|kind| kind.is_workload() && !kind.is_opaque() && *kind != Kind::Pod)
    }

    /// The known workloads that run the template of this one.
    pub(crate) fn borrowers_of(self, lender: &Workload) -> Vec<&'a Workload<'static>> {
        let borrows = |stored: &&StoredWorkload| {
            stored
                .borrowed
                .as_ref()
                .is_some_and(|from| from.kind == Some(lender.kind) && from.name == lender.meta.name)
        };
        let kinds = self.kinds.all().filter(|kind| kind.borrows_from(lender.kind));
        let stored = kinds.flat_map(|kind| self.workloads_of(kind, &lender.namespace));
        stored.filter(borrows).filter_map(|stored| self.decode(stored)).collect()
    }

    /// The known workloads of a namespace that run a pod on each node.
    pub(crate) fn daemons_in(self, namespace: &str) -> Vec<&'a Workload<'static>> {
        let kinds = self.kinds.all().filter(|kind| kind.runs_on_each_node());
        kinds
            .flat_map(|kind| self.workloads_of(kind, namespace))
            .filter_map(|stored| self.decode(stored))
            .collect()
    }

    fn workloads_of(self, kind: Kind, namespace: &str) -> impl Iterator<Item = &'a StoredWorkload> + use<'a> {
        self.list(Lookup::within(kind, namespace));
        self.facts.workloads(kind, namespace).map(|(_, stored)| stored)
    }
}
