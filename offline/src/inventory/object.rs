//! An object from a file or from a cluster, kept compact until it is needed.

use std::cmp::Ordering;

use placegate_cluster::POLICY_KIND;
use placegate_k8s::api_group;
use placegate_model::Kinds;
use placegate_policy::{FieldError, Kind};
use placegate_render::{Delivery, first_variable};
use serde_json::Value;

use super::registration::REGISTRATION_KIND;
use crate::input::{Fault, Location, Manifest};

/// What tells one object of a cluster from another.
#[derive(Clone, Debug)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    /// Empty for a cluster-wide object.
    pub namespace: String,
    /// Empty until the API server generates one.
    pub name: String,
    /// Its kind, where only the policy knows that. It has no part in comparisons.
    declared: Option<Kind>,
}

impl Identity {
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let api = Kind::built_in(group, kind).map(Kind::api);
        let known = api.iter().chain([&POLICY_KIND, &REGISTRATION_KIND]);
        let cluster_wide =
            known.into_iter().any(|api| !api.namespaced && api.group == group && api.kind == kind);
        let namespace = if cluster_wide { "" } else { namespace };
        Self {
            group: group.into(),
            kind: kind.into(),
            namespace: namespace.into(),
            name: name.into(),
            declared: None,
        }
    }

    pub fn known_kind(&self) -> Option<Kind> {
        Kind::built_in(&self.group, &self.kind).or(self.declared)
    }

    fn key(&self) -> [&str; 4] {
        [&self.group, &self.kind, &self.namespace, &self.name]
    }
}

impl Ord for Identity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Identity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Identity {}

/// `Deployment edge/proxy`.
impl std::fmt::Display for Identity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}

/// An object that is not judged, and the field that cannot be read. The cause is left out, since it may quote a value.
#[derive(Clone)]
pub struct Malformed {
    pub identity: Identity,
    pub path: String,
}

pub struct Object {
    pub identity: Identity,
    content: Content,
}

enum Content {
    Written(Manifest),
    /// JSON text, which takes a tenth of the memory of a `Value`.
    Listed {
        json: Box<str>,
        has_ended: bool,
    },
}

impl Content {
    fn listed(identity: &Identity, value: &Value) -> Self {
        let json = serde_json::to_string(value).unwrap_or_default().into();
        Self::Listed { json, has_ended: identity.known_kind().is_some_and(|kind| kind.has_ended(value)) }
    }
}

impl Object {
    /// `namespace` is where it goes if it names none.
    pub(crate) fn written(manifest: Manifest, namespace: &str) -> Self {
        let (namespace, name) =
            (manifest.namespace().unwrap_or(namespace), manifest.name().unwrap_or_default());
        let identity = Identity::new(api_group(&manifest.api_version), &manifest.kind, namespace, name);
        Self { identity, content: Content::Written(manifest) }
    }

    pub fn listed(mut value: Value) -> Self {
        drop_idle_managers(&mut value);
        let text = |pointer| value.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let group = api_group(text("/apiVersion"));
        let identity =
            Identity::new(group, text("/kind"), text("/metadata/namespace"), text("/metadata/name"));
        Self { content: Content::listed(&identity, &value), identity }
    }

    /// An object of the same identity, which stands in no file.
    pub(crate) fn with_value(&self, value: &Value) -> Self {
        Self { identity: self.identity.clone(), content: Content::listed(&self.identity, value) }
    }

    /// The same object, for a policy that may declare its kind.
    pub(crate) fn among(mut self, kinds: &Kinds) -> Self {
        self.identity.declared = kinds.named(&self.identity.group, &self.identity.kind);
        self
    }

    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Written(manifest) => {
                let mut value = manifest.to_value();
                if self.is_bare_queues() {
                    value["metadata"]["namespace"] = self.identity.namespace.as_str().into();
                }
                value
            }
            Content::Listed { json, .. } => serde_json::from_str(json).unwrap_or_default(),
        }
    }

    /// Whether this is a workload that will not run again.
    pub(crate) fn has_ended(&self) -> bool {
        match &self.content {
            Content::Listed { has_ended, .. } => *has_ended,
            Content::Written(_) => {
                let workload = self.identity.known_kind().filter(|kind| kind.is_workload());
                workload.is_some_and(|kind| kind.has_ended(&self.to_value()))
            }
        }
    }

    pub(crate) fn is_written(&self) -> bool {
        matches!(self.content, Content::Written(_))
    }

    /// Whether it has only the fields that a snapshot keeps.
    pub fn is_from_a_snapshot(&self) -> bool {
        matches!(&self.content, Content::Written(manifest) if manifest.is_from_a_snapshot())
    }

    pub(crate) fn is_bare_queues(&self) -> bool {
        matches!(&self.content, Content::Written(manifest) if manifest.bare_queues().is_some())
    }

    /// Where a field was written, if the object comes from a file.
    pub fn locate(&self, field_path: &str) -> Option<Location> {
        match &self.content {
            Content::Written(manifest) => Some(manifest.locate(field_path)),
            Content::Listed { .. } => None,
        }
    }

    /// How it gets to the cluster, if it was built.
    pub(crate) fn delivery(&self) -> Option<&Delivery> {
        let Content::Written(manifest) = &self.content else { return None };
        manifest.delivery()
    }

    /// What it was rendered without, if that could have changed the field.
    pub(crate) fn lack_behind(&self, field_path: &str) -> Option<&str> {
        let Content::Written(manifest) = &self.content else { return None };
        manifest.lack_behind(field_path)
    }

    pub fn malformed(&self, unreadable: &FieldError) -> Malformed {
        Malformed { identity: self.identity.clone(), path: unreadable.path.clone() }
    }

    pub fn fault(&self, unreadable: &FieldError) -> Fault {
        let value = self.to_value();
        let variable = placegate_k8s::path::get(&value, &unreadable.path).as_str().and_then(first_variable);
        let is_rendered = matches!(&self.content, Content::Written(manifest) if manifest.is_rendered());
        let unset_in = (is_rendered && variable.is_some()).then(|| self.identity.kind.clone());
        let cause = match variable {
            Some(variable) => format!("{} holds the unsubstituted variable {variable}", unreadable.path),
            None => unreadable.to_string(),
        };
        match self.locate(&unreadable.path) {
            Some(location) => Fault { unset_in, ..Fault::new(location, cause) },
            None => Fault::unread(&self.identity.to_string(), None, cause),
        }
    }
}

/// Managed fields double an object's size. Only those of a workload that someone applies say what an apply keeps.
/// Of a ConfigMap or a Namespace, their times tell whether a dynamic queue was made before it last changed.
fn drop_idle_managers(object: &mut Value) {
    let is_applied = ["template", "jobTemplate"].iter().any(|field| object["spec"][field].is_object())
        && object["metadata"]["ownerReferences"].is_null();
    let is_dated = object["kind"] == "ConfigMap" || object["kind"] == "Namespace";
    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else { return };
    match metadata.get_mut("managedFields") {
        Some(Value::Array(entries)) if is_dated => {
            *entries = entries.iter().map(|entry| serde_json::json!({"time": entry["time"]})).collect();
        }
        Some(Value::Array(entries)) if is_applied => entries.retain(|entry| entry["subresource"] != "status"),
        _ => drop(metadata.remove("managedFields")),
    }
}
