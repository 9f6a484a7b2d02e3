//! The genes of one species other than human: their identifiers, and the human ortholog of each.
//!
//! Human sets are translated into the species, and never the data into human genes. So results name the user's own
//! genes, and paralogs stay separate rows.

use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped},
};

use super::{
    Annotation, Gene, Identifier, Identity, Route,
    column::{Case, Column, ColumnFile},
    identify::as_number,
};
use crate::{GeneSets, Reading, Species, interner::Interner};

/// The table of one species. It has the genes for which any database proposes a human ortholog.
pub struct Orthologs {
    /// Whose genes these are.
    pub species: Species,
    pub(super) symbol: Column,
    pub(super) entrez: Column,
    pub(super) ensembl: Column,
    /// The human symbol, `?` for several, or nothing if too few databases agree.
    pub(super) human: Column,
}

impl Orthologs {
    /// The file of every species but mouse and rat. It is one file, so that no request shows the species.
    pub const ASSET: &str = "orthologs.bin";

    /// Takes one species out of that file.
    pub fn new(bytes: &[u8], species: Species) -> Result<Self> {
        let table = ColumnFile::open(bytes).and_then(|file| Self::from_file(&file, species));
        table.ok_or_else(|| Error::new("The built-in table of orthologs arrived damaged.", "Reload the page."))
    }

    pub(super) fn from_file(file: &ColumnFile, species: Species) -> Option<Self> {
        let column = |name: &str| file.column(&format!("{}.{name}", species.taxon));
        Some(Self {
            species,
            symbol: column("symbol")?,
            entrez: column("entrez")?,
            ensembl: column("ensembl")?,
            human: column("human")?,
        })
    }

    /// The gene that has this identifier, or a part of one such as `ENSMUSG00000059552|Trp53`.
    fn find(&self, id: &str) -> Reading<Identity> {
        let whole = self.find_whole(id);
        if whole != Reading::Unknown || !id.contains(['|', '_', ':', ' ']) {
            return whole;
        }
        let mut parts = id.split(['|', '_', ':', ' ', '(', ')']);
        let found = parts.find_map(|part| {
            // In `Trp53_2` and `Act5C:RA`, the parts could be anything.
            let is_field = id.contains('|') && as_number(part).is_none() && part.len() > 2 && !id.contains("///");
            let is_sure =
                |found: &Identity| is_field || matches!(found.route, Route::Ensembl | Route::VersionedEnsembl);
            self.find_whole(part).one().filter(is_sure)
        });
        found.map_or(Reading::Unknown, |found| Reading::One(Identity { route: Route::Compound, ..found }))
    }

    fn find_whole(&self, id: &str) -> Reading<Identity> {
        let find = |column: &Column, id: &str, case, route| column.find(id, case).map(|gene| Identity { gene, route });
        if let Some(number) = as_number(id) {
            return find(&self.entrez, number, Case::Exact, Route::Entrez);
        }
        let unversioned = id.split_once('.').filter(|_| id.starts_with("ENS")).map_or("", |(bare, _)| bare);
        find(&self.symbol, id, Case::Exact, Route::AsWritten)
            .or(|| find(&self.ensembl, id, Case::Any, Route::Ensembl))
            .or(|| find(&self.ensembl, unversioned, Case::Any, Route::VersionedEnsembl))
            // In fly, dl (dorsal) and Dl (Delta) are two genes.
            .or(|| {
                if self.species.name == "fly" {
                    Reading::Unknown
                } else {
                    find(&self.symbol, id, Case::Any, Route::Spelling)
                }
            })
    }

    /// How many of `ids` are identifiers of this species, in their own letter case.
    pub fn count_known(&self, ids: &[String]) -> usize {
        ids.iter().filter_map(|id| self.find(id).one()).filter(|found| found.route != Route::Spelling).count()
    }

