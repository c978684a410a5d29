"""Four ways to carve a perfect maze: one with a single route between any two cells.

A cell is the number `row * cols + col`. Each algorithm gives its steps: an `(N, 2)` array of the cells that
it joins, from and to, in the order of carving. They call only `rng.random()`, whose sequence for a seed is
the one thing that Python promises to keep.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from mazeimg.core.errors import at_least, one_of
from mazeimg.core.picture import Array, Mask

_FRAME, _FRESH, _FRONTIER, _JOINED = range(4)


class _Field:
    """The state of each cell, inside a frame that saves checking the bounds, and the steps so far."""

    def __init__(self, cols: int, rows: int) -> None:
        self.cols, self.stride = cols, cols + 2
        self.state = bytearray(np.pad(np.full((rows, cols), _FRESH, np.uint8), 1).tobytes())
        self.ways = (-self.stride, 1, self.stride, -1)
        self.carved = array("q")

    def place(self, cell: int) -> int:
        row, col = divmod(cell, self.cols)
        return (row + 1) * self.stride + col + 1

    def steps(self) -> Array:
        rows, cols = np.divmod(np.array(self.carved, np.int64).reshape(-1, 2), self.stride)
        cells: Array = (rows - 1) * self.cols + cols - 1
        return cells


def as_seed(seed: int | None) -> int:
    """The given seed, checked, or a new one."""
    seed = Random().randrange(10**9) if seed is None else seed
    at_least("--seed", seed, 0)
    return int(seed)


def to_mask(cols: int, rows: int, steps: Array) -> Mask:
    """The floor that some steps carve, inside a closed outer wall."""
    mask = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    mask[1::2, 1::2] = True
    ys, xs = np.divmod(steps, cols)
    mask[ys.sum(axis=1) + 1, xs.sum(axis=1) + 1] = True
    return mask


def draws(count: int, rng: Random) -> Array:
    """`count` numbers from 0 up to 1."""
    return np.fromiter(iter(rng.random, None), float, count)


def shuffled(count: int, rng: Random) -> Array:
    """The numbers below `count`, in a random order."""
    return draws(count, rng).argsort(kind="stable")


def dfs(cols: int, rows: int, rng: Random, visited: Sequence[int] | Array | None = None) -> Array:
    """Dig on to a random new cell, and back up where there is none: long corridors and few dead ends.

    `visited` lists cells that are already joined. Only the rest are carved, as branches of them.
    """
    field, random = _Field(cols, rows), rng.random
    state, ways, carved = field.state, field.ways, field.carved
    if visited is None or not len(visited):
        visited = [int(random() * cols * rows)]
    stack = [field.place(cell) for cell in np.asarray(visited)[shuffled(len(visited), rng)].tolist()]
    for cell in stack:
        state[cell] = _JOINED
    while stack:
        cell = stack.pop()
        while fresh := [cell + way for way in ways if state[cell + way] == _FRESH]:
            if len(fresh) > 1:
                stack.append(cell)
            carved.append(cell)
            cell = fresh[int(random() * len(fresh))]
            carved.append(cell)
            state[cell] = _JOINED
    return field.steps()


def prim(cols: int, rows: int, rng: Random) -> Array:
    """Join a random cell of the frontier to the maze: a growing blot, with many short dead ends."""
    field, random = _Field(cols, rows), rng.random
    state, ways, carved = field.state, field.ways, field.carved
    frontier = [field.place(int(random() * cols * rows))]
    while frontier:
        pick = int(random() * len(frontier))
        cell, frontier[pick] = frontier[pick], frontier[-1]
        frontier.pop()
        state[cell] = _JOINED
        joined = []
        for way in ways:
            if state[near := cell + way] == _FRESH:
                state[near] = _FRONTIER
                frontier.append(near)
            elif state[near] == _JOINED:
                joined.append(near)
        if joined:
            carved.append(joined[int(random() * len(joined))])
            carved.append(cell)
    return field.steps()


def kruskal(cols: int, rows: int, rng: Random) -> Array:
    """Take the walls in a random order, and open each that parts two regions: islands that merge.

    That is the minimum spanning tree where a wall's weight is its place in the order.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import minimum_spanning_tree

    cells = np.arange(cols * rows, dtype=np.int32).reshape(rows, cols)
    first = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
    second = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
    order = shuffled(len(first), rng)
    weights = np.empty(len(order))
    weights[order] = np.arange(1, len(order) + 1)
    tree = minimum_spanning_tree(csr_matrix((weights, (first, second)), (cells.size, cells.size)))
    opened = order[np.sort(tree.data).astype(np.intp) - 1]
    return np.column_stack([first[opened], second[opened]]).astype(np.int64)


def wilson(cols: int, rows: int, rng: Random) -> Array:
    """Wander from a new cell until the maze is hit, and carve the walk without its loops.

    Every perfect maze of the size is equally likely.
    """
    if min(cols, rows) == 1:  # There is one such maze, and a walk along it takes its length squared.
        return dfs(cols, rows, rng)
    field, random = _Field(cols, rows), rng.random
    state, ways, carved = field.state, field.ways, field.carved
    state[field.place(int(random() * cols * rows))] = _JOINED
    onward = [0] * len(state)  # Keeping only the last way out of each cell erases the loops.
    first = 0
    while (first := state.find(_FRESH, first)) >= 0:
        cell = first
        while state[cell] != _JOINED:
            if state[near := cell + ways[int(random() * 4)]] != _FRAME:
                onward[cell] = near
                cell = near
        cell = first
        while state[cell] != _JOINED:
            state[cell] = _JOINED
            carved.append(cell)
            cell = onward[cell]
            carved.append(cell)
    return field.steps()


ALGORITHMS: dict[str, Callable[[int, int, Random], Array]] = {
    "dfs": dfs,
    "prim": prim,
    "kruskal": kruskal,
    "wilson": wilson,
}


def carve(cols: int, rows: int, algorithm: str, rng: Random) -> Array:
    """The steps that carve a perfect maze.

    >>> carve(2, 2, "dfs", Random(1)).tolist()
    [[0, 2], [2, 3], [3, 1]]
    """
    one_of("--algorithm", algorithm, ALGORITHMS)
    return ALGORITHMS[algorithm](cols, rows, rng)
