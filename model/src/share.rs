//! Bounds what a server's cache keeps of one namespace, so that no tenant can use up its memory.

use std::collections::HashMap;
use std::sync::Arc;

use placegate_k8s::{Census, FieldError};
use serde_json::Value;

use crate::fact::{Fact, Slim};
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
            let field = |name| object["metadata"][name].as_str().unwrap_or_default().into();
            let (namespace, name) = (field("namespace"), field("name"));
            return Ok(Self { kind, namespace, name, slim: Some(Slim::LeftOut), whole: None, weight: 0 });
        }
        let fact = Self::slim(kind, object, "")?;
        let weight = fact.slim.as_ref().map_or(0, |slim| BYTES_OF_AN_ENTRY + weigh(kind, slim, object));
        Ok(Self { weight, ..fact })
    }

    /// The fact, or if its namespace holds too much besides, only that it exists.
    pub(crate) fn beside(self, held: usize) -> Self {
        if self.weight == 0 || held + self.weight <= SHARE_OF_A_NAMESPACE {
            return self;
        }
        Self { slim: Some(Slim::LeftOut), weight: 0, ..self }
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
            let texts = pod.claims.iter().chain(pod.annotations.iter().map(|(_, value)| value));
            Census::of(kept).weight() / 2
                + names * BYTES_OF_A_NAME
                + texts.map(String::len).sum::<usize>()
                + pod.while_steered.as_deref().map_or(0, str::len)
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
    held: HashMap<Arc<str>, usize>,
}

impl Listing {
    pub fn push(&mut self, fact: Fact) {
        let entry = self.held.entry(Arc::clone(&fact.namespace));
        let (namespace, held) = (Arc::clone(entry.key()), entry.or_default());
        let fact = Fact { namespace, ..fact.beside(*held) };
        *held += fact.weight;
        self.facts.push(fact);
    }

    /// Empties the listing.
    pub fn take(&mut self) -> Vec<Fact> {
        std::mem::take(self).facts
    }
}
