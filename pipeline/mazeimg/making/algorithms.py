"""Four ways to carve a perfect maze, one with a single route between any two cells, in any graph of cells.

The graph is a table of neighbours: a row for each cell and a column for each of its sides, with `OUTSIDE`
where no cell lies behind that side. It must be in one piece. Each algorithm gives its steps: an `(N, 2)`
array of the cells that it joins, from and to, in the order of carving. They draw only on `rng.random()`,
whose sequence for a seed is the one thing that Python promises to keep.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from mazeimg.errors import one_of
from mazeimg.making.carving import shuffled
from mazeimg.picture import Array

OUTSIDE = -1
_FRESH, _FRONTIER, _JOINED, _NO_CELL = range(4)


def _begin(neighbours: Array) -> tuple[memoryview, int, bytearray, array[int]]:
    """The table as one row, its width, the state of each cell with that of `OUTSIDE` last, and no steps."""
    state = bytearray(len(neighbours)) + bytes([_NO_CELL])
    return np.ascontiguousarray(neighbours, np.intc).ravel().data, neighbours.shape[1], state, array("i")


def _pairs(carved: array[int]) -> Array:
    return np.array(carved, np.int64).reshape(-1, 2)


def dfs(neighbours: Array, rng: Random, visited: Sequence[int] | Array | None = None) -> Array:
    """Dig on to a random new cell, and back up where there is none: long corridors and few dead ends.

    `visited` lists cells that are already joined. Only the rest are carved, as branches of them.
    """
    (table, sides, state, carved), random = _begin(neighbours), rng.random
    if visited is None or not len(visited):
        visited = [int(random() * len(neighbours))]
    stack = np.asarray(visited)[shuffled(len(visited), rng)].tolist()
    for cell in stack:
        state[cell] = _JOINED
    while stack:
        cell = stack.pop()
        while fresh := [near for near in table[cell * sides : cell * sides + sides] if state[near] == _FRESH]:
            if len(fresh) > 1:
                stack.append(cell)
            carved.append(cell)
            cell = fresh[int(random() * len(fresh))]
            carved.append(cell)
            state[cell] = _JOINED
    return _pairs(carved)


def prim(neighbours: Array, rng: Random) -> Array:
    """Join a random cell of the frontier to the maze: a growing blot, with many short dead ends."""
    (table, sides, state, carved), random = _begin(neighbours), rng.random
    frontier = [int(random() * len(neighbours))]
    while frontier:
        pick = int(random() * len(frontier))
        cell, frontier[pick] = frontier[pick], frontier[-1]
        frontier.pop()
        state[cell] = _JOINED
        joined = []
        for near in table[cell * sides : cell * sides + sides]:
            if state[near] == _FRESH:
                state[near] = _FRONTIER
                frontier.append(near)
            elif state[near] == _JOINED:
                joined.append(near)
        if joined:
            carved.append(joined[int(random() * len(joined))])
            carved.append(cell)
    return _pairs(carved)


def kruskal(neighbours: Array, rng: Random) -> Array:
    """Take the walls in a random order, and open each that parts two regions: islands that merge.

    That is the minimum spanning tree where a wall's weight is its place in the order.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import minimum_spanning_tree

    count = len(neighbours)
    side, first = np.nonzero(np.arange(count) < neighbours.T)
    second = neighbours[first, side]
    order = shuffled(len(first), rng)
    weights = np.empty(len(order))
    weights[order] = np.arange(1, len(order) + 1)
    tree = minimum_spanning_tree(csr_matrix((weights, (first, second)), (count, count)))
    opened = order[np.sort(tree.data).astype(np.intp) - 1]
    return np.column_stack([first[opened], second[opened]]).astype(np.int64)


def wilson(neighbours: Array, rng: Random) -> Array:
    """Wander from a new cell until the maze is hit, and carve the walk without its loops.

    Every perfect maze of the grid is equally likely.
    """
    if np.count_nonzero(neighbours != OUTSIDE) == 2 * (len(neighbours) - 1):
        return dfs(neighbours, rng)  # There is one such maze, and a walk along it takes its length squared.
    (table, sides, state, carved), random = _begin(neighbours), rng.random
    state[int(random() * len(neighbours))] = _JOINED
    onward = [0] * len(state)  # Keeping only the last way out of each cell erases the loops.
    first = 0
    while (first := state.find(_FRESH, first)) >= 0:
        cell = first
        while state[cell] != _JOINED:
            if (near := table[cell * sides + int(random() * sides)]) != OUTSIDE:
                onward[cell] = near
                cell = near
        cell = first
        while state[cell] != _JOINED:
            state[cell] = _JOINED
            carved.append(cell)
            cell = onward[cell]
            carved.append(cell)
    return _pairs(carved)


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


def add_loops(neighbours: Array, steps: Array, doors: Sequence[int], share: float, rng: Random) -> Array:
    """More steps, which break a wall at a share of the dead ends. The cells `doors` open to the outside."""
    exits = np.bincount(np.append(steps, doors).astype(np.intp), minlength=len(neighbours))
    way_in = np.full(len(neighbours), OUTSIDE, np.intc)  # Of a dead end, which has but one.
    way_in[steps] = steps[:, ::-1]
    dead = np.flatnonzero(exits == 1)
    wanted, carved = max(round(share * len(dead)), 1), array("i")
    for cell in dead[shuffled(len(dead), rng)].tolist():
        if wanted <= 0:
            break
        behind_walls = [near for near in neighbours[cell].tolist() if near not in (OUTSIDE, way_in[cell])]
        if exits[cell] == 1 and behind_walls:
            # Breaking into another dead end would open two for one loop.
            choices = [near for near in behind_walls if exits[near] > 1] or behind_walls
            near = choices[int(rng.random() * len(choices))]
            wanted -= 2 if exits[near] == 1 else 1
            exits[cell] += 1
            exits[near] += 1
            carved.extend((cell, near))
    return _pairs(carved)
