//! The figures of `benchmark`.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, Colours, Figure, Layer, Names, Paint, Venn},
};

use super::{Scored, variants::Family};
use crate::run::{outcome::Outcome, picker::Picker};

pub(super) fn add(outcome: &mut Outcome, scored: Scored) {
    let view = &Rc::new(scored);
    outcome.figure(("roc", "ROC curves", Scope::Overview), view, |view, _| view.roc());
    outcome.figure(("auc", "Area under the curve", Scope::Overview), view, |view, _| view.areas());
    outcome.figure(("venn_weights", "Positives found, by weight", Scope::Overview), view, |view, picker| {
        view.by_weight(picker)
    });
    if view.nulls().len() == 2 {
        outcome.figure(("venn_nulls", "Positives found, by null", Scope::Overview), view, |view, picker| {
            view.by_null(picker)
        });
    }
}

impl Scored {
    fn families(&self) -> Vec<Family> {
        Family::ALL.into_iter().filter(|&family| !self.family(family).is_empty()).collect()
    }

    fn nulls(&self) -> Vec<Family> {
        self.families().into_iter().filter(|family| family.is_gsea()).collect()
    }

    fn roc(&self) -> Figure {
        let line = |(number, variant): (usize, usize)| {
            let points = [[0.0; 3]].into_iter().chain(self.curves[variant].curve());
            let (x, y): (Vec<f64>, Vec<f64>) = points.map(|[_, x, y]| (x, y)).unzip();
            Layer::line(x, y).colours(Paint::group(number)).legend(format!(
                "{}: {}",
                self.variants[variant].label,
                self.area_text(variant)
            ))
        };
        let panel = |family: Family| {
            let [x, y] = ["False positive rate", "True positive rate"].map(|label| Axis::linear(label).range(0.0, 1.0));
            let lines = self.family(family).into_iter().enumerate().map(line);
            Chart::new(x, y).title(family.title()).layer(Layer::diagonal().dashed()).layers(lines).equal()
        };
        let families = self.families();
        let caption = format!("For {}. The legends give each area with its 95% interval.", self.controls.describe());
        Figure::new("ROC curves", caption, Charts::grid(families.len().min(2), families.into_iter().map(panel)))
    }

    fn areas(&self) -> Figure {
        let (areas, families): (Vec<[f64; 3]>, _) =
            (self.curves.iter().map(|curve| curve.area()).collect(), self.families());
        let levels = families.iter().map(|&family| (family.title(), Paint::group(family as usize)));
        let indices =
            self.variants.iter().filter_map(|variant| families.iter().position(|&family| family == variant.family));
        let colours = Colours::levels("", levels, indices);
        let points = Layer::points(areas.iter().map(|area| area[0]), (0..areas.len()).map(|row| row as f64));
        let names = Names::plain(self.variants.iter().map(|variant| &variant.name));
        let chart = Chart::new(Axis::linear("Area under the ROC curve").including(0.5).including(1.0), names)
            .layer(Layer::vertical(0.5).dashed())
            .layer(Layer::intervals(areas.iter().map(|area| (area[1], area[2]))).colours(colours.clone()))
            .layer(points.colours(colours));
        Figure::new(
            "Area under the curve",
            "Each variant's area with its 95% interval. Chance is at the dashed line.",
            chart,
        )
    }

    fn by_weight(&self, picker: &mut Picker) -> Figure {
        let nulls = self.nulls();
        let null = nulls[picker.choice("null", "Null", &nulls.iter().map(|null| null.title()).collect::<Vec<_>>(), 0)];
        self.venn(
            null.title(),
            self.family(null).into_iter().map(|variant| (&*self.variants[variant].label, variant)),
            picker,
        )
    }

    fn by_null(&self, picker: &mut Picker) -> Figure {
        let labels: Vec<&str> =
            self.family(Family::Genes).iter().map(|&variant| &*self.variants[variant].label).collect();
        let weight = picker.choice("weight", "Weight", &labels, 0);
        let lists = [("genes", Family::Genes), ("samples", Family::Samples)]
            .map(|(name, null)| (name, self.family(null)[weight]));
        self.venn(&format!("Permuting genes or samples, {}", labels[weight]), lists.into_iter(), picker)
    }

    fn venn<'a>(&self, title: &str, lists: impl Iterator<Item = (&'a str, usize)>, picker: &mut Picker) -> Figure {
        let threshold = picker.number("threshold", "Threshold of p", 0.0..=1.0, 0.01, 0.05);
        let found = |variant: usize| {
            (0..self.controls.positives).filter(move |&set| self.variants[variant].values[set] < threshold)
        };
        let venn = Venn::new(lists.map(|(name, variant)| (name, found(variant))));
        if venn.regions.is_empty() {
            return Figure::empty(title, format!("No positive control has p < {threshold}."));
        }
        Figure::new(title, format!("How many positive controls have p < {threshold} in just these variants."), venn)
    }
}
