//! Whether a table names the samples of a matrix, which makes it that matrix's sample sheet.

use rustc_hash::FxHashSet;

use super::{evidence::is_about_genes, role};
use crate::{
    Corrections, Orientation, read,
    table::{
        Frame, mostly,
        number::{is_blank, is_number},
    },
    text::Text,
};

/// Further columns of names are not tried.
const MOST_COLUMNS: usize = 12;

/// A column or a header that could name samples.
#[derive(Clone)]
pub(super) struct Naming {
    names: Vec<String>,
    /// The corrections with which the table is read by these names.
    pub corrections: Corrections,
}

/// Every such list in a table, within what the user has chosen.
pub(super) fn all(head: &Text, corrections: &Corrections) -> Vec<Naming> {
    let Some(table) = role::whole_table(head, corrections) else { return Vec::new() };
    let frame = Frame::new(table, |_, _| true);
    if frame.width < 2 || is_about_genes(head, &frame) {
        return Vec::new();
    }
    let corrections = Corrections { worksheet: head.worksheet.clone(), ..corrections.clone() };
    let chosen = frame.chosen(corrections.id_column.as_ref()).ok().flatten();
    let is_measurement = |cell: &str| cell.contains('.') && is_number(cell);
    let down = |column: usize| {
        // The first row is a sample's if the table has no header.
        let cells = frame.column(column).chain([frame.header[column].as_str()]);
        let names: FxHashSet<&str> = cells.filter(|cell| !is_blank(cell)).collect();
        let could_name = 8 * names.len() > frame.body.len() && !mostly(frame.column(column), is_measurement);
        let id_column = Some((column + 1).to_string());
        could_name.then(|| Naming {
            names: names.into_iter().map(String::from).collect(),
            corrections: Corrections { id_column, ..corrections.clone() },
        })
    };
    let columns = (0..frame.width).filter(|&column| chosen.is_none_or(|chosen| chosen == column));
    let mut namings: Vec<Naming> = columns.filter_map(down).take(MOST_COLUMNS).collect();
    // A header of samples above nothing but numbers is a matrix's.
    let has_words = frame.body.iter().any(|row| mostly(row.filled().skip(1), |cell| !is_number(cell)));
    if has_words && corrections.orientation != Some(Orientation::SamplesInRows) {
        let names = frame.header.iter().cloned().collect::<FxHashSet<_>>().into_iter().collect();
        let orientation = Some(Orientation::SamplesInColumns);
        namings.push(Naming { names, corrections: Corrections { orientation, ..corrections } });
    }
    namings
}

/// The first of the lists that name most of `samples`, unless that could be an accident.
pub(super) fn best<'n>(namings: &'n [Naming], samples: &[String], corrections: &Corrections) -> Option<&'n Naming> {
    let mut best = None;
    let mut most = 1;
    for naming in namings {
        if most >= samples.len() {
            break;
        }
        let named = read::count_paired(&naming.names, samples, corrections);
        // The row numbers of any long table name samples that are numbered.
        let is_accident = mostly(&naming.names, |name| is_number(name)) && naming.names.len() > 3 * samples.len();
        if named > most && 2 * named >= samples.len().min(naming.names.len()) && !is_accident {
            best = Some(naming);
            most = named;
        }
    }
    best
}
