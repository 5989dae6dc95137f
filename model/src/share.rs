//! Bounds what a server's cache keeps of one namespace, so that no tenant can use up its memory.

use std::collections::HashMap;

use placegate_k8s::{Census, FieldError};
use serde_json::Value;
use smol_str::SmolStr;

use crate::fact::{Fact, Record, Slim};
use crate::keep::keep_pod_spec;
use crate::kind::Kind;

/// In bytes, with every workload decoded. That is about 25,000 ordinary pods, or 5,000 workloads.
pub(crate) const SHARE_OF_A_NAMESPACE: usize = 64 << 20;
/// Reading a spec makes several copies of it. No real one comes near this.
pub const HEAVIEST_OBJECT: usize = 4 << 20;
/// An object's entries in the table and the indexes.
const BYTES_OF_AN_ENTRY: usize = 256;
const BYTES_OF_A_NAME: usize = 300;

impl Fact {
    /// Reads an object for a server's cache, where it counts against its namespace's share.
    pub fn for_cache(kind: Kind, object: &Value) -> Result<Self, FieldError> {
        if !kind.api().namespaced {
            return Self::slim(kind, object, "");
        }
        if kind != Kind::Pod && Census::of([&object["spec"]]).weight() > HEAVIEST_OBJECT {
            let field = |name| object["metadata"][name].as_str().unwrap_or_default();
            return Ok(Record::new(kind, field("namespace"), field("name"), Some(Slim::LeftOut)).into());
        }
        let mut record = Record::read(kind, object, "", None)?;
        record.weight = record.slim.as_ref().map_or(0, |slim| BYTES_OF_AN_ENTRY + weigh(kind, slim, object));
        Ok(record.into())
    }

    /// The fact, or if its namespace holds too much besides, only that it exists.
    pub(crate) fn beside(self, held: usize) -> Self {
        if self.0.weight == 0 || held + self.0.weight <= SHARE_OF_A_NAMESPACE {
            return self;
        }
        Record::new(self.kind(), self.namespace(), self.name(), Some(Slim::LeftOut)).into()
    }
}

fn weigh(kind: Kind, slim: &Slim, object: &Value) -> usize {
    let (metadata, spec) = (&object["metadata"], &object["spec"]);
    match slim {
        Slim::Pod(pod) => {
            let kept =
                [&metadata["labels"], &metadata["ownerReferences"], &spec["affinity"]["podAntiAffinity"]];
            let names = pod.host_ports.len()
                + pod.claims.len()
                + pod.ephemeral_volumes.len()
                + pod.requests.len()
                + pod.limits.len();
            let texts =
                pod.claims.iter().map(String::as_str).chain(pod.annotations.iter().map(|(_, value)| value));
            Census::of(kept).weight() / 2
                + names * BYTES_OF_A_NAME
                + texts.map(str::len).sum::<usize>()
                + pod.while_steered().map_or(0, str::len)
        }
        Slim::ResourceClaim(claim) => {
            Census::of([spec]).weight() + (claim.held.len() + claim.reserved_for.len()) * BYTES_OF_A_NAME
        }
        Slim::Workload(stored) => {
            Census::of([&metadata["ownerReferences"], &spec["selector"]]).weight() + stored.weight_when_read()
        }
        _ => Census::of([&kind.keep(object, keep_pod_spec)]).weight(),
    }
}

/// A list that is under way. It holds no more of a namespace than the cache would.
#[derive(Default)]
pub struct Listing {
    facts: Vec<Fact>,
    held: HashMap<SmolStr, usize>,
}

impl Listing {
    pub fn push(&mut self, fact: Fact) {
        let held = self.held.entry(fact.namespace().into()).or_default();
        let fact = fact.beside(*held);
        *held += fact.0.weight;
        self.facts.push(fact);
    }

    /// Empties the listing.
    pub fn take(&mut self) -> Vec<Fact> {
        std::mem::take(self).facts
    }
}
