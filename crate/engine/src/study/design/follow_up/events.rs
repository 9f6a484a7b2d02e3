//! Which values of a column mean that the event happened.

use serde_json::Value;
use setwise_data::SheetColumn;
use setwise_report::{Error, Notes, Result, words::listed};

/// The usual codes for an event and for censoring. The first few say nothing by themselves.
const CODES: [[&str; 2]; 7] =
    [["1", "0"], ["2", "1"], ["true", "false"], ["yes", "no"], ["dead", "alive"], ["deceased", "living"], ["1:", "0:"]];
const BARE_CODES: usize = 4;

/// A value as it is compared: in lower case, and a number in its shortest form.
fn plain(value: &str) -> String {
    value.parse::<f64>().map_or_else(|_| value.trim().to_lowercase(), |number| number.to_string())
}

fn has_code(level: &str, code: &str) -> bool {
    if code.ends_with(':') { level.starts_with(code) } else { plain(level) == code }
}

/// The index of the first codes that cover all of `levels`.
fn coding(levels: &[&str]) -> Option<usize> {
    CODES.iter().position(|codes| levels.iter().all(|level| codes.iter().any(|code| has_code(level, code))))
}

/// Whether the column has two values, in one of the usual codes.
pub(super) fn is_coded(column: &SheetColumn) -> bool {
    let levels = column.levels();
    levels.len() > 1 && coding(&levels).is_some()
}

/// Whether its values say dead and alive.
pub(super) fn tells_of_death(column: &SheetColumn) -> bool {
    column
        .values
        .iter()
        .flatten()
        .map(|value| value.to_lowercase())
        .any(|value| value.contains("dead") || value.contains("deceased"))
}

/// The levels that are events: those `given`, or else by the column's codes.
pub(super) fn levels(column: &SheetColumn, given: &Value, notes: &mut Notes) -> Result<Vec<String>> {
    let levels = column.ordered_levels();
    let name = &column.name;
    let refuse = |cause: String| {
        let remedy =
            format!("Name the values that mean an event as the outcome's event_value; {name} has {}.", listed(&levels));
        Err(Error::new(cause, remedy))
    };
    let (events, censored): (Vec<&str>, Vec<&str>) = if levels.is_empty() {
        return Err(Error::new(format!("No sample has a value of {name}."), "Choose another column of events."));
    } else if given.is_null() {
        let Some(coding) = coding(&levels) else {
            return refuse(format!("It is not clear which values of {name} are events."));
        };
        let folded = name.to_lowercase();
        if coding < BARE_CODES && ["censor", "cnsr", "alive"].iter().any(|word| folded.contains(word)) {
            return refuse(format!("Under the name {name}, either value could mean the event."));
        } else if levels.iter().all(|level| has_code(level, "1")) {
            return refuse(format!("{name} holds only 1s, which mean an event in one code and censoring in another."));
        }
        levels.iter().partition(|level| has_code(level, CODES[coding][0]))
    } else {
        let values = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        let wanted: Vec<String> =
            values.iter().map(|value| value.as_str().map_or_else(|| plain(&value.to_string()), plain)).collect();
        let parts: (Vec<&str>, Vec<&str>) = levels.iter().partition(|level| wanted.contains(&plain(level)));
        let absent: Vec<&String> =
            wanted.iter().filter(|&own| !levels.iter().any(|level| plain(level) == *own)).collect();
        if parts.0.is_empty() {
            return refuse(format!("No sample has the event_value {given} in {name}."));
        } else if !absent.is_empty() {
            notes.warn(format!("No sample has the event_value {} in {name}.", listed(absent)));
        }
        parts
    };
    let [happened, others] =
        [&events, &censored].map(|levels| if levels.is_empty() { "no value".into() } else { listed(levels) });
    notes.info(format!("In {name}, {happened} was read as an event, and {others} as censored."));
    Ok(events.into_iter().map(String::from).collect())
}
