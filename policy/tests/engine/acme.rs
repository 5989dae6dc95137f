//! What the `acme` fixtures cannot show: `scale`, users, live reads and objects that are checked offline only.

use placegate_policy::{Kind, Operation, Request, Target, Verdict};
use serde_json::{Value, json};

use crate::support::{World, controller, create, documents, summary, update, user};

const REFUSED: [&str; 1] = ["E_ACME_REPLICAS spec.replicas"];
const RESOLVER: &str = "certificatesResolvers: {le: {acme: {email: a@example.com}}}";

fn deployment(replicas: u32, container: &Value) -> Value {
    let volumes = json!([
        {"name": "static", "configMap": {"name": "static"}},
        {"name": "routes", "configMap": {"name": "routes"}},
        {"name": "data", "hostPath": {"path": "/srv"}},
    ]);
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "proxy"},
        "spec": {
            "replicas": replicas, "strategy": {"type": "Recreate"},
            "template": {"spec": {"containers": [container], "volumes": volumes}},
        },
    })
}

fn proxy(replicas: u32) -> Value {
    let flags = ["--certificatesresolvers.le.acme.storage=/data/acme.json"];
    deployment(replicas, &json!({"args": flags, "volumeMounts": [{"name": "data", "mountPath": "/data"}]}))
}

fn configured_by_file(image: &str, directory: &str) -> Value {
    let mounts =
        json!([{"name": "static", "mountPath": directory}, {"name": "routes", "mountPath": "/routes"}]);
    deployment(2, &json!({"image": image, "volumeMounts": mounts}))
}

fn autoscaler(kind: &str, maximum: u32) -> Value {
    let version = if kind == "Rollout" { "argoproj.io/v1alpha1" } else { "apps/v1" };
    json!({
        "apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "proxy"},
        "spec": {"maxReplicas": maximum, "scaleTargetRef": {"apiVersion": version, "kind": kind, "name": "proxy"}},
    })
}

fn rollout(scale_down: &str) -> Value {
    let reference =
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "proxy", "scaleDown": scale_down});
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": "proxy"},
        "spec": {"workloadRef": reference, "strategy": {"canary": {}}},
    })
}

fn chart_config(values: &str) -> Value {
    json!({
        "apiVersion": "helm.cattle.io/v1", "kind": "HelmChartConfig",
        "metadata": {"name": "traefik", "namespace": "kube-system"},
        "spec": {"valuesContent": format!("{RESOLVER}\n{values}")},
    })
}

fn reads(verdict: &Verdict, kind: Kind) -> Vec<&Target> {
    verdict.lookups().filter(|lookup| lookup.kind == kind).map(|lookup| &lookup.target).collect()
}

#[test]
fn scale_is_held_to_one_copy_whoever_writes_it() {
    let world = World::of(&[proxy(1), autoscaler("Deployment", 4)]);
    for by in [user("ann"), controller("horizontal-pod-autoscaler")] {
        assert_eq!(summary(&world.scale(Kind::Deployment, "proxy", 1, 2, &by)), REFUSED);
        assert!(world.scale(Kind::Deployment, "proxy", 0, 1, &by).findings.is_empty());
        assert!(world.scale(Kind::Deployment, "proxy", 3, 2, &by).allowed());
    }
}

#[test]
fn an_old_autoscaler_does_not_excuse_more_replicas() {
    let world = World::of(&[autoscaler("Deployment", 4)]);
    assert_eq!(summary(&world.check(&update(&proxy(1), &proxy(2)))), REFUSED);
    assert!(world.check(&update(&proxy(2), &proxy(1))).allowed());
}

#[test]
fn an_autoscaler_may_be_lowered_and_is_not_blamed_for_replicas() {
    let world = World::of(&[proxy(3)]);
    let [one, three, four] = [1, 3, 4].map(|maximum| autoscaler("Deployment", maximum));
    assert!(world.check(&create(&one)).findings.is_empty());
    assert!(world.check(&update(&four, &three)).allowed());
    assert_eq!(summary(&world.check(&update(&three, &four))), ["E_ACME_REPLICAS spec.maxReplicas"]);
}

#[test]
fn an_autoscaler_reaches_a_template_through_a_rollout_in_any_order() {
    let objects = [proxy(0), rollout("never"), autoscaler("Rollout", 4)];
    for (last, path) in [(0, "spec.replicas"), (1, "spec.replicas"), (2, "spec.maxReplicas")] {
        let mut others = objects.to_vec();
        let subject = others.remove(last);
        assert_eq!(
            summary(&World::of(&others).check(&create(&subject))),
            [format!("E_ACME_REPLICAS {path}")]
        );
    }
}

#[test]
fn a_borrowed_deployment_may_run_only_if_the_rollout_stops_it() {
    let wake =
        |when| World::of(&[proxy(0), rollout(when)]).scale(Kind::Deployment, "proxy", 0, 1, &user("ann"));
    assert_eq!(summary(&wake("never")), REFUSED);
    assert!(wake("onsuccess").findings.is_empty());
}

#[test]
fn a_rollout_without_its_deployment_is_not_checked() {
    let verdict = World::default().check(&create(&rollout("never")));
    assert!(
        verdict.not_checked.iter().any(|gap| gap.rule == "acme" && gap.reason.contains("Deployment proxy"))
    );
}

#[test]
fn only_a_proxys_static_file_is_read() {
    let check = |image, directory| World::default().check(&create(&configured_by_file(image, directory)));
    let proxy = check("traefik", "/etc/traefik");
    assert_eq!(reads(&proxy, Kind::ConfigMap), [&Target::Name("static".into())]);
    assert!(proxy.findings.is_empty());
    assert_eq!(check("nginx", "/etc/nginx").lookups().count(), 0);
}

#[test]
fn a_holders_autoscalers_are_read_live() {
    let verdict = World::default().check(&create(&proxy(1)));
    for kind in [Kind::HorizontalPodAutoscaler, Kind::ScaledObject, Kind::Rollout] {
        assert_eq!(reads(&verdict, kind), [&Target::All]);
    }
}

#[test]
fn an_audit_finds_a_resolver_that_a_later_edit_added() {
    let config_map = format!(
        "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: static}}, data: {{traefik.yml: '{RESOLVER}'}}}}"
    );
    let (world, stored) = (World::of(&documents(&config_map)), configured_by_file("traefik", "/etc/traefik"));
    assert!(world.check(&update(&stored, &stored)).allowed());
    let audited = world.check(&Request { operation: Operation::Stored, ..create(&stored) });
    assert_eq!(summary(&audited)[0], REFUSED[0]);
}

#[test]
fn chart_values_are_judged_as_the_workload_they_make() {
    let check = |world: &World, values| summary(&world.check(&create(&chart_config(values))));
    let excepted = World::default()
        .with_policy("exceptions: [{rule: acme, match: {names: [traefik]}, reason: DNS challenges}]");
    for values in [
        "deployment: {replicas: 2}",
        "deployment: {kind: DaemonSet}",
        "autoscaling: {enabled: true, maxReplicas: 2}",
    ] {
        assert_eq!(check(&World::default(), values), ["E_ACME_REPLICAS spec.valuesContent"], "{values}");
        assert!(check(&excepted, values).is_empty());
    }
    for values in ["", "deployment: {kind: DaemonSet}\nnodeSelector: {kubernetes.io/hostname: edge-1}"] {
        assert!(check(&World::default(), values).is_empty(), "{values}");
    }
    assert_eq!(World::default().check(&create(&chart_config("["))).not_checked[0].rule, "acme");
}
