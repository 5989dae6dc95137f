//! The known objects of one kind, and how far that knowledge goes.

use std::collections::BTreeMap;

use imbl::{OrdMap, OrdSet};
use smol_str::SmolStr;

use super::sorted::Sorted;
use crate::fact::Fact;

/// How many of a kind's objects are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Unknown,
    /// There may be others.
    Some,
    /// One that is not known does not exist.
    All,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// By namespace. Cluster-wide objects stand under the empty one.
    pub(super) shelves: OrdMap<SmolStr, Shelf>,
    pub(super) is_complete: bool,
    /// The namespaces of which every object is known, though not every object elsewhere is.
    pub(super) complete_in: OrdSet<SmolStr>,
    /// How many objects of each namespace there was no room to keep.
    pub(super) left_out: Totals,
}

/// The objects of one kind in one namespace, by name.
pub(super) type Shelf = Sorted<Fact>;

impl Shelf {
    /// Each object that differs, by name: as it is here, and as it is later. It costs as much as the changes do.
    pub(super) fn changes<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = [Option<&'a Fact>; 2]> {
        let mut changes = BTreeMap::<_, [Option<&Fact>; 2]>::new();
        for (side, facts) in Self::unshared([self, later]).into_iter().enumerate() {
            for fact in facts {
                changes.entry(fact.name()).or_default()[side] = Some(fact);
            }
        }
        changes.into_values().filter(|[before, after]| before != after)
    }
}

impl PartialEq for Shelf {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = Self::unshared([self, other]);
        own == others
    }
}

/// An amount for each namespace that has any.
#[derive(Clone, Debug, Default)]
pub(super) struct Totals(OrdMap<SmolStr, usize>);

impl Totals {
    pub(super) fn of(&self, namespace: &str) -> usize {
        self.0.get(namespace).copied().unwrap_or(0)
    }

    pub(super) fn shift(&mut self, namespace: &str, [before, after]: [usize; 2]) {
        match self.of(namespace) + after - before {
            _ if before == after => {}
            0 => drop(self.0.remove(namespace)),
            total => drop(self.0.insert(namespace.into(), total)),
        }
    }
}

impl Table {
    pub(super) fn get(&self, namespace: &str, name: &str) -> Option<&Fact> {
        self.shelves.get(namespace)?.get(|fact| fact.name().cmp(name))
    }

    pub(super) fn within(&self, namespace: &str) -> impl Iterator<Item = &Fact> + use<'_> {
        self.shelves.get(namespace).into_iter().flat_map(Shelf::iter)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.shelves.values().flat_map(Shelf::iter)
    }

    pub(super) fn set(&mut self, namespace: &str, name: &str, fact: Option<&Fact>) {
        let shelf = self.shelves.entry(namespace.into()).or_default();
        shelf.set(|known| known.name().cmp(name), fact.cloned());
        if shelf.is_empty() {
            self.shelves.remove(namespace);
        }
    }

    pub(super) fn coverage(&self, namespace: Option<&str>) -> Coverage {
        if namespace.is_some_and(|namespace| self.left_out.of(namespace) > 0) {
            return Coverage::Some;
        }
        if self.is_complete || namespace.is_some_and(|namespace| self.complete_in.contains(namespace)) {
            return Coverage::All;
        }
        let has_any =
            namespace.map_or(!self.shelves.is_empty(), |namespace| self.shelves.contains_key(namespace));
        if has_any { Coverage::Some } else { Coverage::Unknown }
    }
}
