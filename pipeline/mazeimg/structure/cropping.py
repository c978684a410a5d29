"""`--crop`: the part of a picture that is read, and the way back to the whole."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import Board, Box
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options, Place
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Array, Picture, Point
from mazeimg.core.points import show

_PANEL, _SMALLEST = 0.25, 48
"""A maze among others has this share of the largest one's elements, and more than this many: 3x3 rooms."""


class Part(NamedTuple):
    picture: Picture
    options: Options
    """In the part's own coordinates."""
    origin: Point

    @classmethod
    def of(cls, picture: Picture, options: Options) -> Part:
        """The part to read, which is all of the picture without a crop."""
        width, height = picture.size
        left, top, right, bottom = options.crop or (0, 0, width, height)
        if left >= width or top >= height:
            raise UsageError(
                f"--crop {show(options.crop or ())} is outside the {width}x{height} picture, "
                f"whose last pixel is {width - 1},{height - 1}"
            )

        def moved(place: Place) -> Place | None:
            """A point on a wall that was rubbed out is no evidence of what is floor."""
            if isinstance(place, str):
                return place
            is_cleared = any(stroke.kind == "clear" and stroke.is_near(place) for stroke in options.strokes)
            return None if is_cleared else (place[0] - left, place[1] - top)

        within = options.with_places(moved)
        if options.crop is None:
            return cls(picture, within, (0, 0))
        box = slice(top, min(bottom + 1, height)), slice(left, min(right + 1, width))
        if not isinstance(options.passable, str | int) and not callable(options.passable):
            within = replace(within, passable=given_floor(picture, options.passable).mask[box])
        return cls(picture.cropped(*box), within, (left, top))

    def in_the_whole(self, board: Board) -> Board:
        """A board of this part, with its pixels counted in the whole picture."""
        left, top = self.origin
        if not left and not top:
            return board
        doubts = (
            doubt._replace(at=doubt.at and (doubt.at[0] + left, doubt.at[1] + top)) for doubt in board.doubts
        )
        mazes = ((x0 + left, y0 + top, x1 + left, y1 + top) for x0, y0, x1, y1 in board.mazes)
        moved = board.map.moved_to((board.map.origin[0] + left, board.map.origin[1] + top))
        return replace(board, map=moved, doubts=tuple(doubts), mazes=tuple(mazes))


def panels(board: Board) -> list[Box]:
    """The large parts of an exact board that strips of bare floor set apart, in the order of reading."""
    parts = [
        (columns, rows)
        for rows in _strips(board.floor.all(axis=1))
        for columns in _strips(board.floor[rows].all(axis=0))
    ]
    areas = [board.floor[rows, columns].size for columns, rows in parts]
    corners = np.array(
        [[(across.start, down.start), (across.stop - 1, down.stop - 1)] for across, down in parts]
    )
    large = [
        each for each, area in zip(corners, areas, strict=True) if area > max(_PANEL * max(areas), _SMALLEST)
    ]
    last = np.subtract(board.floor.shape[::-1], 1)
    widened = (
        board.map.to_pixels(np.add(each, [[-1], [1]]).clip(0, last)).ravel().tolist() for each in large
    )
    return [(left, top, right, bottom) for left, top, right, bottom in widened]


def _strips(is_bare: Array | np.bool_) -> list[slice]:
    """The runs of lines that hold a wall."""
    edges = np.flatnonzero(np.diff(~is_bare, prepend=False, append=False)).reshape(-1, 2)
    return [slice(first, after) for first, after in edges.tolist()]
