"""A block's rows become an array of symbols, without padding, and with a cell for what was typed twice."""

from __future__ import annotations

import itertools
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Mask, Picture, grey_palette
from mazeimg.core.typed import BLANK, BOX, FLOOR, WALL, Typed, among, look
from mazeimg.loading.text.cuts import best_cut, is_known, symbol
from mazeimg.loading.text.rows import UNSEEN, Block, Row, census, check_lengths, place, sample, usual
from mazeimg.loading.text.strokes import unfolded

_WALLED = 0.6
"""An edge with this share of its cells filled is an outer wall, so blanks beyond it are padding."""
_MOST_PADDING, _ANY_AREA = 50, 10**6
"""Above this area, filling up short rows may make a grid at most so many times as large."""
_SUSPECT, _NO_CHANCE, _WIDE = 4, 8, 5
"""So many marks may be all in every other column by chance, and so many hardly, in a grid so wide."""
_NO_VALUES = ("nan", "#n/a", "na", "none", "null")
_UNREADABLE = "\ufffd"


def to_picture(block: Block) -> Picture:
    """A block's cells. Raises FileError for a ragged row, or a value that can be no cell."""
    if block.between:
        _check_values(block)
    else:
        block = block._replace(rows=_in_columns(block.rows if block.exact else _aligned(block.rows)))
    is_open = _is_floor_blank(block)
    block = _with_blank_rows(block, is_open)
    lines = tuple(row.line for row in block.rows)
    lines = lines if len(set(lines)) == len(lines) > 1 else ()
    typed = Typed(_array(block.rows), lines, block.left, 1, block.between)
    if not block.exact:
        typed = _trimmed(typed, is_open and len({len(row.cells) for row in block.rows}) == 1)
    blank = typed.symbols == BLANK
    if block.between and not is_open and not blank.all():  # Doubled separators leave whole columns blank.
        typed, blank = (
            replace(typed, symbols=typed.symbols[:, ~blank.all(axis=0)]),
            blank[:, ~blank.all(axis=0)],
        )
    if not is_open and not (blank[:, :-1] > blank[:, 1:]).any():
        check_lengths(block.rows, (~blank).sum(axis=1).tolist())
    if not block.between:
        if not block.exact and blank[:, [0, -1]].all(axis=0).any():
            block = block.doubting("a column of spaces at the edge was read as floor; --crop leaves it out")
        typed = unfolded(typed) or (typed if block.sized else _narrowed(typed))
        if typed.pitch == 1 and not block.sized and _spaced_marks(typed) >= _SUSPECT:
            advice = "if spaces only part the cells, type dots for the floor"
            block = block.doubting(f"every other column is blank, and was read as floor; {advice}")
    if _UNREADABLE in typed.counts:
        where = typed.where(*np.argwhere(typed.symbols == _UNREADABLE)[0][::-1].tolist())
        block = block.doubting(f"{where} is not UTF-8, and all such bytes are one symbol. Save it as UTF-8")
    return replace(from_typed(typed), doubts=block.doubts)


def from_list(source: Sequence[Any]) -> Picture:
    """A grid from strings, or from lists of symbols."""
    if all(isinstance(row, str) for row in source):
        block = best_cut([Row(0, UNSEEN.sub("", row.rstrip("\r\n"))) for row in source], exact=True)
    else:
        block = Block([Row(0, _symbols(row)) for row in source], BLANK, exact=True)
    if not any(row.cells for row in block.rows):
        raise FileError("the grid has no cells")
    return to_picture(block)


def _symbols(row: Any) -> Sequence[str]:
    return row.rstrip("\r\n") if isinstance(row, str) else [symbol(str(cell)) for cell in np.ravel(row)]


def from_typed(typed: Typed) -> Picture:
    """The pixels are the digits 0 and 1, or else black for what looks like a wall."""
    light = typed.symbols == "1" if typed.digits else ~_solid(typed)
    return Picture(light.view(np.uint8), grey_palette(2), "grid", "text", typed)


def _solid(typed: Typed) -> Mask:
    """The cells that look like walls. Where none does, the commonest symbol that may be one stands in."""
    walls = {symbol for symbol in typed.counts if look(symbol) == WALL}
    if walls & (BOX | {"|"}) or (not walls and "-" in typed.counts):
        walls |= {"-", "+"}
    if not walls:
        materials = _materials(typed.counts)
        least = FLOOR if len(materials) > 1 or BLANK in typed.counts else 0
        others = [symbol for symbol in materials if look(symbol) > least]
        walls = {"[", "]"} if {"[", "]"} <= set(others) else set(sorted(others, key=look, reverse=True)[:1])
    return among(typed.symbols, walls)


