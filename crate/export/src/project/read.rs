//! Opens a project. Nothing in the file is trusted: sizes are checked as it is read, and no path in it is ever used
//! outside it.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Read, Seek, Write},
};

use serde::Deserialize;
use setwise_report::{Error, Result, Table};
use zip::ZipArchive;

use super::{Allowance, FORMAT, MANIFEST, MOST_INPUT_BYTES, MOST_PIECE_BYTES, Project, format, too_large};
use crate::Checksum;

const TOO_LARGE_REMEDY: &str = "Unzip it, and run its recipes on the command line.";

/// An open project file, whose inputs are yet to be taken out.
pub struct Reader<R> {
    zip: ZipArchive<R>,
    inputs: Vec<format::Input>,
    allowance: Allowance,
}

impl<R: Read + Seek> Reader<R> {
    /// Reads everything but the input files.
    pub fn open(file: R) -> Result<(Self, Project)> {
        let not_a_project = |cause| Error::new(cause, "Choose a file made by \"Save project\", or copy it again.");
        let zip = ZipArchive::new(file)
            .map_err(|_| not_a_project("This is not a Setwise project, or its end is missing."))?;
        if zip.index_for_name(MANIFEST).is_none() {
            return Err(not_a_project("This zip file is not a Setwise project: it has no manifest."));
        }
        let mut reader = Self { zip, inputs: Vec::new(), allowance: Allowance::WHOLE };
        let manifest = manifest(&reader.text(MANIFEST)?)?;
        if manifest.inputs.iter().fold(0_u64, |sum, input| sum.saturating_add(input.bytes)) > MOST_INPUT_BYTES {
            return Err(too_large(TOO_LARGE_REMEDY));
        }
        let mut runs = Vec::new();
        for run in manifest.runs {
            let tables = run.tables.iter().map(|table| reader.table(table)).collect::<Result<_>>()?;
            let recipe = reader.text(&run.recipe)?;
            runs.push((run.label.clone(), run.into_report(recipe, tables)));
        }
        reader.inputs = manifest.inputs;
        Ok((reader, Project { runs, workspace: manifest.workspace }))
    }

    /// The names of the input files, as the recipes give them.
    pub fn input_names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    /// Copies out the input with this index among [`Reader::input_names`]. If it fails, discard what was written.
    pub fn extract(&mut self, index: usize, out: impl Write) -> Result<()> {
        let input = &self.inputs[index];
        let entry = self.zip.by_name(&input.path).map_err(|error| damaged(&input.path, error))?;
        let found = Checksum::copying(&input.name, entry.take(input.bytes + 1), out);
        let found = found.map_err(|error| damaged(&input.path, error))?;
        if (found.bytes, &found.sha256) != (input.bytes, &input.sha256) {
            return Err(damaged(&input.path, "it is not the file that was saved"));
        }
        Ok(())
    }

    fn text(&mut self, path: &str) -> Result<String> {
        let mut bytes = Vec::new();
        let entry = self.zip.by_name(path).map_err(|error| damaged(path, error))?;
        entry.take(MOST_PIECE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| damaged(path, error))?;
        if !self.allowance.spend(bytes.len(), 0) {
            return Err(too_large(TOO_LARGE_REMEDY));
        }
        String::from_utf8(bytes).map_err(|error| damaged(path, error))
    }

    fn table(&mut self, format::Table { name, title, path }: &format::Table) -> Result<Table> {
        let mut lines = BufReader::new(self.zip.by_name(path).map_err(|error| damaged(path, error))?);
        let (mut table, mut line) = (Table::new(name, title), Vec::new());
        while (&mut lines)
            .take(MOST_PIECE_BYTES + 1)
            .read_until(b'\n', &mut line)
            .map_err(|error| damaged(path, error))?
            > 0
        {
            if !self.allowance.spend(line.len(), 0) {
                return Err(too_large(TOO_LARGE_REMEDY));
            }
            let column: format::Column = serde_json::from_slice(&line).map_err(|error| damaged(path, error))?;
            let column = column.into_column().filter(|(_, length)| table.columns.is_empty() || *length == table.rows());
            let (column, length) = column.ok_or_else(|| damaged(path, "a column is incomplete"))?;
            if !self.allowance.spend(0, length) {
                return Err(too_large(TOO_LARGE_REMEDY));
            }
            table.columns.push(column);
            line.clear();
        }
        Ok(table)
    }
}

/// The format is read first and alone, since a newer manifest may differ in everything else.
fn manifest(text: &str) -> Result<format::Manifest> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }

    let Version { format } = serde_json::from_str(text).map_err(|error| damaged(MANIFEST, error))?;
    if format > FORMAT {
        let cause = format!("The project has format {format}, and this release reads up to format {FORMAT}.");
        return Err(Error::new(cause, "Open it in a newer release of Setwise."));
    }
    serde_json::from_str(text).map_err(|error| damaged(MANIFEST, error))
}

fn damaged(path: &str, why: impl Display) -> Error {
    Error::new(format!("The project is damaged at {path}: {why}."), "Copy it again, or open an earlier copy.")
}
