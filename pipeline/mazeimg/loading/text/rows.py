"""The rows of a grid, between the text that they were found in and the array that they become."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.typed import BLANK

SPACE = " \t"
"""What pads a line. A wide space is a cell."""

_SAMPLE = 60
"""So many rows tell what the rest are like."""

_Item = TypeVar("_Item")


class Row(NamedTuple):
    line: int
    """Counted from 1, or 0 for a row of a list."""
    cells: Sequence[str]
    """A symbol for each cell. It is a string where each is one character."""

    @property
    def text(self) -> str:
        return self.cells if isinstance(self.cells, str) else "".join(self.cells)

    @property
    def length(self) -> int:
        """The number of cells, without blank ones at the end."""
        if isinstance(self.cells, str):
            return len(self.cells.rstrip(BLANK))
        return next((k for k in range(len(self.cells), 0, -1) if self.cells[k - 1] != BLANK), 0)

    @property
    def indent(self) -> int:
        return next((k for k, cell in enumerate(self.cells) if cell != BLANK), 0)


@dataclass(frozen=True)
class Block:
    """The rows of one grid, with any blank ones between them."""

    rows: list[Row]
    between: str = ""
    """What parted the cells. Empty where each character is a cell."""
    exact: bool = False
    """Whether quotes or brackets show where each row begins and ends, so that no blank is padding."""
    left: int = 0
    """How many columns of row numbers were taken off."""
    doubts: tuple[Doubt, ...] = ()
    sized: bool = False
    """Whether a size above the rows counts each character as a cell."""

    @property
    def filled(self) -> list[Row]:
        return [row for row in self.rows if row.length]

    @property
    def area(self) -> int:
        return sum(row.length for row in self.rows)

    def span(self) -> str:
        rows = self.filled or self.rows
        first, last = rows[0].line, rows[-1].line
        lines = f"read line {first}" if first == last else f"read lines {first} to {last}"
        return lines + (", without the labels before them" if self.left else "")


def sample(items: Sequence[_Item]) -> Sequence[_Item]:
    """Some of the items, spread evenly. The step is odd, since a maze's rows take turns."""
    return items[:: len(items) // _SAMPLE // 2 * 2 + 1]


def usual(values: Iterable[int]) -> int:
    """The commonest value, and of several the largest."""
    return max(Counter(values).items(), key=lambda item: item[::-1], default=(0, 0))[0]


def census(rows: Sequence[Row]) -> Counter[str]:
    """The symbols in a sample of the rows, without blanks."""
    counts: Counter[str] = Counter()
    for row in sample(rows):
        counts.update(row.cells)
    del counts[BLANK]
    return counts


def place(rows: Sequence[Row], index: int) -> str:
    """What a message calls a row."""
    line = rows[index].line
    if not line:
        return f"row {index + 1}"
    return f"line {line}" if sum(row.line == line for row in rows) == 1 else f"row {index + 1} on line {line}"


def check_lengths(rows: Sequence[Row], lengths: Sequence[int]) -> None:
    """Name the first row whose length is not the usual one."""
    width = usual(lengths)
    for index, length in enumerate(lengths):
        if length != width:
            raise FileError(
                f"the grid is ragged: {place(rows, index)} has {length} cells, the others have {width}. "
                f"Look at column {min(length, width) + 1}"
            )
