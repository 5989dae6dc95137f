//! A copy of a kustomization and all that it uses, for kustomize to build.
//!
//! Each kustomization becomes a folder `_N_` that holds its files as `_N_.yaml`. So a kustomization may
//! name any file of the repository, as Flux allows, while kustomize's own restriction keeps it from all others.

mod trace;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::context::Context;
use crate::limits;
use crate::object::{Field, Object, Patch};
use crate::omission::{Omission, Result};
use crate::repository::File;
use crate::repository::Place;

const DEEPEST_BASE: usize = 50;

/// Fields that Flux or Argo CD add to a kustomization. Lists and maps are extended, and the rest replaced.
pub(crate) type Overlay<'a> = [(&'static str, Field<'a>)];

pub(super) struct Stage<'s, 'c> {
    pub(super) context: &'s mut Context<'c>,
    pub(super) asker: &'s Field<'s>,
    /// Each path in the stage with its content. Nothing is written until all is known to be within the limits.
    contents: Vec<(PathBuf, Vec<u8>)>,
    copies: Vec<Copy>,
    /// Each with the kustomization to whose resources it applies, and the depth of that.
    patches: Vec<(Arc<Patch>, usize, usize)>,
    /// The first file that does not parse or object with no name, which is the likely cause if kustomize fails.
    pub(super) suspect: Option<Omission>,
}

/// A folder or file of the stage.
#[derive(Default)]
struct Copy {
    original: PathBuf,
    /// The kustomizations through which it is included, outermost first.
    users: Vec<usize>,
    /// The objects of a resource, or the kustomization of a folder.
    documents: Vec<Object>,
    /// For a folder: the text files that its generators read.
    data: Vec<Arc<File>>,
}

/// The kustomization that is being copied.
#[derive(Clone)]
pub(super) struct Site {
    pub(super) folder: PathBuf,
    number: usize,
    /// As in [`Copy`], and with this one last unless it is a component, which acts as part of its user.
    users: Vec<usize>,
}

impl<'s, 'c> Stage<'s, 'c> {
    pub(super) fn new(context: &'s mut Context<'c>, asker: &'s Field<'s>) -> Self {
        Self { context, asker, contents: Vec::new(), copies: Vec::new(), patches: Vec::new(), suspect: None }
    }

