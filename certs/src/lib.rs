//! The life cycle of the CA and the serving certificate.
