//! Puts every known workload into the planned scenario.

use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use placegate_model::{Facts, LazyPlan, Plan};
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
    pub fn plan(self: &Arc<Self>, facts: Facts, now: Timestamp) -> Arc<LazyPlan> {
        let policy = Arc::clone(self);
        Arc::new(LazyLock::new(Box::new(move || {
            plan(Gate { policy: &policy, facts: &facts, home_namespace: "" }, now)
        })))
    }
}

fn plan(gate: Gate, now: Timestamp) -> Plan {
    let mut planner = Planner::new(gate.facts.nodes().iter().collect());
    let request = Request::create(&Value::Null, "", now);
    let kinds = gate.policy.kinds().all();
    for (namespace, _, stored) in kinds.flat_map(|kind| gate.facts.all_workloads(kind)) {
        let (read_log, request) = (ReadLog::default(), Request { namespace, ..request });
        stored.look_at(|workload| {
            let (context, author) = (gate.context(&request, &read_log).quiet(), Author::itself(workload));
            for pods in Pods::each_of(workload, &author).filter(|pods| pods.can_be_placed(context.view)) {
                // A workload that cannot be patched is reported when it is judged.
                drop(as_scheduled(&context, pods, &mut |case| planner.add(case.demand())));
            }
        });
    }
    planner.finish()
}
