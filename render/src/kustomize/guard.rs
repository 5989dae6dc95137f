//! kustomize expands aliases without bound, so whatever it will read as YAML is first read here.

use std::sync::Arc;

use super::stage::Stage;
use crate::limits::size_of;
use crate::object::{Field, Object};
use crate::omission::{Omission, Result};
use crate::repository::File;
use crate::repository::Place;

impl Stage<'_, '_> {
    /// The documents of a file. kustomize may yet take one that does not parse here.
    pub(super) fn vet_file(&mut self, file: &Arc<File>) -> Result<Vec<Object>> {
        let read = self.vet(documents(file), &file.text, Place::start_of(file))?;
        Ok(read.unwrap_or_else(|fault| {
            self.suspect.get_or_insert(fault);
            Object::read_strictly(file).flatten().collect()
        }))
    }

    /// The documents of a file, all of which must parse.
    pub(super) fn vet_whole(&mut self, file: &Arc<File>) -> Result<Vec<Object>> {
        self.vet(documents(file), &file.text, Place::start_of(file))?
    }

    /// The documents in a field's string, if that is YAML.
    pub(super) fn vet_text(&mut self, field: &Field) -> Result<Vec<Object>> {
        let text = field.text().unwrap_or_default();
        Ok(self.vet(field.documents(text), text, field.place())?.unwrap_or_default())
    }

    /// Passes on what was read, unless the text may not go to kustomize.
    fn vet(&mut self, read: Result<Vec<Object>>, text: &str, place: Place) -> Result<Result<Vec<Object>>> {
        match read {
            Err(fault) if text.contains('&') && text.contains('*') => Err(fault),
            Err(_) => Ok(read),
            Ok(ref documents) => {
                let size = documents.iter().map(|document| size_of(&document.value)).sum();
                let spent = self.context.allowance.spend_on_aliases(size, text);
                spent.map(|()| read).map_err(|cause| Omission::fault(place, cause))
            }
        }
    }
}

/// kustomize takes no repeated key, and does not say where one is.
fn documents(file: &Arc<File>) -> Result<Vec<Object>> {
    Object::read_strictly(file).map(|read| read.map_err(|error| Omission::in_file(file, error))).collect()
}
