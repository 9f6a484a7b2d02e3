//! Gives the rows of a user's data their current human symbols.

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_report::{
    Notes, Table,
    words::{count, grouped, listed},
};

use super::{Agreement, by_route};
use crate::{
    Annotation, Chip, Expression, Orthologs, Reading, Route,
    annotation::{Identifier, is_date},
    merge,
    table::{first_repeat, mostly, number::is_blank},
};

/// A name for each row of some data.
#[derive(Clone, Debug)]
pub struct Renaming {
    /// The names. Rows of one gene share one.
    pub names: Vec<String>,
    routes: Vec<Reading<Route>>,
    /// Whether the rows went through a map of transcripts.
    of_transcripts: bool,
}

impl Renaming {
    /// Every row under its own identifier.
    #[inline(never)]
    pub fn none(ids: &[String]) -> Self {
        Self { names: ids.to_vec(), routes: vec![Reading::One(Route::AsWritten); ids.len()], of_transcripts: false }
    }

    /// Translates the `ids` that are not among the sets' genes, which are `wanted`.
    ///
    /// `other_ids` is a second identifier for each row, or nothing. A row with no reading, or several, keeps its own.
    pub fn new(
        ids: &[String],
        other_ids: &[String],
        wanted: &[String],
        chip: Option<&Chip>,
        annotation: &Annotation,
    ) -> Self {
        let members = wanted;
        let wanted: FxHashSet<&str> = members.iter().map(String::as_str).collect();
        let mut renaming = Self::through_chip(ids, &wanted, chip);
        let met = renaming.among(&wanted);
        let shared = renaming.names.iter().zip(&met).filter_map(|(name, met)| met.then_some(name));
        let others: Vec<String> = other_ids.iter().map(|group| first_wanted(group, &wanted).to_owned()).collect();
        let shared_by_others = others.iter().filter(|id| wanted.contains(id.as_str()));
        match Agreement::of(shared, [&renaming.names, members], annotation) {
            Agreement::Little
                if Agreement::of(shared_by_others, [&others, members], annotation) == Agreement::Foreign =>
            {
                for (row, id) in others.iter().enumerate().filter(|(_, id)| !is_blank(id)) {
                    renaming.set(row, Reading::One((id, Route::OtherColumn)));
                }
            }
            Agreement::Little | Agreement::HumanSymbols => renaming.translate(&met, other_ids, &wanted, annotation),
            Agreement::HumanAccessions | Agreement::Foreign => {}
        }
        renaming.keep_ambiguous_apart();
        renaming
    }

    /// As [`Renaming::new`], for a species other than human. A row keeps any identifier that can meet the sets.
    pub fn within_species(
        ids: &[String],
        other_ids: &[String],
        wanted: &[String],
        chip: Option<&Chip>,
        (orthologs, annotation): (&Orthologs, &Annotation),
    ) -> Self {
        let wanted: FxHashSet<&str> = wanted.iter().map(String::as_str).collect();
        let mut renaming = Self::through_chip(ids, &wanted, chip);
        let [first, second] = [&renaming.names[..], other_ids].map(|ids| orthologs.symbols(ids, annotation));
        for (row, met) in renaming.among(&wanted).into_iter().enumerate() {
            if met || renaming.routes[row] != Reading::One(Route::AsWritten) {
                continue;
            }
            let other = other_ids.get(row).map(|group| first_wanted(group, &wanted));
            let other = other.filter(|id| wanted.contains(id) || second[row].one().is_some());
            match (first[row], other) {
                (Reading::One(symbol), _) if is_date(&ids[row]) && ids[row].parse::<u64>().is_err() => {
                    renaming.set(row, Reading::One((symbol, Route::Date)));
                }
                (Reading::One(_), _) => {}
                (_, Some(other)) => renaming.set(row, Reading::One((other, Route::OtherColumn))),
                _ if is_date(&ids[row]) && ids[row].parse::<u64>().is_err() => renaming.set(row, Reading::Several),
                (reading, None) => renaming.routes[row] = reading.map(|_| Route::AsWritten),
            }
        }
        renaming.keep_ambiguous_apart();
        renaming
    }

    fn through_chip(ids: &[String], wanted: &FxHashSet<&str>, chip: Option<&Chip>) -> Self {
        let mut renaming = Self::none(ids);
        let Some(chip) = chip else { return renaming };
        renaming.of_transcripts = chip.is_of_transcripts();
        for (row, id) in ids.iter().enumerate().filter(|(_, id)| !wanted.contains(id.as_str())) {
            match chip.gene(id) {
                Reading::Unknown => {}
                reading => renaming.set(row, reading.map(|gene| (gene, Route::Probe))),
            }
        }
        renaming
    }

