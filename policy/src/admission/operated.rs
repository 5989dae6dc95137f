//! What a controller or an operator makes for a workload.

use placegate_k8s::Truth;
use placegate_model::{Kind, Lookup, Workload};

use super::assess::assess;
use super::plan::Plan;
use crate::context::Context;
use crate::findings::{Code, Finding, Leniency, Verdict};
use crate::identity::Author;
use crate::pods::Pods;
use crate::request::{Operation, Request, User};

/// Kubernetes' own controllers copy only from what the gate has judged. Others also copy from objects and fields that it
/// does not read, so their word does not excuse a trespass.
pub(super) fn admit_for_controller(context: &Context, verdict: &mut Verdict) {
    let copies_only_the_judged =
        context.request.is_stored() || context.request.user.is_none_or(User::is_kubernetes_controller);
    let is_excused = |finding: &&mut Finding| {
        !finding.binds_controllers && (copies_only_the_judged || !finding.code.is_trespass())
    };
    for finding in verdict.findings.iter_mut().filter(is_excused) {
        finding.admit(Leniency::Controller);
    }
}

/// Admits each refusal that the stored owner has too. Templates by reference and pod patches can hide any other
/// from the owner, and so from the gate when the owner was applied.
pub(super) fn excuse(context: &Context, made: &Workload, author: &Author, verdict: &mut Verdict) {
    let (kind, name) = match &author.operated {
        _ if verdict.allowed() => return,
        Some((kind, name)) => (*kind, name),
        None if author.by_controller => (author.kind, &author.name),
        None => return,
    };
    let shown = findings_of_owner(&context.quiet(), (kind, name), made, author).unwrap_or_default();
    for finding in
        verdict.findings.iter_mut().filter(|finding| finding.refuses() && !finding.binds_controllers)
    {
        if finding.is_no_worse_than(&shown) {
            finding.admit(Leniency::Controller);
        } else {
            finding.basis.push(Lookup::one(kind, &made.namespace, name));
        }
    }
}

fn findings_of_owner(
    context: &Context,
    (kind, name): (Kind, &str),
    made: &Workload,
    author: &Author,
) -> Option<Vec<Finding>> {
    let (view, namespace) = (context.view, made.namespace.as_str());
    let mut owner = match view.decode(view.workload(kind, namespace, name).found()?) {
        Some(kept) => kept.clone(),
        None => Workload::read(kind, view.whole(kind, namespace, name)?, namespace, &|_, _| None).ok()?,
    };
    if let Some((kind, name)) = owner.borrowed.as_ref().and_then(|lender| Some((lender.kind?, &lender.name)))
    {
        owner.pod_sets = view.authored(kind, namespace, name)?.pod_sets.clone();
    }
    // A pod does not say which template it is from, and its findings name none.
    if made.pod_sets.iter().all(|set| set.name.is_none()) {
        owner.pod_sets.iter_mut().for_each(|set| set.name = None);
    }
    // What is held back gets only warnings, but this owner has made something.
    owner.hold.clone_from(&made.hold);
    let request = Request { operation: Operation::Create, ..*context.request };
    let author = Author { by_controller: false, operated: None, ..author.clone() };
    Some(assess(&Context { request: &request, old: None, ..*context }, &owner, &author).ok()?.findings)
}

/// Refuses a workload that claims an owner which did not make it, where the policy would treat its pods differently
/// for that. The controller that makes the pods cannot tell the gate who wrote the claim.
pub(super) fn unverified_owner(context: &Context, workload: &Workload, author: &Author) -> Option<Finding> {
    let is_new = context.old.is_none_or(|old| old.owner != workload.owner);
    let reference = workload.owner.as_ref().filter(|_| is_new && !workload.is_pod())?;
    let kind = context.policy.kinds().maker(reference, workload.kind).filter(|kind| kind.has_operator())?;
    if context.is_operator_of(kind) != Truth::No {
        return None;
    }
    let (context, user) = (&context.quiet(), &context.request.user?.username);
    let claimed = Author::of_stored(context, workload);
    let (rule, mode) = Pods::each_of(workload, author).find_map(|own| {
        let (plan, as_claimed) = (Plan::of(context, own), Pods { author: &claimed, ..own });
        let mut differing = context.policy.spec.matches().filter(|(_, applies_to)| {
            applies_to.matches(context, own) != applies_to.matches(context, as_claimed)
        });
        differing.find_map(|(rule, _)| plan.run(rule, |mode| (rule, mode)))
    })?;
    let (kind, name) = (kind.name(), reference.name());
    let message = format!(
        "the policy would treat the pods as those of {kind} {name}, but {user} is not the operator of that kind"
    );
    let help = "Remove the owner reference. If that user is the operator, add it to the policy's trustedControllers.";
    let finding = Finding::new(Code::OwnerUnverified, "metadata.ownerReferences", message, help);
    Some(finding.about(format!("{kind} {name}")).found_by(rule, mode))
}
