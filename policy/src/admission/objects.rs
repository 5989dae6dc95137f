//! Requests for objects that make no pods: the policy itself, and whatever a rule reads.

use placegate_k8s::FieldError;

use crate::config::{self, Policy};
use crate::context::Context;
use crate::facts::Report;
use crate::findings::{Code, Finding, Leniency, RuleName, Verdict};
use crate::modes::exceptions;
use crate::modes::mode_in_namespace;
use crate::request::Request;

pub(super) fn policy(context: &Context) -> Verdict {
    let object = context.request.object;
    let earlier = context.request.old().and_then(|old| Policy::from_object(old).ok());
    let (policy, mut faults) = match Policy::succeeding(earlier.as_ref(), object) {
        Ok(policy) => (Some(policy), Vec::new()),
        Err(faults) => (None, faults),
    };
    if object["metadata"]["name"] != config::NAME {
        faults.push(FieldError::new(
            "metadata.name",
            format!("the gate reads only the policy named {}", config::NAME),
        ));
    }
    let finding = |fault: &FieldError| {
        let help = "Correct the field. The policy in force stays as it is.";
        Finding { rule: "policy", ..Finding::new(Code::PolicyInvalid, &fault.path, fault.to_string(), help) }
    };
    let mut verdict =
        Verdict { examined: true, findings: faults.iter().map(finding).collect(), ..Verdict::default() };
    if let Some(policy) = &policy {
        verdict.findings.extend(exceptions::in_policy(policy, context.request.now));
        judge_against_facts(&Context { policy, ..*context }, &mut verdict);
        verdict.findings.extend(super::policy_fit::judge(&Context { policy, ..*context }));
    }
    // A bad policy that got stored can still have its metadata edited.
    if context.request.old().is_some_and(|old| old["spec"] == object["spec"]) {
        verdict.admit_all(Leniency::NoWorse);
    }
    verdict
}

fn judge_against_facts(context: &Context, verdict: &mut Verdict) {
    let read_log = context.view.read_log();
    for &rule in RuleName::ALL {
        let Some(mode) = context.policy.mode(rule) else { continue };
        let mut report = Report::new(read_log);
        read_log.under(rule, || rule.rule().judge_policy(context, &mut report));
        verdict.take(rule, mode, report);
    }
}

pub(super) fn other(context: &Context) -> Verdict {
    let mut verdict = put_to_each_rule(context);
    verdict.forgive(|| {
        let old = context.request.old()?;
        let request = Request { object: old, ..*context.request };
        Some(put_to_each_rule(&Context { request: &request, ..context.for_comparison() }))
    });
    verdict
}

fn put_to_each_rule(context: &Context) -> Verdict {
    let (mut verdict, read_log) = (Verdict::default(), context.view.read_log());
    for &rule in RuleName::ALL {
        let Some(mode) = mode_in_namespace(&context.quiet(), rule) else { continue };
        let mut report = Report::new(read_log);
        let is_read =
            read_log.under(rule, || rule.rule().judge_object(context, context.request.object, &mut report));
        verdict.examined |= is_read.value;
        verdict.take(rule, mode, report);
    }
    verdict
}
