//! Words a lack of published devices, for the placement rule and the rollout rule.

use super::case::Case;
use crate::findings::counted;
use crate::scheduler::{Limit, Obstacle, Scenario, Shortfall, place, room_when_empty};

const FEWER: &str = "Ask for fewer devices, or select nodes on which the driver publishes them.";

pub(super) struct DeviceShortage {
    /// The field of the pod that asks for them.
    pub(super) field: String,
    /// How many pods the devices suffice for.
    pub(super) pods: u32,
    pub(super) cause: String,
    pub(super) help: &'static str,
}

impl DeviceShortage {
    /// `None` if they may suffice for `wanted` pods, or something else runs out first.
    pub(super) fn of<'a>(case: &Case<'a>, limits: &[Limit<'a>], wanted: u32) -> Option<Self> {
        let demand = case.demand();
        let placement =
            place(demand, Scenario::Devices, limits, wanted).filter(|placement| placement.pods < wanted)?;
        if placement.pods >= room_when_empty(demand, limits, wanted, |_| true) {
            return None;
        }
        if case.may_get_more_nodes() {
            case.context
                .view
                .not_checked("the devices of nodes that an autoscaler may add; those of today have too few");
            return None;
        }
        let lacks = placement.blocked.iter().filter_map(|(_, obstacle)| match obstacle {
            Obstacle::Devices(lack) => Some(lack),
            _ => None,
        });
        let pods = placement.pods;
        let Some(nearest) = lacks.max_by_key(|lack| &lack.shortfall).filter(|_| pods == 0) else {
            let (field, needs) = placement.devices?;
            let cause = format!(
                "each pod needs {needs}, and the eligible nodes publish enough for only {}",
                counted(pods, "pod")
            );
            return Some(Self { field, pods, cause, help: FEWER });
        };
        let (but, help) = match &nearest.shortfall {
            Shortfall::Elsewhere => (
                "no eligible node reaches those".to_owned(),
                "Let the pods use the node on which the claim is allocated.",
            ),
            Shortfall::Unpublished(most) | Shortfall::Allocated(most) => {
                (format!("no eligible node publishes more than {most}"), FEWER)
            }
            Shortfall::Unselected(most) => (
                match placement.overall.filter(|_| *most == 0) {
                    Some(seen) => format!("no device meets its selectors: {seen}"),
                    None => format!("no eligible node has more than {most} that meet its selectors"),
                },
                "Widen the request's selectors, or add a node with such devices.",
            ),
            Shortfall::Tainted(taint) => (
                format!("too many of those have the taint {taint}"),
                "Remove the devices' taint, or tolerate it in a claim's request.",
            ),
            Shortfall::Combination => (
                "no eligible node meets all its requests and their constraints at once".to_owned(),
                "Ask for fewer devices, or relax the claim's constraints.",
            ),
        };
        Some(Self {
            field: nearest.field.clone(),
            pods,
            cause: format!("each pod needs {}, and {but}", nearest.needs),
            help,
        })
    }
}
