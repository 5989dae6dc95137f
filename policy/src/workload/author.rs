//! Finds the workload that a person wrote, behind an object that a controller made.

use crate::context::Context;
use crate::facts::{FactKind, Owner};
use crate::k8s::{Meta, OwnerReference, Selector, api_group};
use crate::lookup::Lookup;

#[derive(Clone, Debug)]
pub(crate) struct Author {
    pub(crate) kind: FactKind,
    pub(crate) name: String,
    /// The selector nearest to the pod: the object's own, or for a pod its owner's.
    pub(crate) selector: Option<Selector>,
    /// Whether a trusted controller made the object for a workload that the gate judges.
    pub(crate) by_controller: bool,
}

/// Pod, ReplicaSet, Deployment and Knative Service is the longest real chain; the bound stops a loop.
const MOST_OWNERS: usize = 4;

impl Author {
    pub(super) fn find(context: &Context, kind: FactKind, meta: &Meta, selector: Option<Selector>) -> Self {
        let mut author = Self { kind, name: meta.name_or_stem().to_owned(), selector, by_controller: false };
        if context.is_trusted() || context.request.is_stored() {
            author.follow(context, meta.controller(), meta.labels.value("serving.knative.dev/service"));
        }
        if context.request.is_stored()
            && author.kind == FactKind::ReplicaSet
            && !context.facts.knows(author.kind)
        {
            author.infer_deployment(meta);
        }
        author
    }

    fn follow<'a>(
        &mut self,
        context: &Context<'a>,
        mut next: Option<&'a OwnerReference>,
        mut knative: Option<&'a str>,
    ) {
        for hop in 0..MOST_OWNERS {
            let Some(reference) = next else { return };
            let group = api_group(&reference.api_version);
            // A Revision is no workload, but the Deployment made for it is labelled with the Service above.
            if let ("serving.knative.dev", "Revision", Some(service)) =
                (group, reference.kind.as_str(), knative)
            {
                (self.kind, self.name, self.by_controller) =
                    (FactKind::KnativeService, service.to_owned(), true);
                return;
            }
            let is_maker = |kind: &FactKind| kind.is_workload() && *kind != FactKind::Pod;
            let Some(kind) = FactKind::named(group, &reference.kind).filter(is_maker) else { return };
            let owner = owner_by_uid(context, kind, reference);
            // The controller itself wrote the first reference. Those above it are anyone's word until checked.
            let is_past_checking = context.request.is_stored() && !context.facts.knows(kind);
            if owner.is_some() || hop == 0 || is_past_checking {
                (self.kind, self.by_controller) = (kind, true);
                self.name.clone_from(&reference.name);
            }
            let Some(owner) = owner else { return };
            if self.selector.is_none() {
                self.selector.clone_from(&owner.selector);
            }
            (next, knative) = (owner.controller.as_deref(), owner.knative_service.as_deref());
        }
    }

    /// For whoever may list pods but not ReplicaSets: a Deployment names each of those after itself and the hash.
    fn infer_deployment(&mut self, pod: &Meta) {
        let hash = pod.labels.value(super::DEPLOYMENT_REVISION_KEY).filter(|_| self.by_controller);
        if let Some(name) = hash.and_then(|hash| self.name.strip_suffix(hash)?.strip_suffix('-')) {
            (self.kind, self.name) = (FactKind::Deployment, name.to_owned());
        }
    }

    /// `namespace/Kind/name`, as a cordon lists its residents.
    pub(crate) fn qualified(&self, namespace: &str) -> String {
        format!("{namespace}/{}/{}", self.kind.name(), self.name)
    }
}

fn owner_by_uid<'a>(context: &Context<'a>, kind: FactKind, reference: &OwnerReference) -> Option<&'a Owner> {
    let namespace = context.request.namespace;
    // Facts from files may carry no UID.
    let is_same = |owner: &&Owner| owner.uid == reference.uid || owner.uid.is_empty();
    let owner = context.facts.owner(kind, namespace, &reference.name).filter(is_same);
    if owner.is_none() {
        context.need(Lookup::one(kind, namespace, &reference.name));
    }
    owner
}
