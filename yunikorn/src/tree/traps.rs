//! Settings that YuniKorn loads without complaint, and that do not do what they seem to say.

use super::rule::Input;
use crate::Problem;
use crate::acl::Acl;
use crate::amounts::Amounts;
use crate::grammar::{Partition, Queue, Rule, Text, TextMap};
use crate::names::{self, ROOT};

pub(crate) fn find(partitions: &[Partition]) -> Vec<Problem> {
    let mut traps = Traps(Vec::new());
    match partitions.iter().find(|partition| partition.name.value == "default") {
        Some(partition) => {
            traps.queue(&partition.root, false);
            for rule in &partition.rules {
                traps.crash(rule);
                rule.chain().for_each(|link| traps.rule(link));
            }
        }
        None => traps.add(1, "no partition is named `default`, so every pod is rejected"),
    }
    traps.0.sort_by_key(|trap| trap.line);
    traps.0.dedup();
    traps.0
}

struct Traps(Vec<Problem>);

impl Traps {
    fn add(&mut self, line: usize, cause: impl Into<String>) {
        self.0.push(Problem::at(line, cause));
    }

    fn queue(&mut self, queue: &Queue, capitalised: bool) {
        let Text { value: name, line } = &queue.name;
        let capitalised = capitalised || name.contains(|letter: char| letter.is_ascii_uppercase());
        if capitalised && !queue.limits.is_empty() {
            self.add(
                *line,
                format!("the limits of `{name}` have no effect: write its whole path in lower case"),
            );
        }
        if name.eq_ignore_ascii_case(ROOT) && queue.settings.max.is_some() {
            self.add(*line, "the resources of a queue named `root` are ignored at any depth: rename it");
        }
        for settings in [&queue.settings, &queue.template] {
            settings.max.iter().for_each(|max| self.all_zero(max));
            self.properties(&settings.properties);
            settings.max.iter().chain(&settings.guaranteed).for_each(|amounts| self.cpu_key(amounts));
        }
        queue.limits.iter().for_each(|limit| self.cpu_key(&limit.max));
        self.acl(&queue.submit_acl);
        self.acl(&queue.admin_acl);
        queue.children.iter().for_each(|child| self.queue(child, capitalised));
    }

    fn properties(&mut self, properties: &TextMap) {
        for (key, Text { value, line }) in properties.iter().filter(|(_, text)| !text.value.is_empty()) {
            let is_among = |words: &[&str]| words.iter().any(|word| value.eq_ignore_ascii_case(word));
            let wanted = match key.as_str() {
                "preemption.policy" if !is_among(&["default", "fence", "disabled"]) => {
                    "default, fence or disabled"
                }
                "priority.policy" if !is_among(&["default", "fence"]) => "default or fence",
                "application.sort.priority" if !is_among(&["enabled", "disabled"]) => "enabled or disabled",
                "application.sort.policy" if !["fifo", "fair", "stateaware"].contains(&value.as_str()) => {
                    "fifo or fair"
                }
                "priority.offset" if value.parse::<i32>().is_err() => "a whole number",
                "preemption.delay" if !value.ends_with(['s', 'm', 'h']) => {
                    "a time with its unit, such as 30s"
                }
                _ => continue,
            };
            self.add(*line, format!("`{key}` falls back to its default: write {wanted}"));
        }
    }

    fn cpu_key(&mut self, amounts: &TextMap) {
        if let Some(cpu) = amounts.get("cpu") {
            self.add(cpu.line, "`cpu` limits nothing: YuniKorn calls it `vcore`");
        }
    }

    fn all_zero(&mut self, max: &TextMap) {
        if let Some(first) = max.values().next()
            && Amounts::parse(max).is_ok_and(|max| max.is_zero())
        {
            self.add(
                first.line,
                "a max of only zeros is discarded, so nothing is limited: add a positive amount",
            );
        }
    }

    fn acl(&mut self, text: &Text) {
        for entry in Acl::parse(text).map(|acl| acl.dropped).unwrap_or_default() {
            let cause = format!(
                "the ACL entry {entry:?} is dropped: ACLs take no colons, no dots in groups, and `*` only alone"
            );
            self.add(text.line, cause);
        }
    }

    fn rule(&mut self, rule: &Rule) {
        let filter = &rule.filter;
        if filter.kind.value != "deny" && filter.kind.value.eq_ignore_ascii_case("deny") {
            self.add(
                filter.kind.line,
                format!("the filter type `{}` acts as allow: write `deny`", filter.kind.value),
            );
        }
        self.filter_list(&filter.users, names::is_user);
        self.filter_list(&filter.groups, names::is_group);
        if rule.input() == Ok(Input::AbsentTag) {
            let cause = format!("no application has the tag `{}`: pod labels are not tags", rule.value);
            self.add(rule.name.line, cause);
        }
    }

    fn filter_list(&mut self, entries: &[Text], is_legal: fn(&str) -> bool) {
        for entry in entries.iter().filter(|entry| entries.len() > 1 && !is_legal(&entry.value)) {
            let cause =
                format!("the filter entry {:?} is dropped: only a list of one is a regex", entry.value);
            self.add(entry.line, cause);
        }
    }

    fn crash(&mut self, rule: &Rule) {
        let leaves_root = match rule.input() {
            Ok(Input::Fixed(path)) => {
                rule.create && path.starts_with(ROOT) && path.split('.').next() != Some(ROOT)
            }
            input => input == Ok(Input::Test),
        };
        if leaves_root {
            self.add(rule.name.line, "this rule gives a path outside `root.`, which crashes the scheduler");
        }
    }
}
