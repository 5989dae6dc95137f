//! Pods that have not ended. A large cluster has a great many, and those of one revision differ only in their node.

use std::borrow::Cow;
use std::ops::Deref;

use internment::ArcIntern;
use jiff::Timestamp;
use placegate_k8s::{
    FieldError, HostPort, Labels, OwnerReference, Pod, PodAffinityTerm, Resources, is_ready, read,
};
use placegate_yunikorn::TASK_GROUPS;
use placegate_yunikorn::carriers::{ID, Marks, QUEUE, SCHEDULER, USER, is_per_pod_id, shared_id};
use serde_json::Value;
use smol_str::SmolStr;

use crate::adapter::owner_of;
use crate::keep::keep_pod_spec;
use crate::kind::Kind;
use crate::object::{Object, Watch};

/// Holds a digest of each node requirement that the gate added to a pod, separated by commas.
pub const STEERED_ANNOTATION: &str = "placegate.io/steered";

#[derive(Clone, Debug, PartialEq)]
pub struct RunningPod {
    node: Option<ArcIntern<SmolStr>>,
    pub is_ready: bool,
    pub is_terminating: bool,
    /// Boxed twice, to take one word in all the pods that have none.
    while_steered: Option<Box<Box<str>>>,
    /// A manifest has no such time, and counts as newer than any pod.
    created: i64,
    /// Whether a scheduling gate holds it back.
    pub is_gated: bool,
    shape: ArcIntern<PodShape>,
}

/// What the pods of one revision in one zone have in common. The API server labels a pod with its node's zone.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PodShape {
    pub labels: Labels,
    revision: ArcIntern<PodRevision>,
}

/// What the pods of one revision have in common. It is held once for them all.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PodRevision {
    pub owner: Option<OwnerReference>,
    /// The required terms.
    pub anti_affinity: Box<[PodAffinityTerm]>,
    needs: ArcIntern<PodNeeds>,
}

/// What the pods of many workloads have in common.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PodNeeds {
    /// Only those from which YuniKorn reads the application, the queue and the user.
    pub annotations: Labels,
    pub is_for_yunikorn: bool,
    pub has_task_groups: bool,
    /// Whether its containers may stop for good.
    pub runs_to_an_end: bool,
    pub requests: Resources,
    pub limits: Resources,
    pub priority: i32,
    pub host_ports: Box<[HostPort]>,
    pub claims: Box<[String]>,
    /// The volumes for which each pod has a claim named `POD-VOLUME`.
    pub ephemeral_volumes: Box<[String]>,
}

impl Object for RunningPod {
    const KEPT: &str = "";
    const WATCH: Watch = Watch::Fields("status.phase!=Succeeded,status.phase!=Failed");

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        if has_ended(object) {
            return Ok(None);
        }
        let pod: Pod = read(object, "")?;
        let created = object["metadata"]["creationTimestamp"].as_str();
        let is_terminating = !object["metadata"]["deletionTimestamp"].is_null();
        let is_waiting = pod.spec.node_name.is_empty() && !is_terminating;
        let kept = || {
            let mut kept = Kind::Pod.keep(object, keep_pod_spec);
            kept["metadata"]["uid"] = object["metadata"]["uid"].clone();
            Box::new(kept.to_string().into())
        };
        Ok(Some(Self {
            while_steered: (is_waiting && pod.metadata.annotations.contains(STEERED_ANNOTATION)).then(kept),
            node: (!pod.spec.node_name.is_empty())
                .then(|| ArcIntern::new(pod.spec.node_name.as_str().into())),
            is_ready: is_ready(object),
            is_terminating,
            created: created.and_then(|time| time.parse().ok()).map_or(i64::MAX, Timestamp::as_second),
            is_gated: !pod.spec.scheduling_gates.is_empty(),
            shape: ArcIntern::new(PodShape::of(pod, runs_to_an_end(object))),
        }))
    }
}

