//! Kaplan-Meier curves of some groups, above their numbers at risk.

use setwise_report::figure::{Axis, Chart, Layer, Names, Paint};
use setwise_stats::survival::CurvePoint;

use crate::{run::picker::Picker, study::design::follow_up::unit_of};

/// Each unit of time, in days.
const UNITS: [(&str, f64); 4] = [("days", 1.0), ("weeks", 7.0), ("months", 30.4375), ("years", 365.25)];
/// Half the height of the tick that marks a censored sample.
const TICK: f64 = 0.012;

pub(crate) struct Group {
    pub name: String,
    pub paint: Paint,
    /// It is not empty.
    pub curve: Vec<CurvePoint>,
}

/// Two panels for a stack, and sentences for the caption. `column` is the name of the times, which may give their unit.
pub(crate) fn kaplan_meier(groups: &[Group], column: &str, picker: &mut Picker) -> ([Chart; 2], String) {
    let longest = groups.iter().flat_map(|group| &group.curve).map(|point| point.time).fold(0.0, f64::max);
    let (label, scale) = pick_unit(column, longest, picker);
    let longest = if longest > 0.0 { longest * scale } else { 1.0 };
    let step = round_step(longest);
    let shown =
        picker.number("until", "Show until", 0.1 * step..=longest.ceil(), 0.1 * step, longest.ceil()).min(longest);
    let has_intervals = picker.toggle("intervals", "95% intervals", false);
    // Months are counted in whole years.
    let step =
        if label.ends_with("(months)") && shown > 42.0 { 12.0 * round_step(shown / 12.0) } else { round_step(shown) };
    let across = || Axis::stepped(label.as_str(), step).range(-0.04 * shown, 1.04 * shown);

    let mut curves = Chart::new(across(), Axis::linear("Survival probability").range(0.0, 1.03)).weight(16.0);
    for group in groups {
        let points: Vec<CurvePoint> =
            group.curve.iter().map(|point| CurvePoint { time: point.time * scale, ..*point }).collect();
        let steps = |height: &dyn Fn(&CurvePoint) -> f64| staircase(&points, shown, height).colours(group.paint);
        for end in (0..2).filter(|_| has_intervals) {
            curves = curves.layer(steps(&|point| point.interval[end]).dotted().weight(0.7));
        }
        let censored = points.iter().filter(|point| point.censored > 0 && point.time <= shown);
        let ticks = censored.map(|point| ((point.time, point.survival - TICK), (point.time, point.survival + TICK)));
        let events: usize = points.iter().map(|point| point.events).sum();
        let legend = format!("{} ({events} events in {})", group.name, points[0].at_risk);
        curves =
            curves.layers([steps(&|point| point.survival).legend(legend), Layer::segments(ticks).colours(group.paint)]);
    }

    let numbers = |(row, group): (usize, &Group)| {
        let at_risk = |time: f64| {
            let later = group.curve.iter().find(|point| point.time * scale >= time * (1.0 - 1e-12));
            (time, row as f64, later.map_or(0, |point| point.at_risk).to_string())
        };
        Layer::text((0..=(shown / step) as usize).map(|index| at_risk(index as f64 * step))).colours(group.paint)
    };
    let at_risk = Chart::new(across(), Names::plain(groups.iter().map(|group| &group.name)))
        .layers(groups.iter().enumerate().map(numbers))
        .note("Number at risk")
        .weight(0.9 * groups.len() as f64);
    let intervals = if has_intervals { " Dotted lines are pointwise 95% intervals." } else { "" };
    ([curves, at_risk], format!("Ticks mark censored samples.{intervals}"))
}

/// The axis label, and what the column's values are multiplied by. Long follow-up in days is shown in years.
fn pick_unit(column: &str, longest: f64, picker: &mut Picker) -> (String, f64) {
    let Some(given) = UNITS.iter().position(|unit| Some(unit.0) == unit_of(column)) else {
        return (format!("Time ({column})"), 1.0);
    };
    let usual = if given == 0 && longest > 1000.0 { UNITS.len() - 1 } else { given };
    let (name, days) = UNITS[picker.choice("unit", "Time in", &UNITS.map(|unit| unit.0), usual)];
    (format!("Time ({name})"), UNITS[given].1 / days)
}

/// The least of 1, 2 or 5 times a power of ten that divides `span` into at most seven steps.
fn round_step(span: f64) -> f64 {
    let power = libm::exp10(libm::log10(span / 7.0).floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| span / step <= 7.0).unwrap_or(10.0 * power)
}

/// A line from 1 at time 0, which drops to `height` at each point, as far as the time `until`.
fn staircase(points: &[CurvePoint], until: f64, height: &dyn Fn(&CurvePoint) -> f64) -> Layer {
    let mut corners = vec![(0.0, 1.0)];
    for point in points {
        corners.push((point.time.min(until), corners[corners.len() - 1].1));
        if point.time > until {
            break;
        }
        corners.push((point.time, height(point)));
    }
    Layer::line(corners.iter().map(|corner| corner.0), corners.iter().map(|corner| corner.1))
}
