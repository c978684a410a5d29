"""Finding the lines that are a grid's rows, among titles, sizes and notes, and where one grid ends."""

from __future__ import annotations

import itertools
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from mazeimg.core.errors import FileError
from mazeimg.core.typed import ARROWS, BLANK, BOX, ENDS, STARTS, WALL, look, plain
from mazeimg.core.words import role_named
from mazeimg.loading.text.cuts import SEPARATORS, best_cut, is_known, rows_in, symbol
from mazeimg.loading.text.markup import FENCE, bare_lines
from mazeimg.loading.text.numbering import without_labels
from mazeimg.loading.text.rows import LONG, NUMBERS, SPACE, Block, Row, census, usual

_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[A-Z]{4,}")
_SENTENCE = re.compile(r"\b([A-Za-z]{2,}):? (?!\1\b)[A-Za-z]{2}")
_LEGEND = re.compile(r" {0,80}\S{0,3} ?(?:=|:|-|is|means) (?![a-z]{0,9}([a-z])\1\1)[A-Z]?[a-z]{3}")
_TITLE = re.compile(r"(?<!\S)[^\W\d_]{3,}(?![^\s:])")
_RULERS = frozenset("-=~_")
_POINTERS = frozenset(" \t^v|↑↓")
_LEAST_SIDE = 3
_SEEN = 200
"""So many cells tell what a row is like."""
_LIKE_FULL, _LIKE_RAGGED = 0.3, 0.7
"""The share of a line's cells that must be the grid's own, where it has the rows' length and where not."""
_MOST = 0.6
"""A line of numbers with at most this share of the rows' length is no row."""
_FEW, _FEW_FILL = 5, 0.8
"""Ragged lines are a grid only where so few symbols fill so much of them. More symbols are text or codes."""
_ONE_FILL = 0.9
"""A long line that one symbol fills to this share is a ruler, and no maze."""
_SCRAP = 10
"""Rows that are under one in so many of a text's lines must be plainly a grid."""
_THIN = 1.2
"""A trail of letters has about one link between two lines for each stroke along one. Prose has far more."""
_SURE = 2
"""With less evidence than this for or against, a blank line between two grids is a doubt."""


def find(text: str) -> list[Block]:
    """The grids among the plain lines of a text, in their order."""
    lines = bare_lines(text)
    filled = [row for row in lines if row.text.strip(SPACE)]
    if len(filled) == 1 and len(parts := rows_in(filled[0].text)) > 1:
        return [best_cut([Row(filled[0].line, part) for part in parts], exact=True)]
    paragraphs = [list(rows) for _, rows in itertools.groupby(lines, lambda row: not row.text.strip(SPACE))]
    if trails := [
        Block(rows, exact=True) for rows in paragraphs if _SCRAP * len(rows) > len(filled) and _is_trail(rows)
    ]:
        return trails
    found = [block for run in _runs(lines) for part in _parted(run) for block in _grids_in(part)]
    grids = [block for block in found if _is_grid(block, len(filled))]
    taken = {row.line for block in grids for row in block.rows}
    scraps = {row.line: row for block in found for row in block.filled if row.line not in taken}
    return [_checked(block, filled, taken, scraps) for block in grids]


def _is_trail(rows: list[Row]) -> bool:
    """Whether letters draw a thin line through blanks."""
    if len(rows) < 3 or not all(re.search(r"\w", row.text[:_SEEN]) for row in rows):
        return False
    ink = [{x for x, char in enumerate(row.text[:_SEEN]) if char != BLANK} for row in rows[:_SEEN]]
    links = sum(len(upper & lower) for upper, lower in itertools.pairwise(ink))
    strokes = sum(x - 1 not in row for row in ink for x in row)
    letters = Counter(filter(str.isalpha, "".join(row.text[:_SEEN] for row in rows[:_SEEN])))
    is_written = len(letters) > _FEW and letters.total() - max(letters.values()) > sum(map(len, ink)) / 2
    return is_written and strokes - 1 <= links <= _THIN * strokes


def _is_wordy(text: str) -> bool:
    words = (match[0] for match in _WORD.finditer(text))
    return any(len(set(word)) > 2 + word.isupper() and not is_known(symbol(word)) for word in words)


def _shapes(text: str) -> set[tuple[str, int]]:
    """What the rows of one grid have in common, whatever their symbols."""
    shapes = {(separator, count) for separator in SEPARATORS if (count := text.count(separator)) > 1}
    return shapes | {("", len(text)), ("", len(text.rstrip(SPACE)))}


