"""report.html: a page that needs no server. It holds the results as data, and draws some at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path, PurePath
from urllib.parse import quote

from mazeimg.batching.journal import dumps
from mazeimg.batching.verdicts import title, verdict
from mazeimg.output.records import Record


def page(records: Iterable[Record], out_dir: Path, total: int, sheet: Path | None = None) -> Iterator[bytes]:
    """The page's content.

    `total` is more than there are records where the batch was stopped. `sheet` is where ends are filled in.
    """
    before, after = files(__package__).joinpath("gallery.html").read_bytes().split(b"@REPORT@")
    yield before + b'{"total": %d, "sheet": %b, "cards": [' % (total, dumps(sheet and str(sheet)))
    for at, record in enumerate(records):
        yield (b",\n" if at else b"\n") + dumps(_card(record, out_dir))
    yield b"]}" + after


def _card(record: Record, out_dir: Path) -> Record:
    def link(path: str | None) -> str | None:
        if path is None or not PurePath(path).is_relative_to(out_dir):
            return None
        return quote(os.fsencode(PurePath(path).relative_to(out_dir).as_posix()))

    written, payload = record["files"], record.get("payload")
    thumbnail = link(record["batch"].get("thumbnail"))
    card = {key: record.get(key) for key in ("message", "size", "length", "warnings")} | {
        "title": title(record),
        "verdict": verdict(record),
        "picture": link(written.get("overlay") or written.get("reach") or written.get("ends")) or thumbnail,
        "thumbnail": thumbnail,
        "payload": payload and payload | {"link": link(written.get("payload"))},
    }
    return {key: value for key, value in card.items() if value}
