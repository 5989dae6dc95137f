//! The engine that patches and judges workloads.

mod yunikorn;
