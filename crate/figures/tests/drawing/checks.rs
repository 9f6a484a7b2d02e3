//! What must hold of any scene.

use setwise_figures::{Point, Scene, scene::Shape};

/// Text that is cut off, or that overlaps other text.
pub fn text_faults(scene: &Scene) -> Vec<String> {
    let text = |shape: &Shape| {
        if let Shape::Text(content, text) = shape { Some((content.clone(), text.corners(content))) } else { None }
    };
    let texts: Vec<_> = scene.shapes.iter().filter_map(text).collect();
    let mut faults = Vec::new();
    for (index, (content, corners)) in texts.iter().enumerate() {
        if !corners.iter().all(|(x, y)| (0.0..=scene.width).contains(x) && (0.0..=scene.height).contains(y)) {
            faults.push(format!("{content} is cut off"));
        }
        let overlapping = texts[..index].iter().filter(|(_, other)| !apart(corners, other) && !apart(other, corners));
        faults.extend(overlapping.map(|(other, _)| format!("{content} overlaps {other}")));
    }
    faults
}

/// Whether an edge of the first box has all of the second outside it.
fn apart(first: &[Point; 4], second: &[Point; 4]) -> bool {
    (0..4).any(|edge| {
        let (from, to) = (first[edge], first[(edge + 1) % 4]);
        second.iter().all(|point| (to.0 - from.0) * (point.1 - from.1) - (to.1 - from.1) * (point.0 - from.0) <= 0.0)
    })
}
