"""Which symbols mark the start and the end."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from mazeimg.core.border import rim_mask
from mazeimg.core.errors import FileError
from mazeimg.core.landmark import GUESSED, LABELLED, Landmark, Role
from mazeimg.core.options import Options
from mazeimg.core.picture import Point
from mazeimg.core.typed import ARROWS, BLANK, ENDS, FLOOR, STARTS, WALL, Typed, cells_of, plain
from mazeimg.core.words import role_named
from mazeimg.readers.typed import flags
from mazeimg.readers.typed.materials import writing

ROLES = ("start", "end", "marker")
BOTH: tuple[Role, Role] = ("start", "end")
_SEVERAL = frozenset("SsEeG")
"""These are markers even in several cells."""
_PLAIN, _USUAL, _POSSIBLE, _FAINT = 3, 2, 1.5, 0.5
"""How strongly a symbol marks an end. Two that add up to `_PLAIN` are believed, and a plain one by itself."""
_STRENGTHS: dict[Role, dict[str, float]] = {
    "start": dict.fromkeys(STARTS, _USUAL)
    | dict.fromkeys(STARTS[: STARTS.index("A")], _PLAIN)
    | dict.fromkeys("EB", _POSSIBLE),  # The entrance, and the beginning.
    "end": dict.fromkeys(ENDS, 1)
    | dict.fromkeys(ENDS[: ENDS.index(".")], _USUAL)
    | dict.fromkeys(ENDS[: ENDS.index("F")], _PLAIN)
    | dict.fromkeys(("O", "o", "#", "100"), 1),  # Out, and a reward.
}
_ORDER = {symbol: rank for usual in (STARTS, ENDS) for rank, symbol in enumerate(usual)}
_MOST_WEIGHED = 12
_PAC_MAN = frozenset("%P")
"""In a layout with these, `G` is a ghost where there is food to eat, and a lone dot is the goal."""


class _Marker(NamedTuple):
    symbol: str
    cells: list[Point]


_Pair = dict[Role, _Marker]


def find(typed: Typed, taken: Collection[str], options: Options) -> list[Landmark]:
    """The markers among the symbols that are not `taken`: the pair that is most like a start and an end."""
    given = dict(zip(BOTH, (options.start, options.end), strict=True))
    named = {role: place for role, place in given.items() if isinstance(place, str) and place in typed.counts}
    said = {typed.role(s) or "": s for s in typed.counts if s not in {*taken, *named.values()}}
    known = {role: _marker(typed, s) for role in BOTH if (s := named.get(role) or said.get(role))}
    pool = _pool(typed, {*taken, *(marker.symbol for marker in known.values())}, options)

    def strengths(pair: _Pair) -> list[float]:
        if len(pool) == 2 and not known and _are_numbered(list(pair.values())):
            return [_USUAL, _USUAL]
        return [_PLAIN if role in known else _strength(typed, one, role) for role, one in pair.items()]

    def rank(pair: _Pair) -> tuple[float, int, int, list[Point]]:
        order = sum(_ORDER.get(plain(one.symbol), len(_ORDER)) for one in pair.values())
        upper = [(-y, -x) for _, ((x, y), *_) in pair.values()]  # It starts where nothing else tells.
        return sum(strengths(pair)), len(pair), -order, upper

    choices = itertools.product(*([known[role]] if role in known else [*pool, None] for role in BOTH))
    pairs = [{role: one for role, one in zip(BOTH, two, strict=True) if one} for two in choices]
    pairs = [pair for pair in pairs if known or len(pair) < 2 or pair["start"] != pair["end"]]
    # Among many rare symbols, one that no convention names is no marker.
    best = max((pair for pair in pairs if len(pool) + len(known) <= 2 or all(strengths(pair))), key=rank)
    weights = strengths(best)
    if len(best) == 1 and weights[0] < _PLAIN and (lone := min(best.values())).symbol not in "APp^":
        best = {"start" if max(lone.cells[0]) <= 1 else "end": lone}  # A lone 2, say, is the goal.
    if "start" in best and options.start is None:
        _check_one(typed, best["start"])
    # An `E` that comes before a weaker marker may be the entrance.
    may_enter = len(best) == 2 and best["end"].symbol == "E" and weights[0] < _PLAIN
    is_sure = sum(weights) >= _PLAIN and not (
        may_enter and best["end"].cells[0][1] == 0 < best["start"].cells[0][1]
    )
    return [_landmark(best[role], role, weight, is_sure) for role, weight in zip(best, weights, strict=True)]


def _pool(typed: Typed, taken: set[str], options: Options) -> list[_Marker]:
    """The symbols that may mark an end. One that stands in two cells may mark both."""
    counts, look = typed.counts, typed.look
    if written := writing(typed, counts.keys() - taken):
        # In a text, `S` and `E` mark the ends where they stand alone, or alone in the outer wall.
        rim = rim_mask(typed.symbols.shape)
        found = {s: _marker(typed, s).cells for s in "SEG" if s in written}
        found = {s: [at for at in cells if len(cells) == 1 or rim[at[::-1]]] for s, cells in found.items()}
        if len(lone := [_Marker(s, cells) for s, cells in found.items() if len(cells) == 1]) > 1:
            return sorted(lone, key=lambda marker: not rim[marker.cells[0][::-1]])[:2]
        written -= {s for s in found if counts[s] == 1}
    free = [s for s in counts if s not in {*taken, *written, *options.via} and not typed.role(s)]
    said = [s for s in counts if typed.role(s) == "marker" and s not in taken]
    pool = said or [s for s in free if _may_mark(s, typed, taken)]
    twins = [s for s in said or free * (not pool) if counts[s] == 2 and 0 <= look(s) < WALL]
    if options.start is not None and options.end is not None:  # No end is lacking, so walls stay walls.
        pool = [s for s in pool if s in "Xx@" or (look(s) <= 0 and s not in "01")]
    elif len(twins) == 1 and not flags.named(typed, options):
        return [_Marker(twins[0], [at]) for at in _marker(typed, twins[0]).cells]
    elif pool == ["-1"] and not any(map(typed.role, counts)):  # By itself it is an unknown cell, or a wall.
        return []
    return [_marker(typed, s) for s in sorted(pool, key=lambda s: plain(s) not in _ORDER)[:_MOST_WEIGHED]]


def _strength(typed: Typed, marker: _Marker, role: Role) -> float:
    """How strongly a symbol marks an end. An arrow at the edge starts where it points inwards."""
    if typed.role(marker.symbol):
        return 0
    strength = _PLAIN if role_named(marker.symbol) == role else _STRENGTHS[role].get(plain(marker.symbol), 0)
    if marker.symbol not in ARROWS:
        return strength
    middle = (np.array(typed.symbols.shape[::-1]) - 1) / 2
    outwards = np.dot(ARROWS[marker.symbol], marker.cells[0] - middle) * (1 if role == "end" else -1)
    is_telling = outwards > 0 and (abs(marker.cells[0] - middle) >= middle - 1).any()
    return max(strength, _POSSIBLE if is_telling else _FAINT)


def _are_numbered(pair: list[_Marker]) -> bool:
    """Whether two markers are numbers of one sign that count up, such as 2 and 3, or -1 and -2."""
    numbers = [int(one.symbol) for one in pair if re.fullmatch("-?[0-9]{1,9}", one.symbol)]
    return len(numbers) == 2 and (0 <= numbers[0] < numbers[1] or 0 > numbers[0] > numbers[1])


def _may_mark(symbol: str, typed: Typed, taken: Collection[str]) -> bool:
    counts, look = typed.counts, typed.look(symbol)
    if counts.keys() >= _PAC_MAN and symbol in "Go":
        return symbol == "G" and counts[symbol] == 1 and not counts.keys() >= {".", BLANK}
    if counts[symbol] > 1:
        return symbol in _SEVERAL and (symbol.isupper() or symbol.upper() not in counts)
    if look == WALL:  # Then it must stand out from the walls.
        is_alone = not any(typed.look(other) == WALL for other in taken)
        return len(symbol) == 1 and symbol.swapcase() not in taken and (symbol in "Xx#" or is_alone)
    return look > FLOOR or (symbol == "." and (BLANK in taken or counts.keys() >= _PAC_MAN))


def _marker(typed: Typed, symbol: str) -> _Marker:
    return _Marker(symbol, cells_of(typed.symbols, symbol))


def _landmark(marker: _Marker, role: Role, weight: float, is_sure: bool) -> Landmark:
    strength = LABELLED if is_sure and weight else 1 if weight >= 1 else GUESSED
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
