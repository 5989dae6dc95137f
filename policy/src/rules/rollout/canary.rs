//! Flagger runs a target beside its primary, each at the full count, when it starts and in each analysis.

use placegate_model::objects::PRIMARY_SUFFIX;

use super::surge::has_fixed_nodes;
use crate::findings::{Code, Finding};
use crate::pods::Pods;
use crate::resource_quota;
use crate::rules::case::Case;
use crate::scheduler::{Limit, Revisions, room_when_empty, scarcest, single_attachment};

/// Of these, Flagger renames the first that the selector has. That is its default `-selector-labels`.
const SELECTOR_LABELS: [&str; 3] = ["app", "name", "app.kubernetes.io/name"];

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (pods, view) = (case.pods, case.context.view);
    let pair =
        pods.pair_as_target(case.context, view).filter(|_| !pods.is_daemon() && pods.can_be_placed(view))?;
    let primary = pair.primary();
    // Between releases Flagger holds the target at zero, and then starts it at the primary's count.
    let serving =
        || Some(view.quiet().authored(pods.author.kind, pods.namespace(), &primary)?.pod_sets.first()?.count);
    let each = Some(pods.count).filter(|count| *count > 0).or_else(serving).unwrap_or(1).max(1);
    let total = each.saturating_mul(2);
    let cause = lack_of_room(case, each, total).or_else(|| {
        let excess = |count| resource_quota::excess(view, pods, count, false);
        excess(total).filter(|_| excess(each).is_none()).map(|excess| format!("they {excess}"))
    })?;
    let message =
        format!("Canary {} runs {total} pods at once, {each} of them in {primary}, but {cause}", pair.canary);
    let help = format!("Lower {}, or make room for both. Until then each analysis fails.", pods.count_path);
    Some(Finding::new(Code::RolloutStalls, &pods.count_path, message, help).about("Canary"))
}

/// Less room than for one half is for the placement rule to report.
fn lack_of_room(case: &Case, each: u32, total: u32) -> Option<String> {
    let demand = case.demand();
    let mut limits = demand.limits_and_size(Revisions::One);
    limits.retain(|limit| binds_both(case.pods, limit));
    if limits.iter().any(Limit::is_one_per_node)
        && let Some(claim) = single_attachment(case.context.view, case.pods)
    {
        return Some(format!("they each need a node of their own, and claim {claim} attaches to one"));
    }
    has_fixed_nodes(case).then_some(())?;
    let room_under = |limits: &[Limit]| {
        Some(room_when_empty(demand, limits, total, |_| true)).filter(|room| (each..total).contains(room))
    };
    let room = room_under(&limits)?;
    let limit = limits.chunks(1).find(|one| room_under(one).is_some()).map_or(limits.last(), <[_]>::first)?;
    Some(format!("they {}, and there is room for {room}", limit.need(scarcest(demand))))
}

/// Flagger renames its label in the copy's terms too, so only a term on other labels keeps the two halves apart.
fn binds_both(pods: Pods, limit: &Limit) -> bool {
    let Limit::Apart { key, .. } = limit else {
        return !matches!(limit, Limit::Spread { .. } | Limit::Together { .. });
    };
    let selector = pods.own_selector();
    let renamed = SELECTOR_LABELS.into_iter().find(|label| selector.mentions(label));
    let mut of_copy = pods.labels().clone();
    if let Some((label, value)) = renamed.and_then(|label| Some((label, pods.labels().value(label)?))) {
        of_copy.insert(label, &format!("{value}{PRIMARY_SUFFIX}"));
    }
    let mut terms = pods.pod.spec.affinity.anti.required.iter().filter(|term| term.topology_key == *key);
    terms.any(|term| pods.selector_for_others(term).is_some_and(|selector| selector.matches(&of_copy)))
}
