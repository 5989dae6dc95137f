//! The SchedulingPolicy, and the priority classes that it names.

use placegate_cluster::{LAST_POLICY, POLICY_KIND, POLICY_NAME, Selection};
use placegate_k8s::items;
use placegate_policy::{Kind, Policy};
use serde_json::Value;

use super::check::Check;
use super::{Checks, Installation, name_of};

pub(super) const UNREADABLE: &str = "the policy is invalid";

pub(super) async fn resource(installation: &Installation<'_>) -> Checks {
    let mut stored = Vec::new();
    if installation
        .cluster
        .list(POLICY_KIND, Selection::default(), |policy| stored.push(policy))
        .await?
        .is_none()
    {
        let remedy = "Install the chart, or run `placegate schema --crd | kubectl apply -f -`.";
        return Ok(vec![Check::failed("the SchedulingPolicy CRD is not installed", remedy)]);
    }
    Ok(vec![match stored.iter().find(|policy| name_of(policy) == POLICY_NAME) {
        Some(policy) => judge(policy, installation.namespace),
        None if kept(installation).await?.is_some() => Check::failed(
            "the SchedulingPolicy has been deleted, and the gate keeps its last one in force",
            "Apply it again. For the built-in policy, apply one with `spec: {mode: enforce}`.",
        ),
        None => Check::ok("the CRD is installed; with no SchedulingPolicy named default, the defaults hold"),
    }])
}

fn judge(stored: &Value, home: &str) -> Check {
    let status = &stored["status"];
    match Policy::succeeding(Policy::last_good(stored).as_ref(), stored) {
        Err(faults) => Check::failed(
            format!(
                "{UNREADABLE}: {}",
                faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
            ),
            "Correct it with `kubectl edit schedulingpolicy default`. Until then the last good one holds.",
        ),
        Ok(policy) if status["digest"] == policy.digest() => {
            Check::ok(format!("the policy is in force, with digest {}", policy.digest()))
        }
        Ok(_) => Check::warning(
            format!("no replica has reported generation {} of the policy", stored["metadata"]["generation"]),
            format!(
                "Read `kubectl -n {home} logs deployment/placegate`. With --policy, a gate ignores the resource."
            ),
        ),
    }
}

/// What the gate falls back on when there is no SchedulingPolicy, unless that is the built-in policy.
async fn kept(installation: &Installation<'_>) -> anyhow::Result<Option<Policy>> {
    let spec = LAST_POLICY.read(&installation.cluster, installation.namespace).await?;
    Ok(spec.and_then(|spec| Policy::from_spec(&spec).ok()).filter(|policy| !policy.is_built_in()))
}

/// The policy in force; `None` when the stored one is invalid.
pub(super) async fn current(installation: &Installation<'_>) -> anyhow::Result<Option<Policy>> {
    Ok(match installation.cluster.get(POLICY_KIND, "", POLICY_NAME).await? {
        Some(stored) => Policy::succeeding(Policy::last_good(&stored).as_ref(), &stored).ok(),
        None => Some(kept(installation).await?.unwrap_or_default()),
    })
}

pub(super) async fn priority_classes(installation: &Installation<'_>) -> Checks {
    let Some(policy) = current(installation).await? else { return Ok(vec![Check::skipped(UNREADABLE)]) };
    let spec = policy.written_spec();
    let entries = items(&spec["priority"]);
    let mut named: Vec<_> = entries.filter_map(|entry| entry["className"].as_str()).collect();
    named.sort_unstable();
    named.dedup();
    if named.is_empty() {
        return Ok(vec![Check::skipped("the policy names no priority class")]);
    }
    let existing = installation.list(Kind::PriorityClass.api(), "", |class| name_of(&class)).await?;
    let missing = named.iter().filter(|name| !existing.iter().any(|class| class == *name)).map(|name| {
        Check::failed(
            format!("the PriorityClass {name} does not exist, so pods do not get it"),
            format!("Run `kubectl create priorityclass {name} --value=N`, or take it out of spec.priority."),
        )
    });
    let mut checks: Vec<_> = missing.collect();
    if checks.is_empty() {
        checks.push(Check::ok(format!("every class exists: {}", named.join(", "))));
    }
    Ok(checks)
}
