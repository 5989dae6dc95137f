//! The configuration as written. Fields that decide nothing here are checked for type and dropped.

use std::collections::BTreeMap;

use super::Problem;
use super::names::ROOT;
use super::node::{Entry, Node};

/// A scalar with the line that it stands on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub(crate) value: String,
    pub(crate) line: usize,
}

pub(crate) type TextMap = BTreeMap<String, Text>;

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(Debug)]
pub(crate) struct Partition {
    pub(crate) name: Text,
    /// The root as written, or the one that YuniKorn wraps around the top-level queues.
    pub(crate) root: Queue,
    pub(crate) rules: Vec<Rule>,
    /// Whether groups come from the scheduler's host or from LDAP.
    pub(crate) resolves_groups: bool,
    pub(crate) preempts: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    pub(crate) name: Text,
    pub(crate) parent: bool,
    pub(crate) children: Vec<Queue>,
    pub(crate) submit_acl: Text,
    pub(crate) admin_acl: Text,
    pub(crate) settings: Settings,
    pub(crate) template: Settings,
    pub(crate) limits: Vec<Limit>,
}

/// What a queue sets for itself, and a `childtemplate` for dynamic leaves.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub(crate) max: Option<TextMap>,
    pub(crate) guaranteed: Option<TextMap>,
    pub(crate) max_applications: u64,
    pub(crate) properties: TextMap,
}

#[derive(Debug, Default)]
pub(crate) struct Rule {
    pub(crate) name: Text,
    pub(crate) value: String,
    pub(crate) create: bool,
    pub(crate) parent: Option<Box<Rule>>,
    pub(crate) filter: Filter,
}

#[derive(Debug, Default)]
pub(crate) struct Filter {
    pub(crate) kind: Text,
    pub(crate) users: Vec<Text>,
    pub(crate) groups: Vec<Text>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Limit {
    pub(crate) title: Text,
    pub(crate) users: Vec<Text>,
    pub(crate) groups: Vec<Text>,
    pub(crate) max: TextMap,
    pub(crate) max_applications: u64,
}

impl Queue {
    pub(crate) fn is_leaf(&self) -> bool {
        !self.parent && self.children.is_empty()
    }
}

impl Rule {
    /// This rule, then its parent, and so on.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |rule| rule.parent.as_deref())
    }
}

pub(crate) fn read(text: &str) -> Result<Vec<Partition>, Problem> {
    let mut partitions = Vec::new();
    let document = placegate_yaml::read_as_written(text)
        .map_err(|error| Problem::at(error.position.line, error.cause))?;
    if let Some(document) = document {
        for entry in Node(document.root()).entries()? {
            match entry.key {
                "partitions" => partitions = list(entry.value, partition)?,
                "checksum" => _ = entry.value.text()?,
                _ => return Err(unknown(&entry, "partitions, checksum")),
            }
        }
    }
    Ok(partitions)
}

fn partition(node: Node) -> Result<Partition, Problem> {
    const KEYS: &str = "name, queues, placementrules, limits, preemption, nodesortpolicy, usergroupresolver";
    let (mut name, mut queues, mut rules, mut limits) = (blank(node), None, Vec::new(), Vec::new());
    let (mut resolves_groups, mut preempts) = (false, true);
    for entry in node.entries()? {
        match entry.key {
            "name" => name = text(entry.value)?,
            "queues" if entry.value.is_null() => {}
            "queues" => queues = Some(list(entry.value, queue)?),
            "placementrules" => rules = list(entry.value, rule)?,
            "limits" => limits = list(entry.value, limit)?,
            "preemption" => preempts = preemption(entry.value)?,
            "nodesortpolicy" => node_sort_policy(entry.value)?,
            "usergroupresolver" => resolves_groups = resolver(entry.value)?,
            _ => return Err(unknown(&entry, KEYS)),
        }
    }
    name.value = if name.value.is_empty() { "default".to_owned() } else { name.value.to_lowercase() };
    let mut root =
        root(queues.ok_or_else(|| Problem::at(node.line(), "a partition needs `queues`"))?, node.line());
    if root.limits.is_empty() {
        root.limits = limits;
    } else if !limits.is_empty() && limits != root.limits {
        return Err(Problem::at(node.line(), "the partition's limits differ from those of its root queue"));
    }
    Ok(Partition { name, root, rules, resolves_groups, preempts })
}

fn root(mut top: Vec<Queue>, line: usize) -> Queue {
    let alone = top.len() == 1;
    match top.pop_if(|only| alone && only.name.value.eq_ignore_ascii_case(ROOT)) {
        Some(root) => Queue { parent: true, ..root },
        None => Queue {
            name: Text { value: ROOT.to_owned(), line },
            parent: true,
            children: top,
            ..Queue::default()
        },
    }
}

