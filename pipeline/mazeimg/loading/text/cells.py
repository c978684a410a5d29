"""A block's rows become an array of symbols, without padding, and with a cell for what was typed twice."""

from __future__ import annotations

import itertools
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core import border
from mazeimg.core.errors import FileError
from mazeimg.core.picture import Mask, Picture, grey_palette
from mazeimg.core.typed import BLANK, BOX, FLOOR, WALL, Typed, among, cells_of, look
from mazeimg.loading.text.cuts import best_cut, is_known, symbol
from mazeimg.loading.text.rows import (
    LEAST_SIDE,
    UNSEEN,
    Block,
    Row,
    census,
    check_lengths,
    is_open,
    materials,
    place,
    sample,
    usual,
)
from mazeimg.loading.text.strokes import unfolded

_WALLED, _CLOSED = 0.6, 0.85
"""An edge with this share of its cells filled is an outer wall, so blanks beyond it are padding. The first is
for a drawing, which may lack its posts, and the second for a table."""
_MOST_PADDING, _ANY_AREA = 50, 10**6
"""Above this area, filling up short rows may make a grid at most so many times as large."""
_WIDE, _NO_CHANCE = 5, 16
"""In a grid so wide, cells may take two columns. So many marks never keep to that by chance."""
_NO_VALUES = ("nan", "#n/a", "na", "none", "null")
_UNREADABLE = "\ufffd"


def to_picture(block: Block) -> Picture:
    """A block's cells. Raises FileError for a ragged row, or a value that can be no cell."""
    block = _checked_values(block) if block.between else _in_columns(block)
    if not _has_blank_cells(block):
        rows = [row._replace(cells=row.marks) for row in block.filled]
        check_lengths(rows)
        typed = _as_typed(block._replace(rows=rows))
    elif block.exact:
        typed = _as_typed(block._replace(rows=block.rows if block.rows[-1].cells else block.rows[:-1]))
    else:
        block = _with_blank_rows(_aligned(block))
        typed, block = _trimmed(_as_typed(block), block)
    if not block.between and (drawing := unfolded(typed)):
        typed = drawing
    elif not block.between and not block.sized:
        narrow, marks = _narrowed(typed)
        typed, each = (narrow, "pair") if 2 * marks >= _NO_CHANCE else (typed, "column")
        doubt = f"the columns come in pairs, and each {each} was read as a cell; a size above the grid tells"
        block = block.doubting(doubt, 0 < marks < _NO_CHANCE)
    if _UNREADABLE in typed.counts:
        where = typed.where(*cells_of(typed.symbols, _UNREADABLE)[0])
        block = block.doubting(f"{where} is not UTF-8, and all such bytes are one symbol. Save it as UTF-8")
    return replace(from_typed(typed), doubts=block.doubts)


def from_list(source: Sequence[Any]) -> Picture:
    """A grid from strings, or from lists of symbols."""

    def cells_in(row: Any) -> Sequence[str]:
        if isinstance(row, str):
            return UNSEEN.sub("", row.rstrip("\r\n"))
        return [symbol(str(cell)) for cell in np.ravel(row)]

    rows, are_texts = [Row(0, cells_in(row)) for row in source], all(isinstance(row, str) for row in source)
    if not any(row.length for row in rows):
        raise FileError("the grid has no cells")
    return to_picture(best_cut(rows, exact=True) if are_texts else Block(rows, BLANK, exact=True))


def from_typed(typed: Typed) -> Picture:
    """The picture of a grid. Its pixels are the digits 0 and 1, or else black for what looks like a wall."""
    light = among(typed.symbols, "1") if typed.digits else ~_solid(typed)
    return Picture(light.view(np.uint8), grey_palette(2), "grid", "text", typed)


def _solid(typed: Typed) -> Mask:
    """The cells that look like walls. Where none does, the commonest symbol that may be one stands in."""
    walls = {cell for cell in typed.counts if look(cell) == WALL}
    if walls & (BOX | {"|"}) or (not walls and "-" in typed.counts):
        walls |= {"-", "+"}
    others = [s for s in materials(typed.counts) if look(s) > (FLOOR if len(typed.counts) > 1 else 0)]
    stand_in = "[]" if {"[", "]"} <= set(others) else sorted(others, key=look, reverse=True)[:1]
    return among(typed.symbols, walls or stand_in)


