"""Untrusted data on one short line."""

from __future__ import annotations

from mazeimg.core.escaping import printable

_PREVIEW_CHARACTERS = 72
_UTF8_BYTES = 4
"""The most that one character takes."""


def preview(content: bytes | str) -> str:
    r"""The start of untrusted text on one line, with all that a terminal might obey spelled out.

    >>> print(preview(b"red\x1b[31m\n\xff"))
    red\x1b[31m\n\xff
    """
    head = content[: _UTF8_BYTES * (_PREVIEW_CHARACTERS + 1)]
    text = head if isinstance(head, str) else head.decode("utf-8", "backslashreplace")
    return shortened(printable(text), _PREVIEW_CHARACTERS)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - len("...")] + "..."
