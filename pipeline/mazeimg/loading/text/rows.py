"""The rows of a grid, between the text that they were found in and the array that they become."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median_high
from typing import NamedTuple, TypeVar

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.typed import BLANK, BOX, look

SPACE = " \t"
"""What pads a line. A wide space is a cell."""
UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\ufeff\u200b\ufe0e\ufe0f\x1a]")
"""Terminal colours, byte-order marks, the choice between text and emoji, and the end of a DOS file."""
NUMBERS = re.compile(r"[ \t(]*[0-9]{1,6}(?:[ \t,;x*()]+[0-9]{1,6}){0,5}[ \t,;)]*")
"""A contest's line of numbers: at most a size and two places."""

SHORT = 0.6
"""A line of numbers with at most this share of the rows' length is no row."""
LEAST_SIDE = 3
"""The side of the smallest maze. So many lines also don't begin alike, or count up, by chance."""
SEEN = 200
"""So many cells tell what a row is like."""
LONG = 25
"""One line, string or flat list of so many cells may be a grid that lost its rows."""

_SAMPLE = 60
"""So many rows tell what the rest are like."""
_Item = TypeVar("_Item")


class Row(NamedTuple):
    line: int
    """Counted from 1, or 0 for a row of a list."""
    cells: Sequence[str]
    """A symbol for each cell. It is a string where each is one character."""
    left: int = 0
    """How many columns of labels were taken off."""

    @property
    def text(self) -> str:
        return self.cells if isinstance(self.cells, str) else "".join(self.cells)

    @property
    def bare(self) -> str:
        """The text without padding."""
        return self.text.strip(SPACE)

    @property
    def length(self) -> int:
        """The number of cells, without blank ones at the end."""
        if isinstance(self.cells, str):
            return len(self.cells.rstrip(BLANK))
        return next((k for k in range(len(self.cells), 0, -1) if self.cells[k - 1] != BLANK), 0)

    @property
    def marks(self) -> Sequence[str]:
        """The cells that are not blank."""
        if isinstance(self.cells, str):
            return self.cells.replace(BLANK, "")
        return [cell for cell in self.cells if cell != BLANK]

    @property
    def indent(self) -> int:
        return next((k for k, cell in enumerate(self.cells) if cell != BLANK), 0)


class Block(NamedTuple):
    """The rows of one grid, with any blank ones between them."""

    rows: list[Row]
    between: str = ""
    """What parted the cells. Empty where each character is a cell."""
    exact: bool = False
    """Whether quotes, brackets or a size show where each row begins and ends, so that no blank is padding."""
    sized: bool = False
    """Whether a stated size counts each character as a cell."""
    flat: bool = False
    """Whether it is one list, whose lines may be rows or may have been wrapped."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def filled(self) -> list[Row]:
        return [row for row in self.rows if row.length]

    @property
    def area(self) -> int:
        return sum(len(row.cells) if self.exact else row.length for row in self.rows)

    def doubting(self, message: str, is_due: object = True, kind: str = "symbols") -> Block:
        return self._replace(doubts=(*self.doubts, Doubt(kind, message))) if is_due else self


def sample(items: Sequence[_Item]) -> Sequence[_Item]:
    """Some of the items, spread evenly. The step is odd, since a maze's rows take turns."""
    return items[:: len(items) // _SAMPLE // 2 * 2 + 1]


def usual(values: Iterable[int]) -> int:
    """The commonest value, and of several the largest."""
    return max(Counter(values).items(), key=lambda item: item[::-1], default=(0, 0))[0]


def body(lines: Sequence[Row]) -> list[Row]:
    """The lines that may be rows: not the empty ones, nor those with a few numbers such as a size."""
    filled = [row for row in lines if row.bare]
    width = median_high([len(row.text) for row in filled] or [0])
    sizes = {row for row in filled if len(row.text) <= SHORT * width and NUMBERS.fullmatch(row.text)}
    return [row for row in filled if row not in sizes or ",," in row.text]  # A sheet's row may be empty.


def census(rows: Sequence[Row]) -> Counter[str]:
    """How often each symbol occurs in a sample of the rows, without blanks."""
    counts: Counter[str] = Counter()
    for row in sample(rows):
        counts.update(row.cells)
    del counts[BLANK]
    return counts


def materials(counts: Mapping[str, int]) -> list[str]:
    """The symbols that fill a grid, as against markers. The strokes of lines count as one."""
    lines = BOX | set("+-_=~|.:oO*") if counts.keys() & (BOX | {"|"}) else set("▀▄█")
    common = [symbol for symbol, count in counts.items() if symbol != BLANK and (count > 2 or look(symbol))]
    return [symbol for symbol in common if symbol not in lines] + [s for s in common if s in lines][:1]


def is_open(rows: Sequence[Row]) -> bool:
    """Whether the rows have marks of only one material, so that blanks must be the other."""
    return len(materials(census(rows))) < 2


def check_lengths(rows: Sequence[Row]) -> None:
    """Raise a FileError for the first row whose length is not the usual one."""
    width = usual(len(row.cells) for row in rows)
    for index, length in enumerate(len(row.cells) for row in rows):
        if length != width:
            wrapped = ", or give --width if the lines are no rows" * (index == len(rows) - 1)
            raise FileError(
                f"the grid is ragged: {place(rows, index)} has {length} cells, the others have {width}. "
                f"Look at column {min(length, width) + 1}{wrapped}"
            )


def place(rows: Sequence[Row], index: int) -> str:
    """What a message calls a row."""
    if not (line := rows[index].line):
        return f"row {index + 1}"
    return f"line {line}" if sum(row.line == line for row in rows) == 1 else f"row {index + 1} on line {line}"
