//! The font that PDF and PNG share.

use std::collections::BTreeSet;

use setwise_figures::{Scene, scene::Shape};
use setwise_report::{Notes, words::listed};
use ttf_parser::Face;

/// The font's file.
pub(crate) fn data(bold: bool) -> &'static [u8] {
    if bold { include_bytes!("../fonts/Arimo-Bold.ttf") } else { include_bytes!("../fonts/Arimo-Regular.ttf") }
}

pub(crate) fn face(bold: bool) -> Face<'static> {
    Face::parse(data(bold), 0).expect("the bundled font is valid")
}

/// Warns of any characters in the scene that a file of this `format` shows as boxes.
pub(crate) fn warn_of_missing(scene: &Scene, format: &str, notes: &mut Notes) {
    let faces = [false, true].map(face);
    let mut missing = BTreeSet::new();
    for shape in &scene.shapes {
        if let Shape::Text(content, text) = shape {
            let face = &faces[usize::from(text.font.bold)];
            missing.extend(content.chars().filter(|&character| face.glyph_index(character).is_none()));
        }
    }
    if !missing.is_empty() {
        let missing = listed(missing.iter().map(char::to_string));
        notes.warn(format!("The {format}'s font has no {missing}, which show as boxes. SVG shows every script."));
    }
}
