"""Finding grids in source code: an array of arrays, a flat array, or a run of strings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from mazeimg.core.typed import BLANK
from mazeimg.loading.text.cuts import best_cut, is_known, rows_in, single_values, symbol
from mazeimg.loading.text.rows import LONG, Block, Row, census, usual

STRING = r"""(?<!\\)(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
BRACKETED = re.compile(r"(?:(?<![\w\]])\[|[{(])([^\[\]{}()]+)[\]})]")
FIELD = re.compile(rf"{STRING}|[^\s,]+")
_COMMENT = re.compile(rf"({STRING})|//.*|#(?![,\]]).*|/\*(?s:.*?)(?:\*/|\Z)")
_STRINGS = re.compile(rf"(?:{STRING})(?=( ?:)?)")
"""The group is the colon after a key."""
_WIDTH, _HEIGHT = (
    re.compile(rf"(?i)(?<![a-z])(?:{names})[\"']?[ :=]{{1,4}}([0-9]{{1,6}})\b")
    for names in ("width|cols|columns|w", "height|rows|h")
)
_BETWEEN = re.compile(
    r"(?:[\s,;+\\]|\b[bruLf]\b|new [\w<>]+ ?\[\]|\.\w+\((?:''|\"\")?\)|\w+!?(?=[\[({]|$)|[\[\](){}]){0,400}+"
)
"""What stands between two rows of one literal."""
_ESCAPE = re.compile(r"\\(?:u([0-9a-cA-CefEF][0-9a-fA-F]{3})|x([0-9a-fA-F]{2})|([\\\"']))")
_SMALL = 5
"""A literal under three rows or columns counts only where it is one part in so many of the text."""
_CELL_LIKE = 0.8


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)


def find(text: str) -> list[Block]:
    """The grids in a text's literals, in their order."""
    if not re.search(r"""[\[{("']""", text):
        return []
    code = without_comments(text)
    marks = len("".join(code.split()))
    found = [block for block in _arrays(code, stated_size(text)) if _is_grid(block, marks)]
    areas = [block.area for block in found]
    for block in strings(code):
        are_cells = len(block.rows) in areas and all(
            row.text.isalpha() for row in block.rows
        )  # Such as "WALL".
        found += [block] if _is_grid(block, marks) and not are_cells else []
    return sorted(found, key=lambda block: block.rows[0].line)


def stated_size(text: str) -> tuple[int, int] | None:
    """The width and the height that a text gives by name."""
    width, height = _WIDTH.search(text), _HEIGHT.search(text)
    return (int(width[1]), int(height[1])) if width and height else None


def runs(code: str, matches: Iterator[re.Match[str]]) -> Iterator[list[Row]]:
    """The insides of matches that follow each other with only punctuation between, or the same words."""
    run: list[Row] = []
    line, after, before = 1, 0, ""
    for match in matches:
        gap, inner = code[after : match.start()], match[0][1:-1]
        words = re.sub(r"[\s0-9]", "", gap)
        closes = len(re.findall(r"(?<!\[)\]|\}", words)) > (match[0][0] in "\"'")
        is_call = match[0][0] == "(" and code[after - 1 : after] in ("]", "}")  # Such as `imagesc(maze)`.
        is_paragraph = len(run) > 2 and not words and gap.count("\n") > 1
        listed = not (closes or is_call or is_paragraph) and _BETWEEN.fullmatch(gap)
        repeated = run and gap.count("\n") == 1 and len(inner) == len(run[-1].cells) > 2 and not closes
        if run and not listed and not (repeated and (len(run) == 1 or words == before)):
            yield run
            run = []
        line += gap.count("\n")
        run.append(Row(line, inner))
        line, after, before = line + inner.count("\n"), match.end(), words
    if run:
        yield run


def _arrays(code: str, size: tuple[int, int] | None) -> Iterator[Block]:
    for run in runs(code, BRACKETED.finditer(code)):
        texts = run
        if len(run) == 1:  # Its rows end with the line, or at a semicolon as in MATLAB.
            lines = enumerate(run[0].text.split("\n"), run[0].line)
            texts = [
                Row(line, part) for line, text in lines for part in text.split(";") if part.strip(" \t,")
            ]
        rows = [
            Row(row.line, single_values(row.text) or list(map(symbol, FIELD.findall(row.text))))
            for row in texts
        ]
        if len(run) == 1 and rows:
            rows = _unwrapped(rows, size)
        if usual(len(row.cells) for row in rows) > 1 and ":" not in re.sub(STRING, "", run[0].text):
            yield Block(rows, BLANK, exact=True)


def _unwrapped(rows: list[Row], size: tuple[int, int] | None) -> list[Row]:
    """A flat list in rows of a width that the text gives, or in one row where its lines were only wrapped."""
    cells = [cell for row in rows for cell in row.cells]
    width, height = size or (0, 0)
    if width * height == len(cells) > 0 and len(rows) not in (width, height):
        return [Row(rows[0].line, cells[k : k + width]) for k in range(0, len(cells), width)]
    is_wrapped = len(rows[-1].cells) < len(rows[0].cells) - 1 and len(cells) >= LONG
    return [Row(rows[0].line, cells)] if is_wrapped or len(rows[0].cells) == 1 else rows


def strings(code: str, shortest: int = LONG) -> Iterator[Block]:
    """Each run of strings, with a row for each string or line in one. A lone one must be long."""
    for run in runs(code, (match for match in _STRINGS.finditer(code) if not match[1])):
        rows = [
            Row(row.line, _ESCAPE.sub(lambda match: match[3] or chr(int(match[1] or match[2], 16)), part))
            for row in run
            for part in re.split(r"(?:\\r)?\\n", re.sub(r"(?:\\r)?\\n$", "", row.text))
        ]
        rows = list(itertools.dropwhile(lambda row: not row.cells, rows))
        if len(rows) == 1:
            rows = [Row(rows[0].line, part) for part in rows_in(rows[0].text)]
        if usual(len(row.cells) for row in rows) > (1 if len(rows) > 1 else shortest - 1):
            yield best_cut(rows, exact=True)


def _is_grid(block: Block, marks: int) -> bool:
    """Whether a literal is even, or is much of a text of so many characters. Any program has small ones."""
    counts, lengths = census(block.rows), [len(row.cells) for row in block.rows]
    width = usual(lengths)
    if sum(n for cell, n in counts.items() if is_known(cell) or n > 2) < _CELL_LIKE * counts.total():
        return False
    even = 2 * lengths.count(width) > len(lengths)
    letters = not block.between and len(counts) > counts.total() / 2 and all(map(str.isalnum, counts))
    repeats = len(counts) <= max(4, counts.total() / 3)
    if len(lengths) == 1 and width >= LONG:
        return sum(n for _, n in counts.most_common(2)) > counts.total() / 2
    if min(len(lengths), width) >= 3 and even and not letters:
        return True
    is_most = _SMALL * (1 + bool(block.between)) * block.area >= marks and width > 3 - len(lengths)
    return is_most and (repeats or (even and bool(block.between)))
