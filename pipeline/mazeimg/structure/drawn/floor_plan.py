"""The floor plan of a drawing's walls: its outline, its corridors, and how much it looks like a maze."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mazeimg.core.board import CRACK, THICK, Likeness
from mazeimg.core.masks import Components, clearance, corridor_width, dilate, labels_of, ridge, rim_of
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around, points_in, rounded
from mazeimg.structure import outline

_DIRT = 0.33
"""A piece of wall smaller than this, in corridors, that stands alone is dirt."""
_OPEN_FIELD = 0.42
"""With this much of its outline open, the walls are obstacles in a field."""
_MAIN_SHARE = 0.12
"""A part of the floor with less than this share of the largest part's corridors is a nook."""
_SECOND_REGION = 0.8
"""A floor in two parts is a blocked maze, and counts for nearly as much as a whole one."""
_IN_THE_MIDDLE = 0.25
"""A middle line counts as corridor where it is this far from the walls, in corridors."""
_SMALLEST_MAZE = 15
"""A maze has at least this length of corridor, in widths."""
_FIELD_QUALITY = 0.4
"""The quality of an open field at best, so that any fair maze beats it."""
_RINGED = 0.72
"""What is left where the outermost corridor may be the outer wall: too little to settle on."""
_UNSURE = (0.2, 0.8)
_USUAL_UNSURE, _HOPELESS = 0.01, 0.35
"""The share of unsure pixels off the walls' edges that does no harm, and that leaves nothing to believe."""
_STRAY_PIECES = 8
"""Openings and loops part a maze's walls into up to so many pieces. Only those beyond count against it."""
_PIECES_A_WIDTH, _SPANNED, _IN_CRUMBS = (0.15, 0.75), (0.15, 0.35), 0.4
"""Walls count for only the last share where there are so many pieces for each width of corridor, or where
none spans so much of the outline both ways, as among words."""
_LEAST_FLOOR = 0.28
"""Even where walls are wider than corridors, this much of a maze is floor."""
_HALF_WIDTHS = (0.18, 0.85)
"""Middle lines this far from the walls are corridors'. Nearer ones are cracks', and farther ones rooms'."""
_COVER = 0.6
"""A mark that holds a disc of this radius, in corridors, reaches over the walls beside it."""
_TOUCHING = 3
"""In elements. A marker was taken off the walls with its fringe, which leaves a little room."""
_PERSPECTIVE = (0.55, 1.2)
"""The limits of the correction for perspective."""


@dataclass(frozen=True, eq=False, repr=False)
class FloorPlan:
    chance: Array
    """The probability of a wall."""
    outline: outline.Outline
    covers: Mask
    """The markers and stickers that are wider than a corridor, and so may hide walls."""
    corridor: float
    widths: Array | None
    room: Array
    """The distance from the walls in corridors, as it would be without perspective, and 0 outside."""
    middle: Mask
    """The middle lines of the corridors."""
    regions: Array
    """A number for each part of the floor that only cracks join to another."""
    lengths: Array
    """The length of the corridors in each region, in widths."""

    @property
    def sealed(self) -> bool:
        return self.outline.open_share < _OPEN_FIELD

    @property
    def unity(self) -> float:
        """How much the floor hangs together. A second region counts nearly in full, as in a blocked maze."""
        largest = np.sort(self.lengths)[::-1][:2]
        return float((largest[0] + _SECOND_REGION * largest[1:].sum()) / self.lengths.sum())

    @cached_property
    def walls(self) -> Components:
        """The pieces of wall within the outline."""
        return Components.of((self.chance >= 0.5) & self.outline.inside)

    @property
    def is_in_pieces(self) -> bool:
        """Whether the walls may be broken. Two openings part them in only two."""
        return self.sealed and int(np.count_nonzero(self.walls.sizes > self.corridor)) > 2

    @property
    def has_loops(self) -> bool:
        """Whether some wall stands free of the outer wall, so that there are two ways round it."""
        return bool(self._free_walls.any())

    @cached_property
    def _free_walls(self) -> Mask:
        is_free = self.walls.count_in(rim_of(self.outline.inside)) == 0
        return np.asarray(is_free & (self.walls.sizes > self.corridor / 2))

    @cached_property
    def main(self) -> Mask:
        """The regions that are no nooks."""
        main: Mask = (self.lengths > _MAIN_SHARE * self.lengths.max()).take(self.regions)
        return main

    @cached_property
    def likeness(self) -> Likeness:
        """How like a maze it is: enclosed, with clear walls that hang together, and a floor that does too."""
        inside, walls, length = self.outline.inside, self.chance >= 0.5, self.lengths.sum()
        square = np.ones((3, 3), np.uint8)
        lowest, highest = cv2.erode(self.chance, square), cv2.dilate(self.chance, square)
        unsure = ((lowest > _UNSURE[0]) & (highest < _UNSURE[1]))[inside].mean()
        clarity = np.interp(unsure, (_USUAL_UNSURE, _HOPELESS), (1, 0))
        unity = self.unity
        if not self.sealed:
            return Likeness(float(clarity), joined_floor=unity, outer_wall=_FIELD_QUALITY)
        pieces = Components.of(dilate(walls & inside, 1))
        spanned = pieces.boxes[:, 2:].min(axis=1).max() / min(cv2.boundingRect(inside.view(np.uint8))[2:])
        cohesion = min(
            np.interp((pieces.count - _STRAY_PIECES) / (length + 1), _PIECES_A_WIDTH, (1, _IN_CRUMBS)),
            np.interp(spanned, _SPANNED, (_IN_CRUMBS, 1)),
        )
        floor = min(1, (~walls)[inside].mean() / _LEAST_FLOOR) ** 2
        size = min(1, unity * length / _SMALLEST_MAZE)
        outer_wall = (1 - self.outline.open_share) * (_RINGED if self._is_ringed else 1)
        return Likeness(*map(float, (clarity, cohesion, unity**0.5, floor, size, outer_wall)))

    @property
    def _is_ringed(self) -> bool:
        """Whether one corridor runs all round one thick wall, as it seems to where the two are swapped."""
        inside = self.outline.inside
        if self.walls.areas.sum() < THICK * np.count_nonzero(inside):
            return False
        spans = self.walls.boxes[self._free_walls, 2:] / cv2.boundingRect(inside.view(np.uint8))[2:]
        return bool((spans > 0.5).all(axis=1).any())


