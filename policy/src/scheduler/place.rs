//! How many of a workload's pods the nodes take in some scenario. No refusal rests on it.

use placegate_k8s::{HOSTNAME_LABEL, Quantity};
use placegate_model::NodeGroup;
use placegate_model::objects::Node;

use super::capacity::{Counted, Place, PodsPerNode, room_on};
use super::demand::Demand;
use super::filters::devices::Devices;
use super::filters::{Filters, resources};
use super::limits::Limit;
use super::obstacle::Obstacle;
use super::state::State;
use super::{plan, preempt};
use crate::context::Context;
use crate::facts::Work;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scenario {
    /// The nodes are empty, and have only the devices that their drivers publish now.
    Devices,
    /// The nodes are empty, and have only the CSI drivers that run now.
    VolumeDrivers,
    /// The available nodes have their running pods, less those that the pod would preempt.
    Running(OwnPods),
    /// Every known workload runs, and no other pod does.
    Planned,
}

/// What becomes of the pods that the workload has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OwnPods {
    Stay,
    Go,
}

#[derive(Default)]
pub(crate) struct Placement<'a> {
    /// The workload's pods that stay, and as many more as fit.
    pub(crate) pods: u32,
    /// The eligible nodes that take none, by name.
    pub(crate) blocked: Vec<(&'a Node, Obstacle<'a>)>,
    /// Where only size limits the pods: for each node that takes some, the resource that one more lacks, if it is one.
    pub(crate) filled: Vec<Option<Obstacle<'a>>>,
    /// What holds the count down on all the nodes together.
    pub(crate) overall: Option<String>,
    /// The pod's requests for devices: the field of the first, and what they need.
    pub(crate) devices: Option<(String, String)>,
}

impl Placement<'_> {
    /// `: a has 1 cpu free of the 2 asked`, or nothing.
    pub(crate) fn reasons(&self, context: &Context) -> String {
        match &self.overall {
            Some(overall) => format!(": {overall}"),
            None if self.blocked.is_empty() => String::new(),
            None => format!(": {}", Obstacle::listed(context, &self.blocked)),
        }
    }
}

/// Counted no further than `wanted`. `None` if the scenario says nothing of this pod, or the question is too costly.
pub(crate) fn place<'a>(
    demand: &Demand<'a>,
    scenario: Scenario,
    limits: &[Limit<'a>],
    wanted: u32,
) -> Option<Placement<'a>> {
    let (state, running) = state_of(demand, scenario)?;
    let Some(missing) = wanted.checked_sub(running.values().sum()).filter(|missing| *missing > 0) else {
        return Some(Placement { pods: wanted, ..Placement::default() });
    };
    let (filters, least_priority) = match scenario {
        Scenario::Devices => (
            Some(Filters::of_size(demand, &state).with_devices()).filter(|own| own.devices.is_some())?,
            preempt::NONE,
        ),
        Scenario::VolumeDrivers => (
            Some(Filters::of_size(demand, &state).with_volume_limits())
                .filter(|own| own.volume_limits.is_some())?,
            preempt::NONE,
        ),
        Scenario::Running(_) => {
            (Filters::all(demand, &state).expecting_companions(), preempt::threshold(demand)?)
        }
        Scenario::Planned => (Filters::of_size(demand, &state), preempt::threshold(demand)?),
    };
    let counted = filters.spread.counted(least_priority);
    let skips_unavailable = matches!(scenario, Scenario::Running(_));
    let visits_all =
        scenario == Scenario::Devices && filters.devices.as_ref().is_some_and(Devices::may_fail_on_any_node);
    let mut survey = Survey {
        demand,
        filters,
        least_priority,
        skips_unavailable,
        visits_all,
        is_by_size: limits.iter().all(|limit| matches!(limit, Limit::Size)),
        missing,
        places: Vec::new(),
        blocked: Vec::new(),
        filled: Vec::new(),
    };
    let pods =
        if survey.run(&running, &counted, limits)? { wanted } else { survey.count(limits, &counted, wanted) };
    let (devices, mut blocked, filled) = (survey.filters.devices, survey.blocked, survey.filled);
    blocked.sort_unstable_by_key(|(node, _)| &node.name);
    let (overall, devices) = (
        devices.as_ref().and_then(Devices::seen_by_selectors),
        devices.and_then(|devices| devices.requests()),
    );
    let placement = Placement {
        pods,
        blocked,
        filled,
        overall: overall.filter(|_| scenario == Scenario::Devices),
        devices,
    };
    match (scenario == Scenario::Planned).then(|| plan::left_over(demand, least_priority, pods)).flatten() {
        Some((pods, overall)) => Some(Placement { pods, overall: Some(overall), ..placement }),
        None => Some(placement),
    }
}

