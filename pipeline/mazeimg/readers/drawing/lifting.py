"""Taking solid markers off the walls. The network is unsure of them, and a threshold calls them wall."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.board import HIDDEN, TRACE
from mazeimg.core.border import Window
from mazeimg.core.masks import Components, clearance, dilate, fill_holes, hull_of, ridge
from mazeimg.core.picture import Array, Mask
from mazeimg.core.reading import NOTICED, SURE
from mazeimg.readers.drawing.view import View

_THIN_WALLS = 0.2
"""Up to this half-thickness, in corridors, a solid shape can't be a piece of wall."""
_SOLID = 0.22
"""A solid marker holds a disc of this radius, in corridors."""
_BOLDER = 2.2
"""It is also so many times as thick as the walls, which their crossings are not."""
_LARGEST_SOLID, _LARGEST_DOT = 3, 1.5
_SQUAT, _MOST_DOTS = 0.7, 2
_DISC = (0.65, 0.9)
"""How much of its box a disc of few pixels fills. A square post fills all, and a corner of wall much less."""
_SOME_INK, _MOST_SOLIDS = 0.25, 40
_TINTED = 0.1
"""A shape with this share in an odd hue is a coloured marker."""
_HALO = 2
"""For so many pixels round a marker, the network is unsure."""
_FILLS = 0.85
"""A marker that fills its cell is so many corridors wide, and fills this share of a rectangle."""
_BLEED = 1.5
"""A JPEG's colours run over about so many pixels."""
_CREST, _INKED, _FLAT = 0.7, (0.4, 0.7), 0.2
"""Against this quantile of the ink in the walls nearby: the shares between which ink becomes a wall, and
that below which paint is flat."""
_OUTLINE = 0.8
"""Ink along a cell is a wall with this probability. It may be the marker's outline, so a route can cross."""
_STUB, _ACROSS = 0.25, 2.2
"""In radii of a marker: how much of a wall must show beside it, and how far the wall may run under it."""


def lifted(chance: Array, view: View) -> tuple[Array, Mask]:
    """The wall probabilities without markers, and the markers that were taken off."""
    region, corridor, coloured = view.region, view.corridor, _with_rings_filled(view.odd > 0.5, view.corridor)
    plain = np.zeros_like(region) if view.ink is None else (view.ink >= 0.5) & ~coloured
    walls = chance >= 0.5
    dots = _free_dots(walls, region, corridor)
    if not dots.any() and (plain & view.marked).any():  # The network may smudge a ring into the walls.
        rings = Components.of(_free_dots(plain, region, corridor))
        dots = rings.select(rings.count_in(view.prediction.mark > SURE) > 0)
    if dots.any():
        halo = dilate(dots, _HALO)
        chance = np.where(halo, _attached(plain > dots, halo, corridor), chance)
    else:
        chance = chance.copy()
    depths = clearance(walls)
    crests = depths[ridge(depths) & region]
    if not crests.size or np.median(crests) - 0.5 > _THIN_WALLS * corridor:
        return chance * ~dilate(_sprites(view, coloured), _HALO), dots
    radius = max(_SOLID * corridor, _BOLDER * float(np.median(crests)))
    inked = True if view.ink is None else dilate(view.ink >= TRACE, 1)  # The network smudges round a mark.
    shapes = coloured | ((chance > _SOME_INK) & inked)
    solids = Components.of(dilate(clearance(shapes) > radius, radius + 1) & shapes & (region | coloured))
    fit = (solids.count_in(region) > 0) & (solids.sizes <= _LARGEST_SOLID * corridor)
    for label in np.flatnonzero(fit)[:_MOST_SOLIDS]:
        window = solids.window(label, int(corridor))
        body = solids.labels[window] == label
        is_squat = solids.boxes[label, 2:].min() >= _SQUAT * solids.sizes[label]
        if is_coloured := coloured[window][body].mean() > _TINTED:
            body = fill_holes(dilate(body & coloured[window], 1))  # Ink that touches it is no part of it.
        if is_coloured and (beside := _walls_of_a_cell(view, window, body, chance[window])) is not None:
            chance[window] = beside
            dots[window] |= body
        elif is_coloured or (is_squat and view.prediction.mark[window][body].max() > NOTICED):
            halo = dilate(body, _HALO)
            attached = _attached(plain[window] > body, halo, corridor)
            shown = np.where(halo, attached | view.lines[window], chance[window])
            hidden = _continued(shown >= 0.5, body, solids.sizes[label] / 2)
            if not is_coloured:  # It may be a blot on a wall.
                hidden |= body
                hidden |= halo & (chance[window] >= 0.5)
            rim = halo & (shown >= 0.5) & ~dilate((shown >= 0.5) > halo, _HALO + 1)  # It leads to no wall.
            chance[window] = np.where(rim | (hidden & (shown < HIDDEN)), HIDDEN, shown)
            dots[window] |= body
    return chance, dots


