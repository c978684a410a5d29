"""Mazes that are given room by room: a table with a column for each side, or a number with a bit for each."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.typed import BLANK, Typed
from mazeimg.loading.text.cells import from_typed
from mazeimg.loading.text.rows import Block, census

MOUSE_SIDES = (16, 32)
"""The classic maze, and the half-size one."""

_SIDES = ("n north top up u t", "e east right r", "s south bottom down d b", "w west left l")
_SIDE_OF = {name: side for side, names in enumerate(_SIDES) for name in names.split()}
_VALUE = re.compile(r"(?i)-?\d{1,9}(?:\.0*)?(?:e\+00)?|true|false")
_BARE_ROW = re.compile(r"\s*[0-9]{1,4}[\s,;]+[0-9]{1,4}(?:[\s,;]+[01]){4}\s*")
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


def centre(width: int, height: int) -> list[Point]:
    """A micromouse's goal: the four rooms in the middle, or fewer where a side is odd."""
    xs, ys = (sorted({(side - 1) // 2, side // 2}) for side in (width, height))
    return list(itertools.product(xs, ys))


def for_mouse(walls: Mask) -> Picture:
    height, width = walls.shape[:2]
    picture = drawn(walls, (0, height - 1), centre(width, height))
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


def from_table(text: str) -> Picture | None:
    """A line for each room, with its two coordinates and its four sides. None for any other text.

    The outer wall tells whether 1 is a wall or a door, and the neighbours' agreement which way the axes run.
    """
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;"')]
    for index, (_, line) in enumerate(lines[:10]):
        names = [
            re.sub(r"_?(?:wall|open|door)s?_?|has_?", "", name)
            for name in re.findall(r"[a-z_]+", line[:200].lower())
        ]
        sides = [_SIDE_OF[name] for name in names if name in _SIDE_OF]
        if sorted(sides) == [0, 1, 2, 3] and len(names) <= 7:
            first = names[0] in _SIDE_OF
            rows = [(number, _VALUE.findall(line)) for number, line in lines[index + 1 :]]
            rows = [
                (number, row[4:] + row[:4] if first else row[-6:]) for number, row in rows if len(row) > 2
            ]
            if (
                len(rows) > 1
                and 2 * sum(len(row) in (5, 6) for _, row in rows) > len(rows)
                and len(names) > 4
            ):
                return _from_rooms(rows, sides, headed=True)
    if len(lines) >= 4 and all(_BARE_ROW.fullmatch(line) for _, line in lines):
        return _from_rooms(
            [(number, _VALUE.findall(line)) for number, line in lines], [0, 1, 2, 3], headed=False
        )
    return None


def _from_rooms(rows: list[tuple[int, list[str]]], sides: list[int], headed: bool) -> Picture | None:
    for number, row in rows:
        if len(row) != 6:
            raise FileError(
                f"line {number} has {len(row)} values, not a room's two coordinates and four sides"
            )
    table = np.array(
        [[{"t": 1, "f": 0}.get(value[0].lower(), value) for value in row] for _, row in rows], float
    )
    places = (table[:, :2] - table[:, :2].min(axis=0)).astype(np.intp)
    shape = (places.max(axis=0) + 1).tolist()
    if not shape[0] * shape[1] == len(rows) == len(np.unique(places, axis=0)):
        if not headed:
            return None
        raise FileError(
            f"the table spans {shape[0]}x{shape[1]} rooms, and its {len(rows):,} lines don't list each once"
        )
    listed = np.zeros((*shape, 5), np.intp)
    listed[places[:, 0], places[:, 1], 4] = [number for number, _ in rows]
    listed[places[:, :1], places[:, 1:], sides] = table[:, 2:] != 0
    across = listed.swapaxes(0, 1)
    ways = [listed, across, across[::-1], listed[::-1]] if headed else [across[::-1]]
    best = min(
        ways, key=lambda way: (disagreements(way[..., :4] > 0).sum(), -abs(rim_share(way[..., :4] > 0) - 0.5))
    )
    walls = best[..., :4] > 0
    if (odd := disagreements(walls)).any():
        if not headed and (odd.mean() > _MOST_OPEN or rim_share(walls) < 1):
            return None
        raise FileError(
            f"the room on line {best[odd][0, 4]} and its neighbour differ on the wall between them"
        )
    if headed:
        return drawn(walls if rim_share(walls) >= 0.5 else ~walls)
    return for_mouse(walls) if rim_share(walls) == 1 and min(shape) > 1 else None


def from_codes(block: Block, text: str) -> Picture | None:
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
    below = _ENDS.match("\n".join(text.split("\n")[rows[-1].line :]) + "\n")
    x0, y0, x1, y1 = map(int, below.groups()) if below else (0, 0, 0, 0)
    if (x0, y0) != (x1, y1) and max(x0, x1) < walls.shape[1] and max(y0, y1) < len(walls):
        return drawn(walls, (x0, y0), [(x1, y1)])
    return drawn(walls)


def _code(symbol: str) -> int | None:
    text = symbol.lower()
    return _HEX.get(text.lstrip("0") or "0")


def _walls_of(codes: Array) -> Mask | None:
    bits = (codes[..., None] >> np.arange(4) & 1).astype(bool)
    for order in itertools.permutations(range(4)):
        if disagreements(bits[:8, :8, order]).any() or disagreements(walls := bits[..., order]).any():
            continue
        if abs(rim_share(walls) - 0.5) >= 0.5 - _MOST_OPEN:
            return walls if rim_share(walls) > 0.5 else ~walls
    return None
