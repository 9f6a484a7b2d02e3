//! A gene's reads are spread over its transcripts, so a transcript that finds no gene takes reads away from one.

use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};

use super::diagnosis::ask_for_transcript_map;
use crate::table::names::{are_transcripts, is_transcript};

/// Refuses `ids` that are transcripts, most of them `unknown`, unless the user gave the map. Warns if many are unknown.
pub fn check_transcripts(ids: &[String], unknown: &[bool], has_map: bool, notes: &mut Notes) -> Result<()> {
    if !are_transcripts(ids) {
        return Ok(());
    }
    // GENCODE's long names hold the gene, so all of a gene's transcripts are found or none is.
    let is_lost = |&(id, &unknown): &(&String, &bool)| unknown && is_transcript(id) && !id.contains('|');
    let lost: Vec<&String> = ids.iter().zip(unknown).filter(is_lost).map(|(id, _)| id).collect();
    let cause = format!(
        "The rows are transcripts, and the {} lacks {} of the {}: {}. Genes would lose their reads, or be missing.",
        if has_map { "table of transcripts and genes" } else { "built-in annotation" },
        grouped(lost.len()),
        count(ids.len(), "row"),
        listed(&lost)
    );
    let remedy = if has_map {
        "Use the table of the annotation that the reads were mapped to.".into()
    } else {
        ask_for_transcript_map()
    };
    if !has_map && 2 * lost.len() > ids.len() {
        return Err(Error::new(cause, remedy));
    }
    if 10 * lost.len() > ids.len() {
        notes.warn(format!("{cause} {remedy}"));
    }
    Ok(())
}