def _with_rings_filled(coloured: Mask, corridor: float) -> Mask:
    """The coloured marks, with a ring that is drawn round an end as solid as a dot."""
    if not coloured.any():
        return coloured
    marks = Components.of(dilate(coloured, _HALO))  # A JPEG leaves a thin ring's colour in pieces.
    small = marks.select((marks.areas > 0) & (marks.sizes <= _LARGEST_DOT * corridor + 2 * _HALO))
    return coloured | dilate(fill_holes(small) > small, _HALO + 1)


def _attached(ink: Mask, halo: Mask, corridor: float) -> Mask:
    """The ink that runs on beyond a marker's halo, as a wall does and the marker's own fringe doesn't."""
    pieces = Components.of(ink)
    return pieces.select(pieces.count_in(~halo) > corridor)


def _walls_of_a_cell(view: View, window: Window, body: Mask, chance: Array) -> Array | None:
    """The wall probabilities round a marker that fills its cell with one colour. None for any other marker.

    A hairline beside strong paint hardly shows, least of all in a JPEG. But each pixel there is a mix of
    paper, paint and ink, and blur only spreads the ink: its share is what the other two can't account for.
    """
    rgb, halo = view.canvas.rgb[window].astype(np.float32), dilate(body, _HALO)
    sides = np.add(cv2.minAreaRect(hull_of(body))[1], 1)
    core, walls, bare = clearance(body) > _HALO + 1, (chance >= 0.5) > halo, (chance < TRACE) > halo
    is_a_cell = sides.min() > _FILLS * view.corridor and body.sum() > _FILLS * sides.prod()
    if not (is_a_cell and core.any() and walls.any() and bare.any()):
        return None
    paper, paint, ink = (np.median(rgb[where], axis=0) for where in (bare, core, walls))
    unmix = np.linalg.pinv(np.array([ink - paper, paint - paper]))[:, 0]
    shares = cv2.GaussianBlur((rgb - paper) @ unmix, (0, 0), max(1, _BLEED * view.canvas.scale))
    if (usual := np.quantile(shares[walls], _CREST)) <= 0 or np.median(abs(shares[core])) > _FLAT * usual:
        return None
    return np.where(halo, np.interp(shares / usual, _INKED, (0, _OUTLINE)) * ~core, chance)


def _sprites(view: View, coloured: Mask) -> Mask:
    """The sure, coloured marks that fit in a corridor. Between thick walls, no wall can hide under one."""
    sure = view.prediction.mark > SURE
    marks = Components.of(coloured | sure)
    fit = marks.sizes <= _LARGEST_DOT * view.corridor
    return marks.select(fit & (marks.count_in(coloured) > 0) & (marks.count_in(sure) > 0))


def _free_dots(walls: Mask, region: Mask, corridor: float) -> Mask:
    """One or two discs or rings that stand free of the walls. More are pillars."""
    pieces = Components.of(walls)
    short, long = pieces.boxes[:, 2:].min(axis=1), pieces.sizes
    sized = (long <= _LARGEST_DOT * corridor) & (short >= np.maximum(_SQUAT * long, 4))
    dots, count = np.zeros_like(walls), 0
    for label in np.flatnonzero(sized & (pieces.count_in(region) > 0))[: 10 * _MOST_DOTS]:
        window = pieces.window(label)
        body = fill_holes(pieces.labels[window] == label)
        if _DISC[0] < body.mean() < _DISC[1]:
            dots[window] |= body
            count += 1
    return dots if count <= _MOST_DOTS else np.zeros_like(walls)


def _continued(walls: Mask, body: Mask, radius: float) -> Mask:
    """Where the upright walls that touch a marker run on under its rim, to a wall on its other side."""
    mask, covered = walls.astype(np.uint8), dilate(body, _HALO)
    lines = np.zeros_like(walls)
    for shape in ((1, -1), (-1, 1)):
        stub, gap = (
            np.ones(int(share * radius + 3) | 1, np.uint8).reshape(shape) for share in (_STUB, _ACROSS)
        )
        stubs = cv2.morphologyEx(mask, cv2.MORPH_OPEN, stub) * dilate(covered, 1)
        bridges = (cv2.morphologyEx(mask, cv2.MORPH_CLOSE, gap) > mask) & (cv2.dilate(stubs, gap) > 0)
        impossible = bridges & (
            ~covered | (clearance(body) > radius / 2)
        )  # In plain view, or under its middle.
        lines |= bridges & (cv2.dilate(impossible.view(np.uint8), gap) == 0)
    return lines
