//! `placegate audit`

mod publish;

use std::path::PathBuf;

use placegate_offline::batch::Batch;
use placegate_offline::input::{read_facts, read_policy};
use placegate_offline::inventory::{Inventory, OnForbidden};
use placegate_offline::judge::Purpose;

use crate::connection::Connection;
use crate::exit::Exit;
use crate::options::Reporting;

const EXAMPLES: &str = "\
Examples:
  placegate audit
  placegate audit --policy new.yaml --against-policy old.yaml
  placegate audit --facts new-queues.yaml
  placegate audit --without-node edge-1
  placegate audit --namespace shop --output json

Exit status: 0 no violation, 1 some violation, 2 could not run.
`placegate explain CODE` prints what a code means, and its cure.";

/// Judge everything in the current kubeconfig's cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The policy [default: the cluster's, else the built-in one]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,

    /// Judge as if these objects replaced the cluster's, such as a new queues.yaml; can be repeated
    #[arg(long, value_name = "PATH")]
    facts: Vec<PathBuf>,

    /// Judge only the objects of this namespace
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,

    /// Also write the findings to the cluster as policy reports, and exit with 0 if that succeeds
    #[arg(long, conflicts_with_all = ["facts", "against_policy", "without_node", "baseline"])]
    publish: bool,
    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    scheduler: crate::scheduler::SchedulerUrl,
    #[command(flatten)]
    connection: Connection,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let policy = args.policy.as_deref().map(read_policy).transpose()?;
    let facts = read_facts(&args.facts)?;
    let live =
        args.connection.live()?.or_within(args.namespace.clone()).with_pods_only_in(args.namespace.clone());
    let mut inventory = Inventory::list(live, OnForbidden::Fail)?;
    inventory.list_supplies(args.namespace.as_slice());
    let mut batch = Batch::of_cluster_with(inventory, facts, policy)?;
    batch.name_policy_file(args.policy.as_deref());
    if let Some(namespace) = &args.namespace {
        let exists = batch.inventory.facts().contains(placegate_policy::Kind::Namespace, "", namespace);
        anyhow::ensure!(exists, "the cluster has no namespace {namespace}");
        batch.subjects.retain(|subject| subject.identity.namespace == *namespace);
    }
    if args.publish {
        batch.audience = placegate_policy::Audience::Namespace;
    }
    batch.inventory.set_real_queues(args.scheduler.wait_for_queues_of_pods()?);
    let report = args.reporting.print(&batch, Purpose::Audit)?;
    if !args.publish {
        return Ok(report.exit());
    }
    let has_policy = batch.inventory.stored_policy().is_some() && !batch.inventory.has_lost_its_policy();
    publish::publish(&args.connection.live()?, &report, args.namespace.as_deref(), has_policy)?;
    // What cannot be read is in its namespace's report, and one tenant's mistake must not fail the job for all.
    Ok(Exit::Passed)
}
