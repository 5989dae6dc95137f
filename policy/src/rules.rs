//! The rules, one module each.

mod acme;
pub(crate) mod case;
pub(crate) mod cron;
mod device_shortage;
mod parked;
mod placement;
mod priority;
mod queue;
mod revision_scope;
mod rollout;
pub(crate) mod rule;
mod soft_placement;
mod start_deadline;
mod startup;
pub(crate) mod stranded_workloads;

pub use self::queue::{Misplaced, QueueUse};
pub(crate) use self::queue::{misplaced_pods, of_its_guarantee, queue_causes, queue_loads, queues_in_use};
use crate::findings::RuleName;
use crate::rules::rule::Rule;

impl RuleName {
    pub(crate) fn rule(self) -> &'static dyn Rule {
        match self {
            Self::Queue => &queue::Queue,
            Self::RevisionScope => &revision_scope::RevisionScope,
            Self::StartDeadline => &start_deadline::StartDeadline,
            Self::Priority => &priority::Priority,
            Self::Acme => &acme::Acme,
            Self::Placement => &placement::Placement,
            Self::Rollout => &rollout::Rollout,
            Self::Parked => &parked::Parked,
            Self::SoftPlacement => &soft_placement::SoftPlacement,
            Self::Startup => &startup::Startup,
        }
    }
}
