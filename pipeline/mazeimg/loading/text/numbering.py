"""Taking the numbers of rows and columns off a grid, and the marks of a quotation or a comment."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Sequence
from dataclasses import replace

from mazeimg.core.typed import BLANK
from mazeimg.loading.text.rows import SPACE, Block, Row, census, usual

_PREFIX = re.compile(r" *(?:>(?: ?>){0,5}|//+)(?: |$)")
"""A quotation or a comment. A `#` is neither, since it may be the left wall."""
_INDEX = re.compile(r"[ \t]*(?:\[ *([0-9]{1,4}),?\]|(?:0x)?([0-9a-fA-F]{4,16})(?: <[\w+]{1,60}>)?:)")
"""A row's index in brackets, or its address in a dump of memory."""
_LABEL = re.compile(
    r" *([0-9]{1,4}|[A-Za-z])(?:[:)]|\.(?= )| ?\|(?= ?[0-9])|(?=[ \t|#])|(?<=[0-9])(?=[^0-9,;]))"
)
_LEAST_LABELS = 3
"""Any two labels count up, or rise by an even step."""
_NO_CHANCE = 5
"""So many numbers don't count up by chance, even in a grid of costs."""
_FEW_NUMBERS = 0.2
"""Where numbers above 1 fill less of a grid than this, three that count up are no cells either."""


def _counts_up(labels: Sequence[str]) -> bool:
    """
    >>> _counts_up("0123456789012"), _counts_up(["C", "B", "A"]), _counts_up("0110")
    (True, True, False)
    """
    if len(labels) < _LEAST_LABELS:
        return False
    series = (str, lambda k: str(k % 10), lambda k: chr(ord("a") + k % 26))
    return any(
        all((label.lower().lstrip("0") or "0") == name(k) for k, label in enumerate(order, first))
        for order in (labels, labels[::-1])
        for name in series
        for first in (0, 1)
    )


def _is_numbering(labels: Sequence[str], rest: Sequence[Row]) -> bool:
    if not _counts_up(labels):
        return False
    counts = census(rest)
    numbers = sum(count for symbol, count in counts.items() if symbol.isdecimal() and symbol not in "01")
    return numbers < _FEW_NUMBERS * counts.total() or len(labels) >= _NO_CHANCE


def _indexed(filled: list[Row]) -> tuple[list[Row], int] | None:
    """The lines that begin with an index or an address, where those rise by even steps."""
    matches = {row: match for row in filled if (match := _INDEX.match(row.text))}
    places = [int(match[1]) if match[1] else int(match[2], 16) for match in matches.values()]
    steps = {after - before for before, after in itertools.pairwise(places)}
    if len(places) < max(_LEAST_LABELS, len(filled) / 2) or len(steps) > 1 or min(steps) < 1:
        return None
    rows = [Row(row.line, row.text[match.end() :].lstrip("\t")) for row, match in matches.items()]
    return rows, next(iter(matches.values())).end()


def _without_last(lines: list[Row], filled: list[Row]) -> list[Row]:
    """Without numbers that count the rows on their right."""
    parts = [row.text.rstrip(SPACE).rpartition(BLANK) for row in filled]
    rest = [Row(row.line, part[0].rstrip(BLANK)) for row, part in zip(filled, parts, strict=True)]
    if not all(part[2].isdecimal() for part in parts) or not _is_numbering([part[2] for part in parts], rest):
        return lines
    bare = {row.line: row for row in rest}
    return [bare.get(row.line, row) for row in lines]


def without_margins(lines: list[Row]) -> tuple[list[Row], int]:
    """The lines without what stands before each row, and how many columns that took."""
    filled = [row for row in lines if row.text.strip(SPACE)]
    if filled and all(_PREFIX.match(row.text) for row in filled):
        ends = [match.end() for row in filled if (match := _PREFIX.match(row.text))]
        left = usual(ends)
        return [Row(row.line, row.text[left:]) for row in lines], left
    if indexed := _indexed(filled):
        return indexed
    matches = {row.line: match for row in filled if (match := _LABEL.match(row.text))}
    if len(matches) <= len(filled) / 2:
        return _without_last(lines, filled), 0
    labelled = [row for row in filled if row.line in matches]
    for rows in (labelled, labelled[1:], labelled[:-1], labelled[1:-1], labelled[2:]):
        rest = [Row(row.line, row.text[matches[row.line].end() :]) for row in rows]
        bare = [Row(row.line, re.sub("[\t|]", "", row.text)) for row in rest]
        if len(rows) > len(filled) / 2 and _is_numbering([matches[row.line][1] for row in rows], bare):
            left = max(matches[row.line].end() for row in rows)
            aligned = all(not row.text[matches[row.line].end() : left].strip(BLANK) for row in rows)
            cuts = {row.line: left if aligned else matches[row.line].end() for row in rows}
            rest = [
                Row(row.line, row.text[cuts.get(row.line, left) :].removeprefix("\t"))
                for row in lines
                if row.line in cuts or not row.text[:left].strip(BLANK)
            ]
            labels = {row.line: f" {matches[row.line][1]}" for row in rows}
            if all(row.text.rstrip(SPACE).endswith(labels[row.line]) for row in rows):  # On both sides.
                rest = [
                    Row(row.line, row.text.rstrip(SPACE).removesuffix(labels.get(row.line, "")))
                    for row in rest
                ]
            return rest, left
    return lines, 0


def _without_tens(block: Block) -> list[Row]:
    """Columns past the ninth are numbered on two lines, with the tens above the units."""
    tens, units, *_ = (row.text.replace(BLANK, "") for row in (*block.filled[:2], Row(0, "")))
    if len(units) >= len(string.digits) and _counts_up(units) and tens.isdecimal():
        numbers = range(int(units[0]), int(units[0]) + len(units)) if units.isdecimal() else range(0)
        if tens.lstrip("0") == "".join(str(k // 10 % 10) for k in numbers).lstrip("0"):
            return [row for row in block.rows if row.line != block.filled[0].line]
    return block.rows


def without_numbers(block: Block) -> Block:
    """Without a first or last row that counts the columns, and a first column that counts the rows."""
    rows, left = _without_tens(block), block.left
    for edge in (0, -1):
        filled = [row for row in rows if row.length]
        labels = [cell for cell in filled[edge].cells if cell != BLANK]
        rest = [row for row in filled if row is not filled[edge]]
        if len(rest) > 1 and (
            _is_numbering(labels, rest) or (block.between and _is_numbering(labels[1:], rest))
        ):
            rows = [row for row in rows if row is not filled[edge]]
    filled = [row for row in rows if row.length]
    rest = [Row(row.line, row.cells[1:]) for row in rows]
    if (
        block.between
        and any(row.length for row in rest)
        and _is_numbering([row.cells[0] for row in filled], rest)
    ):
        rows, left = rest, left + 1
    return replace(block, rows=rows, left=left)
