//! The colours and the order of a figure's groups. They belong to the study, so that its figures agree.

use leptos::prelude::*;
use setwise_report::{Control, ControlKind, Settings};

use super::figures::Plate;
use crate::widgets::{Bound, Field, button, div, each, sign_button, span, when};

pub fn view(plate: Plate) -> AnyView {
    let names = move |is_wanted: fn(&ControlKind) -> bool| {
        let picture = plate.picture.get();
        let controls = picture.iter().flat_map(|picture| &picture.drawing.controls);
        controls.filter(|control| is_wanted(&control.kind)).map(|control| control.name.clone()).collect()
    };
    let is_edited = move || !plate.shown.app.workspace.read().group_styles(plate.shown.run().order.study).is_empty();
    let parts = vec![
        each(move || names(|kind| matches!(kind, ControlKind::Colour(_))), move |name| colour(plate, name)),
        each(move || names(|kind| matches!(kind, ControlKind::Order(_))), move |name| order(plate, name)),
        when(is_edited, move || button("quiet", "Reset colours and order", move || edit(plate, &Settings::clear))),
    ];
    div("row groups", parts)
}

fn edit(plate: Plate, change: &dyn Fn(&mut Settings)) {
    let mut workspace = plate.shown.app.workspace.write();
    if let Some(study) = workspace.study_with_mut(plate.shown.run().order.study) {
        change(&mut study.group_styles);
    }
}

fn find(plate: Plate, name: &str) -> Option<Control> {
    plate.picture.get()?.drawing.controls.iter().find(|control| control.name == name).cloned()
}

/// The label of a control, and its value, which it takes from the drawing and gives to the study.
fn bind(plate: Plate, name: &str, value: fn(Control) -> String) -> (String, Bound) {
    let label = untrack(|| find(plate, name)).map(|control| control.label).unwrap_or_default();
    let name = StoredValue::new(name.to_owned());
    let get = move || find(plate, &name.get_value()).map(value).unwrap_or_default();
    let set = move |value: String| edit(plate, &|styles| drop(styles.insert(name.get_value(), value.clone())));
    (label, Bound::new(get, set))
}

fn colour(plate: Plate, name: &str) -> AnyView {
    let (group, bound) = bind(plate, name, |control| control.value);
    Field::new(format!("Colour of {group}")).colour(bound)
}

fn order(plate: Plate, name: &str) -> AnyView {
    let (column, bound) = bind(plate, name, |control| match control.kind {
        ControlKind::Order(groups) => groups.join("\n"),
        _ => String::new(),
    });
    let groups = move || bound.get().lines().map(String::from).collect::<Vec<_>>();
    let chip = move |group: &str| {
        let own = group.to_owned();
        let move_earlier = move || {
            let mut groups = groups();
            let index = groups.iter().position(|group| *group == own).unwrap_or(0);
            groups.swap(index, index.saturating_sub(1));
            bound.set(groups.join("\n"));
        };
        div("chip", vec![sign_button("←", format!("Move {group} earlier"), move_earlier), span("", group)])
    };
    Field::new(format!("Order of {column}")).several("chips", vec![each(groups, chip)])
}
