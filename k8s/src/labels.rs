//! Labels and annotations. A large cluster holds tens of thousands of small sets, so each is one text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;

/// Up to this many are gone through in turn, since most keys differ in length, which is cheaper to compare than order.
const FEW: usize = 16;

/// Keys are most of a set's text, and most sets have several of these, which are therefore not written out.
const USUAL_KEYS: [&str; 24] = [
    "app.kubernetes.io/component",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/managed-by",
    "app.kubernetes.io/name",
    "app.kubernetes.io/part-of",
    "app.kubernetes.io/version",
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "controller-revision-hash",
    "helm.sh/chart",
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "node.kubernetes.io/instance-type",
    "pod-template-hash",
    "statefulset.kubernetes.io/pod-name",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
    "yunikorn.apache.org/app-id",
    "yunikorn.apache.org/queue",
];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    /// Each key and then its value, in the order of the keys.
    text: Box<str>,
    entries: Box<[Entry]>,
}

/// An entry begins in the text where the one before it ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Entry {
    /// The key's length, or below zero its number among the usual ones.
    key: i32,
    end: u32,
}

impl Entry {
    fn usual_key(self) -> Option<&'static str> {
        (self.key < 0).then(|| USUAL_KEYS[self.key.unsigned_abs() as usize - 1])
    }

    fn key_length(self) -> usize {
        self.usual_key().map_or(self.key.unsigned_abs() as usize, str::len)
    }
}

impl Labels {
    fn at(&self, position: usize) -> (&str, &str) {
        let (entry, start) =
            (self.entries[position], self.entries[..position].last().map_or(0, |before| before.end));
        let text = &self.text[start as usize..entry.end as usize];
        entry.usual_key().map_or_else(|| text.split_at(entry.key_length()), |key| (key, text))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        let (mut low, mut high) = (0, self.len());
        while high - low > FEW {
            let middle = low.midpoint(high);
            (low, high) = if key < self.at(middle).0 { (low, middle) } else { (middle, high) };
        }
        let as_long = (low..high).filter(|position| self.entries[*position].key_length() == key.len());
        as_long.map(|position| self.at(position)).find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    pub fn contains(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        (0..self.len()).map(|position| self.at(position))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// It writes the whole text again, so collect many at once.
    pub fn insert(&mut self, key: &str, value: &str) {
        *self = self.iter().filter(|(own, _)| *own != key).chain([(key, value)]).collect();
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        *self = self.iter().filter(|(key, _)| keep(key)).collect();
    }

    fn of(pairs: &mut [(&str, &str)]) -> Self {
        pairs.sort_by_key(|(key, _)| *key);
        let usual =
            |key: &str| (1..).zip(USUAL_KEYS).find(|(_, usual)| *usual == key).map(|(number, _)| number);
        let numbers: SmallVec<[Option<i32>; FEW]> = pairs.iter().map(|(key, _)| usual(key)).collect();
        let parts = || {
            pairs
                .iter()
                .zip(&numbers)
                .map(|(&(key, value), number)| (number, number.map_or(key, |_| ""), value))
        };
        let mut text = String::with_capacity(parts().map(|(_, key, value)| key.len() + value.len()).sum());
        let entries = parts().map(|(number, key, value)| {
            text.push_str(key);
            let key = number.map_or_else(|| i32::try_from(key.len()).expect(BOUNDED), |number| -number);
            Entry { key, end: append(&mut text, value) }
        });
        Self { entries: entries.collect(), text: text.into() }
    }
}

const BOUNDED: &str = "every input is limited to far less than 2 GiB";

/// Gives the new length.
pub(crate) fn append(text: &mut String, part: &str) -> u32 {
    text.push_str(part);
    u32::try_from(text.len()).expect(BOUNDED)
}

impl<'a> FromIterator<(&'a str, &'a str)> for Labels {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(entries: I) -> Self {
        Self::of(&mut entries.into_iter().collect::<SmallVec<[_; FEW]>>())
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries)
    }
}

/// A `Cow` by itself never borrows.
#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Labels;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Labels, A::Error> {
        let mut entries = SmallVec::<[(Text, Text); FEW]>::new();
        while let Some(entry) = access.next_entry()? {
            entries.push(entry);
        }
        Ok(entries.iter().map(|(key, value)| (&*key.0, &*value.0)).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::Labels;

    proptest! {
        #[test]
        fn they_answer_as_a_map_does(
            mut map in prop::collection::btree_map("[abé]{0,3}|kubernetes.io/(os|arch|o)|helm.sh/chart", "[aé]{0,2}", 0..30),
            key in "[abé]{0,3}|kubernetes.io/(os|arch|o)|helm.sh/chart",
        ) {
            let mut labels: Labels = map.iter().rev().map(|(key, value)| (&**key, &**value)).collect();
            prop_assert_eq!(labels.value(&key), map.get(&key).map(String::as_str));
            labels.insert(&key, "new");
            map.insert(key, "new".to_owned());
            let written = serde_json::to_string(&labels).unwrap();
            prop_assert_eq!(serde_json::from_str::<BTreeMap<String, String>>(&written).unwrap(), map);
            prop_assert_eq!(serde_json::from_str::<Labels>(&written).unwrap(), labels);
        }
    }
}
