#!/usr/bin/env python3
"""bench/cells.py FOLDER CELLS: write an .h5ad file of so many simulated cells, and recipes for it.

A few thousand cells are drawn and then repeated, so a million (8 GB) are written at the speed of the disk. Each detects
about 1,000 of 20,000 genes. The annotations are as many and as varied as an atlas has. Needs anndata.
"""

import gzip
import json
import sys
from pathlib import Path

import anndata
import h5py
import numpy
import pandas
from scipy import sparse

GENES, DRAWN, READS, DONORS = 20_000, 4_000, 1_250, 10
TYPES = ["B cell", "CD4 T cell", "CD8 T cell", "Dendritic cell", "Monocyte", "NK cell", "Plasma cell", "Platelet"]

folder, cells = Path(sys.argv[1]), int(sys.argv[2])
rng = numpy.random.default_rng(1)


def library(name: str) -> dict[str, list[str]]:
    with gzip.open(Path(__file__).parents[1] / f"crate/data/assets/{name}.gmt.gz", "rt") as file:
        return {row[0]: row[2:] for row in (line.rstrip("\n").split("\t") for line in file)}


hallmark = library("hallmark")
known = dict.fromkeys(gene for sets in (hallmark, library("go-bp")) for members in sets.values() for gene in members)
genes = numpy.sort([*known, *(f"GENE{number}" for number in range(GENES))][:GENES])

# Treatment raises the response to interferon in every type.
baseline = rng.normal(0, 1.5, GENES)
of_type = rng.normal(0, 0.4, (len(TYPES), GENES)) + [numpy.isin(genes, own) for own in list(hallmark.values())[: len(TYPES)]]
of_donor = rng.normal(0, 0.2, (DONORS, GENES))
response = numpy.isin(genes, hallmark["HALLMARK_INTERFERON_GAMMA_RESPONSE"])
kind, donor, treated = (rng.integers(levels, size=DRAWN) for levels in (len(TYPES), DONORS, 2))


def draw(cell: int) -> sparse.csr_matrix:
    rates = numpy.exp(baseline + of_type[kind[cell]] + of_donor[donor[cell]] + treated[cell] * response)
    return sparse.csr_matrix(rng.multinomial(READS, rates / rates.sum()).astype("f4"))


drawn = sparse.vstack([draw(cell) for cell in range(DRAWN)], format="csr")
source = numpy.arange(cells) % DRAWN
obs = {
    "condition": pandas.Categorical.from_codes(treated[source], ["control", "treated"]),
    "donor": pandas.Categorical.from_codes(donor[source], [f"donor{number + 1}" for number in range(DONORS)]),
    "cell_type": pandas.Categorical.from_codes(kind[source], TYPES),
    "n_genes": numpy.diff(drawn.indptr)[source],
    **{f"label_{size}": pandas.Categorical.from_codes(rng.integers(size, size=cells), [f"L{n}" for n in range(size)]) for size in range(15, 175, 10)},
    **{name: rng.lognormal(0, 1, cells).astype("f4") for name in ("pct_mito", "pct_ribo", "doublet_score", "s_score")},
}
barcodes = numpy.array(list("ACGT"))[rng.integers(4, size=(cells, 16))].view("U16")[:, 0]
names = [f"{barcode}-{cell}" for cell, barcode in enumerate(barcodes)]
angle = 2 * numpy.pi * kind[source] / len(TYPES)
umap = 6 * numpy.column_stack([numpy.cos(angle), numpy.sin(angle)]) + rng.normal(0, 0.8, (cells, 2))

folder.mkdir(parents=True, exist_ok=True)
path = folder / f"cells-{cells}.h5ad"
anndata.AnnData(obs=pandas.DataFrame(obs, names), var=pandas.DataFrame(index=genes), obsm={"X_umap": umap.astype("f4")}).write_h5ad(path)
starts = numpy.concatenate([[0], numpy.cumsum(obs["n_genes"], dtype="i8")])
with h5py.File(path, "a") as file:
    matrix = file.create_group("X")
    matrix.attrs.update({"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": (cells, GENES)})
    matrix["indptr"] = starts
    for name, values in (("data", drawn.data), ("indices", drawn.indices)):
        array = matrix.create_dataset(name, (starts[-1],), values.dtype, maxshape=(None,))  # In chunks, as anndata writes it.
        for start in range(0, starts[-1], drawn.nnz):
            array[start : start + drawn.nnz] = values[: starts[-1] - start]

design = {"variable": "condition", "test": "treated", "reference": "control", "for_each": "cell_type"}
for method in ("compare_groups", "ucell"):
    recipe = {"format": 1, "inputs": {"expression": path.name, "sets": ["builtin:hallmark"]}, "design": design, "analysis": {"method": method}}
    (folder / f"{method}-{cells}.json").write_text(json.dumps(recipe))
print(f"{path}: {starts[-1] / cells:.0f} genes in a cell")
