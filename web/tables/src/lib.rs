//! Unpacks result tables on the caller's own thread, so that `toTsv()` need not wait for a worker and writes the very
//! bytes that the command line does.

use js_sys::{Array, Float64Array};
use setwise_report::{Column, Table, Values};
use wasm_bindgen::prelude::*;

/// The table as tab-separated text.
#[wasm_bindgen(js_name = toTsv)]
pub fn to_tsv(packed: &[u8]) -> Result<String, JsError> {
    Ok(postcard::from_bytes::<Table>(packed)?.to_tsv())
}

/// The table's columns as `[name, values]`: a `Float64Array`, or an array of strings and nulls.
#[wasm_bindgen(js_name = toColumns)]
pub fn to_columns(packed: &[u8]) -> Result<Array, JsError> {
    let entry = |Column { name, values }| {
        let values: JsValue = match values {
            Values::Numbers(numbers) => Float64Array::from(&numbers[..]).into(),
            Values::Text(texts) => {
                texts.into_iter().map(|text| text.map_or(JsValue::NULL, Into::into)).collect::<Array>().into()
            }
        };
        Array::of2(&name.into(), &values)
    };
    Ok(postcard::from_bytes::<Table>(packed)?.columns.into_iter().map(entry).collect())
}
