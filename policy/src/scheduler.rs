//! The one model of kube-scheduler. Every rule and command that asks where pods can go asks here.
//!
//! A [`Demand`] is what a pod asks of a node, and says which nodes could ever take it. [`room_when_empty`] counts what those hold
//! when they are empty, and only that may refuse. [`place`] counts what they hold in some other [`Scenario`], by putting
//! the [`Filters`] to each node of a [`State`].

mod capacity;
mod cluster_defaults;
mod constraint;
mod contradiction;
mod demand;
mod elastic;
mod filters;
pub(crate) mod host_paths;
mod inventory;
mod limits;
mod obstacle;
mod pins;
mod place;
pub(crate) mod plan;
pub(crate) mod platform;
pub(crate) mod preempt;
mod state;

pub(crate) use capacity::{PodsPerNode, fit_together, room_beside, room_when_empty, scarcest};
pub(crate) use constraint::{Constraint, Test};
pub(crate) use demand::Demand;
pub(crate) use elastic::{Growth, growth};
pub(crate) use filters::Filters;
pub(crate) use filters::devices::claims_of;
pub(crate) use filters::node_affinity::matches_term;
pub(crate) use filters::resources::offer;
pub(crate) use filters::volume_binding::{claim_name, class_of, of_volume, single_attachment};
pub(crate) use inventory::{is_inventory_open, nodes_and_pools};
pub(crate) use limits::{Limit, Revisions};
pub(crate) use obstacle::{Obstacle, Shortfall};
pub use pins::PinState;
pub(crate) use pins::{PIN_REASON_ANNOTATION, Pins};
pub(crate) use place::{OwnPods, Placement, Scenario, place};
pub(crate) use state::{Resident, State};
