//! What is known of the cluster. A copy is cheap, so a reader keeps one state while a writer makes the next.

mod applications;
mod indexes;
mod node_index;
mod queries;
mod queue_totals;
mod services;
mod sorted;
mod store;
mod table;
mod usage;
mod yunikorn;

pub use applications::ApplicationRecord;
pub use node_index::{NodeGroup, NodeGroups, NodeIndex};
pub use queries::NamedPod;
pub use queue_totals::Account;
pub use store::Facts;
pub use table::Coverage;
pub use usage::{NamespaceUsage, Usage};
