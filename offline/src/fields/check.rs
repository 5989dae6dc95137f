//! Finds the fields of a manifest by a pattern, and collects what the API server would say of them.

use std::slice;

use placegate_k8s::items;
use placegate_k8s::path::{self, join};
use placegate_policy::{Finding, Kind};
use serde_json::Value;

use super::{MOST_FINDINGS, invalid, is_placeholder, template_path};

/// A field with its path. It is null if it is not there.
pub(super) type Field<'a> = (String, &'a Value);

pub(super) struct Check<'a> {
    pub(super) kind: Kind,
    pub(super) manifest: &'a Value,
    pub(super) findings: Vec<Finding>,
    template: Field<'a>,
    pod: Field<'a>,
    containers: Vec<Field<'a>>,
}

impl<'a> Check<'a> {
    pub(super) fn new(kind: Kind, manifest: &'a Value, findings: Vec<Finding>) -> Self {
        let template = (template_path(kind).to_owned(), path::get(manifest, template_path(kind)));
        let pod = (join(&template.0, "spec"), &template.1["spec"]);
        let containers = [below(&pod, "initContainers[]"), below(&pod, "containers[]")].concat();
        Self { kind, manifest, findings, template, pod, containers }
    }

    /// The fields at patterns that spaces set apart. `[]` stands for each element of a list. A pattern may start at
    /// `template`, at `pod` for its spec, or at `container` for each container.
    fn select(&self, patterns: &str, is_wanted: &dyn Fn(&Value) -> bool) -> Vec<Field<'a>> {
        let (mut found, object) = (Vec::new(), [(String::new(), self.manifest)]);
        for pattern in patterns.split_ascii_whitespace() {
            let (starts, pattern) = match first_step(pattern) {
                ("template", rest) => (slice::from_ref(&self.template), rest),
                ("pod", rest) => (slice::from_ref(&self.pod), rest),
                ("container", rest) => (&self.containers[..], rest),
                _ => (&object[..], pattern),
            };
            for (path, value) in starts {
                descend(value, pattern, &|| path.clone(), is_wanted, &mut found);
            }
        }
        found
    }

    pub(super) fn all(&self, patterns: &str) -> Vec<Field<'a>> {
        self.select(patterns, &|_| true)
    }

    /// Those that are there and written out, and of which `holds` is true.
    pub(super) fn given_and(&self, patterns: &str, holds: impl Fn(&Value) -> bool) -> Vec<Field<'a>> {
        self.select(patterns, &|value| !is_blank(value) && holds(value) && !is_placeholder(value))
    }

    pub(super) fn given(&self, patterns: &str) -> Vec<Field<'a>> {
        self.given_and(patterns, |_| true)
    }

    pub(super) fn is_full(&self) -> bool {
        self.findings.len() >= MOST_FINDINGS
    }

    pub(super) fn reject(&mut self, path: &str, cause: &str, help: impl Into<String>) {
        if !self.is_full() {
            let message = format!("the API server will reject {path}: {cause}");
            self.findings.push(invalid(path.to_owned(), message, help));
        }
    }

    /// Rejects each given field of which `is_wrong` holds.
    pub(super) fn forbid(
        &mut self,
        patterns: &str,
        is_wrong: impl Fn(&Value) -> bool,
        cause: &str,
        help: &str,
    ) {
        for (path, _) in self.given_and(patterns, is_wrong) {
            self.reject(&path, cause, help);
        }
    }
}

/// The fields at a pattern that starts at `field`.
pub(super) fn below<'a>((path, value): &Field<'a>, pattern: &str) -> Vec<Field<'a>> {
    let mut found = Vec::new();
    descend(value, pattern, &|| path.clone(), &|_| true, &mut found);
    found
}

fn first_step(pattern: &str) -> (&str, &str) {
    pattern.split_once('.').unwrap_or((pattern, ""))
}

/// Nearly every field passes, so a path is spelt out only for one that is wanted.
fn descend<'a>(
    value: &'a Value,
    pattern: &str,
    path: &dyn Fn() -> String,
    is_wanted: &dyn Fn(&Value) -> bool,
    found: &mut Vec<Field<'a>>,
) {
    if pattern.is_empty() || value.is_null() && !is_wanted(value) {
        return found.extend(is_wanted(value).then(|| (path(), value)));
    }
    let (step, rest) = first_step(pattern);
    let Some(list) = step.strip_suffix("[]") else {
        return descend(&value[step], rest, &|| join(&path(), step), is_wanted, found);
    };
    for (index, element) in items(&value[list]).enumerate() {
        descend(element, rest, &|| format!("{}[{index}]", join(&path(), list)), is_wanted, found);
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        other => other.is_null(),
    }
}
