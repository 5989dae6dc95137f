//! kube-scheduler's filter plugins, a file for each. Those that look only at the node make up a [`Demand`]. The others
//! prepare once for a pod in some state, and then answer for each node.

pub(super) mod devices;
pub(super) mod node_affinity;
mod pod_affinity;
pub(super) mod resources;
pub(super) mod taints;
pub(super) mod topology_spread;
pub(super) mod volume_binding;
mod volume_limits;

use placegate_k8s::HostPort;
use placegate_model::objects::Node;

use self::devices::Devices;
use self::pod_affinity::PodAffinity;
use self::topology_spread::TopologySpread;
use self::volume_binding::{WaitingClaim, waiting_claims};
use self::volume_limits::VolumeLimits;
use super::demand::Demand;
use super::obstacle::Obstacle;
use super::state::{Resident, State, Staying};

pub(crate) struct Filters<'d, 'a> {
    demand: &'d Demand<'a>,
    pub(super) state: &'d State<'a>,
    ports: Vec<HostPort>,
    waiting_claims: Vec<WaitingClaim<'a>>,
    pod_affinity: PodAffinity<'a>,
    pub(super) spread: TopologySpread<'a>,
    pub(super) volume_limits: Option<VolumeLimits<'a>>,
    pub(super) devices: Option<Devices<'a>>,
}

impl<'d, 'a> Filters<'d, 'a> {
    pub(crate) fn all(demand: &'d Demand<'a>, state: &'d State<'a>) -> Self {
        let filters = Self {
            pod_affinity: PodAffinity::prepare(demand, state),
            spread: TopologySpread::prepare(demand, state),
            ..Self::within_a_node(demand, state)
        };
        filters.with_volume_limits().with_devices()
    }

    /// Those that read little besides the node's own pods, and no driver's objects.
    pub(crate) fn within_a_node(demand: &'d Demand<'a>, state: &'d State<'a>) -> Self {
        Self {
            ports: demand.pods.pod.spec.host_ports().into_iter().map(|(port, _)| port).collect(),
            waiting_claims: waiting_claims(demand.context.view.quiet(), demand.pods),
            ..Self::of_size(demand, state)
        }
    }

    pub(super) fn of_size(demand: &'d Demand<'a>, state: &'d State<'a>) -> Self {
        let (ports, waiting_claims, pod_affinity, spread) = Default::default();
        Self {
            demand,
            state,
            ports,
            waiting_claims,
            pod_affinity,
            spread,
            volume_limits: None,
            devices: None,
        }
    }

    /// While no pod runs that its affinity asks for, one may be about to start anywhere.
    pub(super) fn expecting_companions(mut self) -> Self {
        self.pod_affinity.expect_companions();
        self
    }

    pub(super) fn with_volume_limits(self) -> Self {
        Self { volume_limits: VolumeLimits::prepare(self.demand), ..self }
    }

    pub(super) fn with_devices(self) -> Self {
        Self { devices: Devices::prepare(self.demand, self.state), ..self }
    }

    /// What keeps one such pod off an eligible node, once it has preempted those below `least_priority` but for `spared`.
    pub(crate) fn obstacle(
        &self,
        node: &Node,
        least_priority: i32,
        spared: &[Resident<'a>],
    ) -> Option<Obstacle<'a>> {
        let staying = self.staying(node, least_priority, spared);
        self.copies(node, staying, 1).err().or_else(|| self.spread.obstacle(node, staying, |_| true))
    }

    /// The scheduler first takes all lower pods away. If the pod's only companion is among them, it preempts none.
    pub(super) fn staying<'s>(
        &'s self,
        node: &'s Node,
        least_priority: i32,
        spared: &'s [Resident<'a>],
    ) -> Staying<'s, 'a> {
        let above = Staying { state: self.state, node: &node.name, least_priority, spared: &[] };
        if self.pod_affinity.loses_its_companion(node, above) {
            Staying { least_priority: i32::MIN, ..above }
        } else {
            Staying { spared, ..above }
        }
    }

    /// The devices that one such pod would get there.
    pub(crate) fn devices_on(&self, node: &Node) -> Vec<String> {
        self.devices.as_ref().map(|devices| devices.for_one_pod(node, self.state)).unwrap_or_default()
    }

    /// The topology key over which its affinity finds no pod near the node.
    pub(crate) fn missing_companion(&self, node: &Node) -> Option<&'a str> {
        self.pod_affinity.missing_companion(node)
    }

    /// Whether answering for a node means going through its pods.
    pub(super) fn reads_residents(&self) -> bool {
        !self.ports.is_empty() || self.volume_limits.is_some()
    }

    /// How many such pods the node has room for, up to `most`, their terms on each other aside; or why it has none.
    /// The filters have the scheduler's order, so that both name the same obstacle.
    pub(super) fn copies(
        &self,
        node: &Node,
        staying: Staying<'_, 'a>,
        most: u32,
    ) -> Result<u32, Obstacle<'a>> {
        self.held_port(staying).map_or(Ok(()), Err)?;
        let mut copies = resources::copies(self.demand.requests(), node, staying.amounts())?.min(most);
        if let Some(limits) = &self.volume_limits {
            copies = copies.min(limits.copies(node, staying)?);
        }
        if let Some(waiting) = self.waiting_claims.iter().find(|waiting| !waiting.can_bind_on(node)) {
            return Err(Obstacle::NoVolume { claim: waiting.name });
        }
        if let Some(obstacle) = self.pod_affinity.obstacle(node, staying) {
            return Err(self.spread.obstacle(node, staying, |_| true).unwrap_or(obstacle));
        }
        self.spread.obstacle(node, staying, |counts_itself| !counts_itself).map_or(Ok(()), Err)?;
        self.devices.as_ref().map_or(Ok(copies), |devices| devices.copies(node, staying, copies))
    }

    /// `NodePorts`.
    fn held_port(&self, staying: Staying<'_, 'a>) -> Option<Obstacle<'a>> {
        self.ports.iter().find_map(|port| {
            let holder = staying
                .residents()
                .find(|other| other.pod.host_ports.iter().any(|held| held.clashes_with(port)))?;
            Some(Obstacle::HostPort { port: port.port, holder })
        })
    }
}
