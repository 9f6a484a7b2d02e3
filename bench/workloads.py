"""The timed inputs and their recipes. Another seed gives other values and slightly other sizes."""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
Y_GENES = ["DDX3Y", "EIF1AY", "KDM5D", "RPS4Y1"]
Matrix = NDArray[np.float64]
Recipe = dict[str, Any]


class Simulator:
    """Draws data whose genes move together in modules, which are real Gene Ontology sets."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.random = folder, np.random.default_rng(seed)
        for library in ("go-bp", "reactome", "hallmark"):
            (folder / f"{library}.gmt").write_bytes(gzip.decompress((ROOT / f"crate/data/assets/{library}.gmt.gz").read_bytes()))
        self.sets = [line.split("\t")[2:] for line in (folder / "go-bp.gmt").read_text().splitlines()]
        # Every study has the genes of Y that tell the sexes apart, and shares its genes with any larger study.
        others = self.random.permutation(sorted({gene for members in self.sets for gene in members} - set(Y_GENES)))
        self.known_first = Y_GENES + others.tolist()

    def genes(self, count: int) -> list[str]:
        chosen = self.known_first[:count]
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
        rows = (
            [f"S{sample}", "after" if sample >= half else "before", f"P{sample % half}", "FM"[sample % half % 2], 12 * (sample % half // 2 % 5),
             f"site{sample % half // 2 % 4}", 1 + int(self.random.exponential(900)), self.random.integers(2), f"{self.random.normal(60, 10):.1f}"]
            for sample in range(samples)
        )  # fmt: skip
        header = ["sample", "time", "subject", "sex", "hours", "site", "days", "died", "age"]
        (self.folder / f"{name}-samples.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))

    def ranking(self, name: str, genes: int) -> None:
        names = self.genes(genes)
        scores = self.random.normal(0, 1, genes) + self.modules(names, 1, 0.5)[:, 0]
        (self.folder / name).write_text("".join(f"{gene}\t{score:.8f}\n" for gene, score in zip(names, scores)))

    def cells(self, name: str, genes: int, cells: int) -> None:
        """Writes a Matrix Market triple with about 1,500 genes detected in each cell, and a sheet of 12 clusters."""
        rates = self.random.lognormal(-4.1, 1.9, genes)
        by_cluster = rates * self.random.lognormal(0, 0.3, (12, genes))
        entries = 0
        with open(self.folder / f"{name}.mtx", "w") as file:
            banner = "%%%%MatrixMarket matrix coordinate integer general\n%d %d %12d\n"
            file.write(banner % (genes, cells, entries))
            for cell in range(cells):
                counts = self.random.poisson(by_cluster[cell % 12])
                rows = np.flatnonzero(counts)
                file.write((f"%d {cell + 1} %d\n" * len(rows)) % tuple(np.column_stack([rows + 1, counts[rows]]).ravel().tolist()))
                entries += len(rows)
            file.seek(0)
            file.write(banner % (genes, cells, entries))
        (self.folder / f"{name}-features.tsv").write_text("".join(f"{gene}\n" for gene in self.genes(genes)))
        (self.folder / f"{name}-barcodes.tsv").write_text("".join(f"C{cell}\n" for cell in range(cells)))
        (self.folder / f"{name}-samples.tsv").write_text("cell\tcluster\n" + "".join(f"C{cell}\tc{cell % 12}\n" for cell in range(cells)))

    def many_sets(self, name: str, count: int) -> None:
        """Writes sets that are each nine tenths of a real one."""
        real = [members for members in self.sets if 20 <= len(members) <= 500]
        with open(self.folder / f"{name}.gmt", "w") as file:
            for number in range(count):
                members = real[number % len(real)]
                print(f"SET_{number}", "simulated", *self.random.permutation(members)[: len(members) * 9 // 10], sep="\t", file=file)


def recipe(study: str, library: str | None, design: dict[str, Any] | None, method: str, **options: Any) -> Recipe:
    inputs: dict[str, Any] = {"ranks": study} if study.endswith(".rnk") else {"expression": f"{study}.tsv"}
    if library:
        inputs["sets"] = [f"{library}.gmt"]
    if design:
        inputs["samples"] = f"{study}-samples.tsv"
    return {"inputs": inputs, "analysis": {"method": method, **options}} | ({"design": design} if design else {})


GROUPS = {"variable": "time", "test": "after", "reference": "before", "subject": "none"}
OUTCOME = {"outcome": {"time": "days", "event": "died"}, "covariates": ["age"], "subject": "none"}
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
    "compare": recipe("paired", "go-bp", PAIRS, "compare_groups", **RANKED),
    "survival": recipe("cohort", "go-bp", OUTCOME, "survival", score={"method": "zscore"} | RANKED),
    "activity": recipe("cohort", "go-bp", None, "activity", **RANKED),
    "aucell": {"inputs": {"expression": "cells.h5ad", "sets": ["hallmark.gmt"]}, "analysis": {"method": "aucell"} | RANKED},
}


def every_method(suffix: str) -> dict[str, Recipe]:
    """Each method with its defaults, on the studies `array` and `reads` of one size."""
    array, reads, ranks = f"array{suffix}", f"reads{suffix}", f"ranks{suffix}.rnk"
    recipes = {method: recipe(array, "reactome", GROUPS, method) for method in (
        "gsva", "ssgsea", "zscore", "plage", "camera", "fry", "ora", "ees", "benchmark", "set_test", "split_overlap",
        "posterior", "projection", "overlap", "singscore", "activity",
    )}
    recipes |= {method: recipe(array, "hallmark", GROUPS, method) for method in ("set_pca", "network")}
    recipes |= {method: recipe(array, None, GROUPS, method) for method in ("limma", "explore", "diagnostics", "sex_check", "aneuploidy")}
    recipes |= {method: recipe(reads, None, GROUPS, method) for method in ("voom", "deseq2")}
    recipes |= {method: recipe(reads, "reactome", GROUPS, method) for method in ("compare_groups", "gsea", "goseq", "gsepd", "ucell", "aucell")}
    recipes["survival"] = recipe(array, "reactome", OUTCOME, "survival")
    recipes["prepare"] = recipe(reads, None, None, "prepare") | {"prepare": [{"step": "filter_counts"}, {"step": "vst"}]}
    recipes["concordance"] = recipe(array, "reactome", None, "concordance")
    recipes["concordance"]["inputs"]["second_expression"] = f"{reads}.tsv"
    recipes["power"] = {"analysis": {"method": "power", "genes": 10_000 if suffix else 1000}}
    recipes["compare_cohorts"] = recipe(ranks, "reactome", None, "compare_cohorts")
    recipes["compare_cohorts"]["inputs"]["second_ranks"] = f"second-{ranks}"
    return {f"{method}{suffix}": body for method, body in recipes.items()}


def races(simulator: Simulator, seed: int) -> dict[str, Recipe]:
    import formats  # Not every suite needs its packages.

    simulator.cells("cells", 20_000, 20_000)
    formats.annotated_cells(simulator.folder / "cells.mtx")
    simulator.study("small", 8449, 37)
    simulator.study("cohort", 20_000, 500 + seed % 17)
    simulator.study("paired", 20_000, 2 * (114 + seed % 5))
    simulator.study("counts", 10_000, 85, counts=True)
    simulator.ranking("ranks.rnk", 20_000)
    return RACES


def methods(simulator: Simulator, _seed: int) -> dict[str, Recipe]:
    """The size of the ALL example and of a small RNA-seq study, and then ten times as many values."""
    for suffix, genes, samples, detected, libraries in (("", 3264, 80, 8160, 12), ("-10x", 16_320, 160, 16_320, 60)):
        simulator.study(f"array{suffix}", genes, samples)
        simulator.study(f"reads{suffix}", detected, libraries, counts=True)
        simulator.ranking(f"ranks{suffix}.rnk", genes)
        # On the page, a file has only one role.
        shutil.copy(simulator.folder / f"ranks{suffix}.rnk", simulator.folder / f"second-ranks{suffix}.rnk")
    return every_method("") | every_method("-10x")


def designs(simulator: Simulator, _seed: int) -> dict[str, Recipe]:
    """Each kind of hypothesis under `compare_groups`, on 40 samples and on 400; and the models of genes in many pairs."""
    by_sex = {"differs_by": {"column": "sex", "test": "M", "reference": "F"}}
    sites, curve = {"variable": "site", "subject": "none"}, {"variable": "hours", "curve": 3, "subject": "none"}
    hypotheses = {
        "two-groups": GROUPS, "pairs": PAIRS, "subjects": {"variable": "sex", "test": "M", "reference": "F"}, "interaction": GROUPS | by_sex,
        "any-level": sites | {"levels": "any"}, "curve": curve, "curves-differ": curve | by_sex, "each-level": sites | {"levels": "each"},
        "for-each": GROUPS | {"for_each": "site"},
    }  # fmt: skip
    recipes = {}
    for suffix, samples in (("", 40), ("-10x", 400)):
        simulator.study(study := f"reads{suffix}", 16_320, samples, counts=True)
        recipes |= {f"{name}{suffix}": recipe(study, "reactome", design, "compare_groups") for name, design in hypotheses.items()}
        for method, library in (("camera", "reactome"), ("fry", "reactome"), ("voom", None), ("deseq2", None)):
            recipes[f"{method}-pairs{suffix}"] = recipe(study, library, PAIRS, method)
    return recipes


def readers(simulator: Simulator, _seed: int) -> dict[str, Recipe]:
    """Each format at a usual size and at ten times that, under a method that adds little."""
    import formats  # Not every suite needs its packages.

    recipes, folder = {}, simulator.folder
    simulator.study("narrow", 20_000, 12)
    for suffix, times in (("", 1), ("-10x", 10)):
        simulator.study(f"reads{suffix}", 20_000, 40 * times, counts=True)
        simulator.many_sets(f"sets{suffix}", 1600 * times)
        simulator.ranking(f"ranks{suffix}.rnk", 20_000 * times)
        for role, files, base in (
            ("expression", formats.matrices(folder / f"reads{suffix}.tsv"), recipe("narrow", "hallmark", None, "zscore")),
            ("sets", formats.collections(folder / f"sets{suffix}.gmt"), recipe("narrow", None, None, "zscore")),
            ("ranks", formats.rankings(folder / f"ranks{suffix}.rnk"), recipe("ranks.rnk", "hallmark", None, "gsea")),
        ):
            recipes |= {f"{kind}{suffix}": base | {"inputs": base["inputs"] | {role: file}} for kind, file in files.items()}
    return recipes


def scale(simulator: Simulator, _seed: int) -> dict[str, Recipe]:
    """The largest jobs that the browser is meant for."""
    import formats  # Not every suite needs its packages.

    simulator.study("pancancer", 20_000, 10_000)
    simulator.study("transcripts", 100_000, 40)
    simulator.study("usual", 20_000, 40)
    simulator.ranking("ranks.rnk", 20_000)
    simulator.cells("cells", 20_000, 50_000)
    simulator.many_sets("many", 33_000)
    both = {"sets": ["builtin:hallmark", "builtin:reactome"]}
    cells = {"expression": ["cells.mtx", "cells-features.tsv", "cells-barcodes.tsv"], "samples": "cells-samples.tsv"}
    annotated = formats.annotated_cells(simulator.folder / "cells.mtx")
    return {
        "pan-cancer": {"inputs": {"expression": "pancancer.tsv"} | both, "analysis": {"method": "gsva"}},
        "single-cells": {"inputs": cells | {"sets": ["builtin:hallmark"]}, "analysis": {"method": "gsva"}},
        "single-cells-h5ad": {"inputs": {"expression": annotated, "sets": ["builtin:hallmark"]}, "analysis": {"method": "gsva"}},
        "single-cells-reactome": {"inputs": cells | both, "analysis": {"method": "gsva"}},
        "33000-sets-gsva": recipe("usual", "many", GROUPS, "gsva"),
        "33000-sets-gsea": recipe("ranks.rnk", "many", None, "gsea"),
        "33000-sets-permuted": recipe("usual", "many", GROUPS, "gsea", permute="samples"),
        "100000-rows-gsva": recipe("transcripts", "go-bp", GROUPS, "gsva"),
        "100000-rows-gsea": recipe("transcripts", "go-bp", GROUPS, "gsea", permute="samples"),
        "100000-permutations": recipe("usual", "hallmark", GROUPS, "gsea", permute="samples", permutations=100_000),
    }


SUITES = {"races": races, "methods": methods, "designs": designs, "readers": readers, "scale": scale}


def write(folder: Path, suite: str, seed: int) -> list[str]:
    """Writes a suite's inputs, and each recipe as NAME.json. Returns the names."""
    recipes = SUITES[suite](Simulator(folder, seed), seed)
    for name, body in recipes.items():
        (folder / f"{name}.json").write_text(json.dumps(body, indent=1))
    return list(recipes)
