//! Puts every known workload into the planned scenario.

use std::sync::{Arc, LazyLock};
use std::thread::Builder;

use jiff::Timestamp;
use placegate_model::{Facts, LazyPlan, Plan, StoredWorkload};
use serde_json::Value;

use crate::admission::{Gate, as_scheduled};
use crate::config::Policy;
use crate::facts::ReadLog;
use crate::identity::Author;
use crate::pods::Pods;
use crate::request::Request;
use crate::scheduler::plan::Planner;

impl Policy {
    /// The value for [`Facts::plan`], with which reviews also tell what will not fit once everything runs.
    pub fn plan(self: &Arc<Self>, facts: Facts, now: Timestamp, threads: usize) -> Arc<LazyPlan> {
        let policy = Arc::clone(self);
        Arc::new(LazyLock::new(Box::new(move || {
            plan(Gate { policy: &policy, facts: &facts, home_namespace: "" }, now, threads)
        })))
    }
}

/// It has threads of its own, since those of the caller's pool are all waiting for it.
fn plan(gate: Gate, now: Timestamp, threads: usize) -> Plan {
    let workloads: Vec<_> =
        gate.policy.kinds().all().flat_map(|kind| gate.facts.all_workloads(kind)).collect();
    let mut shares = workloads.chunks(workloads.len().div_ceil(threads).max(1));
    std::thread::scope(|scope| {
        let first = shares.next().unwrap_or_default();
        let others: Vec<_> = shares
            .map(|share| (share, Builder::new().spawn_scoped(scope, move || plan_share(gate, now, share))))
            .collect();
        let mut planner = plan_share(gate, now, first);
        for (share, thread) in others {
            planner.append(match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => plan_share(gate, now, share),
            });
        }
        planner.finish()
    })
}

fn plan_share<'a>(
    gate: Gate<'a>,
    now: Timestamp,
    workloads: &[(&str, &str, &StoredWorkload)],
) -> Planner<'a> {
    let mut planner = Planner::new(gate.facts.nodes().iter().collect());
    let request = Request::create(&Value::Null, "", now);
    for &(namespace, _, stored) in workloads {
        let (read_log, request) = (ReadLog::default(), Request { namespace, ..request });
        stored.look_at(|workload| {
            let (context, author) = (gate.context(&request, &read_log).quiet(), Author::itself(workload));
            for pods in Pods::each_of(workload, &author).filter(|pods| pods.can_be_placed(context.view)) {
                // A workload that cannot be patched is reported when it is judged.
                drop(as_scheduled(&context, pods, &mut |case| planner.add(case.demand())));
            }
        });
    }
    planner
}
