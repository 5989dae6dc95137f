//! Fills an inventory from a cluster.

use placegate_cluster::{POLICY_KIND, POLICY_NAME};
use placegate_model::objects::ClusterInfo;
use placegate_model::{Kind, Lookup, Served};
use placegate_policy::{ApiKind, Policy};
use serde_json::json;

use super::{Inventory, Object, REGISTRATION_KIND, REGISTRATION_NAME, Registration};
use crate::live::{Extent, Live};

/// What to do about a kind that the user may not read.
#[derive(Clone, Copy, PartialEq)]
pub enum OnForbidden {
    Fail,
    FailForNodesAndPods,
    PassOver,
}

impl OnForbidden {
    fn is_fatal_for(self, api: ApiKind) -> bool {
        let kind = Kind::built_in(api.group, api.kind);
        match self {
            // An add-on's own roles decide who may list its kinds.
            Self::Fail => kind.is_none_or(|kind| kind.served() == Served::Always),
            Self::FailForNodesAndPods => matches!(kind, Some(Kind::Node | Kind::Pod)),
            Self::PassOver => false,
        }
    }
}

impl Inventory {
    /// Lists every kind that a rule reads, with the policy and the registration.
    pub fn list(live: Live, on_forbidden: OnForbidden) -> anyhow::Result<Self> {
        let version = live.request(async |client| client.apiserver_version().await)?.git_version;
        let mut objects = vec![Object::listed(ClusterInfo::object(&version))];
        let watched: Vec<_> = Kind::BUILT_IN.iter().flat_map(|kind| kind.watched()).collect();
        let lists = watched.iter().map(|lookup| (lookup.kind.api(), lookup.name()));
        let (mut listed, mut partial, mut unlisted) = (Vec::new(), Vec::new(), Vec::new());
        let lists =
            lists.chain([(POLICY_KIND, Some(POLICY_NAME)), (REGISTRATION_KIND, Some(REGISTRATION_NAME))]);
        std::thread::scope(|scope| {
            // Each page waits for the last, so the longest list is read beside the others.
            let mut pods = Some(scope.spawn(|| read(&live, Kind::Pod.api(), None)));
            for (kind, name) in lists {
                let outcome = match pods.take_if(|_| kind == Kind::Pod.api()) {
                    Some(pods) => pods.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    None => read(&live, kind, name),
                };
                match outcome {
                    Ok((found, extent)) => {
                        objects.extend(found);
                        let kinds = if extent == Extent::Cluster { &mut listed } else { &mut partial };
                        kinds.extend(Kind::built_in(kind.group, kind.kind));
                    }
                    Err(error) if on_forbidden.is_fatal_for(kind) => return Err(error),
                    Err(error) => {
                        live.observer.note(&format!("{} not checked: {error:#}", kind.plural));
                        unlisted.push((kind, format!("{error:#}")));
                    }
                }
            }
            Ok(())
        })?;
        let within = |kind: &Kind| Some(Lookup::within(*kind, live.confinement(kind.api())?));
        let confined: Vec<_> = listed.iter().filter_map(within).collect();
        listed.retain(|kind| within(kind).is_none());
        let own_namespaces = live.own_namespaces.clone();
        objects.extend(lost_policy(&live, &objects));
        let mut inventory = Self::of_cluster(Some(live), objects, &listed);
        for lookup in &confined {
            inventory.mark_complete(lookup);
        }
        inventory.unlisted = unlisted;
        mark_partial(&mut inventory, &partial, &own_namespaces);
        inventory.read_published_loads();
        Ok(inventory)
    }
}

/// A whole list or an error, since half of the nodes would be worse than none.
fn read(live: &Live, kind: ApiKind, name: Option<&str>) -> anyhow::Result<(Vec<Object>, Extent)> {
    let mut objects = Vec::new();
    let extent = live.list_permitted(kind, name, |object| objects.push(Object::listed(object)))?;
    Ok((objects, extent))
}

/// The policy that the gate has kept, if the SchedulingPolicy is not among these objects.
fn lost_policy(live: &Live, objects: &[Object]) -> Option<Object> {
    let of_kind = |kind: ApiKind| objects.iter().rfind(|object| object.identity.kind == kind.kind);
    let registration = of_kind(REGISTRATION_KIND).filter(|_| of_kind(POLICY_KIND).is_none())?;
    let home = Registration::read(&registration.to_value()).home_namespace;
    let spec = live
        .last_policy(&home)
        .inspect_err(|error| live.observer.note(&format!("the gate's last policy not checked: {error:#}")));
    let spec = spec.ok()?.filter(|spec| Policy::from_spec(spec).is_ok_and(|policy| !policy.is_built_in()))?;
    let (version, metadata) = (POLICY_KIND.api_version(), json!({"name": POLICY_NAME}));
    Some(Object::listed(
        json!({"apiVersion": version, "kind": POLICY_KIND.kind, "metadata": metadata, "spec": spec}),
    ))
}

/// Records that these kinds are known in full, but only in these namespaces.
fn mark_partial(inventory: &mut Inventory, kinds: &[Kind], namespaces: &[String]) {
    let Some(named) = kinds.iter().find(|kind| **kind == Kind::Pod).or(kinds.first()) else { return };
    for kind in kinds {
        for namespace in namespaces {
            inventory.mark_complete(&Lookup::within(*kind, namespace));
        }
    }
    let others = if kinds.len() > 1 { ", nor other workloads and claims" } else { "" };
    let cause = format!("you may not list those outside {}{others}", namespaces.join(", "));
    inventory.observer.note(&format!("{} not checked: {cause}", named.api().plural));
    inventory.unlisted.push((named.api(), cause));
}
