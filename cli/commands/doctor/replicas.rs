//! Whether the gate's pods run, and can be reached.

use std::collections::BTreeSet;
use std::time::Duration;

use placegate_cluster::{Selection, endpoint};
use placegate_k8s::{condition, is_ready, text};
use placegate_policy::{ApiKind, Kind};
use serde_json::Value;

use super::check::Check;
use super::location::NAME;
use super::{Checks, Installation, name_of};

/// As long as the API server gives a webhook, and a little for the detour through its proxy.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

const DISRUPTION_BUDGET: ApiKind = ApiKind {
    group: "policy",
    version: "v1",
    kind: "PodDisruptionBudget",
    plural: "poddisruptionbudgets",
    namespaced: true,
};

pub(super) async fn check(installation: &Installation<'_>) -> Checks {
    let Installation { cluster, namespace } = installation;
    let Some(deployment) = cluster.get(Kind::Deployment.api(), namespace, NAME).await? else {
        return Ok(vec![Check::skipped(format!("there is no Deployment {namespace}/{NAME}"))]);
    };
    let mut pods = Vec::new();
    let selection = Selection { namespace, labels: "app.kubernetes.io/name=placegate", fields: "" };
    cluster.list(Kind::Pod.api(), selection, |pod| pods.push(pod)).await?;
    pods.retain(is_current_replica);
    let (ready, unready): (Vec<_>, Vec<_>) = pods.iter().partition(|pod| is_ready(pod));

    let mut checks = vec![readiness(&deployment, ready.len(), &unready, namespace)];
    checks.extend(spread(installation, &ready).await?);
    for pod in ready.iter().filter(|pod| pod["status"]["podIP"].is_string()) {
        checks.push(new_connection(installation, pod).await?);
    }
    Ok(checks)
}

fn is_current_replica(pod: &Value) -> bool {
    pod["metadata"]["deletionTimestamp"].is_null() && !Kind::Pod.has_ended(pod)
}

fn readiness(deployment: &Value, ready: usize, unready: &[&Value], namespace: &str) -> Check {
    let wanted = deployment["spec"]["replicas"].as_u64().unwrap_or(1);
    let count = format!("{ready} of {wanted} replicas are ready");
    if ready as u64 >= wanted.max(1) && unready.is_empty() {
        return Check::ok(count);
    }
    let cause = unready.iter().find_map(|pod| Some(format!("{} {}", name_of(pod), why_unready(pod)?)));
    let cause = cause.or_else(|| {
        let failure = condition(deployment, "ReplicaFailure", "True")?;
        Some(format!("their pods cannot be created: {}", text(&failure["message"])))
    });
    let report = if ready == 0 { Check::failed } else { Check::warning };
    report(
        cause.map_or(count.clone(), |cause| format!("{count}; {cause}")),
        format!(
            "Read `kubectl -n {namespace} describe pods` and `kubectl -n {namespace} logs deployment/{NAME}`."
        ),
    )
}

fn why_unready(pod: &Value) -> Option<String> {
    if let Some(unscheduled) = condition(pod, "PodScheduled", "False") {
        return Some(format!("has no node: {}", text(&unscheduled["message"])));
    }
    let container = &pod["status"]["containerStatuses"][0];
    let ended = [&container["state"]["terminated"], &container["lastState"]["terminated"]];
    if let Some(ended) = ended.into_iter().find(|ended| ended.is_object()) {
        let last_words = text(&ended["message"]).lines().last().unwrap_or(text(&ended["reason"]));
        let hint = if last_words.contains("exec format error") {
            " (the image is for another architecture)"
        } else {
            ""
        };
        return Some(format!("exited with status {}: {last_words}{hint}", ended["exitCode"]));
    }
    let waiting = container["state"].get("waiting")?;
    Some(
        format!("waits with {} {}", text(&waiting["reason"]), text(&waiting["message"]))
            .trim_end()
            .to_owned(),
    )
}

/// Kubernetes never moves a running pod, so replicas that met during a drain or a cold start stay together.
async fn spread(installation: &Installation<'_>, ready: &[&Value]) -> anyhow::Result<Option<Check>> {
    let nodes: BTreeSet<_> = ready.iter().map(|pod| text(&pod["spec"]["nodeName"])).collect();
    let Some(node) = nodes.first().filter(|_| nodes.len() == 1) else { return Ok(None) };
    if installation.list(Kind::Node.api(), "", drop).await?.len() < 2 {
        return budget_on_the_only_node(installation).await;
    }
    let remedy = if ready.len() == 1 {
        "Run two replicas or more.".to_owned()
    } else {
        let namespace = installation.namespace;
        format!(
            "Once another node can take one, run `kubectl -n {namespace} rollout restart deployment/{NAME}`."
        )
    };
    let message =
        format!("every ready replica is on one node, {node}: if it dies, the gate is down for a minute");
    Ok(Some(Check::warning(message, remedy)))
}

/// Helm leaves the budget out there, but `install.yaml` cannot, and a cluster may have shrunk since.
async fn budget_on_the_only_node(installation: &Installation<'_>) -> anyhow::Result<Option<Check>> {
    let Installation { cluster, namespace } = installation;
    if cluster.get(DISRUPTION_BUDGET, namespace, NAME).await?.is_none() {
        return Ok(None);
    }
    Ok(Some(Check::warning(
        "the cluster has one node, and the gate's PodDisruptionBudget would block its drain",
        format!(
            "Run `kubectl -n {namespace} delete poddisruptionbudget {NAME}`, or set the chart's disruptionBudget to false."
        ),
    )))
}

/// The API server keeps its connections to a webhook, so its calls can succeed long after a firewall has closed.
/// Its proxy keeps connections too, but dials afresh for a request to change protocol.
async fn new_connection(installation: &Installation<'_>, pod: &Value) -> anyhow::Result<Check> {
    let (name, namespace) = (name_of(pod), installation.namespace);
    let container = &pod["spec"]["containers"][0];
    let port = &container["ports"][0]["containerPort"];
    let mut request = endpoint(Kind::Pod.api(), Some(namespace))
        .get_subresource("proxy/", &format!("https:{name}:{port}"))?;
    request.headers_mut().insert("connection", "Upgrade".parse()?);
    request.headers_mut().insert("upgrade", "placegate-doctor".parse()?);

    let client = installation.cluster.client();
    let fault = match tokio::time::timeout(CONNECT_TIMEOUT, client.request_text(request)).await {
        Err(_) => format!("no answer in {} s", CONNECT_TIMEOUT.as_secs()),
        Ok(Err(kube::Error::Api(status))) if status.is_forbidden() => {
            return Ok(Check::skipped(format!(
                "a new connection to {name} was not tried: {}",
                status.message
            )));
        }
        // The gate has no such page. With a client CA it ends the handshake instead, which is an answer too.
        Ok(Err(kube::Error::Api(status)))
            if !status.is_not_found() && !status.message.contains("remote error: tls") =>
        {
            status.message
        }
        Ok(Ok(_) | Err(kube::Error::Api(_))) => {
            return Ok(Check::ok(format!("the API server can open a new connection to {name}")));
        }
        Ok(Err(error)) => return Err(error.into()),
    };
    Ok(Check::failed(
        format!("the API server cannot open a new connection to port {port} of {name}: {fault}"),
        format!(
            "Let the control plane reach that port: see `kubectl -n {namespace} get networkpolicies`, and any firewall."
        ),
    ))
}
