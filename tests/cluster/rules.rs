//! Each rule, by what a real API server stores or refuses.

use placegate_testbed::{
    Cluster, Gate, Manifest, cron_job, deployment, fleet, merged, pod, text, wait_until,
};
use serde_json::json;

#[test]
fn the_good_examples_run_and_the_bad_ones_are_refused_with_the_code_they_name() {
    let cluster = Cluster::with_controllers();
    let _gate = fleet::install(&cluster);
    for file in fleet::workloads("bad") {
        let manifest = fleet::read(&file);
        let (code, _) = manifest.trim_start_matches("# ").split_once(':').expect("a code in the first line");
        assert!(code.starts_with("E_"), "{file} does not begin with its code");
        cluster.create(&manifest).refused(code);
    }
    for file in fleet::workloads("good") {
        cluster.apply_all(&fleet::read(&file));
    }

    for (namespace, app, class) in
        [("auth", "auth-api", "critical"), ("data", "database", "data"), ("apps", "detector", "standard")]
    {
        let (client, selector) = (cluster.within(namespace), format!("app={app}"));
        wait_until("both pods are bound", || client.nodes_of(&selector).len() == 2);
        for pod in client.pods(&selector) {
            assert_eq!(pod["spec"]["priorityClassName"], class, "{app}");
        }
    }
    assert_eq!(cluster.within("auth").nodes_of("app=auth-api"), ["cloud-1", "cloud-2"]);
    assert_eq!(cluster.within("data").nodes_of("app=database"), ["edge-1", "nas-1"]);
    assert_eq!(cluster.within("apps").nodes_of("app=detector"), ["gpu-1", "gpu-1"]);
    wait_until("the proxy is beside its volume", || {
        cluster.within("edge").nodes_of("app=proxy") == ["edge-1"]
    });
}

#[test]
fn a_cron_job_gets_the_policys_deadline_unless_it_has_one() {
    let cluster = Cluster::start();
    let gate = Gate::start(&cluster);
    let stored = |name| cluster.get("CronJob", name).ok()["spec"]["startingDeadlineSeconds"].take();
    let authored =
        |name, seconds| merged(cron_job(name), json!({"spec": {"startingDeadlineSeconds": seconds}}));

    cluster.create(cron_job("plain")).clean();
    cluster.create(authored("long", 3600)).clean();
    cluster.create(authored("short", 10)).warned("W_DEADLINE_TOO_SHORT");
    gate.set_policy("startDeadline: {seconds: 45}");
    cluster.create(cron_job("later")).clean();

    assert_eq!(["plain", "long", "short", "later"].map(stored), [300, 3600, 10, 45]);
}

#[test]
fn a_stored_pods_priority_and_preemption_agree_with_its_derived_class() {
    let cluster = Cluster::start();
    let fallback = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: fallback}, \
        value: 1, globalDefault: true}";
    let _gate = fleet::install(&cluster);
    let priority = |namespace: &str, name: &str| {
        cluster.within(namespace).create(pod(name)).clean();
        let spec = cluster.within(namespace).get("Pod", name).ok()["spec"].take();
        json!([spec["priorityClassName"], spec["priority"], spec["preemptionPolicy"]])
    };

    assert_eq!(priority("auth", "auth-api"), json!(["critical", 100_000, "PreemptLowerPriority"]));
    assert_eq!(priority("data", "dump"), json!(["data", 10_000, "PreemptLowerPriority"]));
    assert_eq!(priority("auth", "helper"), json!(["standard", 1000, "Never"]));

    cluster.create(fallback).ok();
    let class_in = |namespace| {
        cluster.within(namespace).dry_run().create(pod("probe")).ok()["spec"]["priorityClassName"].take()
    };
    wait_until("the API server fills in the global default", || class_in("kube-system") == "fallback");
    wait_until("the gate replaces the global default", || class_in("apps") == "standard");
    assert_eq!(priority("apps", "late"), json!(["standard", 1000, "Never"]));
}

#[test]
fn a_reserved_class_is_refused_and_a_missing_one_is_not_injected() {
    let cluster = Cluster::start();
    let gate = fleet::install(&cluster);
    let claim = |name| merged(pod(name), "spec: {priorityClassName: critical}");
    let message = cluster.within("apps").create(claim("game")).refused("E_PRIORITY_RESERVED");
    assert!(message.contains("spec.priorityClassName"), "{message}");
    cluster.within("edge").create(claim("proxy")).clean();

    gate.set_policy("priority: [{className: absent}]");
    cluster.create(pod("classless")).warned("W_PRIORITY_CLASS_MISSING");
    assert_eq!(text(&cluster.get("Pod", "classless").ok(), "/spec/priorityClassName"), "");
}

#[test]
fn an_acme_holder_is_stored_without_surge_and_kept_to_one_replica() {
    let cluster = Cluster::start();
    let _gate = fleet::install(&cluster);
    let edge = cluster.within("edge");
    let proxy = fleet::read("good/proxy.yaml").to_value();

    let message = edge.create(merged(&proxy, "spec: {replicas: 2}")).refused("E_ACME_REPLICAS");
    assert!(message.contains("spec.replicas"), "{message}");
    edge.create(&proxy).ok();
    let strategy = edge.get("Deployment", "proxy").ok()["spec"]["strategy"].take();
    assert!(strategy["type"] == "Recreate" || strategy["rollingUpdate"]["maxSurge"] == 0, "{strategy}");
}

#[test]
fn pods_get_their_scheduler_queue_and_application_and_other_queues_are_refused() {
    const QUEUE: &str = "yunikorn.apache.org/queue";
    let cluster = Cluster::start();
    let gate = Gate::start(&cluster);
    gate.set_policy("yunikorn: {members: [{defaultQueue: root.apps, allowedQueues: [root.apps]}]}");

    cluster.create(pod("plain")).ok();
    let stored = cluster.get("Pod", "plain").ok();
    assert_eq!(stored["spec"]["schedulerName"], "yunikorn");
    assert_eq!(stored["metadata"]["labels"][QUEUE], "root.apps");
    assert_ne!(text(&stored, "/metadata/labels/yunikorn.apache.org~1app-id"), "");

    let elsewhere = json!({"spec": {"template": {"metadata": {"labels": {QUEUE: "root.vision"}}}}});
    let message = cluster.create(merged(deployment("web", 1), elsewhere)).refused("E_QUEUE_FORBIDDEN");
    assert!(message.contains("root.vision"), "{message}");
}

#[test]
fn warn_and_audit_modes_neither_patch_nor_refuse() {
    let cluster = Cluster::start();
    let gate = fleet::install(&cluster);
    let (probe, typo) = (cluster.dry_run(), fleet::read("bad/label-typo.yaml"));

    gate.set_policy("mode: warn");
    probe.create(&typo).warned("E_PLACEMENT_UNSATISFIABLE");
    let reply = probe.create(cron_job("nightly"));
    assert!(reply.warnings.concat().contains("startingDeadlineSeconds"), "{:?}", reply.warnings);
    assert_eq!(reply.ok()["spec"].get("startingDeadlineSeconds"), None);

    gate.set_policy("mode: audit");
    probe.create(&typo).clean();
    assert_eq!(probe.create(cron_job("nightly")).clean()["spec"].get("startingDeadlineSeconds"), None);
}
