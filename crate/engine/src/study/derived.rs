//! Columns of the sheet that are made from results. Each remembers its source, since a test of it there is circular.

use rustc_hash::FxHashMap;
use setwise_data::Columns;
use setwise_report::NewColumn;

use crate::{
    recipe::{Derivation, Files, Recipe},
    study::cohort::Cohort,
};

/// Where a cohort's columns come from.
#[derive(Default)]
pub(crate) struct Provenance {
    /// The files of the matrix; none if the columns are pools of cells.
    pub files: Files,
    /// If the columns are pools of samples: each pooled sample, with its pool.
    pub pools: Option<Vec<(String, String)>>,
}

impl Cohort {
    /// Whether its columns stand for rows of the user's sheet.
    pub fn can_add_columns(&self) -> bool {
        !self.provenance.files.is_empty() && self.columns == Columns::Samples
    }

    /// `values`, one for each column, as a column of the user's sheet. The samples of a pool share its value.
    pub fn new_column(
        &self,
        name: String,
        origin: String,
        values: impl Iterator<Item = Option<String>>,
    ) -> Option<NewColumn> {
        let Provenance { files, pools } = &*self.provenance;
        if !self.can_add_columns() {
            return None;
        }
        let mut values: Vec<(String, Option<String>)> = self.sheet.samples.iter().cloned().zip(values).collect();
        if let Some(pools) = pools {
            let of_pool: FxHashMap<String, Option<String>> = values.into_iter().collect();
            values =
                pools.iter().map(|(sample, pool)| (sample.clone(), of_pool.get(pool).cloned().flatten())).collect();
        }
        let derivation = serde_json::to_string(&Derivation { origin, expression: files.clone() }).ok()?;
        Some(NewColumn { name, values, derivation })
    }
}

/// The column that the recipe's design tests and its origin, if it was made from the recipe's own matrix.
pub(crate) fn circular(recipe: &Recipe) -> Option<(String, String)> {
    let design = recipe.design.as_ref().filter(|_| recipe.inputs.ranks.is_empty())?;
    let base_name = |path: &String| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let own: Vec<String> = recipe.inputs.expression.names().iter().map(base_name).collect();
    let is_circular = |(name, derivation): &(&String, &Derivation)| {
        let mut tested = design.variable.iter().chain(design.differs_by.iter().map(|other| &other.column));
        let sources = derivation.expression.names();
        tested.any(|column| column.trim().to_lowercase() == name.to_lowercase())
            && (sources.is_empty() || sources.iter().any(|source| own.contains(&base_name(source))))
    };
    let (name, derivation) = recipe.derived.iter().find(is_circular).filter(|_| !own.is_empty())?;
    Some((name.clone(), derivation.origin.clone()))
}
