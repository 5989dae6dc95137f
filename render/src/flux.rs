//! What Flux's controllers make of their objects.

pub(crate) mod kustomization;
mod post_build;
pub(crate) mod release;
mod source;
mod values;

use serde_json::{Map, Value, json};

pub(crate) use post_build::variable_sources;

use crate::context::Context;
use crate::object::{Base, Field, Object};
use crate::omission::Result;

/// `reference` and `path` say where in Git its files are, if they are there.
fn require_this_cluster(context: &mut Context, spec: &Field, reference: &Field, path: &Field) -> Result<()> {
    let other = spec.get("kubeConfig");
    if !other.is_set() {
        return Ok(());
    }
    if let Ok(folder) = source::resolve(context, reference, path) {
        context.pass_by(&folder, spec);
    }
    Err(other.gap("it is applied to another cluster"))
}

/// Whether a label or an annotation gives Flux this word, in any case.
pub(crate) fn is_marked(object: &Object, key: &str, word: &str) -> bool {
    let key = format!("kustomize.toolkit.fluxcd.io/{key}");
    let written = ["labels", "annotations"].map(|section| object.value["metadata"][section][&key].as_str());
    written.into_iter().flatten().any(|text| text.eq_ignore_ascii_case(word))
}

pub(crate) fn is_skipped(object: &Object) -> bool {
    is_marked(object, "ssa", "Ignore") || is_marked(object, "reconcile", "disabled")
}

/// Flux dry-runs and applies definitions, then classes, and then all the rest.
pub(crate) fn stage(object: &Object) -> i64 {
    match object.kind() {
        "CustomResourceDefinition" | "Namespace" | "ClusterRole" | "CSIDriver" => 0,
        kind if kind.ends_with("Class") => 1,
        _ => 2,
    }
}

/// The two lists of the beta APIs, as entries of `patches`. Flux applies them after those.
fn old_patches(holder: &Field) -> Object {
    let (merges, operations) = (holder.get("patchesStrategicMerge"), holder.get("patchesJson6902"));
    let place = if merges.is_set() { merges.place() } else { operations.place() };
    let merges = merges.elements().map(|patch| json!({"patch": patch.value.to_string()}));
    let operations = operations
        .elements()
        .map(|patch| json!({"target": patch.value["target"], "patch": patch.value["patch"].to_string()}));
    Object::new(merges.chain(operations).collect(), Base::At(place))
}

/// Flux puts these on each object itself, and not on its pod template.
fn add_common_metadata(spec: &Field, objects: &mut [Object]) {
    for metadata in objects.iter_mut().filter_map(|object| object.value.get_mut("metadata")?.as_object_mut())
    {
        for section in ["labels", "annotations"] {
            let Some(common) = spec.value["commonMetadata"][section].as_object() else { continue };
            let mut merged =
                metadata.get(section).and_then(Value::as_object).cloned().unwrap_or_else(Map::new);
            merged.extend(common.clone());
            metadata.insert(section.to_owned(), merged.into());
        }
    }
}
