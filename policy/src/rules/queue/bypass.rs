//! The ways around YuniKorn: another scheduler, no scheduler, a false owner, or new labels on a live pod.

use crate::context::Context;
use crate::facts::Report;
use crate::findings::{Code, Finding};
use crate::pods::Pods;
use placegate_yunikorn::carriers::{Carried, ID, QUEUE, SCHEDULER};

/// The API server fills in `default-scheduler`, so that name is no choice of the author's.
pub(super) fn names_another_scheduler(pods: Pods) -> bool {
    !["", "default-scheduler", SCHEDULER].contains(&pods.pod.spec.scheduler_name.as_str())
}

pub(super) fn judge(context: &Context, pods: Pods, report: &mut Report) {
    let spec = &pods.pod.spec;
    if names_another_scheduler(pods) {
        let path = pods.pod_path("spec.schedulerName");
        let message =
            format!("the scheduler {} would run the pod outside YuniKorn's queues", spec.scheduler_name);
        report.add(
            Finding::new(Code::QueueBypass, &path, message, format!("Remove {path}."))
                .about(format!("scheduler {}", spec.scheduler_name)),
        );
    }
    let was_scheduled = pods.is_pod() && context.request.is_stored();
    if !spec.node_name.is_empty() && !was_scheduled && (!pods.is_daemon() || pods.is_tenants(context)) {
        let path = pods.pod_path("spec.nodeName");
        let message =
            format!("naming the node {} skips the scheduler, and with it every queue", spec.node_name);
        let help = format!("Remove {path}, and select the node with a nodeSelector or node affinity.");
        report.add(
            Finding::new(Code::QueueBypass, path, message, help).about(format!("node {}", spec.node_name)),
        );
    }
    let is_invented =
        names_a_daemon_set(pods) && !pods.is_daemon() && pods.is_tenants(context) && !context.is_trusted();
    report.extend(is_invented.then(false_daemon));
}

/// YuniKorn reads only the kind of a pod's owners.
fn names_a_daemon_set(pods: Pods) -> bool {
    pods.is_pod() && pods.workload.meta.owner_references.iter().any(|owner| owner.kind() == "DaemonSet")
}

fn false_daemon() -> Finding {
    let message = "the pod names a DaemonSet as its owner, so YuniKorn would evict other queues' pods for it, but no DaemonSet made it";
    let help = "Remove the owner reference. If this is a controller's account, add it to the policy's trustedControllers.";
    Finding::new(Code::QueueBypass, "metadata.ownerReferences", message, help).about("owner")
}

/// YuniKorn reads the owners when it takes a pod, which a gate or a missing claim can put off, and again when it restarts.
/// A real DaemonSet may adopt a pod only once that has a node.
pub(super) fn new_owner(context: &Context, old: Pods, new: Pods) -> Option<Finding> {
    let is_adopted = context.is_trusted() && !old.pod.spec.node_name.is_empty();
    (names_a_daemon_set(new) && !names_a_daemon_set(old) && !is_adopted && old.is_tenants(context))
        .then(|| Finding { binds_controllers: true, ..false_daemon() })
}

/// YuniKorn reads the labels again when a scheduling gate is lifted, and whenever it restarts.
pub(super) fn judge_update(old: Pods, new: Pods, report: &mut Report) {
    let (old, new) = (old.marks(), new.marks());
    for (what, carriers) in [("queue", QUEUE), ("application id", ID)] {
        let before = old.value(carriers);
        let is_news = |now: &Carried| Some(now.value) != before && old.all(carriers).all(|was| was != *now);
        let (carrier, after) = match (new.all(carriers).find(is_news), old.first(carriers)) {
            (Some(written), _) => (written.carrier, Some(written.value)),
            (None, Some(removed)) if new.value(carriers) != before => (removed.carrier, new.value(carriers)),
            (None, _) => continue,
        };
        let message = format!(
            "the {what} of a live pod cannot change (from {} to {})",
            before.unwrap_or("none"),
            after.unwrap_or("none")
        );
        let help = "Make the change in the pod's workload, or create the pod anew.";
        report.add(Finding::new(Code::QueueBypass, carrier.path(), message, help));
    }
}
