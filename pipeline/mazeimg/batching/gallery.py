"""report.html: a page that needs no server. It holds the results as data, and draws some at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path, PurePath
from urllib.parse import quote

from mazeimg.batching.journal import dumps
from mazeimg.batching.verdicts import title, verdict
from mazeimg.core.shell import quoted
from mazeimg.output.records import Record


def page(records: Iterable[Record], out_dir: Path, total: int, sheet: Path | None = None) -> Iterator[bytes]:
    """The page's content.

    `total` is more than there are records where the batch was stopped. `sheet` is where ends are filled in.
    """
    before, after = files(__package__).joinpath("gallery.html").read_bytes().split(b"@REPORT@")
    to_fill_in = sheet and {
        "name": sheet.name,
        "link": _link(str(sheet), out_dir),
        "flags": quoted("--options", str(sheet)),
    }
    yield before + b'{"total": %d, "sheet": %b, "cards": [' % (total, dumps(to_fill_in))
    for at, record in enumerate(records):
        yield (b",\n" if at else b"\n") + dumps(_card(record, out_dir))
    yield b"]}" + after


def _link(path: str | None, out_dir: Path) -> str | None:
    """The address of an output from the page, which holds when their folder is moved."""
    if path is None or not PurePath(path).is_relative_to(out_dir):
        return None
    return quote(os.fsencode(PurePath(path).relative_to(out_dir).as_posix()))


def _card(record: Record, out_dir: Path) -> Record:
    written, payload = record["files"], record.get("payload")
    thumbnail = _link(record["batch"].get("thumbnail"), out_dir)
    picture = _link(written.get("overlay") or written.get("reach") or written.get("ends"), out_dir)
    card = {key: record.get(key) for key in ("input", "message", "size", "length", "warnings")} | {
        "title": title(record),
        "verdict": verdict(record),
        "numbered": bool(record.get("candidates")),
        "picture": picture or thumbnail,
        "thumbnail": thumbnail,
        "payload": payload and payload | {"link": _link(written.get("payload"), out_dir)},
    }
    return {key: value for key, value in card.items() if value}
