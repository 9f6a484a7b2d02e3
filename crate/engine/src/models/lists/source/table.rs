//! Each gene's effect and p-value, from a differential table or a ranking by signed p.

use rustc_hash::FxHashMap;
use setwise_data::{RankColumn, Ranks};
use setwise_report::{Error, Notes, Result, words::count};

use super::{Evidence, ListOptions, Row, Score};

impl ListOptions {
    pub(super) fn read_table(&self, ranks: &Ranks, notes: &mut Notes) -> Result<Evidence> {
        let (effect, p) = match (&ranks.score, &ranks.p) {
            (Some(score), _) if self.score == Score::SignedP => {
                (Some(score), score.values.iter().map(|score| libm::exp10(-score.abs())).collect())
            }
            (_, Some(p)) => (self.effect_column(ranks, p, notes)?, p.values.clone()),
            _ => {
                return Err(Error::new(
                    "This ranking has no unadjusted p-values by which to select genes.",
                    "Use gsea, which needs no threshold. If its scores are signed -log10 p, set score to \"signed_p\".",
                ));
            }
        };
        let usable: Vec<usize> = (0..p.len()).filter(|&row| !p[row].is_nan() && !ranks.genes[row].is_empty()).collect();
        let mut best: FxHashMap<&str, usize> = FxHashMap::default();
        for &row in &usable {
            if !(0.0..=1.0).contains(&p[row]) {
                let cause = format!("{} has the p-value {}, which is not from 0 to 1.", ranks.genes[row], p[row]);
                return Err(Error::new(cause, "Give the p-values themselves, not their logarithms."));
            }
            best.entry(&ranks.genes[row])
                .and_modify(|best| *best = if p[row] < p[*best] { row } else { *best })
                .or_insert(row);
        }
        if usable.len() < p.len() {
            notes.info(format!("Left out {} with no p-value or no name.", count(p.len() - usable.len(), "row")));
        }
        if best.len() < usable.len() {
            notes.info(format!(
                "Dropped {}: a repeated gene keeps its smallest p.",
                count(usable.len() - best.len(), "row")
            ));
        }
        let kept = usable.into_iter().filter(|&row| best[&*ranks.genes[row]] == row);
        let value = |column: Option<&RankColumn>, row: usize| column.map_or(f64::NAN, |column| column.values[row]);
        let read = |row: usize| Row {
            gene: ranks.genes[row].clone(),
            effect: value(effect, row),
            statistic: value(ranks.statistic.as_ref().or(effect), row),
            p: p[row],
        };
        let rows: Vec<Row> = kept.map(read).collect();
        let zeros = rows.iter().filter(|row| row.p == 0.0).count();
        if zeros > 0 {
            notes.info(format!(
                "A p-value of 0, in {}, is treated as smaller than any other, and passes any threshold.",
                count(zeros, "gene")
            ));
        }
        let effect_label = effect.map(|effect| effect.name.clone()).unwrap_or_default();
        Ok(Evidence { rows, effect_label, model: None, is_filtered: ranks.is_filtered(), detection: None })
    }

    /// The column that gives each gene's direction, with a note on the columns used.
    fn effect_column<'r>(&self, ranks: &'r Ranks, p: &RankColumn, notes: &mut Notes) -> Result<Option<&'r RankColumn>> {
        if ranks.effect.is_none() && self.selecting.min_effect > 0.0 {
            return Err(Error::new(
                "Genes are to be selected by the size of their effect, but the table has no column of fold changes.",
                "Add that column, or set the minimum effect to 0.",
            ));
        }
        let has_sign = |column: &&RankColumn| column.values.iter().any(|&value| value < 0.0);
        let effect = ranks.effect.as_ref().or(ranks.score.as_ref().or(ranks.statistic.as_ref()).filter(has_sign));
        let direction = effect
            .map_or("nothing gives their direction".into(), |effect| format!("{} gives their direction", effect.name));
        notes.info(format!("Genes are selected by the column {}, and {direction}.", p.name));
        if let Some(own) = &ranks.p_adjusted {
            notes.info(format!(
                "The table's own {} is ignored: p-values are adjusted again over the universe.",
                own.name
            ));
        }
        Ok(effect)
    }
}
