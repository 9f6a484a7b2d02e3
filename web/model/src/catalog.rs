//! The engine's list of methods, from which every form is made.

use serde::Deserialize;
use serde_json::{Map, Value};
use setwise_report::{Error, Glossary, Result};

use crate::questions::Question;

/// Every method, and the schema of the rest of a recipe.
#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Catalog {
    /// The methods.
    pub methods: Vec<Method>,
    /// The questions that they answer, in order.
    pub questions: Vec<Question>,
    /// A form opens with the first of these methods that the data allow.
    pub opening: Vec<String>,
    /// The words for the columns of their tables.
    #[serde(default)]
    pub glossary: Glossary,
    /// The method that is run on any matrix without being asked for.
    pub first_look: String,
    /// The JSON Schema of a recipe.
    pub recipe: Value,
}

/// One method.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Method {
    /// Its name in a recipe.
    pub name: String,
    /// Its name in the literature.
    pub title: String,
    /// What it answers.
    pub question: String,
    /// Any one of these lists is enough to run it.
    pub needs: Vec<Vec<Need>>,
    /// What else it uses, if given.
    pub uses: Vec<Need>,
    /// Whether its design may have covariates and pairs.
    pub adjusts: bool,
    /// Whether it takes every level of a variable at once, where a design names none.
    pub takes_every_group: bool,
    /// The JSON Schema of its options.
    pub options: Value,
    /// Named choices of options.
    pub presets: Map<String, Value>,
}

/// Something that a method works from: the name of an input, or one of a few conditions on the matrix or the design.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Need(pub String);

impl Catalog {
    /// Reads the engine's text.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::deserialize(&serde_json::from_str::<Value>(text).map_err(Error::internal)?).map_err(Error::internal)
    }

    /// The method of this name, or the usual one for the question with this key.
    pub fn method(&self, name: &str) -> Option<&Method> {
        let name = self.questions.iter().find(|question| question.key == name).map_or(name, |own| &own.methods[0]);
        self.methods.iter().find(|method| method.name == name)
    }

    /// The schema of one field of a recipe.
    pub fn field(&self, name: &str) -> &Value {
        &self.recipe["properties"][name]
    }
}

impl Method {
    /// Whether it can work from this, by any of its ways.
    pub fn takes(&self, need: &str) -> bool {
        self.needs.iter().flatten().chain(&self.uses).any(|known| known.0 == need)
    }

    /// Whether it has an option of this name.
    pub fn has_option(&self, name: &str) -> bool {
        self.options["properties"].get(name).is_some()
    }
}

impl Need {
    /// The input that meets it; `None` for a part of the design.
    pub fn input(&self) -> Option<&str> {
        match self.0.as_str() {
            "cells" | "counts" | "log_expression" => Some("expression"),
            "variable" | "two_groups" | "outcome" => None,
            input => Some(input),
        }
    }
}
