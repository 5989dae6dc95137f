//! The pod that a controller would make in the place of one that is deleted.

use placegate_k8s::{api_group, controller_reference};
use placegate_offline::inventory::{Identity, Inventory};
use serde_json::{Value, json};

/// The object that controls another, if it is known.
pub(crate) fn controller_of(inventory: &Inventory, object: &Value) -> Option<Value> {
    let (owner, namespace) = (controller_reference(object)?, object["metadata"]["namespace"].as_str()?);
    let group = api_group(owner["apiVersion"].as_str()?);
    let identity = Identity::new(group, owner["kind"].as_str()?, namespace, owner["name"].as_str()?);
    Some(inventory.stored(&identity)?.to_value())
}

/// A pod shows what admission added to its template, such as sidecars, so it is the best guide to the next one. Only
/// its choice of nodes comes from the template again, since pins and cordons may have changed.
pub(crate) fn successor(pod: &Value, controller: Option<&Value>) -> Value {
    let metadata = &pod["metadata"];
    let mut next = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {}, "spec": pod["spec"]});
    for field in ["name", "namespace", "labels", "annotations", "ownerReferences"] {
        next["metadata"][field] = metadata[field].clone();
    }
    next["spec"]["nodeName"] = Value::Null;
    if let Some(controller) =
        controller.filter(|controller| controller["spec"]["template"]["spec"].is_object())
    {
        let (spec, template) = (&mut next["spec"], &controller["spec"]["template"]["spec"]);
        if takes_newer_revision(pod, controller) {
            *spec = template.clone();
            spec["volumes"] = pod["spec"]["volumes"].clone();
        }
        spec["nodeName"] = template["nodeName"].clone();
        spec["affinity"]["nodeAffinity"] = template["affinity"]["nodeAffinity"].clone();
        for (key, value) in template["nodeSelector"].as_object().into_iter().flatten() {
            spec["nodeSelector"][key] = value.clone();
        }
    }
    placegate_k8s::without_nulls(&next)
}

/// Whether this is a StatefulSet's pod that will come back with a changed template.
pub(crate) fn takes_newer_revision(pod: &Value, controller: &Value) -> bool {
    let ordinal = pod["metadata"]["name"].as_str().and_then(|name| name.rsplit('-').next()?.parse().ok());
    let partition = controller["spec"]["updateStrategy"]["rollingUpdate"]["partition"].as_u64();
    let revision = &controller["status"]["updateRevision"];
    controller["kind"] == "StatefulSet"
        && revision.is_string()
        && *revision != pod["metadata"]["labels"]["controller-revision-hash"]
        && ordinal >= partition
}
