//! Points each path in a kustomization at a copy, and leaves out what would fetch or run something.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::stage::{Site, Stage};
use crate::object::{Base, Field, Object, Patch};
use crate::omission::Result;
use crate::repository::File;

impl Stage<'_, '_> {
    pub(super) fn redirect_all(&mut self, site: &Site, map: &Field) -> Result<Map<String, Value>> {
        // Patches go last, so that they are noted after those of the components.
        let (patches, others): (Vec<_>, Vec<_>) =
            map.entries().partition(|(key, _)| key.starts_with("patches") || *key == "replicas");
        let entries = others.into_iter().chain(patches);
        entries.map(|(key, field)| Ok((key.to_owned(), self.redirect(site, key, &field)?))).collect()
    }

    pub(super) fn redirect(&mut self, site: &Site, key: &str, field: &Field) -> Result<Value> {
        // Go matches a field's name by Unicode case folding.
        let key = key.to_uppercase().to_lowercase();
        if !field.value.is_array() {
            return Ok(self.redirect_one(site, &key, field)?.unwrap_or_default());
        }
        let redirected =
            field.elements().filter_map(|element| self.redirect_one(site, &key, &element).transpose());
        redirected.collect()
    }

    /// Gives nothing for what is left out.
    fn redirect_one(&mut self, site: &Site, key: &str, field: &Field) -> Result<Option<Value>> {
        if !field.is_set() {
            return Ok(None);
        }
        Ok(Some(match key {
            "resources" | "bases" | "components" => return self.resource(site, field, key == "components"),
            "generators" | "transformers" | "validators" => return self.plugin(site, field),
            "helmcharts" | "helmglobals" => return Ok(None),
            "helmchartinflationgenerator" => {
                return Ok(self.leave_out(field, "this older form of helmCharts is not run"));
            }
            "patches" | "patchesjson6902" => self.patch(site, field)?,
            "patchesstrategicmerge" | "paths" => self.merge_patch(site, field)?,
            "replacements" | "openapi" | "configmapgenerator" | "secretgenerator"
                if field.value.is_object() =>
            {
                self.redirect_all(site, field)?.into()
            }
            "files" => self.data_file(site, field)?.into(),
            "envs" | "env" if field.text().is_some() => {
                self.copy_data(site, &field.required()?, field)?.into()
            }
            "path" | "crds" | "configurations" | "targetfilepath" if field.text().is_some() => {
                self.copy_yaml(site, &field.required()?, field)?.1.into()
            }
            "patch" | "jsonop" => self.vet_text(field).map(|_| field.value.clone())?,
            "replicas" => {
                let patch = json!({"spec": {"replicas": field.value["count"]}});
                let patch = Object::new(patch, Base::At(field.get("count").place()));
                self.note_patch(site, Patch::new(patch, &json!({"name": field.value["name"]})));
                field.value.clone()
            }
            _ => field.value.clone(),
        }))
    }

    fn resource(&mut self, site: &Site, field: &Field, is_component: bool) -> Result<Option<Value>> {
        let name = field.required()?;
        if is_remote(&name) && !site.folder.join(&name).exists() {
            return Ok(self.leave_out(field, format!("{name} is not in this repository")));
        }
        let path = self.context.resolve(&site.folder, &name, field)?;
        if path.is_dir() {
            return Ok(Some(self.add_folder(site, &path, is_component, field)?.into()));
        }
        let file = self.context.read(&path, field)?;
        Ok(Some(self.add_resource(site, &file)?.into()))
    }

