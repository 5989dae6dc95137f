//! The planned scenario. No pod is given a node, so nothing rests on the scheduler's choices: a DaemonSet takes its share
//! of each node, and a workload that can use only some of another's nodes takes its share of those.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use placegate_k8s::{Quantity, Resources};
use placegate_model::objects::Node;
use placegate_model::{Lifetime, NodeLoad, Plan, PlannedGroup, PlannedPods, Runs, Strategy};

use super::capacity::room_when_empty;
use super::constraint::{Constraint, Test};
use super::demand::Demand;
use super::filters::devices;
use super::filters::resources::{offer, times};
use super::limits::Revisions;
use crate::findings::first_few;
use crate::pods::Pods;

pub(crate) struct Planner<'a> {
    nodes: Vec<&'a Node>,
    plan: Plan,
    /// Pods that ask the same of a node, sizes aside, share a group. `None` if nodes that are yet to come may take them.
    by_constraints: HashMap<String, Option<usize>>,
    /// For each group, the positions of its nodes.
    reaches: Vec<Vec<usize>>,
    daemons: Vec<NodeLoad>,
    /// By group and class: the devices of its nodes.
    published: HashMap<(usize, String), Option<Quantity>>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(nodes: Vec<&'a Node>) -> Self {
        let (plan, by_constraints, reaches, published) = Default::default();
        Self {
            daemons: vec![NodeLoad::default(); nodes.len()],
            nodes,
            plan,
            by_constraints,
            reaches,
            published,
        }
    }

    pub(crate) fn add(&mut self, demand: &Demand) {
        let (view, pods) = (demand.context.view, demand.pods);
        let devices = devices::taken_by_class(view, pods);
        let requests: Resources = demand
            .requests()
            .chain(devices.iter().map(|(name, asked)| (name, *asked)))
            .map(|(name, asked)| (name.to_owned(), asked))
            .collect();
        let Some(priority) = pods.priority(view).filter(|_| !requests.is_empty()) else { return };
        if pods.runs == Runs::OnEachNode {
            let runs_there =
                self.nodes.iter().zip(&mut self.daemons).filter(|(node, _)| demand.is_eligible(node));
            return runs_there
                .filter(|_| is_lasting(pods))
                .for_each(|(_, load)| load.add(priority, &requests, 1));
        }
        let Some(group) = self.group_of(demand) else { return };
        let mut count = least_count(demand);
        for (class, asked) in devices.iter() {
            let nodes = self.reaches[group].iter().map(|position| self.nodes[*position]);
            let published = self
                .published
                .entry((group, class.to_owned()))
                .or_insert_with(|| devices::published(view, class, nodes));
            count *= u32::from(published.is_none_or(|published| asked.times(count.into()) <= published));
        }
        let (namespace, title) = (pods.namespace().to_owned(), pods.workload.title());
        let members = &mut self.plan.groups[group].members;
        self.plan.positions.insert(id_of(pods), (group, members.len()));
        members.push(PlannedPods { namespace, title, count, priority, requests });
    }

    fn group_of(&mut self, demand: &Demand) -> Option<usize> {
        let mut text = String::new();
        for Constraint { test, .. } in &demand.constraints {
            match test {
                Test::Resource(name, _) if name.contains('/') => write!(text, "{name},").ok()?,
                Test::Resource(..) => {}
                other => write!(text, "{other:?},").ok()?,
            }
        }
        let may_suit = |node: &Node| {
            demand.constraints.iter().all(|constraint| match &constraint.test {
                Test::Resource(name, _) => !name.contains('/') || offer(node, name) != Some(Quantity::ZERO),
                _ => constraint.passes(node),
            })
        };
        *self.by_constraints.entry(text).or_insert_with(|| {
            demand.pools().all(|pool| !may_suit(pool.node)).then_some(())?;
            self.reaches
                .push((0..self.nodes.len()).filter(|position| may_suit(self.nodes[*position])).collect());
            self.plan.groups.push(PlannedGroup::default());
            Some(self.reaches.len() - 1)
        })
    }

    /// As if this one had gone on with the other's pods.
    pub(crate) fn append(&mut self, later: Self) {
        let texts: BTreeMap<_, _> =
            later.by_constraints.into_iter().filter_map(|(text, group)| Some((group?, text))).collect();
        let mut places = Vec::new();
        for ((text, reach), group) in texts.into_values().zip(later.reaches).zip(later.plan.groups) {
            let number = *self.by_constraints.entry(text).or_insert_with(|| {
                self.reaches.push(reach);
                self.plan.groups.push(PlannedGroup::default());
                Some(self.reaches.len() - 1)
            });
            places.push(number.map(|number| {
                let members = &mut self.plan.groups[number].members;
                let first = members.len();
                members.extend(group.members);
                (number, first)
            }));
        }
        for (id, (group, position)) in later.plan.positions {
            self.plan.positions.extend(places[group].map(|(group, first)| (id, (group, first + position))));
        }
        for ((group, class), devices) in later.published {
            self.published.extend(places[group].map(|(group, _)| ((group, class), devices)));
        }
        self.daemons.iter_mut().zip(&later.daemons).for_each(|(own, others)| own.merge(others));
    }

    pub(crate) fn finish(mut self) -> Plan {
        let (mut by_first_node, mut own_loads) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (number, (reach, group)) in self.reaches.iter().zip(&self.plan.groups).enumerate() {
            by_first_node.entry(reach.first().copied()).or_default().push(number);
            let mut load = NodeLoad::default();
            group.members.iter().for_each(|pods| load.add(pods.priority, &pods.requests, pods.count));
            own_loads.push(load);
        }
        for (number, (reach, group)) in self.reaches.iter().zip(&mut self.plan.groups).enumerate() {
            let is_within = |other: &usize| {
                self.reaches[*other].iter().all(|position| reach.binary_search(position).is_ok())
            };
            let candidates =
                reach.iter().filter_map(|position| by_first_node.get(&Some(*position))).flatten();
            group.confined = candidates.copied().filter(is_within).collect();
            let loads = group.confined.iter().map(|other| &own_loads[*other]);
            loads
                .chain(reach.iter().map(|position| &self.daemons[*position]))
                .for_each(|load| group.load.merge(load));
            let mut asked = Resources::default();
            group.members.iter().for_each(|pods| asked.raise_to(&pods.requests));
            let total = |name: &str| {
                if let Some(published) = self.published.get(&(number, name.to_owned())) {
                    return *published;
                }
                reach
                    .iter()
                    .try_fold(Quantity::ZERO, |sum, position| Some(sum + offer(self.nodes[*position], name)?))
            };
            group.offered =
                asked.iter().filter_map(|(name, _)| Some((name.to_owned(), total(name)?))).collect();
        }
        let daemons =
            self.nodes.iter().zip(self.daemons).map(|(node, load)| (node.name.clone(), Arc::new(load)));
        Plan { daemons: daemons.collect(), ..self.plan }
    }
}

