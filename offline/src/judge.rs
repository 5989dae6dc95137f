//! Puts objects to the engine as the API server would.

mod effects;
mod lacking_values;
mod moves;
mod prospect;
mod user;
mod variables;
mod what_if;
mod written;

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use placegate_k8s::controller_reference;
use placegate_policy::{
    Audience, Checked, Controls, Explanation, Fact, Facts, FieldError, Gate, Inquiry, Kind, NotChecked,
    Operation, Policy, Request, Scope, User, Verdict,
};
use serde_json::{Value, json};

pub use effects::Effect;
pub(crate) use moves::Placement;
pub use user::user;
pub use what_if::{Comparison, WhatIf};
pub use written::FieldChecks;

use crate::inventory::{Dropped, Identity, Inventory, Object, Registration, is_hook};

const STARTUP: &str = "startup";

/// Everything that a verdict depends on, besides the object.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub inventory: &'a Inventory,
    pub facts: &'a Facts,
    pub policy: &'a Policy,
    pub registration: &'a Registration,
    pub user: Option<&'a User>,
    pub audience: Audience,
    pub now: Timestamp,
    pub purpose: Purpose,
    /// The objects that `facts` have as they were before the checked manifests.
    pub withheld: &'a BTreeSet<Identity>,
    /// Whether an object is taken to be new, so that nothing is forgiven for being no worse than before.
    pub is_afresh: bool,
    pub field_checks: FieldChecks,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// What will the gate say when this is applied?
    Admission,
    /// The same, and where will its pods go?
    Explanation,
    /// What is wrong with this, as it stands in the cluster?
    Audit,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// The object as it would be stored.
    pub object: Value,
    /// One for each pod set, when the purpose is [`Purpose::Explanation`].
    pub explanations: Vec<Explanation>,
}

impl Judgement {
    /// A field that may stay is put back, since the object may be printed to be applied.
    fn pass_over(&mut self, field: Dropped) {
        let gap =
            NotChecked { rule: "placement", reason: field.reason(), remedy: None, tells_requester: false };
        self.verdict.not_checked.push(gap);
        if let Some(value) = field.may_stay {
            *field.path.split('.').fold(&mut self.object, |parent, key| &mut parent[key]) = value;
        }
    }
}

impl<'a> Judge<'a> {
    pub fn judge(&self, object: &Arc<Object>) -> Result<Judgement, FieldError> {
        let identity = &object.identity;
        let (value, dropped) = self.inventory.applied_and_dropped(object);
        let scaled = self.scaled(identity);
        let old = match &scaled {
            Some((_, scale)) => Some(scale.clone()),
            None => self
                .inventory
                .old(identity)
                .filter(|_| self.purpose != Purpose::Audit && !self.is_afresh && !is_hook(&value))
                .map(|old| self.inventory.applied(old)),
        };
        let is_stored = self.purpose == Purpose::Audit || is_made_by_the_cluster(&value, old.is_some());
        let is_excluded = self.registration.excludes(&identity.namespace);
        let request = Request {
            operation: if is_stored {
                Operation::Stored
            } else {
                old.as_ref().map_or(Operation::Create, Operation::Update)
            },
            user: self.user,
            audience: self.audience,
            scope: if is_excluded && self.purpose != Purpose::Audit {
                Scope::Excluded
            } else {
                Scope::AllRules
            },
            scale_of: scaled.map(|(kind, _)| kind),
            ..Request::create(&value, &identity.namespace, self.now)
        };
        let facts = self.facts_before(identity, old.as_ref().filter(|_| !is_stored))?;
        let judge = |facts: &Facts| {
            let gate = self.gate(facts);
            let Checked { verdict, object } = gate.check(&request)?;
            let patched = (!verdict.patch.is_empty()).then(|| object.into_owned());
            let explanations =
                if self.purpose == Purpose::Explanation { gate.explain(&request)? } else { Vec::new() };
            Ok((verdict, (patched, explanations)))
        };
        let (mut verdict, (patched, explanations)) = Inquiry::begin(&facts, judge)?
            .run(|lookup, facts| self.inventory.answer_without(self.withheld, lookup, facts))?;
        if is_excluded && identity.known_kind().is_some_and(|kind| kind != Kind::ConfigMap) {
            self.keep_what_holds_without_the_gate(&mut verdict);
        }
        if object.is_from_a_snapshot() {
            // It lacks the fields that the rule reads.
            verdict.findings.retain(|finding| finding.rule != STARTUP);
        } else if !is_stored {
            self.check_fields(object, &request, &mut verdict);
        }
        if self.purpose == Purpose::Audit {
            // An audit has read the cluster already, and takes neither `--live` nor `--as`.
            verdict.not_checked.iter_mut().for_each(|gap| gap.remedy = None);
        }
        if verdict.examined && !is_stored {
            variables::withhold_findings(&value, &mut verdict);
            lacking_values::withhold_refusals(object, &mut verdict);
        }
        let mut judgement = Judgement { verdict, object: patched.unwrap_or(value), explanations };
        for field in dropped {
            judgement.pass_over(field);
        }
        Ok(judgement)
    }

