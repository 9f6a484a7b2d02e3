//! One figure of each kind, checked at several sizes. Set `GALLERY` to a folder to look at them.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use setwise_figures::{Style, Theme, layout, scene::Shape};
use setwise_report::figure::*;

use crate::checks;

const SETS: [&str; 6] = [
    "REACTOME_RESPIRATORY_ELECTRON_TRANSPORT_ATP_SYNTHESIS_BY_CHEMIOSMOTIC_COUPLING_AND_HEAT_PRODUCTION",
    "REACTOME_CELL_CYCLE_CHECKPOINTS",
    "REACTOME_INTERFERON_ALPHA_BETA_SIGNALING",
    "REACTOME_TRANSLATION",
    "REACTOME_REGULATION_OF_CHOLESTEROL_BIOSYNTHESIS_BY_SREBP",
    "REACTOME_DNA_REPAIR",
];

fn normal(count: usize, seed: u64) -> Vec<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0).collect()
}

fn numbered(stem: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{stem}{number}")).collect()
}

fn sets(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{}_{index}", SETS[index % SETS.len()])).collect()
}

fn indices(count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(|index| index as f64)
}

fn volcano(count: usize) -> Body {
    let effect = normal(count, 1);
    let height: Vec<f64> = effect.iter().zip(normal(count, 2)).map(|(x, noise)| x * x * (0.5 * noise).exp()).collect();
    let call = effect.iter().zip(&height).map(|(&x, &y)| if y < 4.0 { 0 } else { 1 + usize::from(x < 0.0) });
    let calls = Colours::levels("", [("not called", Paint::MUTED), ("up", Paint::UP), ("down", Paint::DOWN)], call);
    let top: Vec<usize> = (0..count).filter(|&gene| height[gene] > 15.0).take(20).collect();
    let genes = Layer::points(effect, height).colours(calls).names(Names::genes(numbered("GENE", count))).named(top);
    Chart::new(Axis::linear("log2 fold change").symmetric(), "−log10 p")
        .layers([genes, Layer::horizontal(4.0).dashed().labels([(0, "FDR 5%")])])
        .into()
}

fn enrichment() -> Body {
    let walk = indices(12_000).map(|rank| 0.7 * (rank / 12_000.0).powf(0.25) * (1.0 - rank / 12_000.0));
    let members = normal(150, 3).into_iter().map(|z| (z * z * 1500.0) % 12_000.0);
    let scores = indices(12_000).map(|rank| -((rank + 1.0) / (12_000.0 - rank)).ln());
    Charts::stack([
        Chart::new("", "Running sum").layer(Layer::line(indices(12_000), walk)).note("NES 2.31, FDR 0.003").weight(5.0),
        Chart::new("", Axis::hidden()).layer(Layer::ticks(members)).weight(0.7),
        Chart::new("Rank", "Moderated t").layer(Layer::area(indices(12_000), scores).colours(Paint::MUTED)).weight(2.0),
    ])
    .into()
}

fn dots() -> Body {
    let p =
        Colours::scaled(indices(15).map(|index| 10_f64.powf(index / 2.0 - 9.0)), ColourScale::p_values("Adjusted p"));
    let sizes = normal(15, 4).into_iter().map(|z| (30.0 + 12.0 * z).round());
    let dots = Layer::points(indices(15).map(|index| 9.0 - index / 2.0), indices(15)).colours(p).sizes("Genes", sizes);
    Chart::new("Fold enrichment", Names::sets(sets(15))).layer(dots).into()
}

fn ticks_table() -> Body {
    let rows = (0..8).map(|row| Layer::ticks_in_row(row, normal(60, row as u64).into_iter().map(|z| 900.0 * z * z)));
    let nes = normal(8, 5);
    let p = Layer::text(indices(8).map(|row| (0.0, row, "1.2e-5")));
    Charts::row([
        Chart::new("Rank", Names::sets(sets(8))).layers(rows).weight(3.0),
        Chart::new("NES", "")
            .layer(Layer::bars(nes.clone()).colours(Colours::each(nes.into_iter().map(Paint::sign))))
            .weight(1.5),
        Chart::new(Axis::hidden(), "").title("p").layer(p),
    ])
    .into()
}

