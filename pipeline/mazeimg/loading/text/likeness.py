"""Telling a maze from prose, code or a log: line by line, and for a block as a whole."""

from __future__ import annotations

import itertools
import re
from collections import Counter

from mazeimg.core.typed import BLANK, ENDS, STARTS, look
from mazeimg.core.words import role_named
from mazeimg.loading.text.cuts import SEPARATORS, is_known, symbol
from mazeimg.loading.text.margins import FENCE
from mazeimg.loading.text.rows import LEAST_SIDE, LONG, SEEN, SPACE, Block, Row, census, usual

_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[A-Z]{4,}|[^\W\x00-\x7f]{3,}")
_SENTENCE = re.compile(r"\b([^\W\d_]{2,}):? (?!\1\b)[^\W\d_]{2}")
_LEGEND = re.compile(r" {0,80}\S{0,3} ?(?:=|:|-|is|means) (?![a-z]{0,9}([a-z])\1\1)[A-Z]?[a-z]{3}")
_SETTING = re.compile(r" *[A-Za-z][a-z]{2,20} ?[:=] (?:\(|[a-z] ?= ?)[0-9]")
"""Such as `start = (1, 4)`, which is no row even if it is as long as one."""
RULERS, _POINTERS = frozenset("-=~_"), frozenset(" \t^v|↑↓")
_MOSTLY, _MOST, _SCRAP = 0.8, 0.5, 0.1
"""Three shares, of a block's cells or of a text's lines."""
_CAPTION = 8
"""A caption has at most so many words and arrows."""
_WALLS = 0.25
"""Walls fill at least this share of a maze whose corridors hold a text."""
_LEAST_LETTERS = 6
"""So many different letters are writing."""


def is_prose(above: str, text: str, below: str) -> bool:
    """Whether a line is words or belongs to some. Words are cells in a line of its neighbours' shape."""
    if text == FENCE or _LEGEND.match(text) or _SETTING.match(text) or _is_caption(text):
        return True
    if _POINTERS.issuperset(text) and (_is_caption(above) or _is_caption(below)):
        return True
    if RULERS.issuperset(text) and len(text) == len(above):  # An underline.
        return is_wordy(above)
    if not is_wordy(text):
        return False
    alike = sum(bool(_shapes(text) & _shapes(other)) for other in (above, below) if set(other) - RULERS)
    if _SENTENCE.search(text[:SEEN]):
        alike -= 1 + 2 * (above == below and text[1:2] == BLANK)  # In a box of its own it is a banner.
    return alike < 1


def is_wordy(text: str) -> bool:
    words = _WORD.findall(text[:SEEN])
    return any(len(set(word)) > 2 + word.isupper() and not is_known(symbol(word)) for word in words)


def _is_caption(text: str) -> bool:
    """Whether a line has only words for the ends, and arrows."""
    words = [
        word.rstrip(":!") for word in text[:SEEN].split(maxsplit=_CAPTION) if not _POINTERS.issuperset(word)
    ]
    return 0 < len(words) < 3 and all(w.isalpha() and role_named(w) in ("start", "end") for w in words)


def _shapes(text: str) -> set[tuple[str, int]]:
    """What the rows of one grid have in common, whatever their symbols."""
    shapes = {(separator, count) for separator in SEPARATORS if (count := text.count(separator)) > 1}
    return shapes | {("", len(text)), ("", len(text.rstrip(SPACE)))}


def is_grid(block: Block, share: float) -> bool:
    """Whether some rows are a grid. The smaller they or their `share` of the text, the more it takes."""
    rows, counts = block.filled, census(block.rows)
    if not counts or block.sized:
        return bool(counts)
    lengths, height = [len(row.cells) for row in rows], sum(bool(row.cells) for row in block.rows)
    indent = 0 if block.between else min(row.indent for row in rows)
    width = usual(lengths) if block.exact else max(lengths) - indent
    even = max(each.count(usual(each)) for each in (lengths, [row.length for row in rows]))
    is_even = even >= _MOSTLY * len(rows)
    explained, walls = _explained(counts), sum(n for cell, n in counts.items() if look(cell) > 0)
    has_walls = walls >= _WALLS * counts.total()
    if len(rows) == 1:  # A long one may have lost its rows.
        is_long = width >= LONG and explained >= _MOSTLY and len(set(rows[0].cells[rows[0].indent :])) > 1
        return is_long or (share == explained == 1 and width >= LEAST_SIDE)
    if min(height, width) < LEAST_SIDE:
        has_ends = all(any(map(str.isalpha, counts.keys() & set(role))) for role in (STARTS, ENDS))
        return (width > 1 or has_ends) and ((share >= _MOST and explained == 1) or (share == 1 and is_even))
    if share < _SCRAP:
        return explained >= _MOSTLY and (is_even or has_walls) and len({row.text for row in rows}) > 1
    is_coded = share >= _MOST and all(row.text.strip().isalnum() for row in rows)  # Heights, or hex digits.
    return explained >= _MOSTLY or (is_even and (has_walls or is_coded or (share == 1 and explained > _MOST)))


def _explained(counts: Counter[str]) -> float:
    """The share of the cells that a drawing has, or else a grid of numbers: materials, walls and markers."""
    marks = [s for s in STARTS + ENDS if 0 < counts[s] <= 2][:2] + [s for s in counts if role_named(s)]
    both = {s for s in counts if look(s) > 0}.union(marks)
    drawn = {s for s, n in counts.most_common(3) if n > 2 and BLANK not in s}.union(filter(look, counts))
    numbers = {s for s in counts if s[-1].isdecimal() or s[0] == "0"}
    return max(sum(counts[s] for s in both | kind) for kind in (drawn, numbers)) / counts.total()


def is_trail(rows: list[Row], lines: int) -> bool:
    """Whether letters draw a thin line through blanks, in a text of so many lines."""
    texts = [row.text[:SEEN] for row in rows[:SEEN]]
    letters = Counter(filter(str.isalpha, "".join(texts)))
    if len(rows) < max(LEAST_SIDE, _SCRAP * lines) or len(letters) < _LEAST_LETTERS:
        return False
    ink = [{x for x, char in enumerate(text) if char != BLANK} for text in texts]
    links = [upper & lower for upper, lower in itertools.pairwise(ink)]
    is_thin = all(each and not any(x - 1 in each for x in each) for each in links)
    is_joined = sum(map(len, links)) >= sum(x - 1 not in row for row in ink for x in row) - 1
    return is_thin and is_joined and letters.total() - max(letters.values()) > sum(map(len, ink)) / 2
