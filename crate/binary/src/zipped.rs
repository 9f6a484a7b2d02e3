//! A zip archive that holds one of the user's files.

use std::{fmt::Display, io::Cursor};

use setwise_data::limits;
use setwise_report::{
    Error, Result,
    words::{count, listed},
};
use zip::ZipArchive;

fn damaged(error: impl Display) -> Error {
    Error::new(format!("The zip archive cannot be read: {error}."), "Unpack it, and give the file inside.")
}

/// The only file of an archive. `None` for anything else that may be a workbook, which is an archive too.
pub(crate) fn only_file(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let archive = bytes.starts_with(b"PK").then(|| ZipArchive::new(Cursor::new(bytes)).ok()).flatten();
    let Some(mut archive) = archive else { return Ok(None) };
    let mut names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    if names.iter().any(|name| name == "content.xml" || name.starts_with("xl/") || name == "[Content_Types].xml") {
        return Ok(None);
    }
    // macOS adds files of its own.
    let is_hidden = |name: &str| name.rsplit('/').next().is_some_and(|last| last.is_empty() || last.starts_with('.'));
    names.retain(|name| !is_hidden(name));
    let [name] = &names[..] else {
        let cause = format!("The file is a zip archive of {}: {}.", count(names.len(), "file"), listed(&names));
        return Err(Error::new(cause, "Unpack it, and give the files inside."));
    };
    limits::unpack(archive.by_name(name).map_err(damaged)?, bytes.len() as u64, damaged).map(Some)
}
