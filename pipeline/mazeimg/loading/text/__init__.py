"""Typed grids: text becomes rows (`blocks`, `literals`), and rows become cells (`cells`, `strokes`, `rooms`).

What the symbols mean is left to `readers.typed`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Picture
from mazeimg.loading import raster
from mazeimg.loading.text import blocks, cells, literals, places, rooms, values
from mazeimg.loading.text.rows import Block, Row

_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\ufeff\u200b\ufe0e\ufe0f\x1a]")
"""Terminal colours, byte-order marks, the choice between text and emoji, and the end of a DOS file."""
_BINARY = re.compile("[\0-\x08\x0e-\x19]")


def as_text(content: bytes) -> str | None:
    """UTF-8, or the UTF-16 or UTF-32 of a byte-order mark, with plain line ends. None for other data."""
    text = content.decode(json.detect_encoding(content), "replace")
    if _BINARY.search(text):
        return None
    return re.sub(r"(?<!\r)\r+\n", "\n", _UNSEEN.sub("", text)).replace("\r", "\n").replace("\xa0", " ")


def parse(text: str, frame: int = 0) -> Picture | None:
    """A grid of a text, or None where it holds none. Where it holds several, they are its frames.

    >>> parse("maze = [[1, 0, 1],\\n        [1, 0, 0]]").data.tolist()
    [[1, 0, 1], [1, 0, 0]]
    """
    if (picture := rooms.from_table(text)) is not None:
        return picture
    found = literals.better_than(text, blocks.find(text))
    if not found:
        return None
    raster.check_frame(frame, len(found))
    block = found[frame]
    picture = rooms.from_codes(block, text)
    if picture is None:
        picture = cells.to_picture(block)
        picture = replace(picture, typed=picture.typed and places.added(picture.typed, block, text))
    lines = sum(bool(line.strip(" \t,;")) for line in text.split("\n"))
    is_part = len({row.line for row in block.filled}) < lines or block.rows[0].line > 1 or block.left
    read = [block.span()] if is_part else []
    return replace(picture, frame=frame, frames=len(found), notes=(*read, *picture.notes))


def from_list(source: Sequence[Any]) -> Picture:
    """A grid from strings, or from lists of symbols."""
    if all(isinstance(row, str) for row in source):
        rows = [Row(0, _UNSEEN.sub("", row.rstrip("\r\n"))) for row in source]
        block = values.cut(rows, values.separator_of(rows), exact=True)
    else:
        block = Block([Row(0, _symbols(row)) for row in source], " ", exact=True)
    if not any(row.cells for row in block.rows):
        raise FileError("the grid has no cells")
    return cells.to_picture(block)


def _symbols(row: Any) -> Sequence[str]:
    if isinstance(row, str):
        return row.rstrip("\r\n")
    return [values.symbol(str(cell)) for cell in (row if hasattr(row, "__iter__") else [row])]


def count(content: bytes) -> int:
    """How many grids a file holds. It is 0 for one that is no text."""
    text = as_text(content)
    return 0 if text is None else len(literals.better_than(text, blocks.find(text)))