    /// Puts the copy on the disk.
    pub(super) fn write_out(&self) -> io::Result<TempDir> {
        let directory = TempDir::new()?;
        for (name, content) in &self.contents {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, content)?;
        }
        Ok(directory)
    }

    pub(super) fn add_top(&mut self, folder: &Path, overlay: &Overlay) -> Result<PathBuf> {
        let site = self.open(folder, &[], false)?;
        let fields = match self.file_in(folder) {
            Some(_) => self.copy_fields(&site, self.asker)?,
            None => self.list_resources(&site)?,
        };
        self.close_top(&site, fields, overlay)
    }

    pub(super) fn add_objects(&mut self, objects: Vec<Object>, overlay: &Overlay) -> Result<PathBuf> {
        let site = self.open(&self.asker.folder(), &[], false)?;
        let name = self.add_output(&site, objects)?;
        self.close_top(&site, Map::from_iter([("resources".to_owned(), json!([name]))]), overlay)
    }

    /// Copies a base or a component, and gives its new path.
    pub(super) fn add_folder(
        &mut self,
        user: &Site,
        folder: &Path,
        is_component: bool,
        asker: &Field,
    ) -> Result<String> {
        let is_above = |number: &usize| self.copies[*number].original == folder;
        let name = self.context.repository.name_of(folder);
        if user.folder == folder || user.users.iter().any(is_above) || self.depth_of(user) > DEEPEST_BASE {
            return Err(asker.fault(format!("{name} includes itself")));
        }
        let site = self.open(folder, &user.users, is_component)?;
        self.copies[site.number].users = [&self.copies[user.number].users[..], &[user.number]].concat();
        let fields = self.copy_fields(&site, asker)?;
        self.write(&site, "kustomization.yaml", Value::Object(fields).to_string().as_bytes());
        Ok(format!("../_{}_", site.number))
    }

    /// Writes a file beside the kustomization, and gives its new name.
    pub(super) fn add_file(
        &mut self,
        site: &Site,
        original: &Path,
        content: &[u8],
        documents: Vec<Object>,
    ) -> Result<String> {
        let copy =
            Copy { original: original.to_owned(), users: site.users.clone(), documents, data: Vec::new() };
        let name = format!("_{}_.yaml", self.number(copy)?);
        self.write(site, &name, content);
        Ok(name)
    }

    pub(super) fn add_resource(&mut self, site: &Site, file: &Arc<File>) -> Result<String> {
        let objects = if self.context.is_sketch() { Vec::new() } else { self.vet_file(file)? };
        let has_no_name = |object: &&Object| {
            object.is_manifest() && object.name().is_empty() && !object.kind().ends_with("List")
        };
        if let Some(object) = objects.iter().find(has_no_name) {
            let cause = format!("this {} has no metadata.name", object.kind());
            self.suspect.get_or_insert(object.root().get("metadata").fault(cause));
        }
        self.add_file(site, &file.path, file.text.as_bytes(), objects)
    }

    pub(super) fn note_data(&mut self, site: &Site, file: Arc<File>) {
        self.copies[site.number].data.push(file);
    }

    pub(super) fn note_patch(&mut self, site: &Site, patch: Patch) {
        self.patches.push((
            Arc::new(patch),
            site.users.last().copied().unwrap_or_default(),
            site.users.len(),
        ));
    }

    fn depth_of(&self, site: &Site) -> usize {
        self.copies[site.number].users.len()
    }

    fn number(&mut self, copy: Copy) -> Result<usize> {
        if self.copies.len() >= limits::FILES {
            let cause = format!("the kustomization uses more than the limit of {} files", limits::FILES);
            return Err(self.asker.fault(cause));
        }
        self.copies.push(copy);
        Ok(self.copies.len() - 1)
    }

    fn open(&mut self, folder: &Path, users: &[usize], is_component: bool) -> Result<Site> {
        let number = self.number(Copy { original: folder.to_owned(), ..Copy::default() })?;
        let users = users.iter().copied().chain((!is_component).then_some(number)).collect();
        Ok(Site { folder: folder.to_owned(), number, users })
    }

    fn copy_fields(&mut self, site: &Site, asker: &Field) -> Result<Map<String, Value>> {
        let name = self.context.repository.name_of(&site.folder);
        let file = self
            .file_in(&site.folder)
            .ok_or_else(|| asker.fault(format!("{name} has no kustomization.yaml")))?;
        let path =
            self.context.repository.resolve(&file).map_err(|why| asker.fault(format!("{name} {why}")))?;
        let file = self.context.read(&path, asker)?;
        let kustomization = self.vet_whole(&file)?.into_iter().find(|document| document.value.is_object());
        let kustomization = kustomization
            .ok_or_else(|| Omission::fault(Place::start_of(&file), "the kustomization is empty"))?;
        let mut fields = self.redirect_all(site, &kustomization.root())?;
        self.inflate_charts(site, &kustomization.root(), &mut fields)?;
        self.copies[site.number].documents.push(kustomization);
        Ok(fields)
    }

    fn close_top(
        &mut self,
        site: &Site,
        mut fields: Map<String, Value>,
        overlay: &Overlay,
    ) -> Result<PathBuf> {
        for (key, field) in overlay.iter().filter(|(_, field)| field.is_set()) {
            match (fields.entry(*key).or_insert(Value::Null), self.redirect(site, key, field)?) {
                (Value::Array(own), Value::Array(added)) if *key == "images" => replace_images(own, added),
                (Value::Array(own), Value::Array(added)) => own.extend(added),
                (Value::Object(own), Value::Object(added)) => own.extend(added),
                (own, added) => *own = added,
            }
        }
        fields.insert("buildMetadata".to_owned(), json!(["originAnnotations"]));
        self.write(site, "kustomization.yaml", Value::Object(fields).to_string().as_bytes());
        Ok(format!("_{}_", site.number).into())
    }

    fn write(&mut self, site: &Site, name: &str, content: &[u8]) {
        self.contents.push((format!("_{}_/{name}", site.number).into(), content.to_vec()));
    }
}

/// An entry changes the kustomization's own for that image, after which the old name would match nothing.
fn replace_images(own: &mut Vec<Value>, added: Vec<Value>) {
    for image in added {
        let Some(known) = own.iter_mut().find(|known| known["name"] == image["name"]) else {
            own.push(image);
            continue;
        };
        let has_version = image["newTag"].is_string() || image["digest"].is_string();
        let name = image.get("newName").or(known.get("newName")).cloned();
        if has_version {
            *known = image;
        }
        json_patch::merge(known, &json!({"newName": name}));
    }
}
