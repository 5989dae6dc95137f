//! What an operator does to a cluster on an ordinary day.

use crate::neighbour::Neighbour;
use crate::workload::{Revision, Workload};
use crate::world::Machine;

/// The name of a node or a workload.
pub(crate) type Name = &'static str;

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    Apply(Workload),
    Roll(Name, Revision),
    Undo(Name),
    Scale(Name, u32),
    /// Runs one pod of a new revision beside a workload, as a Deployment of its own.
    Canary(Name, Revision),
    Remove(Name),
    Park(Name),
    Unpark(Name),
    /// Loses a workload's objects, and creates them again as a backup tool does.
    Restore(Name),
    /// The number picks among its pods.
    DeletePod(Name, usize),
    FailPod(Name, usize),
    /// Deletes a pod while the gate is down.
    StopGate(Name, usize),

    /// A pod of another namespace comes to a node.
    MoveIn(Name, Neighbour),
    /// All such pods leave the node.
    MoveOut(Name),

    AddNode(Name, Machine),
    DeleteNode(Name),
    /// The node goes silent, and its pods are given up.
    LoseNode(Name),
    RecoverNode(Name),
    /// `kubectl drain`.
    Drain(Name),
    /// `kubectl uncordon`.
    Undrain(Name),
    /// `placegate cordon`.
    Cordon(Name),
    /// `placegate uncordon`.
    Uncordon(Name),

    MoveDataset(Name),
    /// Pins a workload to a node, in place of any other pin.
    Pin(Name, Name),
    Unpin,
    /// Turns the policy's priority classes on or off.
    Prioritise(bool),
    /// Chooses between the modes `enforce` and `warn`.
    Enforce(bool),
}
