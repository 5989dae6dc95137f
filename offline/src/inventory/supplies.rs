//! Gathers the ServiceAccounts, ConfigMaps and Secrets that will be there once the manifests are applied.

mod makers;
pub(crate) mod record;

use std::collections::BTreeSet;
use std::sync::Arc;

use placegate_k8s::text;
use placegate_model::{Keys, Sort, Supplies};
use placegate_yunikorn::CONFIG_MAP_NAMES;
use serde_json::Value;

use super::{Identity, Inventory, Object};

/// An annotation or a label with one of these parts asks some controller to write the object's keys.
const FILLERS: [&str; 8] = [
    "secret-generator",
    "replicate-from",
    "/reflects",
    "inject",
    "sealedsecrets.bitnami.com/",
    "kubernetes.io/service-account.name",
    "avp.kubernetes.io/path",
    "cert-manager.io/",
];

impl Identity {
    pub fn sort(&self) -> Option<Sort> {
        Sort::of(&self.group, &self.kind)
    }
}

impl Inventory {
    /// Takes in what the cluster has in these namespaces, or with none in all. What may not be listed stays unknown.
    pub fn list_supplies(&mut self, namespaces: &[String]) {
        let Some(live) = &self.live else { return };
        let everywhere = [String::new()];
        for sort in Sort::ALL {
            for namespace in if namespaces.is_empty() { &everywhere } else { namespaces } {
                let supplies = &mut self.held;
                let listed = live.list_supplies(sort, namespace, |object| {
                    let [namespace, name] = ["namespace", "name"].map(|key| text(&object["metadata"][key]));
                    supplies.add(sort, namespace, name, Some(written_keys(&object)));
                });
                listed.is_ok().then(|| self.held.mark_complete(sort, namespace));
            }
            // The names elsewhere serve only to say where a missing object is.
            let elsewhere = (!namespaces.is_empty()).then(|| live.list_names(sort.api()).ok()).flatten();
            for (namespace, name) in
                elsewhere.iter().flatten().filter(|(namespace, _)| !namespaces.contains(namespace))
            {
                self.held.add(sort, namespace, name, None);
            }
        }
    }

    /// What the cluster has, by `--live` and `--facts`.
    pub(crate) fn held_supplies(&self) -> &Supplies {
        &self.held
    }

    /// Takes in one object of `--facts`.
    pub(super) fn hold(&mut self, object: &Object) {
        let Identity { namespace, name, .. } = &object.identity;
        if record::is_one(&object.identity) {
            return record::read(&object.to_value(), &mut self.held);
        }
        // A snapshot has only the few ConfigMaps that rules read, and only parts of them.
        let Some(sort) = object.identity.sort().filter(|_| !object.is_from_a_snapshot()) else { return };
        self.held.add(sort, namespace, name, keys(&object.to_value()));
        if !CONFIG_MAP_NAMES.contains(&name.as_str()) {
            self.held.mark_complete(sort, namespace);
        }
    }

    /// Lays the checked manifests over what the cluster has. If they are not `all` that is applied, more may come.
    pub fn settle_supplies(&mut self, manifests: &[Arc<Object>], are_all: bool) {
        let mut supplies = self.held.clone();
        // An apply removes the keys that Git had, and leaves those that others wrote.
        for (identity, earlier) in &self.earlier {
            let Some(sort) = identity.sort() else { continue };
            supplies.remove_keys(
                sort,
                &identity.namespace,
                &identity.name,
                &written_keys(&earlier.to_value()),
            );
            if !self.current.contains_key(identity) {
                supplies.delete(sort, &identity.namespace, &identity.name);
            }
        }
        let is_left = |object: &&Arc<Object>| {
            self.current(&object.identity).is_some_and(|now| Arc::ptr_eq(now, object))
        };
        let objects: Vec<_> = manifests.iter().chain(self.earlier.values().filter(is_left)).collect();
        makers::add_all(&objects, &mut supplies);
        for sort in Sort::ALL.into_iter().filter(|_| !are_all) {
            supplies.leave_open(sort, "");
        }
        self.facts.supplies = Some(supplies.into());
    }
}

fn keys_of(map: &Value) -> impl Iterator<Item = &String> {
    map.as_object().into_iter().flat_map(|map| map.keys())
}

fn written_keys(object: &Value) -> BTreeSet<String> {
    ["data", "stringData", "binaryData"]
        .iter()
        .flat_map(|section| keys_of(&object[section]))
        .cloned()
        .collect()
}

/// The keys of a manifest, unless it leaves them to a controller. One with none is such a placeholder.
fn keys(object: &Value) -> Keys {
    let mut marks =
        ["annotations", "labels"].iter().flat_map(|section| keys_of(&object["metadata"][section]));
    let is_filled = marks.any(|mark| FILLERS.iter().any(|part| mark.contains(part)));
    let keys = written_keys(object);
    let is_open = is_filled || keys.is_empty() || keys.iter().any(|key| key.contains("${"));
    (object["metadata"]["uid"].is_string() || !is_open).then_some(keys)
}
