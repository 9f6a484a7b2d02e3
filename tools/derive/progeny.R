#!/usr/bin/env Rscript
# Derives the built-in PROGENy libraries from Debian's r-bioc-progeny: each pathway's 500 genes of least p, with weights.
source("tools/derive/common.R")

libraries <- data.frame(
  name = c("progeny", "progeny-mouse"),
  title = c("PROGENy signalling pathways", "PROGENy signalling pathways (mouse)"),
  model = c("model_human_full", "model_mouse_full"),
  credit = c("Schubert et al. (2018)", "Holland et al. (2020), after Schubert et al. (2018)"),
  version = paste("progeny", packageVersion("progeny")),
  date = "2022-11",
  licence = "Apache-2.0",
  group = "Regulators and perturbations",
  collection = c("progeny", "progeny-mouse")
)

for (row in seq_len(nrow(libraries))) {
  model <- as.data.frame(package_data(libraries$model[row], "progeny")[[libraries$model[row]]])
  lines <- vapply(in_byte_order(as.character(model$pathway)), function(pathway) {
    genes <- model[model$pathway == pathway, ]
    genes <- head(genes[order(genes$p.value), ], 500)
    description <- paste("Genes that respond to", pathway, "signalling, weighted by their response.")
    paste(c(pathway, description, sprintf("%s,%.6g", genes$gene, genes$weight)), collapse = "\t")
  }, "")
  write_lines(lines, file.path(assets, paste0(libraries$name[row], ".gmt.gz")))
  libraries$sets[row] <- length(lines)
}

update_catalogue(libraries)
