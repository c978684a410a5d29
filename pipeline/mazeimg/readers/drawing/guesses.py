"""The guesses at a drawing's walls: by the network and by a threshold, in both polarities and at other scales."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import dilate
from mazeimg.core.picture import Array, Mask
from mazeimg.readers.drawing import ink, network
from mazeimg.readers.drawing.canvas import Canvas, bounded, corridor_of
from mazeimg.readers.drawing.lifting import lifted
from mazeimg.readers.drawing.markers import NOTICED, SURE, odd_colours
from mazeimg.readers.drawing.network import Sight

_USUAL_CORRIDOR = 12
_PLAINLY_OUTSIDE = 0.8
_OTHER_SCALES = (1.4, 0.7)
_FAR_SCALES = (0.35, 3)
"""The last resort, where the scale may have been taken from what surrounds the maze."""
_SHARP = 300_000
"""A small canvas is thresholded at up to this area, where hairlines and markers don't run together."""
_BUDGET = 1_800_000
"""Further scales are tried up to so many pixels in all, so that a hopeless picture is declined quickly."""


class Look(NamedTuple):
    """What the network saw on a canvas, and what follows from that."""

    canvas: Canvas
    sight: Sight
    corridor: float
    wanted: Mask
    """Where mazes are. Walls elsewhere are frames, captions and clip art."""
    odd: Array
    """How surely each pixel has a hue that the maze lacks."""
    ink: Array | None
    """The probability of a wall by a threshold, in the shade that the network's walls have."""
    marked: Mask
    """Where marks may lie. There only the network can tell what is wall, but for `lines`."""
    lines: Mask
    """The thin ink of the walls' colour that runs into the marks."""

    @classmethod
    def of(cls, canvas: Canvas, sight: Sight, corridor: float | None = None) -> Look:
        corridor, rgb = corridor or corridor_of(sight) or _USUAL_CORRIDOR, canvas.rgb
        maze, walled = sight.outside < 0.5, sight.wall > 0.5
        wanted = dilate(
            sight.outside < _PLAINLY_OUTSIDE, corridor / 2
        )  # The outer wall may count as outside.
        odd = odd_colours(rgb, maze, corridor)
        walls, floor = (sum(cv2.mean(rgb, (maze & part).view(np.uint8))) for part in (walled, ~walled))
        chance = ink.wall_chance(rgb if walls <= floor else ~rgb, maze, corridor)
        marked = dilate((sight.mark > NOTICED) | ((odd > 0.5) & ~walled), corridor / 8)
        lines = (
            np.zeros_like(maze) if chance is None else ink.lines_into(marked, (chance >= 0.5) & (odd < 0.5))
        )
        return cls(canvas, sight, corridor, wanted, odd, chance, marked, lines)

    def as_field(self) -> Look:
        """The same with nothing outside."""
        return Look.of(
            self.canvas, self.sight._replace(outside=np.zeros_like(self.sight.outside)), self.corridor
        )

    def closer(self, rgb: Array, zoom: float) -> Look:
        """The same on a larger canvas, on which a threshold sees more."""
        canvas = Canvas.of(rgb, bounded(zoom * self.canvas.scale, rgb[..., 0].size))
        sight = Sight(*(cv2.resize(plane, canvas.rgb.shape[1::-1]) for plane in self.sight))
        return Look.of(canvas, sight, self.corridor * canvas.scale / self.canvas.scale)


class Guess(NamedTuple):
    look: Look
    chance: Array
    """The probability of a wall, with the markers taken off."""
    marks: Array
    """The probability of a mark."""
    lifted: Mask
    """The markers that were taken off."""


def by_network(look: Look) -> Guess:
    return _guess(look, look.sight.wall)


def by_threshold(look: Look) -> Iterator[Guess]:
    """One guess, or none where there is no ink."""
    if look.ink is not None:
        yield _guess(look, np.where(look.marked > look.lines, look.sight.wall, look.ink))


def _guess(look: Look, chance: Array) -> Guess:
    marks = look.sight.mark
    chance, dots = lifted(chance, marks, look.odd > 0.5, look.lines, look.wanted, look.corridor)
    return Guess(look, chance, np.maximum.reduce([marks, look.odd, dots * np.float32(SURE)]), dots)


def after(first: Look, rgb: Array, unsure: bool) -> Iterator[Guess]:
    """The guesses that follow the network's first one, cheapest first.

    Where walls are as wide as corridors the network calls the darker material wall, so a negative swaps them.
    """
    zoom = min(1 / first.canvas.scale, math.sqrt(_SHARP / first.wanted.size))
    yield from by_threshold(first.closer(rgb, zoom) if zoom > _OTHER_SCALES[0] else first)
    if unsure:
        swapped = Look.of(first.canvas, network.look(~first.canvas.rgb))
        yield by_network(swapped)
        yield from by_threshold(swapped)
    spent = first.wanted.size * (2.0 if unsure else 1.0)
    for factor in (*_OTHER_SCALES, *(_FAR_SCALES if unsure else ())):
        if spent + (pixels := first.wanted.size * factor**2) < _BUDGET:
            spent += pixels
            canvas = Canvas.of(rgb, first.canvas.scale * factor)
            turned = network.look(np.ascontiguousarray(canvas.rgb[::-1, ::-1]))  # That varies its mistakes.
            sight = Sight(*(np.ascontiguousarray(plane[::-1, ::-1]) for plane in turned))
            yield by_network(Look.of(canvas, sight))
