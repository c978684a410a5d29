"""The SciPy engine's search of a layout: its states and their edges are listed, and csgraph does the rest."""

from __future__ import annotations

import heapq
import math
from array import array
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mazeimg.core.picture import Array
from mazeimg.searching.engines import too_many_states
from mazeimg.searching.layout import END, LINK_OUT, Found, Layout
from mazeimg.searching.walking import Walk

_MOST_STATES = 1_000_000
"""Beyond one for each cell and heading. They take 400 bytes each, and a few seconds in all."""


class _States(NamedTuple):
    """The states that a search reached, the first of which is its start, and the edges between them."""

    cells: Array
    costs: Array
    goals: Array
    tails: Array
    heads: Array
    paid: Array
    ways: Array


def cheapest(layout: Layout, start: int, via: list[int], at_rest: bool = False) -> Found:
    """See `Engine.cheapest`."""
    if layout.headed or layout.marks is not None or via:
        first, (states, field) = 0, _by_walking(layout, start, via, at_rest)
    else:
        first, states = start, _by_cells(layout, start)
        field = states.costs
    best = float(states.costs[states.goals].min(initial=math.inf))
    if best == math.inf:
        return Found(best, False, np.empty(0, np.intp), np.empty(0, np.uint8), field)
    lengths = np.append(layout.steps["length"], 1)
    entered, ways, tied = _straightest(
        states, first, states.goals[states.costs[states.goals] == best], lengths
    )
    return Found(best, tied, states.cells[entered], np.array(ways, np.uint8), field)


def _least(size: int, tails: Array, heads: Array, costs: Array, sources: Array | int) -> Array:
    """The cost of each of `size` nodes from the nearest source. A stored 0 is an edge to csgraph."""
    order = np.argsort(tails, kind="stable")  # SciPy's own conversion would add up two edges of one pair.
    rows = np.r_[0, np.bincount(tails, minlength=size).cumsum()].astype(np.int32)
    graph = csr_array((costs[order], heads[order].astype(np.int32), rows), shape=(size, size))
    least: Array = dijkstra(graph, indices=sources, min_only=True)
    return least


def _by_cells(layout: Layout, start: int) -> _States:
    """Where nothing is carried, the states are the cells."""
    links = layout.links[layout.cells[layout.links["source"]] & LINK_OUT > 0]
    batches = [(links["source"], links["target"], links["way"].astype(np.uint8), links["factor"])]
    for way, (offset, factor, _) in enumerate(layout.steps.tolist()):
        cells = np.flatnonzero(layout.cells >> way & 1)
        batches.append(
            (cells, cells + offset, np.full(len(cells), way, np.uint8), np.full(len(cells), factor))
        )
    tails, heads, ways, paid = map(np.concatenate, zip(*batches, strict=True))
    paid *= layout.unit if layout.costs is None else layout.costs[heads]
    costs = _least(len(layout.cells), tails, heads, paid, start)
    return _States(np.arange(len(costs)), costs, np.flatnonzero(layout.cells & END), tails, heads, paid, ways)


def _by_walking(layout: Layout, start: int, via: list[int], at_rest: bool) -> tuple[_States, Array]:
    """The states, and each cell's least cost. A state is listed only once the search reaches it."""
    walk, field = Walk(layout, via), np.full(len(layout.cells), math.inf)
    walkers, costs, heap, best = [walk.setting_out(start)], [0.0], [(0.0, 0)], math.inf
    numbers, goals, edges = {walkers[0]: 0}, [], array("d")
    while heap and heap[0][0] <= best:
        cost, tail = heapq.heappop(heap)
        if cost > costs[tail]:
            continue
        if len(walkers) > _MOST_STATES + len(field) * (walk.halted + 1):
            raise too_many_states(f"{_MOST_STATES:,} in the scipy engine")
        at = walkers[tail]
        if cost < field[at.cell] and not (at_rest and walk.is_sliding(at.heading)):
            field[at.cell] = cost
        if walk.has_arrived(at):
            best = cost
            goals.append(tail)
        for way, paid, then in walk.moves(at):
            if (head := numbers.setdefault(then, len(walkers))) == len(walkers):
                walkers.append(then)
                costs.append(math.inf)
            if cost + paid <= costs[head]:
                edges.extend((tail, head, way, paid))
            if cost + paid < costs[head]:
                costs[head] = cost + paid
                heapq.heappush(heap, (cost + paid, head))
    table = np.array(edges).reshape(-1, 4).T
    tails, heads, ways = table[:3].astype(np.intp)
    cells = np.array([each.cell for each in walkers])
    return _States(cells, np.array(costs), np.array(goals, np.intp), tails, heads, table[3], ways), field


def _straightest(
    states: _States, start: int, goals: Array, lengths: Array
) -> tuple[list[int], list[int], bool]:
    """The states that the route enters, its ways, and whether it is tied: what kernel/straightest.c gives.

    Keep the edges that lie on a cheapest route, of those the ones on a shortest, and then count turns.
    """
    known, (tails, heads, paid, ways) = states.costs, states[3:]
    tight = (known[tails] + paid == known[heads]) & (known[heads] <= known[goals[0]]) & (heads != start)
    tails, heads, paid, ways = tails[tight], heads[tight], paid[tight], ways[tight]
    # A free cell can also be entered from the cell after it, which makes no second route.
    merges = (np.bincount(heads, minlength=len(known)) > 1) & (np.bincount(heads, paid, len(known)) > 0)

    left = _least(len(known), heads, tails, lengths[ways], goals)
    kept = np.flatnonzero((left[tails] == left[heads] + lengths[ways]) & (left[heads] < math.inf))
    kept = kept[np.argsort(tails[kept], kind="stable")]
    tails, heads, ways, rank = tails[kept], heads[kept], ways[kept], np.cumsum(left < math.inf) - 1
    turns = _turns_left(rank[-1] + 1, len(lengths), rank[tails], rank[heads], ways, rank[goals])
    edge_turns = np.minimum(turns[rank[heads], ways], turns[rank[heads]].min(axis=1) + 1)

    entered, taken = [start], [0]
    while left[entered[-1]] > 0:
        edges = range(*np.searchsorted(tails, (entered[-1], entered[-1] + 1)))
        edge = min(edges, key=lambda each: (edge_turns[each], ways[each] != taken[-1], ways[each]))
        entered.append(int(heads[edge]))
        taken.append(int(ways[edge]))
    return entered[1:], taken[1:], len(goals) > 1 or bool(merges[entered].any())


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
