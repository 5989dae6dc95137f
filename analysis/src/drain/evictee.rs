//! A pod that a drain touches: what would replace it, and what it leaves on its node.

use std::ops::Range;
use std::sync::Arc;

use placegate_k8s::items;
use placegate_model::objects::RunningPod;
use placegate_policy::Kind;
use serde_json::Value;

use super::outcome::{Outcome, PodRow};
use crate::fleet::{Fleet, controller_of, successor};

const LINGERS: &str = "its node is NotReady, so it stays Terminating until the node is back, deleted or tainted node.kubernetes.io/out-of-service";

/// A pod's namespace and name.
pub(super) type Name<'a> = (&'a str, &'a str);

/// What the pods that ask the same of a node have in common: their ReplicaSet, or else the one pod.
pub(super) type Kin<'a> = (Kind, Name<'a>);

#[derive(Clone)]
pub(super) struct Evictee<'a> {
    pub(super) name: Name<'a>,
    pub(super) pod: &'a RunningPod,
    /// Whether it is a DaemonSet's pod or a static one.
    pub(super) belongs_to_its_node: bool,
    /// No budget protects a pod that is still Pending.
    pub(super) has_started: bool,
    /// Why it would never finish stopping.
    hangs: Option<&'static str>,
    /// The pod that is made in its place, or why none is.
    pub(super) successor: Result<Arc<Value>, String>,
    /// Its StatefulSet's name, and the numbers of the pods that must be ready before this one is made.
    pub(super) waits_for: Option<(&'a str, Range<u64>)>,
    /// `Blocked` until it is evicted.
    pub(super) outcome: Outcome,
    pub(super) reason: String,
    pub(super) to: Option<String>,
    pub(super) preempted_by: Option<Name<'a>>,
    workload: String,
    has_unknown_controller: bool,
    data: Vec<String>,
}

impl<'a> Evictee<'a> {
    /// `None` for a pod that is being deleted already, and will go.
    pub(super) fn of(fleet: &'a Fleet, namespace: &str, name: &str) -> Option<Self> {
        let inventory = &fleet.batch.inventory;
        let object = inventory.named(Kind::Pod, namespace, name)?;
        let pod = inventory.facts().get::<RunningPod>(namespace, name)?;
        let value = object.to_value();
        let hangs = lingers(fleet, pod, &value).then_some(LINGERS);
        if pod.is_terminating && hangs.is_none() {
            return None;
        }
        let (member, controller) = (fleet.member(object, &value), controller_of(inventory, &value));
        let workload = member.as_ref().map_or(("Pod", name), |member| fleet.workload_of(member));
        let is_owned_by = |kind: Kind| pod.owner.as_ref().is_some_and(|owner| owner.kind() == kind.name());
        Some(Self {
            name: (&object.identity.namespace, &object.identity.name),
            pod,
            belongs_to_its_node: is_owned_by(Kind::DaemonSet) || is_owned_by(Kind::Node),
            has_started: value["status"]["phase"] != "Pending",
            hangs,
            successor: match end_of(pod, controller.as_ref()) {
                Some(reason) => Err(reason),
                None => Ok(Arc::new(successor(&value, controller.as_ref()))),
            },
            waits_for: controller
                .as_ref()
                .and_then(|controller| predecessors(&object.identity.name, controller)),
            outcome: Outcome::Blocked,
            reason: String::new(),
            to: None,
            preempted_by: None,
            workload: format!("{}/{}", workload.0, workload.1),
            has_unknown_controller: pod.owner.is_some() && controller.is_none(),
            data: items(&value["spec"]["volumes"]).filter_map(data_of).collect(),
        })
    }

    /// Whether an eviction changes nothing: its replacement has been made already, or needs its name.
    pub(super) fn stays_as_it_is(&self) -> bool {
        let is_numbered =
            self.pod.owner.as_ref().is_some_and(|owner| owner.kind() == Kind::StatefulSet.name());
        self.hangs.is_some() && (self.pod.is_terminating || is_numbered)
    }

