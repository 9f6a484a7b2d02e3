#!/usr/bin/env python3
"""Checks compare_groups on real data: groups drawn at random should seldom differ, and known effects should be found.

    tools/calibrate.py target/release/setwise --sets hallmark.gmt --cohort counts.tsv.gz \
        --control counts.tsv.gz samples.tsv '{"variable": "treatment", ...}' HALLMARK_ANDROGEN_RESPONSE

The cohort is any matrix of unrelated samples. Each split runs as a study of its own, on those samples alone.
"""

import argparse
import csv
import gzip
import json
import operator
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

GROUP_SIZES = (5, 10)
TOLERATED_SHARE = 0.1
ALPHA = 0.05
COMPARE = {"analysis": {"method": "compare_groups"}}
DESIGN = {"variable": "group", "test": "a", "reference": "b"}


def run(command: str, folder: Path, inputs: dict[str, Path], rest: dict[str, object]) -> list[dict[str, str]]:
    """The rows of the table `sets`."""
    recipe = {"inputs": {role: str(path.resolve()) for role, path in inputs.items()}} | rest
    (folder / "recipe.json").write_text(json.dumps(recipe))
    done = subprocess.run(
        [command, "run", folder / "recipe.json", "--out", folder / "out"], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.stderr)
    with open(folder / "out" / "sets.tsv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def supported(command: str, folder: Path, inputs: dict[str, Path], design: object) -> set[str]:
    """The sets that compare_groups supports."""
    rows = run(command, folder, inputs, COMPARE | {"design": design})
    return {row["set"] for row in rows if row["verdict"] == "supported"}


def count_wrong(command: str, folder: Path, splits: Iterable[dict[str, Path]]) -> int:
    """How many splits have a supported set.

    A supported set must pass the test of GSVA scores, which takes a fraction of the time of the whole method. So after
    the first split has shown which steps prepare the data, only the splits that pass that test are run in full.
    """
    screen: dict[str, object] = {}
    wrong = 0
    for inputs in splits:
        if screen and all(float(row["p_adjusted"]) > ALPHA for row in run(command, folder, inputs, screen)):
            continue
        wrong += bool(supported(command, folder, inputs, DESIGN))
        steps = json.loads((folder / "out" / "recipe.json").read_text())["prepare"]
        screen = {"prepare": steps, "design": DESIGN, "analysis": {"method": "gsva", "min_size": 15}}
    return wrong


def write_split(rows: list[list[str]], columns: list[int], folder: Path) -> dict[str, Path]:
    """Writes these columns as a study whose first half is the group a."""
    files = {"expression": folder / "expression.tsv", "samples": folder / "samples.tsv"}
    pick = operator.itemgetter(0, *columns)
    files["expression"].write_text("".join("\t".join(pick(row)) + "\n" for row in rows))
    groups = [f"{rows[0][at]}\t{'ab'[2 * place >= len(columns)]}\n" for place, at in enumerate(columns)]
    files["samples"].write_text("sample\tgroup\n" + "".join(groups))
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", help="the setwise program")
    parser.add_argument("--sets", type=Path, required=True)
    parser.add_argument("--cohort", type=Path, required=True, help="genes by samples, as gzipped TSV")
    parser.add_argument("--splits", type=int, default=100, help="at each group size")
    parser.add_argument("--control", nargs=4, action="append", default=[], metavar=("MATRIX", "SHEET", "DESIGN", "SETS"))
    args = parser.parse_args()
    with gzip.open(args.cohort, "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]

    passed = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for matrix, sheet, design, expected in args.control:
            inputs = {"expression": Path(matrix), "samples": Path(sheet), "sets": args.sets}
            missed = set(expected.split(",")) - supported(args.command, folder, inputs, json.loads(design))
            print(f"{matrix}: " + (f"missed {', '.join(sorted(missed))}" if missed else f"found {expected}"), flush=True)
            passed &= not missed
        for size in GROUP_SIZES:
            draws = random.Random(size)
            columns = (draws.sample(range(1, len(rows[0])), 2 * size) for _ in range(args.splits))
            splits = (write_split(rows, chosen, folder) | {"sets": args.sets} for chosen in columns)
            wrong = count_wrong(args.command, folder, splits)
            print(f"{size} a group: {wrong} of {args.splits} random splits have a supported set", flush=True)
            passed &= wrong <= TOLERATED_SHARE * args.splits
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
