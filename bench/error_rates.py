#!/usr/bin/env python3
"""Measures how often each test of gene sets is wrong or misses, and prints the tables of docs/error-rates.md.

    ./dev build && python3 bench/error_rates.py [--setwise PATH] [--draws N] [--seed N] [--only TABLE ...]

splits    random groups of real samples: how many analyses have any significant set
random    groups that really differ: how many sets of random genes are significant
planted   random groups with a change added to some sets: how many of those are missed

It uses the examples and the Hallmark sets of this repository, and needs numpy.
"""

import argparse
import csv
import gzip
import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "web/assets/examples"
FDR = 0.05
METHODS = {
    "`compare_groups`": {"method": "compare_groups"},
    "GSEA, preranked": {"method": "gsea", "permute": "genes"},
    "GSEA, on samples": {"method": "gsea"},
    "GSVA with limma": {"method": "gsva"},
    "camera, 0.01": {"method": "camera", "correlation": 0.01},
    "camera, estimated": {"method": "camera"},
}
GROUP_SIZES = (3, 10)
RANDOM_SETS = 50
RANDOM_SET_SIZES = (30, 200)
PLANTED_SETS = 4
PLANTED_MIN_SIZE = 30
PLANTED_FRACTION = 0.4
# The mean log2 change of a planted gene, by group size.
PLANTED_CHANGES = {3: 1.0, 10: 0.5}
CONTRASTS = {
    "androgen": {"variable": "treatment", "test": "androgen", "reference": "control"},
    "influenza": {"variable": "time", "test": "after", "reference": "before", "pair": "subject"},
    "all": {"variable": "subtype", "test": "BCR/ABL", "reference": "NEG"},
}

# For each method, whether each tested set is significant.
Results = dict[str, dict[str, bool]]
# A label, and for each method one value from 0 to 1 for each draw.
Row = tuple[str, dict[str, list[float]]]


@dataclass
class Matrix:
    genes: np.ndarray
    samples: np.ndarray
    values: np.ndarray

    @staticmethod
    def example(name: str) -> "Matrix":
        with gzip.open(EXAMPLES / f"{name}.tsv.gz", "rt") as file:
            cells = np.array(list(csv.reader(file, delimiter="\t")))
        return Matrix(cells[1:, 0], cells[0, 1:], cells[1:, 1:].astype(float))

    def columns(self, indices: np.ndarray) -> "Matrix":
        return Matrix(self.genes, self.samples[indices], self.values[:, indices])

    def write(self, path: Path) -> None:
        rows = [["gene", *self.samples], *([gene, *row] for gene, row in zip(self.genes, self.values.round(3).tolist()))]
        path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_significant(row: dict[str, str], analysis: dict) -> bool:
    """Reads the column that the manual tells users to read."""
    if "verdict" in row:
        return row["verdict"] == "supported"
    value = row["fdr_q" if analysis.get("permute") == "samples" else "p_adjusted"]
    return value != "NA" and float(value) <= FDR


