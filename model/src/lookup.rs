//! A read from the API server. The engine has no client, so it names the read and is asked again.

use std::fmt;

use smol_str::SmolStr;

use crate::kind::Kind;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    pub kind: Kind,
    /// `None` for a cluster-wide kind, or for every namespace.
    pub namespace: Option<SmolStr>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The object of this name, whole.
    Name(SmolStr),
    /// Every object, in its slim form. A watch that has caught up answers this as well as a list does.
    All,
}

impl Lookup {
    /// The namespace is ignored for a cluster-wide kind.
    pub fn one(kind: Kind, namespace: &str, name: &str) -> Self {
        Self { target: Target::Name(name.into()), ..Self::within(kind, namespace) }
    }

    /// The namespace is ignored for a cluster-wide kind.
    pub fn within(kind: Kind, namespace: &str) -> Self {
        Self { kind, namespace: kind.api().namespaced.then(|| namespace.into()), target: Target::All }
    }

    pub fn everywhere(kind: Kind) -> Self {
        Self { kind, namespace: None, target: Target::All }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.target {
            Target::Name(name) => Some(name),
            Target::All => None,
        }
    }
}

/// `ConfigMap proxy`, or `the nodes`.
impl fmt::Display for Lookup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.target {
            Target::Name(name) => write!(formatter, "{} {name}", self.kind.name()),
            Target::All => write!(formatter, "the {}", self.kind.api().plural),
        }
    }
}
