//! Finds the sources, ConfigMaps and Secrets that an object names.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::object::{Field, Object};
use crate::repository::{File, Repository, has_extension, walk};

/// An object, with the folder from which rendering set out to reach it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) object: Arc<Object>,
    pub(crate) home: Arc<Path>,
}

/// The kind, namespace and name of an object.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub(crate) kind: &'a str,
    pub(crate) namespace: Option<&'a str>,
    pub(crate) name: &'a str,
}

impl<'a> Reference<'a> {
    /// Reads a field such as `sourceRef`. The namespace defaults to that of the object that has the field.
    pub(crate) fn at(field: &Field<'a>) -> Self {
        Self {
            kind: field.get("kind").text().unwrap_or_default(),
            namespace: field.get("namespace").text().or(field.object.namespace()),
            name: field.get("name").text().unwrap_or_default(),
        }
    }

    /// A namespace that is not written is given later, and can be any.
    pub(crate) fn matches(self, object: &Object) -> bool {
        object.kind() == self.kind
            && object.name() == self.name
            && object.namespace().zip(self.namespace).is_none_or(|(one, other)| one == other)
    }
}

impl std::fmt::Display for Reference<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", self.kind, self.name)
    }
}

pub(crate) struct Catalog<'a> {
    repository: &'a Repository,
    built: Vec<Entry>,
    /// The whole repository as it is written, for what the checked paths do not hold.
    written: OnceLock<Vec<Entry>>,
    /// The APIs that the cluster must serve if it takes what is built, as Helm names them.
    pub(crate) api_versions: BTreeSet<String>,
}

impl<'a> Catalog<'a> {
    pub(crate) fn new(repository: &'a Repository) -> Self {
        Self { repository, built: Vec::new(), written: OnceLock::new(), api_versions: BTreeSet::new() }
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        self.expect([&entry.object.value].into_iter());
        self.built.push(entry);
    }

    /// Takes note of the APIs of objects that the cluster will get.
    pub(crate) fn expect<'v>(&mut self, objects: impl Iterator<Item = &'v Value>) {
        let is_custom = |api: &str| api.contains('.') && !api.starts_with("kustomize.config.k8s.io/");
        for (api, kind) in
            objects.filter_map(|object| object["apiVersion"].as_str().zip(object["kind"].as_str()))
        {
            self.api_versions
                .extend([api.to_owned(), format!("{api}/{kind}")].into_iter().filter(|_| is_custom(api)));
        }
    }

    pub(crate) fn built(&self) -> impl Iterator<Item = &Object> {
        self.built.iter().map(|entry| &*entry.object)
    }

    pub(crate) fn was_built(&self, reference: Reference, home: &Path) -> bool {
        self.built.iter().any(|entry| *entry.home == *home && reference.matches(&entry.object))
    }

    /// One repository may serve several clusters, so of namesakes this takes the one nearest to `home`.
    pub(crate) fn find(&self, home: &Path, wanted: impl Fn(&Object) -> bool) -> Option<&Object> {
        let nearest = |entries: &'_ [Entry]| {
            let shared =
                |entry: &Entry| entry.home.iter().zip(home).take_while(|(one, other)| one == other).count();
            let found = entries.iter().enumerate().filter(|(_, entry)| wanted(&entry.object));
            found.max_by_key(|(_, entry)| shared(entry)).map(|(index, _)| index)
        };
        if let Some(index) = nearest(&self.built) {
            return Some(&self.built[index].object);
        }
        let written = self.written.get_or_init(|| self.read_all());
        nearest(written).map(|index| &*written[index].object)
    }

    fn read_all(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        let found = walk(self.repository.root(), usize::MAX).flatten();
        let found = found
            .filter(|entry| entry.file_type().is_file() && has_extension(entry.path(), &["yaml", "yml"]));
        let may_hold_one = |file: &Arc<File>| {
            ["ConfigMap", "Secret", "source.", "HelmChartConfig"].iter().any(|word| file.text.contains(word))
        };
        for file in found.filter_map(|entry| File::read(entry.path()).ok()).filter(may_hold_one) {
            let objects = Object::read_strictly(&file).flatten().filter(|object| {
                matches!(object.kind(), "ConfigMap" | "Secret" | "HelmChartConfig")
                    || object.api_version().starts_with("source.")
            });
            entries
                .extend(objects.map(|object| Entry { object: Arc::new(object), home: file.folder().into() }));
        }
        entries
    }
}

/// One key of a ConfigMap or Secret.
pub(crate) struct Datum<'a> {
    pub(crate) key: &'a str,
    pub(crate) field: Field<'a>,
    /// Missing if SOPS has encrypted it.
    pub(crate) text: Option<String>,
}

pub(crate) fn data(object: &Object) -> Vec<Datum<'_>> {
    let mut data = Vec::new();
    for section in ["data", "stringData"] {
        let is_encoded = section == "data" && object.kind() == "Secret";
        for (key, field) in object.root().get(section).entries() {
            let written = crate::object::scalar(field.value).unwrap_or_default();
            let text = if is_encoded { decode(&written) } else { Some(written) };
            data.push(Datum { key, field, text: text.filter(|text| !text.contains("ENC[AES256_GCM,")) });
        }
    }
    data
}

/// The text under one key of what `reference` names, or else why it cannot be had.
pub(crate) fn datum<'a>(source: Option<&'a Object>, key: &str) -> Result<(Field<'a>, String), &'static str> {
    let found = source.and_then(|source| data(source).into_iter().rfind(|datum| datum.key == key));
    let Datum { field, text, .. } = found.ok_or(ABSENT)?;
    Ok((field, text.ok_or("is encrypted")?))
}

pub(crate) const ABSENT: &str = "is not in this repository";

fn decode(encoded: &str) -> Option<String> {
    String::from_utf8(STANDARD.decode(encoded.replace(['\r', '\n'], "")).ok()?).ok()
}
