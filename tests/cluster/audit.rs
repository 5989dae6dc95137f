//! The commands that read a cluster: `audit`, `snapshot` and `check --live`.

use placegate_testbed::{
    Cluster, Gate, Output, Run, deployment, merged, node, placegate, pod, policy, text, wait_until,
};
use serde_json::{Value, json};

fn run(kubeconfig: &str, line: &str, input: &str) -> Output {
    placegate(&line.split(' ').collect::<Vec<_>>()).env("KUBECONFIG", kubeconfig).run(input)
}

/// Each finding as `kind namespace/name code path`, with a pod's generated suffix left off.
fn findings(output: &Output) -> Vec<String> {
    let mut lines = Vec::new();
    for result in output.json()["results"].as_array().unwrap() {
        let [kind, namespace, name] = ["/kind", "/namespace", "/name"].map(|field| text(result, field));
        let name = name.split('-').next().unwrap();
        for finding in result["findings"].as_array().unwrap() {
            lines.push(format!(
                "{kind} {namespace}/{name} {} {}",
                text(finding, "/code"),
                text(finding, "/path")
            ));
        }
    }
    lines
}

fn with_pod_spec(name: &str, replicas: u32, spec: &Value) -> Value {
    merged(
        deployment(name, replicas),
        json!({"spec": {"strategy": {"type": "Recreate"}, "template": {"spec": spec}}}),
    )
}

/// A proxy that loads the ConfigMap of its own name, and keeps its certificates on the host.
fn proxy(image: &str, replicas: u32) -> Value {
    let mounts = json!([{"name": "config", "mountPath": format!("/etc/{image}")}, {"name": "data", "mountPath": "/data"}]);
    let volumes = json!([{"name": "config", "configMap": {"name": image}}, {"name": "data", "hostPath": {"path": "/srv"}}]);
    let container = json!({"name": "main", "image": image, "volumeMounts": mounts, "env": [{"name": "TOKEN", "value": "SECRET"}]});
    with_pod_spec(image, replicas, &json!({"containers": [container], "volumes": volumes}))
}

fn config_map(name: &str, data: &Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

const TRAEFIK_FILE: &str = "\
[certificatesResolvers.le.acme]
  email = \"SECRET@example.org\"
  storage = \"/data/acme.json\"
  [certificatesResolvers.le.acme.eab]
    hmacEncoded = \"SECRET\"
";

const CADDYFILE: &str = "\
{
  email SECRET@example.org
}
shop.example.org {
  tls {
    dns cloudflare SECRET
  }
  basic_auth {
    ann SECRET
  }
  reverse_proxy 192.0.2.7:8080
}
";

#[test]
fn audit_finds_a_resolver_that_a_config_map_edit_added_in_a_system_namespace() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    let system = cluster.namespace("kube-system");
    system.create(config_map("traefik", &json!({"traefik.toml": "[api]\n"}))).ok();
    system.create(proxy("traefik", 2)).clean();
    assert_eq!(findings(&run(cluster.kubeconfig(), "audit -o json", "")), [""; 0]);

    system.patch("ConfigMap", "traefik", json!({"data": {"traefik.toml": TRAEFIK_FILE}})).ok();
    let output = run(cluster.kubeconfig(), "audit -o json", "");
    assert_eq!(findings(&output), ["Deployment kube-system/traefik E_ACME_REPLICAS spec.replicas"]);
    let count = json!({"rule": "acme", "namespace": "kube-system", "errors": 1, "warnings": 0, "info": 0});
    assert_eq!((output.code, &output.json()["summary"]), (Some(1), &json!([count])));
    let table = run(cluster.kubeconfig(), "audit", "").stdout;
    assert!(
        table.lines().any(|line| line.split_whitespace().eq(["acme", "kube-system", "1", "0", "0"])),
        "{table}"
    );
    run(cluster.kubeconfig(), "audit --namespace default", "").ok();
}

