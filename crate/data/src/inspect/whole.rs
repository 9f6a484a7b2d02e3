//! Reads a file to its end in its role, for its faults, its size and its reader's notes.

use setwise_report::{
    Notes, Result,
    words::{count, listed},
};

use super::Preview;
use crate::{
    Corrections, Role, Source, read,
    table::{Frame, Kind, Table},
    text::Extent,
};

/// Fills in the preview's account and notes. `corrections` name the worksheet, if there is one.
pub(super) fn read(source: &Source, corrections: &Corrections, preview: &mut Preview) -> Result<()> {
    let notes = &mut preview.notes;
    let Some(role) = preview.role else { return Ok(()) };
    preview.account = match role {
        Role::Expression => {
            let matrix = read::expression(std::slice::from_ref(source), corrections, notes)?.expression;
            // About the size of its text. Counts serve more methods than anything that was derived from them.
            preview.merit = matrix.stored().len() as u64 * if matrix.has_fractions() { 8 } else { 16 };
            format!("{}, {}", count(matrix.genes.len(), "gene"), count(matrix.samples.len(), "sample"))
        }
        // What is taken from a sheet depends on its matrix.
        Role::Samples => {
            let frame =
                Frame::new(Table::read(source, corrections, Extent::Whole, &mut Notes::default())?, |_, _| true);
            preview.merit = 1 + u64::from((0..frame.width).any(|column| has_groups(&frame, column)));
            String::new()
        }
        // What is taken from GO annotations depends on the data, and NCBI's file takes long to read.
        Role::Sets if preview.has_go_terms => "Gene Ontology annotations".into(),
        Role::Ontology => {
            format!("Replaces the built-in graph by {}", read::ontology(source, corrections, notes)?.describe())
        }
        Role::Sets => count(read::sets(source, corrections, notes)?.sets.len(), "set"),
        Role::Ranks => count(read::ranks(source, corrections, notes)?.genes.len(), "ranked gene"),
        Role::Genes | Role::Universe => {
            let reader = if role == Role::Universe { read::universe } else { read::genes };
            let genes = reader(source, corrections, notes)?;
            format!("{}: {}", count(genes.len(), "gene"), listed(&genes))
        }
        Role::Chip => format!(
            "Gives the genes of {}",
            read::chip(source, corrections, notes)?.examples().join(", ") + " and others"
        ),
        Role::Lengths => format!("The lengths of {}", count(read::lengths(source, corrections, notes)?.len(), "gene")),
        Role::Cytobands => {
            format!("{} of genes and bands", count(read::cytobands(source, corrections, notes)?.len(), "row"))
        }
    };
    Ok(())
}

/// Whether a column of words puts the samples into groups, as a table of quality measures does not.
fn has_groups(frame: &Frame, column: usize) -> bool {
    let levels = frame.column(column).collect::<rustc_hash::FxHashSet<_>>().len();
    frame.kinds[column] == Kind::Text && (2..frame.body.len()).contains(&levels)
}
