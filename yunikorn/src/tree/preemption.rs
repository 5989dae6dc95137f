//! When a pod's priority lets it keep what another queue is guaranteed.
//!
//! A queue takes its guarantee back only from pods whose priority is no higher than its own pod's, unless the
//! borrower sits behind a priority fence.

use super::live::LiveTree;
use super::load::is_within;
use super::{Queue, Tree};
use crate::grammar::TextMap;

/// What a queue does to the priorities inside it, as they are seen from outside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PriorityPolicy {
    is_fence: bool,
    offset: i64,
}

impl PriorityPolicy {
    pub(crate) fn read(properties: &TextMap) -> Self {
        let property = |key| properties.get(key).map(|text| text.value.as_str());
        Self {
            is_fence: property("priority.policy").is_some_and(|policy| policy.eq_ignore_ascii_case("fence")),
            offset: property("priority.offset").and_then(|text| text.parse::<i32>().ok()).unwrap_or(0).into(),
        }
    }

    fn seen_outside(self, priority: i64) -> i64 {
        if self.is_fence { self.offset } else { priority + self.offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PreemptionPolicy {
    Default,
    /// The pods inside preempt none outside. It is not inherited.
    Fence,
    /// The pods inside are never preempted.
    Disabled,
}

impl PreemptionPolicy {
    pub(crate) fn read(properties: &TextMap) -> Option<Self> {
        Some(match properties.get("preemption.policy")?.value.to_lowercase().as_str() {
            "fence" => Self::Fence,
            "disabled" => Self::Disabled,
            _ => Self::Default,
        })
    }
}

impl Tree {
    /// Whether the configuration lets the pods of one leaf preempt those of another, priorities aside.
    pub fn lets_preempt(&self, path: &str, victim: &str) -> bool {
        let policies = |leaf: &str| {
            let configured = self.nearest(leaf).into_iter().flat_map(|queue| self.lineage(queue));
            configured.map(|queue| (&queue.path, queue.shape.preemption))
        };
        // A dynamic leaf has its template's policy, and inherits none.
        let of_dynamic = |leaf| {
            self.nearest(leaf).filter(|queue| queue.path != leaf).map(|queue| queue.template.preemption)
        };
        let of_victim = of_dynamic(victim).unwrap_or_else(|| policies(victim).find_map(|(_, policy)| policy));
        self.preempts
            && of_victim != Some(PreemptionPolicy::Disabled)
            && of_dynamic(path).flatten() != Some(PreemptionPolicy::Fence)
            && policies(path)
                .all(|(queue, policy)| policy != Some(PreemptionPolicy::Fence) || is_within(victim, queue))
    }

    /// A queue with a guarantee, whose pods of the `ordinary` priority could preempt their equals in the leaf at
    /// `path`, and cannot preempt a pod there of this `priority`.
    pub fn denied_its_guarantee(&self, path: &str, priority: i64, ordinary: i64) -> Option<&str> {
        let nearest = self.nearest(path)?;
        let mut offset = 0;
        let mut inner = None;
        if nearest.path != path {
            offset = Some(nearest.template.priority).filter(|policy| !policy.is_fence)?.offset;
        }
        for queue in self.lineage(nearest) {
            let rivals = queue.guaranteed_below.iter().filter_map(|&index| self.queues.get(index));
            for rival in rivals.filter(|rival| !self.is_within(rival, inner) && rival.path != path) {
                let below = self.lineage(rival).take_while(|above| above.path != queue.path);
                let claim = below.fold(ordinary, |claim, above| above.shape.priority.seen_outside(claim));
                if (ordinary + offset..priority + offset).contains(&claim) {
                    return Some(&rival.path);
                }
            }
            if queue.shape.priority.is_fence {
                return None;
            }
            offset += queue.shape.priority.offset;
            inner = Some(queue);
        }
        None
    }

    /// Whether a pod in one leaf has too high a priority to be preempted for one in another.
    pub fn outranks(&self, (path, priority): (&str, i64), (other, other_priority): (&str, i64)) -> bool {
        let apart = |own: &str, from: &str| {
            let lineage = self.nearest(own).into_iter().flat_map(|queue| self.lineage(queue));
            lineage
                .take_while(|queue| !is_within(from, &queue.path))
                .map(|queue| queue.shape.priority)
                .collect::<Vec<_>>()
        };
        let seen = |policies: &[PriorityPolicy], priority| {
            policies.iter().fold(priority, |priority, policy| policy.seen_outside(priority))
        };
        let around_it = apart(path, other);
        !around_it.iter().any(|policy| policy.is_fence)
            && seen(&around_it, priority) > seen(&apart(other, path), other_priority)
    }

    fn is_within(&self, queue: &Queue, ancestor: Option<&Queue>) -> bool {
        ancestor.is_some_and(|ancestor| self.lineage(queue).any(|above| above.path == ancestor.path))
    }
}

impl LiveTree<'_> {
    /// Whether some queue that does not hold the leaf at `path` has a guarantee, or gives one to those made under it.
    pub fn guarantees_another(self, path: &str) -> bool {
        self.tree.queues.iter().any(|queue| {
            (!queue.shape.guaranteed.is_zero() && !is_within(path, &queue.path))
                || (!queue.is_leaf && !queue.template.guaranteed.is_zero())
        }) || self
            .dynamic_leaves()
            .any(|(other, allotment)| other != path && !allotment.shape.guaranteed.is_zero())
    }
}
