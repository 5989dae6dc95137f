//! `make bench`: measures the release binary on loopback, and prints a Markdown table. Linux only.

mod check;
mod commands;
mod filled;
mod latency;
mod ready_made;
mod reviews;
mod subject;
mod table;
mod usage;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use placegate_testbed::site::Site;

use crate::filled::Filled;
use crate::table::Target::{AtMost, Floor};

/// Measures placegate. Progress goes to standard error and the table to standard output.
#[derive(Parser)]
struct Bench {
    /// What to measure; by default everything
    rows: Vec<Rows>,
    /// The program to measure
    #[arg(long, value_name = "PATH", env = "GATE_BINARY")]
    binary: PathBuf,
    /// Divide every size by 10, to try the benchmark itself; the figures mean nothing
    #[arg(long)]
    tiny: bool,
    /// Cargo passes this
    #[arg(long = "bench", hide = true)]
    _cargo: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rows {
    /// A controller's pods through a real API server
    Latency,
    /// Reviews, memory and commands, on 100 nodes with 3,000 pods and on ten times that
    Running,
    /// Memory on 5,000 nodes with 20,000 workloads
    Large,
    /// Commands, with 3,000 and 30,000 pods in one namespace; `snapshot` of many proxies
    Crowded,
    /// `check` against conftest
    Check,
}

impl Bench {
    fn size(&self, full: u32) -> u32 {
        if self.tiny { full / 10 } else { full }
    }

    fn running(&self) {
        // First, since the test bed runs only so many clusters at once.
        Filled::with(Site { workloads: 0, ..Site::running(10) }).report_memory(self, Floor);
        let sites = [1000, 100].map(|nodes| Filled::with(Site::running(self.size(nodes))));
        let [large, small] = &sites;
        small.report_memory(self, AtMost(20.0));
        large.report_memory(self, AtMost(50.0));
        reviews::measure(self, &sites);
        commands::against_others(self, large);
    }

    fn large(&self) {
        let [nodes, workloads, teams] = [5000, 20_000, 1000].map(|size| self.size(size));
        Filled::with(Site { nodes, workloads, teams, pods: 1, history: 1 }).report_memory(self, AtMost(70.0));
    }
}

/// The time below which this share of them lies, in milliseconds.
fn percentile_ms(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() {
    let bench = Bench::parse();
    table::heading();
    for rows in if bench.rows.is_empty() { Rows::value_variants() } else { &bench.rows } {
        match rows {
            Rows::Latency => latency::measure(&bench),
            Rows::Running => bench.running(),
            Rows::Large => bench.large(),
            Rows::Crowded => commands::crowded(&bench),
            Rows::Check => check::measure(&bench),
        }
    }
}
