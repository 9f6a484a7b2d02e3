//! What the replicates of a test on cells are: the subjects' pools of cells (pseudobulk).

use std::rc::Rc;

use ndarray::{Array2, Axis};
use rustc_hash::FxHashMap;
use setwise_data::{Columns, Expression, SampleSheet, Scale, SheetColumn};
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, grouped, listed},
};

use super::{Cells, blocks::CellValues, selected, sums};
use crate::{
    recipe::steps::Step,
    run::cache::Hashed,
    run::job::Job,
    study::{
        cohort::{Cohort, sheet_column},
        design::{DesignSpec, Pooling, pool_subjects},
        inputs::Study,
    },
};

/// A pool of fewer cells is dropped, unless the design says otherwise.
const MIN_CELLS: usize = 10;
/// The most sums that are kept to serve several comparisons from one reading of the file.
const MOST_KEPT_SUMS: usize = 50_000_000;

/// The independent units of a design.
pub(crate) enum Replicates {
    Pools(Box<Pools>),
    /// The matrix's own columns: samples, or cells if the user insists.
    Columns,
    /// There are none, for this reason.
    Lacking(String),
}

/// The pools that have enough cells.
pub(crate) struct Pools {
    /// The pool of each of the matrix's cells.
    of_cell: Vec<Option<usize>>,
    sizes: Vec<usize>,
    sheet: Rc<SampleSheet>,
    spec: DesignSpec,
    settled: DesignSpec,
    /// The columns by which cells were pooled.
    columns: Vec<String>,
}

/// The replicates among `cells`, if their design has a variable.
pub(crate) fn replicates(job: &mut Job<'_>, cells: &Cells) -> Result<Option<Replicates>> {
    let Some(spec) = cells.names.spec.as_ref().filter(|_| cells.names.has_variable()) else { return Ok(None) };
    if cells.names.columns == Columns::Samples {
        return Ok(Some(Replicates::Columns));
    } else if spec.subject.as_deref() == Some("none") {
        job.notes.warn(
            "Each cell was tested as if it were a replicate, as the design asks. Cells of one subject are not \
             independent, so the p-values are far too small and say nothing about other subjects.",
        );
        return Ok(Some(Replicates::Columns));
    }
    let of_selected = cells.names.select(&[], &cells.selected);
    let Some(subject) = find_subject(&of_selected)? else {
        return Ok(Some(Replicates::Lacking("No column identifies the donors or samples of these cells.".into())));
    };
    let subjects = &sheet_column(&cells.names.sheet, &subject)?.values;
    let known: Vec<usize> = cells.selected.iter().copied().filter(|&cell| subjects[cell].is_some()).collect();
    let of_known = if known.len() == cells.selected.len() { of_selected } else { cells.names.select(&[], &known) };
    let asked = Some(DesignSpec { subject: Some(subject.clone()), ..spec.clone() });
    let Cohort { sheet, settled, .. } = Cohort { spec: asked, ..of_known }.settle(true, &mut job.notes)?;
    let settled = settled.unwrap_or_default();
    let pooling = Pooling::new(&sheet, &settled, &subject, &mut Notes::default())?;
    if !pooling.has_replicates && job.tests_variable {
        return Ok(Some(Replicates::Lacking(format!("Each group has just one {subject}."))));
    }

    let min_cells = spec.min_cells.unwrap_or(MIN_CELLS);
    let names = &pooling.sheet.samples;
    let sizes: Vec<usize> = pooling.members.iter().map(Vec::len).collect();
    let (used, dropped): (Vec<usize>, Vec<usize>) = (0..sizes.len()).partition(|&pool| sizes[pool] >= min_cells);
    let table = Table::new("pools", "The cells in each pool").text("sample", names).counts("cells", sizes.clone());
    job.input_table(table.counts("used", sizes.iter().map(|&size| usize::from(size >= min_cells))));
    job.notes.info(format!("Cells are not replicates, so they were pooled by {}.", listed(&pooling.columns)));
    let unfitted = cells.selected.len() - sizes.iter().sum::<usize>();
    if unfitted > 0 {
        job.notes.info(format!(
            "Left out {} of other groups, or lacking a value that the design uses.",
            count(unfitted, "cell")
        ));
    }
    if used.is_empty() {
        return Err(Error::new(
            format!(
                "No pool has {} or more: the largest has {}.",
                count(min_cells, "cell"),
                grouped(sizes.into_iter().max().unwrap_or(0))
            ),
            "Join rare cell types, check the design's subject, or lower min_cells.",
        ));
    } else if !dropped.is_empty() {
        let names = listed(dropped.iter().map(|&pool| &names[pool]));
        job.notes.info(format!(
            "Dropped {} of fewer than {}: {names}.",
            count(dropped.len(), "pool"),
            count(min_cells, "cell")
        ));
    }
    let mut of_cell = vec![None; cells.names.sheet.samples.len()];
    for (index, &pool) in used.iter().enumerate() {
        pooling.members[pool].iter().for_each(|&cell| of_cell[known[cell]] = Some(index));
    }
    Ok(Some(Replicates::Pools(Box::new(Pools {
        of_cell,
        sizes: used.iter().map(|&pool| sizes[pool]).collect(),
        sheet: Rc::new(pooling.sheet.select(&used)),
        spec: DesignSpec {
            subject: Some(subject).filter(|_| job.tests_variable),
            ..pooling.fitting(settled.clone(), &mut job.notes)
        },
        settled,
        columns: pooling.columns,
    }))))
}

