//! The controls of a file's card that correct how it is read.

use leptos::prelude::*;
use setwise_data::{Role, Setting, sheet_key};
use setwise_model::corrections::{self, MENUS, Menu};

use super::file_card::Card;
use crate::widgets::{Bound, Field, button, div, dynamic, each, fold, live, paragraph, plain, span, switch, when};

/// More samples than this are paired a lot at a time.
const MOST_SHOWN: usize = 60;

pub(super) fn view(card: Card) -> AnyView {
    let controls = move || {
        let menus = MENUS[1..].iter().map(|it| menu(card, it));
        div("stack", vec![div("row", menus.chain([second_worksheet(card)]).collect()), sample_columns(card)])
    };
    let details =
        move || div("stack", vec![when(move || card.leader().is_none(), controls), dynamic(move || rows(card))]);
    // A correction may be the very reason that the file cannot be opened.
    let has_content = move || {
        card.app.workspace.read().files.corrections.contains_key(&*card.name.read_value())
            || card.of_preview(|preview| !preview.rows.is_empty() || !preview.worksheets.is_empty())
    };
    // The aspect of GO annotations is a choice of library, and no correction.
    vec![pairing(card), menu(card, &MENUS[0]), when(has_content, move || fold("Preview and corrections", details))]
        .into_any()
}

/// A menu for one correction, shown where there is something to choose or to take back.
fn menu(card: Card, &Menu { label, options, in_use, get, set }: &Menu) -> AnyView {
    let value = move || card.app.workspace.read().files.corrections.get(&*card.name.read_value()).and_then(get);
    let change = move |text: String| {
        card.app.correct(&card.name.get_value(), |it| set(it, Some(text).filter(|it| !it.is_empty())))
    };
    let bound = Bound::new(move || value().unwrap_or_default(), change);
    let options = Signal::derive(move || {
        let mut options = card.of_preview(options);
        if !bound.get().is_empty() && options.iter().all(|option| option.0 != bound.get()) {
            options.push((bound.get(), bound.get()));
        }
        let scale = card.app.survey.read().scale.filter(|_| card.serving() == Some("expression"));
        let in_use = card.of_preview(|preview| in_use(preview, scale)).filter(|_| bound.get().is_empty());
        let found = options.iter().find(|option| Some(&option.0) == in_use.as_ref());
        let automatic = found.map_or("Automatic".into(), |option| format!("Automatic: {}", option.1));
        options.insert(0, (String::new(), automatic));
        options
    });
    when(move || options.read().len() > 1, move || Field::new(label).select(options, bound))
}

/// A switch for each column of numbers in a matrix, which is on if the column is a sample.
fn sample_columns(card: Card) -> AnyView {
    let columns = Signal::derive(move || {
        let chosen = card.app.workspace.read().files.corrections.get(&*card.name.read_value()).cloned();
        card.of_preview(|preview| corrections::sample_columns(preview, chosen.as_ref()))
    });
    let chip = move |header: &str| {
        let own = StoredValue::new(header.to_owned());
        let is_sample = Signal::derive(move || columns.read().contains(&(own.get_value(), true)));
        let toggle = move || {
            let is_sample = is_sample.get_untracked();
            card.app.correct(&card.name.get_value(), |it| {
                corrections::toggle_sample_column(it, &own.read_value(), is_sample)
            })
        };
        switch("chip", span("", header), is_sample, toggle)
    };
    let headers = move || {
        let mut headers: Vec<String> = Vec::new();
        for (header, _) in columns.get() {
            if !headers.contains(&header) {
                headers.push(header);
            }
        }
        headers
    };
    let field = move || Field::new(Setting::SampleColumns.label()).several("chips", vec![each(headers, chip)]);
    when(move || !columns.read().is_empty(), field)
}

/// Offers another worksheet of a matrix's workbook as the sample sheet.
fn second_worksheet(card: Card) -> AnyView {
    let other = move || {
        card.of_preview(|preview| {
            let mut others = preview.worksheets.iter().filter(|&name| Some(name) != preview.worksheet.as_ref());
            others.next().filter(|_| preview.role == Some(Role::Expression)).cloned()
        })
    };
    let is_free = move || card.app.workspace.read().files.get(&sheet_key(&card.name.read_value())).is_none();
    let take = move || card.app.use_as_sheet(&card.name.get_value(), other());
    when(move || other().is_some() && is_free(), move || button("", "Take the sample sheet from this workbook", take))
}

/// A menu of the sheet's spare rows for each sample that has no row, or that was given one here.
fn pairing(card: Card) -> AnyView {
    let app = card.app;
    let by_hand = move || {
        let workspace = app.workspace.read();
        workspace.files.corrections.get(&*card.name.read_value()).map(|it| it.sample_names.clone()).unwrap_or_default()
    };
    let samples = move || {
        let survey = app.survey.read();
        let by_hand = by_hand();
        let spare = if survey.unpaired.rows.is_empty() { &[][..] } else { &survey.unpaired.samples };
        let spare = &spare[..spare.len().min(MOST_SHOWN)];
        let is_shown = |&sample: &&String| by_hand.contains_key(sample) || spare.contains(sample);
        survey.sheet.samples.iter().filter(is_shown).cloned().collect::<Vec<_>>()
    };
    let row_menu = move |sample: &str| {
        let own = StoredValue::new(sample.to_owned());
        let row = live(move || by_hand().remove(&*own.read_value()).unwrap_or_default());
        let pair = move |row: String| {
            app.correct(&card.name.get_value(), |it| match row.as_str() {
                "" => drop(it.sample_names.remove(&*own.read_value())),
                _ => drop(it.sample_names.insert(own.get_value(), row)),
            })
        };
        let options = Signal::derive(move || {
            let row = row.get();
            let mut options = plain(&app.survey.read().unpaired.rows);
            options.retain(|option| option.0 != row);
            if !row.is_empty() {
                options.insert(0, (row.clone(), row));
            }
            options.insert(0, (String::new(), "No row".into()));
            options
        });
        Field::new(sample).select(options, Bound::new(move || row.get(), pair))
    };
    let content = move || {
        let help = paragraph("soft", "For each sample of the expression table, choose its row in this sheet.");
        div("stack", vec![help, div("pairs", vec![each(samples, row_menu)])])
    };
    let is_needed = move || card.serving() == Some("samples") && !samples().is_empty();
    when(is_needed, move || fold(Setting::SampleNames.label(), content))
}

fn rows(card: Card) -> AnyView {
    let (rows, has_header) = card.of_preview(|preview| (preview.rows.clone(), preview.has_header));
    let row = |(index, cells): (usize, Vec<String>)| {
        let class = if has_header && index == 0 { "header" } else { "" };
        view! { <tr class=class>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }.into_any()).collect::<Vec<_>>()}</tr> }.into_any()
    };
    view! {
        <div class="preview" tabindex="0" role="group" aria-label="The first rows and columns">
            <table><tbody>{rows.into_iter().enumerate().map(row).collect::<Vec<_>>()}</tbody></table>
        </div>
    }
    .into_any()
}
