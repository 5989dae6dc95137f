//! The nodes that an autoscaler may make.

use std::collections::BTreeMap;

use placegate_k8s::{FieldError, Labels, Operator, Requirement, Resources, Selector, Taint, read_at};
use serde::Deserialize;
use serde_json::Value;

use crate::object::Object;

/// The label by which a pod asks for a ComputeClass.
pub const COMPUTE_CLASS_LABEL: &str = "cloud.google.com/compute-class";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeTemplate {
    /// What the labels of each node meet.
    pub requirements: Vec<Requirement>,
    /// Those that last.
    pub taints: Vec<Taint>,
    /// The most that all its nodes may have together.
    pub limits: Resources,
}

/// `None` in a snapshot of release 0.1, which kept only the name.
#[derive(Clone, Debug, PartialEq)]
pub struct KarpenterNodePool(pub Option<NodeTemplate>);

/// `None` for a class that only picks among node pools which were made by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct ComputeClass(pub Option<NodeTemplate>);

impl Object for KarpenterNodePool {
    const KEPT: &str =
        "spec.template.metadata.labels spec.template.spec.requirements spec.template.spec.taints spec.limits";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let mut requirements: Vec<Requirement> = read_at(object, "spec.template.spec.requirements")?;
        requirements.extend(Selector::of_labels(&read_at(object, "spec.template.metadata.labels")?).0);
        let name: String = read_at(object, "metadata.name")?;
        requirements.push(Requirement::new("karpenter.sh/nodepool", Operator::In, &name));
        let mut taints: Vec<Taint> = read_at(object, "spec.template.spec.taints")?;
        taints.retain(Taint::blocks_scheduling);
        let template = NodeTemplate { requirements, taints, limits: read_at(object, "spec.limits")? };
        Ok(Some(Self(object["spec"]["template"].is_object().then_some(template))))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
struct Marks {
    node_labels: Labels,
    taints: Vec<Taint>,
}

impl Object for ComputeClass {
    const KEPT: &str = "spec.nodePoolAutoCreation.enabled spec.autopilot.enabled spec.nodePoolConfig.nodeLabels \
        spec.nodePoolConfig.taints spec.priorities.nodeLabels";

    fn read(object: &Value) -> Result<Option<Self>, FieldError> {
        let Marks { node_labels, mut taints } = read_at(object, "spec.nodePoolConfig")?;
        taints.retain(Taint::blocks_scheduling);
        let priorities: Vec<Marks> = read_at(object, "spec.priorities")?;
        let name: String = read_at(object, "metadata.name")?;
        let mut values = BTreeMap::from([(COMPUTE_CLASS_LABEL, vec![name.as_str()])]);
        for (key, value) in
            priorities.iter().flat_map(|priority| priority.node_labels.iter()).chain(node_labels.iter())
        {
            values.entry(key).or_default().push(value);
        }
        let one_of = |(key, values): (&str, Vec<&str>)| Requirement::of(key, Operator::In, values);
        let template = NodeTemplate {
            requirements: values.into_iter().map(one_of).collect(),
            taints,
            ..NodeTemplate::default()
        };
        let makes_nodes =
            ["nodePoolAutoCreation", "autopilot"].iter().any(|way| object["spec"][way]["enabled"] == true);
        Ok(Some(Self(makes_nodes.then_some(template))))
    }
}
