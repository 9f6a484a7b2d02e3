//! From a JSON Schema to the fields of a form, and between a field's text and its value.
//!
//! Nothing is validated here: text that is no valid value goes to the engine, whose refusal says what it must be.

use serde_json::Value;

/// One option.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name in a recipe.
    pub name: String,
    /// Its line of help.
    pub help: String,
    /// Its value when none is given.
    pub default: Value,
    /// What it accepts.
    pub kind: Kind,
}

/// What a field accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// True or false.
    Toggle,
    /// One of these values, each with its help.
    Choice(Vec<(Value, String)>),
    /// Any of these words.
    Flags(Vec<String>),
    /// Something typed.
    Typed(Syntax),
    /// Further fields.
    Group(Vec<Field>),
    /// A list of steps, each one of these groups.
    Steps(Vec<Field>),
}

/// How typed text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// As it is.
    Text,
    /// Names separated by commas.
    Names,
    /// Numbers separated by commas.
    Numbers,
    /// A number or other JSON, or else a word such as `auto`.
    Value,
}

/// A name from a recipe or a table, for people: `min_size` is `Min size`.
pub fn label(name: &str) -> String {
    let mut words = spelt_out(name);
    words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    words
}

/// A name as words, with its abbreviations in capitals.
fn spelt_out(name: &str) -> String {
    const ABBREVIATIONS: [&str; 8] = ["CPM", "RPKM", "TPM", "VST", "IQR", "IDs", "FDR", "EES"];
    let word = |word| ABBREVIATIONS.into_iter().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(word);
    name.split('_').map(word).collect::<Vec<_>>().join(" ")
}

/// The options of a menu, each its own label.
pub fn plain<S: AsRef<str>>(values: impl IntoIterator<Item = S>) -> Vec<(String, String)> {
    values.into_iter().map(|value| (value.as_ref().to_owned(), value.as_ref().to_owned())).collect()
}

/// A step in a few words: `filter counts`, `log CPM`.
pub fn step_name(step: &Value) -> String {
    format!("{}{}", if step["log"] == true { "log " } else { "" }, spelt_out(&show(&step["step"])))
}

/// The fields of an object's schema.
pub fn fields(schema: &Value) -> Vec<Field> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.filter(|(name, _)| *name != "step").map(|(name, schema)| Field::new(name, schema)).collect()
}

