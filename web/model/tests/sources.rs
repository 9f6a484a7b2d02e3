//! The page takes every method from the engine's catalogue, so its own source names none.

use std::{
    fs,
    path::{Path, PathBuf},
};

use setwise_model::Catalog;

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn no_method_is_named_outside_the_tests() {
    let catalog = Catalog::from_json(&setwise_engine::catalog().to_string()).unwrap();
    // One method shares its name with the recipe's field for the steps.
    let names = catalog.methods.iter().map(|method| &method.name).filter(|&name| name != "prepare");
    let literals: Vec<String> = names.map(|name| format!("\"{name}\"")).collect();
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = [files_under(web.join("model/src")), files_under(web.join("app/src"))].concat();
    assert!(files.len() > 30 && literals.len() > 20);
    for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let named: Vec<_> = literals.iter().filter(|&literal| code.contains(literal)).collect();
        assert!(named.is_empty(), "{} names {named:?}", file.display());
    }
}
