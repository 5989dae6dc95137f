//! The findings for more replicas than there is room for, ever or while some nodes are unavailable.

use placegate_k8s::Truth;
use placegate_model::objects::{Autoscaler, Node};

use super::eligibility::path_of;
use super::tally::Tally;
use crate::findings::{Code, Finding, counted, first_few_of};
use crate::rules::case::Case;
use crate::scheduler::{
    Limit, Revisions, Test, fit_together, is_inventory_open, room_beside, room_when_empty, scarcest,
};

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (demand, wanted) = (case.demand(), case.wanted());
    demand.eligible_groups().next()?;
    let limits = if wanted > 1 { demand.limits_and_size(Revisions::One) } else { Vec::new() };
    let room_now = room(case, &limits, wanted, &|node| demand.unavailability(node).is_none());
    if room_now == wanted {
        return None;
    }
    let room = room(case, &limits, wanted, &|_| true).max(room_now);
    if room == wanted {
        return Some(unavailable(case, room_now));
    }
    let limits = binding(case, &limits, wanted, room);
    Some(limits.iter().fold(too_many(case, limits, room)?, |finding, limit| finding.about(limit.subject())))
}

/// Pods that run are facts, so where the empty nodes have too little room, those are counted where they are.
fn room(case: &Case, limits: &[Limit], wanted: u32, usable: &dyn Fn(&Node) -> bool) -> u32 {
    let on_empty = room_when_empty(case.demand(), limits, wanted, usable);
    if on_empty == wanted || on_empty == 0 {
        return on_empty;
    }
    let running = case.running();
    if running.is_empty() {
        on_empty
    } else {
        on_empty.max(room_beside(case.demand(), &running, limits, wanted, usable))
    }
}

fn unavailable(case: &Case, room_now: u32) -> Finding {
    let (demand, mut reasons, mut total) = (case.demand(), Vec::new(), 0);
    for group in demand.eligible_groups() {
        let Some(reason) = demand.unavailability(group.node) else { continue };
        reasons.extend(group.members().take(3).map(|node| format!("{} {reason}", node.name)));
        total += group.size;
    }
    reasons.sort();
    let named = first_few_of(&reasons, total);
    let (path, message) = if room_now == 0 {
        (case.pods.pod_path("spec"), format!("no eligible node is available now: {named}"))
    } else {
        let path = case.pods.count_path.clone();
        (path, format!("there is room now for {room_now} of the {} replicas: {named}", case.wanted()))
    };
    Finding::new(
        Code::PlacementUnavailable,
        path,
        message,
        "Pods stay Pending until those nodes are back. Wait, or let them use other nodes.",
    )
}

/// The limits to blame: one that leaves this little room by itself, or else all that do together.
fn binding<'l, 'a>(case: &Case, limits: &'l [Limit<'a>], wanted: u32, most: u32) -> &'l [Limit<'a>] {
    let but_size =
        limits.split_last().filter(|(last, _)| matches!(last, Limit::Size)).map(|(_, others)| others);
    limits
        .chunks(1)
        .chain(but_size)
        .find(|some| room(case, some, wanted, &|_| true) <= most)
        .unwrap_or(limits)
}

fn needs(case: &Case, limits: &[Limit]) -> String {
    let mut needs: Vec<_> = limits.iter().map(|limit| limit.need(scarcest(case.demand()))).collect();
    needs.dedup();
    needs.join(" and ")
}

fn too_many(case: &Case, limits: &[Limit], room: u32) -> Option<Finding> {
    let (path, wanted) = (case.pods.count_path.clone(), case.wanted());
    let (limit, needs) = (limits.last()?, needs(case, limits));
    if matches!(limit, Limit::SinglePodClaim(_)) {
        let help = format!("{}, or give each pod a claim of its own with a StatefulSet.", lower(case, 1));
        return Some(case.impossible(
            path,
            format!("{wanted} replicas {needs}, which only one pod can use"),
            help,
            room,
        ));
    }
    let tally = Tally::of(case);
    let is_plain = limits.len() == 1 && limit.is_one_per_node() && tally.eligible == room as usize;
    let shortage =
        if is_plain { tally.sentence() } else { format!("there is room for {room}: {}", tally.sentence()) };
    let message = format!("{wanted} replicas {needs}, but {shortage}");
    let mut help = format!("{}, or {}", lower(case, room), alternative(case, limit, &tally));
    // An operator's workload had its count judged on the owner, in sight of whoever applied that.
    if room > 0 && (case.pods.least.is_some_and(|least| room >= least) || case.pods.author.operated.is_some())
    {
        let message = format!("{message}; the others stay Pending");
        return Some(Finding::new(Code::PlacementUnavailable, path, message, help));
    }
    if limit.is_one_per_node() && case.demand().is_tied_to_one_node() && is_inventory_open(case.context) {
        return Some(case.impossible(path, message, help, room));
    }
    if matches!(limit, Limit::Size)
        && !is_inventory_open(case.context)
        && !case.demand().is_tied_to_one_node()
    {
        help += " If nodes are added on demand, set the policy's placement.inventory to open.";
    }
    let needs_only_nodes = limits.iter().all(|limit| limit.is_one_per_node() || matches!(limit, Limit::Size));
    case.lacking_nodes(path, message, help, room, needs_only_nodes.then_some(wanted - room))
}

