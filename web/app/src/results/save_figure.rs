//! A figure's wording, size and resolution, and the buttons that save it.

use leptos::prelude::*;
use setwise_figures::Style;
use setwise_protocol::extras::FigureFormat;

use super::{figures::Plate, group_styles};
use crate::{
    state::FigureFile,
    widgets::{Bound, Field, button, div, group, plain, when},
};

const PIXELS_PER_MM: f64 = 96.0 / 25.4;

pub fn view(plate: Plate) -> AnyView {
    let app = plate.shown.app;
    let wording = |label: &str, part: fn(&mut Style) -> &mut Option<String>| {
        let get = move || part(&mut plate.style.get()).clone().unwrap_or_default();
        let set = move |text: String| *part(&mut plate.style.write()) = Some(text).filter(|text| !text.is_empty());
        Field::new(label).placeholder("As drawn").search(Bound::new(get, set))
    };
    let words = vec![
        wording("Title", |style| &mut style.title),
        wording("Horizontal label", |style| &mut style.x_label),
        wording("Vertical label", |style| &mut style.y_label),
    ];
    let width = plate.output("width", "180");
    let height = plate.output("height", "");
    let resolution = plate.output("resolution", "300");
    let marked = plate.output("marked", "false");
    let size = vec![
        Field::new("Width (mm)").number([64.0, 1000.0, 1.0], width),
        Field::new("Height (mm)").placeholder("to fit").number([32.0, 1000.0, 1.0], height),
        Field::new("PNG resolution (dpi)").select(plain(["96", "150", "300", "600"]), resolution),
        Field::new("Mark what is chosen").checkbox(marked),
    ];
    let save = move |file: FigureFile| {
        let pixels = |length: Bound| length.get().parse::<f64>().ok().map(|length| length * PIXELS_PER_MM);
        let selected = if marked.get() == "true" { plate.shown.selected.get() } else { Default::default() };
        let style =
            Style { width: pixels(width).unwrap_or(720.0), height: pixels(height), selected, ..plate.style.get() };
        let name = format!("{}-{}", plate.shown.run().file_stem(), plate.name.get_value());
        plate.picture.get().into_iter().for_each(|picture| app.save_figure(name.clone(), picture, style.clone(), file));
    };
    let vector = move |label: &str, format| button("", label, move || save(FigureFile::Vector(format)));
    let is_network = move || plate.picture.get().is_some_and(|picture| picture.drawing.is_network);
    let formats = vec![
        vector("SVG", FigureFormat::Svg),
        vector("PDF", FigureFormat::Pdf),
        button("", "PNG", move || save(FigureFile::Png(resolution.get().parse().unwrap_or(300.0)))),
        when(is_network, move || vector("GraphML", FigureFormat::GraphMl)),
    ];
    div(
        "stack",
        vec![div("row fill", words), group_styles::view(plate), div("row", size), group("row", "Save as", formats)],
    )
}
