"""The ends that a text gives in numbers, beside its grid.

They are not taken, since nothing says whether the row or the column is first, or where counting begins.
"""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from mazeimg.core.picture import Point
from mazeimg.core.typed import Typed
from mazeimg.loading.text.rows import Block

_NAMED = re.compile(
    r"(?i)(?<![a-z])(?:start|source|src|begin|entrance|end|goal|target|dest|exit|finish)[a-z_]{0,10}"
    r"(?:[\s\"':=(\[{]|\b(?:at|is|x|row)\b){1,40}([0-9]{1,6})(?:[\s\"':=,]|\b(?:y|col)\b){1,40}([0-9]{1,6})\b"
)
"""Such as `start = (1, 4)` or `"goal": {"x": 6, "y": 2}`."""
_BARE = re.compile(r"[\s(]*[0-9]{1,6}(?:[\s,()]+[0-9]{1,6}){0,5}[\s)]*")
"""A contest's line of numbers: at most a size and two places."""
_NEAR = 1000
"""A grid in JSON may fill one long line. The other keys are within so many characters of its two ends."""


def added(typed: Typed, block: Block, text: str) -> Typed:
    lines = text.split("\n")
    first, last = block.filled[0].line, block.filled[-1].line
    above, below = lines[: max(first - 1, 0)], lines[last:]
    beside = "\n".join(
        [*above, *(f"{lines[k - 1][:_NEAR]}\n{lines[k - 1][-_NEAR:]}" for k in (first, last)), *below]
    )
    named = [(int(one), int(other)) for one, other in _NAMED.findall(beside)]
    pairs = named or _bare(above, below, typed.symbols.shape)
    places = tuple(dict.fromkeys(pair for pair in pairs if max(pair) <= max(typed.symbols.shape)))[:2]
    return replace(typed, places=places)


def _bare(above: list[str], below: list[str], size: tuple[int, ...]) -> list[Point]:
    """The last four of the numbers next to the grid, without its size and the numbers of its columns."""
    before, after = (
        list(itertools.takewhile(_BARE.fullmatch, filter(str.strip, side))) for side in (above[::-1], below)
    )
    rows = [[int(number) for number in re.findall("[0-9]+", line)] for line in (*before[::-1], *after)]
    numbers = [number for row in rows if row != list(range(row[0], row[0] + size[1])) for number in row]
    for side in size:
        if side in numbers:
            numbers.remove(side)
    return [(numbers[-4], numbers[-3]), (numbers[-2], numbers[-1])] if len(numbers) >= 4 else []
