//! The ConfigMaps in the gate's own namespace, in each of which it keeps one JSON value.

use kube::api::{Patch, PatchParams};
use placegate_k8s::ApiKind;
use serde_json::{Value, json};

use crate::connect::Cluster;
use crate::error::Error;
use crate::request::endpoint;

const KIND: ApiKind =
    ApiKind { group: "", version: "v1", kind: "ConfigMap", plural: "configmaps", namespaced: true };

/// The spec of the last valid policy, so that it outlasts the SchedulingPolicy.
pub const LAST_POLICY: Record = Record { name: "placegate-last-policy", key: "spec.json" };
/// The totals of YuniKorn's queues as `loads`, for those who may not list every pod. Its `minute`, since 1970, shows that
/// a gate still runs.
pub const QUEUE_LOADS: Record = Record { name: "placegate-queues", key: "loads.json" };

/// One such ConfigMap.
#[derive(Clone, Copy)]
pub struct Record {
    name: &'static str,
    key: &'static str,
}

impl Record {
    /// What it holds, if it is there.
    pub async fn read(self, cluster: &Cluster, home_namespace: &str) -> Result<Option<Value>, Error> {
        let stored = cluster.get(KIND, home_namespace, self.name).await?;
        Ok(stored.and_then(|stored| serde_json::from_str(stored["data"][self.key].as_str()?).ok()))
    }

    /// Makes it hold this JSON text. The API server stores nothing if it does so already.
    pub async fn write(self, cluster: &Cluster, home_namespace: &str, json: &str) -> kube::Result<()> {
        let (metadata, data) = (json!({"name": self.name}), json!({self.key: json}));
        let object =
            json!({"apiVersion": KIND.api_version(), "kind": KIND.kind, "metadata": metadata, "data": data});
        let parameters = PatchParams::apply("placegate").force();
        let request =
            endpoint(KIND, Some(home_namespace)).patch(self.name, &parameters, &Patch::Apply(object));
        cluster.client().request_text(request.map_err(kube::Error::BuildRequest)?).await.map(drop)
    }
}
