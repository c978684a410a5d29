"""Markers in a drawing: patches of another colour than the walls, and dots or rings in the walls' own."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import Components, dilate, fill_holes
from mazeimg.core.masks import clearance as depth
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import points_in
from mazeimg.core.points import rounded as as_point
from mazeimg.readers.drawing.ink import Ink, strongest

_LARGEST = 3.0
"""A marker's size at most, in corridors."""


class Marker(NamedTuple):
    at: Point
    radius: float
    area: int
    coloured: bool
    window: tuple[slice, slice]
    covers: Mask
    """The ink in `window` that is the marker's and no wall's."""
    faint: bool = False
    """Whether it may be something else: a stain, a letter, or a thick spot where walls meet."""
    attached: bool = False
    """Whether it is a thick part of the walls, so that erasing it may open one."""

    def erase(self, walls: Mask) -> None:
        walls[self.window] &= ~self.covers

    def restore(self, walls: Mask) -> None:
        """Draw the straight walls that run in under the marker and out again."""
        ys, xs = np.ogrid[self.window]
        touching = np.hypot(xs - self.at[0], ys - self.at[1]) < 1.1 * self.radius
        part = walls[self.window]
        part |= self.covers & _continued(part, touching[: part.shape[0], : part.shape[1]], self.radius)


