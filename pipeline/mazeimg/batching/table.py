"""report.csv, and how a batch writes for a spreadsheet."""

from __future__ import annotations

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator

from mazeimg.batching.verdicts import page_of, verdict
from mazeimg.output.records import Record

FIRST_COLUMNS = (
    *("input", "status", "message", "width", "height", "passable", "start_x", "start_y", "end_x", "end_y"),
    *("length", "payload_type", "payload_bytes", "payload_flags", "payload_preview", "overlay", "payload"),
    "warnings",
)
"""Every release begins with these, in this order."""
COLUMNS = (*FIRST_COLUMNS, "verdict", "doubts", "page", "steps", "cost", "maze", "moves", "text")


def rows(records: Iterable[Record]) -> Iterator[bytes]:
    yield header(COLUMNS)
    yield from (line(_cells(record)) for record in records)


def header(columns: Iterable[str]) -> bytes:
    """The first line. Without the byte order mark, Excel guesses the encoding."""
    return codecs.BOM_UTF8 + ",".join(columns).encode() + b"\r\n"


def line(cells: Iterable[object]) -> bytes:
    text = io.StringIO()
    inert = [_inert(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(inert)
    return text.getvalue().encode(errors="backslashreplace")


def _cells(record: Record) -> list[object]:
    payload, written, unknown = record.get("payload") or {}, record["files"], (None, None)
    return [
        *(record.get(key) for key in ("input", "status", "message")),
        *record.get("size", unknown),
        record.get("passable"),
        *record.get("start", unknown)[:2],
        *record.get("end", unknown)[:2],
        record.get("length"),
        *(payload.get(key) for key in ("type", "bytes", "flags", "preview")),
        written.get("overlay"),
        written.get("payload"),
        " | ".join(record.get("warnings", ())),
        verdict(record),
        " ".join(dict.fromkeys(doubt["kind"] for doubt in record.get("doubts", ()))),
        page_of(record),
        *(record.get(key) for key in ("steps", "cost", "maze", "moves", "text")),
    ]


def _inert(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text.

    >>> _inert("=1+1.png"), _inert("a=1.png")
    ("'=1+1.png", 'a=1.png')
    """
    return "'" + text if _is_formula(text) else text


def without_apostrophe(cell: str) -> str:
    """The text that a cell stands for."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text)  # Some take the full-width signs as well.
    return plain.startswith(("\t", "\r", "\n")) or plain.lstrip().startswith(("=", "+", "-", "@"))
