"""What a scan finds."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mazeimg.core.escaping import printable
from mazeimg.extracting.recipe import Recipe

_PREVIEW_CHARACTERS = 72


@dataclass(frozen=True)
class Finding:
    """Something recognised along a path."""

    type: str
    """A file's usual ending (`zip`, `png`, `zlib`, `txt`, `bin`), or `flag`, or `pattern`."""
    data: bytes = field(repr=False)
    recipe: Recipe
    """Reads exactly `data`, or its base64 where `encoding` says so."""
    preview: str = ""
    """One short line, free of control characters."""
    confirmed: bool = False
    """Whether it was parsed to its end, or its frame's checksum holds."""
    encoding: str = ""
    """`base64`, once for each layer that was taken off `data`."""
    by_cell: bool = False
    """Whether it was read from the cells of an enlarged maze, and not from the path's every pixel."""

    @property
    def extension(self) -> str:
        """For a file of `data`, without the dot."""
        return "txt" if self.type in ("flag", "pattern") else self.type

    @property
    def flags(self) -> str:
        """The `extract` flags whose output begins with this finding. `recipe.flags` also ends with it."""
        return "--cell auto " * self.by_cell + replace(self.recipe, length=None).flags

    def record(self) -> dict[str, Any]:
        """The finding in JSON."""
        return {
            "type": self.type,
            "bytes": len(self.data),
            "flags": self.flags,
            "length": self.recipe.length,
            "confirmed": self.confirmed,
            "encoding": self.encoding or None,
            "preview": self.preview,
        }


class Hit(NamedTuple):
    """A finding in the making: bytes `start` to `end` of a stream, and what they are."""

    start: int
    end: int
    type: str
    data: bytes
    preview: str
    evidence: float = 0
    """In bits, net of the search. Of two readings of the same pixels, the one with more is the real one."""
    confirmed: bool = False
    framed: bool = False
    flagged: bool = False
    """Whether it is or holds a contest flag, or a match of the user's pattern."""
    layers: int = 0
    """Of base64."""


def preview(content: bytes | str) -> str:
    r"""The start of untrusted text on one line, with all that a terminal might obey spelled out.

    >>> print(preview(b"red\x1b[31m\n\xff"))
    red\x1b[31m\n\xff
    """
    head = content[: 4 * _PREVIEW_CHARACTERS + 4]
    text = head if isinstance(head, str) else head.decode("utf-8", "backslashreplace")
    shown = printable(text)
    return shown if len(shown) <= _PREVIEW_CHARACTERS else shown[: _PREVIEW_CHARACTERS - 3] + "..."
