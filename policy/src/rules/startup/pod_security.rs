//! The Pod Security Standards, as the API server enforces them under a namespace's labels.

use placegate_k8s::{Release, items, key_path, text};
use placegate_model::objects::Namespace;
use serde_json::Value;

use super::containers::{containers, each, handlers};
use crate::findings::{Code, Finding, first_few};
use crate::rules::case::Case;

const LEVEL_LABEL: &str = "pod-security.kubernetes.io/enforce";
const VERSION_LABEL: &str = "pod-security.kubernetes.io/enforce-version";

const CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID \
    SETPCAP SETUID SYS_CHROOT";
/// A volume with no source is an emptyDir.
const VOLUME_FIELDS: &str =
    "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret";
/// By the release that first allowed them.
const SYSCTLS: [(u32, &str); 5] = [
    (
        0,
        "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies net.ipv4.ping_group_range \
        net.ipv4.ip_unprivileged_port_start",
    ),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (
        29,
        "net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl \
        net.ipv4.tcp_keepalive_probes",
    ),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
    (37, "net.ipv4.tcp_slow_start_after_idle net.ipv4.tcp_notsent_lowat"),
];

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (view, pods) = (case.context.view, case.pods);
    // A stored pod has been admitted.
    if pods.is_pod() && !pods.workload.meta.uid.is_empty() {
        return None;
    }
    let labels = &view.peek::<Namespace>("", pods.namespace())?.labels;
    let level = labels.value(LEVEL_LABEL).filter(|level| matches!(*level, "baseline" | "restricted"))?;
    let releases = [labels.value(VERSION_LABEL).and_then(Release::of_version), view.release()];
    let minor = releases.into_iter().flatten().min().map_or(u32::MAX, |release| release.0);
    let mut review = Review { pod: pods.set.template(), minor, faults: Vec::new() };
    review.baseline();
    if level == "restricted" {
        review.restricted();
    }
    let path = pods.pod_path(&review.faults.first()?.0);
    let mut demands: Vec<_> = Vec::new();
    for (_, demand) in &review.faults {
        demands.extend((!demands.contains(demand)).then_some(*demand));
    }
    let message = format!(
        "the API server will refuse each pod: namespace {} enforces the Pod Security level {level}, which asks for {}",
        pods.namespace(),
        demands.join("; ")
    );
    let mut fields: Vec<_> =
        review.faults.iter().map(|(field, _)| field.trim_start_matches("spec.")).collect();
    fields.dedup();
    let help = format!("Change the pod's {}, or the namespace's label {LEVEL_LABEL}.", first_few(&fields));
    Some(demands.into_iter().fold(Finding::new(Code::PodSecurity, path, message, help), Finding::about))
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

struct Review<'a> {
    pod: &'a Value,
    /// The version of the standards: 34 stands for 1.34.
    minor: u32,
    /// Each field at fault, with what the level asks for.
    faults: Vec<(String, &'static str)>,
}

impl<'a> Review<'a> {
    fn forbid(&mut self, is_so: bool, path: &str, field: &str, demand: &'static str) {
        if is_so {
            self.faults.push((placegate_k8s::path::join(path, field), demand));
        }
    }

