//! Judges one workload by the pods that it would make.

use std::collections::BTreeMap;

use placegate_k8s::{FieldError, Quantity, Resources};
use placegate_model::{Hold, PodSet, Switch, Workload};

use super::plan::{Derived, Plan};
use crate::context::{Context, Trigger};
use crate::facts::Report;
use crate::findings::{Finding, Mode, RuleName, Verdict};
use crate::identity::Author;
use crate::pods::Pods;
use crate::request::{Operation, Request};
use crate::rules::case::Case;

pub(super) fn assess(context: &Context, workload: &Workload, author: &Author) -> Result<Verdict, FieldError> {
    // In an audit, whatever is wrong with a controller's object is reported once, on its author.
    let only_missing_fields = context.request.is_stored() && author.by_controller;
    if only_missing_fields && !workload.is_pod() {
        return Ok(Verdict { passed_over: Some("its owner is judged in its place"), ..Verdict::default() });
    }
    // Its gang's first pod has been judged in its place.
    if Pods::each_of(workload, author).any(|pods| pods.is_placeholder(context)) {
        return Ok(Verdict { examined: true, ..Verdict::default() });
    }
    let no_template =
        (workload.pod_sets.is_empty() && workload.unread.is_empty()).then_some("it has no pod template");
    for reason in workload.unread.iter().map(String::as_str).chain(no_template) {
        context.view.read_log().under(RuleName::Placement, || context.view.not_checked(reason));
    }
    let plans: Vec<_> = Pods::each_of(workload, author).map(|pods| Plan::of(context, pods)).collect();
    let derived: Vec<_> = plans.iter().map(Plan::derive_pod).collect();
    let has_lenient_mode = plans.iter().any(Plan::has_lenient_mode);
    let mut verdict = Verdict { examined: true, has_lenient_mode, ..Verdict::default() };
    if context.trigger == Trigger::Itself {
        verdict.findings = missing_fields(&plans, &derived);
    }
    if only_missing_fields {
        verdict.findings.extend(faults_of_the_pod_alone(context, &plans, &derived)?);
        return Ok(verdict);
    }
    if context.trigger == Trigger::Itself && !author.by_controller {
        for warning in plans.iter().flat_map(Plan::expiring_exceptions) {
            if !verdict.findings.contains(&warning) {
                verdict.findings.push(warning);
            }
        }
    }
    let runs = |rule: RuleName| context.trigger == Trigger::Itself || rule.rule().judges_on(context.trigger);
    verdict.findings.extend(judge_by(context, &plans, &derived, runs)?);
    // What a controller makes is sized by its owner.
    let mut size = None;
    for finding in
        verdict.findings.iter_mut().filter(|finding| finding.code.is_trespass() && !author.by_controller)
    {
        finding.size = Some(size.get_or_insert_with(|| most_held(context, &plans)).clone());
    }
    super::suspended::excuse_requests(context, workload, &mut verdict);
    Ok(verdict)
}

fn most_held(context: &Context, plans: &[Plan]) -> Resources {
    let mut total = Resources::default();
    for Plan { pods, .. } in plans {
        let is_suspended = pods.workload.hold == Some(Hold::Suspended)
            || matches!(pods.workload.switch, Some(Switch::Suspend { is_suspended: true, .. }));
        let count = match (context.trigger, &pods.maximum) {
            _ if is_suspended => 0,
            (Trigger::Autoscaler(autoscaler), _) => autoscaler.max_replicas,
            (_, Some(maximum)) => maximum.count.unwrap_or(u32::MAX).max(pods.count),
            _ => pods.in_all.as_ref().map_or(pods.count, |(count, _)| *count),
        };
        let mut each = context.view.apart(|| pods.requests(context.view));
        each.insert("pods", Quantity::from_units(1));
        total.add(
            &each
                .iter()
                .map(|(resource, amount)| (resource.to_owned(), amount.times(count.into())))
                .collect(),
        );
    }
    total
}

/// The findings of each rule that `runs`.
fn judge_by(
    context: &Context,
    plans: &[Plan],
    derived: &[Vec<Derived>],
    runs: impl Fn(RuleName) -> bool,
) -> Result<Vec<Finding>, FieldError> {
    let sets = plans.iter().zip(derived).map(|(plan, derived)| Patched::of(plan, derived));
    let sets = sets.collect::<Result<Vec<_>, _>>()?;
    let shared: Vec<_> = sets.iter().map(|set| set.plan.case(set.for_all.as_ref())).collect();
    let rules = RuleName::ALL.iter().filter(|rule| runs(**rule));
    Ok(rules.flat_map(|&rule| judge(context, rule, &sets, &shared)).collect())
}

