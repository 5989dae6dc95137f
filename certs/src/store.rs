//! Reads a record from its source, and writes it back unless someone else has written since.

mod folder;
mod secret;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use kube::runtime::{WatchStreamExt, watcher};

use crate::Source;
use crate::error::Error;
use crate::record::Record;

/// A record as it was read.
pub(crate) struct Stored {
    pub(crate) record: Record,
    /// The Secret's `resourceVersion`, if there is a Secret.
    version: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Write {
    Done,
    /// Someone else wrote first: read again, and decide again.
    Overtaken,
}

impl Source {
    pub(crate) async fn load(&self) -> Result<Stored, Error> {
        match self {
            Self::Folder(path) | Self::External(path) => {
                Ok(Stored { record: folder::load(path).await?, version: None })
            }
            Self::Secret { client, namespace, name } => secret::load(client, namespace, name)
                .await
                .map_err(|error| Error::api(format!("read {self}"), &error)),
        }
    }

    pub(crate) async fn save(&self, read: &Stored, record: &Record) -> Result<Write, Error> {
        match self {
            Self::Folder(path) | Self::External(path) => folder::save(path, &read.record, record).await,
            Self::Secret { client, namespace, name } => {
                outcome(secret::save(client, namespace, name, read, record).await)
                    .map_err(|error| Error::api(format!("write {self}"), &error))
            }
        }
    }

    /// Yields when the record may have changed. A folder never does: a watch on a file misses a volume's swap.
    pub(crate) fn changes(&self) -> BoxStream<'static, ()> {
        match self {
            Self::Folder(_) | Self::External(_) => stream::pending().boxed(),
            Self::Secret { client, namespace, name } => changes(secret::api(client, namespace), name),
        }
    }
}

/// Reads the answer to a write that was conditional on a `resourceVersion`.
pub(crate) fn outcome(answer: kube::Result<()>) -> kube::Result<Write> {
    match answer {
        Ok(()) => Ok(Write::Done),
        Err(kube::Error::Api(status)) if matches!(status.code, 404 | 409) => Ok(Write::Overtaken),
        Err(error) => Err(error),
    }
}

/// Yields at every event of one object, and at every failure of the watch, which may have hidden one.
pub(crate) fn changes<K>(api: kube::Api<K>, name: &str) -> BoxStream<'static, ()>
where
    K: kube::Resource + Clone + k8s_openapi::serde::de::DeserializeOwned + std::fmt::Debug + Send + 'static,
{
    let only = watcher::Config::default().fields(&format!("metadata.name={name}"));
    watcher(api, only).default_backoff().map(drop).boxed()
}
