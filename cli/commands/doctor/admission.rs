//! Whether the API server reaches the gate.

use std::time::Duration;

use kube::core::Status;
use placegate_cluster::configuration::{
    self, FAIL_CLOSED_WHEN_CALLED, KIND as VALIDATING, MUTATING_KIND as MUTATING,
};
use placegate_k8s::text;
use placegate_policy::Kind;
use serde_json::{Value, json};

use super::check::Check;
use super::location::NAME;
use super::{Checks, Installation, name_of, probe_pod_spec};

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let mut checks = Vec::new();
    for kind in [MUTATING, VALIDATING] {
        if installation.cluster.get(kind, "", NAME).await?.is_none() {
            let remedy = "The gate is switched off. Apply install.yaml again, or run `helm upgrade`.";
            checks.push(Check::failed(format!("the {} {NAME} does not exist", kind.kind), remedy));
        }
    }
    if checks.is_empty() {
        checks.push(probe_workload(installation).await?);
        checks.push(probe_refusal(installation).await?);
        checks.extend(first_call(installation).await?);
    }
    Ok(checks)
}

/// The namespaces that all rules govern.
pub(super) async fn governed_namespaces(installation: &Installation<'_>) -> anyhow::Result<Vec<Value>> {
    let registration = installation.cluster.get(MUTATING, "", NAME).await?.unwrap_or_default();
    let excluded: Vec<_> = configuration::excluded_namespaces(&registration).collect();
    let mut namespaces = installation.list(Kind::Namespace.api(), "", |namespace| namespace).await?;
    namespaces.retain(|namespace| {
        !excluded.contains(&text(&namespace["metadata"]["name"]))
            && namespace["status"]["phase"] != "Terminating"
    });
    Ok(namespaces)
}

/// A new installation fails open until a replica has shown that the API server can reach it.
async fn first_call(installation: &Installation<'_>) -> anyhow::Result<Option<Check>> {
    for _ in 0..30 {
        let configuration = installation.cluster.get(VALIDATING, "", NAME).await?.unwrap_or_default();
        if configuration["metadata"]["annotations"][FAIL_CLOSED_WHEN_CALLED].is_null() {
            return Ok(None);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(Some(Check::warning(
        "no replica has answered since the installation, so workloads are admitted unjudged and unpatched",
        "Mend the faults above. The webhooks fail closed once the API server can reach a replica.",
    )))
}

fn unreachable(installation: &Installation<'_>, message: String) -> Check {
    let remedy = format!(
        "Check `kubectl -n {} get pods,endpointslices`, and that the API server may reach the webhook port (8443 by default) of those pods.",
        installation.namespace
    );
    Check::failed(message, remedy)
}

async fn probe_workload(installation: &Installation<'_>) -> anyhow::Result<Check> {
    let names = governed_namespaces(installation).await?.iter().map(name_of).collect::<Vec<_>>();
    let Some(namespace) = names.iter().find(|name| *name == "default").or(names.first()) else {
        return Ok(Check::skipped("the webhook configurations exclude every namespace"));
    };
    let probe = json!({
        "metadata": {"generateName": "placegate-doctor-"},
        "spec": {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": {"spec": probe_pod_spec()}}}},
    });
    let subject = format!("a dry-run CronJob in {namespace}");
    Ok(
        match installation.dry_run(&format!("/apis/batch/v1/namespaces/{namespace}/cronjobs"), &probe).await?
        {
            Ok(stored) => match stored["spec"]["startingDeadlineSeconds"].as_u64() {
                Some(seconds) => Check::ok(format!("{subject} got a start deadline of {seconds} s")),
                None => Check::ok(format!("{subject} was admitted unchanged")),
            },
            Err(refusal) if is_the_gates_verdict(&refusal) => {
                Check::ok(format!("{subject} was judged by the gate"))
            }
            Err(refusal) if is_a_failed_call(&refusal) => {
                unreachable(installation, format!("{subject}: {}", refusal.message))
            }
            Err(refusal) => Check::warning(
                format!("{subject} was stopped by something else: {}", refusal.message),
                "Run this as a user who may create CronJobs there.",
            ),
        },
    )
}

/// An admission proves nothing where a webhook fails open. Only the gate refuses this policy, in every mode.
async fn probe_refusal(installation: &Installation<'_>) -> anyhow::Result<Check> {
    let probe = json!({
        "apiVersion": "placegate.io/v1",
        "kind": "SchedulingPolicy",
        "metadata": {"name": "default"},
        "spec": {"exceptions": [{"rule": "acme", "reason": "a probe by placegate doctor", "until": "never"}]},
    });
    Ok(match installation.dry_run("/apis/placegate.io/v1/schedulingpolicies", &probe).await? {
        Err(refusal) if is_the_gates_verdict(&refusal) => {
            Check::ok("a dry run of an invalid policy was refused")
        }
        // Admission comes first, so a clash with the stored policy means that the probe was admitted.
        Err(refusal) if !refusal.is_already_exists() => Check::warning(
            format!("a dry run of an invalid policy was stopped by something else: {}", refusal.message),
            "Run this as a user who may create a SchedulingPolicy.",
        ),
        _ => unreachable(
            installation,
            "a dry run of an invalid policy was admitted: the gate did not answer".to_owned(),
        ),
    })
}

fn is_the_gates_verdict(refusal: &Status) -> bool {
    refusal.is_forbidden() && names_the_gate(refusal)
}

fn is_a_failed_call(refusal: &Status) -> bool {
    refusal.reason == "InternalError" && names_the_gate(refusal)
}

/// A status has no field for the webhook: the API server quotes its name in the message, before the cause.
fn names_the_gate(refusal: &Status) -> bool {
    let webhook = refusal.message.split_once("webhook \"").and_then(|(_, rest)| rest.split_once('"'));
    webhook.is_some_and(|(name, _)| name.ends_with(".placegate.io"))
}
