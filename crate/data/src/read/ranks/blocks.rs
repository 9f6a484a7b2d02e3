//! Tables that hold several rankings, one below the other. They show by listing their genes again.

use rustc_hash::FxHashSet;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};

use crate::{
    Corrections, Setting,
    interner::Interner,
    table::{Frame, Kind, names::Names, number::is_blank, quoted},
};

pub(super) const CLUSTER: Names = Names("cluster contrast comparison group celltype");
/// What a column says of each gene's result. It divides one ranking, and tells no rankings apart.
const VERDICTS: Names = Names("up down ns yes no true false upregulated downregulated notsig ok notest");
const MOST_BLOCKS: usize = 500;

/// A division of a table's rows.
struct Blocks {
    /// What tells the blocks apart, for a message.
    title: String,
    /// Each block's name, in the order of the file.
    names: Vec<String>,
    /// Each row's block.
    of_row: Vec<u32>,
}

impl Blocks {
    fn new(title: String, labels: impl Iterator<Item = String>) -> Self {
        let mut names = Interner::default();
        let of_row = labels.map(|label| names.index(&label)).collect();
        Self { title, names: names.into_names(), of_row }
    }

    /// The rows by their cells in some columns.
    fn by_columns(frame: &Frame, columns: &[usize], joint: &str) -> Self {
        let label = |row: usize| {
            let cells = columns.iter().map(|&column| frame.body[row].cell(column));
            cells.filter(|cell| !is_blank(cell)).collect::<Vec<_>>().join(joint)
        };
        Self::new(listed(columns.iter().map(|&column| frame.title(column))), (0..frame.body.len()).map(label))
    }

    /// The rows in runs, each of which ends where the header comes again or, failing that, where a gene does.
    fn by_position(frame: &Frame, id: usize) -> Self {
        let has_headers = frame.body.iter().any(|row| row.cells == frame.header);
        let mut seen = FxHashSet::default();
        let mut number = 1;
        let labels = frame.body.iter().map(|row| {
            let gene = row.cell(id);
            if if has_headers { row.cells == frame.header } else { !is_blank(gene) && !seen.insert(gene) } {
                seen = FxHashSet::from_iter([gene]);
                number += 1;
            }
            format!("block {number}")
        });
        Self::new("block of rows".into(), labels)
    }

    fn is_even(&self) -> bool {
        let mut sizes = vec![0_usize; self.names.len()];
        self.of_row.iter().for_each(|&block| sizes[block as usize] += 1);
        let smallest = sizes.iter().copied().min().unwrap_or(0);
        smallest > 1 && sizes.iter().all(|&size| size <= 2 * smallest)
    }

    fn is_contiguous(&self) -> bool {
        self.of_row.is_sorted()
    }

    /// The share of the repeats in a column of genes that are in different blocks; 0 if few genes are repeated.
    fn explains(&self, frame: &Frame, id: usize) -> f64 {
        let rows = || frame.column(id).zip(&self.of_row).filter(|(gene, _)| !is_blank(gene));
        let genes = rows().map(|(gene, _)| gene).collect::<FxHashSet<_>>().len();
        let repeats = rows().count() - genes;
        if 20 * repeats <= genes {
            return 0.0;
        }
        (rows().collect::<FxHashSet<_>>().len() - genes) as f64 / repeats as f64
    }
}

/// The columns that could label blocks, those with a usual header first.
fn label_columns(frame: &Frame, id: usize) -> Vec<usize> {
    let is_label = |&column: &usize| {
        let cells: FxHashSet<&str> = frame.column(column).collect();
        let is_named = CLUSTER.has(&frame.header[column]);
        let is_measured = frame.kinds[column] == Kind::Numbers && cells.iter().any(|cell| cell.contains(['.', ',']));
        let is_verdict = cells.iter().filter(|cell| VERDICTS.has(cell)).count() * 2 > cells.len();
        let is_few = cells.len() <= MOST_BLOCKS.min(frame.body.len() / 2);
        cells.len() > 1 && !is_verdict && (is_named || (is_few && !is_measured))
    };
    let mut columns: Vec<usize> = (0..frame.width).filter(|&column| column != id).filter(is_label).collect();
    columns.sort_by_key(|&column| !CLUSTER.has(&frame.header[column]));
    columns.truncate(5);
    columns
}

