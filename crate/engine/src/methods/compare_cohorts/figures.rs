//! The figures of `compare_cohorts`.

use std::{collections::BTreeMap, rc::Rc};

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Colours, Edge, Figure, Layer, Names, Network, Node, Paint, Symbol},
    words::{count, grouped, rounded},
};

use super::agreement::{Agreement, Core, Pair, group_counts};
use crate::{
    methods::ees::Group,
    run::{outcome::Outcome, picker::Picker},
};

const NO_CORE: &str = "No set is enriched in the same direction in both cohorts.";

pub(super) fn add(outcome: &mut Outcome, agreement: Agreement) {
    let view = &Rc::new(agreement);
    outcome.figure(("grouped", "Agreement of groups", Scope::Overview), view, |view, _| {
        view.by_group("Agreement on sets", "Sets", view.shared(), view.p)
    });
    outcome.figure(("contingency", "Agreement of scores", Scope::Overview), view, |view, _| {
        view.by_score("Agreement on sets", "Sets", view.shared())
    });
    outcome.figure(("network", "Core sets and genes", Scope::Overview), view, |view, picker| view.network(picker));
    outcome.figure(("gene_grouped", "Agreement of genes' groups", Scope::Set), view, |view, picker| {
        view.of_core(picker, |core| {
            view.by_group(&core.name, "Genes", core.genes.iter().map(|gene| gene.1), core.gene_p)
        })
    });
    outcome.figure(("gene_contingency", "Agreement of genes' scores", Scope::Set), view, |view, picker| {
        view.of_core(picker, |core| view.by_score(&core.name, "Genes", core.genes.iter().map(|gene| gene.1)))
    });
}

/// A square table of counts, row by row with the first cohort in the rows, as balloons.
fn balloons(title: &str, (things, what): (&str, &str), levels: &[String], counts: &[usize], note: String) -> Figure {
    let (size, filled) = (levels.len(), (0..counts.len()).filter(|&cell| counts[cell] > 0).collect::<Vec<_>>());
    if filled.is_empty() {
        return Figure::empty(title, format!("No {} were tested in both cohorts.", things.to_lowercase()));
    }
    let shade =
        |&cell: &usize| Paint::ACCENT.pale(0.4 + 0.6 * (cell / size).abs_diff(cell % size) as f32 / (size - 1) as f32);
    let (across, down) =
        (filled.iter().map(|cell| (cell / size) as f64), filled.iter().map(|cell| (size - 1 - cell % size) as f64));
    let points = Layer::points(across, down)
        .sizes("", filled.iter().map(|&cell| counts[cell] as f64))
        .colours(Colours::each(filled.iter().map(shade)))
        .labels(filled.iter().map(|&cell| grouped(counts[cell])).enumerate())
        .weight(if size > 3 { 1.6 } else { 3.5 });
    let x = Axis::categories(Names::plain(levels)).label(format!("{what} in cohort 1"));
    let y = Axis::categories(Names::plain(levels.iter().rev())).label(format!("{what} in cohort 2"));
    let caption = format!(
        "{things} in both cohorts. A balloon's area is their number, and it is darker the further it lies from the rising \
         diagonal, on which the cohorts agree."
    );
    Figure::new(title, caption, Chart::new(x, y).layer(points).note(note))
}

impl Agreement {
    fn by_group(&self, title: &str, things: &str, pairs: impl Iterator<Item = Pair>, p: f64) -> Figure {
        let counts = group_counts(&self.cohorts[0], pairs).concat();
        let p = if p > 0.0 { rounded(p) } else { "< 1e-300".into() };
        balloons(
            title,
            (things, "Group"),
            &Group::NAMES.map(String::from),
            &counts,
            format!("Fisher's exact test, p {p}"),
        )
    }

    fn by_score(&self, title: &str, things: &str, pairs: impl Iterator<Item = Pair>) -> Figure {
        let most = self.cohorts[0].runs() as i32;
        let levels: Vec<String> = (-most..=most).map(|ees| ees.to_string().replace('-', "−")).collect();
        let counts: Vec<usize> = self.score_counts(pairs).iter().map(|cell| cell.1).collect();
        balloons(title, (things, "EES"), &levels, &counts, String::new())
    }

    fn of_core(&self, picker: &mut Picker, draw: impl FnOnce(&Core) -> Figure) -> Figure {
        let names: Vec<String> = self.core.iter().map(|core| core.name.clone()).collect();
        if names.is_empty() {
            Figure::empty("Agreement on genes", NO_CORE)
        } else {
            draw(&self.core[picker.set(&names, 0)])
        }
    }

    fn network(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "Core sets and their leading genes";
        if self.core.is_empty() {
            return Figure::empty(TITLE, NO_CORE);
        }
        let sets = picker.count("sets", "Sets shown", self.core.len().min(100), 12);
        let least = picker.count("min_links", "Minimum links of a gene", 100, self.min_links);
        let links = self.links(sets, least);
        if links.is_empty() {
            return Figure::empty(
                TITLE,
                format!("No gene is in the leading edge of at least {least} of these core sets. Ask for fewer links."),
            );
        }
        // For each gene, its node and whether each cohort supports it in some set.
        let mut genes: BTreeMap<&str, (usize, [bool; 2])> = BTreeMap::new();
        for &(_, gene, pair) in &links {
            let (own, new) = (&mut genes.entry(gene).or_default().1, self.supports(pair));
            *own = [own[0] | new[0], own[1] | new[1]];
        }
        genes.values_mut().zip(sets..).for_each(|(gene, node)| gene.0 = node);
        let set_node = |core: &Core| {
            let detail = format!("EES {} and {}", core.ees[0], core.ees[1]);
            Node::set(&core.name).symbol(Symbol::Square).size(core.genes.len() as f64).stressed(true).detail(detail)
        };
        let levels = [
            ("set, up", Paint::UP),
            ("set, down", Paint::DOWN),
            ("gene, both cohorts", Paint::INK),
            ("gene, cohort 1 only", Paint::group(2)),
            ("gene, cohort 2 only", Paint::group(3)),
        ];
        let of_genes = genes.values().map(|gene| 2 + usize::from(!gene.1[1]) + 2 * usize::from(!gene.1[0]));
        let colours = Colours::levels(
            "",
            levels,
            self.core[..sets].iter().map(|core| usize::from(core.ees[0] < 0)).chain(of_genes),
        );
        let nodes = self.core[..sets].iter().map(set_node).chain(genes.keys().map(Node::gene));
        let edges = links.iter().map(|link| Edge::new(link.0, genes[link.1].0));
        let caption = format!(
            "Squares are the first {sets} of {}. A gene is joined to a set if it is in that set's leading edge in \
             either cohort, and is shown if it has at least {}.",
            count(self.core.len(), "core set"),
            count(least, "such link"),
        );
        Figure::new(TITLE, caption, Network::new(nodes, edges).colours(colours).size_label("Genes"))
    }
}
