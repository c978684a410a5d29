"""The SciPy engine's weighted search: NumPy lists the steps between states, and csgraph finds their costs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mazeimg.core.graph import Route
from mazeimg.core.picture import Array
from mazeimg.searching.layout import BRIDGE, MOVES, ROOT_TWO, Layout


def _steps(board: Layout, start: int) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Batches of the steps that the rules allow: from which states, to which, at what cost, and which way."""
    floor, layers = np.flatnonzero(board.cells), board.layers
    may_turn = board.resting(floor) & (board.cells[floor, None] & BRIDGE == 0)
    for way, (dx, dy) in enumerate(MOVES[board.neighbours]):
        possible = board.can_step(floor, way) & (floor + board.offset(way) != start)
        for layer in range(layers):
            turns = layers > 1 and layer != way
            cells = floor[possible & may_turn[:, layer] if turns else possible]
            entered = cells + board.offset(way)
            costs = np.full(len(cells), board.unit) if board.costs is None else board.costs[entered]
            costs = costs * (board.diagonal if dx and dy else 1) + board.turn * turns
            ways = np.full(len(cells), way, np.uint8)
            yield cells * layers + layer, entered * layers + way % layers, costs, ways


def _least(size: int, tails: Array, heads: Array, costs: Array, sources: Array | int) -> Array:
    """The cost of each of `size` nodes from the nearest source. A stored 0 is an edge to csgraph."""
    graph = csr_array((costs, (tails.astype(np.int32), heads.astype(np.int32))), shape=(size, size))
    least: Array = dijkstra(graph, indices=sources, min_only=True)
    return least


def spread(board: Layout, field: Array, start: int) -> None:
    """One more node leads to the start's states, each at its cost so far."""
    layers = np.flatnonzero(field[start] < np.inf)
    lead_in = np.full(len(layers), field.size), start * board.layers + layers, field[start, layers]
    steps = [batch[:3] for batch in _steps(board, start)]
    tails, heads, costs = map(np.concatenate, zip(lead_in, *steps, strict=True))
    field[:] = _least(field.size + 1, tails, heads, costs, field.size)[:-1].reshape(field.shape)


def straightest(board: Layout, field: Array, start: int, goals: list[int]) -> tuple[Route, int]:
    """Keep the steps that lie on a cheapest route, of those the ones on a shortest, and then count turns."""
    known, count, layers, tight = field.ravel(), board.neighbours, board.layers, []
    for tails, heads, costs, ways in _steps(board, start):
        kept = (known[tails] + costs == known[heads]) & (known[heads] <= known[goals[0]])
        tight.append((tails[kept], heads[kept], ways[kept]))
    tails, heads, ways = map(np.concatenate, zip(*tight, strict=True))
    counted = np.ones(len(heads), bool)
    if not board.turn:  # No second route comes of a free turn at the start, or of going back to a free cell.
        counted = (tails // layers != start) | (tails % layers == ways % layers)
        counted &= True if board.costs is None else board.costs[heads // layers] > 0
    merges = np.bincount(heads[counted], minlength=known.size) > 1

    lengths = np.where(np.all(MOVES[count], axis=1), ROOT_TWO, 1)[ways]
    left = _least(known.size, heads, tails, lengths, np.array(goals))
    kept = (left[tails] == left[heads] + lengths) & (left[heads] < np.inf)
    rank = np.cumsum(left < np.inf) - 1
    turns = _turns_left(rank[-1] + 1, count, rank[tails[kept]], rank[heads[kept]], ways[kept], rank[goals])

    firsts = [state for state in range(start * layers, (start + 1) * layers) if left[state] < np.inf]
    states, way = [min(firsts, key=lambda state: (left[state], turns[rank[state]].min()))], 0
    while left[states[-1]] > 0:
        options = turns[rank[states[-1]]].tolist()
        way = way if options[way] == min(options) else options.index(min(options))
        states.append((states[-1] // layers + board.offset(way)) * layers + way % layers)
    tied = len(goals) > 1 or bool(merges[states].any())
    return Route(board.points(np.array(states) // layers), 0, tied), states[0] % layers


def _turns_left(size: int, count: int, tails: Array, heads: Array, ways: Array, goals: Array) -> Array:
    """For each of `size` states and each way out of it, the fewest turns on the way to a goal.

    A state has a node for each way, and one more that stands for the best of them, to be had for a turn.
    """
    leaving, best = tails * (count + 1) + ways, heads * (count + 1) + count
    froms = np.concatenate([heads * (count + 1) + ways, best, leaving])
    tos = np.concatenate([leaving, leaving, tails * (count + 1) + count])
    costs = np.repeat([0.0, 1.0, 0.0], len(ways))
    sources = (goals[:, None] * (count + 1) + np.arange(count + 1)).ravel()
    return _least(size * (count + 1), froms, tos, costs, sources).reshape(size, -1)[:, :-1]