fn state_of<'a>(demand: &Demand<'a>, scenario: Scenario) -> Option<(State<'a>, PodsPerNode<'a>)> {
    let (view, workload, mut running) = (demand.context.view, demand.pods.workload, PodsPerNode::new());
    let own = match scenario {
        Scenario::Devices | Scenario::VolumeDrivers => return Some((State::empty(view), running)),
        Scenario::Planned => return Some((State::planned(view, view.plan()?), running)),
        Scenario::Running(own) => own,
    };
    view.namespaces_with_pods().next()?;
    let mut state = State::running(view);
    for named @ (.., pod) in view.pods_of(workload.kind, &workload.namespace, &workload.meta.name) {
        match pod.lasting_node() {
            Some(node) if own == OwnPods::Stay => *running.entry(node).or_default() += 1,
            _ => state.put(named, None),
        }
    }
    Some((state, running))
}

/// A walk over the nodes, which goes no further than it must.
struct Survey<'d, 'a> {
    demand: &'d Demand<'a>,
    filters: Filters<'d, 'a>,
    least_priority: i32,
    skips_unavailable: bool,
    visits_all: bool,
    is_by_size: bool,
    /// How many pods need a node.
    missing: u32,
    places: Vec<Place<'a>>,
    blocked: Vec<(&'a Node, Obstacle<'a>)>,
    filled: Vec<Option<Obstacle<'a>>>,
}

impl<'a> Survey<'_, 'a> {
    /// Tells whether it ended early, having found room for pods that mind only what is on their own node.
    fn run(&mut self, running: &PodsPerNode, counted: &[Counted], limits: &[Limit]) -> Option<bool> {
        let is_one_each = limits.iter().any(Limit::is_one_per_node);
        let is_by_node = limits.iter().all(|limit| matches!(limit, Limit::Size) || limit.is_one_per_node())
            && !self.filters.devices.as_ref().is_some_and(Devices::share_a_new_claim);
        let (demand, mut nodes, mut total) = (self.demand, self.demand.nodes.clone(), 0_u32);
        nodes.set_apart(running.keys().chain(counted.iter().flat_map(|(_, pods)| pods.keys())).copied());
        for group in nodes.all() {
            let running = running.get(group.node.name.as_str()).copied().unwrap_or(0);
            let mut rest = Place { running, ..Place::closed(group) };
            if demand.is_eligible(group.node)
                && !(self.skips_unavailable && demand.unavailability(group.node).is_some())
            {
                let (mut members, mut with_room) = (group.members(), 0);
                // Once as many nodes of a group have room as there are pods, its others are taken to be empty.
                while let Some(node) = members.next().filter(|_| self.visits_all || with_room < self.missing)
                {
                    let free = self.visit(node, running)?;
                    let is_unshared = || running == 0 && node.is_named_by(HOSTNAME_LABEL);
                    let sure = if is_one_each { free.min(is_unshared().into()) } else { free };
                    (rest.size, with_room, total) =
                        (rest.size - 1, with_room + free.min(1), total.saturating_add(sure));
                    if is_by_node && !self.visits_all && total >= self.missing {
                        return Some(true);
                    }
                }
                rest = rest.with_free(demand.copies(group.node));
            }
            self.places.extend(Some(rest).filter(|rest| rest.size > 0));
        }
        let pools = demand.pools().filter(|pool| demand.is_eligible(pool.node));
        self.places.extend(pools.map(|pool| Place::closed(pool).with_free(demand.copies(pool.node))));
        Some(false)
    }

    fn count(&self, limits: &[Limit], counted: &[Counted], wanted: u32) -> u32 {
        let mut limits = limits.to_vec();
        if self
            .filters
            .devices
            .as_ref()
            .is_some_and(|devices| devices.share_a_new_claim() && devices.are_local())
        {
            limits.insert(0, Limit::Together { key: HOSTNAME_LABEL, index: 0 });
            let frees = || self.places.iter().map(|place| place.free);
            if frees().any(|free| free >= self.missing)
                && frees().any(|free| (1..self.missing).contains(&free))
            {
                self.demand
                    .context
                    .view
                    .not_checked("which node the shared claim gets; only some have room for all the pods");
            }
        }
        room_on(self.demand, &self.places, &limits, counted, wanted)
    }

    fn visit(&mut self, node: &'a Node, running: u32) -> Option<u32> {
        let filters = &self.filters;
        let steps = 1 + if filters.reads_residents() { filters.state.on(&node.name).count() } else { 0 };
        self.demand.context.view.can_afford(Work::Advice, steps, "whether there is room now").then_some(())?;
        let staying = filters.staying(node, self.least_priority, &[]);
        let copies = filters.copies(node, staying, self.missing);
        let free = *copies.as_ref().unwrap_or(&0);
        if self.is_by_size && (1..self.missing).contains(&free) {
            let (used, requests) = (staying.amounts(), || self.demand.requests());
            let each = |name: &str| {
                requests().find(|(own, _)| *own == name).map_or(Quantity::from_units(1), |(_, asked)| asked)
            };
            self.filled.push(
                resources::copies(requests(), node, |name| used(name) + each(name).times(free.into())).err(),
            );
        }
        // A spread that is full now may open once other domains have had a pod, so the board counts it.
        let obstacle = copies.err().or_else(|| filters.spread.obstacle(node, staying, |_| true));
        self.blocked.extend(obstacle.map(|obstacle| (node, obstacle)));
        self.places.push(Place { running, ..Place::closed(NodeGroup::of(node)).with_free(free) });
        Some(free)
    }
}
