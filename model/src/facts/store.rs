//! The tables of facts, and the changes to them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use placegate_yunikorn::{Loads, QueueConfigs};
use smol_str::SmolStr;

use super::applications::Applications;
use super::indexes::Indexes;
use super::table::{Coverage, Shelf, Table, Totals};
use super::usage::Sums;
use crate::fact::{Fact, Slim};
use crate::kind::Kind;
use crate::lookup::{Lookup, Target};
use crate::object::Watch;
use crate::plan::LazyPlan;
use crate::supplies::Supplies;

/// The objects that rules consult. A method that changes them tells whether anything that rules read changed.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub(super) tables: imbl::OrdMap<Kind, Table>,
    pub(super) indexes: Indexes,
    pub(super) applications: Applications,
    /// By namespace. Every version of the facts shares them.
    pub(super) ledgers: imbl::OrdMap<SmolStr, Arc<Mutex<Sums>>>,
    /// The namespace of the YuniKorn that places them.
    pub(super) yunikorn: Option<Arc<str>>,
    /// What each namespace takes of its share, in bytes.
    held: Totals,
    /// A kind for each watch that is down. Some kinds have several.
    stale: Vec<Kind>,
    /// An autoscaler that restarts takes its traces away for a while, so a watch remembers them.
    pub(super) has_seen_node_autoscaler: bool,
    /// Whether watches keep them current, as opposed to a file that may be of any age.
    pub is_watched: bool,
    /// The reads that were tried for one review, and failed.
    pub failed_reads: Vec<Lookup>,
    /// The queue of each pod, by `namespace/name`, where the scheduler itself has been asked.
    pub real_queues: Option<Arc<HashMap<String, String>>>,
    /// The queues' totals as the gate has published them, for a reader who may not see every pod.
    pub published_loads: Option<Arc<Loads>>,
    /// What pods can name. Only commands know of it.
    pub supplies: Option<Arc<Supplies>>,
    /// What all workloads will take once they run. Only commands know of it, and a change to a node drops it.
    pub plan: Option<Arc<LazyPlan>>,
}

impl Facts {
    /// Adds an object, or replaces the one of its name. It says nothing of the others of its kind.
    pub fn insert(&mut self, fact: Fact) -> bool {
        let before = self.entry(fact.kind(), fact.namespace(), fact.name()).cloned();
        let held = self.held.of(fact.namespace()) - before.as_ref().map_or(0, |before| before.0.weight);
        self.change([before.as_ref(), Some(&fact.beside(held)).filter(|fact| fact.0.slim.is_some())])
    }

    /// Adds an object from a list that has every object of that kind in that namespace, as a test's facts do.
    pub fn insert_listed(&mut self, fact: Fact) -> bool {
        self.mark_complete(&Lookup::within(fact.kind(), fact.namespace()));
        self.insert(fact)
    }

    /// Forgets an object. The namespace is ignored for a cluster-wide kind.
    pub fn remove(&mut self, kind: Kind, namespace: &str, name: &str) -> bool {
        self.change([self.entry(kind, namespace, name).cloned().as_ref(), None])
    }

    /// Forgets every object of a kind, and that they were known.
    pub fn forget(&mut self, kind: Kind) -> bool {
        self.replace(&Lookup::everywhere(kind), Vec::new());
        self.stale.retain(|stale| *stale != kind);
        self.tables.remove(&kind).is_some()
    }

    /// Takes `found` as the answer to a lookup: what it does not hold is gone.
    pub fn replace(&mut self, lookup: &Lookup, found: Vec<Fact>) -> bool {
        let table = self.tables.get(&lookup.kind).cloned().unwrap_or_default();
        let known = found.iter().map(|fact| (fact.namespace(), fact.name()));
        let kept: HashSet<_> =
            known.filter(|(namespace, name)| table.get(namespace, name).is_some()).collect();
        let mut changed = lookup.target == Target::All && self.mark_complete(lookup);
        for (namespace, shelf) in &table.shelves {
            if lookup.namespace.as_deref().is_some_and(|only| only != namespace) {
                continue;
            }
            let covered: Vec<&str> = match &lookup.target {
                Target::Name(name) => vec![name],
                Target::All => shelf.iter().map(Fact::name).collect(),
            };
            for name in covered.into_iter().filter(|name| !kept.contains(&(namespace, name))) {
                changed |= self.remove(lookup.kind, namespace, name);
            }
        }
        found.into_iter().fold(changed, |changed, fact| self.insert(fact) | changed)
    }

