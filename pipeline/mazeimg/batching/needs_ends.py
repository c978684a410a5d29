"""needs-ends.csv: the options sheet that a batch writes for its user to fill in."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mazeimg.batching import sheet, table
from mazeimg.batching.plan import Entry, Plan
from mazeimg.core.errors import MazeError
from mazeimg.core.options import OPTIONS
from mazeimg.core.points import show
from mazeimg.output import files
from mazeimg.output.records import Record

_LISTED = 20
"""The candidates that a cell lists. The picture shows them all."""


def leave(
    folder: Path, plan: Plan, in_use: Path | None, pages: Iterable[tuple[Entry, Sequence[Record]]]
) -> Path | None:
    """The sheet to fill in, if a maze needs ends. No sheet with something typed into it is ever replaced."""
    # A row with a crop stands for that maze alone, so the others of its page need rows too.
    wanting = [(entry, line) for entry, lines in pages if any(map(wants_ends, lines)) for line in lines]
    is_new = any(entry.row is None or "crop" in line for entry, line in wanting)
    content = b"".join(_content(plan, wanting)) if is_new else None
    for number in itertools.count(1):
        path = folder / ("needs-ends.csv" if number == 1 else f"needs-ends.{number}.csv")
        if not path.exists():
            break
        if path.is_file() and path.read_bytes() == content:
            return path
        if _is_blank(path) and not (in_use and in_use.exists() and path.samefile(in_use)):
            path.unlink()
            break
    if content is None:
        return in_use if wanting else None
    files.write(path, content)
    return path


def wants_ends(record: Record) -> bool:
    """Whether the ends are unclear, or one that was given is off the floor."""
    return bool(record["status"] == "needs_ends" or "ends" in record["files"])


def _content(plan: Plan, wanting: Sequence[tuple[Entry, Record]]) -> Iterator[bytes]:
    """A row for each maze that needs ends, then the rest of the sheet in use, which this one replaces."""
    rows = [(_row(entry, record), entry.name, record) for entry, record in wanting]
    listed = {entry.row for entry, _ in wanting}
    rows += [(row, name, {}) for name, own in plan.rows.items() for row in own if row not in listed]
    spread = [_by_column(row) for row, _, _ in rows]
    options = sorted({("start", 0), ("end", 0)}.union(*spread), key=_place)
    pages = ["page"] if any(row.page for row, _, _ in rows) else []
    yield table.header(["file", *pages, *(name for name, _ in options), "candidates", "picture"])
    for (row, name, record), cells in zip(rows, spread, strict=True):
        picture = record.get("files", {}).get("ends")
        filled = (cells.get(column) for column in options)
        yield table.line([name, *[row.page] * len(pages), *filled, _candidates(record), picture])


def _row(entry: Entry, record: Record) -> sheet.Row:
    row = entry.row or sheet.Row("", entry.name, entry.page, ())
    return row._replace(cells=(*row.cells, ("crop", show(record["crop"])))) if "crop" in record else row


def _by_column(row: sheet.Row) -> dict[tuple[str, int], str]:
    """A row's cells by their column's name and turn. Strokes take turns, so that they keep their order."""
    cells: dict[tuple[str, int], str] = {}
    turn = 0
    for name, text in row.cells:
        if name in ("block", "clear") and (turn % 2 == 0) != (name == "block"):
            turn += 1
        column = name, turn + 1 if name in ("block", "clear") else 0
        cells[column] = f"{cells[column]}; {text}" if column in cells else text
    return cells


def _place(column: tuple[str, int]) -> tuple[int, int]:
    return column[1], list(OPTIONS).index(column[0])


def _candidates(record: Record) -> str | None:
    """A line without the picture is from a release that numbered nothing, so it gets no numbers."""
    points = record.get("candidates", ())[:_LISTED]
    numbered = "ends" in record.get("files", ())
    return "; ".join(f"({x}, {y})" + f" is @{k}" * numbered for k, (x, y) in enumerate(points, 1)) or None


def _is_blank(path: Path) -> bool:
    """Whether a sheet is as a batch wrote it, with nothing filled in."""
    plain = (["file", *page, "start", "end", "candidates", "picture"] for page in ([], ["page"]))
    try:
        is_ours = path.is_file() and path.read_bytes().startswith(tuple(map(table.header, plain)))
        return is_ours and not any(row.cells for row in sheet.read(path).rows)
    except MazeError:
        return False
