//! What keeps a pod off a node that could take it. A warning, `why` and `plan-drain` all use these words.

use placegate_k8s::Quantity;
use placegate_model::objects::Node;
use smol_str::SmolStr;

use super::state::Resident;
use crate::context::Context;
use crate::findings::{counted, first_few_of};

/// Why an eligible node does not take the pod now.
#[derive(Clone, Debug)]
pub(crate) enum Obstacle<'a> {
    /// `pods` stands for the node's limit on pods.
    Resource {
        name: SmolStr,
        asked: Quantity,
        free: Quantity,
    },
    HostPort {
        port: i32,
        holder: Resident<'a>,
    },
    /// Anti-affinity, the pod's own or this one's.
    Repelled {
        by: Resident<'a>,
    },
    /// No pod that its affinity asks for shares this key's value with the node.
    NoCompanion {
        key: &'a str,
    },
    Spread {
        key: &'a str,
    },
    /// The claim can only be bound to free volumes that are elsewhere.
    NoVolume {
        claim: &'a str,
    },
    /// The CSI driver does not run on the node, and bars those where it does not.
    NoDriver {
        driver: &'a str,
    },
    VolumeLimit {
        driver: &'a str,
        most: u32,
    },
    Devices(Box<DeviceLack>),
}

/// A request for devices that one node does not meet.
#[derive(Clone, Debug)]
pub(crate) struct DeviceLack {
    /// The field of the pod that asks.
    pub(crate) field: String,
    /// `2 devices of DeviceClass gpu`.
    pub(crate) needs: String,
    pub(crate) shortfall: Shortfall,
}

/// The nearer a node comes, the greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortfall {
    /// A claim is allocated already, on other nodes.
    Elsewhere,
    /// It has only this many of the class.
    Unpublished(usize),
    /// Only this many meet the request's own selectors.
    Unselected(usize),
    Tainted(String),
    /// Only this many are free.
    Allocated(usize),
    /// Each request could be met, but not all of them under the claims' constraints.
    Combination,
}

impl Obstacle<'_> {
    /// `a has 1 cpu free of the 2 asked, b has host port 80 in use by pod shop/web`.
    pub(crate) fn listed(context: &Context, blocked: &[(&Node, Obstacle)]) -> String {
        let first = blocked
            .iter()
            .take(3)
            .map(|(node, obstacle)| format!("{} {}", node.name, obstacle.describe(context)));
        first_few_of(&first.collect::<Vec<_>>(), blocked.len())
    }

    /// What follows a node's name.
    pub(crate) fn describe(&self, context: &Context) -> String {
        match self {
            Self::Resource { name, .. } if name == "pods" => "runs as many pods as it allows".to_owned(),
            Self::Resource { name, asked, free } => {
                format!("has {} {name} free of the {} asked", free.spelled_for(name), asked.spelled_for(name))
            }
            Self::HostPort { port, holder } => {
                format!("has host port {port} in use by {}", holder.title(context))
            }
            Self::Repelled { by } => format!("is ruled out by anti-affinity with {}", by.title(context)),
            Self::NoCompanion { key } => format!("shares its {key} with no pod that the affinity asks for"),
            Self::NoVolume { claim } => format!("has no free volume for claim {claim}"),
            Self::NoDriver { driver } => format!("does not run the CSI driver {driver}"),
            Self::VolumeLimit { driver, most } => {
                format!("attaches at most {} of {driver}", counted(*most, "volume"))
            }
            Self::Devices(lack) => match &lack.shortfall {
                Shortfall::Elsewhere => format!("does not reach the {}", lack.needs),
                Shortfall::Unpublished(has) => format!("publishes {has} of the {} asked", lack.needs),
                Shortfall::Unselected(has) => {
                    format!("has {has} of the {} that the selectors ask for", lack.needs)
                }
                Shortfall::Tainted(taint) => format!("has the taint {taint} on the {} asked", lack.needs),
                Shortfall::Allocated(free) => format!("has {free} free of the {} asked", lack.needs),
                Shortfall::Combination => {
                    format!("cannot combine the {} with what else the claims ask", lack.needs)
                }
            },
            Self::Spread { key } => format!("would break the spread over {key}"),
        }
    }
}
