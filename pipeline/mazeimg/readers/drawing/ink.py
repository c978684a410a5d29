"""Candidate walls for drawings and photos: ink is what departs from the paper around it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.grid import Grid
from mazeimg.core.picture import Array, Mask, Picture, bands, channel, eight_bit, over

WORKING_SIDE = 1100


class Canvas(NamedTuple):
    """The picture as RGB at the size at which it is read."""

    rgb: Array
    grid: Grid
    scale: float
    """Canvas pixels to one of the picture's."""
    contrast: Array
    """How much the colour changes close to each pixel."""


class Ink(NamedTuple):
    """One guess at the walls."""

    walls: Mask
    drop: Array
    """How far each channel departs from the paper, with 255 for all the way."""
    level: float
    """The drop from which a pixel is wall."""
    light: bool
    """Whether the walls are lighter than the floor."""
    boldness: int
    """0 where even faint ink is wall; higher where it takes more."""


def canvas(picture: Picture, side: float = WORKING_SIDE) -> Canvas:
    width, height = picture.size
    rgb = _opaque(picture)
    scale = side / max(width, height)
    scale = max(scale, 0.6 * side / (width * height) ** 0.5)  # A long strip keeps its detail.
    if scale >= 0.75:
        scale = min(max(round(scale - 0.1), 1), 4)
    size = max(2, round(width * scale)), max(2, round(height * scale))
    if scale != 1 or size != picture.size:
        rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_LINEAR if scale > 1 else cv2.INTER_AREA)
    grid = Grid(np.linspace(0, width, size[0] + 1), np.linspace(0, height, size[1] + 1))
    window = np.ones((2 * round(1.5 * max(scale, 1.3)) + 1,) * 2, np.uint8)
    return Canvas(rgb, grid, scale, strongest(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, window)))


def _opaque(picture: Picture) -> Array:
    """Transparent parts become white, or black where the opaque parts are light."""
    if picture.palette is None and picture.data.shape[2] == 3:
        return np.ascontiguousarray(eight_bit(picture.data))
    stride = max(1, max(picture.size) // 400)
    some = eight_bit(picture.colours(np.s_[::stride, ::stride])).reshape(-1, 4)
    solid = channel(some[some[:, 3] > 127], "l")
    background = 0 if 0 < len(solid) < 0.7 * len(some) and np.quantile(solid, 0.03) > 170 else 255
    rgb = np.empty((*picture.data.shape[:2], 3), np.uint8)
    for rows in bands(*rgb.shape[:2]):
        if picture.palette is None:
            rgb[rows] = over(picture.data[rows], background)
        else:
            rgb[rows] = over(picture.palette, background).take(picture.data[rows], axis=0)
    return rgb


def strongest(drop: Array) -> Array:
    r, g, b = cv2.split(drop)
    return cv2.max(cv2.max(r, g), b)


def _paper(rgb: Array, span: int | None) -> Array:
    """The picture with all that is dark and narrower than `span` closed over; without a span, one colour."""
    if span is None:
        some = rgb[::4, ::4].reshape(-1, 3)
        grey = np.ascontiguousarray(channel(some, "l"))
        bright = some[grey > cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[0]]
        return np.full_like(rgb, np.quantile(bright if len(bright) else some, 0.6, axis=0))
    span |= 1
    square = np.ones((span, span), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(rgb, (3, 3)), cv2.MORPH_CLOSE, square)
    # The square is cut short in a corner, so a marker there would pass for paper of another colour.
    for view in (paper, paper[::-1], paper[:, ::-1], paper[::-1, ::-1]):
        corner = view[:span, :span]
        corner[np.ptp(corner - corner[-1, -1].astype(np.int16), axis=2) > 100] = corner[-1, -1]
    return paper


def _drop(rgb: Array, span: int | None, light: bool) -> Array:
    """Dark ink is measured against the paper's brightness, since a shadow dims both alike."""
    source = ~rgb if light else rgb
    paper = _paper(source, span)
    drop: Array = cv2.subtract(paper, source)
    if light:
        return drop
    brightness = np.maximum(strongest(paper), 70)
    return cv2.divide(drop, cv2.merge([brightness] * 3), scale=255)


def _levels(strength: Array, focus: Mask | None) -> list[float]:
    """Levels of ink from faint to bold, round Otsu's and above the paper's grain."""
    some = strength[::3, ::3].ravel() if focus is None else strength[::3, ::3][focus[::3, ::3]]
    split = cv2.threshold(some, 0, 1, cv2.THRESH_OTSU)[0] if some.size else 0
    ink, paper = some[some > split], some[some <= split]
    if not ink.size or not paper.size or ink.mean() < 14:
        return []
    middle = (ink.mean() + paper.mean()) / 2
    low, usual, high = np.quantile(paper, (0.3, 0.5, 0.7))
    grain = usual + 2.5 * (high - low) + 6
    return [*(min(max(share * middle, grain), middle) for share in (0.17, 0.55, 1.0)), 1.45 * middle]


def is_misled(first: Ink, focus: Mask) -> bool:
    """Whether the surroundings, such as a table's grain, raised the faintest level well above the maze's."""
    levels = _levels(strongest(first.drop), focus)
    return bool(levels) and first.level > 1.3 * levels[0]


def sheet(view: Canvas) -> Mask | None:
    """A sheet that lies on something else: the largest area that only sharp edges of the background bound."""
    if min(view.rgb.shape[:2]) < 100:
        return None
    small = cv2.resize(view.rgb, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    span = max(small.shape) // 30 | 1
    plain = np.log1p(cv2.medianBlur(_paper(small, span), span).astype(np.float32) + 20)
    even = cv2.morphologyEx(plain, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)).max(axis=2) < 0.18
    _, labels, stats, _ = cv2.connectedComponentsWithStats(even.view(np.uint8), connectivity=4)
    areas = stats[:, cv2.CC_STAT_AREA].copy()
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    areas[np.bincount(rim, minlength=len(areas)) > 0.2 * len(rim)] = areas[0] = 0
    if areas.max() < 0.08 * even.size:
        return None
    hull = cv2.convexHull(cv2.findNonZero((labels == areas.argmax()).view(np.uint8)))
    if areas.max() < 0.85 * cv2.contourArea(hull):
        return None
    area = np.zeros(view.rgb.shape[:2], np.uint8)
    cv2.fillConvexPoly(area, hull * 4 + 2, (1,))
    return area.view(bool)


def candidates(view: Canvas, focus: Mask | None = None, only: bool = False) -> Iterator[list[Ink]]:
    """A series of guesses for each kind of paper, from faint ink to bold: losing a wall is the worse mistake.

    The paper is taken as local and broad, as one colour, or as local and narrow, which shadows fool least.
    The levels are set by the whole picture, or by its part in `focus`. `only` drops all ink outside that.
    """
    side = max(view.rgb.shape[:2])
    seen: list[Mask] = []
    for light, span in ((0, 8), (1, 8), (0, 0), (1, 0), (0, 40), (1, 40)):
        drop = _drop(view.rgb, side // span if span else None, bool(light))
        if only and focus is not None:
            drop *= focus[..., None]
        strength = strongest(drop)
        series = []
        for boldness, level in enumerate(_levels(strength, focus)):
            walls = strength > level
            count = np.count_nonzero(walls)
            if count and all(np.count_nonzero(walls ^ other) > 0.03 * count for other in seen):
                seen.append(walls)
                series.append(Ink(walls, drop, level, bool(light), boldness))
        if series:
            yield series
