# Rscript peers.R RECIPE PEER: the seconds that an R package takes from files on disk to a result in memory, on two cores.
arguments <- commandArgs(TRUE)
recipe <- jsonlite::read_json(arguments[1])
peer <- arguments[2]
suppressMessages(for (package in c("data.table", "BiocParallel", "edgeR", peer)) library(package, character.only = TRUE))
setwd(dirname(arguments[1]))
analysis <- recipe$analysis
cores <- MulticoreParam(2)

start <- as.numeric(Sys.time())
cat("started", as.character(packageVersion(peer)), sprintf("%.3f", start), "\n")
x <- as.matrix(fread(recipe$inputs$expression, header = TRUE), rownames = 1)
read_sets <- function() {
  lines <- strsplit(readLines(recipe$inputs$sets[[1]]), "\t")
  setNames(lapply(lines, `[`, -(1:2)), sapply(lines, `[`, 1))
}
if (peer == "survival") {
  samples <- read.delim(recipe$inputs$samples)
  z <- scale(t(x))
  members <- Filter(function(rows) between(length(rows), analysis$score$min_size, analysis$score$max_size), ids2indices(read_sets(), rownames(x)))
  fit_set <- function(rows) cox.zph(coxph(Surv(os_days, died) ~ score + age, cbind(samples, score = rowSums(z[, rows])), x = TRUE))$table
  result <- bplapply(members, fit_set, BPPARAM = cores)
} else if (peer == "GSVA") {
  result <- gsva(x, read_sets(), method = analysis$method, min.sz = analysis$min_size, max.sz = analysis$max_size, verbose = FALSE, BPPARAM = cores)
} else {
  samples <- read.delim(recipe$inputs$samples, row.names = 1, stringsAsFactors = TRUE)
  result <- switch(analysis$method,
    deseq2 = results(DESeq(DESeqDataSetFromMatrix(x, samples, ~time), quiet = TRUE, parallel = TRUE, BPPARAM = cores)),
    voom = topTable(eBayes(lmFit(voom(calcNormFactors(DGEList(x)), model.matrix(~time, samples)))), 2, Inf),
    # R has no peer for a test that refits a paired model for every relabelling, so this is a single one of the fits.
    gsea = eBayes(lmFit(x, model.matrix(~ time + subject, samples)))
  )
}
cat("\nseconds", as.numeric(Sys.time()) - start, "\n")
