//! Requests that bear on a stored workload without being one: a scale, an autoscaler, a Canary or a Service.

use placegate_k8s::{FieldError, Selector, key_path, read_at};
use placegate_model::objects::{Autoscaler, Canary, Service};
use placegate_model::{Fact, Facts, Kind, Runs, Workload};
use serde_json::Value;

use super::assess::assess_unchanged;
use super::plan::read_workload;
use crate::context::{Context, Trigger};
use crate::findings::{Code, Finding, Leniency, RuleName, Verdict};
use crate::identity::Author;
use crate::request::User;

/// Judges a stored workload because of another object, with another count if one is given.
fn assess_target(context: &Context, kind: Kind, name: &str, count: Option<u32>) -> Option<Verdict> {
    let (view, namespace) = (context.view, context.request.namespace);
    // Only a proxy's configuration is beyond the slim form, so the gap is that rule's.
    let Some(target) = view.read_log().under(RuleName::Acme, || view.whole(kind, namespace, name)).value
    else {
        return Some(Verdict { examined: true, ..Verdict::default() });
    };
    let (mut workload, author) = read_workload(context, kind, target).ok()?;
    if let (Some(count), [set]) = (count, &mut workload.pod_sets[..]) {
        set.count = count;
    }
    assess_unchanged(context, &workload, &author)
}

/// Moves findings about another workload onto the field of this object that leads to them.
fn relocate(verdict: &mut Verdict, path: &str) {
    for finding in &mut verdict.findings {
        path.clone_into(&mut finding.path);
    }
}

pub(super) fn scale(context: &Context) -> Result<Verdict, FieldError> {
    let request = context.request;
    // Zero arrives as an absent field.
    let wanted: u32 = read_at(request.object, "spec.replicas")?;
    let before: u32 = request.old().map_or(Ok(0), |old| read_at(old, "spec.replicas"))?;
    let name: String = read_at(request.object, "metadata.name")?;
    let Some(kind) = request.scale_of.filter(|kind| kind.is_workload() && wanted > before) else {
        return Ok(Verdict::default());
    };
    let context = Context { trigger: Trigger::Scale, ..*context };
    let mut verdict = assess_target(&context, kind, &name, Some(wanted)).unwrap_or_default();
    // An extra pod that finds no room only waits. A second ACME client, or a woken workload, does damage.
    let is_harmless = |finding: &&mut Finding| !matches!(finding.code, Code::AcmeReplicas | Code::Parked);
    if context.is_trusted() || request.user.is_some_and(User::is_autoscaler) {
        let others = verdict.findings.iter_mut().filter(is_harmless);
        others.for_each(|finding| finding.admit(Leniency::Autoscaler));
    } else if request.user.is_some_and(User::may_be_an_autoscaler) {
        for finding in verdict.findings.iter_mut().filter(is_harmless).filter(|finding| finding.refuses()) {
            finding
                .help
                .push_str(" If this account is an autoscaler, add it to the policy's trustedControllers.");
        }
    }
    verdict.forgive(|| assess_target(&context.for_comparison(), kind, &name, Some(before)));
    relocate(&mut verdict, "spec.replicas");
    Ok(verdict)
}

pub(super) fn autoscaler(context: &Context, kind: Kind) -> Result<Verdict, FieldError> {
    let read = |object: &Value| Fact::slim(kind, object, context.request.namespace);
    let judge = |context: &Context, autoscaler: &Autoscaler| {
        let kind = autoscaler.target_kind.filter(|kind| kind.is_workload())?;
        let context = Context { trigger: Trigger::Autoscaler(autoscaler), ..*context };
        assess_target(&context, kind, &autoscaler.target_name, None)
    };
    let fact = read(context.request.object)?;
    let Some(autoscaler) = fact.autoscaler() else { return Ok(Verdict::default()) };
    let mut verdict = judge(context, autoscaler).unwrap_or_default();
    verdict.forgive(|| judge(&context.for_comparison(), read(context.request.old()?).ok()?.autoscaler()?));
    relocate(&mut verdict, autoscaler.max_path);
    Ok(verdict)
}