def _checked_values(block: Block) -> Block:
    """A value such as `#N/A` is a slip, unless it is used throughout. Among words, a rare one is a marker."""
    counts = Counter(cell for row in block.rows if not isinstance(row.cells, str) for cell in row.cells)
    of_words = 2 * sum(n for word, n in counts.items() if len(word) > 1 and word.isalpha()) > counts.total()
    for word in itertools.filterfalse(is_known, counts):
        if word.lower() in _NO_VALUES or (counts[word] < 3 and not (of_words and word.isalpha())):
            index, row = next((k, row) for k, row in enumerate(block.rows) if word in row.cells)
            where = f"{word[:40]!r} in column {row.left + row.cells.index(word) + 1}"
            rule = "a cell is a character, a number, or a word that the grid uses throughout"
            raise FileError(f"{place(block.rows, index)} holds {where}, but {rule}")
    return block


def _in_columns(block: Block) -> Block:
    """The block, with two cells for each wide character where those line up with pairs of narrow ones."""
    rows = block.rows
    if not (wide := {cell for cell in census(rows) if unicodedata.east_asian_width(cell[0]) in ("W", "F")}):
        return block
    spread = [row._replace(cells=[c for c in row.cells for _ in range(1 + (c in wide))]) for row in rows]
    return block._replace(rows=min(rows, spread, key=lambda part: len({row.length for row in part} - {0})))


def _has_blank_cells(block: Block) -> bool:
    """Whether some blanks are cells. Else they are indents, padding, or lie between doubled separators."""
    rows, is_lone = sample(block.filled), is_open(block.rows)
    if is_lone and not "".join(materials(census(rows))).isdecimal():
        return True
    sizes = {size for row in rows for size in (len(row.marks), row.length - row.indent)}
    if len(sizes) == 1 and not block.between:
        return False
    used = {x for row in rows for x, cell in enumerate(row.cells) if cell != BLANK}
    spans = (row.cells if is_lone else row.cells[: row.length] for row in rows)
    return any(cell == BLANK and x in used for cells in spans for x, cell in enumerate(cells))


def _aligned(block: Block) -> Block:
    """The block, with the first row's indent restored where pasting lost it."""
    first, *rest = block.filled
    is_even = len({len(row.cells) for row in block.filled}) == 1
    if block.between or is_even or first.indent or min(row.indent for row in rest) < 2:
        return block
    lost = max(row.length for row in rest) - first.length
    if lost != usual(row.indent for row in rest) or not _has_left_wall(rest):
        doubt = f"only line {first.line} has no indent, so the others' was read as floor; indent all or none"
        return block.doubting(doubt, len(first.cells) < min(len(row.cells) for row in rest))
    moved = first._replace(cells=[*BLANK * lost, *first.cells])
    return block._replace(rows=[moved if row is first else row for row in block.rows])


def _has_left_wall(rows: list[Row]) -> bool:
    indents = [row.indent for row in rows]
    return len(indents) > 1 and indents.count(min(indents)) > _WALLED * len(indents)


def _with_blank_rows(block: Block) -> Block:
    """The block with only those blank lines that are rows of floor: they are as long as the others."""
    filled = block.filled
    width, lengths = max(row.length for row in filled), {len(row.cells) for row in filled}
    inner = range(filled[0].line, filled[-1].line)
    rows = [row for row in block.rows if row.line in inner or len(row.cells) in {width, *lengths}]
    empty = {row.line for row in rows if row.line in inner and not row.length and len(row.cells) < width}
    kept = [row for row in rows if row.line not in empty]
    is_double_spaced = len(empty) >= len(kept) - 1 and len(lengths) == 1
    is_walled = len(filled) > 3 and _has_left_wall(filled)
    if not empty or is_double_spaced or is_walled or block.between not in "\t":
        return block._replace(rows=kept)
    is_cut = min(lengths) < width  # An editor has cut off the blanks.
    taken = "read as a row of floor; if it is none, remove it" if is_cut else "left out; blanks make it a row"
    return block._replace(rows=rows if is_cut else kept).doubting(
        f"line {min(empty)} is empty and was {taken}"
    )


