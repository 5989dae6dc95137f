//! Where YuniKorn puts an application, and why not in the queue that it names.

use super::Tree;
use super::live::{Existing, Guess, LiveQueues, LiveTree};
use super::rule::{Input, Proposal, Rule};
use crate::names::{self, QUEUE_NAME_RULE, ROOT};
use crate::{Subject, User};
use placegate_k8s::{Labels, Truth};

const FALLBACK: &str = "root.default";
const RECOVERY: &str = "@recovery@";

/// What the shim tells the scheduler of an application's first pod.
#[derive(Clone, Copy, Debug)]
pub struct Application<'a> {
    pub queue: Option<&'a str>,
    pub namespace: &'a str,
    pub parent_queue: ParentQueue<'a>,
    /// `None` if not known.
    pub user: Option<&'a User>,
}

/// What a namespace's `parentqueue` annotation says.
#[derive(Clone, Copy, Debug)]
pub enum ParentQueue<'a> {
    Named(&'a str),
    Unset,
    Unknown,
}

impl<'a> ParentQueue<'a> {
    pub fn read(annotations: &'a Labels) -> Self {
        annotations.value("yunikorn.apache.org/parentqueue").map_or(Self::Unset, Self::Named)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Placement {
    /// The full path, in lower case.
    pub queue: String,
    /// Why the queue that the application names did not decide. `None` if it did, or none is named.
    pub detour: Option<Detour>,
}

/// Why a rule did not place an application in the queue that it names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Detour {
    #[error("the queue {0} does not exist")]
    Missing(String),
    #[error("{0} is a parent queue, and only leaves take pods")]
    Parent(String),
    #[error("{0} has left the configuration, and takes no new application")]
    Draining(String),
    #[error("no ACL on {queue} or above admits {who}")]
    Denied { queue: String, who: String },
    #[error("the filter of the `provided` placement rule, or its parent rule, leaves this pod out")]
    Filtered,
    #[error("placement rule {number} (`{name}`) overrides the queue that a pod names")]
    Overridden { number: usize, name: &'static str },
    #[error("no placement rule reads the queue that a pod names")]
    Ignored,
    #[error("only a name that starts with `root.`, in lower case, is a path")]
    NotAPath,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("{}, and {FALLBACK} cannot take it", .0.as_ref().map_or("no placement rule matches".to_owned(), Detour::to_string))]
    NoRuleMatched(Option<Detour>),
    #[error("{path} cannot be created under the leaf queue {leaf}")]
    CreateUnderLeaf { path: String, leaf: String },
    #[error("a parent rule gives {0}, which is a leaf queue")]
    ParentRuleGaveLeaf(String),
    #[error("the queue name {0:?} is not {QUEUE_NAME_RULE}")]
    IllegalQueueName(String),
    #[error("the user name {0:?} has characters that YuniKorn does not take")]
    IllegalUserName(String),
    #[error("the queue name {RECOVERY} is reserved")]
    ReservedQueueName,
    #[error("the configuration has no partition named default")]
    NoDefaultPartition,
    #[error("a placement rule gives {0:?}, which is outside root and crashes the scheduler")]
    OutsideRoot(String),
}

/// The missing fact on which a placement depends.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    #[error(
        "the queue depends on the user or its groups, which are not known; supply them with --as and --as-group"
    )]
    User,
    #[error(
        "the queue depends on the Namespace's annotations, which are not known; supply it with --facts or --live"
    )]
    Namespace,
    #[error("the queue depends on an application tag that only the scheduler knows")]
    Tag,
    /// With each queue that it may come to.
    #[error("the queue depends on whether YuniKorn has removed a queue that has emptied")]
    Emptied(Vec<String>),
}

impl Unknown {
    pub(crate) fn unless_settled(self, answer: Truth) -> Result<bool, Self> {
        if answer == Truth::Unknown { Err(self) } else { Ok(answer == Truth::Yes) }
    }
}

/// Why there is no placement.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    Unknown(#[from] Unknown),
}

