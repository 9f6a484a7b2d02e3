//! The page before any file has come.

use leptos::prelude::*;

use super::intake;
use crate::{
    examples::{EXAMPLES, Example},
    state::{App, Step},
    widgets::{button, div, paragraph, section, span, tile, title},
};

const PITCH: &str = "Drop in an expression table and learn which pathways are active in each sample, which differ \
                     between groups, and whether to trust that.";
const PRIVACY: &str = "Your files are read and analysed on this computer, inside this tab. Nothing is uploaded or \
                       stored, and the page is barred from contacting any other site.";

pub fn view(app: App) -> AnyView {
    let simulate = move || {
        app.choose_method(setwise_model::questions::SAMPLE_SIZE);
        app.go(Step::Question);
    };
    let examples = div("examples", EXAMPLES.iter().map(|example| card(app, example)).collect());
    div(
        "part welcome",
        vec![
            div("pitch", vec![title("Gene set analysis, in your browser"), paragraph("lead", PITCH)]),
            div("intake", vec![intake::drop_zone(app, "Drop your files here"), intake::paste(app)]),
            section("", "Or open an example", vec![examples]),
            div(
                "small-print",
                vec![paragraph("private", PRIVACY), button("link", "No data yet? Estimate power", simulate)],
            ),
        ],
    )
}

fn card(app: App, example: &'static Example) -> AnyView {
    let content = vec![span("name", example.title), span("", example.about), span("credit", example.credit)];
    tile("example", content.into_any(), Box::new(move || app.open_example(example)))
}
