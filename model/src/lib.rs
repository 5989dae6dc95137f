//! What Kubernetes objects are, with no policy and no rule.
//!
//! ```text
//! table ─► Kind ─┬─ adapters ─► Workload { pod sets }
//!                └─ objects ──► Fact ─► Facts
//! ```
//!
//! `table.rs` has one row for each kind. Watches, snapshots, and the chart's RBAC and webhook rules all follow it.

#![allow(missing_docs, reason = "an item has a comment where that says more than its name")]

mod adapter;
mod adapters;
mod chart;
mod cordon;
mod declaration;
mod fact;
mod facts;
mod heading;
mod keep;
mod kind;
mod lookup;
mod node_load;
mod object;
pub mod objects;
mod plan;
mod readers;
mod share;
mod stored;
mod supplies;
mod table;
mod tie;
mod workload;

pub use adapter::Blueprints;
pub use chart::chart_kinds;
pub use cordon::{CORDON_ANNOTATION, CORDON_LABEL, Cordon};
pub use declaration::{Declaration, DeclaredPodSet};
pub use fact::{Fact, FactType};
pub use facts::{
    Account, ApplicationRecord, Coverage, Facts, NamedPod, NamespaceUsage, NodeGroup, NodeGroups, NodeIndex,
    Usage,
};
pub use keep::{LAST_APPLIED, keep_pod_spec};
pub use kind::{Kind, Kinds, Served};
pub use lookup::{Lookup, Target};
pub use node_load::NodeLoad;
pub use object::Watch;
pub use plan::{LazyPlan, Plan, PlannedGroup, PlannedPods};
pub use share::{HEAVIEST_OBJECT, Listing};
pub use stored::{Decoded, StoredWorkload};
pub use supplies::{Keys, Presence, Sort, Supplies};
pub use tie::Tie;
pub use workload::*;
