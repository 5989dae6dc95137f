//! The queues that applications keep in being: the dynamic ones, and those that have left the configuration.
//!
//! An application outlives its last pod by 30 seconds, and YuniKorn looks for empty queues every 10. So for a while it
//! cannot be told whether a queue is still there. Times are in seconds since 1970.

use std::cell::{Cell, RefCell};

use imbl::{OrdMap, Vector};
use placegate_k8s::Labels;

use super::Tree;
use super::allotment::Allotment;
use super::placement::{Application, Placement, Stop, Unknown};

/// Each allows five seconds for the scheduler's watch to be ahead of the gate's, or behind it.
const SURELY_KEPT: i64 = 25;
const POSSIBLY_KEPT: i64 = 45;
/// Each doubles the work of a placement, which looks at about two queues for each rule.
const MOST_DOUBTS: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct LiveQueues {
    leaves: OrdMap<String, Leaf>,
    /// When each may be forgotten, in order.
    vacated: Vector<(i64, String)>,
}

#[derive(Clone, Debug, Default)]
struct Leaf {
    /// The applications that are in it, and those that may be.
    holders: [usize; 2],
    /// Until when those that have ended keep it, and until when they may.
    kept_until: [Option<i64>; 2],
    /// `None` for a queue that was configured when its last application began.
    allotment: Option<Allotment>,
}

/// Where YuniKorn has put an application.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    In(String),
    OneOf(Vec<String>),
    Rejected,
}

/// The configured queues with the live ones, at one moment.
#[derive(Clone, Copy)]
pub struct LiveTree<'a> {
    pub tree: &'a Tree,
    pub live: &'a LiveQueues,
    pub now: i64,
}

/// What is known of the moment at which an application began.
#[derive(Clone, Copy)]
pub struct Beginning<'a> {
    /// Whether the configuration has stayed as it was then.
    pub has_same_configuration: bool,
    /// Those of its namespace.
    pub annotations: Option<&'a Labels>,
    pub has_same_annotations: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    Gone,
    Doubtful,
    There,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Leaf,
    Parent,
    /// A leaf that is no longer configured, and takes no new application.
    Draining,
}

/// The queues, with a guess for each doubtful one.
pub(crate) struct Guess<'a> {
    pub(crate) queues: LiveTree<'a>,
    /// Bit `n` is set if `doubts[n]` is taken to exist.
    existing: Cell<usize>,
    doubts: RefCell<Vec<String>>,
    has_missed_one: Cell<bool>,
}

impl Whereabouts {
    /// Each with its position in [`Leaf::holders`].
    fn paths(&self) -> impl Iterator<Item = (&String, usize)> {
        let (paths, doubt) = match self {
            Self::In(path) => (std::slice::from_ref(path), 0),
            Self::OneOf(paths) => (paths.as_slice(), 1),
            Self::Rejected => (&[][..], 0),
        };
        paths.iter().map(move |path| (path, doubt))
    }
}

impl Leaf {
    fn presence(&self, now: i64) -> Presence {
        let holds = |doubt: usize| self.holders[doubt] > 0 || self.kept_until[doubt] >= Some(now);
        match (holds(0), holds(1)) {
            (true, _) => Presence::There,
            (_, true) => Presence::Doubtful,
            _ => Presence::Gone,
        }
    }
}

impl LiveQueues {
    /// Takes in a new application, which makes its queue or gives it the quota of its namespace.
    pub fn begin(&mut self, tree: &Tree, place: &Whereabouts, beginning: Beginning, now: i64) {
        for (path, _) in place.paths() {
            let allotment = (!tree.is_configured(path)).then(|| {
                let queues = LiveTree { tree, live: self, now };
                let is_made_now = queues.kept(path).is_none();
                let is_known = !is_made_now || beginning.has_same_configuration;
                let before = if is_known { queues.before_annotations(path) } else { Allotment::unknown() };
                let has_a_say = Allotment::default().under(beginning.annotations).is_from_a_namespace();
                before.under(beginning.annotations.filter(|_| beginning.has_same_annotations || !has_a_say))
            });
            self.leaves.entry(path.clone()).or_default().allotment = allotment;
        }
        self.resume(place);
    }

    /// Takes in an application that had lost its last pod, and has another.
    pub fn resume(&mut self, place: &Whereabouts) {
        for (path, doubt) in place.paths() {
            self.leaves.entry(path.clone()).or_default().holders[doubt] += 1;
        }
    }

    /// An application has lost its last pod. With no `now`, as for files, it is forgotten at once.
    pub fn end(&mut self, place: &Whereabouts, has_run: bool, now: Option<i64>) {
        for (path, doubt) in place.paths() {
            let Some(leaf) = self.leaves.get_mut(path) else { continue };
            leaf.holders[doubt] = leaf.holders[doubt].saturating_sub(1);
            let Some(now) = now else {
                self.forget_if_gone(path, i64::MAX);
                continue;
            };
            // One that never ran may have been rejected. Or it never asked for a node, and then YuniKorn never ends it.
            if has_run && doubt == 0 {
                leaf.kept_until[0] = Some(now + SURELY_KEPT);
            }
            let possibly = if has_run { now + POSSIBLY_KEPT } else { i64::MAX };
            leaf.kept_until[1] = leaf.kept_until[1].max(Some(possibly));
            self.vacated.push_back((now + POSSIBLY_KEPT, path.clone()));
            while self.vacated.front().is_some_and(|(until, _)| *until < now) {
                let Some((_, path)) = self.vacated.pop_front() else { break };
                self.forget_if_gone(&path, now);
            }
        }
    }

