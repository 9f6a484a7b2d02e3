//! The cells of a heatmap, with their dots and numbers.

use setwise_report::{
    figure::{Heatmap, Symbol},
    words::rounded,
};

use crate::{
    Colour, Rect, Scene,
    colouring::Mapping,
    palette::Palette,
    scene::{Align, Font, Raster, Shape, Stroke, Text},
    text,
};

/// The colour of a missing cell. Among categories, grey may well have a meaning already.
pub(super) fn missing(mapping: &Mapping, palette: &Palette) -> Colour {
    if mapping.is_continuous() { palette.missing } else { palette.background }
}

pub(super) fn draw(scene: &mut Scene, map: &Heatmap, mapping: &Mapping, [rows, columns]: [&[usize]; 2], frame: Rect) {
    let missing = missing(mapping, scene.palette);
    let colour = |value: f32| mapping.colour(value.into()).unwrap_or(missing);
    let bins = (rows.len().min(frame.height.ceil() as usize), columns.len().min(frame.width.ceil() as usize));
    let values = binned(map, [rows, columns], bins, mapping.is_continuous());
    let cells = values.into_iter().map(|value| colour(value).rgb).collect();
    scene.shapes.push(Shape::Cells(frame, Raster { columns: bins.1, cells }));

    let (width, height) = (frame.width / columns.len() as f64, frame.height / rows.len() as f64);
    if width.min(height) >= 14.0 {
        let seam = Stroke::new(scene.palette.background, 1.0);
        for y in (1..rows.len()).map(|row| frame.top + row as f64 * height) {
            scene.segment([(frame.left, y), (frame.right(), y)], seam);
        }
        for x in (1..columns.len()).map(|column| frame.left + column as f64 * width) {
            scene.segment([(x, frame.top), (x, frame.bottom())], seam);
        }
    }
    if width.min(height) < 2.0 || (map.dots.is_empty() && map.printed.is_empty()) {
        return;
    }
    for (y, row) in rows.iter().enumerate() {
        for (x, column) in columns.iter().enumerate() {
            let cell = row * map.columns.names.names.len() + column;
            let area = Rect::new(frame.left + x as f64 * width, frame.top + y as f64 * height, width, height);
            annotate(scene, map, cell, area, colour(map.values[cell]));
        }
    }
}

fn annotate(scene: &mut Scene, map: &Heatmap, cell: usize, area: Rect, colour: Colour) {
    if let Some(&dot @ 1..) = map.dots.get(cell) {
        let large = (0.36 * area.width.min(area.height)).min(3.4);
        let radius = if dot == 1 { 0.53 * large } else { large };
        scene.symbol(Symbol::Circle, area.centre(), radius, super::dot_finish(scene.palette));
    }
    let Some(&value) = map.printed.get(cell).filter(|value| !value.is_nan() && area.height >= 8.0) else { return };
    let content = match value.abs() {
        size if size.fract() == 0.0 || size >= 100.0 || !size.is_finite() => rounded(value),
        size if size >= 10.0 || (size >= 1.0 && area.width < 26.0) => format!("{value:.1}"),
        size if size >= 0.005 => format!("{value:.2}"),
        _ => rounded(value),
    };
    let font = Font::new((0.8 * area.height).min(0.32 * area.width).min(11.0), colour.contrasting());
    if font.size >= 6.0 && text::width(&content, font) <= area.width - 2.0 {
        scene.text(&content, Text::new(area.centre(), font).align(Align::Middle));
    }
}

/// A value for each of `bins` (rows, columns): the mean of its cells, or for categories the middle one.
fn binned(map: &Heatmap, [rows, columns]: [&[usize]; 2], bins: (usize, usize), average: bool) -> Vec<f32> {
    let stride = map.columns.names.names.len();
    let bin = |bin: usize, bins: usize, items: usize| {
        let edge = |bin: usize| (bin as u64 * items as u64 / bins as u64) as usize;
        let (start, end) = (edge(bin), edge(bin + 1));
        if average { start..end } else { (start + end) / 2..(start + end) / 2 + 1 }
    };
    let mut values = Vec::with_capacity(bins.0 * bins.1);
    let spans: Vec<&[usize]> = (0..bins.1).map(|x| &columns[bin(x, bins.1, columns.len())]).collect();
    for y in 0..bins.0 {
        let mut totals = vec![(0.0_f32, 0.0_f32); bins.1];
        for row in &rows[bin(y, bins.0, rows.len())] {
            let row = &map.values[row * stride..][..stride];
            for ((sum, count), span) in totals.iter_mut().zip(&spans) {
                for value in span.iter().map(|&column| row[column]).filter(|value| !value.is_nan()) {
                    *sum += value;
                    *count += 1.0;
                }
            }
        }
        values.extend(totals.into_iter().map(|(sum, count)| sum / count));
    }
    values
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use setwise_report::figure::{ColourScale, Names};

    use super::*;

    #[test]
    fn bins_average_the_cells_that_are_not_missing_in_the_order_shown() {
        let values = array![[1.0, 2.0, 3.0, f64::NAN], [5.0, 6.0, 7.0, 10.0]];
        let map =
            Heatmap::new(values.view(), Names::plain(["a"; 2]), Names::plain(["b"; 4]), ColourScale::sequential(""));
        assert_eq!(binned(&map, [&[0, 1], &[3, 1, 0, 2]], (1, 2), true), [6.0, 4.0]);
    }
}
