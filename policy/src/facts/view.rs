//! The only way to a fact. It records the read that would confirm each answer, and reports what is not known.

mod applications;
mod blueprints;
mod revisions;
mod running;
mod workloads;

use std::cell::OnceCell;

use placegate_k8s::{Labels, Release};
use placegate_model::objects::{AUTOSCALER_STATUS, Autoscaler, DisruptionBudget, Service};
use placegate_model::{
    Coverage, FactType, Facts, Kind, Kinds, Lookup, NodeIndex, StoredWorkload, Watch, Workload,
};
use placegate_yunikorn::{CONFIG_MAP_NAMES, QueueConfigs};
use serde_json::Value;

use crate::facts::read_log::{ReadLog, Traced};
use crate::facts::work_limit::Work;

pub(crate) const SUPPLY_IT: &str = "supply it with --facts or --live";
pub(crate) const SUPPLY_THEM: &str = "supply them with --facts or --live";

/// What is known of one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Known<T> {
    Is(T),
    Absent,
    Unknown,
}

impl<T> Known<T> {
    pub(crate) fn found(self) -> Option<T> {
        if let Self::Is(found) = self { Some(found) } else { None }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

/// A namespace is ignored for a cluster-wide kind.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    facts: &'a Facts,
    kinds: &'a Kinds,
    read_log: &'a ReadLog,
    is_quiet: bool,
    is_fresh: bool,
}

impl<'a> View<'a> {
    pub(crate) fn new(facts: &'a Facts, kinds: &'a Kinds, read_log: &'a ReadLog) -> Self {
        Self { facts, kinds, read_log, is_quiet: false, is_fresh: false }
    }

    /// A view that reports no gaps: for a second opinion, or for a caller that words the gap itself.
    pub(crate) fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// Runs `work` with steps of its own and reports nothing, so that its result is the same in any review.
    pub(crate) fn alone<T>(self, work: impl FnOnce(View) -> T) -> T {
        work(View::new(self.facts, self.kinds, &ReadLog::default()).quiet())
    }

    /// A view whose lists are brought up to date whatever the verdict, for what may have come in the same apply.
    /// That costs a round trip, so use it only on paths that ordinary pods do not take.
    pub(crate) fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    /// The facts with some change made, to see what the change would do.
    pub(crate) fn changed<T>(self, change: impl FnOnce(&mut Facts) -> T) -> Facts {
        let mut facts = self.facts.clone();
        change(&mut facts);
        facts
    }

    pub(crate) fn of_facts(self, facts: &'a Facts) -> Self {
        Self { facts, ..self }
    }

    pub(crate) fn read_log(self) -> &'a ReadLog {
        self.read_log
    }

    /// Runs `work`, whose reads are then no ground for a refusal.
    pub(crate) fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.read_log.apart(work)
    }

    /// Works a result out once. Each check that uses it rests on the facts that it was made from.
    pub(crate) fn once<T>(self, cell: &OnceCell<Traced<T>>, work: impl FnOnce() -> T) -> &T {
        self.read_log.once(cell, work)
    }

    /// Takes steps from the review's limit, and tells whether they were left.
    pub(crate) fn spend(self, work: Work, steps: usize) -> bool {
        if self.is_quiet { &self.read_log.second_limit } else { &self.read_log.limit }.spend(work, steps)
    }

    /// As [`spend`](Self::spend). If the steps are not left, `what` is reported as not checked.
    pub(crate) fn can_afford(self, work: Work, steps: usize, what: &str) -> bool {
        let is_left = self.spend(work, steps);
        if !is_left {
            self.not_checked(format!("{what}, since that would take too long"));
        }
        is_left
    }

    pub(crate) fn is_quiet(self) -> bool {
        self.is_quiet
    }

    /// Reports a check that could not be made, for a reason other than an unknown object.
    pub(crate) fn not_checked(self, reason: impl Into<String>) {
        self.gap(reason.into(), None, false);
    }

    /// `remedy` is for the command line. In a cluster, `tells_requester` makes the gap a warning too.
    pub(crate) fn gap(self, reason: String, remedy: Option<&'static str>, tells_requester: bool) {
        if !self.is_quiet {
            self.read_log.gap(reason, remedy, tells_requester);
        }
    }
}

