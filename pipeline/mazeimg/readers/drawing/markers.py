"""The marks in a drawing, and which of them are meant as its ends. Sizes are in corridors."""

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
from mazeimg.readers.drawing.plan import Plan, middle_near

NOTICED, SURE = 0.3, 0.6
"""The probabilities from which a mark is offered, and from which it counts beside two openings."""
_LARGEST = 3.5
"""The size of a mark inside the maze at most. Clip art beside an opening may be larger."""
_ONE_FIGURE = 0.25
"""Marks that are less than twice this apart are parts of one figure."""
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
_ODD_COLOUR, _PLAINLY_ODD = 14, 54
"""How far a colour is from those of the walls and the floor, in Cr and Cb, to be noticed and to be sure."""
_COMMON = 6
"""A colour that covers more than so many squares of a corridor's width is the maze's own."""
_HUE_BIN = 4
_ALIKE = 40
"""Marks whose colours differ by less than this in each channel may be of one kind."""
_STANDS_OUT, _SURER = 2.5, 0.15
"""How many times larger two marks must be than the rest to be the ends, or how much surer."""
_A_PATTERN = 4
"""More marks than this don't beat two openings, whichever stand out."""
_CROWD, _MOST = 20, 40


class Mark(NamedTuple):
    landmark: Landmark
    chance: float
    area: int
    at_opening: bool
    on_main_floor: bool


def markers(
    plan: Plan, rgb: Array, chance: Array, openings: list[Landmark], has_room: bool
) -> list[Landmark]:
    """`chance` is the probability of a mark. Those that aren't meant as ends are spare."""
    gates = [landmark.at for landmark in openings]
    marks: list[Mark] = []
    for mark in _marks(plan, rgb, chance, gates):
        if not any(_together(mark, other, plan) for other in marks):
            marks.append(mark)
    ways_in = [landmark.at for landmark in openings if not landmark.spare]
    leading_in = sum(plan.regions[at[::-1]] == plan.lengths.argmax() for at in ways_in)
    meant = _meant(marks, len(ways_in), leading_in, has_room)
    rivals = sum(mark.chance >= SURE for mark in marks if mark not in meant)
    is_plain = all(mark.at_opening for mark in meant) or {mark.landmark.role for mark in meant} == {
        "start",
        "end",
    }
    doubt = (
        ""
        if is_plain or not 2 <= rivals <= _CROWD
        else f"of {rivals + len(meant)} marks, took what stands out"
    )
    return [
        mark.landmark._replace(doubt=mark.landmark.doubt or doubt, spare=mark not in meant) for mark in marks
    ]


