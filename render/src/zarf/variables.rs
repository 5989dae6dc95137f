//! Zarf's `###ZARF_VAR_NAME###`, which it replaces in the text. To YAML, one with no quotes is a comment.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::context::{Context, documents};
use crate::kustomize::{self, Built};
use crate::object::{Field, Object, scalar};
use crate::omission::{Omission, Result};
use crate::repository::File;
use crate::repository::Place;

static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"###ZARF_(\w+)###").expect("the pattern is valid"));
/// What a mark with no known value is while the text is parsed.
static STAND_IN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"/~~ZARF_(\w+)~~/").expect("the pattern is valid"));

/// By their names in a mark, such as `VAR_DOMAIN`.
pub(super) struct Variables(BTreeMap<String, String>);

impl Variables {
    /// The constants and defaults of the packages of these components, the importing one last.
    pub(super) fn of(components: &[Field]) -> Self {
        let mut known = BTreeMap::new();
        for package in components.iter().map(|component| component.object.root()) {
            for (list, prefix, key) in [("constants", "CONST", "value"), ("variables", "VAR", "default")] {
                for entry in package.get(list).elements() {
                    let name = entry.get("name").text().unwrap_or_default();
                    let is_open = ["prompt", "sensitive"].iter().any(|flag| entry.value[flag] == true)
                        || entry.value["type"] == "file"
                        || is_set_by_an_action(&package, name);
                    known.insert(format!("{prefix}_{name}"), scalar(&entry.value[key]).filter(|_| !is_open));
                }
            }
        }
        Self(known.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }

    /// The value, or else the mark.
    pub(super) fn value_of(&self, context: &mut Context, name: &str, asker: &Field) -> String {
        self.0.get(name).cloned().unwrap_or_else(|| {
            context.omissions.push(unknown(name, asker.place()));
            format!("###ZARF_{name}###")
        })
    }

    pub(super) fn fill_file(&self, context: &mut Context, file: &Arc<File>) -> Result<Vec<Object>> {
        let place = |offset: usize| {
            let line = 1 + file.text[..offset].matches('\n').count();
            Place { file: file.clone(), position: placegate_yaml::Position { line, column: 1 } }
        };
        let text = self.fill(context, &file.text, place)?;
        // What is not known may be whole lines, without which the rest does not parse.
        let is_fault = !STAND_IN.is_match(&text);
        let read = documents(&Arc::new(File { path: file.path.clone(), text }));
        let mut objects = read.map_err(|failure| Omission { is_fault, ..failure })?;
        for object in &mut objects {
            restore(&mut object.value);
        }
        Ok(objects)
    }

    pub(super) fn fill_built(
        &self,
        context: &mut Context,
        Built { mut object, text }: Built,
    ) -> Result<Object> {
        let text = self.fill(context, &text, |_| object.locate(""))?;
        object.value = kustomize::parse(&text).map_err(|error| object.root().fault(error.cause))?.0;
        restore(&mut object.value);
        Ok(object)
    }

    fn fill(&self, context: &mut Context, text: &str, place: impl Fn(usize) -> Place) -> Result<String> {
        let mut left = BTreeMap::new();
        for mark in MARK.find_iter(text) {
            let name = mark.as_str().trim_matches('#').trim_start_matches("ZARF_");
            match self.0.get(name) {
                Some(value) => context
                    .allowance
                    .spend(value.len())
                    .map_err(|cause| Omission::fault(place(mark.start()), cause))?,
                None => _ = left.entry(name).or_insert(mark.start()),
            }
        }
        context.omissions.extend(left.into_iter().map(|(name, offset)| unknown(name, place(offset))));
        let value = |mark: &Captures| {
            self.0.get(&mark[1]).cloned().unwrap_or_else(|| format!("/~~ZARF_{}~~/", &mark[1]))
        };
        Ok(MARK.replace_all(text, value).into_owned())
    }
}

fn unknown(name: &str, place: Place) -> Omission {
    Omission::gap(place, format!("the variable ###ZARF_{name}### is set only when the package is deployed"))
}

fn is_set_by_an_action(field: &Field, name: &str) -> bool {
    field.get("setVariables").elements().any(|variable| variable.value["name"] == name)
        || field
            .elements()
            .chain(field.entries().map(|(_, entry)| entry))
            .any(|inner| is_set_by_an_action(&inner, name))
}

fn restore(value: &mut Value) {
    if let Ok(restored) = serde_json::from_str(&STAND_IN.replace_all(&value.to_string(), "###ZARF_${1}###")) {
        *value = restored;
    }
}
