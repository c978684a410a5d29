"""Mazes that are given room by room, with a number for each, whose bits are its sides."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.typed import BLANK, Typed
from mazeimg.loading.text.cells import from_typed
from mazeimg.loading.text.rows import Block, census

MOUSE_SIDES = (16, 32)
"""The classic maze, and the half-size one."""

_HEX = {f"{value:x}": value for value in range(16)} | {str(value): value for value in range(16)}
_LEAST_CODES = 4
"""With fewer different numbers, neighbours may agree on their walls by chance."""
_MOST_OPEN = 0.25
"""At most this share of the outer wall is openings."""
_ENDS = re.compile(r"\s*([0-9]{1,6}), ?([0-9]{1,6})\s*\n\s*([0-9]{1,6}), ?([0-9]{1,6})\s")


def drawn(walls: Mask, start: Point | None = None, goal: Sequence[Point] = ()) -> Picture:
    """A grid with a cell for each room and each wall, from `walls[y, x]`: north, east, south and west."""
    height, width = walls.shape[:2]
    solid = np.zeros((2 * height + 1, 2 * width + 1), bool)
    solid[::2, ::2] = True
    for side, where in enumerate(
        (np.s_[:-1:2, 1::2], np.s_[1::2, 2::2], np.s_[2::2, 1::2], np.s_[1::2, :-1:2])
    ):
        solid[where] |= walls[..., side]
    symbols = np.where(solid, "#", BLANK)
    for (x, y), marker in [*((at, "G") for at in goal), *([(start, "S")] if start else [])]:
        symbols[2 * y + 1, 2 * x + 1] = marker
    note = f"drew {width}x{height} rooms with their walls: room x,y is at 2x+1,2y+1. --cell room counts rooms"
    return replace(from_typed(Typed(symbols)), notes=(note,))


def _centre(width: int, height: int) -> list[Point]:
    """A micromouse's goal: the four rooms in the middle, or fewer where a side is odd."""
    xs, ys = (sorted({(side - 1) // 2, side // 2}) for side in (width, height))
    return list(itertools.product(xs, ys))


def for_mouse(walls: Mask) -> Picture:
    height, width = walls.shape[:2]
    picture = drawn(walls, (0, height - 1), _centre(width, height))
    note = "a micromouse maze: the start is at the bottom left, and the goal in the centre"
    return replace(picture, notes=(note, *picture.notes))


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
    return rim_share(walls) == 1 and not (
        walls[half - 1, half - 1, 1:3].any() or walls[half, half, ::3].any()
    )


def rim_share(walls: Mask) -> float:
    """The share of the outer sides that are set."""
    return float(np.concatenate([walls[0, :, 0], walls[:, -1, 1], walls[-1, :, 2], walls[:, 0, 3]]).mean())


def from_codes(block: Block, lines: list[str]) -> Picture | None:
    """Rows of numbers up to 15, or hex digits, where neighbours agree on the walls between them.

    That agreement also tells which bit is which side. Two lines of `x,y` below are the start and the end.
    """
    rows, counts = block.filled, census(block.rows)
    if len(counts) < _LEAST_CODES or len(rows) < 2 or any(_code(symbol) is None for symbol in counts):
        return None
    numbers = [[_code(cell) for cell in row.cells[row.indent : row.length]] for row in rows]
    if len({len(row) for row in numbers}) > 1 or len(numbers[0]) < 2 or any(None in row for row in numbers):
        return None
    if _is_for_mouse(columns := as_in_maz(np.array(numbers))):
        return for_mouse(columns)
    if (walls := _walls_of(np.array(numbers))) is None:
        return None
    below = _ENDS.match("\n".join(lines[rows[-1].line :]) + "\n")
    x0, y0, x1, y1 = map(int, below.groups()) if below else (0, 0, 0, 0)
    if (x0, y0) != (x1, y1) and max(x0, x1) < walls.shape[1] and max(y0, y1) < len(walls):
        return drawn(walls, (x0, y0), [(x1, y1)])
    return drawn(walls)


def _code(symbol: str) -> int | None:
    text = symbol.lower()
    return _HEX.get(text.lstrip("0") or "0")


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