def _runs(lines: list[Row]) -> Iterator[list[Row]]:
    """The stretches between lines of prose. A line with words is a row where it has its neighbours' shape."""
    filled = [row for row in lines if row.text.strip(SPACE)]
    prose: set[Row] = set()
    for index, row in enumerate(filled):
        beside = [other.text for other in filled[max(index - 1, 0) : index + 2] if other is not row]
        alike = sum(bool(_shapes(text) & _shapes(row.text)) for text in beside if set(text) - _RULERS)
        alike += len(beside) == 2 and all(text[0] == row.text[0] and look(text[0]) > 0 for text in beside)
        is_underline = _RULERS.issuperset(row.text) and index and _is_wordy(beside[0][:_SEEN])
        if (
            row.text == FENCE
            or _LEGEND.match(row.text)
            or (is_underline and len(row.text) == len(beside[0]) != len(beside[-1]))
            or (alike < 2 and _is_wordy(row.text) and alike <= bool(_SENTENCE.search(row.text)))
            or any(map(_is_caption, [row.text, *(beside if _POINTERS.issuperset(row.text) else ())]))
        ):
            prose.add(row)
    return (list(run) for is_prose, run in itertools.groupby(lines, prose.__contains__) if not is_prose)


def _is_caption(text: str) -> bool:
    """Whether a line has only words for the ends, and arrows."""
    words = [word.rstrip(":!") for word in text[:_SEEN].split() if not _POINTERS.issuperset(word)]
    return 0 < len(words) < 3 and all(w.isalpha() and role_named(w) in ("start", "end") for w in words)


def _parted(run: list[Row]) -> Iterator[Block]:
    """The lines of each grid in a run. A blank line parts two where the evidence is for that."""
    held, last = Block([]), list[str]()
    for _, rows in itertools.groupby(run, lambda row: not row.text.strip(BLANK)):
        part = list(rows)
        texts = [row.text.rstrip(SPACE) for row in part if row.text.strip(SPACE)]
        evidence = _evidence_of_two(last, texts) if min(len(last), len(texts)) > 1 else -_SURE
        taken = "to part two grids; remove it if not" if evidence > 0 else "for no row; a title parts grids"
        doubts = [f"the empty line above line {part[0].line} was taken {taken}"] * (abs(evidence) < _SURE)
        held = held.doubting(*doubts, kind="floors")
        if evidence > 0:
            yield held
            held = Block([]).doubting(*doubts, kind="floors")
        held.rows.extend(part)
        last = texts if len(texts) > 1 else last
    yield held


def _evidence_of_two(upper: list[str], lower: list[str]) -> int:
    """Above 0 where two paragraphs are two grids, and below where they are one."""
    if NUMBERS.fullmatch(lower[0]) and len(lower[0]) < len(lower[1]):
        return _SURE
    upper = upper[len(upper[0]) != len(upper[-1]) and bool(NUMBERS.fullmatch(upper[0])) :]
    marks = [{mark for mark in "SEGAP@" if "".join(part).count(mark) == 1} for part in (upper, lower)]
    widths = [{len(text) for text in part[1:]} for part in (upper, lower)]
    walled = [_is_wall(part[edge], part) for part in (upper, lower) for edge in (0, -1)]
    is_tall = min(len(upper), len(lower)) > 2
    if marks[0] & marks[1] or all(walled):
        return _SURE
    if len(set("".join(upper + lower)) - set(" SEGAB")) < 2:
        return -_SURE  # Blanks are the floor, so an empty line may be a row.
    if len(widths[0]) == len(widths[1]) == 1 and widths[0] != widths[1]:
        return _SURE if is_tall else -_SURE
    if walled == [True, False, False, True] or (all(marks) and len(upper) != len(lower)):
        return -_SURE
    return (len(upper) == len(lower)) + (1 if is_tall else -_SURE)


def _is_wall(text: str, rows: list[str]) -> bool:
    """Whether a line is a whole outer wall: nearly all of one symbol, which also begins most other lines."""
    cells = re.sub("[,;\t ]", "", text)
    if cells[:1] in "+┌└╔╚":
        return "  " * 3 not in text.strip()
    wall, count = Counter(cells).most_common(1)[0]
    sides = sum(row.strip().startswith(wall) for row in rows)
    return count >= max(len(cells) - 2, max(map(len, rows)) / 2 - 1) and sides >= len(rows) - 1 > 1


