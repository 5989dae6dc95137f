//! Where the configuration comes from: two ConfigMaps merged key by key.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use flate2::read::MultiGzDecoder;
use serde_json::Value;

use super::settings::Settings;
use super::tree::{LoadError, Tree};
use placegate_k8s::key_path;

/// The weaker first.
pub const CONFIG_MAP_NAMES: [&str; 2] = ["yunikorn-defaults", "yunikorn-configs"];

pub(crate) const POLICY_GROUP: &str = "service.policyGroup";

const MAX_UNZIPPED_BYTES: u64 = 8 << 20;

/// The queue configurations among the facts, by the namespace of their ConfigMaps.
#[derive(Clone, Debug, Default)]
pub struct QueueConfigs {
    installations: imbl::HashMap<String, Installation>,
    /// From files whose ConfigMaps name no namespace, as Helm renders them. It serves for any.
    unplaced: Option<Installation>,
}

#[derive(Clone, Debug, Default)]
struct Installation {
    maps: [Option<Arc<Entries>>; 2],
    settings: Arc<Settings>,
    /// The last good tree, or why there has been none.
    tree: Option<Result<Arc<Tree>, LoadError>>,
}

type Entries = BTreeMap<String, Entry>;

#[derive(Debug)]
struct Entry {
    /// The field of the ConfigMap that holds it.
    path: String,
    text: Result<String, &'static str>,
}

/// What storing a ConfigMap would make YuniKorn load.
pub struct Proposed {
    /// The configurations with it in force.
    pub configs: QueueConfigs,
    /// If it has a say in the queues: the field that holds their text, or `data` if that is in the other
    /// ConfigMap, and whether the text loads.
    pub queues: Option<(String, Result<(), LoadError>)>,
}

impl QueueConfigs {
    /// Records one of YuniKorn's ConfigMaps, or with `None` its deletion. Other names are ignored.
    pub fn set_config_map(&mut self, namespace: &str, name: &str, object: Option<&Value>) {
        let is_unplaced = object.is_some_and(|object| object["metadata"]["namespace"].is_null())
            && !self.installations.contains_key(namespace);
        let before = if is_unplaced { self.unplaced.as_ref() } else { self.installations.get(namespace) };
        let before = before.cloned().unwrap_or_default();
        let Some((mut after, was_known)) = before.with(name, object) else { return };
        if after.maps.iter().all(Option::is_none) {
            self.installations.remove(namespace);
            return;
        }
        if before.tree.is_none() || after.text() != before.text() {
            let loaded = after.load().map(Arc::new);
            // While the two maps are first being listed, a tree made from one alone is not what runs.
            let keeps_last_good = loaded.is_err() && was_known && matches!(before.tree, Some(Ok(_)));
            if !keeps_last_good {
                after.tree = Some(loaded);
            }
        }
        if is_unplaced {
            self.unplaced = Some(after);
        } else {
            self.installations.insert(namespace.to_owned(), after);
        }
    }

    /// The tree that the YuniKorn in this namespace runs. `None` if no configuration is known.
    pub fn tree(&self, namespace: &str) -> Option<Result<&Tree, &LoadError>> {
        self.installation(namespace)?.tree.as_ref().map(Result::as_deref)
    }

    /// The other settings of the YuniKorn in this namespace: all unset, if no configuration is known.
    pub fn settings(&self, namespace: &str) -> &Settings {
        static UNSET: LazyLock<Settings> = LazyLock::new(Settings::default);
        self.installation(namespace).map_or(&UNSET, |installation| &installation.settings)
    }

    fn installation(&self, namespace: &str) -> Option<&Installation> {
        self.installations.get(namespace).or(self.unplaced.as_ref())
    }

    /// Loads what this ConfigMap would put in force.
    pub fn propose(&self, namespace: &str, name: &str, object: &Value) -> Proposed {
        let (mut configs, before) = (self.clone(), self.installation(namespace).cloned().unwrap_or_default());
        let Some((mut after, _)) = before.with(name, Some(object)) else {
            return Proposed { configs, queues: None };
        };
        let path = match after.queue_entry() {
            Some((holder, entry)) if holder == name => Some(entry.path.clone()),
            _ => (after.text() != before.text()).then(|| "data".to_owned()),
        };
        let queues = path.map(|path| {
            let tree = after.tree.insert(after.load().map(Arc::new));
            (path, tree.clone().map(drop))
        });
        configs.installations.insert(namespace.to_owned(), after);
        Proposed { configs, queues }
    }
}

impl Installation {
    /// A copy with one map replaced, and whether that map was there before.
    fn with(&self, name: &str, object: Option<&Value>) -> Option<(Self, bool)> {
        let mut copy = self.clone();
        let (_, slot) = CONFIG_MAP_NAMES.iter().zip(&mut copy.maps).find(|(known, _)| **known == name)?;
        let was_known = std::mem::replace(slot, object.map(|object| Arc::new(entries(object)))).is_some();
        copy.settings = Arc::new(Settings::read(|key| copy.setting(key)));
        Some((copy, was_known))
    }

    /// The entry in force for a key, with the name of the ConfigMap that holds it.
    fn entry(&self, key: &str) -> Option<(&'static str, &Entry)> {
        CONFIG_MAP_NAMES
            .into_iter()
            .zip(&self.maps)
            .rev()
            .find_map(|(name, map)| Some((name, map.as_ref()?.get(key)?)))
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.entry(key)?.1.text.as_deref().ok()
    }

    fn queue_entry(&self) -> Option<(&'static str, &Entry)> {
        self.entry(&format!("{}.yaml", self.setting(POLICY_GROUP).unwrap_or("queues")))
    }

    fn text(&self) -> Result<&str, &'static str> {
        self.queue_entry().map_or(Ok(""), |(_, entry)| entry.text.as_deref().map_err(|cause| *cause))
    }

    fn load(&self) -> Result<Tree, LoadError> {
        Tree::load(self.text().map_err(LoadError::NotText)?)
    }
}

fn entries(config_map: &Value) -> Entries {
    let strings = |field: &'static str| {
        let map = config_map.get(field).and_then(Value::as_object).into_iter().flatten();
        map.filter_map(move |(key, value)| Some((key.as_str(), key_path(field, key), value.as_str()?)))
    };
    let mut entries: Entries = strings("data")
        .map(|(key, path, text)| (key.to_owned(), Entry { path, text: Ok(text.to_owned()) }))
        .collect();
    // One budget for the whole map, so that many small bombs cost no more than one.
    let mut budget = MAX_UNZIPPED_BYTES;
    for (key, path, encoded) in strings("binaryData") {
        let (stem, suffix) = key.rsplit_once('.').unwrap_or(("", key));
        let text = if suffix.eq_ignore_ascii_case("gz") {
            gunzip(encoded, &mut budget)
        } else {
            Some(Ok(String::new()))
        };
        entries.extend(text.map(|text| (stem.to_owned(), Entry { path, text })));
    }
    entries
}

/// `None` for corrupt data, which YuniKorn ignores.
fn gunzip(encoded: &str, budget: &mut u64) -> Option<Result<String, &'static str>> {
    let encoded: String = encoded.split(['\r', '\n']).collect();
    let zipped = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    let mut reader = MultiGzDecoder::new(zipped.as_slice()).take(*budget);
    let mut bytes = Vec::new();
    let outcome = reader.read_to_end(&mut bytes);
    *budget = reader.limit();
    outcome.ok()?;
    if *budget == 0 {
        return Some(Err("it unzips to 8 MiB or more"));
    }
    Some(String::from_utf8(bytes).map_err(|_| "it is not UTF-8"))
}
