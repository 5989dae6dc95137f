//! `parked`: one annotation stops a workload, and taking it off starts the workload as it was.

use placegate_k8s::key_path;
use placegate_model::{
    PARKED_ANNOTATION, PARKED_REPLICAS_ANNOTATION, Strategy, Switch, Workload, parking_reason,
};

use crate::context::Trigger;
use crate::facts::Report;
use crate::findings::{Code, Finding, counted};
use crate::patch::Edits;
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::rules::rule::Rule;

pub(super) struct Parked;

impl Rule for Parked {
    fn derive_workload(&self, case: &Case, edits: &mut Edits) {
        let (workload, old) = (case.pods.workload, case.context.old);
        let Some(switch) = workload.switch else { return };
        if let Some(old) = old.filter(|old| is_a_rollback(old, workload)) {
            let reason = "a rollback neither parks nor unparks";
            for annotation in [PARKED_ANNOTATION, PARKED_REPLICAS_ANNOTATION] {
                match [old, workload].map(|workload| workload.meta.annotations.value(annotation)) {
                    [stored, sent] if stored == sent => {}
                    [Some(stored), _] => edits.set_annotation(annotation, stored, reason),
                    [None, _] => edits.remove_annotation(annotation, reason),
                }
            }
            return;
        }
        let (kept, running) = (workload.parked_count(), switch.running());
        // `kubectl replace` drops annotations.
        let remembered = kept.or_else(|| old?.parked_count());
        if workload.parked().is_some() {
            // Even where the refusal is lifted, the gate must not be what does the harm.
            if harm(case).is_some() {
                return;
            }
            let authored = if running > 0 { running } else { remembered.unwrap_or(0) };
            if running > 0 {
                set_running(switch, 0, "the workload is parked", edits);
            }
            if kept != Some(authored) {
                edits.set_annotation(
                    PARKED_REPLICAS_ANNOTATION,
                    &authored.to_string(),
                    "unparking restores this count",
                );
            }
        } else if let Some(authored) = remembered {
            if running == 0 && authored > 0 {
                set_running(switch, authored, "the workload is no longer parked", edits);
            }
            if kept.is_some() {
                edits.remove_annotation(PARKED_REPLICAS_ANNOTATION, "the workload is no longer parked");
            }
        }
    }

    fn judges_on(&self, trigger: Trigger) -> bool {
        matches!(trigger, Trigger::Scale | Trigger::Canary(_))
    }

    fn judge(&self, case: &Case, report: &mut Report) {
        let (workload, count) = (case.pods.workload, case.pods.count);
        let Some(reason) = workload.parked().filter(|_| case.context.trigger == Trigger::Scale && count > 0)
        else {
            return;
        };
        if under_flagger(case).is_some() {
            return;
        }
        let (kind, name, replicas) = (workload.kind.name(), &workload.meta.name, counted(count, "replica"));
        let message = format!("{kind} {name} is parked ({reason:?}), so it cannot be scaled to {replicas}");
        let help =
            format!("Remove the {PARKED_ANNOTATION} annotation, which restores the count that it had.");
        report.add(
            Finding::new(Code::Parked, &case.pods.count_path, message, help)
                .exceeding("replicas", count.into()),
        );
    }

    fn judge_workload(&self, cases: &[&Case], report: &mut Report) {
        let Some(case) = cases.first() else { return };
        report.extend(match case.context.trigger {
            Trigger::Itself => harm(case).or_else(|| has_no_effect(case.pods)),
            Trigger::Canary(_) => under_flagger(case),
            _ => None,
        });
    }
}

fn was_stopped(case: &Case) -> bool {
    case.context.old.and_then(|old| old.switch).is_some_and(|switch| switch.running() == 0)
}

fn harm(case: &Case) -> Option<Finding> {
    loses_claims(case).or_else(|| under_flagger(case))
}

/// Flagger serves from the primary, and sets the count of both. An analysis of a target with no pods passes.
fn under_flagger(case: &Case) -> Option<Finding> {
    case.pods.workload.parked()?;
    // The Canary may have come in the same apply.
    let pair = case.pods.pair(case.context, case.context.view.fresh())?;
    let (canary, primary) = (pair.canary, pair.primary());
    let message = format!(
        "{} cannot be parked under Canary {canary}: Flagger would go on serving from {primary}, and promote any change untried",
        case.pods.workload.title()
    );
    let help = format!(
        "Remove the {PARKED_ANNOTATION} annotation. To stop the service, set spec.suspend on the Canary and scale {primary} to 0."
    );
    Some(
        Finding::new(Code::ParkingUnsafe, key_path("metadata.annotations", PARKED_ANNOTATION), message, help)
            .about("Canary"),
    )
}

fn loses_claims(case: &Case) -> Option<Finding> {
    let workload = case.pods.workload;
    let path = workload.parked().and(workload.scale_down_deletes).filter(|_| !was_stopped(case))?;
    let message = format!(
        "parking {} would delete its claims and their data, since {path} is Delete",
        workload.title()
    );
    let help = format!("Set {path} to Retain first, or remove the {PARKED_ANNOTATION} annotation.");
    Some(Finding::new(Code::ParkingUnsafe, path, message, help))
}

/// Controllers copy annotations to what they make, so only the author's own object counts.
fn has_no_effect(pods: Pods) -> Option<Finding> {
    let (workload, field) = (pods.workload, key_path("metadata.annotations", PARKED_ANNOTATION));
    if pods.author.by_controller || workload.parked().is_some() {
        return None;
    }
    let (path, cause) = if parking_reason(&workload.meta).is_some() {
        (field, format!("a {} cannot be parked", workload.kind.name()))
    } else if parking_reason(&pods.pod.metadata).is_some() {
        (pods.pod_path(&field), "it is on the pod template".to_owned())
    } else {
        return None;
    };
    let help = if workload.switch.is_some() {
        "Move it to the workload's own metadata."
    } else {
        "Remove the annotation, and scale down, suspend or delete the workload itself."
    };
    let message = format!("{PARKED_ANNOTATION} does not stop {}: {cause}", workload.title());
    Some(Finding::new(Code::ParkingIgnored, path, message, help))
}

/// The Deployment controller copies annotations to the current ReplicaSet and never removes them, and
/// `kubectl rollout undo` puts that set's annotations in the place of the Deployment's. No person writes the saved count,
/// so a rollback shows by changing it and the template, with both annotations or neither, and by leaving the replicas.
fn is_a_rollback(old: &Workload, new: &Workload) -> bool {
    matches!(new.strategy, Strategy::Rolling(_) | Strategy::Recreate)
        && new.parked_count() != old.parked_count()
        && new.parked().is_some() == new.parked_count().is_some()
        && new.switch == old.switch
        && !new.has_templates_of(old)
}

fn set_running(switch: Switch, count: u32, reason: &str, edits: &mut Edits) {
    match switch {
        Switch::Replicas { path, .. } => edits.set(path, count, reason),
        Switch::Suspend { path, .. } => edits.set(path, count == 0, reason),
    }
}
