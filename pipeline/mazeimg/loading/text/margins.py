"""Taking off what a log, a list, a web page, a comment or a caption puts round the rows."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from mazeimg.core.typed import BLANK, FLOOR, WALL, look
from mazeimg.loading.text.rows import LEAST_SIDE, SEEN, SPACE, Row, materials, sample

FENCE = '"""'
_FENCES = re.compile(
    r"""("{3}|'{3}|`{3}(?:[a-z]{1,20}$)?|(?:(?<=[=(] )|(?<=[=(]))`|`(?=[;)]|\.\w|$)|R"\(|\)";)"""
)
"""What opens or closes text of several lines, in Markdown or code."""
_NEXT_CELL = re.compile("</t[dh]> *<t[dh][^<>\n]*>")
_TAG = re.compile(r"</?[A-Za-z]\w*(?: [^<>\n]*)?/?>|\[,[0-9]+\]")
"""A tag of HTML or XML, or the number that R prints above a column."""
_LATEX_ROW_END = re.compile(r"(?m) ?\\\\ *$")
_REMARK = re.compile(r"[ \t](?:// |<-+ ?\w\w)|(?<=[0-9,;])[ \t]{1,80}#(?=[^#]{0,20}[A-Za-z]{2}[^#]{0,200}$)")
_SHAFT = re.compile(r"(?<!\S)[-=]{1,3}(?=>(?!\S)|>[ SE])|(?<=<)[-=]{1,3}(?!\S)")
"""The shaft of an arrow such as `-->`, which is no wall."""
_TOKEN = re.compile(
    r" *(?:0x[0-9a-fA-F]+|[0-9a-fA-F]{4,16}(?=:)|-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9]+)?)|^ *.|."
)
"""A number or an address, or else a character."""
_CAPTION = r"(?!([A-Za-z])\1\1)(?:[A-Za-z][a-z]{2,20}|[A-Z]{4,20}|[Ii][Nn]\b|OUT|END)"
_BEFORE = re.compile(rf" *{_CAPTION}:?(?: *[-=]*[>→]|(?= ))")
_AFTER = re.compile(rf"(?<= )(?:[-=]*[>→] *|[<←][-=]* *)?{_CAPTION}[\w !]{{0,80}}$")


def bare_lines(text: str) -> list[Row]:
    """The lines without their markup. Each fence is a line of its own, `FENCE`.

    >>> [row.text for row in bare_lines("Row 8: S.#\\nRow 9: #..\\nRow 10: #.E<br>")]
    ['S.#', '#..', '#.E']
    """
    # Each search takes as long as all the rest for a large plain grid, so a cheap test goes first.
    if any(mark in text for mark in ("</", "<br", "[,1]")):
        text = _TAG.sub("", _NEXT_CELL.sub("\t", text))
    if " & " in text and _LATEX_ROW_END.search(text):
        text = _LATEX_ROW_END.sub("", text).replace(" & ", "\t")
    whole = text.replace("\f", "").split("\n")
    lines = _without_margins(whole, 1)
    lefts = [len(line) - len(bare) for line, bare in zip(whole, lines, strict=True)]
    if "//" in text or re.search("[A-Za-z]{2}", text):
        lines = [_REMARK.split(line, 1)[0] for line in _without_captions(lines)]
    if "<" in text or ">" in text:
        lines = [_SHAFT.sub(lambda shaft: BLANK * len(shaft[0]), line) for line in lines]
    has_fences = any(mark in text for mark in "`'\"")
    return [
        Row(number, FENCE if k % 2 else piece, left)
        for number, (line, left) in enumerate(zip(_without_margins(lines, -1), lefts, strict=True), 1)
        for k, piece in enumerate(_FENCES.split(line) if has_fences else [line])
        if piece or not line
    ]


