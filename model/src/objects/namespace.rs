//! Namespaces.

use placegate_k8s::{FieldError, Labels, Meta, NAMESPACE_NAME_LABEL, read_at};
use serde_json::Value;

use crate::keep::is_kept_annotation;
use crate::object::{Object, last_written};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Namespace {
    pub labels: Labels,
    pub annotations: Labels,
    /// When it was last written, in seconds since 1970.
    pub(crate) written: Option<i64>,
}

impl Object for Namespace {
    const KEPT: &str = "";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let Meta { name, mut labels, mut annotations, .. } = read_at(object, "metadata")?;
        labels.insert(NAMESPACE_NAME_LABEL, &name);
        annotations.retain(is_kept_annotation);
        Ok(Some(Self { labels, annotations, written: last_written(object) }))
    }
}