def find(
    chance: Array, region: Mask, corridor: float, as_field: bool = False, markers: Mask | None = None
) -> FloorPlan | None:
    """The plan of the largest maze among the walls in `region`. None where there is nothing like one."""
    chance = _without_dirt(chance, corridor)
    walls = chance >= 0.5
    if not (walls & region).any():
        return None
    covers = np.zeros_like(walls) if markers is None else _covers(markers, walls, corridor)
    shape = outline.find(walls | covers, region | covers, corridor, markers)
    if as_field or shape.open_share >= _OPEN_FIELD:
        shape = outline.Outline(np.ones_like(walls), np.inf, 1, np.zeros_like(walls))
    else:
        corridor = min(max(corridor_width(walls, shape.inside), corridor / 2), 2 * corridor)
    distances = clearance(~walls)
    middle = ridge(distances) & shape.inside
    widths = _perspective(distances, middle, corridor)
    room = (distances - 0.5) * shape.inside / (corridor if widths is None else corridor * widths)
    middle &= room >= _IN_THE_MIDDLE
    regions = labels_of(room >= CRACK)
    lengths = np.bincount(regions[middle], minlength=regions.max() + 1) / corridor
    return (
        FloorPlan(chance, shape, covers & shape.inside, corridor, widths, room, middle, regions, lengths)
        if lengths.any()
        else None
    )


def _covers(markers: Mask, walls: Mask, corridor: float) -> Mask:
    """The wide markers that touch a wall. Where they hide the outer wall, the outline runs round them."""
    if not markers.any():
        return markers
    marks = Components.of(markers)
    is_wide = marks.count_in(clearance(markers) > _COVER * corridor) > 0
    return marks.select(is_wide & (marks.count_in(dilate(walls, _TOUCHING)) > 0))


def _without_dirt(chance: Array, corridor: float) -> Array:
    """The probabilities without specks. Those that lead to a wall stay, as parts of a broken line."""
    chains = Components.of(dilate(chance >= _UNSURE[0], 1))
    is_dirt = (chains.sizes - 2 < _DIRT * corridor) & (chains.sizes > 0)
    return np.asarray(chance * ~chains.select(is_dirt)) if is_dirt.any() else chance


def _perspective(distances: Array, middle: Mask, corridor: float) -> Array | None:
    """How wide corridors are at each place against their usual width: a plane through the measured widths."""
    is_usual = (distances > _HALF_WIDTHS[0] * corridor) & (distances < _HALF_WIDTHS[1] * corridor)
    ys, xs = np.divmod(np.flatnonzero(middle & is_usual), middle.shape[1])
    if len(xs) < 4 * _SMALLEST_MAZE * corridor:
        return None
    ys, xs = ys[:: len(ys) // 3000 + 1], xs[:: len(xs) // 3000 + 1]
    terms = np.column_stack([xs - xs.mean(), ys - ys.mean(), np.ones(len(xs))])
    across, down, usual = np.linalg.lstsq(terms, distances[ys, xs], rcond=None)[0]
    columns, rows = (
        ((np.arange(side) - places.mean()) * slope / usual).astype(np.float32)
        for side, places, slope in zip(distances.shape[::-1], (xs, ys), (across, down), strict=True)
    )
    return np.asarray(1 + columns + rows[:, None]).clip(*_PERSPECTIVE)


def middle_near(plan: FloorPlan, floor: Mask, point: Point, reach: float) -> Point | None:
    """The place in the middle of a corridor of `floor` that a point stands for, if one is within reach."""
    window = around(point, reach)
    usable, parts = floor[window], labels_of(plan.chance[window] < 0.5)
    if own := parts[point[1] - window[0].start, point[0] - window[1].start]:  # Never behind a wall.
        usable = usable & (parts == own)
    places = points_in(usable, window)
    distances = np.hypot(*(places - point).T) / plan.corridor
    if not len(places) or distances.min() * plan.corridor > reach:
        return None
    room = np.minimum(plan.room[window][usable], 0.4)
    return rounded(places[(room - 0.8 * distances).argmax()])
