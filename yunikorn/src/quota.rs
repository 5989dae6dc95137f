//! The most that a queue can ever give: maximums along its path, templates, and limits.

use std::fmt;

use super::amounts::{Amounts, Excess};
use super::names::WILDCARD;
use super::tree::{Limit, Queue, Tree};
use super::{Subject, User};
use crate::tree::allotment::{Allotment, Origin};

/// A request that can never fit, and the tightest bound that it breaks.
#[derive(Debug, PartialEq, Eq)]
pub struct Overrun {
    pub excess: Excess,
    pub bound: Bound,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    Max { queue: String },
    Template { queue: String },
    Namespace,
    Past { queue: String },
    Limit { side: &'static str, name: String, queue: String },
}

impl Bound {
    /// For a limit of the dynamic leaf at `path`, which lies under the configured `parent`.
    pub(crate) fn of(origin: Origin, path: &str, parent: &Queue) -> Self {
        match origin {
            Origin::Template => Self::Template { queue: parent.path.clone() },
            Origin::Namespace => Self::Namespace,
            Origin::Past | Origin::Unknown => Self::Past { queue: path.to_owned() },
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Max { queue } => write!(out, "the maximum of {queue}"),
            Self::Template { queue } => write!(out, "the child template under {queue}"),
            Self::Namespace => write!(out, "the namespace's quota"),
            Self::Past { queue } => write!(out, "the limit that {queue} has kept from before a change"),
            Self::Limit { side, name, queue } => write!(out, "the limit for {side} {name} on {queue}"),
        }
    }
}

pub(crate) struct AppliedLimit<'a> {
    side: &'static str,
    name: &'a str,
    pub(crate) queue: &'a Queue,
    pub(crate) limit: &'a Limit,
}

impl AppliedLimit<'_> {
    pub(crate) fn bound(&self) -> Bound {
        Bound::Limit { side: self.side, name: self.name.to_owned(), queue: self.queue.path.clone() }
    }
}

impl Tree {
    /// For each resource of which the request can never be met in the leaf at `path`, the tightest bound.
    pub fn overruns(
        &self,
        path: &str,
        request: &Amounts,
        user: Option<&User>,
        allotment: &Allotment,
    ) -> Vec<Overrun> {
        let mut found = Vec::new();
        self.visit_maximums(path, user, allotment, |max, bound| {
            found.extend(request.above(max).map(|excess| Overrun { excess, bound: bound() }));
        });
        found.sort_by(|a, b| {
            (&a.excess.resource, a.excess.allowed).cmp(&(&b.excess.resource, b.excess.allowed))
        });
        found.dedup_by(|a, b| a.excess.resource == b.excess.resource);
        found
    }

    /// The most that this user can ever hold in the leaf at `path`.
    pub fn max(&self, path: &str, user: Option<&User>, allotment: &Allotment) -> Amounts {
        let mut tightest = Amounts::default();
        self.visit_maximums(path, user, allotment, |max, _| {
            tightest = std::mem::take(&mut tightest).tightened_by(max);
        });
        tightest
    }

    /// Every maximum that is written, of a queue, its template or a limit, with the queue's path.
    pub fn written_maximums(&self) -> impl Iterator<Item = (&str, &Amounts)> {
        self.queues.iter().flat_map(|queue| {
            let limits = queue.limits.iter().map(|limit| &limit.max);
            [&queue.shape.max, &queue.template.max]
                .into_iter()
                .chain(limits)
                .map(|max| (queue.path.as_str(), max))
        })
    }

    fn visit_maximums(
        &self,
        path: &str,
        user: Option<&User>,
        allotment: &Allotment,
        mut visit: impl FnMut(&Amounts, &dyn Fn() -> Bound),
    ) {
        let Some(nearest) = self.nearest(path) else { return };
        if nearest.path != path {
            visit(&allotment.shape.max, &|| Bound::of(allotment.max_from, path, nearest));
        }
        for queue in self.lineage(nearest) {
            visit(&queue.shape.max, &|| Bound::Max { queue: queue.path.clone() });
        }
        for applied in self.limits_on(nearest, user) {
            visit(&applied.limit.max, &|| applied.bound());
        }
    }

    /// The limits that hold for a user in this queue, from there up.
    pub(crate) fn limits_on<'a>(&'a self, leaf: &'a Queue, user: Option<&User>) -> Vec<AppliedLimit<'a>> {
        let subject = self.subject(user);
        let group = self.limited_group(leaf, subject);
        let mut applied = Vec::new();
        for queue in self.lineage(leaf) {
            let of_group = queue.group_limits().find(|(name, _)| Some(*name) == group);
            for (side, entry) in [("user", queue.user_limit(subject.name)), ("group", of_group)] {
                applied.extend(entry.map(|(name, limit)| AppliedLimit { side, name, queue, limit }));
            }
        }
        applied
    }

    /// Whether a limit on the way to this leaf depends on who the user is.
    pub fn limits_users(&self, path: &str) -> bool {
        let mut lineage = self.nearest(path).into_iter().flat_map(|queue| self.lineage(queue));
        lineage.any(|queue| queue.limits.iter().any(|limit| !limit.max.is_zero()))
    }

    /// A leaf that sorts its applications fairly rejects gangs.
    pub fn takes_gangs(&self, path: &str, allotment: &Allotment) -> bool {
        !self.shape(path, allotment).sorts_fairly
    }

    /// The one group that an application counts against: the first that matches, from the leaf up.
    fn limited_group<'a>(&'a self, leaf: &'a Queue, subject: Subject) -> Option<&'a str> {
        let own = subject.groups?;
        let mut limited = self.lineage(leaf).flat_map(Queue::group_limits).map(|(name, _)| name);
        limited.find(|name| *name == WILDCARD || own.iter().any(|group| group == name))
    }
}

impl Queue {
    /// The user's own entry, else `*`, which is always last. For an unknown user, `*` if it stands alone.
    fn user_limit(&self, user: Option<&str>) -> Option<(&str, &Limit)> {
        let mut entries =
            self.limits.iter().flat_map(|limit| limit.users.iter().map(move |name| (name.as_str(), limit)));
        match user {
            Some(user) => entries.find(|(name, _)| [user, WILDCARD].contains(name)),
            None => entries.next().filter(|(name, _)| *name == WILDCARD),
        }
    }

    fn group_limits(&self) -> impl Iterator<Item = (&str, &Limit)> {
        self.limits.iter().flat_map(|limit| limit.groups.iter().map(move |name| (name.as_str(), limit)))
    }
}
