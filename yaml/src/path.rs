//! The syntax of field paths.

use std::borrow::Cow;

pub(crate) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// The steps of a path, up to the first that is malformed.
pub(crate) fn steps(mut path: &str) -> impl Iterator<Item = Step<'_>> {
    std::iter::from_fn(move || {
        let (step, rest) = first_step(path.strip_prefix('.').unwrap_or(path))?;
        path = rest;
        Some(step)
    })
}

fn first_step(path: &str) -> Option<(Step<'_>, &str)> {
    let Some(inner) = path.strip_prefix('[') else {
        let (key, rest) = path.split_at_checked(path.find(['.', '[']).unwrap_or(path.len()))?;
        return (!key.is_empty()).then_some((Step::Key(key.into()), rest));
    };
    if inner.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(inner).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((Step::Key(key.into()), inner.get(strings.byte_offset()..)?.strip_prefix(']')?));
    }
    let (index, rest) = inner.split_once(']')?;
    Some((Step::Index(index.parse().ok()?), rest))
}
