//! Runs the cases in `tests/scenarios`, whose README has their format.

mod objects;
mod questions;
mod setting;

use std::fs;
use std::path::{Path, PathBuf};

use placegate_k8s::items;
use serde_json::{Map, Value};

use self::questions::{Answer, QUESTIONS};
use self::setting::Setting;
use crate::support::{documents, is_part_of};

#[test]
fn every_scenario_gets_the_answers_that_it_expects() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios");
    let files = files_in(&root.join(std::env::var("SCENARIOS").unwrap_or_default()));
    let (mut count, mut failures) = (0, Vec::new());
    for file in files {
        for mut group in documents(&fs::read_to_string(&file).unwrap()) {
            let cases = group.as_object_mut().and_then(|group| group.remove("cases"));
            for (title, case) in cases.as_ref().and_then(Value::as_object).expect("a map of cases") {
                let title = format!("{}: {title}", file.strip_prefix(&root).unwrap().display());
                let faults = std::panic::catch_unwind(|| faults(&group, case));
                let faults = faults.unwrap_or_else(|_| vec!["it panicked".to_owned()]);
                failures.extend(faults.iter().map(|fault| format!("{title}\n  {fault}")));
                count += 1;
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "of {count} cases:\n{}", failures.join("\n"));
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("README.md") => Vec::new(),
        Err(_) => vec![path.to_owned()],
    }
}

fn faults(group: &Value, case: &Value) -> Vec<String> {
    let mut given = case.as_object().cloned().expect("a case is a map");
    let asked: Vec<_> =
        QUESTIONS.iter().filter_map(|(name, ask)| Some((name, ask, given.remove(*name)?))).collect();
    assert!(!asked.is_empty(), "the case asks nothing");
    let setting = Setting::of(laid_over(group, given));
    let fault = |(name, ask, expected): (_, &fn(&Setting) -> Answer, Value)| match ask(&setting) {
        Answer::Json(got) => {
            (!is_part_of(&expected, &got)).then(|| format!("{name} should have {expected}, and is {got}"))
        }
        Answer::Lines(got) => (!pair_off(&expected, &got))
            .then(|| format!("{name} should be {expected}, and is:\n    {}", got.join("\n    "))),
    };
    asked.into_iter().filter_map(fault).collect()
}

/// A case adds to its group's facts, replaces an object of another kind, and patches the rest.
fn laid_over(group: &Value, mut case: Map<String, Value>) -> Value {
    let mut whole = group.clone();
    let facts =
        items(&group["facts"]).chain(case.get("facts").into_iter().flat_map(items)).cloned().collect();
    case.insert("facts".into(), facts);
    if case
        .get("object")
        .is_some_and(|own| objects::kind_of(own).is_some_and(|kind| group["object"][kind].is_null()))
    {
        whole["object"] = Value::Null;
    }
    // Its nulls are for the object that it patches.
    let old = case.remove("old");
    json_patch::merge(&mut whole, &case.into());
    if let Some(old) = old {
        whole["old"] = old;
    }
    whole
}

/// Whether each line has a pattern of its own, in any order. A pattern's parts must all be in its line, or with `!` not.
fn pair_off(patterns: &Value, lines: &[String]) -> bool {
    fn pair(patterns: &[Value], lines: &[&String]) -> bool {
        let Some((pattern, others)) = patterns.split_first() else { return true };
        let parts = pattern.as_str().expect("a pattern is a string; quote one that has a colon").split(" | ");
        let fits = |line: &str| {
            parts
                .clone()
                .all(|part| part.strip_prefix('!').map_or(line.contains(part), |part| !line.contains(part)))
        };
        (0..lines.len()).any(|at| fits(lines[at]) && pair(others, &[&lines[..at], &lines[at + 1..]].concat()))
    }
    let patterns = patterns.as_array().expect("a list of patterns");
    patterns.len() == lines.len() && pair(patterns, &Vec::from_iter(lines))
}
