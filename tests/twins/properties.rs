//! What must hold after each step. The plain twin is the judge.

mod why;

use std::time::{Duration, Instant};

use crate::operation::{Name, Operation};
use crate::twin::{State, image_of};
use crate::twins::{Refusal, Step, Twins};
use crate::workload::{Apart, Trait, app_of};

/// It gives its evidence when it is broken. It may try things in the plain twin, if it then [realigns](Twins::realign) it.
type Property = fn(&mut Twins, &Step) -> Result<(), String>;

/// In this order, since the later ones disturb the twins.
const PROPERTIES: &[(&str, Property)] = &[
    ("no harm: a volume has no more writers", no_more_writers),
    ("a drain goes as plan-drain said", drain_goes_as_planned),
    ("silence means it runs", silence_means_it_runs),
    ("a refusal is proven", refusal_is_proven),
    ("no harm: what runs without the gate runs with it, as soon", runs_as_soon),
    ("why names the scheduler's obstacle", why::names_the_obstacle),
];

/// Each says that a pod will wait, or that what it may wait for was not checked.
const ALARMS: [&str; 7] = [
    "E_PLACEMENT_UNSATISFIABLE",
    "W_PLACEMENT_UNAVAILABLE",
    "W_NO_ROOM_NOW",
    "W_NEIGHBOUR_CONFLICT",
    "W_CLAIM_UNUSABLE",
    "placement: a missing ",
    "placement: whether pods that wait",
];

/// Enough for a retry by the scheduler, which is cheaper to wait for than to look into.
const MOMENT: Duration = Duration::from_millis(1200);
/// How often the gated twin may move on, and still be behind.
const ROUNDS: usize = 6;

pub(crate) struct Failure {
    pub(crate) property: &'static str,
    pub(crate) evidence: String,
}

pub(crate) fn check(twins: &mut Twins, step: &Step) -> Result<(), Failure> {
    PROPERTIES.iter().try_for_each(|(property, holds)| {
        holds(twins, step).map_err(|evidence| Failure { property, evidence })
    })
}

/// Only where the author keeps pods apart. Elsewhere the count hangs on timing, and on the scheduler's luck.
fn no_more_writers(twins: &mut Twins, _: &Step) -> Result<(), String> {
    let [plain, gated] = [&twins.plain, &twins.gated].map(|twin| twin.pulse.take_most_on_a_node());
    let workloads = twins.world.workloads.values();
    let guarded =
        workloads.filter(|it| it.storage.is_some() && matches!(it.apart, Some(Apart::App | Apart::Tier)));
    for app in guarded.map(|workload| app_of(workload.name)) {
        let [without, with] = [&plain, &gated].map(|most| most.get(app).copied().unwrap_or(1));
        if with > without {
            return Err(format!(
                "{with} pods of {app} ran on one volume behind the gate, and {without} without it"
            ));
        }
    }
    Ok(())
}

/// Each workload loses as many pods as the plan says, or as it says that it may.
fn drain_goes_as_planned(twins: &mut Twins, step: &Step) -> Result<(), String> {
    let Some(plan) = &step.forecast else { return Ok(()) };
    let [pods, uncertain] = ["pods", "uncertain"].map(|list| plan[list].as_array().expect("a list"));
    let is_as_planned = |after: &State| {
        twins.world.workloads.values().all(|workload| {
            let title = format!("{}/{}", workload.kind(), workload.name);
            let Some(lost) = step.before.placed(workload.name).checked_sub(after.placed(workload.name))
            else {
                return false;
            };
            match uncertain.iter().find(|one| one["workload"] == title) {
                Some(one) => (one["least"].as_u64()..=one["most"].as_u64()).contains(&Some(lost as u64)),
                None => {
                    lost == pods
                        .iter()
                        .filter(|pod| pod["workload"] == title && pod["outcome"] != "moves")
                        .count()
                }
            }
        })
    };
    if let Some(after) = stays(twins, step, |state| !is_as_planned(state)) {
        let (before, after) = (step.before.layout(), after.layout());
        return Err(format!("From {before}, the drain led to {after}. The plan was {plan:#}"));
    }
    let own = || pods.iter().filter(|pod| pod["namespace"] == "default");
    if own().next().is_some() {
        let is_costly = own().any(|pod| pod["outcome"] != "moves");
        twins.tally.drains[if uncertain.is_empty() { usize::from(is_costly) } else { 2 }] += 1;
    }
    Ok(())
}

