//! A cluster as the operator's commands see it: its nodes, and who runs on them.

mod groups;
mod successor;

use std::sync::Arc;

use placegate_model::{CORDON_ANNOTATION, Cordon, Coverage};
use placegate_offline::Observer;
use placegate_offline::batch::Batch;
use placegate_offline::input::Input;
use placegate_offline::inventory::{Inventory, Object};
use placegate_offline::judge::Purpose;
use placegate_policy::{Controls, Kind, Policy};
use rayon::prelude::*;
use serde_json::Value;

pub use self::groups::Group;
pub(crate) use self::groups::is_on_a_live_node;
pub(crate) use self::successor::{controller_of, successor, takes_newer_revision};

pub struct Fleet {
    pub batch: Batch,
    /// Every workload and pod that has not run to its end.
    pub members: Vec<Member>,
}

pub struct Member {
    pub object: Arc<Object>,
    pub(crate) controls: Controls,
    /// For a pod that is bound and is not being deleted.
    pub node: Option<String>,
}

impl Fleet {
    /// It has no members yet, since a command may ask about only some.
    pub fn new(inventory: Inventory, facts: Input, policy: Option<Policy>) -> anyhow::Result<Self> {
        let batch = Batch::new(inventory, facts, Input::default(), policy, "default")?;
        Ok(Self { batch, members: Vec::new() })
    }

    pub(crate) fn observer(&self) -> Observer {
        self.batch.inventory.observer
    }

    pub fn with_members(mut self) -> Self {
        let objects: Vec<_> = self.batch.inventory.objects().collect();
        let progress = self.observer().begin("finding owners", Some(objects.len()));
        let member = |object: &Arc<Object>| {
            progress.ended();
            let kind = object.identity.known_kind().filter(|kind| kind.is_workload())?;
            self.member(object, &Some(object.to_value()).filter(|value| !kind.has_ended(value))?)
        };
        self.members = objects.into_par_iter().filter_map(member).collect();
        self
    }

    /// `value` is the object's content. `None` if it is no workload, or cannot be read.
    pub(crate) fn member(&self, object: &Arc<Object>, value: &Value) -> Option<Member> {
        let node =
            value["spec"]["nodeName"].as_str().filter(|_| value["metadata"]["deletionTimestamp"].is_null());
        let controls = self.batch.judge(Purpose::Audit).controls(value, &object.identity.namespace)?;
        Some(Member { object: Arc::clone(object), controls, node: node.map(Into::into) })
    }

    pub fn require_namespace(&self, name: &str) -> anyhow::Result<()> {
        let facts = self.batch.inventory.facts();
        let may_exist = facts.contains(Kind::Namespace, "", name)
            || facts.coverage(Kind::Namespace, None) != Coverage::All;
        anyhow::ensure!(may_exist, "the cluster has no namespace {name}");
        Ok(())
    }

    /// One line for each kind that could not be read in full.
    pub fn not_checked(&self) -> Vec<String> {
        let unlisted = self.batch.inventory.unlisted.iter();
        unlisted.map(|(kind, cause)| format!("{} not checked: {cause}", kind.plural)).collect()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.batch.inventory.objects().filter(|object| object.identity.known_kind() == Some(Kind::Node))
    }

    pub fn node(&self, name: &str) -> anyhow::Result<Value> {
        let node = self.batch.inventory.named(Kind::Node, "", name);
        node.map(|node| node.to_value()).ok_or_else(|| anyhow::anyhow!("the cluster has no node {name}"))
    }

    /// The workloads as their authors wrote them.
    pub(crate) fn authored(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.controls.by_controller)
    }
}

pub fn cordon_of(node: &Value) -> Option<Cordon> {
    node["metadata"]["annotations"][CORDON_ANNOTATION].as_str().map(Cordon::read)
}
