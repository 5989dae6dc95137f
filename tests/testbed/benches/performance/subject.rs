//! A gate that gets its reviews straight from the benchmark.

use placegate_testbed::{Review, Reviewer, Scratch, Server, policy};
use serde_json::Value;

use crate::{Bench, usage};

pub(crate) struct Subject {
    pub(crate) server: Server,
    pub(crate) reviewer: Reviewer,
    _scratch: Scratch,
}

impl Subject {
    pub(crate) fn watching(bench: &Bench, kubeconfig: &str, spec: &Value) -> Self {
        let scratch = Scratch::default();
        let policy = scratch.write("policy.yaml", &policy(spec).to_string());
        let server =
            Server::standalone_from(&bench.binary, &["--kubeconfig", kubeconfig, "--policy", &policy]);
        Self { reviewer: server.reviewer(), server, _scratch: scratch }
    }

    pub(crate) fn post(&self, route: &str, body: &str) {
        let (status, answer) =
            self.reviewer.post(route, "application/json", body.as_bytes()).expect("an answer");
        assert_eq!(status, 200, "{answer}");
    }

    /// The gate's CPU for one review, in milliseconds.
    pub(crate) fn cpu_ms(&self, route: &str, review: &Review) -> f64 {
        let body = review.body.to_string();
        usage::cpu_ms_each(self.server.id(), || self.post(route, &body))
    }
}
