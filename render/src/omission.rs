//! What could not be rendered.

use std::sync::Arc;

use crate::repository::{File, Place};

/// Something that was not rendered, or was rendered without a part.
#[derive(Clone)]
pub struct Omission {
    /// The kind of what was being built, such as `HelmRelease`.
    pub kind: String,
    /// The name of what was being built.
    pub name: String,
    /// The line that asks for what was left out.
    pub place: Place,
    /// Why it was left out.
    pub cause: String,
    /// Whether something is broken. If not, it takes what only the cluster has, such as a key.
    pub is_fault: bool,
    /// Whether its build reads the same on both sides of a change.
    pub is_unchanged: bool,
}

impl Omission {
    pub(crate) fn fault(place: Place, cause: impl Into<String>) -> Self {
        Self { is_fault: true, ..Self::gap(place, cause) }
    }

    pub(crate) fn in_file(file: &Arc<File>, error: placegate_yaml::Error) -> Self {
        Self::fault(Place { file: file.clone(), position: error.position }, error.cause)
    }

    pub(crate) fn gap(place: Place, cause: impl Into<String>) -> Self {
        Self {
            kind: String::new(),
            name: String::new(),
            place,
            cause: cause.into(),
            is_fault: false,
            is_unchanged: false,
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Omission>;
