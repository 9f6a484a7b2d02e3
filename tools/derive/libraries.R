#!/usr/bin/env Rscript
# Derives the built-in gene set libraries and their catalogue from MSigDB.
#
#   Rscript tools/derive/libraries.R                        from conda-forge's r-msigdbr=7.5.1
#   Rscript tools/derive/libraries.R msigdb_v2024.1.Hs.db   from MSigDB's own SQLite download
#
# KEGG and BioCarta are left out because their terms forbid redistribution.
source("tools/derive/common.R")

msigdb <- "MSigDB (Liberzon et al. 2011), Broad Institute, MIT and the Regents of the University of California"
ontology <- paste("Gene Ontology Consortium (2021), through", msigdb)
libraries <- data.frame(
  name = c("hallmark", "go-bp", "go-cc", "go-mf", "reactome", "wikipathways", "oncogenic", "cell-types"),
  collection = c("H", "C5:GO:BP", "C5:GO:CC", "C5:GO:MF", "C2:CP:REACTOME", "C2:CP:WIKIPATHWAYS", "C6", "C8"),
  title = c(
    "Hallmark", "GO biological process", "GO cellular component", "GO molecular function", "Reactome",
    "WikiPathways", "Oncogenic signatures", "Cell type signatures"
  ),
  credit = c(
    paste("Liberzon et al. (2015), from", msigdb), ontology, ontology, ontology,
    paste("Reactome (Gillespie et al. 2022), through", msigdb),
    paste("WikiPathways (Martens et al. 2021), through", msigdb), msigdb, msigdb
  )
)

from_package <- function() {
  tables <- internal_data("msigdbr")
  sets <- tables$msigdbr_genesets
  links <- tables$msigdbr_geneset_genes
  genes <- tables$msigdbr_genes
  list(
    version = as.character(packageVersion("msigdbr")),
    sets = data.frame(
      id = sets$gs_id, name = sets$gs_name, description = sets$gs_description,
      collection = sub(":$", "", paste0(sets$gs_cat, ":", sets$gs_subcat))
    ),
    members = split(genes$human_gene_symbol[match(links$gene_id, genes$gene_id)], links$gs_id)
  )
}

from_download <- function(path) {
  database <- DBI::dbConnect(RSQLite::SQLite(), path, flags = RSQLite::SQLITE_RO)
  on.exit(DBI::dbDisconnect(database))
  query <- function(text) DBI::dbGetQuery(database, text)
  links <- query("SELECT gene_set_id, symbol FROM gene_set_gene_symbol JOIN gene_symbol ON id = gene_symbol_id")
  list(
    version = query("SELECT version_name FROM MSigDB")[1, 1],
    sets = query(
      "SELECT id, standard_name AS name, description_brief AS description, collection_name AS collection
       FROM gene_set JOIN gene_set_details ON gene_set_id = id"
    ),
    members = split(links$symbol, links$gene_set_id)
  )
}

download <- commandArgs(trailingOnly = TRUE)
release <- if (length(download) > 0) from_download(download[1]) else from_package()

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

libraries$version <- paste("MSigDB", release$version)
libraries$licence <- "CC BY 4.0"
update_catalogue(libraries)