/// Single objects.
impl<'a> View<'a> {
    /// An object that the workload names. One that is not held is read live, since a cache can lag.
    pub(crate) fn get<T: FactType>(self, namespace: &str, name: &str) -> Known<&'a T> {
        self.one(Lookup::one(T::KIND, namespace, name), self.facts.get(namespace, name))
    }

    /// As [`get`](Self::get), for a check that cannot do without the object, even if it is yet to be made.
    pub(crate) fn require<T: FactType>(self, namespace: &str, name: &str) -> Option<&'a T> {
        let known = self.get(namespace, name);
        if known.is_absent() {
            self.gap(
                format!("{} is not known", Lookup::one(T::KIND, namespace, name)),
                Some(SUPPLY_IT),
                false,
            );
        }
        known.found()
    }

    /// An object that may add to the answer if it happens to be known. It costs no read, and its lack is no gap.
    pub(crate) fn peek<T: FactType>(self, namespace: &str, name: &str) -> Option<&'a T> {
        self.rest_on(Lookup::one(T::KIND, namespace, name));
        self.facts.get(namespace, name)
    }

    pub(crate) fn workload(self, kind: Kind, namespace: &str, name: &str) -> Known<&'a StoredWorkload> {
        if kind.is_opaque() {
            return Known::Unknown;
        }
        self.one(Lookup::one(kind, namespace, name), self.facts.workload(kind, namespace, name))
    }

    /// The same, decoded. `None` also for one that has ended, or that a controller made from another.
    pub(crate) fn authored(self, kind: Kind, namespace: &str, name: &str) -> Option<&'a Workload<'static>> {
        self.decode(self.workload(kind, namespace, name).found()?)
    }

    pub(crate) fn decode(self, stored: &'a StoredWorkload) -> Option<&'a Workload<'static>> {
        stored.workload(&self.read_log.decoded)
    }

    /// A whole workload or ConfigMap, for the model that reads it. No cache holds these, so this is a live read.
    pub(crate) fn whole(self, kind: Kind, namespace: &str, name: &str) -> Option<&'a Value> {
        let (lookup, whole) = (Lookup::one(kind, namespace, name), self.facts.whole(kind, namespace, name));
        if whole.is_none() && !name.is_empty() {
            self.gap(format!("{lookup} is not known"), Some(SUPPLY_IT), false);
            self.read_log.need(lookup);
        }
        whole
    }

    fn one<T>(self, lookup: Lookup, found: Option<T>) -> Known<T> {
        if let Some(found) = found {
            self.rest_on(lookup);
            return Known::Is(found);
        }
        self.read_log.need(lookup.clone());
        // The inquiry reports a read that failed.
        if self.facts.failed_reads.contains(&lookup) {
            return Known::Unknown;
        }
        if self.facts.coverage(lookup.kind, lookup.namespace.as_deref()) == Coverage::All {
            self.rest_on(lookup);
            return Known::Absent;
        }
        self.gap(format!("{lookup} is not known"), Some(SUPPLY_IT), false);
        Known::Unknown
    }
}