def _as_typed(block: Block) -> Typed:
    """The rows as an array, filled up with blanks."""
    rows, lines = block.rows, tuple(row.line for row in block.rows)
    width = max(len(row.cells) for row in rows)
    if width * len(rows) > max(_ANY_AREA, _MOST_PADDING * sum(len(row.cells) for row in rows)):
        check_lengths(rows)
    if all(len(row.text) == len(row.cells) for row in rows):
        symbols = np.array([row.text.ljust(width) for row in rows]).view("U1").reshape(-1, width)
    else:
        symbols = np.array([[*row.cells, *[BLANK] * (width - len(row.cells))] for row in rows])
    return Typed(symbols, lines * (len(set(lines)) == len(lines) > 1), rows[-1].left, 1, block.between)


def _trimmed(typed: Typed, block: Block) -> tuple[Typed, Block]:
    """The grid without its blank margins. Where blanks are floor, only a wall or a marker shows its edge."""
    filled = ~among(typed.symbols, BLANK)
    box, solid = border.box_of_walls(~filled), _solid(typed)
    parts = filled[box], filled[border.box_of_walls(~solid)]  # Arrows may stand outside the wall.
    side, share = (_WIDE, _CLOSED) if typed.between else (LEAST_SIDE, _WALLED)  # A small rim fills by chance.
    is_closed = min(parts[0].shape) > LEAST_SIDE and border.rim_values(solid[box]).all()
    is_closed |= any(min(part.shape) >= side and border.rim_values(part).mean() >= share for part in parts)
    if is_closed:
        return typed.cropped(*box), block
    corners = typed.symbols[box][[0, -1], [0, -1]].tolist()
    margins = np.array([(part.start, size - part.stop) for part, size in zip(box, filled.shape, strict=True)])
    are_marked = [cell != BLANK and typed.counts[cell] <= 2 and look(cell) < WALL for cell in corners]
    is_even = len({len(row.cells) for row in block.rows}) == 1
    # A table's empty field was typed, so it takes both ends to show that it is no cell.
    unsure = margins * np.logical_not(all(are_marked) if typed.between else are_marked)
    kept = unsure * is_even
    kept[1] *= (kept[1] == 1) | bool(typed.between)  # More columns of a drawing are an indent or padding.
    (top, bottom), (left, right) = (margins - kept).tolist()
    taken = "read as floor" if kept.any() else "left out"
    doubt = f"blanks at the grid's edge were {taken}; type dots for the floor to be sure"
    is_due = (margins if typed.between and is_even else unsure).any()
    block = block.doubting(doubt, is_due and typed.between != BLANK)  # Bars leave no doubt.
    return typed.cropped(slice(top, len(filled) - bottom), slice(left, filled.shape[1] - right)), block


def _narrowed(typed: Typed) -> tuple[Typed, int]:
    """The grid with a cell for every two columns, and how many marks show that it was typed so.

    People follow each cell with a space, or type it twice, to make it look square.
    """
    width = typed.symbols.shape[1]
    padding = (0, 0), (0, width % 2)  # A last `E ` may have lost its space.
    symbols, walls = np.pad(typed.symbols, padding, constant_values=BLANK), np.pad(_solid(typed), padding)
    first, second = symbols[:, ::2], symbols[:, 1::2]
    if width >= _WIDE and among(second, BLANK).all():
        is_plain = typed.digits or len(materials(typed.counts)) > 1
        marks = _NO_CHANCE if is_plain else int((first != BLANK).sum())
        return replace(typed, symbols=first, pitch=2, between=BLANK), marks
    if (walls[:, ::2] != walls[:, 1::2]).any():
        return typed, 0
    marked = among(symbols, [s for s, n in typed.counts.items() if n <= 2 and s not in " 01"]) & ~walls
    twice = marked[:, ::2] & marked[:, 1::2]
    if (first != second)[twice].any() or (width % 2 and not marked[:, -2].any()):
        return typed, 0
    narrow = replace(typed, symbols=np.where(marked[:, 1::2], second, first), pitch=2)
    if twice.any() or (not typed.digits and width >= _WIDE and walls[:, [0, -1]].all()):
        return narrow, _NO_CHANCE
    turns = int(np.diff(walls).sum()) * (width > _WIDE)
    return narrow, 0 if turns < 2 else 1 if typed.digits else turns  # An array of digits may be so by design.
