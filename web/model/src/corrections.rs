//! The corrections to how a file is read, as menus.

use setwise_data::{Aspect, Columns, Corrections, DecimalMark, Orientation, Preview, Role, Scale, Setting};

use crate::form::plain;

/// One correction, with its values as text.
pub struct Menu {
    /// Its label.
    pub label: &'static str,
    /// The values on offer for a file, each with its label.
    pub options: fn(&Preview) -> Vec<(String, String)>,
    /// The value by which a file was read, if that is known, given the scale that was found for it.
    pub in_use: fn(&Preview, Option<Scale>) -> Option<String>,
    /// The user's choice.
    pub get: fn(&Corrections) -> Option<String>,
    /// Makes a choice, and forgets any others that it makes meaningless.
    pub set: fn(&mut Corrections, Option<String>),
}

/// Every menu. The first is shown outside the folded corrections.
pub static MENUS: [Menu; 12] = [
    Menu {
        label: Setting::Aspect.label(),
        options: |preview| plain(ASPECTS.iter().filter(|_| preview.has_go_terms).map(|aspect| aspect.1)),
        in_use: |_, _| name_of(&ASPECTS, Some(Aspect::default())),
        get: |chosen| name_of(&ASPECTS, chosen.aspect),
        set: |chosen, name| chosen.aspect = named(&ASPECTS, name),
    },
    Menu {
        label: Setting::Evidence.label(),
        options: |preview| plain(if preview.has_evidence { &["IEA"][..] } else { &[] }),
        in_use: |_, _| None,
        get: |chosen| Some(chosen.without_evidence.join(",")).filter(|codes| !codes.is_empty()),
        set: |chosen, codes| {
            chosen.without_evidence = codes.iter().flat_map(|codes| codes.split(',')).map(String::from).collect()
        },
    },
    Menu {
        label: Setting::Worksheet.label(),
        options: |preview| plain(&preview.worksheets),
        in_use: |preview, _| preview.worksheet.clone(),
        get: |chosen| chosen.worksheet.clone(),
        set: |chosen, worksheet| *chosen = Corrections { worksheet, ..Corrections::default() },
    },
    Menu {
        label: Setting::Object.label(),
        options: |preview| plain(&preview.objects),
        in_use: |preview, _| preview.objects.first().cloned(),
        get: |chosen| chosen.object.clone(),
        set: |chosen, object| *chosen = Corrections { object, ..Corrections::default() },
    },
    Menu {
        label: Setting::Layer.label(),
        options: |preview| plain(&preview.layers),
        in_use: |preview, _| preview.layers.first().cloned(),
        get: |chosen| chosen.layer.clone(),
        set: |chosen, name| chosen.layer = name,
    },
    Menu {
        label: Setting::Scale.label(),
        options: |preview| for_matrix(preview, &SCALES.map(|scale| scale.1)),
        in_use: |_, scale| name_of(&SCALES, scale),
        get: |chosen| name_of(&SCALES, chosen.scale),
        set: |chosen, name| chosen.scale = named(&SCALES, name),
    },
    Menu {
        label: Setting::Columns.label(),
        options: |preview| for_matrix(preview, &KINDS.map(|kind| kind.1)),
        in_use: |_, _| None,
        get: |chosen| name_of(&KINDS, chosen.columns),
        set: |chosen, name| chosen.columns = named(&KINDS, name),
    },
    Menu {
        label: Setting::IdColumn.label(),
        options: |preview| plain(&preview.id_columns),
        in_use: |preview, _| preview.id_column.clone(),
        get: |chosen| chosen.id_column.clone(),
        set: |chosen, name| chosen.id_column = name,
    },
    Menu {
        label: Setting::ValueColumn.label(),
        options: |preview| plain(&preview.value_columns),
        in_use: |_, _| None,
        get: |chosen| chosen.value_column.clone(),
        set: |chosen, name| chosen.value_column = name,
    },
    Menu {
        label: Setting::Comparison.label(),
        options: |preview| plain(&preview.comparisons),
        in_use: |preview, _| preview.comparisons.first().cloned(),
        get: |chosen| chosen.cluster.clone(),
        set: |chosen, name| chosen.cluster = name,
    },
    Menu {
        label: Setting::Orientation.label(),
        options: |preview| {
            preview.orientation.map_or_else(Vec::new, |_| plain(ORIENTATIONS.map(|orientation| orientation.1)))
        },
        in_use: |preview, _| name_of(&ORIENTATIONS, preview.orientation),
        get: |chosen| name_of(&ORIENTATIONS, chosen.orientation),
        set: |chosen, name| {
            chosen.orientation = named(&ORIENTATIONS, name);
            chosen.id_column = None;
            chosen.sample_columns.clear();
        },
    },
    Menu {
        label: Setting::Decimal.label(),
        options: |preview| match preview.role {
            None | Some(Role::Genes | Role::Universe | Role::Chip | Role::Cytobands | Role::Ontology) => Vec::new(),
            _ if preview.has_go_terms => Vec::new(),
            // The numbers of a binary matrix are not text.
            Some(Role::Expression) if !preview.layers.is_empty() => Vec::new(),
            _ => plain(MARKS.map(|mark| mark.1)),
        },
        in_use: |_, _| None,
        get: |chosen| name_of(&MARKS, chosen.decimal),
        set: |chosen, name| chosen.decimal = named(&MARKS, name),
    },
];