/// A schema's description, on one line.
pub fn help(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A value as a field shows it.
pub fn show(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().map_or_else(String::new, |number| number.to_string()),
        Value::Array(items) if !items.iter().any(Value::is_array) => {
            items.iter().map(show).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

fn alternatives(schema: &Value) -> Vec<&Value> {
    let listed = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
    listed.map_or_else(|| vec![schema], |listed| listed.iter().flat_map(alternatives).collect())
}

/// A list's items, or the one value that stands for a list.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(if value.is_null() { &[] } else { std::slice::from_ref(value) }, Vec::as_slice)
}

fn allows(schema: &Value, kind: &str) -> bool {
    items(&schema["type"]).iter().any(|allowed| allowed == kind)
}

/// Every value that a schema allows, if they can be listed.
fn choices(schema: &Value) -> Option<Vec<(Value, String)>> {
    let mut all = Vec::new();
    for form in alternatives(schema) {
        let mut values = [items(&form["const"]), items(&form["enum"])].concat();
        if values.is_empty() {
            for kind in items(&form["type"]) {
                match kind.as_str()? {
                    "boolean" => values.extend([true, false].map(Value::from)),
                    "null" => values.push(Value::Null),
                    _ => return None,
                }
            }
        }
        let help = if form["const"].is_null() { String::new() } else { help(form) };
        all.extend(values.into_iter().map(|value| (value, help.clone())));
    }
    Some(all).filter(|all| !all.is_empty())
}

impl Field {
    /// The field for one property.
    pub fn new(name: &str, schema: &Value) -> Self {
        Self { name: name.into(), help: help(schema), default: schema["default"].clone(), kind: Kind::of(schema) }
    }
}

impl Kind {
    fn of(schema: &Value) -> Self {
        if schema["type"] == "boolean" {
            return Self::Toggle;
        }
        if let Some(choices) = choices(schema) {
            return Self::Choice(choices);
        }
        match alternatives(schema).into_iter().filter(|form| form["type"] != "null").collect::<Vec<_>>()[..] {
            [form] if form["properties"].is_object() => Self::Group(fields(form)),
            [form] if allows(form, "array") => Self::list_of(&form["items"]),
            [form] if allows(form, "string") => Self::Typed(Syntax::Text),
            _ => Self::Typed(Syntax::Value),
        }
    }

    fn list_of(item: &Value) -> Self {
        let step = |form: &Value| Some(Field::new(form["properties"]["step"]["const"].as_str()?, form));
        if let Some(steps) = alternatives(item).into_iter().map(step).collect() {
            Self::Steps(steps)
        } else if let Some(choices) = choices(item) {
            Self::Flags(choices.iter().map(|choice| show(&choice.0)).collect())
        } else if allows(item, "string") {
            Self::Typed(Syntax::Names)
        } else if allows(item, "number") || allows(item, "integer") {
            Self::Typed(Syntax::Numbers)
        } else {
            Self::Typed(Syntax::Value)
        }
    }
}

impl Syntax {
    /// The value that `text` stands for. Nothing at all is null, or an empty list.
    pub fn read(self, text: &str) -> Value {
        let text = text.trim();
        let list =
            |each: Self| text.split(',').filter(|item| !item.trim().is_empty()).map(|item| each.read(item)).collect();
        match self {
            Self::Names => list(Self::Text),
            Self::Numbers => list(Self::Value),
            _ if text.is_empty() => Value::Null,
            Self::Text => text.into(),
            Self::Value => serde_json::from_str(text).unwrap_or_else(|_| {
                // JSON has no numbers such as `.05`.
                text.parse().ok().filter(|number: &f64| number.is_finite()).map_or_else(|| text.into(), Value::from)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_shape_of_schema_gets_its_kind_of_field() {
        let auto = json!({ "type": "string", "const": "auto", "description": "From\nthe data." });
        let choices =
            vec![(json!("auto"), "From the data.".into()), (json!(true), String::new()), (json!(false), String::new())];
        let step = json!({ "type": "object", "properties": { "step": { "const": "tpm" } } });
        let tpm = Field { name: "tpm".into(), help: String::new(), default: Value::Null, kind: Kind::Group(vec![]) };
        for (schema, kind) in [
            (json!({ "type": "boolean" }), Kind::Toggle),
            (json!({ "anyOf": [auto, { "type": "boolean" }] }), Kind::Choice(choices)),
            (json!({ "anyOf": [auto, { "type": "number" }] }), Kind::Typed(Syntax::Value)),
            (json!({ "type": ["string", "null"] }), Kind::Typed(Syntax::Text)),
            (json!({ "type": "array", "items": { "type": "string", "enum": ["a"] } }), Kind::Flags(vec!["a".into()])),
            (json!({ "type": "array", "items": { "type": "number" } }), Kind::Typed(Syntax::Numbers)),
            (json!({ "type": "array", "items": { "oneOf": [step] } }), Kind::Steps(vec![tpm])),
        ] {
            assert_eq!(Kind::of(&schema), kind, "{schema}");
        }
    }

    #[test]
    fn typed_text_becomes_the_value_meant() {
        assert_eq!(Syntax::Numbers.read("0, 1.5,"), json!([0, 1.5]));
        assert_eq!(Syntax::Names.read("04016, 1e3"), json!(["04016", "1e3"]));
        assert_eq!(
            [".05", "auto", " "].map(|text| Syntax::Value.read(text)),
            [json!(0.05), json!("auto"), Value::Null]
        );
        assert_eq!(show(&json!([0.0, 1.5])), "0, 1.5");
    }
}
