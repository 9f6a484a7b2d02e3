//! Groups made on the page: by picking samples, from their names, or by a gene's expression.

use leptos::prelude::*;
use setwise_data::SheetColumn;
use setwise_model::{
    groups::{self, Grouping},
    levels,
};
use setwise_protocol::{Reply, Request};
use setwise_report::words::{count, grouped, listed};

use crate::{
    engine,
    state::App,
    widgets::{
        Bound, Cached, Field, Options, button, div, dynamic, each, fold, group, keyed, live, main_button, paragraph,
        section, sign_button, span, switch, tabs, when,
    },
};

/// More samples than this are picked through the filter.
const MOST_SHOWN: usize = 200;

#[derive(Clone, Copy)]
struct Maker {
    app: App,
    /// The name of the column being made.
    column: Bound,
}

pub fn view(app: App) -> AnyView {
    let has_sheet = move || !app.survey.read().sheet.columns.is_empty();
    let invitation = "To compare groups, drop a sample sheet, or make the groups here.";
    let samples = Cached::new(move |_| app.survey.read().sheet.samples.clone());
    keyed(
        move || format!("{} {}", has_sheet(), listed(samples.read().iter())),
        move |_| match has_sheet() {
            true => div("card file", vec![fold("Make other groups", move || maker(app))]),
            false => section("card stack", "Groups", vec![paragraph("soft", invitation), maker(app)]),
        },
    )
}

fn maker(app: App) -> AnyView {
    let is_free = |name: &String| app.survey.read().sheet.columns.iter().all(|it| !it.name.eq_ignore_ascii_case(name));
    let names = ["group".to_owned()].into_iter().chain((2..).map(|number| format!("group {number}")));
    let maker = Maker { app, column: Bound::own(&names.into_iter().find(is_free).unwrap_or_default()) };
    let tab = Bound::own(if groups::likely_split(&maker.samples()).is_some() { "names" } else { "pick" });
    let choices = [("pick", "Pick samples"), ("names", "Split their names"), ("gene", "Split on a gene")];
    let chosen = move |tab: &str| match tab {
        "pick" => maker.by_picking(),
        "names" => maker.by_name(),
        _ => maker.by_gene(),
    };
    let made =
        each(move || app.workspace.read().study.labels.keys().cloned().collect(), move |column| made(app, column));
    let choices = tabs("How to make groups", choices.map(|(tab, label)| (tab.into(), label.into())).into(), tab);
    div("stack", vec![choices, keyed(move || tab.get(), chosen), made])
}

/// `control (4) and treated (3)`.
fn tally(values: Grouping) -> String {
    let column = SheetColumn { name: String::new(), values: values.into() };
    listed(levels(&column).iter().map(|(level, samples)| format!("{level} ({})", grouped(*samples))))
}

fn labels_in(app: App, column: &str) -> Grouping {
    let sheet = &app.planner.read().sheet;
    let known = sheet.columns.iter().find(|known| known.name == column);
    known.map_or_else(|| vec![None; sheet.samples.len()], |known| known.values.to_vec())
}

fn made(app: App, column: &str) -> AnyView {
    let (shown, removed) = (column.to_owned(), column.to_owned());
    let remove = sign_button("×", format!("Remove the column {column}"), move || {
        app.workspace.write().study.remove_groups(&removed)
    });
    div("made", vec![paragraph("account", live(move || format!("{shown}: {}", tally(labels_in(app, &shown))))), remove])
}

impl Maker {
    fn samples(self) -> Vec<String> {
        self.app.survey.read().sheet.samples.clone()
    }

    fn keep(self, column: &str, groups: Grouping) {
        let column = Some(column.trim()).filter(|name| !name.is_empty()).unwrap_or("group");
        self.app.workspace.write().study.add_groups(column, &self.app.survey.read_untracked().sheet, groups);
    }

