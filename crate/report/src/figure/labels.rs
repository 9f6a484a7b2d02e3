//! Writing a figure's sets and genes as people read them, while clicks still choose their identifiers.

use super::{AxisKind, Body, Figure, Names};

impl Figure {
    /// Gives the items that choose `setting` the labels that `labels` makes of their identifiers.
    pub fn label(&mut self, setting: &str, labels: &dyn Fn(&[String]) -> Vec<String>) {
        let label = |names: &mut Names| {
            if names.setting.as_deref() == Some(setting) {
                names.ids = std::mem::take(&mut names.names);
                names.names = labels(&names.ids);
            }
        };
        match &mut self.body {
            Body::Charts(charts) => {
                for chart in &mut charts.panels {
                    for axis in [&mut chart.x, &mut chart.y] {
                        if let AxisKind::Categories(names) = &mut axis.kind {
                            label(names);
                        }
                    }
                    for layer in &mut chart.layers {
                        label(&mut layer.names);
                        let Names { names, ids, .. } = &layer.names;
                        for (item, text) in layer.labels.iter_mut().filter(|(item, text)| ids.get(*item) == Some(text))
                        {
                            text.clone_from(&names[*item]);
                        }
                    }
                }
            }
            Body::Heatmap(map) => [&mut map.rows.names, &mut map.columns.names].into_iter().for_each(label),
            Body::Network(network) => {
                let chosen = network.nodes.iter_mut().filter(|node| node.setting.as_deref() == Some(setting));
                let nodes: Vec<_> = chosen.collect();
                let labels = labels(&nodes.iter().map(|node| node.name.clone()).collect::<Vec<_>>());
                nodes.into_iter().zip(labels).for_each(|(node, label)| node.label = label);
            }
            Body::Empty(_) | Body::Venn(_) => {}
        }
    }

    /// Rewrites the title, the caption, and the panels' headings and axis titles.
    pub fn reword(&mut self, reword: &dyn Fn(&str) -> String) {
        let mut texts = vec![&mut self.title, &mut self.caption];
        match &mut self.body {
            Body::Charts(charts) => {
                for chart in &mut charts.panels {
                    texts.extend([&mut chart.title, &mut chart.x.label, &mut chart.y.label]);
                }
            }
            Body::Empty(why) => texts.push(why),
            Body::Heatmap(_) | Body::Network(_) | Body::Venn(_) => {}
        }
        texts.into_iter().for_each(|text| *text = reword(text));
    }
}
