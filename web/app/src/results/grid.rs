//! A table of any size. Only the rows and columns in view are in the document.

use std::ops::Range;

use leptos::{ev::KeyboardEvent, html::Div, prelude::*};
use setwise_model::rows::{self, Sort, Subjects};
use setwise_report::{Cell, Column, Scope, Table, Values};

use super::Shown;
use crate::{
    browser,
    widgets::{Cached, dynamic, each, effect, live, maybe, span},
};

/// The height of a row in pixels, as in `table.css`.
const ROW: f64 = 28.0;
/// Rows are added and dropped this many at a time, and so many are kept beyond each edge.
const SPARE_ROWS: usize = 6;
const SPARE_WIDTH: f64 = 150.0;

#[derive(Clone, Copy)]
pub struct Grid {
    shown: Shown,
    table: usize,
    /// The table's rows that are shown, in order.
    rows: Cached<Vec<usize>>,
    sort: RwSignal<Option<Sort>>,
    /// The table's columns in the order shown.
    order: StoredValue<Vec<usize>>,
    edges: Cached<Vec<f64>>,
    /// The inner width and height of the frame.
    size: Signal<(f64, f64)>,
    /// The table's row that was last chosen here.
    cursor: RwSignal<Option<usize>>,
    frame: NodeRef<Div>,
}

impl Grid {
    pub(super) fn new(shown: Shown, table: usize, rows: Cached<Vec<usize>>, sort: RwSignal<Option<Sort>>) -> Self {
        let order = StoredValue::new(rows::column_order(&shown.run().report.tables[table]));
        let frame = NodeRef::new();
        let size = browser::size_of(frame);
        let room = Cached::new(move |_| size.get().0);
        let edges = Cached::new(move |_| {
            rows::column_edges(
                &shown.run().report.tables[table],
                &order.read_value(),
                &shown.catalog().glossary,
                room.get(),
            )
        });
        Self { shown, table, rows, sort, order, edges, size, cursor: RwSignal::new(None), frame }
    }

    fn with_table<T>(self, read: impl FnOnce(&Table) -> T) -> T {
        read(&self.shown.run().report.tables[self.table])
    }

    pub fn view(self) -> AnyView {
        let (size, scroll) = (self.size, RwSignal::new((0.0, 0.0)));
        let columns = Cached::new(move |_| {
            let left = scroll.get().0;
            rows::columns_in_view(&self.edges.read(), left - SPARE_WIDTH, left + size.get().0 + SPARE_WIDTH)
        });
        let indices = Cached::new(move |_| {
            let first = ((scroll.get().1 / ROW) as usize / SPARE_ROWS).saturating_sub(1) * SPARE_ROWS;
            first..(first + (size.get().1 / ROW) as usize + 3 * SPARE_ROWS).min(self.rows.read().len())
        });
        let chosen = Cached::new(move |_| self.chosen_index());
        let mut followed = None;
        effect(move || followed = self.follow(followed, chosen.get()));
        // A block of rows lasts while it is in view, so scrolling only makes those that come in.
        let blocks = move || indices.get().step_by(SPARE_ROWS).map(|first| first.to_string()).collect();
        let body = each(blocks, move |first| {
            let first: usize = first.parse().unwrap_or_default();
            dynamic(move || {
                let block = first..(first + SPARE_ROWS).min(self.rows.read().len());
                block
                    .map(|index| self.row(index, columns.get(), chosen.get() == Some(index)))
                    .collect::<Vec<_>>()
                    .into_any()
            })
        });
        let (title, width) = self.with_table(|table| (table.title.clone(), table.columns.len()));
        let extent = move || {
            format!("width:{}px;height:{}px", self.edges.read()[width], ROW * (self.rows.read().len() + 1) as f64)
        };
        let active = maybe(move || chosen.get().filter(|it| indices.read().contains(it)).map(|it| format!("row-{it}")));
        let scrolled = move |event: web_sys::Event| {
            let frame: web_sys::Element = event_target(&event);
            scroll.try_set((frame.scroll_left().into(), frame.scroll_top().into()));
        };
        view! {
            <div
                class="grid"
                role="grid"
                tabindex="0"
                node_ref=self.frame
                aria-label=title
                aria-colcount=width.to_string()
                aria-rowcount=live(move || (self.rows.read().len() + 1).to_string())
                aria-activedescendant=active
                on:scroll=scrolled
                on:keydown=move |event| self.key(&event, chosen.get())
            >
                <div role="rowgroup" style=extent>
                    <div role="row" class="header" aria-rowindex="1">{dynamic(move || self.headers(columns.get()))}</div>
                    {body}
                </div>
            </div>
        }
        .into_any()
    }

    /// Where among the rows shown the chosen set, gene or sample is.
    fn chosen_index(self) -> Option<usize> {
        let (selected, shown) = (self.shown.selected.read(), self.rows.read());
        self.with_table(|table| {
            let subjects = Subjects::of(table);
            let has_subject = |row| subjects.at(row).next().is_some();
            let is_chosen = |row| {
                has_subject(row)
                    && subjects.at(row).all(|(setting, name)| selected.get(setting).is_some_and(|it| it == name))
            };
            let cursor = self.cursor.get().filter(|&row| is_chosen(row) || !has_subject(row));
            shown.iter().position(|&row| cursor.map_or_else(|| is_chosen(row), |cursor| row == cursor))
        })
    }