fn queue(node: Node) -> Result<Queue, Problem> {
    const KEYS: &str = "name, parent, queues, submitacl, adminacl, resources, maxapplications, properties, limits, childtemplate";
    let mut result = Queue { name: blank(node), ..Queue::default() };
    for entry in node.entries()? {
        match entry.key {
            "name" => result.name = text(entry.value)?,
            "parent" => result.parent = entry.value.flag()?,
            "queues" => result.children = list(entry.value, queue)?,
            "submitacl" => result.submit_acl = text(entry.value)?,
            "adminacl" => result.admin_acl = text(entry.value)?,
            "limits" => result.limits = list(entry.value, limit)?,
            "childtemplate" => {
                for inner in entry.value.entries()? {
                    setting(&mut result.template, &inner, "resources, maxapplications, properties")?;
                }
            }
            _ => setting(&mut result.settings, &entry, KEYS)?,
        }
    }
    Ok(result)
}

fn setting(settings: &mut Settings, entry: &Entry, keys: &str) -> Result<(), Problem> {
    match entry.key {
        "maxapplications" => settings.max_applications = entry.value.count()?,
        "properties" => settings.properties = text_map(entry.value)?,
        "resources" => {
            for inner in entry.value.entries()? {
                let slot = match inner.key {
                    "max" => &mut settings.max,
                    "guaranteed" => &mut settings.guaranteed,
                    _ => return Err(unknown(&inner, "max, guaranteed")),
                };
                *slot = (!inner.value.is_null()).then(|| text_map(inner.value)).transpose()?;
            }
        }
        _ => return Err(unknown(entry, keys)),
    }
    Ok(())
}

fn rule(node: Node) -> Result<Rule, Problem> {
    let mut result = Rule { name: blank(node), ..Rule::default() };
    for entry in node.entries()? {
        match entry.key {
            "name" => result.name = text(entry.value)?,
            "value" => result.value = text(entry.value)?.value,
            "create" => result.create = entry.value.flag()?,
            "parent" if entry.value.is_null() => {}
            "parent" => result.parent = Some(Box::new(rule(entry.value)?)),
            "filter" => result.filter = filter(entry.value)?,
            _ => return Err(unknown(&entry, "name, value, create, parent, filter")),
        }
    }
    Ok(result)
}

fn filter(node: Node) -> Result<Filter, Problem> {
    let mut result = Filter::default();
    for entry in node.entries()? {
        match entry.key {
            "type" => result.kind = text(entry.value)?,
            "users" => result.users = list(entry.value, text)?,
            "groups" => result.groups = list(entry.value, text)?,
            _ => return Err(unknown(&entry, "type, users, groups")),
        }
    }
    Ok(result)
}

fn limit(node: Node) -> Result<Limit, Problem> {
    let mut result = Limit { title: blank(node), ..Limit::default() };
    for entry in node.entries()? {
        match entry.key {
            "limit" => result.title = text(entry.value)?,
            "users" => result.users = list(entry.value, text)?,
            "groups" => result.groups = list(entry.value, text)?,
            "maxresources" => result.max = text_map(entry.value)?,
            "maxapplications" => result.max_applications = entry.value.count()?,
            _ => return Err(unknown(&entry, "limit, users, groups, maxresources, maxapplications")),
        }
    }
    Ok(result)
}

fn preemption(node: Node) -> Result<bool, Problem> {
    node.entries()?.iter().try_fold(true, |is_enabled, entry| match entry.key {
        "enabled" => Ok(entry.value.flag()? || entry.value.is_null()),
        "quotapreemptionenabled" => entry.value.flag().map(|_| is_enabled),
        _ => Err(unknown(entry, "enabled, quotapreemptionenabled")),
    })
}

fn node_sort_policy(node: Node) -> Result<(), Problem> {
    node.entries()?.iter().try_for_each(|entry| match entry.key {
        "type" => match entry.value.text()? {
            "" | "fair" | "binpacking" => Ok(()),
            other => Err(Problem::at(
                entry.line,
                format!("the node sort type `{other}` is not fair or binpacking"),
            )),
        },
        "resourceweights" => entry.value.entries()?.iter().try_for_each(|weight| {
            if weight.value.number()? < 0.0 {
                return Err(Problem::at(weight.line, format!("the weight of {} is negative", weight.key)));
            }
            Ok(())
        }),
        _ => Err(unknown(entry, "type, resourceweights")),
    })
}

fn resolver(node: Node) -> Result<bool, Problem> {
    node.entries()?.iter().try_fold(false, |_, entry| match entry.key {
        "type" => Ok(!entry.value.text()?.is_empty()),
        _ => Err(unknown(entry, "type")),
    })
}

fn list<T>(node: Node, item: fn(Node) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
    node.items()?.map(item).collect()
}

fn text(node: Node) -> Result<Text, Problem> {
    Ok(Text { value: node.text()?.to_owned(), line: node.line() })
}

fn text_map(node: Node) -> Result<TextMap, Problem> {
    node.entries()?.iter().map(|entry| Ok((entry.key.to_owned(), text(entry.value)?))).collect()
}

/// Stands in for a missing name, so that a problem still has a line.
fn blank(node: Node) -> Text {
    Text { value: String::new(), line: node.line() }
}

fn unknown(entry: &Entry, keys: &str) -> Problem {
    Problem::at(entry.line, format!("unknown key `{}` (the keys here are {keys})", entry.key))
}
