//! The values of one column of a sheet. A million cells have only a few donors, so each distinct value is held once.

use std::{ops::Index, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use setwise_report::packed;

/// Each row's value as text, or `None` where it is missing. Cloning it is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SheetValues(Arc<Coded>);

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Coded {
    /// In the order of their first rows, so that equal columns are held alike.
    distinct: Vec<Option<String>>,
    /// Each row's index in `distinct`: one byte if that is enough, and otherwise four.
    #[serde(with = "packed")]
    codes: Vec<u8>,
}

/// One byte tells apart this many values.
const FEW: usize = 256;

impl SheetValues {
    fn new(distinct: Vec<Option<String>>, codes: &[u32]) -> Self {
        let width = if distinct.len() <= FEW { 1 } else { 4 };
        let mut bytes = Vec::with_capacity(width * codes.len());
        codes.iter().for_each(|code| code.to_le_bytes().into_iter().take(width).for_each(|byte| bytes.push(byte)));
        Self(Arc::new(Coded { distinct, codes: bytes }))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.codes.len() / if self.0.distinct.len() <= FEW { 1 } else { 4 }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.0.codes.is_empty()
    }

    /// The distinct values, in the order of their first rows.
    pub fn distinct(&self) -> &[Option<String>] {
        &self.0.distinct
    }

    /// The index of a row's value in [`SheetValues::distinct`].
    #[inline]
    pub fn code(&self, row: usize) -> usize {
        let Coded { distinct, codes } = &*self.0;
        if distinct.len() <= FEW { codes[row].into() } else { u32::from_le_bytes(codes.as_chunks().0[row]) as usize }
    }

    /// How many rows have each of the distinct values.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.distinct().len()];
        (0..self.len()).for_each(|row| counts[self.code(row)] += 1);
        counts
    }

    /// Whether some row has this value.
    pub fn contains(&self, value: &Option<String>) -> bool {
        self.distinct().contains(value)
    }

    /// Each row's value.
    pub fn iter(&self) -> Rows<'_> {
        Rows { values: self, rows: 0..self.len() }
    }

    /// Each row's value, to be changed and collected again.
    pub fn to_vec(&self) -> Vec<Option<String>> {
        self.iter().cloned().collect()
    }

    /// The given rows, in the given order. `None` gives a missing value.
    #[must_use]
    pub fn select(&self, rows: impl Iterator<Item = Option<usize>>) -> Self {
        let known = self.distinct();
        let missing = known.iter().position(Option::is_none).unwrap_or(known.len());
        let mut new_codes = vec![None; known.len() + 1];
        let mut distinct = Vec::new();
        let recode = |row: Option<usize>| {
            let code = row.map_or(missing, |row| self.code(row));
            *new_codes[code].get_or_insert_with(|| {
                distinct.push(known.get(code).cloned().flatten());
                distinct.len() as u32 - 1
            })
        };
        let codes: Vec<u32> = rows.map(recode).collect();
        Self::new(distinct, &codes)
    }

    #[inline(never)]
    fn collect(values: &mut dyn Iterator<Item = Option<String>>) -> Self {
        let mut known = FxHashMap::default();
        let mut codes = Vec::new();
        for value in values {
            let next = known.len() as u32;
            codes.push(*known.entry(value).or_insert(next));
        }
        let mut distinct = vec![None; known.len()];
        known.into_iter().for_each(|(value, code)| distinct[code as usize] = value);
        Self::new(distinct, &codes)
    }
}

impl FromIterator<Option<String>> for SheetValues {
    fn from_iter<I: IntoIterator<Item = Option<String>>>(values: I) -> Self {
        Self::collect(&mut values.into_iter())
    }
}

impl From<Vec<Option<String>>> for SheetValues {
    fn from(values: Vec<Option<String>>) -> Self {
        values.into_iter().collect()
    }
}

impl Index<usize> for SheetValues {
    type Output = Option<String>;

    #[inline]
    fn index(&self, row: usize) -> &Option<String> {
        &self.0.distinct[self.code(row)]
    }
}

/// The values of a column, row by row.
#[derive(Clone)]
pub struct Rows<'a> {
    values: &'a SheetValues,
    rows: std::ops::Range<usize>,
}

impl<'a> Iterator for Rows<'a> {
    type Item = &'a Option<String>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.rows.next().map(|row| &self.values[row])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl ExactSizeIterator for Rows<'_> {}

impl<'a> IntoIterator for &'a SheetValues {
    type Item = &'a Option<String>;
    type IntoIter = Rows<'a>;

    fn into_iter(self) -> Rows<'a> {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, option, prelude::*};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn behaves_as_a_list(numbers in vec(option::of(0..600), 1..1200), rows in vec(option::of(0..1200_usize), 0..900)) {
            let list: Vec<Option<String>> = numbers.iter().map(|number| number.map(|own: i32| own.to_string())).collect();
            let values = SheetValues::from(list.clone());
            prop_assert_eq!(&values.to_vec(), &list);
            let rows = rows.iter().map(|row| row.map(|row| row % list.len()));
            let selected: SheetValues = rows.clone().map(|row| list[row?].clone()).collect();
            prop_assert_eq!(values.select(rows), selected);
        }
    }
}
