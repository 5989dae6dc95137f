//! The kustomization that Flux writes for a folder that has none.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use walkdir::WalkDir;

use super::stage::{Site, Stage};
use crate::object::Object;
use crate::omission::Result;
use crate::repository::has_extension;

impl Stage<'_, '_> {
    /// The kustomization of a folder, unless Flux does not get it.
    pub(super) fn file_in(&self, folder: &Path) -> Option<PathBuf> {
        super::file_in(folder).filter(|file| !self.context.is_ignored(file))
    }

    pub(super) fn list_resources(&mut self, site: &Site) -> Result<Map<String, Value>> {
        let mut resources = Vec::new();
        let entries = WalkDir::new(&site.folder).min_depth(1).sort_by_file_name().into_iter();
        let mut entries = entries.filter_entry(|entry| entry.file_name() != ".git");
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| self.asker.fault(error.to_string()))?;
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            if is_folder && self.file_in(path).is_some() {
                entries.skip_current_dir();
                resources.push(self.add_folder(site, path, false, self.asker)?);
            } else if !is_folder && self.context.is_ignored(path) {
                self.context.used.insert(path.to_owned());
            } else if !is_folder && has_extension(path, &["yaml", "yml"]) {
                resources.push(self.add_found(site, path)?);
            }
        }
        Ok(Map::from_iter([("resources".to_owned(), resources.into())]))
    }

    fn add_found(&mut self, site: &Site, path: &Path) -> Result<String> {
        let name = self.context.repository.name_of(path);
        let path = self.context.resolve(self.context.repository.root(), &name, self.asker)?;
        let file = self.context.read(&path, self.asker)?;
        if let Some(stray) =
            Object::read_strictly(&file).flatten().find(|document| document.kind().is_empty())
        {
            let cause =
                "this is no Kubernetes object, so Flux fails; move the file, or name it in .sourceignore";
            return Err(stray.root().fault(cause));
        }
        self.add_resource(site, &file)
    }
}
