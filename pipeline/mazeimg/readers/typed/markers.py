"""Which symbols mark the start and the end."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.options import Options
from mazeimg.core.picture import Point
from mazeimg.core.typed import BLANK, ENDS, FLOOR, STARTS, WALL, Typed, look, plain

_ARROWS = {
    arrow: step
    for arrows, step in (
        ("→⇒⇨➡▶►>👉", (1, 0)),
        ("←⇐⇦⬅◀◄<👈", (-1, 0)),
        ("↑⇑⇧⬆▲^👆", (0, -1)),
        ("↓⇓⇩⬇▼vV👇", (0, 1)),
    )
    for arrow in arrows
}
_SEVERAL = frozenset("SsEeG")
"""These are markers even in several cells."""
_ALONE = frozenset(STARTS[: STARTS.index("A")] + ENDS[: ENDS.index("F")])
"""These need no partner to be believed."""
_PAC_MAN = frozenset("%P")
"""In a layout with these, `G` is a ghost where there is food to eat, and a lone dot is the goal."""


class Marker(NamedTuple):
    symbol: str
    cells: list[Point]

    @property
    def is_plain(self) -> bool:
        """Whether it is believed without a partner."""
        return plain(self.symbol) in _ALONE


class Markers(NamedTuple):
    start: Marker | None = None
    end: Marker | None = None
    usual: bool = True
    """Whether convention says that these are the ends, and which is which."""

    @property
    def found(self) -> list[Marker]:
        return [marker for marker in (self.start, self.end) if marker is not None]

    @property
    def symbols(self) -> set[str]:
        return {marker.symbol for marker in self.found}

    @property
    def points(self) -> list[Point]:
        return [marker.cells[0] for marker in self.found]


def find(typed: Typed, taken: Collection[str], options: Options) -> Markers:
    """The markers among the symbols that are not `taken` as wall or floor. What occurs once is likeliest."""
    counts = typed.counts
    pool = [symbol for symbol in counts if symbol not in taken and _may_mark(symbol, counts, taken)]
    pool = [symbol for symbol in pool if symbol not in options.via]
    start, end = (
        place if isinstance(place, str) and place in counts else None
        for place in (options.start, options.end)
    )
    if not pool and not start and not end:
        return _twins(typed, taken)
    pool = [symbol for symbol in pool if symbol not in (start, end)]
    named = start is not None or end is not None
    numbers = len(pool) == 2 and not named and all(symbol.isdecimal() for symbol in pool)
    if numbers:
        start, end = sorted(pool, key=int)
    start = start or _likeliest([symbol for symbol in pool if symbol != end], STARTS)
    end = end or _likeliest([symbol for symbol in pool if symbol != start], ENDS)
    usual = bool(start and end) or bool({plain(symbol) for symbol in (start, end) if symbol} & _ALONE)
    rest = [symbol for symbol in pool if symbol not in (start, end)]
    if len(rest) == 1 and (start is None) != (end is None):
        usual = usual and look(rest[0]) >= 0 and (plain(rest[0]) in STARTS + ENDS or rest[0] in _ARROWS)
        start, end = start or rest[0], end or rest[0]
    elif len(rest) == 2 and start is end is None:
        return _pair(typed, [_marker(typed, symbol) for symbol in rest])
    elif len(rest) == 1 and start is end is None:
        end = rest[0]
    one, other = (_marker(typed, symbol) if symbol else None for symbol in (start, end))
    markers = Markers(one, other, usual or named)
    if len(markers.found) == 1 and not markers.usual and (lone := markers.found[0]).symbol not in "APp^":
        first = max(lone.cells[0]) <= 1  # Else a lone 2, say, is the goal.
        markers = Markers(lone if first else None, None if first else lone, usual=False)
    if markers.start and options.start is None:
        _check_one(typed, markers.start)
    return markers


def _may_mark(symbol: str, counts: dict[str, int], taken: Collection[str]) -> bool:
    if counts.keys() >= _PAC_MAN and symbol in "Go":
        return symbol == "G" and counts[symbol] == 1 and not counts.keys() >= {".", BLANK}
    if len(symbol) > 1 and look(symbol) > 0:
        return False
    if counts[symbol] > 1:
        return symbol in _SEVERAL and (symbol.isupper() or symbol.upper() not in counts)
    if look(symbol) == WALL:  # Then it must stand out from the walls.
        return (symbol.upper() == "X" and symbol.swapcase() not in taken) or all(
            look(other) < WALL for other in taken
        )
    return look(symbol) > FLOOR or (symbol == "." and (BLANK in taken or counts.keys() >= _PAC_MAN))


def _likeliest(pool: list[str], usual: tuple[str, ...]) -> str | None:
    fitting = [symbol for symbol in pool if plain(symbol) in usual]
    return min(fitting, key=lambda symbol: usual.index(plain(symbol)), default=None)


def _marker(typed: Typed, symbol: str) -> Marker:
    return Marker(symbol, [(x, y) for y, x in np.argwhere(typed.symbols == symbol).tolist()])


def _twins(typed: Typed, taken: Collection[str]) -> Markers:
    """One symbol may mark both ends."""
    twice = [symbol for symbol, count in typed.counts.items() if count == 2 and symbol not in taken]
    twice = [symbol for symbol in twice if 0 <= look(symbol) < WALL]
    if len(twice) != 1:
        return Markers()
    return _pair(typed, [Marker(twice[0], [cell]) for cell in _marker(typed, twice[0]).cells])


def _pair(typed: Typed, pair: list[Marker]) -> Markers:
    """An arrow that points into the grid starts. Else the upper one does."""
    middle = (np.array(typed.symbols.shape[::-1]) - 1) / 2

    def outwards(marker: Marker) -> int:
        return int(np.sign(np.dot(_ARROWS.get(marker.symbol, (0, 0)), marker.cells[0] - middle)))

    start, end = sorted(pair, key=lambda marker: (outwards(marker), marker.cells[0][::-1]))
    at_edge = any((abs(marker.cells[0] - middle) == middle).any() for marker in pair)
    return Markers(start, end, usual=at_edge and outwards(start) != outwards(end))


def _check_one(typed: Typed, start: Marker) -> None:
    """Cells side by side are one wide marker."""
    if (np.abs(np.diff(start.cells, axis=0)).sum(axis=1) > 1).any():
        places = " and ".join(typed.where(*cell) for cell in start.cells[:2])
        raise FileError(
            f"the grid marks {start.symbol} {len(start.cells)} times, on {places}. Keep one, or give --start"
        )
