"""The outer wall of an exact floor, and the openings in it.

An upright rectangle is found by `border`, with NumPy alone and at once. Any other shape is `outline`'s, as
in a drawing, and is then checked: obstacles in a field have an outline too.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeimg.core import border, texture
from mazeimg.core.board import WIDE
from mazeimg.core.landmark import Landmark
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around, rounded

_AT_AN_OPENING = 3.5
"""An end so many corridors outside an opening belongs to it. That takes in an arrow or a word."""
_BESIDE = 2
"""An end in a maze, or at its opening, has a wall within so many corridors."""
_LEAST_SIDE = 6
"""A maze among other things is at least so many corridors across."""
_MARGIN, _OPEN_MARGIN = 3, 0.8
"""A margin shows as this share of floor in the picture's outermost lines. A round maze may touch them."""
_MAIN_FLOOR, _NOOK = 0.05, 12
"""A piece of floor with less than this share of the largest, or so few elements, is a nook."""
_MOST_OPENINGS, _MOST_GAPS = 8, 0.18
"""A maze has at most so many openings, with this share of its outer wall. Obstacles leave more open."""
_MOST_PIECES = 2
"""Of the floor of a maze that is blocked. Walls, seen as a floor, have a piece for each opening."""
_LEAST_FLOOR_SHARE = 0.3
"""Of all that the outer wall holds. A clump of obstacles is mostly solid."""
_LEAST_SPREAD = 0.65
"""A maze's floor reaches all over it: this is the least area of its box, against the outer wall's."""
_SMALLEST_RECTANGLE, _SMALLEST_SHAPE = (7, 15), (12, 40)
"""The least floor of a maze, in squares a corridor wide and in elements. A rectangle may have 3x3 rooms."""
_MOST_SQUARES = 0.1
"""Among the elements of one-pixel corridors, the share that may be 2x2 blocks."""


class OuterWall(NamedTuple):
    openings: list[Landmark]
    outside: Callable[[], Mask] | None
    """Computes what lies beyond it. None where it runs along the floor's edge."""

    def letting_in(self, ends: Sequence[Point], corridor: int = 1) -> Mask | None:
        """The outside, but for the way to its opening from each end out there. None if one has no opening."""
        assert self.outside is not None
        outside = self.outside().copy()
        gates = [at for opening in self.openings for at in (opening.at, *opening.extent)]
        for end in [at for at in ends if outside[at[::-1]]]:
            gate = min(gates, key=partial(math.dist, end), default=None)
            if gate is None or math.dist(gate, end) > _AT_AN_OPENING * corridor + 0.5:
                return None
            (left, right), (top, bottom) = (sorted(pair) for pair in zip(end, gate, strict=True))
            room = corridor // 2  # To pass an arrow.
            outside[max(top - room, 0) : bottom + room + 1, max(left - room, 0) : right + room + 1] = False
        return outside


def of_rectangle(floor: Mask, rectangle: border.Border) -> OuterWall:
    """The outer wall along a rectangle."""
    has_margin = floor[rectangle.box].size < floor.size
    return OuterWall(rectangle.openings, partial(rectangle.outside, floor.shape) if has_margin else None)


def find(floor: Mask, corridor: int = 1, ends: Sequence[Point] = ()) -> OuterWall | None:
    """The outer wall of the maze, or of the one at `ends` on a page. None for obstacles in a field.

    A frame round the maze is part of the outside.
    """
    rectangle = border.around_walls(floor)
    is_wall = border.encloses(floor, rectangle)
    if corridor > 1:
        inner = floor[rectangle.box]
        area = texture.floor_share(texture.sample(inner)) * inner.size
        is_wall &= rectangle.open_share <= _MOST_GAPS and _is_large(area, corridor, _SMALLEST_RECTANGLE)
    if is_wall and len(rectangle.runs):
        return of_rectangle(floor, rectangle)
    page = border.within_frame(floor, rectangle.box) if corridor > 1 or ends else None
    shaped = page and of_any_shape(floor, corridor, page)
    if not shaped and not is_wall and _has_margin(floor) and (corridor > 1 or texture.is_mostly_thin(floor)):
        shaped = of_any_shape(floor, corridor)
    if not shaped and corridor >= WIDE and (beside := _walls_beside(floor, corridor, ends)):
        shaped = of_any_shape(floor, texture.corridor_width(floor[beside]), beside)
    return shaped or (of_rectangle(floor, rectangle) if is_wall else None)


def of_any_shape(floor: Mask, corridor: int, box: border.Window = np.s_[:, :]) -> OuterWall | None:
    """The outline of the walls in `box`, if they close round a maze's floor but for a few openings."""
    from mazeimg.core.masks import Components, labels_of
    from mazeimg.structure import outline

    walls = np.pad(~floor[box], 1)  # So that the picture's edge never stands in for a wall.
    if not walls.any() or min(walls.shape) < _LEAST_SIDE * corridor / 2:
        return None
    inside = np.zeros_like(floor)
    inside[box] = outline.find(walls, np.ones_like(walls), corridor).inside[1:-1, 1:-1]
    labels = labels_of(floor & inside)
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    is_main = areas >= max(_MAIN_FLOOR * areas.max(), _NOOK)
    if not _is_large(areas.max(), corridor, _SMALLEST_SHAPE) or is_main.sum() > _MOST_PIECES:
        return None
    main, area = is_main.take(labels), areas[is_main].sum()
    rim = border.beside(~inside, beyond=True) & inside
    gaps = Components.of(main & rim)
    if (
        not 1 <= gaps.count - 1 <= _MOST_OPENINGS
        or gaps.areas.sum() > _MOST_GAPS * np.count_nonzero(rim)
        or area < _LEAST_FLOOR_SHARE * np.count_nonzero(inside)
        or main[border.box_of_walls(~main)].size < _LEAST_SPREAD * inside[border.box_of_walls(~inside)].size
        or (corridor == 1 and texture.flaws(main).squares > _MOST_SQUARES * area)
    ):
        return None
    places = (np.argwhere(gaps.labels == label)[:, ::-1] for label in range(1, gaps.count))
    return OuterWall([_opening(each) for each in places], (~inside).view)


def _is_large(area: float, corridor: int, least: tuple[int, int]) -> bool:
    return area >= max(least[0] * corridor**2, least[1])


def _has_margin(floor: Mask) -> bool:
    if min(floor.shape) < 2 * _LEAST_SIDE:
        return False
    insets = (floor[k : len(floor) - k, k : -k or None] for k in range(_MARGIN))
    return bool(np.concatenate([border.rim_values(part) for part in insets]).mean() >= _OPEN_MARGIN)


def _walls_beside(floor: Mask, corridor: int, ends: Sequence[Point]) -> border.Window | None:
    """The box of the long walls at the ends, unless it reaches the picture's edge."""
    if not ends:
        return None
    from mazeimg.core.masks import Components

    walls = Components.of(~floor)
    near = np.unique(np.concatenate([walls.labels[around(end, _BESIDE * corridor)].ravel() for end in ends]))
    boxes = walls.boxes[near[walls.sizes[near] >= _LEAST_SIDE * corridor]]
    if not len(boxes):
        return None
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    is_cut = min(left, top) == 0 or right == floor.shape[1] or bottom == floor.shape[0]
    return None if is_cut else (slice(int(top), int(bottom)), slice(int(left), int(right)))


def _opening(places: Array) -> Landmark:
    middle = rounded(places[(len(places) - 1) // 2])
    return Landmark(middle, "opening", extent=tuple(at for at in map(rounded, places) if at != middle))
