//! The files that a run leaves.

use std::{io::Write, path::Path};

use serde_json::Value;
use setwise_engine::Outcome;
use setwise_report::{Error, Result};

use crate::{
    folder::{Folder, RECIPE},
    terminal::Terminal,
};

/// Writes the tables and the completed recipe.
pub fn write(outcome: &Outcome, terminal: &Terminal, folder: &mut Folder) -> Result<()> {
    let report = &outcome.report;
    for table in &report.tables {
        folder.write(&format!("{}.tsv", table.name), |file| terminal.threads().write_tsv(table, file))?;
    }
    let recipe = relocated(&report.recipe, terminal, folder.path())?;
    // Results may go to the folder that holds the user's own recipe.
    let name = if folder.may_write(RECIPE) { RECIPE } else { "recipe.completed.json" };
    folder.write(name, |file| writeln!(file, "{recipe:#}"))
}

/// The recipe with its paths made relative to `folder`, so that it runs from there as it is.
fn relocated(recipe: &str, terminal: &Terminal, folder: &Path) -> Result<Value> {
    let relocate = |name: &str| {
        let path = terminal.path(name);
        // Only the folder is resolved: a link's own name may be the name of a sample.
        let path = path.parent()?.join(".").canonicalize().ok()?.join(path.file_name()?);
        let path = pathdiff::diff_paths(path, folder)
            .filter(|_| !name.starts_with("builtin:") && Path::new(name).is_relative())?;
        path.to_str().map(String::from)
    };
    let relocate = |name: &str| relocate(name).unwrap_or_else(|| name.into());
    let mut recipe: Value = serde_json::from_str(recipe).map_err(Error::internal)?;
    for input in recipe["inputs"].as_object_mut().into_iter().flat_map(|inputs| inputs.values_mut()) {
        match input {
            Value::Array(names) => names.iter_mut().for_each(|name| *name = name.as_str().map(relocate).into()),
            name => *name = name.as_str().map(relocate).into(),
        }
    }
    if let Some(Value::Object(files)) = recipe.get_mut("files") {
        *files = std::mem::take(files).into_iter().map(|(name, corrections)| (relocate(&name), corrections)).collect();
    }
    Ok(recipe)
}
