#!/usr/bin/env python3
"""Times Setwise in headless Chromium and on the command line, and prints a Markdown table.

    ./dev build && python3 bench/run.py races [--seed N] [--only NAME ...]

races    beside the fastest peer that can be installed, one after the other
methods  every method, on a usual input and on one of ten times the size
designs  every kind of hypothesis, likewise
readers  every format, likewise
scale    the largest jobs that the browser is meant for

It needs numpy; `races`, `readers` and `scale` also need anndata and xlsxwriter. The races need gseapy, blitzgsea and decoupler
from PyPI, and from Debian r-bioc-gsva, r-bioc-limma, r-bioc-edger, r-bioc-deseq2, r-cran-survival, r-cran-data.table,
r-cran-jsonlite and libopenblas0-pthread.
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workloads

BENCH = Path(__file__).resolve().parent
CORES = "2"
PEERS = {
    "gsva-small": "gseapy", "gsva": "gseapy", "gsva-counts": "gseapy", "ssgsea": "gseapy", "zscore": "decoupler",
    "plage": "GSVA", "preranked": "blitzgsea", "permuted": "gseapy", "permuted-paired": "limma", "deseq2": "DESeq2",
    "voom": "limma", "compare": "limma", "survival": "survival", "activity": "decoupler", "aucell": "decoupler",
}  # fmt: skip
PYTHON_PEERS = {"gseapy", "decoupler", "blitzgsea"}


def output(*command: str | Path) -> str:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        raise RuntimeError(run.stderr.strip()[-400:])
    return run.stdout


def in_browser(recipe: Path, *flags: str) -> list[float]:
    """The numbers that `browser.mjs` prints."""
    return list(map(float, output("node", BENCH / "browser.mjs", *flags, recipe, CORES).split()))


def on_page(recipe: Path) -> list[str]:
    """The seconds from choosing the files to the first figure, and the slowest figure and the slowest export."""
    lines = output("node", BENCH / "page.mjs", "--steps", "^(figure|save)", recipe).splitlines()[2:]
    waits = {cells[1]: float(cells[2]) / 1000 for cells in (line.split(" | ") for line in lines)}
    kinds = ([(wait, step.removeprefix(kind)) for step, wait in waits.items() if step.startswith(kind)] for kind in ("figure: ", "save: "))
    return [f"{waits['read the files'] + waits['run']:.2f}", *("{:.2f} ({})".format(*max(steps)) for steps in kinds)]


def on_command_line(recipe: Path, *options: str) -> float:
    """The seconds, which here include writing every table and figure."""
    start = time.perf_counter()
    output(BENCH.parent / "target/release/setwise", "run", recipe, "--out", recipe.with_name("out"), "--threads", CORES, *options)
    return time.perf_counter() - start


def against_peer(recipe: Path, ours: float, patience: int) -> list[str]:
    """The peer, its seconds and the ratio. A peer is stopped once it has taken `patience` times as long as Setwise."""
    peer = PEERS[recipe.stem]
    runner = [sys.executable, BENCH / "peers.py"] if peer in PYTHON_PEERS else ["Rscript", BENCH / "peers.R"]
    with subprocess.Popen([*runner, recipe, peer], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, start_new_session=True) as run:
        version = next(line for line in run.stdout or [] if line.startswith("started")).split()[1]
        try:
            theirs = float(run.communicate(timeout=patience * ours)[0].rsplit("seconds", 1)[1])
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            return [f"{peer} {version}", f"over {patience * ours:.0f}", f"over {patience}x"]
    return [f"{peer} {version}", f"{theirs:.1f}", f"{theirs / ours:.1f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", choices=workloads.SUITES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the workloads to time")
    parser.add_argument("--repeats", type=int, default=3, help="runs of Setwise, of which the median is given")
    parser.add_argument("--patience", type=int, default=60, help="the lead at which a peer is stopped; 0 for no peers")
    parser.add_argument("--all-doors", action="store_true", help="also time the page, the figures and the exports, once")
    args = parser.parse_args()
    race = args.suite == "races" and args.patience > 0
    header = ["Workload", "Browser (s)", "Memory (MB)", "Command line (s)"] + ["Peer", "Peer (s)", "Browser's lead"] * race
    header += ["Page (s)", "Its slowest figure", "Its slowest export", "Browser's TSV and SVG", "Command line, all exports"] * args.all_doors
    print("|", " | ".join(header), "|\n|" + "---|" * len(header))
    with tempfile.TemporaryDirectory() as folder:
        for name in workloads.write(Path(folder), args.suite, args.seed):
            if args.only and name not in args.only:
                continue
            recipe = Path(folder, f"{name}.json")
            seconds, megabytes = map(statistics.median, zip(*(in_browser(recipe) for _ in range(args.repeats))))
            native = statistics.median(on_command_line(recipe) for _ in range(args.repeats))
            row = [f"`{name}`", f"{seconds:.2f}", f"{megabytes:.0f}", f"{native:.2f}"]
            row += against_peer(recipe, seconds, args.patience) if race else []
            if args.all_doors:
                exports = in_browser(recipe, "--exports")[2], on_command_line(recipe, "--also", "pdf,xlsx,gsea,project")
                row += on_page(recipe) + [f"{wait:.2f}" for wait in exports]
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
