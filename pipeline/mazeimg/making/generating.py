"""A new maze: the options, checked once, and the maze that they and a seed give."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, repeat
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from mazeimg.core.errors import FileError, UsageError, memory_guard, one_of
from mazeimg.core.picture import Point
from mazeimg.making import algorithms, chance, formats, grids, shaped
from mazeimg.making import difficulty as levels
from mazeimg.making.generated import Drawn, Generated
from mazeimg.making.lettering import FontFile
from mazeimg.making.outlines import Outline

if TYPE_CHECKING:
    from mazeimg.loading import Source

MAX_CELLS = 25_000_000
MAX_DRAWN_CELLS = 1_000_000
"""In a maze that is drawn in lines, as all are on a page."""

Size = int | str | tuple[int, int]

_DEFAULT_SIZES = {"rect": (19, 10), "round": (9,), "hex": (9,), "triangle": (18,)}
_TALL = {"rect": 1.2, "hex": 1.4}  # Rows to a column.
_LARGEST_LEVEL = 100  # As a size. No level comes near it, but in an outline.
_PATIENCE = 4  # Most of the shortened mazes end far too early or too late.
_WHOLE_TRIES, _SHORTENED = 100, 8  # Mazes carved in an outline before any is shortened, and to be shortened.


@overload
def generate(
    size: Size | None = None,
    *,
    algorithm: str = ...,
    seed: int | None = ...,
    loops: float = ...,
    ends: str = ...,
    difficulty: str | None = ...,
) -> Generated: ...
@overload
def generate(
    size: Size | None = None,
    *,
    algorithm: str = ...,
    seed: int | None = ...,
    loops: float = ...,
    ends: str = ...,
    shape: str = ...,
    mask: Source | None = ...,
    mask_text: str | None = ...,
    difficulty: str | None = ...,
    font: FontFile | None = ...,
) -> Generated | Drawn: ...
def generate(
    size: Size | None = None,
    *,
    algorithm: str = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    ends: str = "corners",
    shape: str = "rect",
    mask: Source | None = None,
    mask_text: str | None = None,
    difficulty: str | None = None,
    font: FontFile | None = None,
) -> Generated | Drawn:
    """Make a maze of `size` cells: `(cols, rows)`, `"COLSxROWS"`, or one number for a side or the rings.

    `algorithm` is `dfs`, `prim`, `kruskal` or `wilson`. The same `seed` gives the same maze. It is perfect,
    unless `loops`, from 0 to 1, opens that share of its dead ends. `ends` puts the openings at the top left
    and bottom right (`corners`), anywhere on two opposite sides (`random`), or ends the route in the
    `center`. `shape` is `rect`, `round`, `hex` or `triangle`. The picture `mask`, or `mask_text` in `font`,
    gives an outline to fill. `difficulty` is `easy`, `medium`, `hard` or `expert`, and sets the default size.

    A plain rectangle is a `Generated`, and any other maze a `Drawn`.

    >>> print(generate("3x1").text(), end="")
    #S#####
    #.....#
    #####E#
    >>> generate(shape="round", size=3, seed=1)
    <Generated round maze of 43 cells, seed 1>
    """
    if mask is not None and mask_text is not None:
        raise UsageError("--mask and --mask-text each give the outline: keep one")
    outlined = mask is not None or mask_text is not None
    seed = chance.as_seed(seed, fitted=outlined)
    outline = (
        Outline(mask, mask_text, font, shape, seed in chance.FITTED, size is not None) if outlined else None
    )
    return Design(size, algorithm, loops, ends, shape, outline, difficulty).make(seed)


def _numbers(size: Any) -> tuple[int, ...]:
    """The one or two numbers of a size."""
    try:
        if isinstance(size, str):
            numbers = [int(part) for part in re.split("[xX,\N{MULTIPLICATION SIGN}]", size)]
        else:
            numbers = [operator.index(part) for part in (size if np.iterable(size) else [size])]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) not in (1, 2) or min(numbers) < 1:
        raise UsageError(f"--size takes COLSxROWS in cells, each 1 or more, such as 40x25, not {size!r}")
    return tuple(numbers)


def as_size(size: Any) -> tuple[int, int]:
    """Columns and rows, from a pair, a number or `"COLSxROWS"`."""
    numbers = _numbers(size)
    cols, rows = numbers[0], numbers[-1]
    if cols * rows > MAX_CELLS:
        raise FileError(f"--size {cols}x{rows} is past the limit of {MAX_CELLS:,} cells")
    return cols, rows


class _Plan(NamedTuple):
    size: tuple[int, ...]
    band: levels.Band | None = None
    is_shortened: bool = False
    """Whether the finish must come early in the outline, for the maze to be easy enough."""


@dataclass(frozen=True, eq=False)
class Design:
    """All that decides a maze but its seed: the options of `generate`."""

    given_size: Size | None = None
    algorithm: str = "dfs"
    loops: float = 0.0
    ends: str = "corners"
    shape: str = "rect"
    outline: Outline | None = None
    difficulty: str | None = None

    def __post_init__(self) -> None:
        one_of("--shape", self.shape, grids.SHAPES)
        one_of("--algorithm", self.algorithm, algorithms.ALGORITHMS)
        one_of("--ends", self.ends, shaped.ENDS)
        if not isinstance(self.loops, Real) or not 0 <= self.loops <= 1:
            raise UsageError(
                f"--loops is a share of the dead ends from 0 to 1, such as 0.1, not {self.loops!r}"
            )
        if self.difficulty is not None:
            one_of("--difficulty", self.difficulty, levels.LEVELS)
        if self.given_size is not None:
            self._check_size(_numbers(self.given_size))

    def _check_size(self, size: tuple[int, ...]) -> None:
        named = f"--size {'x'.join(map(str, size))}"
        if self.shape == "round" and len(set(size)) > 1:
            raise UsageError(f"{named}: the size of a round maze is its number of rings, such as --size 9")
        cells = grids.count(self.shape, *size[: 1 if self.shape == "round" else 2])
        for limit, kind, applies in (
            (MAX_CELLS, "", True),
            (MAX_DRAWN_CELLS, " in a maze that is no plain rectangle", not self.plain),
            (levels.MAX_CELLS, " with --difficulty", self.difficulty),
        ):
            if applies and cells > limit:
                raise FileError(f"{named} is past the limit of {limit:,} cells{kind}")

    @property
    def plain(self) -> bool:
        """Whether it is a whole rectangle with two openings, which text and an exact picture can show."""
        return self.shape == "rect" and self.outline is None and self.ends != "center"

    @property
    def could_be_fitted(self) -> bool:
        """Whether only its seed keeps its outline from being fitted."""
        return self.outline is not None and not self.outline.fitted and self.given_size is None

    @cached_property
    def _plan(self) -> _Plan:
        level, outline = self.difficulty, self.outline
        if self.given_size is not None:
            size = _numbers(self.given_size)[: 1 if self.shape == "round" else 2]
            return _Plan(size, levels.rank(level, self._carver(*size)) if level else None)
        if level is None:
            return _Plan(_DEFAULT_SIZES[self.shape] if outline is None else (outline.usual,))
        if outline is not None and outline.fitted:
            side, is_shortened = levels.nearest_size(level, self._carver, outline.sizes)
            return _Plan((side,), levels.LEVELS[level], is_shortened)
        least = 2 if outline is None else outline.roomy
        sides = range(least, least + _LARGEST_LEVEL)
        side, band = levels.fit(level, lambda side: self._carver(*self._tall(side)), sides, bool(outline))
        return _Plan(self._tall(side), band)

    def _tall(self, side: int) -> tuple[int, ...]:
        """The size for a level. A block of cells is taller than wide, to fill a page."""
        return (
            (side, round(side * _TALL[self.shape])) if self.shape in _TALL and not self.outline else (side,)
        )

    @property
    def size(self) -> tuple[int, ...]:
        """The size as `--size` takes it, whether given or chosen. A plain rectangle's has both numbers."""
        return as_size(self._plan.size) if self.plain else self._plan.size

    @property
    def band(self) -> levels.Band | None:
        """The scores that the difficulty asks for."""
        return self._plan.band

    @property
    def cells(self) -> int:
        return grids.count("rect", *self.size) if self.plain else len(self.grid.centres)

    def _grid(self, size: tuple[int, ...]) -> grids.Grid:
        return grids.make(self.shape, *size) if self.outline is None else self.outline.grid(size)[0]

    @cached_property
    def grid(self) -> grids.Grid:
        return self._grid(self.size)

    def _carver(
        self, *size: int, seed: int = 0, grid: grids.Grid | None = None
    ) -> Callable[[Random], Generated | Drawn]:
        options: dict[str, Any] = {"algorithm": self.algorithm, "ends": self.ends, "loops": float(self.loops)}
        if self.plain:
            return partial(_rectangle, size[0], size[-1], seed, **options)
        cells = grid or self._grid(size)
        return lambda rng: Drawn(shaped.carve(cells, rng, **options), seed)

    def make(self, seed: int) -> Generated | Drawn:
        with memory_guard():
            carve = self._carver(*self.size, seed=seed, grid=None if self.plain else self.grid)
            candidates: Iterator[Generated | Drawn] = map(carve, repeat(Random(seed)))
            if self.band is None:
                return next(candidates)
            if self.outline is not None and self.outline.fitted and self.given_size is None:
                return levels.choose(self._with_shortened(candidates, seed), self.band, _PATIENCE)
            return levels.choose(candidates, self.band)

    def _with_shortened(self, whole: Iterator[Generated | Drawn], seed: int) -> Iterator[Generated | Drawn]:
        """Mazes that cross the whole outline, where those may do, and then those that end sooner."""
        while True:
            yield from islice(whole, 0 if self._plan.is_shortened else _WHOLE_TRIES)
            mazes = [maze.shaped(self.grid) for maze in islice(whole, _SHORTENED)]
            yield from (Drawn(maze, seed) for maze in shaped.shortened(mazes))

    def notes(self, with_bridges: bool = True) -> list[str]:
        """What was decided for the user."""
        notes = []
        if with_bridges and self.outline and (pieces := self.outline.grid(self.size)[1]) > 1:
            notes.append(f"the outline is in {pieces} pieces, which are joined by bridges")
        if self._plan.is_shortened:
            notes.append("a route ends part of the way through a long outline. A harder level goes further")
        if self.difficulty and self.band and self.band != (usual := levels.LEVELS[self.difficulty]):
            cause = "at this --size" if self.given_size is not None else "in this outline"
            notes.append(
                f"{cause}, {self.difficulty} scores {self.band.low} to {self.band.high}, "
                f"where it is usually {usual.low} to {usual.high}"
                + ". With no --seed, it is fitted to that"
                * self.could_be_fitted
            )
        return notes

    def flags(self) -> list[str]:
        """The flags that make these mazes, given a seed."""
        words = ["--shape", self.shape] * (self.shape != "rect") + (
            self.outline.flags() if self.outline else []
        )
        return words + (["--difficulty", self.difficulty] if self.difficulty else []) + self.carving_flags()

    def carving_flags(self) -> list[str]:
        """Those that all the mazes of a set share."""
        values = {
            "--size": self.given_size is not None and "x".join(map(str, self._plan.size)),
            "--algorithm": self.algorithm != "dfs" and self.algorithm,
            "--loops": self.loops and float(self.loops),
            "--ends": self.ends != "corners" and self.ends,
        }
        return [word for flag, value in values.items() if value for word in (flag, str(value))]


