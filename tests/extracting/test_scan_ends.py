"""Finding where a file ends, in bytes that nobody vouches for."""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import wave
import zipfile
import zlib
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mazeimg
from fuzzing import damaged, seeded
from mazeimg.extracting.filetypes import archives, ends, signatures
from mazeimg.extracting.filetypes.signatures import after_end

PROSE = b"Turn left at the well, and keep one hand on the wall. " * 8
PHOTO = Image.fromarray(np.random.default_rng(0).integers(0, 256, (16, 24, 3), np.uint8))


def saved(kind, image=PHOTO, **settings):
    image.save(buffer := io.BytesIO(), kind, **settings)
    return buffer.getvalue()


def zipped(members, comment=b""):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(PROSE)
        archive.addfile(member, io.BytesIO(PROSE))
    return buffer.getvalue()


def sound(frames=300):
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(Random(0).randbytes(frames))
    return buffer.getvalue()


def tagged(wav, *, pad=b"", counted=True):
    """With chunks behind the samples, which the size in the header may leave out."""
    tags = pad + b"LIST\x0c\0\0\0INFOINAM\0\0\0\0" + b"_PMX\3\0\0\0<x>\0" + b"id3 \2\0\0\0ID"
    return wav[:4] + struct.pack("<I", len(wav) - 8 + len(tags) * counted) + wav[8:] + tags


def with_fill_bytes():
    """Any marker may have more 0xFF before it, a restart in the middle of a scan too."""
    jpeg = saved("JPEG", restart_marker_blocks=1)
    assert b"\xff\xd0" in jpeg
    for marker in (b"\xff\xd0", b"\xff\xda", b"\xff\xd9"):
        jpeg = jpeg.replace(marker, b"\xff\xff" + marker)
    return jpeg


def with_large_dictionary():
    """The header of `xz --lzma2=dict=128MiB`, without the gigabyte that packing with it takes."""
    packed = bytearray(lzma.compress(PROSE))
    packed[16] = 30
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    assert lzma.decompress(packed) == PROSE
    return bytes(packed)


def seven_zip():
    header = struct.pack("<QQI", 40, 20, 0)
    return (
        b"7z\xbc\xaf\x27\x1c\0\4" + struct.pack("<I", zlib.crc32(header)) + header + Random(0).randbytes(60)
    )


def revised_pdf():
    first = saved("PDF") + b"\n"
    return first + b"xref\n0 0\ntrailer\n<<>>\nstartxref\n%d\n%%%%EOF\n" % len(first)


FILES = {
    "zip": zipped({"a.txt": PROSE}),
    "zip with a comment": zipped({"a.txt": PROSE}, b"PK\5\6 is not the end\0\0"),
    "zip in a zip": zipped({"in.zip": zipped({"a": b"1"}), "b.png": saved("PNG")}),
    "zip of nothing": zipped({}),
    "epub": zipped({"mimetype": b"application/epub+zip"}),
    "png": saved("PNG"),
    "jpg": saved("JPEG"),
    "jpg in several scans": saved("JPEG", progressive=True),
    "jpg with a thumbnail": saved("JPEG", exif=b"Exif\0\0" + saved("JPEG")),
    "jpg with fill bytes": with_fill_bytes(),
    "jpg with a second picture": saved("MPO", save_all=True, append_images=[PHOTO.rotate(180), PHOTO]),
    "gif": saved("GIF"),
    "gif of two frames": saved("GIF", save_all=True, append_images=[PHOTO.rotate(180)], comment=b";;"),
    "pdf": saved("PDF"),
    "pdf with a revision": revised_pdf(),
    "gz": gzip.compress(PROSE, mtime=0),
    "gz of two members": gzip.compress(PROSE, mtime=0) + gzip.compress(b"more", mtime=0),
    "gz of megabytes": gzip.compress(bytes(3 << 20), mtime=0),
    "bz2": bz2.compress(PROSE),
    "bz2 of megabytes": bz2.compress(bytes(3 << 20)),
    "xz": lzma.compress(PROSE),
    "xz of noise": lzma.compress(Random(0).randbytes(9000)),
    "xz of padded streams": lzma.compress(PROSE) + bytes(8) + lzma.compress(b"more"),
    "xz with a large dictionary": with_large_dictionary(),
    "zlib": zlib.compress(PROSE),
    "zlib stored": zlib.compress(PROSE, 0),
    "bmp": saved("BMP"),
    "bmp that states no size": b"BM\0\0\0\0" + saved("BMP")[6:],
    "tif": saved("TIFF"),
    "tif with its directory last": saved("TIFF", compression="tiff_lzw"),
    "ppm": saved("PPM"),
    "pbm": saved("PPM", PHOTO.convert("1")),
    "avif": saved("AVIF"),
    "webp": saved("WEBP", lossless=True),
    "wav": sound(),
    "wav of odd length": sound(301),
    "wav with tags": tagged(sound()),
    "wav with tags after a pad": tagged(sound(301), pad=b"\0"),
    "wav with tags and no pad": tagged(sound(301)),
    "wav with appended tags": tagged(sound(301), pad=b"\0", counted=False),
    "tar": tarred(),
    "7z": seven_zip(),
}
PARSERS = list(dict.fromkeys(signature.parser for signature in signatures.SIGNATURES if signature.parser))


