//! `placegate why`

use std::io::{self, Write};
use std::path::PathBuf;

use placegate_analysis::why::{Answer, Target};
use placegate_offline::input::read_policy;
use placegate_policy::Cause;

use crate::connection::Connection;
use crate::exit::Exit;
use crate::options::{TextOrJson, open_fleet};
use crate::terminal::{self, printable};

const EXAMPLES: &str = "\
Examples:
  placegate why deployment/web --namespace shop
  placegate why pod/db-0 --output json

Exit status: 0 nothing is wrong, 1 a cause was found, 2 could not run.
`placegate explain CODE` prints what a code means, and its cure.";

/// Tell why a pod or workload is not running, or its rollout is not finishing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The pod or workload, such as deployment/web, sts/db or pod/db-0
    #[arg(value_name = "KIND/NAME", value_parser = Target::parse)]
    target: Target,
    /// Its namespace [default: the context's]
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// The policy, for a gate that reads it from a file [default: the cluster's]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The form of the output
    #[arg(long, short, value_name = "FORMAT", default_value = "text")]
    output: TextOrJson,
    #[command(flatten)]
    connection: Connection,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let policy = args.policy.as_deref().map(read_policy).transpose()?;
    let live = args.connection.live()?;
    let namespace = &live.namespace_or_default(args.namespace.as_deref());
    let mut fleet = open_fleet(live.or_within([namespace.clone()]).for_causes_in(namespace), policy)?;
    fleet.require_namespace(namespace)?;
    fleet.batch.inventory.list_supplies(std::slice::from_ref(namespace));
    fleet.batch.inventory.settle_supplies(&[], true);
    let answer = Answer::of(&fleet, fleet.batch.inventory.reader(), namespace, &args.target)?;
    match args.output {
        TextOrJson::Text => terminal::print(|out| write(out, &answer))?,
        TextOrJson::Json => terminal::print_json(&answer)?,
    }
    Ok(if answer.causes.is_empty() { Exit::Passed } else { Exit::Refused })
}

fn write(out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
    let Answer { kind, namespace, name, pods, ready, wanted, causes, .. } = answer;
    let count = if *pods == 0 {
        "no pods".to_owned()
    } else {
        format!("{ready} of {} ready", terminal::counted(*pods.max(wanted), "pod"))
    };
    let all_clear = if causes.is_empty() { " Nothing is wrong." } else { "" };
    writeln!(out, "{}.{all_clear}", printable(&format!("{kind} {namespace}/{name}: {count}")))?;
    write_causes(out, causes, "\n")
}

/// `lead` goes before each.
pub(super) fn write_causes(out: &mut dyn Write, causes: &[Cause], lead: &str) -> io::Result<()> {
    for (position, Cause { code, message, help }) in causes.iter().enumerate() {
        let word = if position == 0 { "cause" } else { "also" };
        writeln!(out, "{lead}{word}[{code}]: {}\n  help: {}", printable(message), printable(help))?;
    }
    Ok(())
}
