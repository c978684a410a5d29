"""Finding the lines that are a grid's rows, among titles, sizes and notes.

Prose parts the text into runs. Each run is cut into cells, and then parted at its stated sizes, at the lines
that are unlike the rest, and at blank lines.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from mazeimg.core.errors import FileError
from mazeimg.core.typed import ARROWS, BLANK, BOX, ENDS, STARTS, WALL, look, plain
from mazeimg.loading.text import likeness, parting
from mazeimg.loading.text.cuts import best_cut, rows_in
from mazeimg.loading.text.likeness import RULERS
from mazeimg.loading.text.margins import bare_lines
from mazeimg.loading.text.numbering import without_labels
from mazeimg.loading.text.rows import LEAST_SIDE, NUMBERS, SEEN, SHORT, Block, Row, census, is_open, usual

_LETTERS = re.compile("(?: +[A-Z])+ *")
"""Markers, or the labels of portals, that stand outside the wall."""
_NAME = re.compile(r"^.{0,40}[A-Za-z]{3} ?[:=] ?(?=\S{25})")
_LIKE_FULL, _LIKE_RAGGED = 0.3, 0.7
"""The share of a line's cells that must be the grid's own, where it has the rows' length and where not."""
_FEW_LETTERS = 4
"""A wall, a floor and two markers."""


def find(text: str) -> list[Block]:
    """The grids among the plain lines of a text, in their order."""
    lines = bare_lines(text)
    filled = {row.line: row.bare for row in lines if row.bare}
    if len(filled) == 1 and len(parts := rows_in(*filled.values())) > 1:
        return [best_cut([Row(min(filled), part) for part in parts], exact=True)]
    if len(filled) == 1:  # A dump may follow its name.
        lines = [row._replace(cells=_NAME.sub("", row.text)) for row in lines]
    paragraphs = [list(rows) for _, rows in itertools.groupby(lines, lambda row: row.line in filled)]
    if trails := [Block(rows, exact=True) for rows in paragraphs if likeness.is_trail(rows, len(filled))]:
        return trails
    written = [row for row in lines if row.bare]
    texts = ["", *(row.text for row in written), ""]
    prose = {row for k, row in enumerate(written) if likeness.is_prose(*texts[k : k + 3])}
    runs = [list(run) for is_prose, run in itertools.groupby(lines, prose.__contains__) if not is_prose]
    found = [grid for run in runs for part in _parts(run) for grid in parting.at_blank_lines(part)]
    widths = Counter(len(row.cells) for grid in found for row in grid.filled)  # Grids of one width add up.
    shares = [max(len(grid.filled), widths[len(grid.filled[0].cells)]) / len(filled) for grid in found]
    grids = list(itertools.compress(found, map(likeness.is_grid, found, shares)))
    rows = {row.line: row for block in found for row in block.filled}
    taken = {row.line for grid in grids for row in grid.rows}
    left_out = {line: text for line, text in filled.items() if line not in taken}
    return [_checked(grid, left_out, rows) for grid in grids]


def _parts(run: list[Row], is_whole: bool = True) -> Iterator[Block]:
    """A run's stretches of rows, cut into cells. What is unlike the most of it is cut once more by itself."""
    bare = without_labels(run) if is_whole else Block(run)
    whole, lines = best_cut(bare.rows), {row.line: row for row in bare.rows}
    whole = whole._replace(doubts=bare.doubts + whole.doubts)
    numbers = {line: row.text for line, row in lines.items() if NUMBERS.fullmatch(row.text)}
    sized = list(parting.by_size(whole, numbers))
    yield from sized
    rest = whole._replace(rows=[row for row in whole.rows if not sized or row.line > sized[-1].rows[-1].line])
    foreign = _foreign(rest, numbers)
    for is_foreign, alike in itertools.groupby(rest.rows, lambda row: row.line in foreign):
        part = whole._replace(rows=list(alike))
        if part.filled and not is_foreign:
            yield part
        elif is_whole and len(part.filled) >= LEAST_SIDE and len({row.length for row in part.filled}) == 1:
            yield from _parts([lines[row.line] for row in part.rows], is_whole=False)


