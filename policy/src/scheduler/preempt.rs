//! Which pods the scheduler would delete to make room for one of a higher priority.

use std::cmp::Reverse;

use placegate_model::objects::Node;

use super::demand::Demand;
use super::filters::Filters;
use super::state::Resident;

/// No pod has a lower priority than this.
pub(crate) const NONE: i32 = i32::MIN;

/// The pod preempts those below this priority; `None` if its class is not known. Other schedulers preempt by rules of
/// their own, in which a priority alone wins nothing.
pub(crate) fn threshold(demand: &Demand) -> Option<i32> {
    let is_default = matches!(demand.pods.pod.spec.scheduler_name.as_str(), "" | "default-scheduler");
    if is_default { demand.pods.preempts_below(demand.context.view) } else { Some(NONE) }
}

/// The pods that must leave `node`; `None` if that would not do. As the scheduler does, it takes all lower pods away,
/// and then spares each that can come back, the more important and the older first.
pub(crate) fn victims<'a>(
    filters: &Filters<'_, 'a>,
    node: &Node,
    threshold: i32,
) -> Option<Vec<Resident<'a>>> {
    filters.obstacle(node, threshold, &[]).is_none().then_some(())?;
    let mut lower: Vec<_> =
        filters.state.on(&node.name).filter(|other| other.pod.priority < threshold).collect();
    lower.sort_by_key(|other| (Reverse(other.pod.priority), other.pod.created()));
    let (mut spared, mut victims) = (Vec::new(), Vec::new());
    for other in lower {
        spared.push(other);
        if filters.obstacle(node, threshold, &spared).is_some() {
            victims.extend(spared.pop());
        }
    }
    Some(victims)
}
