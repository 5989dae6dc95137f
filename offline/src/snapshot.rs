//! What `check` needs to know of a cluster, as a file to commit.

mod fields;
mod proxies;
mod shrink;
mod staleness;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use placegate_k8s::ApiKind;
use placegate_model::{Coverage, Kind};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::proxies::Proxies;
use crate::input::{Input, Manifest};
use crate::inventory::supplies::record;
use crate::inventory::{Identity, Inventory, Object, OnForbidden, policy_in_force};
use crate::live::Live;

pub struct Snapshot {
    /// In YAML.
    pub documents: Vec<String>,
    unlisted: Vec<(ApiKind, String)>,
}

impl Snapshot {
    pub fn take(live: Live) -> anyhow::Result<Self> {
        let mut unmounted = Vec::new();
        live.list(Kind::ConfigMap.api(), None, |config_map| {
            if proxies::looks_like_configuration(&config_map) {
                unmounted.push(Arc::new(config_map));
            }
        })?;
        let mut inventory = Inventory::list(live, OnForbidden::Fail)?;
        if let Some(policy) = inventory.stored_policy().and_then(|stored| policy_in_force(&stored.to_value()))
        {
            inventory.list_declared(&policy);
        }
        inventory.list_supplies(&[]);
        let documents = documents(&inventory, &unmounted);
        Ok(Self { documents, unlisted: inventory.unlisted })
    }

    /// One line for each object that has changed since an earlier one.
    pub fn differences_from(&self, earlier: &Input) -> anyhow::Result<Vec<String>> {
        let now =
            placegate_yaml::read(&self.documents.join("---\n"))?.into_iter().map(|document| document.value);
        // What this account may not list is not known to be gone.
        let was_listed = |manifest: &&Manifest| {
            let is_its_kind =
                |kind: &ApiKind| kind.kind == manifest.kind && kind.api_version() == manifest.api_version;
            !self.unlisted.iter().any(|(kind, _)| is_its_kind(kind))
        };
        let before = earlier.manifests.iter().filter(was_listed).map(Manifest::to_value);
        Ok(staleness::differences(before.collect(), now.collect()))
    }
}

/// A Deployment gets a new ReplicaSet with each rollout, so one is kept only as the link from a pod that is kept.
fn drop_needless_links(objects: &mut Vec<(Identity, Value)>) {
    let owners = |(identity, value): &(Identity, Value)| -> Vec<(String, String)> {
        let names = placegate_k8s::items(&value["metadata"]["ownerReferences"])
            .filter_map(|owner| owner["name"].as_str());
        names.map(|name| (identity.namespace.clone(), name.to_owned())).collect()
    };
    let pods = objects.iter().filter(|(identity, _)| identity.known_kind() == Some(Kind::Pod));
    let needed: HashSet<_> = pods.flat_map(owners).collect();
    objects.retain(|(identity, value)| {
        let is_link = identity.known_kind() == Some(Kind::ReplicaSet) && fields::is_owned(value);
        !is_link || needed.contains(&(identity.namespace.clone(), identity.name.clone()))
    });
}

fn documents(inventory: &Inventory, proxy_configurations: &[Arc<Value>]) -> Vec<String> {
    let proxies = Proxies::new(inventory);
    let objects: Vec<_> = inventory.objects().collect();
    let trimmed = objects.par_iter().filter(|object| !object.has_ended()).filter_map(|object| {
        let value = fields::trim(object, |pod_spec| proxies.trim_pod(&object.identity.namespace, pod_spec))?;
        Some((object.identity.clone(), value))
    });
    let mut kept: Vec<_> = trimmed.collect();
    drop_needless_links(&mut kept);
    let mut documents: BTreeMap<_, _> =
        kept.into_par_iter().map(|(identity, value)| (identity, placegate_yaml::to_string(&value))).collect();
    let counts = inventory.facts().pod_counts();
    let counts = counts.iter().map(|(namespace, counts)| counts.to_object(namespace));
    let names = record::write(inventory.held_supplies());
    for object in proxies.into_config_maps(proxy_configurations).into_iter().chain(counts).chain([names]) {
        let yaml = placegate_yaml::to_string(&object);
        documents.entry(Object::listed(object).identity).or_insert(yaml);
    }
    // An empty list tells "there is none" from "none is known".
    let is_absent = |kind: &&Kind| {
        inventory.facts().coverage(**kind, None) == Coverage::All
            && !documents.keys().any(|identity| identity.known_kind() == Some(**kind))
    };
    let empty_lists: Vec<_> = Kind::BUILT_IN.iter().filter(is_absent).map(|kind| {
        let list = json!({"apiVersion": kind.api().api_version(), "kind": format!("{}List", kind.name()), "items": []});
        placegate_yaml::to_string(&list)
    }).collect();
    documents.into_values().chain(empty_lists).collect()
}
