//! Files whose format settles their role: the ontology, GO annotations and protein tables.

use setwise_report::Result;

use super::{evidence::Evidence, look::Look};
use crate::{
    Corrections, Role,
    read::{self, GoLayout, proteins::ProteinTable},
    table::{Frame, Table, recognise_delimiter, stream::split},
    text::{self, Extent, Text},
};

impl Look {
    /// Describes the file if it is one of these, and the user has not given it another role.
    pub(super) fn fill_known(&mut self, head: &Text, corrections: &Corrections) -> Result<bool> {
        let given = self.preview.role;
        let may_be = |role: Role| given.is_none_or(|given| given == role);
        if given == Some(Role::Ontology) || (given.is_none() && read::is_obo(&head.text)) {
            self.preview.role = Some(Role::Ontology);
            self.preview.layout = "OBO".into();
            self.preview.show(text::lines(&head.text).map(|line| [line]));
            return Ok(true);
        }
        if may_be(Role::Sets) && self.fill_go(head, corrections)? {
            return Ok(true);
        }
        Ok(may_be(Role::Expression) && self.fill_proteins(head, corrections)?)
    }

    fn fill_go(&mut self, head: &Text, corrections: &Corrections) -> Result<bool> {
        let Some(layout) = GoLayout::recognise(head, &Corrections::default())? else { return Ok(false) };
        let preview = &mut self.preview;
        preview.role = Some(Role::Sets);
        preview.layout = layout.name.trim_start_matches("a ").trim_start_matches("an ").into();
        preview.has_go_terms = true;
        preview.has_evidence = layout.has_evidence();
        preview.has_header = layout.has_header();
        preview.id_columns = Some(layout.id_columns()).filter(|columns| columns.len() > 1).unwrap_or_default();
        let delimiter = recognise_delimiter(head);
        let lines = text::lines(&head.text)
            .filter(|line| !line.is_empty() && !line.starts_with('!') && !line.starts_with("##"));
        preview.show(lines.map(|line| split(line, delimiter)));
        GoLayout::recognise(head, corrections).map(|_| true)
    }

    fn fill_proteins(&mut self, head: &Text, corrections: &Corrections) -> Result<bool> {
        let Some(table) = ProteinTable::recognise(head, corrections).transpose() else { return Ok(false) };
        let frame = Frame::new(Table::parse(head, corrections, Extent::Head)?, |_, _| true);
        // Perseus keeps the intensities beside its tests.
        if self.preview.role.is_none() && Evidence::new(head, &frame).has_effects() {
            return Ok(false);
        }
        let preview = &mut self.preview;
        preview.role = Some(Role::Expression);
        preview.has_header = true;
        preview.show([&frame.header].into_iter().chain(frame.body.iter().map(|row| &row.cells)));
        let table = table?;
        preview.layout = table.program.into();
        preview.id_columns = table.id_columns();
        preview.id_column = preview.id_columns.first().cloned();
        preview.value_columns.clone_from(&table.measures);
        self.samples = table.samples()?;
        Ok(true)
    }
}