    /// Of rows that would share a name, gives all but the surest their own `ids` back, so that none is merged.
    pub fn keep_rows_apart(&mut self, ids: &[String]) {
        let mut rows: Vec<usize> = (0..ids.len()).filter(|&row| self.names[row] != ids[row]).collect();
        rows.sort_by_key(|&row| self.routes[row].one());
        let mut taken: FxHashSet<String> = ids.iter().cloned().collect();
        for row in rows {
            if !taken.insert(self.names[row].clone()) {
                self.names[row].clone_from(&ids[row]);
                self.routes[row] = Reading::Unknown;
            }
        }
    }

    #[inline(never)]
    fn among(&self, wanted: &FxHashSet<&str>) -> Vec<bool> {
        self.names.iter().map(|name| wanted.contains(name.as_str())).collect()
    }

    fn set(&mut self, row: usize, reading: Reading<(&str, Route)>) {
        self.routes[row] = reading.map(|(_, route)| route);
        if let Reading::One((name, _)) = reading
            && name != self.names[row]
        {
            self.names[row] = name.to_owned();
        }
    }

    /// Translates the rows that have not `met` a set as they are.
    #[inline(never)]
    fn translate(&mut self, met: &[bool], other_ids: &[String], wanted: &FxHashSet<&str>, annotation: &Annotation) {
        let (first, second) = (Identifier::new(annotation, &self.names), Identifier::new(annotation, other_ids));
        let by_other = |row: usize| {
            let id = other_ids.get(row)?;
            let symbol = second
                .identify(id)
                .one()
                .filter(|found| found.route != Route::Alias)
                .map(|found| annotation.symbol(found.gene));
            symbol.or(wanted.contains(id.as_str()).then_some(id))
        };
        let mut readings = Vec::new();
        for (row, name) in self.names.iter().enumerate() {
            if !name.is_empty() && !met[row] && self.routes[row] != Reading::Several {
                let reading = first.identify(name).map(|found| (annotation.symbol(found.gene), found.route));
                readings.push((
                    row,
                    match reading {
                        Reading::One((_, Route::AsWritten)) => continue,
                        Reading::One((_, route)) if route != Route::Alias => reading,
                        _ => by_other(row).map_or(reading, |name| Reading::One((name, Route::OtherColumn))),
                    },
                ));
            }
        }
        self.doubt_aliases(&mut readings, wanted);
        for (row, reading) in readings {
            match (self.routes[row], reading) {
                (Reading::One(Route::Probe), Reading::One((name, _))) => {
                    self.set(row, Reading::One((name, Route::Probe)))
                }
                (Reading::One(Route::Probe), _) => {}
                _ => self.set(row, reading),
            }
        }
    }

    /// An alias is followed only to a gene that the sets want and no other row stands for. Otherwise it as likely
    /// belongs to a gene unknown here.
    fn doubt_aliases(&self, readings: &mut [(usize, Reading<(&str, Route)>)], wanted: &FxHashSet<&str>) {
        let aliased = |reading: Reading<(_, Route)>| {
            reading.one().filter(|&(_, route)| route == Route::Alias).map(|(name, _)| name)
        };
        let followed =
            readings.iter().filter_map(|&(_, reading)| aliased(reading)).filter(|name| wanted.contains(name));
        let mut claims: FxHashMap<&str, usize> = followed.map(|name| (name, 0)).collect();
        let claimed = readings.iter().filter_map(|(_, reading)| Some(reading.one()?.0));
        for name in self.names.iter().map(String::as_str).chain(claimed) {
            claims.get_mut(name).into_iter().for_each(|claims| *claims += 1);
        }
        for (_, reading) in readings {
            if aliased(*reading).is_some_and(|name| claims.get(name) != Some(&1)) {
                *reading = Reading::Unknown;
            }
        }
    }

    /// Two rows named 1-Mar are two genes.
    #[inline(never)]
    fn keep_ambiguous_apart(&mut self) {
        let mut seen: FxHashMap<String, usize> = FxHashMap::default();
        for (name, _) in self.names.iter_mut().zip(&self.routes).filter(|(_, route)| **route == Reading::Several) {
            let times = seen.entry(name.clone()).or_default();
            *times += 1;
            if *times > 1 {
                *name = format!("{name} [{times}]");
            }
        }
    }

