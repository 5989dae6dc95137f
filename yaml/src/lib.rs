//! Reads YAML and JSON as kubectl does, keeping positions.
//!
//! [`read`] suits a small file. For a large stream, [`split`] finds the documents without parsing
//! them, and each [`Chunk`] parses on its own into a [`Tree`], which takes a fraction of the memory
//! of a `serde_json::Value`. [`read_as_written`] builds the same tree for a program that types scalars itself.

mod builder;
mod json;
pub mod limits;
pub mod path;
mod scalar;
mod stream;
mod tree;
mod writer;
mod written;
mod yaml;

pub use stream::{Chunk, Place, split};
pub use tree::{Node, Tree};
pub use writer::to_string;
pub use written::read_as_written;

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl Position {
    /// The start of a text.
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where a reader stands after it has passed `text`.
    fn after(self, text: &str) -> Self {
        match text.rsplit_once('\n') {
            Some((before, last)) => {
                Self { line: self.line + before.matches('\n').count() + 1, column: last.chars().count() + 1 }
            }
            None => Self { line: self.line, column: self.column + text.chars().count() },
        }
    }
}

/// Why a text cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {cause}", position.line, position.column)]
pub struct Error {
    /// Where the fault is.
    pub position: Position,
    /// What the fault is.
    pub cause: String,
}

impl Error {
    fn new(position: Position, cause: impl Into<String>) -> Self {
        Self { position, cause: cause.into() }
    }

    fn too_deep(position: Position) -> Self {
        Self::new(position, format!("nested deeper than the limit of {} levels", limits::NESTING))
    }
}

/// One document of a stream.
#[derive(Clone, Debug)]
pub struct Document {
    /// The content, as kubectl would send it.
    pub value: serde_json::Value,
    tree: Tree,
}

impl Document {
    /// Finds the deepest part of `field_path` that exists. See [`Node::locate`].
    pub fn locate(&self, field_path: &str) -> Position {
        self.tree.root().locate(field_path)
    }
}

/// Decodes UTF-8, or whatever a byte-order mark announces. The mark is dropped.
///
/// # Errors
///
/// When the bytes are not valid in that encoding, or exceed [`limits::FILE_BYTES`].
pub fn decode(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    limits::check_file_size(bytes.as_ref().len())?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes.as_ref());
    if is_malformed {
        let valid = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = format!("not valid {}; save the file as UTF-8", encoding.name());
        return Err(Error::new(Position::START.after(valid), cause));
    }
    // YAML takes a lone CR for a line end, so separators and line numbers must too.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// Reads the non-empty documents of a YAML or JSON stream.
///
/// # Errors
///
/// The first syntax error, repeated key or exceeded [limit](limits).
pub fn read(text: &str) -> Result<Vec<Document>, Error> {
    split(text)
        .filter_map(|chunk| chunk.parse().transpose())
        .map(|tree| tree.map(|tree| Document { value: tree.root().to_value(), tree }))
        .collect()
}
