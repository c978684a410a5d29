"""The two materials that a grid is mostly made of, and which of them is the wall."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Mask, Point
from mazeimg.core.typed import BLANK, BOX, ENDS, FLOOR, STARTS, WALL, Typed, among, counted, plain

Material = frozenset[str]
"""One symbol, the strokes of lines, or the letters of a text."""

MATERIAL = 0.2
"""A letter that fills this share of a grid is its wall or its floor, and no text, key or label."""
_MOST_MARKED = 4
"""A marker's letter in more cells than this is a material, as `E` for empty."""
_RIVAL = 0.25
"""A symbol that looks like a wall goes before a commoner one, if it has this share of that one's cells."""
_LEAST_LETTERS, _COMMONER = 6, 2
"""So many different letters are writing. One that is so many times as common as any of them is not."""
_LEAST_WALLED, _NO_CHANCE = 5, 7
"""From the first side on, a border of one symbol is likely an outer wall, and from the second it is one."""
_MOST_OPEN, _LEAST_FLOOR = 0.1, 0.4
"""An outer wall has at most this share of gaps, and at least this share of what it encloses is floor."""
_MOSTLY = 2 / 3
_LEVEL = frozenset("-_=─")
"""The strokes that run along a row."""
_DARK = frozenset("⬛🟫⚫")
"""These look like walls on a light page. On a dark one they are the background, or the soil of a path."""

# What each piece of evidence weighs for a material as the floor.
_PLAIN_LOOK, _FAINT_LOOK = 4, 3.5
"""For each step by which the looks differ, from two steps on, and for a single step."""
_CARVED, _BORDER, _SMALL_BORDER = 15, 10, 5
"""Rooms and posts in their places; an outer wall round it; one that a small grid may have by chance."""
_GIVEN, _CORNERS, _JOINED, _COMMON = 8, 3, 2, 0.5
_OVERRULING = 30
"""For joining the ends, where looks are known to mislead."""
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
    lines = upright | (counts.keys() & set("+-_="))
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
    if not typed.counts.keys() & _LEVEL or not typed.counts.keys() & set("|│"):
        return found
    level, upright = (among(typed.symbols, way) & walls for way in (_LEVEL, "|│"))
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
    if look(first) < 0 and not (rest and _are_wall_and_floor(typed, [first, rest[0]])):
        rest.sort(
            key=lambda cell: look(cell) < 0 or is_rare(cell)
        )  # A second floor is no wall, given another.
    if rest:
        walls = [c for c in rest if look(c) == WALL and counts[c] >= max(2, _RIVAL * counts[rest[0]])]
        # A lone dot on another floor may be a marker.
        floors = [
            c for c in rest if look(c) == -look(first) == FLOOR and (counts[c] > 1 or look(rest[0]) >= 0)
        ]
        rest = walls or floors or rest
    return [frozenset([cell]) for cell in sorted([first, *rest[:1]])]


def _are_wall_and_floor(typed: Typed, pair: list[str]) -> bool:
    """Whether one of two symbols is an outer wall round the other, and is no plain floor."""
    return min(typed.symbols.shape) >= _LEAST_WALLED and any(
        typed.look(wall) > FLOOR and _is_walled(typed.symbols == wall, typed.symbols == floor)
        for wall, floor in (pair, pair[::-1])
    )


def choose(
    typed: Typed, pair: Sequence[Material], given: list[Point], marks: list[Point], by_steps: bool
) -> Choice:
    """Which of two materials is the floor.

    `given` are the user's own ends, and `marks` the markers' cells. Unless a route goes `by_steps` over the
    floor alone, it says nothing that the floor joins them.
    """
    masks = [among(typed.symbols, material) for material in pair]
    gap = _look(typed, pair[1]) - _look(typed, pair[0])
    is_plain = abs(gap) > 1
    looks = [max(gap, 0), max(-gap, 0)]
    weights: list[Counter[str]] = []
    for k in (0, 1):
        found = {"by their looks": looks[k] * (_PLAIN_LOOK if is_plain else _FAINT_LOOK)}
        if not (is_plain and looks[k]):  # What looks like the floor needs no more, and a solve stays quick.
            ends = (given, marks, by_steps, is_plain)
            found |= _shape_evidence(typed, pair[k], pair[1 - k], masks[k], masks[1 - k], *ends)
        weights.append(Counter(found))
    lead = weights[0].total() - weights[1].total()
    k = int(lead < 0)
    reason = (weights[k] - weights[1 - k]).most_common(1)[0][0] if lead else "as it is the commoner"
    if is_plain and not looks[k]:
        return Choice(pair[k], pair[1 - k], f"{reason}, against their looks", sure=False)
    share = masks[k].sum() / (masks[0].sum() + masks[1].sum()) if abs(lead) <= _COMMON else 1
    return Choice(pair[k], pair[1 - k], reason, abs(lead) >= _SURE, even=share < _MOSTLY)


