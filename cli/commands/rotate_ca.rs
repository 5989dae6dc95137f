//! `placegate rotate-ca`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use placegate_certs::{Rotation, Source, Stage};

use super::doctor::location::{Location, NAME, SECRET};
use crate::exit::Exit;
use crate::terminal;

const PERIOD: Duration = Duration::from_millis(500);
const EXAMPLES: &str = "\
First both CAs are trusted, then the new one signs the serving certificate, then the old one is dropped.
Running gates finish a rotation by themselves if this command is interrupted.

Examples:
  placegate rotate-ca
  placegate rotate-ca --cert-dir /var/lib/placegate --overlap-seconds 600";

/// Replace the gate's CA, with an overlap of trust
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Rotate the CA in this folder, and contact no cluster
    #[arg(long, value_name = "DIR", conflicts_with_all = ["namespace", "kubeconfig"])]
    cert_dir: Option<PathBuf>,
    /// How long both CAs are trusted before the switch, and again after it
    #[arg(long, value_name = "N", default_value_t = placegate_certs::DEFAULT_OVERLAP.as_secs())]
    overlap_seconds: u64,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(rotate(args))
}

async fn rotate(args: &Args) -> anyhow::Result<Exit> {
    let (source, registration) = if let Some(folder) = &args.cert_dir {
        (Source::Folder(folder.clone()), None)
    } else {
        let client = args.location.connect().await?.client();
        let (namespace, name) = (args.location.namespace.clone(), SECRET.to_owned());
        (Source::Secret { client: client.clone(), namespace, name }, Some((client, NAME.to_owned())))
    };
    let mut rotation =
        Rotation::begin(source, registration, Duration::from_secs(args.overlap_seconds)).await?;
    let mut told = None;
    loop {
        let stage =
            rotation.advance().await.context("the rotation has begun; run this again to finish it")?;
        if told.replace(stage) != Some(stage) {
            terminal::print(|out| writeln!(out, "{}", progress(stage, args)))?;
        }
        if stage == Stage::Stable {
            return Ok(Exit::Passed);
        }
        tokio::time::sleep(PERIOD).await;
    }
}

fn progress(stage: Stage, args: &Args) -> String {
    let seconds = args.overlap_seconds;
    match (stage, &args.cert_dir) {
        (Stage::Introduced, Some(folder)) => format!(
            "Have every client trust {} beside ca.crt. It signs the serving certificate in {seconds} s.",
            terminal::printable(&folder.join("next-ca.crt").to_string_lossy())
        ),
        (Stage::Introduced, None) => {
            format!("Both CAs are trusted. Waiting {seconds} s for the API servers.")
        }
        (Stage::Promoted, _) => {
            format!("The new CA signs the serving certificate. Waiting {seconds} s for the replicas.")
        }
        (Stage::Stable, _) => "The old CA is retired.".to_owned(),
    }
}
