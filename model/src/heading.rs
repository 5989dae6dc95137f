//! The keys of the index.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::sync::LazyLock;

use crate::tie::{Tie, ties_of};
use crate::workload::Workload;

/// What objects are looked up by. Texts that name an object are its namespace, its kind and its name.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Heading<'a> {
    OwnedBy([&'a str; 3]),
    /// Autoscalers and Canaries.
    AimedAt([&'a str; 3]),
    PodsOn(&'a str),
    /// The ResourceSlices of one node, or those that may serve several.
    SlicesOn(Option<&'a str>),
    /// The ResourceClaims that hold a device.
    Holding(&'a str),
    WorkloadsTiedBy(&'a str, Tie<'a>),
    /// The pods of a namespace that have one shape, which is told by its address.
    PodsShaped(&'a str, usize),
    ShapesTiedBy(&'a str, Tie<'a>),
    /// The disruption budgets that may select pods with this tie.
    BudgetsFor(&'a str, Tie<'a>),
    /// The objects which show that something adds nodes on demand.
    NodeAutoscalers,
    Parked,
    /// The pods that want a node.
    Waiting,
    SteeredAndWaiting,
}

/// It has a secret key, so that no tenant can make two digests collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

impl Heading<'_> {
    pub(crate) fn digest(self) -> u64 {
        HASHER.hash_one(self)
    }
}

pub(crate) fn digest_of_uid(uid: &str) -> Option<NonZero<u64>> {
    (!uid.is_empty()).then(|| NonZero::<u64>::MIN | HASHER.hash_one(uid))
}

pub(crate) fn digests_of(workload: &Workload) -> Box<[u64]> {
    let ties = workload.pod_sets.iter().flat_map(ties_of);
    ties.map(|tie| Heading::WorkloadsTiedBy(tie.scope(&workload.namespace), tie).digest()).collect()
}