def _grids_in(part: Block) -> Iterator[Block]:
    """The stretches of rows between the lines that are no rows."""
    bare = without_labels(part.rows)
    whole = best_cut(bare.rows)
    left = min(bare.left, 1) if whole.between else bare.left
    whole = whole._replace(left=left, doubts=part.doubts + bare.doubts + whole.doubts)
    texts = {row.line: row.text for row in bare.rows}
    if sized := _by_size(whole, texts):
        yield from sized
    elif whole.filled:
        foreign = _foreign(whole, texts)
        for is_foreign, rows in itertools.groupby(whole.rows, lambda row: row.line in foreign):
            if not is_foreign and (block := whole._replace(rows=list(rows))).filled:
                yield block


def _by_size(whole: Block, texts: dict[int, str]) -> list[Block]:
    """The grids that have their size above them, as in a contest. There are none unless all the rows do."""
    found, numbers, at = list[Block](), list[int](), 0
    filled = whole.filled
    while at < len(whole.rows) and len(filled) > 2:
        row, at = whole.rows[at], at + 1
        if NUMBERS.fullmatch(texts[row.line]):
            numbers = numbers[-1:] + [int(number) for number in re.findall("[0-9]+", texts[row.line])]
            if block := next(_sized(whole, at, numbers), None):
                found.append(block)
                numbers, at = [], at + len(block.rows)
            elif not found and (at > _LEAST_SIDE or (whole.between and row.length == filled[-2].length)):
                return []
        elif row.length:
            return []
    return found


def _sized(whole: Block, at: int, numbers: list[int]) -> Iterator[Block]:
    """The rows from `at` on, where two of the numbers are their height and width."""
    head = whole.rows[at - 1]
    for height, width in [
        *itertools.permutations(numbers, 2),
        *[(numbers[-1], numbers[-1])] * (len(numbers) < 3 and BLANK not in head.text),
    ]:
        rows, after = whole.rows[at : at + height], whole.rows[at + height : at + height + 1]
        if min(height, width) < 2 or len(rows) < height:
            continue
        own, lengths = census(rows), {row.length for row in rows}
        is_open = not whole.between and sum(count > 2 for count in own.values()) < 2  # Blanks are the floor.
        fits = lengths == {width} or (is_open and width in (max(lengths), max(len(r.cells) for r in rows)))
        goes_on = any(row.length == width and BLANK not in row.cells and row.text.strip("0") for row in after)
        may_be_row = head.length == width and (
            own.keys() >= set(head.cells) or (whole.between and len(own) > 3)
        )
        if fits and not goes_on and (not may_be_row or {height, width} == set(numbers[:2])):
            block = whole._replace(
                rows=[Row(r.line, r.cells[:width]) for r in rows], exact=is_open, sized=True
            )
            doubt = f"line {head.line} was read as the size; if it is a row, put the size above it"
            yield block.doubting(doubt) if may_be_row else block


def _foreign(block: Block, texts: dict[int, str]) -> set[int]:
    """The lines that are unlike the others. One of the rows' full length can be so only at either end."""
    filled, lengths = block.filled, Counter[int]()
    for row in filled:
        lengths[row.length] += row.length - row.indent
    width, padded = max(lengths, key=lengths.__getitem__), usual(len(row.cells) for row in filled)
    full = {row.line for row in filled if row.length == width or len(row.cells) == padded >= width}
    inner = width - min(row.indent for row in filled if row.length == width)
    if filled[0].length == inner:  # Pasting may lose the first line's indent.
        full.add(filled[0].line)
    marks = {row.line: [cell for cell in row.cells[row.indent :][:_SEEN] if cell != BLANK] for row in filled}
    body = [row for row in filled if row.line in full or not NUMBERS.fullmatch(texts[row.line])]
    held = {row.line: set(marks[row.line]) for row in body if not _RULERS.issuperset(marks[row.line])}
    seen = Counter(cell for cells in held.values() for cell in cells)
    gaps = sum(n > 1 for n in seen.values()) < 2 or any(
        BLANK in r.cells[r.indent : width] for r in body[1:-1]
    )

    def is_row(row: Row) -> bool:
        cells, text, is_full = marks[row.line], texts[row.line], row.line in full
        others = {cell for cell, n in seen.items() if n > (cell in held.get(row.line, ()))}
        is_drawn = gaps and others.issuperset(cells) and (is_full or not block.between)
        is_short = row.length <= _MOST * inner and (gaps or not is_full)
        is_size = is_short or not (block.between or text.strip(SPACE).isdecimal())
        if NUMBERS.fullmatch(text) and is_size and not is_drawn:
            return False
        new = _new_symbols(cells, others, is_full, gaps)
        words = _TITLE.findall(text[:_SEEN]) if new and not block.between else []
        is_title = any(len(set(word) - others) > 2 for word in words)
        return not is_title and 1 - len(new) / len(cells) >= (_LIKE_FULL if is_full else _LIKE_RAGGED)

    if len(held) < 2:
        return {row.line for row in filled if row not in body}
    foreign = {row.line for row in filled if not (row.line in full and row.line in held) and not is_row(row)}
    for side in (filled[:-1], filled[:0:-1]):
        foreign.update(row.line for row in itertools.takewhile(lambda row: not is_row(row), side))
    return foreign


