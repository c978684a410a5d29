"""`--cell room`: going from room to room in a maze whose rooms and walls take turns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.maze import Maze
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import rounded, show
from mazeimg.structure.snapping import Placed

_MOST_OPEN_POSTS = 0.5
"""The corners between rooms are wall, but a drawing may leave out those that no wall touches."""
_LEAST_OPEN_ROOMS = 0.5
"""A maze in an outline fills only part of its rectangle."""


def between_rooms(maze: Maze, places: Sequence[Placed], outside_is_open: bool) -> Maze:
    """The maze with its ends in rooms, and with no way but through the doors between them."""
    left, top = (at % 2 for at in maze.board.rooms or _first_room(maze.mask))
    is_room = np.zeros_like(maze.mask)
    is_room[top::2, left::2] = maze.mask[top::2, left::2]
    if maze.board.outside is not None and not outside_is_open:
        is_room &= ~maze.board.outside()
    mask = is_room.copy()
    mask[:, 1:-1] |= maze.mask[:, 1:-1] & is_room[:, :-2] & is_room[:, 2:]
    mask[1:-1] |= maze.mask[1:-1] & is_room[:-2] & is_room[2:]

    def room_of(at: Point) -> Point:
        """An opening stands for the room behind it."""
        for x, y in (at, (at[0] + 1, at[1]), (at[0] - 1, at[1]), (at[0], at[1] + 1), (at[0], at[1] - 1)):
            if min(x, y) >= 0 and is_room[y : y + 1, x : x + 1].any():
                return x, y
        raise UsageError(f"{show(maze.board.pixel(at))} is in no room. Leave out --cell room")

    start, *via, end = (room_of(each.at if each.lane is None else rounded(each.lane[-1])) for each in places)
    notes = [
        f"{show(place.anchor)} is in no room, and stands for the one at {show(maze.board.pixel(room))}"
        for place, room in zip(places, (start, *via, end), strict=True)
        if place.anchor is not None and place.at != room
    ]
    return replace(
        maze,
        mask=mask,
        start=start,
        end=end,
        notes=(*maze.notes, *notes),
        other_ends=tuple(map(room_of, maze.other_ends)),
        via=tuple(via),
        costs=None if maze.costs is None else np.where(is_room, maze.costs, 0),
        in_rooms=True,
    )


def _first_room(mask: Mask) -> Point:
    """Of the four ways to pair rows and columns, the one whose rooms are most open and whose posts least."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    part = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    sums = np.array([[part[y::2, x::2].sum() for x in (0, 1)] for y in (0, 1)])
    sizes = np.array([[part[y::2, x::2].size for x in (0, 1)] for y in (0, 1)])
    y, x = divmod(int((sums - sums[::-1, ::-1]).argmax()), 2)
    if sums[y, x] < _LEAST_OPEN_ROOMS * sizes[y, x] or sums[1 - y, 1 - x] > _MOST_OPEN_POSTS * sums[y, x]:
        raise UsageError(
            "--cell room needs lines of wall between rooms, and this maze's walls are whole cells. "
            "--cell auto goes by those"
        )
    return int(columns[0]) + x, int(rows[0]) + y