def scan(stream):
    return mazeimg.scan(
        np.frombuffer(stream, np.uint8).reshape(1, -1, 1), [(x, 0) for x in range(len(stream))]
    )


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("before", "after"), [(0, 0), (0, 500), (333, 500)])
def test_a_file_is_cut_at_its_true_end(name, before, after):
    noise = Random(1).randbytes
    found = scan(noise(before) + FILES[name] + noise(after))
    assert [(each.type, each.confirmed, each.recipe.skip) for each in found] == [
        (name.split()[0], True, before)
    ]
    assert found[0].data == FILES[name]


@pytest.mark.parametrize("name", ["zip", "png", "jpg", "gif", "pdf", "gz", "bz2", "xz", "zlib"])
def test_two_files_in_a_row_are_two_findings(name):
    other = zipped({"big": Random(2).randbytes(4000)})
    assert [found.data for found in scan(FILES[name] + other)] == [other, FILES[name]]


@pytest.mark.parametrize("name", ["zip", "png", "jpg", "gif", "gz", "bz2", "xz"])
def test_a_truncated_file_is_kept_but_not_confirmed(name):
    found = scan(FILES[name][:-12])[0]
    assert (found.type, found.confirmed, found.data) == (name, False, FILES[name][:-12])


def test_a_png_with_a_wrong_checksum_is_cut_but_not_confirmed():
    damaged = FILES["png"][:19] + b"\x07" + FILES["png"][20:]
    (found,) = scan(damaged + bytes(50))
    assert (found.type, found.confirmed, found.data) == ("png", False, damaged)


def test_an_xz_keeps_its_padding_but_not_the_zeros_of_an_unused_path():
    assert scan(FILES["xz"] + bytes(8) + b"\x93\x07")[0].data == FILES["xz"] + bytes(8)
    assert scan(FILES["xz"] + bytes(400))[0].data == FILES["xz"]


def test_an_mpo_that_lost_its_further_pictures_ends_with_its_first():
    whole = FILES["jpg with a second picture"]
    first = whole[: whole.index(b"\xff\xd9") + 2]
    assert after_end(first + PROSE) == PROSE


@pytest.mark.parametrize(
    "name", [name for name in FILES if name[:3] in "png jpg gif pdf bmp tif ppm pbm avi web"]
)
def test_what_follows_a_picture_is_told_from_it(name):
    assert after_end(FILES[name]) == b""
    assert after_end(FILES[name] + FILES["zip"]) == FILES["zip"]


def test_a_sentence_with_a_p_and_numbers_is_no_picture():
    text = b"Row P5 20 20 255 is full, and so is P4 8 2\nof the stalls. " + PROSE
    assert [found.type for found in scan(text)] == ["txt"]


def test_nothing_follows_a_file_whose_end_is_unknown():
    assert after_end(saved("TGA") + PROSE) == after_end(FILES["png"][:-20]) == after_end(b"") == b""


def test_a_zlib_stream_with_a_small_window_is_found_at_the_start():
    packed = zlib.compress(PROSE, wbits=10)
    assert scan(packed + bytes(9))[0].data == packed


@pytest.mark.parametrize(
    ("compress", "parser"),
    [
        (zlib.compress, archives.zlib_end),
        (gzip.compress, archives.gzip_end),
        (bz2.compress, archives.bzip2_end),
        (lzma.compress, archives.xz_end),
    ],
)
def test_decompression_stops_at_its_budget(compress, parser):
    budget = ends.Budget()
    budget.left = 100_000
    parsed = ends.parse(parser, compress(bytes(2 << 20)), 0, budget)
    assert not parsed.sound
    assert budget.left > -10_000


def survives(data):
    for parser in PARSERS:
        parsed = ends.parse(parser, data, 0, ends.Budget())
        assert parsed is None or (0 < parsed.end <= len(data) and parsed.preview.isprintable())


@given(st.binary(max_size=300))
def test_the_parsers_survive_arbitrary_bytes(data):
    survives(data)


@given(st.sampled_from(sorted(FILES)), st.data())
def test_the_parsers_and_the_scan_survive_truncated_and_damaged_files(name, draw):
    data = bytearray(FILES[name])
    for at, value in draw.draw(st.lists(st.tuples(st.integers(-120, 60), st.integers(0, 255)), max_size=4)):
        with suppress(IndexError):
            data[at] = value
    data = bytes(data[: draw.draw(st.none() | st.integers(1, len(data)))]) + draw.draw(st.binary(max_size=20))
    survives(data)
    for found in scan(data):
        assert found.preview.isprintable()


def test_the_parsers_survive_seeded_damage():
    small = [content for name, content in FILES.items() if "megabytes" not in name]
    for chance in seeded(quick=1500):
        data = damaged(chance, chance.choice(small) + chance.choice([b"", chance.choice(small)]))
        survives(data)
        assert data.endswith(after_end(data)), chance.round
        if data and chance.round % 100 == 0:
            assert all(found.preview.isprintable() for found in scan(data))
