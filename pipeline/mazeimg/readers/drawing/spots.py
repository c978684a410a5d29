"""The places in a drawing that may be its ends: markers, openings and the centre."""

from __future__ import annotations

import math

import cv2
import numpy as np

from mazeimg.core.candidate import Spot, role_of
from mazeimg.core.masks import Components, labels_of
from mazeimg.core.masks import clearance as depth
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around, points_in
from mazeimg.core.points import rounded as as_point
from mazeimg.readers.drawing import outline
from mazeimg.readers.drawing.ink import Canvas
from mazeimg.readers.drawing.markers import Marker
from mazeimg.readers.drawing.plan import Plan, settle


def find(plan: Plan, view: Canvas, found: list[Marker], dots: list[Marker]) -> tuple[Spot, ...]:
    labels, lengths = plan.regions()
    if not lengths.any():
        return ()
    floor = _of_length(labels, lengths, 0.12 * lengths.max())
    openings = _openings(plan, floor) if plan.sealed else []
    if plan.sealed and len(openings) == 1:  # A blocked maze's other gap may lead into only a little of it.
        wider = _openings(plan, _of_length(labels, lengths, 3 * plan.corridor) | floor)
        openings = wider if len(wider) == 2 else openings
    elif plan.sealed and not openings:
        openings = _capped(plan, floor)
    placed: list[tuple[Marker, Spot]] = []
    for marker in found + dots:
        shown = view.rgb[marker.window][marker.covers]
        role = role_of(np.median(shown, axis=0).tolist()) if marker.coloured and len(shown) else ""
        if plan.inside[around(marker.at, 0.5 * marker.radius)].any():
            at = settle(plan, marker.at, marker.radius + 0.5 * plan.corridor, floor)
            if at and not floor[at[::-1]] and (marker.faint or _is_near_rim(plan, at)):
                at = None  # Something beside the maze, in a pocket of the outline.
        else:  # A marker outside points at the opening beside it.
            beside = min(openings, key=lambda spot: math.dist(spot.at, marker.at), default=None)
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
    thin = Components.of(rim & (thickness < 0.4 * np.median(thickness[rim])))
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
    placed: list[tuple[Marker, Spot]], openings: list[Spot], centre: list[Spot], corridor: float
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
    gates = Components.of(outline.rim_of(plan.inside) & floor)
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