#[test]
fn audit_finds_the_pods_that_missed_a_mutation() {
    let cluster = Cluster::with_controllers();
    cluster.add_node("a", &[]);
    cluster
        .create(
            "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: standard}, value: 1}",
        )
        .ok();
    cluster.create(deployment("early", 1)).ok();
    cluster.wait_for_rollout("early");
    let gate = Gate::start(&cluster);
    gate.set_policy("priority: [{className: standard}]");
    cluster.create(deployment("late", 1)).ok();
    cluster.wait_for_rollout("late");
    cluster.within("kube-system").create(pod("system")).ok();

    let output = run(cluster.kubeconfig(), "audit -o json --fail-on warning", "");
    assert_eq!(findings(&output), ["Pod default/early W_MUTATION_MISSING spec.priorityClassName"]);
    assert_eq!(output.code, Some(1));
}

#[test]
fn audit_tells_what_a_policy_or_a_lost_node_would_break() {
    let cluster = Cluster::start();
    cluster.add_node("a", &[("site", "home")]);
    cluster.add_node("b", &[]);
    cluster
        .within("kube-system")
        .create(with_pod_spec("dns", 1, &json!({"nodeSelector": {"site": "home"}})))
        .ok();
    let spread =
        json!({"maxSkew": 1, "topologyKey": "kubernetes.io/hostname", "whenUnsatisfiable": "ScheduleAnyway"});
    cluster.create(with_pod_spec("web", 1, &json!({"topologySpreadConstraints": [spread]}))).ok();

    let stranded = findings(&run(cluster.kubeconfig(), "audit -o json --without-node a", ""));
    assert!(
        matches!(&stranded[..], [only] if only.starts_with("Deployment kube-system/dns E_PLACEMENT_UNSATISFIABLE spec.")),
        "{stranded:?}"
    );
    let old = cluster.scratch().write("old.yaml", &policy("{}").to_string());
    let new = policy("rules: {soft-placement: enforce}").to_string();
    let changed = findings(&run(
        cluster.kubeconfig(),
        &format!("audit -o json --policy - --against-policy {old}"),
        &new,
    ));
    assert!(
        matches!(&changed[..], [only] if only.starts_with("Deployment default/web E_SOFT_PLACEMENT spec.")),
        "{changed:?}"
    );
}

/// The kubeconfig of an account that may only get and list these resources.
fn reader(cluster: &Cluster, resources: &[&str]) -> String {
    let rbac = "rbac.authorization.k8s.io/v1";
    let rule = json!({"apiGroups": ["*"], "resources": resources, "verbs": ["get", "list"]});
    cluster.create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}").ok();
    cluster.create(json!({"apiVersion": rbac, "kind": "ClusterRole", "metadata": {"name": "reader"}, "rules": [rule]})).ok();
    let binding = json!({
        "apiVersion": rbac, "kind": "ClusterRoleBinding", "metadata": {"name": "reader"},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "reader"},
        "subjects": [{"kind": "ServiceAccount", "namespace": "default", "name": "reader"}],
    });
    cluster.create(binding).ok();
    let account = cluster.as_user("system:serviceaccount:default:reader", &[]);
    wait_until("the role is in force", || account.get("Deployment", "").succeeded());
    cluster.service_account_kubeconfig("default", "reader")
}

#[test]
fn a_reader_can_check_live_audit_and_take_a_snapshot() {
    let cluster = Cluster::start();
    cluster.create(config_map("traefik", &json!({"traefik.toml": TRAEFIK_FILE}))).ok();
    cluster.create(proxy("traefik", 2)).ok();
    let kubeconfig = reader(&cluster, &["*"]);
    let check =
        |replicas| run(&kubeconfig, "check - --live -o json", &proxy("traefik", replicas).to_string());
    assert_eq!(findings(&check(3)), ["Deployment default/traefik E_ACME_REPLICAS spec.replicas"]);
    assert_eq!([check(3).code, check(2).code], [Some(1), Some(0)]);
    assert_eq!(run(&kubeconfig, "audit", "").code, Some(1));
    assert!(run(&kubeconfig, "snapshot", "").ok().contains("name: traefik"));
}

