"""The ends that the text beside a grid gives: in numbers, or by a word at a gap."""

from __future__ import annotations

import math
from collections.abc import Iterator

from mazeimg.core.border import is_closed
from mazeimg.core.doubt import Doubt
from mazeimg.core.landmark import LABELLED, Landmark
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import show
from mazeimg.core.typed import Mention, Typed
from mazeimg.readers.typed.markers import BOTH
from mazeimg.readers.typed.materials import is_on

_POINTED = 4
"""A word points at a gap that is within so many cells of its middle."""


def added(
    marks: list[Landmark], typed: Typed, floor: Mask, options: Options
) -> tuple[list[Landmark], list[Doubt]]:
    """The markers, with each end that no sure one shows where the text beside the grid puts it."""
    shown = {mark.role for mark in marks if not mark.doubt}
    shown |= {role for role in BOTH if getattr(options, role) is not None}
    wanted = [each for each in typed.mentions if each.role not in shown]
    numbers = [each for each in wanted if each.form != "pointer"]
    places = {each.role: at for each in wanted if each.form == "pointer" and (at := _gap_at(floor, each.at))}
    doubts = []
    if numbers:
        fits = {how: points for how, points in _readings(numbers) if all(is_on(floor, at) for at in points)}
        usual = [how for how, points in fits.items() if all(_is_usual_end(floor, at) for at in points)]
        how = next(iter(usual if usual and numbers[0].form == "bare" else fits), "")
        rivals = {tuple(points) for other, points in fits.items() if "from 1" not in other}
        is_clear = "from 1" not in how and len(rivals) == 1 and numbers[0].form != "bare"
        if not is_clear and len(shown) + len(wanted) < 2:  # Half a guess is of no use.
            how = ""
        places |= {each.role: at for each, at in zip(numbers, fits.get(how, ()), strict=False)}
        if not (is_clear or usual == [how]):
            named = " and ".join(show(each.at) for each in numbers)
            taken = f"which was read {how}" if how else "perhaps row first, but the ends were guessed"
            advice = "--start X,Y and --end X,Y give them"
            doubts.append(Doubt("ends", f"the text names {named}, {taken}; {advice}"))
    kept = [mark for mark in marks if mark.role not in places]
    added = [Landmark(at, "marker", role, strength=LABELLED) for role in BOTH if (at := places.get(role))]
    return sorted(kept + added, key=lambda mark: mark.role != "start"), doubts


def _readings(mentions: list[Mention]) -> Iterator[tuple[str, list[Point]]]:
    """What pairs of numbers may mean, the likeliest first. Programs that name no axis put the row first."""
    for first in (1, 0) if mentions[0].form == "bare" else (0, 1):  # Contests count from 1.
        for order in {"cell": [1], "xy": [1, -1]}.get(mentions[0].form, [-1, 1]):
            how = ("as column, row" if order == 1 else "as row, column") + ", counted from 1" * first
            yield how, [(each.at[::order][0] - first, each.at[::order][1] - first) for each in mentions]


def _is_usual_end(floor: Mask, at: Point) -> bool:
    """Whether a cell is a corner, or a gap in an outer wall."""
    sides = [at[0] in (0, floor.shape[1] - 1), at[1] in (0, len(floor) - 1)]
    return all(sides) or (any(sides) and is_closed(floor))


def _gap_at(floor: Mask, at: Point) -> Point | None:
    """The open cell of the border that a place outside it is nearest to."""
    (x, y), (height, width) = at, floor.shape
    if 0 <= y < height:
        side = [(0 if x < 0 else width - 1, k) for k in range(height)]
    else:
        side = [(k, 0 if y < 0 else height - 1) for k in range(width)]
    gaps = [cell for cell in side if floor[cell[::-1]] and math.dist(cell, at) <= _POINTED]
    return min(gaps, key=lambda cell: math.dist(cell, at), default=None)
