//! What Flux leaves out when it packs a repository: `.sourceignore`, the source's `ignore`, or its defaults.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use globset::{GlobBuilder, GlobSet};
use walkdir::WalkDir;

use crate::repository::File;

const ALWAYS: &str = ".git/ .gitignore .gitmodules .gitattributes";
/// Any pattern of the user's takes the place of all of these.
const DEFAULTS: &str = "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml \
    .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml \
    .goreleaser.yml .sops.yaml .flux.yaml";

pub(crate) struct Artifact {
    top: PathBuf,
    globs: GlobSet,
    /// For each glob, whether it takes a file back in.
    includes: Vec<bool>,
}

/// By the top folder and the source's own patterns.
#[derive(Default)]
pub(crate) struct Artifacts(Mutex<HashMap<(PathBuf, String), Arc<Artifact>>>);

impl Artifacts {
    pub(crate) fn of(&self, top: &Path, ignore: &str) -> Arc<Artifact> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry((top.to_owned(), ignore.to_owned()))
            .or_insert_with(|| Artifact::new(top, ignore).into())
            .clone()
    }
}

impl Artifact {
    fn new(top: &Path, ignore: &str) -> Self {
        let mut texts = ignore_files(top);
        texts.push((String::new(), ignore.to_owned()));
        let is_pattern = |line: &&str| !line.starts_with('#') && !line.trim().is_empty();
        let mut patterns: Vec<_> = texts
            .iter()
            .flat_map(|(folder, text)| {
                text.lines().filter(is_pattern).map(move |line| (folder.as_str(), line))
            })
            .collect();
        let defaults = if patterns.is_empty() { DEFAULTS } else { "" };
        patterns.splice(
            ..0,
            [ALWAYS, defaults].into_iter().flat_map(str::split_whitespace).map(|line| ("", line)),
        );
        let (globs, includes): (Vec<_>, Vec<_>) = patterns
            .into_iter()
            .flat_map(|(folder, line)| {
                globs(folder, line).into_iter().map(|glob| (glob, line.starts_with('!')))
            })
            .filter_map(|(glob, includes)| {
                Some((GlobBuilder::new(&glob).literal_separator(true).build().ok()?, includes))
            })
            .unzip();
        Self { top: top.to_owned(), globs: GlobSet::new(globs).unwrap_or_default(), includes }
    }

    /// The last pattern that matches a file, or a folder around it, decides. Unlike Git, Flux so takes a file back
    /// in from a folder that is left out.
    pub(crate) fn lacks(&self, file: &Path) -> bool {
        let last = file.strip_prefix(&self.top).ok().and_then(|inner| self.globs.matches(inner).pop());
        last.is_some_and(|index| !self.includes[index])
    }
}

/// Each one's folder as the start of a glob, and its text. Outer ones come first.
fn ignore_files(top: &Path) -> Vec<(String, String)> {
    let entries = WalkDir::new(top).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten();
    let files = entries.filter(|entry| entry.file_name() == ".sourceignore" && entry.file_type().is_file());
    let read = |entry: walkdir::DirEntry| {
        let folder = entry.path().strip_prefix(top).ok()?.parent()?.iter();
        let start = folder.map(|part| globset::escape(&part.to_string_lossy()) + "/").collect();
        Some((start, File::read(entry.path()).ok()?.text.clone()))
    };
    let mut texts: Vec<_> = files.filter_map(read).collect();
    texts.sort();
    texts
}

/// The globs for the files that one line matches.
fn globs(folder: &str, line: &str) -> Vec<String> {
    let line = line.strip_prefix('!').unwrap_or(line).trim_end_matches(' ');
    let name = line.strip_suffix('/').unwrap_or(line).replace('{', "[{]").replace('}', "[}]");
    let glob =
        format!("{folder}{}{}", if name.contains('/') { "" } else { "**/" }, name.trim_start_matches('/'));
    let below = format!("{glob}/**");
    if line.ends_with('/') { vec![below] } else { vec![glob, below] }
}
