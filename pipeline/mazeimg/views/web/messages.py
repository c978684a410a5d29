"""What passes between the page, the server and a worker."""

from __future__ import annotations

import json
from typing import Any, NamedTuple
from urllib.parse import quote

PICTURE_JOBS = {
    "open": "solving.describe",
    "solve": "solving.solve",
    "snap": "solving.snap",
    "brush": "solving.brush",
    "readings": "readings.readings",
    "layer": "layers.layer",
    "values": "layers.values",
    "search": "layers.search",
    "scan": "hidden.scan",
    "extract": "hidden.extract",
    "moves": "downloads.moves",
    "download": "downloads.download",
}
SHEET_JOBS = {"preview": "sheets.preview", "pdf": "sheets.pdf"}
JOBS = PICTURE_JOBS | SHEET_JOBS
"""For each name in the API, the function that a worker calls. The server's process imports none of them."""
SLOW_JOBS = ("readings",)
"""These take seconds, while the user goes on with the picture. They must not hold up its own worker."""


class Upload(NamedTuple):
    """A file from the page. Its name is only ever shown, and never opened."""

    id: str
    name: str
    content: bytes


class Job(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Reply(NamedTuple):
    """An HTTP response."""

    content: bytes
    media_type: str = "application/json"
    status: int = 200
    headers: dict[str, str] | None = None

    @classmethod
    def of(cls, record: Any, status: int = 200) -> Reply:
        return cls(json.dumps(record, separators=(",", ":")).encode(), status=status)

    @classmethod
    def of_file(cls, name: str, content: bytes, command: str, doubts: int = 0) -> Reply:
        """A download, with the command that writes the same. No browser takes its type for a page."""
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
            "X-Command": quote(command, errors="replace"),
            "X-Doubts": str(doubts),
        }
        return cls(content, "application/octet-stream", headers=headers)

    @classmethod
    def of_error(cls, status: int, message: str) -> Reply:
        return cls.of({"status": "error", "message": message}, status)
