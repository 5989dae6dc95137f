//! Copies a chart of the repository, with its dependencies. Helm itself would follow links to anywhere.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::charts::Remote;
use crate::context::{Context, documents};
use crate::limits;
use crate::object::{Field, Object};
use crate::omission::Result;
use crate::repository::Repository;

const DEEPEST_DEPENDENCY: usize = 8;

/// All is counted before anything is written, since links and dependencies can repeat a folder without end.
#[derive(Default)]
pub(super) struct Listing {
    /// The real path of each file, and its place in the copy.
    files: Vec<(PathBuf, PathBuf)>,
    entries: usize,
    bytes: u64,
}

impl Listing {
    pub(super) fn of_local(context: &mut Context, chart: &Path, asker: &Field) -> Result<Self> {
        let mut listing = Self::default();
        listing.add_chart(context, chart, Path::new(""), asker, 0)?;
        Ok(listing)
    }

    pub(super) fn of_pulled(chart: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        listing.add_files(&Repository::at(chart.to_owned()), chart, Path::new(""))?;
        Ok(listing)
    }

    pub(super) fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (real, place) in &self.files {
            let copy = folder.join(place);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(real, copy)?;
        }
        Ok(())
    }

    fn add_chart(
        &mut self,
        context: &mut Context,
        chart: &Path,
        place: &Path,
        asker: &Field,
        depth: usize,
    ) -> Result<()> {
        let name = context.repository.name_of(chart);
        let Some(description) = first_document(context, chart, "Chart.yaml", asker)? else {
            return Err(asker.fault(format!("{name} has no Chart.yaml")));
        };
        if depth > DEEPEST_DEPENDENCY {
            return Err(asker.fault(format!("the chart {name} depends on itself")));
        }
        let known = self.files.len();
        self.add_files(context.repository, chart, place).map_err(|error| asker.fault(error.to_string()))?;
        let mut added = self.files.split_off(known);
        added.retain(|(real, _)| !context.is_ignored(real));
        context.used.extend(added.iter().map(|(real, _)| real.clone()));
        self.files.append(&mut added);
        let lock = first_document(context, chart, "Chart.lock", asker)?;
        let dependencies = lock.as_ref().unwrap_or(&description).root().get("dependencies");
        for (index, dependency) in dependencies.elements().enumerate() {
            let name = dependency.get("name").required()?;
            let Some(url) = dependency.get("repository").optional()?.filter(|_| !is_vendored(chart, &name))
            else {
                continue;
            };
            let place = place.join(format!("charts/dependency-{index}"));
            if let Some(path) = url.strip_prefix("file://") {
                let folder = context.resolve(chart, path, &dependency)?;
                self.add_chart(context, &folder, &place, &dependency, depth + 1)?;
                continue;
            }
            if context.is_sketch() {
                continue;
            }
            let remote = Remote::in_repository(&url, &name, dependency.get("version").optional()?, false);
            let pulled = context.tools.charts.pull(&remote).map_err(io::Error::other);
            pulled
                .and_then(|folder| self.add_files(&Repository::at(folder.clone()), &folder, &place))
                .map_err(|error| dependency.fault(format!("cannot get the chart {remote}: {error}")))?;
        }
        Ok(())
    }

    fn add_files(&mut self, repository: &Repository, from: &Path, place: &Path) -> io::Result<()> {
        let entries = WalkDir::new(from).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = entry?;
            let outside = |why| io::Error::other(format!("{} {why}", repository.name_of(entry.path())));
            let real = repository.resolve(entry.path()).map_err(outside)?;
            self.entries += 1;
            if entry.file_type().is_file() {
                self.bytes += real.metadata()?.len();
                self.files
                    .push((real, place.join(entry.path().strip_prefix(from).map_err(io::Error::other)?)));
            }
            if self.entries > limits::FILES || self.bytes > limits::CHART_BYTES {
                return Err(io::Error::other(format!(
                    "with its links and dependencies, the chart is beyond the limit of {} files or {} MiB",
                    limits::FILES,
                    limits::CHART_BYTES >> 20
                )));
            }
        }
        Ok(())
    }
}

fn first_document(context: &mut Context, chart: &Path, name: &str, asker: &Field) -> Result<Option<Object>> {
    if !chart.join(name).exists() {
        return Ok(None);
    }
    let path = context.resolve(chart, name, asker)?;
    // Its bytes count towards the chart, and not as repeated.
    context.used.remove(&path);
    Ok(documents(&context.read(&path, asker)?)?.into_iter().next())
}

/// Whether `charts/` has the folder `name`, or an archive such as `name-1.2.3.tgz`.
fn is_vendored(chart: &Path, name: &str) -> bool {
    let is_version =
        |text: &str| text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
    fs::read_dir(chart.join("charts")).into_iter().flatten().flatten().any(|entry| {
        let file = entry.file_name();
        let rest = file.to_str().and_then(|file| file.strip_prefix(name));
        rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_version))
    })
}
