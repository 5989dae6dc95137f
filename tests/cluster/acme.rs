//! Every path to a second copy of an ACME proxy, each taken straight after the step before it.

use placegate_testbed::{Client, Cluster, Gate, deployment, merged, wait_until};
use serde_json::{Value, json};

use crate::stand_in;

const CODE: &str = "E_ACME_REPLICAS";
const KNATIVE_SERVICE: &str = "serving.knative.dev/v1/Service";
const ROLLOUT: &str = "argoproj.io/v1alpha1/Rollout";
const SCALED_OBJECT: &str = "keda.sh/v1alpha1/ScaledObject";

fn with_pod(name: &str, replicas: u32, pod: &Value) -> Value {
    merged(deployment(name, replicas), json!({"spec": {"template": {"spec": pod}}}))
}

fn proxy(name: &str, replicas: u32) -> Value {
    let flags = ["--certificatesresolvers.le.acme.tlschallenge"];
    with_pod(
        name,
        replicas,
        &json!({"containers": [{"name": "traefik", "image": "traefik:v3", "args": flags}]}),
    )
}

fn autoscaler(name: &str, maximum: u32) -> Value {
    json!({
        "apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": name},
        "spec": {"maxReplicas": maximum, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}},
    })
}

fn scaled_object(name: &str) -> Value {
    json!({
        "apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"name": name},
        "spec": {"scaleTargetRef": {"name": name}},
    })
}

fn rollout(name: &str, replicas: u32) -> Value {
    let reference = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": name});
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": name},
        "spec": {"replicas": replicas, "workloadRef": reference, "strategy": {"canary": {}}},
    })
}

fn knative_service(maximum: &str) -> Value {
    let annotations = json!({"metadata": {"annotations": {"autoscaling.knative.dev/max-scale": maximum}}});
    json!({
        "apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "knative"},
        "spec": {"template": merged(&proxy("knative", 1)["spec"]["template"], annotations)},
    })
}

fn install_other_projects(cluster: &Client) {
    for kind in [SCALED_OBJECT, ROLLOUT, KNATIVE_SERVICE] {
        stand_in::install(cluster, kind);
    }
}

fn other_projects_are_held_to_one_copy(cluster: &Client) {
    cluster.create(proxy("keda-after", 1)).ok();
    assert!(cluster.create(scaled_object("keda-after")).refused(CODE).contains("up to 100 replicas"));
    cluster.create(merged(scaled_object("keda-after"), "spec: {maxReplicaCount: 1}")).ok();
    cluster.create(scaled_object("keda-before")).ok();
    assert!(cluster.create(proxy("keda-before", 1)).refused(CODE).contains("ScaledObject keda-before"));

    cluster.create(proxy("argo-after", 0)).ok();
    cluster.create(rollout("argo-after", 2)).refused(CODE);
    assert_eq!(cluster.create(rollout("argo-after", 1)).ok()["spec"]["strategy"]["canary"]["maxSurge"], 0);
    cluster.patch(ROLLOUT, "argo-after/scale", "spec: {replicas: 2}").refused(CODE);
    cluster.create(rollout("argo-before", 2)).ok();
    assert!(cluster.create(proxy("argo-before", 0)).refused(CODE).contains("Rollout argo-before"));

    cluster.create(knative_service("3")).refused(CODE);
    cluster.create(knative_service("1")).ok();
}

