//! Finds one list's identifiers among another's.

use rustc_hash::FxHashMap;
use setwise_report::{
    Notes, Result, Table,
    words::{count, grouped, listed, percent},
};

use super::{Agreement, by_route, diagnosis::Diagnosis, rename::outcome};
use crate::{
    Annotation, Orthologs, Reading, Route,
    annotation::{Gene, Identifier, Identity},
    table::names::are_row_numbers,
};

type Identify<'a> = &'a dyn Fn(&str) -> Reading<Identity>;

/// Where each of some identifiers is among some genes.
pub struct Located<'a> {
    ids: &'a [String],
    genes: &'a [String],
    found: Vec<Reading<(u32, Route)>>,
    translating: bool,
}

impl<'a> Located<'a> {
    /// Looks for each of `ids` among `genes` as it is written.
    pub fn as_written(ids: &'a [String], genes: &'a [String]) -> Self {
        let indices: FxHashMap<&str, u32> = genes.iter().map(String::as_str).zip(0..).collect();
        let find = |id: &String| {
            indices.get(id.as_str()).map_or(Reading::Unknown, |&index| Reading::One((index, Route::AsWritten)))
        };
        Self { ids, genes, found: ids.iter().map(find).collect(), translating: false }
    }

    /// Whether every identifier has been found.
    pub fn is_complete(&self) -> bool {
        !self.found.contains(&Reading::Unknown)
    }

    /// Looks for the rest by the gene that each stands for, and then in any letter case.
    ///
    /// The genes are human, or else those of a species that has these `orthologs`.
    pub fn translate(&mut self, annotation: &Annotation, orthologs: Option<&Orthologs>) {
        self.translating = true;
        if are_row_numbers(self.genes.iter().map(String::as_str)) {
            // Sets of row numbers lie within the rows. Entrez IDs would meet them only by chance.
            if 10 * self.indices().flatten().count() < 9 * self.ids.len() {
                self.found.fill(Reading::Unknown);
            }
            return;
        }
        let mut missing: Vec<usize> = (0..self.ids.len()).filter(|&at| self.found[at] == Reading::Unknown).collect();
        let mut rows: Vec<u32> = (0..).take(self.genes.len()).collect();
        if let Some(orthologs) = orthologs {
            let [of_row, of_id] = [self.genes, self.ids].map(|ids| orthologs.identifier(annotation, ids));
            self.by_gene(&mut missing, &mut rows, [&of_row, &of_id]);
        } else {
            let shared = self.ids.iter().zip(self.indices()).filter_map(|(id, index)| index.map(|_| id));
            if Agreement::of(shared, [self.ids, self.genes], annotation) != Agreement::Foreign {
                let [of_row, of_id] = [self.genes, self.ids].map(|ids| Identifier::new(annotation, ids));
                self.by_gene(&mut missing, &mut rows, [&|id| of_row.identify(id), &|id| of_id.identify(id)]);
            }
        }
        self.by_spelling(&missing, &rows);
    }

    /// Leaves in `missing` and `rows` only what the annotation does not know.
    fn by_gene(&mut self, missing: &mut Vec<usize>, rows: &mut Vec<u32>, [of_row, of_id]: [Identify; 2]) {
        let mut best: FxHashMap<Gene, (Route, u32)> = FxHashMap::with_capacity_and_hasher(rows.len(), <_>::default());
        rows.retain(|&row| {
            let Reading::One(Identity { gene, route }) = of_row(&self.genes[row as usize]) else {
                return true;
            };
            best.entry(gene).and_modify(|known| *known = (route, row).min(*known)).or_insert((route, row));
            route == Route::Alias
        });
        missing.retain(|&index| {
            let reading = of_id(&self.ids[index]);
            self.found[index] = match reading {
                Reading::One(Identity { gene, route }) => {
                    best.get(&gene).map_or(Reading::Unknown, |&(other, row)| Reading::One((row, route.max(other))))
                }
                Reading::Several => Reading::Several,
                Reading::Unknown => Reading::Unknown,
            };
            reading.one().is_none_or(|found| found.route == Route::Alias) && self.found[index] == Reading::Unknown
        });
    }

    /// Serves any species: letter case, and the version of an Ensembl ID.
    fn by_spelling(&mut self, missing: &[usize], rows: &[u32]) {
        let plain = |id: &str| {
            let accession = id.starts_with("ENS").then(|| id.split('.').next()).flatten();
            accession.unwrap_or(id).to_uppercase()
        };
        let mut spellings: FxHashMap<String, Reading<u32>> = FxHashMap::default();
        for &row in rows {
            let entry = spellings.entry(plain(&self.genes[row as usize]));
            entry.and_modify(|known| *known = Reading::Several).or_insert(Reading::One(row));
        }
        for &index in missing {
            let reading = spellings.get(&plain(&self.ids[index])).copied().unwrap_or(Reading::Unknown);
            self.found[index] = reading.map(|row| (row, Route::Spelling));
        }
    }

    /// Each identifier's index among the genes.
    pub fn indices(&self) -> impl Iterator<Item = Option<u32>> {
        self.found.iter().map(|found| Some(found.one()?.0))
    }

    /// Says how the sets' members, which are the identifiers, met the data, and lists those not found as written.
    ///
    /// It refuses if none was found, or so few among identifiers of another kind that they are accidents.
    pub fn report(&self, notes: &mut Notes) -> Result<Table> {
        let matched = self.indices().flatten().count();
        let possible = self.ids.len().min(self.genes.len());
        if 5 * matched < possible || matched == 0 {
            let diagnosis = Diagnosis::new(self.genes, self.ids, matched, self.translating);
            if matched == 0 || (diagnosis.kinds_differ && 50 * matched < possible) {
                return Err(diagnosis.error);
            }
            notes.warn(diagnosis.error.to_string());
        }
        let route = |index: usize| self.found[index].map(|(_, route)| route);
        let gene = |index: usize| Some(self.genes[self.found[index].one()?.0 as usize].as_str());
        let others: Vec<usize> =
            (0..self.ids.len()).filter(|&index| route(index) != Reading::One(Route::AsWritten)).collect();
        let translated = by_route(others.iter().filter_map(|&at| Some((route(at).one()?, &*self.ids[at], gene(at)?))));
        let absent = listed(others.iter().filter(|&&index| gene(index).is_none()).map(|&index| &self.ids[index]));
        notes.info(format!(
            "Found {} of the sets' {} in the data ({}){}.{}",
            grouped(matched),
            count(self.ids.len(), "gene"),
            percent(matched, self.ids.len()),
            if translated.is_empty() { translated } else { format!(", including {translated}") },
            if absent.is_empty() { absent } else { format!(" Not found: {absent}.") },
        ));
        Ok(Table::new("matching", "Members of the sets that are not in the data as written")
            .text("member", others.iter().map(|&index| &self.ids[index]))
            .optional_text("gene", others.iter().map(|&index| gene(index)))
            .text("how", others.iter().map(|&index| outcome(route(index), "not in the data"))))
    }
}
