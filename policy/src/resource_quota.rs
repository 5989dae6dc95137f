//! What a namespace's ResourceQuotas allow of one kind of pod.

use std::collections::BTreeMap;
use std::fmt;

use placegate_k8s::{ClaimTemplate, Quantity, Requirement, Resources};
use placegate_model::objects::{CLASS_RESOURCE_PREFIX, DeviceClass, ResourceQuota};
use placegate_model::{Lifetime, NamespaceUsage, Runs, Tie, Usage, Workload};

use crate::facts::{View, Work};
use crate::identity::Author;
use crate::pods::Pods;
use crate::scheduler::{claims_of, class_of};

/// One line of a quota that some number of pods exceed.
pub(crate) struct Excess<'a> {
    pub(crate) quota: &'a str,
    /// Such as `requests.cpu`.
    pub(crate) key: &'a str,
    hard: Quantity,
    needed: Quantity,
    /// What the namespace's other pods hold, as far as that is known.
    others: Quantity,
}

/// The known quotas that are sure to count these pods, by name.
pub(crate) fn quotas_of<'a>(view: View<'a>, pods: Pods) -> Vec<(&'a str, &'a ResourceQuota)> {
    let quotas = view.each::<ResourceQuota>(pods.namespace());
    quotas.filter(|(_, quota)| quota.scopes.iter().all(|scope| is_in_scope(view, pods, scope))).collect()
}

fn is_in_scope(view: View, pods: Pods, scope: &Requirement) -> bool {
    let spec = &pods.pod.spec;
    let is_best_effort = || {
        let requests = pods.requests(view);
        requests.amount("cpu") + requests.amount("memory") == Quantity::ZERO
    };
    match scope.key.as_str() {
        "Terminating" => spec.active_deadline_seconds.is_some(),
        "NotTerminating" => spec.active_deadline_seconds.is_none(),
        "BestEffort" => is_best_effort(),
        "NotBestEffort" => !is_best_effort(),
        "PriorityClass" => {
            let named = Some(spec.priority_class_name.as_str()).filter(|name| !name.is_empty());
            scope.admits(named.or_else(|| Some(pods.priority_class(view)?.0)))
        }
        _ => false,
    }
}

/// The first line that `count` such pods exceed. With `beside_others`, the namespace's other pods count too.
pub(crate) fn excess<'a>(view: View<'a>, pods: Pods, count: u32, beside_others: bool) -> Option<Excess<'a>> {
    let quotas = quotas_of(view, pods);
    quotas.first()?;
    let own = usage_of_one(view, pods, true);
    // Running pods are kept without what a scope goes by.
    let counts_others = beside_others && quotas.iter().any(|(_, quota)| quota.scopes.is_empty());
    let held = if counts_others { held_by_others(view, pods) } else { Usage::default() };
    for (name, quota) in quotas {
        for (key, &hard) in quota.hard.iter() {
            let Some(each) = cost(&own, key, quota.scopes.is_empty()).filter(|each| *each > Quantity::ZERO)
            else {
                continue;
            };
            let others = cost(&held, key, true).filter(|_| quota.scopes.is_empty());
            let (needed, others) = (each.times(count.into()), others.unwrap_or_default());
            if needed + others > hard {
                return Some(Excess { quota: name, key, hard, needed, others });
            }
        }
    }
    None
}

fn usage_of_one(view: View, pods: Pods, with_volumes: bool) -> Usage {
    let mut usage = Usage::of_pod(pods.requests(view), pods.pod.spec.limits(&pods.default_limits(view)));
    add_devices(view, pods, &mut usage.claims);
    if with_volumes {
        add_claims(view, pods, &mut usage.claims);
    }
    usage
}

fn cost(usage: &Usage, key: &str, with_claims: bool) -> Option<Quantity> {
    let is_of_claims =
        ["storageclass.storage.k8s.io/", "resource.k8s.io"].iter().any(|part| key.contains(part));
    let name = match key.split_once('.') {
        _ if key == "count/pods" => "pods",
        Some(("limits", resource)) if !resource.contains('/') => {
            return usage.limits.get(resource).copied();
        }
        Some(("requests", resource)) => resource,
        Some(_) if !is_of_claims => return None,
        _ => key,
    };
    Some(usage.requests.amount(name) + if with_claims { usage.claims.amount(name) } else { Quantity::ZERO })
}