    fn by_picking(self) -> AnyView {
        // The indices of the picked samples are kept in order.
        let (filter, name, picked) = (Bound::own(""), Bound::own(""), RwSignal::new(Vec::<usize>::new()));
        let labels = Cached::new(move |_| labels_in(self.app, self.column.get().trim()));
        let samples = StoredValue::new(self.samples());
        let matching = move || {
            let (wanted, samples) = (filter.get().to_ascii_lowercase(), samples.read_value());
            (0..samples.len())
                .filter(|&index| samples[index].to_ascii_lowercase().contains(&wanted))
                .collect::<Vec<_>>()
        };
        let chip = move |index: &str| {
            let index: usize = index.parse().unwrap_or_default();
            let label = dynamic(move || span("tag", labels.read().get(index).cloned().flatten().unwrap_or_default()));
            let content = vec![span("", &samples.read_value()[index]), label].into_any();
            let toggle = move || {
                picked.update(|picked| match picked.binary_search(&index) {
                    Ok(at) => _ = picked.remove(at),
                    Err(at) => picked.insert(at, index),
                })
            };
            switch("chip", content, Signal::derive(move || picked.read().binary_search(&index).is_ok()), toggle)
        };
        let assign = move |label: Option<String>| {
            let mut labels = labels.get();
            std::mem::take(&mut *picked.write()).into_iter().for_each(|index| labels[index].clone_from(&label));
            if labels.iter().all(Option::is_none) {
                self.app.workspace.write().study.remove_groups(self.column.get().trim());
            }
            self.keep(&self.column.get(), labels);
            name.set(String::new());
        };
        let command = live(move || format!("Assign {}", count(picked.read().len(), "sample")));
        let can_assign = Signal::derive(move || !picked.read().is_empty() && !name.get().trim().is_empty());
        let is_grouped =
            move || picked.read().iter().any(|&index| labels.read().get(index).is_some_and(Option::is_some));
        let chips = each(move || matching().iter().take(MOST_SHOWN).map(usize::to_string).collect(), chip);
        let select_all = button("", "Select all that match", move || {
            let (before, matching) = (picked.get(), matching());
            let is_picked =
                |index: &usize| [&before, &matching].iter().any(|indices| indices.binary_search(index).is_ok());
            picked.set((0..samples.read_value().len()).filter(is_picked).collect());
        });
        let naming = vec![
            Field::new("Column").text(self.column),
            Field::new("Group name").placeholder("such as control").search(name),
            main_button(command, can_assign, move || assign(Some(name.get().trim().into()))),
            when(is_grouped, move || button("quiet", "Ungroup", move || assign(None))),
        ];
        let finding = div("row", vec![Field::new("Find samples").search(filter), select_all]);
        div("stack", vec![finding, group("chips", "Samples", vec![chips]), div("row", naming)])
    }

    fn by_name(self) -> AnyView {
        let (separator, part) = groups::likely_split(&self.samples()).unwrap_or(("_", 0));
        let (separator, part) = (Bound::own(separator), Bound::own(&(part + 1).to_string()));
        let split = move || {
            groups::by_name(&self.samples(), &separator.get(), part.get().parse::<usize>().unwrap_or(1).max(1) - 1)
        };
        let fields = vec![
            Field::new("Column").text(self.column),
            Field::new("Separator").placeholder("none: drop the number").search(separator),
            Field::new("Part").number([1.0, 20.0, 1.0], part),
            main_button(
                "Use these groups".into(),
                Signal::derive(move || split().iter().any(Option::is_some)),
                move || self.keep(&self.column.get(), split()),
            ),
        ];
        let foreseen = live(move || match tally(split()).as_str() {
            "" => "The names have no such part.".into(),
            groups => format!("This makes {groups}."),
        });
        div("stack", vec![div("row", fields), paragraph("soft", foreseen)])
    }

    fn by_gene(self) -> AnyView {
        let (app, gene, parts) = (self.app, Bound::own(""), Bound::own("2"));
        let cuts = [("2", "At the median"), ("3", "Top and bottom third"), ("4", "Top and bottom quarter")];
        let split = move || {
            let (gene, parts) = (gene.get().trim().to_owned(), parts.get().parse().unwrap_or(2));
            let recipe = app.workspace.read().bare_recipe().to_string();
            app.attempt(async move {
                let reply = app.ask(Request::GeneValues { recipe, gene: gene.clone() }).await?;
                let Reply::Values(values) = reply else { return Err(engine::unexpected()) };
                self.keep(&format!("{gene} level"), groups::by_value(&values, parts));
                Ok(())
            });
        };
        let fields = vec![
            Field::new("Gene").placeholder("such as ESR1").search(gene),
            Field::new("Cut").select(Options::from(cuts.map(|(parts, label)| (parts.into(), label.into()))), parts),
            main_button(
                "Make high and low groups".into(),
                Signal::derive(move || !gene.get().trim().is_empty()),
                split,
            ),
        ];
        let caution =
            "Counts are compared per million. Sets that hold this gene will differ partly because of the split.";
        div("stack", vec![div("row", fields), paragraph("soft", caution)])
    }
}
