//! What the figures of a projection share: the list of them, and the samples' colours and names.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Colours, Figure, Layer, Names, Paint, Symbol},
};

use super::{Projected, heatmaps, scatters};
use crate::{
    plots::{components::MAX_NAMED, samples::pick_paints},
    run::{outcome::Outcome, picker::Picker},
};

/// A projection to draw, perhaps with a colour for each of its sets.
pub(crate) struct View<'a> {
    pub projected: &'a Projected,
    pub set_bar: Option<Colours>,
}

type Draw = fn(&View, &mut Picker) -> Figure;

/// Adds the figures of whichever projection `view` finds in `data`.
pub(crate) fn add_figures<D: 'static>(
    outcome: &mut Outcome,
    data: &Rc<D>,
    view: for<'d> fn(&'d D, &mut Picker) -> View<'d>,
) {
    let figures: [(_, Draw); 5] = [
        (("alpha_heatmap", "Alpha heatmap", Scope::Overview), heatmaps::alpha),
        (("gamma_heatmap", "Gamma heatmap", Scope::Overview), heatmaps::gamma),
        (("gene_pair", "Gene pairs", Scope::Set), scatters::gene_pairs),
        (("set_pca", "Set PCA", Scope::Set), scatters::set_pca),
        (("set_against_set", "Set against set", Scope::Set), scatters::set_against_set),
    ];
    for (entry, draw) in figures {
        outcome.figure(entry, data, move |data, picker| match view(data, picker) {
            view if view.projected.order.is_empty() => {
                Figure::empty(entry.1, "No set was projected. The notes say why.")
            }
            view => draw(&view, picker),
        });
    }
}

impl Projected {
    /// The colours of the reference and the test group.
    pub fn pick_paints(&self, picker: &mut Picker) -> [Paint; 2] {
        self.levels().map(|level| pick_paints(&self.cohort, &self.contrast.variable, &[level], picker)[0])
    }

    /// The colour and symbol of these samples, as reference, test or other.
    pub fn roles(&self, samples: impl Iterator<Item = usize>, picker: &mut Picker) -> Colours {
        let paints = self.pick_paints(picker);
        let (groups, [reference, test]) = (&self.groups, self.levels());
        let role = |sample: usize| {
            groups.members.binary_search(&sample).map_or(2, |member| usize::from(groups.is_test[member]))
        };
        let roles: Vec<usize> = samples.map(role).collect();
        let levels = [
            (reference, paints[0], Symbol::Circle),
            (test, paints[1], Symbol::Triangle),
            (if roles.contains(&2) { "other" } else { "" }, Paint::INK.pale(0.65), Symbol::Square),
        ];
        Colours::levels(&self.contrast.variable, levels, roles)
    }

    pub fn all_roles(&self, picker: &mut Picker) -> Colours {
        self.roles(0..self.cohort.sheet.samples.len(), picker)
    }

    /// What the reader wants the samples called: their names, or their values in a column of the sheet.
    pub fn pick_labels(&self, picker: &mut Picker) -> Vec<String> {
        let sheet = &self.cohort.sheet;
        let options: Vec<&str> =
            ["(name)"].into_iter().chain(sheet.columns.iter().map(|column| &*column.name)).collect();
        match picker.choice("label", "Label samples by", &options, 0).checked_sub(1) {
            Some(column) => {
                sheet.columns[column].values.iter().map(|value| value.clone().unwrap_or("NA".into())).collect()
            }
            None => sheet.samples.clone(),
        }
    }

    /// Names these samples for the side of a heatmap.
    pub fn pick_names(&self, samples: &[usize], picker: &mut Picker) -> Names {
        let labels = self.pick_labels(picker);
        let shown = samples.iter().map(|&sample| &labels[sample]);
        if labels == self.cohort.sheet.samples { Names::samples(shown) } else { Names::plain(shown) }
    }

    /// Writes labels beside a layer of all the samples, if the reader wants them.
    pub fn label(&self, points: Layer, picker: &mut Picker) -> Layer {
        let samples = &self.cohort.sheet.samples;
        let labels =
            picker.toggle("names", "Label the samples", samples.len() <= MAX_NAMED).then(|| self.pick_labels(picker));
        points.names(Names::samples(samples)).labels(labels.into_iter().flatten().enumerate())
    }
}
