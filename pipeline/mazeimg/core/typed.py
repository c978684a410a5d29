"""A typed grid's symbols, and what each of them looks like before the grid's own evidence is heard."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeimg.core.words import Role as Role

BLANK = " "
BOX = frozenset(map(chr, range(0x2500, 0x2580))) - {chr(code) for code in (0x2571, 0x2572, 0x2573)}
"""The box-drawing characters, without the diagonal ones."""

WALL, LIKELY_WALL, LIKELY_FLOOR, FLOOR = 3, 1, -1, -3
"""How much a symbol looks like a wall. One that looks like neither has 0."""

_LOOKS = {
    WALL: "# X x % | █ ▓ ▒ ■ ◼ ◾ ▮ ▇ ▉ ▩ ▦ ⬛ 🧱 🟫 \uff03 wall blocked obstacle solid inf infinity ∞",
    LIKELY_WALL: "* + = @ W w & H ● ⚫ 🌲 🌳 -1 100",
    LIKELY_FLOOR: "o O - _ ░ ○ ⚪",
    FLOOR: ". · ∙ • ・ \uff0e \u3000 □ ◻ ◽ ⬜ floor path open free empty space road passage corridor",
}
_LOOK_OF = {symbol: look for look, symbols in _LOOKS.items() for symbol in symbols.split(" ")}
_LOOK_OF |= dict.fromkeys(BOX, WALL) | {BLANK: FLOOR}

_STARTS = "start begin entrance entry in S s \uff33 🟩 🟢 🐭 🐁 🚶 🏃 🤖 @ A a P p M m R r I i O o ^ K C Y 2"
_ENDS = "end exit goal finish target out E e \uff25 🟥 🔴 🏁 🚩 🧀 🎯 🚪 "
_ENDS += "G g \uff27 F f X x T t D d Z z $ . * 9 3 B b"
STARTS, ENDS = tuple(_STARTS.split()), tuple(_ENDS.split())
"""What people mark the ends with, the most telling first."""
ARROWS = {
    arrow: step
    for arrows, step in (
        ("→⇒⇨➡▶►>👉", (1, 0)),
        ("←⇐⇦⬅◀◄<👈", (-1, 0)),
        ("↑⇑⇧⬆▲^👆", (0, -1)),
        ("↓⇓⇩⬇▼vV👇", (0, 1)),
    )
    for arrow in arrows
}
MOUSE_NOTE = "a micromouse maze: the start is at the bottom left, and the goal in the centre"


def plain(symbol: str) -> str:
    """A symbol as the tables of conventions spell it: words are in lower case."""
    return symbol.lower() if len(symbol) > 1 else symbol


def look(symbol: str) -> int:
    """From `WALL` to `FLOOR`.

    >>> look("#"), look("Wall"), look("1"), look(".")
    (3, 3, 0, -3)
    """
    return _LOOK_OF.get(plain(symbol), 0)


def counted(symbols: NDArray[Any]) -> dict[str, int]:
    """How often each symbol occurs, the commonest first."""
    if symbols.dtype == "U1":  # Counting code points is many times as fast as sorting text.
        counts = np.bincount(symbols.view(np.uint32).ravel())
        found = {chr(code) if code else "": int(counts[code]) for code in np.flatnonzero(counts)}
    else:
        found = dict(zip(*(part.tolist() for part in np.unique(symbols, return_counts=True)), strict=True))
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def among(symbols: NDArray[Any], wanted: Any) -> NDArray[np.bool_]:
    """The cells that hold one of the wanted symbols."""
    if symbols.dtype == "U1":
        codes = [ord(symbol or "\0") for symbol in wanted if len(symbol) <= 1]
        return np.isin(symbols.view(np.uint32), np.array(codes, np.uint32), kind="sort")
    return np.isin(symbols, list(wanted))


def cells_of(symbols: NDArray[Any], symbol: str) -> list[tuple[int, int]]:
    """The `x, y` of each cell that holds a symbol, row by row."""
    return true_cells(among(symbols, [symbol]))


def true_cells(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The `x, y` of each true cell, row by row. It is many times as fast as `argwhere` where they are few."""
    ys, xs = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


class Evidence(NamedTuple):
    """What is known of a symbol beyond its text: from a legend, a file's format, or a tile's picture."""

    look: int = 0
    """From `WALL` to `FLOOR`. It replaces the look of the text, and is weighed against the grid's shape."""
    role: Role | None = None
    """What the symbol is, unless the user says otherwise."""


class Mention(NamedTuple):
    """An end whose place the text beside the grid gives."""

    role: str
    """`start` or `end`."""
    at: tuple[int, int]
    form: str = "cell"
    """A `cell` is sure. In `xy`, some call the row `x`. A `pair` has no order, and a `bare` one no name
    either. A `pointer` is outside."""

    @property
    def likeliest(self) -> tuple[int, int]:
        """Its `x, y`. Programs that name no axis put the row first."""
        return self.at[::-1] if self.form in ("pair", "bare") else self.at


class MapFrame(NamedTuple):
    """Where a ROS map lies in the world, whose y points up."""

    resolution: float
    """Metres to a pixel."""
    x: float = 0
    y: float = 0
    """The outer corner of the bottom left pixel, in metres."""
    yaw: float = 0
    """How far the picture is turned about that corner, anticlockwise, in radians."""


@dataclass(frozen=True, eq=False)
class Typed:
    """The cells of a typed grid or a map."""

    symbols: NDArray[Any]
    """The text of each cell."""
    lines: tuple[int, ...] = ()
    """The line of the file that each row is on. Empty where the rows are not lines."""
    left: int = 0
    pitch: float = 1
    """How many columns of the file lie left of the first cell, and how many each cell takes."""
    between: str = ""
    """What stood between the cells."""
    walls: frozenset[str] | None = None
    """The symbols that are wall by the file's format, which then marks no ends."""
    pictured: bool = False
    """Whether the symbols were derived from an image, which is the picture's own pixels."""
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    mentions: tuple[Mention, ...] = ()
    frame: MapFrame | None = None
    bridges: NDArray[np.bool_] | None = None
    """The cells at which two corridors cross without meeting."""

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each symbol occurs, the commonest first."""
        return counted(self.symbols)

    @property
    def digits(self) -> bool:
        """Whether most cells are numbers."""
        numbers = sum(count for symbol, count in self.counts.items() if symbol[-1:].isdecimal())
        return numbers > 0 and 2 * numbers >= self.symbols.size - sum(n == 1 for n in self.counts.values())

    def look(self, symbol: str) -> int:
        """How much a symbol looks like a wall in this grid."""
        return self.evidence[symbol].look if symbol in self.evidence else look(symbol)

    def role(self, symbol: str) -> Role | None:
        """What a symbol is said to be, if anything."""
        return self.evidence[symbol].role if symbol in self.evidence else None

    def where(self, x: int, y: int) -> str:
        """What a message calls a cell. Among separated values, the column is a spreadsheet's."""
        row = f"line {self.lines[y]}" if self.lines else f"row {y + 1}"
        return f"{row}, column {self.left + int(x * self.pitch) + 1}"

    def cropped(self, rows: slice, columns: slice) -> Typed:
        """A part of the grid."""
        left = self.left + int(columns.start * self.pitch)
        moved = (
            each._replace(at=(each.at[0] - columns.start, each.at[1] - rows.start)) for each in self.mentions
        )
        symbols, lines = self.symbols[rows, columns], self.lines[rows]
        bridges = None if self.bridges is None else self.bridges[rows, columns]
        return replace(self, symbols=symbols, lines=lines, left=left, mentions=tuple(moved), bridges=bridges)
