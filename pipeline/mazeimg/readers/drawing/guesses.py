"""The guesses at a drawing's walls: by the network and by a threshold, in both polarities and at other scales."""

from __future__ import annotations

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

    @classmethod
    def of(cls, canvas: Canvas, sight: Sight) -> Look:
        corridor = corridor_of(sight) or _USUAL_CORRIDOR
        wanted = dilate(
            sight.outside < _PLAINLY_OUTSIDE, corridor / 2
        )  # The outer wall may count as outside.
        return cls(canvas, sight, corridor, wanted, odd_colours(canvas.rgb, sight.outside < 0.5, corridor))

    def as_field(self) -> Look:
        """The same with nothing outside."""
        return Look.of(self.canvas, self.sight._replace(outside=np.zeros_like(self.sight.outside)))

    def closer(self, rgb: Array, zoom: float) -> Look:
        """The same on a larger canvas, on which a threshold sees more."""
        canvas = Canvas.of(rgb, bounded(zoom * self.canvas.scale, rgb[..., 0].size))
        sight = Sight(*(cv2.resize(plane, canvas.rgb.shape[1::-1]) for plane in self.sight))
        return Look.of(canvas, sight._replace(corridor=sight.corridor * canvas.scale / self.canvas.scale))


class Guess(NamedTuple):
    look: Look
    chance: Array
    """The probability of a wall, with the markers taken off."""
    marks: Array
    """The probability of a mark."""


def by_network(look: Look) -> Guess:
    return _guess(look, look.sight.wall)


def by_threshold(look: Look) -> Iterator[Guess]:
    """Ink of the shade that the network's walls have, if any. At a mark, the network tells what else is wall."""
    rgb, sight = look.canvas.rgb, look.sight
    maze, walled, odd = sight.outside < 0.5, sight.wall > 0.5, look.odd > 0.5
    walls, floor = (sum(cv2.mean(rgb, (maze & part).view(np.uint8))) for part in (walled, ~walled))
    if (chance := ink.wall_chance(rgb if walls <= floor else ~rgb, maze, look.corridor)) is not None:
        marked = dilate((sight.mark > NOTICED) | (odd > walled), 2)
        yield _guess(
            look, np.where(marked > ink.lines_into(marked, (chance >= 0.5) > odd), sight.wall, chance)
        )


def _guess(look: Look, chance: Array) -> Guess:
    marks = look.sight.mark
    chance, dots = lifted(chance, marks > NOTICED, look.odd > 0.5, look.wanted, look.corridor)
    return Guess(look, chance, np.maximum.reduce([marks, look.odd, dots * np.float32(SURE)]))


def after(first: Look, rgb: Array, unsure: bool) -> Iterator[Guess]:
    """The guesses that follow the network's first one, cheapest first.

    Where walls are as wide as corridors the network calls the darker material wall, so a negative swaps them.
    """
    yield from by_threshold(first)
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
