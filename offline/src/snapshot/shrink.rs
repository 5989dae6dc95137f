//! Cuts a value down to the little that still passes a test.

use serde_json::Value;

use super::words::{PLACEHOLDER, is_word, pieces, rename};

/// Removes every field, element, line and word that `holds` can do without. `holds` must be true at first.
pub(super) fn shrink(value: &mut Value, holds: &dyn Fn(&Value) -> bool) {
    Shrinker { root: value, holds }.visit("");
    rename(value, holds);
}

struct Shrinker<'a> {
    root: &'a mut Value,
    holds: &'a dyn Fn(&Value) -> bool,
}

impl Shrinker<'_> {
    fn visit(&mut self, pointer: &str) {
        let children: Vec<String> = match self.root.pointer(pointer).cloned() {
            Some(Value::Object(fields)) => {
                let kept =
                    self.thin(pointer, fields.into_iter().collect(), |kept| kept.iter().cloned().collect());
                kept.iter().map(|(key, _)| key.replace('~', "~0").replace('/', "~1")).collect()
            }
            Some(Value::Array(items)) => {
                (0..self.thin(pointer, items, |kept| Value::Array(kept.to_vec())).len())
                    .map(|index| index.to_string())
                    .collect()
            }
            Some(Value::String(text)) => return self.visit_text(pointer, &text),
            _ => return,
        };
        for child in children {
            self.visit(&format!("{pointer}/{child}"));
        }
    }

    fn visit_text(&mut self, pointer: &str, text: &str) {
        let join = |pieces: &[&str]| Value::from(pieces.concat());
        let text = self.blank_lines(pointer, text);
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        // Empty lines that must stay are many, so they are tried together.
        let runs: Vec<_> =
            lines.chunk_by(|one, next| [*one, *next] == ["\n"; 2]).map(<[_]>::concat).collect();
        let text = self.thin(pointer, runs.iter().map(String::as_str).collect(), join).concat();
        let text = self.thin(pointer, pieces(&text), join).concat();
        let mut pieces: Vec<_> = pieces(&text).into_iter().map(str::to_owned).collect();
        for index in 0..pieces.len() {
            if is_word(&pieces[index]) {
                let (before, after) = (pieces[..index].concat(), pieces[index + 1..].concat());
                pieces[index] =
                    self.shrink_word(pointer, &pieces[index], |word| [&before, word, &after].concat().into());
            }
        }
    }

    /// A finding may give a line's number, and then the lines before that one can be emptied but not dropped.
    fn blank_lines(&mut self, pointer: &str, text: &str) -> String {
        let lines: Vec<_> = text.split('\n').enumerate().collect();
        let count = lines.len();
        let with_only = |kept: &[(usize, &str)]| {
            let mut lines = vec![""; count];
            for (index, line) in kept {
                lines[*index] = line;
            }
            lines.join("\n")
        };
        with_only(&self.thin(pointer, lines, |kept| with_only(kept).into()))
    }

    /// A placeholder, or else the letters that matter: of a program's name, it may be enough that it has `traefik` in it.
    fn shrink_word(&mut self, pointer: &str, word: &str, in_text: impl Fn(&str) -> Value) -> String {
        if let Some(placeholder) =
            [PLACEHOLDER, "0"].into_iter().find(|other| self.attempt(pointer, in_text(other)))
        {
            return placeholder.to_owned();
        }
        String::from_iter(
            self.thin(pointer, word.chars().collect(), |kept| in_text(&String::from_iter(kept))),
        )
    }

    /// Drops runs of parts, long ones first, until no single part can go.
    fn thin<T: Clone>(&mut self, pointer: &str, mut parts: Vec<T>, join: impl Fn(&[T]) -> Value) -> Vec<T> {
        let mut run = parts.len();
        while run > 0 {
            let (mut start, before) = (0, parts.len());
            while start < parts.len() {
                let rest = [&parts[..start], &parts[(start + run).min(parts.len())..]].concat();
                if self.attempt(pointer, join(&rest)) {
                    parts = rest;
                } else {
                    // Short runs slide, so that a pair of braces is found wherever it stands.
                    start += if run <= 3 { 1 } else { run };
                }
            }
            run = match run {
                1 if parts.len() < before => 3,
                ..=4 => run - 1,
                _ => run.div_ceil(2),
            };
        }
        parts
    }

    /// Keeps the replacement if the test still holds.
    fn attempt(&mut self, pointer: &str, replacement: Value) -> bool {
        let swap =
            |root: &mut Value, value| root.pointer_mut(pointer).map(|place| std::mem::replace(place, value));
        let Some(original) = swap(self.root, replacement) else { return false };
        let holds = (self.holds)(self.root);
        if !holds {
            swap(self.root, original);
        }
        holds
    }
}
