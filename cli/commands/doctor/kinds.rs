//! Whether the gate can read, and is sent, the workload kinds that the policy declares.

use placegate_cluster::configuration::KIND as VALIDATING;
use placegate_k8s::{items, text};
use serde_json::{Value, json};

use super::check::Check;
use super::location::NAME;
use super::{Checks, Installation, policy};

const REMEDY: &str =
    "Declare the kind in the chart's value policy.workloadKinds, which adds both the right and the rule.";

/// Where the API serves a declared kind.
struct Resource<'a> {
    group: &'a str,
    version: &'a str,
    plural: &'a str,
}

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let Some(policy) = policy::current(installation).await? else {
        return Ok(vec![Check::skipped(policy::UNREADABLE)]);
    };
    let configuration = installation.cluster.get(VALIDATING, "", NAME).await?.unwrap_or_default();
    let mut checks = Vec::new();
    for declared in items(&policy.written_spec()["workloadKinds"]) {
        checks.push(check_one(installation, &configuration, declared).await?);
    }
    if checks.is_empty() {
        checks.push(Check::skipped("the policy declares no workload kind"));
    }
    Ok(checks)
}

async fn check_one(
    installation: &Installation<'_>,
    configuration: &Value,
    declared: &Value,
) -> anyhow::Result<Check> {
    let (kind, api_version) = (text(&declared["kind"]), text(&declared["apiVersion"]));
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let resource = Resource { group, version, plural: text(&declared["resource"]) };
    let mut lacks = Vec::new();
    let denied = denied_verbs(installation, &resource).await?;
    if !denied.is_empty() {
        lacks.push(format!("the gate may not {} {}", denied.join(" or "), resource.plural));
    }
    if !["CREATE", "UPDATE"].iter().all(|operation| is_sent(configuration, &resource, operation)) {
        lacks.push("no webhook rule sends it to the gate".to_owned());
    }
    Ok(if lacks.is_empty() {
        Check::ok(format!("{kind} ({api_version}) can be read, and is sent to the gate"))
    } else {
        Check::failed(
            format!("the policy declares {kind} ({api_version}), but {}", lacks.join(", and ")),
            REMEDY,
        )
    })
}

async fn denied_verbs(
    installation: &Installation<'_>,
    resource: &Resource<'_>,
) -> anyhow::Result<Vec<&'static str>> {
    let account = format!("system:serviceaccount:{}:{NAME}", installation.namespace);
    let mut denied = Vec::new();
    for verb in ["get", "list", "watch"] {
        let action = json!({"verb": verb, "group": resource.group, "resource": resource.plural});
        if !installation.cluster.may(&account, &action).await? {
            denied.push(verb);
        }
    }
    Ok(denied)
}

fn is_sent(configuration: &Value, resource: &Resource<'_>, operation: &str) -> bool {
    let covers = |list: &Value, name: &str| items(list).any(|item| item == name || item == "*");
    items(&configuration["webhooks"])
        .filter(|webhook| webhook["clientConfig"]["service"]["path"] == "/validate")
        .flat_map(|webhook| items(&webhook["rules"]))
        .any(|rule| {
            covers(&rule["operations"], operation)
                && covers(&rule["apiGroups"], resource.group)
                && covers(&rule["apiVersions"], resource.version)
                && covers(&rule["resources"], resource.plural)
        })
}
