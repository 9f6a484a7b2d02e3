"""The timed inputs and their recipes. Another seed gives other values and slightly other sizes."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
Matrix = NDArray[np.float64]
Recipe = dict[str, Any]


class Simulator:
    """Draws data whose genes move together in modules, which are real Gene Ontology sets."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random = folder, np.random.default_rng(seed)
        for library in ("go-bp", "reactome", "hallmark"):
            (folder / f"{library}.gmt").write_bytes(gzip.decompress((ROOT / f"crate/data/assets/{library}.gmt.gz").read_bytes()))
        self.sets = [line.split("\t")[2:] for line in (folder / "go-bp.gmt").read_text().splitlines()]
        self.known = sorted({gene for members in self.sets for gene in members})

    def genes(self, count: int) -> list[str]:
        chosen = self.random.permutation(self.known)[:count].tolist()
        return sorted(chosen) + [f"GENE{number}" for number in range(count - len(chosen))]

    def modules(self, genes: list[str], width: int, scale: float) -> Matrix:
        """Shifts that the genes of each of 200 sets share."""
        rows, shifts = {gene: row for row, gene in enumerate(genes)}, np.zeros((len(genes), width))
        for chosen in self.random.choice([at for at, members in enumerate(self.sets) if 15 <= len(members) <= 500], 200):
            shifts[[rows[gene] for gene in self.sets[chosen] if gene in rows]] += self.random.normal(0, scale, width)
        return shifts

    def study(self, name: str, genes: int, samples: int, counts: bool = False) -> None:
        """Writes NAME.tsv and NAME-samples.tsv: subjects measured before and after a treatment."""
        names, half = self.genes(genes), (samples + 1) // 2
        values = self.random.normal(7, 2, (genes, 1)) + self.random.normal(0, 1, (genes, samples)) + self.modules(names, samples, 0.4)
        values[:, half:] += self.modules(names, 1, 0.3)
        if counts:
            level = values.mean(axis=1, keepdims=True)
            values = self.random.poisson(2 ** (2 + level + 0.5 * (values - level)) * self.random.uniform(0.75, 1.3, samples))
        line = "\t".join(["%s"] + ["%d" if counts else "%.5f"] * samples) + "\n"
        with open(self.folder / f"{name}.tsv", "w") as file:
            print("gene", *(f"S{sample}" for sample in range(samples)), sep="\t", file=file)
            file.writelines(line % (gene, *row.tolist()) for gene, row in zip(names, values))
        rows = (f"S{sample}\t{'after' if sample >= half else 'before'}\tP{sample % half}\t{'FM'[sample % half % 2]}\n" for sample in range(samples))
        (self.folder / f"{name}-samples.tsv").write_text("sample\ttime\tsubject\tsex\n" + "".join(rows))

    def ranking(self, name: str, genes: int) -> None:
        names = self.genes(genes)
        scores = self.random.normal(0, 1, genes) + self.modules(names, 1, 0.5)[:, 0]
        (self.folder / name).write_text("".join(f"{gene}\t{score:.8f}\n" for gene, score in zip(names, scores)))


def recipe(study: str, library: str | None, design: dict[str, Any] | None, method: str, **options: Any) -> Recipe:
    inputs: dict[str, Any] = {"ranks": study} if study.endswith(".rnk") else {"expression": f"{study}.tsv"}
    if library:
        inputs["sets"] = [library if library.startswith("builtin:") else f"{library}.gmt"]
    if design:
        inputs["samples"] = f"{study}-samples.tsv"
    return {"inputs": inputs, "analysis": {"method": method, **options}} | ({"design": design} if design else {})


GROUPS = {"variable": "time", "test": "after", "reference": "before"}
PAIRS = GROUPS | {"pair": "subject"}
SCORED, RANKED = {"min_size": 10, "max_size": 500}, {"min_size": 15, "max_size": 500}

# Each of these has a peer.
RACES: dict[str, Recipe] = {
    "gsva-small": recipe("small", "reactome", None, "gsva", kernel="gaussian", **SCORED),
    "gsva": recipe("cohort", "go-bp", None, "gsva", kernel="gaussian", **SCORED),
    "gsva-counts": recipe("counts", "reactome", None, "gsva", kernel="poisson", **SCORED),
    "ssgsea": recipe("cohort", "go-bp", None, "ssgsea", **SCORED),
    "zscore": recipe("cohort", "go-bp", None, "zscore", **SCORED),
    "plage": recipe("cohort", "go-bp", None, "plage", **SCORED),
    "preranked": recipe("ranks.rnk", "go-bp", None, "gsea", **RANKED),
    "permuted": recipe("paired", "go-bp", GROUPS, "gsea", ranking="signal_to_noise", permute="samples", permutations=1000, **RANKED),
    "permuted-paired": recipe("paired", "go-bp", PAIRS, "gsea", ranking="limma", permute="samples", permutations=1000, **RANKED),
    "deseq2": recipe("counts", None, GROUPS, "deseq2"),
    "voom": recipe("counts", None, GROUPS, "voom"),
}


def write(folder: Path, seed: int, recipes: dict[str, Recipe]) -> None:
    """Writes each recipe as NAME.json, with all the inputs."""
    simulator = Simulator(folder, seed)
    simulator.study("small", 8449, 37)
    simulator.study("cohort", 20_000, 500 + seed % 17)
    simulator.study("paired", 20_000, 2 * (114 + seed % 5))
    simulator.study("counts", 10_000, 85, counts=True)
    simulator.ranking("ranks.rnk", 20_000)
    for name, body in recipes.items():
        (folder / f"{name}.json").write_text(json.dumps(body, indent=1))