    fn forget_if_gone(&mut self, path: &str, now: i64) {
        if self.leaves.get(path).is_some_and(|leaf| leaf.presence(now) == Presence::Gone) {
            self.leaves.remove(path);
        }
    }
}

impl<'a> LiveTree<'a> {
    /// Where an application would go. Also tells whether that hangs on some queue's not having been made just now.
    pub fn place(self, app: &Application) -> (Result<Placement, Stop>, bool) {
        let guess = Guess::of(self);
        let mut outcomes = vec![guess.place(app)];
        while guess.advance() {
            outcomes.push(guess.place(app));
        }
        let hangs_on_absence = guess.has_missed_one.get() && self.tree.creates_queues();
        let queue = |outcome: &Result<Placement, Stop>| Some(outcome.as_ref().ok()?.queue.clone());
        if outcomes.iter().all(|outcome| queue(outcome) == queue(&outcomes[0])) {
            return (outcomes.swap_remove(0), hangs_on_absence);
        }
        let mut queues: Vec<_> = outcomes.iter().filter_map(queue).collect();
        queues.sort();
        queues.dedup();
        (Err(Unknown::Emptied(queues).into()), hangs_on_absence)
    }

    /// The limits of the leaf at `path` for a pod of a namespace with these annotations. Only a pod that `begins` an
    /// application brings them to a queue that exists.
    pub fn allotment(self, path: &str, annotations: Option<&Labels>, begins: bool) -> Allotment {
        if self.tree.is_configured(path) {
            return Allotment::default();
        }
        let fresh = self.tree.allotment(path).under(annotations);
        match self.kept(path) {
            None => fresh,
            Some(_) if begins => self.before_annotations(path).under(annotations).compared_with(&fresh),
            Some(_) => self.before_annotations(path).compared_with(&fresh),
        }
    }

    /// The dynamic leaves that applications are in, each with its limits.
    pub fn dynamic_leaves(self) -> impl Iterator<Item = (&'a str, &'a Allotment)> {
        let leaves = self
            .live
            .leaves
            .iter()
            .filter(move |(path, leaf)| leaf.holders[0] > 0 && !self.tree.is_configured(path));
        leaves.filter_map(|(path, leaf)| Some((path.as_str(), leaf.allotment.as_ref()?)))
    }

    fn kept(self, path: &str) -> Option<(&'a Allotment, Presence)> {
        let leaf = self.live.leaves.get(path)?;
        Some((leaf.allotment.as_ref()?, leaf.presence(self.now)))
            .filter(|(_, presence)| *presence != Presence::Gone)
    }

    fn before_annotations(self, path: &str) -> Allotment {
        let fresh = self.tree.allotment(path);
        match self.kept(path) {
            Some((kept, presence)) if presence == Presence::There || kept.limits_like(&fresh) => kept.clone(),
            Some(_) => Allotment::unknown(),
            None => fresh,
        }
    }
}

impl<'a> Guess<'a> {
    fn of(queues: LiveTree<'a>) -> Self {
        Self { queues, existing: Cell::new(0), doubts: RefCell::default(), has_missed_one: Cell::new(false) }
    }

    /// Moves on to the next guess, if there is one. A doubt that turns up later was not asked about before.
    fn advance(&self) -> bool {
        self.existing.set(self.existing.get() + 1);
        self.existing.get() < 1 << self.doubts.borrow().len().min(MOST_DOUBTS)
    }

    /// Finds a queue, ignoring case.
    pub(crate) fn find(&self, path: &str) -> Option<Existing> {
        let LiveTree { tree, live, now } = self.queues;
        if let Some(queue) = tree.get(path) {
            return Some(if queue.is_leaf { Existing::Leaf } else { Existing::Parent });
        }
        let path = path.to_ascii_lowercase();
        let own = live.leaves.get(&path).filter(|leaf| self.is_there(leaf.presence(now), &path));
        if let Some(leaf) = own {
            return Some(if leaf.allotment.is_some() { Existing::Leaf } else { Existing::Draining });
        }
        let (prefix, mut presence) = (format!("{path}."), Presence::Gone);
        for (_, leaf) in
            live.leaves.range(prefix.clone()..).take_while(|(below, _)| below.starts_with(&prefix))
        {
            presence = presence.max(leaf.presence(now));
            if presence == Presence::There {
                break;
            }
        }
        let found = self.is_there(presence, &prefix).then_some(Existing::Parent);
        self.has_missed_one.set(self.has_missed_one.get() || found.is_none());
        found
    }

    fn is_there(&self, presence: Presence, key: &str) -> bool {
        if presence != Presence::Doubtful {
            return presence == Presence::There;
        }
        let mut doubts = self.doubts.borrow_mut();
        let position = doubts.iter().position(|doubt| doubt == key).unwrap_or_else(|| {
            doubts.push(key.to_owned());
            doubts.len() - 1
        });
        position < MOST_DOUBTS && self.existing.get() >> position & 1 == 1
    }
}
