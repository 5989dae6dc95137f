//! What a PersistentVolumeClaim, or a template for one, asks for.

use serde::Deserialize;

use crate::map::Resources;
use crate::meta::Meta;
use crate::selector::Selector;

/// Older than `storageClassName`, and still preferred to it.
pub const BETA_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a claim template")]
pub struct ClaimTemplate {
    pub metadata: Meta,
    pub spec: ClaimSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a claim spec")]
pub struct ClaimSpec {
    pub access_modes: Vec<String>,
    /// Absent means the default class, and empty means none.
    pub storage_class_name: Option<String>,
    pub volume_name: String,
    pub resources: ClaimResources,
    /// Absent means `Filesystem`.
    pub volume_mode: Option<String>,
    pub selector: Option<Selector>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a map with `requests`")]
pub struct ClaimResources {
    pub requests: Resources,
}

impl ClaimTemplate {
    /// The spec, with the class that Kubernetes goes by.
    pub fn effective_spec(&self) -> ClaimSpec {
        let annotated = self.metadata.annotations.value(BETA_CLASS_ANNOTATION);
        let class = annotated.or(self.spec.storage_class_name.as_deref());
        ClaimSpec { storage_class_name: class.map(str::to_owned), ..self.spec.clone() }
    }
}

impl ClaimSpec {
    /// Whether one node at a time can use its volume, with any number of pods.
    pub fn is_for_one_node(&self) -> bool {
        self.access_modes == ["ReadWriteOnce"]
    }

    pub fn has_access_mode(&self, mode: &str) -> bool {
        self.access_modes.iter().any(|known| known == mode)
    }
}
