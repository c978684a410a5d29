"""From one guess at the walls to a plan: the ink is cleared of dirt and markers, and measured."""

from __future__ import annotations

import numpy as np

from mazeimg.core.masks import Components, dilate, ridge
from mazeimg.core.masks import clearance as depth
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import around
from mazeimg.readers.drawing import markers, outline, spots
from mazeimg.readers.drawing.ink import Canvas, Ink
from mazeimg.readers.drawing.markers import Marker
from mazeimg.readers.drawing.plan import Plan

_DIRT = 0.33
"""Ink smaller than this share of a corridor is no wall."""
_FIELD_CORRIDORS = 20
"""In an open field, dirt is judged as if at least so many corridors spanned the picture."""


def survey(view: Canvas, ink: Ink, given: list[Point]) -> Plan | None:
    """None where the ink is nothing like walls."""
    grain = max(view.scale, 1)
    pieces = Components.of(ink.walls)
    if (mended := outline.close_cropped_sides(pieces)) is not None:
        pieces = Components.of(mended)
    kept = pieces.sizes > max(3 * grain, max(ink.walls.shape) / 130)
    if not kept.any() or pieces.areas.sum() > 0.85 * ink.walls.size:
        return None
    shape = outline.find(pieces, pieces.select(kept), given)
    inside, corridor = shape.inside, shape.corridor

    def meant(found: list[Marker]) -> list[Marker]:
        """In a field whose ends are given, every other patch is an obstacle."""
        return [each for each in found if shape.sealed or len(given) < 2 or markers.is_on(each, given)]

    measure = corridor if shape.sealed else min(corridor, max(inside.shape) / _FIELD_CORRIDORS)
    walls = _tidy(pieces, shape.chosen, inside, measure, grain)
    found = meant(markers.coloured(ink, pieces.select(shape.chosen), inside, corridor, grain))
    hidden_walls = _lift(found, walls, shape)
    dots = []
    if sum(not marker.faint for marker in found) < 2:
        dots = _thin_out(meant(markers.plain(walls, inside, corridor, grain)), walls, given)

    def without(dots: list[Marker]) -> Plan:
        cleared = walls.copy()
        for dot in dots:
            dot.erase(cleared)
        clearance = depth(~cleared)
        middle = ridge(clearance) & inside
        clearance *= inside / outline.foreshortening(clearance, middle, corridor)
        plan = Plan(
            cleared, inside, shape.sealed, shape.open_share, corridor, clearance, middle, (), hidden_walls
        )
        return plan._replace(spots=spots.find(plan, view, found, dots))

    # A blot on a wall is erased only where the maze has too few ends without it.
    clear = [dot for dot in dots if not dot.attached or markers.is_on(dot, given, corridor)]
    plan = without(clear)
    enough = len(given) == 2 or sum(spot.kind != "centre" for spot in plan.spots) >= 2
    return plan if enough or len(clear) == len(dots) else without(dots)


def _lift(found: list[Marker], walls: Mask, shape: outline.Outline) -> bool:
    """Take coloured markers off `walls`, and say whether one was so wide that walls had to be guessed."""
    corridor = shape.corridor
    for marker in found:
        marker.erase(walls)
    if found:
        rest = Components.of(walls)
        touched = sum(rest.count_in(_spread(marker, walls.shape)) for marker in found[:4])
        walls &= ~rest.select((touched > 0) & (rest.sizes < 0.5 * corridor))
    wide = [
        marker
        for marker in found
        if marker.radius > max(0.62 * corridor, 1.1 * shape.cell_radius)
        and marker.area > 1.15 * corridor**2
        and shape.inside[around(marker.at, 0.3 * corridor)].all()
    ]
    for marker in wide:
        marker.restore(walls)
    return bool(wide)


def _thin_out(dots: list[Marker], walls: Mask, given: list[Point]) -> list[Marker]:
    """More than two dots are no ends. Letters are erased from `walls`, while posts and pillars stay."""
    if len(dots) <= 2:
        return dots
    lettered = sum(dot.faint and not dot.attached for dot in dots) >= len(dots) / 2
    for dot in dots:
        if (lettered and not dot.attached) or markers.is_on(dot, given):
            dot.erase(walls)
    clear = [dot for dot in dots if not dot.faint]
    return [] if lettered or len(clear) > 2 else clear


def _spread(marker: Marker, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask[marker.window] = dilate(marker.covers, 2)
    return mask


def _tidy(pieces: Components, chosen: Mask, inside: Mask, corridor: float, grain: float) -> Mask:
    """The ink without dirt, without what lies outside, and without arrows that poke into a gap."""
    within = pieces.count_in(inside)
    loose = ~chosen & (within < pieces.areas)
    beyond = pieces.count_in(~dilate(inside, 0.3 * corridor + 1)) if (loose & (within > 0)).any() else 0
    solid = (pieces.sizes >= _DIRT * corridor) | chosen
    rounded = (pieces.sizes >= 0.2 * corridor) & (
        pieces.boxes[:, 2:].min(axis=1) >= max(0.7 * 0.2 * corridor, 3 * grain)
    )
    keep = (solid | rounded) & (within > 0) & ~(loose & (beyond > 0))
    walls = pieces.select(keep)
    crumbs = ~keep & (within > 0) & ~solid
    if crumbs.any():
        # A crumb close to a wall, or to other crumbs that lead to one, is part of a broken line.
        chains = Components.of(dilate(walls | pieces.select(crumbs), min(4, max(1, 0.07 * corridor))))
        walls |= pieces.select(crumbs) & chains.select(chains.count_in(walls) > 0)
    return walls
