"""Blanking what a log, a list, a web page or a comment puts round each row."""

from __future__ import annotations

import itertools
import re
from collections import Counter

from mazeimg.core.typed import BLANK

_WRAPPED = re.compile(r"^( *)(?:`([^`]+)`|<(?!pre|code)([a-z]{1,20})>([^<]+)</\3>) *$")
"""A line that is one span of Markdown's code, or one element of XML."""
_NO_CELL = re.compile(r"(?i:<br ?/?>)(?= *$)|\b0b(?=[01]{3,}\b)")
"""HTML's end of a line, and the beginning of a binary number."""
_WORDS = re.compile(r".{0,100}\b[A-Za-z]{3,20}(?:[ _]?\[?[0-9]{1,6}\]? ?[:=]|[\]:= ]{0,3}?(?= [^:=]))")
"""All up to a line's last word, with its number: `Row 3:`, or a log's time and level."""
_BULLET = re.compile(r" *-(?= )| +(?:\*(?= )|\|(?=\S))")
"""What begins an item of a list, a line of a comment in C, or one of Kotlin's or Scala's strings."""
_LEAST_ROWS = 3
"""So many lines don't begin alike by chance."""
_TWO_FILL = 0.7
"""What follows a lead is a grid where a wall and a floor fill this share of it. Words have more letters."""


def removed(lines: list[str]) -> list[str]:
    """
    >>> removed(["Row 8: S.#", "Row 9: #..", "Row 10: #.E<br>"])
    ['        S.#', '        #..', '        #.E']
    """
    lines = list(map(_bare, lines))
    leads = [match[0] if (match := _WORDS.match(line) or _BULLET.match(line)) else "" for line in lines]
    for kind, alike in itertools.groupby(range(len(lines)), lambda k: re.sub(" *[0-9]+", "0", leads[k])):
        if not kind or len(run := list(alike)) < _LEAST_ROWS:
            continue
        part = slice(run[0], run[-1] + 1)
        rows = [lines[k][len(leads[k]) :] for k in run]
        beside = [*lines[max(part.start - 1, 0) : part.start], *lines[part.stop : part.stop + 1]]
        same_length = [line for line in beside if len(line) == len(lines[part.start])]
        is_cells = set(kind.strip()) <= set("".join([*rows, *same_length]))
        if _is_grid(rows) and not is_cells:
            indent = BLANK * max(map(len, leads[part]))
            lines[part] = [indent + row for row in rows]
    return lines


def _bare(line: str) -> str:
    if match := _WRAPPED.match(line):
        line = match.expand(r"\1\2\4")
    return _NO_CELL.sub("", line) if "<" in line or "0b" in line else line


def _is_grid(rows: list[str]) -> bool:
    counts = Counter("".join(rows).replace(BLANK, "").replace(",", ""))
    return sum(count for _, count in counts.most_common(2)) > _TWO_FILL * counts.total()
