//! A throwaway control plane and gate on loopback, for tests and demos.
