"""Places by name: a side, a corner, the centre, an exit, a colour, a typed symbol or a candidate's number."""

from __future__ import annotations

import math
import re

import numpy as np

from mazeimg.core.candidate import Candidate, Spot
from mazeimg.core.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.core.maze import Attempt
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import nearest, rounded, show
from mazeimg.locating import ends
from mazeimg.locating.snapping import Ground, Placed, settle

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
    if (candidate := shown.candidate) is None:
        raise shown.failure()
    spots = ends.numbered(candidate)

    def pixel(place: Place) -> Place:
        if (number := _number(place)) is None:
            return place
        if not 1 <= number <= len(spots):
            raise _unclear(
                candidate, str(place), f"there is no candidate {place}: {ends.what_there_is(candidate)}"
            )
        return candidate.pixel(spots[number - 1].at)

    return options.with_places(pixel)


def find(ground: Ground, flag: str, place: Place) -> Placed:
    """The place on the floor that a pixel or a name stands for."""
    if not isinstance(place, str):
        return settle(ground, flag, place)
    candidate, name = ground.candidate, re.sub(r"[ _]", "-", place.lower())
    if candidate.symbols is not None and (candidate.symbols == place).any():
        return _symbol(ground, flag, place)
    if name in _POSITIONS:
        return _position(ground, flag, name)
    if name in _SIDES:
        return _only(candidate, flag, place, _on_side(ground, name))
    if name == "exit":
        return _only(candidate, flag, name, [spot for spot in candidate.spots if spot.kind == "opening"])
    if candidate.symbols is not None:
        symbols = " ".join(map(repr, np.unique(candidate.symbols).tolist()[: 5 * _LISTED]))
        raise UsageError(f"{flag} {place!r} is not in the grid, whose symbols are {symbols}. {_HELP}")

    from mazeimg.locating import colours

    return _only(candidate, flag, place, colours.spots_of(ground, place, flag, _HELP))


def exits(candidate: Candidate, start: Placed) -> Placed:
    """The openings other than the one that the start is in. The search takes the nearest."""
    reach = ends.same_place(candidate) if candidate.span > 1 or start.lane is not None else 0
    openings = [spot for spot in candidate.spots if spot.kind == "opening" and start.at not in spot.extent]
    others = [spot for spot in openings if math.dist(spot.at, start.at) > reach]
    if not others:
        raise _unclear(
            candidate, "exit", f"--end exit fits no opening but the start: {ends.what_there_is(candidate)}"
        )
    cells = [at for spot in others for at in (spot.at, *spot.extent) if at != start.at]
    return Placed(cells[0], others=tuple(cells[1:]))


def _unclear(candidate: Candidate, name: str, message: str) -> MazeError:
    return NeedsEndsError(message, (candidate.pixel(spot.at) for spot in ends.numbered(candidate)), name)


def _only(candidate: Candidate, flag: str, name: str, spots: list[Spot]) -> Placed:
    """The one place that a name fits. A marker in an opening is one place with it."""
    if not spots:
        raise _unclear(candidate, name, f"{flag} {name} fits nothing: {ends.what_there_is(candidate)}")
    spots = sorted(
        [spot for spot in spots if not spot.spare] or spots, key=lambda spot: spot.kind != "marker"
    )
    first, near = spots[0], ends.same_place(candidate)
    if any(spot.kind == first.kind or math.dist(spot.at, first.at) > near for spot in spots[1:]):
        if all(spot in candidate.spots for spot in spots[:_LISTED]):
            listed = ends.listing(candidate, spots)
        else:
            listed = ", ".join(show(candidate.pixel(spot.at)) for spot in spots[:_LISTED])
        raise _unclear(
            candidate, name, f"{flag} {name} fits {len(spots):,} places: {listed}. Give one of them"
        )
    return ends.at_spot(first)


def _symbol(ground: Ground, flag: str, symbol: str) -> Placed:
    """The cell that holds a symbol. For the end, the nearest of several."""
    cells = [rounded(at) for at in np.argwhere(ground.candidate.symbols == symbol)[:, ::-1]]
    pixels = [ground.candidate.pixel(at) for at in cells[:_LISTED]]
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
    outside = ground.candidate.outside
    return ground.mask if outside is None else ground.mask > outside()


def _box(ground: Ground) -> tuple[Array, Array]:
    """The first element of the rectangle that holds the floor, and the rectangle's size."""
    floor = _within(ground)
    if not floor.any():
        raise UsageError("no pixel is open: choose the floor with --passable")
    columns, rows = (np.flatnonzero(floor.any(axis=axis)) for axis in (0, 1))
    first = np.array([columns[0], rows[0]])
    return first, np.maximum(np.array([columns[-1], rows[-1]]) - first, 1)


def _on_side(ground: Ground, side: str) -> list[Spot]:
    """The openings on a side, or else the markers near it. In a corner, a spot is on both sides."""
    first, size = _box(ground)

    def is_there(spot: Spot) -> bool:
        gaps = np.concatenate([spot.at - first, first + size - spot.at])
        gap = gaps[_SIDES.index(side)]
        if spot.kind == "opening":
            return spot.side == side if spot.side else bool(gap <= gaps.min() + ground.candidate.span / 4)
        return bool(gap <= _CORNER * size[_SIDES.index(side) % 2])

    there = [spot for spot in ground.candidate.spots if spot.kind != "centre" and is_there(spot)]
    return [spot for spot in there if spot.kind == "opening"] or there


def _position(ground: Ground, flag: str, name: str) -> Placed:
    """The spot in a corner or in the middle, or else the floor that is nearest to it."""
    candidate, (first, size) = ground.candidate, _box(ground)
    target = first + size * _POSITIONS[name]
    reach = size * (_CORNER if "-" in name else _MIDDLE)
    spots = [spot for spot in candidate.spots if (abs(spot.at - target) <= reach).all() and not spot.spare]
    if spots:
        closest = min(spots, key=lambda spot: math.dist(spot.at, target))
        rivals = [spot for spot in spots if math.dist(spot.at, target) <= 2 * math.dist(closest.at, target)]
        return _only(candidate, flag, name, rivals)
    at: Point | None = nearest(_roomy(ground), rounded(target)) or nearest(ground.mask, rounded(target))
    assert at is not None
    return Placed(at, note=f"{flag} {name} is the floor at {show(candidate.pixel(at))}")


def _roomy(ground: Ground) -> Array:
    """The floor without the nooks and specks of a drawing."""
    if ground.candidate.wall_chance is None:
        return _within(ground)

    from mazeimg.locating import passage

    return passage.main_floor(ground.candidate, _within(ground))
