//! Whole objects, their snapshot, and the server's slim facts with lookups give the same refusals.

mod leaks;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use placegate_policy::{
    Answer, DEFAULT_HOME_NAMESPACE, Fact, Facts, Gate, Inquiry, Kind, Lookup, Operation, Policy, Request,
    Verdict,
};
use serde_json::Value;

use super::{documents, proxies};
use crate::batch::Batch;
use crate::input::{Input, SNAPSHOT_HEADER};
use crate::inventory::{Inventory, Object};
use crate::judge::Purpose;

/// A cluster that holds a fixture's companions and nothing else, and the object that is applied to it.
struct Fixture {
    stored: Vec<Value>,
    subject: Value,
    policy: Policy,
}

fn namespace_of(object: &Value) -> &str {
    object["metadata"]["namespace"].as_str().unwrap_or("default")
}

fn refusals(verdict: &Verdict) -> BTreeSet<String> {
    let refusals = verdict.findings.iter().filter(|finding| finding.refuses());
    refusals.map(|finding| format!("{} {}", finding.code, finding.path)).collect()
}

impl Fixture {
    fn read(path: &Path) -> Self {
        let documents = placegate_yaml::read(&std::fs::read_to_string(path).unwrap()).unwrap();
        let mut stored: Vec<_> = documents.into_iter().skip(1).map(|document| document.value).collect();
        let policy = stored.iter().find_map(|object| Policy::from_object(object).ok()).unwrap_or_default();
        for object in &mut stored {
            if policy.kinds().of(object).is_some_and(|kind| kind.api().namespaced) {
                object["metadata"]["namespace"] = namespace_of(object).to_owned().into();
            }
        }
        let subject = stored.pop().unwrap();
        stored.retain(|object| Policy::is_policy(object) || policy.kinds().of(object).is_some());
        Self { stored, subject, policy }
    }

    fn facts(&self, read: impl Fn(Kind, &Value) -> Fact) -> Facts {
        let mut facts = Facts::default();
        for kind in self.policy.kinds().all() {
            facts.mark_complete(&Lookup::everywhere(kind));
        }
        for object in &self.stored {
            self.policy.kinds().of(object).map(|kind| facts.insert(read(kind, object)));
        }
        facts
    }

    fn check(&self, facts: &Facts) -> Verdict {
        let identity = |object: &Value| Object::listed(object.clone()).identity;
        let old = self.stored.iter().find(|object| identity(object) == identity(&self.subject));
        let request = Request {
            operation: old.map_or(Operation::Create, Operation::Update),
            ..Request::create(&self.subject, namespace_of(&self.subject), Timestamp::now())
        };
        Gate { policy: &self.policy, facts, home_namespace: DEFAULT_HOME_NAMESPACE }
            .check(&request)
            .unwrap()
            .verdict
    }

    fn on_whole_objects(&self) -> Verdict {
        self.check(&self.facts(whole))
    }

    /// As the server: of the ConfigMaps it follows only a few, and it reads any object whole by its name.
    fn on_slim_facts_with_lookups(&self) -> Verdict {
        let mut facts = self.facts(|kind, object| Fact::slim(kind, object, "").unwrap());
        for object in self.stored.iter().filter(|object| object["kind"] == "ConfigMap") {
            let name = object["metadata"]["name"].as_str().unwrap();
            if Kind::ConfigMap.watched().iter().all(|watched| watched.name() != Some(name)) {
                facts.remove(Kind::ConfigMap, namespace_of(object), name);
            }
        }
        let read = |lookup: &Lookup, _: &Facts| {
            let Some(name) = lookup.name() else { return Answer::NothingNew };
            let is_it = |object: &&Value| {
                self.policy.kinds().of(object) == Some(lookup.kind)
                    && Lookup::one(lookup.kind, namespace_of(object), name) == *lookup
                    && object["metadata"]["name"] == name
            };
            Answer::Found(self.stored.iter().filter(is_it).map(|object| whole(lookup.kind, object)).collect())
        };
        Inquiry::begin(&facts, |facts| Ok((self.check(facts), ()))).unwrap().run(read).unwrap().0
    }

    fn snapshot(&self) -> String {
        let objects = self.stored.iter().cloned().map(Object::listed).collect();
        let cluster = Inventory::of_cluster(None, objects, &self.policy.kinds().all().collect::<Vec<_>>());
        let is_configuration =
            |object: &&Value| object["kind"] == "ConfigMap" && proxies::looks_like_configuration(object);
        let unmounted: Vec<_> = self.stored.iter().filter(is_configuration).cloned().map(Arc::new).collect();
        format!("{SNAPSHOT_HEADER}\n---\n{}", documents(&cluster, &unmounted).join("---\n"))
    }

    fn on_a_snapshot(&self) -> Verdict {
        self.on(&self.snapshot())
    }

    fn on(&self, snapshot: &str) -> Verdict {
        let [facts, input] = [snapshot, &self.subject.to_string()].map(|text| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            Input::read(&[file.path().to_owned()]).complete().unwrap()
        });
        let policy = Policy::from_spec(&self.policy.written_spec()).ok();
        let batch = Batch::new(Inventory::default(), facts, input, policy, "default").unwrap();
        batch.judge(Purpose::Admission).judge(&batch.subjects[0]).unwrap().verdict
    }
}

fn whole(kind: Kind, object: &Value) -> Fact {
    Fact::whole(kind, &Arc::new(object.clone()), "").unwrap()
}

#[test]
fn every_form_of_the_facts_gives_the_same_refusals() {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures")).min_depth(2);
    let (mut refused, mut differences) = (0, Vec::new());
    for file in files.into_iter().map(|entry| entry.unwrap().into_path()) {
        let fixture = Fixture::read(&file);
        let expected = refusals(&fixture.on_whole_objects());
        refused += usize::from(!expected.is_empty());
        for (form, verdict) in
            [("snapshot", fixture.on_a_snapshot()), ("slim", fixture.on_slim_facts_with_lookups())]
        {
            if refusals(&verdict) != expected {
                differences.push(format!(
                    "{}: {form} gives {:?}, not {expected:?}",
                    file.display(),
                    refusals(&verdict)
                ));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(refused > 50, "only {refused} fixtures were refused");
}
