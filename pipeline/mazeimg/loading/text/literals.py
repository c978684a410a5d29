"""Finding a grid in source code: an array of arrays, or a run of strings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from mazeimg.core.typed import BLANK
from mazeimg.loading.text import values
from mazeimg.loading.text.rows import Block, Row, census, usual

_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_COMMENT = re.compile(rf"({_STRING})|//.*|#(?![,\]]).*|/\*(?s:.*?)(?:\*/|\Z)")
_STRINGS = re.compile(rf"(?:{_STRING})(?=( ?:)?)")
"""The group is the colon after a key."""
_WIDTH, _HEIGHT = (
    re.compile(rf"(?i)(?<![a-z])(?:{names})[\"']?[ :=]{{1,4}}([0-9]{{1,6}})\b")
    for names in ("width|cols|columns|w", "height|rows|h")
)
"""A size that is given by name."""
_BRACKETED = re.compile(r"(?:(?<![\w\]])\[|[{(])([^\[\]{}()]+)[\]})]")
_FIELD = re.compile(rf"{_STRING}|[^\s,]+")
_BETWEEN = re.compile(
    r"(?:[\s,;+\\]|\b[bruLf]\b|new [\w<>]+ ?\[\]|\.\w+\((?:''|\"\")?\)|\w+!?(?=[\[({]|$)|[\[\](){}])*+"
)
"""What stands between two rows of one literal."""
_LONGEST_BETWEEN = 120
_RIVAL = 0.9
"""A program has many small tables. Only one with this share of the largest one's cells is another grid."""
_SMALL = 5
"""A literal under three rows or columns counts only where it is one part in so many of the text."""
_MOST_SIZES = 8
"""So many of a text's widths and heights are tried. A game's map repeats them for each layer."""


def better_than(text: str, blocks: list[Block]) -> list[Block]:
    """The grids in a text's literals, unless its plain lines hold a larger one elsewhere."""
    if not re.search(r"""[\[{("']""", text):
        return blocks
    code = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    marks = len("".join(code.split()))
    found = [block for block in _arrays(code, _sizes(text)) if _is_grid(block, marks)]
    found += [block for block in _strings(code) if _is_grid(block, marks) and not _is_words_of(block, found)]
    if not found:
        return blocks
    largest = max(found, key=_size)
    first, last = largest.rows[0].line, largest.rows[-1].line
    for block in blocks:
        shared = sum(first <= row.line <= last for row in block.filled)
        labels = _size(largest) == len(largest.rows) and bool(block.left)  # Such as `[3]` before each row.
        if (labels or 2 * shared < len(block.filled)) and block.area > _size(largest):
            return blocks
    rivals = [
        block
        for block in found
        if block.between == largest.between and _size(block) >= _RIVAL * _size(largest)
    ]
    return sorted(rivals, key=lambda block: -_size(block))


def _size(block: Block) -> int:
    return sum(len(row.cells) for row in block.rows)


def _is_words_of(strings: Block, arrays: list[Block]) -> bool:
    """Whether the strings are an array's cells, such as `"WALL"`, and no rows."""
    return len(strings.rows) in map(_size, arrays) and all(row.text.isalpha() for row in strings.rows)


def _sizes(text: str) -> dict[int, int]:
    """For each number of cells that a width and a height in the text make, that width."""
    widths, heights = (list(map(int, pattern.findall(text)[:_MOST_SIZES])) for pattern in (_WIDTH, _HEIGHT))
    return {width * height: width for width in widths for height in heights if min(width, height) > 1}