    /// Only what is built into kustomize may run, and its configuration names files too.
    fn plugin(&mut self, site: &Site, field: &Field) -> Result<Option<Value>> {
        let text = field.text().unwrap_or_default();
        let configurations = if text.contains('\n') || text.starts_with('{') {
            self.vet_text(field)?;
            field.documents(text)?
        } else if is_remote(text) || site.folder.join(text).is_dir() {
            return Ok(self.leave_out(field, format!("the plugins in {text} are not run")));
        } else {
            let path = self.context.resolve(&site.folder, text, field)?;
            let file = self.context.read(&path, field)?;
            self.vet_whole(&file)?
        };
        let mut kept = Vec::new();
        for configuration in configurations {
            let kind = configuration.kind();
            if configuration.api_version() == "builtin" && !kind.contains("Helm") && !kind.ends_with("List") {
                kept.push(placegate_yaml::to_string(&self.redirect_all(site, &configuration.root())?.into()));
            } else {
                self.leave_out(field, format!("the plugin {kind} is not run"));
            }
        }
        if kept.is_empty() {
            return Ok(None);
        }
        Ok(Some(
            self.add_file(site, Path::new(&field.path), kept.join("---\n").as_bytes(), Vec::new())?.into(),
        ))
    }

    fn patch(&mut self, site: &Site, field: &Field) -> Result<Value> {
        if !field.value.is_object() {
            return self.merge_patch(site, field);
        }
        let redirected = self.redirect_all(site, field)?;
        let (inline, path) = (field.get("patch"), field.get("path"));
        let written = match (inline.text(), path.text()) {
            (Some(text), _) => inline.documents(text).unwrap_or_default(),
            (None, Some(name)) => {
                let file = File::read(&self.context.resolve(&site.folder, name, &path)?);
                file.map(|file| Object::read_strictly(&file).flatten().collect()).unwrap_or_default()
            }
            (None, None) => Vec::new(),
        };
        for document in written {
            self.note_patch(site, Patch::new(document, &field.value["target"]));
        }
        Ok(redirected.into())
    }

    /// A patch, or the name of a file of patches.
    fn merge_patch(&mut self, site: &Site, field: &Field) -> Result<Value> {
        let text = field.text().unwrap_or_default();
        let inline = self.vet_text(field)?;
        let (written, redirected) = if inline.first().is_some_and(Object::is_manifest) {
            (inline, self.add_file(site, Path::new(&field.path), text.as_bytes(), Vec::new())?)
        } else {
            self.copy_yaml(site, text, field)?
        };
        for document in written {
            self.note_patch(site, Patch::new(document, &Value::Null));
        }
        Ok(redirected.into())
    }

    /// `key=path`, or a path whose last part is the key.
    fn data_file(&mut self, site: &Site, field: &Field) -> Result<String> {
        let entry = field.required()?;
        let (key, name) =
            entry.split_once('=').unwrap_or((entry.rsplit('/').next().unwrap_or(&entry), &entry));
        Ok(format!("{key}={}", self.copy_data(site, name, field)?))
    }

    /// Copies a file that kustomize does not parse, and gives its new name.
    fn copy_data(&mut self, site: &Site, name: &str, field: &Field) -> Result<String> {
        let path = self.local(site, name, field)?;
        self.context.note_use(&path, field)?;
        let content = fs::read(&path).map_err(|error| field.fault(format!("cannot read {name}: {error}")))?;
        if let Ok(file) = File::read(&path) {
            self.note_data(site, file);
        }
        self.add_file(site, &path, &content, Vec::new())
    }

    /// Gives the file's documents and its new name.
    fn copy_yaml(&mut self, site: &Site, name: &str, field: &Field) -> Result<(Vec<Object>, String)> {
        let file = self.context.read(&self.local(site, name, field)?, field)?;
        Ok((self.vet_file(&file)?, self.add_file(site, &file.path, file.text.as_bytes(), Vec::new())?))
    }

    pub(super) fn local(&self, site: &Site, name: &str, field: &Field) -> Result<PathBuf> {
        if name.contains("://") {
            return Err(field.gap(format!("{name} is not in this repository")));
        }
        self.context.resolve(&site.folder, name, field)
    }

    fn leave_out(&mut self, field: &Field, cause: impl Into<String>) -> Option<Value> {
        self.context.omissions.push(field.gap(cause));
        None
    }
}

pub(crate) fn is_remote(name: &str) -> bool {
    name.contains("://")
        || name.starts_with("git@")
        || name.starts_with("github.com")
        || name.contains("?ref=")
}
