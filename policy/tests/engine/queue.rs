//! The `queue` rule, where it depends on who asks or on what is already live.

mod applications;
mod dynamic;
mod example;
mod exemptions;
mod identity;
mod ids;
mod joining;
mod members;
mod sizes;

use placegate_policy::{Request, User, Verdict};
use serde_json::{Value, json};

use crate::support::{World, create, summary};

const QUEUE: &str = "yunikorn.apache.org/queue";
const ID: &str = "yunikorn.apache.org/app-id";
const USER_INFO: &str = "yunikorn.apache.org/user.info";
const OPEN: &str = "submitacl: '*', queues: [{name: default}, {name: a}, {name: b}]";
const NOTHING: [&str; 0] = [];

/// YuniKorn's ConfigMap, from placement rules and the fields of the root queue in flow style.
fn config_map(rules: &str, root: &str) -> Value {
    let text = format!("partitions: [{{placementrules: [{rules}], queues: [{{name: root, {root}}}]}}]");
    json!({
        "apiVersion": "v1", "kind": "ConfigMap",
        "metadata": {"name": "yunikorn-configs", "namespace": "yunikorn"}, "data": {"queues.yaml": text},
    })
}

fn world(root: &str) -> World {
    World::of(&[config_map("", root)]).with_policy("yunikorn: {}")
}

fn merged(mut base: Value, patch: &Value) -> Value {
    json_patch::merge(&mut base, patch);
    base
}

fn pod(patch: &Value) -> Value {
    let spec = json!({"containers": [{"name": "main"}]});
    merged(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "job"}, "spec": spec}), patch)
}

fn labelled(labels: &Value) -> Value {
    pod(&json!({"metadata": {"labels": labels}}))
}

/// A Deployment named `web` that makes this pod.
fn deployment(pod: &Value) -> Value {
    let template = json!({"metadata": pod["metadata"], "spec": pod["spec"]});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"template": template}})
}

fn owned_by(kind: &str, name: &str, pod: Value) -> Value {
    let owner = json!({"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": "1", "controller": true});
    merged(pod, &json!({"metadata": {"name": null, "generateName": "made-", "ownerReferences": [owner]}}))
}

fn stamped(pod: Value, info: &Value) -> Value {
    merged(pod, &json!({"metadata": {"annotations": {USER_INFO: info.to_string()}}}))
}

fn person(name: &str, groups: &[&str]) -> User {
    User { username: name.to_owned(), groups: groups.iter().map(|&group| group.to_owned()).collect() }
}

/// A creation that the API server sends.
fn sent<'a>(object: &'a Value, by: &'a User) -> Request<'a> {
    Request { user: Some(by), from_api_server: true, ..create(object) }
}

fn admitted(world: &World, request: &Request) -> Value {
    let checked = world.gate().check(request).unwrap();
    assert_eq!(summary(&checked.verdict), NOTHING);
    checked.object.into_owned()
}

fn gaps(verdict: &Verdict) -> String {
    verdict.not_checked.iter().filter(|gap| gap.rule == "queue").map(ToString::to_string).collect()
}

fn at_label(code: &str, key: &str) -> String {
    format!("{code} metadata.labels[{key:?}]")
}

#[test]
fn membership_is_judged_on_the_queue_that_the_pod_reaches() {
    let mut world = World::of(&[config_map("{name: provided}, {name: fixed, value: b}", OPEN)])
        .with_policy("yunikorn: {members: [{allowedQueues: [root.a, root.gone]}]}");
    let found = |world: &World, labels| summary(&world.check(&create(&labelled(&labels))));
    let (forbidden, mismatch) = (at_label("E_QUEUE_FORBIDDEN", QUEUE), at_label("E_QUEUE_MISMATCH", QUEUE));
    assert_eq!(found(&world, json!({QUEUE: "A"})), NOTHING);
    assert_eq!(found(&world, json!({})), [forbidden.as_str()]);
    assert_eq!(found(&world, json!({QUEUE: "root.gone"})), [mismatch, forbidden]);
    world.add(&config_map("", "submitacl: '*', queues: [{name: gone}]"));
    assert_eq!(found(&world, json!({QUEUE: "root.gone"})), NOTHING);
}

#[test]
fn a_refusal_asks_for_a_fresh_read_of_the_configuration() {
    let verdict = world(OPEN).check(&create(&labelled(&json!({QUEUE: "root.new"}))));
    let configs = placegate_policy::Target::Name("yunikorn-configs".into());
    assert!(
        verdict
            .lookups()
            .any(|lookup| lookup.namespace.as_deref() == Some("yunikorn") && lookup.target == configs)
    );
}

#[test]
fn a_parent_queue_rule_needs_the_namespace() {
    let rules =
        "{name: tag, value: namespace, create: true, parent: {name: tag, value: namespace.parentqueue}}";
    let mut world = World::of(&[config_map(rules, "submitacl: '*', queues: [{name: org, parent: true}]")])
        .with_policy("yunikorn: {}");
    let pod = pod(&json!({}));
    assert!(gaps(&world.check(&create(&pod))).contains("Namespace"));
    let metadata = json!({"name": "default", "annotations": {"yunikorn.apache.org/parentqueue": "root.org"}});
    world.add(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
    assert_eq!(world.gate().explain(&create(&pod)).unwrap().remove(0).queue.unwrap(), "root.org.default");
}

#[test]
fn a_config_map_of_the_same_name_elsewhere_is_neither_read_nor_judged() {
    let stray = merged(config_map("{name: tag}", OPEN), &json!({"metadata": {"namespace": "team"}}));
    let world = World::of(std::slice::from_ref(&stray)).with_policy("yunikorn: {}");
    assert!(!world.check(&create(&stray)).examined);
    assert!(gaps(&world.check(&create(&pod(&json!({}))))).contains("in namespace yunikorn are not known"));
}
