//! Why one pod is not ready.

use placegate_k8s::{condition, is_ready, items};
use placegate_model::Coverage;
use placegate_model::objects::Claim;
use placegate_policy::{Cause, Code, FieldError, Kind};
use serde_json::Value;

use super::{Evidence, kueue, reference, rollout, startup, text, yunikorn};
use crate::fleet::{controller_of, successor, takes_newer_revision};

const PIN_REASON: &str = "placegate.io/pin-reason";
/// A kubelet's reasons for a pod that does not suit its node.
const UNSUITED: [&str; 4] = ["NodeAffinity", "NodePorts", "PodOSNotSupported", "TaintToleration"];

/// Nothing, for a pod that is ready or has succeeded.
pub(super) fn causes(evidence: &Evidence, pod: &Value) -> Result<Vec<Cause>, FieldError> {
    let cause = match text(pod, "/status/phase") {
        "Succeeded" => None,
        "Failed" => Some(yunikorn::failure(pod).unwrap_or_else(|| failed(pod))),
        _ => node_down(evidence, pod)
            .or_else(|| being_deleted(pod))
            .or(kueue::cause(evidence, pod)?)
            .or_else(|| gated(pod)),
    };
    if cause.is_some() || is_ready(pod) || pod["status"]["phase"] == "Succeeded" {
        return Ok(cause.into_iter().collect());
    }
    if pod["spec"]["nodeName"].is_string() {
        let mut causes = Vec::from_iter(rollout::stuck_on_old_template(evidence, pod));
        causes.extend(on_its_node(evidence, pod)?);
        return Ok(causes);
    }
    let of_gang = yunikorn::gang(evidence, pod, |placeholder| causes(evidence, placeholder))?;
    if !of_gang.is_empty() {
        return Ok(of_gang);
    }
    let mut causes = of_placement(evidence, pod)?;
    if causes.is_empty() {
        let cause = yunikorn::in_its_words(evidence, pod).or_else(|| nominated(evidence, pod));
        return Ok(vec![cause.unwrap_or_else(|| in_the_schedulers_words(pod))]);
    }
    causes.splice(..0, outdated(evidence, pod)?);
    Ok(causes)
}

fn of_placement(evidence: &Evidence, pod: &Value) -> Result<Vec<Cause>, FieldError> {
    evidence.ask(pod, |gate, request| gate.causes_of_pod(request))
}

/// Whether its kubelet turned it away before any container started.
pub(super) fn is_rejected(pod: &Value) -> bool {
    let reason = text(pod, "/status/reason");
    let is_admission =
        reason.starts_with("OutOf") || UNSUITED.contains(&reason) || reason == "UnexpectedAdmissionError";
    pod["status"]["phase"] == "Failed"
        && (is_admission || text(pod, "/status/message").starts_with("Pod was rejected"))
}

fn failed(pod: &Value) -> Cause {
    let (reason, node) = (text(pod, "/status/reason"), text(pod, "/spec/nodeName"));
    let rejected = format!("the kubelet of {node} rejected it ({reason}): {}", text(pod, "/status/message"));
    if reason.starts_with("OutOf") {
        Cause::new(Code::NoRoomNow, rejected, "Lower the pod's requests, or make room on that node.")
    } else if UNSUITED.contains(&reason) {
        Cause::new(
            Code::PlacementUnsatisfiable,
            rejected,
            "Select nodes that suit the pod, with nodeSelector.",
        )
    } else if is_rejected(pod) {
        let help = "Mend what the kubelet names on that node, or keep the pod off it. Until then each new pod there fails too.";
        Cause::new(Code::PodRejected, rejected, help)
    } else {
        let words =
            container_fault(pod).unwrap_or_else(|| format!("{reason} {}", text(pod, "/status/message")));
        not_placement(pod, format!("it failed on {node}: {}", words.trim()).trim_end_matches([':', ' ']))
    }
}

fn node_down(evidence: &Evidence, pod: &Value) -> Option<Cause> {
    let (name, facts) = (pod["spec"]["nodeName"].as_str()?, evidence.judge.facts);
    let state = match facts.nodes().named(name) {
        Some(node) if node.not_ready => "is NotReady",
        None if facts.coverage(Kind::Node, None) == Coverage::All => "does not exist",
        _ => return None,
    };
    let help =
        "Bring the node back. If it is gone for good, delete the Node object, so that its pods are replaced.";
    Some(Cause::new(Code::NodeDown, format!("its node {name} {state}"), help))
}

