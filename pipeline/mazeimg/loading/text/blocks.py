"""Finding the lines that are a grid's rows, among titles, sizes, numbering and notes."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.typed import BLANK, BOX, ENDS, STARTS, look, plain
from mazeimg.loading.text import markup, numbering, values
from mazeimg.loading.text.rows import SPACE, Block, Row, census, sample, usual

_FENCE = re.compile(
    r"""("{3}|'{3}|`{3}|(?:(?<=[=(] )|(?<=[=(]))`|`(?=[;)]|\.\w|$)|R"\(|\)";"""
    r"|</?(?:pre|code)\b[^<>]{0,200}>)"
)
"""What opens or closes text of several lines, in Markdown, HTML or code."""
_REMARK = re.compile(r"[ \t](?:// |<-+ ?\w\w)|(?<=[0-9,;])[ \t]{1,80}#(?=[^#]{0,20}[A-Za-z]{2}[^#]{0,200}$)")
_SHAFT = re.compile(r"(?<!\S)[-=]{1,3}(?=>(?!\S)|>[ SE])|(?<=<)[-=]{1,3}(?!\S)")
"""The shaft of an arrow such as `-->`, which is no wall."""
_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[A-Z]{4,}")
_SENTENCE = re.compile(r"\b([A-Za-z]{2,}):? (?!\1\b)[A-Za-z]{2}")
_NUMBERS = re.compile(r"[ \t(]*[0-9]{1,6}(?:[ \t,;x*()]+[0-9]{1,6}){0,5}[ \t,;)]*")
_LEGEND = re.compile(r" {0,80}\S{0,3} ?(?:=|:|-|is|means) [A-Z]?[a-z]{3}")
_LABEL = re.compile(r" *([A-Za-z])(?!\1\b)[A-Za-z]+:?(?= )")
"""A word such as `Start`, which may stand in the margin left of a drawing."""
_RULERS = "-=~_*"
_POINTERS = (*STARTS, *ENDS, *"v<>|↓↑→←")
"""What stands outside a drawing to show an opening."""
_MOST_POINTERS = 2
"""An arrow and a letter, or one of them for each end."""
_ARROW = 4
"""How far an arrow such as ` -->` reaches beyond a drawing."""

_BULK = 0.9
"""The symbols that fill this share of a grid are its own. A line with few of them is no row."""
_SHORT = 0.6
"""A line of numbers with less than this share of the rows' length gives a size or a place."""
_RIVAL = 1 / 3
"""A block with this share of the largest one's cells is another grid. A smaller one is a legend."""
_FEW_SYMBOLS, _FEW_SHARE = 5, 0.8
"""Ragged lines are a grid only where so few symbols fill so much of them."""
_LEAST_HELD = 5
"""A title seldom has so many of a grid's symbols in a row by chance."""


def find(text: str) -> list[Block]:
    """The grids among the lines of a text, in their order."""
    lines = [
        Row(number, '"""' if k % 2 else _SHAFT.sub(_blanked, _REMARK.split(piece, 1)[0]))
        for number, line in enumerate(markup.removed(text.replace("\f", "").split("\n")), 1)
        for k, piece in enumerate(_FENCE.split(line))
        if piece or not line
    ]
    filled = [row for row in lines if row.text.strip(SPACE)]
    if len(filled) == 1 and len(parts := values.rows_in(filled[0].text)) > 1:
        rows = [Row(filled[0].line, part) for part in parts]
        return [values.cut(rows, values.separator_of(rows), exact=True)]
    found = [block for run in _runs(lines) for block in _blocks(run)]
    grids = [block for block in found if _is_grid(block, len(filled))]
    largest = max((block.area for block in grids), default=0)
    grids = [block for block in grids if block.area >= _RIVAL * largest]
    return _with_neighbours(grids, found, lines)


