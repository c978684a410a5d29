"""The two materials that a grid is mostly made of, and which of them is the wall."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Mask, Point
from mazeimg.core.typed import BLANK, BOX, ENDS, FLOOR, STARTS, WALL, Typed, among, counted, plain
from mazeimg.core.typed import look as usual_look

Material = frozenset[str]
"""One symbol, the strokes of lines, or the letters of a text."""

MATERIAL = 0.2
"""A letter that fills this share of a grid is its wall or its floor, and no text, key or label."""
_MOST_MARKED = 4
"""A marker's letter in more cells than this is a material, as `E` for empty."""
_RIVAL = 0.25
"""A plain wall or floor goes before a commoner symbol, if it has this share of that one's cells."""
_LEAST_LETTERS, _COMMONER = 6, 2
"""So many different letters are writing. One that is so many times as common as any of them is not."""
_LEAST_WALLED, _NO_CHANCE = 5, 7
"""From the first side on, a border of one symbol is likely an outer wall, and from the second it is one."""
_MOST_OPEN, _LEAST_FLOOR = 0.1, 0.4
"""An outer wall has at most this share of gaps, and at least this share of what it encloses is floor."""
_MOSTLY = 2 / 3
_LEVEL = frozenset("-_=~─━═")
"""The strokes that run along a row."""
_DARK = frozenset("⬛🟫⚫")
"""These look like walls on a light page. On a dark one they are the background, or the soil of a path."""

# What each piece of evidence weighs for a material as the floor.
_LOOK = 3.5
"""For looks that differ by one step. Those that differ by more decide by themselves."""
_CARVED, _BORDER, _SMALL_BORDER = 15, 10, 5
"""Rooms and posts in their places; an outer wall round it; one that a small grid may have by chance."""
_GIVEN, _CORNERS, _JOINED, _COMMON = 8, 3, 2, 0.5
_SURE = 2.4
"""A smaller lead is a doubt: that only one material joins the ends is not enough by itself."""


class Choice(NamedTuple):
    floor: Material
    wall: Material
    reason: str
    sure: bool
    even: bool = False
    """Whether nothing speaks for it rather than for the other."""


def strokes(typed: Typed) -> Material:
    """The symbols that draw thin lines, with the posts where those meet."""
    counts, bar = typed.counts, _bar(typed)
    upright = counts.keys() & (BOX | {bar})
    if not upright and not {"+", "-"} <= counts.keys():
        return frozenset()
    lines = upright | (counts.keys() & (_LEVEL | {"+"}))
    if not any(count > 2 or typed.look(cell) == FLOOR for cell, count in counts.items() if cell not in lines):
        return frozenset(upright)  # Then `-` or `_` is the floor.
    if bar in counts:
        level = np.pad(among(typed.symbols, _LEVEL), ((0, 0), (1, 1)))
        in_rooms = counted(typed.symbols[(typed.symbols == bar).any(axis=1)])
        at_ends = counted(typed.symbols[level[:, :-2] | level[:, 2:]])
        lines |= {cell for cell in at_ends if counts[cell] > 2 and cell != BLANK and cell not in in_rooms}
    return frozenset(lines)


def _bar(typed: Typed) -> str:
    """The upright stroke, such as `I` or `!`: it closes the rows that lie between those of level strokes."""
    if "|" in typed.counts or not typed.counts.keys() & _LEVEL:
        return "|"
    ruled = np.asarray(among(typed.symbols, _LEVEL).any(axis=1))
    if ruled.all() or not (ruled[0] and ruled[-1]):
        return "|"
    bar = next(iter(counted(typed.symbols[~ruled][:, [0, -1]].copy())))
    return bar if typed.look(bar) >= 0 and typed.counts[bar] > 2 and bar not in typed.symbols[ruled] else "|"


def posts(typed: Typed, walls: Mask) -> Mask:
    """The blank cells at which the lines of a drawing meet, where it has no sign for a corner."""
    found = np.zeros(walls.shape, bool)
    if BLANK not in typed.counts:
        return found
    level = among(typed.symbols, _LEVEL) & walls
    if not level.any():  # One symbol draws both ways, if the outer wall lacks its corners too.
        runs = np.pad(walls[:, 1:] & walls[:, :-1], ((0, 0), (1, 1)))
        level, box = runs[:, 1:] | runs[:, :-1], border.box_of_walls(~walls)
        top_and_bottom, sides = level[box][[0, -1]], (walls > level)[box][:, [0, -1]]
        if level[box][:, [0, -1]].any() or min(top_and_bottom.mean(), 2 * sides.mean()) < 1 / 2:
            return found
    upright = (walls > level) & ~among(typed.symbols, "+")
    ys, xs = np.flatnonzero(level.any(axis=1)), np.flatnonzero(upright.any(axis=0))
    if min(len(ys), len(xs)) > 1 and not upright[ys].any():
        rows, columns = (slice(at[0], at[-1] + 1, np.gcd.reduce(at - at[0])) for at in (ys, xs))
        found[rows, columns] = min(rows.step, columns.step) > 1
    return found & among(typed.symbols, BLANK)


