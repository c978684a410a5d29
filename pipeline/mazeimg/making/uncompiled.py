"""The inner loops of `algorithms`, for an install without a compiler. `_carve.c` makes the same steps.

Each takes the table of neighbours as one row, its width, the cells to begin from, and `Random.random`.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable

import numpy as np

OUTSIDE = -1
_FRESH, _FRONTIER, _JOINED, _NO_CELL = range(4)


def _states(cells: int) -> bytearray:
    """All cells fresh, and one more at the index `OUTSIDE` that is no cell."""
    return bytearray(cells) + bytes([_NO_CELL])


def dfs(table: memoryview, sides: int, given: memoryview, random: Callable[[], float]) -> bytearray:
    state, carved, stack = _states(len(table) // sides), array("i"), list(given)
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
    return bytearray(carved)


def prim(table: memoryview, sides: int, given: memoryview, random: Callable[[], float]) -> bytearray:
    state, carved, frontier = _states(len(table) // sides), array("i"), list(given)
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
    return bytearray(carved)


def kruskal(table: memoryview, sides: int, given: memoryview, random: Callable[[], float]) -> bytearray:
    """`given` has two cells for each wall. A wall's turn is its weight in a minimum spanning tree."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import minimum_spanning_tree

    cells, walls = len(table) // sides, np.asarray(given).reshape(-1, 2)
    tree = minimum_spanning_tree(csr_matrix((np.arange(1.0, len(walls) + 1), tuple(walls.T)), (cells, cells)))
    return bytearray(walls[np.sort(tree.data).astype(np.intp) - 1].tobytes())


def wilson(table: memoryview, sides: int, given: memoryview, random: Callable[[], float]) -> bytearray:
    state, carved = _states(len(table) // sides), array("i")
    state[given[0]] = _JOINED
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
    return bytearray(carved)


def spread(table: memoryview, sides: int, given: memoryview, random: Callable[[], float]) -> bytearray:
    state, carved, queue = _states(len(table) // sides), array("i"), list(given)
    state[given[0]] = _JOINED
    for cell in queue:
        for near in table[cell * sides : cell * sides + sides]:
            if state[near] == _FRESH:
                state[near] = _JOINED
                queue.append(near)
                carved.extend((cell, near))
    return bytearray(carved)
