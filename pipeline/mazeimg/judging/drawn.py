"""The doubts about a route through walls that are only an estimate."""

from __future__ import annotations

from collections.abc import Iterator

from mazeimg.core.doubt import Doubt
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.points import rounded, show

_WALL_LIKE = 0.5
_LEAST_REACH = 0.4
"""The ends of a maze reach most of its floor."""


def doubts_about(maze: Maze, route: Route, options: Options) -> Iterator[Doubt]:
    candidate = maze.candidate
    assert candidate.wall_chance is not None
    chances = candidate.wall_chance[route.cells[:, 1], route.cells[:, 0]]
    if chances.max() > _WALL_LIKE:
        at = candidate.pixel(rounded(route.cells[chances.argmax()]))
        yield Doubt(
            "faint_wall",
            f"the route crosses what may be a wall at {show(at)}. If it is one, --block draws it",
            at,
        )
    if maze.reach < _LEAST_REACH:
        yield Doubt(
            "unclear_walls",
            f"the ends reach only {maze.reach:.0%} of the floor, so the walls may be misread. "
            "`mazeimg inspect` shows them, and --crop or --passable helps",
        )