/// The rankings of a table, if it has several or names its only one.
fn find(frame: &Frame, id: usize) -> Option<Blocks> {
    let [first, second] =
        ["sample1", "sample2"].map(|name| frame.find(Names(name)).filter(|&at| frame.kinds[at] == Kind::Text));
    if let Some((first, second)) = first.zip(second) {
        // Cuffdiff compares the second sample with the first.
        return Some(Blocks { title: "comparison".into(), ..Blocks::by_columns(frame, &[second, first], " vs ") });
    }
    let named = frame.find(CLUSTER).map(|column| Blocks::by_columns(frame, &[column], ""));
    let is_markers = |blocks: &Blocks| blocks.names.len() == 1 || blocks.title.eq_ignore_ascii_case("cluster");
    if 20 * frame.distinct(id) >= 19 * frame.body.len() {
        return named.filter(is_markers);
    }
    // Probes of one gene repeat its symbol within a ranking, but not their own names.
    let ids: Vec<usize> = frame.id_columns().into_iter().take(1).filter(|&first| first != id).chain([id]).collect();
    let explains = |blocks: &Blocks, share: f64| ids.iter().any(|&id| blocks.explains(frame, id) >= share);
    let labels = label_columns(frame, id);
    let singles = labels.iter().map(|&column| vec![column]);
    let pairs = (0..labels.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let pairs = pairs.map(|pair| pair.map(|index| labels[index]).to_vec());
    let is_plausible = |columns: &[usize], blocks: &Blocks| {
        blocks.is_contiguous() || blocks.is_even() || columns.iter().any(|&at| CLUSTER.has(&frame.header[at]))
    };
    let mut candidates = singles.chain(pairs).map(|columns| (Blocks::by_columns(frame, &columns, ", "), columns));
    let labelled = candidates.find(|(blocks, columns)| is_plausible(columns, blocks) && explains(blocks, 0.9));
    let is_label = frame.find(CLUSTER).is_some_and(|column| labels.contains(&column));
    let unlabelled = || {
        let blocks = Blocks::by_position(frame, id);
        let is_long = frame.body.len() >= 20 * blocks.names.len();
        (is_long && blocks.is_even() && explains(&blocks, 0.9)).then_some(blocks)
    };
    let named = named.filter(|blocks| is_markers(blocks) || (is_label && explains(blocks, 0.25)));
    labelled.map(|(blocks, _)| blocks).or(named).or_else(unlabelled)
}

/// The names of a table's rankings, if it has several.
pub fn comparisons(frame: &Frame, id: usize) -> Vec<String> {
    find(frame, id).map(|blocks| blocks.names).filter(|names| names.len() > 1).unwrap_or_default()
}

/// Keeps the rows of the ranking that the user chose, or else of the first.
pub(super) fn keep_one(frame: &mut Frame, id: usize, corrections: &Corrections, notes: &mut Notes) -> Result<()> {
    let choice = corrections.cluster.as_ref();
    let named = || frame.find(CLUSTER).filter(|_| choice.is_some()).map(|at| Blocks::by_columns(frame, &[at], ""));
    let Some(Blocks { title, names, of_row }) = find(frame, id).or_else(named) else { return Ok(()) };
    let first = names.iter().position(|name| !is_blank(name)).unwrap_or(0);
    let index = choice.map_or(Ok(first), |choice| {
        names.iter().position(|name| name == choice).ok_or_else(|| {
            let remedy = format!("Under {}, choose from {}.", Setting::Comparison, listed(&names));
            Error::new(format!("No row has {title} {}.", quoted(choice)), remedy)
        })
    })?;
    let Some(name) = names.get(index).filter(|name| !is_blank(name)) else { return Ok(()) };
    let mut blocks = of_row.iter();
    frame.body.retain(|row| blocks.next() == Some(&(index as u32)) && row.cells != frame.header);
    if names.len() == 1 {
        notes.info(format!("The table's {title} is {name}."));
        return Ok(());
    }
    let text = format!(
        "The table holds a ranking for each {title} ({}). Only {name} was used: {} of its {}.",
        listed(&names),
        grouped(frame.body.len()),
        count(of_row.len(), "row")
    );
    match choice {
        Some(_) => notes.info(text),
        None => notes.warn(format!("{text} Choose another under {}.", Setting::Comparison)),
    }
    Ok(())
}
