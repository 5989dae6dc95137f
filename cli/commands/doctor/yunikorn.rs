//! YuniKorn's scheduler, its queue configuration, and whether pods reach a queue.

use jiff::Timestamp;
use placegate_policy::{Code, Fact, Facts, Finding, Gate, Kind, Request, counted};
use serde_json::{Value, json};

use super::admission::governed_namespaces;
use super::check::Check;
use super::{Checks, Installation, name_of, policy, probe_pod_spec};
use crate::scheduler::SchedulerUrl;
use crate::terminal::first_few;

pub(super) async fn check(installation: &Installation<'_>, url: &SchedulerUrl) -> Checks {
    let Some(policy) = policy::current(installation).await? else {
        return Ok(vec![Check::skipped(policy::UNREADABLE)]);
    };
    let spec = policy.written_spec();
    let Some(settings) = spec.get("yunikorn") else {
        return Ok(vec![Check::skipped("the policy has no yunikorn section")]);
    };
    let namespace = settings["namespace"].as_str().unwrap_or("yunikorn");
    let mut checks = vec![scheduler(installation, namespace).await?];

    let mut config_maps = Vec::new();
    for name in ["yunikorn-configs", "yunikorn-defaults"] {
        config_maps.extend(installation.cluster.get(Kind::ConfigMap.api(), namespace, name).await?);
    }
    // The first one that holds a configuration overrides the other.
    let Some(config) = config_maps.iter().find(|map| holds_queues(map)) else {
        let remedy =
            "Put queues.yaml into the ConfigMap yunikorn-configs, or correct spec.yunikorn.namespace.";
        checks
            .push(Check::warning(format!("no ConfigMap in {namespace} holds a queue configuration"), remedy));
        return Ok(checks);
    };
    let namespaces = governed_namespaces(installation).await?;
    let mut facts = Facts::default();
    for object in config_maps.iter().chain(&namespaces) {
        if let Some(kind) = policy.kinds().of(object) {
            facts.insert(Fact::slim(kind, object, "")?);
        }
    }
    let gate = Gate { policy: &policy, facts: &facts, home_namespace: installation.namespace };
    let faults = findings(&gate, config, namespace)?;
    let loads = !faults.iter().any(|fault| fault.code == Code::QueueConfigInvalid);
    checks.extend(faults.into_iter().map(|fault| {
        let report = if fault.code == Code::QueueConfigInvalid { Check::failed } else { Check::warning };
        report(format!("{}: {}", fault.code, fault.message), fault.help)
    }));
    if loads {
        checks.push(queues(&gate, &namespaces)?);
        checks.extend(applications(installation, &gate, url).await?);
    }
    Ok(checks)
}

/// Compares where the scheduler has each pod with where the configuration would put its application.
async fn applications(
    installation: &Installation<'_>,
    gate: &Gate<'_>,
    url: &SchedulerUrl,
) -> anyhow::Result<Option<Check>> {
    let mut facts = gate.facts.clone();
    facts.real_queues = match url.queues_of_pods().await {
        Ok(None) => return Ok(None),
        Ok(queues) => queues,
        Err(error) => {
            let remedy =
                "Give --scheduler-url the address of the scheduler's REST API, which is on port 9080.";
            return Ok(Some(Check::failed(error.to_string(), remedy)));
        }
    };
    for kind in [Kind::Namespace, Kind::Pod] {
        let listed = installation.list(kind.api(), "", |object| Fact::slim(kind, &object, "")).await?;
        for fact in listed.into_iter().flatten() {
            facts.insert(fact);
        }
    }
    let misplaced = Gate { facts: &facts, ..*gate }.misplaced_pods(Timestamp::now())?.unwrap_or_default();
    let Some(first) = misplaced.first() else {
        return Ok(Some(Check::ok(
            "the scheduler has every pod in the queue that the configuration gives it",
        )));
    };
    let expected = first.expected.as_ref().map_or("be rejected".to_owned(), |queue| format!("go to {queue}"));
    let message = format!(
        "{} in another queue than the configuration gives: {} is in {}, but a new application would {expected}",
        counted(misplaced.len(), "pod"),
        first.pod,
        first.queue
    );
    let remedy =
        "List the workloads with `placegate audit --scheduler-url URL`, and give each a new application.";
    Ok(Some(Check::warning(message, remedy)))
}

fn holds_queues(config_map: &Value) -> bool {
    let keys = ["data", "binaryData"].into_iter().filter_map(|field| config_map[field].as_object());
    keys.flat_map(serde_json::Map::keys).any(|key| key.contains(".yaml"))
}

async fn scheduler(installation: &Installation<'_>, namespace: &str) -> anyhow::Result<Check> {
    let ready = |deployment: Value| {
        let is_scheduler = name_of(&deployment).contains("scheduler");
        is_scheduler && deployment["status"]["readyReplicas"].as_u64().is_some_and(|count| count > 0)
    };
    Ok(if installation.list(Kind::Deployment.api(), namespace, ready).await?.contains(&true) {
        Check::ok(format!("the scheduler in {namespace} is ready"))
    } else {
        Check::failed(
            format!(
                "no scheduler Deployment in {namespace} is ready, so pods given to YuniKorn stay Pending"
            ),
            format!("Check `kubectl -n {namespace} get pods`, or take spec.yunikorn out of the policy."),
        )
    })
}

fn findings(gate: &Gate<'_>, object: &Value, namespace: &str) -> anyhow::Result<Vec<Finding>> {
    Ok(gate.check(&Request::create(object, namespace, Timestamp::now()))?.verdict.findings)
}

/// Tries a pod that names no queue in each namespace. Being outside every member is the policy's choice, not a fault.
fn queues(gate: &Gate<'_>, namespaces: &[Value]) -> anyhow::Result<Check> {
    let pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe"}, "spec": probe_pod_spec()});
    let (mut stranded, mut example) = (Vec::new(), None);
    for namespace in namespaces.iter().map(name_of) {
        let found = findings(gate, &pod, &namespace)?;
        if found.iter().any(|finding| finding.code == Code::QueueForbidden) {
            continue;
        }
        let misses = |finding: &Finding| matches!(finding.code, Code::QueueRejected | Code::QueueMismatch);
        if let Some(finding) = found.into_iter().find(misses) {
            stranded.push(namespace);
            example.get_or_insert(finding);
        }
    }
    Ok(match example {
        None => Check::ok("the queue configuration loads, and rejects no namespace's default queue"),
        Some(first) => Check::warning(
            format!(
                "in {}, a pod that names no queue gets {}: {}",
                first_few(&stranded),
                first.code,
                first.message
            ),
            first.help,
        ),
    })
}
