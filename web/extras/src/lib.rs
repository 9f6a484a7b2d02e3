//! What is too heavy for the page to carry, as a Web Worker. This only converts: `web/js/runtime/extras-worker.js` is
//! its other half.

use std::io::{self, BufReader, BufWriter, Write};

use setwise_data::Source;
use setwise_export::{Checksum, html, project};
use setwise_figures::{Style, layout};
use setwise_protocol::{
    Sealed, decode, encode,
    extras::{FigureFormat, Part, Reply, Request},
};
use setwise_report::{Error, Notes, Project, Result, figure::Figure};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// Each read from a file, and each piece of a new one, has a cost of its own in a browser.
const PIECE: usize = 1 << 20;
/// A browser holds a project whole until it is saved, and its files again when it is opened. It may lose more than this.
const MOST_PROJECT_BYTES: u64 = 2_000_000_000;

#[wasm_bindgen]
extern "C" {
    /// The files that one request makes.
    pub type Output;

    /// Adds bytes to the file being made.
    #[wasm_bindgen(method)]
    fn append(this: &Output, bytes: &[u8]);
    /// Ends that file, and names it.
    #[wasm_bindgen(method)]
    fn finish(this: &Output, name: &str, media_type: &str);
}

/// Answers the page: an encoded [`Request`] and its files in; an encoded `Result<Reply>` and new files out.
#[wasm_bindgen]
pub fn answer(request: &[u8], names: Vec<String>, blobs: Vec<Blob>, output: &Output) -> Vec<u8> {
    let files: Vec<Source> = names.iter().zip(blobs).map(|(name, blob)| setwise_blobs::source(name, blob)).collect();
    encode(&decode(request).and_then(|request| reply(request, &files, output)))
}

fn reply(request: Request, files: &[Source], output: &Output) -> Result<Reply> {
    let mut reply = Reply::default();
    match request {
        Request::Figure { name, figure, style, format } => {
            let (bytes, extension, media_type) = figure_file(&figure.open()?, &style, format, &mut reply.notes)?;
            output.append(&bytes);
            output.finish(&format!("{name}.{extension}"), media_type);
        }
        Request::Workbook { name, tables } => {
            output.append(&setwise_export::xlsx(&tables, &mut reply.notes)?);
            output.finish(&format!("{name}.xlsx"), "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");
        }
        Request::Export { name, table, index } => {
            let export = *table.exports().get(index).ok_or_else(|| Error::internal("the table has no such export"))?;
            output.append(&export.bytes());
            output.finish(&format!("{name}-{}", export.file_name()), "application/octet-stream");
        }
        Request::Report { name, parts } => {
            output.append(html_report(&parts, files)?.as_bytes());
            output.finish(&format!("{name}.html"), "text/html");
        }
        Request::Recipe { name, recipe } => {
            project::write_recipe(BufWriter::with_capacity(PIECE, output), &format!("{name}.json"), &recipe, files)?;
            output.finish(&format!("{name}.zip"), "application/zip");
        }
        Request::Save { name, runs, workspace } => {
            check_size(files)?;
            let runs = runs.into_iter().map(|(label, report)| (label, report.into_owned())).collect();
            let project = Project { runs, workspace };
            project::write(BufWriter::with_capacity(PIECE, output), &project, files)?;
            output.finish(&format!("{name}.setwise"), "application/octet-stream");
        }
        Request::Open => {
            let file = files.first().ok_or_else(|| Error::internal("no project was given"))?;
            reply.project = Some(open(file, output).map_err(|error| error.in_file(file.name()))?);
        }
    }
    Ok(reply)
}

fn check_size(files: &[Source]) -> Result<()> {
    let size: u64 = files.iter().map(Source::size).sum();
    if size <= MOST_PROJECT_BYTES {
        return Ok(());
    }
    let [size, most] = [size, MOST_PROJECT_BYTES].map(|bytes| bytes as f64 / 1e9);
    Err(Error::new(
        format!(
            "The project was not saved. It would hold your files, which are {size:.1} GB, and a browser has room for {most} GB."
        ),
        "Save the report, the tables and the recipe. With your files, the recipe repeats the run. The command line makes \
         larger projects: setwise run recipe.json --out results --also project",
    ))
}

/// The file's bytes, extension and media type.
fn figure_file(
    figure: &Figure,
    style: &Style,
    format: FigureFormat,
    notes: &mut Notes,
) -> Result<(Vec<u8>, &'static str, &'static str)> {
    Ok(match format {
        FigureFormat::Svg => (layout(figure, style).to_svg().into(), "svg", "image/svg+xml"),
        FigureFormat::Pdf => (setwise_export::pdf(&layout(figure, style), notes), "pdf", "application/pdf"),
        FigureFormat::GraphMl => {
            let refusal = || Error::new("Only a network can be saved as GraphML.", "Choose SVG, PDF or PNG.");
            (setwise_export::graphml(figure).ok_or_else(refusal)?.into(), "graphml", "application/graphml+xml")
        }
    })
}

fn html_report(parts: &[Part], inputs: &[Source]) -> Result<String> {
    let plate =
        |(name, figure, style): &(String, Sealed, Style)| Ok(html::Plate::new(name, &layout(&figure.open()?, style)));
    let plates = parts.iter().map(|part| part.figures.iter().map(plate).collect()).collect::<Result<Vec<Vec<_>>>>()?;
    let runs: Vec<_> = parts.iter().zip(&plates).map(|(part, plates)| (&*part.report, &plates[..])).collect();
    Ok(html::joint_report(&runs, &inputs.iter().map(Checksum::of).collect::<Result<Vec<_>>>()?))
}

fn open(file: &Source, output: &Output) -> Result<Project> {
    let (mut reader, project) = project::Reader::open(BufReader::with_capacity(PIECE, file.open()?))?;
    for (index, name) in reader.input_names().iter().enumerate() {
        reader.extract(index, BufWriter::with_capacity(PIECE, output))?;
        output.finish(name, "");
    }
    Ok(project)
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
