//! What the API server answered a controller that asked for a pod.

use placegate_k8s::condition;
use placegate_policy::{Cause, Code};

use super::subject::Subject;
use super::{Evidence, text};

pub(super) const WEBHOOK_DOWN: &str = "failed calling webhook";

/// Words of the API server's, each with the cure. The first that matches counts.
const CURES: [(&str, &str); 6] = [
    (
        WEBHOOK_DOWN,
        "The pods are not at fault. Bring back the server of that webhook, or remove its registration if it is gone for good.",
    ),
    ("exceeded quota", "Raise that ResourceQuota, free some of it, or ask for less."),
    ("error looking up service account", "Create the ServiceAccount, or correct serviceAccountName."),
    (
        "violates PodSecurity",
        "Change the fields that the message names, or the namespace's Pod Security level.",
    ),
    (
        "because it is being terminated",
        "The namespace is being deleted. Wait until it has gone, and apply everything again.",
    ),
    ("status unknown for quota", "Check that the quota's controller runs."),
];

/// An Event may be old, so it counts only while pods are missing.
pub(super) fn cause(evidence: &Evidence, subject: &Subject, is_short: bool) -> Option<Cause> {
    let owners =
        || subject.parts.iter().chain([&subject.object]).filter(|owner| owner["spec"]["replicas"] != 0);
    let of_condition = owners().find_map(|owner| condition(owner, "ReplicaFailure", "True"));
    let mut events = owners().flat_map(|owner| evidence.events.about(owner)).filter(|_| is_short);
    let of_event =
        events.find(|event| event.reason == "FailedCreate" || event.message.contains(" was refused: "));
    let words =
        of_condition.map(|failure| text(failure, "/message")).or(of_event.map(|event| &*event.message))?;
    let by_the_gate = Code::ALL.iter().filter(|code| code.can_refuse()).find_map(|code| {
        let (_, finding) = words.split_once(&format!("{code}: "))?;
        Some(Cause::new(
            *code,
            format!("the gate refuses its pods: {}", finding.trim_end_matches('.')),
            code.cure(),
        ))
    });
    let otherwise = "Change the pod template, or the limit or admission policy that the message names.";
    let help = CURES.iter().find(|(sign, _)| words.contains(sign)).map_or(otherwise, |(_, cure)| cure);
    by_the_gate
        .or_else(|| Some(Cause::new(Code::PodRejected, format!("its pods are refused: {words}"), help)))
}
