//! Keeps what the `acme` rule needs of command lines, variables and configuration files, and no more.
//!
//! Those are where credentials end up. Rather than guess which words are secret, this asks the rule
//! itself, and drops or replaces every word without which its verdict stays the same. The verdict quotes no
//! value, so what is left are the proxies' own keywords, and the names of mounts, keys and variables.

mod readers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use placegate_model::keep_pod_spec;
use placegate_policy::{
    Answer, DEFAULT_HOME_NAMESPACE, Fact, Facts, Finding, Gate, Inquiry, Kind, Lookup, NotChecked, Policy,
    Request, Scope, Verdict,
};
use serde_json::{Value, json};

use self::readers::likely_readers;
use super::shrink::shrink;
use super::words::rename;
use crate::inventory::Inventory;

/// In bytes. A longer configuration that the rule cannot decide is left out, and so stays undecided. The cause may be
/// its size, and then nothing of it could be dropped, which takes long to find out.
const LONGEST_UNDECIDED: usize = 4 << 10;

pub(super) struct Proxies<'a> {
    inventory: &'a Inventory,
    policy: Policy,
    /// By namespace: the pod specs that read ConfigMaps, as JSON text so that they sort.
    readers: Mutex<BTreeMap<String, BTreeSet<String>>>,
}

/// A pod spec, and the answer that it must go on getting.
struct Probe {
    pod_spec: Value,
    answer: Outcome,
}

type Outcome = (Vec<Finding>, Vec<NotChecked>);

impl<'a> Proxies<'a> {
    pub(super) fn new(inventory: &'a Inventory) -> Self {
        Self { inventory, policy: Policy::default(), readers: Mutex::default() }
    }

    /// The fields that other rules read, and what else `acme` needs.
    pub(super) fn trim_pod(&self, namespace: &str, pod_spec: &Value) -> Value {
        let mut facts = self.inventory.facts().clone();
        let read = self.load(namespace, pod_spec, &mut facts);
        let answer = |pod_spec: &Value| self.answer(namespace, pod_spec, &facts);
        let (plain, wanted) = (keep_pod_spec(pod_spec), answer(pod_spec));
        let mut trimmed = plain.clone();
        if answer(&plain) != wanted {
            trimmed.clone_from(pod_spec);
            shrink(&mut trimmed, &|candidate| {
                keep_pod_spec(candidate) == plain && answer(candidate) == wanted
            });
        }
        if !read.is_empty() {
            // The whole spec too, since that is what a pull request will hold.
            let mut readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
            readers
                .entry(namespace.to_owned())
                .or_default()
                .extend([pod_spec.to_string(), trimmed.to_string()]);
        }
        trimmed
    }

    /// The trimmed ConfigMaps that pods read, and those of `unmounted` that a new proxy could.
    pub(super) fn into_config_maps(self, unmounted: &[Arc<Value>]) -> Vec<Value> {
        let mut readers = std::mem::take(&mut *self.readers.lock().unwrap_or_else(PoisonError::into_inner));
        let mut facts = self.inventory.facts().clone();
        for config_map in unmounted {
            put(&mut facts, config_map);
            let namespace = config_map["metadata"]["namespace"].as_str().unwrap_or_default();
            // An answer that hangs on the pod cannot be kept for a pod that is not known.
            let is_settled = |[bare, with_claim]: &[Value; 2]| {
                let is_caddy = bare["containers"][0]["image"] == "caddy";
                // Caddy has a directory of its own, which a new pod may share or not.
                let has_own_storage = is_caddy && !self.answer(namespace, with_claim, &facts).0.is_empty();
                self.answer(namespace, bare, &facts).1.is_empty() && !has_own_storage
            };
            let pod_specs =
                likely_readers(config_map).filter(is_settled).flatten().map(|pod_spec| pod_spec.to_string());
            readers.entry(namespace.to_owned()).or_default().extend(pod_specs);
        }
        readers
            .iter()
            .flat_map(|(namespace, pod_specs)| self.trim_config_maps(namespace, pod_specs))
            .collect()
    }

