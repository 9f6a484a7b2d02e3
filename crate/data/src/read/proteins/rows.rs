//! What is done with the proteins of any table: some are left out, zeros become missing, and each gets a name.

use ndarray::Array2;
use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed, percent},
};

use crate::{
    Expression, Scale, limits,
    read::ExpressionFile,
    table::{number::is_blank, tidy},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// From mass spectrometry. A zero means that the protein was not measured.
    Intensity,
    /// Olink's unit, which is logged.
    Npx,
}

/// Why a row is no protein of the samples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Excluded {
    Decoy,
    Contaminant,
    OnlyBySite,
    ControlAssay,
}

pub(super) struct Protein {
    /// Its first gene, or nothing.
    pub gene: String,
    /// Its accessions, separated by semicolons.
    accessions: String,
    /// The name that it has if not its gene's.
    pub own_name: String,
    pub excluded: Option<Excluded>,
    pub values: Vec<f64>,
}

/// The items of a cell such as `P04637; K7PPA8`, with `sp|P04637|P53_HUMAN` cut down to its accession.
fn items(cell: &str) -> impl Iterator<Item = &str> {
    let items = cell.split(';').map(str::trim).filter(|item| !is_blank(item));
    items.map(|item| {
        item.strip_prefix("sp|").or(item.strip_prefix("tr|")).and_then(|rest| rest.split('|').next()).unwrap_or(item)
    })
}

impl Protein {
    pub fn new(genes: &str, accessions: &str) -> Self {
        let first = |cell: &str| tidy(items(cell).next().unwrap_or("")).into_owned();
        let mut protein = Self {
            gene: first(genes),
            accessions: items(accessions).collect::<Vec<_>>().join(";"),
            own_name: first(accessions),
            excluded: None,
            values: Vec::new(),
        };
        protein.mark_by_prefix(accessions);
        protein
    }

    /// Excludes it if its first protein has the prefix of a decoy or a contaminant.
    pub fn mark_by_prefix(&mut self, proteins: &str) {
        let starts = |prefixes: &[&str]| {
            let first = items(proteins).next().unwrap_or("");
            prefixes.iter().any(|prefix| first.starts_with(prefix))
        };
        self.mark([starts(&["REV__", "rev_"]), starts(&["CON__", "contam_", "Cont_"]), false]);
    }

    /// Takes the table's flags: a decoy, a contaminant, and only identified by site.
    pub fn mark(&mut self, flags: [bool; 3]) {
        let reasons = [Excluded::Decoy, Excluded::Contaminant, Excluded::OnlyBySite];
        self.excluded =
            self.excluded.or(reasons.into_iter().zip(flags).find_map(|(reason, flag)| flag.then_some(reason)));
    }

    fn seen(&self) -> usize {
        self.values.iter().filter(|value| !value.is_nan()).count()
    }
}

pub(super) struct Proteins {
    measure: Measure,
    pub samples: Vec<String>,
    pub rows: Vec<Protein>,
}

impl Proteins {
    pub fn new(measure: Measure) -> Self {
        Self { measure, samples: Vec::new(), rows: Vec::new() }
    }

    pub fn push(&mut self, protein: Protein) -> Result<()> {
        self.rows.push(protein);
        // The values are held twice while they become a matrix.
        limits::DENSE_VALUES.check(2 * self.rows.len() as u64 * self.samples.len() as u64)?;
        limits::ROWS.check(self.rows.len() as u64)
    }

