//! What to compare, and what to adjust for.

mod further;
mod survival;

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::json;
use setwise_data::{DesignSpec, Levels, SampleSheet, SheetColumn};
use setwise_model::{
    design::{self, with_variable},
    levels, questions,
};
use setwise_protocol::{Reply, Request};
use setwise_report::words::count;

use super::options::Slot;
use crate::{
    state::App,
    widgets::{Bound, Cached, Field, Latest, Options, check, div, dynamic, each, effect, live, paragraph, plain, when},
};

/// A menu of levels stops here. A column with more names its samples, or holds measurements.
const MOST_LEVELS: usize = 200;

#[derive(Clone, Copy)]
struct Form {
    app: App,
    sheet: Signal<Arc<SampleSheet>>,
    design: Cached<DesignSpec>,
    variable: Cached<Option<SheetColumn>>,
    /// The option that holds the design, unless it is the recipe's own.
    option: Option<Slot>,
}

pub fn view(app: App) -> AnyView {
    if app.method.read_untracked().takes("outcome") {
        return survival::view(app);
    }
    form(app, own_sheet(app), Cached::new(move |_| app.planner.read().design.clone()), None)
}

fn own_sheet(app: App) -> Signal<Arc<SampleSheet>> {
    Signal::derive(move || Arc::clone(&app.planner.read().sheet))
}

/// The second cohort's design, which goes into `option` if it is not the first's.
pub fn second(app: App, option: Slot) -> AnyView {
    let sheet = second_sheet(app);
    let design = Cached::new(move |_| option.get().and_then(|it| design::from_json(&it)).unwrap_or_default());
    let begin = move || {
        let first = app.planner.read().design.clone();
        json!(design::fitted(&first, &sheet.get()).unwrap_or_else(|| design::propose(&sheet.get())))
    };
    let is_own = move || option.get().is_some_and(|design| !design.is_null());
    let field =
        Field::new("The second cohort has its own design").help("Such as other groups, or other names for them.");
    let fields = move || Field::new("Second cohort").several("nested", vec![form(app, sheet, design, Some(option))]);
    div("stack", vec![check(field, is_own, move |own| option.set(own.then(begin))), when(is_own, fields)])
}

/// The sheet of the second cohort's samples: the first's, unless it has files of its own.
fn second_sheet(app: App) -> Signal<Arc<SampleSheet>> {
    let (first, read, requests) = (own_sheet(app), RwSignal::new(Arc::default()), Latest::new());
    let recipe = Cached::new(move |_| app.workspace.read().second_recipe().map(|recipe| recipe.to_string()));
    effect(move || {
        let Some(recipe) = recipe.get() else { return };
        requests.run(async move {
            match app.ask(Request::Survey { recipe }).await {
                Ok(Reply::Survey(survey)) => _ = read.try_set(Arc::new(survey.sheet)),
                failed => _ = failed.map_err(|error| app.refuse(error)),
            }
        });
    });
    Signal::derive(move || if recipe.read().is_some() { read.get() } else { first.get() })
}

fn form(app: App, sheet: Signal<Arc<SampleSheet>>, design: Cached<DesignSpec>, option: Option<Slot>) -> AnyView {
    let variable = Cached::new(move |_| {
        let name = design.read().variable.clone()?;
        sheet.get().column(&name).cloned()
    });
    let form = Form { app, sheet, design, variable, option };
    let has_levels =
        move || design.read().reference.is_some() && !app.planner.read().takes_all_groups(&app.method.read());
    let is_numeric = move || variable.read().iter().any(|column| column.numbers().is_some());
    // A second cohort has one plain comparison, and a check of the samples has none.
    let is_open = move || option.is_none() && !app.method.read().takes_every_group && app.method.read().adjusts;
    let compared = vec![
        form.variable(),
        when(move || is_open() && has_levels() && form.levels().len() > 2, move || form.comparisons()),
        when(move || has_levels() && design.read().levels.is_none(), move || form.test()),
        when(has_levels, move || form.reference()),
    ];
    let adjusts = move || app.method.read().adjusts && !form.other_columns().is_empty();
    let parts = vec![
        when(is_open, move || dynamic(move || form.offers())),
        div("row top", compared),
        when(is_numeric, move || form.as_numbers()),
        paragraph("soft", live(move || design::account(&sheet.get(), &design.read(), app.planner.read().noun()))),
        when(adjusts, move || div("row top", vec![form.pair(), form.covariates()])),
        when(move || adjusts() && is_open(), move || form.further()),
    ];
    div("design stack", parts)
}

