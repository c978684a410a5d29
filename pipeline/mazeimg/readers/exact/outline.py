"""The outer wall of a maze that is no upright rectangle, or has a caption beside it.

The outside is where a square, too large for any corridor, can slide from beyond the picture.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.landmark import Landmark
from mazeimg.core.picture import Array, Mask
from mazeimg.core.points import rounded
from mazeimg.structure import border, texture

_SQUARE = 3
"""The sliding square's side in corridors. An opening in a round maze may be two wide."""
_LEAST_SIDE = 12
"""In fewer elements, a margin leaves no room for a maze."""
MARGIN, _OPEN_RIM = 3, 0.8
"""A margin shows as this share of floor in the picture's outermost lines. A round maze may touch them."""
_MAIN_WALL = 0.25
"""A piece of wall whose box is smaller than this share of the largest one's is a letter or an arrow."""
_MAIN_FLOOR, _NOOK = 0.05, 12
"""A piece of floor with less than this share of the largest, or so few elements, is a nook outside."""
_MOST_OPENINGS = 8
_MOST_PIECES = 2
"""Of the floor of a maze that is blocked. Walls, seen as a floor, have a piece for each opening."""
_MOST_OPEN = 0.16
"""The share of the outer wall that may be open. Between obstacles that lie close, the gaps take up more."""
_LEAST_FLOOR_SHARE = 0.3
"""Of all that the outer wall holds. A clump of obstacles is mostly solid."""
_LEAST_SPREAD = 0.65
"""A maze's floor reaches all over it: this is the least area of its box, against the outer wall's."""
_LEAST_LENGTH, _LEAST_FLOOR = 12, 40
"""The least floor of a maze, in squares a corridor wide and in elements."""
_MOST_SQUARES = 0.1
"""Among the elements of one-pixel corridors, the share that may be 2x2 blocks."""


class Outline(NamedTuple):
    outside: Mask
    openings: list[Landmark]


def of_thin(mask: Mask) -> Outline | None:
    """The outline of a maze whose corridors are one element wide, and that has a way in and a way out."""
    found = find(mask, 1) if _has_margin(mask) and texture.is_thin(mask) else None
    return found if found and len(found.openings) >= 2 else None


def _has_margin(mask: Mask) -> bool:
    if min(mask.shape) < _LEAST_SIDE:
        return False
    insets = (mask[k : len(mask) - k, k : -k or None] for k in range(MARGIN))
    return bool(np.concatenate([side for part in insets for side in border.sides(part)]).mean() >= _OPEN_RIM)


def find(mask: Mask, corridor: int) -> Outline | None:
    """None unless the walls, within a margin, close round a maze's floor but for a few openings."""
    if mask.all() or not _has_margin(mask) or _SQUARE * corridor > min(mask.shape):
        return None
    from mazeimg.core.masks import Components, labels_of

    outside = _outside(mask, corridor)
    labels = labels_of(mask > outside)
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    if areas.max() < max(_LEAST_LENGTH * corridor**2, _LEAST_FLOOR):
        return None
    is_main = areas >= max(_MAIN_FLOOR * areas.max(), _NOOK)
    floor = is_main.take(labels)
    floor_area = np.count_nonzero(floor)
    if corridor == 1 and texture.flaws(floor).squares > _MOST_SQUARES * floor_area:
        return None
    shapes = Components.of(~outside)
    inside = shapes.select(shapes.count_in(floor) > 0)
    rim = _beside(outside) & inside
    gaps = Components.of(floor & rim)
    count = len(gaps.areas) - 1
    if (
        not 1 <= count <= _MOST_OPENINGS
        or is_main.sum() > _MOST_PIECES
        or gaps.areas.sum() > _MOST_OPEN * np.count_nonzero(rim)
        or floor_area < _LEAST_FLOOR_SHARE * np.count_nonzero(inside)
        or floor[border.box_of_walls(~floor)].size < _LEAST_SPREAD * inside[border.box_of_walls(~inside)].size
    ):
        return None
    places = (np.argwhere(gaps.labels == label)[:, ::-1] for label in range(1, count + 1))
    return Outline(outside, [_opening(each) for each in places])


def _outside(mask: Mask, corridor: int) -> Mask:
    import cv2

    from mazeimg.core.masks import Components

    walls = Components.of(~mask)
    breadths = walls.boxes[:, 2:].min(axis=1)
    clear = ~walls.select((walls.sizes >= _MAIN_WALL * walls.sizes.max()) & (breadths > corridor))
    side = _SQUARE * corridor | 1
    square = np.ones((side, side), np.uint8)
    fits = cv2.erode(np.pad(clear, side, constant_values=True).view(np.uint8), square)
    cv2.floodFill(fits, None, (0, 0), (2,), flags=8)
    outside: Mask = cv2.dilate((fits == 2).view(np.uint8), square)[side:-side, side:-side] > 0
    return outside


def _beside(mask: Mask) -> Mask:
    """What has a true element, or the edge, as one of its four neighbours."""
    padded = np.pad(mask, 1, constant_values=True)
    near: Mask = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    return near


def _opening(places: Array) -> Landmark:
    middle = rounded(places[(len(places) - 1) // 2])
    return Landmark(middle, "opening", extent=tuple(at for at in map(rounded, places) if at != middle))
