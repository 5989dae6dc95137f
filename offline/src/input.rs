//! Reads Kubernetes objects from files, folders and standard input.

mod base;
mod files;
mod links;
mod manifest;
mod pruned;
mod rendered;
mod rendering;
mod settings;
mod source;
mod sources;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use placegate_model::{Kind, Sort};
use placegate_yaml::{Error, Position, Tree};
use rayon::prelude::*;

pub use base::Base;
pub(crate) use files::is_test_header;
pub use files::manifest_files;
pub(crate) use links::confine;
pub use manifest::Manifest;
pub use rendering::LeftOut;
pub use settings::{read_facts, read_policy};
pub use source::{Source, display_name};

/// The first line of every snapshot.
pub const SNAPSHOT_HEADER: &str = "# Facts for `placegate check --facts`, written by `placegate snapshot`.";

/// What some paths hold. A fault in one file or document does not hide the others.
#[derive(Clone, Default)]
pub struct Input {
    pub manifests: Vec<Manifest>,
    pub faults: Vec<Fault>,
    /// The files in folders that are not manifests.
    pub passed_over: Vec<String>,
    /// What rendering went on without; `None` if there was no rendering.
    pub left_out: Option<Vec<LeftOut>>,
    /// The kinds that an empty list, such as a `NodeList`, says there are none of.
    pub absent: Vec<Kind>,
    /// The same, for what pods can name.
    pub(crate) absent_supplies: Vec<Sort>,
    /// What Git has, and Flux is told to leave alone.
    pub(crate) unapplied: Vec<Manifest>,
    /// The kind and the name of each build that was made in full, and whose objects go when Git drops them.
    pub(crate) pruning: Vec<(String, String)>,
    /// How many builds were not made, since a change cannot affect them.
    pub spared: usize,
}

impl Input {
    /// Reads files, folders and `-`. A bare `queues.yaml` becomes the ConfigMap that would hold it.
    pub fn read(paths: &[PathBuf]) -> Self {
        let mut input = Self::default();
        let files = files::find(paths, &mut input);
        let parts: Vec<Self> = files.par_iter().map(files::File::read).collect();
        for part in parts {
            input.append(part);
        }
        input.passed_over.sort();
        input.passed_over.dedup();
        input
    }

    /// For a caller that cannot do with a part of the objects: on half the facts, a verdict could be wrong.
    pub fn complete(self) -> Result<Self, Fault> {
        self.faults.first().cloned().map_or(Ok(self), Err)
    }

    /// The objects of documents that are already parsed.
    pub fn of(source: &Arc<Source>, documents: impl IntoIterator<Item = Result<Tree, Error>>) -> Self {
        let mut input = Self::default();
        for document in documents {
            match document {
                Ok(tree) => manifest::collect(source, &Arc::new(tree), &mut input),
                Err(error) => input.faults.push(Fault::at(source, error.position, error.cause)),
            }
        }
        input
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.manifests.append(&mut other.manifests);
        self.faults.append(&mut other.faults);
        self.passed_over.append(&mut other.passed_over);
        if let Some(left_out) = other.left_out {
            self.left_out.get_or_insert_default().extend(left_out);
        }
        self.absent.append(&mut other.absent);
        self.absent_supplies.append(&mut other.absent_supplies);
        self.unapplied.append(&mut other.unapplied);
    }

    pub fn is_empty(&self) -> bool {
        self.manifests.len() + self.faults.len() + self.spared + self.left_out.as_ref().map_or(0, Vec::len)
            == 0
    }

    /// How many kustomizations were passed over, for want of `--render`.
    pub fn unbuilt(&self) -> usize {
        let is_buildable = |file: &&String| {
            Path::new(file).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"))
        };
        if self.left_out.is_some() { 0 } else { self.passed_over.iter().filter(is_buildable).count() }
    }
}

/// A file, or a place in it.
#[derive(Clone)]
pub struct Location {
    pub source: Arc<Source>,
    pub position: Option<Position>,
}

impl Location {
    /// Where line `number` of a text stands, if this is the start of the text's own file, or the key above its block.
    pub fn within(self, text: &str, number: usize) -> Self {
        let wanted = number.checked_sub(1).and_then(|index| text.lines().nth(index)).map(str::trim);
        let line_of = |start: usize| {
            let (line, written) = (start + number, self.source.line(start + number)?);
            let column = 1 + written.len() - written.trim_start().len();
            (Some(written.trim()) == wanted).then_some(Position { line, column })
        };
        let found = self
            .position
            .and_then(|key| line_of(key.line).filter(|_| key != Position::START).or_else(|| line_of(0)));
        Self { position: found.or(self.position), ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.source.name())?;
        self.position.map_or(Ok(()), |at| write!(formatter, ":{}:{}", at.line, at.column))
    }
}

/// An input that could not be read.
#[derive(Clone)]
pub struct Fault {
    pub location: Location,
    pub cause: String,
    /// The kind of a rendered object that is unreadable only for a variable, which the cluster may well set.
    pub unset_in: Option<String>,
    /// For the fault of a build: whether that reads the same before a change and after it.
    pub(crate) is_unchanged: Option<bool>,
}

impl Fault {
    pub fn new(location: Location, cause: impl Into<String>) -> Self {
        Self { location, cause: cause.into(), unset_in: None, is_unchanged: None }
    }

    pub fn at(source: &Arc<Source>, position: Position, cause: impl Into<String>) -> Self {
        Self::new(Location { source: source.clone(), position: Some(position) }, cause)
    }

    /// A fault of something whose text is not to be had.
    pub(crate) fn unread(name: &str, position: Option<Position>, cause: impl Into<String>) -> Self {
        Self::new(Location { source: Source::new(name, String::new()), position }, cause)
    }
}

impl std::error::Error for Fault {}

impl fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.location, self.cause)
    }
}
