"""What Pillow leaves undone for PNG: checksums of the pixels, missing rows, large metadata, and 16 bits."""

from __future__ import annotations

import io
import struct
import zlib
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin

from mazeimg.core.picture import Array

_FIRST_CHUNK = 8
_BIT_DEPTH = 24
"""Where each lies in every PNG."""
_CHUNK_FRAME = 12
"""The bytes of a chunk's length, kind and checksum."""
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_MAY_TURN = (b"XML:com.adobe.xmp\0", b"Raw profile type exif\0", b"exif\0")
"""The keywords of the texts in which Pillow looks for an orientation."""
_MARKS = (91, 92)
"""Two values that a maze's last pixel seldom has."""


class File(io.BytesIO):
    """A PNG whose checksums hold, which reads as if it had no metadata but its orientation.

    Pillow refuses a picture for a large or damaged comment. Passing over such chunks needs no copy.
    """

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.content, self.depth = content, content[_BIT_DEPTH]
        self.transparent = b""
        self.skips: dict[int, int] = {}
        view, at = memoryview(content), _FIRST_CHUNK
        while at + _CHUNK_FRAME <= len(content):
            length, kind = struct.unpack_from(">I4s", content, at)
            end = at + _CHUNK_FRAME + length
            if kind == b"IEND" or end > len(content):  # Pillow tells whether any pixels are cut off.
                break
            body = view[at + 8 : end - 4]
            damaged = zlib.crc32(view[at + 4 : end - 4]) != int.from_bytes(view[end - 4 : end])
            if kind not in _PIXEL_CHUNKS:
                if damaged or not _may_turn(kind, body):
                    self.skips[at] = end
            elif damaged:
                raise ValueError(f"the checksum of its {kind.decode()} chunk fails")
            elif kind == b"tRNS":
                self.transparent = bytes(body)
            at = end
        self.has_more = at + _CHUNK_FRAME < len(content)

    def read(self, size: int | None = -1, /) -> bytes:
        while self.tell() in self.skips:
            self.seek(self.skips[self.tell()])
        return super().read(size)

    def stripped(self) -> bytes:
        edges = [0, *(edge for skip in self.skips.items() for edge in skip), len(self.content)]
        return b"".join(self.content[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _may_turn(kind: bytes, body: memoryview) -> bool:
    """Whether a chunk may hold an orientation, and is small enough for Pillow."""
    most = PngImagePlugin.MAX_TEXT_CHUNK
    if kind not in _TEXT_CHUNKS or len(body) > most or not bytes(body).startswith(_MAY_TURN):
        return kind == b"eXIf"
    text = bytes(body).partition(b"\0")[2]
    if kind == b"tEXt" or (kind == b"iTXt" and text.startswith(b"\0")):
        return True
    packed = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
    try:
        return len(zlib.decompressobj().decompress(packed, most)) < most
    except zlib.error:
        return False


def load(image: Any, file: File) -> None:
    """Decode the frame that `image` stands at."""
    if image.mode in ("1", "L") and file.transparent:
        # Pillow scales the samples of a 2- or 4-bit picture up to 255, but not the one that is transparent.
        image.info["transparency"] = int.from_bytes(file.transparent[:2]) * 255 // (2**file.depth - 1)
    if image.tell():
        image.load()
    elif _keeps(image, _MARKS[0]) and _keeps(PngImagePlugin.PngImageFile(File(file.content)), _MARKS[1]):
        raise ValueError(f"its data ends before its {image.height:,} rows do")


def _keeps(image: Any, mark: int) -> bool:
    """Decode over a mark on the pixel that comes last. Pillow leaves missing rows black without a word."""
    x, y = image.width - 1, image.height - 1
    if image.info.get("interlace") and y:  # The last pass fills in the odd rows.
        y -= 1 - y % 2
    canvas = Image.new(image.mode, image.size, None)
    canvas.putpixel((x, y), mark)
    before = canvas.getpixel((x, y))
    image.im = canvas.im
    return bool(image.getpixel((x, y)) == before)


def deep_colour(image: Image.Image, file: File) -> Array | None:
    """The 16-bit samples of which Pillow kept the high bytes, or None where OpenCV doesn't give them."""
    import cv2

    encoded, frame = np.frombuffer(file.stripped(), np.uint8), image.tell()
    try:
        values: Array = cv2.imdecodemulti(encoded, cv2.IMREAD_UNCHANGED, range=(frame, frame + 1))[1][0]
    except (cv2.error, IndexError):
        return None
    values = values[..., [2, 1, 0, 3][: len(image.getbands())]]
    return values if np.array_equal(values >> 8, np.asarray(image)) else None