def _foreign(block: Block, numbers: dict[int, str]) -> set[int]:
    """The lines that are unlike the others. One of the rows' full length can be so only at either end."""
    filled = block.filled
    width, padded = usual(row.length for row in filled), usual(len(row.cells) for row in filled)
    full = {row.line: row for row in filled if row.length == width or len(row.cells) == padded}
    held = {k: set(row.marks[:SEEN]) for k, row in full.items() if not RULERS.issuperset(row.text.strip())}
    commonest = {cell for cell, _ in census(filled).most_common(2)}
    held = {k: own for k, own in held.items() if own & commonest or not likeness.is_wordy(full[k].text)}
    seen = Counter(itertools.chain(*held.values()))
    has_gaps = is_open([row for row in filled if row.line not in numbers or row.length == width])
    indent = min((row.indent for row in full.values()), default=0)

    def is_row(row: Row) -> bool:
        cells, is_full = list(row.marks[:SEEN]), row.line in full
        others = {cell for cell, n in seen.items() if n > (cell in held.get(row.line, ()))}
        is_drawn = has_gaps and others.issuperset(cells) and (is_full or not block.between)
        if row.line in numbers and not is_drawn:
            is_short = row.length <= SHORT * (width - indent) and (has_gaps or not is_full)
            if is_short or not (block.between or row.text.strip().isdecimal()):
                return False
        if not block.between and _LETTERS.fullmatch(row.text):
            return True
        new = _unexpected(cells, others, is_full, has_gaps)
        return 1 - len(new) / len(cells) >= (_LIKE_FULL if is_full else _LIKE_RAGGED)

    rows = [row.line for row in filled if is_row(row)]
    inner = {k for k in held if rows and rows[0] < k < rows[-1] and numbers.get(k, "0").strip().isdecimal()}
    return {row.line for row in filled} - {*rows, *inner} if len(filled) > 2 else set()


def _unexpected(cells: list[str], others: set[str], is_full: bool, has_gaps: bool) -> list[str]:
    """The cells of a line that the `others`, in the other rows, give no reason to expect."""
    new = [cell for cell in cells if cell not in others and abs(look(cell)) != WALL]
    if others & (BOX | {"|"}):
        new = [cell for cell in new if cell not in RULERS | {"+"}]
    if is_full and len(set(cells)) == 1 < len(cells) and cells[0] not in RULERS:  # An outer wall.
        return []
    if is_full and any(cell[-1].isdecimal() for cell in others):
        new = [cell for cell in new if not cell.lstrip("-")[:1].isdecimal()]
    if is_full and sum(map(str.isalpha, others)) > _FEW_LETTERS:  # A text, or hex digits.
        new = [cell for cell in new if len(cell) > 1]
    markers = (*STARTS, *ENDS, *ARROWS) if len(set(new)) <= 2 and (has_gaps or is_full) else "SE"
    return [cell for cell in new if plain(cell) not in markers or new.count(cell) > 1 + (has_gaps or is_full)]


def _checked(block: Block, left_out: dict[int, str], rows: dict[int, Row]) -> Block:
    """The grid, with a doubt where a line beside it may hold a row. One that cuts it in two is an error."""
    own, filled = census(block.rows).keys(), block.filled
    width = usual(row.length - row.indent for row in filled)
    for edge, step in ((filled[0], -1), (filled[-1], 1)):
        if width < LEAST_SIDE or not (text := left_out.get(line := edge.line + step)):
            continue
        beyond = rows.get(line + step) if line + step in left_out else None
        if beyond and beyond.length == edge.length and own >= set(beyond.cells):
            problem = f"line {line} ({text[:40]!r}) is no row from column 1 on"
            raise FileError(f"{problem}, yet there are rows above and below it. Mend or remove it")
        cells = re.findall(r"[^\s,;]+" if block.between else ".", text)
        is_rest = step > 0 and len(cells) < width and own >= set(cells) - {"2", "3"} and set(cells) != {"0"}
        holds_row = likeness.is_wordy(text) and re.search(f"[{re.escape(''.join(own))}]{{{width}}}", text)
        may_be_row = len(text) == width and BLANK not in text and own & set(text) and not text.isdecimal()
        doubt = f"line {line} was left out; give a row a line of its own, or --width if the lines are no rows"
        block = block.doubting(doubt, not block.sized and (is_rest or holds_row or may_be_row))
    return block
