"""The frame that `hide` puts round a payload: magic, version, length and checksum. See docs/formats.md."""

from __future__ import annotations

import struct
import zlib
from typing import NamedTuple

MAGIC = b"\x89MZI"
VERSION = 1
_HEADER = struct.Struct(">4sBII")
HEADER_SIZE = _HEADER.size


class Framed(NamedTuple):
    payload: bytes
    fault: str = ""
    """Why the payload can't be trusted, if it can't."""


def _checksum(payload: bytes) -> int:
    return zlib.crc32(payload, zlib.crc32(struct.pack(">BI", VERSION, len(payload))))


def wrap(payload: bytes) -> bytes:
    return _HEADER.pack(MAGIC, VERSION, len(payload), _checksum(payload)) + payload


def unwrap(data: bytes, start: int = 0) -> Framed | None:
    """What the frame at `start` holds, or None where there is no frame.

    >>> unwrap(wrap(b"hi") + b"noise")
    Framed(payload=b'hi', fault='')
    """
    if len(data) < start + HEADER_SIZE or not data.startswith(MAGIC, start):
        return None
    _, version, length, checksum = _HEADER.unpack_from(data, start)
    body = start + HEADER_SIZE
    if version != VERSION:
        return Framed(data[body:], f"its frame has version {version}, which needs a newer mazeimg")
    payload = data[body : body + length]
    if len(payload) < length:
        return Framed(payload, f"the path ends after {len(payload):,} of its {length:,} bytes")
    return Framed(payload, "" if checksum == _checksum(payload) else "its checksum fails: it is damaged")
