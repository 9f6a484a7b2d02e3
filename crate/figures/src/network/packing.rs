//! Lays out each connected component of a graph, and packs them on shelves, the tallest first.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::springs;
use crate::{
    Point,
    geometry::{ascending, extent, greatest},
};

/// The space around a component, in edge lengths. It is wider than tall, as labels are.
const PADDING: Point = (1.5, 1.0);
/// The width over the height that the packing aims for.
const ASPECT: f64 = 1.25;

struct Component {
    nodes: Vec<usize>,
    /// From the top left of its padded box.
    positions: Vec<Point>,
    size: Point,
}

/// A position in the unit square for each of `count` nodes. The same graph and seed give the same positions everywhere.
pub(super) fn arrange(count: usize, edges: &[[usize; 2]], seed: u64) -> Vec<Point> {
    let components = components(count, edges, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
    let order = ascending(&components.iter().map(|component| -component.size.1).collect::<Vec<f64>>());
    let area: f64 = components.iter().map(|component| component.size.0 * component.size.1).sum();
    let width = (ASPECT * area).sqrt().max(greatest(components.iter().map(|component| component.size.0)));

    let mut positions = vec![(0.0, 0.0); count];
    let (mut rest, mut top) = (&order[..], 0.0);
    while let Some(&tallest) = rest.first() {
        // A shelf is filled with stacks, so that small components fill the space beside a large one.
        let (height, mut left, mut shelf) = (components[tallest].size.1, 0.0, Vec::new());
        while rest.first().is_some_and(|&next| left == 0.0 || left + 0.6 * components[next].size.0 <= width) {
            let (mut down, mut stack_width) = (0.0, 0.0_f64);
            while let Some(component) =
                rest.first().map(|&next| &components[next]).filter(|next| down + next.size.1 <= height)
            {
                let moved = component.positions.iter().map(|(x, y)| (left + x, top + down + y));
                shelf.extend(component.nodes.iter().copied().zip(moved));
                (down, stack_width, rest) = (down + component.size.1, stack_width.max(component.size.0), &rest[1..]);
            }
            left += stack_width;
        }
        shelf.into_iter().for_each(|(node, (x, y))| positions[node] = (x + (width - left) / 2.0, y));
        top += height;
    }
    let ((left, top), (width, height)) = bounds(&positions);
    // A thin layout is centred, not stretched to fill the square.
    let (across, down) = (width.max(0.6 * height).max(1.0), height.max(0.45 * width).max(1.0));
    let unit = |(x, y): Point| (0.5 + (x - left - width / 2.0) / across, 0.5 + (y - top - height / 2.0) / down);
    positions.into_iter().map(unit).collect()
}

fn components(count: usize, edges: &[[usize; 2]], random: &mut Xoshiro256PlusPlus) -> Vec<Component> {
    let mut neighbours = vec![Vec::new(); count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    // Each node's index within its component.
    let mut local = vec![None; count];
    let mut components = Vec::new();
    for start in 0..count {
        if local[start].is_some() {
            continue;
        }
        local[start] = Some(0);
        let (mut nodes, mut links) = (vec![start], Vec::new());
        while let Some(&node) = nodes.get(links.len()) {
            let index = |&next: &usize| {
                *local[next].get_or_insert_with(|| {
                    nodes.push(next);
                    nodes.len() - 1
                })
            };
            links.push(neighbours[node].iter().map(index).collect());
        }
        let positions = if nodes.len() > 1 { springs::relax(&links, random) } else { vec![(0.0, 0.0)] };
        let (corner, size) = bounds(&positions);
        let positions =
            positions.iter().map(|(x, y)| (x - corner.0 + PADDING.0 / 2.0, y - corner.1 + PADDING.1 / 2.0)).collect();
        components.push(Component { nodes, positions, size: (size.0 + PADDING.0, size.1 + PADDING.1) });
    }
    components
}

/// The top left corner and the size of the box around some points.
fn bounds(positions: &[Point]) -> (Point, Point) {
    let (left, right) = extent(positions.iter().map(|position| position.0)).unwrap_or_default();
    let (top, bottom) = extent(positions.iter().map(|position| position.1)).unwrap_or_default();
    ((left, top), (right - left, bottom - top))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::distance;

    #[test]
    fn a_path_is_straightened_and_the_seed_fixes_the_layout() {
        let edges: Vec<[usize; 2]> = (0..9).map(|node| [node, node + 1]).collect();
        let positions = arrange(12, &edges, 7);
        assert_eq!(positions, arrange(12, &edges, 7));
        assert!(distance(positions[0], positions[9]) > 7.0 * distance(positions[4], positions[5]));
        assert!(positions.iter().all(|(x, y)| (-1e-9..=1.0 + 1e-9).contains(x) && (-1e-9..=1.0 + 1e-9).contains(y)));
    }
}
