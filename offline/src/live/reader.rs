//! The reads that an analysis may ask for beyond the inventory.

use kube::api::{Api, DynamicObject, GroupVersionKind};
use placegate_k8s::{ApiKind, OwnerReference};
use serde_json::Value;

use super::Live;

pub trait Reader {
    /// Hands over the objects of one namespace, or with `""` of all. A kind that is not served has none.
    fn each(&self, kind: ApiKind, namespace: &str, take: &mut dyn FnMut(Value)) -> anyhow::Result<()>;

    /// A namespace that has an object of this name, if one can be found.
    fn namespace_of(&self, kind: ApiKind, name: &str) -> Option<String>;

    /// The name of an owner's resource, and the owner without its metadata.
    fn owner(&self, namespace: &str, owner: &OwnerReference) -> anyhow::Result<(String, Value)>;
}

impl Reader for Live {
    fn each(&self, kind: ApiKind, namespace: &str, take: &mut dyn FnMut(Value)) -> anyhow::Result<()> {
        self.list_in(kind, namespace, None, take)
    }

    fn namespace_of(&self, kind: ApiKind, name: &str) -> Option<String> {
        let mut found = Vec::new();
        self.list_in(kind, "", Some(name), |object| found.push(object)).ok()?;
        found.first()?["metadata"]["namespace"].as_str().map(str::to_owned)
    }

    fn owner(&self, namespace: &str, owner: &OwnerReference) -> anyhow::Result<(String, Value)> {
        let version = owner.api_version().rsplit('/').next().unwrap_or_default();
        let wanted = GroupVersionKind::gvk(owner.group(), version, owner.kind());
        self.request(async |client| {
            let (resource, _) = kube::discovery::pinned_kind(&client, &wanted).await?;
            let object =
                Api::<DynamicObject>::namespaced_with(client, namespace, &resource).get(owner.name()).await?;
            Ok((resource.plural, object.data))
        })
    }
}
