//! The example fleet in `examples/fleet`.

use std::fs;

use crate::{Cluster, Gate, Manifest, repository};

/// The files that describe the cluster itself.
pub const FACTS: [&str; 4] = ["nodes.yaml", "namespaces.yaml", "priority-classes.yaml", "volumes.yaml"];

/// The full path of one of the fleet's files.
pub fn path(name: &str) -> String {
    repository("examples/fleet").join(name).display().to_string()
}

/// The text of one of the fleet's files.
pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("cannot read the example {name}: {error}"))
}

/// The names of the files in `good` or `bad`, such as `good/proxy.yaml`, sorted.
pub fn workloads(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(path(folder)).expect("the folder of examples exists").flatten();
    let mut names: Vec<_> =
        entries.map(|entry| format!("{folder}/{}", entry.file_name().display())).collect();
    names.sort();
    names
}

/// Applies the fleet's facts, and starts a gate with its policy.
pub fn install(cluster: &Cluster) -> Gate<'_> {
    for name in FACTS {
        cluster.apply_all(&read(name));
    }
    let gate = Gate::start(cluster);
    gate.set_policy(&read("policy.yaml").to_value()["spec"]);
    gate
}
