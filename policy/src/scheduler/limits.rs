//! What keeps a workload's pods from sharing a node, a zone or a volume.

use placegate_model::objects::Claim;

use super::constraint::{Constraint, Test};
use super::demand::Demand;
use placegate_k8s::{HOSTNAME_LABEL, Selector, SpreadConstraint};

/// Which pods are counted together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Revisions {
    /// Those of one revision.
    One,
    /// Those of the old revision and of the new, as during a rollout.
    Two,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Limit<'a> {
    /// No more pods on a node than its allocatable holds.
    Size,
    /// All in one domain, since each pod must join the others.
    Together { key: &'a str, index: usize },
    /// One pod in all.
    SinglePodClaim(&'a str),
    /// One pod on each node.
    HostPort { port: i32, field: String },
    /// One pod for each value of the key. Nodes without the key take any number.
    Apart { key: &'a str, index: usize },
    Spread {
        constraint: &'a SpreadConstraint,
        index: usize,
        /// Other workloads' pods count too, so the emptiest domain may not be as empty as it looks.
        counts_others: bool,
    },
}

impl<'a> Demand<'a> {
    /// The limits, and after them the pods' size.
    pub(crate) fn limits_and_size(&self, revisions: Revisions) -> Vec<Limit<'a>> {
        let mut limits = self.limits(revisions);
        limits.push(Limit::Size);
        limits
    }

    /// What the pod's own terms, ports and claims set.
    pub(crate) fn limits(&self, revisions: Revisions) -> Vec<Limit<'a>> {
        let (context, pods, spec) = (self.context, self.pods, &self.pods.set.pod.spec);
        let is_single = |name: &&str| {
            context
                .view
                .peek::<Claim>(pods.namespace(), name)
                .is_some_and(|claim| claim.spec.has_access_mode("ReadWriteOncePod"))
        };
        let mut limits: Vec<_> =
            spec.claim_names().find(is_single).map(Limit::SinglePodClaim).into_iter().collect();
        limits.extend(
            spec.host_ports()
                .into_iter()
                .next()
                .map(|(held, field)| Limit::HostPort { port: held.port, field }),
        );
        if self.skips_scheduler() {
            return limits;
        }
        let spans = |keys: &[String]| {
            revisions == Revisions::One || !keys.iter().any(|key| Some(key.as_str()) == pods.revision_key())
        };
        // As `app=shop` also selects the pods of `app=shop,component=db`.
        let has_sibling = |selector: Option<Selector>| {
            selector.is_some_and(|selector| {
                context.view.sibling_selected_by(pods.namespace(), &pods.author.name, &selector).is_some()
            })
        };
        for (index, term) in spec.affinity.anti.required.iter().enumerate() {
            if spans(&term.match_label_keys) && pods.repels_own(context, term) {
                limits.push(Limit::Apart { key: &term.topology_key, index });
            }
        }
        for (index, term) in spec.affinity.pod.required.iter().enumerate() {
            if spans(&term.match_label_keys)
                && pods.seeks_only_own(term)
                && !has_sibling(term.merged_selector(pods.labels()))
            {
                limits.push(Limit::Together { key: &term.topology_key, index });
            }
        }
        for (index, constraint) in spec.topology_spread_constraints.iter().enumerate() {
            if constraint.is_hard() && spans(&constraint.match_label_keys) && pods.spreads_own(constraint) {
                let selector = constraint.merged_selector(pods.labels()).unwrap_or_default();
                let counts_others = !pods.own_selector().0.iter().all(|own| selector.implies(own))
                    || has_sibling(Some(selector));
                limits.push(Limit::Spread { constraint, index, counts_others });
            }
        }
        limits
    }
}

impl Limit<'_> {
    /// The field of the pod that sets the limit.
    pub(crate) fn field(&self) -> String {
        match self {
            Self::Size => "spec.containers".to_owned(),
            Self::Together { index, .. } => {
                format!("spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[{index}]")
            }
            Self::SinglePodClaim(_) => "spec.volumes".to_owned(),
            Self::HostPort { field, .. } => field.clone(),
            Self::Apart { index, .. } => {
                format!(
                    "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[{index}]"
                )
            }
            Self::Spread { index, .. } => format!("spec.topologySpreadConstraints[{index}]"),
        }
    }

    /// Tells this limit from another, wherever it stands in the pod.
    pub(crate) fn subject(&self) -> String {
        match self {
            Self::Size => "requests".to_owned(),
            Self::Together { key, .. } => format!("affinity over {key}"),
            Self::SinglePodClaim(claim) => format!("claim {claim}"),
            Self::HostPort { .. } => "host port".to_owned(),
            Self::Apart { key, .. } => format!("anti-affinity over {key}"),
            Self::Spread { constraint, .. } => format!("spread over {}", constraint.topology_key),
        }
    }

    pub(crate) fn is_one_per_node(&self) -> bool {
        matches!(self, Self::HostPort { .. } | Self::Apart { key: HOSTNAME_LABEL, .. })
    }

    /// Completes "3 replicas ...". `scarcest` is the request that limits them most.
    pub(crate) fn need(&self, scarcest: Option<&Constraint>) -> String {
        match self {
            Self::Size => match scarcest.map(|constraint| &constraint.test) {
                Some(Test::Resource(name, asked)) => {
                    format!("each ask for {} {name}", asked.spelled_for(name))
                }
                _ => "each take one of the pods that a node allows".to_owned(),
            },
            Self::Together { key, .. } => format!("must all share one value of {key}"),
            Self::SinglePodClaim(claim) => format!("share the ReadWriteOncePod claim {claim}"),
            Self::HostPort { port, .. } => format!("each need a node of their own for host port {port}"),
            Self::Apart { key: HOSTNAME_LABEL, .. } => "each need a node of their own".to_owned(),
            Self::Apart { key, .. } => format!("each need a value of {key} of their own"),
            Self::Spread { constraint, .. } => {
                let domains = constraint
                    .min_domains
                    .map(|least| format!(" and minDomains {least}"))
                    .unwrap_or_default();
                format!(
                    "must spread over {} with maxSkew {}{domains}",
                    constraint.topology_key, constraint.max_skew
                )
            }
        }
    }
}
