"""Guesses at a drawing's walls: by the network and a threshold, in both polarities and at other scales."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core.board import TRACE
from mazeimg.core.masks import Components, dilate
from mazeimg.core.picture import Array, Mask
from mazeimg.readers.drawing import ink, network
from mazeimg.readers.drawing.canvas import Canvas
from mazeimg.readers.drawing.lifting import lifted
from mazeimg.readers.drawing.look import Look
from mazeimg.readers.drawing.markers import NOTICED
from mazeimg.readers.drawing.network import Sight
from mazeimg.readers.drawing.outline import corridor_width

_TRUST_IN_MARKS, _TRUST_IN_HUES, _TRUST_IN_DOTS = 0.88, 0.8, 0.75
"""How often the network, an odd hue and a solid shape are each right about a mark."""
_OTHER_SCALES = (1.4, 0.7)
_FAR_SCALES = (0.45, 2.1, 0.3, 3.2)
"""The last resort, where the scale may have been taken from what surrounds the maze."""
_SHARP = 300_000
"""A small canvas is thresholded at up to this area, where hairlines and markers don't run together."""
_LARGE_PART, _NECK = 0.2, 4
"""A part with this share of the largest one's area may be joined to it within so many corridors."""
_THINNEST_LINE = 3
"""In pixels. Along a thinner line there is no room for a route."""
_TRUST_IN_COLOUR = 0.88
"""A reading by colour is crisp even where it is wrong, so it is worth a little less than it looks."""
_TRUST_IN_COARSE = 0.95
"""A coarser look is cleaner, in part because it loses thin walls."""
_BUDGET = 1_400_000
"""Further looks are tried up to so many pixels in all, so that a hopeless picture is declined quickly."""


class Guess(NamedTuple):
    look: Look
    chance: Array
    """The probability of a wall, with the markers taken off."""
    marks: Array
    """The probability of a mark."""
    lifted: Mask
    """The markers that were taken off."""
    trust: float = 1


def by_network(look: Look) -> Guess:
    """Beside a mark the network is unsure, so there the thin lines that it half sees count in full."""
    wall = look.sight.wall
    if look.ink is not None:
        wall = np.where(
            look.marked & dilate(look.lines, 2) & (wall > NOTICED), np.maximum(wall, look.ink), wall
        )
        wall = np.maximum(wall, _necks(look, look.ink >= 0.5))
        wall = np.maximum(wall, look.ink.clip(0, TRACE) * ~look.marked)
    return _guess(look, wall)


def _necks(look: Look, inked: Mask) -> Mask:
    """The ink that joins two large parts of a maze. The network takes a lone corridor for the outside."""
    parts = Components.of(look.sight.outside < 0.5)
    large = np.flatnonzero(parts.areas > _LARGE_PART * parts.areas.max())
    if len(large) < 2:
        return np.zeros_like(inked)
    near = sum(dilate(parts.labels == label, _NECK * look.corridor).view(np.uint8) for label in large)
    necks: Mask = inked & (near > 1)
    return necks


def by_threshold(look: Look) -> Iterator[Guess]:
    """One guess, or none where there is no ink."""
    if look.ink is not None:
        yield _guess(look, _under_marks(look, look.ink))


def _by_colour(look: Look) -> Iterator[Guess]:
    """Round a road, all the page is wall. Only what lies near the maze is kept, as its outer wall."""
    near = dilate(look.wanted, look.corridor / 2)
    for chance in ink.wall_chances_by_colour(look.canvas.rgb, look.wanted, look.corridor):
        yield _guess(look, _under_marks(look, chance * near))._replace(trust=_TRUST_IN_COLOUR)


def _under_marks(look: Look, chance: Array) -> Array:
    """A threshold takes marks for walls, so there the network decides."""
    overruled = (look.marked > look.lines) & ((look.sight.wall < 0.5) | (look.odd > 0.5))
    return np.where(overruled, look.sight.wall, chance)


def of_line(look: Look, rgb: Array) -> Iterator[Guess]:
    """The ink is the floor, and the paper is wall."""
    closer = look.closer(rgb, max(1, math.sqrt(_SHARP / look.wanted.size)))
    if closer.ink is not None and (inked := (closer.ink >= 0.5) & closer.wanted).any():
        line = closer._replace(corridor=corridor_width(~inked, inked), ink=None, wanted=np.ones_like(inked))
        if line.corridor >= _THINNEST_LINE:
            chance = 1 - closer.ink * closer.wanted * (1 - closer.odd)
            yield Guess(line, chance, np.zeros_like(chance), np.zeros_like(inked))


def of_field(rgb: Array) -> Iterator[Guess]:
    """All ink is an obstacle, but for one or two patches of an odd hue."""
    look = Look.of_field(rgb)
    if look.ink is not None:
        odd = dilate(look.odd > 0.5, 2)
        odd &= np.count_nonzero(Components.of(odd).areas) <= 2
        yield Guess(look, look.ink * ~odd, look.odd * odd * _TRUST_IN_HUES, odd)


def _guess(look: Look, chance: Array) -> Guess:
    marks = look.sight.mark
    chance, dots = lifted(chance, look)
    either = 1 - (1 - _TRUST_IN_MARKS * marks) * (1 - _TRUST_IN_HUES * look.odd)
    return Guess(look, chance, np.maximum(either, dots * np.float32(_TRUST_IN_DOTS)), dots)


def after(first: Look, rgb: Array, unsure: bool, is_thick: bool) -> Iterator[Guess]:
    """The guesses that follow the network's first one, cheapest first.

    Where walls are as wide as corridors the network calls the darker material wall, so a negative swaps them.
    """
    zoom = min(1 / first.canvas.scale, math.sqrt(_SHARP / first.wanted.size))
    yield from by_threshold(first.closer(rgb, zoom) if zoom > _OTHER_SCALES[0] else first)
    spent = 0.0
    if is_thick or (unsure and first.wanted.size < _BUDGET):
        spent += first.wanted.size
        swapped = Look.of(first.canvas, network.look(~first.canvas.rgb), light=not first.light)
        yield by_network(swapped)
        yield from by_threshold(swapped)
        yield from _by_colour(first)
    for factor in (*_OTHER_SCALES, *(_FAR_SCALES if unsure else ())):
        if spent + (pixels := first.wanted.size * factor**2) < _BUDGET:
            spent += pixels
            canvas = Canvas.of(rgb, first.canvas.scale * factor)
            turned = network.look(np.ascontiguousarray(canvas.rgb[::-1, ::-1]))  # That varies its mistakes.
            sight = Sight(*(np.ascontiguousarray(plane[::-1, ::-1]) for plane in turned))
            yield by_network(Look.of(canvas, sight))._replace(trust=_TRUST_IN_COARSE if factor < 1 else 1)
