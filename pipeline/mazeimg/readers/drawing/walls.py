"""The ways to tell a drawing's walls: the network, a threshold, and the floor's colour."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeimg.core.board import TRACE
from mazeimg.core.masks import Components, corridor_width, dilate
from mazeimg.core.picture import Array, Mask
from mazeimg.core.reading import NOTICED, DrawnReading
from mazeimg.readers.drawing import ink
from mazeimg.readers.drawing.lifting import lifted
from mazeimg.readers.drawing.view import View

SHARP = 300_000
"""A small canvas is thresholded at up to this area, where hairlines and markers don't run together."""
_TRUST_IN_MARKS, _TRUST_IN_HUES, _TRUST_IN_DOTS = 0.88, 0.8, 0.75
"""How often the network, an odd hue and a solid shape are each right about a mark."""
_LARGE_PART, _NECK = 0.2, 4
"""A part with this share of the largest one's area may be joined to it within so many corridors."""
_SAME_WALL = 1 / 6
"""The network and a threshold may draw the side of one wall so many corridors apart."""
_STROKES = 0.1
"""Strokes are told from the paper as if corridors had only this share of their width."""
_ROOM_FOR_STROKES = 6
"""In corridors of fewer of the picture's pixels, a stroke can't be told from grain."""
_THINNEST_LINE = 3
"""In pixels. Along a thinner line there is no room for a route."""
_TRUST_IN_COLOUR = 0.88
"""A reading by colour is crisp even where it is wrong, so it is worth a little less than it looks."""


def by_network(view: View) -> DrawnReading:
    """The network's walls. Beside a mark it is unsure, so there the lines that it half sees count in full."""
    wall = view.prediction.wall
    if view.ink is None:
        return _without_markers(view, wall)
    seen, inked, slack = wall >= 0.5, view.ink >= 0.5, max(1, _SAME_WALL * view.corridor)
    disputed = (inked > dilate(seen, slack)) | (seen > dilate(view.ink >= TRACE, slack))
    wall = np.where(view.marked & dilate(view.lines, 2) & (wall > NOTICED), np.maximum(wall, view.ink), wall)
    wall = np.maximum(wall, _necks(view, inked) | view.lost)
    wall = np.maximum(wall, view.ink.clip(0, TRACE) * ~view.marked)
    return replace(_without_markers(view, wall), disputed=disputed > view.marked)


def _necks(view: View, inked: Mask) -> Mask:
    """The ink that joins two large parts of a maze. The network takes a lone corridor for the outside."""
    parts = Components.of(view.prediction.outside < 0.5)
    large = np.flatnonzero(parts.areas > _LARGE_PART * parts.areas.max())
    if len(large) < 2:
        return np.zeros_like(inked)
    near = sum(dilate(parts.labels == label, _NECK * view.corridor).view(np.uint8) for label in large)
    necks: Mask = inked & (near > 1)
    return necks


def by_threshold(view: View) -> Iterator[DrawnReading]:
    """The walls by a threshold, unless there is no ink."""
    if view.ink is not None:
        yield _without_markers(view, _under_marks(view, view.ink))


def by_strokes(view: View) -> Iterator[DrawnReading]:
    """The thin strokes as walls. All that is wider is floor, such as the cells that a solver has tinted."""
    if view.corridor < _ROOM_FOR_STROKES * view.canvas.scale:
        return
    rgb, maze = view.canvas.rgb, view.prediction.outside < 0.5
    chance = ink.wall_chance(ink.strength_of(~rgb if view.light else rgb, _STROKES * view.corridor), maze)
    if chance is not None:
        yield _without_markers(view, chance * ~(view.marked & (view.odd > 0.5)))


def by_colour(view: View) -> Iterator[DrawnReading]:
    """The walls if the floor is the commonest colour, and then if it is the next.

    Round a road, all the page is wall. Only what lies near the maze is kept, as its outer wall.
    """
    near = dilate(view.region, view.corridor / 2)
    for chance in ink.wall_chances_by_colour(view.canvas.rgb, view.region, view.corridor):
        yield replace(_without_markers(view, _under_marks(view, chance * near)), trust=_TRUST_IN_COLOUR)


def _under_marks(view: View, chance: Array) -> Array:
    """A threshold's walls, but the network's at the marks, which a threshold takes for walls."""
    overruled = (view.marked > view.lines) & ((view.prediction.wall < 0.5) | (view.odd > 0.5))
    return np.where(overruled, view.prediction.wall, chance)


def of_line(view: View, rgb: Array) -> Iterator[DrawnReading]:
    """The paper as wall and the ink as floor, unless the ink is too thin to walk on."""
    closer = view.closer(rgb, max(1, math.sqrt(SHARP / view.region.size)))
    if closer.ink is not None and (inked := (closer.ink >= 0.5) & closer.region).any():
        line = closer._replace(corridor=corridor_width(~inked, inked), region=np.ones_like(inked))
        if line.corridor >= _THINNEST_LINE:
            chance = 1 - closer.ink * closer.region * (1 - closer.odd)
            yield replace(_reading(line, chance, np.zeros_like(chance), np.zeros_like(inked)), shows="line")


def of_field(rgb: Array) -> Iterator[DrawnReading]:
    """All ink as obstacles, but for one or two patches of an odd hue."""
    view = View.of_field(rgb)
    if view.ink is not None:
        odd = dilate(view.odd > 0.5, 2)
        odd &= np.count_nonzero(Components.of(odd).areas) <= 2
        reading = _reading(view, view.ink * ~odd, view.odd * odd * _TRUST_IN_HUES, odd)
        yield replace(reading, shows="obstacles")


def _without_markers(view: View, chance: Array) -> DrawnReading:
    """The reading of these walls, with the markers moved from them to the marks."""
    chance, dots = lifted(chance, view)
    either = 1 - (1 - _TRUST_IN_MARKS * view.prediction.mark) * (1 - _TRUST_IN_HUES * view.odd)
    return _reading(view, chance, np.maximum(either, dots * np.float32(_TRUST_IN_DOTS)), dots)


def _reading(view: View, wall: Array, mark: Array, markers: Mask) -> DrawnReading:
    return DrawnReading(
        rgb=view.canvas.rgb,
        map=view.canvas.grid,
        corridor=view.corridor,
        wall=wall,
        outside=view.prediction.outside,
        mark=mark,
        opening=view.prediction.opening,
        lifted=markers,
        region=view.region,
    )