def _runs(code: str, matches: Iterator[re.Match[str]]) -> Iterator[list[Row]]:
    """Matches that follow each other with only punctuation between them, or each with the same words."""
    run: list[Row] = []
    line, after, before = 1, 0, ""
    for match in matches:
        gap = code[after : match.start()]
        words = re.sub(r"[\s0-9]", "", gap)
        inner = match[0][1:-1]
        short = len(words) < _LONGEST_BETWEEN
        closes = len(re.findall(r"[\]}]", words)) - len(re.findall(r"\[\]", words)) > (match[0][0] in "\"'")
        # A call after a whole array, such as `imagesc(maze)`, is not its next row.
        calls = match[0][0] == "(" and code[after - 1 : after] in ("]", "}")
        listed = short and not closes and not calls and _BETWEEN.fullmatch(gap)
        repeated = short and run and gap.count("\n") == 1 and len(inner) == len(run[-1].cells) > 2
        if run and not listed and not (repeated and (len(run) == 1 or words == before)):
            yield run
            run = []
        line += gap.count("\n")
        run.append(Row(line, inner))
        line, after, before = line + inner.count("\n"), match.end(), words
    if run:
        yield run


def _arrays(code: str, sizes: dict[int, int]) -> Iterator[Block]:
    for run in _runs(code, _BRACKETED.finditer(code)):
        if len(run) == 1:
            nested = re.search(
                r"^[^\[{]*[\[{]\s*[\[{][^\[\]{}]+[\]}]\s*[\]}][^\[{]*$", code[: _LONGEST_BETWEEN * 100]
            )
            run = _folded(_flat(run[0]), sizes)
            if len(run) == 1 and not nested:
                continue
        fields = [Row(row.line, _FIELD.findall(row.text)) for row in run]
        if usual(len(row.cells) for row in fields) > 1 or all(
            re.fullmatch(r"\s*\w\s*", row.text) for row in run
        ):
            yield Block(
                [Row(row.line, list(map(values.symbol, row.cells))) for row in fields], BLANK, exact=True
            )


def _flat(row: Row) -> list[Row]:
    """The rows within one pair of brackets: they end at a semicolon, as in MATLAB, or with the line."""
    rows = [
        Row(line, part)
        for line, text in enumerate(row.text.split("\n"), row.line)
        for part in text.split(";")
    ]
    return [row for row in rows if row.text.strip(" \t,")]


def _folded(rows: list[Row], sizes: dict[int, int]) -> list[Row]:
    """A flat list in rows of the width that the text gives, unless its lines have that size already."""
    cells = [(row.line, field) for row in rows for field in _FIELD.findall(row.text)] if sizes else []
    width = sizes.get(len(cells))
    if width is None or len(rows) in (width, len(cells) // width):
        return rows
    parts = (cells[k : k + width] for k in range(0, len(cells), width))
    return [Row(part[0][0], ",".join(field for _, field in part)) for part in parts]


def _strings(code: str) -> Iterator[Block]:
    for run in _runs(code, (match for match in _STRINGS.finditer(code) if not match[1])):
        rows = [
            Row(row.line, part.replace("\\\\", "\\"))
            for row in run
            for part in re.split(r"(?:\\r)?\\n", re.sub(r"(?:\\r)?\\n$", "", row.text))
        ]
        if any("\\u" in row.text for row in rows):  # JSON spells the other characters so.
            rows = [
                Row(row.line, re.sub(r"\\u([0-9a-cA-CefEF][0-9a-fA-F]{3})", _character, row.text))
                for row in rows
            ]
        rows = list(itertools.dropwhile(lambda row: not row.cells, rows))
        if len(rows) > 1 and usual(len(row.cells) for row in rows) > 1:
            yield values.cut(rows, values.separator_of(rows), exact=True)


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def _is_grid(block: Block, marks: int) -> bool:
    """Any program has pairs of brackets or strings. A grid is even, or is much of the text."""
    counts, lengths = census(block.rows), [len(row.cells) for row in block.rows]
    width = usual(lengths)
    if not counts:
        return width > 1 and _SMALL * _size(block) >= marks
    cells = sum(count for symbol, count in counts.items() if values.is_known(symbol) or count > 2)
    if cells < 0.8 * counts.total():
        return False
    even = 2 * lengths.count(width) > len(lengths)
    letters = not block.between and len(counts) > counts.total() / 2 and all(map(str.isalnum, counts))
    if min(len(lengths), width) >= 3 and even and not letters:
        return True
    repeats = len(counts) <= max(4, counts.total() / 3)
    return (repeats or (even and bool(block.between))) and _SMALL * (1 + bool(block.between)) * _size(
        block
    ) >= marks
