//! Why Kueue holds a workload or a pod back.

use std::collections::BTreeMap;

use placegate_k8s::condition;
use placegate_kueue::QUEUE_LABEL;
use placegate_offline::live::Reader;
use placegate_policy::{ApiKind, Cause, Code, FieldError};
use serde_json::Value;

use super::{Evidence, text};

const WORKLOAD_KIND: ApiKind = ApiKind {
    group: "kueue.x-k8s.io",
    version: "v1beta2",
    kind: "Workload",
    plural: "workloads",
    namespaced: true,
};

/// What Kueue says of each object that has no quota, by its UID.
#[derive(Default)]
pub(super) struct Held(BTreeMap<String, String>);

impl Held {
    /// Empty if Kueue is not installed, or its Workloads may not be read.
    pub(super) fn read(reader: &dyn Reader, namespace: &str) -> Self {
        let mut held = BTreeMap::new();
        drop(reader.each(WORKLOAD_KIND, namespace, &mut |workload| {
            let Some(waits) = condition(&workload, "QuotaReserved", "False") else { return };
            for owner in placegate_k8s::items(&workload["metadata"]["ownerReferences"]) {
                held.insert(text(owner, "/uid").to_owned(), text(waits, "/message").to_owned());
            }
        }));
        Self(held)
    }
}

pub(super) fn cause(evidence: &Evidence, object: &Value) -> Result<Option<Cause>, FieldError> {
    let Some(words) = evidence.held_by_kueue.0.get(text(object, "/metadata/uid")) else { return Ok(None) };
    let (verdict, ()) =
        evidence.judge.ask(object, evidence.namespace, |gate, request| Ok((gate.validate(request)?, ())))?;
    let never = verdict.findings.into_iter().find(|finding| finding.code == Code::QueueInadmissible);
    Ok(Some(never.map_or_else(
        || {
            let queue = object["metadata"]["labels"][QUEUE_LABEL].as_str().unwrap_or_default();
            let help = "Wait for other workloads to end, or see `placegate queues`.";
            Cause::new(Code::QueueFull, format!("Kueue holds it in the queue {queue}: {words}"), help)
        },
        Cause::from,
    )))
}
