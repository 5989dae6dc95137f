//! `queue`: sends pods to YuniKorn, and judges them by what YuniKorn will really do with them.

mod binding;
mod bypass;
mod cautions;
mod claim;
mod config;
mod daemons;
mod derive;
mod destination;
mod devices;
mod drift;
mod first_set;
mod gang;
mod identity;
mod ids;
mod joining;
mod kept;
mod loads;
mod membership;
mod placeholders;
mod policy_fit;
mod quota;
mod resources;
mod route;
mod scheduler;
mod slots;
mod strands;
mod totals;
mod usage;
mod waiting;

use placegate_yunikorn::carriers::SCHEDULER;
use serde_json::Value;

pub use self::usage::{Misplaced, QueueUse};
pub(crate) use self::usage::{misplaced_pods, queue_loads, queues_in_use};
pub(crate) use self::waiting::{causes as queue_causes, may_take_back_its_guarantee, of_its_guarantee};
use crate::context::{Context, Trigger};
use crate::facts::Report;
use crate::findings::Explanation;
use crate::patch::Edits;
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::rules::rule::Rule;
use route::Route;
use scheduler::Scheduler;

pub(super) struct Queue;

impl Rule for Queue {
    fn derive_pod(&self, case: &Case, edits: &mut Edits) {
        if let Some(scheduler) = Scheduler::governing(case.context, case.pods) {
            derive::derive(scheduler, case.pods, edits);
        }
    }

    fn judges_on(&self, trigger: Trigger) -> bool {
        matches!(trigger, Trigger::Scale | Trigger::Autoscaler(_))
    }

    fn judge(&self, case: &Case, report: &mut Report) {
        let Case { context, pods, .. } = *case;
        let Some(scheduler) = Scheduler::governing(context, pods) else { return };
        let is_itself = context.trigger == Trigger::Itself;
        if !pods.has_containers(if is_itself { context.view } else { context.view.quiet() }) {
            return;
        }
        bypass::judge(context, pods, report);
        report.extend(devices::claimed(scheduler, pods));
        report.extend(devices::unrequested(context, pods));
        if is_itself {
            report.check(|report| identity::judge(scheduler, pods, report));
            report.check(|report| resources::judge(scheduler, pods, report));
            report.check(|report| report.extend(daemons::judge(scheduler, case)));
        }
        if pods.pod.spec.scheduler_name != SCHEDULER {
            return;
        }
        let route = Route::find(scheduler, pods);
        report.check(|report| report.extend(identity::unstamped(&route)));
        // A scale or an autoscaler answers only for making a trespass larger.
        if !is_itself {
            report.extend(
                devices::uncounted(&route)
                    .filter(|finding| context.policy.spec.refuse.contains(&finding.code)),
            );
            return report.extend(destination::trespass(&route));
        }
        report.check(|report| destination::judge(&route, report));
        report.check(|report| quota::judge(&route, report));
        report.check(|report| report.extend(claim::judge(&route)));
        // What follows is advice, which whoever applied the controller's workload has had.
        if !pods.author.by_controller {
            gang::judge(&route, case, report);
            cautions::judge(&route, case, report);
            report.extend(devices::uncounted(&route));
            report.extend(devices::unoffered_by_nodes(&route));
        }
    }

    fn judge_workload(&self, cases: &[&Case], report: &mut Report) {
        let mut routed = Vec::new();
        for case in cases.iter().filter(|case| !case.pods.author.by_controller) {
            let scheduler = Scheduler::governing(case.context, case.pods);
            if let Some(scheduler) = scheduler.filter(|_| case.pods.pod.spec.scheduler_name == SCHEDULER) {
                routed.push((Route::find(scheduler, case.pods), *case));
            }
        }
        totals::judge(&routed, report);
        report.extend(routed.iter().find_map(|(route, _)| slots::judge(route)));
        report.extend(drift::judge(&routed));
    }

    fn judge_pod_update(&self, context: &Context, old: Pods, new: Pods, report: &mut Report) {
        if let Some(scheduler) = Scheduler::governing(context, old)
            && old.pod.spec.scheduler_name == SCHEDULER
        {
            bypass::judge_update(old, new, report);
            report.extend(bypass::new_owner(context, old, new));
            let is_let_go =
                !old.pod.spec.scheduling_gates.is_empty() && new.pod.spec.scheduling_gates.is_empty();
            // YuniKorn places it now, among other queues than there were when it was admitted.
            if is_let_go {
                report.extend(
                    destination::trespass(&Route::find(scheduler, new))
                        .filter(|found| found.binds_controllers),
                );
            }
            identity::judge(scheduler, new, report);
            binding::judge_resize(scheduler, old, new, report);
        }
    }

    fn judge_object(&self, context: &Context, object: &Value, report: &mut Report) -> bool {
        Scheduler::of_policy(context).is_some_and(|scheduler| {
            config::judge(scheduler, object, report)
                || kept::judge_namespace(scheduler, object, report)
                || binding::judge(scheduler, object, report)
        })
    }

    fn judge_policy(&self, context: &Context, report: &mut Report) {
        if let Some(scheduler) = Scheduler::of_policy(context) {
            policy_fit::judge(scheduler, None, report);
        }
    }

    fn explain(&self, case: &Case, explanation: &mut Explanation) {
        let Case { context, pods, .. } = *case;
        if pods.pod.spec.scheduler_name == SCHEDULER {
            let scheduler = Scheduler::with_any_policy(context);
            let route = Route::find(scheduler, pods);
            explanation.queue = route.reached().filter(|_| !quota::rejects_gang(&route)).map(str::to_owned);
        }
    }
}
