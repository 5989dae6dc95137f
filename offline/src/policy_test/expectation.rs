//! The first document of a test, and how a judgement differs from it.

use std::sync::Arc;

use placegate_policy::Finding;
use placegate_yaml::Node;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use similar::TextDiff;

use crate::input::{Fault, Source};
use crate::judge::Judgement;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    #[serde(deserialize_with = "null_as_default")]
    pub(super) expect: Expectation,
    #[serde(rename = "as")]
    pub(super) user: Option<String>,
    #[serde(default, rename = "asGroups")]
    pub(super) groups: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of expectations")]
pub(super) struct Expectation {
    findings: Vec<ExpectedFinding>,
    allowed: Option<bool>,
    not_checked: Vec<String>,
    object: Option<Value>,
    pod: Option<Value>,
    eligible_nodes: Option<Vec<String>>,
    /// Null is an expectation too: that the pod reaches no queue.
    #[serde(deserialize_with = "present")]
    queue: Option<Value>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a finding such as {code: E_PARKED}")]
struct ExpectedFinding {
    code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    says: Option<String>,
}

fn null_as_default<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Expectation, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Header {
    pub(super) fn read(source: &Arc<Source>, document: Node<'_>) -> Result<Self, Fault> {
        serde_path_to_error::deserialize(document.to_value())
            .map_err(|error| Fault::at(source, document.locate(&error.path().to_string()), error.to_string()))
    }
}

impl Expectation {
    /// The lines of a diff from what is expected to what was got; `None` when they agree.
    pub(super) fn diff(&self, judgement: &Judgement) -> Option<Vec<String>> {
        let Judgement { verdict, object, explanations } = judgement;
        let (mut expected, mut got) = (Map::new(), Map::new());
        let mut compare = |key: &str, wanted: Value, found: Value| {
            if wanted != found {
                expected.insert(key.to_owned(), wanted);
                got.insert(key.to_owned(), found);
            }
        };
        compare("findings", json!(self.findings), self.align(&verdict.findings));
        let implied = !self.findings.iter().any(|finding| finding.code.starts_with("E_"));
        compare("allowed", self.allowed.unwrap_or(implied).into(), verdict.allowed().into());
        let is_gap = |rule: &&String| verdict.not_checked.iter().any(|gap| gap.rule == *rule);
        compare(
            "notChecked",
            json!(self.not_checked),
            self.not_checked.iter().filter(is_gap).cloned().collect(),
        );
        let explanation = explanations.first().cloned().unwrap_or_default();
        for (key, wanted, whole) in [("object", &self.object, object), ("pod", &self.pod, &explanation.pod)] {
            let Some(wanted) = wanted else { continue };
            compare(key, wanted.clone(), part_like(wanted, whole));
        }
        if let Some(mut wanted) = self.eligible_nodes.clone() {
            wanted.sort();
            compare("eligibleNodes", wanted.into(), explanation.eligible_nodes().collect());
        }
        if let Some(wanted) = &self.queue {
            compare("queue", wanted.clone(), json!(explanation.queue));
        }
        (!expected.is_empty()).then(|| unified(&expected.into(), &got.into()))
    }

    /// The findings, with each that was expected spelled and placed as in the expectation.
    fn align(&self, findings: &[Finding]) -> Value {
        let mut left: Vec<_> = findings.iter().collect();
        // The most exacting choose first, so that a bare code does not take another's match.
        let mut order: Vec<_> = self.findings.iter().enumerate().collect();
        order.sort_by_key(|(_, wanted)| (wanted.says.is_none(), wanted.path.is_none()));
        order.retain(|(_, wanted)| {
            left.iter().position(|found| wanted.matches(found)).map(|at| left.remove(at)).is_some()
        });
        order.sort_by_key(|(index, _)| *index);
        let unexpected =
            left.iter().map(|found| json!({"code": found.code, "path": found.path, "says": found.message}));
        order.iter().map(|(_, wanted)| json!(wanted)).chain(unexpected).collect()
    }
}

impl ExpectedFinding {
    fn matches(&self, finding: &Finding) -> bool {
        self.code == finding.code.as_str()
            && self.path.as_ref().is_none_or(|path| *path == finding.path)
            && self.says.as_ref().is_none_or(|words| finding.to_string().contains(words))
    }
}

/// The fields of `whole` that `pattern` names, with null for those that it lacks.
fn part_like(pattern: &Value, whole: &Value) -> Value {
    match (pattern, whole) {
        (Value::Object(fields), Value::Object(_) | Value::Null) => {
            fields.iter().map(|(key, inner)| (key.clone(), part_like(inner, &whole[key]))).collect()
        }
        (Value::Array(patterns), Value::Array(items)) => items
            .iter()
            .enumerate()
            .map(|(index, item)| part_like(patterns.get(index).unwrap_or(item), item))
            .collect(),
        _ => whole.clone(),
    }
}

fn unified(expected: &Value, got: &Value) -> Vec<String> {
    let (expected, got) = (placegate_yaml::to_string(expected), placegate_yaml::to_string(got));
    let diff = TextDiff::from_lines(&expected, &got);
    let changes =
        diff.iter_all_changes().map(|change| format!("{} {}", change.tag(), change.value().trim_end()));
    ["--- expected".to_owned(), "+++ got".to_owned()].into_iter().chain(changes).collect()
}