/// The claims that are made for one pod. A class's devices count under each name that a pod could ask for them by.
fn add_devices(view: View, pods: Pods, requests: &mut Resources) {
    /// A request for all devices counts as the most that a claim can have.
    const ALL: u32 = 32;
    let mut add = |key: &str, count: u32| {
        requests.insert(key, requests.amount(key) + Quantity::from_units(count.into()));
    };
    // Where a device plugin meets an extended resource, no claim is made.
    for claim in claims_of(view, pods).0.iter().filter(|claim| !claim.is_shared && claim.resource.is_none()) {
        add("count/resourceclaims.resource.k8s.io", 1);
        for request in &claim.spec.requests {
            let mut most = BTreeMap::<&str, u32>::new();
            for alternative in request.alternatives() {
                let count = most.entry(&alternative.device_class_name).or_default();
                *count = alternative.exact_count().unwrap_or(ALL).max(*count);
            }
            for (class, count) in most {
                add(&format!("{class}.deviceclass.resource.k8s.io/devices"), count);
                if let Some(resource) = view
                    .glance::<DeviceClass>("", class)
                    .and_then(|class| class.extended_resource_name.as_ref())
                {
                    add(resource, count);
                    add(&format!("{CLASS_RESOURCE_PREFIX}{class}"), count);
                }
            }
        }
    }
}

/// What the claims that are made for one pod count as, under the names that a quota uses.
fn add_claims(view: View, pods: Pods, requests: &mut Resources) {
    let mut add = |key: &str, amount| requests.insert(key, requests.amount(key) + amount);
    let ephemeral = pods
        .pod
        .spec
        .volumes
        .iter()
        .filter_map(|volume| Some(&volume.ephemeral.as_ref()?.volume_claim_template));
    for claim in pods.claim_templates.iter().chain(ephemeral).map(ClaimTemplate::effective_spec) {
        let (size, one) = (claim.resources.requests.amount("storage"), Quantity::from_units(1));
        add("storage", size);
        add("persistentvolumeclaims", one);
        if let Some(class) = claim.storage_class_name.as_deref().or_else(|| Some(class_of(view, &claim)?.0)) {
            add(&format!("{class}.storageclass.storage.k8s.io/requests.storage"), size);
            add(&format!("{class}.storageclass.storage.k8s.io/persistentvolumeclaims"), one);
        }
    }
}

fn held_by_others(view: View, pods: Pods) -> Usage {
    let (own, namespace, selector) = (pods.workload, pods.namespace(), pods.own_selector());
    let NamespaceUsage { of_pods: mut held, of_workloads: mut planned } =
        view.usage_in(namespace, |workload| planned_by(view, workload));
    for (.., pod) in Tie::selected_by(&selector).flat_map(|tie| view.pods_tied_by(namespace, tie)) {
        if !view.can_afford(Work::Advice, 1, "what other pods use of the quota") {
            return Usage::default();
        }
        if selector.matches(&pod.labels) {
            held.subtract(&Usage::of_running(pod));
        }
    }
    if let Some(stored) = view.stored_as(own) {
        planned.subtract(&planned_by(view, stored));
    }
    // Workloads that are applied together have no pods yet.
    held.requests.raise_to(&planned.requests);
    held.limits.raise_to(&planned.limits);
    Usage { claims: planned.claims, ..held }
}

fn planned_by(view: View, workload: &Workload) -> Usage {
    let (author, mut planned) = (Author::itself(workload), Usage::default());
    if workload.lifetime == Lifetime::Service && workload.parked().is_none() && workload.hold.is_none() {
        for pods in Pods::each_of(workload, &author).filter(|pods| pods.runs != Runs::OnEachNode) {
            planned.add(&view.alone(|view| usage_of_one(view, pods, false)), pods.count);
        }
    }
    planned
}

/// Completes "3 pods ...".
impl fmt::Display for Excess<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { quota, key, .. } = self;
        let resource = key.rsplit("requests.").next().unwrap_or(key).trim_start_matches("limits.");
        let [hard, needed, others] =
            [self.hard, self.needed, self.others].map(|amount| amount.spelled_for(resource));
        write!(formatter, "would take {needed} of {key}, where ResourceQuota {quota} allows {hard}")?;
        if self.others > Quantity::ZERO {
            write!(formatter, ", and other pods need {others} of that")?;
        }
        Ok(())
    }
}
