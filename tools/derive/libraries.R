#!/usr/bin/env Rscript
# Derives the built-in gene set libraries and their catalogue from conda-forge's r-msigdbr=7.5.1.
#
# KEGG and BioCarta are left out because their terms forbid redistribution.
source("tools/derive/common.R")

msigdb <- "MSigDB (Liberzon et al. 2011), Broad Institute, MIT and the Regents of the University of California"
library_row <- function(name, title, group, collection, authors = NULL) {
  data.frame(name, title, group, collection, credit = paste(c(authors, msigdb), collapse = ", through "))
}
ontology <- "Gene Ontology Consortium (2021)"
# `collection` is the start of the name of MSigDB's own file, by which tools/assets.sh knows a newer release.
libraries <- rbind(
  library_row("hallmark", "Hallmark", "Pathways", "h.all", "Liberzon et al. (2015)"),
  library_row("reactome", "Reactome", "Pathways", "c2.cp.reactome", "Reactome (Gillespie et al. 2022)"),
  library_row("wikipathways", "WikiPathways", "Pathways", "c2.cp.wikipathways", "WikiPathways (Martens et al. 2021)"),
  library_row("go-bp", "GO biological process", "Pathways", "c5.go.bp", ontology),
  library_row("go-cc", "GO cellular component", "Pathways", "c5.go.cc", ontology),
  library_row("go-mf", "GO molecular function", "Pathways", "c5.go.mf", ontology),
  library_row("cell-types", "Cell type signatures", "Cell types and immunity", "c8.all"),
  library_row("immune", "Immune signatures", "Cell types and immunity", "c7.immunesigdb", "Godec et al. (2016)"),
  library_row("vaccines", "Vaccine responses", "Cell types and immunity", "c7.vax", "Human Immunology Project Consortium"),
  library_row("tf-targets", "Transcription factor targets", "Regulators and perturbations", "c3.tft.gtrd", "GTRD (Kolmykov et al. 2021)"),
  library_row("oncogenic", "Oncogenic signatures", "Regulators and perturbations", "c6.all"),
  library_row("perturbations", "Chemical and genetic perturbations", "Regulators and perturbations", "c2.cgp")
)

stopifnot(packageVersion("msigdbr") == "7.5.1")
tables <- internal_data("msigdbr")
genes <- tables$msigdbr_genes
release <- list(
  sets = with(tables$msigdbr_genesets, data.frame(
    id = gs_id, name = gs_name, description = gs_description,
    collection = tolower(paste0(gs_cat, ".", ifelse(gs_subcat == "", "all", gsub(":", ".", gs_subcat))))
  )),
  members = with(tables$msigdbr_geneset_genes, split(genes$human_gene_symbol[match(gene_id, genes$gene_id)], gs_id))
)

for (row in seq_len(nrow(libraries))) {
  sets <- release$sets[release$sets$collection == libraries$collection[row], ]
  stopifnot(nrow(sets) > 0)
  sets <- sets[order(sets$name, method = "radix"), ]
  members <- lapply(release$members[as.character(sets$id)], in_byte_order)
  # The references that end a GO definition are of no use to a reader.
  description <- trimws(gsub("[\t\r\n\"]+", " ", sub(" \\[[^]]*\\]$", "", sets$description)))
  lines <- paste(sets$name, description, vapply(members, paste, "", collapse = "\t"), sep = "\t")
  write_lines(lines, file.path(assets, paste0(libraries$name[row], ".gmt.gz")))
  libraries$sets[row] <- nrow(sets)
  if (libraries$name[row] == "hallmark") {
    genes <- in_byte_order(toupper(unlist(members)))
    write_lines(genes[nchar(genes) >= 4], file.path(assets, "well-known-genes.txt"))
  }
}

libraries$version <- "MSigDB 7.5.1"
libraries$date <- "2022-01"
libraries$licence <- "CC BY 4.0"
update_catalogue(libraries)
