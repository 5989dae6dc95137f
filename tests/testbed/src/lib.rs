//! A throwaway Kubernetes control plane and real `placegate serve` processes, all on loopback.
//!
//! Everything blocks, and panics with the cause when it cannot go on. A failing test prints the end of
//! each process's log. Processes end when their owner is dropped, or when this process dies.
//!
//! ```text
//! let cluster = Cluster::with_controllers();       // or Cluster::start(): the API server alone
//! cluster.add_node("edge-1", &[("site", "home")]); // facts made before the gate starts are never stale
//! let edge = cluster.namespace("edge");            // a Client; the Cluster is one for `default`
//! let gate = Gate::start(&cluster);                // behind manifests/install.yaml
//! gate.set_policy("startDeadline: {seconds: 60}"); // the spec; returns once it is in force
//!
//! edge.apply(deployment("web", 2)).ok();           // YAML text or a serde_json Value
//! edge.wait_for_rollout("web");
//! let pods = edge.pods("app=web");
//! edge.as_user("ann", &["system:masters"]).dry_run().create(PROXY).refused("E_ACME_REPLICAS");
//! edge.patch("Deployment", "web/scale", "spec: {replicas: 9}").warned("W_ROLLOUT_STALLS");
//! let pod = eventually("a pod is bound", || edge.pods("app=db").pop());
//! cluster.kubectl(&["apply", "-f", "-"], MANIFESTS).ok();
//! placegate(&["status"]).env("KUBECONFIG", cluster.kubeconfig()).run("").ok();
//! ```
//!
//! With no cluster, and so with no tools to install:
//!
//! ```text
//! let server = Server::standalone(&["--facts", "examples/fleet/nodes.yaml"]);
//! let answer = server.reviewer().admit(&Review::create(deployment("web", 2)));
//! ```
//!
//! # Cost
//!
//! Each [`Cluster`] is private and empty. An API server takes seconds of CPU to start, so a few are kept
//! and wiped between tests, and [`Cluster::start`] waits for a free one: never hold two in one test.
//! The scheduler and the controllers start anew each time, so ask for them only when pods must appear.

// Panicking is how a test fails, and nearly every function here may do it.
#![allow(clippy::missing_panics_doc)]

mod client;
mod cluster;
mod command;
mod controller;
pub mod costly;
mod file_server;
pub mod fleet;
mod gate;
mod generated;
mod net;
mod objects;
pub mod practice;
mod process;
mod review;
mod server;
pub mod site;
pub mod transcript;
mod wait;

pub use client::{Client, Reply, Watch};
pub use cluster::{Backup, Cluster, Kubelet, UNREADY_IMAGE};
pub use command::{Output, Run, placegate, placegate_binary, repository, tool};
pub use controller::Controller;
pub use file_server::FileServer;
pub use gate::{Gate, GateOptions, Installation};
pub use generated::assert_generated;
pub use net::{free_port, get as http_get, tls_provider};
pub use objects::{Manifest, cron_job, deployment, documents, merged, node, pod, policy, text};
pub use process::{Process, Scratch};
pub use review::{Answer, Review, Reviewer};
pub use server::Server;
pub use wait::{eventually, wait_until};
