//! Publishes the totals of YuniKorn's queues, so that a team can see them without the right to list others' pods.

use std::sync::{Arc, Weak};
use std::time::Duration;

use jiff::Timestamp;
use placegate_cluster::{Cluster, QUEUE_LOADS};
use placegate_policy::Gate;
use serde::Serialize;
use tokio::sync::watch;
use tokio::task::block_in_place;

use crate::live::Live;

/// In a busy cluster the totals are never still, and each write goes to etcd.
const PERIOD: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Record<L> {
    loads: L,
    minute: i64,
}

/// Runs for ever, from when the policy and the facts have loaded.
pub(crate) async fn publish(
    cluster: Cluster,
    live: Arc<Live>,
    home_namespace: String,
    mut loaded: watch::Receiver<bool>,
) {
    let _ = loaded.wait_for(|loaded| *loaded).await;
    let (mut written, mut seen, mut is_failing) = (String::new(), (Weak::new(), 0), false);
    loop {
        let (policy, facts, now) = (live.policy.load_full(), live.facts.load_full(), Timestamp::now());
        let state = (Arc::downgrade(&facts), now.as_second() / 60);
        let is_news = is_failing || !state.0.ptr_eq(&seen.0) || state.1 != seen.1;
        let gate = Gate { policy: &policy, facts: &facts, home_namespace: &home_namespace };
        let loads = (is_news && policy.yunikorn_namespace().is_some())
            .then(|| block_in_place(|| gate.queue_loads(now)));
        let record =
            loads.flatten().and_then(|loads| serde_json::to_string(&Record { loads, minute: state.1 }).ok());
        if let Some(record) = record.filter(|record| *record != written) {
            let outcome = QUEUE_LOADS.write(&cluster, &home_namespace, &record).await;
            match &outcome {
                Ok(()) => written = record,
                Err(cause) if !is_failing => tracing::warn!(%cause, "cannot publish the queues' totals"),
                Err(_) => {}
            }
            is_failing = outcome.is_err();
        }
        seen = state;
        drop(facts);
        tokio::time::sleep(PERIOD).await;
    }
}
