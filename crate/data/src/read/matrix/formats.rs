//! What sets each known layout apart from a plain table.

use setwise_report::{Error, Notes, Result};

use crate::{
    read::geo,
    table::{Frame, Row, Table, first_repeat, names},
};

/// Tables known by their headers: a name, the headers' keys, and the column to take if a file is one sample.
const KNOWN: [(&str, &str, Option<&str>); 9] = [
    ("GDC STAR counts", "geneid unstranded strandedfirst", Some("unstranded")),
    ("RSEM", "effectivelength expectedcount", Some("expectedcount")),
    ("salmon", "effectivelength numreads", Some("numreads")),
    ("kallisto", "targetid estcounts", Some("estcounts")),
    ("StringTie", "geneid coverage fpkm tpm", Some("tpm")),
    ("Ballgown", "tname cov fpkm", Some("fpkm")),
    ("Cufflinks", "trackingid fpkm fpkmstatus", Some("fpkm")),
    ("featureCounts", "geneid chr start end strand length", None),
    ("PCL", "gweight", None),
];

/// What a layout says about its table. Anything else is recognised as for a plain table.
#[derive(Default)]
pub(super) struct Format {
    pub name: &'static str,
    pub id_column: Option<usize>,
    /// The column to take, in a file that is one sample.
    pub value_column: Option<usize>,
    /// How many columns come before the first sample.
    pub leading_columns: usize,
    /// Properties of the samples, with a cell for each column of the table.
    pub sample_rows: Vec<(String, Row)>,
    /// How many genes and samples the file says that it has.
    pub declared: Option<(usize, usize)>,
}

/// Finds the table inside a file's head.
pub(super) fn recognise(mut table: Table, notes: &mut Notes) -> Result<(Format, Frame)> {
    let first = &table.rows[0];
    if matches!(first.cell(0), "#1.2" | "#1.3") && table.rows.len() > 2 {
        return Ok(gct(table));
    }
    if let Some(begin) = table.rows.iter().position(|row| row.cell(0) == "!series_matrix_table_begin") {
        return series_matrix(table, begin, notes);
    }
    let is_res = names::key(first.cell(0)) == "description" && names::key(first.cell(1)) == "accession";
    if is_res && let Some(size) = table.rows.iter().take(3).position(|row| row.filled().count() == 1) {
        table.rows.drain(1..=size);
        return Ok((Format { name: "RES", id_column: Some(1), ..Format::default() }, Frame::new(table, |_, _| true)));
    }
    if first.cell(0) == "N_unmapped" && first.cells.len() == 4 {
        let mut frame = Frame::new(table, |_, _| false);
        frame.header = ["gene", "unstranded", "forward", "reverse"].map(String::from).into();
        frame.header.resize(frame.width, String::new());
        return Ok((Format { name: "STAR gene counts", value_column: Some(1), ..Format::default() }, frame));
    }
    let frame = Frame::new(table, |first, kinds| Frame::has_titles(first, kinds) || names::SAMPLE.has(first.cell(0)));
    let has_all = |keys: &'static str| keys.split(' ').all(|key| frame.find(names::Names(key)).is_some());
    let (name, _, value) = KNOWN.into_iter().find(|(_, keys, _)| has_all(keys)).unwrap_or(("table", "", None));
    Ok((Format { name, value_column: value.and_then(|key| frame.find(names::Names(key))), ..Format::default() }, frame))
}

fn gct(mut table: Table) -> (Format, Frame) {
    let name = if table.rows[0].cell(0) == "#1.2" { "GCT 1.2" } else { "GCT 1.3" };
    let sizes: Vec<usize> =
        table.rows[1].filled().flat_map(str::split_whitespace).map_while(|size| size.parse().ok()).collect();
    table.rows.drain(..if sizes.is_empty() { 1 } else { 2 });
    let annotations = sizes.get(3).map_or(0, |&rows| rows.min(table.rows.len() - 1));
    let format = Format {
        name,
        id_column: Some(0),
        leading_columns: sizes.get(2).map_or(1, |columns| columns.saturating_add(1)),
        sample_rows: table.rows.drain(1..=annotations).map(gct_annotation).collect(),
        declared: sizes.first().copied().zip(sizes.get(1).copied()),
        ..Format::default()
    };
    let mut frame = Frame::new(table, |_, _| true);
    // GCT 1.2 has a column of descriptions, whatever they look like, unless it was deleted.
    let described = format.declared.is_some_and(|(_, samples)| {
        frame.header.iter().filter(|name| !name.is_empty()).count() == samples.saturating_add(2)
    });
    if name == "GCT 1.2" && described && frame.width > 2 {
        frame.header[1] = "Description".into();
    }
    (format, frame)
}

/// A row that describes the samples. The Connectivity Map's tools write -666 for a missing value.
fn gct_annotation(mut row: Row) -> (String, Row) {
    row.cells.iter_mut().filter(|cell| ["-666", "-666.0"].contains(&cell.as_str())).for_each(String::clear);
    (row.cell(0).to_owned(), row)
}

/// Samples take their titles where those are distinct; their characteristics become a sample sheet.
fn series_matrix(mut table: Table, begin: usize, notes: &mut Notes) -> Result<(Format, Frame)> {
    let preamble: Vec<Row> = table.rows.drain(..begin).collect();
    let mut frame = Frame::new(table, |_, _| true);
    if frame.body.is_empty() {
        return Err(Error::new(
            "This GEO series matrix has no expression values, as is usual for RNA-seq.",
            "Download the counts from the supplementary files of the series. This file can be their sample sheet.",
        ));
    }
    let sample_rows = geo::properties(&preamble, frame.width, notes);
    if let Some(titles) = preamble.iter().find(|row| row.cell(0) == "!Sample_title")
        && titles.filled().count() == frame.width
        && titles.cells.len() == frame.width
        && first_repeat(titles.filled()).is_none()
    {
        frame.header[1..].clone_from_slice(&titles.cells[1..]);
    }
    Ok((Format { name: "GEO series matrix", id_column: Some(0), sample_rows, ..Format::default() }, frame))
}