def _without_margins(lines: list[str], side: int) -> list[str]:
    """The lines without what several in a row begin with (`side` 1) or end with (-1)."""
    bare, after = list(lines), 0
    for edge, alike in itertools.groupby(lines, lambda line: _edge(line.strip()[::side])):
        stretch = list(alike)
        first, after = after, after + len(stretch)
        if not edge or len(stretch) < LEAST_SIDE or not any(_margins(sample(stretch), side)):
            continue
        rows = [line[::side][n:][::side] for line, n in zip(stretch, _margins(stretch, side), strict=True)]
        own = set("".join(sample(stretch)))
        beside = lines[max(first - 1, 0) : first] + lines[after : after + 1]
        if not any(
            len(x) == len(stretch[0]) and x.strip() and len(set(x) - own) < LEAST_SIDE for x in beside
        ):
            bare[first:after] = rows  # Or else they are some of the rows, which begin alike by chance.
    return bare


def _edge(line: str) -> str:
    """What lines with one margin begin with: the same character, or the same one after a number."""
    rest = line.lstrip("0123456789")
    return "0" * (rest != line) + rest[:1]


def _kind(token: str) -> str:
    return "0" if len(token := token.strip(BLANK)) > 1 or token.isdecimal() else token or BLANK


def _margins(lines: Sequence[str], side: int) -> list[int]:
    """How wide each line's margin is: what all share but for numbers, up to a mark that the rest lacks."""
    tokens = [_TOKEN.findall(line[::side][:SEEN][::side])[::side] for line in lines]
    shared = list(itertools.takewhile(lambda at: len(set(map(_kind, at))) == 1, zip(*tokens, strict=False)))
    kinds = "".join(_kind(column[0]) for column in shared)
    rest = Counter("".join(token for each in tokens for token in each[len(shared) :]))
    while shared:
        mark, common = kinds[len(shared) - 1], {c for c, n in rest.items() if LEAST_SIDE * n >= len(lines)}
        is_value = re.search(r"(?:[0 \t]|0 ?[,;]|\|.*\|)$", kinds[: len(shared)])  # Or its separator.
        is_wall = look(mark) == WALL and len(materials(rest)) < 2 and not re.match(r"0 ?\|", kinds)
        is_material = is_wall or look(mark) == FLOOR
        is_material |= not mark.isascii() or (mark.isalpha() and kinds[len(shared) :][:1] not in (BLANK, "0"))
        is_inner = mark in common and (mark not in "`'\"" or rest[mark] > len(lines))  # A quote only closes.
        if not (is_value or is_material or is_inner):
            break
        rest.update("".join(shared.pop()))
    shared *= rest.total() >= LEAST_SIDE * len(lines)  # Else the lines are just alike.
    widths = [len("".join(each[: len(shared)])) for each in tokens]
    has_gap = all(line[::side][n : n + 1] in SPACE for line, n in zip(lines, widths, strict=True))
    return [n + (has_gap and side > 0 < n) for n in widths]


def _without_captions(lines: list[str]) -> list[str]:
    """The lines with blanks for the words that stand out to the left or the right of a drawing's rows."""
    bare, worded = list(lines), [re.search(_CAPTION, line[:SEEN] + line[-SEEN:]) for line in lines]
    for k, line in itertools.compress(enumerate(lines), worded):
        near = range(max(k - LEAST_SIDE, 0), min(k + LEAST_SIDE + 1, len(lines)))
        drawn = [lines[n].rstrip(SPACE) for n in near if lines[n].strip(SPACE) and not worded[n]]
        if len(drawn) < 2:
            continue
        left, right = min(len(row) - len(row.lstrip()) for row in drawn), max(map(len, drawn))
        if (word := _BEFORE.match(line)) and word.end() < left < len(line.rstrip(SPACE)):
            bare[k] = line = BLANK * word.end() + line[word.end() :]
        row = line[: word.start()] if (word := _AFTER.search(line, right)) else ""
        if row[:right].strip(" ^v↑↓") and not re.search(r"[A-Za-z][a-z]|(?:\s[=-]|:)\s*$", row):
            bare[k] = row.rstrip(SPACE).ljust(right)
    return bare
