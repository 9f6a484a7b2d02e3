//! The tables `sets` and `curves`.

use setwise_report::Table;
use setwise_stats::{distribution::normal_upper, survival::Estimate};

use super::Prognosis;

pub(super) fn sets(prognosis: &Prognosis) -> Table {
    let fits = || prognosis.fits.iter();
    let all = || 0..prognosis.fits.len();
    let estimated = |value: fn(Estimate) -> f64| fits().map(move |fit| fit.estimate().map_or(f64::NAN, value));
    let direction = fits().map(|own| own.fit.map(|fit| if fit.raises_hazard { "worse" } else { "better" }));
    Table::new("sets", &format!("Each set's Cox model of {}", prognosis.patients.outcome.time))
        .text("set", prognosis.names())
        .counts("size", prognosis.scores.sets.sizes())
        .text("verdict", all().map(|set| prognosis.verdict(set).name()))
        .optional_text("direction", direction)
        .numbers("hazard_ratio", estimated(|own| own.hazard_ratio()[0]))
        .numbers("lower", estimated(|own| own.hazard_ratio()[1]))
        .numbers("upper", estimated(|own| own.hazard_ratio()[2]))
        .numbers("p", fits().map(|fit| fit.p()))
        .numbers("p_adjusted", prognosis.p_adjusted.clone())
        .numbers("p_random", all().map(|set| prognosis.p_random(set)))
        .numbers("random_share", prognosis.chance.share.clone())
        .counts("samples", fits().map(|fit| fit.samples))
        .counts("events", fits().map(|fit| fit.events))
        .numbers("effect", estimated(|own| own.effect))
        .numbers("se", estimated(|own| own.se))
        .numbers("statistic", estimated(|own| own.effect / own.se))
        .numbers("p_wald", estimated(|own| 2.0 * normal_upper((own.effect / own.se).abs())))
        .numbers("concordance", estimated(|own| own.concordance))
        .numbers("p_proportional", estimated(|own| own.p_proportional))
        .numbers("p_logrank", fits().map(|fit| fit.p_logrank))
        .select(&prognosis.order)
}

/// The curves of so many of the `best` sets.
pub(super) fn curves(prognosis: &Prognosis, best: usize) -> Table {
    let split = prognosis.split;
    let mut rows = Vec::new();
    for &set in prognosis.order.iter().take(best) {
        for (group, curve) in prognosis.curves(&prognosis.groups(set, split), split.names().len()) {
            rows.extend(curve.into_iter().map(|point| (&prognosis.names()[set], split.names()[group], point)));
        }
    }
    let points = || rows.iter().map(|row| row.2);
    Table::new("curves", "The Kaplan-Meier curves of the best sets")
        .text("set", rows.iter().map(|row| row.0))
        .text("group", rows.iter().map(|row| row.1))
        .numbers("time", points().map(|point| point.time))
        .counts("at_risk", points().map(|point| point.at_risk))
        .counts("events", points().map(|point| point.events))
        .counts("censored", points().map(|point| point.censored))
        .numbers("survival", points().map(|point| point.survival))
        .numbers("lower", points().map(|point| point.interval[0]))
        .numbers("upper", points().map(|point| point.interval[1]))
}