def coloured(ink: Ink, walls: Mask, inside: Mask, corridor: float, grain: float) -> list[Marker]:
    """Compact patches whose ink points another way in colour space than the walls' does.

    `walls` are the maze's main walls, and `grain` is the size of one of the picture's pixels.
    """
    coarse = np.ascontiguousarray(walls[::2, ::2])
    square = np.ones((max(3, int(corridor / 4)) | 1,) * 2, np.uint8)
    lines = cv2.morphologyEx(coarse.view(np.uint8), cv2.MORPH_TOPHAT, square).view(bool)
    # Beside thin walls, large markers are much of the ink, and mustn't set the walls' colour.
    some = ink.drop[::2, ::2][lines if lines.sum() > 0.4 * coarse.sum() else coarse].astype(np.float32)
    if not len(some):
        return []
    some = some[:: len(some) // 4000 + 1]
    wall = np.median(some[some.max(axis=1) >= np.median(some.max(axis=1))], axis=0)
    unit = wall / max(float(np.linalg.norm(wall)), 1)
    across = np.eye(3) - np.outer(unit, unit)
    odd = strongest(cv2.convertScaleAbs(cv2.transform(ink.drop.astype(np.int16), across)))
    level = max(26.0, 3.5 * float(np.median(abs(some @ across).max(axis=1))))
    near = dilate(inside, 2.5 * corridor)
    if not (odd[near] > 1.3 * level).any():
        return []
    tinted = odd > level
    patches = Components.of(dilate(tinted, min(4, 0.08 * corridor)))
    areas, cores = patches.count_in(tinted), patches.count_in(odd > 1.3 * level)
    compact = patches.sizes <= _LARGEST * corridor
    in_reach = patches.count_in(near) > 0
    sprawling = ink.drop[tinted & patches.select(~compact & (patches.count_in(walls) > 0.3 * areas))]
    hues = _directions(sprawling[:: len(sprawling) // 3000 + 1] @ across)
    mottle = odd[::2, ::2][(near > dilate(tinted, 3 * grain))[::2, ::2]]
    least_sure = min(2.5 * level, 8 * float(np.quantile(mottle, 0.99))) if mottle.size else 0
    least = max(0.012 * corridor**2, 2.5 * grain**2)
    markers = []
    wanted = np.flatnonzero(compact & in_reach & (areas >= least) & (cores >= 0.3 * areas))
    for label in wanted[np.argsort(-areas[wanted])][:40]:
        window = patches.window(label, int(0.3 * corridor + 3 * grain))
        patch = (patches.labels[window] == label) & tinted[window]
        drop = ink.drop[window].astype(np.float32)
        colour = np.median(drop[patch & (odd[window] >= np.median(odd[window][patch]))], axis=0)
        if colour.max() < 0.45 * wall.max() and areas[label] < 0.12 * corridor**2:
            continue  # The coloured fringe that compression leaves beside a wall.
        kin = (hues @ _directions(colour @ across) > 0.9).sum() * len(sprawling) / max(len(hues), 1)
        if kin > 2 * areas[label]:
            continue  # A short stretch of a coloured wall.
        weak = bool(odd[window][patch].max() < least_sure)
        if weak and walls[window][patch].mean() > 0.5:
            continue  # Compression tints coloured walls unevenly.
        length = patches.sizes[label]
        is_bar = (
            length > 0.7 * corridor
            and fill_holes(patch).sum() < 0.3 * length**2
            and patches.boxes[label, 2:].min() < 0.35 * length
        )
        if is_bar and inside[window].all():
            continue  # One wall in a colour of its own. A bar is a marker only in a gap.
        # Each pixel is some wall and some marker. What is left of the wall stays, however thin it is.
        of_wall = drop @ np.linalg.pinv(np.array([wall, colour]))[:, 0] * wall.max()
        body = fill_holes(patch)
        keep = (of_wall > max(ink.level, 0.3 * wall.max())) & ~(
            depth(np.pad(body, 1))[1:-1, 1:-1] > 1.5 * grain + 1
        )
        halo = dilate(body, 2 * grain + 1 + 0.05 * corridor)
        covers = halo & ~_attached(
            keep & halo, ink.walls[window] > dilate(body, 0.2 * corridor + 2 * grain), keep
        )
        places = points_in(body, window)
        radius = float(np.ptp(places, axis=0).max() + 1) / 2
        at = as_point(places.mean(axis=0))
        markers.append(Marker(at, radius, int(body.sum()), True, window, covers, weak))
    return markers


def _attached(part: Mask, anchor: Mask, whole: Mask) -> Mask:
    """What of `part` joins `anchor` by way of `whole`. A marker's own dark edge doesn't."""
    pieces = Components.of(whole | anchor)
    return part & pieces.select(pieces.count_in(anchor) > 0)


def _directions(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return result


def plain(walls: Mask, inside: Mask, corridor: float, grain: float) -> list[Marker]:
    """Dots that are much thicker than the walls, and rings that stand free of them."""
    thickness = depth(walls)
    crest = thickness[(thickness >= cv2.dilate(thickness, np.ones((3, 3), np.uint8))) & walls & inside]
    if not len(crest):
        return []
    half = float(np.quantile(crest, 0.6))
    pieces = Components.of(walls)
    markers = []

    short, long = pieces.boxes[:, 2:].min(axis=1), pieces.sizes
    round_ = (long <= 1.5 * corridor) & (short >= max(0.22 * corridor, 3 * grain)) & (short >= 0.5 * long)
    is_disc = (abs(pieces.areas / np.maximum(short * long, 1) - math.pi / 4) < 0.05) & (short > 10)
    loose = np.flatnonzero(round_ & (pieces.count_in(inside) > 0))
    for label in loose[:60]:
        window = pieces.window(label, 2)
        piece = pieces.labels[window] == label
        places = points_in(piece, window)
        hull = cv2.contourArea(cv2.convexHull(places.astype(np.int32)))
        body = fill_holes(dilate(piece, 1))
        is_ring = fill_holes(piece).sum() > 1.15 * piece.sum()
        stands_out = (
            is_ring
            or thickness[window][piece].max() > 1.6 * half
            or (is_disc[label] and half > 0.15 * corridor)
        )
        is_dot = stands_out and body.sum() > 0.9 * hull and hull > 0.5 * short[label] * long[label]
        if is_dot or (long[label] < corridor and half < 0.15 * corridor and _is_letter(piece, hull, half)):
            at = as_point(places.mean(axis=0))
            markers.append(Marker(at, long[label] / 2, int(body.sum()), False, window, body, not is_dot))
    for marker in markers:
        thickness[marker.window][marker.covers] = 0

    cores = Components.of((thickness > max(2.0 * half + 0.5 * grain, 0.2 * corridor)) & inside)
    for label in np.flatnonzero((cores.areas > 0) & (cores.sizes <= 1.2 * corridor))[:60]:
        window = cores.window(label, int(corridor))
        core = cores.labels[window] == label
        radius = float(thickness[window][core].max())
        if radius > corridor or cores.sizes[label] > 2.2 * radius:
            continue
        peak = core & (thickness[window] >= radius - 1)
        body = dilate(peak, radius + 1)
        covers = body & ~_continued(walls[window] > dilate(body, 1), dilate(body, 3), radius) | dilate(
            peak, 0.6 * radius
        )
        at, faint = as_point(points_in(peak, window).mean(axis=0)), radius < 3 * half
        markers.append(Marker(at, radius, int(body.sum()), False, window, covers, faint, attached=True))
    return markers


def _is_letter(piece: Mask, hull: float, half: float) -> bool:
    """Whether a free piece of ink is a stroke that winds about, unlike a bit of wall or its corner."""
    strokes = max(
        int((np.diff(lines.view(np.int8), axis=0) > 0).sum(axis=0).max()) for lines in (piece, piece.T)
    )
    return strokes >= 2 and hull > 12 * half**2


def _continued(walls: Mask, touching: Mask, radius: float) -> Mask:
    """Where the straight walls that are `touching` a dot would run on under it, up to the next wall."""
    mask = walls.astype(np.uint8)
    bridged = np.zeros(walls.shape, bool)
    for shape in ((1, -1), (-1, 1)):
        stub, gap, reach = (
            np.ones(int(share * radius + 3) | 1, np.uint8).reshape(shape) for share in (0.25, 2.2, 4.4)
        )
        stubs = cv2.morphologyEx(mask, cv2.MORPH_OPEN, stub) * touching
        bridged |= (cv2.dilate(stubs, reach) > 0) & (cv2.morphologyEx(mask, cv2.MORPH_CLOSE, gap) > 0)
    return bridged


def is_on(marker: Marker, points: list[Point], slack: float = 1) -> bool:
    return any(math.dist(marker.at, point) <= 1.2 * marker.radius + slack for point in points)
