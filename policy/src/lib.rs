//! The engine that patches and judges workloads.

mod acme;
mod yunikorn;
