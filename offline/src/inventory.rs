//! The cluster as it would stand once the checked manifests are applied.

mod answers;
mod base;
mod declared;
mod feature_gates;
mod listing;
mod object;
mod registration;
pub(crate) mod supplies;
mod update;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use placegate_cluster::{POLICY_KIND, POLICY_NAME};
use placegate_model::{Coverage, Kinds, Supplies};
use placegate_policy::{ApiKind, Fact, Facts, FieldError, Kind, Lookup, Policy};
use placegate_yunikorn::CONFIG_MAP_NAMES;
use rayon::prelude::*;
use serde_json::Value;

pub(crate) use feature_gates::Dropped;
pub use listing::OnForbidden;
pub use object::{Identity, Malformed, Object};
pub use registration::Registration;
pub(crate) use registration::{REGISTRATION_KIND, REGISTRATION_NAME};
pub(crate) use update::{is_hook, last_applied};

use self::feature_gates::FeatureGates;
use crate::input::{Fault, Input, Manifest};
use crate::live::{Live, Reader};
use crate::observer::Observer;

#[derive(Clone, Default)]
pub struct Inventory {
    /// What `--live` and `--facts` gave.
    stored: BTreeMap<Identity, Arc<Object>>,
    /// What Git had before a change. It outranks `stored`, which may be older.
    earlier: BTreeMap<Identity, Arc<Object>>,
    /// Those, with the checked objects on top.
    current: BTreeMap<Identity, Arc<Object>>,
    facts: Facts,
    /// The names that stand for several objects, as when a repository serves several clusters.
    repeated: BTreeSet<Identity>,
    /// What pods can name, as `--live` and `--facts` gave it.
    held: Supplies,
    /// The kinds that the cluster would not list, each with the cause.
    pub unlisted: Vec<(ApiKind, String)>,
    /// The objects that were not taken in.
    pub malformed: Vec<Malformed>,
    feature_gates: FeatureGates,
    live: Option<Arc<Live>>,
    pub observer: Observer,
}

/// Where objects go that name no namespace.
#[derive(Clone, Copy)]
pub struct Namespaces<'a> {
    pub default: &'a str,
    /// For a bare `queues.yaml`.
    pub yunikorn: &'a str,
    kinds: &'a Kinds,
}

impl<'a> Namespaces<'a> {
    pub fn under(policy: &'a Policy, default: &'a str) -> Self {
        Self { default, kinds: policy.kinds(), yunikorn: policy.yunikorn_namespace().unwrap_or("yunikorn") }
    }
}

impl Inventory {
    /// One that knows nothing yet.
    pub fn new(observer: Observer) -> Self {
        Self { observer, ..Self::default() }
    }

    /// Takes in what a cluster holds. An object that rules cannot read is passed over, as the gate does.
    pub fn of_cluster(live: Option<Live>, objects: Vec<Object>, listed: &[Kind]) -> Self {
        let observer = live.as_ref().map(|live| live.observer).unwrap_or_default();
        let mut inventory = Self { live: live.map(Arc::new), ..Self::new(observer) };
        let (objects, faults) = inventory.add(objects.into_iter().map(Arc::new).collect());
        for fault in faults {
            observer.note(&format!("passed over {fault}"));
        }
        inventory.store(objects, listed);
        inventory
    }

    /// Takes in the objects of `--facts`, which replace those of the same name.
    pub fn add_stored(&mut self, input: Input, namespaces: Namespaces) -> Result<(), Fault> {
        let mut listed = input.absent;
        listed.extend(input.manifests.iter().filter_map(kind_in_a_snapshot));
        let objects: Vec<_> =
            input.manifests.into_iter().map(|manifest| self.place(manifest, namespaces)).collect();
        for object in &objects {
            self.stored.remove(&object.identity);
            self.hold(object);
        }
        input.absent_supplies.into_iter().for_each(|sort| self.held.mark_complete(sort, ""));
        let (objects, faults) = self.add(objects);
        // Someone listed these from a cluster, but perhaps from only some of its namespaces.
        for Object { identity, .. } in objects.iter().map(Arc::as_ref) {
            identity
                .known_kind()
                .map(|kind| self.facts.mark_complete(&Lookup::within(kind, &identity.namespace)));
        }
        self.store(objects, &listed);
        self.facts.follow_yunikorn(namespaces.yunikorn);
        faults.into_iter().next().map_or(Ok(()), Err)
    }

