"""Times `mazeimg generate` as a whole command: python benchmarks/generate.py [COLSxROWS [SHEETS]]"""

import statistics
import sys
import tempfile
from contextlib import chdir

from measure import MAZEIMG, agree, duration, run, table

SEEDS = 3
ALGORITHMS = ["dfs", "prim", "kruskal", "wilson", "kruskal --loops 0.5"]
SETS = ["round easy", "rect expert", "round expert", "hex expert", "triangle expert"]


def row(label: str, flags: str) -> list[str]:
    times = [run(*MAZEIMG, "generate", *flags.split(), "--seed", seed).seconds for seed in range(SEEDS)]
    median, slowest = statistics.median(times), max(times)
    return [f"`{label}`", duration(median), duration(slowest)]


def worksheets(case: str, count: str) -> list[str]:
    shape, level = case.split()
    flags = f"--count {count} --shape {shape} --difficulty {level} --title Friday --answers -o class.pdf"
    agree(case, len(run(*MAZEIMG, "generate", *flags.split(), "--json").record["mazes"]), int(count))
    return row(case, flags)


def main(size: str = "1000x1000", count: str = "30") -> None:
    """It writes into the working directory."""
    head = [f"median of {SEEDS} seeds", "slowest"]
    table(
        [f"{size} cells", *head],
        [row(case, f"--size {size} --algorithm {case} -o maze.png") for case in ALGORITHMS],
    )
    table([f"{count} worksheets and their key", *head], [worksheets(case, count) for case in SETS])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(*sys.argv[1:])