/// The columns of a matrix, each with whether it is a sample. Those that the user chose stay listed, so that a choice
/// which made the file unreadable can be undone.
pub fn sample_columns(preview: &Preview, chosen: Option<&Corrections>) -> Vec<(String, bool)> {
    let mut columns = preview.sample_columns.clone();
    for (header, &is_sample) in chosen.iter().flat_map(|chosen| &chosen.sample_columns) {
        match columns.iter_mut().find(|column| column.0 == *header) {
            Some(column) => column.1 = is_sample,
            None => columns.push((header.clone(), is_sample)),
        }
    }
    columns
}

/// Makes the opposite choice for a column that `is_sample` or not, or undoes the earlier choice.
pub fn toggle_sample_column(chosen: &mut Corrections, header: &str, is_sample: bool) {
    if chosen.sample_columns.remove(header).is_none() {
        chosen.sample_columns.insert(header.into(), !is_sample);
    }
}

const ORIENTATIONS: [(Orientation, &str); 2] =
    [(Orientation::SamplesInColumns, "columns"), (Orientation::SamplesInRows, "rows")];
const ASPECTS: [(Aspect, &str); 4] = [
    (Aspect::Bp, Aspect::Bp.describe()),
    (Aspect::Mf, Aspect::Mf.describe()),
    (Aspect::Cc, Aspect::Cc.describe()),
    (Aspect::All, Aspect::All.describe()),
];
const SCALES: [(Scale, &str); 4] = [
    (Scale::Counts, Scale::Counts.describe()),
    (Scale::Linear, Scale::Linear.describe()),
    (Scale::Intensity, Scale::Intensity.describe()),
    (Scale::Log, Scale::Log.describe()),
];
const KINDS: [(Columns, &str); 2] = [(Columns::Samples, "samples"), (Columns::Cells, "single cells")];
const MARKS: [(DecimalMark, &str); 2] = [(DecimalMark::Point, "point (1.5)"), (DecimalMark::Comma, "comma (1,5)")];

fn for_matrix(preview: &Preview, values: &[&str]) -> Vec<(String, String)> {
    plain(if preview.role == Some(Role::Expression) { values } else { &[] })
}

fn name_of<T: PartialEq + Copy>(known: &[(T, &str)], value: Option<T>) -> Option<String> {
    known.iter().find(|known| Some(known.0) == value).map(|known| known.1.into())
}

fn named<T: Copy>(known: &[(T, &str)], name: Option<String>) -> Option<T> {
    known.iter().find(|known| Some(known.1) == name.as_deref()).map(|known| known.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_correction_of_one_value_has_a_menu_that_gives_back_its_choice() {
        let previews = [
            Preview { role: Some(Role::Expression), orientation: Some(Orientation::SamplesInRows), ..<_>::default() },
            Preview { has_go_terms: true, ..<_>::default() },
        ];
        let mut fields = std::collections::BTreeSet::new();
        for menu in &MENUS {
            let value = previews.iter().flat_map(menu.options).last().map_or("any".into(), |option| option.0);
            let mut corrections = Corrections::default();
            (menu.set)(&mut corrections, Some(value.clone()));
            assert_eq!((menu.get)(&corrections), Some(value), "{}", menu.label);
            fields.extend(serde_json::json!(corrections).as_object().unwrap().keys().cloned());
        }
        fields.remove("without_evidence");
        assert_eq!(fields.len(), format!("{:?}", Corrections::default()).matches("None").count(), "{fields:?}");
    }
}
