//! Peak memory of a gate that starts in a full cluster.

use placegate_testbed::{Cluster, Gate, GateOptions, merged, policy};
use serde_json::json;

use crate::fleet::{self, Fleet};
use crate::{Bench, row, usage};

const WRITERS: u32 = 4;

pub(crate) fn measure(bench: &Bench) {
    for (fleet, target) in [(Fleet::small(bench), "25 MiB"), (Fleet::large(bench), "120 MiB")] {
        eprintln!("memory: filling a cluster of {} nodes", fleet.nodes);
        // An API server of its own, so that the memory of this many objects is given back.
        let cluster = Cluster::with_api_server_flags(&["--profiling=false"]);
        fill(&cluster, fleet);
        let file = cluster.scratch().write("policy.yaml", &policy(fleet.policy()).to_string());
        let options =
            GateOptions { binary: bench.binary.clone(), flags: &["--policy", &file], ..Default::default() };
        let gate = Gate::start_with(&cluster, options);
        for number in 0..bench.size(500) {
            let owner = fleet::replica_set(&fleet.deployment(number));
            cluster.dry_run().create(fleet::pod(&owner, fleet.workloads + number)).ok();
        }
        let peak = usage::peak_mib(gate.replicas()[0].id()).expect("the gate runs");
        let measure = format!(
            "Peak memory, {} nodes, {} Deployments with a ReplicaSet and a pod each, {} queues",
            fleet.nodes, fleet.workloads, fleet.teams
        );
        row(&measure, &format!("{peak:.1} MiB"), None, target);
    }
}

fn fill(cluster: &Cluster, fleet: Fleet) {
    for object in fleet.infrastructure() {
        cluster.create(object).ok();
    }
    std::thread::scope(|scope| {
        for writer in 0..WRITERS {
            scope.spawn(move || {
                for number in (writer..fleet.workloads).step_by(WRITERS as usize) {
                    let deployment = cluster.create(fleet.deployment(number)).ok();
                    let replica_set = cluster.create(fleet::replica_set(&deployment)).ok();
                    let bound = json!({"spec": {"nodeName": format!("node-{}", number % fleet.nodes)}});
                    cluster.create(merged(fleet::pod(&replica_set, number), bound)).ok();
                }
            });
        }
    });
}
