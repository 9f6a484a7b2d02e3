//! No numbers, names or sizes can make drawing fail.

use ndarray::Array2;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use setwise_figures::{Style, View, layout};
use setwise_report::figure::*;

fn number() -> impl Strategy<Value = f64> {
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, 1.0, 1.0 + 1e-15, -1.0, 5e-324, f64::MAX, f64::MIN];
    prop_oneof![select(odd.to_vec()), -5.0..5.0, any::<f64>()]
}

fn numbers() -> impl Strategy<Value = Vec<f64>> {
    vec(number(), 0..6)
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof![vec(any::<char>(), 0..60).prop_map(String::from_iter), Just("</text><script>&\"\0".to_owned())]
}

fn colours() -> impl Strategy<Value = Colours> {
    (numbers(), name(), number(), number(), 0..6).prop_map(|(values, label, a, b, kind)| match kind {
        0 => Colours::scaled(values, ColourScale::diverging(label).stepped(a)),
        1 => Colours::scaled(values, ColourScale::p_values(label)),
        2 => Colours::scaled(values, ColourScale::sequential(label).range(a, b)),
        3 => Colours::scaled(values, ColourScale::levels("", [(label, Paint::UP.pale(a as f32))])),
        4 => Colours::each([]),
        _ => Paint::group(usize::MAX).into(),
    })
}

fn axis() -> impl Strategy<Value = Axis> {
    (name(), vec(name(), 0..4), number(), number(), 0..8).prop_map(|(label, names, a, b, kind)| match kind {
        0 => Axis::log(label),
        1 => Axis::log(label).range(a, b),
        2 => Axis::counts(label).including(a),
        3 => Axis::categories(Names::sets(names)),
        4 => Axis::hidden(),
        5 => Axis::linear(label).range(a, b),
        6 => Axis::linear(label).symmetric(),
        _ => Axis::linear(label),
    })
}

fn layer() -> impl Strategy<Value = Layer> {
    (numbers(), numbers(), number(), colours(), vec(name(), 0..4), 0..15).prop_map(
        |(x, y, one, colours, names, kind)| {
            let pairs: Vec<(f64, f64)> = x.iter().copied().zip(y.iter().copied()).collect();
            let layer = match kind {
                0 => Layer::points(x, y),
                1 => Layer::points(x, y.clone()).sizes("size", y),
                2 => Layer::swarm(x, y),
                3 => Layer::line(x, y),
                4 => Layer::area(x, y),
                5 => Layer::bars(y).at(x),
                6 => Layer::histogram(x, y),
                7 => Layer::boxes(pairs.iter().map(|&(a, b)| Summary { five: [a, b, one, a, b], outliers: y.clone() })),
                8 => Layer::intervals(pairs),
                9 => Layer::arrows(pairs.iter().map(|&pair| (pair, (one, 1.0)))),
                10 => Layer::horizontal(one),
                11 => Layer::vertical(one),
                12 => Layer::diagonal(),
                13 => Layer::ticks_in_row(1, x),
                _ => Layer::text(pairs.iter().map(|&(x, y)| (x, y, "text"))),
            };
            layer.colours(colours).names(Names::genes(names)).named(0..9).weight(one)
        },
    )
}

fn body() -> impl Strategy<Value = Body> {
    let chart = (axis(), axis(), vec(layer(), 0..4), number(), any::<bool>())
        .prop_map(|(x, y, layers, weight, equal)| Chart { equal, ..Chart::new(x, y).layers(layers).weight(weight) });
    let arrangement = select(vec![Arrangement::Grid(0), Arrangement::Facets(2), Arrangement::Stack, Arrangement::Row]);
    let charts =
        (vec(chart, 0..4), arrangement).prop_map(|(panels, arrangement)| Charts { panels, arrangement }.into());
    let heatmap =
        (vec(name(), 0..4), vec(number(), 9), colours(), number()).prop_map(|(names, values, bar, height)| {
            let cells = Array2::from_shape_fn((names.len(), names.len()), |(row, column)| values[3 * row + column]);
            let side = Side::new(Names::sets(names)).tree([(0, 1, height), (2, 3, 1.0)]).bar(bar).breaks([0, 1, 99]);
            Heatmap::new(cells.view(), side.clone(), side, ColourScale::diverging(""))
                .printed(values)
                .dots([9, 1], "a", "")
                .into()
        });
    let node = (name(), number()).prop_map(|(name, size)| Node::set(name).size(size));
    let edge = (0..6_usize, 0..6_usize, number()).prop_map(|(from, to, weight)| Edge::new(from, to).weight(weight));
    let network = (vec(node, 0..6), vec(edge, 0..9), colours()).prop_map(|(nodes, edges, colours)| {
        Network::new(nodes, edges).colours(colours).size_label("a").weight_label("b").into()
    });
    let venn = vec((name(), vec(0..9, 0..5)), 0..7).prop_map(|lists| Venn::new(lists).into());
    prop_oneof![5 => charts, 2 => heatmap, 1 => network, 1 => venn]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn any_figure_gives_well_formed_svg(body in body(), title in name(), width in number(), height in proptest::option::of(number()), view in (number(), number())) {
        let figure = Figure::new(&title, &title, body);
        let size = |length: f64| length.min(5.0) * 150.0;
        let style = Style { width: size(width), height: height.map(size), view: View { x: view, y: view }, ..Style::default() };
        let scene = layout(&figure, &style);
        let svg = scene.to_svg();
        for node in roxmltree::Document::parse(&svg).unwrap().descendants() {
            prop_assert_ne!(node.tag_name().name(), "script");
            let finite = |value: &str| !value.contains("NaN") && !value.contains("inf");
            prop_assert!(node.attributes().all(|attribute| attribute.name() == "href" || finite(attribute.value())), "{node:?}");
        }
        for step in 0..40 {
            scene.hit(&figure, (scene.width * f64::from(step % 7) / 7.0, scene.height * f64::from(step) / 40.0));
        }
    }
}
