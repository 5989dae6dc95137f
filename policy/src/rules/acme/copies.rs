//! Every way in which a workload comes to run more than once.

use placegate_model::objects::Autoscaler;
use placegate_model::{Kind, Maximum, Runs, Switch, Workload};

use super::resolver::Resolver;
use crate::context::Trigger;
use crate::facts::View;
use crate::findings::{Code, Finding};
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::scheduler::{Demand, is_inventory_open};

/// Stands for a count with no known limit.
const UNBOUNDED: u64 = u32::MAX as u64;

/// One setting that may allow several copies.
pub(super) struct Count {
    pub(super) copies: u64,
    /// Whose setting it is.
    pub(super) subject: String,
    pub(super) path: String,
    /// What the setting does, as a clause.
    pub(super) cause: String,
    /// What to do about it, as a command without a full stop.
    pub(super) remedy: String,
}

/// The settings that allow more than one copy. A `scale` write, an autoscaler or a Canary answers only for its
/// own count, so that none can hide behind another excess, or be blamed for one.
pub(super) fn excesses(case: &Case) -> Vec<Count> {
    let (view, pods) = (case.context.view, case.pods);
    let own = match (case.context.trigger, &pods.maximum) {
        (Trigger::Autoscaler(autoscaler), _) => of_autoscaler(autoscaler),
        (Trigger::Canary(_), _) => return Vec::from_iter(beside_primary(case, view)),
        _ if pods.runs == Runs::OnEachNode => of_each_node(case),
        (_, Some(maximum)) => of_maximum(pods, maximum),
        (_, None) => of_replicas(pods),
    };
    // A count that is too high by itself rests on no read of the others.
    let others = if own.copies > 1 { view.apart(|| of_others(case)) } else { of_others(case) };
    std::iter::once(own).chain(others).filter(|count| count.copies > 1).collect()
}

/// The counts that other objects set. They are read fresh, because one may have been applied a moment ago.
fn of_others(case: &Case) -> Vec<Count> {
    let (view, workload, trigger) = (case.context.view.fresh(), case.pods.workload, case.context.trigger);
    let is_applied = trigger == Trigger::Itself && !case.pods.author.by_controller;
    let mut counts =
        Vec::from_iter((is_applied && !workload.is_pod()).then(|| beside_primary(case, view)).flatten());
    if !workload.kind.is_scalable() || matches!(trigger, Trigger::Autoscaler(_)) {
        return counts;
    }
    let borrowers = view.borrowers_of(workload);
    counts.extend(side_by_side(view, case.pods, &borrowers));
    if is_applied {
        counts.extend(view.autoscalers_of(workload).into_iter().map(of_autoscaler));
        for borrower in borrowers {
            counts.push(of_borrower(case.pods, borrower));
            counts.extend(view.autoscalers_of(borrower).into_iter().map(of_autoscaler));
        }
    }
    counts
}

/// One finding for all the excesses. Raising any of them makes it worse.
pub(super) fn finding(excesses: &[Count], resolver: &Resolver) -> Option<Finding> {
    let first = excesses.first()?;
    let causes: Vec<_> = excesses.iter().map(|count| count.cause.as_str()).collect();
    let remedies: Vec<_> = excesses.iter().map(|count| count.remedy.as_str()).collect();
    let message = format!(
        "{}, but each copy runs {resolver}, and copies miss each other's challenges and order duplicate \
         certificates",
        causes.join(" and ")
    );
    let help = format!("{}. To run more, {}.", remedies.join(". "), resolver.way_out());
    let mut finding = Finding::new(Code::AcmeReplicas, &first.path, message, help);
    for count in excesses {
        finding = finding.exceeding(&count.subject, count.copies - 1);
    }
    Some(finding)
}

fn of_replicas(pods: Pods) -> Count {
    let (copies, path) = (pods.count.into(), pods.count_path.clone());
    let cause = format!("{} would run {copies} replicas", pods.workload.title());
    Count { copies, subject: "replicas".to_owned(), remedy: format!("Lower {path} to 1"), path, cause }
}

fn of_autoscaler(autoscaler: &Autoscaler) -> Count {
    let Autoscaler { kind, name, target_name, max_replicas, max_path, .. } = autoscaler;
    let (kind, target_kind) = (kind.name(), autoscaler.target_kind.map_or("", Kind::name));
    Count {
        copies: (*max_replicas).into(),
        subject: format!("{kind} {name}"),
        path: "spec.replicas".to_owned(),
        cause: format!("{kind} {name} would scale {target_kind} {target_name} up to {max_replicas} replicas"),
        remedy: format!("Set {max_path} of {kind} {name} to 1, or delete it"),
    }
}

