//! What the gate needs from Kubernetes itself.

use placegate_k8s::is_ready;
use placegate_policy::Kind;
use serde_json::json;

use super::check::Check;
use super::{Checks, Installation, name_of, probe_pod_spec};
use crate::terminal::first_few;

pub(super) async fn nodes(installation: &Installation<'_>) -> Checks {
    let nodes = installation.list(Kind::Node.api(), "", |node| (name_of(&node), is_ready(&node))).await?;
    let total = nodes.len();
    let down: Vec<_> = nodes.into_iter().filter(|(_, ready)| !ready).map(|(name, _)| name).collect();
    let count = format!("{} of {total} nodes are Ready", total - down.len());
    Ok(vec![match down.first() {
        None if total == 0 => Check::failed("the cluster has no nodes", "Add one: the gate runs in pods."),
        None => Check::ok(count),
        Some(first) => {
            let report = if down.len() == total { Check::failed } else { Check::warning };
            let remedy = format!("Read the conditions in `kubectl describe node {first}`.");
            report(format!("{count}; not Ready: {}", first_few(&down)), remedy)
        }
    }])
}

/// An API server drops a field whose feature is off. A `PodTemplate` shows that without calling any webhook.
pub(super) async fn match_label_keys(installation: &Installation<'_>, version: &str) -> Checks {
    const TERMS: &str = "requiredDuringSchedulingIgnoredDuringExecution";
    let mut spec = probe_pod_spec();
    spec["affinity"]["podAntiAffinity"][TERMS] = json!([{
        "topologyKey": "kubernetes.io/hostname",
        "labelSelector": {"matchLabels": {"app": "probe"}},
        "matchLabelKeys": ["pod-template-hash"],
    }]);
    let template = json!({"metadata": {"generateName": "placegate-doctor-"}, "template": {"spec": spec}});
    let answer = installation.dry_run("/api/v1/namespaces/default/podtemplates", &template).await?;
    let stored = answer.map_err(|refusal| anyhow::Error::msg(refusal.message))?;
    let keys = &stored["template"]["spec"]["affinity"]["podAntiAffinity"][TERMS][0]["matchLabelKeys"];
    Ok(vec![if keys.is_array() {
        Check::ok(format!("Kubernetes {version} keeps it in pod anti-affinity"))
    } else {
        Check::failed(
            format!("Kubernetes {version} drops it from pod anti-affinity, so rollouts are not scoped"),
            "Turn on the MatchLabelKeysInPodAffinity feature gate, or set `rules: {revision-scope: off}`.",
        )
    }])
}
