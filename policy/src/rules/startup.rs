//! `startup`: what stops a pod besides the scheduler.

mod containers;
mod dead_ends;
mod missing;
mod pod_security;
mod references;

use placegate_k8s::is_ready;
use placegate_model::{Hold, Kind, Served};

use crate::facts::Report;
use crate::findings::Code;
use crate::rules::case::Case;
use crate::rules::rule::Rule;

pub(super) struct Startup;

/// Of each code. A pod with more has been told enough to go on with.
const MOST_FINDINGS: usize = 32;

impl Rule for Startup {
    fn judge(&self, case: &Case, report: &mut Report) {
        let (context, workload) = (case.context, case.pods.workload);
        // The server does none of this work, unless the policy has it refuse what the object alone decides.
        if context.request.from_api_server && !context.policy.spec.refuse.contains(&Code::CannotStart) {
            return;
        }
        let is_running = workload.is_pod() && is_ready(context.request.object);
        let is_anothers = workload.borrowed.is_some() || matches!(workload.hold, Some(Hold::ManagedBy(_)));
        if !case.is_advised() || is_running || is_anothers {
            return;
        }
        // An operator adds containers, ports and settings to the pods that it makes.
        let is_as_written = workload.kind.served() == Served::Always || workload.kind == Kind::Rollout;
        if is_as_written {
            report
                .extend(dead_ends::judge(case.pods, context.request.object).into_iter().take(MOST_FINDINGS));
        }
        if context.request.from_api_server {
            return;
        }
        report.extend(is_as_written.then(|| pod_security::judge(case)).flatten());
        report.extend(missing::judge(case).take(MOST_FINDINGS));
    }
}