fn boxes(count: usize, stem: &str) -> Chart {
    let summary = |z: f64| Summary { five: [-2.0, -0.6, 0.0, 0.7, 2.1].map(|q| q + z / 2.0), outliers: vec![3.5 + z] };
    let groups = Colours::groups("Tissue", (0..count).map(|item| Some(["normal", "tumour"][2 * item / count])));
    Chart::new(Names::samples(numbered(stem, count)), "Score")
        .layer(Layer::boxes(normal(count, 6).into_iter().map(summary)).colours(groups))
}

fn curves() -> Body {
    let curve = |panel: usize, method: usize| {
        let x = indices(101).map(|step| step / 100.0);
        let line = Layer::line(x.clone(), x.map(|x| x.powf(1.0 / (2 + panel + 2 * method) as f64)));
        line.colours(Paint::group(method)).legend(format!("weight {method}: AUC 0.{}", 70 + panel + method))
    };
    let panel = |panel| {
        let chart = Chart::new("False positive rate", "True positive rate").title(format!("Variant {panel}")).equal();
        chart.layer(Layer::diagonal().dotted()).layers((0..3).map(|method| curve(panel, method)))
    };
    Charts::facets(2, (0..4).map(panel)).into()
}

fn assorted() -> Body {
    let histogram =
        Layer::histogram(indices(21).map(|edge| edge / 20.0), indices(20).map(|bin| 300.0 + 900.0 / (bin + 1.0)));
    let scatter = Layer::points(
        normal(3000, 7).into_iter().map(|z| (2.0 * z + 4.0).exp()),
        normal(3000, 8).into_iter().map(|z| (3.0 * z - 6.0).exp()),
    );
    let arrows = normal(8, 9).into_iter().zip(normal(8, 10)).map(|head| ((0.0, 0.0), head));
    let groups = Colours::groups("Group", (0..20).map(|item| Some(["A", "B", "C"][item % 3]))).with_symbols();
    let counts = [40.0, 3.0, 0.0, 9.0, 120.0, 6.0, 1.0, 12.0, 33.0];
    let balloons = Layer::points(indices(9).map(|cell| cell % 3.0), indices(9).map(|cell| (cell / 3.0).floor()));
    let levels = || Names::plain(["down", "none", "up"]);
    Charts::grid(
        2,
        [
            Chart::new("p", Axis::counts("Genes"))
                .layers([histogram, Layer::vertical(0.3).colours(Paint::UP).labels([(0, "observed")])]),
            Chart::new(Axis::log("Mean count"), Axis::log("Dispersion")).layer(scatter),
            Chart::new("PC1 (41%)\nKLK3, FKBP5", "PC2 (12%)")
                .layer(Layer::arrows(arrows).names(Names::genes(numbered("KLK", 8))).named(0..8))
                .layer(Layer::points(normal(20, 11), normal(20, 12)).colours(groups)),
            Chart::new(levels(), levels()).layer(
                balloons.sizes("", counts).labels(counts.map(|count| count.to_string()).into_iter().enumerate()),
            ),
        ],
    )
    .into()
}

/// A balanced tree over the items in their own order.
fn tree(items: usize) -> impl Iterator<Item = (usize, usize, f64)> {
    (0..items - 1).map(move |step| (2 * step, 2 * step + 1, 1.0 / (items - step) as f64))
}

