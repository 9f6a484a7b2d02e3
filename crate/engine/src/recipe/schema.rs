//! Checks a recipe against the schema of its types, so that a mistake is named in the user's terms.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use setwise_report::{Error, Result};

/// The JSON Schema of `T`, with no references.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::default().with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Checks `value`, which stands at `path` in the recipe, and reads it.
pub(crate) fn read<T: JsonSchema + DeserializeOwned>(mut value: Value, path: &str) -> Result<T> {
    check(&mut value, &schema_of::<T>(), path)?;
    serde_json::from_value(value)
        .map_err(|error| Error::new(format!("{} cannot be read: {error}.", location(path)), "Correct it."))
}

/// The refusal of a name that is none of the `valid` ones, offering the nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Error {
    const SHOWN: usize = 30;
    let valid: Vec<&str> = valid.into_iter().collect();
    let wanted: String = name.to_lowercase().chars().take(100).collect();
    let likeness = |valid: &str| strsim::jaro_winkler(&wanted, &valid.to_lowercase());
    let remedy = match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if valid.len() <= SHOWN => {
            format!("Did you mean \"{nearest}\"? The choices are {}.", valid.join(", "))
        }
        Some(nearest) => format!("Did you mean \"{nearest}\"?"),
        None => "There are none to choose from, so leave it out.".into(),
    };
    Error::new(format!("Unknown {kind} {name:?}."), remedy)
}

fn location(path: &str) -> String {
    if path.is_empty() { "The recipe".into() } else { format!("The recipe's {path}") }
}

fn check(value: &mut Value, schema: &Value, path: &str) -> Result<()> {
    if !schema.is_object() {
        return Ok(());
    }
    let forms = forms(schema);
    let fitting: Vec<&Value> = forms.iter().copied().filter(|form| has_type(value, form)).collect();
    let Some(&first) = fitting.first() else {
        // A level such as 1 or true is text all the same.
        if (value.is_number() || value.is_boolean()) && forms.iter().any(|form| is_free_text(form)) {
            *value = value.to_string().into();
            return Ok(());
        }
        return Err(mismatch(value, &forms, path));
    };
    match value {
        Value::String(text) if !fitting.iter().any(|form| names(form).is_empty() || names(form).contains(&&**text)) => {
            Err(unknown(path, text, fitting.iter().flat_map(|form| names(form))))
        }
        Value::Number(_) if !within_bounds(value, first) => Err(mismatch(value, &forms, path)),
        Value::Number(number) if allows(first, "integer") && (number.is_f64() || first["format"] == "uint") => {
            // 1e4 is a whole number too. A size beyond any count means the same in a browser's 32 bits.
            let whole = number.as_f64().unwrap_or_default();
            *value = if first["format"] == "uint" { (whole as u32).into() } else { (whole as i64).into() };
            Ok(())
        }
        Value::Array(items) if !within_length(items.len(), first) => Err(mismatch(value, &forms, path)),
        Value::Array(items) => {
            (1..).zip(items).try_for_each(|(n, item)| check(item, &first["items"], &format!("{path} (item {n})")))
        }
        Value::Object(fields) => check_fields(fields, variant(fields, &fitting, path)?, path),
        _ => Ok(()),
    }
}

fn check_fields(fields: &mut Map<String, Value>, schema: &Value, path: &str) -> Result<()> {
    let known = schema["properties"].as_object();
    for (name, value) in fields.iter_mut() {
        let other = schema.get("additionalProperties").filter(|&other| other != false);
        let Some(schema) = known.and_then(|known| known.get(name)).or(other) else {
            let kind = if path.is_empty() { "field".into() } else { format!("option of {path}") };
            return Err(unknown(&kind, name, known.into_iter().flat_map(|known| known.keys()).map(String::as_str)));
        };
        check(value, schema, format!("{path}.{name}").trim_start_matches('.'))?;
    }
    match texts(&schema["required"]).find(|&name| !fields.contains_key(name)) {
        Some(name) => Err(Error::new(format!("{} has no \"{name}\".", location(path)), "Add it.")),
        None => Ok(()),
    }
}

