#!/usr/bin/env Rscript
# Derives the page's examples from Debian's r-bioc-all, r-bioc-annotate, r-bioc-org.hs.eg.db, r-bioc-goseq,
# r-bioc-qusage and r-bioc-rgsepd. web/assets/examples/CREDITS.md gives their sources and licences.
source("tools/derive/common.R")

write_example <- function(name, values, samples) {
  stopifnot(identical(colnames(values), as.character(samples$sample)))
  path <- file.path("web/assets/examples", name)
  write_table(data.frame(gene = rownames(values), values, check.names = FALSE), paste0(path, ".tsv.gz"))
  write_table(samples, paste0(path, "-samples.tsv"))
}

# B-cell leukaemias with and without BCR/ABL, filtered as by Jiang and Gentleman (2007): probes with an IQR of at
# least 0.5, and of a gene's probes the one that varies most.
leukaemia <- function() {
  all <- package_data("ALL", "ALL")$ALL
  all <- all[, startsWith(as.character(all$BT), "B") & all$mol.biol %in% c("BCR/ABL", "NEG")]
  values <- Biobase::exprs(all)
  entrez <- unlist(as.list(package_data("hgu95All", "annotate")$hgu95All))[rownames(values)]
  genes <- query_human_genes("SELECT gene_id, symbol FROM genes JOIN gene_info USING (_id)")
  symbols <- genes$symbol[match(entrez, genes$gene_id)]
  spread <- apply(values, 1, IQR)
  rows <- order(symbols, -spread, method = "radix")
  rows <- rows[!is.na(symbols[rows]) & spread[rows] >= 0.5 & !duplicated(symbols[rows])]
  values <- round(values[rows, ], 3)
  rownames(values) <- symbols[rows]
  ploidy <- ifelse(all$kinet == "dyploid", "diploid", "hyperdiploid")
  samples <- data.frame(sample = colnames(values), subtype = all$mol.biol, sex = all$sex, age = all$age, ploidy)
  write_example("all", values, samples)
}

androgen <- function() {
  counts <- read.delim(system.file("extdata", "Li_sum.txt", package = "goseq"), row.names = 1)
  treatment <- rep(c("control", "androgen"), c(4, 3))
  write_example("androgen", counts[rowSums(counts) > 0, ], data.frame(sample = names(counts), treatment))
}

influenza <- function() {
  flu <- package_data("fluExample", "qusage")
  kept <- flu$flu.meta$Hours.Numeric %in% c(0, 77)
  samples <- with(flu$flu.meta[kept, ], data.frame(
    sample = SampleID, subject = Subject, time = ifelse(Hours.Numeric == 0, "before", "after"),
    symptoms = ifelse(Condition == "sx", "yes", "no"), sex = Gender, age = Age
  ))
  write_example("influenza", round(flu$eset.full[, as.character(samples$sample)], 3), samples)
}

time_course <- function() {
  flu <- package_data("fluExample", "qusage")
  samples <- with(flu$flu.meta, data.frame(
    sample = SampleID, subject = Subject, hours = Hours.Numeric, symptoms = ifelse(Condition == "sx", "yes", "no"),
    sex = Gender, age = Age
  ))
  write_example("time-course", round(flu$eset.full[, as.character(samples$sample)], 2), samples)
}

# Counts of transcripts, summed by gene.
tissues <- function() {
  counts <- as.matrix(package_data("IlluminaBodymap", "rgsepd")$IlluminaBodymap)
  genes <- query_human_genes("SELECT accession, symbol FROM refseq JOIN gene_info USING (_id)")
  symbols <- genes$symbol[match(rownames(counts), genes$accession)]
  counts <- rowsum(counts[!is.na(symbols), ], symbols[!is.na(symbols)])
  counts <- counts[in_byte_order(rownames(counts)[rowSums(counts) > 0]), ]
  write_example("tissues", counts, data.frame(sample = colnames(counts), tissue = sub("\\.[0-9]+$", "", colnames(counts))))
}

suppressPackageStartupMessages(library(Biobase))
leukaemia()
androgen()
influenza()
time_course()
tissues()
