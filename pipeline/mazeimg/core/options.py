"""How to read and search a maze: the options that the library, the command, the batch and the page share."""

from __future__ import annotations

import inspect
import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, NamedTuple, TypedDict, TypeVar

from mazeimg.core.errors import UsageError, at_least, one_of
from mazeimg.core.picture import Array, Point
from mazeimg.core.points import as_point, show, whole_numbers

Passable = str | int | Array | Callable[[Array], Array]
"""A rule, a ready mask, or a function from `(H, W, 4)` RGBA to a mask."""
Place = Point | str
"""A pixel, or a name such as `"top"`, `"red"` or `"@3"`."""
Numbers = str | Sequence[int]

MAX_PIXELS = 500_000_000
MAX_DEPTH = 100
"""How many nested mazes are followed."""
SOLVERS = ("bfs", "dfs", "astar", "wall-follower")
CONNECTIVITIES = (4, 8, "octile")
COSTS = ("digits", "r", "g", "b", "a", "l")

_FARTHEST = 10**6
"""No picture has so long a side, and OpenCV can still draw to such a point."""
_WIDEST_STROKE = 10_000


class Stroke(NamedTuple):
    """A line that the user draws over the maze."""

    kind: str
    """`block` makes wall of it, and `clear` floor."""
    start: Point
    end: Point
    width: int | None = None

    @classmethod
    def of(cls, kind: str, value: Any) -> Stroke:
        numbers = whole_numbers(value)
        fits = len(numbers) in (4, 5) and max(map(abs, numbers)) <= _FARTHEST
        if not fits or not all(1 <= width <= _WIDEST_STROKE for width in numbers[4:]):
            raise UsageError(
                f"--{kind} takes a line as X0,Y0,X1,Y1, and then perhaps a width of 1 to "
                f"{_WIDEST_STROKE:,}, not {value!r}"
            )
        return cls(kind, (numbers[0], numbers[1]), (numbers[2], numbers[3]), *numbers[4:])

    def is_near(self, point: Point) -> bool:
        """Whether a point lies in the rectangle round the stroke."""
        reach = (self.width or 1) / 2
        sides = zip(point, self.start, self.end, strict=True)
        return all(min(a, b) - reach <= at <= max(a, b) + reach for at, a, b in sides)

    def __str__(self) -> str:
        return show((*self.start, *self.end, *filter(None, [self.width])))


