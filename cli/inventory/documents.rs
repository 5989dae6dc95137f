//! Answers the engine's lookups. The shared facts hold no workload whole, which keeps memory small.

use std::collections::HashMap;
use std::sync::Arc;

use placegate_policy::{Fact, FactKind, Facts, Lookup, Target};
use serde_json::Value;

use super::{Identity, Inventory, Object};

/// Pods by namespace, and by one of their labels as `key=value`.
pub(super) type PodsByLabel = HashMap<(String, String), Vec<Arc<Object>>>;

impl Inventory {
    /// Adds to `facts` the whole objects that a lookup asks for. Tells whether any was new to them.
    pub(crate) fn supply(&self, lookup: &Lookup, facts: &mut Facts) -> bool {
        let Lookup { kind, namespace, target } = lookup;
        // Of other kinds the facts have all that rules read, and so they have of pods in other namespaces.
        if !(kind.is_workload() || *kind == FactKind::ConfigMap) || namespace.is_empty() {
            return false;
        }
        let identity = |name| Identity::new(kind.api().group, kind.name(), namespace, name);
        let fetched;
        let objects: Vec<&Arc<Object>> = match target {
            Target::Name(name) => {
                let known = self.current.get(&identity(name));
                let is_unlisted = known.is_none() && *kind == FactKind::ConfigMap;
                fetched = self
                    .live
                    .as_ref()
                    .filter(|_| is_unlisted)
                    .and_then(|live| live.config_map(namespace, name));
                known.or(fetched.as_ref()).into_iter().collect()
            }
            Target::Labels(selector) => self.candidates(&identity(""), selector),
        };
        let mut supplied = false;
        for object in objects {
            if facts.document(*kind, namespace, &object.identity.name).is_none()
                && let Ok(Some(fact)) = Fact::whole(&Arc::new(self.applied(object)), namespace)
            {
                supplied |= facts.insert(fact);
            }
        }
        supplied
    }

    /// At least the objects that match. Rules apply the selector themselves.
    fn candidates(&self, first: &Identity, selector: &str) -> Vec<&Arc<Object>> {
        if first.fact_kind() == Some(FactKind::Pod) {
            let index = self.pods_by_label.get_or_init(|| self.index_pods());
            let labelled =
                |label| index.get(&(first.namespace.clone(), label)).map_or(&[][..], Vec::as_slice);
            if let Some(fewest) = required_labels(selector).map(labelled).min_by_key(|pods| pods.len()) {
                return fewest.iter().collect();
            }
        }
        let is_sibling = |other: &Identity| {
            (&other.group, &other.kind, &other.namespace) == (&first.group, &first.kind, &first.namespace)
        };
        self.current
            .range(first..)
            .take_while(|(other, _)| is_sibling(other))
            .map(|(_, object)| object)
            .collect()
    }

    fn index_pods(&self) -> PodsByLabel {
        let mut index = PodsByLabel::new();
        for pod in self.current.values().filter(|object| object.identity.fact_kind() == Some(FactKind::Pod)) {
            let value = self.applied(pod);
            for (key, label) in
                value.pointer("/metadata/labels").and_then(Value::as_object).into_iter().flatten()
            {
                let label = format!("{key}={}", label.as_str().unwrap_or_default());
                index.entry((pod.identity.namespace.clone(), label)).or_default().push(pod.clone());
            }
        }
        index
    }
}

/// The terms of a selector that allow one value, each as `key=value`.
fn required_labels(selector: &str) -> impl Iterator<Item = String> {
    selector.split(',').filter_map(|term| {
        let (key, value) =
            term.strip_suffix(')').map_or_else(|| term.split_once('='), |set| set.split_once(" in ("))?;
        (!key.ends_with('!')).then(|| format!("{}={value}", key.trim()))
    })
}
