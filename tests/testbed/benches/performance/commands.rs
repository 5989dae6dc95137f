//! The commands that read a cluster.

use std::process::Command;

use placegate_testbed::site::Site;
use placegate_testbed::{Cluster, costly, policy, tool};
use serde_json::json;

use crate::Bench;
use crate::filled::{Filled, in_parallel};
use crate::table::{Target::AtMost, Target::Floor, ratio, row};
use crate::usage::Cost;

const WHY: &str = "why deployment/app-0 -n team-0";
const COMMANDS: [&str; 7] =
    ["audit", WHY, "plan-drain -l topology.kubernetes.io/zone=zone-1", "fleet", "status", "init", "snapshot"];
/// For ten times the input.
const LINEAR: f64 = 15.0;

fn cost(bench: &Bench, cluster: &Cluster, command: &str) -> Cost {
    let cost = Cost::of(
        Command::new(&bench.binary).args(command.split(' ')).env("KUBECONFIG", cluster.kubeconfig()),
    );
    eprintln!("{command}: {cost}");
    cost
}

fn store_policy(Filled { site, cluster }: &Filled) {
    cluster.apply_all(include_str!("../../../../manifests/chart/files/crd.yaml"));
    placegate_testbed::wait_until("policies are served", || cluster.apply(policy(site.policy())).succeeded());
}

/// By the clock, since the API server's time for a list is part of the wait.
pub(crate) fn against_others(bench: &Bench, filled: &Filled) {
    store_policy(filled);
    let [audit, why, why_placed] = ["audit", WHY, "why deployment/app-1 -n team-1"]
        .map(|command| cost(bench, &filled.cluster, command).seconds);
    let kubectl = Cost::of(
        tool("kubectl")
            .args(["get", "pods", "-A", "-o", "json"])
            .env("KUBECONFIG", filled.cluster.kubeconfig()),
    );
    ratio("`why` of a workload whose pods have nodes, to `audit`", [why_placed, audit], "s", AtMost(0.1));
    ratio("`why` of one that has no room, to the same", [why, audit], "s", AtMost(0.1));
    let sent = Cost::of(
        tool("kubectl").args(["get", "--raw", "/api/v1/pods"]).env("KUBECONFIG", filled.cluster.kubeconfig()),
    );
    ratio("The API server sending every pod, to the same", [sent.seconds, audit], "s", Floor);
    ratio("`audit`, to `kubectl get pods -A -o json`", [audit, kubectl.seconds], "s", AtMost(0.5));
}

pub(crate) fn crowded(bench: &Bench) {
    let [large, small] = [1000, 100].map(|nodes| {
        let filled = Filled::with(Site { teams: 1, history: 0, ..Site::running(bench.size(nodes)) });
        store_policy(&filled);
        COMMANDS.map(|command| cost(bench, &filled.cluster, command))
    });
    let growths = COMMANDS
        .iter()
        .zip(large)
        .zip(small)
        .map(|((command, large), small)| (large.cpu_seconds / small.cpu_seconds, command, large));
    let (growth, command, cost) =
        growths.max_by(|one, other| one.0.total_cmp(&other.0)).expect("some commands");
    let name = command.split(' ').next().unwrap_or_default();
    let measure =
        format!("The command that grows most (`{name}`) with 30,000 pods in one namespace, to a tenth");
    row(&measure, &cost.to_string(), growth, AtMost(LINEAR));
    let snapshots = [1000, 100].map(|sites| snapshot_of_sites(bench, bench.size(sites)));
    ratio("`snapshot` with 1,000 Caddy sites, to a tenth", snapshots, "s of CPU", AtMost(LINEAR));
}

/// Ten proxies, each with this many sites.
fn snapshot_of_sites(bench: &Bench, sites: u32) -> f64 {
    let cluster = Cluster::start();
    let block = |site| format!("site-{site}.example.org {{\n  reverse_proxy app-{site}:80\n}}");
    let text = (0..sites).map(block).collect::<Vec<_>>().join("\n");
    in_parallel(10, |number| {
        let name = format!("caddy-{number}");
        cluster.create(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"Caddyfile": text}})).ok();
        let spec = json!({
            "containers": [{"name": "caddy", "image": "caddy:2", "volumeMounts": [{"name": "sites", "mountPath": "/etc/caddy"}]}],
            "volumes": [{"name": "sites", "configMap": {"name": name}}],
        });
        cluster.create(costly::with_spec(&name, 1, spec)).ok();
    });
    cost(bench, &cluster, "snapshot").cpu_seconds
}
