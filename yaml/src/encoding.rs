//! From the bytes of a file to text.

use crate::{Error, Position, limits};

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. The mark is dropped.
///
/// # Errors
///
/// When the bytes are in neither encoding, or exceed [`limits::FILE_BYTES`].
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    check_size(bytes.len())?;
    decode_owned(bytes.to_vec())
}

/// Like [`decode`], without copying UTF-8.
///
/// # Errors
///
/// As for [`decode`].
pub fn decode_owned(bytes: Vec<u8>) -> Result<String, Error> {
    check_size(bytes.len())?;
    let text = unicode(bytes)?;
    // YAML takes a lone CR for a line end, so separators and line numbers must too.
    let has_lone_return = text.matches('\r').count() > text.matches("\r\n").count();
    Ok(if has_lone_return { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn unicode(mut bytes: Vec<u8>) -> Result<String, Error> {
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = error.as_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        Error::new(Position::START.after(valid), "not valid UTF-8; save the file as UTF-8")
    })?;
    match text.split_once('\0') {
        Some((before, _)) => Err(Error::new(
            Position::START.after(before),
            "a NUL byte: the file is binary, or UTF-16 without a byte-order mark",
        )),
        None => Ok(text),
    }
}

pub(crate) fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > limits::FILE_BYTES {
        let cause = format!("larger than the limit of {} MiB; split the file", limits::FILE_BYTES >> 20);
        return Err(Error::new(Position::START, cause));
    }
    Ok(())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, rest) = bytes.as_chunks();
    let invalid = |text: &str| Error::new(Position::START.after(text), "not valid UTF-16");
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| invalid(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(invalid(&text)) }
}
