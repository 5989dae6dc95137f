//! `DynamicResources`: the devices that a pod's claims and extended resources get on a node.

mod allocate;
mod claims;
mod offer;
mod selector;

use std::cell::Cell;

use placegate_k8s::{Quantity, Resources};
use placegate_model::Kind;
use placegate_model::objects::{CLASS_RESOURCE_PREFIX, DeviceClaim, DeviceClass, DeviceRequest, Node};

use self::allocate::{Allocator, Choice, Request};
use self::claims::Claim;
pub(crate) use self::claims::claims_of;
use self::offer::{Offer, Offered};
use self::selector::Selectors;
use super::node_affinity::matches_term;
use super::resources::times;
use crate::facts::{View, Work};
use crate::findings::{counted, first_few};
use crate::pods::Pods;
use crate::scheduler::demand::Demand;
use crate::scheduler::obstacle::{DeviceLack, Obstacle, Shortfall};
use crate::scheduler::state::{Released, State, Staying};

const QUESTION: &str = "which devices the pods would get";

pub(crate) struct Devices<'a> {
    view: View<'a>,
    claims: Vec<Claim<'a>>,
    selectors: Selectors<'a>,
    are_local: Cell<bool>,
}

impl<'a> Devices<'a> {
    /// `None` if the pod asks for no device, or the facts cannot tell.
    pub(super) fn prepare(demand: &Demand<'a>, state: &State<'a>) -> Option<Self> {
        let view = demand.context.view;
        let (mut claims, missing) = claims_of(view, demand.pods);
        for claim in &mut claims {
            if let Some(Released { again_on }) =
                claim.allocated.and_then(|old| state.released(&demand.pods.workload.namespace, old))
            {
                (claim.allocated, claim.moved_to) =
                    (claim.allocated.filter(|_| again_on.is_some()), again_on);
            }
        }
        if let Some((_, lookup)) = missing.first() {
            view.not_checked(format!("{QUESTION}, since {lookup} is not known"));
        } else if !claims.is_empty() && view.knows_all(Kind::ResourceSlice, "") {
            return Some(Self { view, claims, selectors: Selectors::new(view), are_local: Cell::new(true) });
        }
        None
    }

    /// Whether the pods share a claim that the first of them will have allocated.
    pub(crate) fn share_a_new_claim(&self) -> bool {
        self.claims.iter().any(|claim| claim.is_shared && claim.allocated.is_none())
    }

    /// Whether one node can make the scheduler give up on the pod, however many others would take it.
    pub(crate) fn may_fail_on_any_node(&self) -> bool {
        let mut alternatives =
            self.claims.iter().flat_map(|claim| &claim.spec.requests).flat_map(DeviceRequest::alternatives);
        self.claims.len() > 1 || alternatives.any(|request| !request.selectors.is_empty())
    }

    /// Whether each device that suited the pods so far is on one node.
    pub(crate) fn are_local(&self) -> bool {
        self.are_local.get()
    }

    /// The field of the first, and what they need.
    pub(crate) fn requests(&self) -> Option<(String, String)> {
        let claim = self.claims.first()?;
        let requests = self.claims.iter().flat_map(|claim| &claim.spec.requests);
        let each: Vec<_> = requests.filter_map(|request| request.alternatives().first()).map(needs).collect();
        Some((claim.field.clone(), first_few(&each)))
    }

    /// What the devices that a request's selectors turned down do have: `the largest memory is 24Gi`.
    pub(crate) fn seen_by_selectors(&self) -> Option<String> {
        let alternatives =
            self.claims.iter().flat_map(|claim| &claim.spec.requests).flat_map(DeviceRequest::alternatives);
        alternatives
            .flat_map(|request| &request.selectors)
            .find_map(|selector| self.selectors.seen_by(selector))
    }

