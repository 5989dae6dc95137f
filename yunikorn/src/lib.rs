//! A model of YuniKorn 1.9: how it reads its configuration, and where it puts an application.
//!
//! ```text
//! ConfigMaps ─ source ─ node ─ grammar ─ validate ─ tree + rule + live ─ placement ─ quota
//! ```
//!
//! The model keeps YuniKorn's quirks, since its job is to predict what YuniKorn will do.

#![allow(missing_docs, reason = "an item has a comment where that says more than its name")]

mod acl;
mod amounts;
pub mod carriers;
mod filter;
mod gang;
mod go_json;
mod grammar;
mod keys;
mod names;
mod node;
mod pattern;
mod quota;
mod settings;
mod slots;
mod source;
#[cfg(test)]
mod tests;
mod tree;
mod validate;

pub use amounts::{Amounts, Excess};
pub use gang::{
    GANG_PARAMETERS, Gang, GangFault, TASK_GROUP_NAME, TASK_GROUPS, TaskGroup, reads_gang_parameters,
};
pub use keys::reads_setting;
pub use quota::{Bound, Overrun};
pub use settings::{BYPASS_AUTH, OptOut, Settings};
pub use slots::Slots;
pub use source::{CONFIG_MAP_NAMES, Proposed, QueueConfigs};
pub use tree::Tree;
pub use tree::allotment::Allotment;
pub use tree::live::{Beginning, LiveQueues, LiveTree, Whereabouts};
pub use tree::load::{Load, Loads, is_within};
pub use tree::placement::{Application, Detour, ParentQueue, Placement, Rejection, Stop, Unknown};

/// Something wrong at one line of a queue configuration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Problem {
    line: usize,
    cause: String,
}

impl Problem {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    /// What is wrong, without the line.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// The user that YuniKorn sees on an application.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub name: String,
    pub groups: Vec<String>,
}

impl User {
    /// The user of a pod that names none.
    pub fn nobody() -> Self {
        Self { name: "nobody".to_owned(), groups: Vec::new() }
    }
}

/// What is known of a user once YuniKorn has resolved its groups.
#[derive(Clone, Copy, Debug)]
struct Subject<'a> {
    name: Option<&'a str>,
    groups: Option<&'a [String]>,
}
