//! What the columns of a table say about its role.

use rustc_hash::FxHashSet;

use crate::{
    Corrections, Role,
    read::{self, SetLayout},
    source::base_name,
    table::{
        Frame, Kind, line_ends, mostly,
        names::{self, Names},
        number::is_blank,
    },
    text::Text,
};

/// More rows than this are genes or cells, unless something says that they are samples.
const MOST_SAMPLES: usize = 2_000;
/// Fewer rows than this are samples, unless something says that they are genes.
const FEWEST_GENES: usize = 50;

/// Headers that could not head a column of samples, as `ID` or `Name` could.
const GENE_IDS: Names = Names(
    "geneid geneids genestableid ensembl ensemblid ensemblgeneid entrez entrezid entrezgeneid transcriptid targetid trackingid probe \
     probeid probesetid idref yorf proteinids majorityproteinids proteingroup",
);

/// Whether its rows or its columns are plainly genes, so that it is no sample sheet.
pub(super) fn is_about_genes(head: &Text, frame: &Frame) -> bool {
    let evidence = Evidence::new(head, frame);
    // Nothing else has so many rows of nothing but numbers, whatever their names.
    let is_long = line_ends(head.text.as_bytes()) as usize > MOST_SAMPLES && evidence.numeric.len() + 1 == frame.width;
    let has_genes_down = is_long || (frame.body.len() >= FEWEST_GENES && evidence.has_genes());
    (has_genes_down && !evidence.has_sample_column()) || evidence.has_genes_across()
}

/// What a column of text holds.
#[derive(Default)]
struct Column {
    filled: usize,
    distinct: usize,
    /// How many of the distinct values are surely genes.
    genes: usize,
}

impl Column {
    fn of(frame: &Frame, column: usize) -> Self {
        if frame.kinds[column] != Kind::Text && column > 0 {
            return Self::default();
        }
        let cells = || frame.column(column).filter(|cell| !is_blank(cell));
        let distinct: FxHashSet<&str> = cells().collect();
        let genes = distinct.iter().filter(|cell| names::is_evident_gene(cell)).count();
        Self { filled: cells().count(), distinct: distinct.len(), genes }
    }

    /// Whether it names things, where a column of groups repeats a few labels.
    fn is_varied(&self) -> bool {
        2 * self.distinct > self.filled || self.distinct >= 30
    }

    /// A treatment or a knockout may be named after a gene, so a few genes among repeated labels do not count.
    fn holds_genes(&self) -> bool {
        self.is_varied() && 50 * self.genes > self.distinct && self.genes >= self.distinct.min(3)
    }
}

