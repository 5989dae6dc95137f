//! The admission server, its watches and its metrics.
//!
//! ```text
//! watches, policy file ─► Live (policy + facts, swapped whole)
//!                           │
//! TLS listener ─► admission ┴─► engine ─► live reads, if it asks ─► response, log, metrics, Event
//! ```

mod admission;
mod declared_kinds;
mod events;
mod fact_source;
mod last_audit;
mod live;
mod metrics;
mod new_pods;
mod outdated;
mod policy_source;
mod queue_loads;
mod registration;
mod serve;
mod server;
mod shares;
mod stage;
mod unpatched;

pub use serve::{Certificates, Error, Options, serve};
