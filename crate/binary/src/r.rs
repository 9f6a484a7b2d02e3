//! R's .rds and .RData files. They are read as data: no code in them is run, and no package is needed.

mod classes;
mod frame;
mod input;
mod matrix;
mod object;
mod parse;
mod seurat;

use frame::Frame;
use object::{Document, Object};
use setwise_data::{Contents, Decoded, Selection, Setting, Source};
use setwise_report::{Error, Result, words::listed};

use crate::choice;

pub(crate) fn decode(source: &Source, selection: &Selection) -> Result<Decoded> {
    let document = parse::document(input::Input::open(source)?)?;
    let mut contents = Contents::default();
    let object = choose(&document, selection.object.as_deref(), &mut contents)?;
    contents.layout = format!("R {}", object.class());
    let others = document.objects.iter().filter(|(_, other)| !std::ptr::eq(other, object));
    let frames: Vec<(&str, Frame)> = others.filter_map(|(name, other)| Some((&**name, Frame::of(other)?))).collect();
    let is_described = |names: &[String]| frames.iter().any(|(_, frame)| frame.sheet_for(names).is_some());

    let mut matrix = match Frame::of(object) {
        Some(frame) if !is_described(&frame.numeric_names()) => return Ok(Decoded::DataFrame(frame.text()?, contents)),
        Some(frame) => frame.matrix(contents)?,
        None => classes::decode(&document, object, selection.layer.as_deref(), contents)?,
    };
    let sheet = frames.iter().find_map(|(name, frame)| Some((name, frame.sheet_for(&matrix.sheet.samples)?)));
    if let Some((name, sheet)) = sheet.filter(|_| !classes::has_own_sheet(object)) {
        matrix.contents.notes.info(format!("The sample sheet was taken from the data frame \"{name}\"."));
        matrix.sheet = sheet;
    }
    Ok(Decoded::Matrix(Box::new(matrix)))
}

/// The object that is `wanted`, or else the largest that can be read.
fn choose<'a>(document: &'a Document, wanted: Option<&str>, contents: &mut Contents) -> Result<&'a Object> {
    if let [(_, only)] = &document.objects[..] {
        return Ok(only);
    }
    let is_known = |object: &Object| Frame::of(object).is_some() || classes::is_known(object);
    let offered = document.objects.iter().filter(|(name, object)| is_known(object) || wanted == Some(name));
    let (names, objects): (Vec<String>, Vec<&Object>) =
        offered.map(|(name, object)| (name.to_string(), object)).unzip();
    let Some(largest) = (0..objects.len()).rev().max_by_key(|&index| classes::size(document, objects[index])) else {
        let found = listed(document.objects.iter().map(|(name, object)| format!("{name} ({})", object.class())));
        let found = if found.is_empty() { "nothing" } else { &found };
        return Err(Error::new(format!("The file has no matrix or table. It holds {found}."), classes::KNOWN));
    };
    let chosen = wanted.map_or(Ok(largest), |wanted| choice::find(&names, wanted, "object"))?;
    contents.objects = choice::offer(&names, chosen, ("objects", Setting::Object), contents);
    Ok(objects[chosen])
}
