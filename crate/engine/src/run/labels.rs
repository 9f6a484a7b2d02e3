//! Sets and genes as people read them. Tables keep the identifiers; sentences and figures show these labels.

use rustc_hash::FxHashMap;
use setwise_report::{
    figure::Figure,
    set_name::{readable, readable_together},
};

/// The symbols of a run's genes, where their identifiers are not symbols.
#[derive(Default)]
pub(crate) struct Labels {
    pub symbols: FxHashMap<String, String>,
    /// The gene that leads the result. It is the only one that a sentence names, so no other number is an Entrez ID.
    pub leading_gene: String,
}

impl Labels {
    /// The text with each identifier of a set or a gene replaced by its label.
    pub fn in_text(&self, text: &str) -> String {
        if let Some(symbol) = self.symbols.get(text) {
            return symbol.clone();
        }
        let mut previous = "";
        let relabel = |word| {
            let id = str::trim_start_matches(word, ['(', '"']).trim_end_matches(['.', ',', ';', ':', ')', '"']);
            let is_gene = id.parse::<f64>().is_err() || (previous == "is" && id == self.leading_gene);
            previous = word;
            let label = self.symbols.get(id).filter(|_| is_gene).cloned().unwrap_or_else(|| readable(id));
            word.replacen(id, &label, 1)
        };
        text.split(' ').map(relabel).collect::<Vec<_>>().join(" ")
    }

    pub fn apply_to(&self, figure: &mut Figure) {
        figure.label("set", &readable_together);
        if !self.symbols.is_empty() {
            figure.label("gene", &|ids| ids.iter().map(|id| self.symbols.get(id).unwrap_or(id).clone()).collect());
        }
        figure.reword(&|text| self.in_text(text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_replaced_and_numbers_are_not() {
        let symbols = [("2289", "FKBP5"), ("12", "SERPINA3"), ("ENSG1.4", "KLK3")];
        let symbols = symbols.into_iter().map(|(id, symbol)| (id.into(), symbol.into())).collect();
        let labels = Labels { symbols, leading_gene: "2289".into() };
        assert_eq!(
            labels.in_text("Of 2289 genes, 12 differ. The clearest is 2289, then ENSG1.4 (HALLMARK_P53_PATHWAY)."),
            "Of 2289 genes, 12 differ. The clearest is FKBP5, then KLK3 (p53 pathway)."
        );
        assert_eq!(labels.in_text("12"), "SERPINA3");
    }
}
