//! Flagger's Canary. Flagger serves from a copy of its target, and starts the target only to try a change.

use placegate_k8s::{FieldError, OwnerReference, read_at};
use serde_json::Value;

use crate::kind::Kind;
use crate::object::{Object, Webhook};

/// How the name of the copy ends, and the value of the one selector label that Flagger changes in it.
pub const PRIMARY_SUFFIX: &str = "-primary";

#[derive(Clone, Debug, PartialEq)]
pub struct Canary {
    pub target_kind: Kind,
    pub target_name: String,
}

impl Object for Canary {
    const KEPT: &str = "spec.targetRef";
    const WEBHOOKS: &[Webhook] = &[Webhook::Validate];

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let target: OwnerReference = read_at(object, "spec.targetRef")?;
        let kind = Kind::built_in(target.group(), target.kind());
        // It makes no copy of the other kinds that it can aim at.
        let kind = kind.filter(|kind| matches!(kind, Kind::Deployment | Kind::DaemonSet));
        Ok(kind.map(|target_kind| Self { target_kind, target_name: target.name().to_owned() }))
    }
}
