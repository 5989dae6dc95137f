//! Finds the files under the given paths, and tells manifests from the rest.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use placegate_yaml::{Chunk, Error, Node, Tree};
use walkdir::{DirEntry, WalkDir};

use super::links::{Links, confine};
use super::source::{display_name, is_stdin};
use super::{Fault, Input, Manifest, Source, manifest};

pub(super) struct File {
    pub(super) path: PathBuf,
    /// Found in a folder rather than named by the user, so it need not be a manifest.
    discovered: bool,
}

/// The paths of the YAML and JSON files that [`Input::read`] would open, and the faults met in finding them.
pub fn manifest_files(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<Fault>) {
    let mut input = Input::default();
    (find(paths, &mut input).into_iter().map(|file| file.path).collect(), input.faults)
}

/// Lists each file once, in the order given and by name within folders.
pub(super) fn find(paths: &[PathBuf], input: &mut Input) -> Vec<File> {
    let mut files = Vec::new();
    for path in paths {
        if let Err(fault) = confine(path) {
            input.faults.push(fault);
        } else if !is_stdin(path) && path.is_dir() {
            walk(path, &mut files, input);
        } else {
            files.push(File { path: path.clone(), discovered: false });
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.path.canonicalize().unwrap_or_else(|_| file.path.clone())));
    files
}

fn walk(folder: &Path, files: &mut Vec<File>, input: &mut Input) {
    let visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut links = match Links::under(folder) {
        Ok(links) => links,
        Err(error) => {
            return input.faults.push(Fault::unread(&display_name(folder), None, error.to_string()));
        }
    };
    let mut entries =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible);
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => match links.admits(&entry) {
                Ok(true) => {}
                refused => {
                    input.faults.extend(refused.err());
                    entries.skip_current_dir();
                }
            },
            Ok(entry) if entry.file_type().is_file() && has_manifest_extension(entry.path()) => {
                match links.admits(&entry) {
                    Ok(_) => files.push(File { path: entry.into_path(), discovered: true }),
                    Err(fault) => input.faults.push(fault),
                }
            }
            Ok(entry) => input.passed_over.push(display_name(entry.path())),
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                match error.io_error() {
                    Some(cause) if has_manifest_extension(path) || path.is_dir() => {
                        input.faults.push(Fault::unread(&display_name(path), None, cause.to_string()));
                    }
                    // A link that leads nowhere, or back to a folder being read.
                    _ => input.passed_over.push(display_name(path)),
                }
            }
        }
    }
}

fn has_manifest_extension(path: &Path) -> bool {
    let is_known =
        |found: &OsStr| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_known) || path.ends_with("Kustomization")
}

impl File {
    pub(super) fn read(&self) -> Input {
        match Source::read(&self.path) {
            Ok(source) => self.objects(&source),
            Err(fault) => Input { faults: vec![fault], ..Input::default() },
        }
    }

    pub(super) fn objects(&self, source: &Arc<Source>) -> Input {
        let (mut objects, mut has_objects, mut is_a_test) = (Input::default(), false, None);
        let read = |chunk: &Chunk, document: Result<Tree, Error>| {
            let is_object = document.as_ref().is_ok_and(|tree| manifest::is_meant_as_object(tree.root()));
            let is_broken = document.is_err();
            let heads_a_test = !is_object && document.as_ref().is_ok_and(|tree| is_test_header(tree.root()));
            let mut part = Input::of(source, [document]);
            if let [manifest] = &mut part.manifests[..] {
                manifest.bound_memory(chunk);
            }
            (part, is_object, is_broken, heads_a_test)
        };
        // A file that does not parse counts as a manifest when it has the words of one.
        let has_words =
            LazyCell::new(|| ["apiVersion", "kind"].iter().all(|word| source.text().contains(word)));
        source.each_document(read, |(part, is_object, is_broken, heads_a_test)| {
            is_a_test.get_or_insert(heads_a_test);
            has_objects |= is_object || is_broken && *has_words;
            objects.append(part);
        });
        if !has_objects && is_queue_configuration(source) {
            return Input { manifests: vec![Manifest::queue_configuration(source)], ..Input::default() };
        }
        if self.discovered && (!has_objects || is_a_test == Some(true)) {
            return Input { passed_over: vec![source.name().to_owned()], ..Input::default() };
        }
        objects
    }
}

/// Whether a file that starts with this document is a policy test, whose objects are never applied.
pub(crate) fn is_test_header(document: Node<'_>) -> bool {
    document.get("expect").is_some()
}

/// Goes by the text, so that the `queue` rule gets to judge a configuration that does not parse.
fn is_queue_configuration(source: &Source) -> bool {
    let text = source.text();
    let declares = |line: &str| line.starts_with("partitions:") || line.contains("\"partitions\":");
    text.lines().any(declares) && (text.contains("queues") || source.name().ends_with("queues.yaml"))
}
