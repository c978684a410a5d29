"""What one guess at the walls shows: the corridors, the outline, and the places that may be ends."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.model import Spot
from mazeimg.picture import Array, Mask, Point
from mazeimg.stages.classify.ink import Canvas, Ink
from mazeimg.stages.locate import markers, outline
from mazeimg.stages.locate.ends import role_of
from mazeimg.stages.locate.shapes import Pieces, around, as_point, depth, grow, labels_of, points_in, ridge

CRACK = 0.15
"""A way that keeps less than this share of a corridor's width from the walls on both sides is a crack."""

_DIRT = 0.33


class Plan(NamedTuple):
    walls: Mask
    inside: Mask
    sealed: bool
    """Whether there is an outer wall at all."""
    open_share: float
    corridor: float
    clearance: Array
    """The distance from the walls as it would be without perspective, and 0 outside."""
    middle: Mask
    spots: tuple[Spot, ...]
    hidden_walls: bool
    """Whether a marker lies over walls."""

    @property
    def least_clearance(self) -> float:
        return CRACK * self.corridor + 0.5


def survey(view: Canvas, ink: Ink, given: list[Point]) -> Plan | None:
    """None where the ink is nothing like walls."""
    grain = max(view.scale, 1)
    pieces = Pieces.of(ink.walls)
    if (mended := outline.close_cropped_sides(pieces)) is not None:
        pieces = Pieces.of(mended)
    kept = pieces.sizes > max(3 * grain, max(ink.walls.shape) / 130)
    if not kept.any() or pieces.areas.sum() > 0.85 * ink.walls.size:
        return None
    chosen, inside, corridor, sealed, open_share, cell_radius = outline.find(
        pieces, pieces.select(kept), given
    )

    def meant(found: list[markers.Marker]) -> list[markers.Marker]:
        """In a field whose ends are given, every other patch is an obstacle."""
        return [marker for marker in found if sealed or len(given) < 2 or markers.is_on(marker, given)]

    found = meant(markers.coloured(ink, pieces.select(chosen), inside, corridor, grain))
    walls = _tidy(pieces, chosen, inside, corridor, grain)
    for marker in found:
        marker.erase(walls)
    if found:
        rest = Pieces.of(walls)
        touched = sum(rest.tally(_spread(marker, walls.shape)) for marker in found[:4])
        walls &= ~rest.select((touched > 0) & (rest.sizes < 0.5 * corridor))
    wide = [
        marker
        for marker in found
        if marker.radius > max(0.62 * corridor, 1.1 * cell_radius)
        and marker.area > 1.15 * corridor**2
        and inside[around(marker.at, 0.3 * corridor)].all()
    ]
    for marker in wide:
        marker.restore(walls)
    dots = meant(markers.plain(walls, inside, corridor, grain)) if sum(not m.faint for m in found) < 2 else []
    if len(dots) > 2:  # So many are no ends. Letters are no walls either, but posts and pillars are.
        lettered = sum(dot.faint and not dot.attached for dot in dots) >= len(dots) / 2
        for dot in dots:
            if (lettered and not dot.attached) or markers.is_on(dot, given):
                dot.erase(walls)
        dots = [] if lettered else [dot for dot in dots if not dot.faint]
        dots = dots if len(dots) <= 2 else []

    def without(dots: list[markers.Marker]) -> Plan:
        cleared = walls.copy()
        for dot in dots:
            dot.erase(cleared)
        clearance = depth(~cleared)
        middle = ridge(clearance) & inside
        clearance *= inside / outline.foreshortening(clearance, middle, corridor)
        plan = Plan(cleared, inside, sealed, open_share, corridor, clearance, middle, (), bool(wide))
        return plan._replace(spots=_spots(plan, view, found, dots))

    # A blot on a wall is erased only where the maze has too few ends without it.
    clear = [dot for dot in dots if not dot.attached or markers.is_on(dot, given, corridor)]
    plan = without(clear)
    enough = len(given) == 2 or sum(spot.kind != "centre" for spot in plan.spots) >= 2
    return plan if enough or len(clear) == len(dots) else without(dots)