fn being_deleted(pod: &Value) -> Option<Cause> {
    pod["metadata"]["deletionTimestamp"].as_str()?;
    let finalizers: Vec<_> = items(&pod["metadata"]["finalizers"]).filter_map(Value::as_str).collect();
    Some(if finalizers.is_empty() {
        Cause::new(Code::Stopped, "it is being deleted", "Wait for its grace period to end.")
    } else {
        let message = format!("it is being deleted, and waits for the finalizer {}", finalizers.join(", "));
        Cause::new(Code::Stopped, message, "Check the controller that owns the finalizer.")
    })
}

fn gated(pod: &Value) -> Option<Cause> {
    let gates: Vec<_> = items(&pod["spec"]["schedulingGates"]).map(|gate| text(gate, "/name")).collect();
    let message = format!("the scheduler ignores it while it has the scheduling gate {}", gates.join(", "));
    let help = "Check the controller that set the gate, or remove the gate from spec.schedulingGates.";
    (!gates.is_empty()).then(|| Cause::new(Code::SchedulingGated, message, help))
}

/// A pod keeps the node selection that it was created with, though the policy or its template has changed since.
fn outdated(evidence: &Evidence, pod: &Value) -> Result<Option<Cause>, FieldError> {
    let pin = pod["metadata"]["annotations"][PIN_REASON].as_str();
    let controller = controller_of(evidence.judge.inventory, pod);
    let mut next = successor(pod, controller.as_ref());
    if controller.is_none() && pin.is_some() {
        // The pin took the place of whatever its author wrote.
        next["spec"]["affinity"] = serde_json::json!({});
    }
    let is_daemon =
        controller.as_ref().is_some_and(|controller| controller["kind"] == Kind::DaemonSet.name());
    if is_daemon || controller.is_none() && pin.is_none() || !of_placement(evidence, &next)?.is_empty() {
        return Ok(None);
    }
    let carried = match pin {
        Some(reason) => format!("an old pin ({reason:?})"),
        None if controller.as_ref().is_some_and(|owner| takes_newer_revision(pod, owner)) => {
            "an old template".to_owned()
        }
        None => "a node affinity from an earlier policy or cordon".to_owned(),
    };
    let then =
        if controller.is_some() { "Its controller then makes a new one." } else { "Then create it again." };
    let help = format!("Delete it: `kubectl delete pod {}`. {then}", reference(pod));
    Ok(Some(Cause::new(
        Code::PodOutdated,
        format!("it still carries {carried}, and a new pod would get a node"),
        help,
    )))
}

/// The scheduler nominates a node while it preempts there, and from 1.35 also while it binds volumes.
fn nominated(evidence: &Evidence, pod: &Value) -> Option<Cause> {
    let (node, facts) = (pod["status"]["nominatedNodeName"].as_str()?, evidence.judge.facts);
    let priority = pod["spec"]["priority"].as_i64().unwrap_or(0);
    let has_victims =
        facts.pods_on(node).any(|(.., other)| other.is_terminating && i64::from(other.priority) < priority);
    // A tenant does not see the pods of other namespaces.
    let has_preempted = condition(pod, "PodScheduled", "False")
        .is_some_and(|verdict| verdict["reason"] == "Unschedulable")
        && facts.coverage(Kind::Pod, None) != Coverage::All;
    let mut claims = items(&pod["spec"]["volumes"]).filter_map(
        |volume| match volume["persistentVolumeClaim"]["claimName"].as_str() {
            None if volume["ephemeral"].is_object() => {
                Some(format!("{}-{}", text(pod, "/metadata/name"), text(volume, "/name")))
            }
            named => named.map(str::to_owned),
        },
    );
    let is_unbound = |name: &String| {
        facts.get::<Claim>(evidence.namespace, name).is_some_and(|claim| claim.spec.volume_name.is_empty())
    };
    if let Some(claim) = claims.find(is_unbound).filter(|_| !has_victims) {
        let message =
            format!("the scheduler has chosen {node}, and waits for a volume to be made for claim {claim}");
        let help = format!(
            "Check that the provisioner runs. `kubectl describe pvc {claim} -n {}` shows its errors.",
            evidence.namespace
        );
        return Some(Cause::new(Code::ClaimUnusable, message, help));
    }
    if has_victims || has_preempted {
        let message = format!("it waits for the pods that it preempts on {node} to stop");
        return Some(Cause::new(Code::NoRoomNow, message, "Wait for their grace period to end."));
    }
    let message = format!("the scheduler has chosen {node}, and has not bound the pod yet");
    Some(Cause::new(
        Code::Unexplained,
        message,
        format!("See its Events: `kubectl describe pod {}`.", reference(pod)),
    ))
}

