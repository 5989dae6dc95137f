//! The two listeners: TLS for the API server, and plain HTTP for probes and metrics.

mod activity;
pub(crate) mod listener;
pub(crate) mod ops;
pub(crate) mod tls;
