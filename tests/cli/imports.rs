//! In each crate, the top modules import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use placegate_testbed::repository;

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_none_or(|extension| extension != "rs") => String::new(),
        Err(_) => fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").take(1).collect(),
    }
}

/// The first name of each path that begins with `root`, or of each path in the braces there.
fn named_after<'a>(source: &'a str, root: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = source.split(root).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| {
        path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    })
}

/// The modules of a folder that are in a cycle, or import one.
fn tangled(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let (module, source) = (path.file_stem().unwrap().to_str().unwrap(), source_of(&path));
        let named =
            named_after(&source, "crate::").chain(named_after(&source, "super::").filter(|_| path.is_file()));
        imports
            .entry(module.into())
            .or_default()
            .extend(named.filter(|name| *name != module).map(Into::into));
    }
    assert!(imports.values().flatten().any(|name| imports.contains_key(name)), "no imports were found");
    loop {
        let is_leaf =
            |(_, used): &(_, &BTreeSet<String>)| used.iter().all(|name| !imports.contains_key(name));
        let Some(leaf) = imports.iter().find(is_leaf).map(|(module, _)| module.clone()) else {
            return imports;
        };
        imports.remove(&leaf);
    }
}

#[test]
fn no_modules_import_each_other_in_a_cycle() {
    let libraries = fs::read_dir(repository("")).unwrap().map(|entry| entry.unwrap().path().join("src"));
    for folder in libraries.filter(|folder| folder.is_dir()).chain([repository("cli")]) {
        assert_eq!(tangled(&folder), BTreeMap::new(), "{}", folder.display());
    }
}
