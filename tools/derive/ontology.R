#!/usr/bin/env Rscript
# Derives go.obo.gz from Debian's r-bioc-go.db: the Gene Ontology as an OBO file, with only the lines that Setwise reads.
source("tools/derive/common.R")

query <- function(text) query_package("GO.db", "GO.sqlite", text)
namespaces <- c(BP = "biological_process", MF = "molecular_function", CC = "cellular_component")

# The package puts a term of its own, "all", above the three roots.
terms <- query("SELECT go_id, term, ontology FROM go_term WHERE go_id LIKE 'GO:%' ORDER BY go_id")
parents <- do.call(rbind, lapply(tolower(names(namespaces)), function(aspect) query(sprintf(
  "SELECT child.go_id, parent.go_id AS parent, relationship_type AS relation FROM go_%s_parents AS link
   JOIN go_term AS child ON child._id = link._id JOIN go_term AS parent ON parent._id = link._parent_id
   WHERE relation IN ('isa', 'part of') AND parent.go_id LIKE 'GO:%%'", aspect
))))
stopifnot(setequal(parents$relation, c("isa", "part of")))
alternatives <- query("SELECT go_id, secondary FROM go_synonym JOIN go_term USING (_id) WHERE secondary IS NOT NULL")
obsolete <- query("SELECT go_id FROM go_obsolete ORDER BY go_id")$go_id

lines_by_term <- function(lines, ids) {
  vapply(split(lines, factor(ids, terms$go_id)), function(own) paste(c("", in_byte_order(own)), collapse = "\n"), "")
}
tags <- ifelse(parents$relation == "isa", "is_a:", "relationship: part_of")
write_lines(c(
  "format-version: 1.2",
  paste0("data-version: releases/", query("SELECT value FROM metadata WHERE name = 'GOSOURCEDATE'")$value),
  paste0(
    "\n[Term]\nid: ", terms$go_id, "\nname: ", terms$term, "\nnamespace: ", namespaces[terms$ontology],
    lines_by_term(paste("alt_id:", alternatives$secondary), alternatives$go_id),
    lines_by_term(paste(tags, parents$parent), parents$go_id)
  ),
  paste0("\n[Term]\nid: ", obsolete, "\nis_obsolete: true")
), file.path(assets, "go.obo.gz"))
message(nrow(terms), " terms, ", nrow(alternatives), " alternative and ", length(obsolete), " obsolete identifiers")
