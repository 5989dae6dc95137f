//! The objects to judge, in their cluster and under their policy.

mod change;
mod findings;
mod outcome;
mod policy;
mod provenance;
mod turns;
mod undeclared;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use placegate_policy::{Audience, FieldError, Kind, Policy, User};
use placegate_render::renderable_kinds;
use rayon::prelude::*;

use self::change::Change;
pub use self::change::Unaffected;
pub use self::outcome::{Outcome, allows, verdict, would_refuse};
use self::policy::Chosen;
pub(crate) use self::policy::policies;
pub use self::provenance::Provenance;
use self::turns::Turns;
use crate::input::{Fault, Input, LeftOut, display_name};
use crate::inventory::{Identity, Inventory, Namespaces, Object, Registration};
use crate::judge::{FieldChecks, Judge, Purpose, WhatIf};
use crate::observer::Observer;

static NONE_WITHHELD: BTreeSet<Identity> = BTreeSet::new();

pub struct Batch {
    pub inventory: Inventory,
    pub subjects: Vec<Arc<Object>>,
    pub faults: Vec<Fault>,
    pub user: Option<User>,
    pub audience: Audience,
    pub(crate) field_checks: FieldChecks,
    policy: Arc<Policy>,
    pub provenance: Provenance,
    /// The policy that the gate holds until one among the manifests is applied, if that is known.
    replaced_policy: Option<Arc<Policy>>,
    pub is_rendered: bool,
    pub left_out: Vec<LeftOut>,
    /// How many kustomizations were passed over, for want of `--render`.
    pub unbuilt: usize,
    registration: Registration,
    /// With `--base`: what was there before.
    change: Option<Box<Change>>,
}

impl Batch {
    /// The manifests of `input` are applied to a cluster that holds `facts` too.
    pub fn new(
        inventory: Inventory,
        facts: Input,
        input: Input,
        policy: Option<Policy>,
        namespace: &str,
    ) -> anyhow::Result<Self> {
        let chosen = policy::choose(policy, &input, &facts, &inventory)?;
        Self::assemble(inventory, facts, input, chosen, namespace, |_, _, _| {})
    }

    /// `prepare` may change the inventory and the input, between the facts and the checked manifests.
    fn assemble(
        mut inventory: Inventory,
        facts: Input,
        mut input: Input,
        Chosen { policy, provenance, replaced_policy }: Chosen,
        namespace: &str,
        prepare: impl FnOnce(&mut Inventory, &mut Input, Namespaces),
    ) -> anyhow::Result<Self> {
        let namespaces = Namespaces::under(&policy, namespace);
        inventory.list_declared(&policy);
        inventory.add_stored(facts, namespaces)?;
        let (unbuilt, is_rendered) = (input.unbuilt(), input.left_out.is_some());
        prepare(&mut inventory, &mut input, namespaces);
        let (subjects, unreadable) = inventory.add_checked(input.manifests, namespaces);
        let is_unbuilt = |one: &Arc<Object>| {
            renderable_kinds().any(|kind| kind == (&one.identity.group, &one.identity.kind))
        };
        let is_whole = match &input.left_out {
            Some(left_out) => left_out.is_empty(),
            None => unbuilt == 0 && !subjects.iter().any(is_unbuilt),
        };
        inventory.settle_supplies(&subjects, is_whole && input.faults.is_empty());
        inventory.plan_under(&policy);
        if policy.yunikorn_namespace().is_none() && subjects.iter().any(|subject| subject.is_bare_queues()) {
            inventory
                .observer
                .note("a queue configuration is checked only under a policy with spec.yunikorn");
        }
        let (faults, registration) = ([input.faults, unreadable].concat(), inventory.registration());
        Ok(Self {
            inventory,
            subjects,
            faults,
            user: None,
            audience: Audience::FactsOwner,
            field_checks: if unbuilt > 0 { FieldChecks::OfParts } else { FieldChecks::OfWholeObjects },
            policy,
            provenance,
            replaced_policy,
            is_rendered,
            left_out: input.left_out.unwrap_or_default(),
            unbuilt,
            change: None,
            registration,
        })
    }

