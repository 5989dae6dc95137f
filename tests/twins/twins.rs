//! Plays operations on both twins.

mod tally;

use std::collections::HashMap;
use std::time::Duration;

use placegate_testbed::{Cluster, Gate, Output, Run, placegate, policy};
use serde_json::{Value, json};

use self::tally::Tally;
use crate::Sequence;
use crate::operation::{Name, Operation};
use crate::properties::{self, Failure};
use crate::twin::{State, Twin, workload_of};
use crate::workload::{Side, Workload};
use crate::world::{World, by_hand};

/// The two control planes.
pub(crate) struct Planes([Cluster; 2]);

impl Planes {
    pub(crate) fn start() -> Self {
        Self(
            [(); 2]
                .map(|()| std::thread::spawn(Cluster::with_controllers))
                .map(|start| start.join().unwrap()),
        )
    }
}

pub(crate) struct Twins<'a> {
    pub(crate) plain: Twin<'a>,
    pub(crate) gated: Twin<'a>,
    gate: Gate<'a>,
    pub(crate) world: World,
    /// The workload of each image that was ever applied.
    revisions: HashMap<String, Workload>,
    /// Each pod that the other namespace has had.
    neighbours: Vec<Value>,
    /// What the gate warned of, or logged as not checked, when a workload was last written.
    told: Vec<String>,
    pub(crate) tally: Tally,
    pub(crate) is_verbose: bool,
}

/// An operation that has been played, and after which both twins have settled.
pub(crate) struct Step<'a> {
    pub(crate) operation: &'a Operation,
    /// The plain twin has then been spared the operation.
    pub(crate) refusal: Option<Refusal>,
    /// The workload that was written, with the gate's warnings and what it logged as not checked.
    pub(crate) written: Option<(Name, Vec<String>)>,
    /// The gated twin before the operation.
    pub(crate) before: State,
    pub(crate) plain: State,
    pub(crate) gated: State,
    /// For a drain of a cluster at rest, what `plan-drain --each` said of the node.
    pub(crate) forecast: Option<Value>,
    /// How much later the gated twin may get where the plain one is.
    pub(crate) patience: Duration,
}

pub(crate) struct Refusal {
    pub(crate) message: String,
    /// The world that was asked for.
    pub(crate) wanted: World,
    /// The workload that was refused, unless it was the policy.
    pub(crate) workload: Option<Name>,
}

impl<'a> Twins<'a> {
    pub(crate) fn new(Planes([plain, gated]): &'a Planes) -> Self {
        Self {
            plain: Twin::new(plain, Side::Plain),
            gated: Twin::new(gated, Side::Gated),
            gate: Gate::start(gated),
            world: World::default(),
            revisions: HashMap::new(),
            neighbours: Vec::new(),
            told: Vec::new(),
            tally: Tally::default(),
            is_verbose: false,
        }
    }

    /// Plays a sequence on empty clusters, up to the first failure. Returns the steps that had something to do.
    pub(crate) fn play(&mut self, sequence: &Sequence, patience: Duration) -> (Sequence, Option<Failure>) {
        self.empty();
        let mut done = Sequence::new();
        for (place, operation) in sequence {
            let Some((next, written)) = self.world.after(operation) else { continue };
            done.push((*place, operation.clone()));
            for twin in [&self.plain, &self.gated] {
                twin.pulse.take_most_on_a_node();
            }
            let before = State::read(&self.gated);
            // A rollout that is under way, or a pod that waits, would change the counts by itself.
            let forecast = match operation {
                Operation::Drain(node) if before.is_at_rest() => Some(self.forecast(node)),
                _ => None,
            };
            let refusal = self.perform(operation, next, written).err().map(|refusal| *refusal);
            let (plain, gated) = std::thread::scope(|scope| {
                let (plain, gated) = (scope.spawn(|| self.plain.settle()), self.gated.settle());
                (plain.join().unwrap(), gated)
            });
            let written = written.map(|name| (name, std::mem::take(&mut self.told)));
            let step = Step { operation, refusal, written, before, plain, gated, forecast, patience };
            self.tally.count(&step);
            if self.is_verbose {
                let refusal = step.refusal.as_ref().map_or("", |refusal| &refusal.message);
                println!(
                    "{place:4}  {operation:?} {refusal} {:?}\n      plain: {}\n      gated: {}",
                    step.written,
                    step.plain.layout(),
                    step.gated.layout()
                );
            }
            if let Err(failure) = properties::check(self, &step) {
                return (done, Some(failure));
            }
        }
        (done, None)
    }

