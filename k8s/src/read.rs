//! Reads a typed view out of raw JSON.

use placegate_yaml::path::{self, Step, key_path};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::view::{Mismatch, View};

/// A field that does not hold what Kubernetes requires there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct FieldError {
    /// The field, such as `spec.replicas`.
    pub path: String,
    /// What is wrong with it.
    pub cause: String,
    /// Whether it holds a number, as it should, but one that no such field can have.
    pub is_out_of_range: bool,
}

impl FieldError {
    pub fn new(path: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { path: path.into(), cause: cause.into(), is_out_of_range: false }
    }
}

/// Reads `value`, which stands at the field path `at`. As in Kubernetes, null means absent.
pub fn read<T: DeserializeOwned>(value: &Value, at: &str) -> Result<T, FieldError> {
    T::deserialize(View(value)).map_err(|mismatch| fault(mismatch, at))
}

fn fault(Mismatch(fault): Mismatch, at: &str) -> FieldError {
    let path = fault.steps.iter().rev().fold(at.to_owned(), |path, step| match step {
        Step::Index(index) => format!("{path}[{index}]"),
        Step::Key(key) => key_path(&path, key),
    });
    FieldError { path, cause: fault.cause, is_out_of_range: fault.is_out_of_range }
}

/// Reads the field at a path, or its default when it is absent.
pub fn read_at<T: DeserializeOwned + Default>(object: &Value, at: &str) -> Result<T, FieldError> {
    match path::get(object, at) {
        Value::Null => Ok(T::default()),
        value => read(value, at),
    }
}

pub fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Null => Value::Object(Map::new()),
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), without_nulls(value)))
            .collect(),
        scalar => scalar.clone(),
    }
}
