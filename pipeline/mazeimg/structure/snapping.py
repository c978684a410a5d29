"""From a pixel that the user gave to a place on the floor. It may move a little, but never across a wall."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MisplacedError, UsageError
from mazeimg.core.mapping import Edges
from mazeimg.core.picture import Array, Mask, Picture, Point, describe_colour
from mazeimg.core.points import around, nearest, points_in, rounded, show, straight

_LEAST_CORRIDOR = 3
"""In narrower corridors every pixel is meant as it is given."""
_FROM_A_CELL = 0.5
"""How far a point on an exact wall may be from the floor, in corridors: beyond that, the wall was meant."""
_LONGEST_LANE = 3.5
"""How far outside an opening a point may lie, in corridors. That takes in an arrow or a word."""
_POINTING = 2.5
"""How far an arrow may be from the floor that it points at, in corridors."""
_ELBOW_ROOM = 0.2
"""In a drawing a point moves to floor that is this far from the walls, in corridors, and not into a crack."""
_TRIED = 200
"""Of the floor near a point, so many places are tried at most, spread evenly."""


class Placed(NamedTuple):
    """An end, or a place on the way, as an element of the floor."""

    at: Point
    anchor: Point | None = None
    """The given pixel, where the path can begin on it."""
    others: tuple[Point, ...] = ()
    """Elements that do as well as `at`."""
    lane: Array | None = None
    """The elements from a point outside the maze to the opening beside it."""
    note: str = ""
    doubt: Doubt | None = None


@dataclass(frozen=True, eq=False)
class Ground:
    """What places are looked for on."""

    picture: Picture
    board: Board
    mask: Mask
    """The floor that may be walked."""

    def with_lanes(self, places: Iterable[Placed]) -> Mask:
        lanes = [place.lane for place in places if place.lane is not None]
        if not lanes:
            return self.mask
        mask, (xs, ys) = self.mask.copy(), np.vstack(lanes).T
        mask[ys, xs] = True
        return mask


def settle(ground: Ground, flag: str, point: Point) -> Placed:
    """The place for a given pixel. Raises a UsageError where it has none."""
    board = ground.board
    if board.map.covers(point):
        cell = board.cell(point)
        if ground.mask[cell[::-1]]:
            return Placed(cell, point)
        if not board.as_given and board.corridor >= _LEAST_CORRIDOR:
            if (lane := _lane(ground, cell)) is not None:
                return Placed(cell, point, lane=lane)
            if (at := _floor_beside(ground, point)) is not None:
                moved = f"{flag} {show(point)} moved to the nearest floor, at {show(board.pixel(at))}"
                return Placed(at, note=moved)
            if (at := _pointed_at(ground, cell)) is not None:
                meant = board.pixel(at)
                message = (
                    f"{flag} {show(point)} is on a mark outside a wall that has no opening, so took the "
                    f"floor that it points at. If that is meant, give {flag} {show(meant)}"
                )
                return Placed(at, doubt=Doubt("ends", message, meant))
    raise _misplaced(ground, flag, point)


def _lane(ground: Ground, cell: Point) -> Array | None:
    """The straight way from a point outside the maze to an opening close by, if no wall is in it."""
    board = ground.board
    gates = [landmark.at for landmark in board.landmarks if landmark.kind != "centre"]
    passable = board.floor
    if board.estimated and board.outside is not None:  # Ink out there is an arrow, and no wall.
        passable = passable | board.outside()
    for gate in sorted(gates, key=lambda gate: math.dist(gate, cell)):
        if math.dist(board.pixel(gate), board.pixel(cell)) > _LONGEST_LANE * board.corridor:
            break
        for corner in (cell, (gate[0], cell[1]), (cell[0], gate[1])):
            lane = np.vstack([straight(cell, corner), straight(corner, gate)])
            if passable[lane[:, 1], lane[:, 0]].all():
                return lane
    return None


def _pointed_at(ground: Ground, cell: Point) -> Point | None:
    """Where a drawn maze is closed all round, the floor that an arrow or a word outside it stands for."""
    board = ground.board
    if board.wall_chance is None or board.outside is None:
        return None
    from mazeimg.core.masks import clearance

    on_the_mark = around(cell, _ELBOW_ROOM * board.span)
    is_on_a_mark = board.outside()[on_the_mark].all() and not board.floor[on_the_mark].all()
    if not is_on_a_mark or any(landmark.kind == "opening" for landmark in board.landmarks):
        return None
    at = nearest(clearance(ground.mask) >= _ELBOW_ROOM * board.span, cell)
    return at if at and math.dist(at, cell) <= _POINTING * board.span else None


def _floor_beside(ground: Ground, point: Point) -> Point | None:
    """The nearest floor within a corridor's width that is in sight, but for the wall that the point is on."""
    board, cell = ground.board, ground.board.cell(point)
    window = around(cell, 2 * board.span)
    usable, limit = ground.mask[window], board.corridor
    if board.span > 1:
        from mazeimg.core.masks import clearance

        usable = clearance(usable) >= _ELBOW_ROOM * board.span
    cells = points_in(usable, window)
    if board.span > 1 or board.is_pixels:
        distances = np.hypot(*(board.map.to_pixels(cells) - point).T)
    else:
        distances, limit = _to_edges(board, cells, point), _FROM_A_CELL * board.corridor + 0.5
    order = np.argsort(distances, kind="stable")[: np.count_nonzero(distances < limit)]
    for target in cells[order[:: len(order) // _TRIED + 1]]:
        xs, ys = straight(cell, rounded(target)).T
        if (np.diff(board.floor[ys, xs].view(np.int8)) >= 0).all():  # It never goes from floor to wall.
            return rounded(target)
    return None


def _to_edges(board: Board, cells: Array, point: Point) -> Array:
    """From a pixel to the closest pixel of each cell."""
    if not isinstance(board.map, Edges):
        return np.asarray(np.hypot(*(board.map.to_pixels(cells) - point).T) - board.corridor / 2)
    gaps = (
        np.maximum(np.maximum(edges[places] - at, at + 1 - edges[places + 1]), 0)
        for edges, places, at in zip(board.map, cells.T, np.subtract(point, board.map.origin), strict=True)
    )
    return np.asarray(np.hypot(*gaps))


def _misplaced(ground: Ground, flag: str, point: Point) -> UsageError:
    picture, board = ground.picture, ground.board
    width, height = picture.size
    cell = board.cell(point)
    closest = nearest(ground.mask, cell)
    advice = [
        f"The nearest open pixel is {show(board.pixel(closest))}."
        if closest
        else "No pixel is open: choose the floor with --passable."
    ]
    swapped = point[1], point[0]
    if board.map.covers(swapped) and ground.mask[board.cell(swapped)[::-1]]:
        advice.append(f"Points are X,Y (column, row): did you mean {show(swapped)}?")
    if min(point) < 0:
        problem = "is negative: points count from 0,0 at the top left"
    elif point[0] >= width or point[1] >= height:
        problem = f"is outside the {width}x{height} picture, whose last pixel is {width - 1},{height - 1}"
    elif not board.map.covers(point):
        problem = "is outside the part that --crop keeps. Points count from the whole picture's top left"
    elif board.floor[cell[::-1]] or (board.outside is not None and board.outside()[cell[::-1]]):
        problem = "is outside the maze's outer wall"
        advice.append("--allow-outside opens the outside")
    elif board.estimated:
        problem = "is on what was read as a wall"
        advice.append(f"If it is none, --clear {show(point * 2)} rubs it out")
    else:
        colour = "" if picture.typed else f"colour {describe_colour(picture.rgba(np.array([point]))[0])}; "
        problem = f"is on a wall ({colour}the floor is {board.rule!r})"
    message = " ".join([f"{flag} {show(point)} {problem}.", *advice])
    worth_a_picture = board.map.covers(point) and board.corridor >= _LEAST_CORRIDOR
    return MisplacedError(message, point) if worth_a_picture else UsageError(message)
