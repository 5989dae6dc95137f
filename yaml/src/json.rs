//! Feeds one JSON object to the builder.

use serde::de::IgnoredAny;

use crate::builder::{Builder, Collection};
use crate::scalar::Scalar;
use crate::{Error, Position, Tree};

/// The length of the well-formed JSON object that `text` starts with, if it does.
pub(crate) fn leading_object(text: &str) -> Option<usize> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok().map(|_| values.byte_offset())
}

/// Parses what [`leading_object`] has found well-formed, so only tokens need telling apart.
pub(crate) fn parse(mut text: &str, mut at: Position) -> Result<Option<Tree>, Error> {
    let mut builder = Builder::default();
    while let Some((token, rest)) = first_token(text) {
        match token {
            "{" => builder.open(Collection::Map, at)?,
            "[" => builder.open(Collection::List, at)?,
            "}" | "]" => _ = builder.close(at)?,
            _ if token.starts_with(is_filler) => {}
            _ => _ = builder.scalar(scalar(token).map_err(|cause| Error::new(at, cause))?, at)?,
        }
        (text, at) = (rest, at.after(token));
    }
    Ok(builder.finish())
}

fn is_filler(character: char) -> bool {
    matches!(character, ',' | ':' | ' ' | '\t' | '\r' | '\n')
}

fn first_token(text: &str) -> Option<(&str, &str)> {
    let length = match text.chars().next()? {
        '{' | '}' | '[' | ']' => Some(1),
        '"' => string_length(text),
        first if is_filler(first) => text.find(|next| !is_filler(next)),
        _ => text.find(|next| is_filler(next) || next == '}' || next == ']'),
    };
    text.split_at_checked(length.unwrap_or(text.len()))
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (index, b'"') => return Some(index + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn scalar(token: &str) -> Result<Scalar<'_>, &'static str> {
    match token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('\\') => Ok(Scalar::Text(inner.into())),
        Some(_) => serde_json::from_str::<String>(token)
            .map(|text| Scalar::Text(text.into()))
            .map_err(|_| "the string holds half of a surrogate pair"),
        None => match Scalar::plain(token) {
            Scalar::Text(_) => Err("the number is out of range"),
            scalar => Ok(scalar),
        },
    }
}
