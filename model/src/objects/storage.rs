//! Volumes, the claims on them, and their classes.

use placegate_k8s::{
    BETA_CLASS_ANNOTATION, ClaimSpec, ClaimTemplate, FieldError, Labels, NodeSelector, Operator, Quantity,
    Requirement, read, read_at,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::object::Object;

/// The labels by which older volumes name their zone and region. The scheduler honours them too.
pub const ZONE_KEYS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

/// The kinds of volume that were once built in, and that the scheduler now translates for a CSI driver.
const MIGRATED_SOURCES: [&str; 5] =
    ["awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "vsphereVolume"];

/// The other built-in kinds of volume that are attached to a node.
const ATTACHED_SOURCES: [&str; 3] = ["iscsi", "fc", "rbd"];

const DEFAULT_CLASS_ANNOTATIONS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorageClass {
    pub is_default: bool,
    /// `None` for a class whose volumes are all made by hand.
    pub provisioner: Option<String>,
    /// Whether a claim is bound only once the scheduler has chosen its pod's node.
    pub binds_late: bool,
    /// Alternatives, each a list of label requirements.
    pub allowed_topologies: Vec<Vec<Requirement>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume {
    pub node_affinity: Option<NodeSelector>,
    pub labels: Labels,
    pub zone_labels: Labels,
    pub storage_class_name: String,
    pub phase: String,
    pub is_block: bool,
    /// The namespace and name of the claim that it is bound to, or kept for.
    pub claim: Option<(String, String)>,
    pub access_modes: Vec<String>,
    pub capacity: Option<Quantity>,
    pub csi_driver: Option<String>,
    /// Whether the scheduler rewrites the zone and region keys of its affinity.
    pub is_migrated: bool,
    /// Whether it is of a built-in kind that is attached to a node.
    pub is_disk: bool,
    pub host_path: Option<String>,
    pub local_path: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub spec: ClaimSpec,
}

impl Volume {
    pub fn is_bound(&self) -> bool {
        self.phase == "Bound"
    }

    /// Whether the volume could be bound to this unbound claim, whose class is `class`.
    pub fn could_serve(&self, (namespace, name): (&str, &str), claim: &ClaimSpec, class: &str) -> bool {
        match &self.claim {
            // It is kept for an earlier claim of that name.
            Some(_) if self.phase == "Released" => false,
            Some((for_namespace, for_name)) => for_namespace == namespace && for_name == name,
            None => {
                !self.is_bound()
                    && self.misfit(claim, class).is_none()
                    && claim.selector.as_ref().is_none_or(|selector| selector.matches(&self.labels))
            }
        }
    }

    /// Why it is not what the claim asks for, in words that follow its name.
    pub fn misfit(&self, claim: &ClaimSpec, class: &str) -> Option<&'static str> {
        if self.storage_class_name != class {
            Some("has another StorageClass")
        } else if !claim.access_modes.iter().all(|mode| self.access_modes.contains(mode)) {
            Some("lacks an access mode")
        } else if self.is_block != (claim.volume_mode.as_deref() == Some("Block")) {
            Some("has another volumeMode")
        } else {
            self.capacity
                .filter(|size| *size < claim.resources.requests.amount("storage"))
                .map(|_| "is too small")
        }
    }
}

impl Object for StorageClass {
    const KEPT: &str = "provisioner volumeBindingMode allowedTopologies";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "a topology term")]
        struct Term {
            match_label_expressions: Vec<Expression>,
        }
        #[derive(Default, Deserialize)]
        #[serde(default, expecting = "a key with values")]
        struct Expression {
            key: String,
            values: Vec<String>,
        }
        let requirement = |Expression { key, values }| Requirement::of(&key, Operator::In, values);
        let terms: Vec<Term> = read_at(object, "allowedTopologies")?;
        Ok(Some(Self {
            is_default: DEFAULT_CLASS_ANNOTATIONS
                .iter()
                .any(|key| object["metadata"]["annotations"][key] == "true"),
            provisioner: Some(read_at::<String>(object, "provisioner")?)
                .filter(|name| name != "kubernetes.io/no-provisioner"),
            binds_late: object["volumeBindingMode"] == "WaitForFirstConsumer",
            allowed_topologies: terms
                .into_iter()
                .map(|term| term.match_label_expressions.into_iter().map(requirement).collect())
                .collect(),
        }))
    }
}

impl Object for Volume {
    const KEPT: &str = "spec.accessModes spec.nodeAffinity spec.storageClassName spec.claimRef.name \
        spec.claimRef.namespace spec.capacity.storage spec.csi.driver spec.volumeMode spec.hostPath.path spec.local.path \
        status.phase";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let labels: Labels = read_at(object, "metadata.labels")?;
        let mut zone_labels = labels.clone();
        // The scheduler passes over a label that names an empty zone.
        let names_zones = |key: &str| {
            object["metadata"]["labels"][key]
                .as_str()
                .is_some_and(|zones| zones.split("__").all(|zone| !zone.is_empty()))
        };
        zone_labels.retain(|key| ZONE_KEYS.contains(&key) && names_zones(key));
        let claim: Option<String> = read_at(object, "spec.claimRef.name")?;
        Ok(Some(Self {
            node_affinity: read_at(object, "spec.nodeAffinity.required")?,
            labels,
            zone_labels,
            storage_class_name: match object["metadata"]["annotations"][BETA_CLASS_ANNOTATION].as_str() {
                Some(class) => class.to_owned(),
                None => read_at(object, "spec.storageClassName")?,
            },
            phase: read_at(object, "status.phase")?,
            is_block: object["spec"]["volumeMode"] == "Block",
            claim: Some(read_at(object, "spec.claimRef.namespace")?).zip(claim),
            access_modes: read_at(object, "spec.accessModes")?,
            capacity: read_at(object, "spec.capacity.storage")?,
            csi_driver: read_at(object, "spec.csi.driver")?,
            is_migrated: disk_source(object).is_some_and(|source| MIGRATED_SOURCES.contains(&source)),
            is_disk: disk_source(object).is_some(),
            host_path: read_at(object, "spec.hostPath.path")?,
            local_path: read_at(object, "spec.local.path")?,
        }))
    }

    fn keep_more(object: &Value, kept: &mut Value) {
        if let Some(source) = disk_source(object) {
            kept["spec"][source] = json!({});
        }
    }
}

fn disk_source(volume: &Value) -> Option<&'static str> {
    MIGRATED_SOURCES.into_iter().chain(ATTACHED_SOURCES).find(|source| volume["spec"][source].is_object())
}

impl Object for Claim {
    const KEPT: &str = "spec.accessModes spec.storageClassName spec.volumeName spec.resources.requests \
        spec.volumeMode spec.selector";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        Ok(Some(Self { spec: read::<ClaimTemplate>(object, "")?.effective_spec() }))
    }
}