pub(super) struct Evidence<'a> {
    head: &'a Text,
    frame: &'a Frame,
    /// The file's name in lower case.
    name: String,
    /// The header, or the row that may be one: words above words do not show it.
    titles: &'a [String],
    columns: Vec<Column>,
    /// The columns of numbers, other than identifiers.
    numeric: Vec<usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(head: &'a Text, frame: &'a Frame) -> Self {
        let first_row = frame.body.first().filter(|_| frame.header_line.is_none());
        let id = frame.id_columns().first().copied().unwrap_or(0);
        let is_value = |&column: &usize| {
            let is_row_number = column == 0 && names::are_row_numbers(frame.column(0));
            column != id && !is_row_number && !GENE_IDS.has(&frame.header[column])
        };
        Self {
            head,
            frame,
            name: base_name(head.source.name()).to_lowercase(),
            titles: first_row.map_or(&frame.header, |row| &row.cells),
            columns: (0..frame.width).map(|column| Column::of(frame, column)).collect(),
            numeric: frame.numeric_columns().filter(is_value).collect(),
        }
    }

    pub fn role(&self, corrections: &Corrections) -> Role {
        let frame = self.frame;
        let numeric = &self.numeric[..];
        let list = if self.is_named(&["universe", "background"]) { Role::Universe } else { Role::Genes };
        let layout = || SetLayout::recognise(self.head, corrections);
        if self.has_weights() && matches!(layout(), Ok(SetLayout::Pairs | SetLayout::Signature | SetLayout::Trrust)) {
            Role::Sets
        } else if self.is_differential() && (self.has_genes() || !self.has_sample_column()) {
            Role::Ranks
        } else if frame.width <= 1 || (read::is_numbered(frame) && (self.has_genes() || frame.header[1] == "x")) {
            list
        } else if self.is_sheet() {
            Role::Samples
        } else if frame.width <= 3 && self.has(read::BAND) && self.has_genes() {
            Role::Cytobands
        } else if matches!(numeric, &[column] if read::LENGTH.has(&frame.header[column])) {
            Role::Lengths
        } else if self.is_map() {
            Role::Chip
        } else if self.has_genes()
            && self.has_labels()
            && numeric.len() <= 2
            && matches!(layout(), Ok(SetLayout::Pairs))
        {
            Role::Sets
        } else if numeric.is_empty() {
            self.role_of_words(list)
        } else if let &[column] = numeric {
            self.role_of_one_number(column, list)
        } else {
            Role::Expression
        }
    }

    fn has(&self, names: Names) -> bool {
        self.titles.iter().any(|title| names.has(title))
    }

    /// Whether its rows could be those of a signature or of regulons. A table of results may have a direction too.
    fn has_weights(&self) -> bool {
        let is_trrust = self.frame.width > 2 && mostly(self.frame.column(2), |cell| read::mode(cell).is_some());
        let is_signed = (self.has(read::WEIGHT) || self.has(read::DIRECTION)) && !self.is_differential();
        (is_trrust || is_signed || self.has(Names("weight mor signature set")))
            && self.has_genes()
            && !self.has_sample_column()
    }

    fn is_named(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.name.contains(word))
    }

    /// Whether some column names genes, by its cells or, as for other species, by its header.
    fn has_genes(&self) -> bool {
        let is_headed = |title: &String| names::SYMBOL.has(title) || GENE_IDS.has(title);
        let mut titled = self.columns.iter().zip(self.titles);
        self.columns.iter().any(Column::holds_genes)
            || titled.any(|(column, title)| is_headed(title) && column.is_varied())
    }

    /// Whether something beside the genes could name sets. Counts and scores repeat too, so numbers need a header.
    fn has_labels(&self) -> bool {
        let is_label = |column: usize| self.frame.kinds[column] == Kind::Text && !self.columns[column].holds_genes();
        let texts = self.frame.kinds.iter().filter(|&&kind| kind == Kind::Text).count();
        texts > 1 || (0..self.frame.width).any(is_label) && self.numeric.is_empty() || self.has(Names("cluster module"))
    }

    fn has_genes_across(&self) -> bool {
        let genes = self.titles.iter().filter(|title| names::is_evident_gene(title)).count();
        genes >= 3 && 50 * genes >= self.titles.len()
    }

    /// Whether a column is headed as one of samples and names each about once, or the rows are named by cell barcodes.
    fn has_sample_column(&self) -> bool {
        let is_barcode = |name: &str| name.split(|letter| !"ACGT".contains(letter)).any(|bases| bases.len() >= 12);
        if self.frame.width > 0 && !self.has_genes() && mostly(self.frame.column(0), is_barcode) {
            return true;
        }
        let names_samples = |column: &Column| 2 * column.distinct > column.filled && !column.holds_genes();
        self.columns.iter().zip(self.titles).any(|(column, title)| names::SAMPLE.has(title) && names_samples(column))
    }

    /// One p-value among many columns of numbers is not enough: MaxQuant gives each protein a q-value.
    fn is_differential(&self) -> bool {
        let is_probability = |&column: &usize| {
            let values = || self.frame.column(column).filter_map(|cell| cell.parse::<f64>().ok());
            values().all(|value| (0.0..=1.0).contains(&value)) && values().any(|value| value.fract() != 0.0)
        };
        if self.frame.header_line.is_none() && self.numeric.len() > 2 {
            return self.numeric.iter().any(is_probability);
        }
        let [p, adjusted] = [read::P, read::P_ADJUSTED].map(|names| self.has(names));
        let has_values = self.frame.kinds.iter().any(|&kind| kind != Kind::Text);
        let is_only_test = (p || adjusted) && self.numeric.len() <= 4 && self.numeric.iter().any(is_probability);
        has_values
            && (self.has_effects()
                || (p && adjusted)
                || is_only_test
                || read::RankColumns::are_differential(self.titles))
    }

    /// Whether a header names an effect or a test statistic.
    pub fn has_effects(&self) -> bool {
        // Perseus and Scanpy bury the meaning of a column in a longer header.
        let mentions = |word: &str| self.titles.iter().any(|title| names::key(title).contains(word));
        self.has(read::EFFECT)
            || (mentions("pvalue") && mentions("statistic"))
            || (mentions("names") && mentions("scores"))
    }

    fn is_sheet(&self) -> bool {
        let texts = self.frame.kinds.iter().filter(|&&kind| kind == Kind::Text).count();
        let rows = self.frame.body.len();
        if self.has_genes_across() || self.numeric.len() >= 10 * texts.max(1) {
            return false;
        }
        if self.has_sample_column() && (texts > 1 || rows < MOST_SAMPLES) {
            return true;
        }
        let is_named = self.is_named(&["sample", "pheno", "meta", "clinical", "design", "coldata"]);
        let is_small = self.frame.header_line.is_some() && rows < FEWEST_GENES && self.numeric.len() <= 5;
        !self.numeric.is_empty() && !self.has_genes() && (is_small || (rows < MOST_SAMPLES && (texts > 1 || is_named)))
    }

    /// Probes or transcripts, with their genes beside them.
    fn is_map(&self) -> bool {
        let is_part = |id: &str| {
            let is_transcript =
                id.starts_with("ENS") && id.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with('T');
            is_transcript || id.ends_with("_at") || ["NM_", "NR_", "ILMN_"].iter().any(|start| id.starts_with(start))
        };
        let has_parts =
            |column: usize| self.frame.kinds[column] == Kind::Text && mostly(self.frame.column(column), is_part);
        let parts = (0..self.frame.width).filter(|&column| has_parts(column)).count();
        let with_genes = self.columns.iter().filter(|column| column.genes > 0).count();
        self.numeric.iter().all(|&column| names::names_genes(&self.frame.header[column]))
            && ((self.has(read::PROBE) && self.has(names::SYMBOL))
                || (self.frame.width <= 4 && parts == 1 && with_genes > 1))
    }

    fn role_of_words(&self, list: Role) -> Role {
        let frame = self.frame;
        let has_tabs = self.head.text.contains('\t');
        let is_pasted = !has_tabs && frame.body.len() <= 3;
        let in_all = self.columns.iter().map(|column| column.genes).sum::<usize>();
        let is_ragged = frame.body.iter().any(|row| row.cells.len() > frame.width + 1);
        let has_genes = self.has_genes() || self.has_genes_across() || (is_pasted && in_all >= 3);
        if !has_genes && !is_ragged {
            Role::Samples
        } else if is_pasted
            || self.has(names::SYMBOL)
            || (frame.width == 2 && frame.column(0).all(|id| id.starts_with("ENS")))
        {
            list
        } else {
            Role::Sets
        }
    }

    /// Counts are whole and not negative. Unlike ranks and scores, they do not come in order.
    fn role_of_one_number(&self, column: usize, list: Role) -> Role {
        const WEIGHT: Names = Names("weight weights coefficient coef direction sign");
        let cells = || self.frame.column(column);
        let counts: Vec<u64> = cells().filter_map(|cell| cell.parse().ok()).collect();
        let are_whole = cells().all(|cell| !cell.starts_with('-')) && 2 * counts.len() > self.frame.body.len();
        let is_ordered = counts.is_sorted() || counts.iter().rev().is_sorted();
        let are_ranks = counts.first() != counts.last() && is_ordered && counts.len() > FEWEST_GENES;
        if WEIGHT.has(&self.frame.header[column]) {
            list
        } else if are_whole && !are_ranks {
            Role::Expression
        } else {
            Role::Ranks
        }
    }
}
