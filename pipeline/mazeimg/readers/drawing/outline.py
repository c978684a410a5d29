"""The corridor width and the outline of a drawn maze, apart from frames, captions and clip art."""

from __future__ import annotations

from typing import Any, NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import Components, dilate, fill_holes, ridge
from mazeimg.core.masks import clearance as depth
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around

_COARSE_CORRIDOR = 8
"""Outlines are compared at the scale at which a corridor is this many pixels wide."""
_SPAN = 1.5
"""The outline bridges gaps of up to twice this many corridors."""
_MOST_TRIALS = 14
_OPEN_FIELD = 0.42
"""With this much of its outline open, the ink is obstacles in a field."""
_ENCLOSED = 0.2
"""With less of its outline open than this, what lies in a frame is a maze of its own."""


def corridor_width(clearance: Array, middle: Mask) -> float:
    """The usual width along the middle lines. Wide ones count for more, as grain makes many narrow ones."""
    halves = np.sort(clearance[middle])
    halves = halves[(halves > 1.2) & (halves < max(clearance.shape) / 6)]
    if not len(halves):
        return 2.0 if (clearance[middle] <= 1.2).any() else max(clearance.shape) / 3
    weights = np.sqrt(halves).cumsum()
    return max(2.0, 2 * float(halves[np.searchsorted(weights, 0.42 * weights[-1])]) - 1)


class Outline(NamedTuple):
    chosen: Mask
    """Which pieces of ink are the maze's main walls."""
    inside: Mask
    corridor: float
    sealed: bool
    open_share: float
    cell_radius: float
    """How large a disc fits in the maze's wider places. Hexagonal cells are wider than their doorways."""


def find(pieces: Components, strokes: Mask, given: list[Point]) -> Outline:
    """The maze among the pieces of ink. `strokes` is that ink without its specks."""
    clearance, middle = middle_lines(strokes)
    framed = _within_frame(strokes)
    if framed is not None and np.count_nonzero(middle & framed) > 0.08 * np.count_nonzero(middle):
        found = _measure(pieces, clearance, middle & framed, given)
        is_maze = (
            np.count_nonzero(middle & found.inside) > 12 * found.corridor and found.open_share < _ENCLOSED
        )
        if found.sealed and is_maze and _holds(found.inside, given, 2 * found.corridor):
            return found
    return _measure(pieces, clearance, middle, given)


def _holds(inside: Mask, points: list[Point], slack: float) -> bool:
    return all(inside[around(point, slack)].any() for point in points)


def _measure(pieces: Components, clearance: Array, middle: Mask, given: list[Point]) -> Outline:
    corridor = corridor_width(clearance, middle)
    for _ in range(2):  # Margins and captions bias the first measure.
        lanes = middle & (clearance > 0.25 * corridor) & (clearance < 0.9 * corridor + 1)
        chosen, open_share = _main_walls(pieces, lanes, corridor, given)
        inside = enclose(pieces.select(chosen), corridor)
        if not (middle & inside).any():
            break
        rough, corridor = corridor, corridor_width(clearance, middle & inside)
        if 0.75 < corridor / rough < 1.33:
            break
    room = clearance[middle & inside]
    # Obstacles may enclose a nook by chance, far from the given ends.
    cells, is_part = room.size / corridor, pieces.count_in(inside).sum() < 0.6 * pieces.areas.sum()
    is_nook = cells < (80 if is_part else 12) and not _holds(inside, given, (1 + cells / 12) * corridor)
    if open_share >= _OPEN_FIELD or not room.size or is_nook:
        return Outline(chosen, np.ones_like(inside), corridor, False, open_share, corridor / 2)
    return Outline(chosen, inside, corridor, True, open_share, float(np.quantile(room, 0.85)))