impl RunningPod {
    /// `None` until it is bound.
    pub fn node(&self) -> Option<&str> {
        self.node.as_deref().map(SmolStr::as_str)
    }

    /// In seconds since 1970.
    pub fn created(&self) -> Option<i64> {
        Some(self.created).filter(|created| *created < i64::MAX)
    }

    /// The fields that rules read, as JSON, while a pod with the gate's requirements waits for a node.
    pub fn while_steered(&self) -> Option<&str> {
        self.while_steered.as_deref().map(Box::as_ref)
    }

    /// Its node, unless it is terminating, and so about to give up its place.
    pub fn lasting_node(&self) -> Option<&str> {
        self.node().filter(|_| !self.is_terminating)
    }

    /// Whether its scheduler would give it the first room that suits it.
    pub fn wants_a_node(&self) -> bool {
        self.node.is_none() && !self.is_terminating && self.has_reached_its_scheduler()
    }

    pub(crate) fn is_older_than(&self, other: &Self) -> bool {
        self.created < other.created
    }

    /// Not so for a manifest, nor while a scheduling gate holds it back.
    pub(crate) fn has_reached_its_scheduler(&self) -> bool {
        self.node.is_some() || (self.created().is_some() && !self.is_gated)
    }
}

impl PodShape {
    fn of(Pod { mut metadata, spec }: Pod, runs_to_an_end: bool) -> Self {
        let has_task_groups = metadata.annotations.contains(TASK_GROUPS.key());
        let carriers = || ID.iter().chain(QUEUE).chain(USER);
        metadata.annotations.retain(|key| carriers().any(|carrier| carrier.key() == key));
        let owner = owner_of(&metadata);
        let needs = PodNeeds {
            is_for_yunikorn: spec.scheduler_name == SCHEDULER,
            has_task_groups,
            runs_to_an_end,
            annotations: metadata.annotations,
            requests: spec.requests(&Resources::default(), None),
            limits: spec.limits(&Resources::default()),
            priority: spec.priority.unwrap_or(0),
            host_ports: spec.host_ports().into_iter().map(|(port, _)| port).collect(),
            claims: spec.claim_names().map(str::to_owned).collect(),
            ephemeral_volumes: spec
                .volumes
                .iter()
                .filter(|volume| volume.ephemeral.is_some())
                .map(|volume| volume.name.clone())
                .collect(),
        };
        let revision = PodRevision {
            owner,
            anti_affinity: spec.affinity.anti.required.into(),
            needs: ArcIntern::new(needs),
        };
        Self { labels: metadata.labels, revision: ArcIntern::new(revision) }
    }

    /// The id of its YuniKorn application, unless that is one for this pod alone.
    pub fn application_in(&self, namespace: &str) -> Option<Cow<'_, str>> {
        match self.marks().value(ID) {
            _ if !self.is_for_yunikorn => None,
            Some(id) => (!is_per_pod_id(id)).then_some(id.into()),
            None => Some(shared_id(namespace).into()),
        }
    }

    pub fn marks(&self) -> Marks<'_> {
        Marks { labels: &self.labels, annotations: &self.annotations }
    }
}

impl Deref for RunningPod {
    type Target = PodShape;

    fn deref(&self) -> &PodShape {
        &self.shape
    }
}

impl Deref for PodShape {
    type Target = PodRevision;

    fn deref(&self) -> &PodRevision {
        &self.revision
    }
}

impl Deref for PodRevision {
    type Target = PodNeeds;

    fn deref(&self) -> &PodNeeds {
        &self.needs
    }
}

pub(crate) fn runs_to_an_end(pod: &Value) -> bool {
    matches!(pod["spec"]["restartPolicy"].as_str(), Some("Never" | "OnFailure"))
}

pub(crate) fn has_ended(pod: &Value) -> bool {
    matches!(pod["status"]["phase"].as_str(), Some("Succeeded" | "Failed"))
}
