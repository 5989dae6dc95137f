//! A value that knows where it was written.

use std::path::PathBuf;

use placegate_yaml::Position;
use placegate_yaml::path::{self, key_path};
use serde_json::Value;

use super::{Base, Object, Place, Values, scalar};
use crate::omission::{Omission, Result};
use crate::placeholder::first_variable;

#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub(crate) object: &'a Object,
    pub(crate) path: String,
    pub(crate) value: &'a Value,
}

impl<'a> Field<'a> {
    pub(crate) fn new(object: &'a Object, path: &str) -> Self {
        Self { object, path: path.to_owned(), value: path::get(&object.value, path) }
    }

    pub(crate) fn get(&self, key: &str) -> Self {
        Self { object: self.object, path: key_path(&self.path, key), value: &self.value[key] }
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (object, path) = (self.object, self.path.clone());
        let elements = self.value.as_array().into_iter().flatten().enumerate();
        elements.map(move |(index, value)| Self { object, path: format!("{path}[{index}]"), value })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value.as_object().into_iter().flatten().map(|(key, _)| (key.as_str(), self.get(key)))
    }

    pub(crate) fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    pub(crate) fn text(&self) -> Option<&'a str> {
        self.value.as_str().filter(|text| !text.is_empty())
    }

    /// The text of a field that must have no variable left in it.
    pub(crate) fn optional(&self) -> Result<Option<String>> {
        let text = scalar(self.value).filter(|text| !text.is_empty());
        match text.as_deref().and_then(first_variable) {
            Some(variable) => {
                Err(self.gap(format!("{} holds the unsubstituted variable {variable}", self.path)))
            }
            None => Ok(text),
        }
    }

    pub(crate) fn required(&self) -> Result<String> {
        self.optional()?.ok_or_else(|| self.fault(format!("{} must be a string", self.path)))
    }

    pub(crate) fn place(&self) -> Place {
        self.object.locate(&self.path)
    }

    /// The folder of the file in which it was written.
    pub(crate) fn folder(&self) -> PathBuf {
        self.object.written_at(&self.path).file.folder().to_owned()
    }

    pub(crate) fn fault(&self, cause: impl Into<String>) -> Omission {
        Omission::fault(self.place(), cause)
    }

    pub(crate) fn gap(&self, cause: impl Into<String>) -> Omission {
        Omission::gap(self.place(), cause)
    }

    /// The documents in `text`, which is this field's string or its decoded form.
    pub(crate) fn documents(&self, text: &str) -> Result<Vec<Object>> {
        let start = self.start_of(text);
        let place = self.place();
        let documents =
            Object::read_as_helm(text, start.clone().unwrap_or_else(|| place.clone())).map(|document| {
                let document =
                    document.map_err(|error| self.fault(format!("{} is not YAML: {error}", self.path)))?;
                Ok(if start.is_some() {
                    document
                } else {
                    Object::new(document.value, Base::At(place.clone()))
                })
            });
        documents.collect()
    }

    /// The layers of a chart's values in this field, which holds them as a map or as text.
    pub(crate) fn values(&self) -> Result<Vec<Values>> {
        if self.value.is_object() {
            return Ok(vec![Values::of(self)]);
        }
        Ok(self.documents(self.text().unwrap_or_default())?.into_iter().map(Values::whole).collect())
    }

    /// Where `text` stands line for line: in a file that a generator read, or in a block under this field.
    fn start_of(&self, text: &str) -> Option<Place> {
        if let Base::Generated(_, files) = &self.object.base {
            let named = || files.iter().find(|file| self.is_named_after(&file.path));
            return files.iter().find(|file| file.text == text).or_else(named).map(Place::start_of);
        }
        let Place { file, position } = self.object.written_at(&self.path);
        let (below, first) = (file.text.lines().nth(position.line)?, text.lines().next()?);
        let indent = below.strip_suffix(first).filter(|indent| indent.trim().is_empty())?.len();
        Some(Place { file, position: Position { line: position.line + 1, column: indent + 1 } })
    }

    fn is_named_after(&self, file: &std::path::Path) -> bool {
        file.file_name().is_some_and(|name| self.path == key_path("data", &name.to_string_lossy()))
    }
}