/// A pod that a write makes, and that stays Pending, was foretold in the answer to that write.
fn silence_means_it_runs(twins: &mut Twins, step: &Step) -> Result<(), String> {
    let Some((name, told)) = step.written.as_ref().filter(|_| step.refusal.is_none()) else { return Ok(()) };
    let workload = &twins.world.workloads[name];
    // Such a rollout stops halfway, with old pods in the room that the new ones would have had.
    if !workload.revision.turns_ready {
        return Ok(());
    }
    let waits =
        |state: &State| state.pending().any(|pod| image_of(pod) == workload.image() && !step.before.has(pod));
    let is_rolled_out = step.before.placed(name) > step.before.progress(workload).current_and_placed;
    let mut alarms = ALARMS.into_iter().chain(is_rolled_out.then_some("W_ROLLOUT_STALLS"));
    if alarms.any(|alarm| told.iter().any(|line| line.contains(alarm))) {
        twins.tally.foretold += usize::from(waits(&step.gated));
    } else if let Some(after) = stays(twins, step, waits) {
        let (before, layout) = (step.before.layout(), after.layout());
        return Err(format!(
            "From {before}, the gate said {told:?}, and it led to {layout}{}",
            after.waiting(name)
        ));
    } else {
        twins.tally.silent += 1;
    }
    Ok(())
}

/// The state in which the gated twin comes to rest, if it is wrong there and all the way from the step's own.
fn stays(twins: &Twins, step: &Step, is_wrong: impl Fn(&State) -> bool) -> Option<State> {
    is_wrong(&step.gated).then_some(())?;
    let mut state = twins.gated.settle();
    for _ in 0..ROUNDS {
        is_wrong(&state).then_some(())?;
        let Some(later) = moves_on(twins, &state, step.patience) else { break };
        state = later;
    }
    Some(state).filter(is_wrong)
}

/// The draw asks for nothing that its policy forbids, so only `placement` has cause to refuse.
fn refusal_is_proven(twins: &mut Twins, step: &Step) -> Result<(), String> {
    let Some(Refusal { message, wanted, workload }) = &step.refusal else { return Ok(()) };
    let Some(name) = workload else {
        return if wanted.policy_names_a_missing_node() {
            Ok(())
        } else {
            Err(format!("The policy was refused: {message}"))
        };
    };
    if !message.contains("E_PLACEMENT_UNSATISFIABLE") || matches!(step.operation, Operation::Park(_)) {
        return Err(format!("Only the gated twin refused it: {message}"));
    }
    // A workload that is stopped is judged as if it ran.
    let mut trial = wanted.workloads[name].clone();
    trial.traits.retain(|it| *it != Trait::Parked);
    trial.replicas = trial.replicas.max(1);

    twins.realign(&step.gated);
    twins.plain.move_out(|_| true);
    twins.steer_by_hand(wanted);
    twins.plain.write(&Operation::Apply(trial.clone()), &trial).ok();
    let outcome = twins.plain.settle();
    if outcome.progress(&trial).current_and_placed >= trial.replicas as usize {
        return Err(format!("{message}\nWithout the gate, all its pods have a node: {}", outcome.layout()));
    }
    twins.realign(&step.gated);
    Ok(())
}

/// The twins' schedulers and controllers make different random choices, so being behind proves nothing yet. It is
/// harm if the plain twin, given the very same pods on the same nodes, gets further, while the gated one stands still.
fn runs_as_soon(twins: &mut Twins, step: &Step) -> Result<(), String> {
    if step.refusal.is_some() || behind(twins, &step.gated, &step.plain).is_none() {
        return Ok(());
    }
    twins.gated.pulse.changes_within(MOMENT);
    let mut gated = twins.gated.settle();
    if behind(twins, &gated, &step.plain).is_none() {
        return Ok(());
    }
    twins.tally.realigned += 1;
    for _ in 0..ROUNDS {
        let plain = twins.realign(&gated);
        let Some(name) = behind(twins, &gated, &plain) else { return Ok(()) };
        let Some(later) = moves_on(twins, &gated, step.patience) else {
            let (with, without) = (gated.layout(), plain.layout());
            return Err(format!(
                "Behind the gate, {name} stays at: {with}{}\nFrom there, the plain twin gets to: {without}",
                gated.waiting(name)
            ));
        };
        gated = later;
        if behind(twins, &gated, &plain).is_none() {
            return Ok(());
        }
    }
    Err(format!("The gated twin keeps changing, and stays behind: {}", gated.layout()))
}

/// A workload that has got less far behind the gate.
fn behind(twins: &Twins, gated: &State, plain: &State) -> Option<Name> {
    let mut workloads = twins.world.workloads.values();
    workloads
        .find(|workload| gated.progress(workload).is_behind(&plain.progress(workload)))
        .map(|workload| workload.name)
}

/// Where the gated twin next settles, if it leaves this state in time.
fn moves_on(twins: &Twins, from: &State, patience: Duration) -> Option<State> {
    let deadline = Instant::now() + patience;
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        if State::read(&twins.gated).layout() != from.layout() {
            return Some(twins.gated.settle());
        }
        if left.is_zero() {
            return None;
        }
        twins.gated.pulse.changes_within(left);
    }
}
