//! AnnData's tables of cells and genes, with every column as text.

use hdf5_pure::{Dataset, Group};
use setwise_data::{SheetColumn, limits};
use setwise_report::Result;

use crate::hdf5::unreadable;

pub(super) struct DataFrame {
    group: Group,
    index: String,
    /// The columns, in order.
    pub names: Vec<String>,
}

impl DataFrame {
    pub fn open(group: Group) -> Result<Self> {
        let attributes = group.attrs().map_err(unreadable)?;
        let index = attributes.get("_index").and_then(|name| name.as_str()).unwrap_or("_index").to_owned();
        let names = attributes.get("column-order").and_then(|names| names.as_strings()).unwrap_or_default().to_vec();
        Ok(Self { group, index, names })
    }

    /// The names of the rows.
    pub fn index(&self) -> Result<Vec<String>> {
        let names =
            self.values(&self.index).ok_or_else(|| unreadable("the names of its cells or genes are missing"))?;
        Ok(names.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// A column of this many rows, unless it is absent or of a kind that is not text, numbers or categories.
    pub fn column(&self, name: &str, rows: usize) -> Option<SheetColumn> {
        Some(SheetColumn { name: name.into(), values: self.values(name).filter(|values| values.len() == rows)? })
    }

    fn values(&self, name: &str) -> Option<Vec<Option<String>>> {
        if let Ok(dataset) = self.group.dataset(name) {
            // Before anndata 0.8, the categories of all columns were kept together.
            let categories = self.group.dataset(&format!("__categories/{name}"));
            return categories.map_or_else(|_| texts(&dataset), |categories| categorical(&dataset, &categories));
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
}

fn is_column(dataset: &Dataset) -> bool {
    dataset.shape().is_ok_and(|shape| matches!(shape[..], [rows] if limits::ROWS.check(rows).is_ok()))
}

fn categorical(codes: &Dataset, categories: &Dataset) -> Option<Vec<Option<String>>> {
    let (codes, categories) = (is_column(codes).then(|| codes.read_i64().ok())??, texts(categories)?);
    Some(codes.into_iter().map(|code| categories.get(usize::try_from(code).ok()?)?.clone()).collect())
}

fn texts(dataset: &Dataset) -> Option<Vec<Option<String>>> {
    if !is_column(dataset) {
        return None;
    }
    if matches!(dataset.dtype().ok()?, hdf5_pure::DType::Enum(_)) {
        let truth = |byte: u8| Some(if byte == 0 { "False" } else { "True" }.to_owned());
        return Some(dataset.read_raw().ok()?.into_iter().map(truth).collect());
    }
    if let Ok(words) = dataset.read_string() {
        return Some(words.into_iter().map(|word| Some(word).filter(|word| !word.is_empty())).collect());
    }
    let narrow = dataset.dtype().ok()? == hdf5_pure::DType::F32;
    let text = |number: f64| if narrow { (number as f32).to_string() } else { number.to_string() };
    Some(dataset.read_f64().ok()?.into_iter().map(|number| number.is_finite().then(|| text(number))).collect())
}
