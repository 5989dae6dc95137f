//! Reviews sent straight to gates that watch real clusters, so that the API server's own queues are left out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use placegate_testbed::site::{self, CONTROLLER};
use placegate_testbed::{Review, costly, merged};
use serde_json::{Value, json};

use crate::filled::Filled;
use crate::subject::Subject;
use crate::table::{Target::AtMost, Target::Floor, ratio};
use crate::{Bench, percentile_ms, timed, usage};

/// Each of them sends its next review as soon as it has an answer.
const CLIENTS: usize = 16;
const OTHER_CONTROLLER: &str = "system:serviceaccount:platform:controller";
const RULES: &str =
    "queue revision-scope start-deadline priority acme placement rollout parked soft-placement startup";

/// The first cluster is ten times the second.
pub(crate) fn measure(bench: &Bench, sites: &[Filled; 2]) {
    pod(bench, &sites[1]);
    let gates = sites.each_ref().map(|filled| filled.gate(bench));
    let at_both_sizes =
        |review: &Review| usage::median_of_turns(|arm| gates[arm].cpu_ms("/validate", review));
    let (plain, crowding) = (asking("web", "100m"), asking("web", "2"));
    let warnings = gates[0].reviewer.admit(&crowding).warnings.join("\n");
    assert!(warnings.contains("W_NO_ROOM_NOW"), "{warnings}");
    ratio(
        "A Deployment with no room now, to a tenth of the cluster",
        at_both_sizes(&crowding),
        "ms",
        AtMost(3.0),
    );
    ratio("A Deployment among running pods, to the same", at_both_sizes(&plain), "ms", AtMost(2.0));
    let after_change = usage::median_of_turns(|arm| after_a_node_changes(&sites[arm], &gates[arm], &plain));
    ratio("A node's label changes and a review follows, to the same", after_change, "ms", AtMost(2.0));

    let costs = ordinary(&sites[0])
        .into_iter()
        .map(|(name, review)| (gates[0].cpu_ms("/validate", &review), name, review));
    let costs = costs.inspect(|(cost, name, _)| eprintln!("{name}: {cost:.2} ms"));
    let (cost, name, dearest) = costs.max_by(|one, other| one.0.total_cmp(&other.0)).expect("some reviews");
    let measure = format!("The dearest ordinary review ({name}), to a plain one");
    ratio(&measure, [cost, gates[0].cpu_ms("/validate", &plain)], "ms", AtMost(20.0));
    let beside =
        usage::median_of_turns(|arm| during(&gates[0], [&dearest, &plain][arm], || p99_ms(bench, &gates[0])));
    ratio(
        "A bystander's p99 beside a tenant who sends those, to beside plain ones",
        beside,
        "ms",
        AtMost(1.3),
    );
}

pub(crate) fn with_no_rule(spec: Value) -> Value {
    merged(spec, json!({"rules": RULES.split(' ').map(|rule| (rule, "off")).collect::<Value>()}))
}

fn pod(bench: &Bench, filled: &Filled) {
    let idle = with_no_rule(filled.site.policy());
    // Another controller's pods are judged in a second call, so the first one only patches.
    let trusting = merged(filled.site.policy(), json!({"trustedControllers": [OTHER_CONTROLLER]}));
    let gates = [trusting, idle].map(|spec| Subject::watching(bench, filled.cluster.kubeconfig(), &spec));
    let owner = site::replica_set(&filled.site.deployment(1));
    let [namespace, name] =
        ["namespace", "name"].map(|field| owner["metadata"][field].as_str().unwrap_or_default());
    let owner = filled.cluster.within(namespace).get("ReplicaSet", name).ok();
    let review = Review::create(site::pod(&owner, 1_000_000)).by(CONTROLLER, &["system:serviceaccounts"]);
    let answer = gates[0].reviewer.send("/mutate", &review);
    assert!(answer.allowed && !answer.patch.is_empty(), "{}", answer.message);
    let costs = usage::median_of_turns(|arm| gates[arm].cpu_ms("/mutate", &review));
    ratio("The gate's CPU for a controller's pod, to every rule off", costs, "ms", AtMost(1.3));
    let reviews = [Review::create(site::pod(&owner, 1_000_000)).by(OTHER_CONTROLLER, &[]), review];
    assert_eq!(gates[0].reviewer.send("/mutate", &reviews[0]).patch, answer.patch);
    let costs = usage::median_of_turns(|arm| gates[arm].cpu_ms("/mutate", &reviews[arm]));
    ratio("The same, if it is patched and not judged", costs, "ms", Floor);
}

fn new_in_a_team(workload: Value, cpu: &str) -> Review {
    let mut workload = merged(workload, "metadata: {namespace: team-0}");
    let requests = &mut workload["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"];
    *requests = json!({"cpu": cpu, "memory": "64Mi"});
    Review::create(workload)
}

fn asking(name: &str, cpu: &str) -> Review {
    new_in_a_team(placegate_testbed::deployment(name, 3), cpu)
}

fn ordinary(filled: &Filled) -> Vec<(&'static str, Review)> {
    let stored =
        filled.cluster.within("team-0").get("Deployment", &format!("app-{}", filled.site.teams)).ok();
    let restarted = merged(&stored, "spec: {template: {metadata: {annotations: {restarted: now}}}}");
    vec![
        ("no room now", asking("web", "2")),
        ("too large for any node", asking("web", "1000")),
        ("a rollout", Review::update(&stored, restarted)),
        ("a disruption budget", Review::create(site::budget(&stored))),
        ("a spread over zones", new_in_a_team(costly::zone_spread("web", 6), "100m")),
        ("a spread over zones and hosts", new_in_a_team(costly::zone_and_host_spread("web", 40), "100m")),
        ("20 retired hosts", new_in_a_team(costly::on_retired_hosts("web", 20), "100m")),
    ]
}

/// The gate's CPU for both, in milliseconds.
fn after_a_node_changes(filled: &Filled, gate: &Subject, review: &Review) -> f64 {
    let body = review.body.to_string();
    usage::cpu_ms_each(gate.server.id(), || {
        let labels = json!({"round": format!("r{}", fastrand::u32(..))});
        filled.cluster.patch("Node", "node-1", json!({"metadata": {"labels": labels}})).ok();
        // Time for the watch to bring it.
        std::thread::sleep(Duration::from_millis(5));
        gate.post("/validate", &body);
    })
}

fn p99_ms(bench: &Bench, gate: &Subject) -> f64 {
    let mut review = asking("web", "100m").body;
    review["request"]["namespace"] = "team-1".into();
    review["request"]["object"]["metadata"]["namespace"] = "team-1".into();
    let body = review.to_string();
    let one = |_| {
        std::thread::sleep(Duration::from_millis(5));
        timed(|| gate.post("/validate", &body))
    };
    percentile_ms(&mut (0..bench.size(1000)).map(one).collect::<Vec<_>>(), 99)
}

fn during<T>(gate: &Subject, review: &Review, work: impl FnOnce() -> T) -> T {
    let (body, is_done) = (review.body.to_string(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    gate.post("/validate", &body);
                }
            });
        }
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        is_done.store(true, Relaxed);
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