def writing(typed: Typed, symbols: Collection[str]) -> Material:
    """The characters of a text along the corridors, where an `x` or a `W` is a letter like the others."""
    counts, look = typed.counts, typed.look
    marks = [c for c in symbols if len(c) == 1 and counts[c] < MATERIAL * typed.symbols.size and c not in BOX]
    letters = [counts[cell] for cell in marks if cell.isalnum() and not look(cell)]
    if len(letters) < _LEAST_LETTERS or (typed.digits and not any(look(cell) == WALL for cell in counts)):
        return frozenset()
    most = _COMMONER * max(letters)
    return frozenset(c for c in marks if not look(c) or (c not in "# ." and counts[c] <= most))


def main_two(typed: Typed, pool: Sequence[str], lines: Material, named: Collection[str]) -> list[Material]:
    """The likeliest floor and wall among the symbols of `pool`, in no order. There may be fewer."""
    counts, look = typed.counts, typed.look

    def is_marker(cell: str) -> bool:
        is_usual = plain(cell) in STARTS + ENDS and not look(cell)
        return counts[cell] <= (_MOST_MARKED if cell in "SEG" else 1) and (is_usual or cell in named)

    def is_rare(cell: str) -> bool:
        return counts[cell] <= 2 and cell not in "01" and (not look(cell) or cell[-1].isdecimal())

    pool = sorted((cell for cell in pool if cell not in lines and not is_marker(cell)), key=is_rare)
    text = writing(typed, pool)
    rest = [cell for cell in pool if cell not in text]
    if lines and (among(typed.symbols[1:-1, 1:-1], lines).any() or not rest or look(rest[0]) < 0):
        return [lines, *(frozenset([cell]) for cell in rest if look(cell) < WALL)][:2]
    if not rest:
        return []
    first, rest = rest[0], [cell for cell in rest[1:] if not look(cell) == look(rest[0]) == WALL]
    if text and all(counts[cell] < _RIVAL * sum(map(counts.__getitem__, text)) for cell in rest[:1]):
        return [frozenset([first]), text] if look(first) > 0 or first == BLANK else [frozenset([first])]

    def rank(cell: str) -> tuple[bool, float]:
        """A second floor, such as dots beside blanks, is no wall while there is another."""
        is_last = is_rare(cell) or (look(first) == FLOOR and look(cell) < 0)
        is_plain = look(cell) == WALL or look(cell) == -look(first) == FLOOR
        return is_last, -counts[cell] / (
            _RIVAL if is_plain and counts[cell] > 1 else 1
        )  # One may be a marker.

    return [frozenset([cell]) for cell in sorted([first, *sorted(rest, key=rank)[:1]])]


class Ends(NamedTuple):
    """What is known of a route, as evidence for its floor."""

    given: list[Point]
    marked: list[Point]
    by_steps: bool
    """Whether it keeps to neighbouring cells of floor. Else it says nothing that the floor joins its ends."""

    def are_joined(self, floor: Mask, points: list[Point] | None = None) -> bool:
        return self.by_steps and connects(floor, self.marked if points is None else points)


def choose(typed: Typed, pair: Sequence[Material], ends: Ends) -> Choice:
    """Which of two materials is the floor: the one for which more evidence speaks."""
    floor, wall = sorted(pair, key=lambda material: _look(typed, material))
    own, other = among(typed.symbols, floor), among(typed.symbols, wall)
    if (lead := _look(typed, wall) - _look(typed, floor)) > 1:
        if reason := _against_looks(wall, other, own, ends, BLANK in floor):
            return Choice(wall, floor, f"{reason}, against their looks", sure=False)
        return Choice(floor, wall, "by their looks", sure=True)
    pros = Counter({"by their looks": lead * _LOOK} | _by_shape(own, other, ends))
    cons = Counter(_by_shape(other, own, ends))
    if pros.total() < cons.total():
        floor, wall, own, other, pros, cons = wall, floor, other, own, cons, pros
    reason = next(iter((pros - cons).most_common()), ("as it is the commoner",))[0]
    margin = pros.total() - cons.total()
    is_even = margin <= _COMMON and own.sum() < _MOSTLY * (own | other).sum()
    return Choice(floor, wall, reason, margin >= _SURE, is_even)


