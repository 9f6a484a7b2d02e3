"""One study, one collection of sets and one ranking, each saved again in the other formats that Setwise reads."""

import gzip
import json
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import scipy


def read(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


def write(path: Path, rows: Iterable[Sequence[Any]], separator: str = "\t") -> str:
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return path.name


def matrices(path: Path) -> dict[str, str | list[str]]:
    """The files of a matrix of counts, by format."""
    rows, table = read(path), pd.read_csv(path, sep="\t", index_col=0, keep_default_na=False)
    (genes, samples), named = table.shape, path.with_suffix
    named(".tsv.gz").write_bytes(gzip.compress(path.read_bytes(), 6))
    table.to_excel(named(".xlsx"), engine="xlsxwriter")
    sparse = scipy.sparse.csr_matrix(table.to_numpy().T)
    scipy.io.mmwrite(named(".mtx"), sparse.T)
    lists = [write(named(f".{kind}.tsv"), zip(names)) for kind, names in (("features", table.index), ("barcodes", table.columns))]
    names = {"obs": pd.DataFrame(index=table.columns), "var": pd.DataFrame(index=table.index)}
    anndata.AnnData(sparse.astype(np.float32), **names).write_h5ad(named(".h5ad"), compression="gzip")
    return {
        "tsv": path.name,
        "tsv-gzip": named(".tsv.gz").name,
        "csv-quoted": write(named(".csv"), ([f'"{cell}"' for cell in row] for row in rows), ","),
        "transposed": write(named(".transposed.tsv"), zip(*rows)),
        "gct": write(named(".gct"), [["#1.2"], [genes, samples], *([row[0], "Description", *row[1:]] for row in rows)]),
        "xlsx": named(".xlsx").name,
        "file-a-sample": [write(named(f".{sample}.counts"), table[sample].items()) for sample in table.columns],
        "matrix-market": [named(".mtx").name, *lists],
        "h5ad": named(".h5ad").name,
    }


def annotated_cells(path: Path) -> str:
    """A Matrix Market triple and its sheet, as one `.h5ad` file."""
    sheet, genes = (path.with_name(f"{path.stem}-{kind}.tsv") for kind in ("samples", "features"))
    names = {"obs": pd.read_csv(sheet, sep="\t", index_col=0), "var": pd.DataFrame(index=genes.read_text().split())}
    anndata.AnnData(scipy.io.mmread(path).T.tocsr().astype(np.float32), **names).write_h5ad(path.with_suffix(".h5ad"), compression="gzip")
    return path.with_suffix(".h5ad").name


def collections(path: Path) -> dict[str, str]:
    """The files of a GMT's sets, by format."""
    rows, named = read(path), path.with_suffix
    named(".sets.json").write_text(json.dumps({row[0]: {"geneSymbols": row[2:]} for row in rows}))
    return {
        "gmt": path.name,
        "gmx": write(named(".gmx"), zip_longest(*rows, fillvalue="")),
        "set-pairs": write(named(".pairs.csv"), [["term", "gene"], *([row[0], gene] for row in rows for gene in row[2:])], ","),
        "set-json": named(".sets.json").name,
    }


def rankings(path: Path) -> dict[str, str]:
    """The files of an RNK's scores, by format."""
    scores = [(gene, float(score)) for gene, score in read(path)]
    rows = ([gene, 100, score / 2, 0.5, score, *[scipy.special.erfc(abs(score) / 2**0.5)] * 2] for gene, score in scores)
    header = ["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
    return {"rnk": path.name, "deseq2-table": write(path.with_suffix(".csv"), [header, *rows], ",")}
