//! Keeps the last valid policy beside the gate, so that a replica which starts after its loss agrees with the others.

use std::sync::Arc;
use std::time::Duration;

use placegate_cluster::{Cluster, LAST_POLICY};
use placegate_policy::Policy;
use tokio::sync::watch;
use tokio::time::sleep;

const RETRY: Duration = Duration::from_secs(1);

/// Waits until the API server answers. To go on without would be to guess that there never was a policy.
pub(super) async fn read(cluster: &Cluster, home_namespace: &str) -> Option<Arc<Policy>> {
    let mut is_logged = false;
    loop {
        match LAST_POLICY.read(cluster, home_namespace).await {
            // One that a later release wrote may have fields that this one does not know.
            Ok(spec) => {
                return spec
                    .map(|spec| Policy::from_spec(&spec).unwrap_or_else(|_| Policy::only_warning()).into());
            }
            Err(_) if is_logged => {}
            Err(cause) => tracing::warn!(%cause, "cannot read the last policy; trying again every second"),
        }
        is_logged = true;
        sleep(RETRY).await;
    }
}

/// Runs for as long as policies may come.
pub(super) async fn write_each(
    cluster: &Cluster,
    home_namespace: &str,
    mut policies: watch::Receiver<Option<Arc<Policy>>>,
) {
    while policies.changed().await.is_ok() {
        loop {
            let Some(policy) = policies.borrow_and_update().clone() else { break };
            let Err(cause) =
                LAST_POLICY.write(cluster, home_namespace, &policy.written_spec().to_string()).await
            else {
                break;
            };
            tracing::warn!(%cause, "cannot record the policy, so a replica that starts after its loss would lack it");
            if matches!(cause, kube::Error::Api(refusal) if refusal.is_not_found()) {
                break;
            }
            sleep(RETRY * 10).await;
        }
    }
}