def _spread(marker: markers.Marker, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask[marker.window] = grow(marker.covers, 2)
    return mask


def _tidy(pieces: Pieces, chosen: Mask, inside: Mask, corridor: float, grain: float) -> Mask:
    """The ink without dirt, without what lies outside, and without arrows that poke into a gap."""
    within = pieces.tally(inside)
    loose = ~chosen & (within < pieces.areas)
    beyond = pieces.tally(~grow(inside, 0.3 * corridor + 1)) if (loose & (within > 0)).any() else 0
    solid = (pieces.sizes >= _DIRT * corridor) | chosen
    rounded = (pieces.sizes >= 0.2 * corridor) & (
        pieces.boxes[:, 2:].min(axis=1) >= max(0.7 * 0.2 * corridor, 3 * grain)
    )
    keep = (solid | rounded) & (within > 0) & ~(loose & (beyond > 0))
    walls = pieces.select(keep)
    crumbs = ~keep & (within > 0) & ~solid
    if crumbs.any():
        # A crumb close to a wall, or to other crumbs that lead to one, is part of a broken line.
        chains = Pieces.of(grow(walls | pieces.select(crumbs), min(4, max(1, 0.07 * corridor))))
        walls |= pieces.select(crumbs) & chains.select(chains.tally(walls) > 0)
    return walls


def _spots(
    plan: Plan, view: Canvas, found: list[markers.Marker], dots: list[markers.Marker]
) -> tuple[Spot, ...]:
    labels = labels_of(plan.clearance >= plan.least_clearance)
    lengths = np.bincount(labels[plan.middle], minlength=labels.max() + 1)
    lengths[0] = 0
    if not lengths.any():
        return ()
    floor = _of_length(labels, lengths, 0.12 * lengths.max())
    openings = _openings(plan, floor) if plan.sealed else []
    if plan.sealed and len(openings) == 1:  # A blocked maze's other gap may lead into only a little of it.
        wider = _openings(plan, _of_length(labels, lengths, 3 * plan.corridor) | floor)
        openings = wider if len(wider) == 2 else openings
    elif plan.sealed and not openings:
        openings = _capped(plan, floor)
    placed: list[tuple[markers.Marker, Spot]] = []
    for marker in found + dots:
        shown = view.rgb[marker.window][marker.covers]
        role = role_of(np.median(shown, axis=0).tolist()) if marker.coloured and len(shown) else ""
        x, y = marker.at
        if plan.inside[around(marker.at, 0.5 * marker.radius)].any():
            at = settle(plan, marker.at, marker.radius + 0.5 * plan.corridor, floor)
            if at and not floor[at[::-1]] and _is_near_rim(plan, at):
                at = None  # Something beside the maze, in a pocket of the outline.
        else:  # A marker outside points at the opening beside it.
            beside = min(openings, key=lambda spot: math.dist(spot.at, (x, y)), default=None)
            close = beside and math.dist(beside.at, marker.at) <= 2.5 * plan.corridor + marker.radius
            at = beside.at if beside and close else None
        if at is not None and all(math.dist(at, spot.at) > plan.corridor for _, spot in placed):
            beats_gaps = (
                not marker.coloured
                and len(openings) == 2
                and all(math.dist(at, gap.at) > 2 * plan.corridor for gap in openings)
            )
            doubt = "took dots in the walls' colour as the ends, and not the two gaps" * beats_gaps
            if marker.coloured and marker.faint:
                doubt = "took a faint tint as an end"
            placed.append((marker, Spot(at, "marker", role, doubt=doubt)))
    centre = _centre(plan, floor)
    return (*_likely(placed, openings, centre, plan.corridor), *openings, *centre)


def _of_length(labels: Array, lengths: Array, least: float) -> Mask:
    pieces: Mask = (lengths >= least).take(labels)
    return pieces


def _capped(plan: Plan, floor: Mask) -> list[Spot]:
    """Two gaps in a thick outer wall that only a thin line closes, such as a plot's frame."""
    rim = outline.rim_of(plan.inside)
    thickness = depth(~floor) - plan.least_clearance
    thin = Pieces.of(rim & (thickness < 0.4 * np.median(thickness[rim])))
    if (
        np.median(thickness[rim]) < 0.4 * plan.corridor
        or len(thin.areas) != 3
        or thin.sizes.max() > 2 * plan.corridor
    ):
        return []
    middles = (as_point(box[:2] + box[2:] // 2) for box in thin.boxes[1:])
    return [Spot(at, "opening") for middle in middles if (at := settle(plan, middle, plan.corridor, floor))]


def _is_near_rim(plan: Plan, at: Point) -> bool:
    nearby = plan.inside[around(at, 0.4 * plan.corridor)]
    return nearby.shape[0] != nearby.shape[1] or not nearby.all()


def _likely(
    placed: list[tuple[markers.Marker, Spot]], openings: list[Spot], centre: list[Spot], corridor: float
) -> list[Spot]:
    """The markers that are meant as ends."""
    sure = [(marker, spot) for marker, spot in placed if not marker.faint]
    others = [other for other in openings + centre if not other.doubt]
    free = [other for other in others if all(math.dist(other.at, spot.at) > 2 * corridor for _, spot in sure)]
    if len(openings) >= 2:
        placed = sure
    elif len(sure) + len(free) >= 2:
        placed = [(marker, spot) for marker, spot in placed if not (marker.faint and marker.coloured)]
    spots = [spot for _, spot in placed]
    if len(placed) > 2:
        starts, ends = ([spot for spot in spots if spot.role == role] for role in ("start", "end"))
        if len(starts) == len(ends) == 1:
            return starts + ends
        if placed[1][0].area > 2.5 * placed[2][0].area:
            return spots[:2]
        return [] if len(openings) == 2 else spots
    if len(placed) == 2 and len(openings) >= 2:
        first, second = (marker for marker, _ in placed)
        alike = 0.4 < first.area / second.area < 2.5
        if not alike and not (first.coloured and second.coloured):
            return [spot for marker, spot in placed if marker.coloured]
    if len(placed) == 1 and len(openings) >= 2 and not placed[0][0].coloured:
        return []
    return spots


def _openings(plan: Plan, floor: Mask) -> list[Spot]:
    """Where the main floor reaches the outline, by a way that is no crack."""
    gates = Pieces.of(outline.rim_of(plan.inside) & floor)
    found = []
    for label in np.flatnonzero(gates.areas).tolist():
        window = gates.window(label)
        room = plan.clearance[window] * (gates.labels[window] == label)
        widest = points_in(room >= room.max() - 0.5, window)
        at = as_point(widest[np.linalg.norm(widest - widest.mean(axis=0), axis=1).argmin()])
        if room.max() >= 0.24 * plan.corridor:
            found.append((min(float(room.max()), 1.5 * _neck(plan, at)), at))
    found.sort(reverse=True)
    least = 0.24 * plan.corridor
    if len(found) > 2:
        least = max(least, 0.62 * min(found[1][0], plan.corridor / 2))
    spots: list[Spot] = []
    for room, at in found:
        if room >= least and all(math.dist(at, spot.at) > 0.9 * plan.corridor for spot in spots):
            spots.append(Spot(at, "opening"))
    return spots


def _neck(plan: Plan, at: Point) -> float:
    """The clearance with which one gets from an opening well into the maze."""
    window = around(at, 2.5 * plan.corridor)
    room = plan.clearance[window]
    x, y = at[0] - window[1].start, at[1] - window[0].start
    deep = depth(np.pad(plan.inside[window], 1))[1:-1, 1:-1] > 0.55 * plan.corridor
    for level in np.linspace(room[y, x], plan.least_clearance, 7):
        labels = labels_of(room >= level)
        if (deep & (labels == labels[y, x])).any():
            return float(level)
    return plan.least_clearance


def _centre(plan: Plan, floor: Mask) -> list[Spot]:
    """A room in the middle, or the very middle of a maze that is round."""
    moments = cv2.moments(plan.inside.view(np.uint8), binaryImage=True)
    if not plan.sealed or not moments["m00"]:
        return []
    middle = round(moments["m10"] / moments["m00"]), round(moments["m01"] / moments["m00"])
    radius = math.sqrt(moments["m00"] / math.pi)
    window = around(middle, 0.15 * radius + plan.corridor / 2)
    room = plan.clearance[window] * floor[window]
    elsewhere = plan.middle & floor
    elsewhere[window] = False
    crossing = np.quantile(plan.clearance[elsewhere], 0.998) if elsewhere.any() else 0
    if room.max() >= max(0.8 * plan.corridor, 1.15 * crossing):
        places = points_in(room >= 0.97 * room.max(), window)
        return [Spot(as_point(places[np.linalg.norm(places - middle, axis=1).argmin()]), "centre")]
    hull = cv2.convexHull(cv2.findNonZero(outline.rim_of(plan.inside).view(np.uint8)))
    corners = len(cv2.approxPolyDP(hull, 0.06 * radius, True))
    at = settle(plan, middle, plan.corridor, floor) if corners > 5 else None
    return (
        []
        if at is None
        else [Spot(at, "centre", doubt="found only one way in, and took the middle as the other end")]
    )


def settle(plan: Plan, point: Point, reach: float, prefer: Mask | None = None) -> Point | None:
    """The place in the middle of a corridor that a point stands for, if there is one within reach.

    From the floor it is never one behind a wall.
    """
    window = around(point, reach + plan.corridor)
    room = plan.clearance[window]
    x, y = point[0] - window[1].start, point[1] - window[0].start
    ys, xs = np.ogrid[: room.shape[0], : room.shape[1]]
    distance = np.hypot(xs - x, ys - y)
    clear = room >= plan.least_clearance
    usable = clear & (distance <= reach + plan.least_clearance)
    if not plan.walls[point[::-1]]:
        pieces = labels_of(~plan.walls[window] & (distance <= reach + plan.least_clearance))
        if (usable & (pieces == pieces[y, x])).any():
            usable &= pieces == pieces[y, x]
    if prefer is not None and (usable & prefer[window]).any():
        usable &= prefer[window]
    if not usable.any():
        return None
    entry = np.unravel_index(np.where(usable, distance, np.inf).argmin(), room.shape)
    pieces = labels_of(clear & (np.hypot(xs - entry[1], ys - entry[0]) <= 0.6 * plan.corridor))
    merit = np.minimum(room, 0.42 * plan.corridor) - 0.2 * distance
    row, column = np.unravel_index(np.where(pieces == pieces[entry], merit, -np.inf).argmax(), room.shape)
    return int(column) + window[1].start, int(row) + window[0].start
