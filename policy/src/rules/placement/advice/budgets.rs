//! PodDisruptionBudgets that never allow an eviction, and so hang every drain.

use placegate_model::objects::DisruptionBudget;
use placegate_model::{Fact, Kind, Lifetime, NamedPod, Runs, Tie, Workload};
use serde_json::Value;

use crate::context::Context;
use crate::facts::Report;
use crate::findings::{Code, Finding, RuleName, counted};
use crate::identity::Author;
use crate::modes::mode_of;
use crate::pods::Pods;
use crate::rules::case::Case;

/// The workload is applied second.
pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (context, pods) = (case.context, case.pods);
    let mut own = context.view.budgets_selecting(pods.namespace(), pods.labels()).into_iter();
    let (name, budget) = own.next().filter(|_| is_evicted(pods))?;
    let (message, help) = match own.next() {
        Some((second, _)) => overlap(name, second, pods),
        None => blocks(context, name, budget, pods)?,
    };
    Some(Finding::new(Code::DrainBlocked, &pods.count_path, message, help))
}

/// The budget is applied second. Tells whether the object is one.
pub(in crate::rules::placement) fn judge_budget(
    context: &Context,
    object: &Value,
    report: &mut Report,
) -> bool {
    let (view, namespace) = (context.view, context.request.namespace);
    if context.policy.kinds().of(object) != Some(Kind::DisruptionBudget) {
        return false;
    }
    let Ok(fact) = Fact::slim(Kind::DisruptionBudget, object, namespace) else { return false };
    let Some(budget) = fact.get::<DisruptionBudget>() else { return false };
    // Its workload may have come a moment before, in the same apply.
    let workloads =
        budget.selector.iter().flat_map(|selector| view.fresh().workloads_near(namespace, selector));
    report.extend(
        workloads.into_iter().find_map(|workload| for_workload(context, fact.name(), budget, workload)),
    );
    true
}

fn for_workload(
    context: &Context,
    name: &str,
    budget: &DisruptionBudget,
    workload: &Workload,
) -> Option<Finding> {
    workload.pod_sets.iter().find(|set| budget.selects(set.labels()))?;
    let author = Author::itself(workload);
    let pods =
        Pods::each_of(workload, &author).find(|pods| budget.selects(pods.labels()) && is_evicted(*pods))?;
    // An exception for the workload speaks for its budget too.
    mode_of(context, RuleName::Placement, pods)?;
    let mut budgets = context.view.budgets_selecting(&workload.namespace, pods.labels()).into_iter();
    let (path, (message, help)) = match budgets.find(|(other, _)| *other != name) {
        Some((other, _)) => ("spec.selector", overlap(name, other, pods)),
        None => (budget.setting().0, blocks(context, name, budget, pods)?),
    };
    Some(Finding::new(Code::DrainBlocked, path, message, help))
}

/// A drain leaves a DaemonSet's pods alone, and can wait for a run to end.
fn is_evicted(pods: Pods) -> bool {
    let workload = pods.workload;
    workload.lifetime == Lifetime::Service
        && pods.runs != Runs::OnEachNode
        && pods.count > 0
        && workload.parked().is_none()
}

fn overlap(first: &str, second: &str, pods: Pods) -> (String, String) {
    (
        format!(
            "PodDisruptionBudgets {first} and {second} both select the pods of {}, and the API server evicts no pod that has two, so a drain hangs",
            pods.workload.title()
        ),
        "Narrow one budget's selector, or delete it.".to_owned(),
    )
}

fn blocks(context: &Context, name: &str, budget: &DisruptionBudget, pods: Pods) -> Option<(String, String)> {
    let (view, own) = (context.view, pods.workload);
    let between = |workload: &Workload| {
        let sets = workload.pod_sets.iter().filter(|set| budget.selects(set.labels()));
        let Some(written) = sets.map(|set| set.count).reduce(u32::saturating_add) else { return (0, 0) };
        let autoscaler = view.autoscalers_of(workload).into_iter().next();
        autoscaler.map_or((written, written), |autoscaler| {
            (autoscaler.min_replicas.max(1), autoscaler.max_replicas.max(written))
        })
    };
    let ((least, most), never_allows) = (between(own), |count: u32| budget.allowed_of(count, count) == 0);
    if !never_allows(least) || pods.maximum.is_some() {
        return None;
    }
    let selected = budget.selector.as_ref()?;
    let others = view
        .workloads_near(&own.namespace, selected)
        .into_iter()
        .filter(|other| other.lifetime == Lifetime::Service)
        .filter(|other| (other.kind, &other.meta.name) != (own.kind, &own.meta.name));
    let selector = pods.own_selector();
    let is_anothers = |(.., pod): &NamedPod| {
        !pod.is_terminating
            && !pod.runs_to_an_end
            && budget.selects(&pod.labels)
            && !selector.matches(&pod.labels)
    };
    let tied = Tie::selected_by(selected).flat_map(|tie| view.pods_tied_by(&own.namespace, tie));
    let running = tied.filter(is_anothers).count().try_into().unwrap_or(u32::MAX);
    let of_others = others.map(|other| between(other).1).fold(0, u32::saturating_add).max(running);
    let (when, total) = match of_others.saturating_add(most) {
        total if never_allows(total) => ("", total),
        _ => (" while its autoscaler holds it at the minimum", of_others.saturating_add(least)),
    };
    let (_, setting) = never_allows(total).then(|| budget.setting())?;
    Some((
        format!(
            "PodDisruptionBudget {name} never allows an eviction from {}{when}: it has {setting} for {}, so a drain hangs",
            own.title(),
            counted(total, "pod")
        ),
        "Give the budget maxUnavailable: 1, or run more replicas than it must keep.".to_owned(),
    ))
}
