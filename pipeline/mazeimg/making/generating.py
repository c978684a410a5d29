"""A new maze: carve it, open its ends, and add loops."""

from __future__ import annotations

import operator
import re
from dataclasses import dataclass, field
from numbers import Real
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, UsageError, memory_guard, one_of
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.making import carving, formats

MAX_CELLS = 25_000_000
ENDS = ("corners", "random")


@dataclass(frozen=True, eq=False)
class Generated:
    """A generated maze. `mazeimg.solve` takes its `mask`, its `image()` or its `text()`."""

    mask: Mask = field(repr=False)
    """`(2 * rows + 1, 2 * cols + 1)`, true for floor. The cells are at odd `x, y`."""
    start: Point
    end: Point
    steps: Array = field(repr=False)
    """`(N, 2, 2)`: the `x, y` in `mask` of the two cells that each step joins, in the order of carving."""
    seed: int
    """What makes this maze again."""

    def image(self, scale: int | None = None, wall: int | None = None) -> Image.Image:
        """White corridors `scale` pixels wide, between black walls `wall` pixels wide.

        `wall` is `scale` unless given. `scale` is 1 unless given, or eight times a given `wall`.
        """
        with memory_guard():
            return formats.image(self.mask, *formats.widths(scale, wall))

    def svg(self, scale: int | None = None, wall: int | None = None) -> str:
        """What `image` draws, as SVG. Given neither width, it has walls of 2 and corridors of 16."""
        with memory_guard():
            return formats.svg(self.mask, *formats.widths(scale, 2 if scale is wall is None else wall))

    def text(self) -> str:
        """`#` for walls, `.` for floor, and `S` and `E` for the ends."""
        return formats.text(self.mask, self.start, self.end)

    def _repr_png_(self) -> bytes | None:
        scale = min(max(600 // max(self.mask.shape), 1), 16)
        return self.image(scale)._repr_png_()


def generate(
    size: int | str | tuple[int, int],
    *,
    algorithm: str = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    ends: str = "corners",
) -> Generated:
    """Make a maze of `size` cells: `(cols, rows)`, `"COLSxROWS"`, or one number for a square.

    `algorithm` is `dfs`, `prim`, `kruskal` or `wilson`. The same `seed` gives the same maze. It is perfect,
    unless `loops`, from 0 to 1, opens that share of its dead ends. `ends` puts the openings at the top left
    and bottom right (`corners`) or anywhere on two opposite sides (`random`).

    >>> print(generate("3x1").text(), end="")
    #S#####
    #.....#
    #####E#
    """
    cols, rows = as_size(size)
    one_of("--ends", ends, ENDS)
    if not isinstance(loops, Real) or not 0 <= loops <= 1:
        raise UsageError(f"--loops is a share of the dead ends from 0 to 1, such as 0.1, not {loops!r}")
    seed = carving.as_seed(seed)
    rng = Random(seed)
    with memory_guard():
        carved = carving.carve(cols, rows, algorithm, rng).astype(np.int32)
        mask = carving.to_mask(cols, rows, carved)
        steps = 2 * np.stack(np.divmod(carved, cols)[::-1], axis=-1) + 1
        start, end = ((1, 0), (2 * cols - 1, 2 * rows)) if ends == "corners" else _anywhere(cols, rows, rng)
        mask[start[::-1]] = mask[end[::-1]] = True
        if loops:
            steps = np.concatenate([steps, _open_dead_ends(mask, float(loops), rng)])
    return Generated(mask, start, end, steps, seed)


def as_size(size: Any) -> tuple[int, int]:
    """Columns and rows, from a pair, a number or `"COLSxROWS"`."""
    try:
        if isinstance(size, str):
            numbers = [int(part) for part in re.split("[xX,\N{MULTIPLICATION SIGN}]", size)]
        else:
            numbers = [operator.index(part) for part in (size if np.iterable(size) else [size])]
        cols, rows = numbers * 2 if len(numbers) == 1 else numbers
    except (TypeError, ValueError):
        cols = rows = 0
    if min(cols, rows) < 1:
        raise UsageError(f"--size takes COLSxROWS in cells, each 1 or more, such as 40x25, not {size!r}")
    if cols * rows > MAX_CELLS:
        raise FileError(f"--size {cols}x{rows} is past the limit of {MAX_CELLS:,} cells")
    return cols, rows


def _anywhere(cols: int, rows: int, rng: Random) -> tuple[Point, Point]:
    """Openings on opposite sides, so the route crosses the maze. The upper is the start, as in `solve`."""
    downward = rng.random() < 0.5
    first, second = (2 * int(rng.random() * (cols if downward else rows)) + 1 for _ in range(2))
    if downward:
        return (first, 0), (second, 2 * rows)
    left, right = (0, first), (2 * cols, second)
    return (left, right) if first <= second else (right, left)


def _open_dead_ends(mask: Mask, share: float, rng: Random) -> Array:
    """Break a wall at a share of the dead ends, and give those steps."""
    height, width = mask.shape
    exits = np.zeros(mask.shape, np.uint8)
    for side in (mask[:-1:2, 1::2], mask[2::2, 1::2], mask[1::2, :-1:2], mask[1::2, 2::2]):
        exits[1::2, 1::2] += side
    dead = np.argwhere(exits == 1)
    wanted, steps = max(round(share * len(dead)), 1), []
    for y, x in dead[carving.shuffled(len(dead), rng)].tolist():
        if wanted <= 0:
            break
        behind_walls = [
            (x + 2 * dx, y + 2 * dy)
            for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0))
            if 0 < x + dx < width - 1 and 0 < y + dy < height - 1 and not mask[y + dy, x + dx]
        ]
        if exits[y, x] == 1 and behind_walls:
            # Breaking into another dead end would open two for one loop.
            choices = [cell for cell in behind_walls if exits[cell[::-1]] > 1] or behind_walls
            to_x, to_y = choices[int(rng.random() * len(choices))]
            wanted -= 2 if exits[to_y, to_x] == 1 else 1
            exits[y, x] += 1
            exits[to_y, to_x] += 1
            mask[(y + to_y) // 2, (x + to_x) // 2] = True
            steps.append(((x, y), (to_x, to_y)))
    return np.array(steps, np.int32).reshape(-1, 2, 2)
