#!/usr/bin/env Rscript
# Writes the example of survival analysis. It is simulated: no value in it was measured.
#
# Every Hallmark set has an activity of its own in each tumour. Proliferation raises the hazard, as do age and stage, and
# the interferon response lowers it. Many other genes follow proliferation a little, as they do in real tumours, so
# random sets often go with survival too.
source("tools/derive/common.R")
set.seed(1)

lines <- strsplit(readLines(file.path(assets, "hallmark.gmt.gz")), "\t")
sets <- setNames(lapply(lines, `[`, -(1:2)), sub("HALLMARK_", "", vapply(lines, `[`, "", 1)))
genes <- in_byte_order(sample(in_byte_order(unlist(sets)), 2400))
patients <- 200
proliferation <- rnorm(patients)
interferon <- rnorm(patients)

effect <- function(names, size, activity) outer(size * (genes %in% unlist(sets[names])), activity)
values <- rnorm(length(genes), 8, 1.5) + matrix(rnorm(length(genes) * patients, 0, 0.6), length(genes)) +
  outer(rnorm(length(genes), 0, 0.15), proliferation) +
  effect(c("E2F_TARGETS", "G2M_CHECKPOINT"), 0.5, proliferation) +
  effect(c("INTERFERON_ALPHA_RESPONSE", "INTERFERON_GAMMA_RESPONSE"), 0.5, interferon)
for (name in names(sets)) values <- values + effect(name, 0.15, rnorm(patients))

age <- round(rnorm(patients, 62, 10))
stage <- cut(0.4 * proliferation + rnorm(patients), c(-Inf, -0.5, 0.6, Inf), c("I", "II", "III"))
risk <- 0.6 * proliferation - 0.45 * interferon + 0.025 * (age - 62) + 0.35 * (as.integer(stage) - 2)
death <- 100 * (rexp(patients) / exp(risk))^(1 / 1.2)
contact <- runif(patients, 24, 130)
clinical <- data.frame(
  SAMPLE_ID = sprintf("T%03d", seq_len(patients)), AGE = age, STAGE = stage,
  OS_MONTHS = round(pmin(death, contact), 1), OS_STATUS = ifelse(death <= contact, "1:DECEASED", "0:LIVING")
)

colnames(values) <- clinical$SAMPLE_ID
write_table(data.frame(gene = genes, round(values, 1)), "web/assets/examples/simulated-cohort.tsv.gz")
write_table(clinical, "web/assets/examples/simulated-cohort-clinical.tsv")
