//! The operators that make pods. These are only suggestions: one needs the chart's help, and the other grants trust.

use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::{OwnerReference, items, key_path};
use placegate_model::{Kind, Served};
use placegate_offline::live::Reader;
use placegate_policy::ApiKind;
use serde_json::{Value, json};

use super::Sample;
use super::draft::{Draft, Entry};

const ROLE: ApiKind = ApiKind {
    group: "rbac.authorization.k8s.io",
    version: "v1",
    kind: "Role",
    plural: "roles",
    namespaced: true,
};
const RBAC: [ApiKind; 4] = [
    ROLE,
    ApiKind { kind: "ClusterRole", plural: "clusterroles", namespaced: false, ..ROLE },
    ApiKind { kind: "RoleBinding", plural: "rolebindings", ..ROLE },
    ApiKind { kind: "ClusterRoleBinding", plural: "clusterrolebindings", namespaced: false, ..ROLE },
];
const MADE_BY_OPERATORS: [&str; 6] = ["pods", "replicasets", "deployments", "statefulsets", "jobs", "*"];

pub(super) fn propose(reader: &dyn Reader, samples: &[Sample], draft: &mut Draft) {
    let (mut groups, mut unknown) = (BTreeSet::new(), BTreeMap::new());
    for sample in samples.iter().filter(|sample| sample.is_source && !sample.group.is_of_nodes()) {
        for owner in sample.group.pods.iter().filter_map(|(_, pod)| pod.owner.as_ref()) {
            if Kind::built_in(owner.group(), owner.kind()).is_none() {
                unknown.entry((owner.api_version(), owner.kind())).or_insert((sample.group.namespace, owner));
                groups.insert(owner.group());
            }
        }
        let kind = sample.group.workload.and_then(|workload| workload.object.identity.known_kind());
        groups.extend(kind.filter(|kind| kind.served() != Served::Always).map(|kind| kind.api().group));
    }
    draft.workload_kinds =
        unknown.values().map(|(namespace, owner)| declaration(reader, namespace, owner)).collect();
    if !groups.is_empty() {
        draft.trusted_controllers = accounts(reader, &groups)
            .unwrap_or_else(|error| vec![Entry::remark(format!("They were not checked: {error:#}"))]);
    }
}

fn declaration(reader: &dyn Reader, namespace: &str, owner: &OwnerReference) -> Entry {
    let (api_version, kind) = (owner.api_version(), owner.kind());
    let (resource, object) = match reader.owner(namespace, owner) {
        Ok(read) => read,
        Err(error) => return Entry::remark(format!("{kind} ({api_version}) could not be read: {error:#}")),
    };
    let mut pod_sets = Vec::new();
    find_pod_sets(&object["spec"], "spec", &mut pod_sets);
    if pod_sets.is_empty() {
        return Entry::remark(format!(
            "{kind} ({api_version}) has no pod template, so its pods are judged one by one."
        ));
    }
    let declaration =
        json!({"apiVersion": api_version, "kind": kind, "resource": resource, "podSets": pod_sets});
    Entry::suggestion(
        declaration,
        format!("To judge each {kind} when it is applied, put this in the chart's `policy` value."),
    )
}

fn find_pod_sets(value: &Value, path: &str, found: &mut Vec<Value>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        let inner_path = key_path(path, key);
        if inner["spec"]["containers"].is_array() {
            found.push(json!({"template": inner_path}));
            if let Some(set) = found.last_mut().filter(|_| value["replicas"].is_number()) {
                set["count"] = key_path(path, "replicas").into();
            }
        } else if inner.is_array() {
            let known = found.len();
            find_pod_sets(&inner[0], "", found);
            found[known..].iter_mut().for_each(|set| set["each"] = inner_path.as_str().into());
        } else {
            find_pod_sets(inner, &inner_path, found);
        }
    }
}

/// The service accounts with a role that names one of these API groups, and may create pods or their makers.
fn accounts(reader: &dyn Reader, groups: &BTreeSet<&str>) -> anyhow::Result<Vec<Entry>> {
    let mut objects = Vec::new();
    RBAC.iter().try_for_each(|kind| reader.each(*kind, "", &mut |object| objects.push(object)))?;
    let mut accounts = BTreeMap::new();
    for role in &objects {
        let Some(group) = operated_group(role, groups) else { continue };
        let binds_it = |binding: &&Value| {
            (&binding["roleRef"]["kind"], &binding["roleRef"]["name"])
                == (&role["kind"], &role["metadata"]["name"])
                && (role["kind"] == "ClusterRole"
                    || role["metadata"]["namespace"] == binding["metadata"]["namespace"])
        };
        for subject in objects.iter().filter(binds_it).flat_map(|binding| items(&binding["subjects"])) {
            if let (Some(namespace), Some(name)) = (subject["namespace"].as_str(), subject["name"].as_str()) {
                accounts.insert(format!("system:serviceaccount:{namespace}:{name}"), group);
            }
        }
    }
    let entry = |(account, group): (String, &str)| Entry::suggestion(account.into(), format!("For {group}:"));
    Ok(accounts.into_iter().map(entry).collect())
}

fn operated_group<'g>(role: &Value, groups: &BTreeSet<&'g str>) -> Option<&'g str> {
    let lists = |rule: &Value, field: &str, wanted: &[&str]| {
        items(&rule[field]).any(|one| wanted.iter().any(|name| one == name))
    };
    let makes_pods =
        |rule| lists(rule, "verbs", &["create", "*"]) && lists(rule, "resources", &MADE_BY_OPERATORS);
    // The roles for people, such as `edit`, are put together from those of every add-on.
    if !role["aggregationRule"].is_null() || !items(&role["rules"]).any(makes_pods) {
        return None;
    }
    groups.iter().copied().find(|group| items(&role["rules"]).any(|rule| lists(rule, "apiGroups", &[group])))
}
