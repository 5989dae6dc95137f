//! All that a pod asks of a node.

use placegate_k8s::{
    HOSTNAME_LABEL, Labels, NAME_FIELD, NodeSelectorTerm, Operator, Quantity, Requirement, Resources,
    Selector, Taint, Toleration,
};
use placegate_model::objects::{Node, ResourceFlavor};
use placegate_model::{NodeGroup, NodeGroups};

use super::cluster_defaults::{self, AddedSelector};
use super::constraint::{Constraint, Test};
use super::filters::taints::{TOLERATED_ON_GKE, Tolerance};
use super::filters::{resources, volume_binding};
use super::pins::Pins;
use crate::context::Context;
use crate::pods::Pods;

pub(crate) const NODE_AFFINITY: &str =
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";

pub(crate) struct Demand<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) pods: Pods<'a>,
    pub(crate) pins: &'a Pins,
    pub(crate) constraints: Vec<Constraint>,
    /// A node selector that the pod may yet be given. It rules no node out, but others may not count for a spread.
    pub(super) possible_selector: Labels,
    /// The nodes, in groups that the constraints cannot tell apart.
    pub(super) nodes: NodeGroups<'a>,
}

impl<'a> Demand<'a> {
    pub(crate) fn of(context: &'a Context<'a>, pods: Pods<'a>, pins: &'a Pins) -> Self {
        let index = context.view.known_nodes();
        let (constraints, possible_selector) = (Vec::new(), Labels::default());
        let nodes = index.groups_for(std::iter::empty());
        let mut demand = Self { context, pods, pins, constraints, possible_selector, nodes };
        demand.add_node_selection();
        demand.constraints.extend(volume_binding::constraints(context.view, pods));
        demand.add_topology_keys();
        demand.add_taints_and_resources();
        demand.add_kubelet_needs();
        let (possible, own) = (Selector::of_labels(&demand.possible_selector), demand.constraints.iter());
        let pinned = pins.terms.iter().flat_map(|pin| pin.term.requirements());
        let repelling = pods.pod.spec.affinity.anti.required.iter();
        let apart: Vec<_> = repelling.map(|term| Requirement::exists(&term.topology_key)).collect();
        let tested = own.flat_map(Constraint::requirements).chain(pinned).chain(&possible.0).chain(&apart);
        let mut nodes = index.groups_for(tested);
        demand.requests().for_each(|(name, asked)| nodes.split_by_size(name, asked));
        Self { nodes, ..demand }
    }

    pub(crate) fn is_eligible(&self, node: &Node) -> bool {
        self.constraints.iter().all(|constraint| constraint.passes(node))
    }

