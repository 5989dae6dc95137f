//! `placegate doctor`: checks an installation from the bottom up, and writes nothing.

mod admission;
pub(super) mod calls;
mod certificates;
mod check;
mod cluster;
mod kinds;
pub(super) mod location;
mod operators;
mod outage;
mod policy;
mod replicas;
mod yunikorn;

use std::time::Duration;

use anyhow::Context;
use kube::api::PostParams;
use placegate_cluster::{Cluster, Selection};
use placegate_k8s::text;
use placegate_policy::ApiKind;
use serde_json::Value;

use self::check::{Check, Status};
use self::location::Location;
use crate::exit::Exit;
use crate::scheduler::SchedulerUrl;
use crate::terminal;

const TIER_TIMEOUT: Duration = Duration::from_secs(30);
const EXAMPLES: &str = "\
The first failure is often the cause of those below it. Probes are dry runs, so nothing is written.

Examples:
  placegate doctor
  placegate doctor --namespace gate

Exit status: 0 nothing failed, 1 a check failed, 2 the cluster could not be reached.";

/// Check an installation, tier by tier, with a remedy for each fault
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,

    #[command(flatten)]
    scheduler: SchedulerUrl,
}

/// The gate's installation, sound or not.
struct Installation<'a> {
    cluster: Cluster,
    namespace: &'a str,
}

/// An error means that the tier could not be checked, as when the caller may not read what it needs.
type Checks = anyhow::Result<Vec<Check>>;

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(check_all(args))
}

async fn check_all(args: &Args) -> anyhow::Result<Exit> {
    let cluster = args.location.connect().await?;
    let version = in_time(async { Ok(cluster.client().apiserver_version().await?.git_version) }).await;
    let version =
        version.map_err(|error| anyhow::anyhow!("cannot reach the API server: {}", error.root_cause()))?;
    let installation = &Installation { cluster, namespace: &args.location.namespace };
    let exits = [
        tier("nodes", cluster::nodes(installation)).await?,
        tier("replicas", replicas::check(installation)).await?,
        tier("policy", policy::resource(installation)).await?,
        tier("certificates", certificates::check(installation)).await?,
        tier("admission", admission::check(installation)).await?,
        tier("outage", outage::check(installation)).await?,
        tier("matchLabelKeys", cluster::match_label_keys(installation, &version)).await?,
        tier("priority", policy::priority_classes(installation)).await?,
        tier("workloadKinds", kinds::check(installation)).await?,
        tier("operators", operators::check(installation)).await?,
        tier("yunikorn", Box::pin(yunikorn::check(installation, &args.scheduler))).await?,
    ];
    Ok(exits.into_iter().max().unwrap_or(Exit::Passed))
}

async fn in_time<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let outcome = tokio::time::timeout(TIER_TIMEOUT, work).await.ok();
    outcome.with_context(|| format!("no answer in {} s", TIER_TIMEOUT.as_secs()))?
}

/// Runs one tier and prints it.
async fn tier(name: &str, checks: impl Future<Output = Checks>) -> anyhow::Result<Exit> {
    let checks = in_time(checks).await.unwrap_or_else(|error| {
        let remedy = "Run this again as a cluster administrator, once the tiers above pass.";
        vec![Check::failed(format!("could not be checked: {error}"), remedy)]
    });
    terminal::print(|out| checks.iter().try_for_each(|check| check.write(name, out)))?;
    Ok(if checks.iter().any(|check| check.status == Status::Failed) { Exit::Refused } else { Exit::Passed })
}

impl Installation<'_> {
    /// What `keep` takes from each object of a kind.
    async fn list<T>(
        &self,
        kind: ApiKind,
        namespace: &str,
        keep: impl Fn(Value) -> T,
    ) -> anyhow::Result<Vec<T>> {
        let mut kept = Vec::new();
        let selection = Selection { namespace, ..Selection::default() };
        self.cluster.list(kind, selection, |object| kept.push(keep(object))).await?;
        Ok(kept)
    }

    /// Creates an object under a collection's path as a dry run. Gives what would be stored, or the refusal.
    async fn dry_run(
        &self,
        collection: &str,
        object: &Value,
    ) -> anyhow::Result<Result<Value, Box<kube::core::Status>>> {
        let parameters = PostParams { dry_run: true, field_manager: None };
        let request =
            kube::core::Request::new(collection).create(&parameters, serde_json::to_vec(object)?)?;
        match self.cluster.client().request(request).await {
            Ok(stored) => Ok(Ok(stored)),
            Err(kube::Error::Api(status)) => Ok(Err(status)),
            Err(error) => Err(error.into()),
        }
    }
}

fn name_of(object: &Value) -> String {
    text(&object["metadata"]["name"]).to_owned()
}

/// A pod spec that the restricted Pod Security profile admits.
fn probe_pod_spec() -> Value {
    serde_json::json!({
        "restartPolicy": "Never",
        "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [{
            "name": "probe",
            "image": "placegate-doctor.invalid/probe:1",
            "resources": {"requests": {"cpu": "1m", "memory": "1Mi"}},
            "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
        }],
    })
}