def _look(typed: Typed, material: Material) -> int:
    if len(material) > 1:
        return WALL if material & (BOX | set("|")) or {"+", "-"} <= material <= set("+-_=I!:o.*") else FLOOR
    return typed.look(next(iter(material)))


def _shape_evidence(
    typed: Typed,
    floor: Material,
    wall: Material,
    own: Mask,
    walls: Mask,
    given: list[Point],
    marks: list[Point],
    by_steps: bool,
    against_looks: bool,
) -> Iterator[tuple[str, float]]:
    """What speaks for `floor`, which fills the cells `own`, as the floor. Each reason comes once."""
    (height, width), passable = own.shape, ~walls
    side, corners = min(own.shape), [(0, 0), (width - 1, height - 1)]
    is_walled, closed = _is_walled(walls, own), float(walls[rim_of(own.shape)].mean())
    if against_looks:
        # Looks mislead where lines are a wire, and where a page is dark.
        is_wire = bool(floor & (BOX | {"|"})) and own[rim_of(own.shape)].mean() < _MOSTLY
        is_dark = floor <= _DARK and own.mean() > 0.5 and not _is_walled(own, walls)
        if by_steps and (is_wire or is_dark) and connects(passable, marks):
            yield "as that joins the ends", _OVERRULING * (is_wire or not connects(~own, marks))
        if not is_walled or side < _LEAST_WALLED:
            return
    gaps = border.around_picture(passable).openings if closed >= _MOSTLY else []
    ends = marks if len(marks) == 2 else [*marks, *(gap.at for gap in gaps if gap.at not in marks)]
    ends = ends if len(ends) == 2 else [*marks, *(at for at in corners if at not in marks)][:2]
    joined = by_steps and connects(passable, ends)
    is_carved = closed >= _MOSTLY and passable[1::2, 1::2].all() and not passable[::2, ::2].any()
    by_border = _CARVED * bool(
        is_carved and (joined or not by_steps) and ((is_walled and joined) or side >= _NO_CHANCE)
    )
    sides = {gap.side for gap in gaps}
    is_marked = len(marks) > (side < _LEAST_WALLED) or (not gaps and not (own | walls).all())
    if is_walled and (side >= _NO_CHANCE or is_marked):
        by_border += _BORDER if side >= _NO_CHANCE or against_looks else _SMALL_BORDER
    elif is_walled and (side >= _LEAST_WALLED or sides in ({"top", "bottom"}, {"left", "right"})):
        by_border += _SMALL_BORDER * ((len(sides) > 1 and joined) or not connects(~own, corners))
    yield "by the border", by_border + (side >= _NO_CHANCE and closed >= _MOSTLY and joined)
    if against_looks:  # Round a plain floor, a border alone is no wall.
        yield "by their looks", -_BORDER * (_look(typed, wall) == FLOOR and not is_carved)
        return
    under = [own[y, x] for x, y in given if 0 <= x < width and 0 <= y < height and (own | walls)[y, x]]
    yield "by the given ends", _GIVEN * (bool(under) and all(under))
    free = [own[y, x] for x, y in corners if (x, y) not in marks][: 2 - len(marks)]
    yield "by the corners", _CORNERS * (bool(free) and all(free))
    yield "as only that joins the ends", _JOINED * (joined and bool(marks))
    yield "as it is the commoner", _COMMON * bool(own.sum() > walls.sum())


def _is_walled(walls: Mask, floor: Mask) -> bool:
    """Whether nearly all the border is wall, unless that is a floor round a few obstacles."""
    if min(walls.shape) < 3 or not walls[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return False
    rim = rim_of(walls.shape)
    is_closed = floor[rim].sum() <= max(2, _MOST_OPEN * rim.sum())
    return bool(is_closed and 1 - walls[1:-1, 1:-1].mean() >= _LEAST_FLOOR)


def connects(floor: Mask, points: Sequence[Point]) -> bool:
    """Whether there are two points, and floor joins them."""
    if len(points) != 2 or not all(floor[y, x] for x, y in points):
        return False
    from mazeimg.core.masks import labels_of

    labels = labels_of(floor)
    return bool(labels[points[0][::-1]] == labels[points[1][::-1]])


def rim_of(shape: tuple[int, ...]) -> Mask:
    rim = np.ones(shape, bool)
    rim[1:-1, 1:-1] = False
    return rim
