"""Typed grids: rows of 0 and 1, array literals, and drawings made of characters."""

from __future__ import annotations

import codecs
import itertools
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from mazeimg.errors import FileError
from mazeimg.picture import Array, Picture, Point, Typed
from mazeimg.stages.load.arrays import from_cells

Row = tuple[int, str]
"""A line's number and its cells."""

_WALLS = "#Xx█▓■+-|"
_MARKS = "SEse"
_FLOORS = ".oO *·"
_DIGIT_ROW = re.compile(r"[\s,;|\"']*(?:[0-9SEse][\s,;|\"']*)+")
_DRAWN_ROW = re.compile(f"[{re.escape(_WALLS + _MARKS + _FLOORS)}]+")
_ARRAY_ROW = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})](?=\s*(?:[,;\]})\[{(]|$))")


def decode(content: bytes) -> Picture | None:
    """The grid in a text file, or None where it holds none."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in content[:2]:
        encodings = ["utf-16-le" if content[0] else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp437"]  # The block character is 0xDB in the second.
    for encoding in encodings:
        try:
            return parse(content.decode(encoding))
        except UnicodeError:
            continue
    return None


def parse(text: str) -> Picture | None:
    """The grid in a text, or None where it holds none.

    >>> parse("maze = [[1, 0, 1],\\n        [1, 0, 0]]").data.tolist()
    [[1, 0, 1], [1, 0, 0]]
    """
    text = re.sub(r"\r+\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")
    lines = list(enumerate(text.split("\n"), 1))
    if rows := _array_rows(text):
        return _digits(rows) if _is_digits("".join(row for _, row in rows)) else _drawing(rows)
    digits, drawn = _block(lines, _is_digits), _block(lines, _is_drawn)
    if len(digits) >= max(len(drawn), 2):
        return _digits(digits)
    if len(drawn) >= 2:
        return _drawing(drawn)
    return None


def _is_digits(line: str) -> bool:
    return _DIGIT_ROW.fullmatch(line) is not None and any(map(str.isdigit, line))


def _is_drawn(line: str) -> bool:
    return _DRAWN_ROW.fullmatch(line.rstrip()) is not None


def _array_rows(text: str) -> list[Row]:
    """The rows of a Python, JSON, C or Java literal: its innermost brackets, or a list's strings."""
    text = re.sub(r"(?m)//.*|/\*.*?\*/|(?<=[\],\[])\s# [^'\"\n]*$", "", text)
    opening = re.search(r"[\[{(]\s*(?:[\[{(]|['\"])", text)
    if opening is None:
        return []
    rows, line, counted = [], 1, 0
    nested = list(_ARRAY_ROW.finditer(text, opening.start()))
    for match in nested if len(nested) > 1 else re.finditer(r"['\"]([^'\"\n]+)['\"]", text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        quoted = re.findall(r"['\"](.)['\"]", match[1])
        cells = "".join(quoted) if quoted and not _is_digits(match[1]) else match[1]
        if _is_digits(cells) or _is_drawn(cells):
            rows.append((line, cells))
    if not rows and len(nested) == 1 and _is_digits(nested[0][1]):
        return [(1, nested[0][1])]
    return rows


def _block(lines: list[Row], belongs: Callable[[str], bool]) -> list[Row]:
    """The lines of one kind, without the titles and notes above and below them."""
    filled = [(number, line) for number, line in lines if line.strip(" \t,;\"\x1a")]
    runs = [list(run) for ours, run in itertools.groupby(filled, lambda row: belongs(row[1])) if ours]
    main = max(runs, key=len, default=[])
    width = len(main[0][1].strip()) if main else 0
    alike = [run for run in runs if run is main or any(len(line.strip()) == width for _, line in run)]
    if len(alike) > 1 and sum(map(len, alike)) > len(filled) / 2:
        number, line = next(row for row in filled if row[0] > alike[0][-1][0])
        raise FileError(f"line {number} is no row of the grid around it: {line.strip()[:40]!r}")
    if len(main) > 1 and width > 2:  # A neighbour as wide as the rows is a row with a slip, not a title.
        for number, line in filled:
            near = number in (main[0][0] - 1, main[-1][0] + 1) and len(line.strip()) == width
            if near and sum(cell not in main[0][1] + main[-1][1] + main[1][1] for cell in line) <= 1:
                raise FileError(f"line {number} is no row of the grid beside it: {line.strip()[:40]!r}")
    return main


def _digits(lines: list[Row]) -> Picture:
    rows = [(number, re.sub(r"[^0-9SE]", "", line.upper())) for number, line in lines]
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    last_width = len(rows[-1][1])
    sizes = [int(number) for number in re.findall(r"\d{1,9}", lines[0][1][:40])]
    is_size_line = sorted(sizes) == sorted([last_width, len(rows) - 1]) or sizes == [last_width]
    if is_size_line and len(rows) > 1 and (len(rows[0][1]) != last_width or rows[0][1].strip("01")):
        rows, width = rows[1:], last_width
    for number, row in rows:
        if len(row) != width:
            raise FileError(f"the grid is ragged: line {number} has {len(row)} cells, the others have {width}")
        if odd := re.search("[2-9]", row):
            raise FileError(f"line {number} holds a {odd[0]}, but a grid has only 0 and 1, and S and E as ends")
    cells = _characters([row for _, row in rows])
    return from_cells(cells == "1", Typed(True, *_ends(cells)))


def _drawing(lines: list[Row]) -> Picture | None:
    rows = [line.rstrip() for _, line in lines]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    cells = _characters([row[indent:].upper() for row in rows])
    walls = np.isin(cells, list(_WALLS))
    marks = np.isin(cells, list(_MARKS))
    if not walls.any() and not marks.any():
        return None
    spaced = cells.shape[1] > 2 and (cells[:, 1::2] == " ").all()
    doubled = cells.shape[1] % 2 == 0 and (walls[:, ::2] == walls[:, 1::2]).all()
    if spaced:
        cells = cells[:, ::2]
    elif doubled and walls.any() and cells.shape[1] > 4:
        cells = np.where(marks[:, 1::2], cells[:, 1::2], cells[:, ::2])
    return from_cells(~np.isin(cells, list(_WALLS)), Typed(False, *_ends(cells)))


def _characters(rows: list[str]) -> Array:
    width = max(map(len, rows))
    return np.array([row.ljust(width) for row in rows]).view("U1").reshape(len(rows), width)


def _ends(cells: Array) -> list[Point | None]:
    ends: list[Point | None] = []
    for mark in "SE":
        ys, xs = np.nonzero(cells == mark)
        if len(xs) > 1:
            raise FileError(f"the grid marks {mark} {len(xs)} times, in rows {ys[0] + 1} and {ys[1] + 1}")
        ends.append((int(xs[0]), int(ys[0])) if len(xs) else None)
    return ends
