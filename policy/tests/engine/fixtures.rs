//! Every fixture is held to the findings that it expects, and to the properties that all rules share.

use std::fs;
use std::path::{Path, PathBuf};

use placegate_k8s::items;
use placegate_policy::{Code, Finding, Request, User};
use serde_json::{Value, json};

use crate::support::{World, create, documents, is_part_of, namespace_of, update};

struct Fixture {
    header: Value,
    world: World,
    subject: Value,
    old: Option<Value>,
    user: Option<User>,
}

impl Fixture {
    fn read(path: &Path) -> Self {
        let mut objects = documents(&fs::read_to_string(path).unwrap());
        let subject = objects.pop().unwrap();
        let header = objects.remove(0);
        let identity = |object: &Value| {
            [&object["apiVersion"], &object["kind"], &object["metadata"]["name"]]
                .map(Value::to_string)
                .join(namespace_of(object))
        };
        let old = objects.iter().find(|object| identity(object) == identity(&subject)).cloned();
        let groups = serde_json::from_value(header["asGroups"].clone()).unwrap_or_default();
        let user = header["as"].as_str().map(|name| User { username: name.to_owned(), groups });
        Self { header, world: World::of(&objects), subject, old, user }
    }

    fn as_its_user(&self) -> Request<'_> {
        Request { user: self.user.as_ref(), ..self.request(&self.subject) }
    }

    fn request<'a>(&'a self, object: &'a Value) -> Request<'a> {
        self.old.as_ref().map_or_else(|| create(object), |old| update(old, object))
    }
}

/// Runs `holds` on every fixture, and names all for which it does not.
fn for_each_fixture(holds: impl Fn(&Fixture) -> Result<(), String>) {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures");
    let paths: Vec<PathBuf> =
        entries(&root).filter(|path| path.is_dir()).flat_map(|folder| entries(&folder)).collect();
    assert!(!paths.is_empty());
    let failure = |path: &PathBuf| {
        println!("{}", path.display());
        Some(format!(
            "{}: {}",
            path.strip_prefix(&root).unwrap().display(),
            holds(&Fixture::read(path)).err()?
        ))
    };
    let failures: Vec<_> = paths.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

#[test]
fn the_findings_are_those_expected() {
    for_each_fixture(|fixture| {
        let mut found = fixture.world.check(&fixture.as_its_user()).findings;
        let mut expected = fixture.header["expect"]["findings"].as_array().cloned().unwrap_or_default();
        // The most exacting choose first.
        expected.sort_by_key(|wanted| (wanted["says"].is_null(), wanted["path"].is_null()));
        for wanted in expected {
            let is_it = |finding: &Finding| {
                wanted["code"] == finding.code.as_str()
                    && wanted["path"].as_str().is_none_or(|path| path == finding.path)
                    && finding.to_string().contains(wanted["says"].as_str().unwrap_or_default())
            };
            found.remove(
                found.iter().position(is_it).ok_or_else(|| format!("{wanted} is not among {found:?}"))?,
            );
        }
        require(found.is_empty(), || format!("not expected: {found:?}"))
    });
}

#[test]
fn the_verdict_the_fields_and_the_nodes_are_those_expected() {
    for_each_fixture(|fixture| {
        let (gate, request) = (fixture.world.gate(), fixture.as_its_user());
        let checked = gate.check(&request).unwrap();
        let explained = gate.explain(&Request { object: &checked.object, ..request }).unwrap();
        let explanation = explained.into_iter().next().unwrap_or_default();
        let mut expected = fixture.header["expect"].as_object().cloned().unwrap_or_default();
        let findings = expected.remove("findings").unwrap_or_default();
        let is_refusal =
            |finding: &Value| finding["code"].as_str().is_some_and(|code| code.starts_with("E_"));
        expected.entry("allowed").or_insert(json!(!items(&findings).any(is_refusal)));
        let mut gaps = expected.get("notChecked").and_then(Value::as_array).cloned().unwrap_or_default();
        gaps.retain(|rule| checked.verdict.not_checked.iter().any(|gap| rule == gap.rule));
        if let Some(Value::Array(nodes)) = expected.get_mut("eligibleNodes") {
            nodes.sort_by_key(Value::to_string);
        }
        let got = json!({
            "allowed": checked.verdict.allowed(), "notChecked": gaps, "object": checked.object, "pod": explanation.pod,
            "eligibleNodes": explanation.eligible_nodes().collect::<Value>(), "queue": explanation.queue,
        });
        let differs = expected.iter().find(|(key, wanted)| !is_part_of(wanted, &got[key]));
        differs.map_or(Ok(()), |(key, wanted)| Err(format!("{key} is {}, and not {wanted}", got[key])))
    });
}

#[test]
fn a_second_pass_changes_nothing_and_misses_nothing() {
    for_each_fixture(|fixture| {
        let gate = fixture.world.gate();
        let first = gate.check(&fixture.request(&fixture.subject)).unwrap();
        let second = gate.check(&fixture.request(&first.object)).unwrap().verdict;
        require(second.patch.is_empty(), || format!("second patch: {}", second.patch))?;
        require(second.findings == first.verdict.findings, || {
            format!("second findings: {:?}", second.findings)
        })
    });
}

#[test]
fn the_pod_of_a_workload_settles_after_one_patch() {
    for_each_fixture(|fixture| {
        let gate = fixture.world.gate();
        let Some(explanation) = gate.explain(&create(&fixture.subject)).unwrap().pop() else { return Ok(()) };
        let first = gate.check(&create(&explanation.pod)).unwrap();
        let second = gate.mutate(&create(&first.object)).unwrap();
        require(second.patch.is_empty(), || format!("second patch: {}", second.patch))
    });
}

#[test]
fn no_template_is_ever_patched() {
    for_each_fixture(|fixture| {
        let stored = fixture.world.gate().check(&fixture.request(&fixture.subject)).unwrap().object;
        let is_kept = |pointer: &&str| stored.pointer(pointer) == fixture.subject.pointer(pointer);
        require(["/spec/template", "/spec/jobTemplate"].iter().all(is_kept), || format!("stored as {stored}"))
    });
}

#[test]
fn an_unchanged_update_is_never_refused() {
    for_each_fixture(|fixture| {
        let verdict = fixture.world.check(&update(&fixture.subject, &fixture.subject));
        require(verdict.allowed(), || format!("refused: {:?}", verdict.findings))
    });
}

#[test]
fn every_finding_says_what_to_change() {
    for_each_fixture(|fixture| {
        fixture.world.check(&fixture.request(&fixture.subject)).findings.iter().try_for_each(|finding| {
            let is_whole = finding.help.ends_with(['.', '?']) && !finding.message.ends_with('.');
            let has_place = !finding.path.is_empty() || finding.code == Code::PolicyInvalid;
            require(is_whole && has_place, || format!("badly worded: {finding}"))
        })
    });
}
