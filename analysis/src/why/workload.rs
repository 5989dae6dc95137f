//! Why a workload lacks ready pods: it is stopped, its pods are refused, or they do not start.

use std::collections::HashSet;

use placegate_k8s::{condition, controller_reference, is_ready};
use placegate_model::PARKED_ANNOTATION;
use placegate_model::objects::PRIMARY_SUFFIX;
use placegate_policy::{Cause, Code, FieldError, Kind, counted};
use serde_json::Value;

use super::subject::Subject;
use super::{Evidence, kueue, pod, refusal, rollout, schedule, startup, text, yunikorn};

/// Each costs a look at every node, and a few tell the story of many.
const MOST_PENDING_PODS: usize = 20;

/// The deciding one first.
pub(super) fn causes(
    evidence: &Evidence,
    subject: &Subject,
    wanted: usize,
) -> Result<Vec<Cause>, FieldError> {
    let object = &subject.object;
    if object["kind"] == Kind::Pod.name() {
        return pod::causes(evidence, object);
    }
    if let Some(cause) = parked(evidence, object)
        .or(kueue::cause(evidence, object)?)
        .or_else(|| between_releases(evidence, object))
        .or_else(|| stopped(object))
        .or_else(|| failed(subject))
    {
        return Ok(vec![cause]);
    }
    if condition(object, "Complete", "True").is_some() {
        return Ok(Vec::new());
    }
    let shortfall = shortfall(subject, wanted);
    let missed =
        schedule::missed_run(object, evidence.judge.now).filter(|_| object["kind"] == Kind::CronJob.name());
    let mut causes =
        Vec::from_iter(refusal::cause(evidence, subject, shortfall.is_some() || missed.is_some()));
    causes.extend(of_pods(evidence, rejected_pods(subject))?);
    causes.extend(of_pods(evidence, subject.live_pods())?);
    if causes.is_empty() && shortfall.is_some() {
        // A StatefulSet or a Recreate rollout waits for these, and one may have failed.
        let gone = subject.pods.iter().filter(|pod| pod["metadata"]["deletionTimestamp"].is_string());
        let failed = subject.pods.iter().find(|pod| pod["status"]["phase"] == "Failed");
        causes = of_pods(evidence, gone.chain(failed))?;
    }
    let of_template = evidence.ask(object, |gate, request| gate.causes_of_workload(request))?;
    let found = |code: &Code| of_template.iter().find(|cause| cause.code == *code).cloned();
    let deeper: &[Code] = match causes.first().map(|cause| cause.code) {
        // Nothing in the template is of any account while a webhook is down.
        Some(Code::PodRejected) if causes[0].message.contains(refusal::WEBHOOK_DOWN) => &[],
        // Its own pods may be what stands in the way.
        Some(Code::NoRoomNow | Code::NeighbourConflict | Code::ClaimUnusable | Code::PodRejected)
            if rollout::is_unfinished(object) && subject.live_pods().any(is_ready) =>
        {
            &[Code::PlacementUnsatisfiable, Code::RolloutStalls]
        }
        Some(Code::NoRoomNow | Code::NeighbourConflict) => &[Code::PlacementUnsatisfiable],
        Some(Code::PodRejected) => &[Code::PodRejected],
        None if shortfall.is_some() => &[Code::PodRejected],
        None if object["status"]["desiredNumberScheduled"] == 0 => &[Code::PlacementUnavailable],
        _ => &[],
    };
    causes.splice(..0, deeper.iter().find_map(found));
    causes.extend(rollout::held_back(object));
    causes.extend(missed);
    // Between a CronJob's runs, and before a controller has made a pod, only the template tells.
    if subject.live_pods().next().is_none() && causes.iter().all(|cause| cause.code == Code::Unexplained) {
        causes.splice(..0, startup::of_template(evidence, object)?);
    }
    Ok(if causes.is_empty() { shortfall.into_iter().collect() } else { causes })
}

fn parked(evidence: &Evidence, object: &Value) -> Option<Cause> {
    let (reason, _) = evidence.judge.controls(object, evidence.namespace)?.parked?;
    let help = format!("Remove the annotation {PARKED_ANNOTATION}, which starts it as it was.");
    let is_running = object["spec"]["replicas"].as_u64() > Some(0);
    (!is_running).then(|| Cause::new(Code::Parked, format!("it is parked ({reason:?})"), help))
}

fn between_releases(evidence: &Evidence, object: &Value) -> Option<Cause> {
    let name = text(object, "/metadata/name");
    let canary = evidence.judge.facts.canary_of(Kind::Deployment, evidence.namespace, name);
    let canary =
        canary.filter(|_| object["kind"] == Kind::Deployment.name() && object["spec"]["replicas"] == 0)?;
    let message = format!(
        "Flagger holds it at 0 between releases, and Canary {canary} serves from {name}{PRIMARY_SUFFIX}"
    );
    Some(Cause::new(
        Code::Stopped,
        message,
        format!("Ask about {name}{PRIMARY_SUFFIX}. A new template starts this one for an analysis."),
    ))
}