pub(super) fn canary(context: &Context) -> Result<Verdict, FieldError> {
    let read = |object: &Value| Fact::slim(Kind::Canary, object, context.request.namespace);
    let judge = |context: &Context, fact: &Fact| {
        let Canary { target_kind, target_name } = fact.get()?;
        assess_target(
            &Context { trigger: Trigger::Canary(fact.name()), ..*context },
            *target_kind,
            target_name,
            None,
        )
    };
    let mut verdict = judge(context, &read(context.request.object)?).unwrap_or_default();
    verdict.forgive(|| judge(&context.for_comparison(), &read(context.request.old()?).ok()?));
    relocate(&mut verdict, "spec.targetRef");
    Ok(verdict)
}

pub(super) fn service(context: &Context) -> Result<Verdict, FieldError> {
    let (view, namespace) = (context.view, context.request.namespace);
    let fact = Fact::slim(Kind::Service, context.request.object, namespace)?;
    let pools = &context.policy.spec.placement.address_pools;
    let is_declared = |service: &&Service| pools.iter().any(|pool| pool.name == service.address_pool);
    let Some(service) = fact.get::<Service>().filter(is_declared) else { return Ok(pool_unnamed(context)) };
    let old = context.request.old().map(|old| Fact::slim(Kind::Service, old, namespace)).transpose()?;
    let after = view.changed(|facts| facts.insert(fact.clone()));
    let before = view.changed(|facts| {
        facts.remove(Kind::Service, namespace, fact.name());
        old.is_some_and(|old| facts.insert(old))
    });
    let mut verdict = Verdict { examined: true, ..Verdict::default() };
    let selector = Selector::of_labels(&service.selector);
    for workload in
        view.read_log().under(RuleName::Placement, || view.fresh().workloads_near(namespace, &selector)).value
    {
        // Pods that run on each node are never pinned.
        if workload.pod_sets.iter().any(|set| set.runs != Runs::OnEachNode && service.selects(set.labels())) {
            verdict.findings.extend(caused_by_service(context, workload, &before, &after));
        }
    }
    relocate(&mut verdict, &key_path("metadata.annotations", service.annotation));
    Ok(verdict)
}

/// MetalLB takes an address from whichever pool holds it, and the policy knows pools by name alone.
fn pool_unnamed(context: &Context) -> Verdict {
    let field = Service::address_without_pool(context.request.object);
    let Some(field) = field.filter(|_| !context.policy.spec.placement.address_pools.is_empty()) else {
        return Verdict::default();
    };
    let reason = format!(
        "whether its pods run where its address is announced, since {field} does not tell the pool; name that too, in the annotation metallb.io/address-pool"
    );
    context.view.read_log().under(RuleName::Placement, || context.view.gap(reason, None, true));
    Verdict { examined: true, ..Verdict::default() }
}

/// What is wrong with the workload anyway is none of the Service's doing.
fn caused_by_service(context: &Context, workload: &Workload, before: &Facts, after: &Facts) -> Vec<Finding> {
    let author = Author::itself(workload);
    let judge = |context: &Context, facts| {
        let context = Context { view: context.view.of_facts(facts), trigger: Trigger::Service, ..*context };
        assess_unchanged(&context, workload, &author).unwrap_or_default().findings
    };
    let mut findings = judge(context, after);
    if findings.is_empty() {
        return findings;
    }
    let without = judge(&context.for_comparison(), before);
    findings.retain(|finding| !finding.is_no_worse_than(&without));
    for finding in &mut findings {
        let (kind, name) = (workload.kind.name(), &workload.meta.name);
        finding.message = format!("for {kind} {name} behind this Service, {}", finding.message);
    }
    findings
}
