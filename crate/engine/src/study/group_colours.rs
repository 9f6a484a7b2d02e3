//! The colour of each group of samples.
//!
//! Colours are dealt from the whole sample sheet, before any sample is left out and without regard to the design. So a
//! group has one colour in every run on that sheet, and no two columns share one.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::FxHashMap;
use setwise_data::{SampleSheet, SheetColumn};
use setwise_report::figure::Paint;

use crate::run::cache::digest;

/// A column of numbers with more distinct values than this is shown on a scale, not as groups.
pub(crate) const MAX_NUMERIC_LEVELS: usize = 8;
/// A column with more levels than this is not dealt colours: its levels take one by their names.
const MAX_DEALT: usize = 60;
/// Such colours are this many, and come after those that are dealt.
const BY_NAME: u64 = 1 << 20;

/// The index of the colour of each level of each column. A column of numbers has one colour, under the empty level.
type Dealt = FxHashMap<(String, String), usize>;

/// The colours of one sample sheet, dealt when the first is asked for.
pub(crate) struct GroupColours {
    sheet: Rc<SampleSheet>,
    /// How many of the sheet's columns came from a file. The rest were made by hand.
    from_file: usize,
    dealt: OnceCell<Dealt>,
}

impl GroupColours {
    pub fn new(sheet: Rc<SampleSheet>, from_file: usize) -> Self {
        Self { sheet, from_file, dealt: OnceCell::new() }
    }

    /// The colour of the samples that have this level in a column.
    pub fn of_level(&self, column: &str, level: &str) -> Paint {
        let key = (column.to_owned(), level.to_owned());
        let dealt = self.dealt.get_or_init(|| self.deal()).get(&key).copied();
        Paint::group(dealt.unwrap_or_else(|| (BY_NAME + digest(&key) % BY_NAME) as usize))
    }

    /// The colour whose shades show a column of numbers.
    pub fn of_scale(&self, column: &str) -> Paint {
        self.of_level(column, "")
    }

    /// The first colours are the most distinct, so they go to the columns with the fewest groups. A column that is made
    /// by hand does not take theirs.
    fn deal(&self) -> Dealt {
        let mut columns: Vec<_> = self.sheet.columns.iter().map(levels_to_colour).enumerate().collect();
        columns.sort_by_key(|(index, levels)| {
            (!(2..=MAX_NUMERIC_LEVELS).contains(&levels.len()), *index >= self.from_file, levels.len())
        });
        let keys = columns.into_iter().flat_map(|(index, levels)| {
            levels.into_iter().map(move |level| (self.sheet.columns[index].name.clone(), level.to_owned()))
        });
        keys.zip(0..).collect()
    }
}

fn levels_to_colour(column: &SheetColumn) -> Vec<&str> {
    let levels = column.values.distinct().iter().flatten().count();
    if levels > MAX_NUMERIC_LEVELS && column.numbers().is_some() {
        return vec![""];
    }
    if levels > MAX_DEALT { Vec::new() } else { column.ordered_levels() }
}
