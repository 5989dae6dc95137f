//! The commonest values that have the right type, and that the API server rejects all the same.

use placegate_k8s::{Quantity, is_label_key, is_label_value, is_object_name, key_path, read, text};
use placegate_policy::{Cron, Kind};
use serde_json::Value;

use super::check::{Check, is_blank};
use super::is_placeholder;

const NODE_TERMS: &str =
    "pod.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
const PROBES: &str = "container.startupProbe container.readinessProbe container.livenessProbe";

/// Fields, with all the values that they take.
const CHOICES: [(&str, &str); 12] = [
    ("spec.strategy.type", "RollingUpdate Recreate"),
    ("spec.updateStrategy.type", "RollingUpdate OnDelete"),
    ("spec.podManagementPolicy", "OrderedReady Parallel"),
    ("spec.concurrencyPolicy", "Allow Forbid Replace"),
    (
        "spec.volumeClaimTemplates[].spec.accessModes[]",
        "ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod",
    ),
    ("pod.dnsPolicy", "ClusterFirst ClusterFirstWithHostNet Default None"),
    ("pod.tolerations[].effect", "NoSchedule PreferNoSchedule NoExecute"),
    (
        "pod.volumes[].hostPath.type",
        "DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice",
    ),
    ("container.imagePullPolicy", "Always IfNotPresent Never"),
    ("container.ports[].protocol", "TCP UDP SCTP"),
    (
        "pod.securityContext.seccompProfile.type container.securityContext.seccompProfile.type",
        "RuntimeDefault Localhost Unconfined",
    ),
    (
        "container.startupProbe.httpGet.scheme container.readinessProbe.httpGet.scheme container.livenessProbe.httpGet.scheme",
        "HTTP HTTPS",
    ),
];

/// Fields, with the least and the most that they take.
const RANGES: [(&str, i64, i64); 4] = [
    ("container.ports[].containerPort", 1, 65535),
    ("container.ports[].hostPort", 0, 65535),
    ("container.startupProbe.successThreshold container.livenessProbe.successThreshold", 0, 1),
    (
        "pod.volumes[].configMap.defaultMode pod.volumes[].secret.defaultMode pod.volumes[].projected.defaultMode",
        0,
        0o777,
    ),
];

pub(super) fn check(check: &mut Check) {
    for (patterns, choices) in CHOICES {
        one_of(check, patterns, choices);
    }
    for (patterns, least, most) in RANGES {
        let is_outside =
            |value: &Value| value.as_i64().is_some_and(|number| !(least..=most).contains(&number));
        check.forbid(
            patterns,
            is_outside,
            "it is out of range",
            &format!("Write a number from {least} to {most}."),
        );
    }
    names(check);
    labels(check);
    workload(check);
    pod(check);
    containers(check);
    resources(check);
}

fn one_of(check: &mut Check, patterns: &str, choices: &str) {
    let is_other = |value: &Value| choices.split(' ').all(|choice| value != choice);
    for (path, _) in check.given_and(patterns, is_other) {
        check.reject(&path, "it takes no such value", format!("Write {}.", choices.replace(' ', " or ")));
    }
}

fn names(check: &mut Check) {
    let longest = match check.kind {
        // The controller adds 11 characters to name each Job, and a Job's name goes into a label.
        Kind::CronJob => 52,
        Kind::Job if check.manifest["spec"]["manualSelector"] != true => 63,
        _ => 253,
    };
    for (patterns, longest, has_dots) in [
        ("metadata.name pod.serviceAccountName", 253, true),
        ("metadata.name", longest, true),
        ("container.name pod.volumes[].name pod.hostname", 63, false),
        ("container.ports[].name", 15, false),
    ] {
        let is_long = |name: &Value| (longest + 1..=253).contains(&text(name).len());
        check.forbid(patterns, is_long, "it is too long", &format!("Shorten it to {longest} characters."));
        let is_illegal = |name: &Value| !is_object_name(text(name)) || !has_dots && text(name).contains('.');
        if patterns != "metadata.name" {
            check.forbid(
                patterns,
                is_illegal,
                "it is no legal name",
                "Use lower-case letters and digits, with dashes between.",
            );
        }
    }
}

fn labels(check: &mut Check) {
    let own = if check.kind == Kind::Pod { "" } else { "metadata.labels" };
    for (path, labels) in check.given(&format!("{own} template.metadata.labels pod.nodeSelector")) {
        for (key, value) in labels.as_object().into_iter().flatten() {
            let is_legal = is_label_key(key) && is_label_value(text(value));
            if !is_legal && !is_placeholder(value) && !is_placeholder(&key.as_str().into()) {
                let help =
                    "Use up to 63 letters, digits, `-`, `_` and `.`, with a letter or a digit at each end.";
                check.reject(&key_path(&path, key), "it is no legal label", help);
            }
        }
    }
}

