//! The parts of a pod, or of a pod template, that decide where it runs.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::affinity::Affinity;
use super::{Labels, Meta, Resources, Selector, SpreadConstraint, Toleration};
use crate::facts::ClaimSpec;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a pod template")]
pub(crate) struct Pod {
    pub(crate) metadata: Meta,
    pub(crate) spec: PodSpec,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a pod spec")]
pub(crate) struct PodSpec {
    pub(crate) containers: Vec<Container>,
    pub(crate) init_containers: Vec<Container>,
    pub(crate) resources: ResourceRequirements,
    pub(crate) overhead: Resources,
    pub(crate) runtime_class_name: String,
    pub(crate) node_name: String,
    pub(crate) node_selector: Labels,
    pub(crate) affinity: Affinity,
    pub(crate) tolerations: Vec<Toleration>,
    pub(crate) topology_spread_constraints: Vec<SpreadConstraint>,
    pub(crate) host_network: bool,
    pub(crate) volumes: Vec<Volume>,
    pub(crate) scheduler_name: String,
    pub(crate) scheduling_gates: Vec<IgnoredAny>,
    pub(crate) resource_claims: Vec<IgnoredAny>,
    pub(crate) priority_class_name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a container")]
pub(crate) struct Container {
    pub(crate) name: String,
    pub(crate) resources: ResourceRequirements,
    pub(crate) restart_policy: String,
    pub(crate) ports: Vec<Port>,
}

impl Container {
    /// For an init container: whether it keeps running beside the others.
    pub(crate) fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "requests and limits")]
pub(crate) struct ResourceRequirements {
    pub(crate) requests: Resources,
    pub(crate) limits: Resources,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a container port")]
pub(crate) struct Port {
    pub(crate) container_port: i32,
    pub(crate) host_port: i32,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a volume")]
pub(crate) struct Volume {
    pub(crate) name: String,
    pub(crate) host_path: Option<HostPath>,
    pub(crate) persistent_volume_claim: Option<ClaimReference>,
    pub(crate) ephemeral: Option<EphemeralVolume>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a host path volume")]
pub(crate) struct HostPath {
    pub(crate) path: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a claim reference")]
pub(crate) struct ClaimReference {
    pub(crate) claim_name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an ephemeral volume")]
pub(crate) struct EphemeralVolume {
    pub(crate) volume_claim_template: ClaimTemplate,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a claim template")]
pub(crate) struct ClaimTemplate {
    pub(crate) metadata: Meta,
    pub(crate) spec: ClaimSpec,
}

impl Pod {
    /// How much there is to compare: labels, requests, volumes, terms, and the requirements in those.
    pub(crate) fn requirement_count(&self) -> usize {
        let (spec, affinity) = (&self.spec, &self.spec.affinity);
        let size = |selector: &Option<Selector>, keys: &[String]| {
            1 + keys.len() + selector.as_ref().map_or(0, |selector| selector.0.len())
        };
        let resources = spec
            .containers
            .iter()
            .chain(&spec.init_containers)
            .map(|container| &container.resources)
            .chain([&spec.resources]);
        let node_terms = affinity.node.required.iter().flat_map(|required| &required.node_selector_terms);
        let pod_terms = affinity.anti.required.iter().chain(&affinity.pod.required);
        [self.metadata.labels.len(), spec.node_selector.len(), spec.overhead.len(), spec.volumes.len()]
            .into_iter()
            .chain(resources.map(|resources| resources.requests.len() + resources.limits.len()))
            .chain(node_terms.map(|term| term.requirements().count()))
            .chain(pod_terms.map(|term| size(&term.label_selector, &term.match_label_keys)))
            .chain(
                spec.topology_spread_constraints
                    .iter()
                    .map(|spread| size(&spread.label_selector, &spread.match_label_keys)),
            )
            .sum()
    }
}

impl PodSpec {
    /// The first port that a running pod holds on its node, with its path below the pod's spec.
    pub(crate) fn host_port(&self) -> Option<(i32, String)> {
        let sidecars =
            self.init_containers.iter().enumerate().filter(|(_, container)| container.is_sidecar());
        let running = self.containers.iter().enumerate().map(|entry| ("containers", entry));
        running.chain(sidecars.map(|entry| ("initContainers", entry))).find_map(
            |(list, (index, container))| {
                container.ports.iter().enumerate().find_map(|(port_index, port)| {
                    // On the host network the server copies the container port, but only onto the pod.
                    let held = if self.host_network && port.host_port == 0 {
                        port.container_port
                    } else {
                        port.host_port
                    };
                    (held > 0).then(|| (held, format!("{list}[{index}].ports[{port_index}]")))
                })
            },
        )
    }
}
