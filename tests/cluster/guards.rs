//! The native policies in `manifests/guards/`. No gate runs here.

use placegate_testbed::{Client, Cluster, Reply, cron_job, deployment, merged, pod, repository, wait_until};
use serde_json::{Value, json};

use crate::stand_in;

const HELM_RELEASE: &str = "helm.toolkit.fluxcd.io/v2/HelmRelease";
const HTTP_ROUTE: &str = "gateway.networking.k8s.io/v1/HTTPRoute";
const INGRESS: &str = "networking.k8s.io/v1/Ingress";
const NETWORK_POLICY: &str = "networking.k8s.io/v1/NetworkPolicy";
const VAULT_SECRET: &str = "secrets.hashicorp.com/v1beta1/VaultStaticSecret";
const VIRTUAL_SERVICE: &str = "networking.istio.io/v1/VirtualService";

/// Applies a guard, and waits until it refuses `violation`.
fn enforce(cluster: &Client, guard: &str, violation: impl Fn() -> Reply) {
    let file = repository(&format!("manifests/guards/{guard}.yaml"));
    cluster.apply_all(&std::fs::read_to_string(file).unwrap());
    wait_until("the guard is in force", || violation().message().contains(&format!("placegate-{guard}")));
}

trait Denied {
    /// Asserts that a guard refused the request, in these words.
    fn denied(self, words: &str);
}

impl Denied for Reply {
    #[track_caller]
    fn denied(self, words: &str) {
        let message = self.message();
        assert!(message.contains("ValidatingAdmissionPolicy") && message.contains(words), "{self:?}");
    }
}

fn object(full_kind: &str, spec: &Value) -> Value {
    let (version, kind) = full_kind.rsplit_once('/').unwrap();
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": "web"}, "spec": spec})
}

#[test]
fn a_helm_release_is_deleted_only_once_suspended() {
    let cluster = Cluster::start();
    stand_in::install(&cluster, HELM_RELEASE);
    let doomed = cluster.namespace("doomed");
    for namespace in [&*cluster, &doomed] {
        namespace.create(object(HELM_RELEASE, &json!({}))).ok();
    }
    enforce(&cluster, "helmrelease-delete", || cluster.dry_run().delete(HELM_RELEASE, "web"));

    cluster.delete(HELM_RELEASE, "web").denied("Set spec.suspend to true first.");
    cluster.patch(HELM_RELEASE, "web", "spec: {suspend: true}").ok();
    cluster.delete(HELM_RELEASE, "web").ok();

    cluster.delete("Namespace", "doomed").ok();
    wait_until("a deleted namespace can be emptied", || doomed.delete(HELM_RELEASE, "web").succeeded());
}

#[test]
fn an_egress_rule_for_everywhere_must_except_private_ranges() {
    let cluster = Cluster::start();
    let egress = |block: Value| {
        let peers = json!([{"podSelector": {}}, {"ipBlock": block}]);
        object(
            NETWORK_POLICY,
            &json!({"podSelector": {}, "egress": [{"ports": [{"port": 53}]}, {"to": peers}]}),
        )
    };
    let everywhere = |except: &[&str]| egress(json!({"cidr": "0.0.0.0/0", "except": except}));
    cluster.create(everywhere(&[])).ok();
    let fresh = cluster.namespace("fresh").dry_run();
    enforce(&cluster, "egress-private-ranges", || fresh.create(everywhere(&[])));

    let usual = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    fresh
        .create(everywhere(&usual))
        .denied("also opens 100.64.0.0/10, 169.254.0.0/16, 127.0.0.0/8. Add each");
    fresh.create(everywhere(&["10.0.0.0/9"])).denied("also opens 10.0.0.0/8,");
    fresh
        .create(everywhere(&[&usual[..], &["100.64.0.0/10", "169.254.0.0/16", "127.0.0.0/8"]].concat()))
        .ok();
    fresh.create(everywhere(&[&usual[..], &["64.0.0.0/2", "169.0.0.0/8"]].concat())).ok();
    fresh.create(egress(json!({"cidr": "10.1.0.0/16"}))).ok();
    fresh.create(object(NETWORK_POLICY, &json!({"podSelector": {}}))).ok();
    cluster.patch(NETWORK_POLICY, "web", "metadata: {labels: {older: object}}").ok();
}

