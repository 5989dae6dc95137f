//! The parts of a pod, or of a pod template, that decide where it runs.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::affinity::{Affinity, SpreadConstraint};
use crate::claim::ClaimTemplate;
use crate::labels::Labels;
use crate::map::Resources;
use crate::meta::Meta;
use crate::selector::Selector;
use crate::taint::Toleration;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a pod template")]
pub struct Pod {
    pub metadata: Meta,
    pub spec: PodSpec,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a pod spec")]
pub struct PodSpec {
    pub containers: Vec<Container>,
    pub init_containers: Vec<Container>,
    pub resources: ResourceRequirements,
    pub overhead: Resources,
    pub runtime_class_name: String,
    pub node_name: String,
    pub node_selector: Labels,
    pub affinity: Affinity,
    pub tolerations: Vec<Toleration>,
    pub topology_spread_constraints: Vec<SpreadConstraint>,
    pub host_network: bool,
    pub volumes: Vec<Volume>,
    pub scheduler_name: String,
    pub scheduling_gates: Vec<IgnoredAny>,
    pub resource_claims: Vec<PodResourceClaim>,
    pub priority_class_name: String,
    pub priority: Option<i32>,
    pub preemption_policy: Option<String>,
    pub scheduling_group: Option<SchedulingGroup>,
    pub os: Option<PodOs>,
    pub active_deadline_seconds: Option<i64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a resource claim")]
pub struct PodResourceClaim {
    pub name: String,
    pub resource_claim_name: Option<String>,
    pub resource_claim_template_name: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a scheduling group")]
pub struct SchedulingGroup {
    pub pod_group_name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a map with `name`")]
pub struct PodOs {
    pub name: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a container")]
pub struct Container {
    pub name: String,
    pub resources: ResourceRequirements,
    pub restart_policy: String,
    pub restart_policy_rules: Vec<RestartRule>,
    pub ports: Vec<Port>,
    pub volume_mounts: Vec<VolumeMount>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a restart rule")]
pub struct RestartRule {
    pub action: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a volume mount")]
pub struct VolumeMount {
    pub name: String,
    pub sub_path: String,
    pub read_only: bool,
}

impl Container {
    /// For an init container: whether it keeps running beside the others.
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "requests and limits")]
pub struct ResourceRequirements {
    pub requests: Resources,
    pub limits: Resources,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a container port")]
pub struct Port {
    pub container_port: i32,
    pub host_port: i32,
    #[serde(rename = "hostIP")]
    pub host_ip: String,
    pub protocol: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a volume")]
pub struct Volume {
    pub name: String,
    pub host_path: Option<HostPath>,
    pub persistent_volume_claim: Option<ClaimReference>,
    pub ephemeral: Option<EphemeralVolume>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a host path volume")]
pub struct HostPath {
    pub path: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a claim reference")]
pub struct ClaimReference {
    pub claim_name: String,
    pub read_only: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an ephemeral volume")]
pub struct EphemeralVolume {
    pub volume_claim_template: ClaimTemplate,
}

impl PodSpec {
    /// The volumes that some container mounts for writing.
    pub fn writable_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter(|volume| {
            let mut mounts = self.all_containers().flat_map(|container| &container.volume_mounts);
            mounts.any(|mount| mount.name == volume.name && !mount.read_only)
                && volume.persistent_volume_claim.as_ref().is_none_or(|claim| !claim.read_only)
        })
    }

    /// The claims that the pod names.
    pub fn claim_names(&self) -> impl Iterator<Item = &str> {
        self.volumes
            .iter()
            .filter_map(|volume| Some(volume.persistent_volume_claim.as_ref()?.claim_name.as_str()))
    }

    /// Whether both ask the same of a node, whatever else differs.
    pub fn is_placed_like(&self, other: &Self) -> bool {
        let requests = |spec: &Self| spec.requests(&Resources::default(), None);
        (&self.node_name, &self.node_selector, &self.affinity, &self.tolerations)
            == (&other.node_name, &other.node_selector, &other.affinity, &other.tolerations)
            && self.topology_spread_constraints == other.topology_spread_constraints
            && self.runtime_class_name == other.runtime_class_name
            && self.claim_names().eq(other.claim_names())
            && self.host_ports() == other.host_ports()
            && requests(self) == requests(other)
    }

    /// The init containers, and then the others, each with its path in the pod.
    pub fn containers_with_paths(&self) -> impl Iterator<Item = (String, &Container)> {
        let lists = [("initContainers", &self.init_containers), ("containers", &self.containers)];
        lists.into_iter().flat_map(|(name, list)| {
            list.iter()
                .enumerate()
                .map(move |(index, container)| (format!("spec.{name}[{index}]"), container))
        })
    }

    /// The containers, and then the init containers.
    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().chain(&self.init_containers)
    }
}

impl Pod {
    /// How much there is to compare: labels, requests, volumes, terms, and the requirements in those.
    pub fn requirement_count(&self) -> usize {
        let (spec, affinity) = (&self.spec, &self.spec.affinity);
        let size = |selector: &Option<Selector>, keys: &[String]| {
            1 + keys.len() + selector.as_ref().map_or(0, |selector| selector.0.len())
        };
        let resources = spec.all_containers().map(|container| &container.resources).chain([&spec.resources]);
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