    /// Takes in the manifests to be checked. Gives those that can be judged, and the faults of the rest.
    pub(crate) fn add_checked(
        &mut self,
        manifests: Vec<Manifest>,
        namespaces: Namespaces,
    ) -> (Vec<Arc<Object>>, Vec<Fault>) {
        // A manifest that labels a node says nothing of the others. One with a status is from a list of the fleet.
        let is_listed_node = |manifest: &Manifest| {
            manifest.kind == Kind::Node.name()
                && manifest.api_version == "v1"
                && manifest.to_value()["status"].is_object()
        };
        if manifests.iter().any(is_listed_node) {
            self.facts.mark_complete(&Lookup::everywhere(Kind::Node));
        }
        let objects: Vec<_> =
            manifests.into_iter().map(|manifest| self.place(manifest, namespaces)).collect();
        let mut seen = BTreeSet::new();
        self.repeated =
            objects.iter().map(|object| &object.identity).filter(|one| !seen.insert(*one)).cloned().collect();
        self.add(objects)
    }

    /// Whether several of the checked manifests have this identity, so that none is known to update the old object.
    pub(crate) fn is_repeated(&self, identity: &Identity) -> bool {
        self.repeated.contains(identity)
    }

    /// Helm renders YuniKorn's ConfigMaps with no namespace. Such a one replaces the stored one of its name.
    pub(crate) fn place(&self, manifest: Manifest, namespaces: Namespaces) -> Arc<Object> {
        let is_stored =
            |name| self.stored.contains_key(&Identity::new("", "ConfigMap", namespaces.yunikorn, name));
        let is_for_yunikorn = manifest.bare_queues().is_some()
            || (manifest.kind == "ConfigMap"
                && manifest.name().is_some_and(|name| CONFIG_MAP_NAMES.contains(&name) && is_stored(name)));
        let namespace = if is_for_yunikorn { namespaces.yunikorn } else { namespaces.default };
        Arc::new(Object::written(manifest, namespace).among(namespaces.kinds))
    }

    /// Records that all that a lookup covers has been taken in.
    pub(crate) fn mark_complete(&mut self, lookup: &Lookup) {
        self.facts.mark_complete(lookup);
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Lets reviews tell what will not fit once all the workloads run.
    pub(crate) fn plan_under(&mut self, policy: &Arc<Policy>) {
        // A thread is worth starting for a few hundred workloads.
        let threads = rayon::current_num_threads().min(1 + self.current.len() / 500);
        self.facts.plan = Some(policy.plan(self.facts.clone(), jiff::Timestamp::now(), threads));
    }

    /// Takes in the queue that the scheduler says each pod is in, by `namespace/name`.
    pub fn set_real_queues(&mut self, queues: Option<Arc<HashMap<String, String>>>) {
        self.facts.real_queues = queues;
    }

    /// Takes in the queues' totals from the gate, if the facts cannot give them.
    pub(crate) fn read_published_loads(&mut self) {
        let lacks_pods = self.facts.coverage(Kind::Pod, None) != Coverage::All;
        if let Some(live) = self.live.as_ref().filter(|_| lacks_pods) {
            self.facts.published_loads =
                live.published_loads(&self.registration().home_namespace).map(Arc::new);
        }
    }

    /// The facts with every workload and ConfigMap kept whole, for a server that has nowhere to look them up.
    pub fn whole_facts(&self) -> Facts {
        let mut facts = self.facts.clone();
        for object in self.objects() {
            let Some(kind) = object.identity.known_kind() else { continue };
            if let Ok(fact) = Fact::whole(kind, &Arc::new(object.to_value()), &object.identity.namespace) {
                facts.insert(fact);
            }
        }
        facts
    }

    /// The objects of the cluster, in order of group, kind, namespace and name.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.current.values()
    }

    /// The object of this identity before the checked manifests are applied.
    pub fn stored(&self, identity: &Identity) -> Option<&Arc<Object>> {
        self.stored.get(identity)
    }