    /// What finds the gene of this species that each of `ids` stands for.
    ///
    /// A vertebrate's gene that is unknown here, as one is that was renamed lately, is found by its human namesake.
    pub(crate) fn identifier<'a>(
        &'a self,
        annotation: &'a Annotation,
        ids: &[String],
    ) -> impl Fn(&str) -> Reading<Identity> + use<'a> {
        let human = Identifier::new(annotation, ids);
        move |id| {
            self.find(id).or(|| {
                let namesake = human.identify(id).one().filter(|found| found.route != Route::Alias);
                let Some(Identity { gene, route }) = namesake.filter(|_| self.species.is_vertebrate()) else {
                    return Reading::Unknown;
                };
                let only = self.human.find(annotation.symbol(gene), Case::Exact).one();
                only.map_or(Reading::Unknown, |gene| Reading::One(Identity { gene, route: route.max(Route::Retired) }))
            })
        }
    }

    /// The species' own symbol for each identifier.
    pub(crate) fn symbols<'a>(&'a self, ids: &[String], annotation: &'a Annotation) -> Vec<Reading<&'a str>> {
        let identify = self.identifier(annotation, ids);
        ids.iter().map(|id| identify(id).map(|found| self.symbol.cell(found.gene))).collect()
    }

    /// The symbol of each identifier's human ortholog, if it has just one.
    pub fn human_symbols<'a>(&'a self, ids: &[String], annotation: &'a Annotation) -> Vec<Option<&'a str>> {
        let identify = self.identifier(annotation, ids);
        let human = |id: &String| Some(self.human.cell(identify(id).one()?.gene));
        ids.iter().map(|id| human(id).filter(|symbol| !["", "?"].contains(symbol))).collect()
    }

    /// Whether these are human genes, and so many more of them than of this species that they cannot be its own.
    pub fn are_human(&self, ids: &[String], annotation: &Annotation) -> bool {
        let sample: Vec<String> = ids.iter().step_by(1 + ids.len() / 2000).cloned().collect();
        let identifier = Identifier::new(annotation, &sample);
        let routes = sample.iter().filter_map(|id| Some(identifier.identify(id).one()?.route));
        let human =
            routes.filter(|route| !route.is_ortholog() && ![Route::Spelling, Route::Alias].contains(route)).count();
        2 * human > sample.len() && 4 * human > 5 * self.count_known(&sample)
    }

    /// Human sets with each member replaced by the symbols of all its orthologs.
    ///
    /// For a vertebrate, a member with no ortholog keeps its symbol, and can still meet a gene of that name.
    pub fn translate(&self, mut sets: GeneSets, annotation: &Annotation, notes: &mut Notes) -> GeneSets {
        let mut genes = Interner::default();
        let mut translated = 0;
        let mut orthologs_of = |(written, symbol): (&String, Reading<&str>)| {
            let symbol = symbol.one().unwrap_or(written);
            let mut own: Vec<Gene> = self.human.find_all(symbol, Case::Exact).collect();
            own.sort_unstable();
            translated += usize::from(!own.is_empty());
            if own.is_empty() && self.species.is_vertebrate() && self.find(symbol) == Reading::Unknown {
                return vec![genes.index(symbol)];
            }
            own.into_iter().map(|gene| genes.index(self.symbol.cell(gene))).collect()
        };
        let orthologs: Vec<Vec<u32>> =
            sets.genes.iter().zip(annotation.symbols(&sets.genes)).map(&mut orthologs_of).collect();
        notes.info(format!(
            "The sets were translated from human to {}: {} of their {} have an ortholog.",
            self.species.name,
            grouped(translated),
            count(sets.genes.len(), "gene")
        ));
        sets.replace_members(genes.into_names(), &orthologs);
        sets
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GeneSet, annotation::built_in, library::bundled};

    fn table(name: &str) -> std::rc::Rc<Orthologs> {
        let species = Species::named(name).unwrap();
        built_in()
            .rodent(species)
            .unwrap_or_else(|| Orthologs::new(bundled(Orthologs::ASSET).unwrap(), species).unwrap().into())
    }

    fn translated(species: &str, members: &str) -> String {
        let genes: Vec<String> = members.split(' ').map(String::from).collect();
        let set = GeneSet { members: (0..genes.len() as u32).collect(), ..GeneSet::default() };
        let sets = GeneSets { genes, sets: vec![set], ..GeneSets::default() };
        let sets = table(species).translate(sets, &built_in(), &mut Notes::default());
        sets.sets[0].members.iter().map(|&member| &*sets.genes[member as usize]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_species_has_a_table() {
        for species in &Species::ALL[1..] {
            assert!(!translated(species.name, "CDK1 PCNA POLR2B RPL3").is_empty(), "{}", species.name);
        }
    }

    #[test]
    fn a_member_becomes_all_its_orthologs_and_never_a_namesake_of_another_gene() {
        assert_eq!(translated("mouse", "TP53 INS 7157"), "Trp53 Ins1 Ins2");
        assert_eq!(translated("budding yeast", "ERCC4 IL6"), "RAD1");
    }

    #[test]
    fn identifiers_lead_to_the_symbols_of_the_species() {
        let ids = ["ENSMUSG00000059552.13", "22059", "ENSMUSG00000059552|x", "2-Sep", "Atp5f1a"].map(String::from);
        let (mouse, annotation) = (table("mouse"), built_in());
        let symbols: Vec<_> = mouse.symbols(&ids, &annotation).into_iter().filter_map(Reading::one).collect();
        assert_eq!(symbols, ["Trp53", "Trp53", "Trp53", "Septin2", "Atp5a1"]);
    }
}