def _within_frame(walls: Mask) -> Mask | None:
    """The hull of what a plain frame or a sheet's edge holds, since the margin there is no corridor."""
    side = max(walls.shape)
    contours, links = cv2.findContours(walls.view(np.uint8), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    areas = np.array([cv2.contourArea(contour) for contour in contours])
    for hole in sorted(np.flatnonzero(areas > 0.1 * walls.size).tolist(), key=areas.item):
        rim = cv2.approxPolyDP(contours[hole], side / 100, True)
        is_plain = cv2.arcLength(rim, True) < 1.1 * cv2.arcLength(cv2.convexHull(rim), True)
        if cv2.contourArea(contours[hole], oriented=True) < 0 or not is_plain:
            continue
        least = max(cv2.boundingRect(rim)[2:]) / 4
        held = [contours[k] for k in np.flatnonzero(links[0, :, 3] == hole).tolist()]
        if large := [contour for contour in held if max(cv2.boundingRect(contour)[2:]) > least]:
            hull = np.zeros(walls.shape, np.uint8)
            cv2.fillConvexPoly(hull, cv2.convexHull(np.vstack(large)), (1,))
            return hull.view(bool)
    return None


def enclose(walls: Mask, corridor: float) -> Mask:
    """The walls with all between them: grown, filled, and shrunk back."""
    radius = _SPAN * corridor
    pad = int(radius) + 3
    left, top, width, height = cv2.boundingRect(walls.view(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    inside = np.zeros_like(walls)
    if width:
        inside[box] = (depth(fill_holes(dilate(np.pad(walls[box], pad), radius))) > radius)[
            pad:-pad, pad:-pad
        ]
    return inside | walls


def close_cropped_sides(pieces: Components) -> Mask | None:
    """The ink with a wall along each edge of the picture that cut the outer wall off, if one did.

    There the maze's inner walls run into the edge, at places all along it.
    """
    main = pieces.areas >= max(0.2 * pieces.areas.max(), 1)
    if not main.any():
        return None
    lows, highs = pieces.boxes[main, :2], pieces.boxes[main, :2] + pieces.boxes[main, 2:]
    columns, rows = (slice(lows[:, k].min(), highs[:, k].max()) for k in (0, 1))
    cropped = []
    long = pieces.sizes > max(pieces.labels.shape) / 40
    step = min(pieces.labels.shape) // 80
    edges: tuple[Any, ...] = (0, columns), (-1, columns), (rows, 0), (rows, -1)
    inner: tuple[Any, ...] = (step, columns), (~step, columns), (rows, step), (rows, ~step)
    for edge, within in zip(edges, inner, strict=True):
        touching = long[pieces.labels[edge]]
        begins, further = (
            np.flatnonzero(np.diff(line.view(np.int8), prepend=0) > 0)
            for line in (touching, long[pieces.labels[within]])
        )
        straight_on = len(further) <= 1.4 * len(begins)  # Unlike the tips of a jagged outer wall.
        if (
            len(begins) >= 2
            and straight_on
            and touching.mean() < 0.25
            and np.ptp(begins) > 0.4 * len(touching)
        ):
            cropped.append(edge)
    if not cropped:
        return None
    walls: Mask = pieces.labels > 0
    for edge in cropped:
        walls[edge] = True
    return walls


def rim_of(inside: Mask) -> Mask:
    core = cv2.erode(
        inside.view(np.uint8), np.ones((3, 3), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    return inside > core.view(bool)


class _Trial(NamedTuple):
    chosen: Mask
    inside: Mask
    rim: Mask
    open_length: float
    """How much of the rim is not wall, in corridors."""
    open_share: float
    corridors: int


class _Sketch:
    """The pieces of ink at a coarse scale, on which sets of them are tried as the maze's walls."""

    def __init__(self, pieces: Components, middle: Mask, corridor: float) -> None:
        self.step = max(1, int(corridor / _COARSE_CORRIDOR))
        self.corridor = corridor / self.step
        ys, xs = np.nonzero(pieces.labels)
        self.shape = tuple(-(-side // self.step) for side in middle.shape)
        self.labels = np.zeros(self.shape, np.int32)
        self.labels[ys // self.step, xs // self.step] = pieces.labels[ys, xs]
        self.count = len(pieces.areas)
        self.middle = np.zeros(self.shape, bool)
        ys, xs = np.nonzero(middle)
        self.middle[ys // self.step, xs // self.step] = True

    def tally(self, where: Mask) -> Array:
        counts = np.bincount(self.labels[where], minlength=self.count)
        counts[0] = 0
        return counts

    def cluster(self, chosen: Mask, given: list[Point]) -> Mask:
        """Those of the chosen pieces that lie together round the most corridor, or round the given ends."""
        clusters = Components.of(dilate(chosen.take(self.labels), 1.1 * self.corridor))
        worth = clusters.count_in(self.middle) + 1.0
        for point in given:
            x, y = np.array(point) / self.step
            left, top, width, height = clusters.boxes.T
            worth *= np.where((left <= x) & (x <= left + width) & (top <= y) & (y <= top + height), 1, 0.1)
        worth[0] = 0
        return chosen & (self.tally(clusters.labels == worth.argmax()) > 0)

    def hull(self, chosen: Mask) -> Mask:
        hull = np.zeros(self.shape, np.uint8)
        outlines = cv2.findContours(
            chosen.take(self.labels).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )[0]
        if outlines:
            cv2.fillConvexPoly(hull, cv2.convexHull(np.vstack(outlines)), (1,))
        return hull.view(bool)

    def trial(self, chosen: Mask) -> _Trial:
        walls = chosen.take(self.labels)
        inside = enclose(walls, self.corridor)
        rim = rim_of(inside)
        gaps = np.count_nonzero(rim > dilate(walls, 0.28 * self.corridor))
        share = float(gaps / (np.count_nonzero(rim) + 1))
        return _Trial(
            chosen, inside, rim, gaps / self.corridor, share, int(np.count_nonzero(self.middle & inside))
        )


def _main_walls(pieces: Components, middle: Mask, corridor: float, given: list[Point]) -> tuple[Mask, float]:
    """Which pieces of ink give the maze its outline, and the share of that outline that is open."""
    sketch = _Sketch(pieces, middle, corridor)
    sizes = pieces.sizes
    large = sizes >= min(2.2 * corridor, sizes.max())
    large[0] = False
    best = sketch.trial(sketch.cluster(large, given))
    tried = np.zeros_like(large)
    whole = np.maximum(sketch.tally(np.ones(sketch.shape, bool)), 1)
    for _ in range(_MOST_TRIALS):
        outer = best.chosen & ~tried & (sketch.tally(best.rim) > 0)
        if not outer.any() or best.chosen.sum() < 2:
            break
        suspect = int(np.where(outer, sizes, 0).argmax())
        tried[suspect] = True
        rest = best.chosen.copy()
        rest[suspect] = False
        if (
            pieces.areas[rest].sum() < 0.05 * pieces.areas[suspect]
            and sizes[rest].max() < 0.3 * sizes[suspect]
        ):
            continue
        if sketch.tally(sketch.hull(rest))[suspect] > 0.4 * whole[suspect]:
            continue
        trial = sketch.trial(sketch.cluster(rest, given))
        apart = sketch.tally(trial.inside)[suspect] < 0.1 * whole[suspect]
        if not apart or trial.corridors < 0.4 * best.corridors:
            continue
        left, top, width, height = pieces.boxes[suspect] / sketch.step
        x, y, across, down = cv2.boundingRect(trial.inside.view(np.uint8))
        surrounds = sum([left < x, top < y, left + width > x + across, top + height > y + down]) >= 3
        is_frame = (
            surrounds and trial.open_share < _ENCLOSED and (best.open_length < 0.2 or trial.open_length > 0.7)
        )
        is_clutter = trial.open_length <= best.open_length + 0.1 and trial.corridors > 0.7 * best.corridors
        if is_frame or is_clutter:
            best = trial
    if best.open_share > 0.08:  # The outer wall may be in small pieces.
        crumbs = (sizes > 0) & ~large
        trial = sketch.trial(sketch.cluster(best.chosen | crumbs, given))
        if trial.open_length < 0.6 * best.open_length:
            best = trial
    return best.chosen, best.open_share


def foreshortening(clearance: Array, middle: Mask, corridor: float) -> Array:
    """How wide corridors are at each place against their usual width, which perspective changes."""
    ys, xs = np.nonzero(middle & (clearance > 0.18 * corridor) & (clearance < 0.85 * corridor))
    if len(xs) < 60 * corridor:
        return np.ones(1, np.float32)
    ys, xs = ys[:: len(ys) // 3000 + 1], xs[:: len(xs) // 3000 + 1]
    terms = np.column_stack([xs - xs.mean(), ys - ys.mean(), np.ones(len(xs))])
    across, down, usual = np.linalg.lstsq(terms, clearance[ys, xs], rcond=None)[0]
    columns, rows = (
        ((np.arange(side) - places.mean()) * slope / usual).astype(np.float32)
        for side, places, slope in zip(clearance.shape[::-1], (xs, ys), (across, down), strict=True)
    )
    return np.asarray(1 + columns + rows[:, None]).clip(0.55, 1.2)


def middle_lines(walls: Mask) -> tuple[Array, Mask]:
    """The distance from the walls, and its ridge."""
    clearance = depth(~walls)
    return clearance, ridge(clearance)
