//! Object metadata.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::labels::{Labels, append};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "object metadata")]
pub struct Meta {
    pub name: String,
    pub generate_name: String,
    pub uid: String,
    pub labels: Labels,
    pub annotations: Labels,
    pub owner_references: Vec<OwnerReference>,
}

/// A cluster has one for each revision of each workload, so it is one text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "WrittenReference")]
pub struct OwnerReference {
    /// The API version, the kind, the name and the UID.
    text: Box<str>,
    /// Where each but the last ends.
    ends: [u32; 3],
    pub controller: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an owner reference")]
struct WrittenReference<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
    #[serde(borrow)]
    uid: Cow<'a, str>,
    controller: bool,
}

impl From<WrittenReference<'_>> for OwnerReference {
    fn from(WrittenReference { api_version, kind, name, uid, controller }: WrittenReference) -> Self {
        Self { controller, ..Self::to_controller(&api_version, &kind, &name, &uid) }
    }
}

impl OwnerReference {
    pub fn to_controller(api_version: &str, kind: &str, name: &str, uid: &str) -> Self {
        let mut text = String::with_capacity(api_version.len() + kind.len() + name.len() + uid.len());
        let ends = [api_version, kind, name].map(|part| append(&mut text, part));
        Self { text: (text + uid).into(), ends, controller: true }
    }

    pub fn api_version(&self) -> &str {
        &self.text[..self.ends[0] as usize]
    }

    pub fn group(&self) -> &str {
        api_group(self.api_version())
    }

    pub fn kind(&self) -> &str {
        &self.text[self.ends[0] as usize..self.ends[1] as usize]
    }

    pub fn name(&self) -> &str {
        &self.text[self.ends[1] as usize..self.ends[2] as usize]
    }

    pub fn uid(&self) -> &str {
        &self.text[self.ends[2] as usize..]
    }
}

impl Meta {
    pub fn controller(&self) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    /// The name, or what the server will make it from.
    pub fn name_or_stem(&self) -> &str {
        if self.name.is_empty() { self.generate_name.trim_end_matches('-') } else { &self.name }
    }
}

/// The group of an `apiVersion`: empty for the core group.
pub fn api_group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// An object's API group and kind.
pub fn group_and_kind(object: &Value) -> Option<(&str, &str)> {
    Some((api_group(object["apiVersion"].as_str()?), object["kind"].as_str()?))
}
