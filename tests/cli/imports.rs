//! The modules of the engine import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_modules_import_each_other_in_a_cycle() {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let (module, source) = (path.file_stem().unwrap().to_str().unwrap(), source_of(&path));
        let named = source.split("crate::").skip(1).filter_map(|rest| rest.split([':', ';']).next());
        imports
            .entry(module.into())
            .or_default()
            .extend(named.filter(|name| *name != module).map(Into::into));
    }
    assert!(imports["admission"].contains("context"), "the imports were not found");
    loop {
        let is_leaf =
            |(_, used): &(_, &BTreeSet<String>)| used.iter().all(|name| !imports.contains_key(name));
        let Some(leaf) = imports.iter().find(is_leaf).map(|(module, _)| module.clone()) else { break };
        imports.remove(&leaf);
    }
    assert_eq!(imports, BTreeMap::new(), "these are in a cycle, or import one");
}
