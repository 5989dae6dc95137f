//! YuniKorn as the facts show it: its configuration, and the applications that it holds.

use std::sync::LazyLock;

use placegate_k8s::Labels;
use placegate_model::ApplicationRecord;
use placegate_model::objects::Namespace;
use placegate_yunikorn::carriers::QUEUE;
use placegate_yunikorn::{
    Allotment, Application, LiveTree, ParentQueue, Placement, Settings, Slots, Stop, Tree, User, Whereabouts,
};

use crate::config::Yunikorn;
use crate::context::Context;
use crate::pods::Pods;

#[derive(Clone, Copy)]
pub(super) struct Scheduler<'a> {
    pub(super) context: &'a Context<'a>,
    /// The policy's section.
    pub(super) section: &'a Yunikorn,
    pub(super) settings: &'a Settings,
    /// `None` when no usable configuration is known.
    pub(super) tree: Option<&'a Tree>,
}

/// An application that YuniKorn holds. Its first pod decided where it is, and whose.
pub(super) struct Held<'a> {
    pub(super) record: &'a ApplicationRecord,
    pub(super) user: User,
    pub(super) named: Option<&'a str>,
    /// `None` when that cannot be told.
    pub(super) queue: Option<String>,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(context: &'a Context<'a>, section: &'a Yunikorn) -> Self {
        let (view, namespace) = (context.view, &section.namespace);
        let configs = view.apart(|| view.queue_configs(namespace));
        Self {
            context,
            section,
            settings: configs.settings(namespace),
            tree: configs.tree(namespace).and_then(Result::ok),
        }
    }

    pub(super) fn of_policy(context: &'a Context<'a>) -> Option<Self> {
        Some(Self::new(context, context.policy.spec.yunikorn.as_ref()?))
    }

    /// YuniKorn places the pods that name it, even if the policy has no say in queues.
    pub(super) fn with_any_policy(context: &'a Context<'a>) -> Self {
        static UNSET: LazyLock<Yunikorn> = LazyLock::new(Yunikorn::default);
        Self::new(context, context.policy.spec.yunikorn.as_ref().unwrap_or(&UNSET))
    }

    /// `None` for pods that the rule must leave alone.
    pub(super) fn governing(context: &'a Context<'a>, pods: Pods) -> Option<Self> {
        let scheduler = Self::of_policy(context)?;
        // Neither could start again if its own pods had to wait for YuniKorn.
        let is_needed_first =
            [&scheduler.section.namespace, context.home_namespace].contains(&pods.namespace());
        (!is_needed_first && !pods.is_placeholder(context)).then_some(scheduler)
    }

    /// Makes what is reported next rest on the configuration as it is now.
    pub(super) fn rest_on_configuration(self) {
        self.context.view.queue_configs(&self.section.namespace);
    }

    /// The queues as they are now. What is reported next does not rest on the pods that keep the dynamic ones.
    pub(super) fn queues(self) -> Option<LiveTree<'a>> {
        let (tree, view) = (self.tree?, self.context.view);
        let live = view.apart(|| view.live_queues(&self.section.namespace));
        Some(LiveTree { tree, live, now: self.context.request.now.as_second() })
    }

    /// What the shim would tell the scheduler of an application's first pod.
    pub(super) fn submission<'s>(
        self,
        namespace: &'s str,
        queue: Option<&'s str>,
        user: Option<&'s User>,
    ) -> Application<'s>
    where
        'a: 's,
    {
        let parent_queue = self.annotations_of(namespace).map_or(ParentQueue::Unknown, ParentQueue::read);
        Application { queue, namespace, parent_queue, user }
    }

    /// Where the first pod of an application would go.
    pub(super) fn place(
        self,
        namespace: &str,
        queue: Option<&str>,
        user: Option<&User>,
    ) -> Option<Result<Placement, Stop>> {
        Some(self.queues()?.place(&self.submission(namespace, queue, user)).0)
    }

    /// The limits of a dynamic leaf, for a pod that `begins` an application or joins one.
    pub(super) fn allotment(self, namespace: &str, queue: &str, begins: bool) -> Allotment {
        self.queues()
            .map(|queues| queues.allotment(queue, self.annotations_of(namespace), begins))
            .unwrap_or_default()
    }

    pub(super) fn slots(self, namespace: &str, queue: &str, user: Option<&User>) -> Vec<Slots> {
        self.tree
            .map(|tree| tree.slots(queue, user, &self.allotment(namespace, queue, true)))
            .unwrap_or_default()
    }

    pub(super) fn annotations_of(self, namespace: &str) -> Option<&'a Labels> {
        let view = self.context.view;
        Some(&view.apart(|| view.peek::<Namespace>("", namespace))?.annotations)
    }

    pub(super) fn application(self, id: &str) -> Option<Held<'a>> {
        let view = self.context.view;
        self.held(view.apart(|| view.application(id))?)
    }

    /// `None` for an application that YuniKorn has dropped, or has rejected.
    pub(super) fn held(self, record: &'a ApplicationRecord) -> Option<Held<'a>> {
        let marks = record.first().marks();
        let (named, user) = (marks.value(QUEUE), marks.user().unwrap_or_else(User::nobody));
        let placed_now = || match self.place(record.namespace(), named, Some(&user)) {
            Some(Ok(placement)) => Whereabouts::In(placement.queue),
            Some(Err(Stop::Rejected(_))) => Whereabouts::Rejected,
            _ => Whereabouts::OneOf(Vec::new()),
        };
        let queue = match record.whereabouts.clone().unwrap_or_else(placed_now) {
            Whereabouts::In(queue) => Some(queue),
            Whereabouts::Rejected if !record.has_run => return None,
            Whereabouts::Rejected | Whereabouts::OneOf(_) => None,
        };
        record.is_kept_at(self.context.request.now).then_some(Held { record, user, named, queue })
    }
}

impl Held<'_> {
    pub(super) fn is_live_in(&self, namespace: &str) -> bool {
        !self.record.has_ended() && *self.record.namespace() == *namespace
    }
}