def _new_symbols(cells: list[str], others: set[str], is_full: bool, gaps: bool) -> list[str]:
    """The cells of a line that the other rows give no reason to expect."""
    expected = others | set("SE") | (set("+-_=") if others & (BOX | {"|"}) else set())
    if is_full and len(set(cells)) == 1 < len(cells) and cells[0] not in _RULERS:
        return []  # An outer wall.
    if is_full and any(cell[-1].isdecimal() for cell in others):
        expected |= {cell for cell in cells if cell.lstrip("-")[:1].isdecimal()}
    if is_full and sum(map(str.isalnum, others)) > _FEW and any(map(str.isalpha, others)):
        expected |= {cell for cell in cells if len(cell) == 1 and cell.isalnum()}
    if is_full and any(cells.count(mark) == 1 and mark not in others for mark in "SE"):
        expected |= {
            cell for cell in cells if len(cell) == 1 and not "".join(cells).isalpha()
        }  # An end in a text.
    new = [cell for cell in cells if cell not in expected and abs(look(cell)) != WALL]
    may_mark = (gaps or is_full) and len(set(new)) <= 2
    return [cell for cell in new if not (may_mark and plain(cell) in (*STARTS, *ENDS, *ARROWS))]


def _is_grid(block: Block, lines: int) -> bool:
    """Whether some rows, in a text of so many lines, are more than a scrap of it."""
    rows, counts = block.filled, census(block.rows)
    width = max(row.length - row.indent for row in rows)
    known = all(look(cell) or cell[-1].isdecimal() or cell in STARTS + ENDS for cell in counts)
    few = sum(count for _, count in counts.most_common(_FEW)) >= _FEW_FILL * counts.total()
    if len(rows) == 1:
        width = len(rows[0].cells) if known and len(block.rows) > 1 else width
        is_alone = lines == 1 and (known or len(counts) <= 3) and not _is_wordy(rows[0].text)
        return (is_alone and width >= _LEAST_SIDE) or (
            width >= LONG and few and len(counts) > 1 and max(counts.values()) < _ONE_FILL * width
        )
    is_small, is_even = min(len(rows), width) < _LEAST_SIDE, len({row.length for row in rows}) == 1
    if lines > _SCRAP * len(rows):
        return not is_small and (known or (few and is_even) or (is_even and bool(block.between)))
    if is_small and not (known or len(rows) == lines):
        return False
    return known or few or bool(block.between) or (is_even and not is_small)


def _checked(block: Block, filled: list[Row], taken: set[int], scraps: dict[int, Row]) -> Block:
    """The grid, with a doubt where a line beside it may hold a row. One that cuts it in two is an error."""
    own, rows = census(block.rows).keys(), block.filled
    width = usual(row.length - row.indent for row in rows)
    top, bottom = (bisect_left(filled, Row(line, "")) for line in (rows[0].line, rows[-1].line + 1))
    for near in (filled[max(top - 2, 0) : top][::-1], filled[bottom : bottom + 2]):
        if not near or near[0].line in taken or width < _LEAST_SIDE:
            continue
        line, text = near[0].line, near[0].text.strip(SPACE)
        beyond = scraps.get(near[-1].line) if len(near) > 1 else None
        if beyond and beyond.length == rows[0].length and own >= set(beyond.cells):
            raise FileError(
                f"line {line} ({text[:40]!r}) is no row from column 1 on, yet there are rows above and below "
                "it. Mend or remove it"
            )
        runs = [len(list(run)) for is_own, run in itertools.groupby(text, own.__contains__) if is_own]
        may_hold_row = width >= _FEW and runs.count(width) == 1 and _is_wordy(text)
        is_level = abs(line - rows[0].line) == 1 or line == rows[-1].line + 1
        may_be_row = is_level and len(text) == width and BLANK not in text and own & set(text) - _RULERS
        if not block.between and (may_hold_row or (may_be_row and not text.isdecimal())):
            block = block.doubting(f"line {line} was left out; if it holds a row, give that its own line")
    return block
