//! Finds the follow-up times of a sample sheet and their events, by the columns' names and values.

use setwise_data::{SampleSheet, SheetColumn};

use super::{events, known};

/// Each unit of time with its spellings.
const UNITS: [(&str, &str); 4] = [
    ("days", "days day d"),
    ("weeks", "weeks week wks"),
    ("months", "months month mo mos"),
    ("years", "years year yrs yr"),
];
const TIME: &str = "time times t duration";
const EVENT: &str = "event events status e stat fustat censor censored censoring cens cnsr ind indicator outcome";
/// Words that tell a follow-up time from the time of a sampling.
const FOLLOWED: &str = "survival surv survtime futime followup follow fu tte";
/// Words for one endpoint, with death first.
const ENDPOINTS: [&str; 5] = [
    "os overall death died dead deceased vital alive mortality",
    "dss css bcss specific",
    "rfs dfs dfi efs rfi ttr relapse relapsed recurrence recurred bcr",
    "pfs pfi ttp progression progressed",
    "dmfs drfs mfs tdm metastasis",
];
const NO_FOLLOW_UP: &str = "age birth collection smoked smoking pack date of";
/// A follow-up time has at least so many distinct values.
const FEWEST_TIMES: usize = 6;

/// The words of a column's name, in lower case.
struct Words(Vec<String>);

impl Words {
    fn of(name: &str) -> Self {
        let mut spaced = String::new();
        for letter in name.chars() {
            if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(letter);
        }
        let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_lowercase).collect())
    }

    fn has(&self, words: &str) -> bool {
        self.0.iter().any(|own| is_among(own, words))
    }

    fn unit(&self) -> Option<&'static str> {
        UNITS.iter().find(|unit| self.has(unit.1)).map(|unit| unit.0)
    }

    fn endpoint(&self) -> Option<usize> {
        ENDPOINTS.iter().position(|words| self.has(words))
    }

    /// What is left without the words that say time or event: `os` for both `OS_MONTHS` and `OS_STATUS`.
    fn stem(&self) -> Vec<&String> {
        let is_general =
            |word: &str| [TIME, EVENT].into_iter().chain(UNITS.map(|unit| unit.1)).any(|words| is_among(word, words));
        self.0.iter().filter(|word| !is_general(word)).collect()
    }

    fn is_last_contact(&self) -> bool {
        self.has("last") && self.has("follow followup contact fu")
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// The unit that a column's name gives: `days`, `weeks`, `months` or `years`.
pub(crate) fn unit_of(name: &str) -> Option<&'static str> {
    Words::of(name).unit()
}

/// A column that could be a follow-up time.
struct Time<'s> {
    name: &'s String,
    words: Words,
    /// Whether its name leaves no doubt.
    is_evident: bool,
}

impl<'s> Time<'s> {
    fn of(column: &'s SheetColumn) -> Option<Self> {
        let words = Words::of(&column.name);
        let says_time = words.has(TIME) || words.unit().is_some();
        let says_follow_up = words.has(FOLLOWED) || words.endpoint().is_some() || words.is_last_contact();
        if !(says_time || says_follow_up) || (words.has(NO_FOLLOW_UP) && !words.has(FOLLOWED)) {
            return None;
        }
        let values = known(column);
        let distinct = values.levels().len();
        let is_evident = (says_time && says_follow_up) || words.has("futime survtime");
        // The samples of a time course share a few times.
        let is_varied =
            distinct >= FEWEST_TIMES && (says_follow_up || 5 * distinct > values.values.iter().flatten().count());
        (is_varied && values.numbers().is_some()).then_some(Self { name: &column.name, words, is_evident })
    }

    /// How well a column suits it as its events, from 0 for the best.
    fn distance(&self, column: &SheetColumn) -> Option<usize> {
        let words = Words::of(&column.name);
        let same_stem = words.stem() == self.words.stem();
        if !(same_stem || words.has(EVENT) || words.endpoint().is_some()) {
            return None;
        }
        let values = known(column);
        let endpoint = words.endpoint().or(events::tells_of_death(&values).then_some(0));
        let is_coded = events::is_coded(&values);
        if !(2..=3).contains(&values.levels().len()) {
            None
        } else if same_stem && (self.is_evident || (is_coded && !words.stem().is_empty())) {
            Some(0)
        } else if endpoint.is_some() && endpoint == self.words.endpoint() && is_coded {
            Some(1)
        } else {
            // `er_status` is no event, and one endpoint's time is not another's.
            let is_event = words.stem().is_empty() || endpoint.is_some() || words.has(FOLLOWED);
            let is_free = endpoint.is_none() || self.words.endpoint().is_none();
            (is_coded && is_event && is_free).then_some(2 + usize::from(!self.is_evident))
        }
    }
}