pub(super) fn of_each_node(case: &Case) -> Count {
    let (context, pods) = (&case.context.quiet(), case.pods);
    // What cannot be known of the nodes is for the placement rule to report.
    let demand = Demand::of(context, pods, case.pins());
    let title = pods.workload.title();
    let mut remedy = "Tie it to one node with a nodeSelector on kubernetes.io/hostname".to_owned();
    let (copies, cause) = if demand.is_tied_to_one_node() {
        (1, String::new())
    } else if context.view.nodes().is_none() {
        if !context.request.from_api_server && !context.request.is_stored() {
            remedy.push_str(", or supply the nodes with --facts or --live");
        }
        (UNBOUNDED, format!("{title} is not tied to one node and no nodes are known"))
    } else if is_inventory_open(context) {
        (UNBOUNDED, format!("{title} is not tied to one node and an autoscaler may add more"))
    } else {
        let nodes = demand.eligible().map(|node| u64::from(node.pool_size.unwrap_or(1))).sum();
        (nodes, format!("{title} would run on {nodes} nodes"))
    };
    Count { copies, subject: "nodes".to_owned(), path: pods.pod_path("spec.nodeSelector"), cause, remedy }
}

fn of_maximum(pods: Pods, Maximum { count, path, annotation, scaler }: &Maximum) -> Count {
    let reach = count.map_or("with no maximum".to_owned(), |maximum| format!("up to {maximum} replicas"));
    Count {
        copies: count.map_or(UNBOUNDED, u64::from),
        subject: "maximum".to_owned(),
        path: path.clone(),
        cause: format!("{scaler} would scale {} {reach}", pods.workload.title()),
        remedy: match annotation {
            Some(key) => format!("Set the template's annotation {key} to \"1\""),
            None => format!("Set {path} to 1"),
        },
    }
}

fn of_borrower(pods: Pods, borrower: &Workload) -> Count {
    let (title, copies) = (borrower.title(), running(borrower).into());
    Count {
        copies,
        path: pods.path.clone(),
        cause: format!("{title} would run {copies} replicas of this template"),
        remedy: format!("Lower spec.replicas of {title} to 1"),
        subject: title,
    }
}

fn beside_primary<'a>(case: &Case<'a>, view: View<'a>) -> Option<Count> {
    let pair = case.pods.pair_as_target(case.context, view)?;
    let (title, canary) = (case.pods.workload.title(), pair.canary);
    Some(Count {
        copies: 2,
        subject: "Canary".to_owned(),
        path: case.pods.path.clone(),
        cause: format!("Canary {canary} has Flagger run {title} beside {} in each analysis", pair.primary()),
        remedy: format!("Delete Canary {canary}"),
    })
}

/// A workload that borrows a template may leave the one that it borrows from running.
fn side_by_side(view: View, pods: Pods, borrowers: &[&Workload]) -> Option<Count> {
    let keeps_both =
        |borrower: &Workload| borrower.borrowed.as_ref().is_some_and(|from| from.leaves_it_running);
    let (lender, borrower) = match &pods.workload.borrowed {
        Some(from) => {
            let lender = view.quiet().authored(from.kind?, pods.namespace(), &from.name)?;
            (running(lender) > 0 && keeps_both(pods.workload)).then_some((lender, pods.workload))?
        }
        None => {
            (pods.workload, *borrowers.iter().find(|borrower| running(borrower) > 0 && keeps_both(borrower))?)
        }
    };
    let (stop_path, kind) = (borrower.borrowed.as_ref()?.stop_path, borrower.kind.name());
    let (lender, borrower) = (lender.title(), borrower.title());
    (pods.count > 0).then(|| Count {
        copies: 2,
        subject: format!("{lender} beside {borrower}"),
        path: pods.count_path.clone(),
        cause: format!("{lender} and {borrower} would both run the same template"),
        remedy: format!("Scale {lender} to 0, or set the {kind}'s {stop_path}"),
    })
}

/// The count as it is written, which is zero while the workload is parked.
fn running(workload: &Workload) -> u32 {
    workload.switch.map_or_else(|| workload.pod_sets.iter().map(|set| set.count).sum(), Switch::running)
}
