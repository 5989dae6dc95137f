//! One pod set, with its workload and the author of that.

pub(crate) mod flagger_pair;
pub(crate) mod matching;
pub(crate) mod own_terms;
pub(crate) mod placeholder;
pub(crate) mod restored;
pub(crate) mod tenants;

use std::ops::Deref;

use placegate_k8s::{Resources, Selector};
use placegate_model::objects::{LimitRange, PriorityClass, RuntimeClass};
use placegate_model::{Kind, POD_IDENTITY_LABELS, PodSet, REVISION_LABELS, Workload};
use placegate_yunikorn::carriers::Marks;

use crate::facts::{SUPPLY_IT, View};
use crate::identity::Author;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pods<'a> {
    pub(crate) workload: &'a Workload<'a>,
    pub(crate) set: &'a PodSet<'a>,
    /// The workload that a person wrote: this one, unless a trusted controller made it for another.
    pub(crate) author: &'a Author,
}

impl<'a> Deref for Pods<'a> {
    type Target = PodSet<'a>;

    fn deref(&self) -> &PodSet<'a> {
        self.set
    }
}

impl<'a> Pods<'a> {
    pub(crate) fn each_of(workload: &'a Workload<'a>, author: &'a Author) -> impl Iterator<Item = Self> {
        workload.pod_sets.iter().map(move |set| Self { workload, set, author })
    }

    pub(crate) fn namespace(self) -> &'a str {
        &self.workload.namespace
    }

    /// Whether this is one real pod, and so no template.
    pub(crate) fn is_pod(self) -> bool {
        self.workload.is_pod()
    }

    /// Whether one runs on each node, as a DaemonSet's do. For a real pod, a trusted controller must say so.
    pub(crate) fn is_daemon(self) -> bool {
        self.author.kind.runs_on_each_node()
    }

    /// The labels and annotations that YuniKorn reads.
    pub(crate) fn marks(self) -> Marks<'a> {
        Marks { labels: self.set.labels(), annotations: &self.set.pod.metadata.annotations }
    }

    /// Whether there is a pod to judge. If not, that is a gap.
    pub(crate) fn has_containers(self, view: View) -> bool {
        if !self.pod.spec.containers.is_empty() {
            return true;
        }
        match &self.workload.borrowed {
            Some(borrowed) => {
                let kind = borrowed.kind.map_or("PodTemplate", Kind::name);
                view.gap(format!("{kind} {} is not known", borrowed.name), Some(SUPPLY_IT), false);
            }
            None => {
                view.not_checked(format!("it has no pod template with {}", self.pod_path("spec.containers")));
            }
        }
        false
    }

    /// Whether anything can be proven about where the pod goes. If not, that is a gap.
    pub(crate) fn can_be_placed(self, view: View) -> bool {
        /// Some checks compare every pair, and no real pod comes near this many.
        const MOST_REQUIREMENTS: usize = 512;
        let size =
            self.pod.requirement_count() + self.nearest_selector().map_or(0, |selector| selector.0.len());
        if size > MOST_REQUIREMENTS {
            view.not_checked(format!(
                "the pod has over {MOST_REQUIREMENTS} labels, requests and requirements"
            ));
            return false;
        }
        // The selectors of a template that lacks only its containers still say where it cannot go.
        self.has_containers(view) || self.workload.borrowed.is_none()
    }

    /// Kueue holds such a workload back, and adds tolerations when it lets it go.
    pub(crate) fn is_queued_by_kueue(self) -> bool {
        [&self.workload.meta.labels, self.labels()]
            .iter()
            .any(|labels| labels.contains(placegate_kueue::QUEUE_LABEL))
    }

    /// What selects these pods in all their revisions. With no owner known, the pod's labels stand in.
    pub(crate) fn own_selector(self) -> Selector {
        if let Some(selector) = self.author.kind.selector_of_revisions(&self.author.name) {
            return selector;
        }
        let mut selector =
            self.nearest_selector().cloned().unwrap_or_else(|| Selector::of_labels(self.labels()));
        selector
            .0
            .retain(|own| !REVISION_LABELS.iter().chain(&POD_IDENTITY_LABELS).any(|key| *key == own.key));
        selector
    }

    fn nearest_selector(self) -> Option<&'a Selector> {
        self.set.selector.as_ref().or(self.author.selector.as_ref())
    }

    /// `None` if the pod names no class, or one that is not known.
    pub(crate) fn runtime_class(self, view: View<'_>) -> Option<&RuntimeClass> {
        let name = Some(&self.pod.spec.runtime_class_name).filter(|name| !name.is_empty())?;
        view.get("", name).found()
    }

    /// The pod's class, or the cluster's default, with its name.
    pub(crate) fn priority_class(self, view: View<'_>) -> Option<(&str, &PriorityClass)> {
        let named = &self.pod.spec.priority_class_name;
        let is_its = |(name, class): &(&str, &PriorityClass)| {
            name == named || named.is_empty() && class.global_default
        };
        view.apart(|| view.each("").filter(is_its).min_by_key(|(_, class)| class.value))
    }

    /// The pod preempts those of a lower priority than this. `None` if its class is not known.
    pub(crate) fn preempts_below(self, view: View) -> Option<i32> {
        let (spec, class) = (&self.pod.spec, self.priority_class(view).map(|(_, class)| class));
        let policy =
            spec.preemption_policy.as_ref().or(class.and_then(|class| class.preemption_policy.as_ref()));
        if policy.is_some_and(|policy| policy == "Never") || !spec.node_name.is_empty() {
            return Some(i32::MIN);
        }
        self.priority(view)
    }

    /// `None` if its class is not known.
    pub(crate) fn priority(self, view: View) -> Option<i32> {
        let spec = &self.pod.spec;
        let of_class = self.priority_class(view).and_then(|(_, class)| class.value.try_into().ok());
        of_class.or(spec.priority).or(spec.priority_class_name.is_empty().then_some(0))
    }

    /// Whether the API server has yet to fill in the LimitRanges' defaults. A pod that exists has had its share.
    pub(crate) fn awaits_defaults(self) -> bool {
        !self.is_pod() || self.workload.meta.uid.is_empty()
    }

    /// What the known LimitRanges will give to containers. Any others can only add to it.
    pub(crate) fn default_requests(self, view: View) -> Resources {
        let ranges = || LimitRange::defaults_of(view.each(self.namespace()).map(|(_, range)| range));
        // With none known, a later one cannot make the pod smaller, so no refusal rests on there being none.
        if !self.awaits_defaults() || view.apart(ranges).is_empty() { Resources::default() } else { ranges() }
    }

    /// The limits that the known LimitRanges will give to containers.
    pub(crate) fn default_limits(self, view: View) -> Resources {
        let ranges = view.each::<LimitRange>(self.namespace()).filter(|_| self.awaits_defaults());
        LimitRange::least(ranges.map(|(_, range)| &range.default_limits))
    }

    /// The effective request of one pod, once the API server has filled in what a template lacks.
    pub(crate) fn requests(self, view: View) -> Resources {
        let mut requests = self.pod.spec.requests(&self.default_requests(view), view.release());
        if let Some(class) = self.runtime_class(view).filter(|_| self.pod.spec.overhead.is_empty()) {
            requests.add(&class.overhead);
        }
        requests
    }
}
