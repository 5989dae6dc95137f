//! `--base`: the cluster as a change leaves it, beside the cluster as Git had it.

mod comparison;
mod difference;

use std::collections::BTreeSet;
use std::sync::Arc;

use placegate_k8s::api_group;
use placegate_model::Coverage;
use placegate_policy::{Kind, Policy};
use placegate_render::{Delivery, renderable_kinds};

use super::policy::{self, Chosen, is_policy};
use super::{Batch, Outcome};
use crate::input::{Input, LeftOut};
use crate::inventory::{Identity, Inventory, Namespaces, Object};

pub(super) struct Change {
    before: Batch,
    /// What the change adds or edits.
    touched: BTreeSet<Identity>,
    /// What Git did not have before.
    added: BTreeSet<Identity>,
    /// What it drops from Git, and so from the cluster.
    pruned: Vec<Arc<Object>>,
    /// Whether it edits the files of `--facts`.
    edits_facts: bool,
    /// How many builds it cannot affect.
    spared: usize,
    /// Whether what was read has any workload, affected or not.
    has_workloads: bool,
    /// What was left out before it, too.
    old_gaps: Vec<LeftOut>,
}

/// What a change does not touch.
#[derive(Clone, Copy)]
pub struct Unaffected<'a> {
    /// How many builds were not made.
    pub spared: usize,
    /// Whether any workload was read.
    pub has_workloads: bool,
    /// What is left out as it was before.
    pub left_out: &'a [LeftOut],
}

impl Batch {
    /// The batch of a change to this one. With `facts` comes whether the change has edited them.
    pub fn changed(
        self,
        cluster: Inventory,
        (facts, edits_facts): (Input, bool),
        input: Input,
        given: Option<Policy>,
        namespace: &str,
    ) -> anyhow::Result<Self> {
        // The gate keeps its last policy when Git drops it, or has an invalid one.
        let has_own = given.is_some()
            || policy::policies(&input).any(|one| Policy::from_object(&one.to_value()).is_ok());
        let chosen = if !has_own && self.subjects.iter().any(|object| is_policy(&object.identity)) {
            Chosen::new(self.policy.clone(), "the base".to_owned())
        } else {
            policy::choose(given, &input, &facts, &cluster)?
        };
        let mut chosen = chosen.replacing(Some(self.policy.clone()));
        chosen.provenance.edits = edited_fields(&self.policy, &chosen.policy);
        let (touched, added, pruned, has_workloads, old_gaps) = Default::default();
        let mut change = Change {
            before: self,
            touched,
            added,
            pruned,
            edits_facts,
            spared: input.spared,
            has_workloads,
            old_gaps,
        };
        let prepare = |inventory: &mut Inventory, input: &mut Input, namespaces: Namespaces| {
            change.prepare(inventory, input, namespaces);
        };
        let mut batch = Self::assemble(cluster, facts, input, chosen, namespace, prepare)?;
        let is_workload = |object: &Arc<Object>| object.identity.known_kind().is_some_and(Kind::is_workload);
        change.has_workloads = batch.subjects.iter().any(is_workload);
        batch.subjects = change.affected(&batch);
        batch.faults.retain(|fault| change.keeps(fault));
        batch.change = Some(change.into());
        Ok(batch)
    }
}

impl Change {
    /// What the change touches. If that may bear on others, then all that Git or the cluster has.
    fn affected(&self, batch: &Batch) -> Vec<Arc<Object>> {
        let is_fact = |identity: &Identity| {
            identity.known_kind().is_some_and(|kind| !kind.is_workload()) || identity.sort().is_some()
        };
        let is_wide = self.edits_facts
            || batch.replaced_policy.is_some()
            || !self.pruned.is_empty()
            || self.touched.iter().any(is_fact);
        // Only rendering could tell whether the change affects what these stand for.
        let is_unbuilt = |one: &Identity| {
            !batch.is_rendered && renderable_kinds().any(|kind| kind == (&one.group, &one.kind))
        };
        let is_affected = |one: &Identity| {
            self.touches(one) || is_unbuilt(one) || is_wide && (one.known_kind().is_some() || is_policy(one))
        };
        let mut subjects: Vec<_> =
            batch.subjects.iter().filter(|object| is_affected(&object.identity)).cloned().collect();
        let in_git: BTreeSet<_> = batch.subjects.iter().map(|object| &object.identity).collect();
        let runs_on_its_own = |object: &&Arc<Object>| {
            object.identity.known_kind().is_some_and(Kind::is_workload)
                && !in_git.contains(&object.identity)
                && !object.has_ended()
                && !object.to_value()["metadata"]["ownerReferences"].is_array()
        };
        subjects.extend(batch.inventory.objects().filter(|_| is_wide).filter(runs_on_its_own).cloned());
        subjects
    }

    pub(super) fn touches(&self, identity: &Identity) -> bool {
        self.touched.contains(identity)
    }

    pub(super) fn touches_deployer(&self, deployer: &placegate_render::Object) -> bool {
        let text = |pointer| deployer.value.pointer(pointer).and_then(|value| value.as_str());
        let is_it = |one: &Identity| {
            (one.group.as_str(), Some(one.kind.as_str()))
                == (api_group(text("/apiVersion").unwrap_or_default()), text("/kind"))
                && text("/metadata/name") == Some(&one.name)
                && text("/metadata/namespace").is_none_or(|namespace| namespace == one.namespace)
        };
        self.touched.iter().any(is_it)
    }

    /// What is deleted only once the build of `user` has been applied.
    pub(super) fn pruned_after(&self, user: Option<&Delivery>) -> impl Iterator<Item = &Identity> {
        let deployer = user.filter(|user| user.is_ordered()).map(Delivery::deployer);
        let is_with_it = move |object: &&Arc<Object>| {
            deployer.is_some() && object.delivery().map(Delivery::deployer) == deployer
        };
        self.pruned.iter().filter(is_with_it).map(|object| &object.identity)
    }

    /// The nodes that it edits, or adds to a known fleet.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Identity> {
        let knows_nodes = self.before.inventory.facts().coverage(Kind::Node, None) == Coverage::All;
        self.touched.iter().filter(move |identity| knows_nodes && identity.known_kind() == Some(Kind::Node))
    }

    pub(super) fn deletions(&self) -> impl Iterator<Item = Outcome> {
        self.pruned.iter().filter_map(|object| self.farewell(object))
    }

    pub(super) fn unaffected(&self) -> Unaffected<'_> {
        Unaffected { spared: self.spared, has_workloads: self.has_workloads, left_out: &self.old_gaps }
    }
}

fn edited_fields(before: &Policy, after: &Policy) -> Vec<String> {
    let [before, after] = [before, after].map(Policy::written_spec);
    let keys: BTreeSet<_> = [&before, &after]
        .into_iter()
        .filter_map(|spec| spec.as_object())
        .flat_map(|spec| spec.keys())
        .collect();
    keys.into_iter().filter(|key| before[key] != after[key]).map(|key| format!("spec.{key}")).collect()
}