fn id_of(pods: Pods) -> String {
    [pods.namespace(), &pods.workload.title(), &pods.path].join("/")
}

/// A run can wait for another, and whatever is held back may never start.
fn is_lasting(pods: Pods) -> bool {
    let workload = pods.workload;
    workload.lifetime == Lifetime::Service
        && workload.parked().is_none()
        && workload.hold.is_none()
        && !pods.is_queued_by_kueue()
}

/// The pods that are sure to want a node. Those that the empty nodes cannot hold are a fault of their own, and blame no neighbour.
fn least_count(demand: &Demand) -> u32 {
    let pods = demand.pods;
    let written = match pods.workload.strategy {
        Strategy::Revisions { least, .. } => least,
        _ => pods.least.unwrap_or(pods.count).min(pods.count),
    };
    let scaled = demand
        .context
        .view
        .autoscalers_of(pods.workload)
        .into_iter()
        .map(|autoscaler| autoscaler.min_replicas);
    let count = scaled.fold(written, u32::min);
    let fits = || room_when_empty(demand, &demand.limits_and_size(Revisions::One), count, |_| true) == count;
    if is_lasting(pods) && fits() { count } else { 0 }
}

/// If the others leave the pod's nodes, taken together, room for fewer than `most`: how many, and why.
pub(super) fn left_over(demand: &Demand, least_priority: i32, most: u32) -> Option<(u32, String)> {
    let plan = demand.context.view.plan()?;
    let &(group, position) = plan.positions.get(&id_of(demand.pods))?;
    let (group, own) = (&plan.groups[group], &plan.groups[group].members[position]);
    let counts = |pods: &PlannedPods, name: &str| {
        if pods.priority >= least_priority {
            pods.requests.amount(name).times(pods.count.into())
        } else {
            Quantity::ZERO
        }
    };
    let each = own.requests.iter().filter_map(|(name, &asked)| {
        let (offered, taken) =
            (*group.offered.get(name)?, group.load.amount(name, least_priority).less(counts(own, name)));
        Some((times(name, asked, offered.less(taken)), name, offered, taken))
    });
    let (pods, name, offered, taken) = each.min().filter(|(pods, ..)| *pods < most)?;
    let others = group.confined.iter().flat_map(|other| &plan.groups[*other].members);
    let is_own = |other: &PlannedPods| (&other.namespace, &other.title) == (&own.namespace, &own.title);
    let rivals = others.filter(|other| !is_own(other) && counts(other, name) > Quantity::ZERO);
    let title = |other: &PlannedPods| match other.namespace.as_str() {
        same if same == own.namespace => other.title.clone(),
        namespace => demand.context.mention(namespace, "workload", format!("{} in {namespace}", other.title)),
    };
    let mut seen = HashSet::new();
    let titles: Vec<_> =
        rivals.filter(|other| seen.insert((&other.namespace, &other.title))).take(3).map(title).collect();
    let named = if titles.is_empty() { String::new() } else { format!(", such as {},", first_few(&titles)) };
    let who = if demand.pods.workload.pod_sets.len() > 1 {
        "its other pods and any other workloads"
    } else {
        "other workloads"
    };
    let [offered, taken] = [offered, taken].map(|amount| amount.spelled_for(name));
    Some((pods, format!("{who}{named} need {taken} of the {offered} {name} that its nodes have")))
}
