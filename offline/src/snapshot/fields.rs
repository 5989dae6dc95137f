//! Which objects a snapshot keeps. The table of kinds says which of their fields.

use placegate_k8s::{controller_reference, items, without_nulls};
use placegate_model::{Kind, LAST_APPLIED};
use placegate_policy::Policy;
use serde_json::{Value, json};

use crate::inventory::{Object, Registration, last_applied, policy_in_force};

/// What is kept of an object, if anything. `trim_pod` does the same for a pod spec.
pub(super) fn trim(object: &Object, trim_pod: impl Fn(&Value) -> Value) -> Option<Value> {
    let mut whole = object.to_value();
    let Some(kind) = object.identity.known_kind() else { return trim_own(&whole) };
    if !is_of_use(kind, &whole) {
        return None;
    }
    let mut kept = match kind {
        // Its workload is what gets judged. Of the pod, rules read only whom it repels and its application.
        Kind::Pod if is_owned(&whole) => kind.keep(&whole, |spec| {
            let affinity =
                spec["affinity"].get("podAntiAffinity").map(|anti| json!({"podAntiAffinity": anti}));
            without_nulls(&json!({"schedulerName": spec["schedulerName"], "affinity": affinity}))
        }),
        // Only a link between pods and their workload, whose template is kept already.
        Kind::ReplicaSet if is_owned(&whole) => {
            whole.pointer_mut("/spec/template").map(Value::take);
            kind.keep(&whole, trim_pod)
        }
        _ => kind.keep(&whole, trim_pod),
    };
    if let Some(last) = last_applied(&whole).filter(|_| kind.is_workload()) {
        kept["metadata"]["annotations"][LAST_APPLIED] = last.to_string().into();
    }
    Some(kept)
}

/// The gate's policy, or its webhook configuration.
fn trim_own(whole: &Value) -> Option<Value> {
    let metadata = json!({"name": whole["metadata"]["name"]});
    let mut kept = json!({"apiVersion": whole["apiVersion"], "kind": whole["kind"], "metadata": metadata});
    if Policy::is_policy(whole) {
        kept["spec"] = policy_in_force(whole)?.written_spec();
    } else {
        kept["webhooks"] = Registration::read(whole).to_webhooks();
    }
    Some(kept)
}

/// Leaves out what no verdict depends on, and above all what comes and goes by itself.
fn is_of_use(kind: Kind, object: &Value) -> bool {
    let spec = &object["spec"];
    let terms = &spec["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    let may_block_a_rollout = items(terms).any(|term| term["matchLabelKeys"].is_null());
    match kind {
        // Those that a proxy reads are trimmed by what it needs of them.
        Kind::ConfigMap => {
            kind.watched().iter().any(|watched| watched.name() == object["metadata"]["name"].as_str())
        }
        Kind::Service => spec["type"] == "LoadBalancer",
        Kind::Job => !items(&object["metadata"]["ownerReferences"]).any(|owner| owner["kind"] == "CronJob"),
        Kind::ResourceClaim => !is_owned(object),
        Kind::ReplicaSet => !is_owned(object) || spec["replicas"] != 0,
        Kind::Pod if object["metadata"]["deletionTimestamp"].is_string() => false,
        Kind::Pod => !is_owned(object) || may_block_a_rollout || spec["schedulerName"] == "yunikorn",
        _ => true,
    }
}

pub(super) fn is_owned(object: &Value) -> bool {
    controller_reference(object).is_some()
}