fn workload(check: &mut Check) {
    for (path, schedule) in check.given("spec.schedule") {
        if let Err(cause) = Cron::parse(text(schedule)) {
            check.reject(&path, &cause, "Write minute, hour, day of the month, month and day of the week.");
        }
    }
    let policies = match check.kind {
        Kind::Job | Kind::CronJob => "OnFailure Never",
        Kind::Pod => "Always OnFailure Never",
        _ => "Always",
    };
    one_of(check, "pod.restartPolicy", policies);
    let (strategies, is_set) =
        ("spec.strategy spec.updateStrategy", |strategy: &Value| strategy["rollingUpdate"].is_object());
    // A DaemonSet ignores these settings under OnDelete.
    if check.kind != Kind::DaemonSet {
        let is_other = |strategy: &Value| {
            is_set(strategy) && ["Recreate", "OnDelete"].contains(&text(&strategy["type"]))
        };
        check.forbid(
            strategies,
            is_other,
            "rollingUpdate is only for the type RollingUpdate",
            "Remove rollingUpdate.",
        );
    }
    let is_zero = |amount: &Value| *amount == 0 || *amount == "0%";
    let is_stuck = |rolling: &Value| is_zero(&rolling["maxSurge"]) && is_zero(&rolling["maxUnavailable"]);
    check.forbid(
        "spec.strategy.rollingUpdate",
        is_stuck,
        "maxSurge and maxUnavailable are both 0",
        "Raise one of them.",
    );
    let amounts = "spec.strategy.rollingUpdate.maxSurge spec.strategy.rollingUpdate.maxUnavailable";
    let is_quoted = |amount: &Value| amount.as_str().is_some_and(|amount| !amount.ends_with('%'));
    check.forbid(amounts, is_quoted, "a string must be a percentage", "Write a number without quotes.");
}

fn pod(check: &mut Check) {
    let has_several =
        |map: &Value| map.as_object().into_iter().flatten().filter(|(_, one)| one.is_object()).count() > 1;
    let keep_one = "Keep only one.";
    check.forbid(
        "pod.volumes[] container.envFrom[] container.env[].valueFrom",
        has_several,
        "it has more than one source",
        keep_one,
    );
    check.forbid(PROBES, has_several, "it has more than one handler", keep_one);
    let is_odd = |one: &Value| match text(&one["operator"]) {
        "Exists" => !is_blank(&one["value"]) && !is_placeholder(&one["value"]),
        _ => is_blank(&one["key"]) && !is_placeholder(&one["operator"]),
    };
    let help = "With the operator Exists give no value, and with any other give a key.";
    check.forbid("pod.tolerations[]", is_odd, "its operator does not suit it", help);
    let is_odd = |one: &Value| match text(&one["operator"]) {
        "In" | "NotIn" | "Gt" | "Lt" => is_blank(&one["values"]),
        "Exists" | "DoesNotExist" => !is_blank(&one["values"]),
        _ => false,
    };
    let help = "Give values, unless the operator is Exists or DoesNotExist.";
    check.forbid(
        &format!("{NODE_TERMS}[].matchExpressions[]"),
        is_odd,
        "its operator does not suit it",
        help,
    );
}

fn containers(check: &mut Check) {
    let has_both = |variable: &Value| !is_blank(&variable["value"]) && variable["valueFrom"].is_object();
    check.forbid("container.env[]", has_both, "it has both value and valueFrom", "Remove one of the two.");
    let is_quoted = |probe: &Value| {
        ["httpGet", "tcpSocket"].iter().any(|way| text(&probe[way]["port"]).parse::<u32>().is_ok())
    };
    check.forbid(
        PROBES,
        is_quoted,
        "its port is a string, and so must be a name",
        "Write the number without quotes.",
    );
    let is_probed = |one: &Value| {
        one["restartPolicy"].is_null()
            && ["startupProbe", "readinessProbe", "livenessProbe", "lifecycle"]
                .iter()
                .any(|field| one[field].is_object())
    };
    let help = "Remove them, or make it a sidecar with restartPolicy: Always.";
    check.forbid("pod.initContainers[]", is_probed, "an init container has no probes or hooks", help);
    let is_torn =
        |context: &Value| context["privileged"] == true && context["allowPrivilegeEscalation"] == false;
    let help = "Remove allowPrivilegeEscalation, or privileged.";
    check.forbid("container.securityContext", is_torn, "a privileged container can always escalate", help);
    let leaves = |path: &Value| text(path).starts_with('/') || text(path).split('/').any(|part| part == "..");
    let paths = "container.volumeMounts[].subPath pod.volumes[].configMap.items[].path pod.volumes[].secret.items[].path";
    check.forbid(paths, leaves, "it must lie within the volume", "Write a relative path with no `..`.");
    if check.all("pod.hostNetwork").iter().any(|(_, is_on)| **is_on == true) {
        let differs = |port: &Value| {
            port["hostPort"].as_u64() > Some(0)
                && port["containerPort"].is_u64()
                && port["hostPort"] != port["containerPort"]
        };
        check.forbid(
            "container.ports[]",
            differs,
            "under hostNetwork, hostPort must equal containerPort",
            "Make them equal.",
        );
    }
}

fn resources(check: &mut Check) {
    for (path, resources) in check.given("container.resources") {
        for list in ["requests", "limits"] {
            for name in resources[list].as_object().into_iter().flat_map(|amounts| amounts.keys()) {
                let path = key_path(&format!("{path}.{list}"), name);
                let [request, limit] = ["requests", "limits"]
                    .map(|list| read::<Option<Quantity>>(&resources[list][name], "").ok().flatten());
                let is_usual = ["cpu", "memory", "ephemeral-storage"].contains(&name.as_str());
                let is_whole =
                    name.contains('/') && !name.contains("kubernetes.io/") || name.starts_with("hugepages-");
                match request.zip(limit).filter(|_| list == "requests") {
                    _ if !is_usual && !is_whole && !name.contains(['/', '$']) => {
                        check.reject(
                            &path,
                            "there is no such resource",
                            "Write cpu, memory, ephemeral-storage, or a name with a domain.",
                        );
                    }
                    Some((request, limit)) if request > limit => {
                        check.reject(
                            &path,
                            "it is above the limit",
                            "Lower the request, or raise the limit.",
                        );
                    }
                    Some((request, limit)) if request < limit && is_whole => {
                        check.reject(&path, "for this resource it must equal the limit", "Make them equal.");
                    }
                    _ => {}
                }
            }
        }
    }
}
