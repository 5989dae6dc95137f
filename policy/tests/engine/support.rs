//! A small world to put requests to.

use std::sync::Arc;

use jiff::Timestamp;
use placegate_policy::{
    Answer, DEFAULT_HOME_NAMESPACE, Fact, Facts, Gate, Inquiry, Kind, Lookup, Operation, Policy, Request,
    User, Verdict,
};
use serde_json::Value;

pub(crate) fn documents(text: &str) -> Vec<Value> {
    placegate_yaml::read(text).unwrap().into_iter().map(|document| document.value).collect()
}

pub(crate) fn one(yaml: &str) -> Value {
    documents(yaml).remove(0)
}

pub(crate) fn one_node() -> World {
    World::of(&[one(
        "{apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a}}}",
    )])
}

pub(crate) fn now() -> Timestamp {
    "2027-01-01T00:00:00Z".parse().unwrap()
}

pub(crate) fn namespace_of(object: &Value) -> &str {
    object["metadata"]["namespace"].as_str().unwrap_or("default")
}

/// The creation of an object by an unknown user. Change it with `Request { .., ..create(&object) }`.
pub(crate) fn create(object: &Value) -> Request<'_> {
    Request::create(object, namespace_of(object), now())
}

pub(crate) fn update<'a>(old: &'a Value, new: &'a Value) -> Request<'a> {
    Request { operation: Operation::Update(old), ..create(new) }
}

pub(crate) fn user(name: &str) -> User {
    User { username: name.to_owned(), groups: vec!["system:authenticated".to_owned()] }
}

pub(crate) fn controller(name: &str) -> User {
    user(&format!("system:serviceaccount:kube-system:{name}"))
}

/// Each finding as `CODE path`, with `(admitted)` after a refusal that was lifted.
pub(crate) fn summary(verdict: &Verdict) -> Vec<String> {
    let line = |finding: &placegate_policy::Finding| {
        let lifted = finding.code.as_str().starts_with("E_") && !finding.refuses();
        format!("{} {}{}", finding.code, finding.path, if lifted { " (admitted)" } else { "" })
    };
    verdict.findings.iter().map(line).collect()
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) policy: Policy,
    pub(crate) facts: Facts,
}

impl World {
    /// A SchedulingPolicy among the objects is the policy, and the rest are facts.
    pub(crate) fn of(objects: &[Value]) -> Self {
        let mut world = Self::default();
        world.facts.mark_complete(&Lookup::everywhere(Kind::LimitRange));
        for object in objects {
            world.add(object);
        }
        world.facts.follow_yunikorn(world.policy.yunikorn_namespace().unwrap_or("yunikorn"));
        world
    }

    pub(crate) fn add(&mut self, object: &Value) {
        if Policy::is_policy(object) {
            self.policy = Policy::from_object(object).unwrap();
        } else if let Some(kind) = self.policy.kinds().of(object) {
            self.facts.insert_listed(Fact::whole(kind, &Arc::new(object.clone()), "default").unwrap());
        }
    }

    /// Takes the YAML of a policy's `spec`.
    pub(crate) fn with_policy(self, spec: &str) -> Self {
        Self { policy: Policy::from_spec(&documents(spec)[0]).unwrap(), ..self }
    }

    pub(crate) fn gate(&self) -> Gate<'_> {
        Gate { policy: &self.policy, facts: &self.facts, home_namespace: DEFAULT_HOME_NAMESPACE }
    }

    /// Mutates and then validates.
    pub(crate) fn check(&self, request: &Request) -> Verdict {
        self.gate().check(request).unwrap().verdict
    }

    /// As a server whose reads fail where `fails` holds, and otherwise confirm its cache.
    pub(crate) fn check_while_failing(&self, request: &Request, fails: impl Fn(&Lookup) -> bool) -> Verdict {
        let judge = |facts: &Facts| Ok((Gate { facts, ..self.gate() }.check(request)?.verdict, ()));
        let read = |lookup: &Lookup, _: &Facts| {
            if fails(lookup) { Answer::Failed("it is down".into()) } else { Answer::NothingNew }
        };
        Inquiry::begin(&self.facts, judge).unwrap().run(read).unwrap().0
    }

    /// A write to the `scale` subresource of a workload in `default`.
    pub(crate) fn scale(&self, kind: Kind, name: &str, from: u32, to: u32, by: &User) -> Verdict {
        let scale = |replicas: u32| serde_json::json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": name}, "spec": {"replicas": replicas}});
        let (old, new) = (scale(from), scale(to));
        self.check(&Request { scale_of: Some(kind), user: Some(by), ..update(&old, &new) })
    }
}

/// A Deployment that is replaced all at once. `spec` is the inside of a YAML map, and adds to its pod's spec.
pub(crate) fn deployment(name: &str, replicas: u32, requests: &str, spec: &str) -> Value {
    let (namespace, name) = name.split_once('/').unwrap_or(("default", name));
    one(&format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}, namespace: {namespace}}},
          spec: {{replicas: {replicas}, strategy: {{type: Recreate}}, selector: {{matchLabels: {{app: {name}}}}},
            template: {{metadata: {{labels: {{app: {name}}}}},
              spec: {{containers: [{{name: main, image: app, resources: {{limits: {{{requests}}}}}}}], {spec}}}}}}}}}"
    ))
}

/// It has four CPUs, and whatever `more` adds.
pub(crate) fn node(name: &str, more: &str) -> Value {
    one(&format!(
        "{{apiVersion: v1, kind: Node, metadata: {{name: {name}, labels: {{kubernetes.io/hostname: {name}}}}},
          status: {{allocatable: {{cpu: 4, memory: 8Gi, pods: 110, {more}}}}}}}"
    ))
}

/// In `part`, a null means that the field is absent, and a list must match item for item.
pub(crate) fn is_part_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(fields), Value::Object(_) | Value::Null) => {
            fields.iter().all(|(key, field)| is_part_of(field, &whole[key]))
        }
        (Value::Array(parts), Value::Array(items)) => {
            parts.len() == items.len() && parts.iter().zip(items).all(|(part, item)| is_part_of(part, item))
        }
        _ => part == whole,
    }
}
