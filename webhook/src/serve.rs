//! Puts the server together, and takes it through its life.

mod certificates;
mod error;
mod options;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use futures_util::future::{FutureExt, join_all};
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

pub use error::Error;
pub use options::{Certificates, Options};

use crate::admission::{self, Admission, Bodies, Lanes, Parsing, Reader};
use crate::events::Events;
use crate::live::Live;
use crate::metrics::Metrics;
use crate::outdated::Replacer;
use crate::policy_source::file::PolicyFile;
use crate::policy_source::{Installer, resource};
use crate::registration::Registrar;
use crate::server::listener::Listener;
use crate::server::ops::{self, Ops};
use crate::server::tls;
use crate::stage::{Stage, StopSignals, become_ready, shut_down};
use crate::{declared_kinds, fact_source, queue_loads, unpatched};
use placegate_cluster::Cluster;

/// Runs the server until SIGTERM or SIGINT.
///
/// # Errors
/// When it cannot start, or a background task stops.
pub async fn serve(mut options: Options) -> Result<(), Error> {
    let installer = Installer {
        live: Arc::new(Live::new(std::mem::take(&mut options.facts))),
        metrics: Arc::default(),
        default: Arc::new(std::mem::take(&mut options.default_policy)),
    };
    let cluster = match &options.kubeconfig {
        Some(path) => Some(Cluster::connect(Some(path)).await?),
        None => Cluster::surrounding()?,
    };
    let mut stop = StopSignals(listen_for(SignalKind::terminate())?, listen_for(SignalKind::interrupt())?);
    let mut tasks = JoinSet::new();
    let (loaded, is_loaded) = watch::channel(false);
    let first_loads = start_sources(&options, cluster.as_ref(), &installer, &is_loaded, &mut tasks)?;
    let settings = certificates::settings(&options, cluster.as_ref())?;

    // The probes come first, since the certificate may be a long time coming.
    let Installer { live, metrics, .. } = installer;
    let (stage, keeper) = (watch::Sender::new(Stage::AwaitingCertificate), Arc::new(OnceLock::new()));
    let listener = |router, tls| Listener::new(router, tls, stage.subscribe(), Arc::clone(&metrics));
    let ops = Ops {
        live: live.clone(),
        metrics: metrics.clone(),
        keeper: keeper.clone(),
        stage: stage.subscribe(),
    };
    let (ops_socket, ops_address) = bind(options.ops_listen).await?;
    tokio::spawn(listener(ops::router(ops), None).run(ops_socket));
    let started = tokio::select! {
        started = certificates::start_keeper(settings) => started?,
        () = stop.next() => return Ok(()),
    };
    let keeper = keeper.get_or_init(|| started);
    stage.send_replace(Stage::Loading);

    let tls = tls::acceptor(keeper.resolver(), options.client_ca.as_deref()).map_err(Error::Setup)?;
    if let Some((cluster, name)) = cluster.clone().zip(options.registration) {
        let (live, home_namespace) = (Arc::clone(&live), options.namespace.clone());
        tasks.spawn(Registrar { cluster, live, home_namespace, name }.run(is_loaded.clone()));
    }
    let admission = admission_for(cluster, &live, &metrics, options.namespace, is_loaded, &mut tasks);
    let (webhook_socket, webhook) = bind(options.listen).await?;
    let reviews = tokio::spawn(listener(admission::router(admission), Some(tls)).run(webhook_socket));
    tracing::info!(%webhook, ops = %ops_address, "listening");

    // A copy that was published any earlier would make each first list copy the indexes.
    let ((listed, is_listed), publishing) = (oneshot::channel(), Arc::clone(&live).keep_publishing());
    tasks.spawn(is_listed.then(|_| publishing));
    let start_up = async {
        join_all(first_loads).await;
        // The first list gave the pods by name, and perhaps before the queues.
        live.follow_yunikorn();
        _ = listed.send(());
        live.latest_facts().await;
        loaded.send_replace(true);
        become_ready(keeper, &stage).await;
        std::future::pending::<()>().await;
    };
    let stopped = tokio::select! {
        () = start_up => None,
        () = keeper.run() => Some("the keeper of the certificates".to_owned()),
        Some(ended) = tasks.join_next() => Some(ended.map_or_else(|cause| cause.to_string(), |()| "it returned".to_owned())),
        () = shut_down(stop, &stage, options.drain) => None,
    };
    stage.send_replace(Stage::Closed);
    reviews.await.map_err(|cause| Error::TaskStopped(cause.to_string()))?;
    stopped.map_or(Ok(()), |task| Err(Error::TaskStopped(task)))
}