fn heatmap(rows: usize, columns: usize) -> Heatmap {
    let noise = normal(9973, 13);
    let value = |(row, column): (usize, usize)| {
        noise[(row * columns + column) % 9973] + if (2 * row < rows) == (2 * column < columns) { 1.0 } else { -1.0 }
    };
    let groups = Colours::groups("Tissue", (0..columns).map(|column| Some(["normal", "tumour"][2 * column / columns])));
    let ages = Colours::scaled(normal(columns, 14).into_iter().map(|z| 50.0 + 9.0 * z), ColourScale::sequential("Age"));
    let samples = Side::new(Names::samples(numbered("GSM10", columns))).tree(tree(columns)).bars([groups, ages]);
    let values = Array2::from_shape_fn((rows, columns), value);
    Heatmap::new(
        values.view(),
        Side::new(Names::sets(sets(rows))).tree(tree(rows)),
        samples,
        ColourScale::diverging("Row z-score").range(-3.0, 3.0),
    )
}

fn network(count: usize) -> Body {
    let draws = normal(2 * count, 15);
    let nodes = sets(count)
        .into_iter()
        .zip(&draws)
        .map(|(name, z)| Node::set(name).size((8.0 + 4.0 * z).round()).stressed(*z > 2.0));
    let back = |(index, z): (usize, &f64)| {
        Some(
            Edge::new(index / 2, (index / 2).checked_sub(1 + (z.abs() * count as f64 / 12.0) as usize)?)
                .weight(z / 4.0),
        )
    };
    let edges = draws.iter().enumerate().filter(|(index, _)| index % 5 < 3).filter_map(back);
    Network::new(nodes, edges).signed().size_label("Degree").weight_label("Partial correlation").into()
}

fn venn(lists: usize) -> Body {
    Venn::new((0..lists).map(|list| {
        (format!("weight {list}"), (0..900).filter(move |item| item % (list + 2) == 0 || item % 11 == list))
    }))
    .into()
}

fn gallery() -> Vec<(&'static str, Figure)> {
    let swarm = Layer::swarm(indices(60).map(|item| item % 2.0), normal(60, 16)).colours(Paint::INK);
    let small = heatmap(6, 8).printed(normal(48, 17));
    let dotted = Heatmap { scale: ColourScale::between("Alpha", [0, 1].map(Paint::group)).into(), ..heatmap(12, 20) };
    let bodies = [
        ("volcano", volcano(100_000)),
        ("enrichment", enrichment()),
        ("dots", dots()),
        ("ticks", ticks_table()),
        ("groups", boxes(2, "group ").layer(swarm).into()),
        ("boxes", boxes(24, "sample_").into()),
        ("many-boxes", boxes(400, "S").into()),
        ("curves", curves()),
        ("assorted", assorted()),
        ("heatmap", heatmap(50, 37).into()),
        ("heatmap-printed", small.into()),
        ("heatmap-dots", dotted.dots((0..240).map(|cell| (cell % 23) as u8 / 10), "beta z > 2", "beta z > 3").into()),
        ("heatmap-large", heatmap(1000, 3000).into()),
        ("network", network(30)),
        ("network-large", network(600)),
        ("venn2", venn(2)),
        ("venn3", venn(3)),
        ("venn4", venn(4)),
        ("upset", venn(6)),
        ("empty", Body::Empty("No set passes the threshold. Raise alpha to see the nearest ones.".into())),
    ];
    bodies
        .into_iter()
        .map(|(name, body)| (name, Figure::new(format!("An example: {name}"), "A caption.", body)))
        .collect()
}

#[test]
fn no_text_is_cut_off_or_overlaps_other_text() {
    let sizes = [
        (720.0, None, Theme::Light),
        (560.0, None, Theme::Dark),
        (340.0, None, Theme::Light),
        (900.0, Some(500.0), Theme::Light),
    ];
    for (name, figure) in gallery() {
        for (width, height, theme) in sizes {
            let scene = layout(&figure, &Style { width, height, theme, ..Style::default() });
            if let Some(folder) = std::env::var_os("GALLERY") {
                std::fs::write(std::path::Path::new(&folder).join(format!("{width}-{name}.svg")), scene.to_svg())
                    .unwrap();
            }
            assert_eq!(checks::text_faults(&scene), [""; 0], "{name} at {width}");
            assert_eq!(scene.height, height.unwrap_or(scene.height), "{name}");
        }
    }
}

