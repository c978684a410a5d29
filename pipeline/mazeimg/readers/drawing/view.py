"""One view at a drawing: what the network and a threshold see on a canvas."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import dilate
from mazeimg.core.picture import Array, Mask
from mazeimg.core.reading import NOTICED
from mazeimg.readers.drawing import ink
from mazeimg.readers.drawing.canvas import Canvas, bounded, corridor_of
from mazeimg.readers.drawing.hues import odd_colours
from mazeimg.readers.drawing.network import Prediction

_USUAL_CORRIDOR = 12
"""The width to go by where the network sees no corridors."""
_FIELD_SIDE, _FIELD_CORRIDORS = 600, 24
"""An open field is read at this size, as if so many corridors spanned it."""
_PLAINLY_OUTSIDE = 0.65


class View(NamedTuple):
    """What the network saw on a canvas, and what follows from that."""

    canvas: Canvas
    prediction: Prediction
    corridor: float
    region: Mask
    """Where mazes are. Walls elsewhere are frames, captions and clip art."""
    odd: Array
    """How surely each pixel has a hue that the maze lacks."""
    strength: Array
    """How far each pixel departs from the paper towards the walls' shade, up to 255."""
    ink: Array | None
    """The probability of a wall by a threshold, in the shade that the network's walls have."""
    marked: Mask
    """Where marks may lie. There only the network can tell what is wall, but for `lines`."""
    lines: Mask
    """The thin ink of the walls' colour that runs into the marks."""
    lost: Mask
    """The stretches of the outer wall that the network missed."""
    light: bool
    """Whether the ink is lighter than the paper."""

    @classmethod
    def of(
        cls, canvas: Canvas, prediction: Prediction, corridor: float | None = None, light: bool | None = None
    ) -> View:
        """The corridors' width and the ink's shade are the network's, unless they are given."""
        corridor, rgb = corridor or corridor_of(prediction) or _USUAL_CORRIDOR, canvas.rgb
        maze, walled = prediction.outside < 0.5, prediction.wall > 0.5
        region = dilate(
            prediction.outside < _PLAINLY_OUTSIDE, corridor / 2
        )  # The outer wall may read as outside.
        odd = odd_colours(rgb, maze, walled, corridor)
        if light is None:
            walls, floor = (sum(cv2.mean(rgb, (maze & part).view(np.uint8))) for part in (walled, ~walled))
            light = walls > floor
        strength = ink.strength_of(~rgb if light else rgb, corridor)
        chance = ink.wall_chance(strength, maze)
        marked = dilate((prediction.mark > NOTICED) | ((odd > 0.5) & ~walled), corridor / 8)
        plain = np.zeros_like(maze) if chance is None else (chance >= 0.5) & (odd < 0.5)
        lines = ink.lines_into(marked | dilate(odd > 0.5, 2), plain, corridor)
        lost = ink.outer_lines(plain > marked, walled, prediction.outside > NOTICED, corridor)
        region |= dilate(lost, corridor)
        return cls(canvas, prediction, corridor, region, odd, strength, chance, marked, lines, lost, light)

    @classmethod
    def of_field(cls, rgb: Array) -> View:
        """A view without the network, which knows only mazes. Obstacles are the shade that stands out."""
        canvas = Canvas.of(rgb, _FIELD_SIDE / max(rgb.shape))
        corridor, grey = _FIELD_SIDE // _FIELD_CORRIDORS, cv2.cvtColor(canvas.rgb, cv2.COLOR_RGB2GRAY)
        departures = grey - cv2.medianBlur(grey, _FIELD_SIDE // 4 | 1).astype(np.int16)
        nothing = Prediction(*np.zeros((len(Prediction._fields), *grey.shape), np.float32))
        return cls.of(canvas, nothing, corridor, bool(np.power(departures, 3.0).sum() > 0))

    def closer(self, rgb: Array, zoom: float) -> View:
        """The same on a larger canvas, on which a threshold sees more."""
        canvas = Canvas.of(rgb, bounded(zoom * self.canvas.scale, rgb[..., 0].size))
        prediction = Prediction(*(cv2.resize(plane, canvas.rgb.shape[1::-1]) for plane in self.prediction))
        return View.of(canvas, prediction, self.corridor * canvas.scale / self.canvas.scale, self.light)
