//! Files that link genes to Gene Ontology terms. They are read line by line, since NCBI's holds every organism.

mod layout;

use std::ops::ControlFlow;

pub(crate) use layout::Layout;
use layout::{Record, Takes};
use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed},
};

use super::naming;
use crate::{
    Corrections, GoAnnotation, Setting, Source, Species,
    interner::Interner,
    limits,
    ontology::{Link, aspect_named, term_ids},
    source::base_name,
    table::{number::is_blank, stream, tidy},
    text::{Extent, Text},
};

/// The data that the annotations are for. They decide between columns of genes, and between organisms.
pub struct Measured<'a> {
    /// The data's identifiers, of every kind that they have.
    pub ids: &'a [&'a str],
    /// The organism to take if none meets the data.
    pub species: Species,
}

/// Reads a file of GO annotations. `None` if it is some other file of gene sets.
pub fn go_annotation(
    source: &Source,
    corrections: &Corrections,
    measured: &Measured,
    notes: &mut Notes,
) -> Result<Option<GoAnnotation>> {
    naming(source, || {
        let head = Text::read(source, corrections, Extent::Head, &mut Notes::default())?;
        let Some(layout) = Layout::recognise(&head, corrections)? else { return Ok(None) };
        let ids: FxHashSet<String> = measured.ids.iter().map(|id| plain(id)).collect();
        let taxon = choose_taxon(&head.source, &layout, &ids, measured.species, notes)?;
        let mut gathered = Gathered::default();
        stream::for_each_line(&head.source, &mut |number, line| {
            let is_taxon = |taxon: &Taxon| line.strip_prefix(&taxon.id).is_some_and(|rest| rest.starts_with('\t'));
            if taxon.as_ref().is_none_or(is_taxon)
                && let Some(record) = layout.record(number, line)?
            {
                gathered.add(&record, &corrections.without_evidence, &ids)?;
            }
            let is_last = taxon.as_ref().is_some_and(|taxon| taxon.last_line == number);
            Ok(if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        gathered.note_dropped(&layout, &corrections.without_evidence, notes);
        gathered.finish(&layout, &ids, base_name(source.name()), notes).map(Some)
    })
}

/// An identifier without what matching ignores: its letter case, and the version of an Ensembl ID.
fn plain(id: &str) -> String {
    id.split_once('.').filter(|_| id.starts_with("ENS")).map_or(id, |(bare, _)| bare).to_ascii_uppercase()
}

#[derive(Default)]
struct Taxon {
    id: String,
    met: FxHashSet<String>,
    last_line: u64,
}

/// In gene2go, the organism that has most of the data's genes.
fn choose_taxon(
    source: &Source,
    layout: &Layout,
    ids: &FxHashSet<String>,
    usual: Species,
    notes: &mut Notes,
) -> Result<Option<Taxon>> {
    if !layout.has_taxa {
        return Ok(None);
    }
    let mut numbers = Interner::default();
    let mut taxa: Vec<Taxon> = Vec::new();
    stream::for_each_line(source, &mut |number, line| {
        let mut cells = line.split('\t');
        if let (Some(taxon), Some(gene)) = (cells.next(), cells.next())
            && taxon.parse::<u32>().is_ok()
        {
            let index = numbers.index(taxon) as usize;
            if index == taxa.len() {
                limits::ROWS.check(index as u64)?;
                taxa.push(Taxon { id: taxon.into(), ..Taxon::default() });
            }
            taxa[index].last_line = number;
            taxa[index].met.extend(ids.get(gene).cloned());
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let organisms = taxa.len();
    let usual = usual.taxon.to_string();
    let best = taxa.into_iter().rev().max_by_key(|taxon| (taxon.met.len(), taxon.id == usual));
    if let Some(Taxon { id, met, .. }) = best.as_ref().filter(|_| organisms > 1) {
        let (organisms, genes) = (count(organisms, "organism"), count(met.len(), "Entrez ID"));
        notes.info(format!("Of the file's {organisms}, taxon {id} was taken. It has {genes} of the data."));
    }
    Ok(best)
}

/// The names of one gene in a file.
#[derive(Default)]
struct GeneNames {
    id: String,
    symbol: String,
    /// A synonym that the data have. GAF files keep the systematic names of yeast and plants there.
    synonym: String,
}

#[derive(Default)]
struct Gathered {
    keys: Interner,
    genes: Vec<GeneNames>,
    links: Vec<Link>,
    negated: usize,
    excluded: usize,
}

impl Gathered {
    #[inline(never)]
    fn add(&mut self, record: &Record, without_evidence: &[String], ids: &FxHashSet<String>) -> Result<()> {
        let [id, symbol] = [record.id, record.symbol].map(|name| tidy(if is_blank(name) { "" } else { name }));
        if id.is_empty() && symbol.is_empty() {
            return Ok(());
        }
        let gene = self.keys.index(if id.is_empty() { &symbol } else { &id });
        if gene as usize == self.genes.len() {
            limits::ROWS.check(gene.into())?;
            let synonym =
                record.synonyms.iter().flat_map(|cell| cell.split('|')).find(|name| ids.contains(&plain(name)));
            self.genes.push(GeneNames { id: id.into(), symbol: symbol.into(), synonym: synonym.unwrap_or("").into() });
        }
        if record.qualifier.split(['|', ' ', '_']).any(|word| word.eq_ignore_ascii_case("NOT")) {
            self.negated += 1;
        } else if without_evidence.iter().any(|code| code.eq_ignore_ascii_case(record.evidence)) {
            self.excluded += 1;
        } else {
            let aspect = aspect_named(record.aspect);
            self.links.extend(term_ids(record.terms).map(|term| Link { gene, term, aspect }));
        }
        limits::CELLS.check(self.links.len() as u64)
    }

    fn note_dropped(&self, layout: &Layout, without_evidence: &[String], notes: &mut Notes) {
        if self.negated > 0 {
            notes.info(format!("Dropped {} with the qualifier NOT.", count(self.negated, "annotation")));
        }
        if without_evidence.is_empty() {
            return;
        }
        let codes = listed(without_evidence);
        if layout.has_evidence() {
            notes.info(format!("Dropped {} with the evidence {codes}.", count(self.excluded, "annotation")));
        } else {
            notes.warn(format!("The file of GO annotations has no evidence codes, so {codes} could not be left out."));
        }
    }

    fn finish(self, layout: &Layout, ids: &FxHashSet<String>, file: &str, notes: &mut Notes) -> Result<GoAnnotation> {
        if self.links.is_empty() && self.excluded > 0 {
            return Err(Error::new(
                "Every annotation has evidence that is left out.",
                format!("Clear {}.", Setting::Evidence),
            ));
        } else if self.links.is_empty() {
            let remedy = "Export it with GO identifiers such as GO:0006915. InterProScan needs the option -goterms.";
            return Err(Error::new(format!("This is {} with no GO term in it.", layout.name), remedy));
        }
        let name = |gene: &'_ GeneNames, takes: Takes| -> String {
            let GeneNames { id, symbol, synonym } = gene;
            let order = match takes {
                Takes::Symbol => [symbol, id, id],
                Takes::Id => [id, symbol, symbol],
                Takes::Synonym => [synonym, id, symbol],
            };
            order.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default()
        };
        let met = |takes: Takes| {
            let names = self.genes.iter().map(|gene| plain(&name(gene, takes)));
            names.filter(|name| ids.contains(name)).collect::<FxHashSet<_>>().len()
        };
        // The last of equals wins.
        let best = || [Takes::Synonym, Takes::Id, Takes::Symbol].into_iter().max_by_key(|&takes| met(takes));
        let takes = layout.chosen.or_else(best).unwrap_or(Takes::Symbol);
        notes.info(format!("{file} is {}. Its genes were taken from {}.", layout.name, layout.title(takes)));

        let mut names = Interner::default();
        let mut symbols = FxHashMap::default();
        let mut rename = |gene: &GeneNames| {
            let own = name(gene, takes);
            let index = names.index(&own);
            if !gene.symbol.is_empty() && gene.symbol != own {
                symbols.entry(own).or_insert_with(|| gene.symbol.clone());
            }
            index
        };
        let indices: Vec<u32> = self.genes.iter().map(&mut rename).collect();
        let links = self.links.into_iter().map(|link| Link { gene: indices[link.gene as usize], ..link }).collect();
        Ok(GoAnnotation { genes: names.into_names(), symbols: symbols.into_iter().collect(), links })
    }
}
