"""Which symbols mark the start and the end, and where the text beside a grid puts them."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.landmark import GUESSED, LABELLED, Landmark, Role
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import show
from mazeimg.core.typed import ARROWS, BLANK, ENDS, FLOOR, STARTS, WALL, Mention, Typed, plain
from mazeimg.core.words import role_named
from mazeimg.readers.typed.materials import rim_of, writing

ROLES = ("start", "end", "marker")
_ENDS: tuple[Role, Role] = ("start", "end")
_SEVERAL = frozenset("SsEeG")
"""These are markers even in several cells."""
_PLAIN, _USUAL, _POSSIBLE, _FAINT = 3, 2, 1.5, 0.5
"""How strongly a symbol marks an end. Two that add up to `_PLAIN` are believed, and a plain one by itself."""
_STRENGTHS: dict[Role, dict[str, float]] = {
    "start": dict.fromkeys(STARTS, _USUAL)
    | dict.fromkeys(STARTS[: STARTS.index("A")], _PLAIN)
    | dict.fromkeys("EB", _POSSIBLE),  # The entrance, and the beginning.
    "end": dict.fromkeys(ENDS, 1)
    | dict.fromkeys(ENDS[: ENDS.index("$")], _USUAL)
    | dict.fromkeys(ENDS[: ENDS.index("F")], _PLAIN)
    | dict.fromkeys("Oo", 1),  # Out.
}
_ORDER = {symbol: rank for usual in (STARTS, ENDS) for rank, symbol in enumerate(usual)}
_MOST_WEIGHED = 12
_PAC_MAN = frozenset("%P")
"""In a layout with these, `G` is a ghost where there is food to eat, and a lone dot is the goal."""
_POINTED = 4
"""A word points at a gap that is within so many cells of its middle."""


class _Marker(NamedTuple):
    symbol: str
    cells: list[Point]


def find(typed: Typed, taken: Collection[str], options: Options) -> list[Landmark]:
    """The markers among the symbols that are not `taken`: the pair that is most like a start and an end."""
    given = dict(zip(_ENDS, (options.start, options.end), strict=True))
    named = {role: place for role, place in given.items() if isinstance(place, str) and place in typed.counts}
    said: dict[str, str] = {
        role: s for s in typed.counts if (role := typed.role(s)) and s not in {*taken, *named.values()}
    }
    known = {role: symbol for role in _ENDS if (symbol := named.get(role) or said.get(role))}
    pool = _pool(typed, {*taken, *known.values()}, options)
    choices = [[_marker(typed, known[role])] if role in known else [*pool, None] for role in _ENDS]

    def strengths(pair: Sequence[_Marker | None]) -> list[float]:
        if len(pool) == 2 and not known and _are_numbered(pair):
            return [_USUAL, _USUAL]
        return [
            _PLAIN if role in known else _strength(typed, one, role)
            for one, role in zip(pair, _ENDS, strict=True)
        ]

    def rank(pair: Sequence[_Marker | None]) -> tuple[Any, ...]:
        order = [_ORDER.get(plain(one.symbol), len(_ORDER)) for one in pair if one]
        # Where no convention tells them apart, the upper one starts.
        return (
            sum(strengths(pair)),
            len(order),
            -sum(order),
            [(-one.cells[0][1], -one.cells[0][0]) for one in pair if one],
        )

    # Among many rare symbols, one that no convention names is no marker.
    pairs = [pair for pair in itertools.product(*choices) if pair[0] is None or pair[0] != pair[1] or known]
    if len(pool) + len(known) > 2:
        pairs = [
            pair for pair in pairs if all(n or not one for n, one in zip(strengths(pair), pair, strict=True))
        ]
    start, end = max(pairs, key=rank)
    weights = strengths((start, end))
    if (lone := start or end) and not (start and end) and max(weights) < _PLAIN and lone.symbol not in "APp^":
        start, end = (lone, None) if max(lone.cells[0]) <= 1 else (None, lone)  # A lone 2 is the goal.
    if start and options.start is None:
        _check_one(typed, start)
    beliefs = [
        LABELLED if sum(weights) >= _PLAIN and weight else 1 if weight >= 1 else GUESSED for weight in weights
    ]
    return [
        _landmark(one, role, belief)
        for one, role, belief in zip((start, end), _ENDS, beliefs, strict=True)
        if one
    ]


def _pool(typed: Typed, taken: set[str], options: Options) -> list[_Marker]:
    """The symbols that may mark an end. One that stands in two cells may mark both."""
    counts, look = typed.counts, typed.look
    written = writing(typed, counts.keys() - taken)
    if written:  # In a text, `S` and `E` mark the ends where they stand alone, or alone in the outer wall.
        rim, found = rim_of(typed.symbols.shape), [_marker(typed, s) for s in "SEG" if s in written]
        edge = [
            _Marker(s, cells if len(cells) == 1 else [at for at in cells if rim[at[::-1]]])
            for s, cells in found
        ]
        if len(lone := [marker for marker in edge if len(marker.cells) == 1]) > 1:
            return sorted(lone, key=lambda marker: not rim[marker.cells[0][::-1]])[:2]
        written -= {marker.symbol for marker in lone if counts[marker.symbol] == 1}
    free = [s for s in counts if s not in {*taken, *written, *options.via} and not typed.role(s)]
    said = [s for s in counts if typed.role(s) == "marker" and s not in taken]
    pool = said or [s for s in free if _may_mark(s, typed, taken)]
    if options.start is not None and options.end is not None:  # No end is lacking, so walls stay walls.
        return [_marker(typed, s) for s in pool if s in "Xx@" or (look(s) <= 0 and s not in "01")][
            :_MOST_WEIGHED
        ]
    twins = [s for s in said or free * (not pool) if counts[s] == 2 and 0 <= look(s) < WALL]
    if len(twins) == 1 and not any(isinstance(place, str) and place in counts for place in options.places):
        return [_Marker(twins[0], [at]) for at in _marker(typed, twins[0]).cells]
    if pool == ["-1"] and not any(map(typed.role, counts)):  # By itself it is an unknown cell, or a wall.
        return []
    return [_marker(typed, s) for s in sorted(pool, key=lambda s: plain(s) not in _ORDER)[:_MOST_WEIGHED]]


def _strength(typed: Typed, marker: _Marker | None, role: Role) -> float:
    """How strongly a symbol marks an end. An arrow at the edge starts where it points inwards."""
    if marker is None or typed.role(marker.symbol):
        return 0
    strength = _PLAIN if role_named(marker.symbol) == role else _STRENGTHS[role].get(plain(marker.symbol), 0)
    if marker.symbol not in ARROWS:
        return strength
    middle = (np.array(typed.symbols.shape[::-1]) - 1) / 2
    outwards = np.dot(ARROWS[marker.symbol], marker.cells[0] - middle) * (1 if role == "end" else -1)
    is_telling = outwards > 0 and (abs(marker.cells[0] - middle) >= middle - 1).any()
    return max(strength, _POSSIBLE if is_telling else _FAINT)


def _are_numbered(pair: Sequence[_Marker | None]) -> bool:
    """Whether two markers are numbers of one sign that count up, such as 2 and 3, or -1 and -2."""
    numbers = [int(one.symbol) for one in pair if one and re.fullmatch("-?[0-9]{1,9}", one.symbol)]
    return len(numbers) == 2 and (0 <= numbers[0] < numbers[1] or 0 > numbers[0] > numbers[1])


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


def _marker(typed: Typed, symbol: str) -> _Marker:
    return _Marker(symbol, [(x, y) for y, x in np.argwhere(typed.symbols == symbol).tolist()])


def _landmark(marker: _Marker, role: Role, strength: float) -> Landmark:
    doubt = "" if strength == LABELLED else f"took {marker.symbol!r} as the {role}, since it stands out"
    at, *others = marker.cells
    return Landmark(
        at, "marker", role, doubt=doubt, word=marker.symbol, extent=tuple(others), strength=strength
    )


def _check_one(typed: Typed, start: _Marker) -> None:
    """Raise a FileError for a start in several places. Cells side by side are one wide marker."""
    if (np.abs(np.diff(start.cells, axis=0)).sum(axis=1) > 1).any():
        places = " and ".join(typed.where(*cell) for cell in start.cells[:2])
        times = f"{start.symbol} {len(start.cells)} times"
        raise FileError(f"the grid marks {times}, on {places}. Keep one, or give --start")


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
