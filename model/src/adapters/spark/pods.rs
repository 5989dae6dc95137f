//! A driver's or an executor's pod: its template, then what Spark sets, then what the operator's webhook adds.

use std::borrow::Cow;
use std::collections::HashSet;

use placegate_k8s::{FieldError, items, key_path, path};
use serde_json::{Value, json};

use super::ROLE_LABEL;
use super::settings::{Setting, Settings};
use crate::workload::PodSet;

const LABELS: &str = "metadata.labels";
const ANNOTATIONS: &str = "metadata.annotations";
const NODE_SELECTOR: &str = "spec.nodeSelector";

/// `unread` gains each setting that could not be taken into account.
pub(super) fn read<'a>(
    settings: Settings<'a, '_>,
    unread: &mut Vec<String>,
) -> Result<PodSet<'a>, FieldError> {
    let (object, template) = (settings.object, settings.own("template"));
    let mut set = PodSet::at(object, &template)?.named(settings.role.name());
    if path::get(object, &template).is_null() {
        set = PodSet::made_up(Cow::Owned(json!({})), &settings.own(""))?.named(settings.role.name());
        // The role's own fields have the names that they have in a pod.
        set.trace("metadata", &settings.own(""));
        set.trace("spec", &settings.own(""));
    }
    set.gets_application_id = true;
    let container = main_container(settings, &mut set);
    add_marks(settings, &mut set)?;
    add_resources(settings, &mut set, &container, unread);
    add_placement(settings, &mut set)?;
    add_volumes(settings, &mut set, &container);
    set.add_elements("spec.containers", object, &settings.own("sidecars"))?;
    set.add_elements("spec.initContainers", object, &settings.own("initContainers"))?;
    set.reread()?;
    Ok(set)
}

/// The path of the container that runs Spark: the one of that name, or else the first.
fn main_container(settings: Settings, set: &mut PodSet) -> String {
    let name = format!("spark-kubernetes-{}", settings.role.name());
    let containers = &set.pod.spec.containers;
    let index = containers.iter().position(|container| container.name == name).unwrap_or(0);
    if containers.is_empty() {
        set.put("spec.containers[0]", json!({"name": name}), &settings.own(""));
    }
    format!("spec.containers[{index}]")
}

fn add_confs(settings: Settings, set: &mut PodSet, map: &str, prefix: &str) {
    for (key, Setting { text, path }) in settings.confs_under(prefix) {
        set.put(&key_path(map, key), text.into(), &path);
    }
}

fn add_marks(settings: Settings, set: &mut PodSet) -> Result<(), FieldError> {
    add_confs(settings, set, LABELS, "spark.kubernetes.ROLE.label.");
    set.add_entries(LABELS, settings.object, LABELS)?;
    set.add_entries(LABELS, settings.object, &settings.own("labels"))?;
    set.add_label(ROLE_LABEL, settings.role.name(), &settings.own(""));
    add_confs(settings, set, ANNOTATIONS, "spark.kubernetes.ROLE.annotation.");
    set.add_entries(ANNOTATIONS, settings.object, &settings.own("annotations"))
}

fn add_resources(settings: Settings, set: &mut PodSet, container: &str, unread: &mut Vec<String>) {
    let heap_path = settings.heap().map_or_else(|| settings.own("memory"), |heap| heap.path);
    // With a size that cannot be read, the smallest pod stands in, so that nothing is refused for its memory.
    let mebibytes = settings.memory().unwrap_or_else(|Setting { path, .. }| {
        unread.push(format!("the memory of the {}, since Spark cannot read {path}", settings.role.name()));
        1
    });
    let memory = || Setting { text: format!("{mebibytes}Mi"), path: heap_path.clone() };
    let mut amounts = vec![
        ("requests", "cpu".to_owned(), settings.cpu()),
        ("requests", "memory".to_owned(), memory()),
        ("limits", "memory".to_owned(), settings.memory_limit().unwrap_or_else(memory)),
    ];
    // Where a finding about a missing limit sends its reader.
    set.trace(&format!("{container}.resources.limits.cpu"), &settings.own("coreLimit"));
    amounts.extend(settings.cpu_limit().map(|limit| ("limits", "cpu".to_owned(), limit)));
    amounts.extend(devices(settings).into_iter().map(|(name, amount)| ("limits", name, amount)));
    for (list, name, amount) in amounts {
        if amount.is_quantity() {
            set.put(
                &key_path(&format!("{container}.resources.{list}"), &name),
                amount.text.into(),
                &amount.path,
            );
        } else {
            unread.push(format!("{}, since it is not a quantity", amount.path));
        }
    }
}

fn devices(settings: Settings) -> Vec<(String, Setting)> {
    let mut devices = Vec::new();
    for (key, amount) in settings.confs_under("spark.ROLE.resource.") {
        let Some(name) = key.strip_suffix(".amount") else { continue };
        let vendor = settings.conf(&format!("spark.ROLE.resource.{name}.vendor"));
        devices.extend(vendor.map(|vendor| (format!("{}/{name}", vendor.text), amount)));
    }
    devices.extend(settings.field("gpu.name").map(|name| name.text).zip(settings.field("gpu.quantity")));
    devices.retain(|(_, amount)| !amount.text.starts_with(['0', '-']));
    devices
}

fn add_placement(settings: Settings, set: &mut PodSet) -> Result<(), FieldError> {
    let object = settings.object;
    if path::get(object, &settings.own("nodeSelector")).is_null()
        && object["spec"]["nodeSelector"].is_object()
    {
        set.trace(NODE_SELECTOR, &settings.shared("nodeSelector"));
    }
    add_confs(settings, set, NODE_SELECTOR, "spark.kubernetes.node.selector.");
    set.add_entries(NODE_SELECTOR, object, &settings.shared("nodeSelector"))?;
    add_confs(settings, set, NODE_SELECTOR, "spark.kubernetes.ROLE.node.selector.");
    set.add_entries(NODE_SELECTOR, object, &settings.own("nodeSelector"))?;
    set.add_elements("spec.tolerations", object, &settings.own("tolerations"))?;
    for field in ["affinity", "priorityClassName", "hostNetwork"] {
        set.copy(&key_path("spec", field), object, &settings.own(field));
    }
    let scheduler = settings
        .read(settings.shared("batchScheduler"))
        .or_else(|| settings.field("schedulerName"))
        .or_else(|| settings.conf("spark.kubernetes.ROLE.scheduler.name"))
        .or_else(|| settings.conf("spark.kubernetes.scheduler.name"));
    if let Some(Setting { text, path }) = scheduler {
        set.put("spec.schedulerName", text.into(), &path);
    }
    set.put("spec.restartPolicy", "Never".into(), &settings.own(""));
    Ok(())
}

/// A pod gets only those of the application's volumes that it mounts.
fn add_volumes(settings: Settings, set: &mut PodSet, container: &str) {
    let (object, volumes, mounts) =
        (settings.object, settings.shared("volumes"), settings.own("volumeMounts"));
    let mut mounted = HashSet::new();
    for (index, mount) in items(path::get(object, &mounts)).enumerate() {
        mounted.insert(mount["name"].as_str());
        set.append(&format!("{container}.volumeMounts"), mount.clone(), &format!("{mounts}[{index}]"));
    }
    let is_mounted = |(_, volume): &(usize, &Value)| mounted.contains(&volume["name"].as_str());
    for (index, volume) in items(path::get(object, &volumes)).enumerate().filter(is_mounted) {
        set.append("spec.volumes", volume.clone(), &format!("{volumes}[{index}]"));
    }
}