impl Guess<'_> {
    pub(crate) fn place(&self, app: &Application) -> Result<Placement, Stop> {
        let tree = self.queues.tree;
        tree.get(ROOT).ok_or(Rejection::NoDefaultPartition)?;
        if let Some(user) = app.user.filter(|user| !user.groups.is_empty() && !names::is_user(&user.name)) {
            return Err(Rejection::IllegalUserName(user.name.clone()).into());
        }
        let subject = tree.subject(app.user);
        let (mut of_named, mut of_others) = (None, None);
        for (index, rule) in tree.rules.iter().enumerate() {
            let reads_name = rule.input == Input::Provided;
            let detour = match rule.propose(self, app, subject)? {
                Proposal::Path(path) => match self.enter(&path, subject)? {
                    Ok(queue) => {
                        let overridden = Detour::Overridden { number: index + 1, name: rule.name() };
                        let detour = match app.queue {
                            Some(named) if reads_name => is_miscased(named).then_some(Detour::NotAPath),
                            named => named.map(|_| of_named.unwrap_or(overridden)),
                        };
                        return Ok(Placement { queue, detour });
                    }
                    Err(detour) => detour,
                },
                Proposal::Missing(path) => Detour::Missing(path),
                Proposal::Filtered | Proposal::NoInput if reads_name && app.queue.is_some() => {
                    Detour::Filtered
                }
                Proposal::Filtered | Proposal::NoInput => continue,
            };
            let slot = if reads_name { &mut of_named } else { &mut of_others };
            // A rule that looked at the queue says more than one that skipped the user.
            if matches!(slot, None | Some(Detour::Filtered)) {
                *slot = Some(detour);
            }
        }
        if self.find(FALLBACK).is_some() && self.enter(FALLBACK, subject)?.is_ok() {
            let detour = app.queue.map(|_| of_named.unwrap_or(Detour::Ignored));
            return Ok(Placement { queue: FALLBACK.to_owned(), detour });
        }
        Err(Rejection::NoRuleMatched(of_named.or(of_others)).into())
    }

    /// Tries a proposed path. The inner error passes the turn to the next rule; the outer is final.
    fn enter(&self, proposed: &str, subject: Subject) -> Result<Result<String, Detour>, Stop> {
        let (tree, path) = (self.queues.tree, proposed.to_ascii_lowercase());
        let configured = tree.nearest(&path).ok_or_else(|| Rejection::OutsideRoot(path.clone()))?;
        let (nearest, kind) = self.deepest(&path);
        let exists = nearest == path;
        if exists && kind == Existing::Parent {
            return Ok(Err(Detour::Parent(path)));
        }
        // A dynamic queue has no ACL of its own.
        let is_recovery = |path: &str| path.strip_prefix("root.") == Some(RECOVERY);
        if is_recovery(nearest) || !Unknown::User.unless_settled(tree.admits(configured, subject))? {
            let who = subject.name.map_or("anyone".to_owned(), |name| format!("the user {name}"));
            return Ok(Err(Detour::Denied { queue: configured.path.clone(), who }));
        }
        if exists && kind == Existing::Draining {
            return Ok(Err(Detour::Draining(path)));
        }
        if !exists && kind != Existing::Parent {
            return Err(Rejection::CreateUnderLeaf { leaf: nearest.to_owned(), path: path.clone() }.into());
        }
        let mut created = proposed.split('.').skip(nearest.split('.').count());
        if !is_recovery(&path) && created.any(|name| name == RECOVERY) {
            return Err(Rejection::ReservedQueueName.into());
        }
        Ok(Ok(path))
    }

    /// The queue at this path, or else its deepest ancestor that exists. A pod can name a path of any depth.
    fn deepest<'p>(&self, path: &'p str) -> (&'p str, Existing) {
        let existing = |level: &'p str| Some((level, self.find(level)?));
        let of_ancestors = || {
            let ancestors: Vec<_> = path.match_indices('.').filter_map(|(dot, _)| path.get(..dot)).collect();
            let count = ancestors.partition_point(|level| self.find(level).is_some());
            existing(ancestors.get(count.checked_sub(1)?)?)
        };
        existing(path).or_else(of_ancestors).unwrap_or((ROOT, Existing::Parent))
    }
}

impl Tree {
    /// Where an application would go while no other runs.
    pub fn place(&self, app: &Application) -> Result<Placement, Stop> {
        LiveTree { tree: self, live: &LiveQueues::default(), now: 0 }.place(app).0
    }

    pub(crate) fn creates_queues(&self) -> bool {
        self.rules.iter().any(|rule| rule.create)
    }

    /// Whether this path is a configured leaf, or one that a rule may create.
    pub fn can_hold(&self, path: &str) -> bool {
        match self.get(path) {
            Some(queue) => queue.is_leaf,
            None => self.creates_queues() && self.nearest(path).is_some_and(|queue| !queue.is_leaf),
        }
    }

    /// Whether a placement rule could tell one service account from another, or from `nobody`. An ACL cannot.
    pub fn places_by_user(&self) -> bool {
        self.rules.iter().any(Rule::reads_the_user)
    }

    pub fn is_configured(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    /// Without groups or a resolver, a user has one group named after itself.
    pub(crate) fn subject<'a>(&self, user: Option<&'a User>) -> Subject<'a> {
        let groups = user.and_then(|user| match user.groups.as_slice() {
            [] if self.resolves_groups => None,
            [] => Some(std::slice::from_ref(&user.name)),
            groups => Some(groups),
        });
        Subject { name: user.map(|user| user.name.as_str()), groups }
    }
}

fn is_miscased(name: &str) -> bool {
    name.split_once('.').is_some_and(|(first, _)| first != ROOT && first.eq_ignore_ascii_case(ROOT))
}