def _materials(counts: dict[str, int]) -> list[str]:
    """The symbols that fill the grid, as against markers. The strokes of lines count as one."""
    lines = BOX | set("+-_|.:oO*") if counts.keys() & (BOX | {"|"}) else set("▀▄█")
    common = [symbol for symbol, count in counts.items() if symbol != BLANK and (count > 2 or look(symbol))]
    return [symbol for symbol in common if symbol not in lines] + [s for s in common if s in lines][:1]


def _aligned(rows: list[Row]) -> list[Row]:
    """The rows, with the first one's indent restored where pasting lost it."""
    first, *rest = filled = [row for row in rows if row.length]
    indent, right = usual(row.indent for row in rest), max(row.length for row in filled)
    if len({len(row.cells) for row in filled}) == 1 or len({row.indent for row in filled}) == 1:
        return rows
    is_solid = (
        len({len(row.cells) - row.cells.count(BLANK) for row in filled} | {first.length - first.indent}) == 1
    )
    if is_solid and len(_materials(census(rows))) > 1:  # Where no blank is floor, no indent matters.
        return [Row(row.line, row.cells[row.indent :]) for row in rows]
    if first.indent < indent and first.length - first.indent == right - indent > 2 and _has_left_wall(rest):
        return [
            Row(row.line, [*BLANK * indent, *row.cells[row.indent :]]) if row is first else row
            for row in rows
        ]
    return rows


def _has_left_wall(rows: list[Row]) -> bool:
    left = min(row.indent for row in rows)
    return sum(row.indent == left for row in rows) > _WALLED * len(rows)


def _in_columns(rows: list[Row]) -> list[Row]:
    """The rows, with two cells for each wide character where those line up with pairs of narrow ones."""
    if not (wide := {cell for cell in census(rows) if unicodedata.east_asian_width(cell[0]) in ("W", "F")}):
        return rows
    spread = [Row(row.line, [cell for cell in row.cells for _ in range(1 + (cell in wide))]) for row in rows]
    return min(rows, spread, key=lambda part: len({row.length for row in part if row.length}))


def _check_values(block: Block) -> None:
    """A value such as `#N/A` is a slip, unless it is used throughout. Among words, a rare one is a marker."""
    counts = Counter(cell for row in block.rows if not isinstance(row.cells, str) for cell in row.cells)
    of_words = 2 * sum(n for word, n in counts.items() if len(word) > 1 and word.isalpha()) > counts.total()
    for word in itertools.filterfalse(is_known, counts):
        if word.lower() in _NO_VALUES or (counts[word] < 3 and not (of_words and word.isalpha())):
            index = next(k for k, row in enumerate(block.rows) if word in row.cells)
            column = block.left + block.rows[index].cells.index(word) + 1
            raise FileError(
                f"{place(block.rows, index)} holds {word[:40]!r} in column {column}, "
                "but a cell is a character, a number, or a word that the grid uses throughout"
            )


def _is_floor_blank(block: Block) -> bool:
    """Whether blanks are this grid's floor, rather than padding."""
    materials = _materials(census(block.rows))
    if len(materials) < 2 and not "".join(materials).isdecimal():
        return True
    rows = sample(block.filled)
    used = {x for row in rows for x, cell in enumerate(row.cells) if cell != BLANK}
    used = used if block.between else set(range(min(used), max(used) + 1))
    spans = (row.cells if len(materials) < 2 else row.cells[: row.length] for row in rows)
    has_gaps = any(cell == BLANK and x in used for cells in spans for x, cell in enumerate(cells))
    return has_gaps and (len(materials) < 2 or not any(look(cell) == FLOOR for cell in materials))


def _with_blank_rows(block: Block, is_open: bool) -> Block:
    """The block with only those blank lines that are rows of floor: they have the length of the others."""
    filled = block.filled
    if block.exact:
        return block._replace(
            rows=[row for row in block.rows if row.cells or (is_open and row is not block.rows[-1])]
        )
    width = max(row.length for row in filled)
    lengths = {usual(len(row.cells) for row in filled), width}
    inner = [row for row in block.rows if filled[0].line < row.line < filled[-1].line and not row.length]
    lengths |= {
        len(row.cells) for row in inner if block.between and len(row.cells) > width
    }  # A stray separator.
    kept = block._replace(
        rows=[row for row in block.rows if row.length or (is_open and len(row.cells) in lengths)]
    )
    empty = [row for row in inner if len(row.cells) not in lengths]
    is_spaced = all(lower.line - upper.line > 1 for upper, lower in itertools.pairwise(filled))
    if (
        not (empty and is_open)
        or is_spaced
        or block.between not in "\t"
        or (len(filled) > 3 and _has_left_wall(filled))
    ):
        return kept
    said = f"line {empty[0].line} is empty and was"
    if any(row.length == len(row.cells) < width for row in filled):  # An editor has cut off the blanks.
        kept = kept._replace(rows=sorted([*kept.rows, *empty]))
        return kept.doubting(f"{said} read as a row of floor; if it is none, remove it")
    return kept.doubting(f"{said} left out; if it is a row of floor, fill it with blanks")