def _look(typed: Typed, material: Material) -> int:
    if len(material) > 1:
        return FLOOR if writing(typed, material) else WALL
    return typed.look(min(material))


def _by_shape(own: Mask, walls: Mask, ends: Ends) -> dict[str, float]:
    """What speaks for the cells `own` as the floor, where looks say little."""
    (height, width), marks = own.shape, ends.marked
    gaps = border.around_picture(~walls).openings if border.is_closed(~walls) else []
    guessed = [*marks, *(gap.at for gap in gaps if len(marks) < 2 and gap.at not in marks)]
    free = [at for at in ((0, 0), (width - 1, height - 1)) if at not in marks][: 2 - len(marks)]
    joined = ends.are_joined(~walls, guessed if len(guessed) == 2 else marks + free)
    # A small grid's border may be one symbol by chance. An outer wall has no gap but at the ends of a route.
    has_only_ends = (joined or len(marks) == 2) and own[border.rim_mask(own.shape)].sum() + len(marks) == 2
    is_plain = len(marks) == 2 or min(own.shape) >= _LEAST_WALLED
    by_border = _BORDER if min(own.shape) >= _NO_CHANCE else _SMALL_BORDER * bool(has_only_ends and is_plain)
    is_carved = _is_carved(~walls) and (joined or not ends.by_steps)
    under = [own[y, x] for x, y, *_ in ends.given if is_on(own | walls, (x, y))]
    return {
        "by the border": by_border * _is_walled(walls, own) + _CARVED * is_carved,
        "by the given ends": _GIVEN * (bool(under) and all(under)),
        "by the corners": _CORNERS * (bool(free) and all(own[y, x] for x, y in free)),
        "as only that joins the ends": _JOINED * (joined and bool(marks)),
        "as it is the commoner": _COMMON * bool(own.sum() > walls.sum()),
    }


def _against_looks(floor: Material, own: Mask, walls: Mask, ends: Ends, is_on_blanks: bool) -> str:
    """Why a material is the floor though it looks like the wall. Empty where nothing shows that."""
    if _is_walled(walls, own) and min(own.shape) >= _LEAST_WALLED:
        return "by the border" * (_by_shape(own, walls, ends)["by the border"] > _CARVED)
    # Looks mislead where lines are a wire, where stars are a trail, and where the page is dark.
    is_wire = bool(floor & (BOX | {"|"})) and (own | walls).sum() + len(ends.marked) == own.size
    is_trail = is_on_blanks and usual_look(min(floor)) < WALL
    is_dark = floor <= _DARK and own.mean() > 0.5
    is_way = (is_wire or is_trail or is_dark) and not border.is_closed(~own) and ends.are_joined(~walls)
    return "as that joins the ends" if is_way and (is_wire or not ends.are_joined(~own)) else ""


def _is_carved(floor: Mask) -> bool:
    """Whether it is a maze of blocks: within an outer wall, every room is floor, and no post is."""
    is_lattice = floor[1::2, 1::2].all() and not floor[::2, ::2].any()
    return bool(is_lattice and max(floor.shape) >= _LEAST_WALLED and border.is_closed(floor))


def _is_walled(walls: Mask, floor: Mask) -> bool:
    """Whether nearly all the border is wall, unless that is a floor round a few obstacles."""
    if min(walls.shape) < 3 or not walls[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return False
    rim = border.rim_mask(walls.shape)
    has_few_gaps = floor[rim].sum() <= max(2, _MOST_OPEN * rim.sum())
    return bool(has_few_gaps and 1 - walls[1:-1, 1:-1].mean() >= _LEAST_FLOOR)


def connects(floor: Mask, points: Sequence[Point]) -> bool:
    """Whether there are two points, and floor joins them."""
    if len(points) != 2 or not all(floor[y, x] for x, y in points):
        return False
    from mazeimg.core.masks import labels_of

    labels = labels_of(floor)
    return bool(labels[points[0][::-1]] == labels[points[1][::-1]])


def is_on(floor: Mask, at: Point) -> bool:
    return 0 <= at[0] < floor.shape[1] and 0 <= at[1] < len(floor) and bool(floor[at[::-1]])
