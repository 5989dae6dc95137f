//! `why` of a Pending pod names no obstacle but those that the scheduler names, and at least one.

use std::time::Duration;

use placegate_testbed::text;

use super::{MOMENT, ROUNDS, moves_on};
use crate::twin::{State, image_of};
use crate::twins::{Step, Twins};

/// Words of a cause, and the scheduler's words for that obstacle.
const OBSTACLES: [(&str, &[&str]); 11] = [
    ("cpu free", &["Insufficient cpu"]),
    ("host port", &["free ports"]),
    ("anti-affinity with", &["anti-affinity rules"]),
    ("podAffinity fails", &["match pod affinity rules"]),
    ("affinity asks for", &["match pod affinity rules"]),
    ("break the spread", &["topology spread"]),
    ("is NotReady", &["untolerated taint"]),
    ("is cordoned", &["were unschedulable", "untolerated taint", "node affinity"]),
    ("W_PLACEMENT_UNAVAILABLE", &OF_THE_NODE),
    ("E_PLACEMENT_UNSATISFIABLE", &OF_THE_NODE),
    ("W_CLAIM_UNUSABLE", &["PersistentVolume's node affinity", "VolumeBinding"]),
];
/// What holds of a node even when it is empty.
const OF_THE_NODE: [&str; 7] = [
    "node affinity",
    "NodeAffinity",
    "untolerated taint",
    "were unschedulable",
    "Insufficient cpu",
    "VolumeBinding",
    "no nodes available",
];

pub(super) fn names_the_obstacle(twins: &mut Twins, step: &Step) -> Result<(), String> {
    let mut images: Vec<_> =
        State::read(&twins.gated).pending().map(|pod| image_of(pod).to_owned()).collect();
    images.sort();
    images.dedup();
    for image in images {
        if lasting_disagreement(twins, &image, MOMENT).is_none() {
            continue;
        }
        // The scheduler's verdict may be old, since it looks at a pod again only after a change that could help it.
        for pod in State::read(&twins.gated).pending().filter(|pod| image_of(pod) == image) {
            twins.gated.discard("Pod", pod);
        }
        twins.tally.asked_twice += 1;
        if let Some(evidence) = lasting_disagreement(twins, &image, step.patience) {
            return Err(evidence);
        }
    }
    Ok(())
}

/// A pod that has room waits for the scheduler's next try, and nothing can be said of it.
fn lasting_disagreement(twins: &mut Twins, image: &str, patience: Duration) -> Option<String> {
    let (mut state, mut rounds) = (twins.gated.settle(), 0..ROUNDS);
    loop {
        let found = disagreement(twins, &state, image)?;
        let Some(later) = rounds.next().and_then(|_| moves_on(twins, &state, patience)) else {
            return Some(found);
        };
        state = later;
    }
}

/// About one Pending pod with this image, if there is any.
fn disagreement(twins: &mut Twins, state: &State, image: &str) -> Option<String> {
    let pod = state.pending().find(|pod| image_of(pod) == image)?;
    let (name, verdict) = (text(pod, "/metadata/name"), text(pod, "/status/conditions/0/message"));
    let answer = twins.ask(&["why", &format!("pod/{name}")]);
    // A rollout may have gone on meanwhile.
    if answer.code == Some(2) && !State::read(&twins.gated).has(pod) {
        return None;
    }
    let answer = answer.json();
    let causes = answer["causes"].as_array().into_iter().flatten();
    let said = causes
        .map(|cause| format!("\n  {}: {}", cause["code"], cause["message"]))
        .collect::<Vec<_>>()
        .concat();
    let mut named = OBSTACLES.iter().filter(|(ours, _)| said.contains(ours)).peekable();
    let is_right = named.peek().is_some()
        && !said.contains("the scheduler says")
        && named.all(|(_, theirs)| theirs.iter().any(|words| verdict.contains(words)));
    twins.tally.explained += usize::from(is_right);
    (!is_right).then(|| {
        format!("At {}, the scheduler says of {name}:\n  {verdict}\nand why says:{said}", state.layout())
    })
}
