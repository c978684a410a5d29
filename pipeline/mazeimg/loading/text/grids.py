"""A text's grids, as pictures of cells. What their symbols mean is left to `readers.typed`."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.picture import Picture
from mazeimg.core.typed import ENDS, STARTS
from mazeimg.loading import folding, raster
from mazeimg.loading.text import beside, blocks, cells, literals, rooms
from mazeimg.loading.text.margins import FENCE
from mazeimg.loading.text.rows import UNSEEN, Block, census

_BINARY = re.compile("[\0-\x08\x0e-\x19]")
_SHORTENED = re.compile(r"\[\s*-?[0-9TF][\w.]*(?:,?\s+-?[0-9TF][\w.]*){2},? \.\.\.,? |\],?\n +\.\.\.,?\n +\[")
"""NumPy prints three values or rows of a large array, and then dots."""
_BELOW = 6
"""The ends of a maze of rooms are within so many lines below it."""
_RIVAL = 1 / 3
"""Lines with this share of the largest grid's cells are another grid, whatever their symbols."""


def as_text(content: bytes) -> str | None:
    """UTF-8, or the UTF-16 or UTF-32 of a byte-order mark, with plain line ends. None for other data."""
    text = content.decode(json.detect_encoding(content), "replace")
    if _BINARY.search(text):
        return None
    text = UNSEEN.sub("", text).replace("\xa0", " ")
    return re.sub(r"(?<!\r)\r+\n", "\n", text).replace("\r", "\n") if "\r" in text else text


class Grids(NamedTuple):
    """The grids of a text, which are its frames, with what they share."""

    lines: list[str]
    found: list[Block]
    outside: dict[int, str]
    """The lines that are in no grid, by their numbers."""
    doubts: list[Doubt]

    def picture(self, frame: int) -> Picture | None:
        """One of the grids, or None where the text holds none.

        >>> of("maze = [[1, 0, 1],\\n        [1, 0, 0]]").picture(0).data.tolist()
        [[1, 0, 1], [1, 0, 0]]
        """
        if not self.found:
            return None
        raster.check_frame(frame, len(self.found))
        block = self.found[frame]
        picture = folding.folded(block) if len(block.filled) == 1 or block.flat else None
        if picture is None and len(block.filled) == 1 and any(map(str.strip, self.outside.values())):
            return None  # One line among others that is no maze is a ruler, or a table of the program.
        picture, last = picture or cells.to_picture(block), block.filled[-1].line
        coded = picture.typed and rooms.from_codes(picture.typed, "\n".join(self.lines[last : last + _BELOW]))
        picture = coded or beside.described(picture, block, self.lines, self.outside)
        notes, doubts = (*_lines_read(block, self.lines), *picture.notes), (*picture.doubts, *self.doubts)
        return replace(picture, frame=frame, frames=len(self.found), notes=notes, doubts=doubts)


@lru_cache(maxsize=1)  # Each frame may be loaded by itself.
def of(text: str) -> Grids:
    if "..." in text and _SHORTENED.search(text):
        raise FileError("NumPy shortened this array with '...'. Save it whole with np.save or np.savetxt")
    lines, found = text.split("\n"), _find(text)
    taken = {row.line for block in found for row in block.rows}
    outside = {number: line for number, line in enumerate(lines, 1) if number not in taken}
    return Grids(lines, found, outside, _of_floors(found))


def _find(text: str) -> list[Block]:
    """The grids of a text in their order: the largest, and those like it."""
    coded = literals.find(text)
    code = {line for block in coded for line in range(block.rows[0].line, block.rows[-1].line + 1)}
    plain = blocks.find("\n".join(FENCE if k in code else line for k, line in enumerate(text.split("\n"), 1)))
    found = max(coded, plain, key=lambda found: max(map(_rank, found), default=(False, 0)))
    if not found:
        return []
    largest = max(found, key=_rank)
    own, least = {symbol for symbol, _ in census(largest.rows).most_common(2)}, largest.area

    def is_like(block: Block) -> bool:
        counts = census(block.rows)
        is_alike = counts.keys() >= own and 2 * sum(counts[s] for s in own) > counts.total()
        is_large = block.area >= least * (1 if found is coded or len(block.filled) == 1 else _RIVAL)
        return is_large or (is_alike and (block.sized or _rank(block)[0]))

    return list(filter(is_like, found))


def _rank(block: Block) -> tuple[bool, int]:
    """Whether a grid has room for a maze, and its area."""
    return len(block.rows) > 2 and block.area > 2 * len(block.rows), block.area


def _lines_read(block: Block, lines: list[str]) -> list[str]:
    """A note, unless the grid is all of the text."""
    rows = block.filled
    first, last = rows[0].line, rows[-1].line
    has_labels = any(row.left for row in rows)
    if first == 1 and not has_labels and not any(line.strip(" \t,;") for line in lines[last:]):
        return []
    span = f"read line {first}" if first == last else f"read lines {first} to {last}"
    return [span + ", without the labels before them" * bool(has_labels)]


def _of_floors(found: list[Block]) -> list[Doubt]:
    """A doubt where grids of one size share one pair of ends between them."""
    if len(found) < 2 or len({(len(block.filled), block.area) for block in found}) > 1:
        return []
    counts = [census(block.rows) for block in found]
    totals = sum(counts, Counter[str]())
    ends = {cell for cell, count in totals.items() if count == 1 and cell in STARTS + ENDS}
    if sorted(len(ends & each.keys()) for each in counts)[-2:] != [1, 1]:
        return []
    problem = f"the ends lie in different ones of {len(found)} grids of one size"
    return [Doubt("floors", f"{problem}; if those are floors, give --floors {len(found)}")]
