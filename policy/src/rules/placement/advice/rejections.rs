//! Pods that the API server will refuse, though it accepts their workload.

use placegate_k8s::Container;
use placegate_model::objects::{PriorityClass, RuntimeClass};
use placegate_model::{Hold, Lifetime, Runs};

use super::limit_ranges;
use crate::findings::RuleName;
use crate::findings::{Code, Finding, counted};
use crate::modes::mode_of;
use crate::resource_quota;
use crate::rules::case::Case;

/// Every cluster has these, whether or not the facts list them.
const SYSTEM_CLASSES: [&str; 2] = ["system-cluster-critical", "system-node-critical"];

pub(super) fn judge(case: &Case) -> Vec<Finding> {
    let request = case.context.request;
    if matches!(case.pods.workload.hold, Some(Hold::ManagedBy(_))) {
        return Vec::new();
    }
    // The API server tells a pod's author by itself.
    if case.pods.is_pod() && (request.from_api_server || request.is_stored()) {
        return Vec::new();
    }
    let of_size = limit_ranges::judge(case).or_else(|| unstated(case)).or_else(|| over_quota(case));
    missing_class(case).into_iter().chain(of_size).collect()
}

pub(super) fn rejected(path: String, cause: &str, help: impl Into<String>) -> Finding {
    Finding::new(Code::PodRejected, path, format!("the API server will refuse each pod: {cause}"), help)
}

/// An unknown runtime, or Knative's settings, may give a container more than is seen here. That is a gap.
pub(super) fn has_known_size(case: &Case, container: &Container) -> bool {
    let stands_in = !case.pods.workload.unread.is_empty() || container.name == "queue-proxy";
    let is_known = !(stands_in && case.pods.injected.contains(&container.name));
    if !is_known {
        case.context.view.not_checked(format!(
            "what a quota or a LimitRange wants the container {} to state",
            container.name
        ));
    }
    is_known
}

fn missing_class(case: &Case) -> Option<Finding> {
    let spec = &case.pods.pod.spec;
    let (priority, runtime) = (&spec.priority_class_name, &spec.runtime_class_name);
    // Where the priority rule runs, it speaks for the class.
    let is_own = !priority.is_empty()
        && !SYSTEM_CLASSES.contains(&priority.as_str())
        && mode_of(&case.context.quiet(), RuleName::Priority, case.pods).is_none();
    let (field, cause) = match is_own.then(|| case.missing::<PriorityClass>(priority)).flatten() {
        Some(cause) => ("spec.priorityClassName", cause),
        None if runtime.is_empty() => return None,
        None => ("spec.runtimeClassName", case.missing::<RuntimeClass>(runtime)?),
    };
    let path = case.pods.pod_path(field);
    Some(rejected(path.clone(), &cause, format!("Create the class, or correct {path}.")))
}

/// A quota on CPU or memory wants each container to state it.
fn unstated(case: &Case) -> Option<Finding> {
    let (view, pods, spec) = (case.context.view, case.pods, &case.pods.pod.spec);
    if !spec.resources.requests.is_empty() || !spec.resources.limits.is_empty() {
        return None;
    }
    for (name, quota) in resource_quota::quotas_of(view, pods) {
        let (requests, limits) = (pods.default_requests(view), pods.default_limits(view));
        for (key, _) in quota.hard.iter() {
            let (list, resource) = key.split_once('.').unwrap_or(("requests", key));
            let lacks = |(_, container): &(String, &Container)| match (list, resource) {
                ("requests", "cpu" | "memory") => !container.requests(&requests).contains(resource),
                ("limits", "cpu" | "memory") => !container.limits(&limits).contains(resource),
                _ => false,
            };
            let Some((path, container)) = spec
                .containers_with_paths()
                .filter(lacks)
                .find(|(_, container)| has_known_size(case, container))
            else {
                continue;
            };
            let path = pods.pod_path(&format!("{path}.resources"));
            let cause =
                format!("ResourceQuota {name} counts {key}, and container {} states none", container.name);
            let help =
                format!("Set {path}.{list}.{resource}, or give the namespace a LimitRange with a default.");
            return Some(rejected(path, &cause, help));
        }
    }
    None
}

fn over_quota(case: &Case) -> Option<Finding> {
    let (view, pods) = (case.context.view, case.pods);
    resource_quota::quotas_of(view, pods).first()?;
    let help = |excess: &resource_quota::Excess| {
        format!("Ask for less, or raise {} in ResourceQuota {}.", excess.key, excess.quota)
    };
    if let Some(excess) = resource_quota::excess(view, pods, 1, false) {
        return Some(rejected(pods.pod_path("spec.containers"), &format!("one pod {excess}"), help(&excess)));
    }
    // A run's controller tries again until other pods have ended.
    let is_lasting = pods.workload.lifetime == Lifetime::Service && pods.count > 0;
    let wanted = if pods.runs == Runs::OnEachNode { case.demand().eligible_count() } else { case.wanted() };
    let excess = resource_quota::excess(view, pods, wanted, is_lasting && pods.workload.parked().is_none())
        .filter(|_| wanted > 0)?;
    let refused =
        if excess.key.contains("resource.k8s.io") { "the claims of some pods" } else { "some of the pods" };
    let message = format!("the API server will refuse {refused}: {} {excess}", counted(wanted, "pod"));
    Some(Finding::new(Code::PodRejected, &pods.count_path, message, help(&excess)))
}
