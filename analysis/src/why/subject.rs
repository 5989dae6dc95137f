//! Finds the object that the user names, and all that controllers have made for it.

use std::collections::HashSet;
use std::sync::Arc;

use placegate_k8s::controller_reference;
use placegate_offline::inventory::{Identity, Object};
use placegate_offline::judge::Purpose;
use placegate_policy::Kind;
use rayon::prelude::*;
use serde_json::Value;

use super::text;
use crate::fleet::Fleet;

const SHORT_NAMES: [(&str, &str); 9] = [
    ("po", "pod"),
    ("deploy", "deployment"),
    ("sts", "statefulset"),
    ("ds", "daemonset"),
    ("rs", "replicaset"),
    ("rc", "replicationcontroller"),
    ("cj", "cronjob"),
    ("ro", "rollout"),
    ("ksvc", "service"),
];

/// `KIND/NAME`, where the kind may end in its API group as in `deployments.apps`.
#[derive(Clone)]
pub struct Target {
    /// In lower case.
    kind: String,
    group: Option<String>,
    pub(super) name: String,
}

pub(super) struct Subject {
    pub(super) kind: String,
    /// Null for a kind that is known only as the owner of other objects.
    pub(super) object: Value,
    /// What controllers have made for it, such as ReplicaSets, apart from pods.
    pub(super) parts: Vec<Value>,
    /// The newest first. A pod is its own only pod.
    pub(super) pods: Vec<Value>,
}

impl Target {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').filter(|(kind, name)| !kind.is_empty() && !name.is_empty());
        let (kind, name) = parts.ok_or("give the kind and the name, as in deployment/web or pod/db-0")?;
        let kind = kind.to_lowercase();
        let (kind, group) = kind.split_once('.').map_or((&*kind, None), |(kind, group)| (kind, Some(group)));
        let kind = SHORT_NAMES.iter().find(|(short, _)| *short == kind).map_or(kind, |(_, long)| long);
        Ok(Self { kind: kind.to_owned(), group: group.map(Into::into), name: name.to_owned() })
    }

    fn names_kind(&self, kind: Kind) -> bool {
        let api = kind.api();
        (self.kind.eq_ignore_ascii_case(api.kind) || self.kind == api.plural)
            && self.group.as_ref().is_none_or(|group| group == api.group)
    }

    fn names(&self, identity: &Identity) -> bool {
        identity.name == self.name && identity.known_kind().is_some_and(|kind| self.names_kind(kind))
    }

    fn is_controller_of(&self, object: &Value) -> bool {
        controller_reference(object).is_some_and(|owner| {
            let kind = text(owner, "/kind").to_lowercase();
            owner["name"] == *self.name && (self.kind == kind || self.kind == kind + "s")
        })
    }
}

impl Subject {
    pub(super) fn find(fleet: &Fleet, namespace: &str, target: &Target) -> anyhow::Result<Self> {
        let is_near = |object: &&Arc<Object>| {
            object.identity.namespace == namespace
                && object.identity.known_kind().is_some_and(Kind::is_workload)
        };
        let near: Vec<_> = fleet.batch.inventory.objects().filter(is_near).collect();
        let own = near.iter().find(|object| target.names(&object.identity));
        let object = own.map(|own| own.to_value()).unwrap_or_default();
        let mut kind = text(&object, "/kind").to_owned();
        if kind == Kind::Pod.name() {
            return Ok(Self { kind, pods: vec![object.clone()], object, parts: Vec::new() });
        }
        let made = made_for(fleet, &near, target, &object);
        if own.is_none() {
            let child = made.iter().find(|made| target.is_controller_of(made));
            let owner =
                child.and_then(controller_reference).ok_or_else(|| not_found(fleet, namespace, target))?;
            text(owner, "/kind").clone_into(&mut kind);
        }
        Ok(Self::of(kind, object, made))
    }

    pub(super) fn of(kind: String, object: Value, mut made: Vec<Value>) -> Self {
        made.sort_by(|a, b| {
            text(b, "/metadata/creationTimestamp").cmp(text(a, "/metadata/creationTimestamp"))
        });
        let (pods, parts) = made.into_iter().partition(|made| made["kind"] == Kind::Pod.name());
        Self { kind, object, parts, pods }
    }

    /// Those that are neither finished nor being deleted.
    pub(super) fn live_pods(&self) -> impl Iterator<Item = &Value> {
        self.pods
            .iter()
            .filter(|pod| !Kind::Pod.has_ended(pod) && pod["metadata"]["deletionTimestamp"].is_null())
    }
}

/// An owned object. A namespace may hold too many to keep them decoded.
struct Link<'a> {
    object: &'a Object,
    uid: String,
    owner: String,
    is_its: bool,
}

/// Follows owner references down. Where a link is of a kind that is not listed, the engine knows the owner.
fn made_for(fleet: &Fleet, near: &[&Arc<Object>], target: &Target, object: &Value) -> Vec<Value> {
    let progress = fleet.observer().begin("finding its pods", Some(near.len()));
    let owned = near.par_iter().filter_map(|near| {
        progress.ended();
        let value = Some(near.to_value()).filter(|value| controller_reference(value).is_some())?;
        let is_its = if object.is_null() {
            target.is_controller_of(&value)
        } else {
            let author = || fleet.member(near, &value).map(|member| member.controls.author);
            let own = format!("{}/{}/{}", near.identity.namespace, text(object, "/kind"), target.name);
            owner_uid(&value) == text(object, "/metadata/uid")
                || near.identity.kind != Kind::Pod.name() && value != *object && author() == Some(own)
        };
        let [uid, owner] = [text(&value, "/metadata/uid"), owner_uid(&value)].map(str::to_owned);
        Some(Link { object: near, uid, owner, is_its })
    });
    let (mut made, mut rest): (Vec<_>, Vec<_>) = owned.partition(|link| link.is_its);
    loop {
        let (known, owners) = (made.len(), made.iter().map(|made| made.uid.clone()).collect::<HashSet<_>>());
        made.extend(rest.extract_if(.., |other| owners.contains(&other.owner)));
        if made.len() == known {
            return made.iter().map(|link| link.object.to_value()).collect();
        }
    }
}

fn owner_uid(object: &Value) -> &str {
    controller_reference(object).map_or("", |owner| text(owner, "/uid"))
}

fn not_found(fleet: &Fleet, namespace: &str, target: &Target) -> anyhow::Error {
    let Target { kind: written, name, .. } = target;
    let kinds = fleet.batch.judge(Purpose::Audit).policy.kinds();
    let Some(kind) = kinds.all().find(|kind| kind.is_workload() && target.names_kind(*kind)) else {
        return anyhow::anyhow!(
            "{written} is no known kind of workload, and no pod in {namespace} belongs to {written}/{name}"
        );
    };
    let mut unlisted = fleet.batch.inventory.unlisted.iter();
    if let Some((_, cause)) = unlisted.find(|(api, _)| *api == kind.api() && kind != Kind::Pod) {
        return anyhow::anyhow!("cannot read {}: {cause}", kind.api().plural);
    }
    let inventory = &fleet.batch.inventory;
    let mut known = inventory.objects().map(|object| &object.identity);
    let namesake = known.find(|other| other.known_kind() == Some(kind) && other.name == *name);
    let unread = || inventory.reader()?.namespace_of(kind.api(), name);
    let elsewhere = namesake.map(|other| other.namespace.clone()).or_else(unread);
    let hint = elsewhere.map(|other| format!("; try --namespace {other}")).unwrap_or_default();
    anyhow::anyhow!("namespace {namespace} has no {} {name}{hint}", kind.name())
}
