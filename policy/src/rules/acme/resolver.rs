//! Whether a workload holds an ACME resolver, and on whose word.

use std::fmt;
use std::sync::LazyLock;

use placegate_k8s::{Meta, Truth};
use placegate_model::Kind;
use placegate_proxy::{AcmeClient, Data, Objects, Proxy, Undecided};

use crate::context::Context;
use crate::facts::View;
use crate::pods::Pods;

const ANNOTATION: &str = "placegate.io/acme";

pub(super) enum Resolver {
    Detected(AcmeClient),
    Annotated,
    /// By this entry of the policy's `acme.holders`.
    Listed(usize),
}

impl Resolver {
    /// `None` also when it cannot be told, which is a gap.
    pub(super) fn of(context: &Context, pods: Pods) -> Option<Self> {
        let view = context.view;
        // The detector says itself what it lacked, if that mattered in the end.
        let detected =
            pods.detect_acme_client(&InNamespace { view: view.quiet(), namespace: pods.namespace() });
        if let Ok(Some(client)) = detected {
            return Some(Self::Detected(client));
        }
        let lender = pods.workload.borrowed.as_ref().and_then(|borrowed| borrowed.meta.as_ref());
        let is_annotated = |meta: &Meta| meta.annotations.value(ANNOTATION) == Some("true");
        if [&pods.workload.meta, &pods.pod.metadata].into_iter().chain(lender).any(is_annotated) {
            return Some(Self::Annotated);
        }
        let mut listed = context.policy.spec.acme.holders.iter();
        if let Some(index) = listed.position(|entry| entry.matches(context, pods) == Truth::Yes) {
            return Some(Self::Listed(index));
        }
        if pods.has_containers(view)
            && let Err(Undecided(reason)) = detected
        {
            view.gap(reason.to_string(), None, true);
        }
        None
    }

    /// How to run several copies after all. It follows "To run more, ".
    pub(super) fn way_out(&self) -> &'static str {
        match self {
            Self::Detected(AcmeClient { proxy: Proxy::Traefik, .. }) => {
                "remove the resolver and let cert-manager issue the certificates"
            }
            Self::Detected(AcmeClient { proxy: Proxy::Caddy, .. }) => {
                "give Caddy shared storage (a storage module or a ReadWriteMany volume), or let cert-manager \
                 issue the certificates"
            }
            Self::Annotated => "let cert-manager issue the certificates and remove the annotation",
            Self::Listed(_) => "let cert-manager issue the certificates and remove the policy's entry",
        }
    }
}

/// Says where the resolver was found.
impl fmt::Display for Resolver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Detected(AcmeClient { proxy: Proxy::Traefik, source, .. }) => {
                write!(formatter, "Traefik's ACME resolver (found in {source})")
            }
            Self::Detected(AcmeClient { proxy: Proxy::Caddy, source, .. }) => {
                write!(formatter, "Caddy's ACME client (found in {source})")
            }
            Self::Annotated => {
                write!(formatter, "an ACME resolver (declared by the annotation {ANNOTATION})")
            }
            Self::Listed(index) => {
                write!(formatter, "an ACME resolver (declared by acme.holders[{index}] of the policy)")
            }
        }
    }
}

/// The objects beside a pod, as the detector asks for them.
struct InNamespace<'a> {
    view: View<'a>,
    namespace: &'a str,
}

impl Objects for InNamespace<'_> {
    fn config_map(&self, name: &str) -> Option<&Data> {
        static EMPTY: LazyLock<Data> = LazyLock::new(Data::new);
        let config_map = self.view.whole(Kind::ConfigMap, self.namespace, name)?;
        Some(config_map["data"].as_object().unwrap_or(&EMPTY))
    }
}
