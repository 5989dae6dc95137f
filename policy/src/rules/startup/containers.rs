//! Walks a pod's raw JSON. The typed view leaves these fields out, so that the server never holds them.

use placegate_k8s::{items, text};
use serde_json::Value;

/// The elements of a list below `parent`, which stands at `path`, each with its own path.
pub(super) fn each<'a>(
    parent: &'a Value,
    path: &str,
    list: &'static str,
) -> impl Iterator<Item = (String, &'a Value)> + use<'a> {
    let path = path.to_owned();
    items(&parent[list]).enumerate().map(move |(index, element)| (format!("{path}.{list}[{index}]"), element))
}

/// The `valueFrom` of each variable that has one. Most have none.
pub(super) fn variable_sources<'a>(container: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
    let sources = items(&container["env"]).map(|variable| &variable["valueFrom"]).enumerate();
    let sources = sources.filter(|(_, source)| source.is_object());
    sources.map(|(index, source)| (format!("{path}.env[{index}].valueFrom"), source)).collect()
}

pub(super) fn containers(spec: &Value) -> impl Iterator<Item = (String, &Value)> {
    each(spec, "spec", "initContainers").chain(each(spec, "spec", "containers"))
}

/// The kubelet sets up only the volumes that some container mounts.
pub(super) fn mounted_volumes(spec: &Value) -> impl Iterator<Item = (String, &Value)> {
    let mounts = containers(spec).flat_map(|(_, container)| items(&container["volumeMounts"]));
    let names: std::collections::HashSet<_> = mounts.map(|mount| text(&mount["name"])).collect();
    each(spec, "spec", "volumes").filter(move |(_, volume)| names.contains(text(&volume["name"])))
}

/// A volume itself, and each source that it projects.
pub(super) fn sources<'a>(
    path: &str,
    volume: &'a Value,
) -> impl Iterator<Item = (String, &'a Value)> + use<'a> {
    let projected = each(&volume["projected"], &format!("{path}.projected"), "sources");
    std::iter::once((path.to_owned(), volume)).chain(projected)
}

/// A container's probes and hooks, each with its field.
pub(super) fn handlers(container: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    ["startupProbe", "readinessProbe", "livenessProbe", "lifecycle.postStart", "lifecycle.preStop"]
        .into_iter()
        .map(move |field| (field, field.split('.').fold(container, |map, key| &map[key])))
        .filter(|(_, handler)| handler.is_object())
}
