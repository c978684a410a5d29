"""Cutting lines into cells: at a separator, or into characters."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from mazeimg.core.typed import BLANK, BOX, ENDS, STARTS, look
from mazeimg.loading.text.rows import Block, Row, sample, usual

SEPARATORS = ";\t,|│"
"""In the order of trying. The comma is late, since it may be a decimal one."""
_SPACES, _BRACKETS = " ", "]["

_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,12}(?:[.,][0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?(?<![eE])[fFL]?"
)
_GAP = re.compile(r"[ \t,;|]+")
_BRACKETED = re.compile(r" *(?:\[[^\[\]]{1,3}\] *){2,}")
_QUOTED = re.compile(r"""(?:np\.\w+\(|[bu])?(["'])(.*)\1\)?""")
_MEMBER = re.compile(r"[A-Z][a-z]\w{1,20}(?:\.|::)([A-Z]\w{2,20})")
"""A member of an enumeration, such as `Tile.WALL`."""
_RULE = re.compile(r"[-=:+| \t─-╿]*")
_MOST = 0.6
"""A separator stands in at least this share of the lines. The others may be titles."""
_CELL_LIKE = 0.8
_REPEATS = 3
"""A word that occurs so often in the rows is a symbol, such as `WALL`."""
_LONGEST_WORD = 24
_MOST_DIGITS = 5
"""A longer number is a row of digits, unless its line has several and it has more than two digits in it."""
_VARIED = 6
"""So many different digits are more than a wall, a floor and a line with the size."""
_TAB_SIZES = (1, 4, 8, 2)
"""A tab as one cell, and then the usual settings of editors. The first of several that fit is taken."""
_ROW_ENDS = ("/", "; ", ";", "|", ", ", ",", " ")
"""What parts the rows of a grid on one line. Commas and spaces are last, since they may part its cells."""
_LEAST_SIDE = 3
"""Fewer or shorter pieces of one line are values, not rows."""
_STROKE = 3
"""A digit so many times in a row, with no other beside it in the grid, draws a wall."""
_JOINER = "\u200d"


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
    if re.fullmatch("0[xX][0-9a-fA-F]{1,8}", text):
        return str(int(text, 16))
    if len(text) > 1 and _NUMBER.fullmatch(text):
        return f"{float(text.rstrip('fFL').replace(',', '.')) + 0:.12g}"
    return {"true": "1", "false": "0", "": BLANK}.get(text.lower(), text)


def is_known(word: str) -> bool:
    """Whether a value is a cell by itself: a character, a number, or a word such as `wall` or `start`."""
    if len(word) == 1 or _NUMBER.fullmatch(word):
        return True
    return bool(look(word)) or word.lower() in STARTS + ENDS or len(characters(word)) == 1


def characters(text: str) -> Sequence[str]:
    """The characters as they are seen: an accent, a skin tone or a joined emoji is no cell of its own."""
    if text.isascii() or not any(map(_is_attached, set(text))):
        return text
    seen: list[str] = []
    for char in text:
        if seen and (_is_attached(char) or seen[-1].endswith(_JOINER)):
            seen[-1] = (seen[-1] + char)[:_LONGEST_WORD]
        else:
            seen.append(char)
    return seen


def _is_attached(char: str) -> bool:
    return char == _JOINER or unicodedata.category(char) in ("Mn", "Me") or "🏻" <= char <= "🏿"


def separator_of(rows: Sequence[Row]) -> str:
    """What parts the cells of these lines. Empty where each character is a cell."""
    lines = [row.text for row in sample([row for row in rows if row.text.strip(" \t")])]
    if sum(bool(_BRACKETED.fullmatch(line)) for line in lines) > _MOST * len(lines):
        return _BRACKETS
    for separator in SEPARATORS:
        if _parts(lines, separator):
            return separator
    return _SPACES if _is_spaced(lines) else ""


def _parts(lines: list[str], separator: str) -> bool:
    ruled = separator in "|│"
    lines = [line for line in lines if not (ruled and _is_rule(line))]
    split = [_fields(line, separator) for line in lines if separator in line]
    if not split or len(split) < _MOST * len(lines) or usual(map(len, split)) < 2:
        return False
    body = split[len(split) > 2 and not any(is_known(symbol(field)) for field in split[0]) :]  # No header.
    counts = Counter(symbol(field) for fields in body for field in fields)
    alike = sum(len(fields) == usual(map(len, split)) for fields in split) / len(split)
    if ruled:  # Bars also draw walls, and then they are not in every place.
        drawn = counts.keys() & BOX or any(line.lstrip()[:1] in "+_" for line in lines)
        return alike == 1 and len(counts) > 1 and not drawn and _are_cells(counts, len(body))
    if separator != "\t" and BLANK in counts and alike < _MOST and look(max(counts, key=look)) <= 0:
        return False
    del counts[BLANK]
    return _are_cells(counts, len(body))


def _are_cells(counts: Counter[str], lines: int) -> bool:
    several = counts.total() > (_LEAST_SIDE - 1) * lines

    def is_cell(word: str) -> bool:
        is_name = re.fullmatch(r"[A-Za-z][\w.:]*", word) and len(set(word)) > 2 and not word.isupper()
        repeats = counts[word] >= _REPEATS and len(word) <= _LONGEST_WORD
        if word.isdecimal():
            return len(word) <= _MOST_DIGITS or (several and len(set(word)) > 2 and is_known(word))
        return is_known(word) or (repeats and bool(is_name or (word.isalpha() and len(set(word)) > 2)))

    return (
        bool(counts) and sum(n for word, n in counts.items() if is_cell(word)) >= _CELL_LIKE * counts.total()
    )


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces part the cells, rather than being the floor."""
    split = [_fields(line, _SPACES) for line in lines]
    width = usual(map(len, split))
    counts = Counter(symbol(field) for fields in split for field in fields)
    if width < 2 or not _are_cells(counts, len(split)):
        return False
    if _is_one_digit(lines):
        return False
    alike = sum(len(fields) == width for fields in split) >= _MOST * len(split)
    lines_with = Counter(word for fields in split for word in set(map(symbol, fields)))
    if all(_NUMBER.fullmatch(word) for word, count in counts.items() if count > 1):
        even = all(len(fields) == width for fields in split) and len(set("".join(counts))) > 1
        varied = alike and sum(map(str.isdecimal, set("".join(counts)))) >= _VARIED
        if even or varied or lines_with["0"] >= min(2, len(split)):
            return True
    return (
        alike
        and len({word[0] if len(set(word)) == 1 else word for word, n in lines_with.items() if n > 1}) > 1
    )


def _is_one_digit(lines: list[str]) -> bool:
    """Whether one digit draws walls round blanks."""
    common = [char for char, count in Counter("".join(lines)).items() if count >= _REPEATS and char != BLANK]
    return len(common) == 1 and common[0].isdecimal() and any(_STROKE * common[0] in line for line in lines)


def _is_rule(line: str) -> bool:
    """A table's line between rows, which has no gap as a maze's wall has."""
    strokes = re.findall(r"[^|+:\t]+", line.strip())
    whole = all(part.strip() and BLANK not in part.strip() for part in strokes)
    return whole and bool(_RULE.fullmatch(line) and re.search("--|==|:-|-:|─|═", line))


def _fields(line: str, separator: str) -> list[str]:
    if separator == _BRACKETS:
        return re.findall(r"\[([^\[\]]*)\]", line) or line.split()
    if separator == _SPACES:
        fields = _GAP.split(line.strip(" \t,;|"))
        grouped = any(len(field) > 1 and field[0] == "0" and not field.strip("01") for field in fields)
        return (
            list("".join(fields))
            if grouped and len(fields) > 1 and not "".join(fields).strip("01SE")
            else fields
        )
    if separator in "|│":
        line = line.strip(BLANK).removeprefix(separator).removesuffix(separator)
    return (line.rstrip("; \t") if separator == "," else line).split(separator)


def _tab_size(lines: Sequence[Row]) -> int:
    """An editor may have turned a drawing's spaces into tabs. The right size makes its rows alike again."""
    texts = [row.text.rstrip() for row in lines]
    if not any("\t" in text for text in texts):
        return 1
    return min(_TAB_SIZES, key=lambda size: len({len(text.expandtabs(size)) for text in texts}))


def rows_in(line: str) -> list[str]:
    """The rows of a grid that stands on one line, with the same mark after each. Else just that line.

    >>> rows_in("S.#/#../#.E"), rows_in("0.0 1.0 0.0")
    (['S.#', '#..', '#.E'], ['0.0 1.0 0.0'])
    """
    for mark in _ROW_ENDS:
        rows = line.strip().removesuffix(mark.strip()).split(mark)
        if min(len(rows), len(rows[0])) >= _LEAST_SIDE and len(set(map(len, rows))) == 1 < len(set(rows)):
            are_values = all(is_known(symbol(row)) for row in rows) and "".join(rows).strip("01")
            return [line] if are_values or _is_words(rows) else rows
    return [line]


def _is_words(rows: list[str]) -> bool:
    return all(map(str.isalpha, rows)) and len(set("".join(rows))) > len(rows[0])


def cut(lines: Sequence[Row], separator: str, exact: bool = False) -> Block:
    """Each line as a row of symbols. A table's rules are left out."""
    if not separator:
        tab = _tab_size(lines)
        return Block([Row(row.line, characters(row.text.expandtabs(tab))) for row in lines], exact=exact)
    rows: list[Row] = []
    for row in lines:
        text = row.text
        if separator in "|│" and _is_rule(text):
            is_markdown = not text.strip(" \t|:-")
            if is_markdown and rows and not any(above.length for above in rows):  # Its header may be empty.
                rows.pop()
        elif not text.strip(" \t") and separator not in text:
            rows.append(Row(row.line, ""))
        elif (
            text.isascii()
            and not text[1::2].strip(separator)
            and separator not in text[::2]
            and len(text) % 2
        ):
            rows.append(Row(row.line, text[::2]))
        else:
            rows.append(Row(row.line, list(map(symbol, _fields(text, separator)))))
    return Block(rows, separator if separator in ",;\t" else BLANK, exact)
