"""Places by name: a side, a corner, the centre, an exit, a colour, a typed symbol or a candidate's number."""

from __future__ import annotations

import math
import re

import numpy as np

from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.core.landmark import Landmark
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import nearest, rounded, show
from mazeimg.structure import ends, pairs
from mazeimg.structure.snapping import Ground, Placed, settle

_SIDES = ("left", "top", "right", "bottom")
_POSITIONS = {
    "top-left": (0, 0),
    "top-right": (1, 0),
    "bottom-left": (0, 1),
    "bottom-right": (1, 1),
    "center": (0.5, 0.5),
    "centre": (0.5, 0.5),
}
"""Where these lie, as shares of the maze's width and height."""
_CORNER, _MIDDLE = 0.25, 0.1
"""How far from a corner, and from the middle, a spot goes by that name, as a share of the maze."""
_LISTED = 6
_HELP = (
    "Give X,Y (column, row), a side (top), a corner (bottom-right), center, a marker's colour (red), "
    "or a candidate's number (@1)"
)


def is_exit(place: Place) -> bool:
    return isinstance(place, str) and place.lower() == "exit"


def _number(place: Place) -> int | None:
    match = re.fullmatch(r"@([0-9]{1,9})", place) if isinstance(place, str) else None
    return int(match[1]) if match else None


def has_numbers(options: Options) -> bool:
    return any(_number(place) is not None for place in options.places)


def with_pixels(options: Options, shown: Attempt) -> Options:
    """The options with each `@N` as the pixel of that candidate in `shown`."""
    if (board := shown.board) is None:
        raise shown.failure()
    landmarks = ends.numbered(board)

    def pixel(place: Place) -> Place:
        if (number := _number(place)) is None:
            return place
        if not 1 <= number <= len(landmarks):
            raise _unclear(board, str(place), f"there is no candidate {place}: {ends.what_there_is(board)}")
        return board.pixel(landmarks[number - 1].at)

    return options.with_places(pixel)


def find(ground: Ground, flag: str, place: Place) -> Placed:
    """The place on the floor that a pixel or a name stands for."""
    if not isinstance(place, str):
        return settle(ground, flag, place)
    board, name = ground.board, re.sub(r"[ _]", "-", place.lower())
    if board.symbols is not None:
        from mazeimg.core.typed import cells_of

        if cells := cells_of(board.symbols, place):
            return _symbol(ground, flag, place, cells)
    if name in _POSITIONS:
        return _position(ground, flag, name)
    if name in _SIDES:
        return _only(board, flag, place, _on_side(ground, name))
    if name == "exit":
        return _only(board, flag, name, board.landmarks_of("opening"))
    if board.symbols is not None:
        symbols = " ".join(map(repr, np.unique(board.symbols).tolist()[: 5 * _LISTED]))
        raise UsageError(f"{flag} {place!r} is not in the grid, whose symbols are {symbols}. {_HELP}")

    from mazeimg.structure import colours

    return _only(board, flag, place, colours.landmarks_of(ground, place, flag, _HELP))


def exits(board: Board, start: Placed) -> Placed:
    """The openings other than the one that the start is in. The search takes the nearest."""
    reach = pairs.same_place(board) if board.span > 1 or start.lane is not None else 0
    openings = [landmark for landmark in board.landmarks_of("opening") if start.at not in landmark.extent]
    others = [landmark for landmark in openings if math.dist(landmark.at, start.at) > reach]
    if not others:
        raise _unclear(
            board, "exit", f"--end exit fits no opening but the start: {ends.what_there_is(board)}"
        )
    cells = [at for landmark in others for at in (landmark.at, *landmark.extent) if at != start.at]
    return Placed(cells[0], others=tuple(cells[1:]))


def _unclear(board: Board, name: str, message: str) -> MazeError:
    return NeedsEndsError(message, (board.pixel(landmark.at) for landmark in ends.numbered(board)), name)


