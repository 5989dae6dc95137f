//! A string-keyed map kept as one sorted vector: a large cluster holds tens of thousands of small ones.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use smol_str::SmolStr;

use crate::quantity::Quantity;

pub type Resources = SortedMap<Quantity>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SortedMap<V>(Vec<(SmolStr, V)>);

impl<V> SortedMap<V> {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| known.as_str().cmp(key))
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        // Most maps are short, and most keys differ in length, which is cheaper to compare than their order.
        if self.0.len() <= 16 {
            return self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value);
        }
        self.position(key).ok().map(|index| &self.0[index].1)
    }

    pub fn contains(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn insert(&mut self, key: &str, value: V) {
        match self.position(key) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => {
                // Most have two or three entries, so the usual room to grow would be half of each.
                self.0.reserve_exact(usize::from(self.0.len() < 8));
                self.0.insert(index, (key.into(), value));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|(key, _)| keep(key));
        self.0.shrink_to_fit();
    }
}

impl Resources {
    pub fn amount(&self, name: &str) -> Quantity {
        self.get(name).copied().unwrap_or_default()
    }

    pub fn add(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            self.insert(name, self.amount(name) + *amount);
        }
    }

    pub fn raise_to(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            self.insert(name, self.amount(name).max(*amount));
        }
    }

    /// Takes from `defaults` each resource that is not named here.
    pub fn fill_from(&mut self, defaults: &Self) {
        for (name, amount) in defaults.iter() {
            if !self.contains(name) {
                self.insert(name, *amount);
            }
        }
    }
}

impl<V> Default for SortedMap<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Into<SmolStr>, V> FromIterator<(K, V)> for SortedMap<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries: Vec<(SmolStr, V)> =
            entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        Self(entries)
    }
}

impl<V: Serialize> Serialize for SortedMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for SortedMap<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

struct Entries<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for Entries<V> {
    type Value = SortedMap<V>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut entries: Vec<(SmolStr, V)> = Vec::with_capacity(access.size_hint().unwrap_or(0));
        while let Some(entry) = access.next_entry()? {
            entries.push(entry);
        }
        entries.shrink_to_fit();
        Ok(entries.into_iter().collect())
    }
}
