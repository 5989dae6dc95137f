//! Finds the workloads that a request bears on, and holds an update only to what it makes worse.

use serde_json::Value;

use super::assess::assess;
use crate::code::Code;
use crate::context::{Context, Occasion};
use crate::facts::{Autoscaler, Fact, FactKind, Service};
use crate::finding::{Finding, NotChecked, Report};
use crate::k8s::{Unreadable, group_and_kind, key_path, read_at};
use crate::lookup::Lookup;
use crate::policy::{self, Policy};
use crate::request::{Operation, Request};
use crate::rules::RuleName;
use crate::verdict::Verdict;
use crate::workload::{Workload, maker_kind};

const BY_CONTROLLER: &str = "a controller makes it for a workload";

pub(super) fn validate(context: &Context) -> Result<Verdict, Unreadable> {
    let object = context.request.object;
    match (FactKind::of(object), context.request.old()) {
        (Some(FactKind::Pod), Some(old)) => pod_update(context, old),
        (Some(kind), _) if kind.is_workload() => workload(context, kind),
        (Some(kind @ (FactKind::HorizontalPodAutoscaler | FactKind::ScaledObject)), _) => {
            autoscaler(context, kind)
        }
        (Some(FactKind::Service), _) => service(context),
        _ if group_and_kind(object) == Some(("autoscaling", "Scale")) => scale(context),
        _ if Policy::is_policy(object) => Ok(policy(context)),
        _ => Ok(other_object(context)),
    }
}

/// Judges an object that is already stored as an update that changes nothing.
fn unchanged<T>(context: &Context, object: &Value, judge: impl FnOnce(&Context) -> T) -> T {
    let request = Request { object, operation: Operation::Update(object), ..*context.request };
    judge(&Context { request: &request, ..*context })
}

fn workload(context: &Context, kind: FactKind) -> Result<Verdict, Unreadable> {
    let old = context.request.old();
    let workload = match Workload::read(context, kind, context.request.object) {
        Err(_) if old.is_some_and(|old| Workload::read(context, kind, old).is_err()) => {
            return Ok(Verdict::default());
        }
        read => read?,
    };
    let mut verdict = assess(context, &workload)?;
    if workload.author.by_controller {
        verdict.admit_all(BY_CONTROLLER);
    }
    let Some(old) = old.filter(|_| !verdict.allowed()) else { return Ok(verdict) };
    unchanged(context, old, |context| {
        let Ok(old) = Workload::read(context, kind, old) else { return };
        if old.author.by_controller {
            // The garbage collector is orphaning it, and would try again for ever.
            verdict.admit_all(BY_CONTROLLER);
        } else if workload.replicas < old.replicas && workload.pod_json == old.pod_json {
            verdict.admit_all("it is being scaled down");
        }
        verdict.forgive(|| assess(context, &old).ok());
    });
    Ok(verdict)
}

fn pod_update(context: &Context, old: &Value) -> Result<Verdict, Unreadable> {
    let Ok(old) = Workload::read(context, FactKind::Pod, old) else { return Ok(Verdict::default()) };
    let new = Workload::read(context, FactKind::Pod, context.request.object)?;
    let mut verdict = Verdict { examined: true, ..Verdict::default() };
    for rule in RuleName::ALL {
        // By the old pod: new labels must not be able to claim an exception.
        let Some(mode) = context.mode(*rule, &old) else { continue };
        let mut report = Report::default();
        rule.rule().judge_pod_update(context, &old, &new, &mut report);
        verdict.take(*rule, mode, report);
    }
    if old.author.by_controller || new.author.by_controller {
        verdict.admit_all(BY_CONTROLLER);
    }
    Ok(verdict)
}

/// Judges a stored workload because of another object. `None` when it is not known, or cannot be read.
fn assess_target(
    context: &Context,
    kind: FactKind,
    target: &Value,
    replicas: Option<u32>,
) -> Option<Verdict> {
    unchanged(context, target, |context| {
        let workload = Workload::read(context, kind, context.request.object).ok()?;
        assess(context, &Workload { replicas: replicas.unwrap_or(workload.replicas), ..workload }).ok()
    })
}

/// Moves findings about another workload onto the field of this object that leads to them.
fn relocate(verdict: &mut Verdict, path: &str) {
    for finding in &mut verdict.findings {
        path.clone_into(&mut finding.path);
    }
}

fn target_unknown(kind: FactKind, name: &str) -> Verdict {
    let reason = format!("{} {name} is not known; supply it with --facts or --live", kind.name());
    Verdict {
        examined: true,
        not_checked: vec![NotChecked { rule: RuleName::Acme.as_str(), reason }],
        ..Verdict::default()
    }
}

fn scale(context: &Context) -> Result<Verdict, Unreadable> {
    let request = context.request;
    // Zero arrives as an absent field.
    let wanted: u32 = read_at(request.object, "/spec/replicas")?;
    let before: u32 = request.old().map_or(Ok(0), |old| read_at(old, "/spec/replicas"))?;
    let name: String = read_at(request.object, "/metadata/name")?;
    let Some(kind) = request.scale_of.filter(|kind| kind.is_workload() && wanted > before) else {
        return Ok(Verdict::default());
    };
    let Some(target) = context.document(kind, request.namespace, &name) else {
        return Ok(target_unknown(kind, &name));
    };
    let context = Context { occasion: Occasion::Scale, ..*context };
    let mut verdict = assess_target(&context, kind, target, Some(wanted)).unwrap_or_default();
    if context.is_trusted() {
        let others = verdict.findings.iter_mut().filter(|finding| finding.code != Code::AcmeReplicas);
        others.for_each(|finding| finding.admit_because("a controller scales it"));
    }
    verdict.forgive(|| assess_target(&context, kind, target, Some(before)));
    relocate(&mut verdict, "spec.replicas");
    Ok(verdict)
}