/// For a pod that some node seems to suit.
fn in_the_schedulers_words(pod: &Value) -> Cause {
    let Some(verdict) = condition(pod, "PodScheduled", "False") else {
        let message = format!("the scheduler {} has not looked at it", text(pod, "/spec/schedulerName"));
        let help = "If the pod is not new, check spec.schedulerName, and that this scheduler runs.";
        return Cause::new(Code::Unexplained, message, help);
    };
    let words = text(verdict, "/message");
    let message = format!("the scheduler says: {}", words.trim_end_matches('.'));
    if words.contains("Insufficient ") || words.contains("Too many pods") {
        return Cause::new(
            Code::NoRoomNow,
            message,
            "Lower the pod's requests, stop another pod, or add a node.",
        );
    }
    Cause::new(
        Code::Unexplained,
        message,
        format!("See its Events: `kubectl describe pod {}`.", reference(pod)),
    )
}

fn on_its_node(evidence: &Evidence, pod: &Value) -> Result<Vec<Cause>, FieldError> {
    let reported = as_its_kubelet_reports(evidence, pod)?;
    if reported.code != Code::NotPlacement {
        return Ok(vec![reported]);
    }
    let mut causes = startup::of_pod(evidence, pod, &container_fault(pod).unwrap_or_default())?;
    causes.push(reported);
    Ok(causes)
}

fn as_its_kubelet_reports(evidence: &Evidence, pod: &Value) -> Result<Cause, FieldError> {
    let node = text(pod, "/spec/nodeName");
    if let Some(fault) = container_fault(pod) {
        return Ok(not_placement(pod, &format!("it has its node {node}, but {fault}")));
    }
    if pod["status"]["phase"] == "Running" {
        let unready = condition(pod, "Ready", "False").and_then(|ready| ready["message"].as_str());
        let detail = unready.map(|message| format!(": {message}")).unwrap_or_default();
        return Ok(not_placement(pod, &format!("it runs on {node}, but is not ready{detail}")));
    }
    if let Some(cause) = of_placement(evidence, pod)?.into_iter().next() {
        return Ok(cause);
    }
    let Some(event) = evidence
        .events
        .about(pod)
        .find(|event| event.reason.starts_with("Failed") && event.reason != "FailedScheduling")
    else {
        return Ok(not_placement(pod, &format!("it has its node {node}, and is starting")));
    };
    let message = format!("it has its node {node}, but cannot start ({}): {}", event.reason, event.message);
    if event.reason != "FailedAttachVolume" {
        return Ok(not_placement(pod, &message));
    }
    let help = "A ReadWriteOnce volume serves one node at a time. Stop the pod that uses it elsewhere, or check its CSI driver.";
    Ok(Cause::new(Code::ClaimUnusable, message, help))
}

/// `container main is in CrashLoopBackOff: ...`
fn container_fault(pod: &Value) -> Option<String> {
    let mut statuses = ["initContainerStatuses", "containerStatuses"]
        .into_iter()
        .flat_map(|list| items(&pod["status"][list]));
    statuses.find_map(|status| {
        let name = text(status, "/name");
        let exit = ["state", "lastState"]
            .iter()
            .map(|state| &status[state]["terminated"])
            .find(|end| end["exitCode"].as_i64().is_some_and(|code| code != 0));
        let exit = exit.map(|end| format!("exited with code {} ({})", end["exitCode"], text(end, "/reason")));
        match text(status, "/state/waiting/reason") {
            "" if status["state"]["terminated"].is_object()
                && status["state"]["terminated"]["exitCode"] != 0 =>
            {
                Some(format!("container {name} {}", exit?))
            }
            "" | "ContainerCreating" | "PodInitializing" => None,
            reason => {
                let detail = exit.map_or_else(
                    || text(status, "/state/waiting/message").to_owned(),
                    |exit| format!("it {exit}"),
                );
                Some(
                    format!("container {name} is in {reason}: {detail}")
                        .trim_end_matches([':', ' '])
                        .to_owned(),
                )
            }
        }
    })
}

fn not_placement(pod: &Value, message: &str) -> Cause {
    let help =
        format!("Placement is not the cause. See `kubectl describe pod {}`, and its logs.", reference(pod));
    Cause::new(Code::NotPlacement, message, help)
}