class Keywords(TypedDict, total=False):
    """The options as the library's keywords. `mazeimg.solve` describes each."""

    start: Place | None
    end: Place | None
    via: Iterable[Place]
    passable: Passable
    walls: str | None
    connectivity: int | str
    cell: int | str
    solver: str
    allow_outside: bool
    frame: int | str
    max_pixels: int
    crop: Numbers | None
    block: Numbers | Iterable[Numbers]
    clear: Numbers | Iterable[Numbers]
    cost: str | Array | None
    turn_cost: float
    slide: bool
    strict: bool


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options, checked. Each but the booleans may be given as the text that its flag takes."""

    start: Place | None = None
    end: Place | None = None
    via: tuple[Place, ...] = ()
    passable: Passable = "auto"
    walls: str | None = None
    connectivity: int | str = 4
    cell: int | str = 1
    solver: str = "bfs"
    allow_outside: bool = False
    frame: int | str = 0
    max_pixels: int = MAX_PIXELS
    crop: tuple[int, ...] | None = None
    """Left, top, right and bottom, all included."""
    strokes: tuple[Stroke, ...] = ()
    """`block` and `clear`, in the order given."""
    cost: str | Array | None = None
    turn_cost: float = 0
    slide: bool = False
    strict: bool = False

    @classmethod
    def of(cls, **keywords: Any) -> Options:
        """From the library's keywords. Of `block` and `clear`, the one that is named first applies first."""
        strokes = [
            Stroke.of(kind, line)
            for kind in [name for name in keywords if name in ("block", "clear")]
            for line in _several(keywords.pop(kind))
        ]
        return cls(strokes=tuple(strokes), **keywords)

    def __post_init__(self) -> None:
        tidy: dict[str, Any] = {
            "start": None if self.start is None else _as_place(self.start, "--start"),
            "end": None if self.end is None else _as_place(self.end, "--end"),
            "via": tuple(_as_place(place, "--via") for place in _several(self.via)),
            "crop": None if self.crop is None else _as_box(self.crop),
        }
        for name in ("connectivity", "cell", "solver", "frame", "max_pixels", "cost", "turn_cost"):
            tidy[name] = _from_text(getattr(self, name))
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        one_of("--connectivity", self.connectivity, CONNECTIVITIES)
        one_of("--solver", self.solver, SOLVERS)
        if self.cell not in ("auto", "room"):
            at_least("--cell, unless it is auto or room,", self.cell, 1)
        if self.frame != "all":
            at_least("--frame, unless it is all,", self.frame, 0)
        at_least("--max-pixels", self.max_pixels, 1)
        if isinstance(self.cost, str | int | float):
            one_of("--cost", self.cost, COSTS)
        if not isinstance(self.turn_cost, Real) or not 0 <= float(self.turn_cost) < math.inf:
            raise UsageError(f"--turn-cost must be a number of 0 or more, not {self.turn_cost!r}")
        if self.cell == "room" and self.connectivity != 4:
            raise UsageError("a room has no diagonal doors: leave out --connectivity or --cell room")

    @property
    def rule(self) -> Passable | None:
        """What the user says is floor, or None where that is left to the readers."""
        is_auto = isinstance(self.passable, str) and self.passable.strip().lower() == "auto"
        return None if is_auto else self.passable

    @property
    def places(self) -> list[Place]:
        """The places that were given, in the order of the route."""
        return [place for place in (self.start, *self.via, self.end) if place is not None]

    @property
    def given(self) -> list[Point]:
        """The ends that were given as pixels."""
        return [place for place in (self.start, self.end) if isinstance(place, tuple)]

    def one_frame(self) -> int:
        """The page or frame, for a caller that can take only one."""
        if isinstance(self.frame, str):
            raise UsageError(
                "--frame all is for solve and batch. Here, give one page or frame, counted from 0"
            )
        return self.frame

    def with_places(self, change: Callable[[Place], Any]) -> Options:
        """These options with each given place changed. One that becomes None is left out."""
        start, end = (None if place is None else change(place) for place in (self.start, self.end))
        via = tuple(new for place in self.via if (new := change(place)) is not None)
        return replace(self, start=start, end=end, via=via)

    def flags(self) -> list[str]:
        """The words that give these options to the command."""
        pairs: list[tuple[str, Any]] = []
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "strokes":
                pairs += [(stroke.kind, str(stroke)) for stroke in value]
            elif field.name == "via":
                pairs += [("via", place) for place in value]
            elif value != field.default:
                pairs.append((field.name.replace("_", "-"), value))
        words = []
        for name, value in pairs:
            words.append(f"--{name}")
            words += [] if value is True else [show(value) if isinstance(value, tuple) else str(value)]
        return words

    def command_line(self, command: str, file: str) -> str:
        """A command that reads `file` with these options, quoted for this system's shell.

        >>> Options(start=(1, 0), connectivity=8, allow_outside=True).command_line("solve", "maze.png")
        'mazeimg solve maze.png --start 1,0 --connectivity 8 --allow-outside'
        """
        import shlex
        import subprocess

        name = os.path.join(".", file) if file.startswith("-") and file != "-" else file
        words = ["mazeimg", command, name, *self.flags()]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


_Function = TypeVar("_Function", bound=Callable[..., Any])


def takes_keywords(function: _Function) -> _Function:
    """Spell out a function's `**options` in its signature, for `help` and for editors."""
    signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, kind, default=getattr(Options, name, ())) for name in Keywords.__annotations__
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=own + shared)
    return function


def _from_text(value: Any) -> Any:
    """A number where text holds one, and else its word in lower case."""
    if not isinstance(value, str):
        return value
    for number in (int, float):
        try:
            return number(value)
        except ValueError:
            continue
    return value.strip().lower()


def _several(value: Any) -> list[Any]:
    """The values of an option that repeats. A single one may stand for a list of one."""
    if value is None:
        return []
    values = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    return [values] if whole_numbers(values) else values


def _as_place(value: Any, flag: str) -> Place:
    """Text with a comma in it is meant as a point, unless it is the comma itself, a typed grid's symbol."""
    if isinstance(value, str) and value and ("," not in value or value == ","):
        return value.strip() or value
    return as_point(value, flag)


def _as_box(value: Any) -> tuple[int, ...]:
    numbers = whole_numbers(value)
    if len(numbers) != 4 or min(numbers) < 0:
        raise UsageError(f"--crop takes two corners as X0,Y0,X1,Y1, such as 0,0,399,299, not {value!r}")
    xs, ys = sorted(numbers[::2]), sorted(numbers[1::2])
    return xs[0], ys[0], xs[1], ys[1]
