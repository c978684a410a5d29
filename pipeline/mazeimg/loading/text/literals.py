"""Finding grids in source code: nested or flat arrays, runs of strings, and listings of memory."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from mazeimg.core.errors import FileError
from mazeimg.core.typed import BLANK
from mazeimg.loading.text import likeness
from mazeimg.loading.text.cuts import best_cut, integer, rows_in, single_values, symbol
from mazeimg.loading.text.rows import LONG, Block, Row, usual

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
_HEX_DUMP = re.compile(r"(?i)[0-9a-f]{6,16}:? {1,2}((?:[0-9a-f]{2}(?: {0,2}(?=[0-9a-f]{2}))?){1,16})(?=  |$)")
"""A line of `xxd` or `hexdump -C`, without the characters on its right."""
_ASSEMBLY = re.compile(r"(?:^|\s)d[bwdq] +((?:'[^']*'|[^;])*)")
_DUP = re.compile(r"([0-9][0-9A-Fa-f]{0,4}h?) dup\( *([^()]{1,20})\)")
_MOST_REPEATS = 10**6
_SPELLING = 5
"""About so many characters of code spell each cell of a small literal."""


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)


def find(text: str) -> list[Block]:
    """The grids in a text's literals, in their order."""
    code = without_comments(text) if re.search(r"""[\[{("']""", text) else ""
    marks = len("".join((code or text).split())) or 1

    def is_grid(block: Block) -> bool:
        return likeness.is_grid(block, min(_SPELLING * block.area / marks, 1))

    listing = [row._replace(cells=list(map(symbol, row.cells))) for row in listed(text)]
    if listing and is_grid(block := _unwrapped(listing, None)):
        return [block]
    found = list(filter(is_grid, _arrays(code, stated_size(text) if code else None)))
    # A run of strings may be the cells of one of those arrays.
    areas = {block.area for block in found if not block.rows[0].text[-1:].isdecimal()}
    found += [block for block in strings(code) if len(block.rows) not in areas and is_grid(block)]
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
        last = run[-1].text if run else ""
        is_alike = len(inner) == len(last) > 2 or inner.count(",") == last.count(",") > 1
        repeated = is_alike and gap.count("\n") == 1 and not closes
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
        if ":" in re.sub(STRING, "", run[0].text):  # A dictionary.
            continue
        is_flat = len(run) == 1
        if is_flat:  # Its rows end with the line, or at a semicolon as in MATLAB.
            lines = enumerate(run[0].text.split("\n"), run[0].line)
            run = [Row(line, part) for line, text in lines for part in text.split(";") if part.strip(" \t,")]
        rows = [Row(r.line, single_values(r.text) or list(map(symbol, FIELD.findall(r.text)))) for r in run]
        if rows:
            yield _unwrapped(rows, size) if is_flat else Block(rows, BLANK, exact=True)


def _unwrapped(rows: list[Row], size: tuple[int, int] | None) -> Block:
    """A flat list in rows of a width that the text gives, or in one row where its lines were only wrapped."""
    cells, (width, height) = [cell for row in rows for cell in row.cells], size or (0, 0)
    is_sized = width * height == len(cells) > 0 and len(rows) not in (width, height)
    is_wrapped = len(rows[0].cells) == 1 or (len(cells) >= LONG and len(rows[-1].cells) != len(rows[0].cells))
    if is_sized or is_wrapped:
        width = width if is_sized else max(len(cells), 1)
        cut = [Row(rows[0].line, cells[k : k + width]) for k in range(0, len(cells), width)]
        rows = [*cut, Row(rows[-1].line, "")]  # The empty row tells where the list ends.
    return Block(rows, BLANK, exact=True, flat=not is_sized)


def listed(text: str) -> list[Row]:
    """The values on each line of a hex dump, or of an assembler's `db` and `dd`. Empty for other text."""
    lines = enumerate(text.split("\n"), 1)
    if re.match(r"(?i)\s*[0-9a-f]{6,16}(?::|(?:(?<=\w{8})| ) [0-9a-f]{2} )", text):
        dumped = {number: _HEX_DUMP.match(line.strip()) for number, line in lines}
        return [Row(k, list(map(str, bytes.fromhex(match[1])))) for k, match in dumped.items() if match]
    rows, repeats = [], 0
    for number, line in lines if re.search(r"\bd[bwdq] +['0-9]", text) else ():
        if values := _ASSEMBLY.search(line):
            repeats += sum(integer(count) or 0 for count, _ in _DUP.findall(values[1]))
            if repeats > _MOST_REPEATS:
                raise FileError(f"its `dup`s make more than {_MOST_REPEATS:,} values")
            whole = _DUP.sub(lambda dup: f"{dup[2]}," * (integer(dup[1]) or 0), values[1])
            cells = (field[1:-1] if field[0] == "'" else [field] for field in FIELD.findall(whole))
            rows.append(Row(number, [*itertools.chain(*cells)]))
    return rows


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
