"""The rows of a typed grid, as digits or as a drawing, become a Picture."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Picture, Point, grey_palette
from mazeimg.core.typed import Typed

_LINES = "+|" + "".join(map(chr, range(0x2500, 0x2571)))
_SOLIDS = "#Xx█▓▒■⬛"
_FLOORS = ".oO ·░□⬜"
_EITHER = "-*"
_DRAWN = re.escape(_LINES + _SOLIDS + _FLOORS + _EITHER + "SEse")
_DIGIT = r"0-9SEse \t\n\r\f\v,;|\"'"
_DIGITS = re.compile(f"[{_DIGIT}]*")
_START_OF_DIGITS = re.compile(f"[{_DIGIT}TtFf]|$")
_NOT_DRAWN = re.compile(f"[^{_DRAWN}\\s,;\"']")
_MISSING = ""
"""What NumPy holds past the end of a short row."""


class Row(NamedTuple):
    place: str
    """What a message calls it, such as `line 3`."""
    text: str


def as_digits(text: str) -> str | None:
    """A row's digits and marks without what parts them, or None where it holds anything else.

    >>> as_digits("1.0, 0, 'S', true  // the start"), as_digits("0 1 x")
    ('10S1', None)
    """
    if not _START_OF_DIGITS.match(text):
        return None
    if not _DIGITS.fullmatch(text):
        text = re.sub(r"(?<=\s)(?:#(?![A-Z]+[/!?])|//|<-).*", "", text)
        text = re.sub(r"(?i)\b(?:(true)|false)\b", lambda word: "1" if word[1] else "0", text)
        text = re.sub(r"(?<=\d)(?:\.0*)?(?:[eE][+-]0+)?[fF]?(?![\w+-])", "", text)
    elif "," in text and re.fullmatch(r'(?:\s*"?\d,0+"?\s*(?:[;\t]|$))+', text) and re.search("[;\t].", text):
        text = re.sub(",0+", "", text)  # A spreadsheet's decimal commas.
    if not _DIGITS.fullmatch(text):
        return None
    return text.encode("ascii", "ignore").upper().translate(None, b" \t\n\r\f\v,;|\"'").decode()


def as_drawn(text: str) -> str | None:
    """A row's characters without quotes and separators, or None where it is no row of a drawing.

    >>> as_drawn("'#', ' ', 'S'"), as_drawn("#;;#"), as_drawn("# Maze")
    ('# S', '# #', None)
    """
    if _NOT_DRAWN.search(text):
        return None
    if re.search("[,;\t\"']", text):
        fields = [field.strip() for field in re.split("[,;\t]", text)]
        fields = [field[1:-1] if re.fullmatch("([\"']).*\\1", field) else field for field in fields]
        if max(map(len, fields)) <= 1:
            text = "".join(field or " " for field in fields)
        elif sum(map(bool, fields)) == 1:
            text = text.expandtabs(1) if text.strip() in fields else max(fields, key=len)
    return text if re.fullmatch(f"[{_DRAWN}]*", text) else None


def stray(row: Row, digits: bool) -> FileError:
    """The error for a row that holds something that no cell can be."""
    odd = re.search(f"[^{_DIGIT}]" if digits else f"[^{_DRAWN},;\t\"']", row.text)
    cells = "0 or 1" if digits else "# or X for a wall, . or a space for floor"
    fields = [field for field in re.split(r"[\s,;]+", row.text.strip()) if as_digits(field) is None]
    found = fields[0] if digits and fields and fields[0] != row.text.strip() else odd[0] if odd else row.text
    return FileError(f"{row.place} holds {found[:40]!r}, but a cell is {cells}, or S or E for an end")


def from_cells(cells: Array, typed: Typed) -> Picture:
    """A typed grid of 0 (black) and 1 (white)."""
    return Picture(cells.astype(np.uint8), grey_palette(2), "grid", "text", typed)


def from_rows(rows: list[Row]) -> Picture:
    """A grid of whichever kind most of its rows are."""
    digits = 2 * sum(bool(re.search(r"(?i)\d|true|false", row.text)) for row in rows) >= len(rows)
    read = []
    for row in rows:
        if (text := (as_digits if digits else as_drawn)(row.text)) is None:
            raise stray(row, digits)
        read.append(Row(row.place, text))
    return from_digits(read) if digits else from_drawing(read)


def from_digits(rows: list[Row]) -> Picture:
    check_lengths([(row.place, len(row.text)) for row in rows])
    for row in rows:
        if odd := re.search("[2-9]", row.text):
            raise FileError(f"{row.place} holds a {odd[0]}, but a cell is 0 or 1, or S or E for an end")
    cells = _characters([row.text for row in rows])
    return from_cells(cells == "1", Typed(True, *_ends(cells, rows)))


def from_drawing(rows: list[Row]) -> Picture:
    cells = _characters([row.text.upper() for row in rows])
    used = set().union(*(row.text for row in rows))
    kinds = _wall_characters(used)
    walls, marks = np.isin(cells, kinds), (cells == "S") | (cells == "E")
    blank = (cells == " ") | (cells == _MISSING)
    if cells.shape[1] > 2 and blank[:, 1::2].all():  # A space after each cell.
        cells = cells[:, ::2]
    elif _is_doubled(walls, marks):
        pairs = np.pad(cells, ((0, 0), (0, cells.shape[1] % 2)), mode="edge")
        cells = np.where(np.isin(pairs[:, 1::2], ("S", "E")), pairs[:, 1::2], pairs[:, ::2])
    if used & set(".oO") and not (cells == " ").any():  # Else a short row has only lost its last spaces.
        check_lengths(list(zip((row.place for row in rows), (cells != _MISSING).sum(axis=1), strict=True)))
    return from_cells(~np.isin(cells, kinds), Typed(False, *_ends(cells, rows)))


def check_lengths(lengths: list[tuple[str, int]]) -> None:
    """Name the first row whose length is not the usual one."""
    usual = Counter(length for _, length in lengths).most_common(1)[0][0]
    for place, length in lengths:
        if length != usual:
            raise FileError(f"the grid is ragged: {place} has {length} cells, the others have {usual}")


def _wall_characters(used: set[str]) -> list[str]:
    """`-` and `*` are floor beside a solid wall character. Otherwise they draw the walls."""
    walls = used & set(_LINES + _SOLIDS)
    if "-" in used and (not walls or walls & set(_LINES)):
        walls.add("-")
    return [wall.upper() for wall in walls or "*"]


def _is_doubled(walls: Array, marks: Array) -> bool:
    """Whether each cell is typed twice, to look square. A last `E ` may have lost its space."""
    if walls.shape[1] % 2:
        if walls[:, -1].any() or not marks[:, -1].any():
            return False
        walls, marks = (np.pad(cells, ((0, 0), (0, 1))) for cells in (walls, marks))
    if not walls.any() or (walls[:, ::2] != walls[:, 1::2]).any():
        return False
    # A small drawing can pair its walls by chance, so it takes a doubled mark or walls that change often.
    turns = np.count_nonzero(walls[:, 1:] != walls[:, :-1])
    return bool(turns >= 5 or (walls.shape[1] > 4 and walls[:, [0, -1]].all()) or marks.sum() > 2)


def _characters(rows: list[str]) -> Array:
    width = max(map(len, rows))
    if not width:
        raise FileError("the grid has no cells")
    return np.array(rows, f"U{width}").view("U1").reshape(len(rows), width)


def _ends(cells: Array, rows: list[Row]) -> list[Point | None]:
    ends: list[Point | None] = []
    for mark in "SE":
        ys, xs = np.nonzero(cells == mark)
        if len(xs) > 1:
            places = " and ".join(dict.fromkeys(rows[y].place for y in ys[:2]))
            raise FileError(f"the grid marks {mark} {len(xs)} times, on {places}. Keep one")
        ends.append((int(xs[0]), int(ys[0])) if len(xs) else None)
    return ends
