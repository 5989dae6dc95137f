//! What the policy requires of requests and limits. A pod that requests nothing costs its queue nothing.

use placegate_k8s::{Container, Quantity, Resources, key_path};
use placegate_model::objects::LimitRange;
use placegate_model::{Kind, PodSet};

use super::membership::member_of;
use super::scheduler::Scheduler;
use crate::context::Context;
use crate::facts::{Known, Report, View};
use crate::findings::{Code, Finding};
use crate::pods::Pods;

pub(super) fn judge(scheduler: Scheduler, pods: Pods, report: &mut Report) {
    let Scheduler { context, section, .. } = scheduler;
    let member = match member_of(scheduler, pods) {
        Known::Unknown if section.members.iter().any(|member| member.require_resources.is_some()) => return,
        known => known.found().map(|(_, member)| member),
    };
    let mut findings = Vec::new();
    if member.and_then(|member| member.require_resources).unwrap_or(section.require_resources) {
        findings.extend(lacking_requests(context, pods));
    }
    if let Some(member) = member {
        findings.extend(lacking_limits(context, pods, &member.require_limits));
        findings.extend(
            member
                .require_with
                .iter()
                .filter_map(|(one, other)| lacking_partner(context.view, pods, one, other)),
        );
    }
    // A LimitRange may yet supply them, unless the API server has sent the pod and so applied them all.
    let is_final = pods.is_pod() && (context.request.from_api_server || !pods.awaits_defaults());
    if !findings.is_empty() && (is_final || context.view.knows_all(Kind::LimitRange, pods.namespace())) {
        report.extend(findings);
    }
}

/// Those of `names` that none of these states. Zero is not stated.
fn missing<'n>(names: impl IntoIterator<Item = &'n str>, stated: &[&Resources]) -> Vec<&'n str> {
    names
        .into_iter()
        .filter(|name| stated.iter().all(|amounts| amounts.amount(name) <= Quantity::ZERO))
        .collect()
}

/// A user answers only for the containers that they wrote. Knative keeps the name of its own to itself.
fn is_authored(context: &Context, pods: Pods, container: &Container) -> bool {
    let is_knatives = container.name == "queue-proxy"
        && pods.labels().contains("serving.knative.dev/revision")
        && (context.is_trusted() || context.request.is_stored());
    let is_injected = |set: &PodSet| set.injected.contains(&container.name);
    // What stands in for an unknown runtime proves nothing of the pods that the real one gives.
    let is_operators = || {
        let (kind, name) = pods.author.operated.as_ref()?;
        let owner = context.view.quiet().authored(*kind, pods.namespace(), name)?;
        Some(owner.unread.is_empty() && owner.pod_sets.iter().any(is_injected))
    };
    !is_knatives && !is_injected(pods.set) && is_operators() != Some(true)
}

fn lacking_requests(context: &Context, pods: Pods) -> Vec<Finding> {
    let (defaults, pod_level) = (pods.default_requests(context.view), &pods.pod.spec.resources);
    let finding = |(path, container): (String, &Container)| {
        let missing = missing(
            ["cpu", "memory"],
            &[&container.requests(&defaults), &pod_level.requests, &pod_level.limits],
        );
        missing.first()?;
        let message = format!(
            "the container {} requests no {}, so its queue cannot account for it",
            container.name,
            missing.join(" and no ")
        );
        let help = format!("Set {} under {path}.requests.", missing.join(" and "));
        let subjects = missing.iter().map(|resource| format!("{resource} of {}", container.name));
        Some(subjects.fold(Finding::new(Code::ResourcesMissing, path, message, help), Finding::about))
    };
    containers(pods)
        .filter(|(_, container)| is_authored(context, pods, container))
        .filter_map(finding)
        .collect()
}

fn lacking_limits(context: &Context, pods: Pods, required: &[String]) -> Vec<Finding> {
    if required.is_empty() {
        return Vec::new();
    }
    let mut defaults = Resources::default();
    if pods.awaits_defaults() {
        context
            .view
            .each::<LimitRange>(pods.namespace())
            .for_each(|(_, range)| defaults.fill_from(&range.default_limits));
    }
    let finding = |(field, container): (String, &Container)| {
        let stated = [&container.resources.limits, &defaults, &pods.pod.spec.resources.limits];
        let missing = missing(required.iter().map(String::as_str), &stated);
        missing.first()?;
        let names = missing.join(" and ");
        let message =
            format!("the container {} has no limit on {names}, which the policy requires", container.name);
        let place = |resource: &&str| pods.pod_path(&key_path(&format!("{field}.limits"), resource));
        let help = format!("Set {}.", missing.iter().map(place).collect::<Vec<_>>().join(" and "));
        let subjects = missing.iter().map(|resource| format!("the {resource} limit of {}", container.name));
        let finding = Finding::new(Code::ResourcesMissing, pods.pod_path(&field), message, help);
        Some(subjects.fold(finding, Finding::about))
    };
    resource_fields(pods)
        .filter(|(_, container)| is_authored(context, pods, container))
        .filter_map(finding)
        .collect()
}

fn lacking_partner(view: View, pods: Pods, resource: &str, partner: &str) -> Option<Finding> {
    let requests = pods.requests(view);
    let (wanted, beside) = (requests.amount(resource), requests.amount(partner));
    if wanted <= beside {
        return None;
    }
    let asks =
        |(_, container): &(String, &Container)| container.requests(&Resources::default()).contains(resource);
    let path = containers(pods).find(asks).map_or_else(|| pods.pod_path("spec.resources"), |(path, _)| path);
    let lack = if beside > Quantity::ZERO { "with fewer of" } else { "without" };
    let message = format!("the pod requests {resource} {lack} {partner}, which the policy requires with it");
    let help = format!("Request {} {partner} under {path}.", wanted.spelled_for(partner));
    let missing = wanted.less(beside).units().try_into().unwrap_or(u64::MAX);
    Some(
        Finding::new(Code::ResourcesMissing, path, message, help)
            .exceeding(format!("{partner} with {resource}"), missing),
    )
}

/// Every container, with the path of its `resources` in the object.
pub(super) fn containers(pods: Pods<'_>) -> impl Iterator<Item = (String, &Container)> {
    resource_fields(pods).map(move |(field, container)| (pods.pod_path(&field), container))
}

/// The same, with the path in the pod.
fn resource_fields(pods: Pods<'_>) -> impl Iterator<Item = (String, &Container)> {
    let spec = &pods.set.pod.spec;
    [("containers", &spec.containers), ("initContainers", &spec.init_containers)].into_iter().flat_map(
        |(list, containers)| {
            let field = move |(index, container)| (format!("spec.{list}[{index}].resources"), container);
            containers.iter().enumerate().map(field)
        },
    )
}
