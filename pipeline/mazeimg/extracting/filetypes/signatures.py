"""How files begin, and what each type is called."""

from __future__ import annotations

from typing import NamedTuple

from mazeimg.extracting import frame
from mazeimg.extracting.filetypes import archives, containers, ends, pictures

_MIMETYPE_WITHIN = 64
"""EPUB and OpenDocument are ZIPs whose first member, `mimetype`, is named this near the start."""


class Signature(NamedTuple):
    magic: bytes
    then: bytes = b""
    """A regular expression for what follows the magic."""
    bits: int = 0
    """How unlikely noise is to match `then`: once in 2 to this power."""
    parser: ends.Parser | None = None
    type: str = ""
    """Where empty, `filetype` names it."""
    depth: int = 0
    """How far into the file the magic lies."""


FRAME = Signature(frame.MAGIC, rb"[\x01-\x08]", 5)
ZLIB = Signature(b"", parser=archives.zlib_end, type="zlib")

# `filetype` looks only at the start of what it is given, and takes two bytes for a BMP or an MP3. This table
# says where in a stream to ask it, and asks for enough bytes that noise won't do.
SIGNATURES = (
    FRAME,
    Signature(b"PK\3\4", rb"[\0-\x3f][\0\x03]..[\0-\x63]\0", 18, archives.zip_end, "zip"),
    Signature(b"PK\5\6", rb"\0{16}", 0, archives.zip_end, "zip"),
    Signature(b"\x89PNG\r\n\x1a\n", b"", 0, pictures.png_end, "png"),
    Signature(b"\xff\xd8\xff", rb"[\xe0-\xef]..(?:JFIF|Exif)\0", 42, pictures.jpeg_end, "jpg"),
    Signature(b"\xff\xd8\xff", b"", 0, pictures.jpeg_end, "jpg"),
    Signature(b"GIF8", rb"[79]a", 15, pictures.gif_end, "gif"),
    Signature(b"%PDF-", rb"\d\.\d", 17, containers.pdf_end, "pdf"),
    Signature(b"\x1f\x8b\x08", rb"[\0-\x1f].{4}[\0\x02\x04][\0-\x0d\xff]", 13, archives.gzip_end, "gz"),
    Signature(b"\x1f\x8b\x08", b"", 0, archives.gzip_end, "gz"),
    Signature(b"BZh", rb"[1-9](?:1AY&SY|\x17rE8P\x90)", 51, archives.bzip2_end, "bz2"),
    Signature(b"\xfd7zXZ\0", b"", 0, archives.xz_end, "xz"),
    *(ZLIB._replace(magic=bytes([0x78, level])) for level in (0x01, 0x5E, 0x9C, 0xDA)),
    Signature(b"RIFF", rb"....(?:WAVE|WEBP|AVI )", 30, containers.riff_end),
    Signature(b"BM", rb"....\0{4}..\0\0[\x28\x34\x38\x6c\x7c]\0\0\0.{8}\x01\0", 24, pictures.bmp_end),
    Signature(b"7z\xbc\xaf\x27\x1c", b"", 0, archives.seven_zip_end),
    Signature(b"ustar", rb"\x0000|  \0", 23, archives.tar_end, "tar", depth=257),
    Signature(b"ftyp", rb"[ -~]{4}\0", 13, containers.boxes_end, depth=4),
    Signature(b"II*\0", rb"[\x08\x10]\0\0\0", 16, pictures.tiff_end),
    Signature(b"MM\0*", rb"\0\0\0[\x08\x10]", 16, pictures.tiff_end),
    *(Signature(magic, parser=pictures.tiff_end) for magic in (b"II*\0", b"MM\0*")),
    *(
        Signature(magic, rb"\s", 5, pictures.netpbm_end, kind)
        for magic, kind in ((b"P4", "pbm"), (b"P5", "pgm"), (b"P6", "ppm"))
    ),
    Signature(b"\x7fELF", rb"[\x01\x02][\x01\x02]\x01", 22),
    Signature(b"MZ", rb"(?=.{62,1024}PE\0\0)", 22),
    Signature(b"ID3", rb"[\x02-\x04]\0.[\0-\x7f]{4}[A-Z]{3}", 28),
    Signature(b"FORM", rb"....AIFF", 32),
    Signature(b"\x1aE\xdf\xa3", rb".{0,64}B\x82", 10),
    *map(Signature, (b"Rar!\x1a\7", b"OggS\0\2", b"fLaC", b"MThd\0\0\0\6", b"8BPS\0")),
    *map(Signature, (b"SQLite format 3\0", b"!<arch>\n", b"MSCF\0\0\0\0", b"\x28\xb5\x2f\xfd", b"LZIP\1")),
    *map(Signature, (b"\x04\x22\x4d\x18", b"\x89LZO\0\r\n", b"\xed\xab\xee\xdb", b"gimp xcf ", b"FLV\1")),
    *map(Signature, (b"wOFF", b"wOF2", b"OTTO\0", b"\0asm\1\0\0\0", b"NES\x1a", b"{\\rtf1", b"%!PS")),
    *map(Signature, (b"#!AMR\n", b"0&\xb2u\x8ef\xcf\x11", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")),
)


def name_of(content: bytes, signature: Signature) -> str:
    packaged = signature.type == "zip" and (
        b"mimetype" in content[:_MIMETYPE_WITHIN] or b"[Content_Types].xml" in content
    )
    if signature.type and not packaged:
        return signature.type

    import filetype

    try:
        return str(filetype.guess_extension(content) or signature.type)
    except (IndexError, ValueError, RecursionError):
        return signature.type


def after_end(content: bytes) -> bytes:
    """The bytes after a picture file's own end, which no viewer shows. Empty where the end can't be told."""
    for signature in SIGNATURES:
        parser = signature.parser if content.startswith(signature.magic, signature.depth) else None
        if parser and (parsed := ends.parse(parser, content, 0, ends.Budget())):
            return content[parsed.end :]
    return b""
