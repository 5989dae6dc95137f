//! What the pods of each queue ask for, in totals that name no workload.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::allotment::Allotment;
use super::{Shape, Tree};
use crate::amounts::Amounts;

/// By the path of each leaf that has pods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loads(pub BTreeMap<String, Load>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Load {
    /// By the pods that have a node.
    pub used: Amounts,
    /// By the others.
    pub pending: Amounts,
    /// Those that have a pod on a node.
    pub applications: u64,
    /// Of the pods that have a node.
    pub lowest_priority: Option<i32>,
}

/// Whether the queue at `path` is `ancestor`, or lies below it.
pub fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Load {
    pub fn add(&mut self, other: &Self) {
        self.used.add(&other.used, 1);
        self.pending.add(&other.pending, 1);
        self.applications += other.applications;
        self.lowest_priority = self.lowest_priority.into_iter().chain(other.lowest_priority).min();
    }
}

impl Loads {
    pub fn of(&self, path: &str) -> Load {
        self.0.get(path).cloned().unwrap_or_default()
    }
}

impl Tree {
    /// The leaf at `path`, and then each configured queue above it. A dynamic parent has no limits.
    pub fn levels<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let configured = self.nearest(path).into_iter().flat_map(|queue| self.lineage(queue));
        std::iter::once(path)
            .chain(configured.map(|queue| queue.path.as_str()).filter(move |level| *level != path))
    }

    /// For each of the leaves' [`levels`](Self::levels): the use and the applications of all that lies within it.
    pub fn sums(&self, loads: &Loads) -> Loads {
        let mut sums = Loads::default();
        for (path, load) in &loads.0 {
            for level in self.levels(path) {
                let sum = sums.0.entry(level.to_owned()).or_default();
                sum.used.add(&load.used, 1);
                sum.applications += load.applications;
            }
        }
        sums
    }

    pub fn guaranteed(&self, path: &str, allotment: &Allotment) -> Amounts {
        self.shape(path, allotment).guaranteed.clone()
    }

    /// What the maximums of the leaf and its parents leave beside their [`sums`](Self::sums), up to `most`.
    pub fn free(&self, path: &str, allotment: &Allotment, sums: &Loads, most: Amounts) -> Amounts {
        self.levels(path).fold(most, |free, level| {
            free.tightened_by(&self.shape(level, allotment).max.less(&sums.of(level).used))
        })
    }

    pub(crate) fn shape<'a>(&'a self, path: &str, allotment: &'a Allotment) -> &'a Shape {
        self.get(path).map_or(&allotment.shape, |queue| &queue.shape)
    }
}
