"""Walls by a plain threshold: what departs from the paper around it, or from the floor's colour.

On a clean drawing this is exact, and it fails in other ways than the network, so it is a good second opinion.
"""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from mazeimg.core.board import TRACE
from mazeimg.core.masks import Components, clearance, corridor_width, dilate, ridge
from mazeimg.core.picture import Array, Mask

_PAPER_CORRIDORS = 4
"""The paper is what is left when all that is narrower than so many corridors is closed over."""
_DIMMEST_PAPER = 70
"""Ink is measured against the paper's brightness, since a shadow dims both alike, but not below this."""
_FAINTEST_INK = 14
_FAINT, _BOLD = 0.35, 1.0
"""Ink becomes sure wall between these shares of the level that lies half way from paper to ink."""
_FAINTEST = 0.16
"""From this share on it is a trace, as where a pen skipped or light glares."""
_HALO = 2
"""Within so many pixels of bold ink, faint ink is only its blur."""
_GRAIN_SPREADS, _GRAIN_LEVELS = 2.5, 6
"""The paper's grain reaches so many of its own spreads above its median, and a few levels more."""
_SHORTEST, _BESIDE = 0.3, 2.5
"""In corridors: the least length of a piece of the outer wall, and how far it may be from the other walls."""
_AS_WIDE, _TIPS = 0.6, 3
"""Its width is within this ratio of theirs, and it touches them for only so many widths, at its two tips."""
_TEXTURE = 0.3
"""Bricks, grain and grid lines are smoothed away over this share of a corridor."""
_COLOUR_BIN, _COLOUR_SAMPLES = 16, 20_000
_USUAL = 0.85
"""Colours beyond this quantile of distance from the floor's are of marks and captions, and set no level."""
_OWN_SHADE, _OTHER_COLOUR = 0.6, 1.2
"""A colour becomes sure wall between these shares of the distance that best parts the floor from the rest."""


def wall_chance(strength: Array, maze: Mask) -> Array | None:
    """How surely each pixel is ink, by its strength against those in `maze`. None without ink."""
    some = strength[::2, ::2][maze[::2, ::2]]
    split = cv2.threshold(some, 0, 1, cv2.THRESH_OTSU)[0] if some.size else 0
    ink, paper = some[some > split], some[some <= split]
    if not ink.size or not paper.size or ink.mean() < _FAINTEST_INK:
        return None
    middle = (ink.mean() + paper.mean()) / 2
    low, usual, high = np.quantile(paper, (0.3, 0.5, 0.7))
    grain = usual + _GRAIN_SPREADS * (high - low) + _GRAIN_LEVELS
    faint = min(max(_FAINT * middle, grain), 0.8 * middle)
    chance = _ramp(strength, faint, _BOLD * middle)
    traces = (strength > max(_FAINTEST * middle, grain)) > dilate(chance >= 0.5, _HALO)
    return np.asarray(np.maximum(chance, traces * np.float32(TRACE)))


def wall_chances_by_colour(rgb: Array, maze: Mask, corridor: float) -> Iterator[Array]:
    """How surely each pixel is wall, if the floor is the maze's commonest colour, and then if the next."""
    smooth = cv2.blur(cv2.medianBlur(rgb, int(_TEXTURE * corridor) | 1), (3, 3))
    places = rest = sample(maze)
    for _ in range(2):
        if not len(rest):
            return
        colours = smooth.reshape(-1, 3)[rest]
        bins = np.ravel_multi_index(tuple(colours.T // _COLOUR_BIN), (256 // _COLOUR_BIN,) * 3)
        floor = np.median(colours[bins == np.bincount(bins).argmax()], axis=0)
        distances = _largest(cv2.absdiff(smooth, np.array([*floor, 0])))
        some = distances.take(places)
        split = cv2.threshold(some.clip(0, int(np.quantile(some, _USUAL))), 0, 1, cv2.THRESH_OTSU)[0] + 1
        yield _ramp(distances, _OWN_SHADE * split, _OTHER_COLOUR * split)
        rest = rest[distances.take(rest) >= split]


def sample(where: Mask) -> Array:
    """The flat indices of enough of these pixels to judge their colours by."""
    places = np.flatnonzero(where)
    return places[:: len(places) // _COLOUR_SAMPLES + 1]


def _ramp(levels: Array, low: float, high: float) -> Array:
    return cv2.LUT(levels, np.interp(np.arange(256), (low, high), (0, 1)).astype(np.float32))


def lines_into(marked: Mask, ink: Mask, corridor: float) -> Mask:
    """The ink that runs into the marked areas from outside them, and is no bolder there."""
    depths = clearance(ink)
    crests = depths[ridge(depths) & ~marked]
    if not crests.size or not marked.any():
        return np.zeros_like(ink)
    half = float(np.median(crests))
    lines = Components.of(ink > dilate(depths > half + 1, half + 1))
    return lines.select(lines.count_in(~marked) > corridor)


def outer_lines(ink: Mask, walls: Mask, outer: Mask, corridor: float) -> Mask:
    """The lines of ink in the `outer` area that run on from a known wall's tip, as wide as it, and stay near.

    The network loses the outer wall along a corridor that no other wall meets, and takes it for a frame.
    """
    pieces = Components.of(ink > dilate(walls, 1))
    contacts, lengths = pieces.count_in(dilate(walls, _HALO)), np.hypot(*pieces.boxes[:, 2:].T)
    fit = (contacts > 0) & (2 * pieces.count_in(outer) > pieces.areas) & (lengths > _SHORTEST * corridor)
    if not fit.any() or (width := corridor_width(~(ink & walls), ink)) > corridor / 2:
        return np.zeros_like(ink)
    fit &= (pieces.areas > _AS_WIDE * width * lengths) & (_AS_WIDE * pieces.areas < width * lengths)
    fit &= contacts <= _TIPS * (width + 1)
    fit &= pieces.count_in(dilate(walls, _BESIDE * corridor)) == pieces.areas
    return dilate(pieces.select(fit), _HALO) & ink


def bare_paper(rgb: Array, corridor: float) -> Array:
    """The picture without its dark ink."""
    span = int(_PAPER_CORRIDORS * corridor) | 1
    return cv2.morphologyEx(cv2.blur(rgb, (3, 3)), cv2.MORPH_CLOSE, np.ones((span, span), np.uint8))


def strength_of(rgb: Array, corridor: float) -> Array:
    """How dark the ink is: the largest drop below the paper over the channels, with 255 for all the way."""
    paper = bare_paper(rgb, corridor)
    brightness = np.maximum(_largest(paper), _DIMMEST_PAPER)
    return cv2.divide(_largest(cv2.subtract(paper, rgb)), brightness, scale=255)


def _largest(rgb: Array) -> Array:
    r, g, b = cv2.split(rgb)
    return cv2.max(cv2.max(r, g), b)
