//! Plays the drain: evicts what the budgets allow, places each replacement, and tries again while anything changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use placegate_k8s::items;
use placegate_model::objects::RunningPod;
use placegate_offline::Observer;
use placegate_offline::judge::{Judge, Purpose};
use placegate_policy::{Drain, Fact, Facts, Kind, Landing, first_few};
use placegate_render::Progress;
use rayon::prelude::*;
use serde_json::json;

use super::budgets::Budgets;
use super::evictee::{Evictee, Kin, Name};
use super::outcome::{Outcome, PodRow};
use crate::fleet::Fleet;

struct Play<'a> {
    fleet: &'a Fleet,
    judge: Judge<'a>,
    budgets: Budgets<'a>,
    pods: Vec<Evictee<'a>>,
    positions: BTreeMap<Name<'a>, usize>,
    /// Why each kind of pod got no node, for as long as that must still be true.
    failures: Failures<'a>,
    luck: Option<Rng>,
    is_tight: bool,
}

#[derive(Default)]
struct Failures<'a> {
    until_a_pod_moves: BTreeMap<Kin<'a>, (Outcome, String)>,
    until_a_preemption: BTreeMap<Kin<'a>, (Outcome, String)>,
}

/// One drain, which can be played in several ways.
pub(crate) struct Plan<'a> {
    fleet: &'a Fleet,
    nodes: &'a BTreeSet<&'a str>,
    pub(super) facts: Facts,
    /// The more important first, and numbered pods in the order of their numbers.
    pods: Vec<Evictee<'a>>,
}

pub(crate) struct Played {
    /// The gravest outcome comes first.
    pub(super) pods: Vec<PodRow>,
    /// Whether some pod had few nodes to choose from, or none.
    pub(super) is_tight: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn of(fleet: &'a Fleet, nodes: &'a BTreeSet<&'a str>) -> anyhow::Result<Self> {
        let on_nodes: Vec<_> =
            nodes.iter().flat_map(|node| fleet.batch.inventory.facts().pods_on(node)).collect();
        let evictees =
            on_nodes.into_par_iter().filter_map(|(namespace, name, _)| Evictee::of(fleet, namespace, name));
        let mut pods: Vec<_> = evictees.filter(|pod| !pod.belongs_to_its_node).collect();
        pods.sort_by_key(|pod| (Reverse(pod.pod.priority), pod.name.0, pod.name.1.len(), pod.name.1));
        Ok(Self { fleet, nodes, facts: cordoned(fleet, nodes)?, pods })
    }

    /// With `luck`, the pods come in any order and each takes any of the emptiest nodes. Without it, the very emptiest.
    pub(super) fn play(&self, mut luck: Option<Rng>, observer: Observer) -> Played {
        let (fleet, mut pods) = (self.fleet, self.pods.clone());
        if pods.is_empty() {
            return Played { pods: Vec::new(), is_tight: false };
        }
        let (progress, judge) = (observer.begin("placing pods", None), fleet.batch.judge(Purpose::Audit));
        if let Some(luck) = &mut luck {
            luck.shuffle(&mut pods);
        }
        let positions = pods.iter().enumerate().map(|(position, pod)| (pod.name, position)).collect();
        let (budgets, failures) = (Budgets::new(judge.inventory), Failures::default());
        let mut play = Play { fleet, judge, budgets, pods, positions, failures, luck, is_tight: false };
        judge.gate(&self.facts).drain(self.nodes, |drain| play.run(drain, &*progress));
        let mut pods: Vec<_> = play.pods.into_iter().map(Evictee::into_row).collect();
        pods.sort_by(|a, b| (a.outcome, &a.namespace, &a.name).cmp(&(b.outcome, &b.namespace, &b.name)));
        Played { pods, is_tight: play.is_tight }
    }
}

/// A cordoned node still counts as a domain of a topology spread, so it is tainted and not removed.
fn cordoned(fleet: &Fleet, nodes: &BTreeSet<&str>) -> anyhow::Result<Facts> {
    let mut facts = fleet.batch.inventory.facts().clone();
    for name in nodes {
        let mut node = fleet.node(name)?;
        let cordon = json!({"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"});
        node["spec"]["taints"] = items(&node["spec"]["taints"]).cloned().chain([cordon]).collect();
        facts.insert(Fact::slim(Kind::Node, &node, "")?);
    }
    Ok(facts)
}

impl<'a> Play<'a> {
    /// It ends, since a pod only ever loses its new node to one of a higher priority.
    fn run(&mut self, drain: &mut Drain, progress: &dyn Progress) {
        // kubectl evicts all that it may at once, before any replacement is placed.
        loop {
            let mut has_changed = false;
            for position in 0..self.pods.len() {
                has_changed |= self.try_to_evict(drain, position);
            }
            let mut position = 0;
            while position < self.pods.len() {
                if self.try_to_replace(drain, position) {
                    has_changed = true;
                    progress.ended();
                }
                position += 1;
            }
            if !has_changed {
                return;
            }
        }
    }

