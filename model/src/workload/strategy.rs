//! How a workload replaces its pods when its template changes.

use std::fmt;

use placegate_k8s::path;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// It does not, or only as someone deletes them.
    Manual,
    /// All the old pods stop before the new ones start.
    Recreate,
    /// A few at a time, anywhere.
    Rolling(Rolling),
    /// A few nodes at a time, each new pod on the node of the one that it replaces.
    RollingByNode(Rolling),
    /// One at a time, each stopped before it is replaced, down to this ordinal.
    Ordered {
        partition: u32,
        /// Whether nothing is replaced while any pod is not ready.
        waits_for_all: bool,
        max_unavailable: Share,
    },
    /// The field at this path keeps all the old pods until the new ones serve.
    Overlapping {
        path: &'static str,
        /// The new pods' share of the traffic at each step after which old pods go, from none to all.
        weights: Vec<u32>,
    },
    /// Knative's: each revision that has a route keeps its least pods until the new one has all of its first.
    Revisions {
        /// The field that holds the least, or the map that does.
        path: &'static str,
        least: u32,
        routed: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rolling {
    /// The field that holds `maxSurge` and `maxUnavailable`.
    pub path: &'static str,
    pub max_surge: Share,
    pub max_unavailable: Share,
    /// Whether the author left both alone. The API server fills in the defaults before the gate is called, so
    /// written defaults cannot be told from absent ones.
    pub is_default: bool,
}

/// A number of pods, or a percentage of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Pods(u64),
    Percent(u64),
}

impl Strategy {
    /// How many pods a rollout must add before it takes any away, and the field that says so. `None` if it need add none.
    pub fn extra_pods(&self, replicas: u32) -> Option<(u32, &'static str)> {
        match self {
            Self::Rolling(rolling) | Self::RollingByNode(rolling) => {
                (rolling.unavailable(replicas) == 0).then_some((1, rolling.path))
            }
            Self::Overlapping { path, weights } => {
                // Each side is rounded up, and keeps its pods until the traffic has moved.
                let whole = *weights.last()?;
                let pods = |weight: u32| (u64::from(replicas) * u64::from(weight)).div_ceil(whole.into());
                let during = |step: &[u32]| pods(whole - step[0].min(step[1])) + pods(step[0].max(step[1]));
                Some((
                    u32::try_from(weights.windows(2).map(during).max()? - u64::from(replicas)).ok()?,
                    *path,
                ))
            }
            Self::Revisions { path, least, routed } => {
                (*least > 0).then_some((least.saturating_mul(*routed), *path))
            }
            Self::Manual | Self::Recreate | Self::Ordered { .. } => None,
        }
    }
}

impl Rolling {
    /// `defaults` are the surge and the unavailable. `None` for settings that the API server would refuse.
    pub(crate) fn read(object: &Value, at: &'static str, defaults: [Share; 2]) -> Option<Self> {
        let settings = path::get(object, at);
        let parent = path::get(object, at.rsplit_once('.')?.0);
        if [parent, settings].iter().any(|value| !value.is_object() && !value.is_null()) {
            return None;
        }
        let max_surge = Share::read(&settings["maxSurge"], defaults[0])?;
        let max_unavailable = Share::read(&settings["maxUnavailable"], defaults[1])?;
        Some(Self {
            path: at,
            max_surge,
            max_unavailable,
            is_default: [max_surge, max_unavailable] == defaults,
        })
    }

    /// How many pods may run beyond `replicas`. Controllers round this up.
    pub fn surge(&self, replicas: u32) -> u64 {
        self.max_surge.rounded_up(replicas)
    }

    /// How many of `replicas` may be missing. Controllers round this down, but with no surge they allow one.
    pub fn unavailable(&self, replicas: u32) -> u64 {
        self.max_unavailable.rounded_down(replicas).max(u64::from(self.surge(replicas) == 0))
    }
}

impl Share {
    fn read(written: &Value, default: Self) -> Option<Self> {
        if written.is_null() { Some(default) } else { Self::of(written) }
    }

    pub(crate) fn of(written: &Value) -> Option<Self> {
        match written {
            Value::String(text) => match text.strip_suffix('%') {
                Some(percentage) => percentage.parse().ok().map(Self::Percent),
                None => text.parse().ok().map(Self::Pods),
            },
            number => number.as_u64().map(Self::Pods),
        }
    }

    pub(crate) fn rounded_up(self, replicas: u32) -> u64 {
        self.hundredths(replicas).div_ceil(100)
    }

    pub fn rounded_down(self, replicas: u32) -> u64 {
        self.hundredths(replicas) / 100
    }

    fn hundredths(self, replicas: u32) -> u64 {
        match self {
            Self::Pods(count) => count.saturating_mul(100),
            Self::Percent(percentage) => percentage.saturating_mul(replicas.into()),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pods(count) => write!(formatter, "{count}"),
            Self::Percent(percentage) => write!(formatter, "{percentage}%"),
        }
    }
}