    /// Every known node, in groups that this demand treats alike, and then every pool.
    pub(crate) fn groups(&self) -> impl Iterator<Item = NodeGroup<'a>> {
        self.nodes.all().chain(self.pools())
    }

    /// Those of the groups that could ever take the pod.
    pub(crate) fn eligible_groups(&self) -> impl Iterator<Item = NodeGroup<'a>> {
        let candidates = self.nodes.meeting(self.requirements()).chain(self.pools());
        candidates.filter(|group| self.is_eligible(group.node))
    }

    /// The nodes, and then the pools, that could ever take the pod. Where names do not matter, the groups are cheaper.
    pub(crate) fn eligible(&self) -> impl Iterator<Item = &'a Node> {
        self.eligible_groups().flat_map(NodeGroup::members)
    }

    /// How many of the nodes that exist could ever take the pod.
    pub(crate) fn eligible_count(&self) -> u32 {
        let nodes = self.eligible_groups().filter(|group| group.node.pool_size.is_none());
        nodes.map(|group| group.size).sum::<usize>().try_into().unwrap_or(u32::MAX)
    }

    /// The eligible nodes that also meet some constraints from elsewhere, such as a volume's.
    pub(crate) fn has_node_for(&self, more: &[Constraint]) -> bool {
        let all = || self.constraints.iter().chain(more);
        let mut nodes = self.context.view.known_nodes().groups_for(all().flat_map(Constraint::requirements));
        all().filter_map(Constraint::request).for_each(|(name, asked)| nodes.split_by_size(name, asked));
        let mut groups = nodes.meeting(all().filter_map(Constraint::certain)).chain(self.pools());
        groups.any(|group| all().all(|constraint| constraint.passes(group.node)))
    }

    /// Whether a node suits the pod once Kueue has added the labels and tolerations of these flavors.
    pub(crate) fn has_node_in(&self, flavors: &[&ResourceFlavor]) -> bool {
        let added = flavors.iter().flat_map(|flavor| &flavor.tolerations);
        let class =
            self.pods.runtime_class(self.context.view).into_iter().flat_map(|class| &class.tolerations);
        let own = self.pods.pod.spec.tolerations.iter().chain(added).chain(class).cloned();
        let of_cluster = self.context.policy.spec.placement.added_tolerations.iter().map(Into::into);
        let tolerance =
            self.tolerance_with(own.chain(of_cluster).collect(), &self.pods.requests(self.context.view));
        let labels =
            flavors.iter().flat_map(|flavor| Selector::of_labels(&flavor.node_labels).0).map(Test::Label);
        let tests = labels.chain([Test::Taints(tolerance)]);
        self.has_node_for(&tests.map(|test| Constraint::new(test, "spec")).collect::<Vec<_>>())
    }

    pub(super) fn pools(&self) -> impl Iterator<Item = NodeGroup<'a>> + use<'a> {
        self.context.policy.pools.iter().map(NodeGroup::of)
    }

    /// What the pod takes of a node's allocatable.
    pub(crate) fn requests(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.constraints.iter().filter_map(Constraint::request)
    }

    /// How many such pods the node holds when it is empty.
    pub(crate) fn copies(&self, node: &Node) -> u32 {
        resources::copies(self.requests(), node, |_| Quantity::ZERO).unwrap_or(0)
    }

    /// Whether the pod names one node, whatever nodes there are.
    pub(crate) fn is_tied_to_one_node(&self) -> bool {
        let names_one = |requirement: &Requirement| {
            [NAME_FIELD, HOSTNAME_LABEL].contains(&requirement.key.as_str())
                && requirement.operator == Operator::In
                && requirement.values.len() == 1
        };
        self.requirements().any(names_one)
    }

    /// Whether two such pods can be on different nodes.
    pub(crate) fn can_part(&self) -> bool {
        !self.joins_on_a_node() && self.eligible().nth(1).is_some()
    }

    /// Whether it must share its node with some other pod.
    pub(crate) fn joins_on_a_node(&self) -> bool {
        self.pods.pod.spec.affinity.pod.required.iter().any(|term| term.topology_key == HOSTNAME_LABEL)
    }

    /// Why a node cannot take the pod for now, whether or not it ever could.
    pub(crate) fn unavailability(&self, node: &Node) -> Option<String> {
        let transient_taint = || self.tolerance()?.blocking(node).find(|taint| taint.is_transient());
        let device = || {
            let is_short = |(name, asked): &(&str, Quantity)| {
                name.contains('/') && node.allocatable.get(name).is_some_and(|now| now < asked)
                    || node.device_capacity.contains(name) && node.allocatable.amount(name) < *asked
            };
            self.requests().find(is_short).map(|(name, _)| name)
        };
        if let Some(cordon) = node.cordon.as_ref().filter(|_| self.pins.is_kept_off(node)) {
            Some(format!("is cordoned for new workloads ({:?})", cordon.reason))
        } else if node.unschedulable && !self.may_enter_cordoned(node) {
            Some(if node.not_ready { "is cordoned and NotReady" } else { "is cordoned" }.to_owned())
        } else if node.not_ready {
            Some("is NotReady".to_owned())
        } else if let Some(taint) = transient_taint() {
            Some(format!("has the temporary taint {taint}"))
        } else {
            device().map(|name| format!("has too few {name} allocatable for now"))
        }
    }

    /// The requirements that hold whichever alternative term does.
    pub(super) fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.constraints.iter().filter_map(Constraint::certain)
    }

    pub(crate) fn tolerance(&self) -> Option<&Tolerance> {
        self.constraints.iter().find_map(|constraint| match &constraint.test {
            Test::Taints(tolerance) => Some(tolerance),
            _ => None,
        })
    }

    pub(crate) fn skips_scheduler(&self) -> bool {
        !self.pods.pod.spec.node_name.is_empty()
    }

    fn may_enter_cordoned(&self, node: &Node) -> bool {
        let taint = Taint {
            key: "node.kubernetes.io/unschedulable".into(),
            value: String::new(),
            effect: "NoSchedule".into(),
        };
        self.pods.is_daemon() || self.tolerance().is_some_and(|tolerance| tolerance.tolerates(&taint, node))
    }

    fn add_node_selection(&mut self) {
        let spec = &self.pods.set.pod.spec;
        let labels = |labels: &Labels, field| {
            Selector::of_labels(labels)
                .0
                .into_iter()
                .map(move |label| Constraint::new(Test::Label(label), field))
        };
        let mut selection: Vec<_> = labels(&spec.node_selector, "spec.nodeSelector").collect();
        if let Some(class) = self.pods.runtime_class(self.context.view) {
            let source = format!("RuntimeClass {}", spec.runtime_class_name);
            selection.extend(
                labels(&class.node_selector, "spec.runtimeClassName").map(|label| label.because_of(&source)),
            );
        }
        match cluster_defaults::added_selector(self.context, self.pods) {
            AddedSelector::None => {}
            AddedSelector::Perhaps(added) => self.possible_selector = added,
            AddedSelector::Surely(added) => {
                let source = format!("the node selector of namespace {}", self.pods.namespace());
                selection.extend(labels(&added, "spec.nodeSelector").map(|label| label.because_of(&source)));
            }
        }
        if let Some(required) = &spec.affinity.node.required {
            selection.extend(self.node_affinity(&required.node_selector_terms));
        }
        if self.skips_scheduler() {
            let name = Requirement::new(NAME_FIELD, Operator::In, &spec.node_name);
            self.constraints.push(Constraint::new(Test::Name(name), "spec.nodeName"));
        }
        self.constraints.extend(selection.into_iter().map(Constraint::seen_as_node_affinity));
    }

    /// Tells the author's requirements from those that the gate added, so that a finding can name both sides.
    /// A cordon's are left out: they are temporary.
    fn node_affinity(&self, terms: &[NodeSelectorTerm]) -> Vec<Constraint> {
        let mut authored: Vec<_> = terms.iter().filter(|term| !term.is_empty()).cloned().collect();
        if authored.is_empty() {
            return Constraint::of_terms(terms.to_vec(), NODE_AFFINITY);
        }
        let applied =
            self.pins.terms.iter().filter(|pin| authored.iter().all(|term| term.includes(&pin.term)));
        let applied: Vec<_> = applied.collect();
        for term in &mut authored {
            for pin in &applied {
                term.remove_all(&pin.term);
            }
            term.remove_all(&self.pins.cordons);
        }
        let mut constraints = Vec::new();
        if !authored.iter().any(NodeSelectorTerm::is_empty) {
            constraints = Constraint::of_terms(authored, NODE_AFFINITY);
        }
        for pin in applied {
            let parts = Constraint::of_terms(vec![pin.term.clone()], NODE_AFFINITY);
            constraints.extend(parts.into_iter().map(|part| part.because_of(&pin.source)));
        }
        constraints
    }

    /// A node that lacks the key of a hard spread or of a required pod affinity can never satisfy it.
    fn add_topology_keys(&mut self) {
        if self.skips_scheduler() {
            return;
        }
        let spec = &self.pods.set.pod.spec;
        let spreads = spec.topology_spread_constraints.iter().filter(|spread| spread.is_hard());
        let spreads = spreads.map(|spread| (&spread.topology_key, "spec.topologySpreadConstraints"));
        let affinities =
            spec.affinity.pod.required.iter().map(|term| (&term.topology_key, "spec.affinity.podAffinity"));
        for (key, field) in spreads.chain(affinities) {
            self.constraints.push(Constraint::new(Test::Label(Requirement::exists(key)), field));
        }
    }

    fn add_taints_and_resources(&mut self) {
        let (context, pods) = (self.context, self.pods);
        let requests = pods.requests(context.view);
        if let Some(tolerations) = cluster_defaults::tolerations(context, pods) {
            let tolerance = self.tolerance_with(tolerations, &requests);
            self.constraints.push(Constraint::new(Test::Taints(tolerance), "spec.tolerations"));
        }
        let asked = requests.iter().filter(|(_, amount)| amount.thousandths() > 0);
        for (name, amount) in asked.filter(|(name, _)| cluster_defaults::is_from_allocatable(context, name)) {
            self.constraints
                .push(Constraint::new(Test::Resource(name.to_owned(), *amount), "spec.containers"));
        }
    }

    fn tolerance_with(&self, tolerations: Vec<Toleration>, requests: &Resources) -> Tolerance {
        let awaits_admission = cluster_defaults::awaits_admission(self.context, self.pods);
        // The toleration is added even for an amount of zero.
        let devices = requests.iter().filter(|(name, _)| awaits_admission && name.contains('/'));
        let selects = |key: &&str| {
            awaits_admission
                && self.constraints.iter().flat_map(Constraint::requirements).any(|label| label.key == *key)
        };
        Tolerance {
            tolerations,
            devices: devices.map(|(name, _)| name.to_owned()).collect(),
            tolerates_devices: self.context.policy.spec.placement.extended_resource_toleration,
            selected: TOLERATED_ON_GKE.into_iter().filter(selects).collect(),
            skips_scheduler: self.skips_scheduler(),
        }
    }

    fn add_kubelet_needs(&mut self) {
        let spec = &self.pods.set.pod.spec;
        if let Some(os) = spec.os.as_ref().filter(|os| !os.name.is_empty()) {
            let label = Requirement::new("kubernetes.io/os", Operator::In, &os.name);
            self.constraints.push(Constraint::new(Test::Os(label), "spec.os.name"));
        }
        let mut rules = spec.all_containers().flat_map(|container| &container.restart_policy_rules);
        if rules.any(|rule| rule.action == "RestartAllContainers") {
            let feature = Test::Feature("RestartAllContainersOnContainerExits");
            self.constraints.push(Constraint::new(feature, "spec.containers"));
        }
    }
}
