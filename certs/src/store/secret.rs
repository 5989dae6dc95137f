//! A record in a Secret.

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use serde_json::{Map, Value, json};

use super::Stored;
use crate::record::{ENTRIES, Record};

pub(super) fn api(client: &Client, namespace: &str) -> Api<Secret> {
    Api::namespaced(client.clone(), namespace)
}

pub(super) async fn load(client: &Client, namespace: &str, name: &str) -> kube::Result<Stored> {
    Ok(stored(api(client, namespace).get_opt(name).await?.unwrap_or_default()))
}

fn stored(secret: Secret) -> Stored {
    let mut data = secret.data.unwrap_or_default();
    let mut record = Record::default();
    for entry in ENTRIES {
        record.set(entry, data.remove(entry).unwrap_or_default().0);
    }
    Stored { record, version: secret.metadata.resource_version }
}

pub(super) async fn save(
    client: &Client,
    namespace: &str,
    name: &str,
    read: &Stored,
    record: &Record,
) -> kube::Result<()> {
    let api = api(client, namespace);
    let version = match &read.version {
        Some(version) => Some(version.clone()),
        None => create(&api, name).await?,
    };
    let data: Map<String, Value> = ENTRIES
        .into_iter()
        .map(|entry| (entry.to_owned(), json!(record.get(entry).map(|bytes| ByteString(bytes.to_vec())))))
        .collect();
    let patch = json!({"metadata": {"resourceVersion": version}, "data": data});
    api.patch(name, &PatchParams::default(), &Patch::Merge(patch)).await.map(drop)
}

/// Makes an empty Secret and returns its version. RBAC cannot hold a POST to one name, but can an apply.
/// An apply does not fail when the object exists, so it carries no data, and the conflict is raised here.
async fn create(api: &Api<Secret>, name: &str) -> kube::Result<Option<String>> {
    let empty = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "labels": {"app.kubernetes.io/name": "placegate"}},
    });
    let made = stored(api.patch(name, &PatchParams::apply("placegate"), &Patch::Apply(empty)).await?);
    if made.record.is_empty() {
        Ok(made.version)
    } else {
        let conflict = kube::core::Status::failure("another replica filled the Secret", "Conflict");
        Err(kube::Error::Api(conflict.with_code(409).boxed()))
    }
}
