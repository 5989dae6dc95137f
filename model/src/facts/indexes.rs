//! The ways to an object other than by its name. Each follows the tables, one change at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use imbl::{HashMap, OrdSet};
use placegate_yunikorn::QueueConfigs;
use smol_str::SmolStr;

use super::node_index::NodeIndex;
use super::services::selector_key;
use crate::fact::{FactType, Slim};
use crate::heading::Heading;
use crate::kind::Kind;
use crate::node_load::NodeLoad;
use crate::objects::{AUTOSCALER_STATUS, Autoscaler, Node, PodShape, RunningPod};
use crate::tie::{self, Tie};

/// An object's kind, namespace and name.
pub(super) type Key = (Kind, Arc<str>, Arc<str>);

/// One flat set, since most headings have a single object. `None` only starts a search.
#[derive(Clone, Debug, Default)]
pub(super) struct Index<H: Ord + Clone>(OrdSet<(H, Option<Arc<Key>>)>);

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    pub(super) nodes: NodeIndex,
    pub(super) loads: HashMap<SmolStr, Arc<NodeLoad>>,
    by_digest: Index<u64>,
    /// The digests of a tie and of a shape that has it. Pods are tied through their shapes, of which there are fewer.
    shapes: OrdSet<(u64, u64)>,
    /// Services, under their [`selector_key`].
    pub(super) by_selector: Index<String>,
    pub(super) queue_configs: QueueConfigs,
}

impl<H: Ord + Clone> Index<H> {
    pub(super) fn get(&self, heading: H) -> impl Iterator<Item = &Key> + use<'_, H> {
        let from_there = self.0.range((heading.clone(), None)..);
        from_there.take_while(move |(own, _)| *own == heading).filter_map(|(_, key)| key.as_deref())
    }

    fn shift(&mut self, key: &Key, [before, after]: [BTreeSet<H>; 2]) {
        if before == after {
            return;
        }
        let key = Some(Arc::new(key.clone()));
        for heading in before.difference(&after) {
            self.0.remove(&(heading.clone(), key.clone()));
        }
        self.0.extend(after.difference(&before).map(|heading| (heading.clone(), key.clone())));
    }
}

impl Index<String> {
    pub(super) fn has_any_beginning_with(&self, prefix: &str) -> bool {
        self.0.get_next(&(prefix.to_owned(), None)).is_some_and(|(text, _)| text.starts_with(prefix))
    }
}

impl Indexes {
    pub(super) fn under(&self, heading: Heading) -> impl Iterator<Item = &Key> + use<'_> {
        self.by_digest.get(heading.digest())
    }

    pub(super) fn pods_tied_by(&self, namespace: &str, tie: Tie) -> impl Iterator<Item = &Key> + use<'_> {
        let tie = Heading::ShapesTiedBy(tie.scope(namespace), tie).digest();
        self.shapes.range((tie, 0)..=(tie, u64::MAX)).flat_map(|(_, shape)| self.by_digest.get(*shape))
    }

    /// `states` are the object before and after a change.
    pub(super) fn update(&mut self, key: &Key, states: [Option<&Slim>; 2]) {
        let (kind, namespace, name) = key;
        self.by_digest.shift(key, states.map(|slim| slim.map(|slim| digests(key, slim)).unwrap_or_default()));
        self.by_selector.shift(
            key,
            states.map(|slim| slim.and_then(|slim| selector_key(slim, namespace)).into_iter().collect()),
        );
        let pods = states.map(|slim| RunningPod::within(slim?).map(Arc::as_ref));
        self.shift_load(pods);
        if pods[0].map(|pod| shaped(namespace, pod).digest())
            != pods[1].map(|pod| shaped(namespace, pod).digest())
        {
            pods.into_iter().flatten().for_each(|pod| self.tie_shape(namespace, pod));
        }
        match (kind, states[1]) {
            (Kind::Node, node) => self.nodes.set(name, node.and_then(Node::within)),
            (_, Some(Slim::ConfigMap(map))) => {
                self.queue_configs.set_config_map(namespace, name, map.for_yunikorn.as_ref());
            }
            (Kind::ConfigMap, _) => self.queue_configs.set_config_map(namespace, name, None),
            _ => {}
        }
    }

    /// A shape has its ties for as long as it has pods.
    fn tie_shape(&mut self, namespace: &str, pod: &RunningPod) {
        let shape = shaped(namespace, pod).digest();
        let pods = self.by_digest.get(shape).take(2).count();
        for tie in tie::of_pod(pod).filter(|_| pods < 2) {
            let entry = (Heading::ShapesTiedBy(tie.scope(namespace), tie).digest(), shape);
            if pods == 0 {
                self.shapes.remove(&entry)
            } else {
                self.shapes.insert(entry)
            };
        }
    }

    fn shift_load(&mut self, pods: [Option<&RunningPod>; 2]) {
        let [before, after] =
            pods.map(|pod| pod.and_then(|pod| Some((pod.lasting_node()?, pod.priority, &pod.requests))));
        if before == after {
            return;
        }
        if let Some((node, priority, requests)) = before
            && let Some(load) = self.loads.get_mut(node)
        {
            Arc::make_mut(load).remove(priority, requests);
            if load.lowest_priority().is_none() {
                self.loads.remove(node);
            }
        }
        if let Some((node, priority, requests)) = after {
            Arc::make_mut(self.loads.entry(node.into()).or_default()).add(priority, requests, 1);
        }
    }
}

