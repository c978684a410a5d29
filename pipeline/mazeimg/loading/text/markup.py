"""Blanking what a log, a list, a web page, a comment or a caption puts round the rows."""

from __future__ import annotations

import itertools
import re
from collections import Counter

from mazeimg.core.typed import BLANK
from mazeimg.loading.text.rows import SPACE, Row

FENCE = '"""'
_FENCES = re.compile(
    r"""("{3}|'{3}|`{3}(?:[a-z]{1,20}$)?|(?:(?<=[=(] )|(?<=[=(]))`|`(?=[;)]|\.\w|$)|R"\(|\)";"""
    r"|</?(?:pre|code)\b[^<>]{0,200}>)"
)
"""What opens or closes text of several lines, in Markdown, HTML or code."""
_WRAPPED = re.compile(r"^( *)(?:`([^`]+)`|<(?!pre|code)([a-z]{1,20})>([^<]+)</\3>) *$")
"""A line that is one span of Markdown's code, or one element of XML."""
_NO_CELL = re.compile(r"(?i:<br ?/?>)(?= *$)|\b0b(?=[01]{3,}\b)")
"""HTML's end of a line, and the beginning of a binary number."""
_REMARK = re.compile(r"[ \t](?:// |<-+ ?\w\w)|(?<=[0-9,;])[ \t]{1,80}#(?=[^#]{0,20}[A-Za-z]{2}[^#]{0,200}$)")
_SHAFT = re.compile(r"(?<!\S)[-=]{1,3}(?=>(?!\S)|>[ SE])|(?<=<)[-=]{1,3}(?!\S)")
"""The shaft of an arrow such as `-->`, which is no wall."""
_LEAD = re.compile(
    r"[ \t]*(?:\[ *[0-9]{1,4},?\]|(?:0x)?[0-9a-fA-F]{4,16}(?: <[\w+]{1,60}>)?:)\t?"  # An index or an address.
    r"| *(?:>(?: ?>){0,5}|//+|-)(?= )| +(?:\*(?= |$)|\|(?=\S))"  # A quotation, a comment, a list, a margin.
    r"|(?P<words>.{0,100}\b[A-Za-z]{3,20}(?:[ _]?\[?[0-9]{1,6}\]? ?[:=]|[\]:= ]{0,3}?(?= [^:=])))"  # `Row 3:`
)
_LEAST_ROWS = 3
"""So many lines don't begin alike by chance."""
_TWO_FILL = 0.7
"""What follows some words is a grid where a wall and a floor fill this share of it."""
_CAPTION = r"(?!([A-Za-z])\1\1)(?:[A-Za-z][a-z]{2,20}|[A-Z]{4,20}|[Ii][Nn]\b|OUT|END)"
_BEFORE = re.compile(rf" *{_CAPTION}:?(?: *[-=]*[>→]|(?= ))")
_AFTER = re.compile(rf"(?<= )(?:[-=]*[>→] *|[<←][-=]* *)?{_CAPTION}[\w !]{{0,80}}$")


def bare_lines(text: str) -> list[Row]:
    """The lines without their markup. Each fence is a line of its own, `FENCE`.

    >>> [row.text for row in bare_lines("Row 8: S.#\\nRow 9: #..\\nRow 10: #.E<br>")]
    ['        S.#', '        #..', '        #.E']
    """
    lines = text.replace("\f", "").split("\n")
    # Each search takes as long as all the rest for a large plain grid, so a cheap test goes first.
    if any(mark in text for mark in ("<", "`", "0b")):
        lines = [_NO_CELL.sub("", _WRAPPED.sub(r"\1\2\4", line)) for line in lines]
    lines, has_words = _without_leads(lines), re.search("[A-Za-z]{2}", text)
    if has_words or "//" in text:
        lines = [_REMARK.split(line, 1)[0] for line in _without_captions(lines)]
    if "<" in text or ">" in text:
        lines = [_SHAFT.sub(_blanked, line) for line in lines]
    has_fences = any(mark in text for mark in "<`'\"")
    return [
        Row(number, FENCE if k % 2 else piece)
        for number, line in enumerate(lines, 1)
        for k, piece in enumerate(_FENCES.split(line) if has_fences else [line])
        if piece or not line
    ]


def _blanked(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def _without_leads(lines: list[str]) -> list[str]:
    """Blank what begins several lines alike but for its numbers, unless it is made of the grid's symbols."""
    leads = [_LEAD.match(line) for line in lines]
    kinds = [re.sub(" *[0-9][0-9a-fx]*", "0", lead[0]) if lead else "" for lead in leads]
    for kind, alike in itertools.groupby(range(len(lines)), kinds.__getitem__):
        found = {k: lead for k in alike if (lead := leads[k])}
        if len(found) < _LEAST_ROWS:
            continue
        first, after = min(found), max(found) + 1
        rows = [lines[k][lead.end() :] for k, lead in found.items()]
        beside = [line for k in (first - 1, after) for line in lines[k : k + 1] if len(kind.strip()) == 1]
        is_cells = set(kind.strip()) <= set(
            "".join(rows + [x for x in beside if len(x) == len(lines[first])])
        )
        counts = Counter(re.sub("[ ,]", "", "".join(rows)))
        is_prose = (
            found[first]["words"] and sum(n for _, n in counts.most_common(2)) <= _TWO_FILL * counts.total()
        )
        if not is_cells and not is_prose:
            lines[first:after] = [BLANK * max(lead.end() for lead in found.values()) + row for row in rows]
    return lines


def _without_captions(lines: list[str]) -> list[str]:
    """Blank the words that stand out to the left or the right of a drawing's rows."""
    bare, worded = list(lines), [re.search(_CAPTION, line[:200] + line[-200:]) for line in lines]
    for k, line in itertools.compress(enumerate(lines), worded):
        near = range(max(k - 3, 0), min(k + 4, len(lines)))
        if (
            len(drawn := [lines[n].rstrip(SPACE) for n in near if lines[n].strip(SPACE) and not worded[n]])
            < 2
        ):
            continue
        left, right = min(len(row) - len(row.lstrip()) for row in drawn), max(map(len, drawn))
        if (word := _BEFORE.match(line)) and word.end() < left < len(line.rstrip(SPACE)):
            bare[k] = line = _blanked(word) + line[word.end() :]
        word = _AFTER.search(line, right)
        if (
            word
            and line[:right].strip(" ^v↑↓")
            and not re.search(r"[A-Za-z][a-z]|\s[=:-]\s*$|:\s*$", line[: word.start()])
        ):
            bare[k] = line[: word.start()].rstrip(SPACE).ljust(right)
    return bare