/// A sentence for the methods paragraph.
pub(crate) fn describe(subject: &str, min_cells: Option<usize>) -> String {
    format!(
        " Each {subject} counted as one replicate: the cells of one {subject} in the same group were pooled (pseudobulk), \
         and pools of fewer than {} were left out.",
        count(min_cells.unwrap_or(MIN_CELLS), "cell")
    )
}

/// The column of subjects that the design names or finds. Only if no name says donor or the like will that of samples do.
fn find_subject(cells: &Cohort) -> Result<Option<String>> {
    let spec = cells.clone().settle(true, &mut Notes::default())?.settled.unwrap_or_default();
    if let Some(subject) = spec.subject.clone().filter(|name| name != "auto") {
        return Ok(Some(subject));
    }
    let is_free = |column: &&SheetColumn| {
        !spec.variable.iter().chain(&spec.covariates).any(|used| used.eq_ignore_ascii_case(&column.name))
    };
    let free = || cells.sheet.columns.iter().filter(is_free);
    let names_samples = |column: &&SheetColumn| {
        let name = column.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        ["sample", "sampleid", "samplename", "origident"].contains(&name.as_str())
    };
    let has_subjects = free().any(|column| column.names_subjects() && column.values.iter().any(Option::is_some));
    let sized =
        free().filter(|column| !has_subjects && names_samples(column)).map(|column| (column.levels().len(), column));
    // Seurat's orig.ident often names only the groups.
    let best = sized
        .filter(|(samples, _)| (2..cells.sheet.samples.len()).contains(samples))
        .min_by_key(|&(samples, _)| (samples == 2, samples));
    // As in the formula ~ donor + condition.
    let covariate =
        || spec.covariates.iter().filter_map(|name| cells.sheet.column(name)).find(|it| it.names_subjects());
    Ok(best.map(|(_, column)| column).or_else(covariate).map(|column| column.name.clone()))
}

impl Pools {
    /// Each pool's mean of every row of `values`, whose columns are those of `cells`, with the design to fit.
    pub fn means(&self, values: &Expression, cells: &Cohort, notes: &mut Notes) -> Result<Cohort> {
        let sums = sums::of_rows(values, &self.of_cell, self.sizes.len());
        pool_subjects(self.cohort(sums, &values.genes, Scale::Log, cells), notes)
    }

    /// From pools by genes. Counts stay sums, and other values become means.
    fn cohort(&self, mut sums: Array2<f64>, genes: &[String], scale: Scale, cells: &Cohort) -> Cohort {
        if scale != Scale::Counts {
            sums.axis_iter_mut(Axis(0)).zip(&self.sizes).for_each(|(mut sums, &size)| sums /= size as f64);
        }
        let expression = Expression::new(genes.to_vec(), self.sheet.samples.clone(), sums.reversed_axes());
        Cohort {
            has_proteins: false,
            expression: Rc::new(Expression { scale, ..expression }),
            sheet: Rc::clone(&self.sheet),
            colours: Rc::clone(&cells.colours),
            spec: Some(self.spec.clone()),
            settled: Some(self.settled.clone()),
            steps: Rc::default(),
            columns: Columns::Samples,
            provenance: Rc::default(),
            key: format!(
                "pools {:x} of {}",
                crate::run::cache::digest(&(&self.of_cell, format!("{:?}", self.sheet))),
                cells.key
            ),
        }
    }

