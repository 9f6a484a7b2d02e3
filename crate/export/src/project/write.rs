//! Saves a project.

use std::{collections::BTreeSet, fmt::Display, io::Write};

use setwise_data::Source;
use setwise_report::{Error, Report, Result, Table};
use zip::{
    CompressionMethod, DateTime, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use super::{Allowance, FORMAT, MANIFEST, MOST_INPUT_BYTES, Project, format, too_large};
use crate::{Checksum, VERSION};

const TOO_LARGE_REMEDY: &str = "Remove the runs or files that you no longer need, or save the recipe and the tables.";

/// Writes a project and its input files to `out`, from start to end.
pub fn write(out: impl Write, project: &Project, inputs: &[Source]) -> Result<()> {
    if inputs.iter().map(Source::size).sum::<u64>() > MOST_INPUT_BYTES {
        return Err(too_large(TOO_LARGE_REMEDY));
    }
    let mut archive = Archive::new(out);
    let runs = (1..).zip(&project.runs).map(|(number, (label, report))| archive.run(number, label, report));
    let runs = runs.collect::<Result<_>>()?;
    let inputs = (1..).zip(inputs).map(|(number, input)| archive.input(number, input)).collect::<Result<_>>()?;
    let manifest = format::Manifest {
        format: FORMAT,
        setwise: VERSION.into(),
        inputs,
        runs,
        workspace: project.workspace.clone(),
    };
    archive.start(MANIFEST, options())?;
    archive.piece(&serde_json::to_vec_pretty(&manifest).map_err(Error::internal)?, 0)?;
    archive.finish()
}

/// Writes a zip of one recipe and its input files, which is no project: unpacked, the recipe runs as it is.
pub fn write_recipe(out: impl Write, name: &str, recipe: &str, inputs: &[Source]) -> Result<()> {
    let mut archive = Archive::new(out);
    archive.start(name, options())?;
    archive.piece(recipe.as_bytes(), 0)?;
    for (number, input) in (1..).zip(inputs) {
        archive.input(number, input)?;
    }
    archive.finish()
}

struct Archive<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    allowance: Allowance,
    /// The paths so far, in lower case since some file systems ignore case.
    taken: BTreeSet<String>,
}

impl<W: Write> Archive<W> {
    fn new(out: W) -> Self {
        Self { zip: ZipWriter::new_stream(out), allowance: Allowance::WHOLE, taken: BTreeSet::new() }
    }

    fn finish(self) -> Result<()> {
        self.zip.finish().map_err(unwritable)?.flush().map_err(unwritable)
    }

    fn start(&mut self, path: &str, options: SimpleFileOptions) -> Result<()> {
        self.taken.insert(path.to_lowercase());
        self.zip.start_file(path, options).map_err(unwritable)
    }

    fn piece(&mut self, bytes: &[u8], cells: usize) -> Result<()> {
        if !self.allowance.spend(bytes.len(), cells) {
            return Err(too_large(TOO_LARGE_REMEDY));
        }
        self.zip.write_all(bytes).map_err(unwritable)
    }

    fn run(&mut self, number: usize, label: &str, report: &Report) -> Result<format::Run> {
        let recipe = format!("run-{number}.recipe.json");
        self.start(&recipe, options())?;
        self.piece(report.recipe.as_bytes(), 0)?;
        let path = |index: usize| format!("setwise/run-{number}/table-{index}.jsonl");
        let tables = (1..).zip(&report.tables).map(|(index, table)| self.table(path(index), table));
        Ok(format::Run::new(label, report, recipe, tables.collect::<Result<_>>()?))
    }

    fn table(&mut self, path: String, table: &Table) -> Result<format::Table> {
        self.start(&path, options())?;
        for column in &table.columns {
            let mut line = serde_json::to_vec(&format::Column::new(column)).map_err(Error::internal)?;
            line.push(b'\n');
            self.piece(&line, table.rows())?;
        }
        Ok(format::Table { name: table.name.clone(), title: table.title.clone(), path })
    }

    /// An input keeps its name where that is safe, so that the recipes run as they are in the unpacked folder.
    fn input(&mut self, number: usize, input: &Source) -> Result<format::Input> {
        let name = input.name();
        let usable = is_plain_path(name) && !self.taken.contains(&name.to_lowercase());
        let path = if usable { name.to_owned() } else { format!("setwise/input-{number}") };
        self.start(&path, options().large_file(input.size() > 1 << 31))?;
        let copied = Checksum::copying(name, input.open()?, &mut self.zip);
        let Checksum { name, bytes, sha256 } = copied.map_err(|error| unwritable(error).in_file(name))?;
        Ok(format::Input { name, path, bytes, sha256 })
    }
}

/// The same project gives the same bytes, so entries carry no date.
fn options() -> SimpleFileOptions {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    options.compression_method(CompressionMethod::Deflated).compression_level(Some(2))
}

/// Whether unpacking a file of this name stays inside the folder and clear of ours, on any system.
fn is_plain_path(name: &str) -> bool {
    let plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.ends_with(['.', ' ']);
    let odd = |character: char| character.is_control() || r#"\:*?"<>|"#.contains(character);
    let ours = name.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case("setwise"));
    name.len() <= 200 && !ours && !name.contains(odd) && name.split('/').all(plain)
}

fn unwritable(error: impl Display) -> Error {
    Error::new(
        format!("The project could not be saved: {error}."),
        "Check that its files are still there, and try again.",
    )
}