    /// In an excluded namespace only `acme` admits and patches, but pods that cannot run are stuck anywhere.
    fn keep_what_holds_without_the_gate(&self, verdict: &mut Verdict) {
        let holds = |rule| matches!(rule, "acme" | "placement" | STARTUP);
        verdict.findings.retain(|finding| {
            finding.rule == "acme"
                || holds(finding.rule) && finding.code != placegate_policy::Code::MutationMissing
        });
        // No mode would make the gate refuse these here.
        for finding in verdict.findings.iter_mut().filter(|finding| finding.rule != "acme") {
            finding.leniency = None;
        }
        verdict.not_checked.retain(|gap| self.purpose != Purpose::Audit || holds(gap.rule));
    }

    /// How the operator's controls bear on a stored workload or pod.
    pub fn controls(&self, object: &Value, namespace: &str) -> Option<Controls> {
        self.gate(self.facts).controls(&self.stored_request(object, namespace)).ok()?
    }

    /// For an object with findings that a controller made: the workload that it is for, as `Kind/name`.
    pub(crate) fn workload_behind(&self, judgement: &Judgement, namespace: &str) -> Option<String> {
        if judgement.verdict.findings.is_empty() || !is_made_by_the_cluster(&judgement.object, false) {
            return None;
        }
        let controls =
            self.controls(&judgement.object, namespace).filter(|controls| controls.by_controller)?;
        Some(controls.author.split_once('/')?.1.to_owned())
    }

    pub fn gate<'g>(&self, facts: &'g Facts) -> Gate<'g>
    where
        'a: 'g,
    {
        Gate { policy: self.policy, facts, home_namespace: &self.registration.home_namespace }
    }

    /// An update is compared with the old object, and that must not be judged on the new one's doing.
    fn facts_before(&self, identity: &Identity, old: Option<&Value>) -> Result<Facts, FieldError> {
        let mut facts = self.facts.clone();
        let bears_on_others = |kind: &Kind| kind.api().namespaced && !kind.is_workload();
        if let Some((kind, old)) = identity.known_kind().filter(bears_on_others).zip(old) {
            facts.insert(Fact::slim(kind, old, &identity.namespace)?);
        }
        Ok(facts)
    }

    /// For a `Scale`: the kind of the workload of its name, and the `Scale` that it has now.
    fn scaled(&self, identity: &Identity) -> Option<(Kind, Value)> {
        if (identity.group.as_str(), identity.kind.as_str()) != ("autoscaling", "Scale") {
            return None;
        }
        Kind::BUILT_IN.iter().copied().filter(|kind| kind.is_scalable() && kind.is_workload()).find_map(
            |kind| {
                let target =
                    Identity::new(kind.api().group, kind.name(), &identity.namespace, &identity.name);
                let replicas = self.inventory.stored(&target)?.to_value().pointer("/spec/replicas").cloned();
                Some((kind, json!({"spec": {"replicas": replicas.unwrap_or(json!(1))}})))
            },
        )
    }
}

/// The running pods and the ReplicaSets in the output of `kubectl get`, which nobody is about to apply.
fn is_made_by_the_cluster(object: &Value, is_update: bool) -> bool {
    object["metadata"]["uid"].is_string()
        && (object["kind"] == "Pod" && !is_update || controller_reference(object).is_some())
}
