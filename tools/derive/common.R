# What the scripts in this folder share. Run them from the top of the repository.

assets <- "crate/data/assets"

# The tables inside an installed R package, without loading the package or its dependencies.
internal_data <- function(package) {
  tables <- new.env()
  lazyLoad(file.path(find.package(package), "R", "sysdata"), tables)
  tables
}

package_data <- function(name, package) {
  tables <- new.env()
  data(list = name, package = package, envir = tables)
  tables
}

query_human_genes <- function(query) query_package("org.Hs.eg.db", "org.Hs.eg.sqlite", query)

query_package <- function(package, database, query) {
  file <- system.file("extdata", database, package = package, mustWork = TRUE)
  database <- DBI::dbConnect(RSQLite::SQLite(), file, flags = RSQLite::SQLITE_RO)
  on.exit(DBI::dbDisconnect(database))
  DBI::dbGetQuery(database, query)
}

# Writes lines as UTF-8, gzipped if the name ends in .gz.
write_lines <- function(lines, path) {
  file <- if (endsWith(path, ".gz")) gzfile(path, "wb", compression = 9) else file(path, "wb")
  on.exit(close(file))
  writeLines(enc2utf8(lines), file, useBytes = TRUE)
}

write_table <- function(table, path) {
  write_lines(c(paste(names(table), collapse = "\t"), do.call(paste, c(unname(table), sep = "\t"))), path)
}

in_byte_order <- function(text) sort(unique(text), method = "radix")

# Replaces or adds these rows of the catalogue of libraries, and keeps the others.
update_catalogue <- function(libraries) {
  path <- file.path(assets, "catalogue.tsv")
  old <- read.delim(path, colClasses = "character", quote = "")
  all <- rbind(libraries[names(old)], old)
  write_table(all[match(union(old$name, libraries$name), all$name), ], path)
}