    /// The same, for a kind that rules read.
    pub fn named(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Arc<Object>> {
        self.stored(&Identity::new(kind.api().group, kind.name(), namespace, name))
    }

    /// The object as the gate would be shown it, with what it keeps of the one that it updates.
    pub(crate) fn applied(&self, object: &Arc<Object>) -> Value {
        self.applied_and_dropped(object).0
    }

    /// The same, and the fields that the API server would drop before that.
    pub(crate) fn applied_and_dropped(&self, object: &Arc<Object>) -> (Value, Vec<Dropped>) {
        applied(object, self.stored(&object.identity), self.feature_gates)
    }

    pub fn reader(&self) -> Option<&dyn Reader> {
        self.live.as_deref().map(|live| live as _)
    }

    pub fn registration(&self) -> Registration {
        let configuration = self.current.get(&cluster_wide(REGISTRATION_KIND, REGISTRATION_NAME));
        configuration.map(|object| Registration::read(&object.to_value())).unwrap_or_default()
    }

    /// Why the cluster's SchedulingPolicy could not be read, if it could not.
    pub(crate) fn policy_failure(&self) -> Option<&str> {
        self.unlisted.iter().find(|(kind, _)| *kind == POLICY_KIND).map(|(_, cause)| cause.as_str())
    }

    /// Whether the SchedulingPolicy has been deleted, so that [`stored_policy`](Self::stored_policy) is what the gate kept.
    pub fn has_lost_its_policy(&self) -> bool {
        self.is_live()
            && self.stored_policy().is_some_and(|stored| stored.to_value()["metadata"]["uid"].is_null())
    }

    /// The cluster's SchedulingPolicy, valid or not.
    pub fn stored_policy(&self) -> Option<&Arc<Object>> {
        self.stored(&cluster_wide(POLICY_KIND, POLICY_NAME))
    }

    fn add(&mut self, objects: Vec<Arc<Object>>) -> (Vec<Arc<Object>>, Vec<Fault>) {
        let facts: Vec<_> = objects.par_iter().map(|object| self.fact(object)).collect();
        let (mut readable, mut faults) = (Vec::new(), Vec::new());
        for (object, fact) in objects.into_iter().zip(facts) {
            match fact {
                Ok(fact) if !object.identity.name.is_empty() => {
                    fact.map(|fact| self.facts.insert(fact));
                    self.current.insert(object.identity.clone(), object.clone());
                    readable.push(object);
                }
                Ok(_) => readable.push(object),
                Err(unreadable) => {
                    self.malformed.push(object.malformed(&unreadable));
                    faults.push(object.fault(&unreadable));
                }
            }
        }
        (readable, faults)
    }

    fn store(&mut self, objects: Vec<Arc<Object>>, listed: &[Kind]) {
        let named = objects.into_iter().filter(|object| !object.identity.name.is_empty());
        self.stored.extend(named.map(|object| (object.identity.clone(), object)));
        for kind in listed {
            self.facts.mark_complete(&Lookup::everywhere(*kind));
        }
    }

    fn fact(&self, object: &Arc<Object>) -> Result<Option<Fact>, FieldError> {
        let Some(kind) = object.identity.known_kind() else { return Ok(None) };
        let value = self.applied(object);
        let unreadable = |path: &str, cause: &str| Err(FieldError::new(path, cause));
        let metadata = &value["metadata"];
        if !metadata["namespace"].is_string() && !metadata["namespace"].is_null() {
            return unreadable("metadata.namespace", "expected a string; put it in quotes");
        }
        let (own, stored) = (Arc::clone(object), self.stored(&object.identity).cloned());
        let gates = self.feature_gates;
        let fact = Fact::reloadable(kind, &value, &object.identity.namespace, move || {
            applied(&own, stored.as_ref(), gates).0
        })?;
        if object.identity.name.is_empty() && !metadata["generateName"].is_string() {
            return unreadable("metadata.name", "the object has no name");
        }
        Ok(Some(fact))
    }
}

fn applied(object: &Arc<Object>, stored: Option<&Arc<Object>>, gates: FeatureGates) -> (Value, Vec<Dropped>) {
    let (kind, mut value) = (object.identity.known_kind(), object.to_value());
    if stored.is_some_and(|stored| Arc::ptr_eq(stored, object)) {
        return (value, Vec::new());
    }
    let stored = stored.map(|stored| stored.to_value());
    let mut dropped = Vec::new();
    if object.is_written() {
        dropped = gates.drop_from(kind, &mut value, stored.as_ref().unwrap_or(&Value::Null));
    }
    match stored {
        Some(stored) => (update::applied(kind, value, &stored), dropped),
        None => (value, dropped),
    }
}

/// A snapshot has every object that matters of each kind in it, but only a few of the pods.
fn kind_in_a_snapshot(manifest: &Manifest) -> Option<Kind> {
    let kind = Kind::built_in(placegate_k8s::api_group(&manifest.api_version), &manifest.kind)?;
    (kind != Kind::Pod && manifest.is_from_a_snapshot()).then_some(kind)
}

fn cluster_wide(kind: ApiKind, name: &str) -> Identity {
    Identity::new(kind.group, kind.kind, "", name)
}

/// The policy that the gate holds for a stored SchedulingPolicy: its spec, or else the last good one.
pub fn policy_in_force(stored: &Value) -> Option<Policy> {
    let last_good = Policy::last_good(stored);
    Policy::succeeding(last_good.as_ref(), stored).ok().or(last_good)
}
