//! Twin clusters. Ordinary operations, drawn from a seed, are played on two real control planes, one of them behind the
//! gate. The [`properties`] must hold after each. `make test-twins` runs this.
//!
//! | Variable | Means |
//! |---|---|
//! | `SEEDS` | The seeds, as in `7` or `1-20,33` |
//! | `STEPS` | Plays only these steps of a seed, as a failure lists them, and shows the pods after each |
//! | `GATE_BINARY` | Another build of the gate |

mod draw;
mod neighbour;
mod operation;
mod properties;
mod shrink;
mod twin;
mod twins;
mod workload;
mod world;

use std::time::Duration;

use self::operation::Operation;
use self::properties::Failure;
use self::twins::{Planes, Twins};

/// How much later than the plain twin the gated one may get somewhere.
const PATIENCE: Duration = Duration::from_secs(20);
/// Enough while shrinking, since the result is played once more in full.
const SHORT_PATIENCE: Duration = Duration::from_secs(5);
/// What a failure gets to show itself again. One that never does may be the machine's, and is only printed.
const REPLAYS: usize = 2;

/// Operations, each with its place in the seed's draw.
type Sequence = Vec<(usize, Operation)>;

#[test]
fn what_works_without_the_gate_works_with_it() {
    let planes = Planes::start();
    let mut twins = Twins::new(&planes);
    let only = numbers("STEPS");
    twins.is_verbose = only.is_some();
    let (mut played, mut unrepeated, mut failures) = (0, 0, Vec::new());
    for seed in numbers("SEEDS").unwrap_or_else(|| (1..=20).collect()) {
        let mut sequence: Sequence = draw::operations(seed as u64).into_iter().enumerate().collect();
        sequence.retain(|(place, _)| only.as_ref().is_none_or(|only| only.contains(place)));
        let (done, failure) = twins.play(&sequence, PATIENCE);
        played += done.len();
        println!("seed {seed}: {} operations", done.len());
        let Some(failure) = failure else { continue };
        println!("{}", describe(seed, &done, &failure));
        if only.is_some() || (0..REPLAYS).any(|_| recurs(&mut twins, &done, &failure, PATIENCE).is_some()) {
            failures.push((seed, done, failure));
        } else {
            println!("seed {seed}: that did not happen again in {REPLAYS} replays");
            unrepeated += 1;
        }
    }
    println!("{played} operations; {} seeds failed, and {unrepeated} more only once", failures.len());
    println!("{}", twins.tally);
    assert!(!failures.is_empty() || twins.tally.is_enough(), "some property had nothing to check");

    let Some((seed, sequence, failure)) = failures.into_iter().min_by_key(|(_, done, _)| done.len()) else {
        return;
    };
    let (sequence, failure) =
        if only.is_some() { (sequence, failure) } else { shorten(&mut twins, sequence, failure) };
    // A panic would bury the sequence under the logs of ten processes.
    drop(twins);
    drop(planes);
    panic!("{}", describe(seed, &sequence, &failure));
}

/// What a replay played, if it broke the same property.
fn recurs(
    twins: &mut Twins,
    sequence: &Sequence,
    failure: &Failure,
    patience: Duration,
) -> Option<(Sequence, Failure)> {
    let (done, again) = twins.play(sequence, patience);
    Some((done, again.filter(|again| again.property == failure.property)?))
}

fn shorten(twins: &mut Twins, sequence: Sequence, failure: Failure) -> (Sequence, Failure) {
    let shortest =
        shrink::shortest(sequence.clone(), |part| Some(recurs(twins, part, &failure, SHORT_PATIENCE)?.0));
    (0..REPLAYS).find_map(|_| recurs(twins, &shortest, &failure, PATIENCE)).unwrap_or((sequence, failure))
}

fn describe(seed: usize, sequence: &Sequence, failure: &Failure) -> String {
    let steps: Vec<_> =
        sequence.iter().map(|(place, operation)| format!("{place:4}  {operation:?}")).collect();
    let places: Vec<_> = sequence.iter().map(|(place, _)| place.to_string()).collect();
    format!(
        "seed {seed} breaks \"{}\":\n{}\n{}\nTo play it again: make test-twins SEEDS={seed} STEPS={}",
        failure.property,
        steps.join("\n"),
        failure.evidence,
        places.join(",")
    )
}

fn numbers(variable: &str) -> Option<Vec<usize>> {
    let list = std::env::var(variable).ok().filter(|list| !list.is_empty())?;
    let number = |text: &str| {
        text.parse::<usize>().unwrap_or_else(|_| panic!("{variable} is not like 1-20,33: {list}"))
    };
    let ranges = list.split(',').map(|part| part.split_once('-').unwrap_or((part, part)));
    Some(ranges.flat_map(|(first, last)| number(first)..=number(last)).collect())
}
