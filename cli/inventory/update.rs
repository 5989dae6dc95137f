//! What `kubectl apply` leaves standing when a manifest meets the stored object.

use placegate_policy::FactKind;
use serde_json::Value;

const PARKED_REPLICAS: &str = "placegate.io/parked-replicas";

/// The object that the gate is shown. Only fields that the cluster or the gate writes are carried over,
/// since it is not known which of the others an earlier manifest had.
pub(super) fn applied(kind: Option<FactKind>, mut manifest: Value, stored: &Value) -> Value {
    match kind {
        Some(FactKind::Node | FactKind::Namespace | FactKind::Volume | FactKind::Claim | FactKind::Pod) => {
            let mut merged = stored.clone();
            json_patch::merge(&mut merged, &manifest);
            merged
        }
        Some(kind) if kind.is_workload() => {
            carry(&mut manifest, stored, &["spec", "replicas"]);
            carry(&mut manifest, stored, &["spec", "suspend"]);
            carry(&mut manifest, stored, &["metadata", "annotations", PARKED_REPLICAS]);
            manifest
        }
        _ => manifest,
    }
}

/// Copies a stored field that the manifest leaves out.
fn carry(manifest: &mut Value, stored: &Value, path: &[&str]) {
    let Some(value) = path.iter().try_fold(stored, Value::get) else { return };
    let mut place = manifest;
    for key in path {
        if !place.is_object() && !place.is_null() {
            return;
        }
        place = &mut place[key];
    }
    if place.is_null() {
        place.clone_from(value);
    }
}
