//! ConfigMaps. A few count by their names alone; any other is read whole when a pod mounts it.

use placegate_k8s::FieldError;
use placegate_yunikorn::{CONFIG_MAP_NAMES, reads_setting};
use serde_json::Value;

use crate::keep::{filtered, keep_object};
use crate::object::{Object, Watch, last_written};

/// The ConfigMap in which a running cluster-autoscaler reports.
pub const AUTOSCALER_STATUS: &str = "cluster-autoscaler-status";
/// The namespace and name of the one that sizes the container which Knative adds.
pub const KNATIVE_SETTINGS: (&str, &str) = ("knative-serving", "config-deployment");

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigMap {
    /// For one of YuniKorn's: the object, with the keys that YuniKorn's model reads.
    pub(crate) for_yunikorn: Option<Value>,
    /// When such a one was last written, in seconds since 1970.
    pub(crate) written: Option<i64>,
    /// For [`KNATIVE_SETTINGS`]: the sizes among its data.
    pub for_knative: Option<Value>,
}

impl Object for ConfigMap {
    const KEPT: &str = "";
    const WATCH: Watch =
        Watch::Names(&[CONFIG_MAP_NAMES[0], CONFIG_MAP_NAMES[1], AUTOSCALER_STATUS, KNATIVE_SETTINGS.1]);

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        if !is_for_yunikorn(object) {
            return Ok(Some(Self { for_knative: knative_sizes(object), ..Self::default() }));
        }
        let mut kept = keep_object(object, Self::KEPT);
        Self::keep_more(object, &mut kept);
        Ok(Some(Self { for_yunikorn: Some(kept), written: last_written(object), for_knative: None }))
    }

    fn keep_more(object: &Value, kept: &mut Value) {
        if let Some(sizes) = knative_sizes(object) {
            kept["data"] = sizes;
        }
        for section in ["data", "binaryData"] {
            let entries = filtered(&object[section], reads_setting);
            if is_for_yunikorn(object) && !entries.is_empty() {
                kept[section] = entries.into();
            }
        }
    }
}

fn is_for_yunikorn(config_map: &Value) -> bool {
    CONFIG_MAP_NAMES.iter().any(|name| config_map["metadata"]["name"] == *name)
}

fn knative_sizes(config_map: &Value) -> Option<Value> {
    let is_size = |key: &str| {
        key.starts_with("queue-sidecar-") && (key.ends_with("-request") || key.ends_with("-limit"))
    };
    (config_map["metadata"]["name"] == KNATIVE_SETTINGS.1)
        .then(|| filtered(&config_map["data"], is_size).into())
}