    /// Takes the objects of one kind from later facts, as when a watch has caught up. Whole objects stay.
    pub fn catch_up(&mut self, kind: Kind, later: &Self) -> bool {
        use imbl::ordmap::DiffItem::{Add, Remove, Update};
        let [own, theirs] = [&*self, later].map(|facts| facts.tables.get(&kind).cloned().unwrap_or_default());
        let mut changed = theirs.is_complete && self.mark_complete(&Lookup::everywhere(kind));
        let none = Shelf::default();
        // The maps share what has not changed, so this costs as much as the changes do.
        for difference in own.shelves.diff(&theirs.shelves) {
            let (before, after) = match difference {
                Add(_, after) => (&none, after),
                Remove(_, before) => (before, &none),
                Update { old: (_, before), new: (_, after) } => (before, after),
            };
            for states in before.changes(after).filter(|[old, _]| old.is_none_or(|old| old.0.whole.is_none()))
            {
                changed |= self.change(states);
            }
        }
        changed
    }

    /// Records that every object which the lookup covers is known. A kind that is only followed by name never is.
    pub fn mark_complete(&mut self, Lookup { kind, namespace, .. }: &Lookup) -> bool {
        let is_listed = matches!(kind.watch(), Watch::All | Watch::Fields(_));
        if !is_listed || self.coverage(*kind, namespace.as_deref()) == Coverage::All {
            return false;
        }
        let table = self.tables.entry(*kind).or_default();
        match namespace {
            Some(namespace) => drop(table.complete_in.insert(namespace.as_str().into())),
            None => table.is_complete = true,
        }
        true
    }

    /// How much is known of a kind, in one namespace or in the whole cluster.
    pub fn coverage(&self, kind: Kind, namespace: Option<&str>) -> Coverage {
        let namespace = namespace.filter(|_| kind.api().namespaced);
        self.tables.get(&kind).map_or(Coverage::Unknown, |table| table.coverage(namespace))
    }

    /// Records that one watch of a kind has gone down, or is up again.
    pub fn set_stale(&mut self, kind: Kind, is_stale: bool) -> bool {
        match self.stale.iter().position(|stale| *stale == kind) {
            _ if is_stale => self.stale.push(kind),
            Some(position) => drop(self.stale.swap_remove(position)),
            None => return false,
        }
        true
    }

    /// Whether what is held of a kind may be out of date.
    pub fn is_stale(&self, kind: Kind) -> bool {
        self.stale.contains(&kind)
    }

    /// Whether a namespace has objects of a kind that there was no room to keep.
    pub fn has_left_out(&self, kind: Kind, namespace: &str) -> bool {
        self.tables.get(&kind).is_some_and(|table| table.left_out.of(namespace) > 0)
    }

    pub fn set_queue_configs(&mut self, configs: QueueConfigs) {
        self.indexes.queue_configs = configs;
    }

    pub(super) fn entry(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Fact> {
        self.tables.get(&kind)?.get(scope(kind, namespace), name)
    }

    /// `states` are an object as it is held, and as it shall be.
    fn change(&mut self, states @ [before, after]: [Option<&Fact>; 2]) -> bool {
        let Some(fact) = after.or(before).filter(|_| before != after) else { return false };
        let (kind, namespace) = (fact.kind(), fact.namespace());
        self.has_seen_node_autoscaler = self.is_watched && self.shows_node_autoscaler();
        self.plan.take_if(|_| kind == Kind::Node);
        self.held.shift(namespace, states.map(|fact| fact.map_or(0, |fact| fact.0.weight)));
        let ground = (kind == Kind::ConfigMap).then(|| self.ground_of_placements());
        self.indexes.update(fact, states);
        self.update_application(states, self.is_watched.then(Timestamp::now));
        let table = self.tables.entry(kind).or_default();
        let is_left_out = |fact: &Fact| matches!(fact.0.slim, Some(Slim::LeftOut));
        table.left_out.shift(namespace, states.map(|fact| fact.is_some_and(is_left_out).into()));
        table.set(namespace, fact.name(), after);
        if kind == Kind::ResourceQuota {
            self.keep_ledger(namespace);
        }
        if let Some(home) =
            ground.filter(|ground| *ground != self.ground_of_placements()).and(self.yunikorn.clone())
        {
            self.follow_yunikorn(&home);
        }
        true
    }
}

/// The namespace under which a table holds an object.
pub(super) fn scope(kind: Kind, namespace: &str) -> &str {
    if kind.api().namespaced { namespace } else { "" }
}