def _blanked(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def _is_wordy(text: str) -> bool:
    words = (match[0] for match in _WORD.finditer(text))
    return any(
        len(set(word)) > 2 + word.isupper() and not values.is_known(values.symbol(word)) for word in words
    )


def _shapes(text: str) -> set[tuple[str, int]]:
    """What the rows of one grid have in common, whatever their symbols."""
    shapes = {(separator, count) for separator in values.SEPARATORS if (count := text.count(separator)) > 1}
    return shapes | {("", len(text)), ("", len(text.rstrip(SPACE)))}


def _runs(lines: list[Row]) -> Iterator[list[Row]]:
    """The stretches between lines of words. A line with words is a row where it has its neighbours' shape."""
    filled = [row for row in lines if row.text.strip(" \t")]
    prose = set()
    for index, row in enumerate(filled):
        if row.text == '"""' or _LEGEND.match(row.text):
            prose.add(row)
        elif _is_wordy(row.text):
            beside = [other.text for other in filled[max(index - 1, 0) : index + 2] if other is not row]
            alike = sum(bool(_shapes(text) & _shapes(row.text)) for text in beside)
            walled = len(beside) == 2 and all(text[0] == row.text[0] and look(text[0]) > 0 for text in beside)
            if alike + walled <= bool(_SENTENCE.search(row.text)):
                prose.add(row)
    for is_prose, run in itertools.groupby(lines, prose.__contains__):
        if not is_prose:
            yield list(run)


def _blocks(run: list[Row]) -> Iterator[Block]:
    if (sized := _by_size(run)) is not None:
        yield sized
        return
    for lines in _apart(run):
        lines, left = numbering.without_margins(lines)
        separator = values.separator_of(lines)
        whole = values.cut(lines if separator else _unquoted(lines), separator)
        if not whole.filled:
            continue
        bare = numbering.without_numbers(whole) if separator else whole
        is_numbered = bare.left > 0 and bool(bare.filled)  # A row of blanks must not pass for its number.
        whole = bare if is_numbered else whole
        body = _Body.of(whole)
        texts = {row.line: row.text for row in lines}
        rows = [body.without_remark(row) for row in whole.rows]
        foreign = body.foreign(rows, texts)
        for part in _between(rows, foreign):
            if (block := replace(whole, rows=part, left=whole.left + left)).filled:
                yield block if is_numbered else numbering.without_numbers(block)


def _between(rows: list[Row], lines: set[int]) -> list[list[Row]]:
    """The stretches of rows between some lines."""
    parts = itertools.groupby(rows, lambda row: row.line in lines)
    return [list(part) for is_left_out, part in parts if not is_left_out]


def _by_size(run: list[Row]) -> Block | None:
    """Where blanks are the floor, only the size above a drawing tells them from padding."""
    run = list(itertools.dropwhile(lambda row: not row.text.strip(SPACE), run))
    head = list(itertools.takewhile(lambda row: _NUMBERS.fullmatch(row.text), run[:2]))
    sizes = [int(number) for row in head for number in re.findall("[0-9]+", row.text)]
    rows = [Row(row.line, values.characters(row.text)) for row in run[len(head) :]]
    symbols = census(rows)
    if len(sizes) != 2 or not symbols or any(map(str.isdecimal, symbols)) or values.separator_of(rows):
        return None
    width = max(len(row.cells) for row in rows)
    for height, across in (sizes, sizes[::-1]):
        if across == width and height <= len(rows) and not any(row.length for row in rows[height:]):
            return Block(rows[:height], exact=True, sized=True)
    return None


def _apart(run: list[Row]) -> Iterator[list[Row]]:
    """Blank lines part two grids where each is whole by itself. Else they are only blank lines."""
    parts = [list(rows) for _, rows in itertools.groupby(run, lambda row: not row.text.strip(" \t"))]
    if len({len(row.text) for row in run if row.text}) == 1 and any(row.text.isspace() for row in run):
        yield run  # Lines of spaces that are as long as the rows are floor.
        return
    held: list[Row] = []
    last: list[str] = []
    for part in parts:
        texts = [row.text.rstrip(SPACE) for row in part]
        if texts[0]:
            if min(len(last), len(texts)) > 2 and _are_two(last, texts):
                yield held
                held = []
            last = texts if len(texts) > 2 else last
        held += part
    yield held


def _are_two(upper: list[str], lower: list[str]) -> bool:
    widths = [{len(text) for text in part[1:]} for part in (upper, lower)]
    if len(widths[0]) == len(widths[1]) == 1 and widths[0] != widths[1]:
        return True
    if any(all("".join(part).count(mark) == 1 for part in (upper, lower)) for mark in "SEAP@"):
        return True
    edges = [
        Counter(text.strip(SPACE)).most_common(1)[0] for text in (upper[0], upper[-1], lower[0], lower[-1])
    ]
    parts = (upper, upper, lower, lower)
    solid = all(
        count > _SHORT * len(max(part, key=len)) for (_, count), part in zip(edges, parts, strict=True)
    )
    ruled = all(text.strip(SPACE)[0] in "+┌└╔╚" for text in (upper[0], upper[-1], lower[0], lower[-1]))
    return ruled or (solid and len({symbol for symbol, _ in edges}) == 1 and look(edges[0][0]) > 0)


def _unquoted(lines: list[Row]) -> list[Row]:
    """Without the quotes and commas that a spreadsheet puts round rows that each stand in one cell."""
    filled = [row.text for row in sample(lines) if row.text.strip(" \t,;")]
    for pattern in (r'\s*"(.*)"[ \t,;]*', r"(.*[^ \t,;] *)[,;][ \t,;]*"):
        if sum(
            bool(re.fullmatch(pattern, text)) for text in filled if text.rstrip(SPACE)[-1] in '",;'
        ) > _SHORT * len(filled):
            return [Row(row.line, re.sub(f"^{pattern}$|^[,;]+$", r"\1", row.text)) for row in lines]
    return lines


@dataclass(frozen=True)
class _Body:
    """What most rows of a block are like."""

    width: int
    widest: int
    padded: int
    """The rows' usual length with the blanks at their ends."""
    own: frozenset[str]
    rows_with: Counter[str]
    counted: frozenset[int]
    """The lines that `rows_with` counts."""
    gaps: bool
    """Whether blanks lie within the rows, as floor."""
    separated: bool
    indent: int
    rulers: frozenset[str]
    """The symbols that only rule whole lines, above or below a grid with walls of its own."""

    @classmethod
    def of(cls, block: Block) -> _Body:
        rows = block.filled
        lengths = Counter[int]()
        for row in rows:
            lengths[row.length] += row.length - row.indent
        width = max(lengths, key=lambda length: (lengths[length], length))
        typical = [row for row in rows if row.length == width]
        padded = usual(len(row.cells) for row in rows)
        if block.between and 2 * len(typical) <= len(block.rows) and any(row.indent for row in rows):
            typical = [row for row in rows if len(row.cells) == padded]  # Rows may end in empty cells.
            width = max(row.length for row in typical)
        rows = list(sample(rows if len(typical) < len(rows) / 2 else typical))
        counts, own, covered = census(rows), set[str](), 0
        rows_with = Counter(symbol for row in rows for symbol in set(row.cells))
        for symbol, count in counts.most_common():
            if (covered < _BULK * counts.total() and (count > 2 or not own)) or look(symbol):
                own.add(symbol)
            covered += count
        left = min(row.indent for row in rows)
        gaps = sum(BLANK in row.cells[left:width] or row.length < width for row in rows) > len(rows) / 4
        if own & (BOX | {"|"}):
            own |= BOX | set("+-_|")
        widest = max(row.length for row in rows)
        mixed = {symbol for row in rows if len(set(row.cells)) > 1 for symbol in row.cells}
        walled = any(look(symbol) > 0 or symbol.isdecimal() for symbol in mixed)
        return cls(
            width,
            widest,
            padded,
            frozenset(own),
            rows_with,
            frozenset(row.line for row in rows),
            gaps or len(own) < 2,
            bool(block.between),
            usual(row.indent for row in rows),
            frozenset(_RULERS if walled else "") - mixed - {"*"},
        )

    def without_remark(self, row: Row) -> Row:
        """A row without the words that stand to the left or the right of the grid."""
        if not self.separated and (label := _LABEL.match(row.text)) and label.end() < self.indent:
            rest = row.cells[label.end() :]
            row = Row(row.line, _blanked(label) + rest) if isinstance(rest, str) and rest.strip() else row
        rest = row.cells[self.width :]
        is_remark = isinstance(rest, str) and rest[:1] == BLANK and re.search("[A-Za-z]{3}", rest)
        return Row(row.line, row.cells[: self.width]) if is_remark and not self.separated else row

    def foreign(self, rows: list[Row], texts: dict[int, str]) -> set[int]:
        """The lines that are no rows."""
        filled = [row for row in rows if row.length]
        foreign = {row.line for row in filled if self._is_odd(row, texts[row.line])}
        for part in _between(filled, foreign):
            if len(part) < 3:
                continue
            foreign.update(row.line for row in part[: _size_lines(part, texts, self.width)])
            for side in (part, part[::-1]):
                kept = (row for row in side[:-2] if row.line not in foreign)
                foreign.update([row.line for row in itertools.takewhile(self._is_heading, kept)])
        return foreign

    def _share(self, row: Row) -> float:
        cells = Counter(row.cells)
        del cells[BLANK]
        return sum(count for symbol, count in cells.items() if symbol in self.own) / cells.total()

    def _fits(self, row: Row, marks: list[str]) -> bool:
        """Whether it holds only the grid's symbols, and is as long as a row but for blanks at either end."""
        whole = self.gaps and len(row.cells) == self.padded
        shifted = not self.gaps and len(marks) == row.length - row.indent == self.width - self.indent
        return (whole or shifted) and all(mark in self.own or plain(mark) in STARTS + ENDS for mark in marks)

    def _is_odd(self, row: Row, text: str) -> bool:
        """Whether a row is something else, rather than short or ragged."""
        if row.length == self.width:
            return (
                not self.separated and bool(re.fullmatch("[0-9]+,[0-9]+", text)) and self.rows_with[","] <= 2
            )
        marks = [cell for cell in row.cells if cell != BLANK]
        if self._fits(row, marks):
            return False
        drawn = self.gaps and not self.separated and len(self.own) == 1 and self.own.issuperset(marks)
        if _NUMBERS.fullmatch(text) and not drawn:
            apart = not self.separated and not self.gaps and re.search(r"[0-9][^0-9]+[0-9]", text)
            return bool(apart) or row.length < _SHORT * self.width or self._share(row) < 0.5
        if len(row.cells) == self.padded <= self.widest + 1 or set(marks) <= set("SE"):
            if self.separated:
                return not any(map(values.is_known, marks)) and not self.own.intersection(marks)
            return _is_wordy(text) and self._is_heading(row)
        if self.gaps and row.length <= self.widest + _ARROW and not self._is_heading(row):
            others = [mark for mark in marks if mark not in self.own]
            if len(others) <= _MOST_POINTERS and all(mark in _POINTERS for mark in others):
                return False
            if len(marks) <= _MOST_POINTERS:
                return True
        return self._share(row) < 0.5 or self._is_heading(row)

    def _is_heading(self, row: Row) -> bool:
        """Of a row at the edge: whether it is a title, a ruled line or the columns' names."""
        new = [
            cell for cell in row.cells if cell != BLANK and self.rows_with[cell] <= (row.line in self.counted)
        ]
        if len(set(row.text.strip(SPACE))) == 1 and row.text.strip(SPACE)[0] in _RULERS:
            stroke, is_level = row.text.strip(SPACE)[0], row.length == self.width
            if "|" in self.own:  # It is the top wall, unless the drawing's own walls have posts.
                return not is_level and self.rows_with["+"] > 1
            return (bool(new) or stroke in self.rulers) and not (stroke == "*" and is_level)
        if len(self.own) >= _FEW_SYMBOLS and sum(map(str.isalnum, self.own)) > len(self.own) / 2:
            return self.separated and sum(not values.is_known(cell) for cell in new) > row.length / 2
        if self.separated:
            names = {cell for cell in new if not cell.isdecimal()}
            titled = any(BLANK in cell or "=" in cell for cell in new) and self._share(row) < 0.5
            return titled or len(names) > max(2, _SHORT * row.length)
        words = re.findall(r"(?<!\S)[^\W\d_]{3,}(?![^\s:])", row.text)
        titled = any(len(set(word) & set(new)) > 2 for word in words)
        return titled or (len(set(new)) > 3 and len(new) > _SHORT * row.length)


def _size_lines(rows: list[Row], texts: dict[int, str], width: int) -> int:
    """How many of the first rows are numbers of rows and columns, as contests put them above a grid."""
    for count in (1, 2):
        head = [texts[row.line] for row in rows[:count]]
        if len(rows) - count < 2 or not all(map(_NUMBERS.fullmatch, head)):
            break
        sizes = sorted(int(number) for text in head for number in re.findall("[0-9]+", text))
        height = len(rows) - count
        binary = all(row.length == width and not row.text.strip("01") for row in rows[:count])
        rest = census(rows[count:]).keys()
        apart = rows[0].length != width or not rest >= set(rows[0].cells)
        if sizes in (sorted([width, height]), [height]) and apart and not binary:
            return count
    return 0


def _is_grid(block: Block, lines: int) -> bool:
    rows, counts = block.filled, census(block.rows)
    width = max(row.length - row.indent for row in rows)
    known = all(look(symbol) or symbol[-1].isdecimal() or symbol in STARTS + ENDS for symbol in counts)
    if len(rows) == 1:
        width = len(rows[0].cells) if known and len(block.rows) > 1 else width
        return lines == 1 and width > 2 and (known or len(counts) <= 3) and not _is_wordy(rows[0].text)
    if min(len(rows), width) < 3 and (lines > 10 * len(rows) or not (known or len(rows) == lines)):
        return False
    few = sum(count for _, count in counts.most_common(_FEW_SYMBOLS)) >= _FEW_SHARE * counts.total()
    even = len({row.length for row in rows}) == 1
    return known or few or bool(block.between) or (even and len(rows) > 2)


def _with_neighbours(grids: list[Block], found: list[Block], lines: Sequence[Row]) -> list[Block]:
    """A line that is no row must not cut a grid in two unnoticed, nor be dropped where it may be a row."""
    filled = [row for row in lines if row.text.strip(SPACE)]
    order = {row.line: index for index, row in enumerate(filled)}
    doubts: dict[int, list[Doubt]] = {id(block): [] for block in grids}
    for upper, lower in itertools.pairwise(found):
        widths = {usual(row.length for row in block.filled) for block in (upper, lower)}
        between = filled[order.get(upper.filled[-1].line, 0) + 1 : order.get(lower.filled[0].line, 0)]
        kept = [block for block in (upper, lower) if id(block) in doubts]
        if len(widths) > 1 or len(between) != 1 or not kept or min(widths) < 3:
            continue
        own = census(kept[0].rows).keys()
        if not all(own & census(block.rows).keys() for block in (upper, lower)):
            continue
        problem = f"line {between[0].line} ({between[0].text.strip(SPACE)[:40]!r}) is no row"
        if len(kept) == 1:
            raise FileError(
                f"{problem} from column 1 on, yet there are rows above and below it. Mend or remove it"
            )
        if not _are_two(*([row.text for row in block.filled] for block in kept)):
            for block in kept:
                doubts[id(block)].append(Doubt("symbols", f"{problem}, so it was taken to part two grids"))
    for block in grids:
        top, bottom = (order.get(block.filled[k].line, 0) for k in (0, -1))
        for row in (*filled[max(top - 1, 0) : top], *filled[bottom + 1 : bottom + 2]):
            if _holds_row(row.text, block):
                problem = f"line {row.line} was left out; if it holds a row, put that on a line of its own"
                doubts[id(block)].append(Doubt("symbols", problem))
    return [replace(block, doubts=(*block.doubts, *doubts[id(block)])) for block in grids]


def _holds_row(text: str, block: Block) -> bool:
    """Whether a line is words with a whole row of the grid's symbols before or after them."""
    width = usual(row.length - row.indent for row in block.filled)
    if block.between or width < _LEAST_HELD or not _is_wordy(text):
        return False
    own = census(block.rows).keys()
    runs = [len(list(run)) for is_own, run in itertools.groupby(text, own.__contains__) if is_own]
    return runs.count(width) == 1
