//! The imports in `src/`, against the table of layers in `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The row of each top-level module in the table.
fn layers() -> BTreeMap<&'static str, usize> {
    let page = include_str!("../../docs/architecture.md");
    let rows = page.lines().filter(|line| line.starts_with("| `"));

    let mut layers = BTreeMap::new();
    for (layer, row) in rows.enumerate() {
        for entry in row.split('|').nth(1).unwrap().split(',') {
            layers.insert(identifier(entry.trim_matches([' ', '`'])), layer);
        }
    }
    layers
}

fn identifier(text: &str) -> &str {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap()
}

/// The top-level modules that a file, or the files in a folder, name after `crate::`.
fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries
            .flat_map(|entry| imports(&entry.unwrap().path()))
            .collect();
    }

    let source = fs::read_to_string(path).unwrap();
    let mut modules = Vec::new();
    for path in source.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(group) => modules.extend(group.split('}').next().unwrap().split(',')),
            None => modules.push(path),
        }
    }
    let names = modules.iter().map(|path| identifier(path.trim_start()));
    names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_module_uses_only_those_in_lower_layers() {
    let layers = layers();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");

    for entry in sources.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        // The root declares the layers, and the shell is a crate of its own.
        if module == "lib" || module == "shell" {
            continue;
        }

        let layer = layers.get(module);
        assert!(layer.is_some(), "the table does not list {module}");
        for used in imports(&path) {
            let is_allowed = used == module || layers.get(&*used) > layer;
            assert!(is_allowed, "{module} uses {used}");
        }
    }
}
