"""A new maze: the options, checked once, and the maze that they and a seed give."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import repeat
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from mazeimg.core.errors import FileError, UsageError, memory_guard, one_of
from mazeimg.core.picture import Point
from mazeimg.making import algorithms, chance, formats, grids, shaped, silhouettes
from mazeimg.making import difficulty as levels
from mazeimg.making.generated import Drawn as Drawn
from mazeimg.making.generated import Generated as Generated
from mazeimg.making.lettering import FontFile, clean

if TYPE_CHECKING:
    from mazeimg.loading import Source

MAX_CELLS = 25_000_000
MAX_DRAWN_CELLS = 1_000_000
"""In a maze that is drawn in lines, as all are on a page."""

Size = int | str | tuple[int, int]

_DEFAULT_SIZES = {"rect": (19, 10), "round": (9,), "hex": (9,), "triangle": (18,)}
_TALL = {"rect": 1.2, "hex": 1.4}  # Rows to a column.
_OUTLINE_SIDE = 28  # Corridors across an outline, unless it needs more to be made out.
_LARGEST_LEVEL = 100  # As a size. No level comes near it, but in an outline.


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
    design = Design(size, algorithm, loops, ends, shape, mask, mask_text, difficulty, font)
    return design.make(chance.as_seed(seed))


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


@dataclass(frozen=True, eq=False)
class Design:
    """All that decides a maze but its seed: the options of `generate`."""

    given_size: Size | None = None
    algorithm: str = "dfs"
    loops: float = 0.0
    ends: str = "corners"
    shape: str = "rect"
    mask: Source | None = None
    mask_text: str | None = None
    difficulty: str | None = None
    font: FontFile | None = None
    _grids: dict[tuple[int, ...], tuple[grids.Grid, int]] = field(default_factory=dict, repr=False)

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
        if self.mask is not None and self.mask_text is not None:
            raise UsageError("--mask and --mask-text each give the outline: keep one")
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
    def outlined(self) -> bool:
        return self.mask is not None or self.mask_text is not None

    @property
    def plain(self) -> bool:
        """Whether it is a whole rectangle with two openings, which text and an exact picture can show."""
        return self.shape == "rect" and not self.outlined and self.ends != "center"

    @cached_property
    def _silhouette(self) -> silhouettes.Silhouette:
        if self.mask is not None:
            return silhouettes.of_picture(self.mask)
        return silhouettes.of_text(self.mask_text or "", self.font)

    @cached_property
    def _plan(self) -> tuple[tuple[int, ...], levels.Band | None]:
        if self.given_size is not None:
            size = _numbers(self.given_size)[: 1 if self.shape == "round" else 2]
            return size, levels.rank(self.difficulty, self._carver(*size)) if self.difficulty else None
        if not self.outlined and not self.difficulty:
            return _DEFAULT_SIZES[self.shape], None
        least = 2
        if self.outlined:
            corridors = self._silhouette.smallest()
            corridors = corridors if self.difficulty else max(corridors, _OUTLINE_SIDE)
            least = self._silhouette.rings(corridors) if self.shape == "round" else corridors
        if not self.difficulty:
            return (least,), None
        sides = range(least, least + _LARGEST_LEVEL)
        side, band = levels.fit(
            self.difficulty, lambda side: self._carver(*self._tall(side)), sides, self.outlined
        )
        return self._tall(side), band

    def _tall(self, side: int) -> tuple[int, ...]:
        """The size for a level. A block of cells is taller than wide, to fill a page."""
        return (
            (side, round(side * _TALL[self.shape])) if self.shape in _TALL and not self.outlined else (side,)
        )

    @property
    def size(self) -> tuple[int, ...]:
        """The size as `--size` takes it, whether given or chosen. A plain rectangle's has both numbers."""
        return as_size(self._plan[0]) if self.plain else self._plan[0]

    @property
    def band(self) -> levels.Band | None:
        """The scores that the difficulty asks for."""
        return self._plan[1]

    @property
    def cells(self) -> int:
        return grids.count("rect", *self.size) if self.plain else len(self.grid.centres)

    def _grid(self, size: tuple[int, ...]) -> tuple[grids.Grid, int]:
        if size not in self._grids:
            make = self._silhouette.grid if self.outlined else lambda *args: (grids.make(*args), 1)
            self._grids[size] = make(self.shape, *size)
        return self._grids[size]

    @property
    def grid(self) -> grids.Grid:
        return self._grid(self.size)[0]

    @property
    def pieces(self) -> int:
        """How many pieces of the outline had to be joined."""
        return self._grid(self.size)[1] if self.outlined else 1

    def _carver(self, *size: int, seed: int = 0) -> Callable[[Random], Generated | Drawn]:
        options: dict[str, Any] = {"algorithm": self.algorithm, "ends": self.ends, "loops": float(self.loops)}
        if self.plain:
            return partial(_rectangle, size[0], size[-1], seed, **options)
        grid = self._grid(size)[0]
        return lambda rng: Drawn(shaped.carve(grid, rng, **options), seed)

    def make(self, seed: int) -> Generated | Drawn:
        with memory_guard():
            candidates = map(self._carver(*self.size, seed=seed), repeat(Random(seed)))
            return next(candidates) if self.band is None else levels.choose(candidates, self.band)

    def flags(self) -> list[str]:
        """The flags that make these mazes, given a seed. A file is named without its folder."""

        def name(file: object) -> str:
            named = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
            return os.path.basename(named) if isinstance(named, str | os.PathLike) else "PICTURE"

        sized = self.given_size is not None
        values = {
            "--shape": self.shape != "rect" and self.shape,
            "--mask": self.mask is not None and name(self.mask),
            "--mask-text": self.mask_text and clean(self.mask_text, "--mask-text"),
            "--font": self.mask_text and self.font and name(self.font),
            "--difficulty": self.difficulty,
            "--size": sized and "x".join(map(str, self._plan[0])),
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
