"""The files that pages have sent. They are kept in memory, and never written to the disk."""

from __future__ import annotations

import re
import secrets
from collections import OrderedDict
from collections.abc import Callable

from mazeimg.core.escaping import printable
from mazeimg.views.web.messages import Upload

_LONGEST_NAME = 255
"""No common file system has longer ones."""


class Uploads:
    """At most `most` files, of `most_bytes` together. The one that was used longest ago makes room."""

    def __init__(self, most: int, most_bytes: int, on_removal: Callable[[Upload], None]) -> None:
        self._most, self._most_bytes, self._on_removal = most, most_bytes, on_removal
        self._kept: OrderedDict[str, Upload] = OrderedDict()

    def add(self, name: str, content: bytes) -> Upload:
        name = printable(re.split(r"[/\\]", name)[-1][-_LONGEST_NAME:])
        upload = Upload(secrets.token_urlsafe(16), name if name.strip(".-") else "maze", content)
        self._kept[upload.id] = upload
        while len(self._kept) > self._most or self._bytes() > self._most_bytes:
            self.remove(next(iter(self._kept)))
        return upload

    def _bytes(self) -> int:
        return sum(len(upload.content) for upload in self._kept.values())

    def get(self, id: str) -> Upload | None:
        if id in self._kept:
            self._kept.move_to_end(id)
        return self._kept.get(id)

    def remove(self, id: str) -> None:
        if (upload := self._kept.pop(id, None)) is not None:
            self._on_removal(upload)