@dataclass
class Bench:
    setwise: Path
    folder: Path
    rng: np.random.Generator
    draws: int

    def run(self, recipe: dict) -> Results:
        """Runs every method on the same inputs and design."""
        path = self.folder / "recipe.json"
        out = self.folder / "out"
        seed = int(self.rng.integers(1 << 31))
        results = {}
        for name, analysis in METHODS.items():
            path.write_text(json.dumps({**recipe, "analysis": analysis, "seed": seed}))
            command = [self.setwise, "run", path, "--out", out, "--threads", "1"]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode:
                raise RuntimeError(run.stderr.strip()[-400:])
            completed = json.loads((out / "recipe.json").read_text())["analysis"]
            results[name] = {row["set"]: is_significant(row, completed) for row in read_table(out / "sets.tsv")}
        return results

    def split(self, cohort: Matrix, size: int) -> Matrix:
        return cohort.columns(self.rng.choice(len(cohort.samples), 2 * size, replace=False))

    def compare_halves(self, matrix: Matrix) -> Results:
        matrix.write(self.folder / "matrix.tsv")
        half = len(matrix.samples) // 2
        return self.run({
            "inputs": {"expression": "matrix.tsv", "sets": ["builtin:hallmark"]},
            "labels": {"group": {sample: "ab"[index // half] for index, sample in enumerate(matrix.samples)}},
            "design": {"variable": "group", "test": "a", "reference": "b"},
        })  # fmt: skip


def by_method(draws: list[dict[str, float]]) -> dict[str, list[float]]:
    return {name: [float(draw[name]) for draw in draws] for name in METHODS}


def splits(bench: Bench) -> Iterator[Row]:
    cohort = Matrix.example("all")
    for size in GROUP_SIZES:
        runs = [bench.compare_halves(bench.split(cohort, size)) for _ in range(bench.draws)]
        yield f"{size} against {size}", by_method([{name: any(run[name].values()) for name in run} for run in runs])


def random(bench: Bench) -> Iterator[Row]:
    for example, design in CONTRASTS.items():
        matrix = Matrix.example(example)
        # Genes with few reads are not tested, so they are not drawn either.
        genes = matrix.genes[matrix.values.mean(axis=1) >= 10] if example == "androgen" else matrix.genes
        inputs = {"expression": f"{EXAMPLES / example}.tsv.gz", "samples": f"{EXAMPLES / example}-samples.tsv"}
        draws = []
        for _ in range(max(bench.draws // 10, 2)):
            sizes = bench.rng.integers(*RANDOM_SET_SIZES, RANDOM_SETS, endpoint=True)
            sets = [[f"set{index}", "-", *bench.rng.choice(genes, size, replace=False)] for index, size in enumerate(sizes)]
            (bench.folder / "sets.gmt").write_text("".join("\t".join(row) + "\n" for row in sets))
            run = bench.run({"inputs": {**inputs, "sets": ["sets.gmt"]}, "design": design, "match": "exact"})
            draws.append(run)
        yield example, {name: [float(found) for run in draws for found in run[name].values()] for name in METHODS}


def planted(bench: Bench) -> Iterator[Row]:
    cohort = Matrix.example("all")
    with gzip.open(ROOT / "crate/data/assets/hallmark.gmt.gz", "rt") as file:
        members = {row[0]: np.flatnonzero(np.isin(cohort.genes, row[2:])) for row in csv.reader(file, delimiter="\t")}
    large = [name for name, rows in members.items() if len(rows) >= PLANTED_MIN_SIZE]
    for size, change in PLANTED_CHANGES.items():
        draws = []
        for _ in range(max(bench.draws // 2, 2)):
            matrix = bench.split(cohort, size)
            chosen = bench.rng.choice(large, PLANTED_SETS, replace=False)
            for name in chosen:
                rows = bench.rng.choice(members[name], round(PLANTED_FRACTION * len(members[name])), replace=False)
                matrix.values[rows, :size] += bench.rng.choice([-1, 1]) * bench.rng.gamma(2, change / 2, (len(rows), 1))
            run = bench.compare_halves(matrix)
            draws.append({name: np.mean([not run[name][own] for own in chosen]) for name in run})
        yield f"{size} against {size}", by_method(draws)


def percentage(values: list[float]) -> str:
    """The mean with Wilson's 95% interval. For values that are fractions, not 0 or 1, the interval is conservative."""
    count = len(values)
    mean = np.mean(values)
    z = 1.96
    centre = (mean + z**2 / (2 * count)) / (1 + z**2 / count)
    radius = z * np.sqrt(mean * (1 - mean) / count + z**2 / (4 * count**2)) / (1 + z**2 / count)
    return f"{100 * mean:.0f}% ({100 * max(centre - radius, 0):.0f}–{100 * (centre + radius):.0f})"


TABLES = {table.__name__: table for table in (splits, random, planted)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--setwise", type=Path, default=ROOT / "target/release/setwise")
    parser.add_argument("--draws", type=int, default=100, help="for splits; planted makes half as many, and random a tenth")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    options = parser.parse_args()
    for name in options.only:
        # Each table has its own random numbers, so that it can be repeated alone.
        rng = np.random.default_rng([options.seed, list(TABLES).index(name)])
        with tempfile.TemporaryDirectory() as folder:
            rows = list(TABLES[name](Bench(options.setwise, Path(folder), rng, options.draws)))
        print(f"\n{name}\n\n| Method | {' | '.join(label for label, _ in rows)} |\n{'|---' * (len(rows) + 1)}|")
        for method in METHODS:
            print(f"| {method} | {' | '.join(percentage(values[method]) for _, values in rows)} |", flush=True)


if __name__ == "__main__":
    main()
