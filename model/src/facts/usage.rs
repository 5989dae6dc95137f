//! What a namespace uses of its quotas. The sums are kept, and each review adds only what has changed since the last.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use placegate_k8s::{Quantity, Release, Resources};

use super::store::{Facts, scope};
use super::table::Shelf;
use crate::fact::{Fact, Slim};
use crate::kind::Kind;
use crate::objects::{ResourceQuota, RunningPod};
use crate::stored::StoredWorkload;

/// What a workload counts as hangs on these too.
const GROUNDS: [Kind; 5] = [
    Kind::LimitRange,
    Kind::RuntimeClass,
    Kind::StorageClass,
    Kind::DeviceClass,
    Kind::ResourceClaimTemplate,
];

/// What some pods count as. Their number stands among the requests.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub requests: Resources,
    pub limits: Resources,
    /// The claims that are made for them, for volumes and for devices. A quota with a scope counts only pods.
    pub claims: Resources,
}

#[derive(Clone, Debug, Default)]
pub struct NamespaceUsage {
    pub of_pods: Usage,
    pub of_workloads: Usage,
}

/// One namespace's sums, with the objects that they were last taken from.
#[derive(Debug, Default)]
pub(super) struct Sums {
    grounds: ([Option<Shelf>; GROUNDS.len()], Option<Release>),
    counted: BTreeMap<Kind, Shelf>,
    usage: NamespaceUsage,
}

impl Usage {
    pub fn of_pod(mut requests: Resources, limits: Resources) -> Self {
        requests.insert("pods", Quantity::from_units(1));
        Self { requests, limits, claims: Resources::default() }
    }

    /// One that is terminating is about to give its share back.
    pub fn of_running(pod: &RunningPod) -> Self {
        if pod.is_terminating {
            Self::default()
        } else {
            Self::of_pod(pod.requests.clone(), pod.limits.clone())
        }
    }

    pub fn add(&mut self, each: &Self, count: u32) {
        self.combine(each, |own, each| own + each.times(count.into()));
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, Quantity::less);
    }

    fn combine(&mut self, other: &Self, combined: impl Fn(Quantity, Quantity) -> Quantity) {
        let Self { requests, limits, claims } = self;
        for (own, others) in [(requests, &other.requests), (limits, &other.limits), (claims, &other.claims)] {
            for (name, amount) in others.iter() {
                match combined(own.amount(name), *amount) {
                    Quantity::ZERO => own.retain(|known| known != name),
                    total => own.insert(name, total),
                }
            }
        }
    }
}

impl Facts {
    /// A namespace has a ledger for as long as it has a quota.
    pub(super) fn keep_ledger(&mut self, namespace: &str) {
        if self.within::<ResourceQuota>(namespace).next().is_some() {
            self.ledgers.entry(namespace.into()).or_default();
        } else {
            self.ledgers.remove(namespace);
        }
    }

    /// Nothing, in a namespace with no quota. `of_workload` may read only the workload, the release and the [`GROUNDS`].
    pub fn usage_in(
        &self,
        namespace: &str,
        of_workload: impl Fn(&StoredWorkload) -> Usage,
    ) -> NamespaceUsage {
        let objects = |kind| self.tables.get(&kind)?.shelves.get(scope(kind, namespace)).cloned();
        let Some(ledger) = self.ledgers.get(namespace) else { return NamespaceUsage::default() };
        let mut kept = ledger.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken out, so that a panic leaves no half of a sum.
        let (mut sums, grounds) = (std::mem::take(&mut *kept), (GROUNDS.map(objects), self.release()));
        if sums.grounds != grounds {
            sums = Sums { grounds, ..Sums::default() };
        }
        let kinds = self.tables.keys().chain(sums.counted.keys()).copied().filter(|kind| kind.is_workload());
        for kind in kinds.collect::<BTreeSet<_>>() {
            let total =
                if kind == Kind::Pod { &mut sums.usage.of_pods } else { &mut sums.usage.of_workloads };
            let usage = |fact: &Fact| match &fact.0.slim {
                Some(Slim::Pod(pod)) => Usage::of_running(pod),
                Some(Slim::Workload(stored)) => of_workload(stored),
                _ => Usage::default(),
            };
            let [before, now] = [sums.counted.remove(&kind), objects(kind)].map(Option::unwrap_or_default);
            for [old, new] in before.changes(&now) {
                if let Some(old) = old {
                    total.subtract(&usage(old));
                }
                if let Some(new) = new {
                    total.add(&usage(new), 1);
                }
            }
            sums.counted.extend((!now.is_empty()).then_some((kind, now)));
        }
        *kept = sums;
        kept.usage.clone()
    }
}
