//! Bounds on what is read. The API server stores no object above 3 MiB, so only lists come near them.

/// The size of one file or stream, in bytes.
pub const FILE_BYTES: usize = 128 << 20;

/// The levels of maps and lists inside one another, those behind aliases included.
pub const NESTING: usize = 128;

/// The values (scalars, maps and lists) of one document.
pub const DOCUMENT_VALUES: usize = 4_000_000;

/// The values that aliases may add to one document.
pub const ALIAS_VALUES: usize = 100_000;

/// The text that aliases may add to one document, in bytes.
pub const ALIAS_BYTES: usize = 16 << 20;
