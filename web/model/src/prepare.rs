//! How a matrix is prepared when the user has not said.

use serde_json::{Value, json};
use setwise_data::Scale;

use crate::Method;

/// Methods that show or compare the values as they are.
const AS_GIVEN: [&str; 3] = ["prepare", "overlap", "concordance"];

/// Whether the method, with these options, has a model of its own for counts.
pub(crate) fn models_counts(method: &Method, options: &Value) -> bool {
    let ranks_counts = matches!(options["ranking"].as_str(), None | Some("auto" | "voom" | "deseq2"));
    method.takes("counts") || (method.has_option("ranking") && ranks_counts)
}

/// The steps that bring a matrix to the scale that `method` is meant for.
pub(crate) fn automatic(method: &Method, options: &Value, scale: Scale, sparse: bool) -> Vec<Value> {
    let (filter, log_cpm) = (json!({ "step": "filter_counts" }), json!({ "step": "cpm", "log": true }));
    // Single cells are ranked as they are, since log-CPM would fill in every zero.
    if AS_GIVEN.contains(&method.name.as_str()) || (sparse && !method.takes("log_expression")) {
        return Vec::new();
    }
    let takes_ratios = matches!(options["ranking"].as_str(), Some("ratio" | "log2_ratio"));
    match scale {
        Scale::Log => vec![],
        // It filters by its own rule.
        _ if method.name == "gsepd" => vec![],
        Scale::Linear if method.takes("counts") || matches!(options["ranking"].as_str(), Some("voom" | "deseq2")) => {
            vec![filter]
        }
        Scale::Linear if takes_ratios => vec![],
        Scale::Counts if takes_ratios => vec![filter, json!({ "step": "cpm" })],
        Scale::Linear => vec![json!({ "step": "log2" })],
        Scale::Counts if models_counts(method, options) => vec![filter],
        // A filter would take away the Y genes, which half the samples do not express.
        Scale::Counts if method.name == "sex_check" => vec![log_cpm],
        Scale::Counts => vec![filter, log_cpm],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::form::step_name;

    #[test]
    fn counts_are_prepared_for_the_ranking_in_use() {
        let gsea = Method { options: json!({ "properties": { "ranking": {} } }), ..Method::default() };
        let steps = |options, sparse| {
            automatic(&gsea, &options, Scale::Counts, sparse).iter().map(step_name).collect::<Vec<_>>()
        };
        assert_eq!(steps(Value::Null, false), ["filter counts"]);
        assert_eq!(steps(json!({ "ranking": "signal_to_noise" }), false), ["filter counts", "log CPM"]);
        assert_eq!(steps(json!({ "ranking": "ratio" }), false), ["filter counts", "CPM"]);
        assert!(steps(Value::Null, true).is_empty());
    }
}
