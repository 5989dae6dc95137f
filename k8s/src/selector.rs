//! Label selectors, and the little logic needed to compare two of them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::labels::Labels;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
    /// One from a later Kubernetes. It is taken to hold, since nothing is proven against it.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(expecting = "a requirement with key, operator and values")]
pub struct Requirement {
    pub key: SmolStr,
    pub operator: Operator,
    #[serde(default, skip_serializing_if = "SmallVec::is_empty")]
    pub values: SmallVec<[SmolStr; 1]>,
}

impl Requirement {
    pub fn new(key: &str, operator: Operator, value: &str) -> Self {
        Self { key: key.into(), operator, values: [value.into()].into() }
    }

    pub fn of(key: &str, operator: Operator, values: impl IntoIterator<Item: Into<SmolStr>>) -> Self {
        Self { key: key.into(), operator, values: values.into_iter().map(Into::into).collect() }
    }

    pub fn exists(key: &str) -> Self {
        Self { key: key.into(), operator: Operator::Exists, values: SmallVec::new() }
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.admits(labels.value(&self.key))
    }

    /// Whether the key may have this value, or be absent.
    pub fn admits(&self, value: Option<&str>) -> bool {
        let listed = || value.is_some_and(|value| self.values.iter().any(|known| known == value));
        let ordering = || Some(value?.parse::<i64>().ok()?.cmp(&self.bound()?));
        match self.operator {
            Operator::In => listed(),
            Operator::NotIn => !listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => ordering().is_some_and(std::cmp::Ordering::is_gt),
            Operator::Lt => ordering().is_some_and(std::cmp::Ordering::is_lt),
            Operator::Unknown => true,
        }
    }

    fn bound(&self) -> Option<i64> {
        match self.values.as_slice() {
            [only] => only.parse().ok(),
            _ => None,
        }
    }

    /// The exact opposite, for the operators that a label selector may use.
    pub fn negated(&self) -> Self {
        let operator = match self.operator {
            Operator::In => Operator::NotIn,
            Operator::NotIn => Operator::In,
            Operator::Exists => Operator::DoesNotExist,
            Operator::DoesNotExist => Operator::Exists,
            Operator::Gt | Operator::Lt | Operator::Unknown => Operator::Unknown,
        };
        Self { operator, ..self.clone() }
    }

    /// Whether some set of labels meets all the requirements.
    pub fn can_all_hold(requirements: &[&Self]) -> bool {
        let mut sorted = requirements.to_vec();
        sorted.sort_by_key(|requirement| &requirement.key);
        sorted.chunk_by(|left, right| left.key == right.key).all(Self::can_hold_on_one_key)
    }

    fn can_hold_on_one_key(on_one_key: &[&Self]) -> bool {
        let holds = |value: Option<&str>| on_one_key.iter().all(|requirement| requirement.admits(value));
        let with = |operator| on_one_key.iter().filter(move |requirement| requirement.operator == operator);
        if let Some(listing) = with(Operator::In).next() {
            return listing.values.iter().any(|value| holds(Some(value)));
        }
        if with(Operator::DoesNotExist).next().is_some() {
            return holds(None);
        }
        let above = with(Operator::Gt).filter_map(|requirement| requirement.bound()).max();
        let below = with(Operator::Lt).filter_map(|requirement| requirement.bound()).min();
        above.zip(below).is_none_or(|(above, below)| above.saturating_add(1) < below)
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(","));
        match (self.operator, self.values.len()) {
            (Operator::In, 1) => write!(formatter, "{key}={values}"),
            (Operator::NotIn, 1) => write!(formatter, "{key}!={values}"),
            (Operator::In, _) => write!(formatter, "{key} in ({values})"),
            (Operator::NotIn, _) => write!(formatter, "{key} notin ({values})"),
            (Operator::Exists | Operator::Unknown, _) => write!(formatter, "{key}"),
            (Operator::DoesNotExist, _) => write!(formatter, "!{key}"),
            (Operator::Gt, _) => write!(formatter, "{key}>{values}"),
            (Operator::Lt, _) => write!(formatter, "{key}<{values}"),
        }
    }
}

/// A label selector as one list of requirements. With none it selects everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Selector(pub Vec<Requirement>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a label selector")]
struct Written {
    #[serde(skip_serializing_if = "Labels::is_empty")]
    match_labels: Labels,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    match_expressions: Vec<Requirement>,
}

impl From<Written> for Selector {
    fn from(written: Written) -> Self {
        let mut selector = Self::of_labels(&written.match_labels);
        selector.0.reserve_exact(written.match_expressions.len());
        selector.0.extend(written.match_expressions);
        selector
    }
}

impl From<Selector> for Written {
    fn from(selector: Selector) -> Self {
        let (mut labels, mut match_expressions) = (BTreeMap::new(), Vec::new());
        for requirement in &selector.0 {
            match (requirement.operator, requirement.values.as_slice()) {
                (Operator::In, [value]) if !labels.contains_key(&*requirement.key) => {
                    labels.insert(&*requirement.key, &**value);
                }
                _ => match_expressions.push(requirement.clone()),
            }
        }
        Self { match_labels: labels.into_iter().collect(), match_expressions }
    }
}

impl Selector {
    pub fn of_labels(labels: &Labels) -> Self {
        Self(labels.iter().map(|(key, value)| Requirement::new(key, Operator::In, value)).collect())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|requirement| requirement.matches(labels))
    }

    pub fn mentions(&self, key: &str) -> bool {
        self.0.iter().any(|requirement| requirement.key == key)
    }

    /// Whether everything that this selects also meets `other`.
    pub fn implies(&self, other: &Requirement) -> bool {
        let opposite = other.negated();
        let on_key: Vec<_> = self.0.iter().filter(|own| own.key == other.key).chain([&opposite]).collect();
        !Requirement::can_hold_on_one_key(&on_key)
    }
}

/// The form that `kubectl get -l` and the API's `labelSelector` take.
impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
    }
}