    fn forecast(&self, node: &str) -> Value {
        let plans = self.ask(&["plan-drain", "--each", "kubernetes.io/hostname"]).json();
        let mut plans = plans["losses"].as_array().expect("a list of losses").iter();
        plans.find(|plan| plan["domain"] == node).expect("each node has a plan").clone()
    }

    /// Has a command answer about the gated twin in JSON.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Output {
        placegate(arguments).args(["--output", "json"]).env("KUBECONFIG", self.gated.kubeconfig()).run("")
    }

    /// Gives the plain twin the pods of the gated one, node for node, and sees what it makes of them.
    pub(crate) fn realign(&self, gated: &State) -> State {
        self.steer_by_hand(&self.world);
        self.plain.imitate(gated, &self.world, &self.revisions, &self.neighbours);
        self.plain.settle()
    }

    pub(crate) fn steer_by_hand(&self, world: &World) {
        for node in world.nodes.keys() {
            self.plain
                .patch("Node", node, json!({"metadata": {"labels": by_hand::labels(world, node)}}))
                .ok();
        }
    }

    fn perform(
        &mut self,
        operation: &Operation,
        mut next: World,
        written: Option<Name>,
    ) -> Result<(), Box<Refusal>> {
        if let Some(message) = self.perform_behind_the_gate(operation, &mut next, written) {
            if let Operation::Restore(name) = operation {
                self.gated.remove(|workload| workload == *name);
                self.world.workloads.remove(name);
            }
            return Err(Box::new(Refusal { message, wanted: next, workload: written }));
        }
        // A node must have its labels before the scheduler can use it.
        if let Operation::AddNode(name, machine) = *operation {
            self.plain.add(name, machine, &by_hand::labels(&next, name));
        }
        self.steer_by_hand(&next);
        match written {
            // Kubernetes alone refuses to restore a pod that has `matchLabelKeys`, and its owner then makes another.
            Some(name) if matches!(operation, Operation::Restore(_)) => {
                drop(self.plain.write(operation, &next.workloads[name]));
            }
            Some(name) => drop(self.plain.write(operation, &next.workloads[name]).ok()),
            None if matches!(operation, Operation::MoveIn(..)) => {
                self.plain.move_in(self.neighbours.last().unwrap());
            }
            None => self.plain.disturb(operation),
        }
        self.world = next;
        Ok(())
    }

    /// Returns the refusal, if there is one.
    fn perform_behind_the_gate(
        &mut self,
        operation: &Operation,
        next: &mut World,
        written: Option<Name>,
    ) -> Option<String> {
        let command =
            |arguments: &[&str]| placegate(arguments).env("KUBECONFIG", self.gated.kubeconfig()).run("").ok();
        let mut reply = None;
        match (operation, written) {
            (_, Some(name)) => {
                let workload = &next.workloads[name];
                self.revisions.insert(workload.image(), workload.clone());
                let logged = self.gate.log().len();
                self.told.clone_from(&reply.insert(self.gated.write(operation, workload)).warnings);
                let log = self.gate.log();
                let gaps = log[logged..]
                    .lines()
                    .filter(|line| line.contains("not_checked") && !line.contains("system:"));
                self.told.extend(gaps.map(str::to_owned));
            }
            _ if next.policy != self.world.policy => {
                if reply.insert(self.gated.apply(policy(next.policy.spec()))).succeeded() {
                    self.gate.set_policy(next.policy.spec());
                }
            }
            (Operation::AddNode(name, machine), _) => self.gated.add(name, *machine, &json!({})),
            (Operation::MoveIn(node, neighbour), _) => {
                let manifest = neighbour.manifest(&format!("neighbour-{}", self.neighbours.len()), node);
                self.gated.move_in(&manifest);
                self.neighbours.push(manifest);
            }
            (Operation::Cordon(node), _) => {
                let residents = self.gated.pods_on(node).map(|pod| workload_of(&pod).to_owned());
                next.nodes.get_mut(node).expect("the node exists").residents = Some(residents.collect());
                command(&["cordon", node, "--reason", "a failing disk"]);
            }
            (Operation::Uncordon(node), _) => drop(command(&["uncordon", node])),
            (Operation::StopGate(..), _) => self.gate.while_stopped(|| self.gated.disturb(operation)),
            _ => self.gated.disturb(operation),
        }
        reply.filter(|reply| !reply.succeeded()).map(|reply| reply.message().to_owned())
    }

    fn empty(&mut self) {
        for twin in [&self.plain, &self.gated] {
            twin.remove(|_| true);
            twin.move_out(|_| true);
            for node in self.world.nodes.keys() {
                twin.delete("Node", node).ok();
            }
        }
        (self.world, self.neighbours) = Default::default();
        self.gate.set_policy(self.world.policy.spec());
    }
}
