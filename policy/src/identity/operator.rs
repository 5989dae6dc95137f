//! Who is an operator: whose word counts for an owner of a kind that Kubernetes itself does not run.

use placegate_k8s::Truth;
use placegate_model::objects::OperatorRight;
use placegate_model::{Kind, StoredWorkload};

use crate::config::Policy;
use crate::context::Context;
use crate::facts::Known;
use crate::identity::trust;
use crate::request::User;

pub(crate) const SERVICE_ACCOUNT: &str = "system:serviceaccount:";

impl Context<'_> {
    /// Whether the requester is the operator of this kind. Account names differ with every install, so an account
    /// that the policy does not list is told by its right to write the kind's `status` in every namespace.
    pub(crate) fn is_operator_of(&self, kind: Kind) -> Truth {
        let Some(user) = self.request.user else { return Truth::Unknown };
        if self.is_trusted() {
            return Truth::Yes;
        }
        if !user.username.starts_with(SERVICE_ACCOUNT) || kind.is_opaque() {
            return Truth::No;
        }
        match self.view.get::<OperatorRight>("", &OperatorRight::name(&user.username, kind)) {
            Known::Is(right) => right.is_granted.into(),
            Known::Absent | Known::Unknown => Truth::Unknown,
        }
    }

    /// Whether the requester is the account that this workload names for making its pods.
    pub(crate) fn is_pod_maker_of(&self, owner: &StoredWorkload) -> bool {
        let namespace = self.request.namespace;
        let maker = owner.pod_maker().map(|name| format!("{SERVICE_ACCOUNT}{namespace}:{name}"));
        self.request.user.is_some_and(|user| Some(&user.username) == maker.as_ref())
    }
}

impl Policy {
    /// Whether this user's word counts for an owner of any kind.
    pub fn trusts(&self, username: &str) -> bool {
        trust::is_trusted(self, &User { username: username.to_owned(), groups: Vec::new() })
    }
}
