//! The words for a table's columns: a heading, and a line of help.

use serde::Deserialize;

/// Lines of four fields with tabs between: table, column, heading and help. The first line that fits a column counts.
/// A name that ends in `*` fits any that starts so, and `*` in a heading stands for the rest of the column's name.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Glossary(pub String);

impl Glossary {
    /// The heading and the help of a column, if it is known.
    pub fn find(&self, table: &str, column: &str) -> Option<(String, &str)> {
        self.0.lines().find_map(|line| {
            let mut fields = line.split('\t');
            rest(table, fields.next()?)?;
            let rest = rest(column, fields.next()?)?;
            Some((fields.next()?.replace('*', rest), fields.next()?))
        })
    }

    /// The heading of a column, or else its name.
    pub fn heading(&self, table: &str, column: &str) -> String {
        self.find(table, column).map_or_else(|| column.into(), |(heading, _)| heading)
    }
}

/// What `*` stands for, if `name` fits `pattern`.
fn rest<'n>(name: &'n str, pattern: &str) -> Option<&'n str> {
    pattern.strip_suffix('*').map_or((name == pattern).then_some(""), |start| name.strip_prefix(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_keeps_its_name_even_if_a_column_has_it() {
        let glossary = Glossary("scores\t*\t*\tA score.\n*\tsize\tGenes\tHow many.\n*\tpc*\tPC*\tA component.".into());
        assert_eq!(glossary.find("sets", "size"), Some(("Genes".into(), "How many.")));
        assert_eq!(glossary.find("scores", "size"), Some(("size".into(), "A score.")));
        assert_eq!([glossary.heading("pca", "pc2"), glossary.heading("pca", "other")], ["PC2", "other"]);
    }
}
