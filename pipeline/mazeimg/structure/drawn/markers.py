"""The marks in a drawing, and how much each looks like an end. Sizes are in corridors."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.landmark import Landmark, role_of
from mazeimg.core.masks import Components, dilate
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import around, nearest, points_in, rounded, straight
from mazeimg.core.reading import NOTICED, SURE
from mazeimg.structure.drawn.floor_plan import FloorPlan, middle_near

_LARGEST = 3.5
"""The size of a mark inside the maze at most. Clip art beside an opening may be larger."""
_ONE_FIGURE = 0.25
"""Marks that are less than twice this apart are parts of one figure."""
_RING = 1.4
"""The two sides of a ring that is drawn round an end are at most this far apart."""
_GROUP, _FIGURE = 5, 0.5
"""The figures of a group are at most this far apart, and each has this area."""
_CORE = 0.8
_MOSTLY, _PARTLY, _STANDING = 0.8, 0.3, 0.3
"""The shares of a blob that lie inside the outline, and that are floor, for it to stand in the maze."""
_UNCONFIRMED = 0.55
"""A mark that points at no opening, or that nothing on the floor bears out, is never a sure one."""
_VISIBLE, _CLEAR_OF_WALLS = 24, 0.15
_POINTING = 2.0
"""A mark outside points at an opening that is within this of its edge."""
_AT_AN_OPENING = 1.5
_ALIKE = 40
"""Marks whose colours differ by less than this in each channel may be of one kind."""
_STANDS_OUT = 2.5
"""A mark with so many times the area of another is of another size."""
_STRENGTHS = (NOTICED, 0.5, SURE, 0.85), (0.08, 0.2, 0.6, 1)
"""A mark's strength at these probabilities."""
_PICK_UP, _SMALL, _IN_A_NOOK = 0.15, 0.6, 0.7
"""What is left of that for one of many alike, one much smaller than two others, and one in a nook."""
_A_SCENE, _IN_A_SCENE = 4, 0.75
"""Among more different marks than this, each keeps so much, which no longer beats two openings."""
_A_KIND, _CROWD = 3, 20
"""So many marks of one size and colour are pick-ups or decoration, and so is a larger crowd of one size."""
_MOST, _COLOUR_BIN = 40, 64
"""So many blobs are looked at. Of more, those of a rare colour, to so many levels, come first."""


class Mark(NamedTuple):
    landmark: Landmark
    chance: float
    area: int
    at_opening: bool
    on_main_floor: bool


def markers(plan: FloorPlan, rgb: Array, chance: Array, openings: list[Landmark]) -> list[Landmark]:
    """The marks in or near the maze, each with its strength. `chance` is the probability of a mark."""
    marks: list[Mark] = []
    for mark in _marks(plan, rgb, chance, [opening.at for opening in openings]):
        if not any(_together(mark, other, plan) for other in marks):
            marks.append(mark)
    sure = [mark for mark in marks if mark.chance >= SURE]
    has_two_ways = sum(not opening.spare for opening in openings) <= 2
    unlike = [mark for mark in sure if sum(_are_alike(mark, other) for other in sure) < _A_KIND]
    few = [mark for mark in unlike if sum(_are_of_a_size(mark, other) for other in unlike) <= _CROWD]
    lone = [mark for mark in sure if (mark.at_opening and has_two_ways) or mark in few]
    second_area = sorted(mark.area for mark in lone)[-2] if len(lone) > 2 else 0
    roles = [mark.landmark.role for mark in sure]

    def strength(mark: Mark) -> float:
        value = float(np.interp(mark.chance, *_STRENGTHS))
        if mark in sure and mark not in lone:
            value *= _PICK_UP
        if not mark.at_opening and mark.area < second_area:
            value *= max(_SMALL, _SMALL ** math.log(second_area / mark.area, _STANDS_OUT))
        is_the_only_one = mark.landmark.role and roles.count(mark.landmark.role) == 1
        if len(lone) > _A_SCENE and not mark.at_opening and not is_the_only_one:
            value *= _IN_A_SCENE
        return value if mark.on_main_floor or mark.at_opening else value * _IN_A_NOOK

    return [mark.landmark._replace(strength=strength(mark)) for mark in marks]


