"""A block's rows become an array of symbols, without padding, and with a cell for what was typed twice."""

from __future__ import annotations

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Mask, Picture, grey_palette
from mazeimg.core.typed import BLANK, BOX, FLOOR, WALL, Typed, among, look
from mazeimg.loading.text.cuts import best_cut, is_known, symbol
from mazeimg.loading.text.rows import UNSEEN, Block, Row, census, check_lengths, place, sample, usual
from mazeimg.loading.text.strokes import unfolded

_WALLED = 0.6
"""An edge with this share of its cells filled is an outer wall, so blanks beyond it are padding."""
_WIDEST_MARGIN = 1
"""More blank columns than this beside a drawing are an indent, or padding."""
_MOST_PADDING, _ANY_AREA = 50, 10**6
"""Above this area, filling up short rows may make a grid at most so many times as large."""
_LEAST_SPACED, _LEAST_SPACED_WIDTH = 6, 7
"""So many walls, over so many columns, are seldom all in every other column by chance."""
_LEAST_DOUBTED = 4
"""Two markers and one wall are in every other column too often for a doubt."""
_SPACES = (BLANK, "\u3000")
_NO_VALUES = ("nan", "#n/a", "na", "none", "null")
_UNREADABLE = "\ufffd"


def to_picture(block: Block) -> Picture:
    """Raises FileError for a ragged row, or a value that can be no cell."""
    if not block.between:
        block = block._replace(rows=_in_columns(block.rows if block.exact else _aligned(block.rows)))
    else:
        _check_values(block)
    gaps = _has_gaps(block)
    rows, doubts = _rows(block, gaps)
    lines = tuple(row.line for row in rows)
    typed = Typed(
        _array(rows), lines if len(set(lines)) == len(lines) > 1 else (), block.left, 1, block.between
    )
    if not block.exact:
        typed = _trimmed(typed, rows, gaps)
        if not block.between and (typed.symbols[:, [0, -1]] == BLANK).all(axis=0).any():
            doubts.append(
                Doubt("symbols", "a column of spaces at the edge was read as floor; --crop leaves it out")
            )
    if not block.between:
        typed = unfolded(typed) or (typed if block.sized else _narrowed(typed))
        if not block.sized and _may_be_spaced(typed):
            problem = "every other column is blank, and was read as floor"
            doubts.append(
                Doubt("symbols", f"{problem}; if spaces only part the cells, type dots for the floor")
            )
    elif (kept := (typed.symbols != BLANK).any(axis=0)).any() and not gaps:
        typed = replace(typed, symbols=typed.symbols[:, kept])
    if not gaps or (len(_materials(typed.counts)) > 1 and not _blanks_within(typed.symbols)):
        _check_even(typed, [row for row in rows if row.length] if not gaps else rows)
    if _UNREADABLE in typed.counts:
        y, x = np.argwhere(typed.symbols == _UNREADABLE)[0].tolist()
        message = (
            f"{typed.where(x, y)} is not UTF-8, and all such bytes were read as one symbol. Save it as UTF-8"
        )
        doubts.append(Doubt("symbols", message, (x, y)))
    return replace(from_typed(typed), doubts=(*block.doubts, *doubts))


def from_list(source: Sequence[Any]) -> Picture:
    """A grid from strings, or from lists of symbols."""
    if all(isinstance(row, str) for row in source):
        block = best_cut([Row(0, UNSEEN.sub("", row.rstrip("\r\n"))) for row in source], exact=True)
    else:
        rows = (row if hasattr(row, "__iter__") else [row] for row in source)
        cells = (
            row.rstrip("\r\n") if isinstance(row, str) else [symbol(str(v)) for v in row] for row in rows
        )
        block = Block([Row(0, row) for row in cells], BLANK, exact=True)
    if not any(row.cells for row in block.rows):
        raise FileError("the grid has no cells")
    return to_picture(block)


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
    """Pasting often loses the first line's indent. Where no blank is floor, no indent matters at all."""
    first, *rest = [row for row in rows if row.length]
    if not rest or len({len(row.cells) for row in (first, *rest)}) == 1:
        return rows
    even = {row.length - row.indent for row in (first, *rest)}
    indent, right = min(row.indent for row in rest), max(row.length for row in rest)
    bare = not any(BLANK in row.cells[row.indent : row.length] for row in (first, *rest))
    if (
        len(even) == 1
        and bare
        and len({row.indent for row in (first, *rest)}) > 1
        and len(_materials(census(rows))) > 1
    ):
        return [Row(row.line, row.cells[row.indent :]) for row in rows]
    walled = sum(row.indent == indent for row in rest) > _WALLED * len(rest) and right - indent > 2
    if first.indent < indent and first.length - first.indent == right - indent and walled:
        return [
            Row(row.line, [BLANK] * indent + list(row.cells[row.indent :])) if row is first else row
            for row in rows
        ]
    return rows


