//! Finds the workload that a person wrote, behind an object that a controller made.

use placegate_k8s::{OwnerReference, Selector, Truth};
use placegate_model::{Coverage, Kind, Lookup, StoredWorkload, Workload};

use crate::context::Context;
use crate::request::User;

#[derive(Clone, Debug)]
pub(crate) struct Author {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    /// The selector of the nearest owner that has one.
    pub(crate) selector: Option<Selector>,
    /// Whether a trusted controller made the object for a workload that the gate judges.
    pub(crate) by_controller: bool,
    /// The object's own owner, if that controller is an operator. Only what this owner shows has been judged.
    pub(crate) operated: Option<(Kind, String)>,
}

impl Author {
    /// For a workload that no controller made.
    pub(crate) fn itself(workload: &Workload) -> Self {
        let name = workload.meta.name_or_stem().to_owned();
        Self { kind: workload.kind, name, selector: None, by_controller: false, operated: None }
    }

    pub(crate) fn find(context: &Context, workload: &Workload) -> Self {
        let mut author = Self::itself(workload);
        let Some(reference) = &workload.owner else { return author };
        let Some(kind) = context.policy.kinds().maker(reference, workload.kind) else { return author };
        if !is_believed(context, workload, kind, reference) {
            return author;
        }
        if kind.is_opaque() {
            return Self { kind, name: reference.name().to_owned(), ..author };
        }
        if kind.has_operator() && !context.request.user.is_some_and(User::is_kubernetes_controller) {
            author.operated = Some((kind, reference.name().to_owned()));
        }
        author.follow(context, Some(reference));
        if author.by_controller
            && is_beyond_checking(context, author.kind)
            && let Some((kind, name)) = author.kind.implied_owner(&author.name, &workload.meta.labels)
        {
            (author.kind, author.name) = (kind, name.to_owned());
        }
        author
    }

    fn follow<'a>(&mut self, context: &Context<'a>, mut next: Option<&'a OwnerReference>) {
        let mut is_first = true;
        while let Some(reference) = next {
            let Some(kind) = context.policy.kinds().maker(reference, self.kind) else { return };
            let owner = find_owner(context, kind, reference);
            // The controller itself wrote the first reference. Those above it are anyone's word until checked.
            if owner.is_some() || is_first || is_beyond_checking(context, kind) {
                self.by_controller |= owner.is_none_or(StoredWorkload::is_judged);
                (self.kind, self.name) = (kind, reference.name().to_owned());
            }
            let Some(owner) = owner else { return };
            if self.selector.is_none() {
                self.selector = owner.selector().cloned();
            }
            (next, is_first) = (owner.owner(), false);
        }
    }

    /// Whether its owner was judged by all that the object holds, so that nothing in it is refused again.
    pub(crate) fn is_vouched_for(&self) -> bool {
        self.by_controller && self.operated.is_none()
    }

    /// `namespace/Kind/name`, as a cordon lists its residents.
    pub(crate) fn qualified(&self, namespace: &str) -> String {
        format!("{namespace}/{}/{}", self.kind.name(), self.name)
    }
}

/// Whether the requester's word counts for the object's own owner. Anyone can write a reference.
fn is_believed(context: &Context, made: &Workload, kind: Kind, reference: &OwnerReference) -> bool {
    if context.request.is_stored() {
        return true;
    }
    if !kind.has_operator() || kind.is_opaque() || context.request.user.is_none() {
        return context.is_trusted();
    }
    find_owner(context, kind, reference).is_some_and(|owner| {
        made.is_pod() && context.is_pod_maker_of(owner) || context.is_operator_of(kind) == Truth::Yes
    })
}

/// Whether a stored object's word on an owner of this kind must do, since no such owner is known.
fn is_beyond_checking(context: &Context, kind: Kind) -> bool {
    context.request.is_stored() && context.view.coverage(kind, context.request.namespace) == Coverage::Unknown
}

fn find_owner<'a>(
    context: &Context<'a>,
    kind: Kind,
    reference: &OwnerReference,
) -> Option<&'a StoredWorkload> {
    let (view, namespace) = (context.view, context.request.namespace);
    let owner = view.workload(kind, namespace, reference.name()).found()?;
    if owner.may_be_meant_by(reference) {
        return Some(owner);
    }
    // The cache may still hold an earlier owner of that name.
    view.read_log().need(Lookup::one(kind, namespace, reference.name()));
    None
}