def odd_colours(rgb: Array, maze: Mask, corridor: float) -> Array:
    """How surely each pixel has a hue that the maze lacks. This finds dots too small for the network."""
    hues = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)[..., 1:] // _HUE_BIN
    bins = 256 // _HUE_BIN
    index: Array = hues[..., 0].astype(np.intp) * bins + hues[..., 1]
    counts = np.bincount(index[maze], minlength=bins**2).reshape(bins, bins).astype(np.float32)
    crowded = cv2.boxFilter(counts, -1, (5, 5), normalize=False) > _COMMON * corridor**2
    own = ((counts >= cv2.dilate(counts, np.ones((5, 5), np.uint8)) / 50) & (counts > 0) & crowded) | (
        counts == counts.max()
    )
    own[bins // 2, bins // 2] = True  # Greys have no hue.
    blends = np.zeros((bins, bins), np.uint8)  # Edges mix the maze's own colours.
    cv2.fillConvexPoly(blends, cv2.convexHull(cv2.findNonZero(own.view(np.uint8))), (1,))
    distances = cv2.distanceTransform(1 - blends, cv2.DIST_L2, 5) * _HUE_BIN
    return np.interp(distances, (_ODD_COLOUR, _PLAINLY_ODD), (0, 1)).astype(np.float32).take(index)


def _marks(plan: Plan, rgb: Array, chance: Array, gates: list[Point]) -> Iterator[Mark]:
    """Each blob near the maze that has a place on the floor, the weightiest first."""
    blobs = Components.of(dilate(chance >= SURE, _ONE_FIGURE * plan.corridor) | (chance >= NOTICED))
    near = blobs.count_in(dilate(plan.outline.inside, _POINTING * plan.corridor)) > 0
    noticed = chance >= NOTICED
    weights = np.bincount(blobs.labels[noticed], chance[noticed] ** 3, len(near)) * near
    main = plan.main
    for label in np.argsort(-weights)[: min(_MOST, np.count_nonzero(weights))]:
        window = blobs.window(label)
        blob = chance[window] * (blobs.labels[window] == label)
        core = blob >= min(_CORE * blob.max(), SURE)
        at, share = _place(plan, main, points_in(core, window), gates)
        if at is not None:
            colour, peak = _colour(rgb[window][core]), float(blob.max()) * share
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


def _shows(plan: Plan, rgb: Array, window: tuple[slice, slice], core: Mask) -> bool:
    """Whether anything lies on the floor there. The network also suspects marks in odd corners."""
    open_floor = core & (plan.room[window] > _CLEAR_OF_WALLS)
    nearby = around(rounded(points_in(core, window).mean(axis=0)), _LARGEST * plan.corridor)
    floor = rgb[nearby][plan.middle[nearby]]
    if not len(floor) or not open_floor.any():
        return False
    return bool(
        np.count_nonzero(abs(rgb[window][open_floor] - np.median(floor, axis=0)).max(axis=1) > _VISIBLE) > 2
    )


def _place(plan: Plan, main: Mask, pixels: Array, gates: list[Point]) -> tuple[Point | None, float]:
    """The floor that a blob stands for, and how much of its probability counts there."""
    middle, size = rounded(pixels.mean(axis=0)), float(np.ptp(pixels, axis=0).max() + 1)
    inside = plan.outline.inside[pixels[:, 1], pixels[:, 0]].mean()
    on_floor = main[pixels[:, 1], pixels[:, 0]]
    gate = min(gates, key=lambda gate: np.hypot(*(pixels - gate).T).min(), default=None)
    if gate is not None and np.hypot(*(pixels - gate).T).min() > _POINTING * plan.corridor:
        gate = None
    if inside > _MOSTLY and size > _LARGEST * plan.corridor / 2 and on_floor.mean() > _STANDING:
        return rounded(pixels[on_floor][_towards_the_middle(plan, pixels[on_floor])]), 1  # Clip art in a bay.
    if inside > _PARTLY and size <= _LARGEST * plan.corridor:
        at = middle_near(plan, main, middle, (size + plan.corridor) / 2)
        return at or gate or _in_a_nook(plan, middle), 1
    if gate is not None or inside > _PARTLY:
        return gate, 1
    beyond = nearest(main, middle) or middle  # It may point at a gap that a line closes.
    return beyond if np.hypot(*(pixels - beyond).T).min() <= _POINTING * plan.corridor else None, _UNCONFIRMED


def _towards_the_middle(plan: Plan, pixels: Array) -> int:
    moments = cv2.moments(plan.outline.inside.view(np.uint8), binaryImage=True)
    return int(np.hypot(*(pixels - np.array([moments["m10"], moments["m01"]]) / moments["m00"]).T).argmin())


def _in_a_nook(plan: Plan, middle: Point) -> Point | None:
    """A mark that is walled in is an end all the same, and the maze then has no path."""
    is_inside = plan.outline.inside[around(middle, plan.corridor / 2)].all()
    return middle_near(plan, plan.regions > 0, middle, plan.corridor / 2) if is_inside else None


def _colour(pixels: Array) -> tuple[int, ...]:
    """The colour of the more vivid half, since a ring or a letter has floor in it."""
    spread = np.ptp(pixels, axis=1)
    return tuple(map(int, np.median(pixels[spread >= np.median(spread)], axis=0)))


def _meant(marks: list[Mark], openings: int, leading_in: int, has_room: bool) -> list[Mark]:
    """The marks that are ends, as far as the picture shows it. `leading_in` openings reach its floor."""
    sure = [mark for mark in marks if mark.chance >= SURE]
    lone = [mark for mark in sure if (mark.at_opening and openings <= 2) or not _is_one_of_many(mark, sure)]
    if len(at_openings := [mark for mark in lone if mark.at_opening]) == 2:
        return at_openings
    if len(joined := [mark for mark in lone if mark.on_main_floor]) == 2 and leading_in < 2:
        return joined
    if len(lone) > 2:
        starts, ends = ([mark for mark in lone if mark.landmark.role == role] for role in ("start", "end"))
        if len(starts) == len(ends) == 1 and (openings != 2 or len(sure) == len(lone)):
            return starts + ends
        if openings == 2 and len(sure) > _A_PATTERN:
            return []
        first, second, third = sorted(lone, key=lambda mark: -mark.chance)[:3]
        if second.chance > third.chance + _SURER:
            return [first, second]
        if min(lone[0].area, lone[1].area) > _STANDS_OUT * max(mark.area for mark in lone[2:]):
            return lone[:2]
        return [] if openings == 2 else lone
    if openings >= 2:  # A lone mark or pick-ups on the way don't beat two openings.
        return lone if len(lone) == len(sure) == 2 or openings > 2 else at_openings
    lacking = 2 - len(lone) - openings + len(at_openings) - has_room
    faint = [mark for mark in marks if mark not in sure and not mark.at_opening]
    likeliest = [mark for mark in faint if mark.chance > max(other.chance for other in faint) - _SURER]
    return lone + next((some for some in (faint, likeliest) if len(some) == lacking), [])


def _together(one: Mark, other: Mark, plan: Plan) -> bool:
    """Whether two marks are one place. Large figures in one room, such as dishes, are a group."""
    apart = math.dist(one.landmark.at, other.landmark.at) / plan.corridor
    if apart <= 1 or apart > _GROUP or min(one.area, other.area) < _FIGURE * plan.corridor**2:
        return apart <= 1
    xs, ys = straight(one.landmark.at, other.landmark.at).T
    walls = Components.of(plan.chance >= 0.5)  # The figures' own ink parts nothing.
    is_parted = (walls.sizes[walls.labels[ys, xs]] > _LARGEST * plan.corridor).any()
    return not is_parted and {one.landmark.role, other.landmark.role} != {"start", "end"}


def _is_one_of_many(mark: Mark, marks: list[Mark]) -> bool:
    """Three of a size and colour are pick-ups or decoration. So is a crowd of a size, in any colours."""
    sized = [other for other in marks if 1 / _STANDS_OUT < mark.area / other.area < _STANDS_OUT]
    unlike = (
        abs(np.subtract(mark.landmark.colour or 0, other.landmark.colour or 0)).max() for other in sized
    )
    return len(sized) > _CROWD or sum(difference < _ALIKE for difference in unlike) >= 3
