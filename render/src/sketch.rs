//! What a build would read, found by going through it with no program run and nothing downloaded.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::context::{Context, Notes};
use crate::job::Job;
use crate::object::Object;
use crate::repository::File;
use crate::repository::Place;

/// A build with one of these in its files may ask for other builds of this repository, and only making it tells which.
const LEADS_ON: [&str; 7] = [
    "kustomize.toolkit.fluxcd.io/v",
    "repoURL",
    "GitRepository",
    "ExternalArtifact",
    "Bucket\n",
    "kind: HelmChart\n",
    "chartContent",
];

pub(crate) struct Sketch {
    /// The same on both sides of a change, if the build reads the same.
    pub(crate) key: String,
    pub(crate) may_rest: bool,
    pub(crate) used: HashSet<PathBuf>,
    /// What it would make, roughly: its objects as they are written, and the kinds in its templates.
    pub(crate) documents: Vec<Value>,
    /// Every run of the characters of a name, in all that it reads.
    pub(crate) words: HashSet<String>,
    /// The kind and name of what it looked for, and no build has made yet.
    pub(crate) lacking: Vec<(String, String)>,
}

impl Sketch {
    pub(crate) fn of(job: &Job, mut context: Context) -> Self {
        let object = &job.entry.object;
        context.notes = Some(Notes::default().into());
        let build = job.run(&mut context);
        let notes = context.notes.take().unwrap_or_default().into_inner();
        let is_sound = build.omissions.iter().all(|omission| !omission.is_fault);
        // The sources and values in a deployer's own spec are no sign of more deployers. Those in its values are.
        let spec = &object.value["spec"];
        let values = json!([spec["values"], spec["valuesContent"], spec["source"]["helm"]]).to_string();
        let mut sketch = Self {
            key: String::new(),
            may_rest: is_sound && object.kind() != "ApplicationSet" && !leads_on(&values),
            used: build.used,
            documents: vec![object.value.clone()],
            words: HashSet::new(),
            lacking: notes.lacking,
        };
        let mut digest = Sha256::new();
        for text in notes.found.iter().chain([&object.value.to_string()]) {
            digest.update(Sha256::digest(text));
            sketch.words.extend(words(text).map(str::to_owned));
        }
        for path in context.used.iter().collect::<BTreeSet<_>>() {
            let content = std::fs::read(path).unwrap_or_default();
            digest.update(format!("{}\0{}", context.repository.name_of(path), context.is_ignored(path)));
            digest.update(Sha256::digest(&content));
            if let Ok(text) = placegate_yaml::decode(content) {
                sketch.add(&Arc::new(File { path: path.clone(), text }));
            }
        }
        Self { key: hex::encode(digest.finalize()), ..sketch }
    }

    fn add(&mut self, file: &Arc<File>) {
        self.may_rest &= !leads_on(&file.text);
        self.words.extend(words(&file.text).map(str::to_owned));
        let mut is_template = false;
        for document in Object::read_as_helm(&file.text, Place::start_of(file)) {
            let Ok(document) = document else {
                is_template = true;
                continue;
            };
            for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
                let generators = document.root().get(key).elements();
                self.documents.extend(
                    generators.map(|one| json!({"kind": kind, "metadata": {"name": one.value["name"]}})),
                );
            }
            self.documents.push(document.value);
        }
        if is_template {
            let written = |start: &'static str| {
                file.text.lines().filter_map(move |line| Some(line.strip_prefix(start)?.trim()))
            };
            let name = written("  name:").next();
            self.documents
                .extend(written("kind:").map(|kind| json!({"kind": kind, "metadata": {"name": name}})));
        }
    }

    pub(crate) fn defines(&self, kind: &str, name: &str) -> bool {
        self.documents.iter().any(|document| document["kind"] == kind && document["metadata"]["name"] == name)
    }
}

fn leads_on(text: &str) -> bool {
    LEADS_ON.iter().any(|sign| text.contains(sign))
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-' && letter != '.');
    words.filter(|word| !word.is_empty())
}
