//! Each workload with its pods.

use std::collections::BTreeMap;

use placegate_model::NodeIndex;
use placegate_model::objects::RunningPod;
use placegate_offline::judge::Judge;
use placegate_policy::{FieldError, Kind, Reach};

use super::{Fleet, Member, controller_of, successor};

/// A workload, a bare pod, or an object of an unknown kind that controls pods.
pub struct Group<'a> {
    pub namespace: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    /// The object with the pod template, if it is known.
    pub workload: Option<&'a Member>,
    /// Those that are not being deleted.
    pub pods: Vec<(&'a Member, &'a RunningPod)>,
}

impl Fleet {
    /// In order of namespace, name and kind.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = BTreeMap::new();
        for member in &self.members {
            let identity = &member.object.identity;
            let is_pod = identity.known_kind() == Some(Kind::Pod);
            let pod = self.pod_of(member).filter(|pod| !pod.is_terminating);
            let is_left_out = if is_pod { pod.is_none() } else { member.controls.by_controller };
            if is_left_out {
                continue;
            }
            let (namespace, (kind, name)) = (identity.namespace.as_str(), self.workload_of(member));
            let empty = || Group { namespace, kind, name, workload: None, pods: Vec::new() };
            let group = groups.entry((namespace, name, kind)).or_insert_with(empty);
            match pod {
                Some(pod) => group.pods.push((member, pod)),
                None => group.workload = Some(member),
            }
        }
        groups.into_values().collect()
    }

    pub(crate) fn pod_of(&self, member: &Member) -> Option<&RunningPod> {
        let identity =
            Some(&member.object.identity).filter(|identity| identity.known_kind() == Some(Kind::Pod))?;
        self.batch.inventory.facts().get(&identity.namespace, &identity.name)
    }

    /// The kind and name of what a person wrote, or of the unknown controller of a pod.
    pub(crate) fn workload_of<'a>(&'a self, member: &'a Member) -> (&'a str, &'a str) {
        let mut parts = member.controls.author.splitn(3, '/').skip(1);
        let (kind, name) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let owner = self.pod_of(member).and_then(|pod| pod.owner.as_ref());
        match owner.filter(|owner| kind == Kind::Pod.name() && owner.kind() != Kind::Node.name()) {
            Some(owner) => (owner.kind(), owner.name()),
            None => (kind, name),
        }
    }
}

impl Group<'_> {
    /// `namespace/Kind/name`
    pub fn title(&self) -> String {
        format!("{}/{}/{}", self.namespace, self.kind, self.name)
    }

    /// Whether its pods belong to their nodes, as a DaemonSet's and a kubelet's own do.
    pub(crate) fn is_of_nodes(&self) -> bool {
        let is_mirror =
            |pod: &RunningPod| pod.owner.as_ref().is_some_and(|owner| owner.kind() == Kind::Node.name());
        self.kind == Kind::DaemonSet.name() || self.pods.iter().any(|(_, pod)| is_mirror(pod))
    }

    /// How many pods it should have, and the reach of each template. Pods that differ from theirs speak for themselves.
    pub(crate) fn reaches(&self, judge: Judge) -> Result<(Option<usize>, Vec<Reach>), FieldError> {
        let mut of_templates = Vec::new();
        if let Some(workload) = self.workload {
            of_templates = judge.reach(&workload.object.to_value(), self.namespace)?;
        }
        let wanted = of_templates.iter().filter_map(|reach| reach.wanted).reduce(usize::saturating_add);
        let are_alike = !of_templates.is_empty() && !of_templates.iter().any(|reach| reach.has_own_claims);
        if are_alike || self.pods.is_empty() {
            return Ok((wanted, of_templates));
        }
        let mut of_pods = Vec::new();
        for (member, _) in &self.pods {
            let pod = member.object.to_value();
            let controller = controller_of(judge.inventory, &pod);
            let next = if self.is_of_nodes() { pod } else { successor(&pod, controller.as_ref()) };
            of_pods.extend(judge.reach(&next, self.namespace)?);
        }
        Ok((wanted, of_pods))
    }

    /// How many of its pods serve. A node that is down says nothing of its own.
    pub fn ready(&self, nodes: &NodeIndex) -> usize {
        self.pods.iter().filter(|(_, pod)| pod.is_ready && is_on_a_live_node(nodes, pod)).count()
    }

    /// How many of its pods each node has.
    pub fn pods_per_node(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for node in self.pods.iter().filter_map(|(_, pod)| pod.node()) {
            *counts.entry(node).or_default() += 1;
        }
        counts
    }
}

pub(crate) fn is_on_a_live_node(nodes: &NodeIndex, pod: &RunningPod) -> bool {
    pod.node().and_then(|name| nodes.named(name)).is_some_and(|node| !node.not_ready)
}
