"""What the text beside a grid says of it: a legend, the ends in numbers, and words that point at a gap."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from mazeimg.core.doubt import Doubt
from mazeimg.core.picture import Picture, Point
from mazeimg.core.typed import BLANK, Evidence, Mention, Typed
from mazeimg.core.words import role_named
from mazeimg.loading.text.rows import NUMBERS, Block

_SYMBOL = r"""["'`(]?(-?[0-9]{1,4}|[^\s\w]|\w)["'`)]?"""
_MEANS = r"(?: ?(?:=|:|->|—|-) ?| (?:is|are|means|marks|for|represents|denotes|indicates) )"
_WORD = r"\b(?:(?:the|an?|your) )?([^\W\d_]{2,})"
_IS = r"""["']?(?: ?[=:] ?| (?:is|are|at) )(?:marked (?:by |with |as )?)?"""
_LEGEND = re.compile(rf"(?<!\S){_SYMBOL}{_MEANS}{_WORD}")
_LISTED = re.compile(rf"(?m)(?:^|,) {{0,8}}{_SYMBOL} {{1,8}}{_WORD}(?= *(?:,|$))")
_INVERTED = re.compile(rf"{_WORD}{_IS}{_SYMBOL}(?![\w(]|[ ,]+[0-9])")
"""Such as `E = entrance`, `E entrance`, and `entrance: E`."""
_FROM_TO = re.compile(rf"(?i)\bfrom {_SYMBOL} to {_SYMBOL}(?!\w)")
_END = "start|source|src|begin|entrance|entry|end|goal|target|dest|exit|finish"
_AXIS = r"""(x|y|row|r|column|col|c)?[\s"':=]{0,40}"""
_NAMED = re.compile(
    rf"""(?i)(?<![a-z])({_END})[a-z_]{{0,10}}?(?:[\s"':=(\[{{]|\b(?:at|is)\b){{0,40}}{_AXIS}(?<![a-z])([0-9]{{1,6}})"""
    rf"""[\s"',;]{{1,40}}(?:\1_?)?{_AXIS}([0-9]{{1,6}})\b"""
)
"""Such as `start = (1, 4)` or `"goal": {"row": 6, "col": 2}`."""
_ARROW = re.compile(r"(?<!\w)[\^v|↑↓](?!\w)")
_NEAR = 1000
"""A grid in JSON may fill one long line. The other keys are within so many characters of its two ends."""


def near(lines: list[str]) -> str:
    """As much of the lines outside the grids as may be about them."""
    return "\n".join(line[:_NEAR] for line in lines[:_NEAR] + lines[_NEAR:][-_NEAR:])


def described(picture: Picture, block: Block, lines: list[str], prose: str) -> Picture:
    """A grid's picture with what the rest of its text says."""
    if (typed := picture.typed) is None:
        return picture
    rows = block.filled or block.rows
    first, last = rows[0].line, rows[-1].line
    own = [f"{lines[k - 1][:_NEAR]}\n{lines[k - 1][-_NEAR:]}" for k in (first, last) if block.exact]
    named = list(dict.fromkeys(mentioned("\n".join([prose, *own]), typed)))
    places: tuple[Point, ...] = ()
    if len(named) > len({each.role for each in named}):  # Some may be another grid's.
        named, places = [], tuple(each.at for each in named[:2])
    elif not named and (block.sized or not block.exact):
        places = _bare_numbers(lines[: first - 1], lines[last:], typed.symbols.shape)
    pointers = _pointers(lines, typed) if typed.lines and not block.exact else ()
    mentions = tuple({each.role: each for each in (*pointers, *named)}.values())
    typed = replace(typed, evidence=_legend(prose, typed), mentions=mentions, places=places)
    # E and S are also the entrance and the exit, in Spanish and French.
    said = {
        cell: word for cell, word in _LEGEND.findall(prose) if cell in ("E", "S") and not typed.role(cell)
    }
    if len(said.keys() & typed.counts.keys()) < 2:
        return replace(picture, typed=typed)
    problem = f"the text calls E {said['E']!r} and S {said['S']!r}, and S was taken as the start"
    doubt = Doubt("ends", f"{problem}; --start E --end S swaps them")
    return replace(picture, typed=typed, doubts=(*picture.doubts, doubt))


def _legend(prose: str, typed: Typed) -> dict[str, Evidence]:
    """The roles that lines such as `E = entrance` or `from S to #` give to the grid's symbols."""
    said = _LEGEND.findall(prose) + _LISTED.findall(prose) + [two[::-1] for two in _INVERTED.findall(prose)]
    said += [pair for ends in _FROM_TO.findall(prose) for pair in zip(ends, ("start", "end"), strict=True)]
    roles = {(cell, role) for cell, word in said if cell in typed.counts and (role := role_named(word))}
    # An end stands in few cells, and a symbol that is said to be two things is neither.
    roles = {(cell, role) for cell, role in roles if role not in ("start", "end") or typed.counts[cell] <= 4}
    cells = [cell for cell, _ in roles]
    return {cell: Evidence(role=role) for cell, role in roles if cells.count(cell) == 1 and cell != BLANK}


def mentioned(text: str, typed: Typed) -> Iterator[Mention]:
    """The ends that a text names and gives in numbers."""
    for word, key, one, _, other in _NAMED.findall(text):
        at, key = (int(one), int(other)), key.lower()
        if max(at) <= max(typed.symbols.shape):
            role = "start" if re.fullmatch("(?i)s.*|begin|entr.*", word) else "end"
            order = "pair" if not key else "xy" if key in "xy" else "cell"
            yield Mention(role, at[::-1] if key in ("y", "r", "row") else at, order)


def _pointers(lines: list[str], typed: Typed) -> Iterator[Mention]:
    """The words for an end that stand just outside the rows, each with the place that it is level with."""
    (height, width), first, last = typed.symbols.shape, typed.lines[0], typed.lines[-1]
    rows = [lines[k - 1] for k in typed.lines[:_NEAR]]
    left = sorted(len(row) - len(row.lstrip()) for row in rows)[len(rows) // 2]
    right = max(sorted(len(row.rstrip()) for row in rows)[len(rows) // 2] - 1, left + 1)
    for number in range(max(first - 2, 1), min(last + 2, len(lines)) + 1):
        line, is_row = lines[number - 1], first <= number <= last
        words = list(re.finditer(r"[^\W\d_]{2,}", line)) if len(line) < _NEAR else []
        if not is_row and (re.search(r"[^\w\s^|↑↓]|\d", line) or not all(role_named(w[0]) for w in words)):
            continue
        for word in words:
            role, middle = role_named(word[0]), (word.start() + word.end() - 1) / 2
            if role not in ("start", "end") or (is_row and left <= middle <= right):
                continue
            if is_row:
                y = min(range(height), key=lambda y: abs(typed.lines[y] - number))
                yield Mention(role, (-1 if middle < left else width, y), "pointer")
            else:
                near = line, lines[first - 2 if number < first else last]
                arrows = [arrow.start() for part in near for arrow in _ARROW.finditer(part)]
                middle = min(arrows, key=lambda x: abs(x - middle), default=middle)
                x = round((middle - left) / (right - left) * (width - 1))
                yield Mention(role, (x, -1 if number < first else height), "pointer")


def _bare_numbers(above: list[str], below: list[str], size: tuple[int, ...]) -> tuple[Point, ...]:
    """The last four of the numbers next to the grid, without its size and the numbers of its columns."""
    before, after = (
        list(itertools.takewhile(NUMBERS.fullmatch, filter(str.strip, side))) for side in (above[::-1], below)
    )
    rows = [[int(number) for number in re.findall("[0-9]+", line)] for line in (*before[::-1], *after)]
    numbers = [n for row in rows if any(row) and row != list(range(row[0], row[0] + size[1])) for n in row]
    for side in size:
        if side in numbers:
            numbers.remove(side)
    last = numbers[-4:]
    return ((last[0], last[1]), (last[2], last[3])) if len(last) == 4 and 0 < max(last) <= max(size) else ()
