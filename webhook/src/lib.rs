//! The admission server, its watches and its metrics.

pub mod cluster;
