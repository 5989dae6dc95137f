//! How much the plays had to compare. A draw in which nothing runs would prove nothing.

use std::fmt;

use super::Step;

#[derive(Default)]
pub(crate) struct Tally {
    steps: usize,
    with_a_running_pod: usize,
    with_a_waiting_pod: usize,
    refused: usize,
    pub(crate) realigned: usize,
    /// The drains that went as planned: every pod moved, some did not, or the plan said that some may not.
    pub(crate) drains: [usize; 3],
    /// The writes that got no warning and left no pod waiting, and those whose waiting pod was foretold.
    pub(crate) silent: usize,
    pub(crate) foretold: usize,
    pub(crate) explained: usize,
    pub(crate) asked_twice: usize,
}

impl Tally {
    /// A short run may lack a waiting pod, or a drain of a cluster at rest.
    pub(crate) fn is_enough(&self) -> bool {
        (self.steps < 100 || [self.silent, self.foretold, self.explained].iter().all(|count| *count > 0))
            && (self.steps < 500 || self.drains.iter().sum::<usize>() > 0)
    }

    pub(super) fn count(&mut self, step: &Step) {
        let layout = step.gated.layout();
        self.steps += 1;
        self.with_a_running_pod +=
            usize::from(layout.matches('@').count() > layout.matches("@Pending").count());
        self.with_a_waiting_pod += usize::from(layout.contains("@Pending"));
        self.refused += usize::from(step.refusal.is_some());
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            steps,
            with_a_running_pod,
            with_a_waiting_pod,
            refused,
            realigned,
            drains: [free, costly, uncertain],
            silent,
            foretold,
            explained,
            asked_twice,
        } = self;
        write!(
            f,
            "Of {steps} steps, replays included, {with_a_running_pod} left a pod running and {with_a_waiting_pod} a pod \
             waiting. The gate refused {refused}. The gated twin fell behind {realigned} times. \
             Of the drains that were held against their plans, {free} moved every pod, {costly} did not, and \
             {uncertain} were called uncertain. {silent} writes ran with no warning, and {foretold} left a pod waiting as \
             foretold. `why` agreed with the scheduler {explained} times, and {asked_twice} times the pods were first made anew."
        )
    }
}
