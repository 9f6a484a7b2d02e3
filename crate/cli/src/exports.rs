//! The figures, the HTML report, and the further formats that can be asked for.

use std::{
    collections::BTreeMap,
    io::Write,
    path::PathBuf,
    thread::{self, JoinHandle},
};

use clap::{Args, ValueEnum};
use setwise_engine::{Host, Outcome};
use setwise_export::{Checksum, html, project};
use setwise_figures::{Style, layout};
use setwise_report::{Control, Error, Notes, Project, Report, Result, Settings};

use crate::{
    folder::Folder,
    terminal::{Terminal, source},
};

#[derive(Args)]
#[command(next_help_heading = "Figures and exports")]
pub struct Options {
    /// Formats to write besides TSV tables, SVG figures and report.html, joined by commas
    #[arg(long, value_name = "FORMATS", value_delimiter = ',')]
    also: Vec<Format>,
    /// A choice for every figure that offers it, such as set=HALLMARK_HYPOXIA or gene=TP53; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    show: Vec<(String, String)>,
    /// The width of figures in pixels, of which there are 96 to an inch
    #[arg(long, value_name = "PIXELS", default_value_t = 720, value_parser = clap::value_parser!(u16).range(240..=10_000))]
    width: u16,
    /// The height of figures in pixels [default: what suits each]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(120..=10_000))]
    height: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Each figure as PDF
    Pdf,
    /// Each figure as PNG, at 300 dpi
    Png,
    /// All the tables in results.xlsx
    Xlsx,
    /// GCT, RNK, GMT and EnrichmentMap files, where the tables allow
    Gsea,
    /// The inputs, recipe and results in results.setwise, which the page opens
    Project,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

/// The exports of a run that is under way.
pub struct Exports<'a> {
    options: &'a Options,
    inputs: Vec<String>,
    checksums: JoinHandle<Result<Vec<Checksum>>>,
}

impl<'a> Exports<'a> {
    /// Starts on the inputs' checksums, so that the report need not wait for them.
    pub fn start<'n>(options: &'a Options, inputs: impl Iterator<Item = &'n String>, terminal: &Terminal) -> Self {
        let paths: BTreeMap<String, PathBuf> = inputs.map(|name| (name.clone(), terminal.path(name))).collect();
        let inputs = paths.keys().cloned().collect();
        let checksums =
            thread::spawn(|| paths.into_iter().map(|(name, path)| Checksum::of(&source(&name, path)?)).collect());
        Self { options, inputs, checksums }
    }

    /// Writes them all, and returns what the user must be told.
    pub fn write(self, outcome: &Outcome, terminal: &Terminal, folder: &mut Folder) -> Result<Notes> {
        let (report, mut notes) = (&outcome.report, Notes::default());
        let plates = self.figures(outcome, folder, &mut notes)?;
        if self.wants(Format::Xlsx) {
            save(folder, "results.xlsx", &setwise_export::xlsx(&report.tables, &mut notes)?)?;
        }
        if self.wants(Format::Gsea) {
            report.exports().iter().try_for_each(|export| save(folder, &export.file_name(), &export.bytes()))?;
        }
        if self.wants(Format::Project) {
            self.project(report, terminal, folder)?;
        }
        let checksums = self.checksums.join().map_err(|_| Error::internal("the checksums were lost"))??;
        save(folder, "report.html", html::report(report, &plates, &checksums).as_bytes())?;
        Ok(notes)
    }

    fn wants(&self, format: Format) -> bool {
        self.options.also.contains(&format)
    }

    fn figures(&self, outcome: &Outcome, folder: &mut Folder, notes: &mut Notes) -> Result<Vec<html::Plate>> {
        let Options { show, width, height, .. } = self.options;
        let settings: Settings = show.iter().cloned().collect();
        let style = Style { width: (*width).into(), height: height.map(f64::from), ..Style::default() };
        let (mut plates, mut controls) = (Vec::new(), Vec::new());
        for name in outcome.report.figures.iter().map(|figure| &figure.name) {
            let drawn = outcome.draw(name, &settings)?;
            let scene = layout(&drawn.figure, &style);
            let plate = html::Plate::new(name, &scene);
            save(folder, &format!("{name}.svg"), plate.svg().as_bytes())?;
            if self.wants(Format::Pdf) {
                save(folder, &format!("{name}.pdf"), &setwise_export::pdf(&scene, notes))?;
            }
            if self.wants(Format::Png) {
                save(folder, &format!("{name}.png"), &setwise_export::png(&scene, notes)?)?;
            }
            if let Some(graph) = setwise_export::graphml(&drawn.figure) {
                save(folder, &format!("{name}.graphml"), graph.as_bytes())?;
            }
            plates.push(plate);
            controls.extend(drawn.controls);
        }
        for (name, value) in &settings {
            if let Some(hint) = Control::objection(&controls, name, value) {
                notes.warn(format!("No figure could follow --show {name}={value}. {hint}"));
            }
        }
        Ok(plates)
    }

    fn project(&self, report: &Report, terminal: &Terminal, folder: &mut Folder) -> Result<()> {
        let inputs = self.inputs.iter().map(|name| terminal.file(name)).collect::<Result<Vec<_>>>()?;
        let project = Project { runs: vec![(report.title.clone(), report.clone())], workspace: String::new() };
        let mut written = Ok(());
        folder.write("results.setwise", |file| {
            written = project::write(file, &project, &inputs);
            Ok(())
        })?;
        written
    }
}

fn save(folder: &mut Folder, name: &str, bytes: &[u8]) -> Result<()> {
    folder.write(name, |file| file.write_all(bytes))
}
