//! Finds the built-in data: those in `assets/`, or in the folder that `SETWISE_ASSETS` names (see `tools/assets.sh`).

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let folder = env::var_os("SETWISE_ASSETS").map_or_else(|| PathBuf::from("assets"), PathBuf::from);
    println!("cargo::rerun-if-env-changed=SETWISE_ASSETS");
    println!("cargo::rerun-if-changed={}", folder.display());
    let folder = std::path::absolute(folder)?;
    println!("cargo::rustc-env=SETWISE_CATALOGUE={}", folder.join("catalogue.tsv").display());

    let mut entries = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "gz" || extension == "bin") {
            entries.push(format!("({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default()));
        }
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("assets.rs"), format!("&[{}]", entries.concat()))
}