    /// Up to `most`. Where the answer is not known, it is `most`, and a gap.
    pub(super) fn copies(&self, node: &Node, staying: Staying, most: u32) -> Result<u32, Obstacle<'a>> {
        let (mut most, by_resource) = (most, || self.claims.iter().filter(|claim| claim.resource.is_some()));
        // The scheduler then makes a claim with no request, and fails on that as it binds the pod.
        if (1..self.claims.len()).contains(&by_resource().count())
            && by_resource().all(|claim| claim.on_plugin(node).is_some())
        {
            self.view.not_checked("a claim beside a resource that both a device plugin and a DeviceClass supply; Kubernetes 1.37.2 does not bind such a pod");
        }
        for claim in &self.claims {
            let selector = claim.allocated.and_then(|allocated| allocated.node_selector.as_ref());
            if selector.is_some_and(|selector| {
                let reaches = || selector.node_selector_terms.iter().any(|term| matches_term(node, term));
                !claim.moved_to.map_or_else(reaches, |name| name == node.name)
            }) {
                return Err(lack(claim, "devices that its claim has".to_owned(), Shortfall::Elsewhere));
            }
            let Some((name, asked, offered)) = claim.on_plugin(node) else { continue };
            let free = offered.less(staying.amounts()(name));
            most = most.min(times(name, asked, free));
            if most == 0 {
                return Err(Obstacle::Resource { name: name.into(), asked, free });
            }
        }
        self.allocate(node, staying.state, most).map_or(Ok(most), |allocated| allocated.map(|(pods, _)| pods))
    }

    pub(super) fn for_one_pod(&self, node: &Node, state: &State) -> Vec<String> {
        self.allocate(node, state, 1).and_then(Result::ok).map(|(_, devices)| devices).unwrap_or_default()
    }

    /// Gives one pod after another its devices, as the scheduler would. Tells how many got them, and which those are.
    fn allocate(
        &self,
        node: &Node,
        state: &State,
        most: u32,
    ) -> Option<Result<(u32, Vec<String>), Obstacle<'a>>> {
        let open = self
            .claims
            .iter()
            .enumerate()
            .filter(|(_, claim)| claim.allocated.is_none() && claim.on_plugin(node).is_none());
        let open: Vec<_> = open.collect();
        open.first()?;
        let (spend, mut requests) = (|steps| self.view.can_afford(Work::Search, steps, QUESTION), Vec::new());
        let offer = Offer::on(self.view, state, node);
        for (number, claim) in open {
            for request in &claim.spec.requests {
                spend(offer.devices.len() * request.alternatives().len()).then_some(())?;
                let choices = request
                    .alternatives()
                    .iter()
                    .map(|alternative| self.choice(&offer, &claim.spec, request, alternative));
                requests.push(Request {
                    claim: number,
                    is_shared: claim.is_shared,
                    choices: choices.collect::<Option<_>>()?,
                });
            }
        }
        let mut allocator = Allocator::new(&offer, &spend);
        let pods = allocator.serve(&requests, most)?;
        let used = || requests.iter().flat_map(|request| &request.choices).flat_map(|choice| &choice.usable);
        self.are_local.update(|so_far| so_far && used().all(|position| offer.devices[*position].is_local()));
        if let Some(doubt) = used().find_map(|position| offer.devices[*position].doubt(most)) {
            self.view.not_checked(doubt);
        }
        if pods > 0 {
            return Some(Ok((pods, allocator.ids())));
        }
        let each = requests.iter().filter_map(|request| {
            let nearest = request.choices.iter().max_by_key(|choice| &choice.shortfall)?;
            Some((&self.claims[request.claim], nearest))
        });
        let (claim, choice) = each.min_by_key(|(_, choice)| &choice.shortfall)?;
        Some(Err(lack(claim, needs(choice.request), choice.shortfall.clone())))
    }

    /// The devices that one alternative of a request could take; `None` if a selector cannot be evaluated.
    fn choice<'c>(
        &self,
        offer: &Offer<'a>,
        claim: &'c DeviceClaim,
        parent: &DeviceRequest,
        request: &'c DeviceRequest,
    ) -> Option<Choice<'c>> {
        let class = self.view.glance::<DeviceClass>("", &request.device_class_name)?;
        let needs_values = !claim.constraints.is_empty() || !request.capacity.requests.is_empty();
        if needs_values && offer.devices.iter().any(|offered| offered.slice.pool.is_none()) {
            self.view
                .not_checked(format!("{QUESTION}, since the snapshot holds no attributes; take it again"));
            return None;
        }
        let (mut of_class, mut selected) = (0, Vec::new());
        for (position, offered) in offer.devices.iter().enumerate() {
            if self.selectors.all_match(&class.selectors, offered)? {
                of_class += 1;
                selected.extend(
                    (self.selectors.all_match(&request.selectors, offered)?
                        && offered.has(&request.capacity.requests))
                    .then_some(position),
                );
            }
        }
        let count = request.exact_count().map_or(selected.len().max(1), |count| count as usize);
        let taint = |position: &usize| offer.devices[*position].taint_against(request);
        let tolerated: Vec<_> =
            selected.iter().copied().filter(|position| taint(position).is_none()).collect();
        let is_free = |offered: &Offered| request.admin_access || !offered.is_allocated;
        let usable: Vec<_> =
            tolerated.iter().copied().filter(|position| is_free(&offer.devices[*position])).collect();
        let shortfall = match selected.iter().find_map(taint) {
            _ if of_class < count => Shortfall::Unpublished(of_class),
            _ if selected.len() < count => Shortfall::Unselected(selected.len()),
            Some(taint) if tolerated.len() < count => Shortfall::Tainted(taint.to_string()),
            _ if usable.len() < count => Shortfall::Allocated(usable.len()),
            _ => Shortfall::Combination,
        };
        let names = [parent.name.clone(), format!("{}/{}", parent.name, request.name)];
        let binds = |listed: &[String]| listed.is_empty() || listed.iter().any(|name| names.contains(name));
        let constraints: Vec<_> = claim
            .constraints
            .iter()
            .enumerate()
            .filter(|(_, constraint)| binds(&constraint.requests))
            .collect();
        if request.exact_count().is_none() && !constraints.is_empty() {
            self.view.not_checked("a constraint on a request for all devices, since one node that breaks it stops the pod on every node");
        }
        Some(Choice { request, count, usable, constraints, shortfall })
    }
}

