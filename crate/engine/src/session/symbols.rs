//! The symbols of genes that are known by codes, such as Ensembl or Entrez IDs.

use rustc_hash::FxHashMap;
use setwise_report::{Column, Result, Values};

use crate::{
    recipe::Matching,
    run::{calls::texts, job::Job, labels::Labels, outcome::Outcome},
};

/// The tables that have one row a gene and are not matrices, which another program would read as numbers.
const TABLES: [&str; 2] = ["genes", "ranking"];

/// Adds a column `symbol` to the tables of genes, and writes sentences and figures with symbols and readable set names.
pub(super) async fn label(job: &Job<'_>, outcome: &mut Outcome) -> Result<()> {
    let report = &mut outcome.report;
    let mut labels = Labels::default();
    for table in report.tables.iter_mut().filter(|table| TABLES.contains(&&*table.name)) {
        let genes = texts(table, "gene");
        if job.recipe.matching == Matching::Exact || !are_codes(&genes) {
            continue;
        }
        let symbols = symbols(&mut job.fork(), &genes).await?;
        if symbols.iter().all(Option::is_none) {
            continue;
        }
        if labels.symbols.is_empty() {
            labels.leading_gene.clone_from(&genes[0]);
        }
        labels.symbols.extend(genes.into_iter().zip(&symbols).filter_map(|(id, symbol)| Some((id, symbol.clone()?))));
        table.columns.push(Column { name: "symbol".into(), values: Values::Text(symbols) });
    }
    report.summary = labels.in_text(&report.summary);
    report.findings.iter_mut().for_each(|finding| finding.text = labels.in_text(&finding.text));
    outcome.labels = labels;
    Ok(())
}

/// Whether most are whole numbers, or have five digits in a row, as hardly any symbol has.
fn are_codes(ids: &[String]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let is_code = |id: &&String| is_digits(id.as_bytes()) || id.as_bytes().windows(5).any(is_digits);
    2 * ids.iter().filter(is_code).count() > ids.len()
}

/// From the matrix's own second column of names if it has one, or else from the built-in table.
async fn symbols(job: &mut Job<'_>, genes: &[String]) -> Result<Vec<Option<String>>> {
    if !job.recipe.inputs.expression.is_empty() && job.recipe.inputs.ranks.is_empty() {
        let (metadata, _) = job.metadata(&job.study()).await?;
        if !metadata.other_ids.is_empty() && !are_codes(&metadata.other_ids) {
            let own: FxHashMap<&String, &String> = metadata.ids.iter().zip(&metadata.other_ids).collect();
            let symbol = |gene| own.get(gene).filter(|symbol| !symbol.is_empty()).map(|&symbol| symbol.clone());
            return Ok(genes.iter().map(symbol).collect());
        }
    }
    Ok(job.annotation().await?.own_symbols(genes).into_iter().map(|symbol| symbol.map(String::from)).collect())
}
