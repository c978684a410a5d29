"""TIFF's pages, and the layouts that Pillow cuts to 8 bits, garbles or refuses. tifffile reads those."""

from __future__ import annotations

import io
import logging
import math
from dataclasses import replace

import numpy as np
from PIL.ExifTags import Base as Tag
from tifffile import EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG, TIFF, TiffFile, TiffPage

from mazeimg.core.picture import Array, Picture
from mazeimg.loading import images
from mazeimg.loading.arrays import from_values

ONE_TILE = 4096 * 4096
"""Pixels that a tile may always take, however small the picture and the limit: the largest usual tile."""

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # Damage gets our one message.


def pages(content: bytes) -> list[tuple[int, TiffPage]]:
    """Each page with its place among all the file's pictures. A thumbnail or a mask is no page."""
    pictures = list(enumerate(page.aspage() for page in TiffFile(io.BytesIO(content)).pages))
    return [(k, page) for k, page in pictures if not (page.is_reduced or page.is_mask)] or pictures


def is_beyond_pillow(page: TiffPage) -> bool:
    """Whether it is grey or RGB in samples of several bytes, in extra planes, or in big-endian BigTIFF."""
    is_plain = page.photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB)
    extra_planes = page.planarconfig == PLANARCONFIG.SEPARATE and page.extrasamples
    depths = (8, 16, 32, 64) if extra_planes or page.parent.tiff is TIFF.BIG_BE else (16, 32, 64)
    return is_plain and page.dtype is not None and page.dtype.kind in "uif" and page.bitspersample in depths


def decode(content: bytes, place: int, page: TiffPage) -> Picture:
    """A page that is beyond Pillow."""
    colours = 3 if page.photometric == PHOTOMETRIC.RGB else 1
    extra = (*page.extrasamples, EXTRASAMPLE.UNASSALPHA)[0] if page.samplesperpixel > colours else None
    stored = _samples(content, place, page)[..., : colours + bool(extra)]
    values, reason = images.fitted(stored)
    white = np.iinfo(values.dtype).max
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        values[..., 0] = white - values[..., 0]
    if extra == EXTRASAMPLE.ASSOCALPHA:
        alpha = values[..., -1:].clip(min=1)
        values[..., :-1] = ((values[..., :-1] * np.uint32(white) + alpha // 2) // alpha).clip(max=white)
    picture = from_values(images.upright(values, page.tags.valueof(Tag.Orientation)))
    if stored.shape[2] == 1:  # Pillow's names for grey.
        modes = {"u": f"I;{page.bitspersample}", "i": "I", "f": "F"}
        picture = replace(picture, mode=modes[stored.dtype.kind])
    return images.inexact(picture, reason)


def _samples(content: bytes, place: int, page: TiffPage) -> Array:
    """The page as `(H, W, samples)`. tifffile alone lacks LZW, which OpenCV has for the usual layouts."""
    shape = page.imagelength, page.imagewidth, page.samplesperpixel
    if len(page.dataoffsets) < math.prod(page.chunked):
        raise ValueError("it lists too few strips or tiles")
    if page.compression in TIFF.DECOMPRESSORS and page.predictor in TIFF.UNPREDICTORS:
        return np.moveaxis(page.asarray(squeeze=False, maxworkers=1)[:, 0], 0, -1).reshape(shape)
    import cv2

    is_usual = shape[2] == 1 or (shape[2] in (3, 4) and page.planarconfig == PLANARCONFIG.CONTIG)
    encoded, which = np.frombuffer(content, np.uint8), (place, place + 1)
    found = cv2.imdecodemulti(encoded, cv2.IMREAD_UNCHANGED, range=which)[1]
    if not (is_usual and found and page.tags.valueof(Tag.Orientation, 1) == 1):
        raise ValueError("its compression is not supported in this layout, without: pip install imagecodecs")
    return np.asarray(found[0].reshape(shape)[..., [2, 1, 0, 3][: shape[2]] if shape[2] > 1 else [0]])
