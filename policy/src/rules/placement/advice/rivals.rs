//! Workloads that keep each other out, by anti-affinity or a host port, and do not all fit.

use std::collections::BTreeSet;

use placegate_k8s::{HOSTNAME_LABEL, Truth};
use placegate_model::objects::Namespace;
use placegate_model::{Lifetime, Runs, Tie};

use super::others::{Other, among, others_tied_by};
use crate::context::Context;
use crate::facts::Work;
use crate::findings::{Code, Finding, counted, first_few};
use crate::pods::Pods;
use crate::rules::case::Case;
use crate::scheduler::{Demand, Limit, Revisions, is_inventory_open};

const ANTI_AFFINITY: &str = "spec.affinity.podAntiAffinity";
const QUESTION: &str = "whether it fits beside the workloads that repel it";

/// Why two pods cannot share a value of `key`.
struct Clash {
    key: String,
    /// `host port 443`, or `anti-affinity`.
    cause: String,
    /// The field of the first pod to look at.
    field: String,
}

pub(super) fn judge(case: &Case) -> Option<Finding> {
    beside_daemons(case).or_else(|| beside_services(case))
}

fn clashes(context: &Context, own: Pods, other: Pods) -> Vec<Clash> {
    let theirs = other.pod.spec.host_ports();
    let ports = own
        .pod
        .spec
        .host_ports()
        .into_iter()
        .filter(|(port, _)| theirs.iter().any(|(held, _)| held.clashes_with(port)));
    let mut clashes: Vec<_> = ports
        .map(|(port, field)| Clash {
            key: HOSTNAME_LABEL.into(),
            cause: format!("host port {}", port.port),
            field,
        })
        .collect();
    for (from, to, field) in [(own, other, ANTI_AFFINITY), (other, own, "metadata.labels")] {
        let repelling = from.pod.spec.affinity.anti.required.iter().filter(|term| {
            from.selector_for_others(term).is_some_and(|selector| selector.matches(to.labels()))
                && context.quiet().term_covers(term, from.namespace(), to.namespace()) == Truth::Yes
        });
        clashes.extend(repelling.map(|term| Clash {
            key: term.topology_key.to_string(),
            cause: "anti-affinity".into(),
            field: field.into(),
        }));
    }
    clashes
}

fn beside_daemons(case: &Case) -> Option<Finding> {
    let (context, pods, demand, view) = (case.context, case.pods, case.demand(), case.context.view);
    // A port is held against every namespace.
    let daemons = if pods.pod.spec.host_ports().is_empty() {
        view.daemons_in(pods.namespace())
    } else {
        view.daemons().collect()
    };
    for daemon in among(case, daemons) {
        let Some(Clash { cause, field, .. }) = clashes(context, pods, daemon.pods()).into_iter().next()
        else {
            continue;
        };
        view.can_afford(Work::Advice, view.known_nodes().len(), QUESTION).then_some(())?;
        let (taken, left): (Vec<_>, Vec<_>) = daemon
            .with_demand(context, |theirs| demand.eligible().partition(|node| theirs.is_eligible(node)));
        let needed = if needs_one_each(demand, HOSTNAME_LABEL) { case.wanted() } else { 1 };
        let room = left.iter().fold(0, |total: u32, node| total.saturating_add(node.pool_size.unwrap_or(1)));
        if taken.is_empty() || !pods.is_daemon() && room >= needed {
            continue;
        }
        let (title, namespace) = (daemon.workload.title(), &daemon.workload.namespace);
        let rival =
            context.mention(namespace, daemon.workload.kind.name(), format!("{title} in {namespace}"));
        let message = format!(
            "{cause} keeps its pods from those of {rival}, which runs on {} of the {}",
            taken.len(),
            counted(taken.len() + left.len(), "eligible node"),
        );
        let help = format!("Change the {cause} of either, or give the two different nodes.");
        return Some(Finding::new(Code::NeighbourConflict, pods.pod_path(&field), message, help));
    }
    None
}

pub(super) fn needs_one_each(demand: &Demand, key: &str) -> bool {
    demand.limits(Revisions::One).iter().any(|limit| {
        limit.is_one_per_node() && key == HOSTNAME_LABEL
            || matches!(limit, Limit::Apart { key: own, .. } if *own == key)
    })
}