    fn try_to_evict(&mut self, drain: &mut Drain, position: usize) -> bool {
        let pod = &mut self.pods[position];
        if pod.outcome != Outcome::Blocked || pod.stays_as_it_is() {
            return false;
        }

        if let Some(refusal) = self.budgets.refusal(pod.name.0, pod.pod).filter(|_| pod.has_started) {
            pod.reason = refusal;
            return false;
        }
        drain.evict(pod.name.0, pod.name.1);
        self.record_deletion(position);
        true
    }

    fn record_deletion(&mut self, position: usize) {
        let pod = &mut self.pods[position];
        self.budgets.count(pod.name.0, pod.pod, -1);
        self.failures.until_a_pod_moves.clear();
        (pod.outcome, pod.reason) = match &pod.successor {
            Ok(_) => (Outcome::NoRoom, String::new()),
            Err(reason) => (Outcome::Lost, reason.clone()),
        };
        pod.to = None;
    }

    fn try_to_replace(&mut self, drain: &mut Drain, position: usize) -> bool {
        let pod = &self.pods[position];
        let (Outcome::NoRoom | Outcome::Stranded, Ok(successor)) = (pod.outcome, &pod.successor) else {
            return false;
        };
        let (kin, Failures { until_a_pod_moves, until_a_preemption }) = (pod.kin(), &self.failures);
        let earlier = until_a_pod_moves.get(&kin).or(until_a_preemption.get(&kin));
        if let Some(failure) = self.awaited(pod).or(earlier.cloned()) {
            (self.pods[position].outcome, self.pods[position].reason) = failure;
            return false;
        }
        let pick = self.luck.as_mut().map_or(0, |luck| luck.usize(..));
        let (outcome, reason, is_final) =
            match drain.replace(&self.judge.stored_request(successor, pod.name.0), pick) {
                Ok(Landing::On { node, is_scarce, preempts }) => {
                    self.is_tight |= is_scarce;
                    self.record_landing(position, node, &preempts);
                    return true;
                }
                Ok(Landing::NoRoom { reason, is_final }) => (Outcome::NoRoom, reason, is_final),
                Ok(Landing::Stranded(reason)) => (Outcome::Stranded, reason, true),
                Err(fault) => (Outcome::Stranded, format!("its template cannot be read: {fault}"), true),
            };
        self.is_tight |= outcome == Outcome::NoRoom;
        let Failures { until_a_pod_moves, until_a_preemption } = &mut self.failures;
        if is_final { until_a_preemption } else { until_a_pod_moves }.insert(kin, (outcome, reason.clone()));
        (self.pods[position].outcome, self.pods[position].reason) = (outcome, reason);
        false
    }

    /// A StatefulSet makes no pod while an earlier one is not ready.
    fn awaited(&self, pod: &Evictee<'a>) -> Option<(Outcome, String)> {
        let (stem, ordinals) = pod.waits_for.clone()?;
        ordinals.map(|ordinal| format!("{stem}-{ordinal}")).find_map(|name| {
            let is_ready =
                self.judge.facts.get::<RunningPod>(pod.name.0, &name).is_some_and(|pod| pod.is_ready);
            let outcome =
                self.positions.get(&(pod.name.0, &*name)).map(|position| self.pods[*position].outcome);
            let failure = outcome.filter(|outcome| matches!(outcome, Outcome::NoRoom | Outcome::Stranded));
            let outcome = failure.or((!is_ready).then_some(Outcome::Stranded))?;
            Some((outcome, format!("its StatefulSet makes it again only once {name} is ready")))
        })
    }

    fn record_landing(&mut self, position: usize, node: &str, victims: &[Name]) {
        let pod = &mut self.pods[position];
        (pod.outcome, pod.to, pod.reason) = (Outcome::Moves, Some(node.to_owned()), String::new());
        if !victims.is_empty() {
            let names: Vec<_> =
                victims.iter().map(|(namespace, name)| format!("{namespace}/{name}")).collect();
            pod.reason = format!("it preempts {}", first_few(&names));
        }
        let by = pod.name;
        self.budgets.count(by.0, pod.pod, 1);
        self.failures.until_a_pod_moves.clear();
        for victim in victims.iter().filter_map(|(namespace, name)| Evictee::of(self.fleet, namespace, name))
        {
            let position = *self.positions.entry(victim.name).or_insert(self.pods.len());
            self.pods.extend((position == self.pods.len()).then_some(victim));
            self.failures.until_a_preemption.clear();
            self.pods[position].preempted_by = Some(by);
            self.record_deletion(position);
        }
    }
}