    pub(super) fn kin(&self) -> Kin<'a> {
        match self.pod.owner.as_ref().filter(|owner| owner.kind() == Kind::ReplicaSet.name()) {
            Some(owner) => (Kind::ReplicaSet, (self.name.0, owner.name())),
            None => (Kind::Pod, self.name),
        }
    }

    pub(super) fn into_row(self) -> PodRow {
        let preempted = self.preempted_by.map(|(namespace, name)| format!("preempted by {namespace}/{name}"));
        let owner =
            self.pod.owner.as_ref().filter(|_| self.has_unknown_controller && self.outcome == Outcome::Moves);
        let doubt = owner.map(|owner| format!("if its {} makes it again", owner.kind()));
        let hangs = self.hangs.map(str::to_owned);
        let parts = [hangs, preempted, Some(self.reason).filter(|reason| !reason.is_empty()), doubt];
        PodRow {
            namespace: self.name.0.to_owned(),
            name: self.name.1.to_owned(),
            workload: self.workload,
            from: self.pod.node().unwrap_or_default().to_owned(),
            outcome: if self.hangs.is_some() { Outcome::Blocked } else { self.outcome },
            to: self.to,
            reason: parts.into_iter().flatten().collect::<Vec<_>>().join("; "),
            data: self.data,
        }
    }
}

/// A pod with no grace period is deleted at once, and so is one on a node that is marked as out of service.
fn lingers(fleet: &Fleet, pod: &RunningPod, value: &Value) -> bool {
    let node = pod.node().and_then(|name| fleet.batch.inventory.facts().nodes().named(name));
    let is_given_up = |name: &str| {
        let stored = fleet.node(name).unwrap_or_default();
        items(&stored["spec"]["taints"]).any(|taint| taint["key"] == "node.kubernetes.io/out-of-service")
    };
    value["spec"]["terminationGracePeriodSeconds"] != 0
        && node.is_some_and(|node| node.not_ready && !is_given_up(&node.name))
}

/// Why nothing would make the pod again.
fn end_of(pod: &RunningPod, controller: Option<&Value>) -> Option<String> {
    let Some(owner) = &pod.owner else { return Some("it has no controller to make it again".to_owned()) };
    let job = controller.filter(|controller| controller["kind"] == Kind::Job.name())?;
    let ignores_disruption = items(&job["spec"]["podFailurePolicy"]["rules"]).any(|rule| {
        rule["action"] == "Ignore"
            && items(&rule["onPodConditions"]).any(|on| on["type"] == "DisruptionTarget")
    });
    let limit = job["spec"]["backoffLimit"].as_u64().filter(|_| !ignores_disruption)?;
    (job["status"]["failed"].as_u64().unwrap_or(0) >= limit).then(|| {
        format!(
            "an eviction counts as a failure, and Job {} then exceeds its backoffLimit of {limit}",
            owner.name()
        )
    })
}

fn predecessors<'a>(name: &'a str, controller: &Value) -> Option<(&'a str, Range<u64>)> {
    let spec = &controller["spec"];
    let is_ordered =
        controller["kind"] == Kind::StatefulSet.name() && spec["podManagementPolicy"] != "Parallel";
    let (stem, ordinal) = name.rsplit_once('-').filter(|_| is_ordered)?;
    Some((stem, spec["ordinals"]["start"].as_u64().unwrap_or(0)..ordinal.parse().ok()?))
}

fn data_of(volume: &Value) -> Option<String> {
    if let Some(path) = volume["hostPath"]["path"].as_str() {
        return Some(format!("host path {path} stays on the node"));
    }
    let kind = ["emptyDir", "ephemeral"].into_iter().find(|kind| volume[kind].is_object())?;
    Some(format!("{kind} volume {} is deleted", volume["name"].as_str()?))
}
