//! What the API server stores, though the object alone shows that it cannot work.

use std::collections::HashSet;

use placegate_k8s::{Quantity, items, text};
use placegate_model::Kind;
use serde_json::Value;

use super::containers::{containers, each, handlers, mounted_volumes, sources, variable_sources};
use crate::findings::{Code, Finding};
use crate::pods::Pods;
use crate::rules::cron::Cron;

/// A label's 63 characters must also hold a dash and a hash of up to 10.
const LONGEST_STATEFUL_SET_NAME: usize = 52;
/// In bytes. The runtime's own first process needs more than this.
const LEAST_MEMORY: i128 = 1 << 20;

pub(super) fn judge(pods: Pods, object: &Value) -> Vec<Finding> {
    let mut found = DeadEnds { pods, spec: &pods.set.template()["spec"], findings: Vec::new() };
    found.in_workload(object);
    found.in_downward_api();
    let is_projected = |volume: &&Value| {
        ["configMap", "secret", "downwardAPI", "projected"].iter().any(|source| volume[source].is_object())
    };
    let read_only =
        items(&found.spec["volumes"]).filter(is_projected).map(|volume| text(&volume["name"])).collect();
    for (path, container) in containers(found.spec) {
        found.in_process(&path, container);
        found.in_mounts(&path, container, &read_only);
        found.in_handlers(&path, container);
    }
    found.findings
}

struct DeadEnds<'a> {
    pods: Pods<'a>,
    spec: &'a Value,
    findings: Vec<Finding>,
}

impl DeadEnds<'_> {
    fn at(&mut self, path: String, message: String, help: &str) {
        self.findings.push(Finding::new(Code::CannotStart, path, &message, help).about(message));
    }

    fn in_pod(&mut self, field: &str, message: String, help: &str) {
        self.at(self.pods.pod_path(field), message, help);
    }

    fn in_workload(&mut self, object: &Value) {
        let (kind, spec) = (self.pods.workload.kind, &object["spec"]);
        // A suspended CronJob with such a schedule is the usual template for Jobs that are started by hand.
        if kind == Kind::CronJob
            && spec["suspend"] != true
            && Cron::parse(text(&spec["schedule"]))
                .is_ok_and(|cron| cron.is_some_and(|cron| cron.never_matches()))
        {
            let message = "its schedule never matches, since none of its months has such a day".to_owned();
            self.at(
                "spec.schedule".into(),
                message,
                "Correct the day or the month. To run it only by hand, set suspend: true.",
            );
        }
        if kind == Kind::StatefulSet && self.pods.workload.meta.name.len() > LONGEST_STATEFUL_SET_NAME {
            let message =
                "its name and a revision's hash can be too long for a label, and then each pod is refused";
            let help = format!("Shorten the name to {LONGEST_STATEFUL_SET_NAME} characters.");
            self.at("metadata.name".into(), message.to_owned(), &help);
        }
    }

    fn in_downward_api(&mut self) {
        let names: HashSet<_> =
            containers(self.spec).map(|(_, container)| text(&container["name"])).collect();
        let sources = mounted_volumes(self.spec).flat_map(|(path, volume)| sources(&path, volume));
        let files = sources
            .flat_map(|(path, source)| each(&source["downwardAPI"], &format!("{path}.downwardAPI"), "items"));
        let variables =
            containers(self.spec).flat_map(|(path, container)| variable_sources(container, &path));
        for (path, holder) in files.chain(variables) {
            let name = text(&holder["resourceFieldRef"]["containerName"]);
            if !name.is_empty() && !names.contains(name) {
                let message =
                    format!("the downward API is asked about container {name}, which the pod does not have");
                self.in_pod(
                    &format!("{path}.resourceFieldRef.containerName"),
                    message,
                    "Name one of the pod's containers.",
                );
            }
        }
    }

    fn in_process(&mut self, path: &str, container: &Value) {
        let name = text(&container["name"]);
        let setting = |field: &str| match &container["securityContext"][field] {
            Value::Null => (format!("spec.securityContext.{field}"), &self.spec["securityContext"][field]),
            own => (format!("{path}.securityContext.{field}"), own),
        };
        let ((field, user), (_, non_root)) = (setting("runAsUser"), setting("runAsNonRoot"));
        if *user == 0 && *non_root == true {
            let message = format!(
                "container {name} has runAsNonRoot and runs as user 0, so the kubelet will not create it"
            );
            self.in_pod(
                &field,
                message,
                "Give it another runAsUser, or set runAsNonRoot: false on this container.",
            );
        }
        let limit =
            placegate_k8s::read_at::<Option<Quantity>>(container, "resources.limits.memory").ok().flatten();
        if let Some(bytes) = limit.map(Quantity::units).filter(|bytes| (1..LEAST_MEMORY).contains(bytes)) {
            let message = format!(
                "container {name} is limited to {} of memory, in which no process starts",
                crate::findings::counted(bytes, "byte")
            );
            self.in_pod(
                &format!("{path}.resources.limits.memory"),
                message,
                "Write the unit as Mi or Gi; m stands for a thousandth of a byte.",
            );
        }
        if is_a_command_line(text(&container["command"][0])) {
            let message = format!(
                "the command of container {name} starts with a whole command line, and no program has that name"
            );
            self.in_pod(
                &format!("{path}.command"),
                message,
                "Give each word an element of its own, or put sh and -c before the line.",
            );
        }
        if let Some(fault) = image_fault(text(&container["image"])) {
            let message = format!("the image of container {name} {fault}, so the kubelet cannot parse it");
            self.in_pod(&format!("{path}.image"), message, "Write it as registry/name:tag.");
        }
    }

    fn in_mounts(&mut self, path: &str, container: &Value, read_only: &HashSet<&str>) {
        for (path, mount) in each(container, path, "volumeMounts") {
            let (place, volume) = (text(&mount["mountPath"]), text(&mount["name"]));
            if place.trim_end_matches('/') == "/etc"
                && read_only.contains(volume)
                && text(&mount["subPath"]).is_empty()
            {
                let message = format!(
                    "the read-only volume {volume} covers /etc, where the runtime must put resolv.conf"
                );
                self.in_pod(
                    &format!("{path}.mountPath"),
                    message,
                    "Mount it at a folder below /etc, or mount single files with subPath.",
                );
            }
            if !place.is_empty() && place.split('/').all(|part| matches!(part, "" | ".")) {
                let message = format!("volume {volume} is mounted at /, which the runtime refuses");
                self.in_pod(
                    &format!("{path}.mountPath"),
                    message,
                    "Mount it at a folder, or mount single files with subPath.",
                );
            }
        }
    }

    fn in_handlers(&mut self, path: &str, container: &Value) {
        let name = text(&container["name"]);
        for (field, handler) in handlers(container) {
            let effect = match field {
                "livenessProbe" | "lifecycle.preStop" => "it never takes effect",
                "lifecycle.postStart" => "the container is killed",
                _ => "the pod never turns ready",
            };
            for way in ["httpGet", "tcpSocket"] {
                // The kubelet looks in the same container only.
                if let Some(port) = handler[way]["port"].as_str().filter(|port| port.parse::<u16>().is_err())
                    && items(&container["ports"]).all(|declared| declared["name"] != port)
                {
                    let message = format!(
                        "the {field} of container {name} is for a port named {port}, which that container lacks, so {effect}"
                    );
                    self.in_pod(
                        &format!("{path}.{field}.{way}.port"),
                        message,
                        "Give one of the container's ports that name, or write the number.",
                    );
                }
                if ["localhost", "127.0.0.1", "::1"].contains(&text(&handler[way]["host"]))
                    && self.spec["hostNetwork"] != true
                {
                    let message = format!(
                        "the {field} of container {name} goes to the node's loopback address, and not to the pod"
                    );
                    self.in_pod(
                        &format!("{path}.{field}.{way}.host"),
                        message,
                        "Remove the host, and have the program listen on the pod's address.",
                    );
                }
            }
        }
    }
}

