//! Tables with a row for each member: sets, signatures and regulons.

use rustc_hash::FxHashMap;
use setwise_report::{
    Notes, Result,
    words::{count, listed},
};

use super::{
    Collector, layout,
    weights::{self, Weights},
};
use crate::{
    Corrections,
    interner::Interner,
    table::{Frame, names::Names, number::is_blank, quoted},
};

/// A table that names each row's set.
pub(super) fn read(mut frame: Frame, corrections: &Corrections, sets: &mut Collector, notes: &mut Notes) -> Result<()> {
    frame.check_rows()?;
    let (term, gene) = layout::pair_columns(&frame);
    let gene = frame.chosen(corrections.id_column.as_ref())?.unwrap_or(gene);
    let term = frame.chosen(corrections.value_column.as_ref())?.unwrap_or(term);
    if layout::is_named_once(&frame.column(term).collect::<Vec<_>>()) {
        notes.info("Each set is named only on its first row. The rows below it were read as its members too.");
        fill_down(&mut frame, term);
    }
    keep_confident(&mut frame, notes);
    let weights = Weights::read(&frame, &[term, gene], notes)?;
    let columns = [("sets", Some(term)), ("genes", Some(gene)), ("weights", weights.column)].into_iter();
    let taken = columns.filter_map(|(what, column)| Some(format!("the {what} from {}", quoted(&frame.title(column?)))));
    notes.info(format!("The gene sets have a row for each member: {}.", listed(taken)));
    let unnamed = frame.column(term).filter(|term| is_blank(term)).count();
    if unnamed > 0 {
        notes.warn(format!("Left out {} with no set in {}.", count(unnamed, "row"), frame.title(term)));
    }
    let mut terms = Interner::default();
    let named = frame.column(term).enumerate().filter(|(_, term)| !is_blank(term));
    let mut rows: Vec<(u32, usize)> = Vec::new();
    for (row, cell) in named {
        match layout::go_terms(cell) {
            Some(several) => rows.extend(several.map(|term| (terms.index(term), row))),
            None => rows.push((terms.index(cell), row)),
        }
    }
    rows.sort_unstable();
    let terms = terms.into_names();
    let description = frame.find(layout::DESCRIPTION);
    for set in rows.chunk_by(|a, b| a.0 == b.0) {
        let first = &frame.body[set[0].1];
        sets.start(&terms[set[0].0 as usize], description.map_or("", |column| first.cell(column)));
        for &(_, row) in set {
            match weights.column {
                Some(_) => sets.add_weighted(frame.body[row].cell(gene), weights.of(row)),
                None => sets.add(frame.body[row].cell(gene)),
            }
        }
    }
    Ok(())
}

/// A table of one set's genes, each with a weight or a direction.
pub(super) fn read_signature(
    frame: Frame,
    name: &str,
    corrections: &Corrections,
    sets: &mut Collector,
    notes: &mut Notes,
) -> Result<()> {
    frame.check_rows()?;
    let gene = frame.chosen(corrections.id_column.as_ref())?.unwrap_or_else(|| layout::pair_columns(&frame).1);
    let weights = Weights::read(&frame, &[gene], notes)?;
    let [genes, signs] = [gene, weights.column.unwrap_or(gene)].map(|column| quoted(&frame.title(column)));
    notes.info(format!("The signature {name} has its genes in {genes} and their weights in {signs}."));
    sets.start(name, "");
    frame.column(gene).enumerate().for_each(|(row, gene)| sets.add_weighted(gene, weights.of(row)));
    Ok(())
}

/// TRRUST's table has no header, and a row for each report of a regulator, its target and the mode of regulation.
pub(super) fn read_trrust(frame: Frame, sets: &mut Collector, notes: &mut Notes) -> Result<()> {
    let mut regulators = Interner::default();
    let mut indices: FxHashMap<(u32, &str), usize> = FxHashMap::default();
    // Each pair, with whether it is reported as activation and whether as repression.
    let mut pairs: Vec<((u32, &str), [bool; 2])> = Vec::new();
    for row in &frame.body {
        let remedy = "Write Activation, Repression or Unknown in the third column.";
        let mode = weights::mode(row.cell(2)).ok_or_else(|| weights::unknown_direction(row, 2, remedy))?;
        let pair = (regulators.index(row.cell(0)), row.cell(1));
        let index = *indices.entry(pair).or_insert(pairs.len());
        if index == pairs.len() {
            pairs.push((pair, [false; 2]));
        }
        pairs[index].1[0] |= mode > 0.0;
        pairs[index].1[1] |= mode < 0.0;
    }
    let [both, unknown] = [true, false].map(|way| pairs.iter().filter(|pair| pair.1 == [way; 2]).count());
    notes.info(format!(
        "The table was read as TRRUST's regulons. Left out {} listed as both activation and repression, and took {} of \
         unknown mode as activation.",
        count(both, "pair"),
        count(unknown, "pair")
    ));
    pairs.retain(|pair| pair.1 != [true; 2]);
    pairs.sort_by_key(|pair| pair.0.0);
    let regulators = regulators.into_names();
    for regulon in pairs.chunk_by(|a, b| a.0.0 == b.0.0) {
        sets.start(&regulators[regulon[0].0.0 as usize], "");
        for &((_, target), [_, is_repressed]) in regulon {
            sets.add_weighted(target, Some(if is_repressed { -1.0 } else { 1.0 }));
        }
    }
    Ok(())
}

/// DoRothEA grades each row from A to E. Its authors advise A to C.
fn keep_confident(frame: &mut Frame, notes: &mut Notes) {
    let is_grade = |cell: &str| matches!(cell.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    let column = frame.find(Names("confidence")).filter(|&column| frame.column(column).all(is_grade));
    let Some(column) = column else { return };
    let before = frame.body.len();
    frame.body.retain(|row| "ABCabc".contains(row.cell(column)));
    let dropped = count(before - frame.body.len(), "row");
    notes.info(format!("Kept the rows of confidence A to C, and left out {dropped} of lower confidence."));
}

/// Gives each empty cell of a column the text above it.
fn fill_down(frame: &mut Frame, column: usize) {
    let mut above = String::new();
    for cell in frame.body.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
        if cell.is_empty() { cell.clone_from(&above) } else { above.clone_from(cell) }
    }
}
