//! Whether the nodes that Karpenter's NodePools and GKE's ComputeClasses describe could take a pod.

use placegate_k8s::{HOSTNAME_LABEL, NodeSelectorTerm, Operator, Requirement};
use placegate_model::objects::{COMPUTE_CLASS_LABEL, ComputeClass, KarpenterNodePool, NodeTemplate};

use super::constraint::{Constraint, Test};
use super::demand::Demand;
use crate::facts::Work;

/// Providers give every node labels under these domains, whether or not its pool lists them.
const PROVIDERS_DOMAINS: [&str; 8] = [
    "kubernetes.io",
    "k8s.io",
    "karpenter.sh",
    "k8s.aws",
    "amazonaws.com",
    "azure.com",
    "cloud.google.com",
    "gke.io",
];

pub(crate) enum Growth {
    /// Some pool's nodes suit the pod, as far as the pool says.
    Possible,
    /// What rules each pool out, such as `NodePool spot has the taint …`. Empty if no pool is described.
    RuledOut(Vec<String>),
}

/// For this many more pods than the nodes of today hold.
pub(crate) fn growth(demand: &Demand, pods: u32) -> Growth {
    let (view, mut reasons) = (demand.context.view, Vec::new());
    let is_selected = |name: &str| {
        let mut required = demand.constraints.iter().flat_map(Constraint::requirements);
        required
            .any(|label| label.key == COMPUTE_CLASS_LABEL && label.values.iter().any(|value| value == name))
    };
    let karpenters = view.each("").map(|(name, KarpenterNodePool(template))| ("NodePool", name, template));
    let classes = view.each("").map(|(name, ComputeClass(template))| ("ComputeClass", name, template));
    for (kind, name, template) in karpenters.chain(classes.filter(|(_, name, _)| is_selected(name))) {
        let Some(template) = template else { continue };
        if !view.can_afford(
            Work::Advice,
            demand.constraints.len() * template.requirements.len(),
            "which nodes may be added",
        ) {
            return Growth::RuledOut(Vec::new());
        }
        let Some(reason) = demand
            .constraints
            .iter()
            .find_map(|constraint| objection(demand, template, &constraint.test, pods))
        else {
            view.not_checked(format!(
                "whether {kind} {name} can get a machine of the size that the pod needs"
            ));
            return Growth::Possible;
        };
        reasons.push(format!("{kind} {name} {reason}"));
    }
    Growth::RuledOut(reasons)
}

/// In words that follow the pool's name.
fn objection(demand: &Demand, template: &NodeTemplate, test: &Test, pods: u32) -> Option<String> {
    let by_name =
        |name: &Requirement| (name.operator == Operator::In).then(|| "makes no node of that name".to_owned());
    match test {
        Test::Label(label) | Test::Os(label) => against_label(template, label),
        Test::Name(name) => by_name(name),
        Test::AnyOf(terms) => {
            let against = |term: &NodeSelectorTerm| {
                let by_label = term.match_expressions.iter().find_map(|label| against_label(template, label));
                by_label.or_else(|| term.match_fields.iter().find_map(by_name))
            };
            terms
                .iter()
                .filter(|term| !term.is_empty())
                .map(against)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .next()
        }
        Test::Taints(tolerance) => {
            // A node of today tells which tolerations this cloud adds.
            let node = demand.nodes.all().map(|group| group.node).max_by_key(|node| node.is_managed())?;
            let taint = template
                .taints
                .iter()
                .find(|taint| !taint.is_transient() && !tolerance.tolerates(taint, node))?;
            Some(format!("has the taint {taint}"))
        }
        Test::Resource(name, asked) => {
            let limit = template.limits.get(name).filter(|limit| **limit < asked.times(pods.into()))?;
            Some(format!("is limited to {} {name}", limit.spelled_for(name)))
        }
        Test::Feature(_) => None,
    }
}

fn against_label(template: &NodeTemplate, wanted: &Requirement) -> Option<String> {
    let own: Vec<_> = template.requirements.iter().filter(|own| own.key == wanted.key).collect();
    let Some(first) = own.first() else {
        let names_a_node = wanted.key == HOSTNAME_LABEL && wanted.operator == Operator::In;
        let may_hold = wanted.admits(None) || is_the_providers(&wanted.key) && !names_a_node;
        return (!may_hold).then(|| format!("gives no node the label {wanted}"));
    };
    (!Requirement::can_all_hold(&[&own[..], &[wanted]].concat())).then(|| format!("requires {first}"))
}

fn is_the_providers(key: &str) -> bool {
    let Some((domain, _)) = key.split_once('/') else { return false };
    let is_the_operators = domain.starts_with("node-role.")
        || domain.starts_with("node-restriction.")
        || key == COMPUTE_CLASS_LABEL;
    domain.starts_with("topology.")
        || !is_the_operators
            && PROVIDERS_DOMAINS.iter().any(|known| {
                domain.strip_suffix(known).is_some_and(|head| head.is_empty() || head.ends_with('.'))
            })
}