/// Of objects told apart by one field, as steps are by `step`, the one that `fields` names.
fn variant<'s>(fields: &Map<String, Value>, forms: &[&'s Value], path: &str) -> Result<&'s Value> {
    let properties = forms[0]["properties"].as_object().into_iter().flatten();
    let Some(tag) = properties.filter(|(_, property)| property["const"].is_string()).map(|(name, _)| name).next()
    else {
        return Ok(forms[0]);
    };
    let name_of = |form: &'s Value| form["properties"][tag]["const"].as_str().unwrap_or_default();
    let Some(given) = fields.get(tag).and_then(Value::as_str) else {
        let remedy = format!("Name one, such as \"{}\".", name_of(forms[0]));
        return Err(Error::new(format!("{} has no \"{tag}\".", location(path)), remedy));
    };
    let named = forms.iter().copied().find(|form| name_of(form) == given);
    named.ok_or_else(|| unknown(tag, given, forms.iter().copied().map(name_of)))
}

/// The alternatives that a schema allows.
fn forms(schema: &Value) -> Vec<&Value> {
    let alternatives = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
    alternatives.map_or_else(|| vec![schema], |alternatives| alternatives.iter().flat_map(forms).collect())
}

/// A text, or the texts of a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn names(form: &Value) -> Vec<&str> {
    texts(&form["const"]).chain(texts(&form["enum"])).collect()
}

fn allows(form: &Value, kind: &str) -> bool {
    texts(&form["type"]).any(|allowed| allowed == kind)
}

fn is_free_text(form: &Value) -> bool {
    allows(form, "string") && names(form).is_empty()
}

fn has_type(value: &Value, form: &Value) -> bool {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if allows(form, "integer") && number.as_f64().is_some_and(|n| n.fract() == 0.0) => {
            "integer"
        }
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    form.get("type").is_none() || allows(form, kind)
}

fn within_bounds(number: &Value, form: &Value) -> bool {
    let number = number.as_f64().unwrap_or_default();
    form["minimum"].as_f64().is_none_or(|least| number >= least)
        && form["maximum"].as_f64().is_none_or(|most| number <= most)
}

fn within_length(length: usize, form: &Value) -> bool {
    let length = length as u64;
    form["minItems"].as_u64().is_none_or(|least| length >= least)
        && form["maxItems"].as_u64().is_none_or(|most| length <= most)
}

fn mismatch(value: &Value, forms: &[&Value], path: &str) -> Error {
    let expected: Vec<String> =
        forms.iter().flat_map(|form| texts(&form["type"]).map(|kind| describe(kind, form))).collect();
    let found: String = value.to_string().chars().take(60).collect();
    Error::new(format!("{} is {found}.", location(path)), format!("It must be {}.", expected.join(" or ")))
}

fn describe(kind: &str, form: &Value) -> String {
    let between = |least: &str, most: &str| match (form[least].as_f64(), form[most].as_f64()) {
        (Some(least), Some(most)) => format!(" from {least} to {most}"),
        (Some(least), None) => format!(" of {least} or more"),
        (None, Some(most)) => format!(" up to {most}"),
        (None, None) => String::new(),
    };
    match kind {
        "string" if !is_free_text(form) => format!("\"{}\"", names(form).join("\" or \"")),
        "string" => "text in quotes".into(),
        "boolean" => "true or false".into(),
        "integer" => format!("a whole number{}", between("minimum", "maximum")),
        "number" => format!("a number{}", between("minimum", "maximum")),
        "array" if between("minItems", "maxItems").is_empty() => "a list in [ ]".into(),
        "array" => format!("a list in [ ] with a length{}", between("minItems", "maxItems")),
        "object" => "an object in { }".into(),
        other => other.into(),
    }
}
