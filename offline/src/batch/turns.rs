//! The gate meets a commit's objects in turns, and knows only those of earlier turns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use placegate_policy::{Facts, FieldError, Finding, Kind, Policy};
use placegate_render::{Delivery, Turn};

use super::Batch;
use super::findings::{is_known, is_refusal};
use super::policy::is_policy;
use crate::inventory::{Identity, Object};
use crate::judge::{Judge, Judgement};

const NODE_FIRST: &str =
    "A Node in a change does not vouch for that change's workloads. Change the node first.";
const OR_STALE: &str = " If it is merged already, take the snapshot again, or use --base.";

/// For each turn, and under `None` for what no build delivers: what is still to come then.
pub(super) struct Turns<'a> {
    waits: BTreeMap<Option<Turn>, Wait>,
    replaced_policy: Option<&'a Policy>,
    /// Whether only a file of any age tells what the cluster has.
    may_be_stale: bool,
}

struct Wait {
    /// Each with the way to have it come first.
    cures: BTreeMap<Identity, Arc<str>>,
    withheld: BTreeSet<Identity>,
    facts: Facts,
}

impl<'a> Turns<'a> {
    pub(super) fn new(batch: &'a Batch) -> Self {
        let change = batch.change.as_deref();
        let mut turns = BTreeMap::<_, (Option<&Delivery>, Vec<&Identity>)>::new();
        let is_of_note = |object: &&Arc<Object>| {
            let identity = &object.identity;
            (identity.known_kind().is_some() || is_policy(identity))
                && change.is_none_or(|change| change.touches(identity))
        };
        for object in batch.subjects.iter().filter(is_of_note).filter(|_| batch.inventory.has_a_past()) {
            let delivery = object.delivery();
            turns
                .entry(delivery.map(Delivery::batch))
                .or_insert((delivery, Vec::new()))
                .1
                .push(&object.identity);
        }
        let wait_of = |user: Option<&Delivery>| {
            let mut cures = BTreeMap::<_, Arc<str>>::new();
            for (delivery, identities) in turns.values() {
                let is_new = |deployer: &_| change.is_some_and(|change| change.touches_deployer(deployer));
                let cure = delivery.zip(user).and_then(|(delivery, user)| delivery.waits_for(user, is_new));
                cures.extend(
                    cure.map(Arc::from)
                        .iter()
                        .flat_map(|cure| identities.iter().map(|&one| (one.clone(), Arc::clone(cure)))),
                );
            }
            let pruned = change.into_iter().flat_map(|change| change.pruned_after(user));
            cures.extend(pruned.map(|identity| {
                (identity.clone(), "What Git drops is deleted last, so merge that first.".into())
            }));
            let nodes = change.into_iter().flat_map(super::Change::nodes);
            cures.extend(nodes.map(|identity| (identity.clone(), NODE_FIRST.into())));
            let withheld = cures.keys().cloned().collect();
            (!cures.is_empty()).then(|| Wait {
                facts: batch.inventory.facts_without(&withheld),
                cures,
                withheld,
            })
        };
        let waits = turns.iter().filter_map(|(turn, (user, _))| Some((*turn, wait_of(*user)?))).collect();
        Self {
            waits,
            replaced_policy: batch.replaced_policy.as_deref(),
            may_be_stale: change.is_none() && !batch.inventory.is_live(),
        }
    }

    /// The verdict once everything is applied, with the refusals that the object meets in its own turn.
    pub(super) fn judge(&self, judge: Judge, object: &Arc<Object>) -> Result<Judgement, FieldError> {
        let mut judgement = judge.judge(object)?;
        let is_workload = |identity: &Identity| identity.known_kind().is_some_and(Kind::is_workload);
        // Only a warning comes of another workload.
        let is_cause = |other: &&Identity| {
            **other != object.identity && !(is_workload(other) && is_workload(&object.identity))
        };
        let wait = self.waits.get(&object.delivery().map(Delivery::batch));
        let Some(wait) = wait.filter(|wait| wait.withheld.iter().any(|other| is_cause(&other))) else {
            return Ok(judgement);
        };
        for mut refusal in self.refusals(judge, &wait.withheld, &wait.facts, object)? {
            let findings = &mut judgement.verdict.findings;
            if is_known(&refusal, findings) {
                continue;
            }
            let is_enough = |other: &&Identity| {
                let alone = BTreeSet::from([(*other).clone()]);
                let found = self.refusals(judge, &alone, &judge.inventory.facts_without(&alone), object);
                found.is_ok_and(|found| found.iter().any(|one| one.code == refusal.code))
            };
            let causes = || wait.withheld.iter().filter(is_cause);
            let Some(cause) = causes().find(is_enough).or_else(|| causes().next()) else { continue };
            refusal.message = format!("{} (until the change to {cause} is applied)", refusal.message);
            refusal.help = [&*wait.cures[cause], if self.may_be_stale { OR_STALE } else { "" }].concat();
            findings.push(refusal);
        }
        Ok(judgement)
    }

    fn refusals(
        &self,
        judge: Judge,
        withheld: &BTreeSet<Identity>,
        facts: &Facts,
        object: &Arc<Object>,
    ) -> Result<Vec<Finding>, FieldError> {
        let policy = self.replaced_policy.filter(|_| withheld.iter().any(is_policy)).unwrap_or(judge.policy);
        let mut findings = Judge { facts, policy, withheld, ..judge }.judge(object)?.verdict.findings;
        findings.retain(is_refusal);
        Ok(findings)
    }
}
