"""What happens along a route, as marks on the overlay: jumps, changes of floor, keys taken, walls broken."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array

COLOURS = {"jump": (0, 140, 255), "floor": (170, 70, 255), "taken": (255, 200, 0), "broken": (235, 30, 30)}


class Event(NamedTuple):
    kind: str
    """One of `COLOURS`. A step off the edge counts as a jump."""
    points: Array
    """Its pixel, or the two that it joins."""
    is_linked: bool = False
    """Whether a dashed line is to join them, as it does a portal's."""


def along(maze: Maze, route: Route) -> list[Event]:
    """The events of a route, with those that are to lie on top last."""
    pixels, events = maze.board.map.to_pixels, []
    for at in route.gaps().tolist():
        assert route.steps is not None
        kind = "floor" if route.steps[at - 1, 2] else "jump"
        events.append(Event(kind, pixels(route.cells[at - 1 : at + 1]), not route.steps[at - 1].any()))
    for kind, indices in (("broken", route.broken), ("taken", route.taken)):
        events += [Event(kind, pixels(route.cells[at : at + 1])) for at in indices]
    return events


def radius(maze: Maze) -> float:
    """That of an event's disc, in pixels."""
    return 0.38 * max(maze.board.corridor, 1)


def disc(size: float) -> Array:
    """The offsets of the pixels within a radius."""
    reach = int(size)
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    return np.asarray(offsets[np.hypot(*offsets.T) <= size])


def dashes(ends: Array, size: float) -> Array:
    """The pixels of a dashed line between two, whose dashes are as long as `size`."""
    length = int(np.hypot(*(ends[1] - ends[0])))
    line = np.linspace(ends[0], ends[1], length + 1)[np.arange(length + 1) // size % 2 == 0]
    return np.asarray((line.round().astype(np.intp)[:, None] + disc(size / 8)).reshape(-1, 2))
