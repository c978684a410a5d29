"""How often `scan` reports something in a maze that holds only noise: `python benchmarks/false_alarms.py`.

Each maze is a new one of 10 to 160 cells a side. The kinds of noise take turns.
"""

import argparse
import time
from collections import Counter

import numpy as np

import mazeimg


def in_channels(count, draw):
    """Noise in the first `count` channels of an opaque black picture."""

    def paint(rng, shape):
        pixels = np.zeros((*shape, 4), np.uint8)
        pixels[..., 3] = 255
        pixels[..., :count] = draw(rng, (*shape, count))
        return pixels

    return paint


def uniform(rng, shape):
    return rng.integers(0, 256, shape)


def shading(rng, shape):
    """Waves of brightness, with up to a camera's grain."""
    ys, xs = np.indices(shape[:2])[..., None]
    across, down = rng.normal(0, 10 ** rng.uniform(-2.5, -1), 2)
    waves = rng.uniform(10, 110) * np.sin(across * xs + down * ys + rng.uniform(0, 1, shape[2]))
    grain = rng.normal(0, rng.choice([0, 1, 3, 8]), shape)
    return (rng.uniform(60, 200) + waves + grain).clip(0, 255)


NOISES = {
    "uniform red": in_channels(1, uniform),
    "uniform RGB": in_channels(3, uniform),
    "uniform RGBA": in_channels(4, uniform),
    "low 4 bits of RGB": in_channels(3, lambda rng, shape: rng.integers(240, 256, shape)),
    "printable red": in_channels(1, lambda rng, shape: rng.integers(32, 127, shape)),
    "sparse red": in_channels(1, lambda rng, shape: uniform(rng, shape) * (rng.random(shape) < rng.random())),
    "shaded red": in_channels(1, shading),
    "shaded RGB": in_channels(3, shading),
}


def scan_thin(maze, noise, rng, wide):
    path = mazeimg.find_path(maze.mask, maze.start, maze.end)
    return mazeimg.scan(noise(rng, maze.mask.shape), path, wide=wide)


def scan_wide(maze, noise, rng, wide):
    mask = maze.mask.repeat(3, axis=0).repeat(3, axis=1)
    start, end = (3 * np.array(at) + 1 for at in (maze.start, maze.end))
    return mazeimg.solve(noise(rng, mask.shape), passable=mask, start=start, end=end).scan(wide=wide)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mazes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="scan as `mazeimg scan --all` does")
    parser.add_argument(
        "--centerline", action="store_true", help="wide corridors, whose middle is scanned too"
    )
    args = parser.parse_args()
    rng, tried, alarms, began = np.random.default_rng(args.seed), Counter(), Counter(), time.perf_counter()
    for number in range(args.mazes):
        name = list(NOISES)[number % len(NOISES)]
        maze = mazeimg.generate(int(10 * 16 ** rng.random()), seed=int(rng.integers(1 << 30)))
        findings = (scan_wide if args.centerline else scan_thin)(maze, NOISES[name], rng, args.all)
        tried[name] += 1
        alarms[name] += bool(findings)
        for finding in findings[:1]:
            print(f"maze {number}, {name}: {finding.type} by {finding.flags}: {finding.preview}")
    for name, count in tried.items():
        print(f"{name:20}{alarms[name]:4} of {count}")
    rate = alarms.total() / args.mazes
    print(
        f"{'all':20}{alarms.total():4} of {args.mazes} ({rate:.1%}), in {time.perf_counter() - began:.0f} s"
    )
    return rate >= 0.01


if __name__ == "__main__":
    raise SystemExit(main())
