//! Black-box tests of the commands that need no cluster.

mod advice;
mod baseline;
mod commands;
mod docs;
mod facts;
mod imports;
mod inputs;
mod limits;
mod links;
mod modes;
mod outputs;
mod passed_over;
mod policy_tests;
mod released;
mod startup;
mod what_if;

use std::fs;

use placegate_testbed::{Output, Run, placegate};
use serde_json::Value;
use tempfile::TempDir;

/// Refused for its replicas on line 5, with no facts and no policy.
const PROXY: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: proxy, namespace: edge}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: proxy}}
  template:
    metadata: {labels: {app: proxy}}
    spec:
      containers:
        - name: proxy
          image: traefik:v3
          args: [--certificatesresolvers.le.acme.storage=/data/acme.json]
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, hostPath: {path: /srv/proxy}}]
";

/// The folder in which a test runs `placegate`.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Runs a command line, split at spaces.
    fn run(&self, line: &str) -> Output {
        self.pipe(line, "")
    }

    fn pipe(&self, line: &str, input: &str) -> Output {
        placegate(&line.split(' ').collect::<Vec<_>>()).current_dir(&self.0).run(input)
    }
}

fn stream(objects: &[Value]) -> String {
    objects.iter().map(placegate_yaml::to_string).collect::<Vec<_>>().join("---\n")
}

/// Each finding of a JSON report, as `name severity code path`.
fn findings(output: &Output) -> Vec<String> {
    let report = output.json();
    let of_result = |result: &Value| -> Vec<String> {
        let line = |finding: &Value| {
            [&result["name"], &finding["severity"], &finding["code"], &finding["path"]]
                .map(|word| word.as_str().unwrap())
                .join(" ")
        };
        result["findings"].as_array().unwrap().iter().map(line).collect()
    };
    report["results"].as_array().unwrap().iter().flat_map(of_result).collect()
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
