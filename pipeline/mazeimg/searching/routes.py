"""Which search a graph gets, and routes of several legs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from mazeimg.core.errors import GaveUpError, UsageError
from mazeimg.core.graph import Graph, Route
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.searching.engines import engine


def find_route(
    graph: Graph, start: Point, ends: Sequence[Point], via: Sequence[Point] = (), solver: str = "bfs"
) -> Route:
    """The route from `start`, by each of `via` in turn, to the nearest of `ends`. It may have no cells.

    `start` is on the floor. Raises UsageError where the solver can't follow the graph's rules or a cost is no
    number of 0 or more, and GaveUpError where the wall follower goes in a circle.

    >>> ice = Graph(np.ones((3, 4), bool), slide=True)
    >>> route = find_route(ice, (0, 0), [(3, 2)], via=[(3, 0)])
    >>> route.cells[route.stops].tolist(), route.cost
    ([[0, 0], [3, 0], [3, 2]], 2.0)
    """
    return _search(graph, start, ends, via, solver, None)


def visits(
    graph: Graph,
    start: Point,
    end: Point,
    solver: str = "bfs",
    *,
    via: Sequence[Point] = (),
    other_ends: Sequence[Point] = (),
) -> Array:
    """The points that a solver visits, in order, whether or not it arrives. The views play these.

    >>> visits(Graph(np.ones((1, 5), bool)), (2, 0), (4, 0))[:, 0].tolist()
    [2, 1, 3, 0, 4]
    """
    watched: list[Array] = []
    with suppress(GaveUpError):
        _search(graph, start, (end, *other_ends), via, solver, watched)
    return np.concatenate(watched) if watched else np.array([start], np.int64)


def reach(graph: Graph, start: Point) -> Mask:
    """The cells that some route from `start` enters, if only to slide across them.

    >>> reach(Graph(np.array([[1, 0], [0, 1]], bool), "octile"), (0, 0)).tolist()
    [[True, False], [False, False]]
    """
    if graph.slide or graph.costs is not None or graph.bridges is not None:
        from mazeimg.searching import cheapest

        return cheapest.reach(graph, start)
    # A diagonal that cuts no corner leads nowhere that two straight steps don't.
    return engine().reach(graph.mask, start, 8 if graph.connectivity == 8 else 4)


def distances_from(graph: Graph, start: Point) -> Array:
    """The cost of the cheapest route to each cell, and infinity where there is none."""
    from mazeimg.searching import cheapest

    return cheapest.distances(graph, start)


def _search(
    graph: Graph,
    start: Point,
    ends: Sequence[Point],
    via: Sequence[Point],
    solver: str,
    watched: list[Array] | None,
) -> Route:
    """`watched`, if it is given, gets the points that each leg visits."""
    if graph.rules and solver not in ("bfs", "astar"):
        raise UsageError(
            f"--solver {solver} takes one step after another and weighs none, so it can't follow "
            f"{' and '.join(graph.rules)}. Use --solver bfs or astar"
        )
    targets, at = [], tuple(start)
    for points in (*([point] for point in via), ends):
        if at not in (places := list(dict.fromkeys((x, y) for x, y in points))):  # Else it is there already.
            targets.append(places)
            at = places[0]
    if graph.rules or (solver == "astar" and len(ends) > 1):
        from mazeimg.searching import cheapest

        return cheapest.route(graph, start, targets, solver == "astar", watched)
    legs: list[Route] = []
    for source, places in zip([start, *(places[0] for places in targets)], targets, strict=False):
        legs.append(_leg(graph, source, places, solver, watched))
        if not len(legs[-1].cells):
            return Route(legs[-1].cells, sum(leg.visited for leg in legs))
    return Route.through(start, legs)


def _leg(graph: Graph, start: Point, ends: list[Point], solver: str, watched: list[Array] | None) -> Route:
    mask, neighbours = graph.mask, graph.neighbours
    if solver == "bfs":
        route = engine().shortest(mask, start, ends, neighbours)
        if watched is not None:
            from mazeimg.searching import sparse

            watched.append(sparse.visits(mask, start, neighbours)[: route.visited])
        return route
    if len(ends) == 1 and (walked := engine().walk(solver, mask, start, ends[0], neighbours, watched)):
        return walked

    from mazeimg.searching import stepwise

    return stepwise.walk(solver, mask, start, ends, neighbours, watched)
