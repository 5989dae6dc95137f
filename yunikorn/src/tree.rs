//! The queues of the `default` partition, compiled so that a path is found with one lookup.

pub(crate) mod allotment;
pub(crate) mod live;
pub(crate) mod load;
pub(crate) mod placement;
pub(crate) mod preemption;
pub(crate) mod rule;
mod traps;

use std::collections::HashMap;
use std::sync::Arc;

use self::preemption::{PreemptionPolicy, PriorityPolicy};
use self::rule::Rule;
use super::acl::Acl;
use super::amounts::Amounts;
use super::grammar::{self, Partition, Settings};
use super::names::ROOT;
use super::{Problem, Subject, validate};
use placegate_k8s::Truth;

/// What YuniKorn runs when it is given no configuration.
const BUILT_IN: &str = "
partitions:
- placementrules: [{name: tag, value: namespace, create: true}]
  queues: [{name: root, submitacl: '*'}]
";

const SORT_POLICY: &str = "application.sort.policy";

/// A configuration that YuniKorn loads. Without a `default` partition it has no queues.
#[derive(Debug, Default)]
pub struct Tree {
    /// In the order written, parents first.
    pub(crate) queues: Vec<Queue>,
    by_path: HashMap<String, usize>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) resolves_groups: bool,
    preempts: bool,
    traps: Vec<Problem>,
}

#[derive(Debug)]
pub(crate) struct Queue {
    pub(crate) path: String,
    pub(crate) is_leaf: bool,
    parent: Option<usize>,
    acls: [Acl; 2],
    pub(crate) shape: Shape,
    /// The shape of dynamic leaves under this queue.
    pub(crate) template: Arc<Shape>,
    pub(crate) limits: Vec<Limit>,
    /// One queue with a guarantee from each of two children, so that any child finds one outside itself.
    pub(crate) guaranteed_below: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub(crate) max: Amounts,
    pub(crate) guaranteed: Amounts,
    pub(crate) max_applications: u64,
    pub(crate) priority: PriorityPolicy,
    /// `None` if it has its parent's.
    pub(crate) preemption: Option<PreemptionPolicy>,
    pub(crate) sorts_fairly: bool,
}

#[derive(Debug)]
pub(crate) struct Limit {
    pub(crate) users: Vec<String>,
    pub(crate) groups: Vec<String>,
    pub(crate) max: Amounts,
    pub(crate) max_applications: u64,
}

/// Why YuniKorn would not run a configuration.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("YuniKorn would refuse it: {0}")]
    Refused(Problem),
    #[error("YuniKorn would accept it and then fail to load it: {0}")]
    Unusable(Problem),
    #[error("it cannot be read: {0}")]
    NotText(&'static str),
}

impl Tree {
    pub fn load(text: &str) -> Result<Self, LoadError> {
        let text = if text.is_empty() { BUILT_IN } else { text };
        let partitions = grammar::read(text).map_err(LoadError::Refused)?;
        validate::check(&partitions).map_err(LoadError::Refused)?;
        let mut tree = Self::default();
        for partition in &partitions {
            let compiled = Self::compile(partition).map_err(LoadError::Unusable)?;
            if partition.name.value == "default" {
                tree = compiled;
            }
        }
        tree.traps = traps::find(&partitions);
        Ok(tree)
    }

    /// What loads, but does not do what it seems to say.
    pub fn traps(&self) -> &[Problem] {
        &self.traps
    }

    pub fn queue_count(&self) -> usize {
        self.queues.len()
    }

    /// The paths of the configured leaves.
    pub fn leaves(&self) -> impl Iterator<Item = &str> {
        self.queues.iter().filter(|queue| queue.is_leaf).map(|queue| queue.path.as_str())
    }

    fn compile(partition: &Partition) -> Result<Self, Problem> {
        let root = &partition.root;
        if root.name.value != ROOT {
            return Err(Problem::at(root.name.line, "the root queue must be written `root`, in lower case"));
        }
        let rules = Rule::compile_all(&partition.rules)?;
        let mut tree = Self {
            rules,
            resolves_groups: partition.resolves_groups,
            preempts: partition.preempts,
            ..Self::default()
        };
        tree.add(root, None, false)?;
        Ok(tree)
    }

