//! Writes YAML in kubectl's layout.

use std::fmt::Write;

use serde_json::Value;

use crate::scalar::Scalar;

/// YAML allows no longer key without a `?` before it.
const SIMPLE_KEY_BYTES: usize = 1000;

/// Writes one document, without `---`. Equal values give equal text, and it reads back equal.
pub fn to_string(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, 0);
    out
}

/// Writes whole lines, of which the first is already indented.
fn write_value(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            for (index, (key, value)) in entries.into_iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                write_entry(out, key, value, indent);
            }
        }
        Value::Array(list) if !list.is_empty() => {
            for (index, element) in list.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                write_value(out, element, indent + 2);
            }
        }
        Value::String(text) if fits_block(text) => write_block(out, text, indent.max(2)),
        Value::String(text) => _ = writeln!(out, "{}", inline(text)),
        _ => _ = writeln!(out, "{value}"),
    }
}

fn write_entry(out: &mut String, key: &str, value: &Value, indent: usize) {
    let key = inline(key);
    if key.len() > SIMPLE_KEY_BYTES {
        _ = writeln!(out, "? {key}");
        pad(out, indent);
    } else {
        out.push_str(&key);
    }
    let own_line = match value {
        Value::Object(map) if !map.is_empty() => Some(indent + 2),
        Value::Array(list) if !list.is_empty() => Some(indent),
        _ => None,
    };
    out.push_str(if own_line.is_some() { ":\n" } else { ": " });
    pad(out, own_line.unwrap_or(0));
    write_value(out, value, own_line.unwrap_or(indent + 2));
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether `|` or `|-` keeps the text exactly, even after an editor has trimmed line ends.
fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && !text.ends_with("\n\n")
        && !text.contains(|character| needs_escape(character) && !matches!(character, '\n' | '\t'))
        // A CI runner takes a line that starts with `::` for a command, however it is indented.
        && text.lines().all(|line| !line.ends_with([' ', '\t']) && !line.trim_start().starts_with("::"))
        && !text.contains("##[")
}

fn write_block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

fn inline(text: &str) -> String {
    if fits_plain(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            '[' if quoted.ends_with("##") => quoted.push_str("\\u005b"),
            _ if needs_escape(character) => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn fits_plain(text: &str) -> bool {
    // Other readers take these for dates or base-60 numbers.
    let like_a_time = text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_digit() || "-+:._ TZ".contains(character));
    let flag = text.starts_with('-')
        && text.trim_start_matches('-').starts_with(char::is_alphabetic)
        && !text.starts_with("---");
    (flag || text.starts_with(|first: char| first.is_alphanumeric() || "/_$(".contains(first)))
        && !text.ends_with([' ', ':'])
        && ![": ", " #", "##["].iter().any(|special| text.contains(special))
        && !text.contains(needs_escape)
        && !like_a_time
        && !matches!(text, "Pulled" | "Digest")
        && matches!(Scalar::plain(text), Scalar::Text(_))
}