    /// The pod's security context, and then each container's.
    fn contexts(&self) -> impl Iterator<Item = (String, &'a Value)> + use<'a> {
        let spec = &self.pod["spec"];
        let holders = std::iter::once(("spec".to_owned(), spec)).chain(containers(spec));
        holders.map(|(path, holder)| (format!("{path}.securityContext"), &holder["securityContext"]))
    }

    fn has_own_users(&self) -> bool {
        self.minor >= 35 && self.pod["spec"]["hostUsers"] == false
    }

    fn baseline(&mut self) {
        let (spec, minor) = (&self.pod["spec"], self.minor);
        for field in ["hostNetwork", "hostPID", "hostIPC"] {
            self.forbid(spec[field] == true, "spec", field, "none of the host's namespaces");
        }
        for (path, volume) in each(spec, "spec", "volumes") {
            self.forbid(volume["hostPath"].is_object(), &path, "hostPath", "no hostPath volume");
        }
        for (path, sysctl) in each(&spec["securityContext"], "spec.securityContext", "sysctls") {
            let is_safe = SYSCTLS
                .iter()
                .any(|(since, names)| *since <= minor && is_among(names, text(&sysctl["name"])));
            self.forbid(!is_safe, &path, "name", "only safe sysctls");
        }
        for (path, container) in containers(spec) {
            for (path, port) in each(container, &path, "ports") {
                self.forbid(port["hostPort"].as_u64() > Some(0), &path, "hostPort", "no hostPort");
            }
            for (field, handler) in handlers(container).filter(|_| minor >= 34) {
                let has_host =
                    ["httpGet", "tcpSocket"].iter().any(|way| !text(&handler[way]["host"]).is_empty());
                self.forbid(has_host, &path, field, "no host in a probe or a hook");
            }
        }
        self.contexts().for_each(|(path, context)| self.baseline_context(&path, context));
        self.baseline_annotations();
    }

    fn baseline_context(&mut self, path: &str, context: &Value) {
        self.forbid(context["privileged"] == true, path, "privileged", "no privileged container");
        let adds = items(&context["capabilities"]["add"]).any(|name| !is_among(CAPABILITIES, text(name)));
        self.forbid(adds, path, "capabilities.add", "fewer added capabilities");
        let is_host_process = context["windowsOptions"]["hostProcess"] == true;
        self.forbid(is_host_process, path, "windowsOptions.hostProcess", "no host process");
        self.forbid(
            context["procMount"] == "Unmasked" && !self.has_own_users(),
            path,
            "procMount",
            "the default procMount",
        );
        let is_unconfined = |profile: &str| context[profile]["type"] == "Unconfined";
        self.forbid(is_unconfined("appArmorProfile"), path, "appArmorProfile", "an AppArmor profile");
        self.forbid(
            is_unconfined("seccompProfile") && self.minor >= 19,
            path,
            "seccompProfile",
            "a seccomp profile",
        );
        let options = &context["seLinuxOptions"];
        let is_usual = match text(&options["type"]) {
            "container_engine_t" => self.minor >= 31,
            other => ["", "container_t", "container_init_t", "container_kvm_t"].contains(&other),
        };
        let is_custom = !is_usual || ["user", "role"].iter().any(|field| !text(&options[field]).is_empty());
        self.forbid(is_custom, path, "seLinuxOptions", "no SELinux user, role or unusual type");
    }

    fn baseline_annotations(&mut self) {
        for (key, value) in self.pod["metadata"]["annotations"].as_object().into_iter().flatten() {
            let (field, is_unconfined) = (key_path("metadata.annotations", key), value == "unconfined");
            let is_app_armor = key.starts_with("container.apparmor.security.beta.kubernetes.io/");
            self.forbid(is_unconfined && is_app_armor, "", &field, "an AppArmor profile");
            let is_seccomp = self.minor < 19 && key.contains("seccomp.security.alpha.kubernetes.io/");
            self.forbid(is_unconfined && is_seccomp, "", &field, "a seccomp profile");
        }
    }

    fn restricted(&mut self) {
        let spec = &self.pod["spec"];
        for (path, volume) in each(spec, "spec", "volumes") {
            let mut fields = volume.as_object().into_iter().flatten();
            let other = fields.any(|(field, source)| {
                source.is_object() && field != "hostPath" && !is_among(VOLUME_FIELDS, field)
            });
            self.forbid(other, &path, "", "a claim in place of such a volume");
        }
        for (path, context) in self.contexts() {
            self.forbid(context["procMount"] == "Unmasked", &path, "procMount", "the default procMount");
            if !self.has_own_users() {
                self.forbid(context["runAsNonRoot"] == false, &path, "runAsNonRoot", "runAsNonRoot: true");
                self.forbid(
                    context["runAsUser"] == 0 && self.minor >= 23,
                    &path,
                    "runAsUser",
                    "a runAsUser other than 0",
                );
            }
        }
        self.contexts().skip(1).for_each(|(path, context)| self.restricted_container(&path, context));
    }

    fn restricted_container(&mut self, path: &str, context: &Value) {
        let (spec, minor) = (&self.pod["spec"], self.minor);
        let is_unset = |field: &str| context[field].is_null() && spec["securityContext"][field].is_null();
        self.forbid(is_unset("runAsNonRoot") && !self.has_own_users(), path, "", "runAsNonRoot: true");
        if minor >= 25 && spec["os"]["name"] == "windows" {
            return;
        }
        let may_escalate = context["allowPrivilegeEscalation"] != false;
        self.forbid(may_escalate && minor >= 8, path, "", "allowPrivilegeEscalation: false");
        self.forbid(
            is_unset("seccompProfile") && minor >= 19,
            path,
            "",
            "seccompProfile: {type: RuntimeDefault}",
        );
        let capabilities = &context["capabilities"];
        let drops_all = items(&capabilities["drop"]).any(|name| name == "ALL");
        self.forbid(!drops_all && minor >= 22, path, "", "capabilities: {drop: [ALL]}");
        let adds = items(&capabilities["add"]).any(|name| name != "NET_BIND_SERVICE");
        self.forbid(adds && minor >= 22, path, "capabilities.add", "fewer added capabilities");
    }
}
