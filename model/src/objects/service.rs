//! Services. Only one that draws from a MetalLB address pool is of interest.

use placegate_k8s::{FieldError, Labels, read_at};
use serde_json::Value;

use crate::object::Object;

const POOL_ANNOTATIONS: [&str; 2] = ["metallb.io/address-pool", "metallb.universe.tf/address-pool"];
const ADDRESS_ANNOTATIONS: [&str; 2] = ["metallb.io/loadBalancerIPs", "metallb.universe.tf/loadBalancerIPs"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub selector: Labels,
    pub address_pool: String,
    /// The annotation that names the pool.
    pub annotation: &'static str,
    /// Whether only a node with one of its pods takes its traffic.
    pub is_local: bool,
}

impl Object for Service {
    const KEPT: &str = "spec.type spec.selector spec.externalTrafficPolicy";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let annotations = &object["metadata"]["annotations"];
        let pool = POOL_ANNOTATIONS.into_iter().find_map(|key| Some((key, annotations[key].as_str()?)));
        let Some((annotation, pool)) = pool.filter(|_| object["spec"]["type"] == "LoadBalancer") else {
            return Ok(None);
        };
        let selector: Labels = read_at(object, "spec.selector")?;
        let is_local = object["spec"]["externalTrafficPolicy"] == "Local";
        Ok((!selector.is_empty()).then(|| Self {
            selector,
            address_pool: pool.to_owned(),
            annotation,
            is_local,
        }))
    }
}

impl Service {
    /// The field by which a Service that names no pool asks for an address.
    pub fn address_without_pool(object: &Value) -> Option<&'static str> {
        let (annotations, spec) = (&object["metadata"]["annotations"], &object["spec"]);
        let is_unnamed =
            spec["type"] == "LoadBalancer" && POOL_ANNOTATIONS.iter().all(|key| annotations[key].is_null());
        let by_annotation = ADDRESS_ANNOTATIONS.into_iter().find(|key| annotations[key].is_string());
        by_annotation
            .or(spec["loadBalancerIP"].is_string().then_some("spec.loadBalancerIP"))
            .filter(|_| is_unnamed)
    }

    pub fn selects(&self, labels: &Labels) -> bool {
        self.selector.iter().all(|(key, value)| labels.value(key) == Some(value))
    }
}
