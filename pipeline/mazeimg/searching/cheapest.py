"""The search for every graph whose steps differ: octile, costs, turns, slides, bridges, and any mix."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core.graph import Graph, Route
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.searching.engines import engine
from mazeimg.searching.layout import BRIDGE, GOAL, Layout

_ANY_COST = 1e300
"""On a bridge no turn can be bought, so every heading is worth keeping."""


class _Arrival(NamedTuple):
    """The best way so far to the end of a leg, in one layer."""

    cost: float
    legs: tuple[Route, ...]


def route(
    graph: Graph, start: Point, targets: Sequence[Sequence[Point]], guided: bool, watched: list[Array] | None
) -> Route:
    """The cheapest route to the nearest of each of `targets` in turn. All but the last are single points.

    The heading at a via point bears on the next leg. So each leg keeps a route for every heading that costs
    at most one turn more than the best, and the next leg sets out from all of them.
    """
    board, visited = Layout.of(graph), 0
    arrivals = dict.fromkeys(range(board.layers), _Arrival(0, ()))
    at, nowhere = board.cell(start), np.empty((0, 2), np.int64)
    for number, points in enumerate(targets, 1):
        ends = np.array([board.cell(point) for point in points])
        ends, is_last = ends[board.cells[ends] > 0], number == len(targets)
        if not board.cells[at] or not len(ends):
            return Route(nowhere, max(visited, 1))
        slack = 0 if is_last else _ANY_COST if board.cells[ends[0]] & BRIDGE else board.turn
        board.cells[ends] |= GOAL
        field = _field(board, at, {layer: each.cost for layer, each in arrivals.items()}, slack)
        board.cells[ends] ^= GOAL
        costs = np.where(board.resting(ends), field[ends], math.inf)
        best = float(costs.min())
        visited += _count_visits(board, field, at, ends if guided else None, best, watched)
        if best == math.inf:
            return Route(nowhere, visited)
        states = ends[:, None] * board.layers + np.arange(board.layers)
        near = np.flatnonzero(costs <= best + slack)
        before, arrivals = arrivals, {}
        for goals in [near] if is_last else near[:, None]:
            leg, heading = engine().straightest(board, field, at, states.flat[goals].tolist())
            arrivals[int(goals[0])] = _Arrival(costs.flat[goals[0]] - best, (*before[heading].legs, leg))
        at = int(ends[0])
    whole = Route.through(start, next(iter(arrivals.values())).legs)
    whole = whole._replace(visited=max(visited, 1))
    return whole if graph.rules in ([], ["bridges"]) else _priced(graph, whole)


def _priced(graph: Graph, route: Route) -> Route:
    """A route with its cost, and with its stops if it slides."""
    steps = np.diff(route.cells, axis=0)
    turns = np.flatnonzero((steps[1:] != steps[:-1]).any(axis=1)) + 1
    stops = np.unique([0, *turns.tolist(), len(steps)]) if graph.slide else None
    if stops is not None and graph.costs is None:
        cost = len(stops) - 1.0
    else:
        xs, ys = route.cells[1:].T
        paid = np.ones(len(steps)) if graph.costs is None else graph.costs[ys, xs].astype(float)
        diagonal = steps.all(axis=1) & (graph.connectivity == "octile")
        cost = float(paid[~diagonal].sum() + math.sqrt(2) * paid[diagonal].sum())
    return route._replace(cost=cost + graph.turn_cost * len(turns), stops=stops)


def distances(graph: Graph, start: Point) -> Array:
    board = Layout.of(graph)
    board = board._replace(diagonal=math.sqrt(2)) if board.octile else board  # No tie is broken here.
    field = _everywhere(board, start)
    if board.slide:
        floor = np.flatnonzero(board.cells)
        field[floor] = np.where(board.resting(floor), field[floor] + (board.costs is None), math.inf)
    values = board.unframed(_by_cell(field)).copy()
    values[start[1], start[0]] = 0
    return values


def reach(graph: Graph, start: Point) -> Mask:
    """The cells that some route enters, if only to slide across them."""
    board = Layout.of(graph)
    return board.unframed(_by_cell(_everywhere(board, start))) < math.inf


def _everywhere(board: Layout, start: Point) -> Array:
    return _field(board, board.cell(start), dict.fromkeys(range(board.layers), 0), 0)


def _field(board: Layout, start: int, costs: dict[int, float], slack: float) -> Array:
    """The cost of each state, as `(cells, layers)`, given those of the layers in which the start is left."""
    field = np.full((len(board.cells), board.layers), math.inf)
    field[start, list(costs)] = list(costs.values())
    if board.cells[start]:
        engine().spread(board, field, start, slack)
    return field


def _by_cell(field: Array) -> Array:
    least: Array = field[:, 0]
    for layer in field.T[1:]:  # Many times quicker than `min` along so short an axis.
        least = np.minimum(least, layer)
    return least


def _count_visits(
    board: Layout, field: Array, start: int, towards: Array | None, best: float, watched: list[Array] | None
) -> int:
    """Dijkstra's search visits the cells by their cost, up to that of the end.

    A* adds the least that the rest of the way `towards` the ends can cost. It finds the same route, so it
    needs no search of its own: its visits are those cells, in that order, whose sum is within the end's cost.
    """
    costs = _by_cell(field)
    within = costs <= best if best < math.inf else costs < math.inf
    if towards is None and watched is None:
        return int(np.count_nonzero(within))
    cells = np.flatnonzero(within)
    points, costs = board.points(cells), costs[cells]
    rest = np.zeros(len(cells))
    if towards is not None:
        ends = board.points(towards)
        apart = np.abs(points - points.clip(ends.min(axis=0), ends.max(axis=0)))
        extra = 1 if board.neighbours == 4 else board.diagonal - 1
        rest = board.least * (apart.max(axis=1) + extra * apart.min(axis=1))
    kept = np.flatnonzero(costs + rest <= best * (1 + 1e-12))  # Rounding is not to drop a cell of the route.
    if watched is not None:
        sums = (costs + rest)[kept].astype(np.float32)  # Nor to reorder equal sums.
        away = np.abs(points[kept] - board.points(np.array([start]))).sum(axis=1)  # Orders the free steps.
        watched.append(points[kept[np.lexsort((away, costs[kept], sums))]])
    return len(kept)
