//! The cluster and the request that a case describes.

use std::collections::HashMap;
use std::sync::Arc;

use placegate_model::{Sort, Supplies};
use placegate_policy::{Audience, Kind, Lookup, Operation, Policy, Request, Scope, User};
use placegate_yunikorn::Loads;
use serde::Deserialize;
use serde_json::{Value, json};

use super::objects::{each_of, merged, spelled_out};
use crate::support::{World, create, namespace_of, now};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Given {
    policy: Option<Value>,
    facts: Vec<Value>,
    object: Option<Value>,
    old: Option<Value>,
    scale: Option<[u32; 2]>,
    #[serde(rename = "as")]
    user: Option<String>,
    groups: Vec<String>,
    by: Asker,
    published: bool,
    scope: Option<String>,
    complete: Vec<String>,
    unknown: Vec<String>,
    stale: Vec<String>,
    pub(super) failing: Vec<String>,
    expected_names: Vec<String>,
    real_queues: Option<HashMap<String, String>>,
    published_loads: Option<Loads>,
    pub(super) drain: Vec<String>,
    pub(super) pick: usize,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Asker {
    #[default]
    Check,
    Live,
    Audit,
    Server,
}

pub(super) struct Setting {
    pub(super) given: Given,
    pub(super) world: World,
    pub(super) facts: Vec<Value>,
    pub(super) user: Option<User>,
    object: Value,
    old: Option<Value>,
    scale_of: Option<Kind>,
}

impl Setting {
    pub(super) fn of(written: Value) -> Self {
        let given: Given = serde_json::from_value(written).unwrap();
        let policy =
            || given.policy.as_ref().map_or_else(Policy::default, |spec| Policy::from_spec(spec).unwrap());
        let mut world = World { policy: policy(), ..World::of(&[]) };
        let mut object = given.object.as_ref().map(spelled_out).unwrap_or_default();
        let mut old =
            given.old.as_ref().zip(given.object.clone()).map(|(old, new)| spelled_out(&merged(new, old)));
        let mut facts: Vec<_> = given.facts.iter().flat_map(each_of).collect();
        let scale_of = given.scale.and(world.policy.kinds().of(&object));
        if given.scale.is_some() || given.by == Asker::Audit && !object.is_null() {
            object["metadata"]["uid"] = object["metadata"]["name"].clone();
            facts.push(object.clone());
        }
        if let Some(counts) = given.scale {
            let metadata = json!({"name": object["metadata"]["name"], "namespace": namespace_of(&object)});
            let [from, to] = counts.map(|replicas| {
                json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": metadata, "spec": {"replicas": replicas}})
            });
            (old, object) = (Some(from), to);
        }
        for fact in &facts {
            world.add(fact);
        }
        given.describe(&mut world, &facts);
        if matches!(given.by, Asker::Check | Asker::Live) && !object["metadata"]["name"].is_null() {
            let mut planned = World { policy: policy(), facts: world.facts.clone() };
            if planned.policy.kinds().of(&object).is_some_and(Kind::is_workload) {
                planned.add(&object);
            }
            world.facts.plan = Some(Arc::new(planned.policy).plan(planned.facts, now(), 3));
        }
        let user = given.user.clone().map(|username| User { username, groups: given.groups.clone() });
        Self { given, world, facts, user, object, old, scale_of }
    }

    pub(super) fn request(&self) -> Request<'_> {
        let is_server = self.given.by == Asker::Server;
        Request {
            operation: match &self.old {
                _ if self.given.by == Asker::Audit => Operation::Stored,
                Some(old) => Operation::Update(old),
                None => Operation::Create,
            },
            user: self.user.as_ref(),
            from_api_server: is_server,
            audience: if is_server || self.given.published {
                Audience::Namespace
            } else {
                Audience::FactsOwner
            },
            scope: match self.given.scope.as_deref() {
                None => Scope::AllRules,
                Some("acme") => Scope::AcmeOnly,
                Some("excluded") => Scope::Excluded,
                Some(other) => panic!("{other} is no scope"),
            },
            scale_of: self.scale_of,
            ..create(&self.object)
        }
    }
}

impl Given {
    /// Says how much of the cluster the facts are.
    fn describe(&self, world: &mut World, objects: &[Value]) {
        let (facts, is_listed) = (&mut world.facts, self.by != Asker::Check);
        let is_among = |names: &[String], kind: &str| names.iter().any(|name| name == kind);
        let is_complete =
            |kind| is_among(&self.complete, kind) || is_listed && !is_among(&self.unknown, kind);
        for kind in world.policy.kinds().all() {
            if is_complete(kind.name()) {
                facts.mark_complete(&Lookup::everywhere(kind));
            } else if is_among(&self.unknown, kind.name()) {
                facts.forget(kind);
            }
            if is_among(&self.stale, kind.name()) {
                facts.set_stale(kind, true);
            }
        }
        facts.follow_yunikorn(world.policy.yunikorn_namespace().unwrap_or("yunikorn"));
        facts.is_watched = self.by == Asker::Server;
        facts.real_queues = self.real_queues.clone().map(Arc::new);
        facts.published_loads = self.published_loads.clone().map(Arc::new);
        let mut supplies = Supplies::default();
        for object in objects {
            if let Some(sort) = object["kind"].as_str().and_then(|kind| Sort::of("", kind)) {
                let keys = object["data"].as_object().map(|data| data.keys().cloned().collect());
                supplies.add(sort, namespace_of(object), object["metadata"]["name"].as_str().unwrap(), keys);
            }
        }
        for sort in Sort::ALL.into_iter().filter(|sort| is_complete(sort.api().kind)) {
            supplies.mark_complete(sort, "");
        }
        self.expected_names.iter().for_each(|name| supplies.expect(name));
        facts.supplies = (!facts.is_watched).then(|| Arc::new(supplies));
    }
}
