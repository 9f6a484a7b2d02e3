//! The column of a table that gives each member a weight or a direction.

use setwise_report::{Error, Notes, Result, words::count};

use crate::table::{Frame, Row, names::Names, quoted};

/// Headers that only a signature or a regulon has.
pub(crate) const WEIGHT: Names = Names("weight weights mor coefficient coef");
/// These head a ranking too.
pub(super) const FOLD_CHANGE: Names = Names("logfc log2fc log2foldchange");
pub(crate) const DIRECTION: Names = Names("direction sign");

#[derive(Default)]
pub(super) struct Weights {
    pub column: Option<usize>,
    /// One for each row, and NaN where it has none.
    values: Vec<f64>,
}

impl Weights {
    /// From the most telling column that is not `taken`.
    pub fn read(frame: &Frame, taken: &[usize], notes: &mut Notes) -> Result<Self> {
        let find = |names: Names| frame.find(names).filter(|column| !taken.contains(column));
        if let Some(column) = find(WEIGHT).or_else(|| find(FOLD_CHANGE)) {
            let mut values = frame.numbers(column, frame.notation(&[column], &mut Notes::default())?)?;
            let missing = values.iter().filter(|value| value.is_nan()).count();
            if missing > 0 {
                notes.warn(format!("No weight is given in {}, so it was taken as 1 there.", count(missing, "row")));
            }
            // Some tables give the size of a weight in one column, and its sign in another.
            if let Some(signs) = find(DIRECTION).filter(|_| !values.iter().any(|&value| value < 0.0)) {
                values.iter_mut().zip(directions(frame, signs)?).for_each(|(value, sign)| {
                    *value = if value.is_nan() { sign } else { *value * sign };
                });
                notes.info(format!("The weights' signs were taken from {}.", quoted(&frame.title(signs))));
            }
            return Ok(Self { column: Some(column), values });
        }
        let Some(column) = find(DIRECTION) else { return Ok(Self::default()) };
        Ok(Self { column: Some(column), values: directions(frame, column)? })
    }

    pub fn of(&self, row: usize) -> Option<f64> {
        self.values.get(row).copied().filter(|weight| !weight.is_nan())
    }
}

fn directions(frame: &Frame, column: usize) -> Result<Vec<f64>> {
    let sign = |row: &Row| match row.cell(column).to_lowercase().replace('−', "-").as_str() {
        "up" | "+" | "1" | "+1" | "1.0" => Ok(1.0),
        "down" | "-" | "-1" | "-1.0" => Ok(-1.0),
        _ => Err(unknown_direction(row, column, "Write up or down, + or -, or 1 or -1.")),
    };
    frame.body.iter().map(sign).collect()
}

/// TRRUST's mode of regulation, with 0 for an unknown one.
pub(crate) fn mode(cell: &str) -> Option<f64> {
    let modes = [("Activation", 1.0), ("Repression", -1.0), ("Unknown", 0.0)];
    modes.into_iter().find(|mode| mode.0.eq_ignore_ascii_case(cell)).map(|mode| mode.1)
}

pub(super) fn unknown_direction(row: &Row, column: usize, remedy: &str) -> Error {
    Error::new(format!("The direction {} is not known.", quoted(row.cell(column))), remedy).at_line(row.line)
}
