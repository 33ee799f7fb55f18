//! Keeps the table of folders in docs/architecture.md true.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::project::CHECKOUT;

/// The folders of the table that are modules of the compiler's crate, each with those that it may use.
fn documented() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs/architecture.md")).unwrap();
    let modules = modules();
    let folders = |cell: &str| -> Vec<String> {
        let names = cell.split('`').filter_map(|word| word.strip_suffix('/'));
        names.filter(|name| modules.contains(*name)).map(str::to_owned).collect()
    };
    let rows = page.lines().filter_map(|line| {
        let ["", folder, _, uses, ""] = line.split('|').collect::<Vec<_>>()[..] else { return None };
        Some((folders(folder).pop()?, folders(uses).into_iter().collect()))
    });
    rows.collect()
}

fn modules() -> BTreeSet<String> {
    let root = fs::read_to_string(Path::new(CHECKOUT).join("lib.rs")).unwrap();
    root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).map(str::to_owned).collect()
}

/// The names that follow `crate::` in the code under a folder.
fn add_imports(folder: &Path, found: &mut BTreeSet<String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            add_imports(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            for rest in text.split("crate::").skip(1) {
                let names = match rest.strip_prefix('{') {
                    Some(list) => list.split('}').next().unwrap(),
                    None => rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap(),
                };
                found.extend(names.split(',').map(|name| name.trim().to_owned()));
            }
        }
    }
}

#[test]
fn each_folder_uses_exactly_what_the_table_says() {
    let modules = modules();
    let imports = |module: &String| {
        let mut found = BTreeSet::new();
        add_imports(&Path::new(CHECKOUT).join(module), &mut found);
        found.retain(|name| name != module && modules.contains(name));
        (module.clone(), found)
    };
    assert_eq!(modules.iter().map(imports).collect::<BTreeMap<_, _>>(), documented());
}

#[test]
fn no_folder_uses_one_that_uses_it() {
    let mut left = documented();
    assert!(left.len() > 1);
    while let Some(leaf) = left.keys().find(|&name| left[name].iter().all(|used| !left.contains_key(used))).cloned() {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "these are in a ring: {left:?}");
}