/// The least that each pod takes for itself of each class, under the class's name as a resource.
pub(crate) fn taken_by_class(view: View, pods: Pods) -> Resources {
    let mut taken = Resources::default();
    for request in
        claims_of(view, pods).0.iter().filter(|claim| !claim.is_shared).flat_map(|claim| &claim.spec.requests)
    {
        if let [only] = request.alternatives()
            && !only.admin_access
        {
            let name = format!("{CLASS_RESOURCE_PREFIX}{}", only.device_class_name);
            taken.insert(
                &name,
                taken.amount(&name) + Quantity::from_units(only.exact_count().unwrap_or(1).into()),
            );
        }
    }
    taken
}

/// The most pods that these nodes could each give one device of a class; `None` if that has no known bound.
pub(crate) fn published<'n>(
    view: View,
    resource: &str,
    mut nodes: impl Iterator<Item = &'n Node>,
) -> Option<Quantity> {
    let class = view.glance::<DeviceClass>("", resource.strip_prefix(CLASS_RESOURCE_PREFIX)?)?;
    view.knows_all(Kind::ResourceSlice, "").then_some(())?;
    let (selectors, state) = (Selectors::new(view), State::empty(view));
    nodes.try_fold(Quantity::ZERO, |mut total, node| {
        for offered in &Offer::on(view, &state, node).devices {
            if selectors.all_match(&class.selectors, offered)? {
                total = Some(total + Quantity::from_units(1)).filter(|_| !offered.device.is_shareable)?;
            }
        }
        let of_plugin = class
            .extended_resource_name
            .as_ref()
            .map(|name| node.allocatable.amount(name).max(node.device_capacity.amount(name)));
        Some(total + of_plugin.unwrap_or_default())
    })
}

fn needs(request: &DeviceRequest) -> String {
    let devices = request
        .exact_count()
        .map_or_else(|| "1 or more devices".to_owned(), |count| counted(count, "device"));
    format!("{devices} of DeviceClass {}", request.device_class_name)
}

fn lack<'o>(claim: &Claim, needs: String, shortfall: Shortfall) -> Obstacle<'o> {
    Obstacle::Devices(Box::new(DeviceLack { field: claim.field.clone(), needs, shortfall }))
}
