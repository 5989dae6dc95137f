//! ResourceQuotas. What is used of them changes with every pod, and is left out.

use placegate_k8s::{FieldError, Operator, Requirement, Resources, read_at};
use serde::Deserialize;
use serde_json::Value;

use crate::object::Object;

#[derive(Debug, PartialEq)]
pub struct ResourceQuota {
    pub hard: Resources,
    /// What a pod must meet to count. Each key is the name of a scope, such as `PriorityClass`.
    pub scopes: Vec<Requirement>,
}

#[derive(Deserialize)]
#[serde(expecting = "a scope with scopeName and operator")]
struct Scope {
    #[serde(rename = "scopeName")]
    name: String,
    operator: Operator,
    #[serde(default)]
    values: Vec<String>,
}

impl Object for ResourceQuota {
    const KEPT: &str = "spec.hard spec.scopes spec.scopeSelector";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let named: Vec<String> = read_at(object, "spec.scopes")?;
        let selected: Vec<Scope> = read_at(object, "spec.scopeSelector.matchExpressions")?;
        let requirement = |Scope { name, operator, values }| Requirement::of(&name, operator, values);
        let scopes =
            named.iter().map(|name| Requirement::exists(name)).chain(selected.into_iter().map(requirement));
        Ok(Some(Self { hard: read_at(object, "spec.hard")?, scopes: scopes.collect() }))
    }
}
