//! The `placegate` command.

fn main() {}
