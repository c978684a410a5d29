"""The legend of a field of tiles: one tile of each group, with its symbol and its role."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mazeimg.core.board import Board
from mazeimg.core.picture import Array, Picture, Point, over
from mazeimg.core.typed import counted
from mazeimg.output.records import Record

_TILE, _GAP, _WIDTH = 48, 8, 320
"""The pixels of a tile's longer side in the legend's picture, of the gaps, and of the picture's width."""


class Entry(NamedTuple):
    symbol: str
    role: str
    """`floor`, `wall`, `hazard`, `item`, `start` or `end`."""
    tiles: int
    at: Point
    """The pixel in the middle of one of them."""
    rgb: Array
    """That tile."""

    def record(self) -> Record:
        """The entry as JSON."""
        return {"symbol": self.symbol, "role": self.role, "tiles": self.tiles, "at": list(self.at)}


def entries(picture: Picture, board: Board) -> list[Entry]:
    """An entry for each symbol, the commonest first. Empty unless the board is a field of tiles."""
    if board.symbols is None or picture.typed:
        return []
    half = np.maximum(np.divide(board.map.size, board.symbols.shape[::-1]) // 2, 1).astype(int)
    found = []
    for symbol, count in counted(board.symbols).items():
        row, column = np.argwhere(board.symbols == symbol)[count // 2].tolist()
        at = board.pixel((column, row))
        (left, top), (right, bottom) = (at - half).clip(0), at + half
        rgb = over(picture.colours(np.s_[top:bottom, left:right]))
        found.append(Entry(symbol, board.roles.get(symbol, "floor"), count, at, rgb))
    return found


def draw(legend: list[Entry]) -> Picture:
    """The legend as a picture, with a row for each entry."""
    image = Image.new("RGB", (_WIDTH, _GAP + len(legend) * (_TILE + _GAP)), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(_TILE // 3)
    for row, entry in enumerate(legend):
        top, tile = _GAP + row * (_TILE + _GAP), Image.fromarray(entry.rgb)
        width, height = (max(1, side * _TILE // max(tile.size)) for side in tile.size)
        image.paste(tile.resize((width, height)), (_GAP, top))
        pen.rectangle((_GAP - 1, top - 1, _GAP + width, top + height), outline="grey")
        words = f"{entry.symbol!r}   {entry.role}, {entry.tiles:,} tile{'s' * (entry.tiles > 1)}"
        pen.text((_TILE + 3 * _GAP, top + _TILE / 2), words, fill="black", font=font, anchor="lm")
    return Picture(np.asarray(image))
