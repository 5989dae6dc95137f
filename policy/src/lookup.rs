//! Reads that the engine would like made. It has no client, so it names them and is asked again.

use crate::facts::FactKind;

/// One object, or a list of objects, to read from the API server.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// What to read.
    pub kind: FactKind,
    /// Empty for a cluster-wide kind, or to list all namespaces.
    pub namespace: String,
    /// Which objects.
    pub target: Target,
}

/// Which objects a [`Lookup`] is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The one of this name.
    Name(String),
    /// Those that match this label selector; all, if it is empty.
    Labels(String),
}

impl Lookup {
    pub(crate) fn one(kind: FactKind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.to_owned(), target: Target::Name(name.to_owned()) }
    }

    pub(crate) fn all(kind: FactKind, namespace: &str) -> Self {
        Self::labelled(kind, namespace, String::new())
    }

    pub(crate) fn labelled(kind: FactKind, namespace: &str, selector: String) -> Self {
        Self { kind, namespace: namespace.to_owned(), target: Target::Labels(selector) }
    }
}
