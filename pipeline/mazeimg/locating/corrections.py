"""`--block` and `--clear`: the walls that the user draws and rubs out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.candidate import WIDE, Candidate, Spot
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Stroke
from mazeimg.core.picture import Mask
from mazeimg.core.points import points_in, rounded

_WIDTHS = {"block": 0.3, "clear": 0.8}
"""The default widths, in corridors: a wall leaves the next corridor open, and a way can be walked."""


def with_strokes(candidate: Candidate, strokes: Sequence[Stroke]) -> Candidate:
    """The candidate with the strokes applied in order. They close openings, and make new ones."""
    floor = candidate.floor.copy()
    chance = None if candidate.wall_chance is None else candidate.wall_chance.copy()
    for stroke in strokes:
        covered = _covered(candidate, stroke)
        floor[covered] = stroke.kind == "clear"
        if chance is not None:
            chance[covered] = stroke.kind == "block"
    spots = [spot for spot in candidate.spots if not _is_walled_up(spot, candidate, floor)]
    for opening in _breaches(candidate, floor):
        if all(math.dist(opening.at, spot.at) > candidate.span for spot in spots):
            spots.append(opening)
    return replace(candidate, floor=floor, wall_chance=chance, spots=tuple(spots))


def default_width(candidate: Candidate, kind: str) -> int:
    """How many pixels wide a stroke is that names no width."""
    drawn = candidate.wall_chance is not None and candidate.corridor >= WIDE
    return max(1, round(_WIDTHS[kind] * candidate.corridor)) if drawn else 1


def _covered(candidate: Candidate, stroke: Stroke) -> Mask:
    """The elements under a stroke."""
    import cv2

    width = stroke.width or default_width(candidate, stroke.kind)
    ends = np.array([stroke.start, stroke.end]) - candidate.origin
    shape = candidate.size[::-1]
    if candidate.wall_chance is not None:  # Resampled evenly, so the stroke can be drawn at that size.
        shape, scale = candidate.floor.shape[:2], candidate.span / candidate.corridor
        ends, width = (ends + 0.5) * scale - 0.5, max(1, round(width * scale))
    canvas = np.zeros(shape, np.uint8)
    # OpenCV's lines come out a pixel wider than asked, but for the thinnest.
    thickness = 1 if width == 1 else max(2, width - 1)
    cv2.line(canvas, rounded(ends[0]), rounded(ends[1]), (1,), thickness, cv2.LINE_4)
    if not canvas.any():
        raise UsageError(f"--{stroke.kind} {stroke} lies outside the picture, or the part that --crop keeps")
    if canvas.shape == candidate.floor.shape or candidate.grid is None:
        return canvas.view(bool)
    covered = np.zeros_like(candidate.floor)
    columns, rows = candidate.grid.holding(*np.nonzero(canvas)[::-1])
    covered[rows, columns] = True
    return covered


def _is_walled_up(spot: Spot, candidate: Candidate, floor: Mask) -> bool:
    """Whether a new wall lies on a spot, or across the mouth of an opening."""
    (x, y), reach = spot.at, int(candidate.span / 2) if spot.kind == "opening" else 0
    window = np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    return bool(np.count_nonzero(candidate.floor[window] > floor[window]) > 2 * reach)


def _breaches(candidate: Candidate, floor: Mask) -> list[Spot]:
    """The openings that rubbing out the outer wall has made."""
    import cv2

    from mazeimg.core.masks import Components, rim_of

    left, top, width, height = cv2.boundingRect((floor > candidate.floor).view(np.uint8))
    if not width:
        return []
    window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    cleared = floor[window] > candidate.floor[window]
    inside = np.ones_like(cleared) if candidate.outside is None else ~candidate.outside()[window]
    gaps = Components.of(rim_of(inside) & cleared)
    places = (points_in(gaps.labels == label, window) for label in range(1, len(gaps.areas)))
    return [Spot(rounded(each[len(each) // 2]), "opening") for each in places]
