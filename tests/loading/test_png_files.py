"""PNG: metadata never stops a picture from loading, and damaged pixels always do."""

import io
import struct
import zlib

import numpy as np
import png
import pytest
from PIL import Image

import mazeimg
from pixels import rgba, saved

NOISE = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
PLAIN = saved(Image.fromarray(NOISE), "PNG")
HEADER_END, LAST_CHUNK = 33, -12
LARGE = b"x" * (2 << 20)
XMP = b"XML:com.adobe.xmp\0"


def chunk(kind, body, damage=0):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body) ^ damage)


def written(values, **settings):
    writer = png.Writer(values.shape[1], len(values), **settings)
    writer.write(buffer := io.BytesIO(), values.reshape(len(values), -1).tolist())
    return buffer.getvalue()


METADATA = {
    "packed comment": chunk(b"zTXt", b"Comment\0\0" + zlib.compress(LARGE)),
    "packed XMP": chunk(b"iTXt", XMP + b"\1\0\0\0" + zlib.compress(LARGE)),
    "profile": chunk(b"iCCP", b"sRGB\0\0" + zlib.compress(LARGE)),
    "damaged comment": chunk(b"tEXt", b"Comment\0hello", damage=1),
    "short chunk": chunk(b"pHYs", b"\0"),
    "keyword that Pillow obeys": chunk(b"tEXt", b"interlace\0yes"),
}


@pytest.mark.parametrize("name", METADATA)
@pytest.mark.parametrize("at", [HEADER_END, LAST_CHUNK])
def test_metadata_changes_no_pixel(name, at, capfd):
    deep = NOISE.astype(np.uint16) * 251
    for content, values in ((PLAIN, NOISE), (written(deep, greyscale=False, alpha=True, bitdepth=16), deep)):
        assert (rgba(content[:at] + METADATA[name] * 2 + content[at:]) == values).all()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("packed", [False, True])
def test_an_orientation_in_xmp_still_turns_the_picture(packed):
    text = b'<x tiff:Orientation="6"/>'
    body = XMP + bytes([packed, 0, 0, 0]) + (zlib.compress(text) if packed else text)
    assert mazeimg.load(PLAIN[:HEADER_END] + chunk(b"iTXt", body) + PLAIN[HEADER_END:]).size == (5, 7)


def test_a_comment_that_names_a_chunk_is_not_that_chunk():
    content = written(np.array([[0, 1, 2, 3]]), greyscale=True, bitdepth=2, transparent=2)
    content = content[:HEADER_END] + chunk(b"tEXt", b"a\0tRNS\0\1") + content[HEADER_END:]
    assert rgba(content)[0, :, 3].tolist() == [255, 255, 0, 255]


def test_pixels_whose_checksum_fails_are_refused():
    content = bytearray(PLAIN)
    content[LAST_CHUNK - 1] ^= 1
    with pytest.raises(mazeimg.FileError, match="checksum of its IDAT"):
        mazeimg.load(content)


def test_a_missing_end_marker_loses_nothing():
    assert (rgba(PLAIN[:LAST_CHUNK]) == NOISE).all()


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "I;16"])
def test_missing_rows_are_not_made_black(mode):
    content = saved(Image.new(mode, (7, 5)), "PNG")
    taller = chunk(b"IHDR", struct.pack(">II", 7, 6) + content[24:29])
    with pytest.raises(mazeimg.FileError, match="ends before its 6 rows"):
        mazeimg.load(content[:8] + taller + content[HEADER_END:])


@pytest.mark.parametrize("interlace", [False, True])
def test_a_picture_of_any_one_grey_is_whole(interlace):
    for grey in range(256):
        values = np.full((1 + grey % 4, 1 + grey % 3), grey)
        assert (rgba(written(values, greyscale=True, interlace=interlace))[..., 0] == grey).all()


def test_the_file_is_kept_only_for_what_follows_its_end():
    assert mazeimg.load(PLAIN).content == b""
    assert mazeimg.load(PLAIN + b"more").content == PLAIN + b"more"
