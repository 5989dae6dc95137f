//! What the drain of some nodes would cost each workload.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use placegate_model::objects::RunningPod;
use placegate_offline::Observer;
use rayon::prelude::*;
use serde::Serialize;

use super::outcome::{Outcome, PodRow};
use super::plan::{Plan, Played};
use crate::fleet::{Fleet, Group, is_on_a_live_node};

/// Workloads, as `namespace/Kind/name`. One stands under each outcome that some pod of it has.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Loss {
    /// Those that serve now, and would be left with no ready pod.
    pub down: BTreeSet<String>,
    pub blocked: BTreeSet<String>,
    pub lost: BTreeSet<String>,
    pub stranded: BTreeSet<String>,
    pub no_room: BTreeSet<String>,
    pub moves: BTreeSet<String>,
}

impl Loss {
    /// Orders the dearest first.
    pub(crate) fn rank(&self) -> Reverse<[usize; 4]> {
        Reverse([
            self.down.len(),
            self.lost.len() + self.stranded.len() + self.no_room.len(),
            self.blocked.len(),
            self.moves.len(),
        ])
    }
}

/// Drains each set of nodes from the cluster as it is, and adds what `more` makes of that. Only the workloads of `groups`
/// are reported.
pub(crate) fn of_each<T: Send>(
    fleet: &Fleet,
    groups: &[Group],
    sets: &[BTreeSet<&str>],
    more: impl Fn(&Plan, &Played) -> T + Sync,
) -> anyhow::Result<Vec<(Loss, Vec<PodRow>, T)>> {
    let facts = fleet.batch.inventory.facts();
    let ready: HashMap<_, _> =
        groups.iter().map(|group| (group.title(), group.ready(facts.nodes()))).collect();
    let progress = fleet.observer().begin("draining on paper", Some(sets.len()));
    let of_one = |nodes: &BTreeSet<&str>| {
        let title = |pod: &PodRow| format!("{}/{}", pod.namespace, pod.workload);
        let plan = Plan::of(fleet, nodes)?;
        let played = plan.play(None, Observer::default());
        let (more, mut pods) = (more(&plan, &played), played.pods);
        pods.retain(|pod| ready.contains_key(&title(pod)));
        let (mut loss, mut stopped) = (Loss::default(), HashMap::<_, usize>::new());
        for pod in &pods {
            let list = match pod.outcome {
                Outcome::Blocked => &mut loss.blocked,
                Outcome::Lost => &mut loss.lost,
                Outcome::Stranded => &mut loss.stranded,
                Outcome::NoRoom => &mut loss.no_room,
                Outcome::Moves => &mut loss.moves,
            };
            list.insert(title(pod));
            let running = facts.get::<RunningPod>(&pod.namespace, &pod.name);
            let serves =
                running.is_some_and(|running| running.is_ready && is_on_a_live_node(facts.nodes(), running));
            if serves && !matches!(pod.outcome, Outcome::Blocked | Outcome::Moves) {
                *stopped.entry(title(pod)).or_default() += 1;
            }
        }
        loss.down = stopped
            .into_iter()
            .filter(|(title, count)| ready[title] <= *count)
            .map(|(title, _)| title)
            .collect();
        progress.ended();
        Ok((loss, pods, more))
    };
    sets.par_iter().map(of_one).collect()
}
