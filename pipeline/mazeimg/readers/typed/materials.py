"""The two symbols that a grid is mostly made of, and which of them is the wall."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.typed import (
    BOX,
    ENDS,
    FLOOR,
    LIKELY_FLOOR,
    STARTS,
    WALL,
    Typed,
    among,
    counted,
    look,
    plain,
)

_MOST_MARKED = 4
"""A marker's letter in more cells than this is a material, as `E` for empty."""
_RIVAL = 0.25
"""A symbol that looks like a wall goes before a commoner one, if it has this share of that one's cells."""
_PLAIN_GAP, _SURE_GAP = 2, 4
"""How far two symbols' looks lie apart where they decide, and where a border alone can't overrule them."""
_LEAST_WALLED, _NO_CHANCE = 5, 7
"""From the first side on, a border of one symbol is an outer wall. From the second, it beats all else."""
_MOST_OPEN, _LEAST_FLOOR = 0.1, 0.4
"""An outer wall has at most this share of gaps, and at least this share of what it encloses is floor."""
_MOSTLY = 2 / 3
_LEVEL = "-_=─"
"""The strokes that run along a row."""
_DARK = frozenset("⬛🟫⚫")
"""These look like walls on a light page. On a dark one they are the background, or the soil of a path."""


class Choice(NamedTuple):
    floor: str
    reason: str
    sure: bool = True
    even: bool = False
    """Whether nothing speaks for it rather than for the other."""


def strokes(typed: Typed) -> frozenset[str]:
    """The symbols that draw walls as thin lines, with the posts where those meet."""
    counts = typed.counts
    bar = _bar(typed)
    upright = counts.keys() & (BOX | {bar})
    if not upright and not {"+", "-"} <= counts.keys():
        return frozenset()
    lines = upright | (counts.keys() & set("+-_="))
    if not any(count > 2 or look(symbol) == FLOOR for symbol, count in counts.items() if symbol not in lines):
        return frozenset(upright)  # Then `-` or `_` is the floor.
    if bar in counts and counts.keys() & set(_LEVEL):
        between_rooms = ~(typed.symbols == bar).any(axis=1)
        level = np.pad(among(typed.symbols, _LEVEL), ((0, 0), (1, 1)))
        at_ends = typed.symbols[level[:, :-2] | level[:, 2:]]
        for symbol in np.unique(at_ends).tolist():
            is_post = (
                counts[symbol] > 2
                and symbol != " "
                and between_rooms[(typed.symbols == symbol).any(axis=1)].all()
            )
            lines |= {symbol} if is_post else set()
    return frozenset(lines)


def _bar(typed: Typed) -> str:
    """The upright stroke, such as `I` or `!`: it closes the rows that lie between those of level strokes."""
    if "|" in typed.counts or not typed.counts.keys() & set(_LEVEL):
        return "|"
    ruled = np.asarray(among(typed.symbols, _LEVEL).any(axis=1))
    if ruled.all() or not (ruled[0] and ruled[-1]):
        return "|"
    bar = next(iter(counted(typed.symbols[~ruled][:, [0, -1]].copy())))
    return bar if look(bar) >= 0 and typed.counts[bar] > 2 and bar not in typed.symbols[ruled] else "|"


def main_two(typed: Typed, lines: frozenset[str], named: Collection[str]) -> list[str]:
    """The likeliest floor and wall, in no order. There may be fewer, and `lines` are one or none."""
    counts = typed.counts

    def is_marker(symbol: str) -> bool:
        usual = plain(symbol) in STARTS + ENDS and not look(symbol)
        return (usual and counts[symbol] <= (_MOST_MARKED if symbol in "SEG" else 1)) or (
            symbol in named and counts[symbol] == 1
        )

    pool = [symbol for symbol in counts if symbol not in lines and not is_marker(symbol)]
    pool.sort(
        key=lambda symbol: (counts[symbol] <= 2 and symbol not in "01" and not look(symbol), -counts[symbol])
    )
    if not pool:
        return []
    first = pool[0]
    if lines and (among(typed.symbols[1:-1, 1:-1], lines).any() or look(first) < 0):
        return [symbol for symbol in pool if look(symbol) < WALL][:1]
    rest = [symbol for symbol in pool[1:] if not look(symbol) == look(first) == WALL]
    if look(first) <= LIKELY_FLOOR:
        if rest and _is_walled_in(typed.symbols, pair := sorted([first, rest[0]])):
            return pair
        # A second floor, such as dots beside spaces, is no wall while there is another.
        rest.sort(
            key=lambda symbol: look(symbol) <= LIKELY_FLOOR or (counts[symbol] <= 2 and not look(symbol))
        )
    if not rest:
        return [first]
    walls = [s for s in rest if look(s) == WALL and counts[s] >= _RIVAL * counts[rest[0]] and counts[s] > 1]
    floors = [s for s in rest if look(s) == FLOOR and look(first) == WALL]
    if floors and counts[floors[0]] == 1 and look(rest[0]) < 0:
        floors = []  # A lone dot on another floor may be a marker.
    return sorted([first, (walls or floors or rest)[0]])


def _is_walled_in(symbols: Array, pair: Sequence[str]) -> bool:
    """Whether one of the two is an outer wall round the other, and is no plain floor."""
    wall = _Two(symbols == pair[1], ~among(symbols, pair), []).outer_wall()
    return wall is not None and look(pair[wall]) > FLOOR and min(symbols.shape) >= _LEAST_WALLED


