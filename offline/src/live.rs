//! Reads the current kubeconfig's cluster.

mod focus;
mod reader;
mod supplies;
mod tenant;

use std::collections::HashMap;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use placegate_cluster::{Cluster, LAST_POLICY, RawObject, Selection, endpoint};
use placegate_model::Kind;
use placegate_policy::ApiKind;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::time::{Instant, timeout};

use self::focus::Focus;
pub use self::reader::Reader;
pub(crate) use self::tenant::Extent;
use crate::observer::Observer;

/// How long the API server may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// How many objects may wait to be decoded: two pages.
const READ_AHEAD: usize = 500;

type ConfigMaps = HashMap<(String, String), Result<Option<Arc<Value>>, String>>;

pub struct Live {
    cluster: Cluster,
    runtime: Runtime,
    config_maps: Mutex<ConfigMaps>,
    focus: Option<Focus>,
    pub(crate) own_namespaces: Vec<String>,
    pub observer: Observer,
}

impl Live {
    /// `opening` is run on the runtime that will make the requests.
    pub fn connect(
        opening: impl Future<Output = anyhow::Result<Cluster>>,
        observer: Observer,
    ) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let cluster = runtime.block_on(opening)?;
        let live = Self {
            cluster,
            runtime,
            config_maps: Mutex::default(),
            focus: None,
            own_namespaces: Vec::new(),
            observer,
        };
        live.request(async |client| client.apiserver_version().await).context("cannot reach the cluster")?;
        Ok(live)
    }

    pub fn cluster_name(&self) -> &str {
        self.cluster.name()
    }

    /// Makes one request, and waits for its answer.
    pub fn request<T>(
        &self,
        request: impl AsyncFnOnce(kube::Client) -> kube::Result<T>,
    ) -> anyhow::Result<T> {
        let answer = self.runtime.block_on(async { timeout(PATIENCE, request(self.cluster.client())).await });
        answer.map_err(|_| silence())?.map_err(root_cause)
    }

    pub fn serves(&self, kind: ApiKind) -> anyhow::Result<bool> {
        Ok(self.runtime.block_on(self.cluster.serves(kind))?)
    }

    /// What the API server's own validation says against creating an object, if the request gets that far and fails there.
    pub(crate) fn faults_in_a_dry_run(
        &self,
        kind: ApiKind,
        namespace: &str,
        object: &Value,
    ) -> Option<String> {
        let parameters = kube::api::PostParams { dry_run: true, field_manager: None };
        let request = endpoint(kind, Some(namespace)).create(&parameters, object.to_string().into()).ok()?;
        match self.request(async |client| Ok(client.request_text(request).await)).ok()? {
            Err(kube::Error::Api(status))
                if status.reason == "Invalid" && !status.message.contains("denied") =>
            {
                Some(status.message)
            }
            _ => None,
        }
    }

    /// The spec of the last policy that the gate has held.
    pub(crate) fn last_policy(&self, home_namespace: &str) -> anyhow::Result<Option<Value>> {
        let read = async { timeout(PATIENCE, LAST_POLICY.read(&self.cluster, home_namespace)).await };
        Ok(self.runtime.block_on(read).map_err(|_| silence())??)
    }

    /// Hands over the objects of a kind, or only those of this name, and tells the observer of progress.
    pub fn list(&self, kind: ApiKind, name: Option<&str>, each: impl FnMut(Value)) -> anyhow::Result<()> {
        self.list_in(kind, self.confinement(kind).unwrap_or_default(), name, each)
    }

    /// The same in one namespace, or with `""` in all.
    pub fn list_in(
        &self,
        kind: ApiKind,
        namespace: &str,
        name: Option<&str>,
        each: impl FnMut(Value),
    ) -> anyhow::Result<()> {
        let fields = name.map(|name| format!("metadata.name={name}")).unwrap_or_default();
        self.list_selected(kind, namespace, &fields, each)
    }

    fn list_selected(
        &self,
        kind: ApiKind,
        namespace: &str,
        fields: &str,
        mut each: impl FnMut(Value),
    ) -> anyhow::Result<()> {
        let progress = self.observer.begin(&format!("reading {}", kind.plural), None);
        let selection = Selection { namespace, fields, ..Selection::default() };
        let (sender, received) = sync_channel(READ_AHEAD);
        // The API server writes the next page while this thread decodes.
        std::thread::scope(|scope| {
            let fetching =
                scope.spawn(move || self.fetch(kind, selection, |object| drop(sender.send(object))));
            for object in received {
                let is_pod = kind == Kind::Pod.api();
                let decoded = if is_pod { object.decode_lean() } else { object.decode() };
                decoded.into_iter().for_each(&mut each);
                progress.ended();
            }
            fetching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn fetch(&self, kind: ApiKind, selection: Selection, each: impl Fn(RawObject)) -> anyhow::Result<()> {
        let heard = std::cell::Cell::new(Instant::now());
        self.runtime.block_on(async {
            let mut listing = std::pin::pin!(self.cluster.list_raw(kind, selection, |object| {
                each(object);
                heard.set(Instant::now());
            }));
            while heard.get().elapsed() < PATIENCE {
                if let Ok(listed) = tokio::time::timeout_at(heard.get() + PATIENCE, &mut listing).await {
                    return Ok(listed.map(drop)?);
                }
            }
            Err(silence().context(format!("cannot read {}", kind.plural)))
        })
    }

    /// One ConfigMap, read at most once. The error is the cause.
    pub(crate) fn config_map(&self, namespace: &str, name: &str) -> Result<Option<Arc<Value>>, String> {
        let mut known = self.config_maps.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let request =
                async { timeout(PATIENCE, self.cluster.get(Kind::ConfigMap.api(), namespace, name)).await };
            let answer = self.runtime.block_on(request).map_err(|_| silence()).and_then(|answer| Ok(answer?));
            Ok(answer.map_err(|error| error.to_string())?.map(Arc::new))
        };
        known.entry((namespace.to_owned(), name.to_owned())).or_insert_with(read).clone()
    }
}

fn silence() -> anyhow::Error {
    anyhow::anyhow!("no answer in {} seconds", PATIENCE.as_secs())
}

/// The client's own text repeats itself; the last in the chain names the cause.
fn root_cause(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) => anyhow::anyhow!("{}", status.message),
        other => anyhow::anyhow!("{}", anyhow::Error::from(other).root_cause()),
    }
}
