//! The model against answers recorded from yunikorn-core, and against its known quirks.

mod gangs;
mod live;
mod placing;
mod properties;
mod reading;
mod recorded;
mod settings;
mod sharing;
mod sources;

use super::User;
use super::tree::Tree;
use crate::tree::placement::{Application, ParentQueue, Placement, Stop};

/// A configuration from placement rules and the fields of the root queue, both in flow style.
fn config(rules: &str, root: &str) -> String {
    format!("partitions:\n- placementrules: [{rules}]\n  queues: [{{name: root, {root}}}]\n")
}

fn tree(rules: &str, root: &str) -> Tree {
    Tree::load(&config(rules, root)).unwrap()
}

fn user(name: &str, groups: &[&str]) -> User {
    User { name: name.to_owned(), groups: groups.iter().map(|&group| group.to_owned()).collect() }
}

fn place(tree: &Tree, queue: &str, user: Option<&User>) -> Result<Placement, Stop> {
    tree.place(&Application { queue: Some(queue), namespace: "web", parent_queue: ParentQueue::Unset, user })
}
