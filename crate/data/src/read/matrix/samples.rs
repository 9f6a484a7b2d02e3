//! Names the samples of files whose headers do not: after the file, its folder, or a GDC sample sheet.

use setwise_report::{Error, Notes, Result, words::listed};

use super::layout::Layout;
use crate::{
    Corrections, SheetColumn, Source,
    read::sheet,
    source::{base_name, extension, stem},
    table::{Frame, Table, first_repeat, names::Names},
    text::Extent,
};

/// Whether a text starts as the sample sheet of a GDC download does.
pub(crate) fn is_file_sheet(text: &str) -> bool {
    let header = text.lines().next().unwrap_or("");
    header.contains("File Name") && header.contains("Sample ID")
}

/// A table that says which sample each file is.
pub(super) struct FileSheet(Frame);

impl FileSheet {
    pub fn read(source: &Source, notes: &mut Notes) -> Result<Self> {
        Ok(Self(Frame::new(Table::read(source, &Corrections::default(), Extent::Whole, notes)?, |_, _| true)))
    }

    /// Names the samples, and returns their properties.
    fn apply(&self, layouts: &mut [Layout], notes: &mut Notes) -> Result<Vec<SheetColumn>> {
        let frame = &self.0;
        let [file, sample] = ["filename", "sampleid"].map(|key| frame.find(Names(key)).unwrap_or(0));
        let mut rows = Vec::new();
        for layout in layouts {
            let name = base_name(layout.source.name());
            let row = frame.body.iter().find(|row| stem(row.cell(file)) == stem(name) && layout.names.len() == 1);
            let row = row.ok_or_else(|| {
                Error::new("The GDC sample sheet does not list this file.", "Use the sheet of the same download.")
                    .in_file(name)
            })?;
            layout.names = vec![row.cell(sample).to_owned()];
            rows.push(row);
        }
        notes.info("Samples were named by the GDC sample sheet.");
        let column = |at: usize| {
            sheet::column(frame.title(at), rows.iter().map(|row| row.cell(at)), &Corrections::default(), notes)
        };
        Ok((0..frame.width).filter(|&column| column != sample).map(column).collect())
    }
}

/// Gives every column of values its sample's name, and returns what is known about the samples.
pub(super) fn name(
    layouts: &mut [Layout],
    file_sheet: Option<FileSheet>,
    notes: &mut Notes,
) -> Result<Vec<SheetColumn>> {
    if let Some(file_sheet) = file_sheet {
        return file_sheet.apply(layouts, notes);
    }
    let headers = || layouts.iter().flat_map(|layout| &layout.names).map(String::as_str);
    let uninformative = headers().any(str::is_empty) || first_repeat(headers()).is_some();
    if uninformative && layouts.iter().all(|layout| layout.names.len() == 1 && !layout.samples_in_rows) {
        let names = from_paths(&layouts.iter().map(|layout| layout.source.name()).collect::<Vec<_>>());
        notes.info(format!("Each file is one sample, named after it: {}.", listed(&names)));
        layouts.iter_mut().zip(names).for_each(|(layout, name)| layout.names = vec![name]);
    }
    for layout in layouts.iter_mut().filter(|layout| !layout.samples_in_rows && layout.names == [""]) {
        layout.names = from_paths(&[layout.source.name()]);
    }
    shorten_paths(layouts, notes);
    Ok(match layouts {
        [layout] => std::mem::take(&mut layout.sheet),
        _ => Vec::new(),
    })
}

/// Shortens headers that are paths, as featureCounts writes them. Those of all files are compared with each other.
fn shorten_paths(layouts: &mut [Layout], notes: &mut Notes) {
    let is_path = |name: &String| matches!(extension(name).as_str(), "bam" | "sam" | "cram" | "cel");
    let with_paths = layouts.iter_mut().filter(|layout| !layout.samples_in_rows && layout.names.iter().all(is_path));
    let headers: Vec<&mut String> = with_paths.flat_map(|layout| &mut layout.names).collect();
    if !headers.is_empty() {
        let names = from_paths(&headers.iter().map(|header| header.as_str()).collect::<Vec<_>>());
        notes.info(format!("Sample names were shortened from file paths: {}.", listed(&names)));
        headers.into_iter().zip(names).for_each(|(header, name)| *header = name);
    }
}

/// The stems if they tell the files apart, or else the nearest folders that do: salmon calls every file `quant.sf`.
fn from_paths(paths: &[&str]) -> Vec<String> {
    let depth = paths.iter().map(|path| path.split(['/', '\\']).count()).max().unwrap_or(0);
    let at_level = |level: usize| {
        let names = paths
            .iter()
            .map(|path| if level == 0 { stem(path) } else { path.rsplit(['/', '\\']).nth(level).unwrap_or(path) });
        names.collect::<Vec<&str>>()
    };
    let names = (0..depth).map(at_level).find(|names| first_repeat(names.iter().copied()).is_none());
    names.as_deref().unwrap_or(paths).iter().map(|&name| name.to_owned()).collect()
}
