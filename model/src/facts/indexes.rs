//! The ways to an object other than by its name. Each follows the tables, one change at a time.

use std::sync::Arc;

use imbl::HashMap;
use placegate_yunikorn::QueueConfigs;
use smol_str::SmolStr;

use super::node_index::NodeIndex;
use super::services::selector_key;
use super::sorted::Sorted;
use crate::fact::{Fact, Slim};
use crate::heading::Heading;
use crate::kind::Kind;
use crate::node_load::NodeLoad;
use crate::objects::{AUTOSCALER_STATUS, Autoscaler, PodShape, RunningPod};
use crate::tie::{self, Tie};

/// One flat sequence, since most headings have a single object.
#[derive(Clone, Debug, Default)]
pub(super) struct Index<H>(Sorted<(H, Fact)>);

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    pub(super) nodes: NodeIndex,
    pub(super) loads: HashMap<SmolStr, Arc<NodeLoad>>,
    by_digest: Index<u64>,
    /// The digests of a tie and of a shape that has it. Pods are tied through their shapes, of which there are fewer.
    shapes: Sorted<(u64, u64)>,
    /// Services, under their [`selector_key`].
    pub(super) by_selector: Index<String>,
    pub(super) queue_configs: QueueConfigs,
}

impl<H: Ord + Clone> Index<H> {
    pub(super) fn get(&self, heading: H) -> impl Iterator<Item = &Fact> + use<'_, H> {
        let from_there = self.0.after(|(own, _)| *own < heading);
        from_there.take_while(move |(own, _)| *own == heading).map(|(_, fact)| fact)
    }

    fn shift(&mut self, states: [Option<&Fact>; 2], headings_of: impl Fn(&Fact) -> Vec<H>) {
        for (fact, stays) in states.into_iter().zip([false, true]) {
            let Some(fact) = fact else { continue };
            for heading in headings_of(fact) {
                let place = |(own, known): &(H, Fact)| own.cmp(&heading).then_with(|| known.order(fact));
                self.0.set(place, stays.then(|| (heading.clone(), fact.clone())));
            }
        }
    }
}

impl Index<String> {
    pub(super) fn has_any_beginning_with(&self, prefix: &str) -> bool {
        self.0.after(|(text, _)| **text < *prefix).next().is_some_and(|(text, _)| text.starts_with(prefix))
    }
}

impl Indexes {
    pub(super) fn under(&self, heading: Heading) -> impl Iterator<Item = &Fact> + use<'_> {
        self.by_digest.get(heading.digest())
    }

    pub(super) fn pods_tied_by(&self, namespace: &str, tie: Tie) -> impl Iterator<Item = &Fact> + use<'_> {
        let tie = Heading::ShapesTiedBy(tie.scope(namespace), tie).digest();
        let shapes = self.shapes.after(|(own, _)| *own < tie).take_while(move |(own, _)| *own == tie);
        shapes.flat_map(|(_, shape)| self.by_digest.get(*shape))
    }

    /// `states` are an object before and after a change, and `fact` is either.
    pub(super) fn update(&mut self, fact: &Fact, states: [Option<&Fact>; 2]) {
        let (namespace, name) = (fact.namespace(), fact.name());
        self.by_digest.shift(states, digests);
        self.by_selector.shift(states, |fact| selector_key(fact).into_iter().collect());
        let pods = states.map(|fact| fact?.get::<RunningPod>());
        self.shift_load(pods);
        if pods[0].map(|pod| shaped(namespace, pod).digest())
            != pods[1].map(|pod| shaped(namespace, pod).digest())
        {
            pods.into_iter().flatten().for_each(|pod| self.tie_shape(namespace, pod));
        }
        match (fact.kind(), states[1].and_then(|fact| fact.0.slim.as_ref())) {
            (_, Some(Slim::Node(node))) => self.nodes.set(name, Some(node)),
            (Kind::Node, _) => self.nodes.set(name, None),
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
            self.shapes.set(|known| known.cmp(&entry), (pods > 0).then_some(entry));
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

fn digests(fact: &Fact) -> Vec<u64> {
    let (namespace, mut headings, mut digests) = (fact.namespace(), Vec::new(), Vec::new());
    let Some(slim) = &fact.0.slim else { return digests };
    headings.extend(shows_node_autoscaler(fact).then_some(Heading::NodeAutoscalers));
    match slim {
        Slim::Pod(pod) => {
            headings.extend(
                pod.owner.as_ref().map(|owner| Heading::OwnedBy([namespace, owner.kind(), owner.name()])),
            );
            headings.extend(pod.node().map(Heading::PodsOn));
            headings.extend(pod.wants_a_node().then_some(Heading::Waiting));
            headings.extend(pod.while_steered().map(|_| Heading::SteeredAndWaiting));
            headings.push(shaped(namespace, pod));
        }
        Slim::Workload(stored) => {
            headings.extend(
                stored.owner().map(|owner| Heading::OwnedBy([namespace, owner.kind(), owner.name()])),
            );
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
fn shows_node_autoscaler(fact: &Fact) -> bool {
    let (namespace, name) = (fact.namespace(), fact.name());
    let names_one =
        |text: &str| ["autoscaler", "autoscaling", "karpenter"].iter().any(|word| text.contains(word));
    let is_for_the_platform =
        namespace.starts_with("kube-") || namespace.starts_with("openshift-") || names_one(namespace);
    match fact.kind() {
        Kind::KarpenterNodePool | Kind::ComputeClass => true,
        Kind::ConfigMap => is_for_the_platform && name == AUTOSCALER_STATUS,
        // OpenShift always runs the operator, whether or not anyone has asked it for an autoscaler.
        Kind::Deployment => {
            // The cluster autoscaler's chart goes into `default` unless Helm is told otherwise.
            let is_autoscaler =
                name.contains("cluster-autoscaler") && (is_for_the_platform || namespace == "default");
            (is_autoscaler || is_for_the_platform && name.contains("karpenter"))
                && !name.ends_with("-operator")
        }
        _ => false,
    }
}
