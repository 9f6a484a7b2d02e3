//! One column of a sample sheet: its missing values, its numbers, and likely slips in it.

use rustc_hash::FxHashMap;
use setwise_report::{Notes, words::listed};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Corrections, Setting, SheetColumn,
    table::{
        names::{self, Names},
        number::{Notation, is_missing, is_number},
        quoted,
    },
};

/// How the GDC, cBioPortal and SAS write that a clinical value is missing.
const UNRECORDED: [&str; 6] = ["--", ".", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]"];

/// A column with its missing values marked and its numbers given a decimal point. Likely slips get a warning.
pub fn column<'a>(
    name: String,
    cells: impl Iterator<Item = &'a str>,
    corrections: &Corrections,
    notes: &mut Notes,
) -> SheetColumn {
    let cells: Vec<&str> = cells.collect();
    let null_group = null_group(&name, &cells, notes);
    let is_value = |cell: &str| Some(cell) == null_group || !is_unrecorded(cell);
    let values = cells.iter().map(|&cell| is_value(cell).then(|| cell.to_owned())).collect();
    let mut column = SheetColumn { name, values };
    let levels = column.levels();
    let (numbers, words): (Vec<&str>, Vec<&str>) = levels.iter().partition(|level| is_number(level));
    if words.is_empty() {
        if column.numbers().is_none() {
            let recognised = || Notation::recognise(numbers.iter().copied(), b'\t', &mut Notes::default());
            let notation = corrections.decimal.map_or_else(recognised, |mark| Ok(Notation(Some(mark))));
            rewrite_numbers(&mut column, notation.unwrap_or_default(), notes);
        }
    } else if numbers.len() >= 3 * words.len() {
        notes.warn(format!(
            "The sheet's column {} is read as groups, not numbers, because of {}.",
            column.name,
            listed(words)
        ));
    } else {
        let mut spellings = FxHashMap::default();
        let plain = |level: &str| level.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').to_owned();
        if let Some((one, other)) = words.iter().find_map(|&word| Some((spellings.insert(plain(word), word)?, word))) {
            notes.warn(format!(
                "In the sheet's column {}, {} and {} differ only in capitals or spelling, and count as two groups. \
                 Correct the sheet if they are one.",
                column.name,
                quoted(one),
                quoted(other)
            ));
        }
    }
    column
}

fn rewrite_numbers(column: &mut SheetColumn, notation: Notation, notes: &mut Notes) {
    let read = |text: &String| notation.read(text).filter(|number| number.is_finite());
    match column.values.iter().flatten().find(|text| read(text).is_none()) {
        Some(text) => notes.warn(format!(
            "The sheet's column {} is read as groups, not numbers, because of {text}. If a comma in it is a decimal \
             mark, say so under {}.",
            column.name,
            Setting::Decimal
        )),
        None => column.values = column.values.iter().map(|text| Some(read(text.as_ref()?)?.to_string())).collect(),
    }
}

fn is_unrecorded(cell: &str) -> bool {
    is_missing(cell) || UNRECORDED.contains(&cell)
}

/// The word null, if it is one of a column's groups. Among words it is a knock-out. In capitals it is a database's
/// missing value, unless the column is about genotypes.
fn null_group<'a>(name: &str, cells: &[&'a str], notes: &mut Notes) -> Option<&'a str> {
    const GENOTYPE: Names = Names("genotype allele wt wildtype wild het heterozygous mut mutant ko flox");
    let null = *cells.iter().find(|cell| cell.eq_ignore_ascii_case("null"))?;
    let others = || cells.iter().copied().filter(|cell| !is_unrecorded(cell));
    let is_genotype = || others().chain([name]).flat_map(names::words).any(|word| GENOTYPE.has(word));
    if others().all(is_number) {
        return None;
    }
    let is_group = null != "NULL" || is_genotype();
    notes.info(if is_group {
        format!("In the sheet's column {name}, {null} was read as a group. Write NA if it means a missing value.")
    } else {
        format!("In the sheet's column {name}, NULL was read as a missing value. Write null if it is a group.")
    });
    is_group.then_some(null)
}
