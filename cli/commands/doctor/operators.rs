//! Whether the gate recognises the operator of each kind that is installed.

use std::collections::{BTreeMap, BTreeSet};

use placegate_cluster::{ACCESS_REVIEW_KIND, Selection};
use placegate_k8s::{items, text};
use placegate_policy::{ApiKind, Kind, Policy};
use serde_json::{Value, json};

use super::check::Check;
use super::location::NAME;
use super::{Checks, Installation, policy};
use crate::terminal::first_few;

const EFFECT: &str = "so the pods that it makes are judged as bare pods";
const REMEDY: &str = "If that is the operator's account, add it to the policy's trustedControllers.";

/// The rules of a role, and the service accounts that one binding gives them to.
struct Grant {
    rules: Value,
    accounts: Vec<String>,
}

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let Some(policy) = policy::current(installation).await? else {
        return Ok(vec![Check::skipped(policy::UNREADABLE)]);
    };
    let kinds = installed_kinds(installation, &policy).await?;
    if kinds.is_empty() {
        return Ok(vec![Check::skipped("no kind that an operator runs is installed")]);
    }
    let gate = format!("system:serviceaccount:{}:{NAME}", installation.namespace);
    let review =
        json!({"verb": "create", "group": ACCESS_REVIEW_KIND.group, "resource": ACCESS_REVIEW_KIND.plural});
    if !installation.cluster.may(&gate, &review).await? {
        let message =
            "the gate may not create subjectaccessreviews, so it recognises no operator by its rights";
        return Ok(vec![Check::failed(message, "Upgrade the chart, whose ClusterRole grants that.")]);
    }
    let (grants, mut checks) = (grants(installation).await?, Vec::new());
    for kind in kinds {
        checks.extend(check_kind(installation, &policy, kind, &grants).await?);
    }
    Ok(checks)
}

async fn installed_kinds(installation: &Installation<'_>, policy: &Policy) -> anyhow::Result<Vec<Kind>> {
    let none = Selection { fields: "metadata.name=placegate-doctor", ..Selection::default() };
    let mut installed = Vec::new();
    for kind in policy.kinds().all().filter(|kind| kind.has_operator()) {
        if installation.cluster.list(kind.api(), none, drop).await?.is_some() {
            installed.push(kind);
        }
    }
    Ok(installed)
}

async fn check_kind(
    installation: &Installation<'_>,
    policy: &Policy,
    kind: Kind,
    grants: &[Grant],
) -> Checks {
    let (api, name) = (kind.api(), kind.name());
    let (mut recognised, mut others) = (Vec::new(), Vec::new());
    for account in likely_operators(kind, grants) {
        let is_recognised = policy.trusts(account)
            || (!kind.is_opaque()
                && installation.cluster.may_write_status(account, api.group, api.plural).await?);
        if is_recognised { &mut recognised } else { &mut others }.push(account.to_owned());
    }
    let mut checks = Vec::new();
    if !recognised.is_empty() {
        checks.push(Check::ok(format!("{name}: the gate recognises {}", first_few(&recognised))));
    }
    if !others.is_empty() {
        let message = format!("{name}: the gate does not recognise {}, {EFFECT}", first_few(&others));
        checks.push(Check::warning(message, REMEDY));
    }
    if checks.is_empty() {
        let message = format!("{name}: the gate does not recognise any account as its operator, {EFFECT}");
        checks
            .push(Check::warning(message, "Add the operator's account to the policy's trustedControllers."));
    }
    Ok(checks)
}

/// The accounts whose roles name the resource, or with none of those, the accounts whose wildcards cover it.
fn likely_operators(kind: Kind, grants: &[Grant]) -> BTreeSet<&str> {
    let api = kind.api();
    let resource = if kind.is_opaque() { api.plural.to_owned() } else { format!("{}/status", api.plural) };
    let holders = |resources: &[&str]| -> BTreeSet<_> {
        let is_operators = |grant: &&Grant| {
            allows(&grant.rules, &["update", "patch"], api.group, resources)
                // With no status to go by, the operator is the writer that also makes pods.
                && (!kind.is_opaque() || allows(&grant.rules, &["create"], "", &["pods", "*"]))
        };
        grants.iter().filter(is_operators).flat_map(|grant| &grant.accounts).map(String::as_str).collect()
    };
    let by_name = holders(&[&resource]);
    if by_name.is_empty() { holders(&["*", "*/status"]) } else { by_name }
}

fn allows(rules: &Value, verbs: &[&str], group: &str, resources: &[&str]) -> bool {
    items(rules).any(|rule| {
        items(&rule["verbs"]).any(|verb| verb == "*" || verbs.contains(&text(verb)))
            && items(&rule["apiGroups"]).any(|named| named == "*" || named == group)
            && items(&rule["resources"]).any(|resource| resources.contains(&text(resource)))
    })
}

/// Kubernetes' own bindings are left out: its garbage collector may write anything, and is no operator.
async fn grants(installation: &Installation<'_>) -> anyhow::Result<Vec<Grant>> {
    let mut rules = BTreeMap::new();
    for kind in [rbac("ClusterRole", "clusterroles", false), rbac("Role", "roles", true)] {
        for mut role in installation.list(kind, "", |role| role).await? {
            let key = ["namespace", "name"].map(|field| text(&role["metadata"][field]).to_owned());
            rules.insert(key, role["rules"].take());
        }
    }
    let mut grants = Vec::new();
    for kind in
        [rbac("ClusterRoleBinding", "clusterrolebindings", false), rbac("RoleBinding", "rolebindings", true)]
    {
        for binding in installation.list(kind, "", |binding| binding).await? {
            let (home, role) = (text(&binding["metadata"]["namespace"]), &binding["roleRef"]);
            let key =
                [if role["kind"] == "Role" { home } else { "" }, text(&role["name"])].map(str::to_owned);
            let Some(rules) = rules.get(&key).filter(|_| !key[1].starts_with("system:")) else { continue };
            let accounts = items(&binding["subjects"]).filter(|subject| subject["kind"] == "ServiceAccount");
            let username = |account: &Value| {
                let namespace = account["namespace"].as_str().unwrap_or(home);
                format!("system:serviceaccount:{namespace}:{}", text(&account["name"]))
            };
            grants.push(Grant { rules: rules.clone(), accounts: accounts.map(username).collect() });
        }
    }
    Ok(grants)
}

fn rbac(kind: &'static str, plural: &'static str, namespaced: bool) -> ApiKind {
    ApiKind { group: "rbac.authorization.k8s.io", version: "v1", kind, plural, namespaced }
}
