//! One of the two clusters, and what can be done to either.

mod backup;
mod pulse;
mod state;

use std::ops::Deref;
use std::time::{Duration, Instant};

use placegate_testbed::{Client, Cluster, Reply, merged, node, text, wait_until};
use serde_json::{Value, json};

use self::pulse::Pulse;
pub(crate) use self::state::{State, image_of, workload_of};
use crate::neighbour;
use crate::operation::{Name, Operation};
use crate::workload::{APPS, Side, URGENT, Workload};
use crate::world::Machine;

/// How long the pods must be left alone before it is worth asking whether the controllers have finished.
const QUIET: Duration = Duration::from_millis(80);
/// After so long without a change, a controller that has not finished is stuck.
const STUCK: Duration = Duration::from_secs(20);

/// It dereferences to its [`Cluster`].
pub(crate) struct Twin<'a> {
    cluster: &'a Cluster,
    neighbours: Client,
    side: Side,
    pub(crate) pulse: Pulse,
}

impl<'a> Twin<'a> {
    pub(crate) fn new(cluster: &'a Cluster, side: Side) -> Self {
        // If the policy's classes preempted, it would ask for differences that hang on the scheduler's luck.
        for (name, value) in [(URGENT, 2000), ("critical", 1000), ("standard", 10)] {
            let preempts = if name == URGENT { "PreemptLowerPriority" } else { "Never" };
            let class = json!({"metadata": {"name": name}, "value": value, "preemptionPolicy": preempts});
            cluster.create(merged(class, "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}")).ok();
        }
        for (app, _, node) in APPS {
            cluster.apply_all(&include_str!("twin/volume.yaml").replace("APP", app).replace("NODE", node));
            let is_bound = || cluster.get("PersistentVolumeClaim", app).ok()["status"]["phase"] == "Bound";
            wait_until("the claim is bound", is_bound);
        }
        Self {
            cluster,
            neighbours: cluster.namespace(neighbour::NAMESPACE),
            side,
            pulse: Pulse::start(cluster),
        }
    }

    /// Writes a workload in the way that the operation says.
    pub(crate) fn write(&self, operation: &Operation, workload: &Workload) -> Reply {
        match operation {
            Operation::Scale(name, replicas) => {
                self.patch(workload.kind(), &format!("{name}/scale"), json!({"spec": {"replicas": replicas}}))
            }
            Operation::Restore(_) => self.restore(workload),
            _ => self.apply(workload.manifest(self.side)),
        }
    }

    pub(crate) fn add(&self, node: Name, machine: Machine, labels: &Value) {
        self.create(merged(node_of(node, machine), json!({"metadata": {"labels": labels}}))).ok();
        // An earlier node of this name may have been lost.
        self.kubelet().revive(node);
    }

    /// Does what an operation does to the pods and nodes that there are.
    pub(crate) fn disturb(&self, operation: &Operation) {
        let set_unschedulable =
            |name, is: bool| self.patch("Node", name, json!({"spec": {"unschedulable": is}})).ok();
        match *operation {
            Operation::Remove(name) => self.remove(|workload| workload == name),
            Operation::DeletePod(name, number) | Operation::StopGate(name, number) => {
                self.running_pod(name, number).inspect(|pod| self.evict(pod));
            }
            Operation::FailPod(name, number) => {
                self.running_pod(name, number).inspect(|pod| self.kubelet().fail(pod));
            }
            Operation::DeleteNode(name) => {
                self.delete("Node", name).ok();
                self.move_out(|node| node == name);
                self.pods_on(name).for_each(|pod| self.discard("Pod", &pod));
            }
            Operation::LoseNode(name) => {
                self.kubelet().silence(name);
                self.move_out(|node| node == name);
                self.pods_on(name).for_each(|pod| self.discard("Pod", &pod));
            }
            Operation::RecoverNode(name) => self.kubelet().revive(name),
            Operation::MoveOut(name) => self.move_out(|node| node == name),
            Operation::Drain(name) => {
                set_unschedulable(name, true);
                self.move_out(|node| node == name);
                self.pods_on(name).for_each(|pod| self.evict(&pod));
            }
            Operation::Undrain(name) => drop(set_unschedulable(name, false)),
            _ => {}
        }
    }

    /// Waits until the controllers, the scheduler and the kubelet have nothing left to do, or are stuck.
    pub(crate) fn settle(&self) -> State {
        let began = Instant::now();
        loop {
            let is_restless = began.elapsed() > STUCK * 3;
            if self.pulse.changes_within(QUIET) && !is_restless {
                continue;
            }
            let (asked, state) = (Instant::now(), State::read(self));
            let changed = self.pulse.last_change().max(began);
            if (changed < asked && state.is_settled()) || changed.elapsed() > STUCK || is_restless {
                return state;
            }
        }
    }

    /// Removes the chosen workloads at once, with all that they made.
    pub(crate) fn remove(&self, is_chosen: impl Fn(&str) -> bool) {
        wait_until("the workloads are gone", || {
            let state = State::read(self);
            let mut chosen =
                state.owners_first().filter(|(_, object)| is_chosen(workload_of(object))).peekable();
            let is_gone = chosen.peek().is_none();
            chosen.for_each(|(kind, object)| self.discard(kind, object));
            is_gone
        });
    }

    pub(crate) fn move_in(&self, neighbour: &Value) {
        self.neighbours.create(neighbour).ok();
    }

    /// Removes the other namespace's pods from the chosen nodes.
    pub(crate) fn move_out(&self, is_chosen: impl Fn(&str) -> bool) {
        for pod in self.neighbours.pods("").iter().filter(|pod| is_chosen(text(pod, "/spec/nodeName"))) {
            assert_gone(self.neighbours.delete("Pod", text(pod, "/metadata/name")));
        }
    }

    pub(crate) fn pods_on(&self, node: &str) -> impl Iterator<Item = Value> {
        self.pods("")
            .into_iter()
            .filter(move |pod| pod["spec"]["nodeName"] == node && pod["status"]["phase"] != "Failed")
    }

    /// Twins that have their pods on the same nodes pick the same one.
    fn running_pod(&self, workload: &str, number: usize) -> Option<Value> {
        let mut pods = self.pods("");
        pods.retain(|pod| workload_of(pod) == workload && pod["status"]["phase"] == "Running");
        pods.sort_by_key(|pod| (text(pod, "/spec/nodeName").to_owned(), image_of(pod).to_owned()));
        pods.get(number.checked_rem(pods.len())?).cloned()
    }

    fn evict(&self, pod: &Value) {
        let path = format!("/api/v1/namespaces/default/pods/{}", text(pod, "/metadata/name"));
        assert_gone(self.request("DELETE", &path, "application/json", &Value::Null));
    }

    pub(crate) fn discard(&self, kind: &str, object: &Value) {
        assert_gone(self.delete(kind, text(object, "/metadata/name")));
    }
}

impl Deref for Twin<'_> {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        self.cluster
    }
}

/// A controller may have been quicker.
fn assert_gone(reply: Reply) {
    if reply.status != 404 {
        reply.ok();
    }
}

fn node_of(name: Name, machine: Machine) -> Value {
    let site = if name < "c" { "home" } else { "cloud" };
    let difference = match machine {
        Machine::Large => "{}",
        Machine::Small => "status: {capacity: {cpu: '2'}, allocatable: {cpu: '2'}}",
        Machine::Tainted => "spec: {taints: [{key: special, effect: NoSchedule}]}",
    };
    merged(node(name, &[("site", site)]), difference)
}