def _is_wide(symbol: str) -> bool:
    return unicodedata.east_asian_width(symbol[0]) in ("W", "F")


def _in_columns(rows: list[Row]) -> list[Row]:
    """Where wide characters line up with pairs of narrow ones, each fills two columns."""
    wide = {symbol for symbol in census(rows) if _is_wide(symbol)}
    if not wide:
        return rows
    spread = [Row(row.line, [cell for cell in row.cells for _ in range(1 + (cell in wide))]) for row in rows]
    lengths = [{row.length for row in part if row.length} for part in (spread, rows)]
    return spread if len(lengths[0]) < len(lengths[1]) else rows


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


def _has_gaps(block: Block) -> bool:
    """Whether blanks are cells of this grid, rather than padding."""
    if len(_materials(census(block.rows))) < 2 and not any(
        symbol.isdecimal() for symbol in census(block.rows)
    ):
        return True
    rows = block.filled
    if block.between:  # Doubled separators leave whole columns blank.
        used = {k for row in sample(rows) for k, cell in enumerate(row.cells) if cell != BLANK}
        whole = len(_materials(census(block.rows))) < 2
        return any(
            cell == BLANK and k in used
            for row in rows
            if BLANK in row.cells
            for k, cell in enumerate(row.cells if whole else row.cells[: row.length])
        ) or (block.exact and any(BLANK in row.cells for row in rows))
    indent = 0 if block.exact else min(row.indent for row in rows)
    return any(BLANK in row.cells[indent : None if block.exact else row.length] for row in block.rows)


def _rows(block: Block, gaps: bool) -> tuple[list[Row], list[Doubt]]:
    """The rows with those blank lines that are all floor: they have the length of the others."""
    filled = block.filled
    if block.exact:
        return [
            row for row in block.rows if row.cells or (gaps and (block.between or row is not block.rows[-1]))
        ], []
    lengths = {usual(len(row.cells) for row in filled), max(row.length for row in filled)}
    inner = [row for row in block.rows if filled[0].line < row.line < filled[-1].line and not row.length]
    materials = _materials(census(filled))
    floored = gaps and (len(materials) < 2 or not any(look(symbol) == FLOOR for symbol in materials))
    if block.between:  # A stray separator at its end leaves a row what it was.
        lengths |= {len(row.cells) for row in inner if len(row.cells) > max(lengths)}
    rows = [row for row in block.rows if row.length or (floored and len(row.cells) in lengths)]
    empty = [row for row in inner if len(row.cells) not in lengths]
    is_spaced = all(lower.line - upper.line > 1 for upper, lower in itertools.pairwise(filled))
    indent = min(row.indent for row in filled)
    walled = sum(row.indent == indent for row in filled) > (1 + _WALLED) / 2 * len(filled) and len(filled) > 2
    if not (empty and floored) or is_spaced or walled or block.between not in "\t":
        return rows, []
    if any(
        row.length == len(row.cells) < max(lengths) for row in filled
    ):  # An editor has cut off the blanks.
        problem = f"line {empty[0].line} is empty and was read as a row of floor; if it is none, remove it"
        return sorted([*rows, *empty]), [Doubt("symbols", problem)]
    problem = f"line {empty[0].line} is empty and was left out; if it is a row of floor, fill it with blanks"
    return rows, [Doubt("symbols", problem)]


def _array(rows: list[Row]) -> Array:
    width = max(len(row.cells) for row in rows)
    if width * len(rows) > max(_ANY_AREA, _MOST_PADDING * sum(len(row.cells) for row in rows)):
        check_lengths(rows, [len(row.cells) for row in rows])
    texts = [row.text for row in rows]
    if all(len(text) == len(row.cells) for text, row in zip(texts, rows, strict=True)):
        return np.array([text.ljust(width) for text in texts], f"U{width}").view("U1").reshape(-1, width)
    return np.array([[*row.cells, *[BLANK] * (width - len(row.cells))] for row in rows])


