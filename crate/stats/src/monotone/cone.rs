//! A small quadratic programme whose constraints may hold with equality several at once.
//!
//! Its dual is non-negative least squares. Lawson and Hanson's (1974) method for that only ever holds independent
//! constraints, so repeated or dependent ones do no harm.

use ndarray::{Array1, Array2};

use crate::linalg::{add_scaled, dot, normalize, symmetric_eigen};

/// The β that minimises βᵀ·`curvature`·β - 2·`pull`ᵀβ while its product with each of `constraints` is at least 0.
pub(super) fn minimize(
    curvature: &Array2<f64>,
    pull: &Array1<f64>,
    constraints: &[Array1<f64>],
) -> Option<Array1<f64>> {
    // In the coordinates that `whiten` leads to, the task is to find the point of the cone nearest to `target`.
    let (values, mut whiten) =
        symmetric_eigen(curvature.view()).filter(|(values, _)| values.iter().all(|&value| value > 0.0))?;
    whiten.rows_mut().into_iter().zip(values).for_each(|(mut row, value)| row /= value.sqrt());
    let target = whiten.dot(pull).to_vec();
    let mut normals: Vec<Vec<f64>> = constraints.iter().map(|row| whiten.dot(row).to_vec()).collect();
    normals.iter_mut().for_each(|normal| _ = normalize(normal));

    let tolerance = 1e-11 * dot(&target, &target).sqrt();
    let (mut point, mut held): (_, Vec<(&[f64], f64)>) = (target.clone(), Vec::new());
    for _ in 0..10 * normals.len() {
        let worst = normals.iter().min_by(|a, b| dot(a, &point).total_cmp(&dot(b, &point)))?;
        if dot(worst, &point) >= -tolerance {
            break;
        }
        held.push((worst, 0.0));
        point = loop {
            let (nearest, wanted) = project(&target, &held);
            // Move towards the wanted multipliers until one reaches 0, and let that constraint go.
            let blocked = held.iter().zip(&wanted).enumerate().filter(|(_, (_, wanted))| **wanted < 0.0);
            let first = blocked
                .map(|(index, ((_, now), wanted))| (index, now / (now - wanted)))
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let share = first.map_or(1.0, |first| first.1);
            held.iter_mut().zip(wanted).for_each(|((_, now), wanted)| *now += share * (wanted - *now));
            match first {
                Some((index, _)) => _ = held.remove(index),
                None => break nearest,
            }
        };
    }
    Some(whiten.t().dot(&Array1::from(point))).filter(|solution| solution.iter().all(|value| value.is_finite()))
}

/// The nearest point to `target` that is perpendicular to the held normals, and how much of each is added to reach it.
fn project(target: &[f64], held: &[(&[f64], f64)]) -> (Vec<f64>, Vec<f64>) {
    // Gram-Schmidt, twice over. Each vector carries, after its own entries, its make-up from the normals.
    let (size, mut basis): (_, Vec<Vec<f64>>) = (target.len(), Vec::new());
    let reduce = |basis: &[Vec<f64>], vector: &[f64], own: Option<usize>| {
        let mut vector: Vec<f64> =
            vector.iter().copied().chain((0..held.len()).map(|k| f64::from(Some(k) == own))).collect();
        for unit in basis.iter().chain(basis) {
            let along = dot(&unit[..size], &vector);
            add_scaled(&mut vector, -along, unit);
        }
        vector
    };
    for (number, (normal, _)) in held.iter().enumerate() {
        let vector = reduce(&basis, normal, Some(number));
        let length = dot(&vector[..size], &vector).sqrt();
        basis.push(vector.iter().map(|entry| entry / length).collect());
    }
    let mut nearest = reduce(&basis, target, None);
    let multipliers = nearest.split_off(size);
    (nearest, multipliers)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn pools_neighbours_that_are_out_of_order_despite_dependent_constraints() {
        let rising = [array![-1.0, 1.0, 0.0], array![0.0, -1.0, 1.0], array![-1.0, 0.0, 1.0], array![-2.0, 2.0, 0.0]];
        for (values, expected) in [(array![3.0, 1.0, 5.0], [2.0, 2.0, 5.0]), (array![5.0, 3.0, 1.0], [3.0; 3])] {
            let solution = minimize(&Array2::eye(3), &values, &rising).unwrap();
            solution.iter().zip(expected).for_each(|(&got, expected)| assert_close(got, expected, 1e-12));
        }
    }
}
