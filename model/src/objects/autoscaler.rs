//! What changes a workload's count.

use placegate_k8s::{FieldError, OwnerReference, read_at};
use serde_json::Value;

use crate::kind::Kind;
use crate::object::{Object, Webhook};

/// What a HorizontalPodAutoscaler and a KEDA ScaledObject have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Autoscaler {
    pub kind: Kind,
    pub name: String,
    pub target_kind: Option<Kind>,
    pub target_name: String,
    pub min_replicas: u32,
    pub max_replicas: u32,
    /// The field that holds `max_replicas`.
    pub max_path: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HorizontalPodAutoscaler(pub Autoscaler);

#[derive(Clone, Debug, PartialEq)]
pub struct ScaledObject(pub Autoscaler);

impl Object for HorizontalPodAutoscaler {
    const KEPT: &str = "spec.scaleTargetRef spec.minReplicas spec.maxReplicas";
    const WEBHOOKS: &[Webhook] = &[Webhook::Validate];

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        Ok(Some(Self(Autoscaler::read(Kind::HorizontalPodAutoscaler, object, "spec.maxReplicas", 0)?)))
    }
}

impl Object for ScaledObject {
    const KEPT: &str = "spec.scaleTargetRef spec.minReplicaCount spec.maxReplicaCount";
    const WEBHOOKS: &[Webhook] = &[Webhook::Validate];

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        Ok(Some(Self(Autoscaler::read(Kind::ScaledObject, object, "spec.maxReplicaCount", 100)?)))
    }
}

impl Autoscaler {
    fn read(
        kind: Kind,
        object: &Value,
        max_path: &'static str,
        default_max: u32,
    ) -> Result<Self, FieldError> {
        let target: OwnerReference = read_at(object, "spec.scaleTargetRef")?;
        // KEDA defaults both the kind and the group.
        let target_kind = if target.kind().is_empty() { "Deployment" } else { target.kind() };
        let group = if target.api_version().is_empty() { "apps" } else { target.group() };
        Ok(Self {
            kind,
            name: read_at(object, "metadata.name")?,
            target_kind: Kind::built_in(group, target_kind),
            target_name: target.name().to_owned(),
            min_replicas: read_at::<Option<u32>>(object, &max_path.replace("max", "min"))?.unwrap_or(1),
            max_replicas: read_at::<Option<u32>>(object, max_path)?.unwrap_or(default_max),
            max_path,
        })
    }
}