def _trimmed(typed: Typed, rows: list[Row], gaps: bool) -> Typed:
    """Without blank margins, but for those that are floor in a grid with no outer wall."""
    filled = typed.symbols != BLANK
    ys, xs = (np.flatnonzero(filled.any(axis=axis)).tolist() for axis in (1, 0))
    top, bottom, left, right = ys[0], ys[-1] + 1, xs[0], xs[-1] + 1
    inner = typed.symbols[top:bottom, left:right]
    if gaps and len({len(row.cells) for row in rows}) == 1 and len(_materials(typed.counts)) < 2:
        height, width = filled.shape
        edges = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])
        # Obstacles may line up along one edge, or make a clump with no inside.
        unwalled = min(inner.shape) < 3 or bool((edges != BLANK).mean() < _WALLED)

        def is_open(edge: Array, corner: str, excess: int = 0) -> bool:
            marked = corner != BLANK and typed.counts[corner] == 1 and look(corner) != WALL
            narrow = bool(typed.between) or excess <= 0
            return narrow and not marked and (unwalled or bool((edge != BLANK).mean() < _WALLED))

        first, last = inner[0, 0], inner[-1, -1]
        top = 0 if is_open(inner[0], first) else top
        bottom = height if is_open(inner[-1], last) else bottom
        left = 0 if is_open(inner[:, 0], first, left - _WIDEST_MARGIN) else left
        right = width if is_open(inner[:, -1], last, width - right - _WIDEST_MARGIN) else right
    return typed.cropped(slice(top, bottom), slice(left, right))


def _blanks_within(symbols: Array) -> bool:
    """Whether a blank lies before a filled cell of its row."""
    blank = symbols == BLANK
    return bool((blank[:, :-1] > blank[:, 1:]).any())


def _check_even(typed: Typed, rows: list[Row]) -> None:
    if BLANK in typed.counts and len(rows) == len(typed.symbols):
        check_lengths(rows, (typed.symbols != BLANK).sum(axis=1).tolist())


def _narrowed(typed: Typed) -> Typed:
    """One cell for every two columns, where each was typed twice or with a space after it to look square."""
    symbols = typed.symbols
    if symbols.shape[1] > 2 and among(symbols[:, 1::2], _SPACES).all() and _is_spaced(typed):
        return replace(typed, symbols=symbols[:, ::2], pitch=2, between=BLANK)
    if typed.digits or not _is_doubled(typed):
        return typed
    pairs = np.pad(symbols, ((0, 0), (0, symbols.shape[1] % 2)), mode="edge")
    markers = _markers(typed.counts)
    return replace(
        typed, symbols=np.where(among(pairs[:, 1::2], markers), pairs[:, 1::2], pairs[:, ::2]), pitch=2
    )


def _is_spaced(typed: Typed) -> bool:
    """Where blanks are the floor, a few walls may stand in every other column by chance."""
    filled = ~among(typed.symbols[:, ::2], _SPACES)
    floored = len([symbol for symbol in _materials(typed.counts) if symbol not in _SPACES]) > 1
    walled = filled.shape[1] > 2 and filled[[0, -1]].mean() > _WALLED and filled[:, [0, -1]].mean() > _WALLED
    wide = typed.symbols.shape[1] >= _LEAST_SPACED_WIDTH
    many = wide and _solid(typed).sum() >= _LEAST_SPACED and "\u3000" not in typed.counts
    return bool(floored or typed.digits or walled or many)


def _may_be_spaced(typed: Typed) -> bool:
    """Whether there are just too few walls to tell."""
    wide = typed.pitch == 1 and typed.symbols.shape[1] >= _LEAST_SPACED_WIDTH
    filled = typed.symbols.size - typed.counts.get(BLANK, 0)
    return bool(wide and filled >= _LEAST_DOUBTED and (typed.symbols[:, 1::2] == BLANK).all())


def _markers(counts: dict[str, int]) -> Iterable[str]:
    return [symbol for symbol, count in counts.items() if count <= 2 and abs(look(symbol)) != WALL]


def _is_doubled(typed: Typed) -> bool:
    """A last `E ` may have lost its space."""
    walls, marks = _solid(typed), among(typed.symbols, _markers(typed.counts))
    if walls.shape[1] % 2:
        if walls[:, -1].any() or not marks[:, -1].any():
            return False
        walls, marks = (np.pad(cells, ((0, 0), (0, 1))) for cells in (walls, marks))
    if not walls.any() or (walls[:, ::2] != walls[:, 1::2]).any():
        return False
    pairs = marks[:, ::2] & marks[:, 1::2]
    if any(typed.symbols[y, 2 * x] != typed.symbols[y, 2 * x + 1] for y, x in np.argwhere(pairs)):
        return False
    # A small drawing can pair its walls by chance, so it takes a doubled marker or walls that change often.
    turns = np.count_nonzero(walls[:, 1:] != walls[:, :-1])
    return bool(turns >= 5 or (walls.shape[1] > 4 and walls[:, [0, -1]].all()) or pairs.any())