#[test]
fn a_labelled_object_accepts_only_its_writer() {
    let cluster = Cluster::start();
    let owned_by = |writer: Value| json!({"metadata": {"labels": {"placegate.io/writer": writer}}});
    let owned = merged(deployment("web", 1), owned_by(json!("flux.apply.er")));
    let user = |name| cluster.as_user(name, &["system:masters"]);
    let (flux, ann) = (user("system:serviceaccount:flux:apply.er"), user("ann"));
    enforce(&cluster, "named-writer", || ann.dry_run().create(&owned));

    let refusal = "lets only flux.apply.er write this object, not ann.";
    flux.create(&owned).ok();
    ann.patch("Deployment", "web", "spec: {replicas: 2}").denied(refusal);
    ann.patch("Deployment", "web", owned_by(Value::Null)).denied(refusal);
    ann.patch("Deployment", "web", owned_by(json!("ann"))).denied(refusal);
    ann.delete("Deployment", "web").denied(refusal);
    ann.patch("Deployment", "web/scale", "spec: {replicas: 2}").ok();
    user("system:serviceaccount:kube-system:generic-garbage-collector")
        .dry_run()
        .delete("Deployment", "web")
        .ok();

    ann.create(deployment("free", 1)).ok();
    ann.patch("Deployment", "free", owned_by(json!("flux.apply.er"))).denied(refusal);
    flux.patch("Deployment", "web", owned_by(json!("ann"))).ok();
    ann.delete("Deployment", "web").ok();
}

#[test]
fn routes_use_only_granted_hosts() {
    let cluster = Cluster::start();
    stand_in::install(&cluster, HTTP_ROUTE);
    stand_in::install(&cluster, VIRTUAL_SERVICE);
    let grant = "shop.example.com, *.shop.example.com";
    let annotations = json!({"name": "shop", "annotations": {"placegate.io/hosts": grant}});
    cluster.create(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": annotations})).ok();
    let shop = cluster.within("shop").dry_run();
    let routes = |host: &str| {
        [
            object(INGRESS, &json!({"rules": [{"host": "shop.example.com"}, {"host": host}]})),
            object(INGRESS, &json!({"rules": [{"host": "shop.example.com"}], "tls": [{"hosts": [host]}]})),
            object(HTTP_ROUTE, &json!({"hostnames": [host]})),
            object(VIRTUAL_SERVICE, &json!({"hosts": ["cart", "cart.shop.svc.cluster.local", host]})),
        ]
    };
    enforce(&cluster, "granted-hosts", || shop.create(&routes("bank.example.com")[0]));

    for route in
        ["shop.example.com", "a.b.shop.example.com", "*.shop.example.com"].into_iter().flat_map(routes)
    {
        shop.create(&route).ok();
        cluster.create(&route).denied("namespace default is not granted");
    }
    for host in ["bank.example.com", "workshop.example.com", "*.example.com"] {
        for route in routes(host) {
            shop.create(route).denied(&format!("namespace shop is not granted {host}. Use a host"));
        }
    }
    let backend = json!({"service": {"name": "web", "port": {"number": 80}}});
    for any_host in [
        object(INGRESS, &json!({"defaultBackend": backend})),
        object(INGRESS, &json!({"rules": [{}]})),
        object(HTTP_ROUTE, &json!({"parentRefs": [{"name": "gateway"}]})),
        object(VIRTUAL_SERVICE, &json!({"hosts": ["*"]})),
    ] {
        shop.create(any_host).denied("is not granted *.");
    }
    shop.create(object(HTTP_ROUTE, &json!({"parentRefs": [{"kind": "Service", "name": "cart"}]}))).ok();
}

#[test]
fn a_vault_secret_refreshes_every_ten_minutes_with_hmac() {
    let cluster = Cluster::start();
    stand_in::install(&cluster, VAULT_SECRET);
    let create = |refresh: Value, hmac: bool| {
        let spec = merged(json!({"hmacSecretData": hmac}), json!({"refreshAfter": refresh}));
        cluster.dry_run().create(object(VAULT_SECRET, &spec))
    };
    enforce(&cluster, "vault-refresh", || create(Value::Null, true));

    for refresh in [Value::Null, json!("1h"), json!("30s"), json!("soon")] {
        create(refresh, true).denied("Set spec.refreshAfter to 10m.");
    }
    create(json!("10m"), false).denied("Set spec.hmacSecretData to true.");
    create(json!("10m"), true).ok();
    create(json!("600s"), true).ok();
}

#[test]
fn no_pod_asks_for_a_vault_token() {
    let cluster = Cluster::start();
    let asking = |value: &str| {
        let template =
            json!({"metadata": {"annotations": {"vault.hashicorp.com/agent-inject-token": value}}});
        let spec = json!({"spec": {"template": template}});
        [
            merged(pod("web"), &template),
            merged(deployment("web", 1), &spec),
            merged(cron_job("web"), json!({"spec": {"jobTemplate": spec}})),
        ]
    };
    cluster.create(&asking("true")[1]).ok();
    let fresh = cluster.namespace("fresh").dry_run();
    enforce(&cluster, "vault-token", || fresh.create(&asking("true")[0]));

    for object in ["true", "True", "1"].into_iter().flat_map(asking) {
        fresh.create(object).denied("Remove the annotation vault.hashicorp.com/agent-inject-token");
    }
    for object in asking("false").into_iter().chain([pod("web"), deployment("web", 1), cron_job("web")]) {
        fresh.create(object).ok();
    }
    cluster.patch("Deployment", "web", "spec: {replicas: 0}").ok();
}
