//! The claims of a pod: those that it names, those made from its templates, and those made for its extended resources.

use std::borrow::Cow;

use placegate_k8s::Quantity;
use placegate_model::objects::{
    CLASS_RESOURCE_PREFIX, DeviceClaim, DeviceClass, DeviceRequest, Node, ResourceClaim,
    ResourceClaimTemplate,
};
use placegate_model::{Kind, Lookup};

use super::QUESTION;
use crate::facts::{View, Work};
use crate::pods::Pods;

/// The search is recursive, and no real pod comes near this many.
const MOST_CLAIMS: usize = 16;

pub(crate) struct Claim<'a> {
    /// The field of the pod that asks for it.
    pub(crate) field: String,
    pub(crate) spec: Cow<'a, DeviceClaim>,
    /// Whether all the pods use this one claim.
    pub(crate) is_shared: bool,
    /// The claim, if it has its devices already.
    pub(super) allocated: Option<&'a ResourceClaim>,
    /// The node on which a drain has had it allocated anew.
    pub(super) moved_to: Option<&'a str>,
    /// The extended resource that it stands for, with the amount.
    pub(crate) resource: Option<(String, Quantity)>,
}

impl Claim<'_> {
    /// The resource, what is asked and what is offered, where the node's allocatable meets it in place of the slices.
    pub(super) fn on_plugin(&self, node: &Node) -> Option<(&str, Quantity, Quantity)> {
        let (name, asked) = self.resource.as_ref()?;
        let offered = node.allocatable.amount(name).max(node.device_capacity.amount(name));
        (offered > Quantity::ZERO).then_some((name, *asked, offered))
    }
}

/// Also gives each object that they name and that is not known, with the field that leads to it.
pub(crate) fn claims_of<'a>(view: View<'a>, pods: Pods) -> (Vec<Claim<'a>>, Vec<(String, Lookup)>) {
    let (namespace, mut claims, mut missing) = (pods.namespace(), Vec::new(), Vec::new());
    for (index, written) in pods.pod.spec.resource_claims.iter().enumerate().take(MOST_CLAIMS + 1) {
        let field = format!("spec.resourceClaims[{index}]");
        let (kind, name, shared, spec) =
            match (&written.resource_claim_name, &written.resource_claim_template_name) {
                (Some(name), _) => {
                    let claim = view.peek::<ResourceClaim>(namespace, name);
                    (Kind::ResourceClaim, name, claim, claim.map(|claim| &claim.spec))
                }
                (_, Some(name)) => (
                    Kind::ResourceClaimTemplate,
                    name,
                    None,
                    view.peek(namespace, name).map(|ResourceClaimTemplate(spec)| spec),
                ),
                (None, None) => continue,
            };
        let (is_shared, allocated) = (shared.is_some(), shared.filter(|claim| claim.is_allocated));
        match spec {
            Some(spec) => {
                claims.push(Claim {
                    field,
                    spec: Cow::Borrowed(spec),
                    is_shared,
                    allocated,
                    moved_to: None,
                    resource: None,
                });
            }
            None => missing.push((field, Lookup::one(kind, namespace, name))),
        }
    }
    let asks_for_any = pods.pod.spec.all_containers().any(|container| {
        container
            .resources
            .limits
            .iter()
            .chain(container.resources.requests.iter())
            .any(|(name, _)| name.contains('/'))
    });
    if asks_for_any {
        claims.extend(
            pods.requests(view).iter().filter_map(|(name, amount)| for_resource(view, name, *amount)),
        );
    }
    let alternatives =
        |claim: &Claim| claim.spec.requests.iter().map(|request| request.alternatives().len()).sum::<usize>();
    if claims.len() > MOST_CLAIMS
        || !view.spend(Work::Advice, 10 * claims.iter().map(alternatives).sum::<usize>())
    {
        view.not_checked(format!("{QUESTION}, since they have too many claims and requests"));
        return Default::default();
    }
    for claim in claims.iter().filter(|claim| claim.allocated.is_none()) {
        let classes = claim
            .spec
            .requests
            .iter()
            .flat_map(DeviceRequest::alternatives)
            .map(|request| &request.device_class_name);
        let unknown = classes.filter(|name| view.glance::<DeviceClass>("", name).is_none());
        missing.extend(unknown.map(|name| (claim.field.clone(), Lookup::one(Kind::DeviceClass, "", name))));
    }
    (claims, missing)
}

/// Of several classes for one resource the newest counts, which the facts do not tell. So any may.
fn for_resource<'a>(view: View, resource: &str, amount: Quantity) -> Option<Claim<'a>> {
    let count = amount.units().try_into().unwrap_or(u32::MAX);
    let supplying = view
        .each::<DeviceClass>("")
        .filter(|(_, class)| class.extended_resource_name.as_deref() == Some(resource));
    let classes = supplying.map(|(name, _)| name).chain(resource.strip_prefix(CLASS_RESOURCE_PREFIX));
    let of_class =
        |name: &str| DeviceRequest { device_class_name: name.to_owned(), count, ..DeviceRequest::default() };
    let first_available =
        Some(classes.map(of_class).collect::<Vec<_>>()).filter(|classes| count > 0 && !classes.is_empty())?;
    let spec = DeviceClaim {
        requests: vec![DeviceRequest { first_available, ..DeviceRequest::default() }],
        constraints: Vec::new(),
    };
    let (field, resource) = ("spec.containers".to_owned(), Some((resource.to_owned(), amount)));
    Some(Claim { field, spec: Cow::Owned(spec), is_shared: false, allocated: None, moved_to: None, resource })
}
