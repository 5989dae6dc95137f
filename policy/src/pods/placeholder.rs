//! The pods with which YuniKorn holds room for a gang. When one is refused, it runs the others with no gang.

use placegate_model::{Kind, Workload};
use placegate_yunikorn::TASK_GROUP_NAME;

use crate::config::Yunikorn;
use crate::context::Context;
use crate::identity::Author;
use crate::pods::Pods;

impl Pods<'_> {
    /// Anyone can write the annotation, so the scheduler must be the requester.
    pub(crate) fn is_placeholder(self, context: &Context) -> bool {
        self.is_pod()
            && self.marks().claims_to_be_placeholder()
            && (context.request.is_stored() || context.is_from_yunikorn())
    }

    /// Looks at a placeholder as the pod whose place it holds. `None` if the gang's first pod is not known.
    pub(crate) fn as_gang_member<T>(self, context: &Context, look: impl FnOnce(Pods) -> T) -> Option<T> {
        let owner = self.workload.meta.owner_references.first()?;
        let object = context.view.whole(Kind::Pod, self.namespace(), owner.name())?;
        let first = Workload::read(Kind::Pod, object, self.namespace(), &|_, _| None).ok()?;
        let author = Author::of_stored(context, &first);
        let first = Pods::each_of(&first, &author).next()?;
        let is_alike = first.marks().value(&[TASK_GROUP_NAME]) == self.marks().value(&[TASK_GROUP_NAME]);
        Some(look(if is_alike { first } else { Pods { author: &author, ..self } }))
    }
}

impl Author {
    /// The author of a pod that is already in the cluster, whoever makes this request.
    pub(crate) fn of_stored(context: &Context, workload: &Workload) -> Self {
        Self::find(&Context { request: &context.request.as_stored(), ..context.quiet() }, workload)
    }
}

impl Context<'_> {
    /// YuniKorn may run in a cluster whose policy does not route pods to it.
    pub(crate) fn yunikorn_namespace(&self) -> &str {
        self.policy.spec.yunikorn.as_ref().map_or(Yunikorn::DEFAULT_NAMESPACE, |section| &section.namespace)
    }

    pub(crate) fn is_from_yunikorn(&self) -> bool {
        self.request.user.is_some_and(|user| user.is_service_account_of(self.yunikorn_namespace()))
    }
}
