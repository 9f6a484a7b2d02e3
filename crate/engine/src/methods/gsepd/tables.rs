//! The tables of one comparison, and of several one below another.

use setwise_report::{Table, Values};

use super::comparison::Comparison;
use crate::{
    models::{
        differential::Call,
        lists::{Hit, Side},
    },
    plots::components::scores,
};

/// With `all_pairs`, every table starts with the columns `test` and `reference`.
pub(super) fn all(comparisons: &[Comparison], all_pairs: bool) -> Vec<Table> {
    let mut each = comparisons.iter().map(|comparison| {
        let [reference, test] = comparison.projected.levels();
        let label = move |table: Table| {
            let [test, reference] = [test, reference].map(|level| std::iter::repeat_n(level, table.rows()));
            let mut labelled = Table::new(&table.name, &table.title).text("test", test).text("reference", reference);
            labelled.columns.extend(table.columns);
            labelled
        };
        comparison.tables().map(move |table| if all_pairs { label(table) } else { table })
    });
    let mut tables: Vec<Table> = each.next().into_iter().flatten().collect();
    each.for_each(|more| tables.iter_mut().zip(more).for_each(|(table, more)| append(table, more)));
    tables
}

/// Adds the rows of a table with the same columns.
fn append(table: &mut Table, more: Table) {
    for (column, more) in table.columns.iter_mut().zip(more.columns) {
        match (&mut column.values, more.values) {
            (Values::Numbers(numbers), Values::Numbers(more)) => numbers.extend(more),
            (Values::Text(texts), Values::Text(more)) => texts.extend(more),
            _ => unreachable!("every comparison has the same columns"),
        }
    }
}

impl Comparison {
    fn tables(&self) -> impl Iterator<Item = Table> + use<> {
        let hits = || self.projected_hits.iter();
        let sets = self.projected.table(|table| {
            table
                .text("list", hits().map(|hit| hit.side.name()))
                .numbers("enrichment_p", hits().map(Hit::p))
                .numbers("enrichment_p_adjusted", hits().map(|hit| hit.p_adjusted))
        });
        let leading = [sets, self.goseq.table("enrichment"), self.genes(), self.members()];
        leading.into_iter().chain(self.projected.matrices()).chain([self.pca(), self.totals()])
    }

    fn genes(&self) -> Table {
        let (tested, projected) = (&self.tested, &self.projected);
        let column = |values: &[f64]| tested.order.iter().map(|&gene| values[gene]).collect::<Vec<f64>>();
        let means = tested.order.iter().map(|&gene| projected.groups.means(&projected.cohort.expression.row(gene)));
        let (in_reference, in_test): (Vec<f64>, Vec<f64>) = means.map(<(f64, f64)>::from).unzip();
        Table::new("genes", "Effect on each gene")
            .text("gene", tested.order.iter().map(|&gene| &tested.names[gene]))
            .numbers("mean", column(&tested.effects.mean))
            .numbers("effect", column(&tested.effects.effect))
            .numbers("se", column(&tested.effects.se))
            .numbers("p", column(&tested.effects.p))
            .numbers("p_adjusted", column(&tested.p_adjusted))
            .text("call", tested.order.iter().map(|&gene| tested.call(gene).name()))
            .numbers("mean_test", in_test)
            .numbers("mean_reference", in_reference)
    }

    fn members(&self) -> Table {
        let (enriched, tested) = (&self.goseq.enriched, &self.tested);
        let changed = |hit: &Hit| enriched.universe.shared(Side::All, hit.set).map(|gene| self.rows[gene]);
        let rows = self.reported.iter().flat_map(|hit| changed(hit).map(|gene| (enriched.name(hit), gene)));
        let (sets, genes): (Vec<&str>, Vec<usize>) = rows.unzip();
        Table::new("members", "The changed genes of each significant set")
            .text("set", sets)
            .text("gene", genes.iter().map(|&gene| &tested.names[gene]))
            .numbers("effect", genes.iter().map(|&gene| tested.effects.effect[gene]))
            .numbers("p_adjusted", genes.iter().map(|&gene| tested.p_adjusted[gene]))
            .text("call", genes.iter().map(|&gene| tested.call(gene).name()))
    }

    fn pca(&self) -> Table {
        let samples = &self.projected.cohort.sheet.samples;
        let column =
            |component| self.components.iter().flat_map(move |pca| scores(&pca.found, component, samples.len()));
        Table::new("pca", "The samples' principal components")
            .text("over", self.components.iter().flat_map(|pca| std::iter::repeat_n(pca.over, samples.len())))
            .text("sample", self.components.iter().flat_map(|_| samples))
            .numbers("pc1", column(0))
            .numbers("pc2", column(1))
    }

    fn totals(&self) -> Table {
        Table::new("summary", "The numbers of genes and sets")
            .counts("universe", [self.rows.len()])
            .counts("up", [self.called(Call::Up)])
            .counts("down", [self.called(Call::Down)])
            .counts("significant", [self.significant])
            .counts("projected", [self.projected_hits.len()])
    }
}
