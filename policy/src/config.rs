//! The policy: read once, checked whole, and then immutable.

mod matcher;
mod names;
mod schema;
mod spec;
mod validate;
mod values;
mod workload_kinds;
mod yunikorn;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub(crate) use matcher::{Globs, Match};
pub(crate) use names::NAME;
use names::{API_VERSION, KIND};
pub use schema::{custom_resource_definition, json_schema};
pub(crate) use spec::{Dataset, Exception, Inventory, Override, Pin, PriorityEntry, Spec};
pub(crate) use yunikorn::{Member, Yunikorn};

use crate::digest::short_digest;
use crate::findings::{Mode, RuleName};
use placegate_k8s::{FieldError, read, without_nulls};
use placegate_model::Kinds;
use placegate_model::objects::Node;

/// A valid SchedulingPolicy. The default is what holds when there is none.
#[derive(Debug)]
pub struct Policy {
    pub(crate) spec: Spec,
    /// The node pools, each as one node that stands for many.
    pub(crate) pools: Vec<Node>,
    kinds: Kinds,
    /// As JSON text, since it is seldom read, and is many times as large once decoded.
    written: String,
    digest: String,
    lacks_spec: bool,
}

/// Why the text of a policy was not taken.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct PolicyError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// What is wrong, after the field's path where there is one.
    pub cause: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a SchedulingPolicy")]
struct Document {
    api_version: String,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    #[serde(default, rename = "metadata")]
    _metadata: IgnoredAny,
    #[serde(default, rename = "spec")]
    _spec: IgnoredAny,
    #[serde(default, rename = "status")]
    _status: IgnoredAny,
}

impl Policy {
    /// What is wrong when the gate holds a policy, and the cluster no longer does.
    pub const GONE: &str = "the SchedulingPolicy has been deleted; apply it again, or one with `spec: {mode: enforce}` for the built-in policy";
    /// What is wrong with a policy that [lacks its spec](Self::lacks_spec).
    pub const NO_SPEC: &str =
        "it is empty, as in a file that was cut short; for the built-in policy write `spec: {mode: enforce}`";

    /// Reads the bytes of a policy file, which holds one YAML or JSON document.
    ///
    /// # Errors
    /// The first fault, with its position.
    pub fn parse(bytes: &[u8]) -> Result<Self, PolicyError> {
        let at = |position: placegate_yaml::Position, cause| PolicyError {
            line: position.line,
            column: position.column,
            cause,
        };
        let documents = placegate_yaml::decode(bytes)
            .and_then(|text| placegate_yaml::read(&text))
            .map_err(|error| at(error.position, error.cause))?;
        match documents.as_slice() {
            [] => Err(PolicyError { line: 1, column: 1, cause: format!("the file holds no {KIND}") }),
            [document] => Self::from_object(&document.value).map_err(|faults| {
                let causes: Vec<_> = faults.iter().map(ToString::to_string).collect();
                at(document.locate(faults.first().map_or("", |fault| &fault.path)), causes.join("; "))
            }),
            [_, second, ..] => {
                Err(at(second.locate(""), "a policy file holds one document, and this is a second".into()))
            }
        }
    }

    /// Reads a SchedulingPolicy object.
    ///
    /// # Errors
    /// Every fault that was found, each with its field path.
    pub fn from_object(object: &Value) -> Result<Self, Vec<FieldError>> {
        let fault = |path, expected| vec![FieldError::new(path, format!("expected {expected}"))];
        if object["kind"] != KIND {
            return Err(fault("kind", KIND));
        }
        let document: Document = read(object, "").map_err(|fault| vec![fault])?;
        if document.api_version != API_VERSION {
            return Err(fault("apiVersion", API_VERSION));
        }
        Self::from_spec(&object["spec"])
    }

    /// Reads a SchedulingPolicy object that takes the place of `earlier`.
    ///
    /// # Errors
    /// Also when it has no spec, as after its file was cut short, and would so undo all that `earlier` says.
    pub fn succeeding(earlier: Option<&Self>, object: &Value) -> Result<Self, Vec<FieldError>> {
        let policy = Self::from_object(object)?;
        if policy.lacks_spec && earlier.is_some_and(|earlier| !earlier.is_built_in()) {
            return Err(vec![FieldError::new("spec", Self::NO_SPEC)]);
        }
        Ok(policy)
    }

