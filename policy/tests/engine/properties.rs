//! Seeded properties, on fixtures whose fields are swapped, dropped and replaced at random.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{World, create, documents, update};

/// Rounds for each fixture. Set `PLACEGATE_FUZZ_ROUNDS` to go on for longer.
fn rounds() -> u64 {
    std::env::var("PLACEGATE_FUZZ_ROUNDS").map_or(25, |rounds| rounds.parse().unwrap())
}

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    all.push(at.to_owned());
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, &format!("{at}/{index}"), all));
        }
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, field)| pointers(field, &format!("{at}/{}", key.replace('/', "~1")), all)),
        _ => {}
    }
}

fn mangled(object: &Value, random: &mut Rng) -> Value {
    let odd = [
        Value::Null,
        json!(0),
        json!(-1),
        json!(u32::MAX),
        json!(""),
        json!("1e999"),
        json!("é\n"),
        json!([]),
        json!({}),
        json!([null]),
        json!(true),
    ];
    let mut object = object.clone();
    for _ in 0..random.usize(1..4) {
        let mut all = Vec::new();
        pointers(&object, "", &mut all);
        let (target, source) = (random.choice(&all[1..]).unwrap(), random.choice(&all).unwrap());
        let replacement = if random.bool() { random.choice(&odd) } else { object.pointer(source) };
        if let (Some(replacement), Some(field)) = (replacement.cloned(), object.pointer_mut(target)) {
            *field = replacement;
        }
    }
    object
}

#[test]
fn any_object_is_unreadable_or_settles_and_an_unchanged_update_passes() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures"))
        .filter(|path| path.is_dir());
    let mut judged = 0;
    for path in folders.flat_map(|folder| entries(&folder)) {
        let mut objects = documents(&fs::read_to_string(&path).unwrap());
        let (subject, world) = (objects.pop().unwrap(), World::of(&objects));
        for seed in 0..rounds() {
            let (object, gate) = (mangled(&subject, &mut Rng::with_seed(seed)), world.gate());
            let Ok(first) = gate.check(&create(&object)) else { continue };
            let second = gate.mutate(&create(&first.object)).unwrap();
            assert!(
                second.patch.is_empty(),
                "{} seed {seed}: {object} is patched again: {}",
                path.display(),
                second.patch
            );
            let verdict = world.check(&update(&first.object, &first.object));
            assert!(
                verdict.allowed(),
                "{} seed {seed}: {object} is trapped: {:?}",
                path.display(),
                verdict.findings
            );
            judged +=
                u32::from(gate.explain(&create(&object)).is_ok_and(|explanation| explanation.is_some()));
        }
    }
    assert!(judged > 500, "only {judged} mangled objects reached the rules");
}
