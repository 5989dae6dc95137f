//! One placement rule, and the path that it proposes for an application.

use super::live::{Existing, Guess};
use super::placement::{Application, ParentQueue, Rejection, Stop, Unknown};
use crate::filter::Filter;
use crate::names::{self, ROOT};
use crate::{Problem, Subject, grammar};

/// Tags that the shim sets to something which the gate does not model.
const OPAQUE_TAGS: [&str; 7] = [
    "namespace.resourcequota",
    "namespace.resourceguaranteed",
    "namespace.resourcemaxapps",
    "imagepullsecrets",
    "yunikorn.apache.org/task-groups",
    "yunikorn.apache.org/schedulingpolicyparameters",
    "yunikorn.apache.org/creationtime",
];

#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) input: Input,
    pub(crate) create: bool,
    filter: Filter,
    parent: Option<Box<Rule>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Provided,
    User,
    Fixed(String),
    Namespace,
    ParentQueue,
    /// The tag that says whether the first pod is already on a node.
    Forced,
    OpaqueTag,
    /// A tag that no application has, such as a pod label.
    AbsentTag,
    /// YuniKorn's own test rule, which its release builds accept.
    Test,
}

/// What a rule makes of an application, before types and ACLs are looked at.
pub(crate) enum Proposal {
    Path(String),
    /// The path does not exist, and the rule may not create it.
    Missing(String),
    Filtered,
    NoInput,
}

impl grammar::Rule {
    pub(crate) fn qualified_with_parent(&self) -> Problem {
        let cause =
            format!("the fixed rule `{}` starts with `root`, so it may not have a parent", self.value);
        Problem::at(self.name.line, cause)
    }

    pub(crate) fn input(&self) -> Result<Input, Problem> {
        let refuse = |cause: String| Err(Problem::at(self.name.line, cause));
        let value = self.value.to_lowercase();
        match (self.name.value.to_ascii_lowercase().as_str(), value.as_str()) {
            ("provided", _) => Ok(Input::Provided),
            ("user", _) => Ok(Input::User),
            ("test", _) => Ok(Input::Test),
            (name @ ("tag" | "fixed"), "") => refuse(format!("a {name} rule needs a value")),
            ("tag", "namespace") => Ok(Input::Namespace),
            ("tag", "namespace.parentqueue") => Ok(Input::ParentQueue),
            ("tag", "application.create.force") => Ok(Input::Forced),
            ("tag", tag) if OPAQUE_TAGS.contains(&tag) => Ok(Input::OpaqueTag),
            ("tag", _) => Ok(Input::AbsentTag),
            ("fixed", path) if !path.split('.').all(names::is_queue) => {
                refuse(format!("each part of the fixed queue {path:?} must be {}", names::QUEUE_NAME_RULE))
            }
            ("fixed", path) if path.starts_with(ROOT) && self.parent.is_some() => {
                Err(self.qualified_with_parent())
            }
            ("fixed", _) => Ok(Input::Fixed(value)),
            (name, _) => refuse(format!("the rule `{name}` is not one of provided, user, tag and fixed")),
        }
    }
}

impl Rule {
    pub(crate) fn compile_all(written: &[grammar::Rule]) -> Result<Vec<Self>, Problem> {
        if written.is_empty() {
            let filter = Filter::compile(&grammar::Filter::default())?;
            return Ok(vec![Self { input: Input::Provided, create: false, filter, parent: None }]);
        }
        written.iter().map(Self::compile).collect()
    }

    fn compile(written: &grammar::Rule) -> Result<Self, Problem> {
        Ok(Self {
            input: written.input()?,
            create: written.create,
            filter: Filter::compile(&written.filter)?,
            parent: written.parent.as_deref().map(Self::compile).transpose()?.map(Box::new),
        })
    }

    pub(crate) fn name(&self) -> &'static str {
        match self.input {
            Input::Provided => "provided",
            Input::User => "user",
            Input::Fixed(_) => "fixed",
            Input::Namespace | Input::ParentQueue | Input::Forced | Input::OpaqueTag | Input::AbsentTag => {
                "tag"
            }
            Input::Test => "test",
        }
    }

    pub(crate) fn reads_the_user(&self) -> bool {
        self.input == Input::User
            || self.filter.reads_the_user()
            || self.parent.as_ref().is_some_and(|parent| parent.reads_the_user())
    }

    pub(crate) fn propose(
        &self,
        queues: &Guess,
        app: &Application,
        subject: Subject,
    ) -> Result<Proposal, Stop> {
        if self.input == Input::Test {
            let name = app.queue.unwrap_or("test");
            return Ok(Proposal::Path(checked_path(name)?.replace('.', "_dot_")));
        }
        let Some(input) = self.read_input(app, subject).transpose() else { return Ok(Proposal::NoInput) };
        if !Unknown::User.unless_settled(self.filter.admits(subject))? {
            return Ok(Proposal::Filtered);
        }
        let input = input?;
        let path = match &self.input {
            Input::Fixed(path) if path.starts_with(ROOT) => path.clone(),
            Input::Provided | Input::Namespace | Input::ParentQueue if input.starts_with("root.") => {
                checked_path(input)?.to_owned()
            }
            kind => {
                let name = if matches!(kind, Input::Fixed(_)) { input } else { &input.replace('.', "_dot_") };
                checked_path(name)?;
                match self.propose_parent(queues, app, subject)? {
                    Proposal::Path(parent) => format!("{parent}.{name}"),
                    no_match => return Ok(no_match),
                }
            }
        };
        Ok(if self.create || queues.find(&path).is_some() {
            Proposal::Path(path)
        } else {
            Proposal::Missing(path)
        })
    }

    fn read_input<'a>(
        &'a self,
        app: &Application<'a>,
        subject: Subject<'a>,
    ) -> Result<Option<&'a str>, Unknown> {
        let input = match &self.input {
            Input::Provided | Input::Test => app.queue,
            Input::User => Some(subject.name.ok_or(Unknown::User)?),
            Input::Fixed(path) => Some(path.as_str()),
            Input::Namespace => Some(app.namespace),
            Input::ParentQueue => match app.parent_queue {
                ParentQueue::Named(name) => Some(name),
                ParentQueue::Unset => None,
                ParentQueue::Unknown => return Err(Unknown::Namespace),
            },
            Input::Forced => Some("false"),
            Input::OpaqueTag => return Err(Unknown::Tag),
            Input::AbsentTag => None,
        };
        Ok(input.filter(|text| !text.is_empty()))
    }

    fn propose_parent(&self, queues: &Guess, app: &Application, subject: Subject) -> Result<Proposal, Stop> {
        let Some(rule) = &self.parent else { return Ok(Proposal::Path(ROOT.to_owned())) };
        let path = match rule.propose(queues, app, subject)? {
            Proposal::Path(path) if path.starts_with("root.") => path,
            Proposal::Path(path) => format!("{ROOT}.{path}"),
            no_match => return Ok(no_match),
        };
        match queues.find(&path) {
            Some(Existing::Leaf | Existing::Draining) => Err(Rejection::ParentRuleGaveLeaf(path).into()),
            _ => Ok(Proposal::Path(path)),
        }
    }
}

fn checked_path(path: &str) -> Result<&str, Rejection> {
    match path.split('.').find(|name| !names::is_queue(name)) {
        Some(name) => Err(Rejection::IllegalQueueName(name.to_owned())),
        None => Ok(path),
    }
}
