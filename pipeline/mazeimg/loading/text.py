"""Finding a typed grid in a text: rows of 0 and 1, an array literal, or a drawing made of characters."""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Callable

from mazeimg.core.picture import Picture
from mazeimg.loading.rows import Row, as_digits, as_drawn, from_digits, from_drawing, from_rows, stray

_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//.*|#(?![,\]]).*|/\*(?s:.*?)(?:\*/|\Z)""")
_BRACKETED = re.compile(r"(?:(?<![\w\]])\[|[{(])([^\[\]{}()]+)[\]})]")
_QUOTED = re.compile(r"""("[^"\n]+"|'[^'\n]+')""")
_BETWEEN_ROWS = re.compile(r"(?:[\s,;]|new \w+ ?\[\]|list|\.toCharArray\(\))*")


def decode(content: bytes) -> Picture | None:
    """The grid in a text file, or None where it holds none."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in content:  # With no BOM, the zeros are the high bytes of ASCII characters.
        encodings = ["utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"]
    elif 0xDB in content:
        encodings = ["utf-8", "cp437"]  # There it is the block character.
    else:
        encodings = ["utf-8", "latin-1"]
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        return None if "\0" in text else parse(text)
    return None


def parse(text: str) -> Picture | None:
    """The grid in a text, or None where it holds none.

    >>> parse("maze = [[1, 0, 1],\\n        [1, 0, 0]]").data.tolist()
    [[1, 0, 1], [1, 0, 0]]
    """
    text = re.sub(r"\r+\n|\r", "\n", text)
    for odd, plain in {"\ufeff": "", "\u200b": "", "\ufe0f": "", "\x1a": "", "\xa0": " "}.items():
        text = text.replace(odd, plain)
    lines = [
        Row(f"line {number}", piece)
        for number, line in enumerate(text.split("\n"), 1)
        for piece in re.split("\"\"\"|'''", line)
    ]
    filled = [line for line in lines if line.text.strip(' \t\f,;"')]
    digits, drawn = _runs(filled, _digit_row), _runs(filled, _drawn_row)
    literal = _literal_rows(text)
    counts = [max(map(len, runs), default=0) for runs in (digits, drawn)]
    longest = max(digits + drawn, key=len, default=range(0))
    if literal and _marks(literal) >= _marks(filled[longest.start : longest.stop]):
        return from_rows(literal)
    if max(counts) < 2 and not (max(counts) == len(filled) == 1 and len(filled[0].text.strip()) > 2):
        return None
    if counts[0] >= counts[1]:
        block = _block(filled, digits, digits=True)
        if block is None:
            return None
        block = _without_numbering(_without_size_line(block))
        return from_digits([Row(row.place, as_digits(row.text) or "") for row in block])
    block = _block(filled, drawn, digits=False)
    return None if block is None else from_drawing(_tidy_drawing(block, lines))


def _marks(rows: list[Row]) -> int:
    return sum(len("".join(row.text.split())) for row in rows)


def _digit_row(text: str) -> bool:
    return bool(as_digits(text))


def _drawn_row(text: str) -> bool:
    return as_drawn(text.rstrip()) is not None


def _runs(lines: list[Row], belongs: Callable[[str], bool]) -> list[range]:
    """Where lines of one kind follow each other."""
    runs, first = [], 0
    for ours, run in itertools.groupby(lines, lambda line: belongs(line.text)):
        last = first + len(list(run))
        if ours:
            runs.append(range(first, last))
        first = last
    return runs


def _block(lines: list[Row], runs: list[range], digits: bool) -> list[Row] | None:
    """The longest run, without the titles and notes around it. A row with a slip must not pass for one."""
    main = max(runs, key=len)
    rows = lines[main.start : main.stop]
    width = len(rows[len(rows) // 2].text.strip())
    if min(len(rows), width) < 3 and len(lines) > 10 * len(rows):
        return None
    for run in runs:
        alike = any(len(lines[k].text.strip()) == width and lines[k].text.strip("-* ") for k in run)
        if run is not main and alike and width > 2:
            raise stray(lines[min(run.stop, main.stop)], digits)
    alphabet = set("01SE,;" if digits else "SE").union(*(row.text for row in rows[:50])) - {" "}
    columns = len(_fields(rows[0].text))
    for line in lines[max(main.start - 1, 0) : main.start] + lines[main.stop : main.stop + 1]:
        text = line.text.strip()
        cells = sum(field in alphabet or (digits and _digit_row(field)) for field in _fields(text))
        if columns > 2 and 0.6 * max(columns, len(_fields(text))) <= cells and abs(cells - columns) <= 2:
            raise stray(line, digits)
        marks = "".join(text.split())
        familiar = sum(mark in alphabet for mark in marks) >= 0.6 * len(marks)
        if familiar and abs(len(text) - width) <= width / 4 and not re.search(r"[^\W\dXxoO]{3}", text):
            raise stray(line, digits)
    return rows


def _fields(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _without_numbering(rows: list[Row]) -> list[Row]:
    """pandas and spreadsheets number the columns in a first row, and the rows in a first column."""

    def counts(fields: list[str]) -> bool:
        first = int(fields[:1] == ["1"])
        return len(fields) > 2 and all(field == str(number) for number, field in enumerate(fields, first))

    if len(rows) > 1 and counts(_fields(rows[0].text)):
        rows = rows[1:]
    parts = [re.split(r"[\s,;]+", row.text.strip(), maxsplit=1) for row in rows]
    if counts([part[0] for part in parts]) and all(len(part) == 2 for part in parts):
        return [Row(row.place, part[1]) for row, part in zip(rows, parts, strict=True)]
    return rows


def _without_size_line(rows: list[Row]) -> list[Row]:
    """Contests put the numbers of rows and columns above the grid."""
    first, width = as_digits(rows[0].text) or "", len(as_digits(rows[-1].text) or "")
    sizes = sorted(int(number) for number in re.findall(r"\d+", rows[0].text[:40]))
    fits = sizes in (sorted([width, len(rows) - 1]), [len(rows) - 1])
    return rows[1:] if fits and len(rows) > 2 and (len(first) != width or first.strip("01")) else rows


def _tidy_drawing(block: list[Row], lines: list[Row]) -> list[Row]:
    """A drawing without its indent, trailing spaces and ruled lines, but with any row that is all floor."""
    rows = [Row(row.place, (as_drawn(row.text.rstrip()) or "").rstrip()) for row in block]
    body = [row for row in rows if row.text.strip("- ")]
    if body and not any("-" in row.text or "|" in row.text for row in body):
        rows = body
    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows)
    width = max(len(row.text) for row in rows)
    dotted = any("." in row.text or "o" in row.text for row in rows)
    walled = all(len(row.text) == width and row.text[indent] != " " for row in rows)
    if not dotted and not walled:
        kept, span = (
            {row.place: row for row in rows},
            lines[lines.index(block[0]) : lines.index(block[-1]) + 1],
        )
        rows = [kept.get(line.place, line) for line in span if line.place in kept or line.text == " " * width]
    return [Row(row.place, row.text[indent:]) for row in rows]


def _literal_rows(text: str) -> list[Row]:
    """The rows of a Python, JSON, C, Java or MATLAB array: the largest run of inner brackets or strings."""
    if not re.search(r"[\[{(]", text):
        return []
    text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    runs: list[list[Row]] = []
    for pattern in (_BRACKETED, _QUOTED):
        line, after = 1, 0
        for match in pattern.finditer(text):
            if not after or not _BETWEEN_ROWS.fullmatch(text, after, match.start()):
                runs.append([])
            line += text.count("\n", after, match.start())
            runs[-1].append(Row(f"line {line}", match[1]))
            line, after = line + match[0].count("\n"), match.end()
    runs = [_split_matlab(run[0]) if len(run) == 1 else run for run in runs]
    total = len("".join(text.split()))
    grids = [run for run in runs if _is_grid(run, total)]
    if not grids and re.search(r"[\[{]\s*[\[{][^\[\]{}]+[\]}]\s*[\]}]", text):
        grids = [run for run in runs if len(runs) == len(run) == 1 and _is_row(run[0].text)]
    rows = max(grids, key=lambda run: sum(len(row.text) for row in run), default=[])
    if len({row.place for row in rows}) < len(rows):
        return [Row(f"row {number} on {row.place}", row.text) for number, row in enumerate(rows, 1)]
    return rows


def _is_grid(run: list[Row], total: int) -> bool:
    """Any program has pairs of brackets or strings. A grid is much of its text, or is plainly a grid."""
    if len(run) < 2:
        return False
    rows = [as_digits(row.text) or as_drawn(row.text) or "" for row in run]
    plain = sum(len(row) >= 3 and not re.search("[2-9]", row) for row in rows)
    return plain >= max(3, 0.6 * len(run)) or (
        2 * sum(map(bool, rows)) >= len(run) and 5 * _marks(run) >= total
    )


def _split_matlab(row: Row) -> list[Row]:
    return (
        [Row(row.place, part) for part in row.text.split(";") if part.strip()] if ";" in row.text else [row]
    )


def _is_row(text: str) -> bool:
    return len(text.strip("\"' ")) > 0 and (_digit_row(text) or _drawn_row(text))
