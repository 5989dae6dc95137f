//! Object metadata.

use serde::Deserialize;
use serde_json::Value;

use super::Labels;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "object metadata")]
pub(crate) struct Meta {
    pub(crate) name: String,
    pub(crate) generate_name: String,
    pub(crate) uid: String,
    pub(crate) labels: Labels,
    pub(crate) annotations: Labels,
    pub(crate) owner_references: Vec<OwnerReference>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an owner reference")]
pub(crate) struct OwnerReference {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) uid: String,
    pub(crate) controller: bool,
}

impl Meta {
    pub(crate) fn controller(&self) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    /// The name, or what the server will make it from.
    pub(crate) fn name_or_stem(&self) -> &str {
        if self.name.is_empty() { self.generate_name.trim_end_matches('-') } else { &self.name }
    }
}

/// The group of an `apiVersion`: empty for the core group.
pub(crate) fn api_group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// An object's API group and kind.
pub(crate) fn group_and_kind(object: &Value) -> Option<(&str, &str)> {
    Some((api_group(object["apiVersion"].as_str()?), object["kind"].as_str()?))
}
