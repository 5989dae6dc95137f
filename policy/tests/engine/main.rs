//! The engine through its public interface, with no cluster.

mod acme;
mod devices;
mod elastic;
mod fixtures;
mod harmless;
mod live_reads;
mod newer_kubernetes;
mod newer_nodes;
mod operators;
mod owners;
mod planned;
mod policy_document;
mod policy_fit;
mod principles;
mod properties;
mod queue;
mod recorded_scheduler;
mod room;
mod scenarios;
mod schedules;
mod support;
mod verdicts;