    fn trim_config_maps(&self, namespace: &str, pod_specs: &BTreeSet<String>) -> Vec<Value> {
        let mut facts = self.inventory.facts().clone();
        let mut probes: BTreeMap<String, Vec<Probe>> = BTreeMap::new();
        for pod_spec in pod_specs.iter().filter_map(|text| serde_json::from_str(text).ok()) {
            for name in self.load(namespace, &pod_spec, &mut facts) {
                let answer = self.answer(namespace, &pod_spec, &facts);
                probes.entry(name).or_default().push(Probe { pod_spec: pod_spec.clone(), answer });
            }
        }
        let config_map = |name: &str, data: &Value| {
            let metadata = json!({"name": name, "namespace": namespace});
            Arc::new(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}))
        };
        let passes =
            |probe: &Probe, facts: &Facts| self.answer(namespace, &probe.pod_spec, facts) == probe.answer;
        let mut trimmed = json!({});
        for (name, probes) in &probes {
            let Some(whole) = facts.whole(Kind::ConfigMap, namespace, name) else { continue };
            let is_undecided =
                |Probe { answer: (findings, gaps), .. }: &Probe| findings.is_empty() && !gaps.is_empty();
            if probes.iter().all(is_undecided) && whole["data"].to_string().len() > LONGEST_UNDECIDED {
                continue;
            }
            // Every key stays, because a file that exists overrides flags even when it says nothing.
            let keys = |data: &Value| data.as_object().map(serde_json::Map::len);
            let mut data = whole["data"].clone();
            shrink(&mut data, &|candidate| {
                let mut facts = facts.clone();
                put(&mut facts, &config_map(name, candidate));
                keys(candidate) == keys(&whole["data"]) && probes.iter().all(|probe| passes(probe, &facts))
            });
            put(&mut facts, &config_map(name, &data));
            trimmed[name] = data;
        }
        let config_maps = |all: &Value| -> Vec<_> {
            all.as_object().into_iter().flatten().map(|(name, data)| config_map(name, data)).collect()
        };
        // One ConfigMap can import a snippet that another defines.
        rename(&mut trimmed, &|candidate| {
            let mut facts = facts.clone();
            for config_map in config_maps(candidate) {
                put(&mut facts, &config_map);
            }
            probes.values().flatten().all(|probe| passes(probe, &facts))
        });
        config_maps(&trimmed).into_iter().map(Arc::unwrap_or_clone).collect()
    }

    /// Adds to `facts` the ConfigMaps that the rule reads for a pod, and names them.
    fn load(&self, namespace: &str, pod_spec: &Value, facts: &mut Facts) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let read = |lookup: &Lookup, known: &Facts| {
            let answer = self.inventory.answer(lookup, known);
            if let (Answer::Found(found), Kind::ConfigMap, Some(name)) = (&answer, lookup.kind, lookup.name())
            {
                facts.replace(lookup, found.clone());
                names.insert(name.to_owned());
            }
            answer
        };
        // From facts that hold none, or the rule would not ask for those that an earlier pod read.
        let judge = |facts: &Facts| Ok((self.verdict(namespace, pod_spec, facts), ()));
        // Only the reads matter, and this judge cannot fail.
        let _ = Inquiry::begin(self.inventory.facts(), judge).and_then(|inquiry| inquiry.run(read));
        names
    }

    fn answer(&self, namespace: &str, pod_spec: &Value, facts: &Facts) -> Outcome {
        let verdict = self.verdict(namespace, pod_spec, facts);
        (verdict.findings, verdict.not_checked)
    }

    /// With two replicas, all that the rule knows of a proxy shows in its findings.
    fn verdict(&self, namespace: &str, pod_spec: &Value, facts: &Facts) -> Verdict {
        let deployment = json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "spec": {"replicas": 2, "strategy": {"type": "Recreate"}, "template": {"spec": pod_spec}},
        });
        let request = Request {
            scope: Scope::AcmeOnly,
            from_api_server: true,
            ..Request::create(&deployment, namespace, Timestamp::UNIX_EPOCH)
        };
        Gate { policy: &self.policy, facts, home_namespace: DEFAULT_HOME_NAMESPACE }
            .validate(&request)
            .unwrap_or_default()
    }
}

fn put(facts: &mut Facts, config_map: &Arc<Value>) {
    if let Ok(fact) = Fact::whole(Kind::ConfigMap, config_map, "") {
        facts.insert(fact);
    }
}

pub(super) fn looks_like_configuration(config_map: &Value) -> bool {
    likely_readers(config_map).next().is_some()
}
