//! The engine's questions, each with the methods that answer it.

use serde::Deserialize;

use crate::{Catalog, Method};

/// The keys of the questions that have a button of their own.
pub const CHECK_SAMPLES: &str = "check_samples";
/// See [`CHECK_SAMPLES`].
pub const GENE_LIST: &str = "gene_list";
/// See [`CHECK_SAMPLES`].
pub const SAMPLE_SIZE: &str = "sample_size";
/// The key of the question to which a follow-up time leads.
pub const SURVIVAL: &str = "outcome";

/// A question in the user's words.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Question {
    /// What a button calls it.
    pub key: String,
    /// The heading that it stands under.
    pub section: String,
    /// The question.
    pub text: String,
    /// The names of its methods, the usual one first.
    pub methods: Vec<String>,
    /// Whether the other methods run along with the first.
    pub runs_all: bool,
    /// Whether it follows from one set of a result.
    pub follows_set: bool,
    /// The built-in library that suits it, if the usual one does not.
    pub library: Option<String>,
}

impl Catalog {
    /// The question that `method` answers.
    pub fn question_of(&self, method: &str) -> Option<&Question> {
        self.questions.iter().find(|question| question.methods.iter().any(|known| known == method))
    }

    /// The methods that answer `question`.
    pub fn methods_of(&self, question: &Question) -> impl Iterator<Item = &Method> {
        question.methods.iter().filter_map(|name| self.method(name))
    }

    /// `method`, and any that run along with it.
    pub fn with_companions<'c>(&'c self, method: &'c Method) -> Vec<&'c Method> {
        let question = self.question_of(&method.name).filter(|own| own.runs_all && own.methods[0] == method.name);
        question.map_or_else(|| vec![method], |question| self.methods_of(question).collect())
    }

    /// The method to open with.
    pub(crate) fn first_answerable(&self, can_run: impl Fn(&Method) -> bool) -> Option<&Method> {
        let mut preferred = self.opening.iter().filter_map(|name| self.method(name));
        preferred.find(|method| can_run(method)).or_else(|| self.methods_of(self.questions.first()?).next())
    }
}
