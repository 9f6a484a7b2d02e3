//! What to compare, and what to adjust for.

use leptos::prelude::*;
use setwise_data::{DesignSpec, SheetColumn};
use setwise_model::{Comparisons, design::within, levels};
use setwise_report::words::count;

use crate::{
    state::App,
    widgets::{Bound, Field, Options, check, div, each, plain, when},
};

/// A menu of levels stops here. A column with more names its samples, or holds measurements.
const MOST_LEVELS: usize = 200;

#[derive(Clone, Copy)]
struct Form {
    app: App,
    design: Memo<DesignSpec>,
    variable: Memo<Option<SheetColumn>>,
}

pub fn view(app: App) -> AnyView {
    let design = Memo::new(move |_| app.situation.read().design.clone());
    let variable = Memo::new(move |_| {
        let name = design.read().variable.clone()?;
        app.situation.read().sheet.columns.iter().find(|column| column.name.eq_ignore_ascii_case(&name)).cloned()
    });
    let form = Form { app, design, variable };
    let has_levels =
        move || design.read().reference.is_some() && !app.situation.read().takes_all_groups(&app.method.read());
    let is_numeric = move || variable.read().as_ref().is_some_and(|column| column.numbers().is_some());
    let has_several =
        move || has_levels() && form.levels().len() > 2 && app.situation.read().compares(&app.method.read());
    let comparisons = move || if has_several() { app.workspace.read().comparisons } else { Comparisons::One };
    let compared = vec![
        form.variable(),
        when(has_several, move || form.comparisons()),
        when(move || has_levels() && comparisons() == Comparisons::One, move || form.test()),
        when(has_levels, move || form.reference()),
    ];
    let adjusts = move || app.method.read().adjusts() && !form.other_columns().is_empty();
    let adjusted = when(adjusts, move || div("row top", vec![form.pair(), form.covariates()]));
    div("design stack", vec![div("row top", compared), when(is_numeric, move || form.as_numbers()), adjusted])
}

impl Form {
    fn bound(self, get: fn(&DesignSpec) -> &Option<String>, set: fn(&mut DesignSpec, Option<String>)) -> Bound {
        let change =
            move |text: String| self.app.edit_design(|design, _| set(design, Some(text).filter(|it| !it.is_empty())));
        Bound::new(move || get(&self.design.read()).clone().unwrap_or_default(), change)
    }

    fn columns(self) -> Vec<String> {
        self.app.situation.read().sheet.columns.iter().map(|column| column.name.clone()).collect()
    }

    fn other_columns(self) -> Vec<String> {
        self.columns().into_iter().filter(|name| self.design.read().variable.as_ref() != Some(name)).collect()
    }

    fn levels(self) -> Options {
        let labelled =
            |(level, samples): (&str, usize)| (level.into(), format!("{level} ({})", count(samples, "sample")));
        self.variable.read().iter().flat_map(levels).take(MOST_LEVELS).map(labelled).collect()
    }

    fn variable(self) -> AnyView {
        let options = Signal::derive(move || [vec![(String::new(), "Nothing".into())], plain(self.columns())].concat());
        let change =
            move |name: String| self.app.edit_design(|design, situation| *design = within(&situation.sheet, &name));
        Field::new("Compare by")
            .select(options, Bound::new(move || self.design.get().variable.unwrap_or_default(), change))
    }

    fn test(self) -> AnyView {
        let field = Field::new("Test group").help("“Higher” means higher here.");
        field.select(Signal::derive(move || self.levels()), self.bound(|design| &design.test, DesignSpec::set_test))
    }

    fn reference(self) -> AnyView {
        let bound =
            self.bound(|design| &design.reference, |design, level| design.set_reference(level.unwrap_or_default()));
        Field::new("Reference group").help("Usually the control.").select(Signal::derive(move || self.levels()), bound)
    }

    fn as_numbers(self) -> AnyView {
        let field =
            Field::new("Take the column as numbers").help("Tests for a trend, instead of comparing two groups.");
        check(
            field,
            move || self.design.read().test.is_none(),
            move |numeric| {
                let mut levels = self.levels().into_iter().map(|level| level.0).filter(|_| !numeric);
                self.app.edit_design(|design, _| (design.reference, design.test) = (levels.next(), levels.next()));
            },
        )
    }

    fn comparisons(self) -> AnyView {
        const WAYS: [(Comparisons, &str); 3] = [
            (Comparisons::One, "Two groups"),
            (Comparisons::AgainstReference, "Each against the reference"),
            (Comparisons::AllPairs, "All pairs"),
        ];
        let workspace = self.app.workspace;
        let get = move || WAYS.iter().find(|way| way.0 == workspace.read().comparisons).map_or("", |way| way.1).into();
        let set =
            move |label| workspace.write().comparisons = WAYS.iter().find(|way| way.1 == label).unwrap_or(&WAYS[0]).0;
        Field::new("Comparisons").select(plain(WAYS.map(|way| way.1)), Bound::new(get, set))
    }

    fn pair(self) -> AnyView {
        let options =
            Signal::derive(move || [vec![(String::new(), "Not paired".into())], plain(self.other_columns())].concat());
        let bound = self.bound(
            |design| &design.pair,
            |design, pair| {
                design.covariates.retain(|name| Some(name) != pair.as_ref());
                design.pair = pair;
            },
        );
        Field::new("Paired by").help("Such as the patient, if each gave several samples.").select(options, bound)
    }

    fn covariates(self) -> AnyView {
        let names = move || {
            let (design, mut names) = (self.design.get(), self.other_columns());
            names.retain(|name| design.pair.as_ref() != Some(name));
            // A recipe may have brought interactions.
            let terms: Vec<String> = design.covariates.into_iter().filter(|term| !names.contains(term)).collect();
            [names, terms].concat()
        };
        let tick = move |name: &str| {
            let own = StoredValue::new(name.to_owned());
            check(
                Field::new(name),
                move || self.design.read().covariates.contains(&own.read_value()),
                move |used| {
                    self.app.edit_design(|design, _| {
                        design.covariates.retain(|name| *name != own.get_value());
                        design.covariates.extend(used.then(|| own.get_value()));
                    });
                },
            )
        };
        Field::new("Adjust for")
            .help("Batch, sex or anything else that could blur the comparison.")
            .several("ticks", vec![each(names, tick)])
    }
}