    /// Pools by genes.
    ///
    /// Comparisons differ only in the `selecting` columns. So a file is summed once, over the groups of cells that agree
    /// in those columns too, and each comparison adds up its own groups.
    async fn sums(&self, job: &mut Job<'_>, cells: &Cells, selecting: Vec<&str>) -> Result<Array2<f64>> {
        let mut columns: Vec<&str> = self.columns.iter().map(String::as_str).chain(selecting).collect();
        columns.sort_unstable();
        columns.dedup();
        let (group_of, groups) = group(&cells.names.sheet, &columns)?;
        let mut pool_of = vec![None; groups];
        let mut cells_agree = (group_of.iter().flatten().zip(&self.of_cell))
            .map(|(&group, &pool)| *pool_of[group].get_or_insert(pool) == pool);
        let genes = cells.names.expression.genes.len();
        if !cells_agree.all(|agrees| agrees) || groups * genes > MOST_KEPT_SUMS {
            return sums::of_cells(job, cells, &self.of_cell, self.sizes.len()).await;
        }
        let inputs = (cells, Hashed(&group_of), groups);
        let of_groups = job.computed("sums of cells", inputs, async |job, (cells, Hashed(group_of), groups)| {
            sums::of_cells(job, cells, group_of, groups).await
        });
        let of_groups = of_groups.await?;
        let mut sums = Array2::zeros((self.sizes.len(), genes));
        for (own, pool) in of_groups.rows().into_iter().zip(pool_of) {
            pool.flatten().inspect(|&pool| sums.row_mut(pool).scaled_add(1.0, &own));
        }
        Ok(sums)
    }
}

/// A group for each cell, which it shares with those that agree in `columns`, and the number of groups.
fn group(sheet: &SampleSheet, columns: &[&str]) -> Result<(Vec<Option<usize>>, usize)> {
    let mut group_of = vec![0; sheet.samples.len()];
    let mut groups = 1;
    for name in columns {
        let mut finer = FxHashMap::default();
        let values = &sheet_column(sheet, name)?.values;
        for (cell, group) in group_of.iter_mut().enumerate() {
            let next = finer.len();
            *group = *finer.entry((*group, values.code(cell))).or_insert(next);
        }
        groups = finer.len();
    }
    Ok((group_of.into_iter().map(Some).collect(), groups))
}

impl Job<'_> {
    /// The study's cells under the file's names of the genes.
    async fn raw_cells(&mut self, study: &Study, steps: &[Step]) -> Result<Cells> {
        let names = self.raw_cohort(&Study { is_outline: true, ..study.clone() }).await?;
        let values = match self.metadata(study).await?.0.stored.clone() {
            Some(stored) => CellValues::InFile {
                file: study.expression.names()[0].clone(),
                rows: Rc::new(stored.rows.clone()),
                stored,
            },
            None => CellValues::InMemory(Rc::clone(&names.expression)),
        };
        Ok(Cells { selected: selected(&names.sheet, steps)?, names, values, embedding: None })
    }

    /// Whether the recipe compares cells that have no replicates.
    pub async fn lacks_replicates(&self) -> Result<bool> {
        let job = &mut self.fork();
        if job.metadata(&self.study()).await?.0.columns == Columns::Samples {
            return Ok(false);
        }
        let cells = job.raw_cells(&self.study(), &self.recipe.prepare).await?;
        Ok(matches!(replicates(job, &cells), Ok(Some(Replicates::Lacking(_)))))
    }

    /// The pools of the cells that `steps` select, if the study's design calls for them. It refuses if there can be none.
    pub async fn pooled_cells(&mut self, study: &Study, steps: &[Step]) -> Result<Option<Cohort>> {
        let cells = self.raw_cells(study, steps).await?;
        let pools = match replicates(self, &cells)? {
            Some(Replicates::Pools(pools)) => pools,
            Some(Replicates::Lacking(reason)) if self.tests_variable => {
                return Err(Error::new(
                    format!("{reason} Cells are not replicates, so there is nothing to test."),
                    "Name the column of donors as the design's subject, or describe these cells with ucell.",
                ));
            }
            _ => return Ok(None),
        };
        let selections = || steps.iter().filter(|step| step.as_selection().is_some());
        let selecting = selections().filter_map(|step| step.as_selection()?.column()).collect();
        let sums = pools.sums(self, &cells, selecting).await?;
        let matrix = &cells.names.expression;
        if matrix.scale != Scale::Counts {
            self.notes
                .info("The values are not counts, so each pool has their means. Counts would give a better test.");
        }
        let cohort = pools.cohort(sums, &matrix.genes, matrix.scale, &cells.names);
        Ok(Some(Cohort { steps: Rc::new(selections().cloned().collect()), ..cohort }))
    }
}
