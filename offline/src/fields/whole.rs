//! What the API server asks of an object as a whole, and a patch need not have.

use std::collections::BTreeSet;

use placegate_k8s::path::{self, join};
use placegate_k8s::{Labels, Selector, read_at, text};
use placegate_policy::{Kind, closest};

use serde_json::Value;

use super::check::{Check, Field, below, is_blank};
use super::is_placeholder;

/// Maps, with the fields that each must have.
const REQUIRED: [(&str, &str); 12] = [
    ("pod", "containers"),
    ("container", "name"),
    (
        "container.env[] pod.volumes[] container.envFrom[].configMapRef container.envFrom[].secretRef pod.volumes[].configMap",
        "name",
    ),
    ("container.env[].valueFrom.configMapKeyRef container.env[].valueFrom.secretKeyRef", "name key"),
    ("container.ports[]", "containerPort"),
    ("container.volumeMounts[]", "name mountPath"),
    ("pod.volumes[].secret", "secretName"),
    ("pod.volumes[].persistentVolumeClaim", "claimName"),
    ("pod.volumes[].hostPath", "path"),
    ("pod.volumes[].configMap.items[] pod.volumes[].secret.items[]", "key path"),
    ("pod.topologySpreadConstraints[]", "maxSkew topologyKey whenUnsatisfiable"),
    (
        "pod.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[] \
         pod.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[]",
        "topologyKey",
    ),
];

/// The paths of the required fields that the manifest leaves out.
pub(super) fn lacking(check: &Check) -> Vec<String> {
    let own = match check.kind {
        Kind::CronJob => "spec.schedule pod.restartPolicy",
        Kind::Job => "pod.restartPolicy",
        Kind::Pod | Kind::ReplicationController => "",
        _ => "spec.selector",
    };
    // OpenShift fills in an image from the stream that this annotation names.
    let has_trigger = check.manifest["metadata"]["annotations"]["image.openshift.io/triggers"].is_string();
    let mut fields = check.all(&format!("pod {own} {}", if has_trigger { "" } else { "container.image" }));
    for (patterns, names) in REQUIRED {
        let lacks_one = |map: &Value| names.split(' ').any(|name| is_blank(&map[name]));
        for map in check.given_and(patterns, lacks_one) {
            fields.extend(names.split(' ').flat_map(|name| below(&map, name)));
        }
    }
    let probes = check.given("container.startupProbe container.readinessProbe container.livenessProbe");
    let idle = probes
        .into_iter()
        .filter(|(_, probe)| ["exec", "httpGet", "tcpSocket", "grpc"].iter().all(|way| probe[way].is_null()));
    let blank = fields.into_iter().filter(|(_, value)| is_blank(value));
    blank.map(|(path, _)| path).chain(idle.map(|(path, _)| join(&path, "httpGet"))).collect()
}

/// Holds one field against another.
pub(super) fn check(check: &mut Check) {
    selector(check);
    distinct(check, check.given("container.name"));
    let mut volumes = distinct(check, check.given("pod.volumes[].name"));
    let claims = check.all("spec.volumeClaimTemplates[].metadata.name");
    volumes.extend(claims.iter().map(|(_, name)| text(name)));
    for container in check.given("container") {
        distinct(check, below(&container, "volumeMounts[].mountPath"));
        distinct(check, below(&container, "ports[].name"));
    }
    if check.all("pod.volumes[].name").iter().chain(&claims).any(|(_, name)| is_placeholder(name)) {
        return;
    }
    for (path, name) in check.given("container.volumeMounts[].name") {
        if !volumes.contains(text(name)) && !check.is_full() {
            let near = closest(text(name), volumes.iter().copied(), || true);
            let help = near.map_or("Add the volume.".to_owned(), |near| format!("Did you mean {near}?"));
            check.reject(&path, &format!("the pod has no volume {}", text(name)), help);
        }
    }
}

fn selector(check: &mut Check) {
    const LABELS: &str = "spec.template.metadata.labels";
    let (manifest, has_own) =
        (check.manifest, !matches!(check.kind, Kind::Job | Kind::ReplicationController));
    let both = || format!("{} {}", manifest["spec"]["selector"], path::get(manifest, LABELS));
    if let Ok(Some(selector)) = read_at::<Option<Selector>>(manifest, "spec.selector")
        && let Ok(labels) = read_at::<Labels>(manifest, LABELS)
        && has_own
        && !selector.matches(&labels)
        && !is_placeholder(&both().into())
    {
        check.reject(
            "spec.selector",
            "it does not match the template's labels",
            "Give the template those labels.",
        );
    }
}

fn distinct<'a>(check: &mut Check, fields: Vec<Field<'a>>) -> BTreeSet<&'a str> {
    let mut seen = BTreeSet::new();
    for (path, value) in fields.into_iter().filter(|(_, value)| !is_blank(value)) {
        if !seen.insert(text(value)) {
            check.reject(&path, "an earlier element has the same", "Change or remove one of the two.");
        }
    }
    seen
}