def choose(symbols: Array, pair: Sequence[str], given: list[Point], marks: list[Point]) -> Choice:
    """Which of two symbols is the floor. `marks` are the markers' cells, and `given` the user's own ends."""
    grid = _Two(symbols == pair[1], ~among(symbols, pair), marks)
    gap = look(pair[0]) - look(pair[1])
    by_look = Choice(pair[gap > 0], "by their looks")
    if abs(gap) >= _PLAIN_GAP:
        other = int(gap < 0)
        is_plain = abs(gap) >= _SURE_GAP or look(by_look.floor) == FLOOR
        walled = min(symbols.shape) >= _LEAST_WALLED and grid.outer_wall() == 1 - other
        if walled and (grid.is_carved(other) or (not is_plain and grid.joins(other, marks))):
            return Choice(pair[other], "by the border, against their looks", sure=False)
        if pair[other] in _DARK and grid.only_joins(other):
            return Choice(pair[other], "as only that joins the ends, against their looks", sure=False)
        return by_look
    wall = grid.outer_wall()
    inside = [(x, y) for x, y in given if 0 <= x < symbols.shape[1] and 0 <= y < len(symbols)]
    under = {int(grid.cells[y, x]) for x, y in inside if not grid.other[y, x]}
    if len(under) == 1 and not (under == {wall} and min(symbols.shape) >= _NO_CHANCE):
        return Choice(pair[under.pop()], "by the given ends")
    if wall is not None and grid.encloses(wall):
        return Choice(pair[1 - wall], "by the border")
    carved = [k for k in (0, 1) if min(symbols.shape) >= _NO_CHANCE and grid.rim_share(1 - k) >= _MOSTLY]
    if carved and grid.is_carved(carved[0]):
        return Choice(pair[carved[0]], "by the border")
    if gap:
        return by_look
    corners = [at for at in grid.corners if not grid.other[at[::-1]]]
    if not marks and len(corners) == 2 and grid.cells[0, 0] == grid.cells[-1, -1]:
        return Choice(pair[int(grid.cells[0, 0])], "by the top left and bottom right corners")
    if len(marks) == len(corners) == 1:
        return Choice(pair[int(grid.cells[corners[0][::-1]])], "by the corner opposite the marker")
    if len(joining := [k for k in (0, 1) if grid.joins(k, marks)]) == 1:
        walled = min(symbols.shape) >= _NO_CHANCE and grid.rim_share(1 - joining[0]) >= _MOSTLY
        return Choice(pair[joining[0]], "as only that joins the ends", sure=walled)
    share = grid.cells[~grid.other].mean()
    return Choice(pair[int(share > 0.5)], "as it is the commoner", False, even=1 - _MOSTLY < share < _MOSTLY)


def connects(floor: Mask, points: Sequence[Point]) -> bool:
    """Whether there are two points, and floor joins them."""
    if len(points) != 2:
        return False
    from mazeimg.core.masks import labels_of

    labels = labels_of(floor)
    return bool(labels[points[0][::-1]] == labels[points[1][::-1]] != 0)


def rim_of(shape: tuple[int, ...]) -> Mask:
    rim = np.ones(shape, bool)
    rim[1:-1, 1:-1] = False
    return rim


class _Two(NamedTuple):
    """A grid as two symbols, numbered 0 and 1."""

    cells: Mask
    other: Mask
    """The cells that hold neither."""
    marks: list[Point]

    @property
    def corners(self) -> list[Point]:
        return [(0, 0), (self.cells.shape[1] - 1, len(self.cells) - 1)]

    def floor(self, symbol: int) -> Mask:
        mask: Mask = (self.cells == symbol) | self.other
        return mask

    def joins(self, symbol: int, points: list[Point]) -> bool:
        return connects(self.floor(symbol), points)

    def only_joins(self, symbol: int) -> bool:
        """Whether it is the commoner, is no outer wall, and joins the markers where the other doesn't."""
        may_be_floor = self.floor(symbol).mean() > 0.5 and self.outer_wall() != symbol
        return bool(
            may_be_floor and self.joins(symbol, self.marks) and not self.joins(1 - symbol, self.marks)
        )

    def rim_share(self, symbol: int) -> float:
        return float((~self.floor(1 - symbol))[rim_of(self.cells.shape)].mean())

    def outer_wall(self) -> int | None:
        """The symbol that nearly all the border has, unless that is the floor round a few obstacles."""
        corners = [0, 0, -1, -1], [0, -1, 0, -1]
        if min(self.cells.shape) < 3 or self.other[corners].any():
            return None
        rim = self.cells[rim_of(self.cells.shape) & ~self.other]
        wall = round(float(rim.mean()))
        closed = (self.cells[corners] == wall).all() and (rim != wall).sum() <= max(2, _MOST_OPEN * len(rim))
        inner = self.floor(1 - wall) if self.other.sum() > len(self.marks) else self.cells != wall
        return wall if closed and inner[1:-1, 1:-1].mean() >= _LEAST_FLOOR else None

    def encloses(self, wall: int) -> bool:
        """Whether that border is a wall. In a small grid it may be floor by chance."""
        spots = border.around_picture(self.floor(1 - wall)).openings
        sides, side = {spot.side for spot in spots}, min(self.cells.shape)
        marked = bool(self.marks) or (not spots and bool(self.other.any()))
        by_chance = (
            side < _NO_CHANCE
            and not marked
            and not (len(sides) > 1 and self.joins(1 - wall, [spot.at for spot in spots]))
            and self.joins(wall, self.corners)
        )
        across = sides in ({"top", "bottom"}, {"left", "right"})
        return not by_chance and (side >= _LEAST_WALLED or marked or across)

    def is_carved(self, symbol: int) -> bool:
        """Whether the symbol fills every room of a maze whose posts are all the other, and joins its ends."""
        floor = self.floor(symbol)
        ends = self.marks or [spot.at for spot in border.around_picture(floor).openings]
        return bool(floor[1::2, 1::2].all() and not floor[::2, ::2].any()) and connects(floor, ends)