    /// Everything that stands in a cluster and has not run to its end, with `facts` on top.
    pub fn of_cluster_with(
        inventory: Inventory,
        facts: Input,
        policy: Option<Policy>,
    ) -> anyhow::Result<Self> {
        let mut batch = Self::new(inventory, facts, Input::default(), policy, "default")?;
        batch.subjects = batch.inventory.objects().filter(|object| !object.has_ended()).cloned().collect();
        Ok(batch)
    }

    /// Records the file of `--policy`, for reports to name.
    pub fn name_policy_file(&mut self, path: Option<&Path>) {
        if let Some(path) = path {
            self.provenance.source = display_name(path);
        }
    }

    pub fn registration(&self) -> &Registration {
        &self.registration
    }

    pub fn judge(&self, purpose: Purpose) -> Judge<'_> {
        let Self { inventory, policy, registration, .. } = self;
        let (facts, user) = (inventory.facts(), self.user.as_ref());
        Judge {
            inventory,
            facts,
            policy,
            registration,
            user,
            audience: self.audience,
            now: Timestamp::now(),
            purpose,
            withheld: &NONE_WITHHELD,
            is_afresh: false,
            field_checks: self.field_checks,
        }
    }

    /// Judges the subjects in parallel, and gives the outcomes in their order. `with_yaml` keeps each as it would be stored.
    pub fn outcomes(
        &self,
        purpose: Purpose,
        what_if: Option<&WhatIf>,
        with_yaml: bool,
    ) -> Vec<Result<Outcome, FieldError>> {
        let judge = self.judge(purpose);
        let observer = if purpose == Purpose::Audit { self.inventory.observer } else { Observer::default() };
        let progress = observer.begin("judging", Some(self.subjects.len()));
        let turns = (purpose == Purpose::Admission && what_if.is_none()).then(|| Turns::new(self));
        let outcome = |object: &Arc<Object>| {
            progress.ended();
            let judged = match (what_if, &turns, &self.change) {
                (Some(what_if), ..) => what_if.compare(judge, object),
                (None, Some(turns), Some(change)) => {
                    change.compare(judge, &|judge| turns.judge(judge, object), object)
                }
                (None, Some(turns), None) => turns.judge(judge, object).map(|judgement| (judgement, None)),
                (None, None, _) => judge.judge(object).map(|judgement| (judgement, None)),
            };
            let (judgement, before) = judged?;
            let workload = judge.workload_behind(&judgement, &object.identity.namespace);
            let mut outcome = Outcome::new(object, judgement, before, with_yaml);
            outcome.workload = workload;
            Ok(outcome)
        };
        let mut outcomes: Vec<_> = self.subjects.par_iter().map(outcome).collect();
        leave_to_the_budgets(&mut outcomes);
        outcomes
    }

    /// With `--base`: what the deletion of each object that the change drops cures and frees.
    pub fn deletions(&self) -> impl Iterator<Item = Outcome> {
        self.change.iter().flat_map(|change| change.deletions())
    }

    /// With `--base`: what the change does not touch.
    pub fn unaffected(&self) -> Option<Unaffected<'_>> {
        self.change.as_deref().map(Change::unaffected)
    }
}

/// A budget and its workload each warn of the other, since the gate sees only whichever is applied second.
fn leave_to_the_budgets(outcomes: &mut [Result<Outcome, FieldError>]) {
    let is_budget = |outcome: &&mut Outcome| outcome.identity().known_kind() == Some(Kind::DisruptionBudget);
    let (budgets, others): (Vec<_>, Vec<_>) = outcomes.iter_mut().flatten().partition(is_budget);
    let said = budgets.iter().flat_map(|budget| {
        budget.findings.iter().map(|finding| (&*budget.identity().namespace, &*finding.message))
    });
    let said: BTreeSet<(&str, &str)> = said.collect();
    for other in others.into_iter().filter(|_| !said.is_empty()) {
        let namespace = other.identity().namespace.clone();
        other.findings.retain(|finding| finding.refuses() || !said.contains(&(&namespace, &finding.message)));
    }
}
