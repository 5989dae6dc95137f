//! What a folder or a Secret holds.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::certificate::{Certificate, Issued};
use crate::error::Damage;

/// The names of a certificate and its key.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) certificate: &'static str,
    pub(crate) key: &'static str,
}

pub(crate) const CA: Pair = Pair { certificate: "ca.crt", key: "ca.key" };
pub(crate) const LEAF: Pair = Pair { certificate: "tls.crt", key: "tls.key" };
pub(crate) const NEXT_CA: Pair = Pair { certificate: "next-ca.crt", key: "next-ca.key" };
pub(crate) const PREVIOUS_CA: &str = "previous-ca.crt";
pub(crate) const OVERLAP: &str = "overlap-seconds";
/// Three times the period in which a replica reads its store even when its watch is down.
pub const DEFAULT_OVERLAP: Duration = Duration::from_secs(30);

/// Every entry, in the order in which a folder writes them. The next CA goes last, so a promotion that is
/// cut short at any point can be run again.
pub(crate) const ENTRIES: [&str; 8] = [
    PREVIOUS_CA,
    OVERLAP,
    CA.key,
    CA.certificate,
    LEAF.key,
    LEAF.certificate,
    NEXT_CA.key,
    NEXT_CA.certificate,
];

/// How far a rotation of the CA has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// One CA is trusted.
    Stable,
    /// A new CA is trusted beside the old one, which still signs the leaf.
    Introduced,
    /// The new CA signs the leaf, and the old one is still trusted.
    Promoted,
}

/// It has no `Debug`, since it holds keys.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Record(BTreeMap<&'static str, Vec<u8>>);

impl Record {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is empty, or what a write to an empty folder leaves if it stops short of the CA's certificate.
    pub(crate) fn is_unfinished(&self) -> bool {
        ENTRIES
            .into_iter()
            .skip_while(|entry| *entry != CA.certificate)
            .all(|entry| self.get(entry).is_none())
    }

    pub(crate) fn get(&self, entry: &str) -> Option<&[u8]> {
        self.0.get(entry).map(Vec::as_slice)
    }

    pub(crate) fn require(&self, entry: &'static str) -> Result<&[u8], Damage> {
        self.get(entry).ok_or(Damage::Missing(entry))
    }

    /// An empty value removes the entry.
    pub(crate) fn set(&mut self, entry: &'static str, value: impl Into<Vec<u8>>) {
        let value = value.into();
        if value.is_empty() {
            self.remove(entry);
        } else {
            self.0.insert(entry, value);
        }
    }

    pub(crate) fn set_pair(&mut self, pair: Pair, issued: Issued) {
        self.set(pair.certificate, issued.certificate);
        self.set(pair.key, issued.key);
    }

    pub(crate) fn remove(&mut self, entry: &str) -> Vec<u8> {
        self.0.remove(entry).unwrap_or_default()
    }

    /// The first certificate of an entry.
    pub(crate) fn certificate(&self, entry: &'static str) -> Result<Certificate, Damage> {
        let first = Certificate::all(self.require(entry)?).into_iter().next();
        first.ok_or(Damage::Malformed(entry, "a certificate in PEM"))
    }

    /// Every CA that clients must trust. Oldest first, so a promotion leaves the bytes as they were.
    pub(crate) fn bundle(&self) -> Vec<u8> {
        let mut bundle = Vec::new();
        for pem in
            [PREVIOUS_CA, CA.certificate, NEXT_CA.certificate].into_iter().filter_map(|entry| self.get(entry))
        {
            if !Certificate::all(pem).is_empty() {
                bundle.extend_from_slice(pem.trim_ascii_end());
                bundle.push(b'\n');
            }
        }
        bundle
    }

    pub(crate) fn stage(&self) -> Stage {
        if self.get(NEXT_CA.certificate).is_some() {
            Stage::Introduced
        } else if self.get(PREVIOUS_CA).or(self.get(OVERLAP)).is_some() {
            Stage::Promoted
        } else {
            Stage::Stable
        }
    }

    /// How long each stage of the rotation lasts.
    pub(crate) fn overlap(&self) -> Duration {
        let seconds = self.get(OVERLAP).and_then(|text| str::from_utf8(text).ok()?.trim().parse().ok());
        seconds.map_or(DEFAULT_OVERLAP, Duration::from_secs)
    }
}
