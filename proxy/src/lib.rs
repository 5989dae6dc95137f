//! Tells from a pod's spec whether it holds an ACME resolver whose state no other copy can share.
//!
//! The configuration is found as the proxy itself would find it: by command line, environment and
//! mounted files. Whatever hides the answer gives [`Undecided`], never a guess.

#![allow(missing_docs, reason = "an item has a comment where that says more than its name")]

mod caddy;
mod chart;
mod container;
mod mounts;
mod phrase;
mod storage;
#[cfg(test)]
mod tests;
mod traefik;

use serde_json::{Map, Value};

pub use self::chart::Release;
use self::container::Container;
pub use self::phrase::Phrase;
use self::phrase::{Name, phrase};

/// A ConfigMap's keys and their texts.
pub type Data = Map<String, Value>;

/// The objects in the pod's namespace. Each question can cost a read from the API server.
pub trait Objects {
    /// The `data` of a ConfigMap, if it is known.
    fn config_map(&self, name: &str) -> Option<&Data>;
}

/// A container that orders certificates on its own account.
#[derive(Debug, PartialEq, Eq)]
pub struct AcmeClient {
    pub proxy: Proxy,
    /// Where Traefik's resolver is set, or the site that Caddy gets a certificate for.
    pub source: Phrase,
    /// The container's field path below the pod spec.
    pub container: Phrase,
    /// Set when the certificates are known to go with the pod.
    pub volatile: Option<Volatile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proxy {
    Traefik,
    Caddy,
}

impl Proxy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Traefik => "Traefik",
            Self::Caddy => "Caddy",
        }
    }
}

/// Certificate storage that lasts no longer than the pod.
#[derive(Debug, PartialEq, Eq)]
pub struct Volatile {
    /// The volume that holds it; with none, it is in the container's own file system.
    pub volume: Option<Phrase>,
}

/// Why a proxy's configuration could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecided(pub Phrase);

impl Undecided {
    fn unknown_config_map(reference: &Value) -> Self {
        let name = Phrase::name(Name::Own, reference);
        Self(phrase!("ConfigMap {} is not known; supply it with --facts or --live", name))
    }
}

pub type Detection = Result<Option<AcmeClient>, Undecided>;

/// Finds the first ACME client among the containers that run for the pod's whole life.
pub fn detect(pod_spec: &Value, objects: &dyn Objects) -> Detection {
    first_found(Container::all(pod_spec, objects).filter(Container::mentions_a_proxy).map(|container| {
        let environment = container::environment::Environment::of(&container);
        first_found(container.commands(&environment).iter().flat_map(|command| {
            [traefik::detect, caddy::detect].into_iter().map(|detect| detect(&container, command))
        }))
    }))
}

/// One proof is enough, whatever else is unreadable. Absence is proven only if everything was read.
fn first_found<T>(
    attempts: impl IntoIterator<Item = Result<Option<T>, Undecided>>,
) -> Result<Option<T>, Undecided> {
    let mut outcome = Ok(None);
    for attempt in attempts {
        match attempt {
            Ok(Some(found)) => return Ok(Some(found)),
            Err(reason) if outcome.is_ok() => outcome = Err(reason),
            _ => {}
        }
    }
    outcome
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).iter().filter_map(Value::as_str)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
