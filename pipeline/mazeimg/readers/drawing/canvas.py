"""A picture as RGB, at the size at which its corridors are as wide as the network likes them."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.mapping import Edges
from mazeimg.core.picture import Array, Picture, bands, channel, eight_bit, over
from mazeimg.core.points import around, rounded
from mazeimg.readers.drawing import network
from mazeimg.readers.drawing.network import Prediction

_GLANCES = (400, 900, 160)
"""The sizes of a first view, as the side of a square of that area. The later ones are for very fine and
very coarse mazes, where the first shows nothing."""
_NARROWEST, _WIDEST = 9, 16
"""The corridor widths to work at, in pixels. A small maze gets the wider, which keeps its thin lines."""
_CHEAP, _MOST_PIXELS = 300_000, 16_000_000
"""Up to the first area a view costs little. The second bounds the time, and fits 400x400 cells."""
LARGE, _SAMPLE = 600_000, 224
"""Before a view at more pixels than this, a square of that side is tried."""
_CLEAR_FLOOR, _CLEAR_WALL = 0.15, 0.05
"""The least shares of sure floor and sure wall in a piece of maze."""
_CLOSE_ENOUGH = 1.3
"""A view whose scale is off by less than this factor needn't be repeated."""
_MOST_VIEWS = 3
_LARGEST_ZOOM = 5
"""Corridors of under two pixels can't be drawn."""
_CRISP = 0.5
"""At a wall's edge the probability rises by this much within two pixels."""
_LEAST_MAZE = 300
"""With fewer pixels along walls than this in a view, it shows no maze."""
_LIGHT_INK, _MOSTLY_CLEAR = 170, 0.7
"""Ink that is brighter than this on a background that is this transparent was meant for a dark page."""


class Canvas(NamedTuple):
    rgb: Array
    grid: Edges
    scale: float
    """Canvas pixels to one of the picture's."""

    @classmethod
    def of(cls, rgb: Array, scale: float) -> Canvas:
        height, width = rgb.shape[:2]
        size = max(2, round(width * scale)), max(2, round(height * scale))
        if (step := int(0.5 / scale)) > 1 and min(height, width) > step:  # Whole factors shrink much faster.
            rgb = cv2.resize(rgb, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
        grid = Edges(np.linspace(0, width, size[0] + 1), np.linspace(0, height, size[1] + 1))
        return cls(rgb, grid, size[0] / width)


def opaque(picture: Picture) -> Array:
    """RGB in which transparent parts are white, or black where the opaque parts are light."""
    if picture.palette is None and picture.data.shape[2] == 3:
        rgb = eight_bit(picture.data)  # OpenCV takes a crop as it is, but would copy a turned one each time.
        return rgb if rgb.strides[0] > 0 and rgb.strides[1:] == (3, 1) else np.ascontiguousarray(rgb)
    is_opaque = picture.palette is not None and picture.palette[:, 3].min() == 255
    background = 0 if not is_opaque and _has_light_ink(picture) else 255
    if picture.palette is not None:
        table = np.resize(over(picture.palette, background), (256, 1, 3))
        return cv2.applyColorMap(np.ascontiguousarray(picture.data), table)
    rgb = np.empty((*picture.data.shape[:2], 3), np.uint8)
    for rows in bands(*rgb.shape[:2]):
        rgb[rows] = over(picture.data[rows], background)
    return rgb


def _has_light_ink(picture: Picture) -> bool:
    stride = max(1, max(picture.size) // _GLANCES[0])
    some = eight_bit(picture.colours(np.s_[::stride, ::stride])).reshape(-1, 4)
    is_solid = some[:, 3] > 127
    if not 0 < is_solid.mean() < _MOSTLY_CLEAR:
        return False
    return bool(np.quantile(channel(some[is_solid], "l"), 0.03) > _LIGHT_INK)


def focused(rgb: Array) -> tuple[Canvas, Prediction]:
    """The canvas at the scale that suits a picture's corridors, and the network's prediction for it."""
    area = rgb.shape[0] * rgb.shape[1]
    for side in _GLANCES:
        canvas = Canvas.of(rgb, min(side / math.sqrt(area), _LARGEST_ZOOM))
        prediction = network.predict(canvas.rgb)
        if corridor_of(prediction) is not None:
            break
    for views in range(1, _MOST_VIEWS):
        if (corridor := corridor_of(prediction)) is None:
            break
        scale = _suiting(corridor / canvas.scale, area)
        is_close = 1 / _CLOSE_ENOUGH < scale / canvas.scale < _CLOSE_ENOUGH and corridor >= _NARROWEST - 2
        if is_close or (views > 1 and scale < canvas.scale and corridor <= _WIDEST):
            break
        if views == 1 and area * scale**2 > LARGE:
            if (sampled := _sampled_corridor(rgb, canvas, prediction, scale)) is None:
                break
            scale = _suiting(sampled / scale, area)
        if scale != canvas.scale:
            rescaled = Canvas.of(rgb, scale)
            if corridor_of(seen := network.predict(rescaled.rgb)) is None:
                break
            canvas, prediction = rescaled, seen
    return canvas, prediction


def _suiting(corridor: float, area: int) -> float:
    """The scale for a picture whose corridors have this width."""
    return bounded(min(max(math.sqrt(_CHEAP / area), _NARROWEST / corridor), _WIDEST / corridor), area)


def _sampled_corridor(rgb: Array, canvas: Canvas, prediction: Prediction, scale: float) -> float | None:
    """The corridors' width in a sample at this scale, if any. From afar, noise looks like a fine maze."""
    side = int(_SAMPLE * canvas.scale / scale) | 1
    inside = cv2.blur(1 - prediction.outside, (side, side), borderType=cv2.BORDER_CONSTANT)
    middle = rounded(np.array(cv2.minMaxLoc(inside)[3]) / canvas.scale)
    sample = network.predict(Canvas.of(rgb[around(middle, _SAMPLE / scale / 2)], scale).rgb)
    floor, wall = np.mean((sample.wall < 0.2) & (sample.outside < 0.5)), np.mean(sample.wall > 0.7)
    return corridor_of(sample) if floor > _CLEAR_FLOOR and wall > _CLEAR_WALL else None


def bounded(scale: float, area: int) -> float:
    return min(scale, _LARGEST_ZOOM, math.sqrt(_MOST_PIXELS / area))


def corridor_of(prediction: Prediction) -> float | None:
    """The usual width of the corridors, or None where there are next to none."""
    by_a_wall = cv2.dilate(prediction.wall, np.ones((5, 5), np.uint8)) > prediction.wall + _CRISP
    along_walls = by_a_wall & (prediction.outside < 0.5)  # Blank paper and texture have no say.
    widths = np.sort(prediction.corridor[along_walls])
    cells = (1 / widths).cumsum()  # Counted in cells, a small maze outweighs the frame of its page.
    return float(widths[np.searchsorted(cells, cells[-1] / 2)]) if len(widths) >= _LEAST_MAZE else None
