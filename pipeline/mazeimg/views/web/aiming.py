"""A finger is wider than a pixel: from where the user pointed to the end or the wall that was meant."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from mazeimg import structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options, Place, Stroke
from mazeimg.core.picture import Array, Point
from mazeimg.core.points import nearest, rounded
from mazeimg.structure import snapping

_NEIGHBOURS = np.array(list(itertools.product(range(-2, 3), repeat=2)))
"""Wherever a point is, the two walls nearest to it are among these elements."""
_CLEARLY = 0.6
"""A trail takes a wall that is nearer than this share of the way to the next. One past its post doesn't."""
_FROM_OUTSIDE = 2
"""A point beyond the outer wall may move so many times as far: it is on an arrow or a word."""
_SAMPLES_PER_CORRIDOR = 4
_DIRECTIONS = 16
_LONGEST_CROSSING = 3
"""In corridors. A tap in a wider space than this leaves a dot, and no wall across it."""


def settled(attempt: Attempt, point: Point) -> Point | None:
    """Where the library puts an end that is given as this pixel, or None if it refuses."""
    picture, board = attempt.picture, attempt.board
    assert picture is not None and board is not None
    ground = snapping.Ground(picture, board, structure.sealed(board, attempt.options))
    try:
        placed = snapping.settle(ground, "at", point)
    except UsageError:
        return None
    return placed.anchor or board.pixel(placed.at)


def floor_near(attempt: Attempt, point: Point, reach: float) -> Point:
    """The nearest floor within `reach` pixels of a point, or else that point."""
    board = attempt.board
    assert board is not None
    closest = nearest(structure.sealed(board, attempt.options), board.cell(point))
    near = closest and board.pixel(closest)
    return near if near and math.dist(near, point) <= reach else point


def nudged(attempt: Attempt, reach: float) -> Options:
    """The attempt's options, with the places that no reading takes moved onto floor within `reach` pixels.

    The given points are evidence for which reading is right. So none is moved while the other end is still
    to come, or while the solver can do with them as they are.
    """
    options, board = attempt.options, attempt.board
    is_half_given = (options.start is None) != (options.end is None)
    if is_half_given or board is None or not isinstance(attempt.error, UsageError):
        return options

    def moved(place: Place) -> Place:
        if isinstance(place, str) or settled(attempt, place) is not None:
            return place
        is_outside = board.outside is not None and board.outside()[board.cell(place)[::-1]]
        return floor_near(attempt, place, reach * (_FROM_OUTSIDE if is_outside else 1))

    return options.with_places(moved)


def brushed(attempt: Attempt, kind: str, trail: Sequence[Point], reach: float) -> list[Stroke]:
    """The attempt's strokes after a brush has followed a trail. A trail of one point is a tap."""
    strokes, board, is_tap = list(attempt.options.strokes), attempt.board, len(set(trail)) == 1
    if board is not None and board.is_lattice and board.rooms is not None:
        cells = _walls_along(board, trail)
    elif board is not None and is_tap and board.span == 1:
        cells = [_cell_at(board, kind, trail[0], reach)]
    elif board is not None and is_tap:
        return [*strokes, Stroke(kind, *_crossing(board, kind, trail[0], reach))]
    else:
        legs = itertools.pairwise([trail[0], trail[0]] if is_tap else trail)
        return [*strokes, *(Stroke(kind, *leg) for leg in legs)]
    for cell in cells:
        flip, back = ("block", "clear") if board.floor[cell[::-1]] else ("clear", "block")
        if (earlier := _stroke(board, back, cell)) in strokes and (is_tap or flip == kind):
            strokes.remove(earlier)
        elif is_tap or flip == kind:
            strokes.append(_stroke(board, flip, cell))
    return strokes


def _walls_along(board: Board, trail: Sequence[Point]) -> list[Point]:
    """The places for a wall between two rooms that a trail follows or crosses, or else the nearest one."""
    legs = (
        np.linspace(a, b, 2 + int(_SAMPLES_PER_CORRIDOR * math.dist(a, b) / board.corridor))
        for a, b in itertools.pairwise([trail[0], *trail])
    )
    points = np.vstack(list(legs))
    cells = (board.map.to_cells(points)[:, None] + _NEIGHBOURS).clip(0, _last_cell(board))
    distances = np.linalg.norm(
        board.map.to_pixels(cells.reshape(-1, 2)).reshape(cells.shape) - points[:, None], axis=2
    )
    distances[(cells - board.rooms).sum(axis=2) % 2 == 0] = np.inf  # Rooms and posts.
    closest, first = cells[np.arange(len(cells)), distances.argmin(axis=1)], distances.min(axis=1)
    second = np.where((cells == closest[:, None]).all(axis=2), np.inf, distances).min(axis=1)
    taken = (first < _CLEARLY * second) | (np.arange(len(first)) == first.argmin())
    return list(dict.fromkeys(map(rounded, closest[taken])))


def _last_cell(board: Board) -> Array:
    return np.subtract(board.floor.shape[::-1], 1)


def _stroke(board: Board, kind: str, cell: Point) -> Stroke:
    """The stroke that changes one element: a wall from post to post, a door from room to room, or a dot."""
    step = np.zeros(2, int)
    if board.is_lattice and board.rooms is not None:
        step = (np.subtract(cell, board.rooms) + (kind == "block")) % 2
    start, end = (board.pixel(rounded((cell + side * step).clip(0, _last_cell(board)))) for side in (-1, 1))
    return Stroke(kind, start, end)


def _cell_at(board: Board, kind: str, point: Point, reach: float) -> Point:
    """The element under a point. For the eraser, a wall within `reach` pixels of it comes first."""
    cell = board.cell(point)
    wall = nearest(~board.floor, cell) if kind == "clear" else None
    return wall if wall and math.dist(board.pixel(wall), point) <= reach + board.corridor / 2 else cell


def _crossing(board: Board, kind: str, point: Point, reach: float) -> tuple[Point, Point]:
    """The shortest line across the corridor at a point, or for the eraser across the wall beside it."""
    cell = _cell_at(board, kind, point, reach)
    angles = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
    steps = np.arange(math.ceil(_LONGEST_CROSSING * board.span) + 1)[:, None]
    rays = np.rint(cell + steps * np.column_stack([np.cos(angles), np.sin(angles)])[:, None]).astype(int)
    rays = rays.clip(0, _last_cell(board))
    beyond = board.floor[rays[..., 1], rays[..., 0]] == (kind == "clear")
    lengths = np.where(beyond.any(axis=1), beyond.argmax(axis=1), np.inf).reshape(2, -1)
    if np.isinf(lengths[:, best := int(lengths.sum(axis=0).argmin())]).any():
        return point, point
    start, end = (rays[ray, beyond[ray].argmax()] for ray in (best, best + _DIRECTIONS // 2))
    return board.pixel(rounded(start)), board.pixel(rounded(end))
