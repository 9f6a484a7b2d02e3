#!/usr/bin/env Rscript
# Derives annotation.bin and orthologs.bin from Debian's r-bioc-org.hs.eg.db and r-bioc-genelendatabase, and
# conda-forge's r-babelgene and r-msigdbr=7.5.1.
#
# Both files hold tables with a row for each gene, stored by column so that a column is inflated only when it is
# needed. The first line lists each column as name:bytes. The columns follow, each as zlib-compressed text with a line
# for each gene. Several identifiers on a line are separated by tabs.
#
# annotation.bin has the tables of human, mouse and rat, and orthologs.bin those of the other species. The columns of
# a species other than human start with its NCBI taxon: 7227.symbol.
source("tools/derive/common.R")

genes <- query_human_genes(
  "SELECT gene_id, symbol FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
   WHERE gene_type != 'biological-region' ORDER BY CAST(gene_id AS INTEGER)"
)
# NCBI has names of its own for the mitochondrial proteins. Gene sets, Ensembl and 10x use the approved ones.
mitochondrial <- genes$gene_id %in% c(4508, 4509, 4512:4514, 4519, 4535:4541)
genes$symbol[mitochondrial] <- paste0("MT-", sub("COX", "CO", sub("CYTB", "CYB", genes$symbol[mitochondrial])))
# A few symbols serve two Entrez records; the older keeps the row, and takes the other's identifiers.
symbols <- unique(genes$symbol)
row_of <- function(entrez) match(genes$symbol[match(as.character(entrez), genes$gene_id)], symbols)

# A column from pairs of an Entrez ID and a value.
column <- function(entrez, values) {
  pairs <- unique(data.frame(row = row_of(entrez), value = as.character(values)))
  pairs <- pairs[!is.na(pairs$row) & !is.na(pairs$value) & pairs$value != "", ]
  pairs <- pairs[order(pairs$value, method = "radix"), ]
  vapply(split(pairs$value, factor(pairs$row, seq_along(symbols))), paste, "", collapse = "\t")
}

human <- function(table, field, where = "1") {
  query_human_genes(sprintf("SELECT gene_id, %s AS value FROM genes JOIN %s USING (_id) WHERE %s", field, table, where))
}
human_column <- function(...) with(human(...), column(gene_id, value))

aliases <- human("alias", "alias_symbol")
aliases <- aliases[!aliases$value %in% symbols & !grepl("[[:space:]]", aliases$value), ]
refseq <- human("refseq", "accession", "accession GLOB 'N[MR]_*' OR accession GLOB 'XM_*'")

# An alias that was a gene's official symbol in the hg19 annotation is a retired symbol, whoever else has used it.
transcripts <- package_data("hg19.geneSymbol.LENGTH", "geneLenDataBase")$hg19.geneSymbol.LENGTH
official <- paste(refseq$gene_id[match(transcripts$Transcript, refseq$value)], transcripts$Gene)
renamed_family <- sub("^SEPTIN", "SEPT", sub("^MARCHF", "MARCH", sub("^MTARC", "MARC", genes$symbol)))
retired <- paste(aliases$gene_id, aliases$value) %in% c(official, paste(genes$gene_id, renamed_family))

# Lengths go by the old symbol where it is still current, and otherwise by the gene of the transcript.
owner <- genes$gene_id[match(transcripts$Gene, genes$symbol)]
owner[is.na(owner)] <- refseq$gene_id[match(transcripts$Transcript[is.na(owner)], refseq$value)]
lengths <- tapply(transcripts$Length, owner, median)

orthologs <- internal_data("babelgene")$orthologs_df
# A species' genes. Each goes to the human gene of the same name, or else to those that most databases agree on.
# The column `human` has that gene's symbol, "?" for several genes, and nothing if under three databases agree.
species_columns <- function(taxon) {
  pairs <- orthologs[orthologs$taxon_id == taxon, ]
  # A gene with no symbol goes by its identifier.
  pairs$symbol <- with(pairs, ifelse(!is.na(symbol), symbol, ifelse(!is.na(ensembl), ensembl, entrez)))
  pairs <- pairs[!is.na(pairs$symbol), ]
  namesake <- toupper(pairs$symbol) == toupper(pairs$human_symbol)
  support <- ifelse(namesake, Inf, pairs$support_n)
  is_best <- support >= 3 & support == ave(support, pairs$symbol, FUN = max)
  pairs$human <- ifelse(is_best, symbols[row_of(pairs$human_entrez)], NA)
  own <- in_byte_order(pairs$symbol)
  by_gene <- function(values) {
    known <- !is.na(values)
    cells <- split(as.character(values[known]), factor(pairs$symbol[known], own))
    vapply(cells, function(cell) paste(in_byte_order(cell), collapse = "\t"), "")
  }
  human <- sub(".*\t.*", "?", by_gene(pairs$human))
  columns <- list(symbol = own, entrez = by_gene(pairs$entrez), ensembl = by_gene(pairs$ensembl), human = human)
  message(taxon, ": ", sum(!human %in% c("", "?")), " of ", length(own), " genes have one ortholog")
  setNames(columns, paste0(taxon, ".", names(columns)))
}
columns_of <- function(taxa) do.call(c, lapply(taxa, species_columns))
rodents <- c(10090, 10116)

# NCBI links some Ensembl IDs to no gene, and some to a gene and its neighbours. MSigDB's choice settles most of those.
msigdb <- internal_data("msigdbr")$msigdbr_genes
chosen <- data.frame(gene_id = as.character(msigdb$human_entrez_gene), value = msigdb$human_ensembl_gene)
linked <- human("ensembl", "ensembl_id")
ensembl <- unique(rbind(linked, chosen))
ensembl <- ensembl[!is.na(row_of(ensembl$gene_id)) & !is.na(ensembl$value), ]
among <- function(links) paste(ensembl$gene_id, ensembl$value) %in% paste(links$gene_id, links$value)
trust <- 4 * among(linked) + 2 * among(chosen) + !startsWith(symbols[row_of(ensembl$gene_id)], "LOC")
ensembl <- ensembl[trust == ave(trust, ensembl$value, FUN = max), ]

columns <- list(
  symbol = symbols,
  retired = with(aliases[retired, ], column(gene_id, value)),
  alias = with(aliases[!retired, ], column(gene_id, value)),
  entrez = column(genes$gene_id, genes$gene_id),
  ensembl = column(ensembl$gene_id, ensembl$value),
  transcript = human_column("ensembl_trans", "trans_id"),
  refseq = with(refseq[startsWith(refseq$value, "N"), ], column(gene_id, value)),
  uniprot = human_column("uniprot", "uniprot_id"),
  length = column(names(lengths), lengths),
  band = human_column("cytogenetic_locations", "cytogenetic_location", "cytogenetic_location GLOB '[0-9XY]*'")
)

write_columns <- function(columns, name) {
  packed <- lapply(columns, function(lines) memCompress(charToRaw(enc2utf8(paste(lines, collapse = "\n"))), "gzip"))
  header <- paste0(paste0(names(packed), ":", lengths(packed), collapse = " "), "\n")
  writeBin(c(charToRaw(header), unlist(packed, use.names = FALSE)), file.path(assets, name))
}
write_columns(c(columns, columns_of(rodents)), "annotation.bin")
write_columns(columns_of(sort(setdiff(orthologs$taxon_id, rodents))), "orthologs.bin")
