# Rscript peers.R RECIPE PEER: the seconds that an R package takes from files on disk to a result in memory, on two cores.
arguments <- commandArgs(TRUE)
recipe <- jsonlite::read_json(arguments[1])
peer <- arguments[2]
suppressMessages(for (package in c("data.table", "BiocParallel", "edgeR", peer)) library(package, character.only = TRUE))
setwd(dirname(arguments[1]))
analysis <- recipe$analysis
cores <- MulticoreParam(2)

start <- as.numeric(Sys.time())
cat("started", as.character(packageVersion(peer)), "\n")
flush(stdout())
x <- as.matrix(fread(recipe$inputs$expression, header = TRUE), rownames = 1)
if (!is.null(recipe$inputs$sets)) {
  lines <- strsplit(readLines(recipe$inputs$sets[[1]]), "\t")
  sets <- setNames(lapply(lines, `[`, -(1:2)), sapply(lines, `[`, 1))
}
members <- function() Filter(function(rows) length(rows) >= 15 && length(rows) <= 500, ids2indices(sets, rownames(x)))
cox <- function(samples) {
  z <- t(scale(t(x)))
  parallel::mclapply(members(), mc.cores = 2, function(rows) {
    fit <- coxph(Surv(days, died) ~ score + age, cbind(samples, score = colSums(z[rows, ])), x = TRUE)
    list(coef(summary(fit)), cox.zph(fit)$table)
  })
}
if (peer == "GSVA") {
  result <- gsva(x, sets, method = analysis$method, min.sz = analysis$min_size, max.sz = analysis$max_size, verbose = FALSE, BPPARAM = cores)
} else {
  samples <- read.delim(recipe$inputs$samples, row.names = 1, stringsAsFactors = TRUE)
  result <- switch(analysis$method,
    deseq2 = results(DESeq(DESeqDataSetFromMatrix(x, samples, ~time), quiet = TRUE, parallel = TRUE, BPPARAM = cores)),
    voom = topTable(eBayes(lmFit(voom(calcNormFactors(DGEList(x)), model.matrix(~time, samples)))), 2, Inf),
    compare_groups = romer(x, members(), model.matrix(~ subject + time, samples), nrot = 1000),
    survival = cox(samples),
    # R has no peer for a test that refits a paired model for every relabelling, so this is a single one of the fits.
    gsea = eBayes(lmFit(x, model.matrix(~ time + subject, samples)))
  )
}
cat("\nseconds", as.numeric(Sys.time()) - start, "\n")
