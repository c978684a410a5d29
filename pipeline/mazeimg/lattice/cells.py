"""The rows and columns of a drawn maze that is an upright grid, for `--moves` and `--cell`."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Edges
from mazeimg.core.masks import dilate, rim_of
from mazeimg.core.picture import Array, Mask
from mazeimg.core.points import around, points_in, rounded

_WEAKEST_LINE = 0.04
"""A line of the grid has at least this share of the strongest line's edges."""
_SAME_LINE = 1.3
"""Edges closer than so many pixels are on one line."""
_UNEVEN, _UNEVEN_PIXELS = 0.2, 1.5
"""By what share, or by how many pixels, a row may differ from the others of its kind."""
_MIXED = (0.3, 0.7)
_MOST_MIXED = 0.02
"""On the right grid, at most this share of the cells is part wall and part floor."""
_THIN = 0.6
"""A row that is narrower than this share of the others is one of walls."""


def on_cells(drawn: Board) -> Board | None:
    """A drawing's candidate with an element for each room and each wall. None where it is no upright grid."""
    assert drawn.wall_chance is not None
    inside = np.ones_like(drawn.floor) if drawn.outside is None else ~drawn.outside()
    chance = drawn.wall_chance * inside
    xs, ys = _edges(chance), _edges(chance.T)
    if not (_alternates(xs) and _alternates(ys)):
        return None
    walls = _mean_within(chance, xs, ys)
    if ((walls > _MIXED[0]) & (walls < _MIXED[1])).mean() > _MOST_MIXED:
        return None
    floor = walls < 0.5
    narrow_rows, narrow_columns = (np.diff(lines) < _THIN * np.diff(lines).max() for lines in (ys, xs))
    floor[np.outer(narrow_rows, narrow_columns)] = False  # A post that was left out is no way.
    inside = dilate(inside, drawn.span / 4)  # The outline sags into an opening.
    return replace(regridded(drawn, floor, _mean_within(inside, xs, ys) > 0.5, xs, ys), by_cell=True)


def peaks(profile: Array) -> Array:
    """Where a profile has its clear maxima, to a fraction of an element."""
    smooth = cv2.GaussianBlur(np.pad(profile.astype(np.float32), 3)[None], (0, 0), 0.8)[0]
    before, middle, after = smooth[:-2], smooth[1:-1], smooth[2:]
    at = np.flatnonzero((middle > before) & (middle >= after) & (middle > _WEAKEST_LINE * smooth.max()))
    return np.asarray(at - 2 + (before - after)[at] / (2 * (before - 2 * middle + after)[at]))


def _edges(chance: Array) -> Array:
    """The columns' edges: where many walls begin, or many end."""
    change = np.diff(chance, axis=1, prepend=0, append=0)
    lines = np.sort(np.concatenate([peaks(np.maximum(sign * change, 0).sum(axis=0)) for sign in (1, -1)]))
    groups = (np.diff(lines, prepend=-np.inf) > _SAME_LINE).cumsum() - 1
    return np.bincount(groups, lines) / np.bincount(groups)


def _alternates(lines: Array) -> bool:
    """Whether every second gap between lines is as wide as the others. The outer walls may be bolder."""
    inner = np.diff(lines)[1:-1]
    kinds = inner[::2], inner[1::2]
    return len(inner) >= 3 and all(
        abs(kind - np.median(kind)).max() <= max(_UNEVEN * np.median(kind), _UNEVEN_PIXELS) for kind in kinds
    )


def _mean_within(values: Array, xs: Array, ys: Array) -> Array:
    """The mean over the middle half of each cell between these lines."""
    bounds = []
    for lines, side in zip((xs, ys), values.shape[::-1], strict=True):
        first = (lines[:-1] + np.diff(lines) / 4).round().astype(np.intp).clip(0, side - 1)
        bounds.append(
            (
                first,
                np.maximum((lines[1:] - np.diff(lines) / 4).round().astype(np.intp), first + 1).clip(0, side),
            )
        )
    (left, right), (top, bottom) = bounds
    sums = cv2.integral(values.astype(np.float32), sdepth=cv2.CV_64F)
    rows = sums[bottom] - sums[top]
    return np.asarray((rows[:, right] - rows[:, left]) / np.outer(bottom - top, right - left))


def regridded(drawn: Board, floor: Mask, inside: Mask, xs: Array, ys: Array) -> Board:
    """A drawing's candidate on the cells between these lines of its canvas, with its margin as cells too."""
    (width, height), scale = drawn.map.size, drawn.span / drawn.corridor
    grid = Edges(
        *(np.r_[0, (lines / scale).clip(0, side), side] for lines, side in ((xs, width), (ys, height)))
    )
    floor, outside = np.pad(floor, 1, constant_values=True), np.pad(~inside, 1, constant_values=True)
    cells = replace(drawn, floor=floor, map=grid, outside=outside.view, wall_chance=None, widths=None)
    return replace(
        cells, landmarks=tuple(filter(None, (_moved(landmark, drawn, cells) for landmark in drawn.landmarks)))
    )


def _moved(landmark: Landmark, drawn: Board, cells: Board) -> Landmark | None:
    """A spot on the open cell that is nearest to it."""
    assert cells.outside is not None
    pixel = drawn.pixel(landmark.at)
    window = around(cell := cells.cell(pixel), 1)
    outside = cells.outside()
    usable = cells.floor > outside
    if landmark.kind == "opening" and (usable & rim_of(~outside))[window].any():
        usable &= rim_of(~outside)
    near = points_in(usable[window], window)
    if not len(near):
        return None
    distances = np.hypot(*(cells.map.to_pixels(near) - pixel).T) * (near != cell).any(axis=1)
    return landmark._replace(at=rounded(near[distances.argmin()]))