def _only(board: Board, flag: str, name: str, landmarks: list[Landmark]) -> Placed:
    """The one place that a name fits. A marker in an opening is one place with it."""
    if not landmarks:
        raise _unclear(board, name, f"{flag} {name} fits nothing: {ends.what_there_is(board)}")
    landmarks = sorted(
        [landmark for landmark in landmarks if not landmark.spare] or landmarks,
        key=lambda landmark: landmark.kind != "marker",
    )
    first, near = landmarks[0], pairs.same_place(board) if board.symbols is None else 0
    if any(
        landmark.kind == first.kind or math.dist(landmark.at, first.at) > near for landmark in landmarks[1:]
    ):
        if all(landmark in board.landmarks for landmark in landmarks[:_LISTED]):
            listed = ends.listing(board, landmarks)
        else:
            listed = ", ".join(show(board.pixel(landmark.at)) for landmark in landmarks[:_LISTED])
        raise _unclear(
            board, name, f"{flag} {name} fits {len(landmarks):,} places: {listed}. Give one of them"
        )
    return ends.at_landmark(first)


def _symbol(ground: Ground, flag: str, symbol: str, cells: list[Point]) -> Placed:
    """The cell that holds a symbol. For the end, the nearest of several."""
    pixels = [ground.board.pixel(at) for at in cells[:_LISTED]]
    if len(cells) > 1 and flag != "--end":
        listed = ", ".join(map(show, pixels)) + " and more" * (len(cells) > _LISTED)
        raise NeedsEndsError(
            f"{flag} {symbol!r} fits {len(cells):,} cells: {listed}. Give one as X,Y", pixels
        )
    open_cells = [at for at in cells if ground.mask[at[::-1]]]
    return (
        Placed(open_cells[0], others=tuple(open_cells[1:])) if open_cells else settle(ground, flag, pixels[0])
    )


def _within(ground: Ground) -> Mask:
    """The maze's own floor, even where the outside is open."""
    outside = ground.board.outside
    return ground.mask if outside is None else ground.mask > outside()


def _box(ground: Ground) -> tuple[Array, Array]:
    """The first element of the rectangle that holds the floor, and the rectangle's size."""
    floor = _within(ground)
    if not floor.any():
        raise UsageError("no pixel is open: choose the floor with --passable")
    columns, rows = (np.flatnonzero(floor.any(axis=axis)) for axis in (0, 1))
    first = np.array([columns[0], rows[0]])
    return first, np.maximum(np.array([columns[-1], rows[-1]]) - first, 1)


def _on_side(ground: Ground, side: str) -> list[Landmark]:
    """The openings on a side, or else the markers near it. In a corner, a spot is on both sides."""
    first, size = _box(ground)

    def is_there(landmark: Landmark) -> bool:
        gaps = np.concatenate([landmark.at - first, first + size - landmark.at])
        gap = gaps[_SIDES.index(side)]
        if landmark.kind == "opening":
            return landmark.side == side if landmark.side else bool(gap <= gaps.min() + ground.board.span / 4)
        return bool(gap <= _CORNER * size[_SIDES.index(side) % 2])

    there = [
        landmark
        for landmark in ground.board.landmarks
        if landmark.kind in ("opening", "marker") and is_there(landmark)
    ]
    return [landmark for landmark in there if landmark.kind == "opening"] or there


def _position(ground: Ground, flag: str, name: str) -> Placed:
    """The spot in a corner or in the middle, or else the floor that is nearest to it."""
    board, (first, size) = ground.board, _box(ground)
    target = first + size * _POSITIONS[name]
    reach = size * (_CORNER if "-" in name else _MIDDLE)
    landmarks = [
        landmark
        for landmark in board.landmarks
        if (abs(landmark.at - target) <= reach).all() and not landmark.spare
    ]
    if landmarks:
        closest = min(landmarks, key=lambda landmark: math.dist(landmark.at, target))
        rivals = [
            landmark
            for landmark in landmarks
            if math.dist(landmark.at, target) <= 2 * math.dist(closest.at, target)
        ]
        return _only(board, flag, name, rivals)
    at: Point | None = nearest(_roomy(ground), rounded(target)) or nearest(ground.mask, rounded(target))
    assert at is not None
    return Placed(at, note=f"{flag} {name} is the floor at {show(board.pixel(at))}")


def _roomy(ground: Ground) -> Array:
    """The floor without the nooks and specks of a drawing."""
    if ground.board.wall_chance is None:
        return _within(ground)

    from mazeimg.structure import passage

    return passage.main_floor(ground.board, _within(ground))