    pub fn finish(mut self, notes: &mut Notes) -> Result<ExpressionFile> {
        self.drop_excluded(notes);
        if self.measure == Measure::Intensity {
            self.drop_zeros(notes);
        }
        self.drop_rows(|row| row.seen() == 0, "with no value in any sample", notes);
        self.drop_rows(|row| row.gene.is_empty() && row.own_name.is_empty(), "with no gene and no accession", notes);
        if self.rows.is_empty() {
            return Err(Error::new(
                "No protein has a value in any sample.",
                "Check the export, or choose another measure.",
            ));
        }
        let (names, other_ids) = self.names(notes);
        let shape = (self.rows.len(), self.samples.len());
        let values: Vec<f64> = self.rows.into_iter().flat_map(|row| row.values).collect();
        let scale = if self.measure == Measure::Npx { Scale::Log } else { Scale::of_intensities(&values) };
        let values = Array2::from_shape_vec(shape, values).map_err(Error::internal)?;
        let expression = Expression { scale, ..Expression::new(names, self.samples, values) };
        Ok(ExpressionFile { has_proteins: true, ..ExpressionFile::new(expression, None, other_ids) })
    }

    fn drop_excluded(&mut self, notes: &mut Notes) {
        let reasons = [
            (Excluded::Decoy, "decoy", ""),
            (Excluded::Contaminant, "contaminant", ""),
            (Excluded::OnlyBySite, "protein", " only identified by site"),
            (Excluded::ControlAssay, "control assay", ""),
        ];
        let dropped = listed(reasons.into_iter().filter_map(|(reason, noun, rest)| {
            let rows = self.rows.iter().filter(|row| row.excluded == Some(reason)).count();
            (rows > 0).then(|| count(rows, noun) + rest)
        }));
        if !dropped.is_empty() {
            notes.info(format!("Left out {dropped}."));
        }
        self.rows.retain(|row| row.excluded.is_none());
    }

    fn drop_zeros(&mut self, notes: &mut Notes) {
        let values = self.rows.iter_mut().flat_map(|row| &mut row.values);
        let zeros = values.filter(|value| **value == 0.0).map(|value| *value = f64::NAN).count();
        if zeros > 0 {
            let share = percent(zeros, self.rows.len() * self.samples.len());
            notes.info(format!(
                "Took {} ({share} of the values) as missing: 0 means not quantified.",
                count(zeros, "zero")
            ));
        }
    }

    fn drop_rows(&mut self, is_dropped: fn(&Protein) -> bool, reason: &str, notes: &mut Notes) {
        let before = self.rows.len();
        self.rows.retain(|row| !is_dropped(row));
        if self.rows.len() < before {
            notes.info(format!("Left out {} {reason}.", count(before - self.rows.len(), "row")));
        }
    }

    /// Each row's name, and the accessions by which it may still find its gene.
    fn names(&self, notes: &mut Notes) -> (Vec<String>, Vec<String>) {
        let mut owners: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| !row.gene.is_empty()) {
            let owner = owners.entry(&row.gene).or_insert(index);
            if row.seen() > self.rows[*owner].seen() {
                *owner = index;
            }
        }
        let mut taken: FxHashSet<String> = owners.keys().map(|&gene| gene.to_owned()).collect();
        let mut shared = Vec::new();
        let mut name = |(index, row): (usize, &Protein)| {
            match owners.get(&*row.gene) {
                Some(&owner) if owner == index => return (row.gene.clone(), row.accessions.clone()),
                Some(_) => shared.push(row.gene.clone()),
                None => {}
            }
            let own = if row.own_name.is_empty() { &row.gene } else { &row.own_name };
            let name = if taken.insert(own.clone()) { own.clone() } else { format!("{own} [{}]", index + 1) };
            (name, if row.gene.is_empty() { row.accessions.clone() } else { String::new() })
        };
        let named = self.rows.iter().enumerate().map(&mut name).unzip();
        let unnamed = self.rows.iter().filter(|row| row.gene.is_empty()).count();
        if unnamed > 0 {
            notes.info(format!("Named {} with no gene by the first accession.", count(unnamed, "protein")));
        }
        if !shared.is_empty() {
            notes.info(format!(
                "Where rows share a gene, the one seen in most samples takes its name, and nothing is summed. The other \
                 rows ({}) keep their accessions and join no set: {}.",
                grouped(shared.len()),
                listed(&shared)
            ));
        }
        named
    }
}
