//! `placegate status`

mod overview;
mod tables;

use std::path::PathBuf;

use super::Exit;
use crate::fleet::Fleet;
use crate::options::read_policy;
use crate::terminal;
use overview::Overview;

/// Show the policy in force, cordons, pins, parked workloads and exceptions near their end
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The policy, for a gate that reads it from a file [default: the cluster's]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,

    /// The form of the output
    #[arg(long, short, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let fleet = Fleet::read(args.policy.as_deref().map(read_policy).transpose()?)?;
    let overview = Overview::of(&fleet, args.policy.is_some());
    match args.output {
        Format::Text => terminal::print(|out| tables::write(out, &overview))?,
        Format::Json => terminal::print_json(&overview)?,
    }
    Ok(Exit::Passed)
}
