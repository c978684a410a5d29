"""The search for every graph that is not plain."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from mazeimg.core.graph import Graph, Route
from mazeimg.core.picture import Array, Point
from mazeimg.searching import touring
from mazeimg.searching.engines import engine
from mazeimg.searching.layout import END, Found, Layout, cell_of, points_of

_AMPLE = 100
"""From this budget on, each cell has so many states that a search without tolls takes no time beside it."""


def route(
    graph: Graph,
    start: Point,
    via: Sequence[Point],
    ends: Sequence[Point],
    guided: bool,
    watched: list[Array] | None,
) -> Route:
    """The cheapest route by `via` to one of `ends`, or without any to where all that is wanted is held."""
    layout, mask = Layout.of(graph), graph.mask
    first, stages = cell_of(start, mask), [cell_of(at, mask) for at in via]
    goals = [cell_of(at, mask) for at in ends]
    if graph.marks is not None and graph.budget >= _AMPLE:  # It may well pay for the best of all routes.
        free = layout._replace(effects=layout.effects * np.array([1, 1, 0], np.uint64), budget=0)
        entered = _search(free._replace(cells=free.cells.copy()), first, stages, goals).cells
        layout = free if layout.effects[graph.marks.flat[entered], 2].sum() <= graph.budget else layout
    cells, ways, visited, tied = [np.array([first])], [np.empty(0, np.uint8)], 0, False
    # Where nothing is carried, no leg bears on the next, and each is a smaller search of its own.
    legs = [*(([], [at]) for at in stages), ([], goals)] if graph.is_stateless else [(stages, goals)]
    for stops, targets in legs:
        found = _search(layout, first, stops, targets)
        towards = (
            points_of(np.array(targets), mask.shape[1]) if guided and targets and graph.is_local else None
        )
        visited += _count_visits(graph, layout, found, first, towards, watched)
        if found.cost == math.inf:
            return Route(np.empty((0, 2), np.int64), max(visited, 1))
        cells, ways, tied = [*cells, found.cells], [*ways, found.ways], tied or found.tied
        first = int(found.cells[-1]) if len(found.cells) else first
    return described(graph, np.concatenate(cells), np.concatenate(ways))._replace(visited=visited, tied=tied)


def _search(layout: Layout, start: int, via: list[int], ends: list[int]) -> Found:
    if touring.pays(layout, via, ends):
        return touring.search(layout, start, via, ends)
    where = ends or slice(None)
    layout.cells[where] |= END
    found = engine().cheapest(layout, start, via)
    layout.cells[where] &= END - 1
    return found


def described(graph: Graph, cells: Array, ways: Array) -> Route:
    """The route along some flat cells, with its cost and what happens on it."""
    points, jumps = points_of(cells, graph.mask.shape[1]), ways == len(graph.steps)
    route, (xs, ys) = Route(points, len(points)), points.T
    if not graph.is_local:
        route = route._replace(steps=np.array([*(step[:3] for step in graph.steps), (0, 0, 0)])[ways])
    if graph.momentum:
        changes = np.flatnonzero((ways[1:] != ways[:-1]) | jumps[1:]) + 1
        route = route._replace(stops=np.unique([0, *changes.tolist(), len(ways)]))
    if graph.marks is not None:
        _, gives, tolls = np.array(graph.effects, np.uint64)[graph.marks[ys, xs]].T
        taken = np.flatnonzero(np.diff(np.bitwise_or.accumulate(gives), prepend=np.uint64(0)))
        route = route._replace(taken=tuple(taken.tolist()), broken=tuple(np.flatnonzero(tolls).tolist()))
    if graph.is_even:
        return route
    if route.stops is not None and graph.costs is None:
        cost = len(route.stops) - 1.0
    else:
        paid = np.ones(len(ways)) if graph.costs is None else graph.costs[ys[1:], xs[1:]].astype(float)
        factors = np.array([*(step.factor for step in graph.steps), 1])[ways]
        cost = sum(factor * paid[factors == factor].sum() for factor in np.unique(factors))
    if route.stops is None:  # A jump keeps the heading.
        turns = int(np.count_nonzero(np.diff(ways[~jumps])))
    else:  # Each slide after the first is a turn.
        turns = max(int(np.count_nonzero(~jumps[route.stops[:-1]])) - 1, 0)
    return route._replace(cost=float(cost + graph.turn_cost * turns))


def distances(graph: Graph, start: Point, at_rest: bool) -> Array:
    """The least cost of each cell. With `at_rest`, only of those on which a move can end."""
    layout = Layout.of(graph)
    layout.steps["factor"] = [
        step.factor for step in graph.steps
    ]  # No tie is broken here, so none is rounded.
    found = engine().cheapest(layout, cell_of(start, graph.mask), [], at_rest)
    return found.field.reshape(graph.mask.shape)


def _count_visits(
    graph: Graph, layout: Layout, found: Found, start: int, towards: Array | None, watched: list[Array] | None
) -> int:
    """How many cells a search visited. `watched` gets them in their order.

    Dijkstra's search visits the cells by their cost, up to that of the end. A* adds the least that the rest
    of the way `towards` the ends can cost. It finds the same route, so it needs no search of its own: its
    visits are those cells, in that order, whose sum is within the end's cost.
    """
    best, width = found.cost, graph.mask.shape[1]
    within = found.field <= best if best < math.inf else found.field < math.inf
    if towards is None and watched is None:
        return int(np.count_nonzero(within))
    cells = np.flatnonzero(within)
    points, costs, rest = points_of(cells, width), found.field[cells], np.zeros(len(cells))
    if towards is not None:
        apart = np.abs(points - points.clip(towards.min(axis=0), towards.max(axis=0)))
        extra = 1 if len(graph.steps) == 4 else layout.steps["factor"].max() - 1
        rest = layout.least * (apart.max(axis=1) + extra * apart.min(axis=1))
    kept = np.flatnonzero(costs + rest <= best * (1 + 1e-12))  # Rounding is not to drop a cell of the route.
    if watched is not None:
        sums = (costs + rest)[kept].astype(np.float32)  # Nor to reorder equal sums.
        away = np.abs(points[kept] - points_of(np.array([start]), width)).sum(
            axis=1
        )  # Orders the free steps.
        watched.append(points[kept[np.lexsort((away, costs[kept], sums))]])
    return len(kept)
