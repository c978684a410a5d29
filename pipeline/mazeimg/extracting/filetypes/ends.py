"""A parser of a file's end reads untrusted bytes from `start`, and gives None if they don't parse."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import NamedTuple


class Budget:
    """How many more bytes one scan may decompress. They are counted and thrown away."""

    left: int = 64 << 20
    """A fraction of a second's work, and more than most paths could hold even when packed."""


class Parsed(NamedTuple):
    end: int
    preview: str = ""
    sound: bool = True
    """False where a checksum fails, or where the budget ran out before the end."""


Parser = Callable[[bytes, int, Budget], Parsed | None]


def parse(parser: Parser, data: bytes, start: int, budget: Budget) -> Parsed | None:
    """Run a parser. One that reads past the end of the data has met a truncated file."""
    try:
        parsed = parser(data, start, budget)
    except (IndexError, struct.error):
        return None
    return parsed if parsed is not None and start < parsed.end <= len(data) else None