/// A path may have a space in it, but hardly an option, and a bare program's name has neither.
fn is_a_command_line(program: &str) -> bool {
    let Some((first, rest)) = program.trim().split_once(char::is_whitespace) else { return false };
    !program.contains('\\') && (!first.contains('/') || rest.starts_with(['-', '/']) || rest.contains(" -"))
}

/// Says nothing of what looks like a placeholder, which some tool will replace.
fn image_fault(image: &str) -> Option<&'static str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "/:.-_@".contains(letter);
    if !image.contains(|letter: char| letter.is_ascii_lowercase()) || !image.chars().all(is_plain) {
        return None;
    }
    let named = image.split('@').next().unwrap_or(image);
    let (folders, last) = named.rsplit_once('/').unwrap_or(("", named));
    let (name, tag) = last.split_once(':').map_or((last, None), |(name, tag)| (name, Some(tag)));
    // Only a registry's host may have capitals.
    let path = folders.split('/').skip(1).chain([name]);
    let has_capitals = |part: &str| part.contains(|letter: char| letter.is_ascii_uppercase());
    let is_placeholder =
        |part: &str| has_capitals(part) && !part.contains(|letter: char| letter.is_ascii_lowercase());
    match image.split_once("://") {
        Some(("http" | "https" | "docker" | "oci", _)) => Some("starts with a scheme"),
        Some(_) => None,
        None if tag == Some("") => Some("has an empty tag"),
        None if tag.is_some_and(|tag| tag.contains(':')) => Some("has two tags"),
        None if named.starts_with('/') || named.contains("//") || name.is_empty() => {
            Some("has an empty part in its name")
        }
        None => path
            .into_iter()
            .any(|part| has_capitals(part) && !is_placeholder(part))
            .then_some("has capitals in its name"),
    }
}
