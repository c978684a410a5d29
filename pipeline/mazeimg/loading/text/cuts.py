"""Cutting lines into cells. Each separator is tried, and the cut that gives most of a maze wins."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mazeimg.core.typed import BLANK, BOX, ENDS, STARTS, look
from mazeimg.loading.text.rows import LEAST_SIDE, SPACE, Block, Row, body, census, materials, sample

SEPARATORS = ";\t,|│"
_BARS, _BRACKETS, _CHARACTERS = ("|", "│"), "]", ""
_PRIORS = dict.fromkeys((_BRACKETS, *SEPARATORS), 1.0) | {BLANK: 0.9, _CHARACTERS: 0.65}
"""The best score of each cut. Spaces may be the floor, and any text at all can be cut into characters."""
_CLOSE = 0.95
"""A second cut with this share of the best one's score is a doubt."""
_WHOLE_TABLE = 0.9
"""Bars also draw walls. They part cells only where this share of the text is in even rows."""
_ONE_MATERIAL = 0.5
"""The factor for a cut at spaces that leaves walls and no floor."""

_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,12}(?:[.,][0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?(?<![eE])[fFL]?"
)
_INTEGER = re.compile(
    r"(?i)(-?)(?:0x([0-9a-f]{1,16})|([0-9][0-9a-f]{0,16})h|0b([01]{1,64})|([0-9]{1,20}))[ul]{0,3}"
)
_QUOTED = re.compile(r"""(?:np\.\w+\(|[bu])?(["'])(.*)\1\)?""")
_MEMBER = re.compile(r"[A-Z][a-z]\w{1,20}(?:\.|::)([A-Z]\w{2,20})")
"""A member of an enumeration, such as `Tile.WALL`."""
_NAME = re.compile(r"[^\W\d_][\w.:]{,23}")
_RULE = re.compile(r"(?=.*(?:--|==|:-|-:|─|═))[ \t]*[|+]?(?: ?[-=:─-╿]++ ?(?:[|+]|$))++[ \t]*")
"""A table's line between rows, which has no gap as a maze's wall has."""
_MOST_DIGITS = 5
"""A longer number of only two different digits is a row of cells."""
_TAB_SIZES = (1, 4, 8, 2)
"""A tab as one cell, and then the usual settings of editors."""
_ROW_ENDS = ("/", "\\n", "; ", ";", "|", ", ", ",", " ")
"""What parts the rows of a grid on one line. Commas and spaces are last, since they may part its cells."""
_SEEN, _LEAST_ROWS = 20_000, 5
"""So many characters, and at least so many lines, tell how a text is cut."""
_JOINER = "\u200d"


def best_cut(lines: Sequence[Row], exact: bool = False) -> Block:
    """The lines as rows of symbols.

    >>> [list(row.cells) for row in best_cut([Row(1, "0, 1"), Row(2, "0, 0")]).rows]
    [['0', '1'], ['0', '0']]
    """
    some = sample(body(lines))
    if len(some) > 3 and len(set(filter(str.isalpha, some[0].text)) - census(some[1:]).keys()) > 1:
        some = some[1:]  # A header says nothing of the rows.
    some = some[: _LEAST_ROWS + _SEEN // max((len(row.text) for row in some), default=1)]
    text = "".join(row.text.removeprefix("\t") for row in some)  # One tab at the start may be an indent.
    tried = {way: _cut(some, way) for way in _PRIORS if way in text}
    scores = {way: _score(block, way) for way, block in tried.items()}
    best, *others = sorted(scores, key=lambda way: -scores[way])
    block = _cut(lines, best)._replace(exact=exact)
    for way in others[:1]:
        if scores[way] >= _CLOSE * scores[best] > 0 and census(tried[way].rows) != census(tried[best].rows):
            cut, other = (f"at each {mark!r}" if mark else "into characters" for mark in (best, way))
            return block.doubting(f"the lines were cut {cut}, but might be cut {other}; use one separator")
    return block


def _score(block: Block, way: str) -> float:
    """How much of a maze a cut gives, up to 1: even rows, of values that can be cells, of two materials."""
    rows, counts = block.filled, census(block.rows)
    if not way or not counts:
        return _PRIORS[way] * (not way)
    sizes = [{row.length, len(row.cells)} - {1} for row in rows]
    beside = [set().union(*sizes[max(k - 1, 0) : k], *sizes[k + 1 : k + 2]) for k in range(len(rows))]
    fitting = [row for row, own, near in zip(rows, sizes, beside, strict=True) if own & (near or own)]
    even = sum(len(row.text) for row in fitting) / sum(len(row.text) for row in rows)
    if way in _BARS and (even < _WHOLE_TABLE or counts.keys() & BOX or len(rows) < 2):
        return 0
    if way in ",;\t":  # A ragged row must not turn the separators into cells.
        even = sum(len(row.text) for row in rows if len(row.cells) > 1) / sum(len(row.text) for row in rows)
    odd = sum(n for word, n in counts.items() if not _is_cell(word, n))
    score = _PRIORS[way] * (1 - odd / sum(row.length - row.indent for row in sample(block.rows)))
    if way == BLANK:
        # A drawing falls into pieces of one wall, such as `#` and `###`. Values differ.
        drawn = {word[0]: LEAST_SIDE for word, n in counts.items() if len(set(word)) == 1 and n > 1}
        values = [word for word in counts if len(set(word)) > 1 and _is_cell(word, counts[word])]
        if len(materials(drawn)) + len(values) < 2 and (even < 1 or any(look(word) > 0 for word in drawn)):
            return score * even * _ONE_MATERIAL
    return score * even


def _is_cell(word: str, count: int) -> bool:
    """Whether a value may be a cell. A word that the grid repeats is one, such as `Wand`."""
    if word.isdecimal():
        return len(word) <= _MOST_DIGITS or len(set(word)) > 2
    return is_known(word) or (count > 2 and len(set(word)) > 2 and _NAME.fullmatch(word) is not None)


def _cut(lines: Sequence[Row], way: str) -> Block:
    if way == _CHARACTERS:
        # An editor may have turned a drawing's spaces into tabs. The right size makes its rows alike again.
        tab = min(
            _TAB_SIZES, key=lambda n: len({len(row.text.rstrip().expandtabs(n)) for row in sample(lines)})
        )
        return Block([row._replace(cells=characters(row.text.expandtabs(tab))) for row in lines])
    rows: list[Row] = []
    for row, text in ((row._replace(left=min(row.left, 1)), row.text) for row in lines):
        if way in _BARS and _RULE.fullmatch(text):
            if not text.strip(" \t|:-") and rows and not any(above.length for above in rows):
                rows.pop()  # Markdown's header may be empty.
        elif not text.strip(SPACE) and way not in text.strip(BLANK):
            rows.append(row._replace(cells=""))
        else:
            rows.append(row._replace(cells=single_values(text, way) or list(map(symbol, _fields(text, way)))))
    return Block(rows, way if way in ",;\t" else BLANK)


def single_values(line: str, separator: str = ",") -> str:
    """A line's values where each is one character, or else nothing. It is far quicker than splitting."""
    step = 3 if line[1:3] == separator + BLANK else 2
    is_even = line.isascii() and len(line) % step == 1 and not line[1::step].strip(separator)
    if is_even and separator not in line[::step] and (step == 2 or not line[2::step].strip(BLANK)):
        return line[::step]
    return ""


def _fields(line: str, way: str) -> list[str]:
    if way == _BRACKETS:
        return re.findall(r"\[([^\[\]]{0,3})\]", line) or [line]
    if way == BLANK:
        fields = re.split(r"[,;]?[ \t]+", line.strip(" \t,;|"))
        are_groups = re.fullmatch(r"[01SE \t]*", line) and re.search(r"\b0[01]", line) and len(fields) > 1
        return list("".join(fields)) if are_groups else fields
    if way in _BARS:
        line = line.strip(SPACE).removeprefix(way).removesuffix(way)
    return (line.rstrip("; \t") if way == "," else line).split(way)


def rows_in(line: str) -> list[str]:
    """The rows of a grid that stands on one line, with the same mark after each. Else just that line.

    >>> rows_in("S.#/#../#.E"), rows_in("0.0 1.0 0.0")
    (['S.#', '#..', '#.E'], ['0.0 1.0 0.0'])
    """
    for mark in _ROW_ENDS:
        rows = line.strip().removesuffix(mark.strip()).split(mark)
        if min(len(rows), len(rows[0])) > 2 and len(set(map(len, rows))) == 1 < len(set(rows)):
            are_values = all(is_known(symbol(row)) for row in rows) and "".join(rows).strip("01")
            are_words = all(map(str.isalpha, rows)) and len(set("".join(rows))) > len(rows[0])
            return [line] if are_values or are_words else rows
    return [line]


@lru_cache(maxsize=4096)
def symbol(field: str) -> str:
    """The symbol that a separated value stands for.

    >>> [symbol(field) for field in ("1.000e+00", " '#' ", "FALSE", "", "2,50", "wall")]
    ['1', '#', '0', ' ', '2.5', 'wall']
    """
    text = field.strip(" \t\n")
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2].strip(BLANK)
    if member := _MEMBER.fullmatch(text):
        text = member[1]
    if len(text) == 1 and text.isdecimal():  # Wide digits too.
        return str(int(text))
    if not text.isdecimal() and (number := integer(text)) is not None:
        return str(number)
    if len(text) > 1 and _NUMBER.fullmatch(text):
        return f"{float(text.rstrip('fFL').replace(',', '.')) + 0:.12g}"
    return {"true": "1", "false": "0", "": BLANK}.get(text.lower(), text)


def integer(word: str) -> int | None:
    """The value of a number as C, Python or an assembler spells it."""
    if (match := _INTEGER.fullmatch(word)) is None:
        return None
    sign, prefixed, suffixed, binary, decimal = match.groups()
    return int(sign + (prefixed or suffixed or binary or decimal), 10 if decimal else 2 if binary else 16)


def is_known(word: str) -> bool:
    """Whether a value is a cell by itself: a character, a number, or a word such as `wall` or `start`."""
    if len(word.removeprefix("0")) < 2 or _NUMBER.fullmatch(word):  # Such as `0b` in hex.
        return True
    return bool(look(word)) or word.lower() in STARTS + ENDS or len(characters(word)) == 1


def characters(text: str) -> Sequence[str]:
    """The characters as they are seen: an accent, a skin tone or a joined emoji is no cell of its own."""
    if text.isascii() or not (attached := "".join(filter(_is_attached, sorted(set(text))))):
        return text
    return re.findall(f".(?:{_JOINER}.|[{attached}]){{,9}}", text)


def _is_attached(char: str) -> bool:
    return char == _JOINER or unicodedata.category(char) in ("Mn", "Me") or "🏻" <= char <= "🏿"
