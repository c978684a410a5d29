"""Taking the labels of rows and columns off a grid, unless they may be costs that happen to count up."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence

from mazeimg.core.typed import BLANK
from mazeimg.loading.text.rows import LEAST_SIDE, SEEN, Block, Row, body, sample

_AFTER = r"[:),;\t]|\.(?= )| ?\|(?= ?[0-9])|(?=[ |#])|(?<=[0-9])(?=[^0-9.])"
_FIRST = re.compile(rf'(?:\| )? *"?r?([0-9]{{1,4}}|[A-Za-z])"?(?:{_AFTER})')
_LAST = re.compile(r" +(\w{1,4}) *$")
_SUSPECT, _NO_CHANCE = 5, 10
"""So many costs seldom count up by chance, and so many hardly ever."""


def without_labels(lines: list[Row]) -> Block:
    """The lines, not yet cut, without the labels above, below and beside each grid among them."""
    filled = set(body(lines))
    parts = [list(rows) for _, rows in itertools.groupby(lines, filled.__contains__)]
    are_tall = all(len(rows) >= LEAST_SIDE for rows in parts if rows[0] in filled)
    bare = [_unlabelled(rows, filled) for rows in (parts if are_tall else [lines])]
    return Block([row for each in bare for row in each.rows], doubts=sum((each.doubts for each in bare), ()))


def _unlabelled(lines: list[Row], filled: set[Row]) -> Block:
    heads, above = _heads([row for row in lines if row in filled])
    rows = [row for row in lines if row in filled and row not in heads]
    first = _series(rows, _FIRST.match)
    last = _series(rows, lambda text: _LAST.search(text, max(len(text) - SEEN, 0)))
    after = [match.string[match.end() :][:2] for match in first.values()]
    # One blank after every label would pass for a column of floor.
    gap = all(each[:1] in BLANK and "|" not in each for each in after) and any(map(str.strip, after))
    left = max((match.end() + gap for match in first.values()), default=0)
    lengths = [(len(match.string), len(match.string) - match.end()) for match in first.values()]
    is_padded = len({whole for whole, _ in lengths}) <= len({rest for _, rest in lengths})

    def bare(row: Row) -> Row:
        start = first[row.line].end() + gap if row.line in first else 0
        start = left if is_padded and not row.text[start:left].strip(BLANK) else start
        end = last[row.line].start() if row.line in last else None
        return Row(row.line, row.text[start:end], row.left + left)

    rest = "\n".join(bare(row).text[: 2 * SEEN] for row in sample(rows) if row.line in first or not first)
    # A corner that begins both series may be a cost too. Labels leave it empty, or name it.
    corner = _FIRST.match(heads[0].text) if heads else None
    are_both = heads and first and not (corner and _counts_up([corner[1], *_labels(first)]))
    marks = {mark for match in first.values() for mark in match.string[match.end(1) : match.end() + 1]}
    is_apart = first and {mark for mark in marks if not mark.isalnum()} - set(rest)
    series = {f"line {head.line}": above for head in heads[-1:]} | {"the last column": _labels(last)}
    series |= {"the first column": [] if is_apart else _labels(first)}
    name = max(series, key=lambda name: len(series[name]))
    labels, are_costs = [] if are_both else series[name], _are_costs(rest)
    if labels and not _is_believed(labels, rest):
        doubt = f"{name} counts up, and was read as cells; if it holds labels, remove it"
        return Block(lines).doubting(doubt, len(labels) >= _SUSPECT or not are_costs)
    doubt = f"{name} counts up, and was left out; if it holds costs, give --width"
    return Block([bare(row) for row in lines if row not in heads]).doubting(doubt, labels and are_costs)


def _series(rows: list[Row], find: Callable[[str], re.Match[str] | None]) -> dict[int, re.Match[str]]:
    """The label of each line, if they count up. In a drawing of lines, only every other row may have one."""
    found = {row.line: match for row in rows if (match := find(row.text))}
    return found if 2 * len(found) + 1 >= len(rows) and _counts_up(_labels(found)) else {}


def _labels(matches: dict[int, re.Match[str]]) -> list[str]:
    return [match[1] for match in matches.values()]


def _heads(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The lines that count the columns, and their labels. The tens may stand on a line above the units."""
    heads, labels = list[Row](), list[str]()
    for k in sorted({0, 1, len(rows) - 1}) if len(rows) > 2 else ():
        words = re.findall(r"\w+", rows[k].text) if re.fullmatch(r'[\w \t,;|"\\/]*', rows[k].text) else []
        words = list(words[0]) if len(words) == 1 else words
        if k == 0 and words and not words[0].isdecimal() and not _counts_up(words):
            words = words[1:]  # The corner's name.
        if _counts_up(words) and (k != 1 or (len(words) > _NO_CHANCE and rows[0].text.strip().isdecimal())):
            heads, labels = heads + rows[k - (k == 1) : k + 1], words
    return heads, labels


def _counts_up(labels: Sequence[str]) -> bool:
    """
    >>> _counts_up("0123456789012"), _counts_up(["C", "B", "A"]), _counts_up("0110")
    (True, True, False)
    """
    return len(labels) >= LEAST_SIDE and any(
        all((label.lower().lstrip("0") or "0") == name(k) for k, label in enumerate(order, first))
        for order in (labels, labels[::-1])
        for name in (str, lambda k: str(k % 10), lambda k: chr(ord("a") + k % 26))
        for first in (0, 1)
    )


def _are_costs(cells: str) -> bool:
    """Whether some cells are numbers other than 0 and 1, or have no 0 for a wall or a floor."""
    marks = re.sub(r"[\s,;|]|\.0+\b", "", cells)
    return len(re.findall("[2-9]", marks)) > 2 or bool(re.fullmatch("[-1-9]+", marks))  # Two may be markers.


def _is_believed(labels: list[str], rest: str) -> bool:
    """Whether cells like the rest would hardly count up so."""
    if not labels[0].isdecimal():
        return sum(label in rest for label in labels) <= 2
    if _are_costs(rest):
        return len(labels) >= _NO_CHANCE
    return "3" in labels or not re.search("[01]", rest)
