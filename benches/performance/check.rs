//! `placegate check` against conftest, and on ten times as many workloads.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use placegate_testbed::{Scratch, policy, repository, tool};

use crate::fleet::{self, Fleet};
use crate::{Bench, row, usage};

const PER_FILE: u32 = 20;

struct Cost {
    seconds: f64,
    peak_mib: f64,
}

pub(crate) fn measure(bench: &Bench) {
    let fleet = Fleet { nodes: bench.size(1000), workloads: bench.size(10_000), teams: bench.size(100) };
    let scratch = Scratch::default();
    let facts = scratch.write("facts.yaml", &fleet::stream(&fleet.infrastructure()));
    let policy = scratch.write("policy.yaml", &policy(fleet.policy()).to_string());
    eprintln!("check: writing manifests");
    let [once, tenfold] = [1, 10].map(|times| write_manifests(&scratch, fleet, fleet.workloads * times));

    let check = |folder| {
        median_cost(
            Command::new(&bench.binary).args(["check", folder, "--facts", &facts, "--policy", &policy]),
        )
    };
    let (ours, larger) = (check(&once), check(&tenfold));
    eprintln!("check: running conftest");
    let rules = repository("benches/performance/rules.rego");
    let theirs = median_cost(tool("conftest").args(["test", &once, "--policy"]).arg(rules));

    let shown = |cost: &Cost| format!("{:.2} s, {:.0} MiB", cost.seconds, cost.peak_mib);
    row(&format!("conftest, two rules, {} workloads", fleet.workloads), &shown(&theirs), None, "");
    let measure = format!("`check`, every rule, the same workloads and {} nodes", fleet.nodes);
    row(&measure, &shown(&ours), Some(theirs.seconds / ours.seconds), "10 times faster than conftest");
    let measure = "`check`, ten times the workloads";
    row(&format!("{measure}: time"), &shown(&larger), Some(larger.seconds / ours.seconds), "at most 11");
    row(&format!("{measure}: memory"), "", Some(larger.peak_mib / ours.peak_mib), "at most 11");
}

/// Block YAML, as people write it; every fifth workload is a CronJob. Returns the folder.
fn write_manifests(scratch: &Scratch, fleet: Fleet, count: u32) -> String {
    let folder = scratch.path(&count.to_string());
    std::fs::create_dir(&folder).expect("a folder");
    let workload = |number: u32| {
        if number.is_multiple_of(5) { fleet.cron_job(number) } else { fleet.deployment(number) }
    };
    for first in (0..count).step_by(PER_FILE as usize) {
        let documents: Vec<_> =
            (first..first + PER_FILE).map(|number| placegate_yaml::to_string(&workload(number))).collect();
        scratch.write(&format!("{count}/{first}.yaml"), &documents.join("---\n"));
    }
    folder
}

fn median_cost(command: &mut Command) -> Cost {
    let mut runs = [(); 3].map(|()| cost(command));
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let [_, median, _] = runs;
    median
}

/// The peak is the last that was read while the process lived, at most a few milliseconds before its end.
fn cost(command: &mut Command) -> Cost {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
    let mut peak_mib = 0.0;
    while let Some(peak) = usage::peak_mib(child.id()) {
        peak_mib = peak;
        std::thread::sleep(Duration::from_millis(2));
    }
    let status = child.wait().expect("the program ends");
    assert!(status.success(), "{command:?} ended with {status}");
    Cost { seconds: start.elapsed().as_secs_f64(), peak_mib }
}