fn autoscaler(context: &Context, kind: FactKind) -> Result<Verdict, Unreadable> {
    let judge = |autoscaler: &Autoscaler| {
        let (kind, name) = (autoscaler.target_kind?, &autoscaler.target_name);
        match context.document(kind, context.request.namespace, name) {
            Some(target) => assess_target(
                &Context { occasion: Occasion::Autoscaler(autoscaler), ..*context },
                kind,
                target,
                None,
            ),
            None => Some(target_unknown(kind, name)),
        }
    };
    let autoscaler = Autoscaler::read(kind, context.request.object)?;
    let mut verdict = judge(&autoscaler).unwrap_or_default();
    verdict.forgive(|| judge(&Autoscaler::read(kind, context.request.old()?).ok()?));
    relocate(&mut verdict, autoscaler.max_path);
    Ok(verdict)
}

/// The kinds whose pods a Service may stand in front of. DaemonSet pods are never pinned.
const SERVED_KINDS: [FactKind; 6] = [
    FactKind::Deployment,
    FactKind::StatefulSet,
    FactKind::Rollout,
    FactKind::ReplicaSet,
    FactKind::ReplicationController,
    FactKind::CronJob,
];

fn service(context: &Context) -> Result<Verdict, Unreadable> {
    let Request { object, namespace, .. } = *context.request;
    let is_declared = |service: &Service| {
        context.policy.spec.placement.address_pools.iter().any(|pool| pool.name == service.address_pool)
    };
    let Some(service) = Service::read(object)?.filter(is_declared) else { return Ok(Verdict::default()) };
    let name: String = read_at(object, "/metadata/name")?;
    let (mut after, mut before) = (context.facts.clone(), context.facts.clone());
    after.insert(Fact::slim(FactKind::Service, object, namespace)?);
    before.remove(FactKind::Service, namespace, &name);
    if let Some(old) = context.request.old() {
        before.insert(Fact::slim(FactKind::Service, old, namespace)?);
    }
    let mut verdict = Verdict { examined: true, ..Verdict::default() };
    for kind in SERVED_KINDS {
        context.need(Lookup::all(kind, namespace));
        for target in context.facts.documents(kind, namespace) {
            let is_behind = |workload: &Workload| {
                service.selects(workload.labels())
                    && workload.meta.controller().and_then(maker_kind).is_none()
            };
            let Some(workload) = Workload::read(context, kind, target).ok().filter(is_behind) else {
                continue;
            };
            let judge = |facts| {
                assess_target(&Context { facts, occasion: Occasion::Service, ..*context }, kind, target, None)
            };
            let (Some(with), Some(without)) = (judge(&after), judge(&before)) else { continue };
            // What is wrong with the workload anyway is none of the Service's doing.
            let is_new = |new: &Finding| {
                !without.findings.iter().any(|old| old.code == new.code && old.excess >= new.excess)
            };
            verdict.findings.extend(with.findings.into_iter().filter(is_new).map(|finding| Finding {
                message: format!(
                    "for {} {} behind this Service, {}",
                    kind.name(),
                    workload.meta.name,
                    finding.message
                ),
                ..finding
            }));
        }
    }
    relocate(&mut verdict, &key_path("metadata.annotations", service.annotation));
    Ok(verdict)
}

fn policy(context: &Context) -> Verdict {
    let object = context.request.object;
    // A bad policy that got stored can still have its metadata edited.
    let is_unchanged = context.request.old().is_some_and(|old| old["spec"] == object["spec"]);
    let misnamed = (object["metadata"]["name"] != policy::NAME).then(|| {
        Unreadable::new("metadata.name", format!("the gate reads only the policy named {}", policy::NAME))
    });
    let faults =
        Policy::from_object(object).err().unwrap_or_default().into_iter().chain(misnamed).map(|fault| {
            let help = "Correct the field. The policy in force stays as it is.";
            let mut finding = Finding {
                rule: "policy",
                ..Finding::new(Code::PolicyInvalid, &fault.path, fault.to_string(), help)
            };
            if is_unchanged {
                finding.admit_because("it is no worse than before");
            }
            finding
        });
    Verdict { examined: true, findings: faults.collect(), ..Verdict::default() }
}

fn other_object(context: &Context) -> Verdict {
    let judge = |context: &Context| {
        let mut verdict = Verdict::default();
        for rule in RuleName::ALL {
            let Some(mode) = context.policy.mode(*rule) else { continue };
            let mut report = Report::default();
            verdict.examined |= rule.rule().judge_object(context, context.request.object, &mut report);
            verdict.take(*rule, mode, report);
        }
        verdict
    };
    let mut verdict = judge(context);
    verdict.forgive(|| Some(unchanged(context, context.request.old()?, judge)));
    verdict
}
