"""PGM and PPM with their samples as stored. Pillow rounds colour to 8 bits, pixel by pixel."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Picture
from mazeimg.loading.arrays import from_values

_HIGHEST_MAXIMUM = 65535
_COMMENT = rb"#[^\r\n]*+"
_NUMBER = rb"(?:\s|%b)++(\d{1,10})" % _COMMENT
_HEADER = rb"P(?:([14])%b%b|([2356])%b%b%b)(?:%b)?\s" % (*[_NUMBER] * 5, _COMMENT)


class Header(NamedTuple):
    kind: int
    """The digit after the P: 1 to 3 are bitmap, grey and colour as text, and 4 to 6 the same in binary."""
    width: int
    height: int
    maximum: int
    """The value of white."""
    end: int

    @property
    def plain(self) -> bool:
        return self.kind <= 3

    @property
    def channels(self) -> int:
        return 3 if self.kind in (3, 6) else 1

    @property
    def sample_bytes(self) -> int:
        return 1 if self.maximum <= 255 else 2

    @property
    def length(self) -> int:
        """The bytes that the pixels take in a binary form."""
        row = -(-self.width // 8) if self.kind == 4 else self.width * self.channels * self.sample_bytes
        return row * self.height


def header(content: bytes) -> Header | None:
    match = re.match(_HEADER, content)
    if match is None:
        return None
    kind, width, height, *maximum = (int(number) for number in match.groups() if number)
    return Header(kind, width, height, maximum[0] if maximum else 1, match.end())


def decode(content: bytes, head: Header) -> Picture:
    """Damage raises a ValueError."""
    shape = head.height, head.width, head.channels
    if head.plain:
        values = _numbers(content[head.end :], head)
    elif len(content) < head.end + head.length:
        raise ValueError(f"it has {len(content) - head.end:,} of its {head.length:,} bytes of pixels")
    else:
        values = np.frombuffer(content, f">u{head.sample_bytes}", head.length // head.sample_bytes, head.end)
    if not 0 < head.maximum <= _HIGHEST_MAXIMUM or (head.plain and values.max() > head.maximum):
        raise ValueError(f"its samples don't fit its stated maximum of {head.maximum}")
    values = values.astype(f"u{head.sample_bytes}").reshape(shape)
    picture = stretched(values, head.maximum)
    return replace(picture, mode=picture.mode.replace("L;16", "I"))  # Pillow's name for deep grey.


def _numbers(text: bytes, head: Header) -> Array:
    """The samples of a plain form."""
    digits = re.split(rb"[^\d\s]", re.sub(_COMMENT, b"", text), maxsplit=1)[0].strip()
    values: Array = np.fromstring(digits, np.int64, sep=" ")
    count = head.width * head.height * head.channels
    if len(values) < count:
        raise ValueError(f"it has {len(values):,} of its {count:,} samples")
    return values[:count]


def stretched(values: Array, maximum: int) -> Picture:
    """A picture of samples whose white is `maximum`. No two levels merge, so `Picture.stored` undoes it."""
    full = int(np.iinfo(values.dtype).max)
    if maximum == full:
        return from_values(values)
    levels = (np.arange(maximum + 1) * full / maximum).round().astype(values.dtype)
    note = (
        f"the file's samples run from 0 to {maximum}: `extract` and `scan` read them as stored, "
        f"and colours and rules see them stretched to {full}"
    )
    return replace(from_values(levels.take(values, mode="clip")), maximum=maximum, notes=(note,))