/// Runs can wait for each other, but services never make way.
fn beside_services(case: &Case) -> Option<Finding> {
    let (context, pods, spec) = (case.context, case.pods, &case.pods.pod.spec);
    if pods.is_daemon() || pods.count == 0 || pods.workload.parked().is_some() || is_inventory_open(context) {
        return None;
    }
    let mut ties = Tie::clashing_with(pods.set);
    // A neighbour in its own namespace is told of its own terms, so one cause is reported once.
    if spec.affinity.anti.required.is_empty() && spec.host_ports().is_empty() {
        ties.retain(|tie| matches!(tie, Tie::ShunsAfar(_)));
    }
    let mut others = others_tied_by(case, pods.namespace(), &ties);
    ties.retain(|tie| matches!(tie, Tie::Has(_)));
    for namespace in other_namespaces_reached(case) {
        context.view.can_afford(Work::Advice, 10 * ties.len(), QUESTION).then_some(())?;
        let mut found = others_tied_by(case, namespace, &ties);
        found.retain(|new| others.iter().all(|known| !std::ptr::eq(known.set, new.set)));
        others.extend(found);
    }
    others.retain(|other| other.workload.lifetime == Lifetime::Service && other.set.runs != Runs::OnEachNode);
    let mut seen = BTreeSet::new();
    for clash in others.iter().flat_map(|other| clashes(context, pods, other.pods())) {
        if !seen.insert(clash.key.clone()) {
            continue;
        }
        let repel =
            |one: Pods, other: Pods| clashes(context, one, other).iter().any(|found| found.key == clash.key);
        // Those that all repel each other need different domains, so their needs add up.
        let mut rivals: Vec<&Other> = Vec::new();
        for other in others.iter().filter(|other| repel(pods, other.pods())) {
            context.view.can_afford(Work::Advice, 10 * rivals.len(), QUESTION).then_some(())?;
            if rivals.iter().all(|rival| repel(rival.pods(), other.pods())) {
                rivals.push(other);
            }
        }
        if let Some(finding) = too_few_domains(case, &rivals, &clash) {
            return Some(finding);
        }
    }
    None
}

/// Those that its anti-affinity may be about, besides its own.
fn other_namespaces_reached<'a>(case: &Case<'a>) -> BTreeSet<&'a str> {
    let terms = &case.pods.set.pod.spec.affinity.anti.required;
    let mut reached: BTreeSet<_> =
        terms.iter().flat_map(|term| &term.namespaces).map(String::as_str).collect();
    if terms.iter().any(|term| term.namespace_selector.is_some()) {
        reached.extend(case.context.view.each::<Namespace>("").map(|(name, _)| name));
    }
    reached.remove(case.pods.namespace());
    reached
}

fn too_few_domains(case: &Case, rivals: &[&Other], Clash { key, cause, field }: &Clash) -> Option<Finding> {
    let context = case.context;
    let need = |demand: &Demand, count: u32| if needs_one_each(demand, key) { count as usize } else { 1 };
    let theirs =
        rivals.iter().map(|rival| rival.with_demand(context, |demand| need(demand, rival.set.count)));
    let needed = need(case.demand(), case.wanted()) + theirs.sum::<usize>();
    let mut domains = BTreeSet::new();
    // `None` once there are enough. A node without the key takes any number of pods.
    let mut collect = |demand: &Demand| {
        demand.eligible().next()?;
        for node in demand.eligible() {
            context.view.can_afford(Work::Advice, 1, QUESTION).then_some(())?;
            let domain = if key == HOSTNAME_LABEL { Some(&*node.name) } else { node.labels.value(key) };
            domains.insert(domain.filter(|_| node.pool_size.is_none())?.to_owned());
            (domains.len() < needed).then_some(())?;
        }
        Some(())
    };
    collect(case.demand())?;
    rivals.iter().try_for_each(|rival| rival.with_demand(context, &mut collect))?;
    let titles: Vec<_> = rivals.iter().map(|rival| rival.title(case)).collect();
    let unit = if key == HOSTNAME_LABEL { "nodes".to_owned() } else { format!("values of {key}") };
    let message = format!(
        "{cause} keeps its pods from those of {}, so together they need {needed} {unit}, and can use {}",
        first_few(&titles),
        domains.len()
    );
    let help = format!("Lower the replicas, add nodes, or change the {cause} so that it spares the others.");
    Some(Finding::new(Code::NeighbourConflict, case.pods.pod_path(field), message, help))
}