/// Some kinds count groups of pods, or count the leader too, so the field need not hold the number of these pods.
fn lower(case: &Case, room: u32) -> String {
    let path = &case.pods.count_path;
    let written = placegate_k8s::path::get(case.context.request.object, path);
    let number = written.as_u64().or_else(|| written.as_str()?.parse().ok());
    if number.is_none_or(|number| number == 0 || number == u64::from(case.wanted())) {
        format!("Lower {path} to {room}")
    } else {
        format!("Lower {path} until it makes at most {}", counted(room, "such pod"))
    }
}

fn alternative(case: &Case, limit: &Limit, tally: &Tally) -> String {
    let (pods, field) = (case.pods, case.pods.pod_path(&limit.field()));
    let culprit = match limit {
        Limit::Size => scarcest(case.demand()),
        _ => tally.most_selective().filter(|_| limit.is_one_per_node()),
    };
    match (culprit, limit) {
        (Some(constraint), _) if matches!(constraint.test, Test::Resource(..)) => {
            format!("lower {}.", path_of(pods, constraint))
        }
        (Some(constraint), _) => format!("widen {}.", path_of(pods, constraint)),
        (None, Limit::Size) => "add nodes.".to_owned(),
        (None, Limit::Spread { .. })
            if tally
                .most_selective()
                .is_some_and(|constraint| matches!(constraint.test, Test::Taints(_))) =>
        {
            format!("relax {field}. With nodeTaintsPolicy: Honor, tainted nodes do not count.")
        }
        (None, Limit::Spread { .. }) if tally.has_removed_any() => format!(
            "relax {field}. If the API server adds a node selector to pods, declare it in the policy's placement.defaultNodeSelector."
        ),
        (None, _) => format!("relax {field}."),
    }
}

pub(super) fn judge_autoscaler(case: &Case, autoscaler: &Autoscaler) -> Option<Finding> {
    judge_maximum(case, autoscaler).or_else(|| judge_minimum(case, autoscaler))
}

fn judge_minimum(case: &Case, autoscaler: &Autoscaler) -> Option<Finding> {
    let least = Some(autoscaler.min_replicas).filter(|least| *least > case.wanted())?;
    let limits = case.demand().limits_and_size(Revisions::One);
    let room = room(case, &limits, least, &|_| true);
    if room == 0 || room >= least || is_inventory_open(case.context) {
        return None;
    }
    let (kind, name, needs) =
        (autoscaler.kind.name(), &autoscaler.name, needs(case, binding(case, &limits, least, room)));
    let message = format!(
        "{kind} {name} keeps at least {least} replicas, but they {needs} and there is room for {room}"
    );
    let help = format!("Lower its minimum to {room}, or add nodes; pods beyond that stay Pending.");
    Some(Finding::new(Code::PlacementUnavailable, &case.pods.count_path, message, help))
}

/// A maximum is a ceiling and no plan, so the pods' size is not held against it.
fn judge_maximum(case: &Case, autoscaler: &Autoscaler) -> Option<Finding> {
    let (limits, most) = (case.demand().limits(Revisions::One), autoscaler.max_replicas);
    let room = room(case, &limits, most, &|_| true);
    let can_grow = is_inventory_open(case.context)
        && !limits.iter().any(|limit| matches!(limit, Limit::SinglePodClaim(_)));
    if room == 0 || room >= most || can_grow {
        return None;
    }
    let (kind, name) = (autoscaler.kind.name(), &autoscaler.name);
    let (needs, most) = (needs(case, binding(case, &limits, most, room)), counted(most, "replica"));
    Some(Finding::new(
        Code::PlacementUnavailable,
        &case.pods.count_path,
        format!("{kind} {name} may ask for {most}, but they {needs} and there is room for {room}"),
        format!("Lower its {} to {room}, or add nodes; pods beyond that stay Pending.", autoscaler.max_path),
    ))
}

/// The pod sets that must all run at once, where each would fit by itself.
pub(super) fn judge_together(cases: &[&Case]) -> Option<Finding> {
    let needed = |case: &Case| case.pods.needed_together();
    let cases: Vec<_> = cases.iter().filter(|case| needed(case) > 0).collect();
    let [.., _, last] = cases[..] else { return None };
    let view = last.context.view;
    let fits_alone = |case: &&&Case| {
        case.pods.can_be_placed(view)
            && room_when_empty(
                case.demand(),
                &case.demand().limits_and_size(Revisions::One),
                needed(case),
                |_| true,
            ) == needed(case)
    };
    view.nodes()?;
    if !cases.iter().all(fits_alone) {
        return None;
    }
    let sets: Vec<_> = cases.iter().map(|case| (case.demand(), needed(case))).collect();
    let total = sets.iter().fold(0, |total: u32, (_, count)| total.saturating_add(*count));
    if fit_together(&sets) != Truth::No || last.running().values().sum::<u32>() >= total {
        return None;
    }
    let parts: Vec<_> = cases
        .iter()
        .map(|case| format!("{} of {}", needed(case), case.pods.name.as_deref().unwrap_or("the template")))
        .collect();
    let message = format!(
        "its {total} pods ({}) must all run at once, but their requests together exceed what the eligible nodes hold",
        parts.join(", ")
    );
    let largest = cases.iter().max_by_key(|case| needed(case))?;
    let path = largest.pods.count_path.clone();
    let help = match needed(largest) {
        1 => "Lower the pods' requests, or add nodes.".to_owned(),
        _ => format!("Lower {path} or the pods' requests, or add nodes."),
    };
    Some(
        largest
            .lacking_nodes(path, message, help, largest.wanted(), Some(needed(largest)))?
            .exceeding("all pods together", total.into()),
    )
}
