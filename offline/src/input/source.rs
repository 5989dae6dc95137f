//! The text of one input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use placegate_render::Repository;
use placegate_yaml::{Chunk, Error, Tree, limits};
use rayon::prelude::*;

use super::Fault;

const STDIN_NAME: &str = "<stdin>";

/// A file's name and text, kept so that a finding can show its line.
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(super) fn new(name: &str, text: String) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), text, line_starts: OnceLock::new() })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>, Fault> {
        let name = display_name(path);
        let bytes = read_bounded(path).map_err(|error| Fault::unread(&name, None, error.to_string()))?;
        match placegate_yaml::decode(bytes) {
            Ok(text) => Ok(Self::new(&name, text)),
            Err(error) => Err(Fault::unread(&name, Some(error.position), error.cause)),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its path from the top of the Git work tree, by which a code host knows it.
    pub fn name_in_repository(&self) -> String {
        let inner = Path::new(&self.name).canonicalize().ok().filter(|_| !self.is_stdin()).and_then(|path| {
            let mut around =
                [Path::new("."), &path].into_iter().filter_map(|near| Repository::around(near).ok());
            Some(display_name(path.strip_prefix(around.find(Repository::is_in_git)?.root()).ok()?))
        });
        inner.unwrap_or_else(|| self.name.clone())
    }

    pub fn is_stdin(&self) -> bool {
        self.name == STDIN_NAME
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the documents that are not empty.
    pub fn documents(&self) -> Vec<Result<Tree, Error>> {
        let mut documents = Vec::new();
        self.each_document(|_, document| document, |document| documents.push(document));
        documents
    }

    /// Parses the documents that are not empty, reads them in parallel, and hands over the results in order.
    pub(super) fn each_document<T: Send>(
        &self,
        read: impl Fn(&Chunk, Result<Tree, Error>) -> T + Sync,
        mut take: impl FnMut(T),
    ) {
        let mut chunks = placegate_yaml::split(&self.text);
        loop {
            // In batches, so that a stream of nothing but separators takes no memory.
            let batch: Vec<Chunk<'_>> = chunks.by_ref().take(4096).collect();
            if batch.is_empty() {
                return;
            }
            let parsed = batch.par_iter().filter_map(|chunk| Some(read(chunk, chunk.parse().transpose()?)));
            parsed.collect::<Vec<_>>().into_iter().for_each(&mut take);
        }
    }

    /// The line with this number, counted from 1, without its line end.
    pub fn line(&self, number: usize) -> Option<&str> {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(index, _)| index + 1)).collect()
        });
        let end = starts.get(number).copied().unwrap_or(self.text.len());
        let line = self.text.get(*starts.get(number.checked_sub(1)?)?..end)?;
        (!line.is_empty()).then(|| line.trim_end_matches(['\r', '\n']))
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Without a leading `./`, which code hosts do not match against a repository's files.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) {
        return STDIN_NAME.to_owned();
    }
    let relative = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    relative.unwrap_or(path).display().to_string()
}

/// Stops one byte past the limit, which is enough for decoding to refuse the input.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let bound = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    if is_stdin(path) {
        io::stdin().lock().take(bound).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.try_reserve_exact(usize::try_from(file.metadata()?.len().min(bound)).unwrap_or_default())?;
        file.take(bound).read_to_end(&mut bytes)?;
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}
