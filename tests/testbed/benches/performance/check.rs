//! `placegate check` against conftest.

use std::process::Command;

use placegate_testbed::site::{self, Site};
use placegate_testbed::{Scratch, policy, repository, tool};

use crate::Bench;
use crate::reviews::with_no_rule;
use crate::table::{Target::AtLeast, Target::Floor, ratio};
use crate::usage::Cost;

const PER_FILE: u32 = 20;

pub(crate) fn measure(bench: &Bench) {
    let site = Site { workloads: bench.size(10_000), ..Site::running(bench.size(1000)) };
    let scratch = Scratch::default();
    let facts = scratch.write("facts.yaml", &site::stream(&site.infrastructure()));
    let folder = write_manifests(&scratch, site);
    let [check, idle] = [site.policy(), with_no_rule(site.policy())].map(|spec| {
        let policy = scratch.write("policy.yaml", &policy(spec).to_string());
        Cost::median(
            Command::new(&bench.binary).args(["check", &folder, "--facts", &facts, "--policy", &policy]),
        )
    });
    let conftest = Cost::of(
        tool("conftest")
            .args(["test", &folder, "--policy"])
            .arg(repository("tests/testbed/benches/performance/rules.rego")),
    );
    eprintln!("check: {check}\nconftest: {conftest}");
    let measure = format!("conftest with two rules on {} workloads, to `check` with all", site.workloads);
    ratio(&measure, [conftest.seconds, check.seconds], "s", AtLeast(25.0));
    ratio("The same, to `check` with every rule off", [conftest.seconds, idle.seconds], "s", Floor);
}

/// Block YAML, as people write it; every fifth workload is a CronJob. Returns the folder.
fn write_manifests(scratch: &Scratch, site: Site) -> String {
    let folder = scratch.path("manifests");
    std::fs::create_dir(&folder).expect("a folder");
    let workload =
        |number: u32| if number.is_multiple_of(5) { site.cron_job(number) } else { site.deployment(number) };
    for first in (0..site.workloads).step_by(PER_FILE as usize) {
        let documents: Vec<_> =
            (first..first + PER_FILE).map(|number| placegate_yaml::to_string(&workload(number))).collect();
        scratch.write(&format!("manifests/{first}.yaml"), &documents.join("---\n"));
    }
    folder
}
