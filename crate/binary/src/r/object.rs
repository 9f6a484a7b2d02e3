//! R's objects, as far as they hold data.

use std::rc::Rc;

/// R's missing integer or logical value.
const NA: i32 = i32::MIN;

/// Objects with their names.
pub(super) type Named = Vec<(Rc<str>, Object)>;

/// All that a file holds.
pub(super) struct Document {
    /// The one object of an .rds file, or those of an .RData file.
    pub objects: Named,
    /// The variables of each environment. They stand apart since environments may refer to each other in a circle.
    pub environments: Vec<Named>,
}

#[derive(Default)]
pub(super) struct Object {
    pub value: Value,
    /// These are also the slots of an S4 object.
    pub attributes: Named,
}

#[derive(Default)]
pub(super) enum Value {
    #[default]
    Null,
    Logical(Vec<i32>),
    Integer(Vec<i32>),
    Real(Vec<f64>),
    Character(Vec<Option<String>>),
    List(Vec<Object>),
    Pairlist(Named),
    Symbol(Rc<str>),
    /// An index of [`Document::environments`].
    Environment(usize),
    /// Something that holds no data of use, with the name of its type.
    Other(&'static str),
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        Self { value, attributes: Vec::new() }
    }
}

impl Object {
    pub fn attribute(&self, name: &str) -> Option<&Self> {
        self.attributes.iter().find(|(known, _)| **known == *name).map(|(_, value)| value)
    }

    /// What `object@a@b` gives in R.
    pub fn slot(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |object, name| object.attribute(name))
    }

    /// The elements of a list. Those without a name get their number.
    pub fn elements(&self) -> Vec<(String, &Self)> {
        let Value::List(elements) = &self.value else { return Vec::new() };
        let mut names = self.attribute("names").and_then(Self::names).unwrap_or_default().into_iter();
        let mut name =
            |number: usize| names.next().filter(|name| !name.is_empty()).unwrap_or_else(|| number.to_string());
        (1..).zip(elements).map(|(number, element)| (name(number), element)).collect()
    }

    /// What `object$name` gives in R.
    pub fn element(&self, name: &str) -> Option<&Self> {
        self.elements().into_iter().find(|(known, _)| known == name).map(|(_, element)| element)
    }

    /// The strings of a character vector, with a missing one as empty.
    pub fn names(&self) -> Option<Vec<String>> {
        let Value::Character(strings) = &self.value else { return None };
        Some(strings.iter().map(|string| string.clone().unwrap_or_default()).collect())
    }

    pub fn integers(&self) -> Option<&[i32]> {
        match &self.value {
            Value::Integer(integers) | Value::Logical(integers) => Some(integers),
            _ => None,
        }
    }

    pub fn inherits(&self, class: &str) -> bool {
        self.attribute("class").and_then(Self::names).is_some_and(|classes| classes.iter().any(|known| known == class))
    }

    /// Its class, for a message.
    pub fn class(&self) -> String {
        let declared = self.attribute("class").and_then(Self::names).and_then(|classes| classes.into_iter().next());
        let kind = match self.value {
            Value::Null => "NULL",
            Value::Logical(_) => "logical",
            Value::Integer(_) | Value::Real(_) if self.is_matrix() => return declared.unwrap_or("matrix".into()),
            Value::Integer(_) | Value::Real(_) => "numeric",
            Value::Character(_) => "character",
            Value::List(_) | Value::Pairlist(_) => "list",
            Value::Symbol(_) => "name",
            Value::Environment(_) => "environment",
            Value::Other(kind) => kind,
        };
        declared.unwrap_or_else(|| format!("{kind}{}", if self.is_matrix() { " matrix" } else { "" }))
    }

    fn is_matrix(&self) -> bool {
        self.attribute("dim").and_then(Self::integers).is_some_and(|sizes| sizes.len() == 2)
    }

    /// The length of a vector.
    pub fn len(&self) -> usize {
        match &self.value {
            Value::Logical(values) | Value::Integer(values) => values.len(),
            Value::Real(values) => values.len(),
            Value::Character(values) => values.len(),
            Value::List(values) => values.len(),
            _ => 0,
        }
    }

    /// Whether it is a vector of numbers, as opposed to a factor or a date.
    pub fn is_numeric(&self) -> bool {
        matches!(self.value, Value::Integer(_) | Value::Real(_)) && !self.inherits("factor") && !self.inherits("Date")
    }

    /// One number of a vector, with NaN for one that is missing or infinite.
    #[inline]
    pub fn number(&self, index: usize) -> f64 {
        match &self.value {
            Value::Integer(values) if values[index] != NA => values[index].into(),
            Value::Real(values) if values[index].is_finite() => values[index],
            _ => f64::NAN,
        }
    }

    /// One value of a vector or a factor as text, unless it is missing.
    pub fn text(&self, index: usize) -> Option<String> {
        match (&self.value, self.attribute("levels").map(|levels| &levels.value)) {
            (Value::Integer(codes), Some(Value::Character(levels))) => {
                levels.get(usize::try_from(codes[index]).ok()?.checked_sub(1)?)?.clone()
            }
            (Value::Logical(values), _) if values[index] != NA => {
                Some(["TRUE", "FALSE"][usize::from(values[index] == 0)].into())
            }
            (Value::Character(strings), _) => strings[index].clone(),
            _ => Some(self.number(index)).filter(|number| !number.is_nan()).map(number_text),
        }
    }
}

/// The shortest text that gives the number back.
fn number_text(number: f64) -> String {
    if number == 0.0 || (1e-5..1e16).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}
