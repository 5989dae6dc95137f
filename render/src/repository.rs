//! The folder that rendering may read, and its files.

mod revision;
mod sources;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use placegate_yaml::Position;
pub use revision::Revision;
pub(crate) use sources::within;
use walkdir::{DirEntry, WalkDir};

/// A text file.
pub struct File {
    /// Where it is, with no links.
    pub path: PathBuf,
    /// What it holds.
    pub text: String,
}

impl File {
    /// Reads and decodes a file.
    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(placegate_yaml::limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let text = placegate_yaml::decode(bytes).map_err(io::Error::other)?;
        Ok(Arc::new(Self { path: path.to_owned(), text }))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// A folder outside which no manifest can have a file read.
pub struct Repository {
    root: PathBuf,
    remotes: OnceLock<Vec<String>>,
    /// The folders that the user is in or has named. One of them may be a repository's copy inside this one.
    starts: Vec<PathBuf>,
    /// The checkouts of other repositories, each under its address or the name of its Flux source.
    others: Vec<(String, PathBuf)>,
}

impl Repository {
    /// The Git work tree around `path`; else the working folder, if `path` is in it; else the folder of `path`.
    pub fn around(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize()?;
        let working = Path::new(".").canonicalize()?;
        let work_tree = path.ancestors().find(|folder| folder.join(".git").exists());
        let around = path.ancestors().find(|folder| *folder == working && folder.parent().is_some());
        let own = path.ancestors().find(|folder| folder.is_dir());
        Ok(Self::at(work_tree.or(around).or(own).unwrap_or(&path).to_owned()))
    }

    pub(crate) fn at(root: PathBuf) -> Self {
        Self { root, remotes: OnceLock::new(), starts: Vec::new(), others: Vec::new() }
    }

    /// The outermost folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether it is a Git work tree.
    pub fn is_in_git(&self) -> bool {
        self.root.join(".git").exists()
    }

    /// Follows the links in `path`, and says why if that leads to nothing that may be read.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "does not exist".to_owned(),
            _ => format!("cannot be read: {error}"),
        })?;
        // In CI, `.git` holds the token of the checkout.
        let holds =
            |top: &PathBuf| real.strip_prefix(top).is_ok_and(|inner| inner.iter().all(|part| part != ".git"));
        if holds(&self.root) || self.others.iter().any(|(_, top)| holds(top)) {
            return Ok(real);
        }
        Err(format!("is outside the repository at {}", self.root.display()))
    }

    pub(crate) fn name_of(&self, path: &Path) -> String {
        let inner = path.strip_prefix(&self.root).unwrap_or(path);
        if inner.as_os_str().is_empty() { ".".to_owned() } else { inner.display().to_string() }
    }
}

/// What is in a folder and not hidden, by name. Links are listed, and not followed.
pub(crate) fn walk(
    folder: &Path,
    depth: usize,
) -> walkdir::FilterEntry<walkdir::IntoIter, fn(&DirEntry) -> bool> {
    let is_visible: fn(&DirEntry) -> bool =
        |entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found == *known))
}

/// A line that a person can edit.
#[derive(Clone)]
pub struct Place {
    /// The file.
    pub file: Arc<File>,
    /// The line and column.
    pub position: Position,
}

impl Place {
    pub(crate) fn start_of(file: &Arc<File>) -> Self {
        Self { file: file.clone(), position: Position::START }
    }
}
