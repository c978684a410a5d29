"""Mazes that are given room by room, with a number for each, whose bits are its sides."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.typed import BLANK, MOUSE_NOTE, Typed, among
from mazeimg.loading.text.cells import from_typed

MOUSE_SIDES = (16, 32)
"""The classic maze, and the half-size one."""

_HEX = {f"{value:x}": value for value in range(16)} | {str(value): value for value in range(16)}
_LEAST_CODES = 4
"""With fewer different numbers, neighbours may agree on their walls by chance."""
_MOST_OPEN = 0.25
"""At most this share of the outer wall is openings."""
_RIMS: Sequence[Any] = np.s_[0, :, 0], np.s_[:, -1, 1], np.s_[-1, :, 2], np.s_[:, 0, 3]
"""The outer sides of `walls[y, x, side]`, to the north, the east, the south and the west."""
_ENDS = re.compile(r"\s*([0-9]{1,6}), ?([0-9]{1,6})\s*\n\s*([0-9]{1,6}), ?([0-9]{1,6})\s")


def drawn(walls: Mask, start: Point | None = None, goal: Sequence[Point] = ()) -> Picture:
    """A grid with a cell for each room and each wall, from `walls[y, x]`: north, east, south and west."""
    height, width = walls.shape[:2]
    solid = np.zeros((2 * height + 1, 2 * width + 1), bool)
    solid[::2, ::2] = True
    sides = np.s_[:-1:2, 1::2], np.s_[1::2, 2::2], np.s_[2::2, 1::2], np.s_[1::2, :-1:2]
    for side, where in enumerate(sides):
        solid[where] |= walls[..., side]
    symbols = np.where(solid, "#", BLANK)
    for (x, y), marker in [*((at, "G") for at in goal), *([(start, "S")] if start else [])]:
        symbols[2 * y + 1, 2 * x + 1] = marker
    note = f"drew {width}x{height} rooms with their walls: room x,y is at 2x+1,2y+1. --cell room counts rooms"
    return replace(from_typed(Typed(symbols)), notes=(note,))


def from_two_sides(layouts: Sequence[Mapping[int, Mask]]) -> Picture:
    """The rooms that each list one upright and one level side, in the layout whose outer wall is most even.

    In a maze that is all of one piece, most inner sides are open. That tells whether a set side is a wall.
    Sides that are set all round are doors only if they lead to every room.
    """

    def rim(sides: Mapping[int, Mask]) -> Mask:
        return np.concatenate([each[_RIMS[side][:2]] for side, each in sides.items()])

    sides = max(layouts, key=lambda sides: abs(rim(sides).mean() - 0.5))
    outer, both = rim(sides), np.array([*sides.values()])

    def with_walls(listed: Mask) -> Picture:
        walls = np.zeros((*listed.shape[1:], 4), bool)
        walls[..., [*sides]] = np.moveaxis(listed, 0, 2)
        for edge in _RIMS:  # An outer wall that is not listed goes without saying.
            walls[edge] |= not walls[edge].any()
        return drawn(walls)

    if 2 * (both.sum() - outer.sum()) > both.size - outer.size:
        from mazeimg.core.masks import labels_of

        as_doors = with_walls(~both)
        assert as_doors.typed is not None
        if outer.mean() < 1 - _MOST_OPEN or labels_of(as_doors.typed.symbols == BLANK).max() == 1:
            return as_doors
    return with_walls(both)


def for_mouse(walls: Mask) -> Picture:
    """The rooms with a micromouse's ends. Its goal is the four in the middle, or fewer if a side is odd."""
    ys, xs = (sorted({(side - 1) // 2, side // 2}) for side in walls.shape[:2])
    picture = drawn(walls, (0, len(walls) - 1), list(itertools.product(xs, ys)))
    return replace(picture, notes=(MOUSE_NOTE, *picture.notes))


def disagreements(walls: Mask) -> Mask:
    """The rooms that differ from the neighbour to the east or the south on the wall between them."""
    odd = np.zeros(walls.shape[:2], bool)
    odd[:, :-1] = walls[:, :-1, 1] != walls[:, 1:, 3]
    odd[:-1] |= walls[:-1, :, 2] != walls[1:, :, 0]
    return odd


def as_in_maz(codes: Array) -> Mask:
    """The walls from a micromouse's numbers: a row for each column, from the south, with bits N, E, S, W."""
    return (codes.T[::-1, :, None] >> np.arange(4) & 1).astype(bool)


def _is_for_mouse(walls: Mask) -> bool:
    """Whether it has the sport's size, and no wall between the four middle rooms."""
    half = len(walls) // 2
    if walls.shape[1] != len(walls) or len(walls) not in MOUSE_SIDES or disagreements(walls).any():
        return False
    is_parted = walls[half - 1, half - 1, 1:3].any() or walls[half, half, ::3].any()
    return rim_share(walls) == 1 and not is_parted


def rim_share(walls: Mask) -> float:
    """The share of the outer sides that are set."""
    return float(np.concatenate([walls[rim] for rim in _RIMS]).mean())


def from_codes(typed: Typed, below: str = "") -> Picture | None:
    """The rooms of a grid of numbers up to 15, or hex digits, if neighbours agree on the walls between them.

    That agreement also tells which bit is which side. Two lines of `x,y` `below` are the start and the end.
    """
    values = {symbol: _HEX.get(symbol.lower().lstrip("0") or "0") for symbol in typed.counts}
    if len(values) < _LEAST_CODES or None in values.values() or min(typed.symbols.shape) < 2:
        return None
    codes = sum(among(typed.symbols, [symbol]) * np.uint8(value or 0) for symbol, value in values.items())
    if _is_for_mouse(columns := as_in_maz(np.asarray(codes))):
        return for_mouse(columns)
    if (walls := _walls_of(np.asarray(codes))) is None:
        return None
    x0, y0, x1, y1 = map(int, ends.groups()) if (ends := _ENDS.match(below + "\n")) else (0, 0, 0, 0)
    if (x0, y0) != (x1, y1) and max(x0, x1) < walls.shape[1] and max(y0, y1) < len(walls):
        return drawn(walls, (x0, y0), [(x1, y1)])
    return drawn(walls)


def _walls_of(codes: Array) -> Mask | None:
    bits = (codes[..., None] >> np.arange(4) & 1).astype(bool)
    if not (bits.any(axis=(0, 1)) > bits.all(axis=(0, 1))).all():  # 0, 1 and two markers use only two bits.
        return None
    for order in itertools.permutations(range(4)):
        if disagreements(bits[:8, :8, order]).any() or disagreements(walls := bits[..., order]).any():
            continue
        if abs(rim_share(walls) - 0.5) >= 0.5 - _MOST_OPEN:
            return walls if rim_share(walls) > 0.5 else ~walls
    return None
