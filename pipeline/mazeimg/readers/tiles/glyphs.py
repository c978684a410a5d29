"""The characters of a typed grid's screenshot."""

from __future__ import annotations

import numpy as np

from mazeimg.core.border import median
from mazeimg.core.picture import Array
from mazeimg.core.typed import BLANK
from mazeimg.readers.tiles.tileset import Tileset

_MOST_INK = 0.45
"""A glyph's strokes darken at most this share of its cell. A disc or a block darkens more."""
_ONE_INK = 0.25
"""A glyph's colours lie on the line from its ground to its ink, but for this share of their spread."""
_FAINT = 0.2
"""A tile with less than this share of the strongest ink is blank."""
_THIN, _SMALL_LETTER = 0.3, 0.85
"""A dot or a dash spreads over less than the first share of a line's height. A small letter has less than the
second share of the tallest glyph's."""
_SMALL = dict(zip("0OXSWVZC", "ooxswvzc", strict=True))
"""The characters that differ from a small letter by their size alone."""


def characters(tileset: Tileset) -> list[str] | None:
    """Each group's character. None unless the tiles are glyphs, and all were read."""
    crops = [tileset.crop(tileset.cell(group)) for group in tileset.groups]
    ground = median(np.concatenate([crops[group].reshape(-1, 3) for group in tileset.materials]))
    inks = [crop - ground.astype(float) for crop in crops]
    strongest = max(abs(ink).max() for ink in inks)
    inked = [group for group in tileset.groups if abs(inks[group]).max() > _FAINT * strongest]
    common = [group for group in inked if group in tileset.materials]
    if not common or not all(_is_a_stroke(inks[group]) for group in common):
        return None

    from mazeimg.readers import captions

    spans = {group: _span(inks[group]) for group in inked}
    names = dict.fromkeys(tileset.groups, BLANK) | {group: _by_outline(*spans[group]) for group in inked}
    unread, tallest = [group for group in inked if not names[group]], max(high for _, high in spans.values())
    for group, name in zip(unread, captions.name_glyphs([crops[group] for group in unread]), strict=True):
        names[group] = _SMALL.get(name, name) if spans[group][1] < _SMALL_LETTER * tallest else name
    found = list(names.values())
    ends = [group for group in tileset.field.lone if found.count(found[group]) == 1]
    has_a_stray_bar = "|" in found and not {"-", "+"} & set(found)
    is_misread = "" in found or not any(tileset.counts[unread] > 1) or has_a_stray_bar
    return None if is_misread or len(ends) < min(2, len(tileset.field.lone)) else found


def _is_a_stroke(ink: Array) -> bool:
    """Whether a tile, less its ground, is thin and of one colour. Unlike mortar, it leaves a line clear."""
    strength = abs(ink).max(axis=2)
    is_inked = strength > strength.max() / 2
    if (is_inked.any(axis=0).all() and is_inked.any(axis=1).all()) or is_inked.mean() > _MOST_INK:
        return False
    strongest, second, _ = np.linalg.svd(ink.reshape(-1, 3), compute_uv=False)
    return bool(second < _ONE_INK * strongest)


def _span(ink: Array) -> tuple[float, float]:
    """The width and height of a glyph, as shares of the line's height."""
    off = abs(ink).max(axis=2)
    rows, columns = np.nonzero(off >= off.max() / 2)
    return (np.ptp(columns) + 1) / len(ink), (np.ptp(rows) + 1) / len(ink)


def _by_outline(wide: float, high: float) -> str:
    """The dot, dash or bar that has this span, which a recogniser can't read alone. Else nothing."""
    if high < _THIN:
        return "-" if wide > 2 * high else "."
    return "|" if wide < _THIN * high and high > 2 * _THIN else ""
