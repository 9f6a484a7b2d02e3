//! Small tables that give each identifier one value: CHIP files, lengths, bands, and any named columns.

use setwise_report::{Error, Notes, Result, words::listed};

use super::naming;
use crate::{
    Chip, Corrections, Setting, Source,
    source::base_name,
    table::{
        Frame, Kind, Table, mostly,
        names::{self, Names},
        number::is_blank,
        quoted,
    },
    text::Extent,
};

pub(crate) const PROBE: Names = Names("probesetid probeid probeset probe idref id");
const TRANSCRIPT: Names = Names(
    "txname transcript transcriptid transcriptstableid ensembltranscriptid targetid txid tx tname isoform isoformid",
);
pub(crate) const LENGTH: Names =
    Names("length genelength transcriptlength medianlength exoniclength effectivelength width");
pub(crate) const BAND: Names = Names("band cytoband maplocation karyotypeband chromosomeband location map");

/// A table with its column of identifiers and its column of values.
struct Map {
    frame: Frame,
    id: usize,
    value: usize,
}

impl Map {
    fn read(source: &Source, corrections: &Corrections, values: Names, notes: &mut Notes) -> Result<Self> {
        let table = Table::read(source, corrections, Extent::Whole, notes)?;
        let frame = Frame::new(table, |first, kinds| {
            Frame::has_titles(first, kinds) || first.filled().any(|cell| values.has(cell))
        });
        let named = frame.chosen(corrections.value_column.as_ref())?.or(frame.find(values));
        let ids = frame.find(PROBE).or_else(|| transcripts(&frame).filter(|_| values.0 == names::SYMBOL.0));
        let ids = ids.into_iter().chain(frame.id_columns()).chain([0]);
        let id = frame.chosen(corrections.id_column.as_ref())?.into_iter().chain(ids).find(|&id| Some(id) != named);
        let holds_values = |&column: &usize| {
            Some(column) != id
                && frame.kinds[column] != Kind::Empty
                && !(column == 0 && names::are_row_numbers(frame.column(0)))
                && !mostly(frame.spread(column), names::is_transcript)
        };
        let value = named.or((0..frame.width).find(holds_values)).or((1..frame.width).find(|&at| Some(at) != id));
        match (id, value) {
            (Some(id), Some(value)) => {
                let [from, to] = [id, value].map(|column| quoted(&frame.title(column)));
                notes.info(format!("{} was read as a map from {from} to {to}.", base_name(source.name())));
                Ok(Self { frame, id, value })
            }
            _ => Err(Error::new("The table has only one column.", "Give identifiers, then a column of their values.")),
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.frame.column(self.id).zip(self.frame.column(self.value))
    }
}

/// The column of transcripts in a table of transcripts and genes, where either may come first.
fn transcripts(frame: &Frame) -> Option<usize> {
    let first = *frame.id_columns().first()?;
    let holds_genes = names::names_genes(&frame.header[first])
        || frame.distinct(first) < frame.body.len()
        || mostly(frame.spread(first), |cell| cell.starts_with("ENS"));
    let by_content = || (0..frame.width).find(|&column| mostly(frame.spread(column), names::is_transcript));
    frame.find(TRANSCRIPT).or_else(by_content).filter(|_| holds_genes)
}

/// Reads a CHIP file, or any table of probes and gene symbols.
pub fn chip(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Chip> {
    naming(source, || {
        let map = Map::read(source, corrections, names::SYMBOL, notes)?;
        let mut chip = Chip::default();
        chip.names_transcripts = TRANSCRIPT.has(&map.frame.header[map.id]);
        for (probe, genes) in map.pairs() {
            if !is_blank(genes) {
                chip.insert(probe, genes);
            }
        }
        if chip.examples().is_empty() {
            return Err(Error::new(
                "No probe has a gene.",
                format!("Choose the gene symbols as the {}.", Setting::ValueColumn),
            ));
        }
        Ok(chip)
    })
}

/// Reads genes and their lengths in bases, in file order. A missing length is NaN.
pub fn lengths(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<(String, f64)>> {
    naming(source, || {
        let Map { frame, id, value } = Map::read(source, corrections, LENGTH, notes)?;
        frame.check_rows()?;
        let lengths = frame.numbers(value, frame.notation(&[value], notes)?)?;
        // 2.586 is 2,586 bases, whether the point marks thousands or the unit is kilobases.
        let is_small = |length: &f64| *length < 20.0 && length.fract() != 0.0;
        let unit = if mostly(lengths.iter().filter(|length| length.is_finite()), is_small) { 1000.0 } else { 1.0 };
        if unit > 1.0 {
            notes.info("The lengths are too small for bases, and were read as thousands of bases.");
        }
        let finite = lengths.into_iter().map(|length| if length.is_finite() { unit * length } else { f64::NAN });
        Ok(frame.column(id).map(str::to_owned).zip(finite).collect())
    })
}

/// Reads genes and their chromosome bands as written, in file order. A gene may have several rows.
pub fn cytobands(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Vec<(String, String)>> {
    naming(source, || {
        let map = Map::read(source, corrections, BAND, notes)?;
        map.frame.check_rows()?;
        Ok(map.pairs().map(|(gene, band)| (gene.to_owned(), band.to_owned())).collect())
    })
}

/// Reads the columns with these headers, in any letter case, as text: one list for each header.
pub fn columns(
    source: &Source,
    corrections: &Corrections,
    headers: &[&str],
    notes: &mut Notes,
) -> Result<Vec<Vec<String>>> {
    naming(source, || {
        let frame = Frame::new(Table::read(source, corrections, Extent::Whole, notes)?, |_, _| true);
        if !frame.body.is_empty() {
            frame.check_rows()?;
        }
        let column = |header: &&str| match frame.header.iter().position(|name| name.eq_ignore_ascii_case(header)) {
            Some(column) => Ok(frame.column(column).map(str::to_owned).collect()),
            None => Err(Error::new(
                format!("No column is named \"{header}\"; the table has {}.", listed(&frame.header)),
                format!("Give it a header row with {}.", listed(headers)),
            )),
        };
        headers.iter().map(column).collect()
    })
}