/// Starts whatever keeps the policy and the facts current. Each receiver fires when its source has loaded.
fn start_sources(
    options: &Options,
    cluster: Option<&Cluster>,
    installer: &Installer,
    all_loaded: &watch::Receiver<bool>,
    tasks: &mut JoinSet<()>,
) -> Result<Vec<oneshot::Receiver<()>>, Error> {
    let mut first_loads = Vec::new();
    let mut first_load = || {
        let (sender, receiver) = oneshot::channel();
        first_loads.push(receiver);
        sender
    };
    // Listening for it even with no file keeps a stray SIGHUP from ending the process.
    let hangup = listen_for(SignalKind::hangup())?;
    installer.install(installer.default.clone());
    if let Some(path) = &options.policy {
        tasks.spawn(
            PolicyFile::load(path.clone(), installer)
                .map_err(Error::Setup)?
                .follow(installer.clone(), hangup),
        );
    } else if let Some(cluster) = cluster {
        tasks.spawn(resource::follow(
            cluster.clone(),
            options.namespace.clone(),
            installer.clone(),
            first_load(),
            all_loaded.clone(),
        ));
    }
    if let Some(cluster) = cluster {
        let Installer { live, metrics, .. } = installer;
        live.change_facts(|facts| !std::mem::replace(&mut facts.is_watched, true));
        tasks.spawn(fact_source::follow_version(cluster.clone(), Arc::clone(live)));
        tasks.spawn(declared_kinds::follow(cluster.clone(), Arc::clone(live), Arc::clone(metrics)));
        for feed in fact_source::feeds() {
            tasks.spawn(feed.follow(cluster.clone(), Arc::clone(live), Arc::clone(metrics), first_load()));
        }
    }
    Ok(first_loads)
}

fn admission_for(
    cluster: Option<Cluster>,
    live: &Arc<Live>,
    metrics: &Arc<Metrics>,
    home_namespace: String,
    loaded: watch::Receiver<bool>,
    tasks: &mut JoinSet<()>,
) -> Admission {
    let events = cluster.clone().map(Events::new);
    if let Some((cluster, events)) = cluster.clone().zip(events.clone()) {
        let (live, home_namespace) = (live.clone(), home_namespace.clone());
        let replacer = Replacer {
            cluster: cluster.clone(),
            live: live.clone(),
            events,
            home_namespace: home_namespace.clone(),
        };
        tasks.spawn(replacer.run(loaded.clone()));
        tasks.spawn(queue_loads::publish(
            cluster.clone(),
            live.clone(),
            home_namespace.clone(),
            loaded.clone(),
        ));
        tasks.spawn(
            unpatched::Counter { cluster, live, metrics: metrics.clone(), home_namespace }
                .run(loaded.clone()),
        );
    }
    Admission {
        live: Arc::clone(live),
        metrics: Arc::clone(metrics),
        home_namespace,
        loaded,
        bodies: Bodies::default(),
        parsing: Parsing::default(),
        lanes: Lanes::default(),
        events,
        reader: cluster.map(|cluster| Reader::new(cluster, Arc::clone(live), Arc::clone(metrics))),
    }
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Error> {
    let failed = |cause| Error::Setup(format!("cannot listen on {address}: {cause}"));
    let socket = TcpListener::bind(address).await.map_err(failed)?;
    let bound = socket.local_addr().map_err(failed)?;
    Ok((socket, bound))
}

fn listen_for(kind: SignalKind) -> Result<Signal, Error> {
    signal(kind).map_err(|cause| Error::Setup(format!("cannot handle signals: {cause}")))
}
