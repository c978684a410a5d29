"""The characters of a typed grid's screenshot."""

from __future__ import annotations

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.core.typed import BLANK
from mazeimg.readers.tiles import likeness
from mazeimg.readers.tiles.looks import Looks

_MOST_INK = 0.45
"""A glyph's strokes darken at most this share of its cell. A disc or a block darkens more."""
_ONE_INK = 0.25
"""A glyph's colours lie on the line from its ground to its ink, but for this share of their spread."""
_DOT = 0.2
"""A glyph whose ink spreads less than this share of the cell's width, both ways, is a dot."""


def characters(looks: Looks) -> list[str] | None:
    """Each group's character. None unless the tiles are glyphs, and all were read."""
    tiles = np.array([looks.samples[group][0] for group in looks.groups])
    grounds = np.median(tiles[:, :, [0, -1]], axis=(1, 2))
    ground = np.median(grounds[looks.materials], axis=0)
    inks = [tile - ground for tile in tiles]
    is_blank = [abs(ink).max() < likeness.FLAT for ink in inks]
    if all(is_blank[group] for group in looks.materials) or not all(
        blank or _is_a_stroke(ink) for blank, ink in zip(is_blank, inks, strict=True)
    ):
        return None

    from mazeimg.readers import captions

    names = [
        BLANK if blank else "." if _is_a_dot(ink, looks) else ""
        for blank, ink in zip(is_blank, inks, strict=True)
    ]
    unread = [group for group in looks.groups if not names[group]]
    for group, name in zip(
        unread, captions.name_glyphs([looks.crop(looks.cell(group)) for group in unread]), strict=True
    ):
        names[group] = name
    lone = [name for name, count in zip(names, looks.counts, strict=True) if count == 1]
    loses_an_end = sum(names.count(name) == 1 for name in lone) < min(2, len(lone))
    return None if "" in names or loses_an_end else names


def _is_a_stroke(ink: Array) -> bool:
    """Whether a tile, less its ground, is thin and of one colour."""
    strength = abs(ink).max(axis=2)
    strongest, second, _ = np.linalg.svd(ink.reshape(-1, 3), compute_uv=False)
    return bool(strength.mean() < _MOST_INK * strength.max() and second < _ONE_INK * strongest)


def _is_a_dot(ink: Array, looks: Looks) -> bool:
    strength = abs(ink).max(axis=2)
    rows, columns = np.nonzero(strength > strength.max() / 2)
    width, height = looks.tiles.cut.pitch
    return bool(
        max((np.ptp(rows) + 1) * height, (np.ptp(columns) + 1) * width) / len(ink) < 1.5 * _DOT * height
    )
