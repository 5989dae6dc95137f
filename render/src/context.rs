//! What one build can look at, and what it leaves besides its objects.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::artifact::{Artifact, Artifacts};
use crate::catalog::{Catalog, Reference};
use crate::charts::Charts;
use crate::limits::Allowance;
use crate::object::{Field, Object};
use crate::omission::{Omission, Result};
use crate::program::Programs;
use crate::repository::Place;
use crate::repository::{File, Repository, walk, within};

/// The cluster for which a repository is built.
pub struct Target {
    /// The namespace of objects that name none.
    pub namespace: String,
    /// Its Kubernetes version, such as `1.34.3`.
    pub version: Option<String>,
    /// The name and the address under which Argo CD knows it, if Argo CD runs in another.
    pub destinations: Vec<String>,
}

/// What all builds share, on both sides of a change.
#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) charts: Charts,
    pub(crate) artifacts: Artifacts,
    pub(crate) programs: Programs,
}

impl Tools {
    pub(crate) fn remembering() -> Self {
        Self { programs: Programs::remembering(), ..Self::default() }
    }
}

pub(crate) struct Context<'a> {
    pub(crate) repository: &'a Repository,
    pub(crate) catalog: &'a Catalog<'a>,
    pub(crate) tools: &'a Tools,
    /// The folder from which rendering set out.
    pub(crate) home: &'a Path,
    pub(crate) target: &'a Target,
    /// What Flux has of the repository, if this build is Flux's.
    pub(crate) artifact: Option<Arc<Artifact>>,
    /// The parts that the build went on without.
    pub(crate) omissions: Vec<Omission>,
    /// The files and charts that went into the build, which are not to be judged on their own.
    pub(crate) used: HashSet<PathBuf>,
    pub(crate) allowance: Allowance,
    /// Set while the build is only sketched.
    pub(crate) notes: Option<RefCell<Notes>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        repository: &'a Repository,
        catalog: &'a Catalog<'a>,
        tools: &'a Tools,
        target: &'a Target,
        home: &'a Path,
    ) -> Self {
        let (omissions, used, allowance) = Default::default();
        Self {
            repository,
            catalog,
            tools,
            home,
            target,
            artifact: None,
            omissions,
            used,
            allowance,
            notes: None,
        }
    }

    /// If so, no program runs, and nothing is downloaded.
    pub(crate) fn is_sketch(&self) -> bool {
        self.notes.is_some()
    }

    pub(crate) fn get(&self, reference: Reference) -> Option<&'a Object> {
        if let Some(notes) = self.notes.as_ref().filter(|_| !self.catalog.was_built(reference, self.home)) {
            notes.borrow_mut().lacking.push((reference.kind.to_owned(), reference.name.to_owned()));
        }
        self.find(|object| reference.matches(object))
    }

    pub(crate) fn find(&self, wanted: impl Fn(&Object) -> bool) -> Option<&'a Object> {
        let found = self.catalog.find(self.home, wanted)?;
        self.notes.as_ref().inspect(|notes| notes.borrow_mut().found.push(found.value.to_string()));
        Some(found)
    }

    /// Resolves the path that `field` names, from `folder`.
    pub(crate) fn resolve(&self, folder: &Path, name: &str, field: &Field) -> Result<PathBuf> {
        let path = self
            .repository
            .resolve(&folder.join(name))
            .map_err(|why| field.fault(format!("{name} {why}")))?;
        if path.is_file() && self.is_ignored(&path) {
            return Err(field.fault(format!("{name} is ignored by its source, so Flux does not have it")));
        }
        Ok(path)
    }

    /// Resolves a path that `field` names from the top of a repository.
    pub(crate) fn resolve_within(&self, top: &Path, name: &str, field: &Field) -> Result<PathBuf> {
        self.repository.resolve(&within(top, name)).map_err(|why| field.fault(format!("{name} {why}")))
    }

    pub(crate) fn is_ignored(&self, file: &Path) -> bool {
        self.artifact.as_ref().is_some_and(|artifact| artifact.lacks(file))
    }

    /// Keeps what `asker` sends to another cluster from being judged on its own.
    pub(crate) fn pass_by(&mut self, folder: &Path, asker: &Field) {
        if !asker.folder().starts_with(folder) {
            self.used.extend(walk(folder, usize::MAX).flatten().map(walkdir::DirEntry::into_path));
        }
    }

    /// Reads a resolved path, which `field` names.
    pub(crate) fn read(&mut self, path: &Path, field: &Field) -> Result<Arc<File>> {
        self.note_use(path, field)?;
        File::read(path)
            .map_err(|error| field.fault(format!("cannot read {}: {error}", self.repository.name_of(path))))
    }

    /// Records that a file goes into the build. Each use but the first is paid for.
    pub(crate) fn note_use(&mut self, path: &Path, field: &Field) -> Result<()> {
        if self.used.insert(path.to_owned()) {
            return Ok(());
        }
        let size = path.metadata().map_or(0, |file| usize::try_from(file.len()).unwrap_or(usize::MAX));
        self.allowance.spend(size).map_err(|cause| field.fault(cause))
    }
}

/// The documents of a file, all of which must parse.
pub(crate) fn documents(file: &Arc<File>) -> Result<Vec<Object>> {
    Object::read_as_helm(&file.text, Place::start_of(file))
        .map(|read| read.map_err(|error| Omission::in_file(file, error)))
        .collect()
}

/// What a build has looked up.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) found: Vec<String>,
    pub(crate) lacking: Vec<(String, String)>,
}