fn stopped(object: &Value) -> Option<Cause> {
    let spec = &object["spec"];
    let (message, help) = if spec["suspend"] == true || spec["runPolicy"]["suspend"] == true {
        match object["metadata"]["labels"][placegate_kueue::QUEUE_LABEL].as_str() {
            Some(queue) => (
                format!("it is suspended until Kueue admits it from {queue}"),
                "`kubectl describe workloads` says why.",
            ),
            None => ("it is suspended".to_owned(), "Set suspend to false in its spec."),
        }
    } else if spec["replicas"] == 0 {
        ("it is scaled to 0".to_owned(), "Raise spec.replicas, unless an autoscaler has scaled it down.")
    } else {
        return None;
    };
    Some(Cause::new(Code::Stopped, message, help))
}

fn failed(subject: &Subject) -> Option<Cause> {
    let failure = condition(&subject.object, "Failed", "True")?;
    if let Some(cause) = subject.pods.iter().find_map(yunikorn::failure) {
        return Some(cause);
    }
    let message = format!("it has failed ({}): {}", text(failure, "/reason"), text(failure, "/message"));
    Some(Cause::new(
        Code::NotPlacement,
        message,
        "It makes no more pods. Read the logs of its last pod, and create it again.",
    ))
}

/// The pods that a kubelet has turned away, while their controller keeps trying.
fn rejected_pods(subject: &Subject) -> impl Iterator<Item = &Value> {
    let owner = |pod: &Value| controller_reference(pod).map(|owner| owner["uid"].to_string());
    let trying: HashSet<_> =
        subject.live_pods().filter(|pod| pod["status"]["phase"] == "Pending").map(owner).collect();
    subject.pods.iter().filter(move |pod| pod::is_rejected(pod) && trying.contains(&owner(pod)))
}

/// That it has fewer pods than it should, as the cause to give if no better one is found.
fn shortfall(subject: &Subject, wanted: usize) -> Option<Cause> {
    let existing = subject.live_pods().count();
    let message =
        format!("its controller has made {existing} of {}, and does not say why", counted(wanted, "pod"));
    let help = "Check that the controller runs, and read its log.";
    (existing < wanted).then(|| Cause::new(Code::Unexplained, message, help))
}

/// How many pods it should have now.
pub(super) fn wanted(evidence: &Evidence, subject: &Subject) -> Result<usize, FieldError> {
    let object = &subject.object;
    Ok(match object["status"]["desiredNumberScheduled"].as_u64() {
        _ if object["kind"] == Kind::Pod.name() => subject.live_pods().count(),
        Some(count) => usize::try_from(count).unwrap_or(usize::MAX),
        // Between a CronJob's runs, or with no traffic for a Knative Service, it is the parts that want nothing.
        None if object["spec"]["replicas"].is_null() && !subject.parts.is_empty() => {
            subject.parts.iter().filter(|part| !is_an_owner(subject, part)).map(wanted_by).sum()
        }
        None if object["spec"]["replicas"].is_null()
            && object["kind"] != Kind::Job.name()
            && object["apiVersion"] != "serving.knative.dev/v1" =>
        {
            evidence.judge.reach(object, evidence.namespace)?.iter().filter_map(|reach| reach.wanted).sum()
        }
        None => wanted_by(object),
    })
}

fn is_an_owner(subject: &Subject, part: &Value) -> bool {
    subject.parts.iter().filter_map(controller_reference).any(|owner| owner["uid"] == part["metadata"]["uid"])
}

/// A Job that has not ended should have at least one pod.
fn wanted_by(object: &Value) -> usize {
    let has_ended =
        ["Complete", "Failed", "Suspended"].iter().any(|end| condition(object, end, "True").is_some());
    let replicas = object["spec"]["replicas"].as_u64().and_then(|count| count.try_into().ok());
    replicas.unwrap_or(usize::from(object["kind"] == Kind::Job.name() && !has_ended))
}

/// Each cause once, under the name of the first pod that has it. Pods that have no node come first.
fn of_pods<'a>(evidence: &Evidence, pods: impl Iterator<Item = &'a Value>) -> Result<Vec<Cause>, FieldError> {
    let (bound, pending): (Vec<_>, Vec<_>) = pods.partition(|pod| pod["spec"]["nodeName"].is_string());
    if let Some(others) = pending.len().checked_sub(MOST_PENDING_PODS).filter(|others| *others > 0) {
        evidence
            .gaps
            .borrow_mut()
            .insert(format!("not checked: {} with no node", counted(others, "more pod")));
    }
    let mut found: Vec<(Cause, &str, usize)> = Vec::new();
    for pod in pending.into_iter().take(MOST_PENDING_PODS).chain(bound) {
        for cause in pod::causes(evidence, pod)? {
            match found.iter_mut().find(|(known, ..)| known.code == cause.code) {
                Some((.., others)) => *others += 1,
                None => found.push((cause, text(pod, "/metadata/name"), 0)),
            }
        }
    }
    let named = found.into_iter().map(|(cause, pod, others)| {
        let more = if others > 0 { format!(" (and {others} more)") } else { String::new() };
        Cause { message: format!("pod {pod}{more}: {}", cause.message), ..cause }
    });
    Ok(named.collect())
}
