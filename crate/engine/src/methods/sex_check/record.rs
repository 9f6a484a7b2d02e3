//! Sex as the sample sheet records it.

use setwise_data::SampleSheet;
use setwise_report::{Error, Notes, Result, Table, words::listed};

use super::{Inference, Sex, SexCheck, USUAL_COLUMN};
use crate::study::cohort::sheet_column;

pub(super) struct Record {
    /// The sheet's name for the column, if it has one.
    pub column: Option<String>,
    pub sexes: Vec<Option<Sex>>,
    /// How the sheet writes female and male.
    spellings: [String; 2],
}

impl Record {
    pub fn new(sheet: &SampleSheet, options: &SexCheck, notes: &mut Notes) -> Result<Self> {
        let lists = [(Sex::Female, &options.female), (Sex::Male, &options.male)];
        let holds = |list: &[String], value: &str| list.iter().any(|word| word.to_lowercase() == value.to_lowercase());
        if let Some(word) = options.male.iter().find(|word| holds(&options.female, word)) {
            return Err(Error::new(format!("{word:?} is listed as both male and female."), "Take it out of one list."));
        }
        let column = match sheet_column(sheet, &options.column) {
            Err(_) if options.column.eq_ignore_ascii_case(USUAL_COLUMN) => {
                notes.info(
                    "No column of the samples is named sex, so sex is only inferred. The option column names another.",
                );
                None
            }
            found => Some(found?),
        };
        let values = column.map(|column| column.levels()).unwrap_or_default();
        let read = |value: &str| lists.iter().find(|(_, list)| holds(list, value)).map(|entry| entry.0);
        let strange = listed(values.iter().filter(|value| read(value).is_none()));
        if !strange.is_empty() {
            notes.warn(format!(
                "These values count as missing, since the options male and female do not list them: {strange}."
            ));
        }
        let spellings = lists.map(|(sex, list)| {
            let used = values.iter().copied().find(|value| read(value) == Some(sex));
            used.or(list.first().map(String::as_str)).unwrap_or(sex.name()).to_owned()
        });
        let sexes = (0..sheet.samples.len()).map(|sample| read(column?.values[sample].as_deref()?)).collect();
        Ok(Self { column: column.map(|column| column.name.clone()), sexes, spellings })
    }

    pub fn spelling(&self, sex: Sex) -> &str {
        &self.spellings[sex as usize]
    }

    /// The sheet with the inferred sex in place of the recorded one, if that changes anything.
    pub fn corrected(&self, sheet: &SampleSheet, inference: &Inference) -> Option<Table> {
        let (name, samples) = (self.column.as_ref()?, 0..sheet.samples.len());
        let change = |sample: usize| inference.sex(sample).filter(|&sex| self.sexes[sample] != Some(sex));
        samples.clone().find_map(change)?;
        let table =
            Table::new("corrected_sheet", "The sample sheet with sex as inferred").text("sample", &sheet.samples);
        Some(sheet.columns.iter().fold(table, |table, column| {
            let inferred = |sample| change(sample).filter(|_| column.name == *name).map(|sex| self.spelling(sex));
            table.optional_text(
                &column.name,
                samples.clone().map(|sample| inferred(sample).or(column.values[sample].as_deref())),
            )
        }))
    }
}