    /// The last valid policy, as the status of a stored SchedulingPolicy records it.
    pub fn last_good(stored: &Value) -> Option<Self> {
        Self::from_spec(stored.pointer("/status/lastGood")?).ok()
    }

    /// Reads the `spec` of a SchedulingPolicy.
    ///
    /// # Errors
    /// Every fault that was found, each with its field path.
    pub fn from_spec(spec: &Value) -> Result<Self, Vec<FieldError>> {
        let (mut written, lacks_spec) = (without_nulls(spec), spec.is_null());
        // A bare `yunikorn:` is null, and yet says that YuniKorn schedules.
        if spec.get("yunikorn").is_some_and(Value::is_null) {
            written["yunikorn"] = json!({});
        }
        let spec: Spec = read(&written, "spec").map_err(|fault| vec![fault])?;
        let faults = validate::faults(&spec);
        if faults.is_empty() { Ok(Self { lacks_spec, ..Self::new(spec, &written) }) } else { Err(faults) }
    }

    fn new(spec: Spec, written: &Value) -> Self {
        let pools =
            spec.placement.node_pools.iter().filter(|pool| pool.max_nodes != Some(0)).map(|pool| Node {
                name: pool.name.clone(),
                labels: pool.labels.clone(),
                taints: pool.taints.iter().filter_map(spec::PoolTaint::blocking).collect(),
                allocatable: pool.allocatable.clone(),
                pool_size: Some(pool.max_nodes.unwrap_or(u32::MAX)),
                ..Node::default()
            });
        let written = written.to_string();
        let digest = short_digest(&written);
        Self { pools: pools.collect(), kinds: spec.kinds(), spec, written, digest, lacks_spec: false }
    }

    /// The built-in policy in warn mode.
    pub fn only_warning() -> Self {
        Self::new(Spec { mode: Mode::Warn, ..Spec::default() }, &json!({"mode": "warn"}))
    }

    /// The built-in kinds, and those that this policy declares.
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Identifies the content of the spec, whatever its layout or comments.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Where YuniKorn runs, if the policy has a section for it.
    pub fn yunikorn_namespace(&self) -> Option<&str> {
        Some(&self.spec.yunikorn.as_ref()?.namespace)
    }

    /// The spec as its author wrote it.
    pub fn written_spec(&self) -> Value {
        serde_json::from_str(&self.written).unwrap_or_default()
    }

    /// Whether its document had no `spec` at all.
    pub fn lacks_spec(&self) -> bool {
        self.lacks_spec
    }

    /// Whether it says nothing, so that all is as by default.
    pub fn is_built_in(&self) -> bool {
        self.written == "{}"
    }

    /// Whether this object is a SchedulingPolicy, valid or not.
    pub fn is_policy(object: &Value) -> bool {
        object["kind"] == KIND && object["apiVersion"] == API_VERSION
    }

    /// How a rule runs where no override matches; `None` when it is off.
    pub(crate) fn mode(&self, rule: RuleName) -> Option<Mode> {
        self.mode_under(None, rule)
    }

    pub(crate) fn mode_under(&self, entry: Option<&Override>, rule: RuleName) -> Option<Mode> {
        let has_what_it_needs = match rule {
            RuleName::Queue => self.spec.yunikorn.is_some(),
            RuleName::Priority => {
                !self.spec.priority.is_empty()
                    || self.spec.yunikorn.as_ref().is_some_and(|section| !section.members.is_empty())
            }
            _ => true,
        };
        let by_default = match rule {
            RuleName::SoftPlacement => None,
            // Its owner asks for it. Under a milder mode, the next apply would start the workload.
            RuleName::Parked => Some(Mode::Enforce),
            _ => Some(entry.and_then(|entry| entry.mode).unwrap_or(self.spec.mode)),
        };
        let key = values::RuleKey(rule);
        entry
            .and_then(|entry| entry.rules.get(&key))
            .or_else(|| self.spec.rules.get(&key))
            .map_or(by_default, |mode| mode.0)
            .filter(|_| has_what_it_needs)
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(Spec::default(), &json!({}))
    }
}
