#!/usr/bin/env python3
"""Write the single-cell example. It is simulated: no value in it was measured.

Four cell types each raise some Hallmark sets. Each of six donors gives control and treated cells, and has a deviation of
its own in every gene. Treatment raises the interferon sets in every type, and TNF signalling in monocytes only.

Needs anndata and scikit-learn. Run it from the top of the repository.
"""

import gzip

import anndata
import numpy
import pandas
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

TYPES = {
    "B cell": ["UNFOLDED_PROTEIN_RESPONSE", "PROTEIN_SECRETION"],
    "Monocyte": ["COMPLEMENT", "INFLAMMATORY_RESPONSE"],
    "NK cell": ["ALLOGRAFT_REJECTION"],
    "T cell": ["IL2_STAT5_SIGNALING", "MYC_TARGETS_V2"],
}
GENES, CELLS_IN_A_SAMPLE, READS = 1800, 110, 450

rng = numpy.random.default_rng(1)
with gzip.open("crate/data/assets/hallmark.gmt.gz", "rt") as file:
    rows = [line.rstrip("\n").split("\t") for line in file]
sets = {row[0].removeprefix("HALLMARK_"): row[2:] for row in rows}
genes = numpy.sort(rng.choice(sorted(set().union(*sets.values())), GENES, replace=False))


def raised(names: list[str], log_fold: float) -> numpy.ndarray:
    return numpy.isin(genes, [gene for name in names for gene in sets[name]]) * rng.normal(log_fold, 0.3, GENES)


baseline = rng.normal(0, 1.1, GENES)
of_type = {name: rng.normal(0, 0.6, GENES) + raised(own, 0.9) for name, own in TYPES.items()}
interferon = raised(["INTERFERON_ALPHA_RESPONSE", "INTERFERON_GAMMA_RESPONSE"], 1.0)
tnf = raised(["TNFA_SIGNALING_VIA_NFKB"], 0.8)
counts, cells = [], []
for donor in range(1, 7):
    of_donor = rng.normal(0, 0.2, GENES)
    for condition in ["control", "treated"]:
        of_sample = of_donor + rng.normal(0, 0.1, GENES)
        for name in rng.choice(list(TYPES), CELLS_IN_A_SAMPLE, p=[0.2, 0.3, 0.18, 0.32]):
            effect = (condition == "treated") * (interferon + (name == "Monocyte") * tnf)
            rates = numpy.exp(baseline + of_type[name] + of_sample + effect)
            counts.append(rng.poisson(READS * rng.lognormal(0, 0.25) * rates / rates.sum()))
            cells.append((condition, f"donor{donor}", name))

counts = numpy.array(counts)
logs = numpy.log1p(READS * counts / counts.sum(axis=1, keepdims=True))
barcodes = ["".join(rng.choice(list("ACGT"), 16)) + "-1" for _ in cells]
example = anndata.AnnData(
    sparse.csr_matrix(counts.astype("float32")),
    obs=pandas.DataFrame(cells, barcodes, ["condition", "donor", "cell_type"]),
    var=pandas.DataFrame(index=genes),
    obsm={"X_tsne": TSNE(random_state=1).fit_transform(PCA(12, random_state=1).fit_transform(logs))},
)
example.write_h5ad("web/assets/examples/simulated-cells.h5ad", compression="gzip", compression_opts=9)
