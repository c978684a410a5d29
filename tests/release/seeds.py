"""The options and seeds whose mazes are pinned, and what tells one maze from another."""

import json
from itertools import product
from pathlib import Path

import numpy as np

import mazeimg

FOLDER = Path(__file__).parent / "stored/0.2.0"
SHAPES = ("rect", "round", "hex", "triangle")
LEVELS = (None, "easy", "medium", "hard", "expert")


def choices():
    yield from ({"shape": shape, "difficulty": level} for shape, level in product(SHAPES, LEVELS))
    for shape, algorithm in zip(SHAPES, ("wilson", "prim", "kruskal", "wilson"), strict=True):
        yield {"shape": shape, "size": 7, "algorithm": algorithm, "loops": 0.3, "ends": "random"}
        yield {"shape": shape, "size": 6, "difficulty": "hard", "ends": "center"}
        yield {"shape": shape, "mask_text": "Ida"}
        yield {"shape": shape, "mask": "fish.png"}
    yield from ({"shape": shape, "size": "9x5"} for shape in ("rect", "hex", "triangle"))
    yield from ({"mask_text": "BO", "difficulty": level} for level in LEVELS[1:])
    yield {"mask": "fish.png", "difficulty": "easy"}
    yield {"mask_text": "HELLO", "size": 50}
    for name in ("Alexandra", "Anna-Lena 7", "Zoë Łuk", "Việt", "Σοφία", "Юля", "שרה", "نور", "मीरा", "น้ำ"):
        yield {"mask_text": name}


def fingerprint(maze):
    """The score, which counts the wrong turnings, and a sum in which each move of the route has a weight."""
    moves = np.diff(maze.route(9, 1), axis=0)
    weighted = np.cos(np.arange(len(moves))) @ moves
    return [maze.score.length, maze.score.decisions, float(maze.score.depth), *weighted.round(3).tolist()]


def make(options, seed):
    options = options | {"mask": FOLDER / options["mask"]} if "mask" in options else options
    return mazeimg.generate(**options, seed=seed)


def write():
    with (FOLDER / "seeds.jsonl").open("w") as file:
        for number, options in enumerate(choices()):
            seed = number * 7919 % 100_000
            print(json.dumps([options, seed, fingerprint(make(options, seed))]), file=file)