impl Form {
    fn edit(self, change: impl FnOnce(&mut DesignSpec)) {
        let mut design = DesignSpec::clone(&self.design.read_untracked());
        change(&mut design);
        match self.option {
            Some(option) => option.set(Some(json!(design))),
            None => self.app.workspace.write().study.set_design(design),
        }
    }

    fn bound(self, get: fn(&DesignSpec) -> &Option<String>, set: fn(&mut DesignSpec, Option<String>)) -> Bound {
        let change = move |text: String| self.edit(|design| set(design, Some(text).filter(|it| !it.is_empty())));
        Bound::new(move || get(&self.design.read()).clone().unwrap_or_default(), change)
    }

    fn columns(self) -> Vec<String> {
        self.sheet.get().columns.iter().map(|column| column.name.clone()).collect()
    }

    fn other_columns(self) -> Vec<String> {
        let design = self.design.read();
        let is_outcome = |name: &String| {
            design
                .outcome
                .iter()
                .any(|own| own.time == *name || own.event == *name || self.app.planner.read().is_outcome(name))
        };
        self.columns().into_iter().filter(|name| design.variable.as_ref() != Some(name) && !is_outcome(name)).collect()
    }

    fn levels(self) -> Options {
        let noun = self.app.planner.read().noun();
        let labelled = |(level, samples): (&str, usize)| (level.into(), format!("{level} ({})", count(samples, noun)));
        self.variable.read().iter().flat_map(levels).take(MOST_LEVELS).map(labelled).collect()
    }

    fn variable(self) -> AnyView {
        let options = Signal::derive(move || [vec![(String::new(), "Nothing".into())], plain(self.columns())].concat());
        let change = move |name: String| {
            let survival = self.app.planner.read().survival_of(&name).filter(|_| self.option.is_none());
            let Some(survival) = survival else {
                return self.edit(|design| *design = with_variable(design, &self.sheet.get(), &name));
            };
            self.app.workspace.write().study.set_design(survival);
            self.app.choose_method(questions::SURVIVAL);
            self.app.remark(format!(
                "{name} is a follow-up time, so it needs a survival analysis, which allows for censoring."
            ));
        };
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
            move || self.design.read().reference.is_none(),
            move |numeric| {
                let mut levels = self.levels().into_iter().map(|level| level.0).filter(|_| !numeric);
                self.edit(|design| {
                    *design = DesignSpec {
                        reference: levels.next(),
                        test: levels.next(),
                        levels: None,
                        curve: None,
                        ..design.clone()
                    }
                });
            },
        )
    }

    fn comparisons(self) -> AnyView {
        const CHOICES: [(Option<Levels>, &str); 4] = [
            (None, "Two groups"),
            (Some(Levels::Each), "Each against the reference"),
            (Some(Levels::Pairs), "All pairs"),
            (Some(Levels::Any), "Any difference"),
        ];
        let get = move || {
            CHOICES.iter().find(|choice| choice.0 == self.design.read().levels).map_or("", |choice| choice.1).into()
        };
        let set = move |label| {
            let levels = CHOICES.iter().find(|choice| choice.1 == label).and_then(|choice| choice.0);
            let mut others = self.levels().into_iter().map(|level| Some(level.0)).filter(|_| levels.is_none());
            self.edit(|design| {
                design.test = others.find(|level| *level != design.reference).flatten();
                design.levels = levels;
            });
        };
        Field::new("Comparisons").select(plain(CHOICES.map(|choice| choice.1)), Bound::new(get, set))
    }

    fn pair(self) -> AnyView {
        let bound = self.bound(
            |design| &design.pair,
            |design, pair| {
                design.covariates.retain(|name| Some(name) != pair.as_ref());
                design.pair = pair;
            },
        );
        let (label, help, none): (_, _, &[_]) = match self.design.read_untracked().outcome {
            Some(_) => {
                ("Stratify by", "Patients are compared within each group, such as a hospital.", &[("", "Nothing")])
            }
            None => ("Paired by", "Automatic pairs by a column such as patient or donor.", &[("", "Automatic")]),
        };
        Field::new(label).help(help).select(self.columns_after(none), bound)
    }

    fn covariates(self) -> AnyView {
        let names = move || {
            let (design, mut names) = (self.design.get(), self.other_columns());
            let crossed = design.differs_by.as_ref().map(|other| &other.column);
            names.retain(|name| ![design.pair.as_ref(), design.for_each.as_ref(), crossed].contains(&Some(name)));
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
                    self.edit(|design| {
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