/// The follow-up times, the likeliest first. Each has its column of events, unless an earlier one has taken that.
pub(crate) fn offered(sheet: &SampleSheet) -> Vec<(String, Option<String>)> {
    let mut found = Vec::new();
    for time in sheet.columns.iter().filter_map(Time::of) {
        let events = sheet.columns.iter().filter_map(|column| Some((time.distance(column)?, &column.name)));
        let best = events.min_by_key(|event| event.0);
        if best.is_some() || time.is_evident {
            found.push((best.map_or(usize::MAX, |best| best.0), time, best.map(|best| best.1)));
        }
    }
    found.sort_by_key(|own| (own.0, own.1.words.endpoint() != Some(0)));
    let mut offered: Vec<(String, Option<String>)> = Vec::new();
    for (_, time, event) in found {
        let event = event.filter(|&event| offered.iter().all(|earlier| earlier.1.as_ref() != Some(event)));
        if event.is_some() || time.is_evident {
            offered.push((time.name.clone(), event.cloned()));
        }
    }
    offered
}

/// TCGA gives the time to death and the time to the last contact in two columns. These, if `time` is one of them and
/// `event` is death.
pub(super) fn split_times(sheet: &SampleSheet, time: &str, event: &SheetColumn) -> Option<[SheetColumn; 2]> {
    let unit = unit_of(time)?;
    let find = |is_wanted: fn(&Words) -> bool| {
        let is_named = |column: &&SheetColumn| {
            Some(Words::of(&column.name)).is_some_and(|own| own.unit() == Some(unit) && is_wanted(&own))
        };
        sheet.columns.iter().filter(is_named).map(known).find(|column| column.numbers().is_some())
    };
    let both = [find(|words| words.has("death") && !words.is_last_contact())?, find(Words::is_last_contact)?];
    let is_death = Words::of(&event.name).endpoint() == Some(0) || events::tells_of_death(event);
    let own = both.iter().find(|column| column.name == time)?;
    // A column that has every sample's time needs no other.
    let has_gaps = own.values.iter().zip(&event.values).any(|(time, event)| time.is_none() && event.is_some());
    (is_death && has_gaps).then_some(both)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMES: &str = "5 12 31 44 70 81 95 120";
    const EVENTS: &str = "1 0 0 1 1 0 1 0";

    fn found(columns: &[(&str, &str)]) -> String {
        let column = |&(name, values): &(&str, &str)| SheetColumn {
            name: name.into(),
            values: values.split(' ').map(|value| Some(value.into())).collect(),
        };
        let pairs = offered(&SampleSheet { samples: Vec::new(), columns: columns.iter().map(column).collect() });
        pairs
            .into_iter()
            .map(|(time, event)| format!("{time}/{}", event.unwrap_or_default()))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn times_find_their_own_events() {
        let status = "0:LIVING 1:DECEASED 0:LIVING 0:LIVING";
        let portal = [("DFS_MONTHS", TIMES), ("DFS_STATUS", EVENTS), ("OS_STATUS", status), ("OS_MONTHS", TIMES)];
        assert_eq!(found(&portal), "OS_MONTHS/OS_STATUS DFS_MONTHS/DFS_STATUS");
        assert_eq!(found(&[("PFI", EVENTS), ("PFI.time", TIMES), ("age_years", TIMES)]), "PFI.time/PFI");
        assert_eq!(found(&[("er_status", EVENTS), ("rfs_days", TIMES), ("relapse", "TRUE FALSE")]), "rfs_days/relapse");
        assert_eq!(found(&[("time", TIMES), ("status", "1 2 2 1")]), "time/status");
        assert_eq!(found(&[("days", TIMES), ("died", EVENTS)]), "days/died");
        let gdc = [("days_to_last_follow_up", TIMES), ("days_to_death", TIMES), ("vital_status", "Dead Alive")];
        assert_eq!(found(&gdc), "days_to_death/vital_status days_to_last_follow_up/");
        assert_eq!(found(&[("survival_months", TIMES)]), "survival_months/");
    }

    #[test]
    fn a_time_course_is_no_follow_up() {
        assert_eq!(found(&[("day", &[TIMES; 6].join(" ")), ("died", EVENTS)]), "");
        assert_eq!(found(&[("time", TIMES), ("status", "infected control"), ("er_status", EVENTS)]), "");
    }
}
