//! The engine through its public interface, with no cluster.

mod fixtures;
mod queue;
mod support;
