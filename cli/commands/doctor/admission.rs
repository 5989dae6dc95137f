//! Whether the API server reaches the gate.

use placegate_policy::{ApiKind, FactKind};
use serde_json::{Value, json};

use super::check::Check;
use super::{Checks, Patient, items, name_of, probe_pod_spec};
use crate::commands::rotate_ca::RELEASE;

pub(super) const MUTATING: ApiKind = ApiKind {
    group: "admissionregistration.k8s.io",
    version: "v1",
    kind: "MutatingWebhookConfiguration",
    plural: "mutatingwebhookconfigurations",
    namespaced: false,
};
const VALIDATING: ApiKind =
    ApiKind { kind: "ValidatingWebhookConfiguration", plural: "validatingwebhookconfigurations", ..MUTATING };

pub(super) async fn check(patient: &Patient<'_>) -> Checks {
    let mut checks = Vec::new();
    for kind in [MUTATING, VALIDATING] {
        if patient.cluster.get(kind, "", RELEASE).await?.is_none() {
            let remedy = "The gate is switched off. Apply install.yaml again, or run `helm upgrade`.";
            checks.push(Check::failed(format!("the {} {RELEASE} does not exist", kind.kind), remedy));
        }
    }
    if checks.is_empty() {
        checks.extend(replicas(patient).await?);
        checks.push(probe_workload(patient).await?);
        checks.push(probe_refusal(patient).await?);
    }
    Ok(checks)
}

/// The namespaces that all rules govern.
pub(super) async fn governed_namespaces(patient: &Patient<'_>) -> anyhow::Result<Vec<Value>> {
    let registration = patient.cluster.get(MUTATING, "", RELEASE).await?.unwrap_or_default();
    let excluded: Vec<_> = items(&registration["webhooks"])
        .flat_map(|webhook| items(&webhook["namespaceSelector"]["matchExpressions"]))
        .filter(|term| term["key"] == "kubernetes.io/metadata.name" && term["operator"] == "NotIn")
        .flat_map(|term| items(&term["values"]))
        .collect();
    let mut namespaces = patient.list(FactKind::Namespace.api(), "", |namespace| namespace).await?;
    namespaces.retain(|namespace| {
        !excluded.contains(&&namespace["metadata"]["name"]) && namespace["status"]["phase"] != "Terminating"
    });
    Ok(namespaces)
}

/// Nothing, for a gate that runs outside the cluster.
async fn replicas(patient: &Patient<'_>) -> anyhow::Result<Option<Check>> {
    let deployment = patient.cluster.get(FactKind::Deployment.api(), patient.home, RELEASE).await?;
    Ok(deployment.map(|deployment| {
        let wanted = deployment["spec"]["replicas"].as_u64().unwrap_or(1);
        let ready = deployment["status"]["readyReplicas"].as_u64().unwrap_or(0);
        let message = format!("{ready} of {wanted} replicas are ready");
        if ready >= wanted.max(1) {
            Check::ok(message)
        } else {
            Check::warning(
                message,
                format!("Read the events in `kubectl -n {} describe pods`.", patient.home),
            )
        }
    }))
}

fn unreachable(patient: &Patient<'_>, message: String) -> Check {
    let remedy = format!(
        "Check `kubectl -n {} get pods,endpointslices`, and that the API server may reach port 8443 of those pods.",
        patient.home
    );
    Check::failed(message, remedy)
}

async fn probe_workload(patient: &Patient<'_>) -> anyhow::Result<Check> {
    let names = governed_namespaces(patient).await?.iter().map(name_of).collect::<Vec<_>>();
    let Some(namespace) = names.iter().find(|name| *name == "default").or(names.first()) else {
        return Ok(Check::skipped("the registrations exclude every namespace"));
    };
    let probe = json!({
        "metadata": {"generateName": "placegate-doctor-"},
        "spec": {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": {"spec": probe_pod_spec()}}}},
    });
    let subject = format!("a dry-run CronJob in {namespace}");
    Ok(match patient.dry_run(&format!("/apis/batch/v1/namespaces/{namespace}/cronjobs"), &probe).await? {
        Ok(stored) => match stored["spec"]["startingDeadlineSeconds"].as_u64() {
            Some(seconds) => Check::ok(format!("{subject} got a start deadline of {seconds} s")),
            None => Check::ok(format!("{subject} was admitted unchanged")),
        },
        Err(refusal) if is_the_gates_verdict(&refusal) => {
            Check::ok(format!("{subject} was judged by the gate"))
        }
        Err(refusal) if refusal.contains(".placegate.io\"") => {
            unreachable(patient, format!("{subject}: {refusal}"))
        }
        Err(refusal) => Check::warning(
            format!("{subject} was stopped by something else: {refusal}"),
            "Run this as a user who may create CronJobs there.",
        ),
    })
}

/// An admission proves nothing where a webhook fails open. Only the gate refuses this policy, in every mode.
async fn probe_refusal(patient: &Patient<'_>) -> anyhow::Result<Check> {
    let probe = json!({
        "apiVersion": "placegate.io/v1",
        "kind": "SchedulingPolicy",
        "metadata": {"name": "default"},
        "spec": {"exceptions": [{"rule": "acme", "reason": "a probe by placegate doctor", "until": "never"}]},
    });
    Ok(match patient.dry_run("/apis/placegate.io/v1/schedulingpolicies", &probe).await? {
        Err(refusal) if is_the_gates_verdict(&refusal) => {
            Check::ok("a dry run of an invalid policy was refused")
        }
        // Admission comes first, so a clash with the stored policy means that the probe was admitted.
        Err(refusal) if !refusal.contains("already exists") => Check::warning(
            format!("a dry run of an invalid policy was stopped by something else: {refusal}"),
            "Run this as a user who may create a SchedulingPolicy.",
        ),
        _ => unreachable(
            patient,
            "a dry run of an invalid policy was admitted: the gate did not answer".to_owned(),
        ),
    })
}

fn is_the_gates_verdict(refusal: &str) -> bool {
    refusal.contains(".placegate.io\" denied the request")
}