def _rectangle(
    cols: int, rows: int, seed: int, rng: Random, *, algorithm: str, ends: str, loops: float
) -> Generated:
    neighbours = grids.rect_neighbours(cols, rows)
    carved = algorithms.carve(neighbours, algorithm, rng)
    start, end = ((1, 0), (2 * cols - 1, 2 * rows)) if ends == "corners" else _anywhere(cols, rows, rng)
    if loops:
        doors = [min(y // 2, rows - 1) * cols + min(x // 2, cols - 1) for x, y in (start, end)]
        carved = np.vstack([carved, algorithms.add_loops(neighbours, carved, doors, loops, rng)])
    mask = formats.to_mask(cols, rows, carved)
    mask[start[::-1]] = mask[end[::-1]] = True
    return Generated(mask, start, end, 2 * np.stack(np.divmod(carved, cols)[::-1], axis=-1) + 1, seed)


def _anywhere(cols: int, rows: int, rng: Random) -> tuple[Point, Point]:
    """Openings on opposite sides, so the route crosses the maze. The upper is the start, as in `solve`."""
    downward = rng.random() < 0.5
    first, second = (2 * int(rng.random() * (cols if downward else rows)) + 1 for _ in range(2))
    if downward:
        return (first, 0), (second, 2 * rows)
    left, right = (0, first), (2 * cols, second)
    return (left, right) if first <= second else (right, left)
