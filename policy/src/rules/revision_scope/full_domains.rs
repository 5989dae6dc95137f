//! A scoped spread wants new pods in every domain, even one that has room only once its old pod has gone. The
//! controller may take that pod away last, and then the rollout stalls. Unscoped, the old pod stands in for a new one.

use std::collections::BTreeSet;

use placegate_k8s::SpreadConstraint;
use placegate_model::objects::Node;

use crate::facts::Work;
use crate::rules::case::Case;
use crate::scheduler::{Filters, State, is_inventory_open, preempt};

/// A domain with an old pod and no room for a new one, if the new revision cannot do without it.
pub(super) fn blocking_domain<'a>(case: &Case<'a>, spread: &SpreadConstraint, key: &str) -> Option<&'a str> {
    let (view, pods, author) = (case.context.view, case.pods, case.pods.author);
    let is_old = |hash: Option<&str>| hash != pods.labels().value(key);
    let revisions = view.revisions_of(author.kind, pods.namespace(), &author.name);
    if !revisions.iter().any(|pod| is_old(pod.labels.value(key))) {
        return None;
    }
    view.apart(|| {
        let own = view.pods_of(author.kind, pods.namespace(), &author.name);
        view.spend(Work::Advice, own.len()).then_some(())?;
        let domain = |node: &'a Node| node.labels.value(&spread.topology_key);
        let own: Vec<_> = own.into_iter().map(|(.., pod)| pod).filter(|pod| !pod.is_terminating).collect();
        let old = own.iter().filter(|pod| is_old(pod.labels.value(key)));
        let mut full: BTreeSet<_> =
            old.filter_map(|pod| domain(view.known_nodes().named(pod.node()?)?)).collect();
        let replicas = own.len().max(pods.count as usize);

        let (demand, state) = (case.demand(), State::running(view));
        let (filters, threshold) = (Filters::within_a_node(demand, &state), preempt::threshold(demand)?);
        let mut open = BTreeSet::new();
        for node in demand.eligible().filter(|node| demand.unavailability(node).is_none()) {
            view.spend(Work::Advice, 1).then_some(())?;
            let Some(value) = domain(node).filter(|value| !open.contains(value)) else { continue };
            if filters.obstacle(node, threshold, &[]).is_none() {
                open.insert(value);
                full.remove(value);
            }
            // Beside an empty domain, each of the others takes maxSkew pods.
            if full.is_empty() || open.len() * spread.max_skew as usize >= replicas {
                return None;
            }
        }
        full.pop_first().filter(|_| !is_inventory_open(case.context))
    })
}
