//! `match`: which workloads an entry of the policy is about.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatch;

use placegate_k8s::{Labels, Operator, Requirement, Selector};

/// The workloads that this entry is about: all the given fields must hold. Absent, it matches everything.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a match")]
pub(crate) struct Match {
    /// Namespaces (globs).
    pub(crate) namespaces: Option<Globs>,
    /// Names (globs) of the workload that the author wrote; they cover its pods too.
    pub(crate) names: Option<Globs>,
    /// Kinds of the workload that the author wrote.
    pub(crate) kinds: Option<Vec<String>>,
    /// Selects by the pod's labels.
    #[schemars(with = "Option<WrittenSelector>")]
    pub(crate) pod_selector: Option<StrictSelector>,
    /// Selects by the namespace's labels.
    #[schemars(with = "Option<WrittenSelector>")]
    pub(crate) namespace_selector: Option<StrictSelector>,
}

impl Match {
    /// Whether it asks nothing of a workload but its namespace.
    pub(crate) fn is_of_whole_namespaces(&self) -> bool {
        self.names.is_none() && self.kinds.is_none() && self.pod_selector.is_none()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.is_of_whole_namespaces() && self.namespaces.is_none() && self.namespace_selector.is_none()
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "Vec<String>")]
pub(crate) struct Globs(#[schemars(with = "Vec<String>")] Vec<WildMatch>);

impl From<Vec<String>> for Globs {
    fn from(patterns: Vec<String>) -> Self {
        Self(patterns.iter().map(|pattern| WildMatch::new(pattern)).collect())
    }
}

impl Globs {
    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.iter().any(|glob| glob.matches(text))
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(WildMatch::pattern)
    }

    /// The names, unless some are patterns.
    pub(crate) fn literals(&self) -> Option<Vec<String>> {
        self.0.iter().map(|glob| Some(glob.pattern()).filter(|name| !name.contains(['*', '?']))).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// In a policy a misspelt `matchLabels` must be an error: it would select everything.
#[derive(Debug, Deserialize)]
#[serde(from = "WrittenSelector")]
pub(crate) struct StrictSelector(pub(crate) Selector);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a label selector")]
struct WrittenSelector {
    #[schemars(with = "BTreeMap<String, String>")]
    match_labels: Labels,
    #[schemars(with = "Vec<WrittenRequirement>")]
    match_expressions: Vec<StrictRequirement>,
}

impl From<WrittenSelector> for StrictSelector {
    fn from(written: WrittenSelector) -> Self {
        let mut selector = Selector::of_labels(&written.match_labels);
        selector.0.extend(written.match_expressions.into_iter().map(|strict| strict.0));
        Self(selector)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "WrittenRequirement")]
struct StrictRequirement(Requirement);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a requirement with key, operator and values")]
struct WrittenRequirement {
    key: String,
    operator: LabelOperator,
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
enum LabelOperator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl TryFrom<WrittenRequirement> for StrictRequirement {
    type Error = &'static str;

    fn try_from(
        WrittenRequirement { key, operator, values }: WrittenRequirement,
    ) -> Result<Self, Self::Error> {
        let operator = match (operator, values.is_empty()) {
            (LabelOperator::In, false) => Operator::In,
            (LabelOperator::NotIn, false) => Operator::NotIn,
            (LabelOperator::Exists, true) => Operator::Exists,
            (LabelOperator::DoesNotExist, true) => Operator::DoesNotExist,
            (_, true) => return Err("In and NotIn need at least one value"),
            (_, false) => return Err("Exists and DoesNotExist take no values"),
        };
        Ok(Self(Requirement::of(&key, operator, values)))
    }
}
