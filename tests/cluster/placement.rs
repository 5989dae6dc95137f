//! Placement in a cluster, where facts change and workloads predate the gate.

use placegate_testbed::{Cluster, Gate, cron_job, deployment, eventually, merged, node, pod, wait_until};
use serde_json::{Value, json};

const UNSATISFIABLE: &str = "E_PLACEMENT_UNSATISFIABLE";
const TRIES: u32 = 100;

fn at_site(name: &str, replicas: u32, site: &str) -> Value {
    merged(
        deployment(name, replicas),
        json!({"spec": {"template": {"spec": {"nodeSelector": {"site": site}}}}}),
    )
}

fn one_per_node(workload: Value) -> Value {
    merged(workload, "spec: {template: {metadata: {annotations: {placegate.io/across: node}}}}")
}

fn with_home_nodes(cluster: Cluster, names: &[&str]) -> Cluster {
    for name in names {
        cluster.add_node(name, &[("site", "home")]);
    }
    cluster
}

/// Sends the objects through one `kubectl apply`, which fails if any is refused.
fn apply_together(cluster: &Cluster, objects: impl Iterator<Item = Value>) -> String {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects.collect::<Vec<_>>()});
    cluster.kubectl(&["apply", "--validate=false", "-f", "-"], &list.to_string()).ok()
}

#[test]
fn a_node_in_the_same_apply_never_gives_a_false_refusal() {
    let cluster = with_home_nodes(Cluster::start(), &["first"]);
    let _gate = Gate::start(&cluster);
    cluster.create(at_site("early", 1, "site-0")).refused(UNSATISFIABLE);

    let sites = (0..TRIES).map(|number| format!("site-{number}"));
    apply_together(
        &cluster,
        sites.flat_map(|site| [node(&site, &[("site", &site)]), at_site(&site, 1, &site)]),
    );
    assert_eq!(cluster.list("Deployment", "").len(), TRIES as usize);
}

#[test]
fn a_node_label_set_just_before_never_gives_a_false_refusal() {
    let cluster = with_home_nodes(Cluster::start(), &["only"]);
    let _gate = Gate::start(&cluster);
    // kubectl reads each object before it writes it, so direct requests leave the watch less time.
    for number in 0..TRIES {
        let site = format!("site-{number}");
        cluster.patch("Node", "only", json!({"metadata": {"labels": {"site": site}}})).ok();
        cluster.create(at_site(&site, 1, &site)).clean();
    }
    cluster.create(at_site("late", 1, "site-0")).refused(UNSATISFIABLE);
}

#[test]
fn a_replacement_pod_is_admitted_after_its_only_node_is_deleted() {
    let cluster = with_home_nodes(Cluster::with_controllers(), &["only"]);
    cluster.add_node("elsewhere", &[("site", "cloud")]);
    let _gate = Gate::start(&cluster);
    cluster.create(at_site("web", 1, "home")).ok();
    cluster.wait_for_rollout("web");
    let first = cluster.pods("app=web").remove(0)["metadata"]["name"].take();

    cluster.delete("Node", "only").ok();
    let by_a_person = || cluster.dry_run().create(merged(pod("web"), "spec: {nodeSelector: {site: home}}"));
    eventually("the gate misses the node", || Some(by_a_person()).filter(|reply| !reply.succeeded()))
        .refused(UNSATISFIABLE);
    cluster.delete("Pod", first.as_str().expect("a name")).ok();
    wait_until("a replacement exists", || {
        cluster.pods("app=web").iter().any(|pod| pod["metadata"]["name"] != first)
    });

    cluster.add_node("successor", &[("site", "home")]);
    wait_until("the replacement is bound", || cluster.nodes_of("app=web") == ["successor"]);
}

#[test]
fn an_unplaceable_workload_from_before_the_gate_can_be_edited_scaled_down_and_deleted() {
    let cluster = with_home_nodes(Cluster::start(), &["a"]);
    let legacy = merged(at_site("legacy", 3, "gone"), "metadata: {finalizers: [example.com/hold]}");
    cluster.create(&legacy).ok();
    let _gate = Gate::start(&cluster);
    cluster.create(at_site("fresh", 3, "gone")).refused(UNSATISFIABLE);

    cluster.patch("Deployment", "legacy", "metadata: {labels: {owner: ops}}").ok();
    cluster.patch("Deployment", "legacy", "spec: {template: {metadata: {labels: {release: two}}}}").ok();
    cluster.patch("Deployment", "legacy", "spec: {replicas: 2}").ok();
    cluster.patch("Deployment", "legacy/scale", "spec: {replicas: 1}").ok();
    cluster.patch("Deployment", "legacy", "spec: {replicas: 0}").ok();
    cluster.delete("Deployment", "legacy").ok();
    cluster.patch("Deployment", "legacy", "metadata: {finalizers: null}").ok();
    assert_eq!(cluster.get("Deployment", "legacy").status, 404);
}

#[test]
fn scaling_up_stops_at_the_room_and_an_autoscaler_beyond_it_is_warned() {
    let cluster = with_home_nodes(Cluster::start(), &["a", "b"]);
    let _gate = Gate::start(&cluster);
    cluster.create(one_per_node(at_site("web", 1, "home"))).ok();

    cluster.patch("Deployment", "web/scale", "spec: {replicas: 2}").ok();
    let message = cluster.patch("Deployment", "web/scale", "spec: {replicas: 3}").refused(UNSATISFIABLE);
    assert!(message.contains("spec.replicas"), "{message}");
    let output = cluster.kubectl(&["scale", "deployment/web", "--replicas=3"], "");
    assert!(output.stderr.contains(UNSATISFIABLE), "{output:?}");
    assert_eq!(cluster.get("Deployment", "web").ok()["spec"]["replicas"], 2);

    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"});
    let autoscaler = json!({
        "apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"},
        "spec": {"scaleTargetRef": target, "maxReplicas": 5},
    });
    cluster.create(autoscaler).warned("W_PLACEMENT_UNAVAILABLE");

    cluster.add_node("c", &[("site", "home")]);
    cluster.patch("Deployment", "web/scale", "spec: {replicas: 3}").ok();
}

#[test]
fn sleeping_workloads_are_checked_as_one_pod() {
    let cluster = with_home_nodes(Cluster::start(), &["a"]);
    let _gate = Gate::start(&cluster);
    let suspended =
        "spec: {suspend: true, jobTemplate: {spec: {template: {spec: {nodeSelector: {site: moon}}}}}}";

    let message = cluster.create(at_site("idle", 0, "moon")).refused(UNSATISFIABLE);
    assert!(message.contains("spec.template.spec.nodeSelector"), "{message}");
    let message = cluster.create(merged(cron_job("paused"), suspended)).refused(UNSATISFIABLE);
    assert!(message.contains("spec.jobTemplate.spec.template.spec.nodeSelector"), "{message}");
}

#[test]
fn a_cordoned_node_or_an_empty_pool_is_no_reason_to_refuse() {
    let cluster = with_home_nodes(Cluster::start(), &["a"]);
    cluster.patch("Node", "a", "spec: {unschedulable: true}").ok();
    let gate = Gate::start(&cluster);
    cluster.create(at_site("web", 1, "home")).warned("W_PLACEMENT_UNAVAILABLE");

    cluster.create(at_site("batch", 2, "burst")).refused(UNSATISFIABLE);
    gate.set_policy("placement: {nodePools: [{name: burst, labels: {site: burst}, allocatable: {cpu: 8}}]}");
    cluster.create(at_site("batch", 2, "burst")).ok();
}