    /// Scrolls to a row that has just been chosen, but not to one that has only moved. Returns the table's row.
    fn follow(self, earlier: Option<usize>, index: Option<usize>) -> Option<usize> {
        let (index, frame) = (index?, self.frame.get_untracked()?);
        let row = self.rows.read_untracked().get(index).copied();
        if row != earlier {
            let top = ROW * index as f64;
            let least = top + 2.0 * ROW - f64::from(frame.client_height());
            frame.set_scroll_top(f64::from(frame.scroll_top()).max(least).min(top) as i32);
        }
        row
    }

    fn choose(self, index: usize) {
        let (shown, run) = (self.shown, self.shown.run());
        let Some(row) = self.rows.read().get(index).copied() else { return };
        self.cursor.set(Some(row));
        let subjects: Vec<_> = Subjects::of(&run.report.tables[self.table]).at(row).collect();
        subjects.iter().for_each(|(setting, name)| shown.select(setting, name));
        for column in ["other", "list"] {
            rows::text(&run.report.tables[self.table], column, row).inspect(|name| shown.select(column, name));
        }
        let scope = match subjects.first() {
            Some(("set", _)) => Scope::Set,
            Some(("gene", _)) => Scope::Gene,
            _ => return,
        };
        let mut fitting = run.report.figures.iter().filter(|figure| figure.scope == scope);
        if !fitting.clone().any(|figure| figure.name == *shown.figure.read()) {
            fitting.next().inspect(|figure| shown.figure.set(figure.name.clone()));
        }
    }

    fn key(self, event: &KeyboardEvent, chosen: Option<usize>) {
        let last = self.rows.read().len().saturating_sub(1);
        let by = |rows: isize| chosen.map_or(0, |index| index.saturating_add_signed(rows).min(last));
        let index = match event.key().as_str() {
            "ArrowDown" => by(1),
            "ArrowUp" => by(-1),
            "PageDown" => by(12),
            "PageUp" => by(-12),
            "Home" => 0,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        self.choose(index);
    }

    /// A cell's style. The first column sticks to the left edge.
    fn placed(self, column: usize) -> String {
        let edges = self.edges.read();
        format!("left:{}px;width:{}px", edges[column], edges[column + 1] - edges[column])
    }

    fn headers(self, columns: Range<usize>) -> AnyView {
        let header = |column: usize| {
            let own = self.order.read_value()[column];
            let (run, catalog) = (self.shown.run(), self.shown.catalog());
            let table = &run.report.tables[self.table];
            let Column { name, values } = &table.columns[own];
            let class = if matches!(values, Values::Numbers(_)) { "number" } else { "" };
            let (heading, help) = catalog.glossary.find(&table.name, name).unwrap_or_else(|| (name.clone(), ""));
            let sort = self.sort.get().filter(|sort| sort.column == own);
            let order = sort.map_or("none", |sort| if sort.descending { "descending" } else { "ascending" });
            let press = move |_| {
                self.sort.set(Sort::after_click(self.sort.get(), own));
                self.frame.get().inspect(|frame| frame.set_scroll_top(0));
            };
            let title = format!("{help} Saved as {name}.");
            view! {
                <div role="columnheader" class=class aria-sort=order aria-colindex=(column + 1).to_string() style=self.placed(column)>
                    <button type="button" title=title on:click=press>{heading}</button>
                </div>
            }
        };
        let any = self.edges.read().len() > 1;
        any.then_some(0).into_iter().chain(columns).map(header).collect::<Vec<_>>().into_any()
    }

    fn row(self, index: usize, columns: Range<usize>, is_chosen: bool) -> impl IntoView + use<> {
        let (run, row) = (self.shown.run(), self.rows.read()[index]);
        let cell = |column: usize| {
            let table = &run.report.tables[self.table];
            let own = &table.columns[self.order.read_value()[column]];
            let (values, text) = (&own.values, rows::display(table, own, row));
            let class = match (values, values.cell(row)) {
                (Values::Numbers(_), _) => "number",
                (_, Cell::Text("supported")) => "supported",
                (_, Cell::Missing | Cell::Text("none")) => "soft",
                _ => "",
            };
            let title = if let Cell::Text(whole) = values.cell(row) {
                Some(whole.chars().take(200).collect::<String>())
            } else {
                None
            };
            let tag = rows::collection(own, row);
            let text = ((!tag.is_empty()).then(|| span("collection", tag)), text);
            view! { <div role="gridcell" class=class title=title aria-colindex=(column + 1).to_string() style=self.placed(column)>{text}</div> }
        };
        view! {
            <div
                role="row"
                id=format!("row-{index}")
                aria-rowindex=(index + 2).to_string()
                aria-selected=is_chosen.to_string()
                style=format!("top:{}px", ROW * (index + 1) as f64)
                on:click=move |_| self.choose(index)
            >
                {[0].into_iter().chain(columns).map(cell).collect::<Vec<_>>()}
            </div>
        }
    }
}