#[test]
fn no_more_is_drawn_than_can_be_seen() {
    let scene = layout(&Figure::new("", "", volcano(100_000)), &Style::default());
    assert!(scene.shapes.len() < 20_000, "{}", scene.shapes.len());
    let scene = layout(&Figure::new("", "", heatmap(1000, 3000)), &Style::default());
    let cells = |shape: &Shape| if let Shape::Cells(_, raster) = shape { raster.cells.len() } else { 0 };
    assert!(scene.shapes.iter().map(cells).max().unwrap() as f64 <= scene.width * scene.height);
}

#[test]
fn a_click_on_a_cell_chooses_its_row_and_column_at_any_zoom() {
    let figure = Figure::new("", "", heatmap(64, 32));
    let mut style = Style::default();
    let under_corner = |style: &Style| {
        let scene = layout(&figure, style);
        let cells = scene.viewport.unwrap().frame;
        let corner = (cells.left + cells.width - 2.0, cells.top + cells.height - 2.0);
        (scene.hit(&figure, corner).unwrap(), corner, scene)
    };
    let (whole, corner, scene) = under_corner(&style);
    assert_eq!(whole.choices, [("set".into(), sets(64)[63].clone()), ("sample".into(), "GSM1032".into())]);
    style.zoom(scene.viewport.unwrap(), corner, 4.0);
    let (zoomed, _, zoomed_scene) = under_corner(&style);
    assert_eq!(zoomed_scene.height, scene.height);
    assert_eq!(zoomed.lines, whole.lines);
    assert!(zoomed.bounds.height > 3.9 * whole.bounds.height);
}

#[test]
fn a_dragged_node_is_found_where_it_was_dropped() {
    let (figure, mut style) = (Figure::new("", "", network(30)), Style::default());
    style.drag(layout(&figure, &style).viewport.unwrap(), 7, (20.0, 20.0));
    let hit = layout(&figure, &style).hit(&figure, (20.0, 20.0)).unwrap();
    assert_eq!((hit.node, &hit.choices[0].1), (Some(7), &sets(30)[7]));
}

#[test]
fn hovering_a_point_gives_its_name_and_values() {
    let points = Layer::points([1.0, 2.5], [3.0, 40.0]).names(Names::genes(["ACTB", "KLK3"]));
    let figure = Figure::new("", "", Chart::new("Effect", Axis::log("Mean")).layer(points));
    let scene = layout(&figure, &Style::default());
    let Some(Shape::Circle(centre, ..)) = scene.shapes.iter().rfind(|shape| matches!(shape, Shape::Circle(..))) else {
        panic!("no point is drawn")
    };
    assert_eq!(scene.hit(&figure, *centre).unwrap().lines, ["KLK3", "Effect: 2.5", "Mean: 40"]);
}

#[test]
fn equal_counts_have_equal_dots_in_every_panel() {
    let panel =
        |counts: [f64; 2]| Chart::new("", "").layer(Layer::points([1.0, 2.0], [1.0, 2.0]).sizes("Genes", counts));
    let scene =
        layout(&Figure::new("", "", Charts::stack([panel([10.0, 40.0]), panel([10.0, 20.0])])), &Style::default());
    let radius = |shape: &Shape| if let Shape::Circle(_, radius, _) = shape { Some(*radius) } else { None };
    let radii: Vec<f64> = scene.shapes.iter().filter_map(radius).collect();
    assert_eq!([radii[0], radii[1]], [radii[2], 2.0 * radii[2]]);
    assert_eq!(scene.to_svg().matches(">Genes<").count(), 1);
}
