//! The Gene Ontology graph in OBO format.

use setwise_report::{Error, Notes, Result};

use super::naming;
use crate::{
    Corrections, Ontology, Source,
    ontology::{Term, aspect_named, term_ids},
    text::{self, Extent, Text},
};

/// Whether a text starts as an OBO file does.
pub(crate) fn is_obo(text: &str) -> bool {
    text.starts_with("format-version:") || text.trim_start().starts_with("[Term]")
}

/// Reads an OBO file. Only the relations `is_a` and `part_of` are kept.
pub fn ontology(source: &Source, corrections: &Corrections, notes: &mut Notes) -> Result<Ontology> {
    naming(source, || {
        let text = Text::read(source, corrections, Extent::Whole, notes)?.text;
        let mut stanzas = text.split("\n[");
        let mut ontology = Ontology::default();
        if !text.starts_with('[') {
            let version = tags(stanzas.next().unwrap_or_default()).find(|tag| tag.0 == "data-version");
            let is_date = |part: &&str| part.starts_with(|first: char| first.is_ascii_digit());
            ontology.date = version.and_then(|tag| tag.1.split('/').find(is_date)).unwrap_or_default().into();
        }
        stanzas
            .filter(|stanza| stanza.trim_start_matches('[').starts_with("Term]"))
            .for_each(|stanza| add_term(stanza, &mut ontology));
        if ontology.terms.is_empty() {
            return Err(Error::new("The file defines no GO term.", "Use go-basic.obo from geneontology.org."));
        }
        Ok(ontology)
    })
}

fn tags(stanza: &str) -> impl Iterator<Item = (&str, &str)> {
    text::lines(stanza).filter_map(|line| line.split_once(':')).map(|(tag, value)| (tag, value.trim()))
}

#[inline(never)]
fn add_term(stanza: &str, ontology: &mut Ontology) {
    // What follows an identifier is a remark, which may hold another.
    let first_id = |value: &str| term_ids(value.split(' ').next()?).next();
    let Some(id) = tags(stanza).find(|tag| tag.0 == "id").and_then(|tag| first_id(tag.1)) else { return };
    let index = ontology.terms.len() as u32;
    let mut term = Term { id, ..Term::default() };
    for (tag, value) in tags(stanza) {
        match tag {
            "name" => term.name = value.into(),
            "namespace" => term.aspect = aspect_named(value),
            "is_obsolete" => term.is_obsolete = value.starts_with("true"),
            "is_a" => term.parents.extend(first_id(value)),
            "relationship" => term.parents.extend(value.strip_prefix("part_of ").and_then(first_id)),
            "alt_id" => ontology.indices.extend(first_id(value).map(|alternative| (alternative, index))),
            _ => {}
        }
    }
    // A term that was merged into another may also be listed as obsolete.
    if !term.is_obsolete || !ontology.indices.contains_key(&id) {
        ontology.indices.insert(id, index);
    }
    ontology.terms.push(term);
}
