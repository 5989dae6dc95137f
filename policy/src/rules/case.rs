//! One pod set under judgement, with what several rules would otherwise each work out.

use std::cell::OnceCell;

use placegate_k8s::HOSTNAME_LABEL;
use placegate_model::Runs;

use crate::context::{Context, Trigger};
use crate::facts::Traced;
use crate::pods::Pods;
use crate::request::Operation;
use crate::scheduler::{
    Demand, Limit, OwnPods, Pins, Placement, PodsPerNode, Revisions, Scenario, is_inventory_open, place,
};

/// A pod set's pins. They are the same before its pod is patched and after.
pub(crate) type SharedPins = OnceCell<Traced<Pins>>;

pub(crate) struct Case<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) pods: Pods<'a>,
    pins: &'a SharedPins,
    demand: OnceCell<Traced<Demand<'a>>>,
    lack_now: OnceCell<Traced<Option<Placement<'a>>>>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(context: &'a Context<'a>, pods: Pods<'a>, pins: &'a SharedPins) -> Self {
        Self { context, pods, pins, demand: OnceCell::new(), lack_now: OnceCell::new() }
    }

    /// What the operator adds to the pod's node affinity.
    pub(crate) fn pins(&self) -> &'a Pins {
        self.context.view.once(self.pins, || Pins::of(self.context, self.pods))
    }

    /// The pods that must run at once. Zero is checked as one, so that waking a workload is never the first failure.
    pub(crate) fn wanted(&self) -> u32 {
        if self.pods.runs == Runs::InTurn { 1 } else { self.pods.count.max(1) }
    }

    /// Whether a node that an autoscaler adds could help these pods.
    pub(crate) fn may_get_more_nodes(&self) -> bool {
        is_inventory_open(self.context) && !self.pods.is_daemon() && !self.demand().is_tied_to_one_node()
    }

    /// The pods that should have a node now, and the limits on them. A DaemonSet wants one on each available node.
    pub(crate) fn wanted_now(&self) -> (u32, Vec<Limit<'a>>) {
        let (demand, mut limits) = (self.demand(), self.demand().limits_and_size(Revisions::One));
        if self.pods.runs != Runs::OnEachNode {
            return (self.wanted(), limits);
        }
        limits.insert(0, Limit::Apart { key: HOSTNAME_LABEL, index: 0 });
        let available = demand.eligible_groups().filter(|group| demand.unavailability(group.node).is_none());
        (available.map(|group| group.size).sum::<usize>().try_into().unwrap_or(u32::MAX), limits)
    }

    /// The room in a scenario, if it is too little for the pods that should have a node now.
    pub(crate) fn lack_in(&self, scenario: Scenario) -> Option<Placement<'a>> {
        let (wanted, limits) = self.wanted_now();
        place(self.demand(), scenario, &limits, wanted).filter(|room| room.pods < wanted)
    }

    /// The same beside all the running pods. To find a lack takes a walk over every node.
    pub(crate) fn lack_now(&self) -> Option<&Placement<'a>> {
        self.context.view.once(&self.lack_now, || self.lack_in(Scenario::Running(OwnPods::Stay))).as_ref()
    }

    /// Whether warnings about its neighbours and other objects would reach a person, and not repeat an owner's.
    pub(crate) fn is_advised(&self) -> bool {
        let (context, pods) = (self.context, self.pods);
        let is_made_for_another =
            pods.author.by_controller || pods.is_pod() && pods.workload.meta.controller().is_some();
        let is_asked_for = matches!(context.trigger, Trigger::Itself | Trigger::Canary(_))
            || context.trigger == Trigger::Scale && !context.is_trusted();
        is_asked_for && !is_made_for_another && !context.view.is_quiet()
    }

    /// Where the workload's pods run, if the request leaves them there.
    pub(crate) fn running(&self) -> PodsPerNode<'a> {
        let (context, workload) = (self.context, self.pods.workload);
        if context.moves_pods || workload.is_pod() || matches!(context.request.operation, Operation::Create) {
            return PodsPerNode::new();
        }
        context.view.pods_per_node(workload.kind, &workload.namespace, &workload.meta.name)
    }

    /// All that the pod asks of a node.
    pub(crate) fn demand(&self) -> &Demand<'a> {
        self.context.view.once(&self.demand, || Demand::of(self.context, self.pods, self.pins()))
    }
}
