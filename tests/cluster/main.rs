//! Black-box tests of the binary behind a real control plane. `make test` runs them.

mod control_plane;
mod guards;
mod stand_in;
