//! A controller's pod creations through one real API server, with a namespace for each way of admitting pods.

use placegate_testbed::site::{self, CONTROLLER, Site};
use placegate_testbed::{Client, Cluster, Gate, GateOptions, Installation, Server, merged, wait_until};
use serde_json::{Value, json};

use crate::table::{Target::AtMost, Target::Floor, ratio};
use crate::{Bench, percentile_ms, ready_made, timed};

/// No webhook, ready-made answers, the gate, a built-in policy, and where there is nothing to patch, the gate and
/// ready-made answers.
const NAMESPACES: [&str; 6] = ["team-0", "team-1", "team-2", "team-3", "team-4", "team-5"];
const REGISTRATIONS: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const OWNERS: u32 = 50;

/// One way of admitting pods.
struct Arm {
    /// The ReplicaSet controller, in the arm's namespace.
    controller: Client,
    replica_sets: Vec<Value>,
}

impl Arm {
    fn new(cluster: &Cluster, site: Site, namespace: &str) -> Self {
        let team = cluster.within(namespace);
        let replica_set = |number| {
            let deployment = team.create(merged(site.deployment(number), "metadata: {namespace: null}")).ok();
            team.create(site::replica_set(&deployment)).ok()
        };
        let replica_sets = (0..OWNERS).map(replica_set).collect();
        Self { controller: team.as_user(CONTROLLER, &["system:masters"]), replica_sets }
    }

    fn pod(&self, number: u32) -> Value {
        site::pod(&self.replica_sets[(number % OWNERS) as usize], number)
    }
}

pub(crate) fn measure(bench: &Bench) {
    let (site, cluster) = (Site::running(100), Cluster::start());
    for fact in site.infrastructure() {
        cluster.create(fact).ok();
    }
    let arms = NAMESPACES.map(|namespace| Arm::new(&cluster, site, namespace));
    let gate = Gate::start_with(&cluster, GateOptions { binary: bench.binary.clone(), ..Default::default() });
    let off = json!({"queue": "off", "priority": "off", "revision-scope": "off"});
    let overrides = json!([{"match": {"namespaces": NAMESPACES[4..]}, "rules": off}]);
    gate.set_policy(merged(site.policy(), json!({"overrides": overrides})));
    let has_boundaries = |kind| cluster.get(kind, "placegate").ok().to_string().contains("boundary-pods");
    wait_until("the gate has written its boundaries", || REGISTRATIONS.into_iter().all(has_boundaries));
    // Past the test bed's stand-in for the Service, which the other arms do not pay for.
    Installation::redirect(&cluster, gate.replicas()[0].port);

    // It watches the same cluster, so that its patches are the gate's own.
    let recorded = Server::standalone_from(&bench.binary, &["--kubeconfig", cluster.kubeconfig()]);
    register_arms(&cluster, &recorded);

    let count = bench.size(1000);
    warm_up(&arms, count);
    let [none, ready, gate, built_in, unpatched, ready_unpatched] = create(&arms, count);
    let pod = "A controller's pod through a real API server";
    ratio(&format!("{pod}, to ready-made answers"), [gate, ready], "ms", AtMost(1.03));
    ratio("The same, to a MutatingAdmissionPolicy that does less", [gate, built_in], "ms", AtMost(0.95));
    ratio("Ready-made answers, to that policy", [ready, built_in], "ms", Floor);
    ratio("One that no rule would patch, to no webhook", [unpatched, none], "ms", AtMost(1.15));
    ratio("Ready-made answers for it, to no webhook", [ready_unpatched, none], "ms", Floor);
}

/// Narrows the chart's registrations to the gate's namespace, and copies them for the ready-made server.
fn register_arms(cluster: &Cluster, recorded: &Server) {
    let (url, bundle) = ready_made::start(recorded.reviewer());
    let only = |namespaces: &[&str]| json!({"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": namespaces}]});
    for kind in REGISTRATIONS {
        let mut own = cluster.get(kind, "placegate").ok();
        let webhooks = own["webhooks"].as_array_mut().expect("a list of webhooks");
        let is_for_new_pods = |name: &str| name.trim_start_matches("boundary-") == "pods.placegate.io";
        webhooks.retain(|webhook| webhook["name"].as_str().is_some_and(is_for_new_pods));
        let mut copies = Vec::new();
        for webhook in webhooks {
            webhook["namespaceSelector"] = only(&[NAMESPACES[2], NAMESPACES[4]]);
            let url =
                format!("{url}{}", webhook["clientConfig"]["service"]["path"].as_str().unwrap_or_default());
            let client = json!({"service": null, "url": url, "caBundle": bundle});
            copies.push(merged(
                &*webhook,
                json!({"namespaceSelector": only(&[NAMESPACES[1], NAMESPACES[5]]), "clientConfig": client}),
            ));
        }
        let (version, metadata) = (&own["apiVersion"], json!({"name": "ready-made"}));
        cluster
            .create(json!({"apiVersion": version, "kind": kind, "metadata": metadata, "webhooks": copies}))
            .ok();
        cluster.replace(own).ok();
    }
    cluster.apply_all(include_str!("built-in.yaml"));
}

/// Waits until each arm injects what it should, then has every answer recorded.
fn warm_up(arms: &[Arm; 6], pods: u32) {
    let dry_run = |arm: &Arm, number| arm.controller.dry_run().create(arm.pod(number)).ok();
    wait_until("each namespace has its own admission", || {
        let classes = arms.each_ref().map(|arm| dry_run(arm, pods)["spec"]["priorityClassName"].take());
        classes
            == [
                Value::Null,
                json!("standard"),
                json!("standard"),
                json!("standard"),
                Value::Null,
                Value::Null,
            ]
    });
    for number in 0..pods {
        dry_run(&arms[1], number);
        dry_run(&arms[5], number);
    }
}

/// The median of each arm, in milliseconds. They take turns in a random order, so that none always follows another.
fn create(arms: &[Arm; 6], pods: u32) -> [f64; 6] {
    let mut times = [(); 6].map(|()| Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut order = [0, 1, 2, 3, 4, 5];
    for number in 0..pods {
        rng.shuffle(&mut order);
        for arm in order {
            let pod = arms[arm].pod(number);
            times[arm].push(timed(|| drop(arms[arm].controller.create(&pod).ok())));
        }
    }
    times.map(|mut times| percentile_ms(&mut times, 50))
}
