# Writes the R objects that crate/binary is tested on. Run it from the top of the repository.
#
# `Rscript tools/derive/r-fixtures.R` needs edgeR, DESeq2, SingleCellExperiment, HDF5Array and tibble.
# `Rscript tools/derive/r-fixtures.R seurat` needs SeuratObject. Run it once with version 4 and once with version 5.

path <- function(name) file.path("crate/binary/tests/files/r", name)
genes <- c("TP53", "ACTB", "KRAS")
counts <- matrix(c(1L, 0L, 3L, 0L, 5L, 6L, 7L, 8L, 0L, 0L, 11L, 12L), 3, dimnames = list(genes, letters[1:4]))
sparse <- Matrix::Matrix(counts + 0, sparse = TRUE)
sheet <- data.frame(group = factor(c("x", "x", "y", "y")), age = c(1.5, NA, 3, 4), row.names = letters[1:4])
umap <- matrix(1:8 + 0, 4, dimnames = list(letters[1:4], c("UMAP_1", "UMAP_2")))

write_plain <- function() {
  saveRDS(counts, path("matrix.rds"), compress = FALSE, version = 2)
  saveRDS(sparse, path("dgCMatrix.rds"), compress = "xz")
  saveRDS(as.data.frame(counts), path("data.frame.rds"), compress = "bzip2")
  saveRDS(tibble::as_tibble(counts, rownames = "gene"), path("tibble.rds"))
  saveRDS(lm(age ~ group, sheet), path("lm.rds"))
  # Beside the data: compiled code, environments in a circle, and vectors in R's compact forms.
  compiled <- compiler::cmpfun(function(x, y = 2) if (x > y) stop("never run") else sum(sapply(x, function(z) z)))
  circle <- new.env()
  circle$self <- circle
  samples <- data.frame(name = c("d", "c", "b", "a"), number = 4:1, label = as.character(4:1), rank = sort(c(2, 1, 4, 3)))
  samples$place <- iconv(c("Zürich", "Bern", "Bern", "Bern"), "UTF-8", "latin1")
  few <- counts[1:2, ]
  table <- as.data.frame(counts)[c(1, 3), ]
  large <- rbind(counts, matrix(1L, 5, 4, dimnames = list(paste0("G", 1:5), NULL)))
  save(compiled, circle, few, samples, large, table, file = path("workspace.RData"), envir = environment())
}

write_bioconductor <- function() {
  saveRDS(edgeR::DGEList(counts, samples = sheet[2], group = sheet$group), path("DGEList.rds"))
  saveRDS(Biobase::ExpressionSet(counts, Biobase::AnnotatedDataFrame(sheet)), path("ExpressionSet.rds"))
  experiment <- function(...) SummarizedExperiment::SummarizedExperiment(list(...), colData = sheet)
  saveRDS(experiment(tpm = counts / 3, counts = counts), path("SummarizedExperiment.rds"))
  saveRDS(DESeq2::DESeqDataSetFromMatrix(counts, sheet, ~group), path("DESeqDataSet.rds"), compress = "xz")
  assays <- list(logcounts = log1p(sparse), counts = sparse)
  cells <- SingleCellExperiment::SingleCellExperiment(assays, colData = sheet, reducedDims = list(PCA = -umap, UMAP = umap))
  saveRDS(cells, path("SingleCellExperiment.rds"))
  on_disk <- HDF5Array::writeHDF5Array(counts, with.dimnames = TRUE)
  on_disk@seed@filepath <- "assays.h5"
  whole <- experiment(counts = counts)
  whole@assays@data@listData$counts <- on_disk
  saveRDS(whole, path("on-disk.rds"))
}

write_seurat <- function() {
  library(SeuratObject)
  version <- packageVersion("SeuratObject")$major
  # In version 5, two samples have layers of their own, and the second has its genes in another order.
  layers <- if (version == 5) list(one = sparse[, 1:2], two = sparse[3:1, 3:4]) else sparse
  object <- CreateSeuratObject(layers, meta.data = sheet)
  object[["SCT"]] <- CreateAssayObject(data = log1p(sparse))
  DefaultAssay(object) <- "SCT"
  object[["umap"]] <- CreateDimReducObject(umap, key = "UMAP_", assay = "RNA")
  Idents(object) <- c("T", "B", "T", "B")
  saveRDS(object, path(paste0("Seurat", version, ".rds")))
}

if (identical(commandArgs(TRUE), "seurat")) {
  write_seurat()
} else {
  write_plain()
  write_bioconductor()
}
