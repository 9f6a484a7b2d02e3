//! The design beyond two groups: the questions that the sheet offers, subjects, interactions, curves and strata.

use leptos::prelude::*;
use setwise_data::{ColumnType, DesignSpec, DiffersBy};
use setwise_model::design;

use super::Form;
use crate::widgets::{Bound, Field, Options, check, div, dynamic, fold, nothing, plain, span, switch, when};

impl Form {
    pub(super) fn offers(self) -> AnyView {
        let current = self.design.get();
        let entry = |(text, offered): (String, DesignSpec)| {
            let is_chosen = offered == current;
            let choose = move || {
                self.edit(|design| {
                    *design = if is_chosen { design::propose(&self.sheet.get()) } else { offered.clone() }
                })
            };
            switch("entry", span("text", text), is_chosen.into(), choose)
        };
        let is_outcome = |(_, offered): &(String, DesignSpec)| {
            let mut tested = offered.variable.iter().chain(offered.differs_by.iter().map(|other| &other.column));
            tested.any(|column| self.app.planner.read().is_outcome(column))
        };
        let offers = design::offers(&self.sheet.get(), &current).into_iter();
        let entries: Vec<AnyView> = offers.filter(|offer| !is_outcome(offer)).map(entry).collect();
        if entries.is_empty() { nothing() } else { Field::new("This study can also answer").several("offers", entries) }
    }

    pub(super) fn further(self) -> AnyView {
        let compares = self.design.read_untracked().outcome.is_none();
        fold(if compares { "Subjects, interactions and subgroups" } else { "Subjects and subgroups" }, move || {
            let subject = self.bound(|design| &design.subject, |design, name| design.subject = name);
            let for_each = self.bound(|design| &design.for_each, |design, name| design.for_each = name);
            let selects = vec![
                Field::new("Subjects").help("Samples of one subject are not counted as replicates.").select(
                    self.columns_after(&[("", "Found by the column's name"), ("none", "All samples are independent")]),
                    subject,
                ),
                Field::new("For each")
                    .help("Runs the analysis apart in each group.")
                    .select(self.columns_after(&[("", "All samples together")]), for_each),
            ];
            let is_numeric = move || self.design.read().variable.is_some() && self.design.read().reference.is_none();
            let curve = move || {
                let field = Field::new("Fit a curve").help("Tests a change of any shape, not only a straight line.");
                check(
                    field,
                    move || self.design.read().curve.is_some(),
                    move |curved| self.edit(|design| design.curve = curved.then_some(3)),
                )
            };
            div(
                "stack",
                vec![
                    div("row top", selects),
                    dynamic(move || if compares { self.differs_by() } else { nothing() }),
                    when(is_numeric, curve),
                    dynamic(move || self.types()),
                ],
            )
        })
    }

    /// A menu of `first` and then the columns.
    pub(super) fn columns_after(self, first: &'static [(&str, &str)]) -> Signal<Options> {
        Signal::derive(move || {
            first
                .iter()
                .map(|&(value, label)| (value.into(), label.into()))
                .chain(plain(self.other_columns()))
                .collect()
        })
    }

    fn differs_by(self) -> AnyView {
        let other = self.design.get().differs_by.unwrap_or_default();
        let choose = move |column: String| {
            let DesignSpec { test, reference, .. } = design::within(&self.sheet.get(), &column);
            let levels = self.levels_of(&column);
            let [test, reference] =
                [(test, 1), (reference, 0)].map(|(level, index)| level.or(levels.get(index).cloned()));
            self.edit(|design| {
                design.covariates.retain(|name| *name != column);
                design.differs_by = test.zip(reference).map(|(test, reference)| DiffersBy { column, test, reference });
            });
        };
        let name = other.column.clone();
        let column = Field::new("Does the effect differ by").help("Tests the interaction.");
        let mut fields =
            vec![column.select(self.columns_after(&[("", "Nothing")]), Bound::new(move || name.clone(), choose))];
        if !other.column.is_empty() {
            type Level = fn(&mut DiffersBy) -> &mut String;
            let levels: [(&str, Level); 2] =
                [("In", |other| &mut other.test), ("Compared with", |other| &mut other.reference)];
            for (label, level) in levels {
                let current = level(&mut other.clone()).clone();
                let set = move |chosen: String| {
                    self.edit(|design| design.differs_by.iter_mut().for_each(|other| level(other).clone_from(&chosen)))
                };
                fields.push(
                    Field::new(label)
                        .select(plain(self.levels_of(&other.column)), Bound::new(move || current.clone(), set)),
                );
            }
        }
        div("row top", fields)
    }

    pub(super) fn levels_of(self, name: &str) -> Vec<String> {
        let sheet = self.sheet.get();
        let levels = sheet.columns.iter().filter(|column| column.name == name).flat_map(setwise_model::levels);
        levels.take(super::MOST_LEVELS).map(|level| level.0.into()).collect()
    }

    /// How each covariate that holds numbers is read.
    fn types(self) -> AnyView {
        const TYPES: [(Option<ColumnType>, &str); 3] = [
            (None, "Decided from the values"),
            (Some(ColumnType::Category), "Labels of groups"),
            (Some(ColumnType::Number), "Amounts"),
        ];
        let design = self.design.get();
        let sheet = self.sheet.get();
        let numeric = sheet
            .columns
            .iter()
            .filter(|column| design.covariates.contains(&column.name) && column.numbers().is_some());
        let field = |name: String| {
            let current =
                TYPES.iter().find(|kind| kind.0 == design.types.get(&name).copied()).map_or("", |kind| kind.1);
            let field = Field::new(format!("The numbers of {name} are"));
            let set = move |label: String| {
                let kind = TYPES.iter().find(|kind| kind.1 == label).and_then(|kind| kind.0);
                self.edit(|design| {
                    design.types.remove(&name);
                    design.types.extend(kind.map(|kind| (name.clone(), kind)));
                });
            };
            field.select(plain(TYPES.map(|kind| kind.1)), Bound::new(move || current.into(), set))
        };
        div("row top", numeric.map(|column| field(column.name.clone())).collect())
    }
}
