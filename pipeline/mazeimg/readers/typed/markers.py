"""Which symbols mark the start and the end, and where the text beside a grid puts them."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.landmark import GUESSED, LABELLED, Landmark, Role
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import show
from mazeimg.core.typed import ARROWS, BLANK, ENDS, FLOOR, STARTS, WALL, Mention, Typed, plain
from mazeimg.readers.typed.materials import writing

ROLES = ("start", "end", "marker")
_ENDS: tuple[Role, Role] = ("start", "end")
_SEVERAL = frozenset("SsEeG")
"""These are markers even in several cells."""
_ALONE = frozenset(STARTS[: STARTS.index("A")] + ENDS[: ENDS.index("F")])
"""These need no partner to be believed."""
_AFTER_ENTRANCE = frozenset("GgFfXxTt$")
"""Beside one of these and no other start, `E` is the entrance."""
_PAC_MAN = frozenset("%P")
"""In a layout with these, `G` is a ghost where there is food to eat, and a lone dot is the goal."""
_POINTED = 4
"""A word points at a gap that is within so many cells of its middle."""


def find(typed: Typed, taken: Collection[str], options: Options) -> list[Landmark]:
    """The markers among the symbols that are not `taken`, each with its symbol as `word`."""
    counts = typed.counts
    said = {role: [s for s in counts if typed.role(s) == role and s not in taken] for role in ROLES}
    start, end = (
        place if isinstance(place, str) and place in counts else next(iter(said[role]), None)
        for place, role in zip((options.start, options.end), _ENDS, strict=True)
    )
    if start == end and start is not None:  # The user's word goes before the legend's.
        start, end = (start if options.start == start else None), (end if options.end == end else None)
    known, written = {start, end}, writing(typed, counts.keys() - set(taken)) - set("SEG")
    free = [s for s in counts if s not in {*taken, *known, *written, *options.via} and not typed.role(s)]
    pool = said["marker"] or [
        s for s in free if _may_mark(s, typed, taken) and (counts[s] == 1 or not written)
    ]
    if options.start is not None and options.end is not None:  # No end is lacking, so walls stay walls.
        pool = [s for s in pool if s in "Xx@" or (typed.look(s) <= 0 and s not in "01")]
    if not start and not end:
        twins = [
            s
            for s in said["marker"] or ([] if pool else free)
            if counts[s] == 2 and 0 <= typed.look(s) < WALL
        ]
        if len(twins) == 1:
            return _by_place(typed, [(twins[0], [at]) for at in _cells(typed, twins[0])])
        if len(pool) == 2 and (
            all(map(str.isdecimal, pool)) or all(re.fullmatch("-[0-9]+", s) for s in pool)
        ):
            start, end = sorted(pool, key=lambda s: abs(int(s)))
        elif pool == ["-1"]:  # By itself it is an unknown cell, or a wall.
            return []
    worded = [] if said["marker"] else pool
    start = start or _likeliest([s for s in worded if s != end], STARTS)
    if not start and not end and "E" in worded and counts["E"] == 1 and _AFTER_ENTRANCE & set(worded):
        start = "E"
    end = end or _likeliest([s for s in worded if s != start], ENDS)
    is_usual, rest = bool(start and end), [s for s in pool if s not in (start, end)]
    if len(rest) == 2 and not start and not end:
        return _by_place(typed, [(s, _cells(typed, s)) for s in rest])
    if len(rest) == 1 and not is_usual:
        is_usual = (
            bool(start or end) and typed.look(rest[0]) >= 0 and plain(rest[0]) in (*STARTS, *ENDS, *ARROWS)
        )
        start, end = (start, end or rest[0]) if start or not end else (rest[0], end)
    sure = {s for s in (start, end) if s and (is_usual or s in known or plain(s) in _ALONE)}
    if not (start and end) and not sure and (lone := start or end) and lone not in "APp^":
        start, end = (
            (lone, None) if max(_cells(typed, lone)[0]) <= 1 else (None, lone)
        )  # A lone 2 is the goal.
    if start and options.start is None:
        _check_one(typed, start)
    return [
        _landmark(s, _cells(typed, s), role, s in sure)
        for role, s in zip(_ENDS, (start, end), strict=True)
        if s
    ]


def _may_mark(symbol: str, typed: Typed, taken: Collection[str]) -> bool:
    counts, look = typed.counts, typed.look(symbol)
    if counts.keys() >= _PAC_MAN and symbol in "Go":
        return symbol == "G" and counts[symbol] == 1 and not counts.keys() >= {".", BLANK}
    if counts[symbol] > 1:
        return symbol in _SEVERAL and (symbol.isupper() or symbol.upper() not in counts)
    if look == WALL:  # Then it must stand out from the walls.
        return (
            len(symbol) == 1
            and symbol.swapcase() not in taken
            and (symbol in "Xx#" or not _has_wall(typed, taken))
        )
    return look > FLOOR or (symbol == "." and (BLANK in taken or counts.keys() >= _PAC_MAN))


def _has_wall(typed: Typed, symbols: Collection[str]) -> bool:
    return any(typed.look(symbol) == WALL for symbol in symbols)


def _likeliest(pool: list[str], usual: tuple[str, ...]) -> str | None:
    fitting = [symbol for symbol in pool if plain(symbol) in usual]
    return min(fitting, key=lambda symbol: usual.index(plain(symbol)), default=None)


def _cells(typed: Typed, symbol: str) -> list[Point]:
    return [(x, y) for y, x in np.argwhere(typed.symbols == symbol).tolist()]


def _landmark(symbol: str, cells: list[Point], role: Role, is_sure: bool) -> Landmark:
    doubt = "" if is_sure else f"took {symbol!r} as the {role}, since it stands out"
    strength, (at, *others) = LABELLED if is_sure else GUESSED, cells
    return Landmark(at, "marker", role, doubt=doubt, word=symbol, extent=tuple(others), strength=strength)


def _by_place(typed: Typed, pair: list[tuple[str, list[Point]]]) -> list[Landmark]:
    """Two markers that no convention orders. An arrow that points inwards starts, or else the upper one."""
    middle = (np.array(typed.symbols.shape[::-1]) - 1) / 2
    ranks = [(np.sign(np.dot(ARROWS.get(s, (0, 0)), cells[0] - middle)), cells[0][::-1]) for s, cells in pair]
    is_sure = ranks[0][0] != ranks[1][0] and any(
        (abs(cells[0] - middle) == middle).any() for _, cells in pair
    )
    ordered = pair if ranks[0] < ranks[1] else pair[::-1]
    return [_landmark(*each, role, is_sure) for each, role in zip(ordered, _ENDS, strict=True)]


def _check_one(typed: Typed, start: str) -> None:
    """Raise a FileError for a start in several places. Cells side by side are one wide marker."""
    cells = _cells(typed, start)
    if (np.abs(np.diff(cells, axis=0)).sum(axis=1) > 1).any():
        places = " and ".join(typed.where(*cell) for cell in cells[:2])
        raise FileError(f"the grid marks {start} {len(cells)} times, on {places}. Keep one, or give --start")


def with_mentions(
    marks: list[Landmark], typed: Typed, floor: Mask, options: Options
) -> tuple[list[Landmark], list[Doubt]]:
    """The markers, with each end that no sure one shows where the text beside the grid puts it."""
    shown = {mark.role for mark in marks if not mark.doubt}
    shown |= {role for role in _ENDS if getattr(options, role) is not None}
    wanted = [each for each in typed.mentions if each.role not in shown]
    numbers = [each for each in wanted if each.form != "pointer"]
    places = {each.role: at for each in wanted if each.form == "pointer" and (at := _gap_at(floor, each.at))}
    doubts = []
    if numbers:
        readings = list(_readings(numbers))
        how, points = next(((how, at) for how, at in readings if all(_is_on(floor, p) for p in at)), ("", []))
        is_open = any(x != y and _is_on(floor, (y, x)) for x, y in points) and numbers[0].form != "cell"
        points = [] if is_open and len(shown) + len(wanted) < 2 else points  # Half a guess is of no use.
        places |= {each.role: at for each, at in zip(numbers, points, strict=False)}
        if not points or is_open or "from 1" in how:
            named = " and ".join(show(each.at) for each in numbers)
            taken = f"which was read {how}" if points else "perhaps row first, but the ends were guessed"
            doubts.append(
                Doubt("ends", f"the text names {named}, {taken}; --start X,Y and --end X,Y give them")
            )
    kept = [mark for mark in marks if mark.role not in places]
    added = [Landmark(at, "marker", role, strength=LABELLED) for role in _ENDS if (at := places.get(role))]
    return sorted(kept + added, key=lambda mark: mark.role != "start"), doubts


def _readings(mentions: list[Mention]) -> Iterator[tuple[str, list[Point]]]:
    """What pairs of numbers may mean, the likeliest first. Programs that name no axis put the row first."""
    for first in (0, 1):
        for order in {"cell": [1], "xy": [1, -1]}.get(mentions[0].form, [-1, 1]):
            how = ("as column, row" if order == 1 else "as row, column") + ", counted from 1" * first
            yield how, [(each.at[::order][0] - first, each.at[::order][1] - first) for each in mentions]


def _is_on(floor: Mask, at: Point) -> bool:
    return 0 <= at[0] < floor.shape[1] and 0 <= at[1] < len(floor) and bool(floor[at[::-1]])


def _gap_at(floor: Mask, at: Point) -> Point | None:
    """The open cell of the border that a place outside it is nearest to."""
    (x, y), (height, width) = at, floor.shape
    if 0 <= y < height:
        side = [(0 if x < 0 else width - 1, k) for k in range(height)]
    else:
        side = [(k, 0 if y < 0 else height - 1) for k in range(width)]
    gaps = [cell for cell in side if floor[cell[::-1]] and math.dist(cell, at) <= _POINTED]
    return min(gaps, key=lambda cell: math.dist(cell, at), default=None)
