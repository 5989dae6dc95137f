//! The engine through its public interface, with no cluster.

mod acme;
mod fixtures;
mod queue;
mod recorded_scheduler;
mod support;
