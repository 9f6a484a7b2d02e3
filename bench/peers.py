"""peers.py RECIPE PEER: the seconds that a Python package takes from files on disk to a result in memory, on two cores."""

import importlib
import importlib.metadata
import json
import os
import sys
import time
import warnings
from pathlib import Path

import anndata
import pandas as pd

warnings.simplefilter("ignore")
path, name = Path(sys.argv[1]), sys.argv[2]
recipe, peer = json.loads(path.read_text()), importlib.import_module(name)
inputs, analysis = recipe["inputs"], recipe["analysis"]
sizes = {limit: analysis[limit] for limit in ("min_size", "max_size")}
os.chdir(path.parent)

start = time.time()
print("started", importlib.metadata.version(name), flush=True)
sets = {cells[0]: cells[2:] for cells in (line.split("\t") for line in Path(inputs["sets"][0]).read_text().splitlines())}
if name == "blitzgsea":
    peer.gsea(pd.read_csv(inputs["ranks"], sep="\t", header=None), sets, processes=2, **sizes)
else:
    file = inputs["expression"]
    matrix = anndata.read_h5ad(file) if file.endswith(".h5ad") else pd.read_csv(file, sep="\t", index_col=0)
    shared = {"gene_sets": sets, "outdir": None, "threads": 2} | sizes
    if name == "decoupler":
        by_sample = matrix if file.endswith(".h5ad") else matrix.T
        measured = set(matrix.var_names if file.endswith(".h5ad") else matrix.index)
        matched = {source: measured.intersection(members) for source, members in sets.items()}
        edges = [(source, gene) for source, genes in matched.items() if sizes["min_size"] <= len(genes) <= sizes["max_size"] for gene in genes]
        method = {"zscore": peer.mt.zscore, "activity": peer.mt.ulm, "aucell": peer.mt.aucell}[analysis["method"]]
        method(by_sample, pd.DataFrame(edges, columns=["source", "target"]))
    elif analysis["method"] == "gsva":
        peer.gsva(matrix, kcdf=analysis["kernel"].title(), **shared)
    elif analysis["method"] == "ssgsea":
        peer.ssgsea(matrix, no_plot=True, **shared)
    else:
        groups = pd.read_csv(inputs["samples"], sep="\t")[recipe["design"]["variable"]]
        peer.gsea(matrix, cls=list(groups), permutation_num=analysis["permutations"], no_plot=True, **shared)
print("\nseconds", time.time() - start)
