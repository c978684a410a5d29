"""Times `mazeimg generate` to a PNG, as a whole command: python benchmarks/generate.py [COLSxROWS]"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3
CASES = ["dfs", "prim", "kruskal", "wilson", "kruskal --loops 0.5"]


def seconds(size: str, case: str, seed: int, target: Path) -> float:
    flags = ["--size", size, "--seed", str(seed), "-o", str(target), "--algorithm", *case.split()]
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "mazeimg", "generate", *flags], check=True, capture_output=True)
    return time.perf_counter() - began


def main(size: str = "1000x1000") -> None:
    print(f"| {size} cells | median of {RUNS} seeds | slowest |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            times = [seconds(size, case, seed, Path(folder, "maze.png")) for seed in range(RUNS)]
            print(f"| `{case}` | {statistics.median(times):.1f} s | {max(times):.1f} s |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