fn digests(key @ (_, namespace, _): &Key, slim: &Slim) -> BTreeSet<u64> {
    let (mut headings, mut digests) = (Vec::new(), BTreeSet::new());
    headings.extend(shows_node_autoscaler(key).then_some(Heading::NodeAutoscalers));
    match slim {
        Slim::Pod(pod) => {
            headings.extend(
                pod.owner.as_ref().map(|owner| Heading::OwnedBy([namespace, &owner.kind, &owner.name])),
            );
            headings.extend(pod.node.as_deref().map(Heading::PodsOn));
            headings.extend(pod.wants_a_node().then_some(Heading::Waiting));
            headings.extend(pod.while_steered.as_ref().map(|_| Heading::SteeredAndWaiting));
            headings.push(shaped(namespace, pod));
        }
        Slim::Workload(stored) => {
            headings
                .extend(stored.owner().map(|owner| Heading::OwnedBy([namespace, &owner.kind, &owner.name])));
            headings.extend(stored.is_parked_at_zero().then_some(Heading::Parked));
            digests.extend(stored.ties());
        }
        Slim::HorizontalPodAutoscaler(autoscaler) => headings.extend(aim(namespace, &autoscaler.0)),
        Slim::ScaledObject(autoscaler) => headings.extend(aim(namespace, &autoscaler.0)),
        Slim::Canary(canary) => {
            headings.push(Heading::AimedAt([namespace, canary.target_kind.name(), &canary.target_name]));
        }
        Slim::DisruptionBudget(budget) => {
            let ties = budget.selector.iter().flat_map(Tie::selected_by);
            headings.extend(ties.map(|tie| Heading::BudgetsFor(namespace, tie)));
        }
        Slim::ResourceSlice(slice) => headings.push(Heading::SlicesOn(slice.reach.node_name.as_deref())),
        Slim::ResourceClaim(claim) => {
            headings.extend(claim.held.iter().map(|device| Heading::Holding(device)));
        }
        _ => {}
    }
    digests.extend(headings.into_iter().map(Heading::digest));
    digests
}

fn shaped<'a>(namespace: &'a str, shape: &PodShape) -> Heading<'a> {
    Heading::PodsShaped(namespace, std::ptr::from_ref(shape).addr())
}

fn aim<'a>(namespace: &'a str, autoscaler: &'a Autoscaler) -> Option<Heading<'a>> {
    Some(Heading::AimedAt([namespace, autoscaler.target_kind?.name(), &autoscaler.target_name]))
}

/// A tenant can give its own objects any name, so a name counts only in a namespace that is no tenant's.
fn shows_node_autoscaler((kind, namespace, name): &Key) -> bool {
    let names_one =
        |text: &str| ["autoscaler", "autoscaling", "karpenter"].iter().any(|word| text.contains(word));
    let is_for_the_platform =
        namespace.starts_with("kube-") || namespace.starts_with("openshift-") || names_one(namespace);
    match kind {
        Kind::KarpenterNodePool | Kind::ComputeClass => true,
        Kind::ConfigMap => is_for_the_platform && **name == *AUTOSCALER_STATUS,
        // OpenShift always runs the operator, whether or not anyone has asked it for an autoscaler.
        Kind::Deployment => {
            // The cluster autoscaler's chart goes into `default` unless Helm is told otherwise.
            let is_autoscaler =
                name.contains("cluster-autoscaler") && (is_for_the_platform || &**namespace == "default");
            (is_autoscaler || is_for_the_platform && name.contains("karpenter"))
                && !name.ends_with("-operator")
        }
        _ => false,
    }
}
