//! A pod that waits because of the gate starts once the reason has gone, and nobody has to delete it.

use placegate_testbed::{Client, Cluster, Gate, Run, eventually, merged, placegate, pod, text, wait_until};
use serde_json::{Value, json};

use crate::pins::{settled_on, two_sites, with_spec};

const FILMS: &str = "{volumes: [{name: films, hostPath: {path: /srv/media}}]}";

fn waiting_pod(client: &Client, app: &str) -> Value {
    let has_been_tried = |pod: &Value| pod["status"]["conditions"][0]["reason"] == "Unschedulable";
    eventually("the scheduler has tried", || client.pods(&format!("app={app}")).pop().filter(has_been_tried))
}

/// Node `c` takes no pod.
fn with_a_dead_node() -> Cluster {
    let cluster = two_sites();
    cluster.kubelet().silence("c");
    cluster
}

#[test]
fn a_pod_follows_its_dataset_off_a_dead_node_and_one_with_its_authors_term_stays() {
    let cluster = with_a_dead_node();
    cluster.create(with_spec("control", 1, "{nodeSelector: {site: cloud}}")).ok();
    let control = waiting_pod(&cluster, "control");
    let gate = Gate::start(&cluster);
    let dataset_on =
        |node| format!("placement: {{datasets: [{{name: media, node: {node}, path: /srv/media}}]}}");
    gate.set_policy(dataset_on("c"));
    cluster.create(with_spec("player", 1, FILMS)).ok();
    cluster.create(merged(with_spec("db", 1, FILMS), "kind: StatefulSet")).ok();
    cluster.create(merged(pod("bare"), format!("spec: {FILMS}"))).ok();
    for (name, retries) in [("sturdy", 6), ("fragile", 0)] {
        let job = json!({"apiVersion": "batch/v1", "kind": "Job", "spec": {
            "backoffLimit": retries, "replicas": null, "selector": null, "template": {"spec": {"restartPolicy": "Never"}},
        }});
        cluster.create(merged(with_spec(name, 1, FILMS), job)).ok();
    }
    let [player, _, bare, sturdy, fragile] =
        ["player", "db", "bare", "sturdy", "fragile"].map(|app| waiting_pod(&cluster, app));

    gate.set_policy(dataset_on("b"));
    assert_eq!(settled_on(&cluster, "player"), ["b"]);
    wait_until("the StatefulSet's pod has moved", || cluster.nodes_of("app=db") == ["b"]);
    let is_about_it = |event: &Value| {
        text(event, "/message").contains(text(&player, "/metadata/name"))
            && event["reason"] == "W_POD_OUTDATED"
    };
    wait_until("an Event tells of it", || cluster.list("Event", "").iter().any(is_about_it));
    wait_until("the pod of the Job with retries has gone", || {
        !cluster.get("Pod", text(&sturdy, "/metadata/name")).succeeded()
    });
    for (app, before) in [("control", control), ("bare", bare), ("fragile", fragile)] {
        assert_eq!(waiting_pod(&cluster, app)["metadata"]["uid"], before["metadata"]["uid"]);
    }
}

#[test]
fn a_pod_starts_when_its_pin_is_removed_or_its_node_is_deleted() {
    let cluster = with_a_dead_node();
    let gate = Gate::start(&cluster);
    let pin = |names| format!("placement: {{pins: [{{match: {{names: {names}}}, node: c}}]}}");
    gate.set_policy(pin("[first, second]"));
    let [_, second] = ["first", "second"].map(|name| {
        cluster.create(with_spec(name, 1, "{nodeSelector: {kubernetes.io/hostname: a}}")).ok();
        waiting_pod(&cluster, name)
    });
    gate.set_policy(pin("[second]"));
    assert_eq!(settled_on(&cluster, "first"), ["a"]);
    assert_eq!(waiting_pod(&cluster, "second")["metadata"]["uid"], second["metadata"]["uid"]);
    cluster.delete("Node", "c").ok();
    assert_eq!(settled_on(&cluster, "second"), ["a"]);
}

#[test]
fn a_cordon_that_an_earlier_release_stored_holds_until_it_is_lifted() {
    let cluster = two_sites();
    let stored = r#"{"by":"admin","at":"2026-12-01T00:00:00Z","reason":"failing disk","residents":[]}"#;
    let annotate = |value: Value| {
        cluster.patch("Node", "c", json!({"metadata": {"annotations": {"placegate.io/cordon": value}}})).ok()
    };
    annotate(stored.into());
    let _gate = Gate::start(&cluster);
    cluster
        .create(with_spec("newcomer", 1, "{nodeSelector: {site: cloud}}"))
        .warned("W_PLACEMENT_UNAVAILABLE");
    let replaced = waiting_pod(&cluster, "newcomer");
    cluster.create(merged(pod("bare"), "spec: {nodeSelector: {site: cloud}}")).ok();
    let listed = placegate(&["uncordon", "c"]).env("KUBECONFIG", cluster.kubeconfig()).run("").ok();
    assert!(listed.contains("the 1 Pending pod") && listed.contains("default/bare"), "{listed}");
    assert!(!listed.contains(text(&replaced, "/metadata/name")), "{listed}");
    assert_eq!(settled_on(&cluster, "newcomer"), ["c"]);
}

#[test]
fn the_gates_account_deletes_only_a_steered_pod_with_a_controller_and_no_node() {
    let cluster = Cluster::start();
    cluster.add_node("a", &[]);
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": true});
    let steered =
        json!({"metadata": {"annotations": {"placegate.io/steered": "0"}, "ownerReferences": [owner]}});
    let spared = [
        ("bound", "spec: {nodeName: a}", "has a node"),
        ("bare", "metadata: {ownerReferences: null}", "has no controller"),
        ("unmarked", "metadata: {annotations: null}", "has not steered"),
    ];
    for (name, change, _) in spared.into_iter().chain([("outdated", "{}", "")]) {
        cluster.create(merged(merged(pod(name), &steered), change)).ok();
    }
    let _gate = Gate::start(&cluster);
    let account = cluster.as_user("system:serviceaccount:placegate-system:placegate", &[]);
    for (name, _, cause) in spared {
        wait_until(cause, || account.dry_run().delete("Pod", name).message().contains(cause));
    }
    account.delete("Pod", "outdated").ok();
}