#[test]
fn scaling_and_autoscalers_are_refused_in_either_order() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    // Several rounds, since one could pass by the luck of a quick cache.
    for round in 0..5 {
        let [scaled, after, before] = ["scaled", "after", "before"].map(|name| format!("{name}-{round}"));
        cluster.create(proxy(&scaled, 1)).ok();
        cluster.patch("Deployment", &format!("{scaled}/scale"), "spec: {replicas: 2}").refused(CODE);
        cluster.create(proxy(&after, 1)).ok();
        cluster.create(autoscaler(&after, 4)).refused(CODE);
        cluster.create(autoscaler(&after, 1)).ok();
        cluster.create(autoscaler(&before, 4)).ok();
        cluster.create(proxy(&before, 1)).refused(CODE);
        cluster.delete("HorizontalPodAutoscaler", &before).ok();
        cluster.create(proxy(&before, 1)).ok();
    }

    let scaled = cluster.kubectl(&["scale", "deployment/scaled-0", "--replicas=3"], "");
    assert!(
        scaled.stderr.contains("E_ACME_REPLICAS: Deployment scaled-0 would run 3 replicas"),
        "{scaled:?}"
    );
    let controller =
        cluster.as_user("system:serviceaccount:kube-system:horizontal-pod-autoscaler", &["system:masters"]);
    controller.patch("Deployment", "scaled-0/scale", "spec: {replicas: 2}").refused(CODE);

    let stored = cluster.get("Deployment", "scaled-0").ok();
    assert_eq!(stored["spec"]["replicas"], 1);
    assert_eq!(stored["spec"]["strategy"]["rollingUpdate"], json!({"maxSurge": 0, "maxUnavailable": 1}));
}

#[test]
fn keda_argo_and_knative_are_held_to_one_copy() {
    let cluster = Cluster::start();
    install_other_projects(&cluster);
    let _gate = Gate::start(&cluster);
    other_projects_are_held_to_one_copy(&cluster);
}

#[test]
fn they_are_noticed_when_installed_after_the_gate() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    cluster.create(proxy("early", 1)).ok();
    install_other_projects(&cluster);
    other_projects_are_held_to_one_copy(&cluster);
}

#[test]
fn a_static_file_is_read_as_it_stands_at_each_request() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    let write = |text: &str| {
        let data = json!({"traefik.yml": text});
        cluster.apply(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "static"}, "data": data})).ok();
    };
    let mounts = json!([{"name": "static", "mountPath": "/etc/traefik"}]);
    let pod = json!({
        "containers": [{"name": "traefik", "image": "traefik:v3", "volumeMounts": mounts}],
        "volumes": [{"name": "static", "configMap": {"name": "static"}}],
    });
    cluster.dry_run().create(with_pod("proxy", 2, &pod)).ok();
    write("certificatesResolvers: {le: {acme: {email: a@example.com}}}");
    assert!(
        cluster
            .create(with_pod("proxy", 2, &pod))
            .refused(CODE)
            .contains("key traefik.yml of ConfigMap static")
    );
    write("ping: {}");
    cluster.create(with_pod("proxy", 2, &pod)).ok();
}

#[test]
fn a_proxy_over_the_limit_keeps_its_pods_and_can_be_repaired() {
    let cluster = Cluster::with_controllers();
    cluster.add_node("edge-1", &[]);
    cluster.create(proxy("proxy", 3)).ok();
    let _gate = Gate::start(&cluster);

    cluster
        .patch("Deployment", "proxy", "spec: {template: {metadata: {labels: {release: next}}}}")
        .warned(CODE);
    cluster.wait_for_rollout("proxy");
    cluster.patch("Deployment", "proxy/scale", "spec: {replicas: 4}").refused(CODE);
    cluster.patch("Deployment", "proxy/scale", "spec: {replicas: 2}").ok();
    cluster.patch("Deployment", "proxy", "spec: {replicas: 1}").ok();
    wait_until("one copy is left", || cluster.pods("app=proxy").len() == 1);
}

#[test]
fn the_rule_holds_in_kube_system() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    let system = cluster.namespace("kube-system");
    system.create(proxy("traefik", 2)).refused(CODE);
    assert_eq!(system.create(proxy("traefik", 1)).ok()["spec"]["strategy"]["rollingUpdate"]["maxSurge"], 0);
    system.patch("Deployment", "traefik/scale", "spec: {replicas: 2}").refused(CODE);
    system.create(autoscaler("traefik", 2)).refused(CODE);
}
