//! `make bench`: measures the release binary on loopback, and prints a Markdown table. Linux only.

mod check;
mod fleet;
mod latency;
mod memory;
mod ready_made;
mod reviews;
mod usage;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// Measures placegate. Progress goes to standard error and the table to standard output.
#[derive(Parser)]
struct Bench {
    /// What to measure; by default everything but the soak
    rows: Vec<Rows>,
    /// The program to measure; by default the one built with this
    #[arg(long, value_name = "PATH", default_value_os_t = placegate_testbed::placegate_binary())]
    binary: PathBuf,
    /// Divide every size by 50, to try the benchmark itself; the figures mean nothing
    #[arg(long)]
    tiny: bool,
    /// Cargo passes this
    #[arg(long = "bench", hide = true)]
    _cargo: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rows {
    /// Reviews a second over TLS, against the same server with every rule off
    Throughput,
    /// Pod creation through a real API server, quiet and while nodes change
    Latency,
    /// Peak memory in a cluster, first list included
    Memory,
    /// `check` against conftest, and on ten times the input
    Check,
    /// Memory through a million reviews with policy reloads
    Soak,
}

impl Bench {
    fn size(&self, full: u32) -> u32 {
        if self.tiny { (full / 50).max(4) } else { full }
    }
}

fn row(measure: &str, measured: &str, ratio: Option<f64>, target: &str) {
    let ratio = ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default();
    println!("| {measure} | {measured} | {ratio} | {target} |");
}

fn main() {
    let bench = Bench::parse();
    let usual = [Rows::Throughput, Rows::Latency, Rows::Memory, Rows::Check];
    println!("| Measure | Measured | Ratio | Target |\n|---|---|---|---|");
    for rows in if bench.rows.is_empty() { &usual[..] } else { &bench.rows } {
        match rows {
            Rows::Throughput => reviews::throughput(&bench),
            Rows::Latency => latency::measure(&bench),
            Rows::Memory => memory::measure(&bench),
            Rows::Check => check::measure(&bench),
            Rows::Soak => reviews::soak(&bench),
        }
    }
}
