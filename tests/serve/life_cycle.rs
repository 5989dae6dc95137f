//! The process and its surroundings: its log, its first metrics and its end.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use placegate_testbed::site::{self, Site};
use placegate_testbed::{
    Review, Reviewer, Scratch, Server, cron_job, eventually, free_port, merged, placegate, policy,
};

#[test]
fn error_counters_are_there_before_the_first_error() {
    let metrics = Server::standalone(&[]).ops("/metrics").unwrap();
    for phase in ["mutate", "validate"] {
        let series = format!("placegate_reviews_total{{phase=\"{phase}\",outcome=\"error\"}} 0\n");
        assert!(metrics.contains(&series), "{metrics}");
    }
}

#[test]
fn a_log_reader_that_stalls_holds_up_no_review_and_is_told_what_it_missed() {
    struct Ended(std::process::Child);
    impl Drop for Ended {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }
    let (scratch, port) = (Scratch::default(), free_port());
    let addresses = [format!("--listen=127.0.0.1:{port}"), format!("--ops-listen=127.0.0.1:{}", free_port())];
    let mut command = placegate(&["serve", "--cert-dir", &scratch.path("certs")]);
    let mut server = Ended(command.args(addresses).stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("ready")));
    let authority =
        eventually("there is a CA", || std::fs::read_to_string(scratch.path("certs/ca.crt")).ok());

    // Each review logs its user, so these fill the pipe and the backlog twice over.
    let (reviewer, review) = (Reviewer::new(port, &authority), Review::create(cron_job("backup")));
    let review = review.by(&"u".repeat(20_000), &[]);
    for _ in 0..120 {
        assert!(!reviewer.send("/mutate", &review).patch.is_empty());
    }
    let written = log.take_while(|line| !line.contains("log lines were dropped")).count();
    assert!((50..60).contains(&written), "{written} lines");
}

#[test]
fn with_queues_in_its_policy_and_no_cluster_it_becomes_ready_and_judges() {
    let (scratch, site) = (Scratch::default(), Site::running(10));
    let facts = scratch.write("facts.yaml", &site::stream(&site.infrastructure()));
    let policy = scratch.write("policy.yaml", &policy(site.policy()).to_string());
    let server = Server::standalone(&["--facts", &facts, "--policy", &policy]);
    let astray = "spec: {template: {metadata: {labels: {yunikorn.apache.org/queue: root.nowhere}}}}";
    let answer = server.reviewer().admit(&Review::create(merged(site.deployment(1), astray)));
    assert!(!answer.allowed && answer.message.contains("E_QUEUE_"), "{}", answer.message);
}