/// The violations of a controller's stored pod that its workload does not show, such as an injected sidecar's.
fn faults_of_the_pod_alone(
    context: &Context,
    plans: &[Plan],
    derived: &[Vec<Derived>],
) -> Result<Vec<Finding>, FieldError> {
    let [Plan { pods, .. }] = plans else { return Ok(Vec::new()) };
    let (context, Author { kind, name, .. }) = (&context.quiet(), pods.author);
    let Some(owner) = context.view.workload(*kind, pods.namespace(), name).found() else {
        return Ok(Vec::new());
    };
    // A pod that has a node outranks the model.
    let runs = |rule| match rule {
        RuleName::Placement => pods.pod.spec.node_name.is_empty(),
        _ => matches!(rule, RuleName::Queue | RuleName::Priority | RuleName::SoftPlacement),
    };
    let mut faults = judge_by(context, plans, derived, runs)?;
    faults.retain(Finding::refuses);
    let Some(owner) = (!faults.is_empty()).then(|| context.view.decode(owner)).flatten() else {
        return Ok(Vec::new());
    };
    let author = Author::itself(owner);
    let plans: Vec<_> = Pods::each_of(owner, &author).map(|pods| Plan::of(context, pods)).collect();
    let derived: Vec<_> = plans.iter().map(Plan::derive_pod).collect();
    let shown =
        judge_by(context, &plans, &derived, |rule| faults.iter().any(|one| one.rule == rule.as_str()))?;
    faults.retain(|fault| shown.iter().all(|known| known.code != fault.code));
    for fault in &mut faults {
        let cause = "so another webhook, an earlier revision or an earlier policy put it there";
        fault.help = format!("{} {name} does not have this fault, {cause}. {}", kind.name(), fault.help);
    }
    Ok(faults)
}

/// Judges a stored workload as an update that changes nothing.
pub(super) fn assess_unchanged(context: &Context, workload: &Workload, author: &Author) -> Option<Verdict> {
    let request = Request { operation: Operation::Update(context.request.object), ..*context.request };
    assess(&Context { request: &request, old: Some(workload), ..*context }, workload, author).ok()
}

/// A template's pods are yet to be patched. A real pod has had its turn.
fn will_be_made(derived: &Derived, plan: &Plan) -> bool {
    derived.is_enforced() && !plan.pods.is_pod()
}

fn missing_fields(plans: &[Plan], on_pods: &[Vec<Derived>]) -> Vec<Finding> {
    let on_workload = plans.first().map(Plan::derive_workload).unwrap_or_default();
    let mut findings: Vec<_> =
        on_workload.iter().filter_map(|derived| plans[0].screen(derived.missing(str::to_owned)?)).collect();
    for (plan, derived) in plans.iter().zip(on_pods) {
        let unmade = derived.iter().filter(|derived| !will_be_made(derived, plan));
        findings.extend(
            unmade.filter_map(|derived| plan.screen(derived.missing(|field| plan.pods.pod_path(field))?)),
        );
    }
    findings
}

/// The forms in which rules see one pod set.
struct Patched<'a> {
    plan: &'a Plan<'a>,
    /// With the edits that its pods will get; `None` if there are none.
    for_all: Option<PodSet<'static>>,
    /// A rule never blames the pod for lacking what the rule itself would have added.
    with_own_edits: Vec<(RuleName, Option<PodSet<'static>>)>,
}

impl<'a> Patched<'a> {
    fn of(plan: &'a Plan<'a>, derived: &[Derived]) -> Result<Self, FieldError> {
        let made = || {
            derived.iter().filter(|derived| will_be_made(derived, plan)).flat_map(|derived| &derived.edits)
        };
        let mut with_own_edits = Vec::new();
        for own in derived.iter().filter(|own| !will_be_made(own, plan) && !own.edits.is_empty()) {
            with_own_edits.push((own.rule, plan.edited(made().chain(&own.edits))?));
        }
        Ok(Self { plan, for_all: plan.edited(made())?, with_own_edits })
    }

    fn own_case(&self, rule: RuleName) -> Option<Case<'_>> {
        let (_, set) = self.with_own_edits.iter().find(|(name, _)| *name == rule)?;
        Some(self.plan.case(Some(set.as_ref()?)))
    }
}

/// Runs one rule on each pod set, and then on the workload.
fn judge<'a>(
    context: &Context,
    rule: RuleName,
    sets: &'a [Patched<'a>],
    shared: &[Case<'a>],
) -> Vec<Finding> {
    let own: Vec<_> = sets.iter().map(|set| set.own_case(rule)).collect();
    let (mut findings, mut judged, mut first) = (Vec::new(), Vec::new(), None);
    let collect = |plan: &Plan, work: &dyn Fn(&mut Report)| {
        plan.run(rule, |mode| {
            let mut report = Report::new(context.view.read_log());
            work(&mut report);
            let found = Vec::from(report).into_iter();
            found.filter_map(|finding| plan.screen(finding.found_by(rule, mode))).collect::<Vec<_>>()
        })
    };
    for ((set, own), shared) in sets.iter().zip(&own).zip(shared) {
        let case = own.as_ref().unwrap_or(shared);
        let Some(found) = collect(set.plan, &|report| rule.rule().judge(case, report)) else { continue };
        findings.extend(found.into_iter().map(|finding| finding.in_pod_set(case.pods.name.as_deref())));
        first.get_or_insert(set.plan);
        judged.push(case);
    }
    let mut findings = if judged.len() > 1 { merge_repeats(findings) } else { findings };
    let of_workload =
        first.and_then(|plan| collect(plan, &|report| rule.rule().judge_workload(&judged, report)));
    findings.extend(of_workload.into_iter().flatten());
    findings
}

/// One field can be at fault in several pod sets, as a SparkApplication's queue is. It is reported once, for them all.
fn merge_repeats(findings: Vec<Finding>) -> Vec<Finding> {
    let (mut merged, mut positions) = (Vec::<Finding>::new(), BTreeMap::new());
    for finding in findings {
        let key =
            (finding.code, finding.mode == Mode::Enforce, finding.path.clone(), finding.message.clone());
        let position = *positions.entry(key).or_insert(merged.len());
        if let Some(first) = merged.get_mut(position) {
            first.subjects.extend(finding.subjects);
            first.basis.extend(finding.basis);
        } else {
            merged.push(finding);
        }
    }
    merged
}
