"""Read: a picture becomes candidates, each one way to see it as a maze.

A reader is a module with `fits(picture, options)`, which says whether the picture is its kind, and
`offer(picture, options)`, which yields candidates, cheapest first. To add one, list it in `_READERS`.
"""

from __future__ import annotations

import copy
import importlib
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mazeimg import structure
from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options, Place
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Picture
from mazeimg.core.points import show

Kept = dict[Any, Iterator[Board]]
"""The candidates of one picture from earlier attempts, which other ends and corrections don't change."""

_READERS = ("typed", "given", "exact", "drawing")
"""In the order of asking. Each is imported only once those before it have not settled the matter."""
_DEAR = "drawing"
"""The reader whose candidates are worth keeping. It never looks at the ends."""


def offer(picture: Picture, options: Options, kept: Kept | None = None) -> Iterator[Board]:
    """The candidates of each reader that the picture fits, computed as they are asked for."""
    part, origin = _cropped(picture, options)
    moved = _for_the_part(picture, options, part, origin)
    for name in _READERS:
        if name == "typed" and not (picture.typed or options.walls):
            continue  # Asking it would import it, which costs a tenth of a small solve.
        reader = importlib.import_module(f"{__name__}.{name}")
        if not reader.fits(part, moved):
            continue
        candidates = reader.offer(part, moved)
        if name == "typed":
            candidates = (structure.board_of(reading, moved) for reading in candidates)
        if kept is not None and name == _DEAR:
            key = options.crop, options.cell
            candidates = copy.copy(kept.setdefault(key, itertools.tee(candidates, 1)[0]))
        for board in candidates:
            yield _shifted(board, origin) if any(origin) else board


def _cropped(picture: Picture, options: Options) -> tuple[Picture, tuple[int, int]]:
    """The part of the picture to read, and its top left pixel."""
    if options.crop is None:
        return picture, (0, 0)
    (left, top, right, bottom), (width, height) = options.crop, picture.size
    if left >= width or top >= height:
        raise UsageError(
            f"--crop {show(options.crop)} is outside the {width}x{height} picture, "
            f"whose last pixel is {width - 1},{height - 1}"
        )
    return picture.cropped(slice(top, min(bottom + 1, height)), slice(left, min(right + 1, width))), (
        left,
        top,
    )


def _for_the_part(picture: Picture, options: Options, part: Picture, origin: tuple[int, int]) -> Options:
    """The options in the coordinates of the part. A point on a rubbed-out wall is no evidence."""

    def moved(place: Place) -> Place | None:
        if isinstance(place, str):
            return place
        is_cleared = any(stroke.kind == "clear" and stroke.is_near(place) for stroke in options.strokes)
        return None if is_cleared else (place[0] - origin[0], place[1] - origin[1])

    within = options.with_places(moved)
    if options.crop is None or isinstance(options.passable, str | int) or callable(options.passable):
        return within
    mask = given_floor(picture, options.passable).mask[origin[1] :, origin[0] :]
    return replace(within, passable=mask[: part.size[1], : part.size[0]])


def _shifted(board: Board, origin: tuple[int, int]) -> Board:
    doubts = (
        doubt._replace(at=doubt.at and (doubt.at[0] + origin[0], doubt.at[1] + origin[1]))
        for doubt in board.doubts
    )
    return replace(board, map=board.map.moved_to(origin), doubts=tuple(doubts))
