//! What many readers ask of an object in raw JSON. A field that is missing or of another type counts as empty.

use serde_json::Value;

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn controller_reference(object: &Value) -> Option<&Value> {
    items(&object["metadata"]["ownerReferences"]).find(|owner| owner["controller"] == true)
}

/// The condition of this type, if it has this status.
pub fn condition<'a>(object: &'a Value, kind: &str, status: &str) -> Option<&'a Value> {
    let mut conditions = items(&object["status"]["conditions"]);
    conditions.find(|condition| condition["type"] == kind && condition["status"] == status)
}

/// Of a node or a pod.
pub fn is_ready(object: &Value) -> bool {
    condition(object, "Ready", "True").is_some()
}
