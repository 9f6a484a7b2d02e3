//! How a matrix is prepared when the user has not said.

use serde_json::{Value, json};
use setwise_data::Scale;

use crate::Method;

/// Methods that show or compare the values as they are.
const AS_GIVEN: [&str; 3] = ["prepare", "overlap", "concordance"];

/// Whether the method has a model of its own for counts.
pub(crate) fn models_counts(method: &Method) -> bool {
    method.takes("counts") || method.has_option("ranking")
}

/// The steps that bring a matrix to the scale that `method` is meant for.
pub(crate) fn automatic(method: &Method, scale: Scale, sparse: bool) -> Vec<Value> {
    let (filter, log_cpm) = (json!({ "step": "filter_counts" }), json!({ "step": "cpm", "log": true }));
    // Single cells are ranked as they are, since log-CPM would fill in every zero.
    if AS_GIVEN.contains(&method.name.as_str()) || (sparse && !method.takes("log_expression")) {
        return Vec::new();
    }
    match scale {
        Scale::Log => vec![],
        // It filters by its own rule.
        _ if method.name == "gsepd" => vec![],
        Scale::Linear if method.takes("counts") => vec![filter],
        Scale::Linear => vec![json!({ "step": "log2" })],
        Scale::Counts if models_counts(method) => vec![filter],
        // A filter would take away the Y genes, which half the samples do not express.
        Scale::Counts if method.name == "sex_check" => vec![log_cpm],
        Scale::Counts => vec![filter, log_cpm],
    }
}
