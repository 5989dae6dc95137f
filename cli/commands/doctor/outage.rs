//! What happens while the gate is down: which requests wait, and whether the cluster can start from no pods.

use std::time::Duration;

use placegate_cluster::configuration::{
    BOUNDARIES_APPLY_TO, BOUNDARY_PREFIX, KIND as VALIDATING, MUTATING_KIND as MUTATING,
};
use placegate_k8s::{Labels, Selector, items, read_at, text};
use placegate_policy::{Boundaries, Condition, Facts, Kind};
use serde_json::Value;

use super::check::Check;
use super::location::NAME;
use super::{Checks, Installation, name_of, policy};

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let mut checks = Vec::from_iter(boundaries(installation).await?);
    checks.extend(deadlocks(installation).await?);
    Ok(checks)
}

/// Under `failurePolicy: auto`, whether the pods at the policy's boundaries would wait.
async fn boundaries(installation: &Installation<'_>) -> anyhow::Result<Option<Check>> {
    let Some(policy) = policy::current(installation).await? else { return Ok(None) };
    let guards_pods = Boundaries::of(&policy, &Facts::default()).pods != Condition::NEVER;
    // The gate follows a new policy within moments.
    for _ in 0..30 {
        let stored = installation.cluster.get(MUTATING, "", NAME).await?.unwrap_or_default();
        let twins: Vec<_> = items(&stored["webhooks"])
            .filter_map(|entry| text(&entry["name"]).strip_prefix(BOUNDARY_PREFIX))
            .collect();
        if twins.is_empty() && stored["metadata"]["annotations"][BOUNDARIES_APPLY_TO].is_null() {
            return Ok(None);
        }
        match (guards_pods, twins.contains(&"pods.placegate.io")) {
            (_, true) => {
                return Ok(Some(Check::ok(
                    "while the gate is down, only the pods at a boundary are refused",
                )));
            }
            (false, false) => return Ok(Some(Check::ok("while the gate is down, no pod is refused"))),
            (true, false) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
    Ok(Some(Check::warning(
        "the policy enforces a queue, a reserved class or a dataset, but pods would cross those while the gate is down",
        "Mend the faults above. With certManager.enabled, give the chart the policy as its value `policy`.",
    )))
}

/// A webhook that refuses new pods while the pods behind its Service are down.
struct Blocker {
    configuration: String,
    namespaces: Selector,
    objects: Selector,
    /// Where its own pods run, with the labels of that namespace and of those pods.
    home: String,
    home_labels: Labels,
    pod_labels: Labels,
}

impl Blocker {
    /// A match condition may spare the other's pods, but cannot be tried here.
    fn may_refuse_pods_of(&self, other: &Self) -> bool {
        self.namespaces.matches(&other.home_labels) && self.objects.matches(&other.pod_labels)
    }
}

async fn deadlocks(installation: &Installation<'_>) -> Checks {
    let mut blockers = Vec::new();
    for kind in [MUTATING, VALIDATING] {
        for configuration in installation.list(kind, "", |configuration| configuration).await? {
            for webhook in items(&configuration["webhooks"]).filter(|webhook| holds_up_pods(webhook)) {
                blockers.extend(blocker(installation, &configuration, webhook).await?);
            }
        }
    }
    let mut pairs = Vec::new();
    for (position, one) in blockers.iter().enumerate() {
        let locks = |other: &&Blocker| {
            one.home != other.home && one.may_refuse_pods_of(other) && other.may_refuse_pods_of(one)
        };
        pairs.extend(
            blockers[position..]
                .iter()
                .filter(locks)
                .map(|other| if one.home < other.home { [one, other] } else { [other, one] }),
        );
    }
    pairs.sort_by_key(|pair| pair.map(|blocker| &blocker.home));
    pairs.dedup_by_key(|pair| pair.map(|blocker| &blocker.home));
    let warning = |[one, other]: [&Blocker; 2]| {
        let message = format!(
            "the webhooks of {} and {} may refuse each other's pods, in {} and {}: if both are down, neither starts again",
            one.configuration, other.configuration, one.home, other.home
        );
        Check::warning(
            message,
            "Have one leave out the other's namespace. For placegate, add it to the chart's failOpenNamespaces.",
        )
    };
    let none = pairs.is_empty().then(|| Check::ok("no two webhooks refuse each other's pods"));
    Ok(pairs.into_iter().map(warning).chain(none).collect())
}

fn holds_up_pods(webhook: &Value) -> bool {
    let covers =
        |list: &Value, names: &[&str]| items(list).any(|item| item == "*" || names.contains(&text(item)));
    webhook["failurePolicy"] != "Ignore"
        && items(&webhook["rules"]).any(|rule| {
            covers(&rule["operations"], &["CREATE"])
                && covers(&rule["apiGroups"], &[""])
                && covers(&rule["resources"], &["pods", "pods/*", "*/*"])
                && rule["scope"] != "Cluster"
        })
}

/// `None` for a webhook that is served from outside the cluster, or from a namespace that is gone.
async fn blocker(
    installation: &Installation<'_>,
    configuration: &Value,
    webhook: &Value,
) -> anyhow::Result<Option<Blocker>> {
    let (cluster, service) = (&installation.cluster, &webhook["clientConfig"]["service"]);
    let home = text(&service["namespace"]);
    let Some(namespace) = cluster.get(Kind::Namespace.api(), "", home).await? else { return Ok(None) };
    let service = cluster.get(Kind::Service.api(), home, text(&service["name"])).await?.unwrap_or_default();
    Ok(Some(Blocker {
        configuration: name_of(configuration),
        namespaces: read_at(webhook, "namespaceSelector")?,
        objects: read_at(webhook, "objectSelector")?,
        home: home.to_owned(),
        home_labels: read_at(&namespace, "metadata.labels")?,
        pod_labels: read_at(&service, "spec.selector")?,
    }))
}
