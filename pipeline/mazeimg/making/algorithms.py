"""Four ways to carve a perfect maze, one with a single route between any two cells, in any graph of cells.

The graph is a table of neighbours: a row for each cell and a column for each of its sides, with `OUTSIDE`
where no cell lies behind that side. It must be in one piece. Each algorithm gives its steps: an `(N, 2)`
array of the cells that it joins, from and to, in the order of carving. The inner loops are in `_carve.c`,
and in `uncompiled.py` for an install without a compiler.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from mazeimg.core.errors import one_of
from mazeimg.core.picture import Array
from mazeimg.making import chance, uncompiled
from mazeimg.making.chance import shuffled
from mazeimg.making.uncompiled import OUTSIDE as OUTSIDE

try:
    from mazeimg.making import _carve
except ImportError:
    _carve = None  # type: ignore[assignment]

_NO_DRAWS = Random(0)


def _run(name: str, neighbours: Array, given: Sequence[int] | Array, rng: Random) -> Array:
    table, cells = (np.ascontiguousarray(part, np.intc).ravel().data for part in (neighbours, given))
    loop = getattr(_carve or uncompiled, name)
    if _carve is None or len(neighbours) < chance.MANY:
        steps = loop(table, neighbours.shape[1], cells, rng.random)
    else:
        with chance.lent(rng) as twister:
            steps = loop(table, neighbours.shape[1], cells, twister.capsule)
    return np.frombuffer(steps, np.intc).reshape(-1, 2)


def _any_cell(neighbours: Array, rng: Random) -> list[int]:
    return [int(rng.random() * len(neighbours))]


def dfs(neighbours: Array, rng: Random, visited: Sequence[int] | Array | None = None) -> Array:
    """Dig on to a random new cell, and back up where there is none: long corridors and few dead ends.

    `visited` lists cells that are already joined. Only the rest are carved, as branches of them.
    """
    if visited is None or not len(visited):
        visited = _any_cell(neighbours, rng)
    return _run("dfs", neighbours, np.asarray(visited)[shuffled(len(visited), rng)], rng)


def prim(neighbours: Array, rng: Random) -> Array:
    """Join a random cell of the frontier to the maze: a growing blot, with many short dead ends."""
    return _run("prim", neighbours, _any_cell(neighbours, rng), rng)


def kruskal(neighbours: Array, rng: Random) -> Array:
    """Take the walls in a random order, and open each that parts two regions: islands that merge."""
    if len(neighbours) == 1:
        return np.empty((0, 2), np.intc)
    cells = np.arange(len(neighbours), dtype=np.intc)
    walls = np.vstack(
        [np.column_stack([cells, side]).compress(cells < side, axis=0) for side in neighbours.T]
    )
    return _run("kruskal", neighbours, walls.take(shuffled(len(walls), rng), axis=0), rng)


def wilson(neighbours: Array, rng: Random) -> Array:
    """Wander from a new cell until the maze is hit, and carve the walk without its loops.

    Every perfect maze of the grid is equally likely.
    """
    if np.count_nonzero(neighbours != OUTSIDE) == 2 * (len(neighbours) - 1):
        return dfs(neighbours, rng)  # There is one such maze, and a walk along it takes its length squared.
    return _run("wilson", neighbours, _any_cell(neighbours, rng), rng)


ALGORITHMS: dict[str, Callable[[Array, Random], Array]] = {
    "dfs": dfs,
    "prim": prim,
    "kruskal": kruskal,
    "wilson": wilson,
}


def carve(neighbours: Array, algorithm: str, rng: Random) -> Array:
    """The steps that carve a perfect maze.

    >>> carve(np.array([[1, 2], [0, 3], [0, 3], [1, 2]]), "dfs", Random(1)).tolist()
    [[0, 2], [2, 3], [3, 1]]
    """
    one_of("--algorithm", algorithm, ALGORITHMS)
    return ALGORITHMS[algorithm](neighbours, rng)


def route(passages: Array, start: int, end: int) -> Array:
    """The cells of a shortest route through a carved maze, given its table of neighbours."""
    steps, onward = _run("spread", passages, [end], _NO_DRAWS), np.full(len(passages), end, np.intc)
    onward[steps[:, 1]] = steps[:, 0]
    cells, towards_end = [start], onward.data
    while cells[-1] != end:
        cells.append(towards_end[cells[-1]])
    return np.array(cells)


def add_loops(neighbours: Array, steps: Array, doors: Sequence[int], share: float, rng: Random) -> Array:
    """More steps, which break a wall at a share of the dead ends. The cells `doors` open to the outside."""
    counts = np.bincount(np.append(steps, doors).astype(np.intp), minlength=len(neighbours))
    way_in = np.full(len(neighbours), OUTSIDE, np.intc)  # Of a dead end, which has but one.
    way_in[steps] = steps[:, ::-1]
    dead = np.flatnonzero(counts == 1)
    dead = dead[shuffled(len(dead), rng)]
    walled = np.where(neighbours[dead] == way_in[dead, None], OUTSIDE, neighbours[dead])
    table, sides, exits = (
        walled.ravel().data,
        neighbours.shape[1],
        bytearray(counts.astype(np.uint8).tobytes()),
    )
    wanted, carved = max(round(share * len(dead)), 1), array("i")
    for row, cell in enumerate(dead.tolist()):
        if wanted <= 0:
            break
        behind_walls = [near for near in table[row * sides : row * sides + sides] if near != OUTSIDE]
        if exits[cell] == 1 and behind_walls:
            # Breaking into another dead end would open two for one loop.
            choices = [near for near in behind_walls if exits[near] > 1] or behind_walls
            near = choices[int(rng.random() * len(choices))]
            wanted -= 2 if exits[near] == 1 else 1
            exits[cell] += 1
            exits[near] += 1
            carved.extend((cell, near))
    return np.array(carved, np.intc).reshape(-1, 2)
