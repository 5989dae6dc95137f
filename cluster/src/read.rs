//! Get and list.

use std::time::Duration;

use kube::api::{GetParams, ListParams};
use placegate_k8s::{ApiKind, Census, without_managed_fields};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::connect::Cluster;
use crate::discovery::PERIOD;
use crate::error::{Error, Fault};
use crate::request::{endpoint, fetch, get};

/// A list is held one page at a time, which bounds its memory.
const PAGE_SIZE: u32 = 250;
/// In bytes. A page of large objects is asked for again with fewer.
const LARGEST_PAGE: usize = 8 << 20;

/// Which objects of a kind to list. The default is all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    /// Empty for all namespaces.
    pub namespace: &'a str,
    /// A label selector.
    pub labels: &'a str,
    /// A field selector.
    pub fields: &'a str,
}

/// An object as the API server sent it. Decoded, it takes several times the memory.
pub struct RawObject {
    kind: ApiKind,
    json: Box<RawValue>,
}

/// One page of a list.
#[derive(Deserialize)]
pub(crate) struct Page<T> {
    pub(crate) metadata: PageMeta,
    pub(crate) items: Option<Vec<T>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PageMeta {
    pub(crate) resource_version: String,
    pub(crate) r#continue: String,
    pub(crate) remaining_item_count: Option<usize>,
}

impl RawObject {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.json.get().len()
    }

    /// About how many bytes it takes once decoded.
    pub fn weight(&self) -> usize {
        Census::of_text(self.json.get().as_bytes()).weight()
    }

    /// The object, with its `apiVersion` and `kind` filled in; `None` if it is nested too deeply to decode.
    pub fn decode(&self) -> Option<Value> {
        decode(self.kind, &self.json)
    }

    /// The same without its managed fields, which take as long to decode as the rest.
    pub fn decode_lean(&self) -> Option<Value> {
        decode_lean(self.kind, &self.json)
    }
}

impl Cluster {
    /// One object; `None` when it, or its kind, does not exist.
    pub async fn get(&self, kind: ApiKind, namespace: &str, name: &str) -> Result<Option<Value>, Error> {
        let namespace = Some(namespace).filter(|namespace| !namespace.is_empty());
        Ok(self.get_raw(kind, namespace, name).await?.and_then(|object| object.decode()))
    }

    /// Like [`get`](Self::get), without decoding the object.
    pub async fn get_raw(
        &self,
        kind: ApiKind,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<RawObject>, Error> {
        if !can_be_name(name) || !namespace.is_none_or(can_be_name) {
            return Ok(None);
        }
        let read = async {
            let request = endpoint(kind, namespace).get(name, &GetParams::default())?;
            let json = serde_json::from_slice(&fetch(&self.client, request, usize::MAX).await?)?;
            Ok(RawObject { kind, json })
        };
        found(kind, read.await)
    }

    /// Hands each object to `each`, with its `apiVersion` and `kind` filled in. Gives the list's resource
    /// version, or `None` when the cluster does not have this kind.
    pub async fn list(
        &self,
        kind: ApiKind,
        selection: Selection<'_>,
        mut each: impl FnMut(Value),
    ) -> Result<Option<String>, Error> {
        self.list_raw(kind, selection, |object| object.decode().into_iter().for_each(&mut each)).await
    }

    /// Like [`list`](Self::list), without decoding the objects.
    pub async fn list_raw(
        &self,
        kind: ApiKind,
        selection: Selection<'_>,
        mut each: impl FnMut(RawObject),
    ) -> Result<Option<String>, Error> {
        let each = |json: &RawValue| each(RawObject { kind, json: json.to_owned() });
        found(kind, self.walk(kind, selection, PAGE_SIZE, each).await)
    }

    /// Goes through the pages of a list, and gives its resource version.
    pub(crate) async fn walk(
        &self,
        kind: ApiKind,
        selection: Selection<'_>,
        page_size: u32,
        mut each: impl FnMut(&RawValue),
    ) -> Result<String, Fault> {
        let collection = endpoint(kind, Some(selection.namespace).filter(|namespace| !namespace.is_empty()));
        let mut parameters =
            ListParams::default().limit(page_size).labels(selection.labels).fields(selection.fields);
        loop {
            let limit = parameters.limit.unwrap_or(page_size);
            let most_bytes = if limit > 1 { LARGEST_PAGE } else { usize::MAX };
            let text = match fetch(&self.client, collection.list(&parameters)?, most_bytes).await {
                Err(Fault::TooLarge(_)) => {
                    parameters.limit = Some(limit.div_ceil(4));
                    continue;
                }
                Err(Fault::Forbidden(cause)) => return Err(self.forbidden_or_absent(kind, cause).await),
                other => other?,
            };
            let page: Page<&RawValue> = serde_json::from_slice(&text)?;
            page.items.into_iter().flatten().for_each(&mut each);
            if page.metadata.r#continue.is_empty() {
                return Ok(page.metadata.resource_version);
            }
            if text.len() < LARGEST_PAGE / 4 {
                parameters.limit = Some(page_size.min(limit * 2));
            }
            parameters.continue_token = Some(page.metadata.r#continue);
        }
    }

    /// RBAC is checked first, so a kind that is not installed is forbidden to most accounts.
    async fn forbidden_or_absent(&self, kind: ApiKind, cause: String) -> Fault {
        let is_absent =
            |oldest| async move { self.discovery.serves(&self.client, kind, oldest).await == Ok(false) };
        // An API server that is not ready yet forbids everything, and has not discovered its custom kinds.
        if is_absent(PERIOD).await
            && fetch(&self.client, get("/readyz"), usize::MAX).await.is_ok()
            && is_absent(Duration::ZERO).await
        {
            return Fault::NotFound(cause);
        }
        Fault::Forbidden(cause)
    }
}

fn decode(kind: ApiKind, json: &RawValue) -> Option<Value> {
    with_kind(kind, serde_json::from_str(json.get()))
}

/// For what is kept or judged, and never shown or written back.
pub(crate) fn decode_lean(kind: ApiKind, json: &RawValue) -> Option<Value> {
    // Their managed fields tell whether a dynamic queue was made before they last changed.
    if matches!(kind.kind, "ConfigMap" | "Namespace") {
        return decode(kind, json);
    }
    with_kind(kind, without_managed_fields(json))
}

/// The items of a list have no `apiVersion` or `kind` of their own.
fn with_kind(kind: ApiKind, decoded: serde_json::Result<Value>) -> Option<Value> {
    let warn = |cause: &_| tracing::warn!(kind = kind.kind, %cause, "passing over an undecodable object");
    let mut object = decoded.inspect_err(warn).ok()?;
    let fields = object.as_object_mut()?;
    fields.insert("apiVersion".to_owned(), kind.api_version().into());
    fields.insert("kind".to_owned(), kind.kind.into());
    Some(object)
}

/// The API server's rule for any name. It answers 400 to one that breaks it.
fn can_be_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '%'])
}

fn found<T>(kind: ApiKind, result: Result<T, Fault>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Fault::NotFound(_)) => Ok(None),
        Err(fault) => Err(fault.reading(kind)),
    }
}
