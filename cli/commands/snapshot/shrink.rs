//! Cuts a value down to the little that still passes a test.

use serde_json::Value;

/// Stands in for a word that must be there, but whose text does not matter.
const PLACEHOLDER: &str = "x";

/// Removes every field, element, line and word that `holds` can do without. `holds` must be true at first.
pub(super) fn shrink(value: &mut Value, holds: &dyn Fn(&Value) -> bool) {
    Shrinker { root: value, holds }.visit("");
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
        let text = self.thin(pointer, text.split_inclusive('\n').collect(), join).concat();
        let mut pieces = self.thin(pointer, pieces(&text), join);
        for index in 0..pieces.len() {
            let piece = std::mem::replace(&mut pieces[index], PLACEHOLDER);
            if piece.starts_with(is_separator) || !self.attempt(pointer, join(&pieces)) {
                pieces[index] = piece;
            }
        }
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

fn is_separator(character: char) -> bool {
    character.is_whitespace() || "=:,;\"'{}[]".contains(character)
}

/// Words, and the separators between them one by one.
fn pieces(text: &str) -> Vec<&str> {
    let halves = text.split_inclusive(is_separator).flat_map(|piece| {
        let word = piece.trim_end_matches(is_separator);
        [word, &piece[word.len()..]]
    });
    halves.filter(|piece| !piece.is_empty()).collect()
}
