//! `start-deadline`: a CronJob that resumes must not start a run whose time is long past.

use super::Rule;
use crate::code::Code;
use crate::context::Context;
use crate::edit::Edits;
use crate::facts::FactKind;
use crate::finding::{Finding, Report, counted};
use crate::workload::Workload;

pub(super) struct StartDeadline;

/// The CronJob controller may take this long to notice that a run is due.
const CONTROLLER_LAG_SECONDS: i64 = 10;

impl Rule for StartDeadline {
    fn derive_workload(&self, context: &Context, workload: &Workload, edits: &mut Edits) {
        if workload.kind == FactKind::CronJob && workload.json["spec"]["startingDeadlineSeconds"].is_null() {
            let seconds = context.policy.spec.start_deadline.seconds;
            edits.set(
                "/spec/startingDeadlineSeconds",
                seconds,
                "a run that is long overdue should be skipped",
            );
        }
    }

    fn judge(&self, context: &Context, workload: &Workload, report: &mut Report) {
        let authored = workload.json["spec"]["startingDeadlineSeconds"].as_i64();
        let is_too_short =
            |seconds: &i64| workload.kind == FactKind::CronJob && *seconds <= CONTROLLER_LAG_SECONDS;
        let Some(seconds) = authored.filter(is_too_short) else { return };
        report.add(Finding::new(
            Code::DeadlineTooShort,
            "spec.startingDeadlineSeconds",
            format!("a start deadline of {} can pass before the controller notices that a run is due", counted(seconds, "second")),
            format!(
                "Raise spec.startingDeadlineSeconds above {CONTROLLER_LAG_SECONDS}, or remove it to get the policy's {}.",
                context.policy.spec.start_deadline.seconds
            ),
        ));
    }
}