def _marks(plan: FloorPlan, rgb: Array, chance: Array, gates: list[Point]) -> Iterator[Mark]:
    """Each blob near the maze that has a place on the floor, the weightiest first."""
    if not (noticed := chance >= NOTICED).any():
        return
    blobs = Components.of(dilate(chance >= SURE, _ONE_FIGURE * plan.corridor) | noticed)
    near = blobs.count_in(dilate(plan.outline.inside, _POINTING * plan.corridor)) > 0
    weights = np.bincount(blobs.labels[noticed], chance[noticed] ** 3, len(near)) * near
    main = plan.main
    labels = np.flatnonzero(weights)
    if len(labels) > _MOST:
        xs, ys = (blobs.boxes[labels, :2] + blobs.boxes[labels, 2:] // 2).T
        _, kinds, counts = np.unique(
            rgb[ys, xs] // _COLOUR_BIN, axis=0, return_inverse=True, return_counts=True
        )
        labels = labels[np.argsort(-weights[labels] / counts[kinds.ravel()])[:_MOST]]
    for label in labels[np.argsort(-weights[labels])]:
        window = blobs.window(label)
        blob = chance[window] * (blobs.labels[window] == label)
        core = blob >= min(_CORE * blob.max(), SURE)
        colour = _colour(rgb[window][core])
        own = core & (abs(rgb[window] - np.array(colour)).max(axis=2) < _ALIKE)  # It may touch a pick-up.
        is_inside = plan.outline.inside[window][core].all()
        is_told = role_of(colour) and is_inside and own.sum() > _PARTLY * core.sum()
        at, share = _place(plan, main, points_in(own if is_told else core, window), gates)
        if at is not None:
            peak = float(blob.max()) * share
            if plan.outline.inside[window].all() and not _shows(plan, rgb, window, core):
                peak *= _UNCONFIRMED
            doubt = "took a faint mark as an end" * (peak < SURE)
            at_gate = any(math.dist(at, gate) <= _AT_AN_OPENING * plan.corridor for gate in gates)
            landmark = Landmark(at, "marker", role_of(colour), doubt=doubt, colour=colour)
            yield Mark(
                landmark,
                peak,
                int(np.count_nonzero(core)),
                at_gate,
                bool(plan.regions[at[::-1]] == plan.lengths.argmax()),
            )


def _shows(plan: FloorPlan, rgb: Array, window: tuple[slice, slice], core: Mask) -> bool:
    """Whether anything lies on the floor there. The network also suspects marks in odd corners."""
    open_floor = core & (plan.room[window] > _CLEAR_OF_WALLS)
    nearby = around(rounded(points_in(core, window).mean(axis=0)), _LARGEST * plan.corridor)
    floor = rgb[nearby][plan.middle[nearby]]
    if not len(floor) or not open_floor.any():
        return False
    return bool(
        np.count_nonzero(abs(rgb[window][open_floor] - np.median(floor, axis=0)).max(axis=1) > _VISIBLE) > 2
    )


def _place(plan: FloorPlan, main: Mask, pixels: Array, gates: list[Point]) -> tuple[Point | None, float]:
    """The floor that a blob stands for, and how much of its probability counts there."""
    middle, size = rounded(pixels.mean(axis=0)), float(np.ptp(pixels, axis=0).max() + 1)
    inside = plan.outline.inside[pixels[:, 1], pixels[:, 0]].mean()
    on_floor = main[pixels[:, 1], pixels[:, 0]]
    gate = min(gates, key=lambda gate: np.hypot(*(pixels - gate).T).min(), default=None)
    if gate is not None and np.hypot(*(pixels - gate).T).min() > _POINTING * plan.corridor:
        gate = None
    is_large = size > _LARGEST * plan.corridor / 2 and not plan.covers[middle[::-1]]
    if inside > _MOSTLY and is_large and on_floor.mean() > _STANDING:
        return rounded(pixels[on_floor][_towards_the_middle(plan, pixels[on_floor])]), 1  # Clip art in a bay.
    if inside > _PARTLY and size <= _LARGEST * plan.corridor:
        at = middle_near(plan, main, middle, (size + plan.corridor) / 2)
        return at or gate or _in_a_nook(plan, middle), 1
    if gate is not None or inside > _PARTLY:
        return gate, 1
    beyond = nearest(main, middle) or middle  # It may point at a gap that a line closes.
    return beyond if np.hypot(*(pixels - beyond).T).min() <= _POINTING * plan.corridor else None, _UNCONFIRMED


def _towards_the_middle(plan: FloorPlan, pixels: Array) -> int:
    moments = cv2.moments(plan.outline.inside.view(np.uint8), binaryImage=True)
    return int(np.hypot(*(pixels - np.array([moments["m10"], moments["m01"]]) / moments["m00"]).T).argmin())


def _in_a_nook(plan: FloorPlan, middle: Point) -> Point | None:
    """A mark that is walled in is an end all the same, and the maze then has no path."""
    is_inside = plan.outline.inside[around(middle, plan.corridor / 2)].all()
    return middle_near(plan, plan.regions > 0, middle, plan.corridor / 2) if is_inside else None


def _colour(pixels: Array) -> tuple[int, ...]:
    """The colour of the more vivid half, since a ring or a letter has floor in it."""
    spread = np.ptp(pixels, axis=1)
    return tuple(map(int, np.median(pixels[spread >= np.median(spread)], axis=0)))


def _together(one: Mark, other: Mark, plan: FloorPlan) -> bool:
    """Whether two marks are one place. Large figures in one room, such as dishes, are a group."""
    apart = math.dist(one.landmark.at, other.landmark.at) / plan.corridor
    if apart <= _RING and {one.landmark.role, other.landmark.role} != {"start", "end"}:
        return True
    if apart <= 1 or apart > _GROUP or min(one.area, other.area) < _FIGURE * plan.corridor**2:
        return apart <= 1
    xs, ys = straight(one.landmark.at, other.landmark.at).T
    walls = plan.walls  # The figures' own ink parts nothing.
    is_parted = (walls.sizes[walls.labels[ys, xs]] > _LARGEST * plan.corridor).any()
    return not is_parted and {one.landmark.role, other.landmark.role} != {"start", "end"}


def _are_of_a_size(one: Mark, other: Mark) -> bool:
    return 1 / _STANDS_OUT < one.area / other.area < _STANDS_OUT


def _are_alike(one: Mark, other: Mark) -> bool:
    difference = abs(np.subtract(one.landmark.colour or 0, other.landmark.colour or 0)).max()
    return bool(difference < _ALIKE) and _are_of_a_size(one, other)
