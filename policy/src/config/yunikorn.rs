//! The policy's `yunikorn` section.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use placegate_k8s::{Labels, Operator, Requirement};
use schemars::JsonSchema;
use serde::Deserialize;

use super::matcher::{Globs, Match};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "YuniKorn settings")]
pub(crate) struct Yunikorn {
    /// Where YuniKorn and its ConfigMaps live; `yunikorn` by default.
    pub(crate) namespace: String,
    /// Refuses a container without CPU and memory requests.
    pub(crate) require_resources: bool,
    /// Sends the pods of DaemonSets to YuniKorn too, which evicts any others for them; true by default.
    pub(crate) route_daemon_sets: bool,
    /// Sends pods with resource claims to YuniKorn too. Version 1.9 crashes on them.
    pub(crate) resource_claims: bool,
    /// Who may use which queues. The first match wins. If there are entries, a workload that matches none is refused.
    pub(crate) members: Vec<Member>,
    #[serde(skip)]
    index: OnceLock<MemberIndex>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a member")]
pub(crate) struct Member {
    #[serde(rename = "match")]
    pub(crate) applies_to: Match,
    /// The queue of a pod that names none. `{namespace}` stands for the pod's namespace.
    pub(crate) default_queue: Option<String>,
    /// The queues (globs) that its pods may reach. `{namespace}` stands for the pod's namespace.
    pub(crate) allowed_queues: Vec<String>,
    /// Refuses a pod that names no queue.
    pub(crate) require_queue: bool,
    /// Replaces `yunikorn.requireResources` for this entry.
    pub(crate) require_resources: Option<bool>,
    /// The resources for which each container needs a limit.
    pub(crate) require_limits: Vec<String>,
    /// Resources that go together: a pod that requests a key must request at least as much of its value.
    pub(crate) require_with: BTreeMap<String, String>,
}

/// The members' positions, each under something that a namespace needs in order to match it.
#[derive(Debug, Default)]
struct MemberIndex {
    by_name: HashMap<String, Vec<usize>>,
    by_label: HashMap<String, HashMap<String, Vec<usize>>>,
    labelled: Vec<usize>,
    others: Vec<usize>,
}

impl Default for Yunikorn {
    fn default() -> Self {
        Self {
            namespace: Self::DEFAULT_NAMESPACE.to_owned(),
            require_resources: false,
            route_daemon_sets: true,
            resource_claims: false,
            members: Vec::new(),
            index: OnceLock::new(),
        }
    }
}

impl Yunikorn {
    pub(crate) const DEFAULT_NAMESPACE: &str = "yunikorn";

    /// In order, the members that a namespace could match. `labels` are its own, if they are known.
    pub(crate) fn members_for(&self, namespace: &str, labels: Option<&Labels>) -> Vec<(usize, &Member)> {
        let index = self.index();
        let mut found = index.others.clone();
        found.extend(index.by_name.get(namespace).into_iter().flatten());
        match labels {
            None => found.extend(&index.labelled),
            Some(labels) => {
                found.extend(
                    labels.iter().filter_map(|(key, value)| index.by_label.get(key)?.get(value)).flatten(),
                );
            }
        }
        found.sort_unstable();
        found.into_iter().map(|position| (position, &self.members[position])).collect()
    }

    /// Whether some member depends on a namespace's labels.
    pub(crate) fn selects_by_label(&self) -> bool {
        !self.index().labelled.is_empty()
    }

    /// Whether a member lists this very name.
    pub(crate) fn lists_namespace(&self, name: &str) -> bool {
        self.index().by_name.contains_key(name)
    }

    fn index(&self) -> &MemberIndex {
        self.index.get_or_init(|| {
            let mut index = MemberIndex::default();
            for (position, member) in self.members.iter().enumerate() {
                index.add(position, &member.applies_to);
            }
            index
        })
    }
}

impl MemberIndex {
    fn listed_under(&self, Requirement { key, values, .. }: &Requirement) -> usize {
        values.iter().filter_map(|value| self.by_label.get(&**key)?.get(&**value)).map(Vec::len).sum()
    }

    fn add(&mut self, position: usize, applies_to: &Match) {
        let requirements = applies_to.namespace_selector.iter().flat_map(|selector| &selector.0.0);
        // A label that all members ask for, such as `tier: tenant`, would tell none of them apart.
        let rarest = requirements
            .filter(|requirement| requirement.operator == Operator::In)
            .min_by_key(|requirement| self.listed_under(requirement));
        if let Some(names) = applies_to.namespaces.as_ref().and_then(Globs::literals) {
            for name in names {
                self.by_name.entry(name).or_default().push(position);
            }
        } else if let Some(needed) = rarest {
            let by_value = self.by_label.entry(needed.key.to_string()).or_default();
            for value in &needed.values {
                by_value.entry(value.to_string()).or_default().push(position);
            }
            self.labelled.push(position);
        } else {
            self.others.push(position);
        }
    }
}
