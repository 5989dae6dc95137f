//! An object, and the lines that made it.

mod field;
mod generated;
mod patch;
mod trace;
mod values;

use std::sync::Arc;

use placegate_yaml::Tree;
use serde_json::Value;

pub(crate) use field::Field;
pub(crate) use patch::Patch;
pub(crate) use values::{Values, merge};

use crate::limits::{ALIAS_FACTOR, size_of};
use crate::repository::{File, Place};

/// A document, as written or as built.
#[derive(Clone)]
pub struct Object {
    /// Its content.
    pub value: Value,
    pub(crate) base: Base,
    /// The patches that may have changed it, in the order of their use.
    pub(crate) patches: Vec<Arc<Patch>>,
    /// The fields that a variable has filled, each with the line that sets the variable.
    pub(crate) variables: Vec<(String, Place)>,
}

/// Where an object came from, before any patch.
#[derive(Clone)]
pub(crate) enum Base {
    /// A document whose text starts at this place.
    Written(Place, Arc<Tree>),
    /// Something whose fields have no lines of their own.
    At(Place),
    /// What was made from this field of another object.
    Part(Arc<Object>, String),
    /// What a generator made, perhaps from these files.
    Generated(Place, Arc<[Arc<File>]>),
    /// What a chart made of these values.
    Chart(Place, Arc<[Values]>),
}

impl Object {
    pub(crate) fn new(value: Value, base: Base) -> Self {
        Self { value, base, patches: Vec::new(), variables: Vec::new() }
    }

    /// The documents of a file, in which no key may be repeated.
    pub(crate) fn read_strictly(
        file: &Arc<File>,
    ) -> impl Iterator<Item = Result<Self, placegate_yaml::Error>> {
        Self::parse(&file.text, Place::start_of(file), true)
    }

    /// The documents of a text, as Helm and Argo CD read them.
    pub(crate) fn read_as_helm(
        text: &str,
        start: Place,
    ) -> impl Iterator<Item = Result<Self, placegate_yaml::Error>> {
        Self::parse(text, start, false)
    }

    fn parse(
        text: &str,
        start: Place,
        is_strict: bool,
    ) -> impl Iterator<Item = Result<Self, placegate_yaml::Error>> {
        let read = move |chunk: placegate_yaml::Chunk| {
            let parsed = if is_strict { chunk.parse() } else { chunk.parse_leniently() };
            let Some(tree) = parsed? else { return Ok(None) };
            let value = tree.root().to_value();
            if size_of(&value) > ALIAS_FACTOR * chunk.size() {
                let cause =
                    format!("aliases make the document more than the limit of {ALIAS_FACTOR} times as large");
                return Err(placegate_yaml::Error { position: tree.root().position(), cause });
            }
            Ok(Some(Self::new(value, Base::Written(start.clone(), Arc::new(tree)))))
        };
        placegate_yaml::split(text).filter_map(move |chunk| read(chunk).transpose())
    }

    pub(crate) fn root(&self) -> Field<'_> {
        Field::new(self, "")
    }

    pub(crate) fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub(crate) fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    pub(crate) fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub(crate) fn namespace(&self) -> Option<&str> {
        self.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty())
    }

    /// `namespace/name`.
    pub(crate) fn title(&self) -> String {
        self.namespace()
            .map_or_else(|| self.name().to_owned(), |namespace| format!("{namespace}/{}", self.name()))
    }

    pub(crate) fn is_manifest(&self) -> bool {
        !self.kind().is_empty() && !self.api_version().is_empty()
    }

    /// Puts the object where Helm or Argo CD would, if it names no namespace.
    pub(crate) fn default_namespace(&mut self, namespace: &str) {
        const CLUSTER_WIDE: [&str; 11] = [
            "APIService",
            "CSIDriver",
            "CustomResourceDefinition",
            "IngressClass",
            "Namespace",
            "Node",
            "PersistentVolume",
            "PriorityClass",
            "RuntimeClass",
            "SchedulingPolicy",
            "StorageClass",
        ];
        let kind = self.kind();
        let is_cluster_wide = CLUSTER_WIDE.contains(&kind)
            || kind.starts_with("ClusterRole")
            || kind.ends_with("WebhookConfiguration");
        if !is_cluster_wide
            && self.namespace().is_none()
            && let Some(Value::Object(metadata)) = self.value.get_mut("metadata")
        {
            metadata.insert("namespace".to_owned(), namespace.into());
        }
    }
}

/// A string, number or boolean as text.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
