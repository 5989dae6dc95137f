//! Flagger runs a workload's pods under a copy, `NAME-primary`, and scales the original to zero between releases.

use placegate_model::Workload;
use placegate_model::objects::PRIMARY_SUFFIX as SUFFIX;

use crate::context::{Context, Trigger};
use crate::facts::View;
use crate::identity::Author;
use crate::pods::Pods;

/// Where its guides install it. Any other account goes in the policy's `trustedControllers`.
const FLAGGER_NAMESPACES: [&str; 5] =
    ["flagger-system", "flagger", "istio-system", "linkerd", "ingress-nginx"];

/// A target and its primary, which are one workload to whoever wrote the target.
pub(crate) struct Pair<'a> {
    pub(crate) canary: &'a str,
    pub(crate) target: &'a str,
}

impl Pair<'_> {
    pub(crate) fn primary(&self) -> String {
        format!("{}{SUFFIX}", self.target)
    }
}

impl<'a> Pods<'a> {
    /// The pair of which these pods' author is a half, as `view` shows it.
    pub(crate) fn pair(self, context: &Context<'a>, view: View<'a>) -> Option<Pair<'a>> {
        let Author { kind, name, .. } = self.author;
        if let Trigger::Canary(canary) = context.trigger {
            return Some(Pair { canary, target: name });
        }
        let mut targets = [name.as_str()].into_iter().chain(name.strip_suffix(SUFFIX));
        targets.find_map(|target| {
            Some(Pair { canary: view.canary_of(*kind, self.namespace(), target)?, target })
        })
    }

    /// The same, if the author is the half that a person wrote.
    pub(crate) fn pair_as_target(self, context: &Context<'a>, view: View<'a>) -> Option<Pair<'a>> {
        self.pair(context, view).filter(|pair| pair.target == self.author.name)
    }

    pub(crate) fn is_named_as_copy(self) -> bool {
        self.author.name.ends_with(SUFFIX)
    }

    /// Looks at the stored workload of which these pods' author says that it is Flagger's copy.
    pub(crate) fn as_claimed_original<T>(self, context: &Context, look: impl FnOnce(Pods) -> T) -> Option<T> {
        let (author, view) = (self.author, context.view.quiet());
        let name = author.name.strip_suffix(SUFFIX)?;
        let owner = if author.by_controller || author.kind != self.workload.kind {
            view.workload(author.kind, self.namespace(), &author.name).found()?.owner()
        } else {
            self.workload.owner.as_ref()
        };
        owner.filter(|owner| owner.kind() == "Canary" && owner.group() == "flagger.app")?;
        let original: &Workload = view.authored(author.kind, self.namespace(), name)?;
        let author = Author::itself(original);
        Pods::each_of(original, &author).next().map(look)
    }

    /// Anyone can write an owner reference, so it must be Flagger that brings it into the cluster.
    pub(crate) fn is_believed_as_copy(self, context: &Context) -> bool {
        let Some(user) = context.request.user else { return true };
        let account = user.username.strip_prefix("system:serviceaccount:");
        let is_flagger = account
            .and_then(|account| account.strip_suffix(":flagger"))
            .is_some_and(|namespace| FLAGGER_NAMESPACES.contains(&namespace));
        is_flagger || context.is_trusted() || context.old.is_some_and(|old| old.owner == self.workload.owner)
    }
}
