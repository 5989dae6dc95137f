//! Reads Kubernetes objects from files, folders and standard input.

mod files;
mod manifest;
mod source;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use placegate_yaml::Position;
use rayon::prelude::*;

pub(crate) use manifest::Manifest;
pub(crate) use source::Source;

/// What some paths hold. A fault in one file or document does not hide the others.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) manifests: Vec<Manifest>,
    pub(crate) faults: Vec<Fault>,
    /// The files in folders that are not manifests.
    pub(crate) passed_over: Vec<String>,
}

impl Input {
    /// Reads files, folders and `-`. A bare `queues.yaml` becomes the ConfigMap that would hold it.
    pub(crate) fn read(paths: &[PathBuf], yunikorn_namespace: &str) -> Self {
        let mut input = Self::default();
        let files = files::find(paths, &mut input);
        let parts: Vec<Self> = files.par_iter().map(|file| file.read(yunikorn_namespace)).collect();
        for part in parts {
            input.append(part);
        }
        input
    }

    /// The objects, for a caller that cannot do with a part of them.
    pub(crate) fn complete(self) -> anyhow::Result<Vec<Manifest>> {
        match self.faults.first() {
            Some(fault) => Err(anyhow::anyhow!("{fault}")),
            None => Ok(self.manifests),
        }
    }

    fn append(&mut self, mut other: Self) {
        self.manifests.append(&mut other.manifests);
        self.faults.append(&mut other.faults);
        self.passed_over.append(&mut other.passed_over);
    }
}

/// A file, or a place in it.
#[derive(Clone)]
pub(crate) struct Location {
    pub(crate) source: Arc<Source>,
    pub(crate) position: Option<Position>,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.source.name())?;
        self.position.map_or(Ok(()), |at| write!(formatter, ":{}:{}", at.line, at.column))
    }
}

/// An input that could not be read.
#[derive(Clone)]
pub(crate) struct Fault {
    pub(crate) location: Location,
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn at(source: &Arc<Source>, position: Position, cause: impl Into<String>) -> Self {
        Self { location: Location { source: source.clone(), position: Some(position) }, cause: cause.into() }
    }

    /// A fault of a file whose text is not to be had.
    fn unread(name: &str, position: Option<Position>, cause: impl Into<String>) -> Self {
        Self {
            location: Location { source: Source::new(name, String::new()), position },
            cause: cause.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.location, self.cause)
    }
}