def _array(rows: list[Row]) -> Array:
    width = max(len(row.cells) for row in rows)
    if width * len(rows) > max(_ANY_AREA, _MOST_PADDING * sum(len(row.cells) for row in rows)):
        check_lengths(rows, [len(row.cells) for row in rows])
    texts = [row.text for row in rows]
    if all(len(text) == len(row.cells) for text, row in zip(texts, rows, strict=True)):
        return np.array([text.ljust(width) for text in texts], f"U{width}").view("U1").reshape(-1, width)
    return np.array([[*row.cells, *[BLANK] * (width - len(row.cells))] for row in rows])


def _trimmed(typed: Typed, may_be_floor: bool) -> Typed:
    """The grid without blank margins, unless they `may_be_floor` and lie beyond no wall or corner marker."""
    filled = typed.symbols != BLANK
    box = [slice(int(at[0]), int(at[-1]) + 1) for at in (np.flatnonzero(filled.any(axis=k)) for k in (1, 0))]
    inner = filled[box[0], box[1]]
    edges = [[inner[0], inner[-1]], [inner[:, 0], inner[:, -1]]]
    is_walled = min(inner.shape) > 2 and np.concatenate(edges[0] + edges[1]).mean() >= _WALLED
    corners = typed.symbols[box[0], box[1]][[0, -1], [0, -1]].tolist()
    marked = [cell != BLANK and typed.counts[cell] == 1 and look(cell) != WALL for cell in corners]
    for axis, size in enumerate(filled.shape) if may_be_floor else ():
        margins = [box[axis].start, size - box[axis].stop]
        for k, edge in enumerate(edges[axis]):
            is_indent = axis == 1 and margins[k] > 1 and not typed.between
            margins[k] *= marked[k] or is_indent or (is_walled and edge.mean() >= _WALLED)
        box[axis] = slice(int(margins[0]), size - int(margins[1]))
    return typed.cropped(*box)


def _spaced_marks(typed: Typed) -> int:
    """How many cells are filled, where every other column of a wide grid is blank. Else 0."""
    is_spaced = typed.symbols.shape[1] >= _WIDE and (typed.symbols[:, 1::2] == BLANK).all()
    return (typed.symbols.size - typed.counts.get(BLANK, 0)) * bool(is_spaced)


def _narrowed(typed: Typed) -> Typed:
    """One cell for every two columns, where each was typed twice or with a space after it to look square."""
    if _spaced_marks(typed) >= (1 if typed.digits or len(_materials(typed.counts)) > 1 else _NO_CHANCE):
        return replace(typed, symbols=typed.symbols[:, ::2], pitch=2, between=BLANK)
    rare = [cell for cell, count in typed.counts.items() if count <= 2 and abs(look(cell)) != WALL]
    odd = ((0, 0), (0, typed.symbols.shape[1] % 2))  # A last `E ` may have lost its space.
    symbols, walls = np.pad(typed.symbols, odd, constant_values=BLANK), np.pad(_solid(typed), odd)
    if typed.digits or not walls.any() or (walls[:, ::2] != walls[:, 1::2]).any():
        return typed
    marks = among(symbols, rare) & ~walls
    pairs = marks[:, ::2] & marks[:, 1::2]
    # A small drawing can pair its walls by chance, so it takes a doubled marker or walls that change often.
    turns = np.count_nonzero(walls[:, 1:] != walls[:, :-1])
    is_doubled = turns >= _WIDE or (walls.shape[1] >= _WIDE and walls[:, [0, -1]].all()) or pairs.any()
    if (
        not is_doubled
        or (symbols[:, ::2] != symbols[:, 1::2])[pairs].any()
        or (odd[1][1] and not marks[:, -2].any())
    ):
        return typed
    return replace(typed, symbols=np.where(marks[:, 1::2], symbols[:, 1::2], symbols[:, ::2]), pitch=2)
