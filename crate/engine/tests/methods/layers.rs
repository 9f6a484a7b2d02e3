//! The engine's imports point one way.

use std::{fs, path::Path};

const LAYERS: [&str; 7] = ["recipe", "run", "study", "plots", "models", "methods", "session"];

fn sources(path: &Path) -> Vec<(String, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.display().to_string(), fs::read_to_string(path).unwrap())],
    }
}

/// The first name of each path that follows `crate::`, braces being opened.
fn roots(source: &str) -> Vec<&str> {
    let name = |path: &'_ str| path.len() - path.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    let mut roots = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let mut starts = vec![0];
        let mut depth = 0;
        for (offset, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match depth {
                0 => break,
                1 if c == '{' || c == ',' => starts.push(offset + 1),
                _ => {}
            }
        }
        roots.extend(starts.into_iter().map(|start| rest[start..].trim_start()).map(|path| &path[..name(path)]));
    }
    roots
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    assert_eq!(roots("use crate::{run::{a, b}, study::c};"), ["", "run", "study"]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (number, layer) in LAYERS.iter().enumerate() {
        for (file, source) in [sources(&root.join(layer)), sources(&root.join(format!("{layer}.rs")))].concat() {
            for root in roots(&source).into_iter().filter(|root| !root.is_empty()) {
                assert!(LAYERS[..=number].contains(&root), "{file} imports crate::{root}");
            }
        }
    }
}
