//! A container's environment. ConfigMaps are asked for only when `env` does not settle a question.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Container;
use crate::{Data, Name, Phrase, Undecided, items, phrase, text};

/// All that substitution may add for one container, so that nested references cannot fill memory.
const EXPANSION_BYTES: usize = 1 << 20;

pub(crate) enum Variable {
    Set(String),
    /// The pod does not set it, though its image may.
    Unset,
    /// It is set, or may be, from something that cannot be read.
    Hidden,
}

/// A variable by name, for a program that takes its settings from names.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) source: Phrase,
}

pub(crate) struct Environment<'a> {
    pub(crate) container: &'a Container<'a>,
    declared: BTreeMap<&'a str, (usize, &'a Value)>,
    budget: Cell<usize>,
}

impl<'a> Environment<'a> {
    pub(crate) fn of(container: &'a Container<'a>) -> Self {
        let entries = items(&container.spec["env"]).iter().enumerate();
        let declared = entries.map(|(at, entry)| (text(&entry["name"]), (at, entry))).collect();
        Self { container, declared, budget: Cell::new(EXPANSION_BYTES) }
    }

    pub(crate) fn get(&self, name: &str) -> Variable {
        self.get_before(name, usize::MAX, 0)
    }

    /// A value that `env` itself spells out. Asking for it never reads a ConfigMap.
    pub(crate) fn literal(&self, name: &str) -> Option<&'a str> {
        self.declared.get(name).and_then(|(_, entry)| entry["value"].as_str())
    }

    /// Fills in `$(NAME)` as the kubelet does, which leaves alone what it cannot resolve.
    pub(crate) fn expand(&self, word: &str) -> String {
        self.expand_before(word, usize::MAX, 0)
    }

    /// Takes `value` out of the substitution budget, if it fits.
    pub(crate) fn afford(&self, value: &str) -> bool {
        let left = self.budget.get().checked_sub(value.len() + 16);
        self.budget.set(left.unwrap_or(0));
        left.is_some()
    }

    /// Every variable that can be seen, and the first source that may hide more starting with `prefix`.
    pub(crate) fn entries(&self, prefix: &str) -> (Vec<Entry>, Option<Undecided>) {
        let title = self.container.title();
        let declared = self.declared.iter().map(|(name, (_, entry))| Entry {
            name: (*name).to_owned(),
            source: phrase!("variable {} of {}", Phrase::name(Name::Own, entry), &title),
        });
        let mut entries: Vec<_> = declared.collect();
        let mut hidden = None;
        for source in items(&self.container.spec["envFrom"]) {
            let own = Phrase::name(Name::VariablePrefix, source);
            if !own.starts_with(prefix) && !prefix.starts_with(&*own) {
                continue;
            }
            match self.read(source) {
                Ok((name, data)) => entries.extend(data.keys().map(|key| Entry {
                    name: format!("{own}{key}"),
                    source: phrase!("variable {}{} from ConfigMap {}", &own, Phrase::key(key, data), &name),
                })),
                Err(reason) => hidden = hidden.or(Some(reason)),
            }
        }
        (entries, hidden)
    }

    fn read(&self, source: &'a Value) -> Result<(Phrase, &'a Data), Undecided> {
        let reference = &source["configMapRef"];
        let Some(name) = reference["name"].as_str() else {
            let secret = Phrase::name(Name::Own, &source["secretRef"]);
            return Err(Undecided(phrase!(
                "its environment comes from Secret {}, which is never read",
                secret
            )));
        };
        let data = self
            .container
            .objects
            .config_map(name)
            .ok_or_else(|| Undecided::unknown_config_map(reference))?;
        Ok((Phrase::name(Name::Own, reference), data))
    }

    /// An entry of `env` sees only the entries before it.
    fn get_before(&self, name: &str, end: usize, depth: usize) -> Variable {
        if depth > 8 || !self.afford(name) {
            return Variable::Hidden;
        }
        let Some((at, entry)) = self.declared.get(name).filter(|(at, _)| *at < end) else {
            return self.imported(name);
        };
        if entry["valueFrom"].is_null() {
            return Variable::Set(self.expand_before(text(&entry["value"]), *at, depth + 1));
        }
        let reference = &entry["valueFrom"]["configMapKeyRef"];
        let data = reference["name"].as_str().and_then(|name| self.container.objects.config_map(name));
        data.and_then(|data| data.get(text(&reference["key"])))
            .map_or(Variable::Hidden, |value| Variable::Set(text(value).to_owned()))
    }

    fn imported(&self, name: &str) -> Variable {
        for source in items(&self.container.spec["envFrom"]).iter().rev() {
            let Some(key) = name.strip_prefix(text(&source["prefix"])) else { continue };
            let data = source["configMapRef"]["name"]
                .as_str()
                .and_then(|name| self.container.objects.config_map(name));
            match data.map(|data| data.get(key)) {
                Some(Some(value)) => return Variable::Set(text(value).to_owned()),
                Some(None) => {}
                None => return Variable::Hidden,
            }
        }
        Variable::Unset
    }

    fn expand_before(&self, word: &str, end: usize, depth: usize) -> String {
        let mut expanded = String::new();
        let mut rest = word;
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            rest = after.strip_prefix('$').unwrap_or(after);
            let reference = after.strip_prefix('(').and_then(|inner| {
                let (name, tail) = inner.split_at(inner.find(|c| !is_name_character(c))?);
                let tail = tail.strip_prefix(')')?;
                Some((self.get_before(name, end, depth), tail))
            });
            match reference {
                Some((Variable::Set(value), tail)) if self.afford(&value) => {
                    expanded.push_str(&value);
                    rest = tail;
                }
                _ => expanded.push('$'),
            }
        }
        expanded + rest
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}
