//! A report as `setwise.js` receives it: plain values, with each table left packed until it is asked for.

use serde::Serialize;
use setwise_protocol::encode;
use setwise_report::{FigureEntry, Finding, Report};
use wasm_bindgen::JsValue;

#[derive(Serialize)]
struct Sent<'a> {
    summary: &'a str,
    findings: &'a [Finding],
    notes: Vec<String>,
    methods: &'a str,
    citations: &'a [String],
    recipe: &'a str,
    figures: &'a [FigureEntry],
    tables: Vec<SentTable<'a>>,
}

#[derive(Serialize)]
struct SentTable<'a> {
    name: &'a str,
    title: &'a str,
    rows: usize,
    #[serde(with = "setwise_report::packed")]
    bytes: Vec<u8>,
}

pub(crate) fn to_js(report: &Report) -> Result<JsValue, serde_wasm_bindgen::Error> {
    let tables = report.tables.iter().map(|table| SentTable {
        name: &table.name,
        title: &table.title,
        rows: table.rows(),
        bytes: encode(table),
    });
    serde_wasm_bindgen::to_value(&Sent {
        summary: &report.summary,
        findings: &report.findings,
        notes: report.notes.iter().map(ToString::to_string).collect(),
        methods: &report.methods,
        citations: &report.citations,
        recipe: &report.recipe,
        figures: &report.figures,
        tables: tables.collect(),
    })
}
