//! The symbols of genes that are known by codes, such as Ensembl or Entrez IDs.

use rustc_hash::FxHashMap;
use setwise_data::Species;
use setwise_report::{Column, Result, Table, Values};

use crate::{
    recipe::Matching,
    run::{calls::texts, job::Job, labels::Labels, outcome::Outcome},
};

/// The tables that have one row a gene and are not matrices, which another program would read as numbers.
const TABLES: [&str; 2] = ["genes", "ranks"];

/// Adds the columns `symbol` and `ortholog` to the tables of genes, and writes sentences and figures with symbols and readable set names.
pub(super) async fn label(job: &Job<'_>, outcome: &mut Outcome) -> Result<()> {
    let report = &mut outcome.report;
    let mut labels = Labels::default();
    for table in report.tables.iter_mut().filter(|table| TABLES.contains(&&*table.name)) {
        let genes = texts(table, "gene");
        if genes.first().is_none_or(String::is_empty) {
            continue;
        }
        let symbols = Box::pin(symbols(&mut job.fork(), &genes)).await?;
        let orthologs = Box::pin(orthologs(&mut job.fork(), &genes)).await?;
        if labels.symbols.is_empty() {
            labels.leading_gene.clone_from(&genes[0]);
        }
        labels.symbols.extend(genes.into_iter().zip(&symbols).filter_map(|(id, symbol)| Some((id, symbol.clone()?))));
        for (name, values) in [("symbol", symbols), ("ortholog", orthologs)] {
            if values.iter().any(Option::is_some) {
                table.columns.push(Column { name: name.into(), values: Values::Text(values) });
            }
        }
    }
    if !labels.symbols.is_empty() {
        report
            .tables
            .iter_mut()
            .filter(|table| table.name == "sets")
            .for_each(|table| add_symbol_lists(table, &labels));
    }
    report.summary = labels.in_text(&report.summary);
    report.findings.iter_mut().for_each(|finding| finding.text = labels.in_text(&finding.text));
    outcome.labels = labels;
    Ok(())
}

/// Repeats a table's list of genes as symbols, in a last column.
fn add_symbol_lists(table: &mut Table, labels: &Labels) {
    let Some(column) =
        ["leading_edge", "genes"].into_iter().find(|&name| matches!(table.values(name), Some(Values::Text(_))))
    else {
        return;
    };
    let as_symbols = |list: &String| {
        let symbols = list.split(',').map(|gene| labels.symbols.get(gene).map_or(gene, String::as_str));
        Some(symbols.collect::<Vec<_>>().join(","))
    };
    let values = Values::Text(texts(table, column).iter().map(as_symbols).collect());
    table.columns.push(Column { name: "symbols".into(), values });
}

/// Whether most are whole numbers, or have five digits in a row, as hardly any symbol has, or are a yeast's systematic names.
fn are_codes(ids: &[String]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let is_code = |id: &&String| is_digits(id.as_bytes()) || id.as_bytes().windows(5).any(is_digits);
    2 * ids.iter().filter(is_code).count() > ids.len() || Species::of_identifiers(ids).is_some()
}

/// From the matrix's own second column of names, a file of GO annotations or the built-in tables, in that order.
async fn symbols(job: &mut Job<'_>, genes: &[String]) -> Result<Vec<Option<String>>> {
    let inputs = job.recipe.inputs.clone();
    let mut known: FxHashMap<String, String> = FxHashMap::default();
    let translates = job.recipe.matching == Matching::Auto || job.recipe.named_species().is_some();
    if translates && are_codes(genes) {
        let annotation = job.annotation().await?;
        let orthologs = job.orthologs().await?;
        let symbols = annotation.own_symbols(genes, orthologs.as_deref());
        known.extend(
            genes.iter().zip(symbols).filter_map(|(gene, symbol)| Some((gene.clone(), symbol.one()?.to_owned()))),
        );
    }
    // A method that has no use for the sets is not stopped by a fault in them.
    if inputs.sets.names().iter().any(|name| !name.starts_with("builtin:"))
        && let Ok(sets) = job.listed_sets("sets", &inputs.sets).await
    {
        // If the file mostly disagrees with the built-in tables, its identifiers only look like theirs.
        let agree: Vec<bool> = sets.symbols.iter().filter_map(|(id, symbol)| Some(known.get(id)? == symbol)).collect();
        if 2 * agree.iter().filter(|&&agrees| agrees).count() < agree.len() {
            known.clear();
        }
        known.extend(sets.symbols.iter().cloned());
    }
    if translates && are_codes(genes) && !inputs.expression.is_empty() && inputs.ranks.is_empty() {
        let (metadata, _) = job.metadata(&job.study()).await?;
        if !are_codes(&metadata.other_ids) {
            known.extend(
                metadata.ids.iter().cloned().zip(metadata.other_ids.iter().cloned()).filter(|pair| !pair.1.is_empty()),
            );
        }
    }
    Ok(genes.iter().map(|gene| known.get(gene).cloned()).collect())
}

/// The human ortholog of each gene of another species.
async fn orthologs(job: &mut Job<'_>, genes: &[String]) -> Result<Vec<Option<String>>> {
    let Some(orthologs) = job.orthologs().await? else { return Ok(Vec::new()) };
    Ok(orthologs
        .human_symbols(genes, &*job.annotation().await?)
        .into_iter()
        .map(|symbol| symbol.map(String::from))
        .collect())
}
