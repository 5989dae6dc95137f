//! A real cluster that holds a generated site, and the memory of a gate that starts in it.

use placegate_testbed::site::Site;
use placegate_testbed::{Cluster, Review, merged};

use crate::subject::Subject;
use crate::table::{Target, row};
use crate::{Bench, usage};

const WRITERS: u32 = 4;

pub(crate) struct Filled {
    pub(crate) site: Site,
    pub(crate) cluster: Cluster,
}

impl Filled {
    pub(crate) fn with(site: Site) -> Self {
        eprintln!("filling a cluster of {} nodes and {} workloads", site.nodes, site.workloads);
        // An API server of its own, so that the memory of this many objects is given back.
        let cluster = Cluster::with_api_server_flags(&["--profiling=false"]);
        for object in site.infrastructure() {
            cluster.create(object).ok();
        }
        in_parallel(site.workloads, |number| site.add_workload(number, |object| cluster.create(object).ok()));
        Self { site, cluster }
    }

    pub(crate) fn gate(&self, bench: &Bench) -> Subject {
        Subject::watching(bench, self.cluster.kubeconfig(), &self.site.policy())
    }

    /// From the gate's start, until it has reviewed a new Deployment in every namespace.
    pub(crate) fn report_memory(&self, bench: &Bench, target: Target) {
        let (Site { nodes, workloads, teams, pods, history }, gate) = (self.site, self.gate(bench));
        for team in 0..teams {
            let new = merged(self.site.deployment(team), "metadata: {name: new}");
            assert!(gate.reviewer.admit(&Review::create(new)).allowed);
        }
        let [peak, binary] =
            [usage::peak_mib, usage::binary_mib].map(|of| of(gate.server.id()).expect("the gate runs"));
        let measure = format!(
            "Peak memory: {nodes} nodes, {workloads} workloads, {} pods, {} ReplicaSets",
            workloads * pods,
            workloads * (history + 1)
        );
        row(&measure, &format!("MiB, of which {binary:.0} are the binary's pages"), peak, target);
    }
}

/// Calls `write` for each number below `count`, on a few threads.
pub(crate) fn in_parallel(count: u32, write: impl Fn(u32) + Sync) {
    std::thread::scope(|scope| {
        for writer in 0..WRITERS {
            let write = &write;
            scope.spawn(move || (0..count).filter(|number| number % WRITERS == writer).for_each(write));
        }
    });
}
