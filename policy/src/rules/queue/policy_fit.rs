//! Whether the policy and the queue configuration fit each other. Either can be the one that changes.

use std::collections::BTreeSet;

use placegate_model::objects::PriorityClass;
use placegate_yunikorn::Tree;
use wildmatch::WildMatch;

use super::membership::as_path_glob;
use super::scheduler::Scheduler;
use crate::config::{Globs, Match, Member, PriorityEntry};
use crate::facts::Report;
use crate::findings::{Code, Finding};

/// `in_config_map` is the field to report on when the configuration is the subject, and not the policy.
pub(super) fn judge(scheduler: Scheduler, in_config_map: Option<&str>, report: &mut Report) {
    let Some(tree) = scheduler.tree else { return super::destination::report_no_configuration(scheduler) };
    let queues = Queues { tree, leaves: tree.leaves().collect() };
    let mut seen = BTreeSet::new();
    for (index, member) in scheduler.section.members.iter().enumerate() {
        for queue in named_by(member).filter(|queue| !queues.provide(queue) && seen.insert(queue.clone())) {
            let path = in_config_map.map_or_else(|| format!("spec.yunikorn.members[{index}]"), str::to_owned);
            let message =
                format!("the policy names the queue {queue}, but no such leaf exists or can be created");
            let help = "Add the queue, or correct the policy's spec.yunikorn.members.";
            report.add(Finding::new(Code::QueueMissing, path, message, help).about(queue));
        }
    }
    for (index, entry) in scheduler.context.policy.spec.priority.iter().enumerate() {
        let path = in_config_map.map_or_else(|| format!("spec.priority[{index}]"), str::to_owned);
        report.extend(unfenced(scheduler, &queues, entry, path));
    }
}

/// A member's queues for each namespace that it lists. Where it lists none, any name can stand for one.
fn named_by(member: &Member) -> impl Iterator<Item = String> {
    let namespaces = member.applies_to.namespaces.as_ref().and_then(Globs::literals);
    let namespaces = namespaces.unwrap_or_else(|| vec!["*".to_owned()]);
    namespaces.into_iter().flat_map(|namespace| member.queues_in(&namespace).collect::<Vec<_>>())
}

struct Queues<'a> {
    tree: &'a Tree,
    leaves: BTreeSet<&'a str>,
}

impl<'a> Queues<'a> {
    /// The first configured leaf that a name or glob stands for.
    fn first(&self, written: &str) -> Option<&'a str> {
        let glob = as_path_glob(written);
        let (prefix, pattern) = (glob.split(['*', '?']).next().unwrap_or_default(), WildMatch::new(&glob));
        let after =
            self.leaves.range::<str, _>((std::ops::Bound::Included(prefix), std::ops::Bound::Unbounded));
        after.copied().take_while(|leaf| leaf.starts_with(prefix)).find(|leaf| pattern.matches(leaf))
    }

    fn provide(&self, written: &str) -> bool {
        let glob = as_path_glob(written);
        // No configured name has a `*`, so a glob stands here for a queue that would have to be created.
        self.tree.can_hold(if glob.starts_with('*') { "root.*" } else { &glob })
            || self.first(written).is_some()
    }
}

/// A queue takes back its guarantee only from pods of no higher priority, unless a fence hides theirs.
fn unfenced(scheduler: Scheduler, queues: &Queues, entry: &PriorityEntry, path: String) -> Option<Finding> {
    let (context, members) = (scheduler.context, &scheduler.section.members);
    let value_of =
        |entry: &PriorityEntry| Some(context.view.peek::<PriorityClass>("", &entry.class_name)?.value);
    let for_all =
        context.policy.spec.priority.iter().find(|entry| entry.applies_to.is_empty()).and_then(value_of);
    let by_default = || context.view.each::<PriorityClass>("").find(|(_, class)| class.global_default);
    let (value, ordinary) = (value_of(entry)?, for_all.or_else(|| Some(by_default()?.1.value)).unwrap_or(0));
    let overlapping = members.iter().filter(|member| may_overlap(&member.applies_to, &entry.applies_to));
    let named = overlapping
        .flat_map(named_by)
        .map(|queue| queues.first(&queue).map_or_else(|| as_path_glob(&queue), str::to_owned));
    let open = queues.leaves.iter().filter(|_| members.is_empty()).map(|leaf| (*leaf).to_owned());
    let (borrower, owner) = named.chain(open).find_map(|queue| {
        let owner = queues.tree.denied_its_guarantee(&queue, value, ordinary)?;
        Some((queue, owner))
    })?;
    let message = format!(
        "pods that the policy gives the class {} can keep what they borrow in {borrower}, though {owner} is guaranteed it",
        entry.class_name
    );
    let help = format!(
        "Set the property priority.policy to fence on {borrower}, so that the class counts only inside it."
    );
    Some(
        Finding::new(Code::QueuePreemption, path, message, help)
            .about(format!("{} in {borrower}", entry.class_name)),
    )
}

/// False only where the namespaces or names that one lists are none of the other's.
fn may_overlap(one: &Match, other: &Match) -> bool {
    let meets = |listed: &Globs, globs: &Globs| {
        listed.literals().is_none_or(|names| names.iter().any(|name| globs.matches(name)))
    };
    [(&one.namespaces, &other.namespaces), (&one.names, &other.names)].into_iter().all(|pair| match pair {
        (Some(one), Some(other)) => meets(one, other) && meets(other, one),
        _ => true,
    })
}