    /// Says what became of `ids`, the identifiers of `input`, and lists those that were not taken as written.
    pub fn report(&self, input: &str, ids: &[String], notes: &mut Notes) -> Option<Table> {
        let rows: Vec<usize> =
            (0..ids.len()).filter(|&row| self.routes[row] != Reading::One(Route::AsWritten)).collect();
        let translated =
            || rows.iter().filter_map(|&row| Some((self.routes[row].one()?, &*ids[row], &*self.names[row])));
        let ambiguous: Vec<&String> =
            rows.iter().filter(|&&row| self.routes[row] == Reading::Several).map(|&row| &ids[row]).collect();
        if translated().next().is_none() && ambiguous.is_empty() {
            return None;
        }
        let source = describe_input(input);
        if translated().next().is_some() {
            let (some, all) = (grouped(translated().count()), count(ids.len(), "identifier"));
            notes.info(format!("Translated {some} of {all} in the {source}: {}.", by_route(translated())));
        }
        if 4 * translated().filter(|(route, ..)| route.is_ortholog()).count() > ids.len() {
            notes.info(format!(
                "The {source} has rodent genes. They were matched to the other inputs by their human orthologs."
            ));
        }
        if !ambiguous.is_empty() {
            let (some, names) = (count(ambiguous.len(), "identifier"), listed(&ambiguous));
            let text =
                format!("Left {some} in the {source} untranslated, since each could be any of several genes: {names}.");
            let dated = ambiguous.iter().any(|id| is_date(id)) && !mostly(ids, |id| id.parse::<u64>().is_ok());
            if dated {
                notes.warn(format!("{text} Export the table again without opening it in a spreadsheet."))
            } else {
                notes.info(text)
            }
        }
        let route = |&row: &usize| outcome(self.routes[row], "unknown");
        Some(
            Table::new(
                &format!("matching_{input}"),
                &format!("Identifiers of the {source} that were not taken as written"),
            )
            .text("identifier", rows.iter().map(|&row| &ids[row]))
            .optional_text("gene", rows.iter().map(|&row| self.routes[row].one().map(|_| &self.names[row])))
            .text("how", rows.iter().map(route)),
        )
    }

    /// For each row, whether it needed translating and has no reading.
    pub fn unknown(&self) -> Vec<bool> {
        self.routes.iter().map(|route| *route == Reading::Unknown).collect()
    }

    /// Whether a matrix with rows `ids` would change.
    pub fn changes(&self, ids: &[String]) -> bool {
        self.names != ids || first_repeat(ids.iter().map(String::as_str)).is_some()
    }

    /// The matrix under these names. Of the rows of one gene, counts are summed; otherwise the highest row is kept.
    pub fn apply(&self, expression: Expression, notes: &mut Notes) -> Expression {
        let names: Vec<Option<&str>> = self.names.iter().map(|name| Some(name.as_str())).collect();
        let mut seen = FxHashSet::default();
        let mut repeated: Vec<&String> = self.names.iter().filter(|name| !seen.insert(*name)).collect();
        let rows = repeated.len();
        seen.clear();
        repeated.retain(|name| seen.insert(*name));
        let summed = rows > 0 && expression.rows_add_up(self.of_transcripts);
        if rows > 0 {
            let rule = if summed { "summing them" } else { "keeping the row with the highest mean" };
            let (rows, genes) = (count(rows + repeated.len(), "row"), count(repeated.len(), "gene"));
            notes.info(format!("Merged {rows} of {genes} listed more than once, by {rule}: {}.", listed(repeated)));
        }
        expression.merge_rows(&names, if summed { merge::sum } else { merge::largest_mean })
    }
}

/// The first of the accessions in a group such as `A;B` that is `wanted`, or else the first of all.
fn first_wanted<'a>(group: &'a str, wanted: &FxHashSet<&str>) -> &'a str {
    group.split(';').find(|id| wanted.contains(id)).or(group.split(';').next()).unwrap_or(group)
}

/// What became of an identifier, for a table.
pub(super) fn outcome(reading: Reading<Route>, otherwise: &'static str) -> &'static str {
    match reading {
        Reading::One(route) => route.name(),
        Reading::Several => "ambiguous",
        Reading::Unknown => otherwise,
    }
}

/// What an input of a recipe is called in a sentence.
fn describe_input(input: &str) -> String {
    let (which, kind) = input.strip_prefix("second_").map_or(("", input), |kind| ("second ", kind));
    let kind = match kind {
        "expression" => "expression table",
        "ranks" => "ranking",
        "genes" => "gene list",
        "universe" => "background gene list",
        other => other,
    };
    format!("{which}{kind}")
}
