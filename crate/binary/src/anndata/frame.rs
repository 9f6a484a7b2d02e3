//! AnnData's tables of cells and genes, with every column as text.

use std::cell::RefCell;

use hdf5_pure::{DType, Dataset, Datatype, Group};
use rustc_hash::FxHashMap;
use setwise_data::{SheetColumn, SheetValues, limits};
use setwise_report::Result;

use crate::hdf5::unreadable;

/// A measure with more distinct values than this, such as each cell's share of mitochondrial reads, would take more
/// memory as text than all the other columns together.
const MOST_EXACT: usize = 100_000;

pub(super) struct DataFrame {
    group: Group,
    index: String,
    /// The columns, in order.
    pub names: Vec<String>,
    /// Those that were rounded as they were read.
    pub rounded: RefCell<Vec<String>>,
}

impl DataFrame {
    pub fn open(group: Group) -> Result<Self> {
        let attributes = group.attrs().map_err(unreadable)?;
        let index = attributes.get("_index").and_then(|name| name.as_str()).unwrap_or("_index").to_owned();
        let names = attributes.get("column-order").and_then(|names| names.as_strings()).unwrap_or_default().to_vec();
        Ok(Self { group, index, names, rounded: RefCell::default() })
    }

    /// The names of the rows.
    pub fn index(&self) -> Result<Vec<String>> {
        let names = self.group.dataset(&self.index).ok().and_then(|names| texts(&names));
        let names = names.or_else(|| self.values(&self.index).as_ref().map(SheetValues::to_vec));
        let names = names.ok_or_else(|| unreadable("the names of its cells or genes are missing"))?;
        Ok(names.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// A column of this many rows, unless it is absent or of a kind that is not text, numbers or categories.
    pub fn column(&self, name: &str, rows: usize) -> Option<SheetColumn> {
        Some(SheetColumn { name: name.into(), values: self.values(name).filter(|values| values.len() == rows)? })
    }

    fn values(&self, name: &str) -> Option<SheetValues> {
        if let Ok(dataset) = self.group.dataset(name) {
            // Before anndata 0.8, the categories of all columns were kept together.
            return match self.group.dataset(&format!("__categories/{name}")) {
                Ok(categories) => categorical(&dataset, &categories),
                Err(_) => self.measures(name, &dataset).or_else(|| texts(&dataset).map(Into::into)),
            };
        }
        let group = self.group.group(name).ok()?;
        if let Ok(codes) = group.dataset("codes") {
            return categorical(
                &codes,
                &group.dataset("categories").or_else(|_| group.dataset("categories/values")).ok()?,
            );
        }
        let (values, mask) = (texts(&group.dataset("values").ok()?)?, group.dataset("mask").ok()?);
        let mask = is_column(&mask).then(|| mask.read_raw().ok())??;
        Some(values.into_iter().zip(mask).map(|(value, missing)| value.filter(|_| missing == 0)).collect())
    }

    /// A column of numbers, each distinct one being written once. Past [`MOST_EXACT`] of them, fractions are rounded.
    fn measures(&self, name: &str, dataset: &Dataset) -> Option<SheetValues> {
        let is_numeric = matches!(dataset.datatype(), Ok(Datatype::FixedPoint(_) | Datatype::FloatingPoint(_)));
        let dtype = dataset.dtype().ok().filter(|_| is_numeric && is_column(dataset))?;
        let mut numbers = dataset.read_f64().ok()?;
        let exact = coded(&numbers, MOST_EXACT);
        if exact.is_none() && numbers.iter().any(|&number| number > number.floor()) {
            numbers.iter_mut().for_each(|number| *number = to_four_digits(*number));
            self.rounded.borrow_mut().push(name.into());
        }
        let (distinct, codes) = exact.or_else(|| coded(&numbers, usize::MAX))?;
        let distinct: SheetValues = distinct.into_iter().map(|number| text(number, dtype == DType::F32)).collect();
        Some(distinct.select(codes.into_iter().map(Some)))
    }
}

/// The distinct numbers and each number's index among them, unless there are more than `most`.
fn coded(numbers: &[f64], most: usize) -> Option<(Vec<f64>, Vec<usize>)> {
    let mut indices = FxHashMap::default();
    let mut distinct = Vec::new();
    let code = |&number: &f64| {
        let index = *indices.entry(number.to_bits()).or_insert(distinct.len());
        distinct.extend((index == distinct.len()).then_some(number));
        (index < most).then_some(index)
    };
    let codes = numbers.iter().map(code).collect::<Option<_>>()?;
    Some((distinct, codes))
}

fn to_four_digits(number: f64) -> f64 {
    let decimals = 3.0 - number.abs().log10().floor();
    let scale = 10_f64.powi(decimals.clamp(0.0, 22.0) as i32);
    if decimals > 22.0 { number } else { (number * scale).round() / scale }
}

/// The shortest text that gives a number back, in single precision if it `is_narrow`.
fn text(number: f64, is_narrow: bool) -> Option<String> {
    number.is_finite().then(|| if is_narrow { (number as f32).to_string() } else { number.to_string() })
}

fn is_column(dataset: &Dataset) -> bool {
    dataset.shape().is_ok_and(|shape| matches!(shape[..], [rows] if limits::ROWS.check(rows).is_ok()))
}

fn categorical(codes: &Dataset, categories: &Dataset) -> Option<SheetValues> {
    let codes = is_column(codes).then(|| codes.read_i64().ok())??;
    let categories = SheetValues::from(texts(categories)?);
    let row = |code: i64| usize::try_from(code).ok().filter(|&row| row < categories.len());
    Some(categories.select(codes.into_iter().map(row)))
}

fn texts(dataset: &Dataset) -> Option<Vec<Option<String>>> {
    if !is_column(dataset) {
        return None;
    }
    if matches!(dataset.dtype().ok()?, DType::Enum(_)) {
        let truth = |byte: u8| Some(if byte == 0 { "False" } else { "True" }.to_owned());
        return Some(dataset.read_raw().ok()?.into_iter().map(truth).collect());
    }
    if let Ok(words) = dataset.read_string() {
        return Some(words.into_iter().map(|word| Some(word).filter(|word| !word.is_empty())).collect());
    }
    let is_narrow = dataset.dtype().ok()? == DType::F32;
    Some(dataset.read_f64().ok()?.into_iter().map(|number| text(number, is_narrow)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_four_digits_and_whole_parts() {
        let numbers = [1.234_567, -0.000_123_456_7, 123_456.7, 0.0, 1e-30];
        assert_eq!(numbers.map(to_four_digits), [1.235, -0.000_123_5, 123_457.0, 0.0, 1e-30]);
        assert!(to_four_digits(f64::NAN).is_nan());
    }
}
