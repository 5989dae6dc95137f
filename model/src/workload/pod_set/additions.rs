//! What a controller adds to a template. Each addition keeps the field that it comes from, for findings to name.
//!
//! Unless a method says otherwise it changes only the JSON, and [`PodSet::reread`] brings the typed pod up to date.

use placegate_k8s::{FieldError, Labels, items, key_path, path, read, read_at};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::PodSet;
use crate::keep::place_at;

/// A field of the pod that comes from elsewhere in the object.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    field: String,
    source: String,
    /// Whether the fields below it have the same paths in both places.
    is_copy: bool,
}

impl Origin {
    /// Where a field of the pod comes from, if it is this one or lies below it.
    pub(super) fn of(&self, field: &str) -> Option<String> {
        let below =
            field.strip_prefix(&self.field).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
        Some(if self.is_copy { format!("{}{below}", self.source) } else { self.source.clone() })
    }
}

impl PodSet<'_> {
    /// Sets a field to a value that is worked out from `source`.
    pub(crate) fn put(&mut self, field: &str, value: Value, source: &str) {
        self.template.edit(|template| *place_at(template, field) = value);
        self.origins.push(Origin { field: field.to_owned(), source: source.to_owned(), is_copy: false });
    }

    /// Records that a field, and all below it, is written at `source`.
    pub(crate) fn trace(&mut self, field: &str, source: &str) {
        self.origins.push(Origin { field: field.to_owned(), source: source.to_owned(), is_copy: true });
    }

    /// Sets a field to the object's field at `source`, if that is set.
    pub(crate) fn copy(&mut self, field: &str, object: &Value, source: &str) {
        let value = path::get(object, source);
        if !value.is_null() {
            self.template.edit(|template| place_at(template, field).clone_from(value));
            self.trace(field, source);
        }
    }

    /// Adds an element that is written at `source` to a list.
    pub(crate) fn append(&mut self, list: &str, element: Value, source: &str) {
        let field = self.end_of(list);
        self.template.edit(|template| *place_at(template, &field) = element);
        self.trace(&field, source);
    }

    /// Appends each element of the object's list at `source`.
    pub(crate) fn add_elements(
        &mut self,
        list: &str,
        object: &Value,
        source: &str,
    ) -> Result<(), FieldError> {
        read_at::<Vec<IgnoredAny>>(object, source)?;
        for (index, element) in items(path::get(object, source)).enumerate() {
            self.append(list, element.clone(), &format!("{source}[{index}]"));
        }
        Ok(())
    }

    /// Sets each entry of the object's map at `source`.
    pub(crate) fn add_entries(&mut self, map: &str, object: &Value, source: &str) -> Result<(), FieldError> {
        for (key, value) in read_at::<Labels>(object, source)?.iter() {
            self.put(&key_path(map, key), value.into(), &key_path(source, key));
        }
        Ok(())
    }

    /// Adds an element that the controller makes up to a list, and rereads the pod. A template with no containers
    /// is left so, since there is nothing in it to judge.
    pub(crate) fn inject(&mut self, list: &str, element: Value, source: &str) -> Result<(), FieldError> {
        if !self.pod.spec.containers.is_empty() {
            self.injected.extend(element["name"].as_str().map(str::to_owned));
            self.put(&self.end_of(list), element, source);
        }
        self.reread()
    }

    /// For pods whose runtime is not known: it may tolerate any taint.
    pub(crate) fn tolerate_everything(&mut self, source: &str) {
        self.put(&self.end_of("spec.tolerations"), serde_json::json!({"operator": "Exists"}), source);
    }

    /// Gives the pods a label, in the typed pod too.
    pub(crate) fn add_label(&mut self, key: &str, value: &str, source: &str) {
        self.put(&key_path("metadata.labels", key), value.into(), source);
        self.pod.metadata.labels.insert(key, value);
    }

    pub(crate) fn reread(&mut self) -> Result<(), FieldError> {
        self.pod = read(&self.template, "")
            .map_err(|fault| FieldError { path: self.pod_path(&fault.path), ..fault })?;
        Ok(())
    }

    fn end_of(&self, list: &str) -> String {
        format!("{list}[{}]", path::get(&self.template, list).as_array().map_or(0, Vec::len))
    }
}