    fn add(
        &mut self,
        written: &grammar::Queue,
        parent: Option<usize>,
        capitalised: bool,
    ) -> Result<(), Problem> {
        let name = written.name.value.to_ascii_lowercase();
        // Limits are stored under the path as written, and looked up under the lower-case one.
        let capitalised = capitalised || name != written.name.value;
        let limits = if capitalised { &[] } else { written.limits.as_slice() };
        let above = parent.and_then(|index| self.queues.get(index));
        let mut shape =
            Shape::compile(&written.settings, above.is_some_and(|above| above.shape.sorts_fairly))?;
        if name == ROOT {
            shape.max = Amounts::default();
        }
        let template = if written.is_leaf() || is_blank(&written.template) {
            above.map(|above| Arc::clone(&above.template)).unwrap_or_default()
        } else {
            Arc::new(Shape::compile(&written.template, false)?)
        };
        let queue = Queue {
            path: above.map_or_else(|| name.clone(), |above| format!("{}.{name}", above.path)),
            is_leaf: written.is_leaf(),
            parent,
            acls: [Acl::parse(&written.submit_acl)?, Acl::parse(&written.admin_acl)?],
            shape,
            template,
            limits: limits.iter().map(Limit::compile).collect::<Result<_, _>>()?,
            guaranteed_below: Vec::new(),
        };
        let index = self.queues.len();
        self.by_path.insert(queue.path.clone(), index);
        self.queues.push(queue);
        written.children.iter().try_for_each(|child| self.add(child, Some(index), capitalised))?;
        self.note_guarantee(index);
        Ok(())
    }

    /// Tells a finished queue's parent of a guarantee in it.
    fn note_guarantee(&mut self, index: usize) {
        let Some(queue) = self.queues.get(index) else { return };
        let is_guaranteed = !queue.shape.guaranteed.is_zero();
        let leaf = queue.guaranteed_below.first().copied().or(is_guaranteed.then_some(index));
        if let Some(parent) = queue.parent.and_then(|parent| self.queues.get_mut(parent))
            && parent.guaranteed_below.len() < 2
        {
            parent.guaranteed_below.extend(leaf);
        }
    }

    /// Finds a configured queue, ignoring case.
    pub(crate) fn get(&self, path: &str) -> Option<&Queue> {
        self.queues.get(*self.by_path.get(&path.to_ascii_lowercase())?)
    }

    /// The queue at this path, or else its deepest configured ancestor.
    pub(crate) fn nearest(&self, path: &str) -> Option<&Queue> {
        let ancestors = path.match_indices('.').filter_map(|(dot, _)| path.get(..dot));
        ancestors.chain([path]).map_while(|prefix| self.get(prefix)).last()
    }

    /// The queue, then its ancestors up to the root.
    pub(crate) fn lineage<'a>(&'a self, queue: &'a Queue) -> impl Iterator<Item = &'a Queue> {
        std::iter::successors(Some(queue), |queue| self.queues.get(queue.parent?))
    }

    /// Either ACL of the queue or of any ancestor grants access.
    pub(crate) fn admits(&self, queue: &Queue, subject: Subject) -> Truth {
        Truth::any(self.lineage(queue).flat_map(|queue| &queue.acls).map(|acl| acl.admits(subject)))
    }
}

impl Shape {
    fn compile(settings: &Settings, inherits_fair: bool) -> Result<Self, Problem> {
        Ok(Self {
            guaranteed: Amounts::parse_optional(settings.guaranteed.as_ref())?.unless_zero(),
            max_applications: settings.max_applications,
            priority: PriorityPolicy::read(&settings.properties),
            preemption: PreemptionPolicy::read(&settings.properties),
            max: Amounts::parse_optional(settings.max.as_ref())?.unless_zero(),
            sorts_fairly: settings
                .properties
                .get(SORT_POLICY)
                .map_or(inherits_fair, |sort| sort.value == "fair"),
        })
    }
}

impl Limit {
    fn compile(written: &grammar::Limit) -> Result<Self, Problem> {
        let names = |list: &[grammar::Text]| list.iter().map(|name| name.value.clone()).collect();
        Ok(Self {
            users: names(&written.users),
            groups: names(&written.groups),
            max: Amounts::parse(&written.max)?,
            max_applications: written.max_applications,
        })
    }
}

fn is_blank(template: &Settings) -> bool {
    let maps = template.max.iter().chain(&template.guaranteed).chain([&template.properties]);
    template.max_applications == 0
        && maps.flatten().all(|(key, text)| key.is_empty() || text.value.is_empty())
}