#[test]
fn a_forbidden_kind_is_not_checked_live_and_stops_an_audit_or_a_snapshot() {
    let cluster = Cluster::start();
    cluster.add_node("a", &[]);
    let kubeconfig = reader(&cluster, &["deployments"]);
    let nowhere = with_pod_spec("web", 1, &json!({"nodeSelector": {"site": "moon"}}));
    let output = run(&kubeconfig, "check - --live -o json", &nowhere.to_string());
    assert_eq!((output.code, text(&output.json(), "/results/0/notChecked/0/rule")), (Some(0), "placement"));
    assert!(output.stderr.contains("cannot read nodes"), "{}", output.stderr);
    for command in ["audit", "snapshot"] {
        let output = run(&kubeconfig, command, "");
        assert_eq!((output.code, output.stdout.as_str()), (Some(2), ""));
        assert!(output.stderr.contains("forbidden"), "{}", output.stderr);
    }
}

#[test]
fn a_snapshot_has_no_secrets_or_addresses_and_still_shows_the_holders() {
    let cluster = Cluster::start();
    let annotations = json!({"k3s.io/internal-ip": "192.0.2.7", "k3s.io/node-args": "--token SECRET"});
    let addresses = json!([{"type": "InternalIP", "address": "192.0.2.7"}]);
    cluster
        .create(merged(
            node("a", &[]),
            json!({"metadata": {"annotations": annotations}, "status": {"addresses": addresses}}),
        ))
        .ok();
    cluster.create("{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: SECRET}}").ok();
    cluster.create(config_map("settings", &json!({"password": "SECRET"}))).ok();
    cluster.create(config_map("traefik", &json!({"traefik.toml": TRAEFIK_FILE, "users": "SECRET"}))).ok();
    cluster.create(config_map("caddy", &json!({"Caddyfile": CADDYFILE}))).ok();
    let script =
        "export KEY=SECRET; exec traefik --certificatesresolvers.le.acme.email=SECRET --ping 192.0.2.7";
    let scripted =
        json!({"containers": [{"name": "main", "image": "traefik", "command": ["sh", "-c", script]}]});
    let plain = json!({"containers": [{"name": "main", "image": "SECRET", "args": ["--password=SECRET"]}]});
    let workloads = [
        proxy("traefik", 1),
        proxy("caddy", 1),
        with_pod_spec("scripted", 1, &scripted),
        with_pod_spec("plain", 1, &plain),
    ];
    cluster.kubectl(&["apply", "-f", "-"], &workloads.each_ref().map(Value::to_string).concat()).ok();

    let snapshot = run(cluster.kubeconfig(), "snapshot", "").ok();
    println!("{snapshot}");
    assert!(!snapshot.contains("SECRET") && !snapshot.contains("192.0.2.") && !snapshot.contains("uid"));
    let facts = cluster.scratch().write("snapshot.yaml", &snapshot);
    for (name, code) in [("traefik", 1), ("caddy", 1), ("scripted", 1), ("plain", 0)] {
        let scale = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": name}, "spec": {"replicas": 2}});
        let [offline, live] = [&format!("--facts {facts}"), "--live"].map(|source| {
            run(cluster.kubeconfig(), &format!("check - -o json {source}"), &scale.to_string())
        });
        assert_eq!((offline.code, offline.stdout), (Some(code), live.stdout), "{name}");
    }
}

#[test]
fn a_snapshot_stays_the_same_through_heartbeats_and_replaced_pods() {
    let cluster = Cluster::with_controllers();
    cluster.add_node("a", &[]);
    cluster.create(deployment("web", 2)).ok();
    cluster.wait_for_rollout("web");
    let before = run(cluster.kubeconfig(), "snapshot", "").ok();
    let ready = json!({"type": "Ready", "status": "True", "lastHeartbeatTime": "2030-01-01T00:00:00Z"});
    cluster.patch("Node", "a/status", json!({"status": {"conditions": [ready]}})).ok();
    cluster.delete("Pod", text(&cluster.pods("app=web")[0], "/metadata/name")).ok();
    wait_until("the pod is replaced", || cluster.nodes_of("app=web").len() == 2);
    assert_eq!(run(cluster.kubeconfig(), "snapshot", "").ok(), before);
}
