//! kube-scheduler's filters, as they decide on an empty cluster: which nodes could ever take a pod, and how
//! many such pods they have room for.

mod constraint;
mod contradiction;
mod demand;
mod limits;
mod pins;
mod room;
mod volumes;

pub(crate) use constraint::{Constraint, Test, matches_term, offer};
pub(crate) use demand::Demand;
pub(crate) use limits::{Limit, Revisions};
pub use pins::PinState;
pub(crate) use pins::{PIN_REASON_ANNOTATION, Pins};

use crate::context::Context;
use crate::facts::Node;
use crate::policy::Inventory;

/// Every node, and then every pool of the policy.
pub(crate) fn fleet<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Node> + use<'a> {
    context.facts.nodes().iter().chain(&context.policy.pools)
}

/// Whether nodes may appear that neither the facts nor the policy know of.
pub(crate) fn is_inventory_open(context: &Context) -> bool {
    match context.policy.spec.placement.inventory {
        Inventory::Auto => context.facts.shows_node_autoscaler(),
        Inventory::Complete => false,
        Inventory::Open => true,
    }
}

pub(crate) const NO_NODES: &str = "no nodes known; supply them with --facts or --live";
