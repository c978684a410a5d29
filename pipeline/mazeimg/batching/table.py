"""report.csv: the report for a spreadsheet."""

from __future__ import annotations

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator

from mazeimg.output.records import Record

COLUMNS = (
    *("input", "status", "message", "width", "height", "passable", "start_x", "start_y", "end_x", "end_y"),
    *(
        "length",
        "payload_type",
        "payload_bytes",
        "payload_flags",
        "payload_preview",
        "overlay",
        "payload",
        "warnings",
    ),
)


def rows(records: Iterable[Record]) -> Iterator[bytes]:
    yield (
        codecs.BOM_UTF8 + ",".join(COLUMNS).encode() + b"\r\n"
    )  # Without the mark, Excel guesses the encoding.
    for record in records:
        line = io.StringIO()
        cells = [_inert(cell) if isinstance(cell, str) else cell for cell in _cells(record)]
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
        yield line.getvalue().encode(errors="backslashreplace")


def _cells(record: Record) -> list[object]:
    payload, written, unknown = record.get("payload") or {}, record["files"], (None, None)
    return [
        *(record.get(key) for key in ("input", "status", "message")),
        *record.get("size", unknown),
        record.get("passable"),
        *record.get("start", unknown),
        *record.get("end", unknown),
        record.get("length"),
        *(payload.get(key) for key in ("type", "bytes", "flags", "preview")),
        written.get("overlay"),
        written.get("payload"),
        " | ".join(record.get("warnings", ())),
    ]


def _inert(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text.

    >>> _inert("=1+1.png"), _inert("a=1.png")
    ("'=1+1.png", 'a=1.png')
    """
    plain = unicodedata.normalize("NFKC", text)  # Some take the full-width signs as well.
    risky = plain.startswith(("\t", "\r", "\n")) or plain.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if risky else text
