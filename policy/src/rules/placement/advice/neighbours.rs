//! Required pod affinity that nothing meets.

use std::collections::BTreeSet;

use placegate_k8s::{PodAffinityTerm, Selector, Truth};
use placegate_model::objects::Node;
use placegate_model::{Kind, Runs};

use super::others::{Other, among};
use super::rivals::needs_one_each;
use crate::facts::Work;
use crate::findings::{Code, Finding, counted};
use crate::pods::Pods;
use crate::pods::own_terms::as_written;
use crate::rules::case::Case;
use crate::scheduler::{State, is_inventory_open};

const FIELD: &str = "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
const QUESTION: &str = "whether its pod affinity can be met";

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (context, pods, view) = (case.context, case.pods, case.context.view);
    let terms = &pods.pod.spec.affinity.pod.required;
    // One pod must meet all the terms, so the first tells where to look.
    let first = terms.first().filter(|_| !case.demand().skips_scheduler())?;
    let selectors: Vec<Selector> =
        terms.iter().map(|term| pods.selector_for_others(term)).collect::<Option<_>>()?;
    let covers = |namespace: &str| {
        terms.iter().all(|term| context.term_covers(term, pods.namespace(), namespace) != Truth::No)
    };
    let is_sought = |own: Pods| selectors.iter().all(|selector| own.may_be_sought_by(selector));
    if covers(pods.namespace())
        && (is_sought(pods) || Pods::each_of(pods.workload, pods.author).any(is_sought))
    {
        return None;
    }
    if first.namespace_selector.is_some() {
        view.not_checked(format!("{QUESTION}, since that has a namespaceSelector"));
        return None;
    }
    let (mut others, mut nodes, state) = (Vec::new(), Vec::new(), State::running(view));
    let own = first.namespaces.is_empty().then(|| pods.namespace());
    for namespace in
        first.namespaces.iter().map(String::as_str).chain(own).filter(|namespace| covers(namespace))
    {
        let workloads = view.workloads_near(namespace, &as_written(&selectors[0]));
        let residents =
            state.selected(namespace, &selectors[0], || view.can_afford(Work::Advice, 1, QUESTION))?;
        view.can_afford(Work::Advice, 2 * workloads.len(), QUESTION).then_some(())?;
        others.extend(among(case, workloads).into_iter().filter(|other| is_sought(other.pods())));
        let matching = residents
            .iter()
            .filter(|other| selectors.iter().all(|selector| selector.matches(&other.pod.labels)));
        nodes.extend(matching.filter_map(|other| view.known_nodes().named(other.node)));
    }
    let wanted = selectors.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
    let (message, help) = match others.first() {
        None if nodes.is_empty() => case.minds_a_missing(Kind::Deployment).then(|| {
            (
                format!("its required pod affinity asks for pods with {wanted}, and no known pod or workload has those labels"),
                "Correct the term's labelSelector or namespaces, or apply the workload that it must join.",
            )
        })?,
        Some(other) if nodes.is_empty() && !others.iter().any(Other::is_running) => (pods.count > 0 && pods.workload.parked().is_none()).then(|| {
            (
                format!("its required pod affinity asks for {}, which has no pods", other.title(case)),
                "Start that workload, or make the affinity a preference.",
            )
        })?,
        _ if can_join(case, terms, &others, &nodes) => (
            too_few_companions(case, terms, &others, nodes.len())?,
            "Run as many of those pods as of these, or let these share a node or zone.",
        ),
        other => {
            let title = other.map_or_else(|| format!("the pods with {wanted}"), |Other { workload, .. }| {
                context.mention(&workload.namespace, "workload", workload.title())
            });
            (
                format!("its required pod affinity asks for {title}, but no eligible node shares a {} with theirs", first.topology_key),
                "Select nodes that both can use, or choose a wider topologyKey.",
            )
        }
    };
    Some(Finding::new(Code::NeighbourConflict, pods.pod_path(FIELD), message, help))
}

/// Whether an eligible node may share each term's domain with a node that the sought pods run on, or could.
fn can_join(case: &Case, terms: &[PodAffinityTerm], others: &[Other], running_on: &[&Node]) -> bool {
    let (context, demand) = (case.context, case.demand());
    let shares_a_node =
        |other: &Other| other.with_demand(context, |theirs| demand.has_node_for(&theirs.constraints));
    if is_inventory_open(context) || others.iter().any(shares_a_node) {
        return true;
    }
    let steps = context.view.known_nodes().len() * (others.len() + 1);
    if !context.policy.pools.is_empty() || !context.view.can_afford(Work::Advice, steps, QUESTION) {
        return true;
    }
    let domains = |node: &Node| -> Vec<_> {
        terms.iter().map(|term| node.labels.value(&term.topology_key).map(str::to_owned)).collect()
    };
    let mut theirs: BTreeSet<_> = running_on.iter().map(|node| domains(node)).collect();
    for other in others {
        other.with_demand(context, |demand| theirs.extend(demand.eligible().map(domains)));
    }
    // With several keys, each can be met by a different pod.
    let is_met =
        |own: Vec<_>| (0..terms.len()).all(|index| theirs.iter().any(|other| other[index] == own[index]));
    demand.eligible().map(domains).any(is_met)
}

/// Pods that must each join a companion, and keep apart over the same key, need a companion each.
fn too_few_companions(
    case: &Case,
    terms: &[PodAffinityTerm],
    others: &[Other],
    running: usize,
) -> Option<String> {
    let term = terms.iter().find(|term| needs_one_each(case.demand(), &term.topology_key))?;
    let mut planned = 0_usize;
    for other in others {
        if other.set.runs == Runs::OnEachNode || other.set.maximum.is_some() {
            return None;
        }
        let ceilings =
            case.context.view.autoscalers_of(other.workload).into_iter().map(|scaler| scaler.max_replicas);
        planned += ceilings.fold(other.set.count, u32::max) as usize;
    }
    let (most, wanted) = (planned.max(running), case.wanted());
    (most < wanted as usize && case.minds_a_missing(Kind::Deployment)).then(|| {
        let (key, sought) = (&term.topology_key, counted(most, "pod"));
        format!("its {wanted} pods keep apart over {key}, and each must join another pod there, but its affinity selects only {sought}")
    })
}
