//! The controls of a file's card, under the labels that the page shows and that messages use.

use std::fmt;

/// Something that a user can set for a file. In a message it prints as its label, in quotation marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// [`crate::Corrections::id_column`].
    IdColumn,
    /// [`crate::Corrections::value_column`].
    ValueColumn,
    /// [`crate::Corrections::sample_columns`].
    SampleColumns,
    /// [`crate::Corrections::orientation`].
    Orientation,
    /// [`crate::Corrections::worksheet`].
    Worksheet,
    /// [`crate::Corrections::object`].
    Object,
    /// [`crate::Corrections::layer`].
    Layer,
    /// [`crate::Corrections::columns`].
    Columns,
    /// [`crate::Corrections::decimal`].
    Decimal,
    /// [`crate::Corrections::cluster`].
    Comparison,
    /// [`crate::Corrections::sample_names`].
    SampleNames,
    /// [`crate::Corrections::scale`].
    Scale,
    /// [`crate::Corrections::aspect`].
    Aspect,
    /// [`crate::Corrections::without_evidence`].
    Evidence,
    /// The species of a recipe.
    Species,
    /// The role [`crate::Role::Chip`].
    ProbeMap,
    /// The role [`crate::Role::Ranks`].
    Ranking,
}

impl Setting {
    const ALL: [Self; 17] = [
        Self::IdColumn,
        Self::ValueColumn,
        Self::SampleColumns,
        Self::Orientation,
        Self::Worksheet,
        Self::Object,
        Self::Layer,
        Self::Columns,
        Self::Decimal,
        Self::Comparison,
        Self::SampleNames,
        Self::Scale,
        Self::Aspect,
        Self::Evidence,
        Self::Species,
        Self::ProbeMap,
        Self::Ranking,
    ];

    /// Its label on the page.
    pub const fn label(self) -> &'static str {
        match self {
            Self::IdColumn => "Identifier column",
            Self::ValueColumn => "Value column",
            Self::SampleColumns => "Sample columns",
            Self::Orientation => "Samples are in",
            Self::Worksheet => "Worksheet",
            Self::Object => "Object",
            Self::Layer => "Matrix",
            Self::Columns => "Columns are",
            Self::Decimal => "Decimal mark",
            Self::Comparison => "Cluster or contrast",
            Self::SampleNames => "Pair samples by hand",
            Self::Scale => "Scale",
            Self::Aspect => "GO aspect",
            Self::Evidence => "Leave out evidence",
            Self::Species => "Species",
            Self::ProbeMap => "Probe map",
            Self::Ranking => "Ranked genes",
        }
    }

    /// Where a recipe holds it.
    fn field(self) -> &'static str {
        match self {
            Self::IdColumn => "files.FILE.id_column",
            Self::ValueColumn => "files.FILE.value_column",
            Self::SampleColumns => "files.FILE.sample_columns",
            Self::Orientation => "files.FILE.orientation",
            Self::Worksheet => "files.FILE.worksheet",
            Self::Object => "files.FILE.object",
            Self::Layer => "files.FILE.layer",
            Self::Columns => "files.FILE.columns",
            Self::Decimal => "files.FILE.decimal",
            Self::Comparison => "files.FILE.cluster",
            Self::SampleNames => "files.FILE.sample_names",
            Self::Scale => "files.FILE.scale",
            Self::Aspect => "files.FILE.aspect",
            Self::Evidence => "files.FILE.without_evidence",
            Self::Species => "species",
            Self::ProbeMap => "inputs.chip",
            Self::Ranking => "inputs.ranks",
        }
    }

    /// For those who write recipes by hand: the field of each setting that `message` names, each after a space.
    pub fn recipe_hints(message: &str) -> String {
        let named = Self::ALL.into_iter().filter(|setting| message.contains(&setting.to_string()));
        named.map(|setting| format!(" In a recipe, {setting} is {}.", setting.field())).collect()
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_label_in_quotation_marks_gets_a_hint() {
        let hints = Setting::recipe_hints(&format!("Worksheet 2 was read. Set {}.", Setting::Decimal));
        assert_eq!(hints, " In a recipe, \"Decimal mark\" is files.FILE.decimal.");
    }
}