/// Lists.
impl<'a> View<'a> {
    /// Those that happen to be known. There may be others, and that is no gap.
    pub(crate) fn each<T: FactType>(
        self,
        namespace: &str,
    ) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
        self.list(Lookup::within(T::KIND, namespace));
        self.facts.within(namespace)
    }

    /// Those that happen to be known, each with its namespace and name. Only warnings may rest on this.
    pub(crate) fn everywhere<T: FactType>(
        self,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a T)> + use<'a, T> {
        self.facts.everywhere()
    }

    /// Whether every object of a kind in a namespace is known. If not, that is a gap.
    pub(crate) fn knows_all(self, kind: Kind, namespace: &str) -> bool {
        let (coverage, plural) = (self.coverage(kind, namespace), kind.api().plural);
        match coverage {
            Coverage::All => self.list(Lookup::within(kind, namespace)),
            Coverage::Some if self.facts.has_left_out(kind, namespace) => {
                self.report_left_out(kind, namespace);
            }
            Coverage::Some => self.gap(format!("only some {plural} are known"), Some(SUPPLY_THEM), false),
            Coverage::Unknown => self.gap(format!("no {plural} known"), Some(SUPPLY_THEM), false),
        }
        coverage == Coverage::All
    }

    pub(crate) fn knows_any(self, kind: Kind) -> bool {
        self.facts.coverage(kind, None) != Coverage::Unknown
    }

    pub(crate) fn coverage(self, kind: Kind, namespace: &str) -> Coverage {
        self.facts.coverage(kind, Some(namespace))
    }

    /// The whole fleet; `None` if only a part is known. No nodes at all are a cluster that is yet to start.
    pub(crate) fn nodes(self) -> Option<&'a NodeIndex> {
        let nodes = self.facts.nodes();
        if nodes.is_empty() {
            self.gap("no nodes known".to_owned(), Some(SUPPLY_THEM), false);
            return None;
        }
        self.knows_all(Kind::Node, "").then_some(nodes)
    }

    /// The nodes that happen to be known.
    pub(crate) fn known_nodes(self) -> &'a NodeIndex {
        self.list(Lookup::everywhere(Kind::Node));
        self.facts.nodes()
    }

    pub(crate) fn autoscalers_of(self, workload: &Workload) -> Vec<&'a Autoscaler> {
        for kind in [Kind::HorizontalPodAutoscaler, Kind::ScaledObject] {
            self.list(Lookup::within(kind, &workload.namespace));
        }
        self.facts.autoscalers_of(workload.kind, &workload.namespace, &workload.meta.name)
    }

    /// The name of the Canary that is aimed at a workload.
    pub(crate) fn canary_of(self, kind: Kind, namespace: &str, name: &str) -> Option<&'a str> {
        self.list(Lookup::within(Kind::Canary, namespace));
        self.facts.canary_of(kind, namespace, name)
    }

    /// The known Services on an address pool that select these labels, by name.
    pub(crate) fn services_selecting(self, namespace: &str, labels: &Labels) -> Vec<(&'a str, &'a Service)> {
        self.list(Lookup::within(Kind::Service, namespace));
        self.facts.services_selecting(namespace, labels)
    }

    /// The known disruption budgets that select these labels, by name.
    pub(crate) fn budgets_selecting(
        self,
        namespace: &str,
        labels: &Labels,
    ) -> Vec<(&'a str, &'a DisruptionBudget)> {
        self.list(Lookup::within(Kind::DisruptionBudget, namespace));
        self.facts.budgets_selecting(namespace, labels)
    }

    fn list(self, lookup: Lookup) {
        if self.is_fresh {
            self.read_log.need(lookup.clone());
        }
        self.report_left_out(lookup.kind, lookup.namespace.as_deref().unwrap_or_default());
        self.rest_on(lookup);
    }

    fn report_left_out(self, kind: Kind, namespace: &str) {
        if self.facts.has_left_out(kind, namespace) {
            let reason =
                format!("some {}, which are too large or too many for the gate to keep", kind.api().plural);
            self.gap(reason, None, true);
        }
    }

    /// While a watch is down, whatever was taken from it is confirmed or reported, and not only for a refusal.
    fn rest_on(self, lookup: Lookup) {
        if self.facts.is_stale(lookup.kind) {
            let is_followed_by_name = matches!(lookup.kind.watch(), Watch::Names(_));
            self.read_log.need(if is_followed_by_name {
                lookup.clone()
            } else {
                Lookup::everywhere(lookup.kind)
            });
        }
        self.read_log.rest_on(lookup);
    }
}

/// The cluster as a whole.
impl<'a> View<'a> {
    pub(crate) fn release(self) -> Option<Release> {
        self.facts.release()
    }

    /// Whether watches keep the facts current.
    pub(crate) fn is_watched(self) -> bool {
        self.facts.is_watched
    }

    pub(crate) fn supplies(self) -> Option<&'a placegate_model::Supplies> {
        self.facts.supplies.as_deref()
    }

    pub(crate) fn shows_node_autoscaler(self) -> bool {
        self.rest_on(Lookup::one(Kind::ConfigMap, "kube-system", AUTOSCALER_STATUS));
        self.rest_on(Lookup::everywhere(Kind::KarpenterNodePool));
        self.facts.shows_node_autoscaler()
    }

    /// What YuniKorn is configured with, where it runs in this namespace.
    pub(crate) fn queue_configs(self, namespace: &str) -> &'a QueueConfigs {
        for name in CONFIG_MAP_NAMES {
            self.rest_on(Lookup::one(Kind::ConfigMap, namespace, name));
        }
        self.facts.queue_configs()
    }
}
