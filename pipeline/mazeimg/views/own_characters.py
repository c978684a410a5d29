"""A typed grid's answer in the characters that it was typed in."""

from __future__ import annotations

import unicodedata

from rich.cells import cell_len
from rich.text import Text

from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array
from mazeimg.core.points import join
from mazeimg.core.typed import BLANK

SMALL = (70, 25)
"""The columns and lines that an answer may take in a summary."""

_MARKS = "*+o@~"
"""The route is drawn with the first of these that the grid doesn't use."""
_STYLE = "bold red"
_MOST_CELLS = 4_000_000
"""A larger grid is left to the plain drawing, which needs no string for each cell."""


def drawn(
    maze: Maze, cells: Array, encoding: str = "utf-8", room: tuple[int, int] | None = None
) -> list[Text]:
    """The grid's lines with the route in them. Empty for a picture, or where they don't fit the encoding.

    `room` is the columns and lines that a person has to read them in. Then the ends keep their markers.
    """
    typed = maze.picture.typed
    if typed is None or typed.pictured or typed.symbols.size > _MOST_CELLS:
        return []
    shown = {symbol: _harmless(symbol) for symbol in typed.counts}
    if any(text.encode(encoding, "replace").decode(encoding) != text for text in shown.values()):
        return []
    between = BLANK if typed.between == "\t" else typed.between
    width = max(*map(cell_len, shown.values()), 2 if typed.pitch == 2 and not between else 1)
    height, count = typed.symbols.shape
    if room is not None and (count * (width + len(between)) > room[0] or height > room[1]):
        return []

    def padded(text: str, repeat: bool) -> str:
        if between:
            return BLANK * (width - cell_len(text)) + text
        return text + (text if repeat and cell_len(text) == 1 else BLANK) * (width - cell_len(text))

    texts = {symbol: padded(text, typed.counts[symbol] > 1) for symbol, text in shown.items()}
    mark = padded(next((mark for mark in _MARKS if mark not in shown), _MARKS[0]), repeat=True)
    pixels = maze.board.map.to_pixels(cells)
    route = (join(pixels) if maze.in_rooms and not maze.board.is_pixels else pixels).tolist()
    things = {maze.board.pixel(thing.at) for thing in maze.things}
    symbols = typed.symbols.tolist()
    rows: list[list[str | tuple[str, str]]] = [[texts[symbol] for symbol in row] for row in symbols]
    for x, y in route:
        is_marker = room is not None and [x, y] in (route[0], route[-1]) and typed.counts[symbols[y][x]] == 1
        rows[y][x] = (texts[symbols[y][x]] if is_marker or (x, y) in things else mark, _STYLE)
    lines = [Text.assemble(*[part for cell in row for part in (between, cell)][1:]) for row in rows]
    for top in range(0, height, height // maze.picture.floors)[:0:-1]:
        lines.insert(top, Text())
    return lines


def _harmless(symbol: str) -> str:
    """Without what a terminal might obey. The joiner of emoji stays."""
    return "".join(
        "?" if unicodedata.category(char)[0] == "C" and char != "\u200d" else char for char in symbol
    )
