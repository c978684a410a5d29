"""Drawings in which one line holds two rows: half blocks, `_|`, and box lines with no line between them."""

from __future__ import annotations

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.core.typed import BLANK, BOX, Typed, among

_REACHING = {
    way: {char for char in BOX if {way, both} & set(unicodedata.name(char).split())}
    for both, ways in (("VERTICAL", ("UP", "DOWN")), ("HORIZONTAL", ("LEFT", "RIGHT")))
    for way in ways
}
"""The box-drawing characters that reach each way, by the words in their Unicode names."""
_ARMS = Counter(char for chars in _REACHING.values() for char in chars)
_MOST_MARKERS = 2
"""A symbol that occurs more often than this is part of the drawing."""


def unfolded(typed: Typed) -> Typed | None:
    """The drawing with a row for each row of walls or of floor. None where its lines are its rows already."""
    common = {symbol for symbol, count in typed.counts.items() if count > _MOST_MARKERS}
    if typed.counts.keys() & set("▀▄"):
        return _half_blocks(typed)
    if {"_", "|"} <= typed.counts.keys() and common <= set("_|. *o"):
        return _underscores(typed)
    return _box_lines(typed) if typed.counts.keys() & BOX and not common - BOX - set(" .·*") else None


def _interleaved(typed: Typed, upper: Array, lower: Array) -> Typed:
    """The drawing with two rows for each line, but for blank ones at its top and bottom."""
    symbols = np.stack([upper, lower], axis=1).reshape(-1, upper.shape[1])
    filled = np.flatnonzero((symbols != BLANK).any(axis=1))
    both = replace(typed, symbols=symbols, lines=tuple(line for line in typed.lines for _ in "12"))
    return both.cropped(slice(int(filled[0]), int(filled[-1]) + 1), slice(0, None))


def _half_blocks(typed: Typed) -> Typed:
    """A marker fills its whole character, so it goes to the half that is a row of rooms."""
    symbols = typed.symbols
    marked = ~among(symbols, "▀▄█ ")
    upper, lower = (np.where(among(symbols, half), "█", BLANK).astype(symbols.dtype) for half in ("▀█", "▄█"))
    rooms_are_upper = (upper != BLANK).sum() < (lower != BLANK).sum()
    for y, x in np.argwhere(marked):
        at_edge = y == (0 if not rooms_are_upper else len(symbols) - 1) or (
            y == len(symbols) - 1 and not (lower[y] != BLANK).any()
        )
        (upper if rooms_are_upper != at_edge else lower)[y, x] = symbols[y, x]
    return _interleaved(typed, upper, lower)


def _underscores(typed: Typed) -> Typed | None:
    """An underscore is the wall below its room."""
    symbols = typed.symbols
    bars, floors = symbols == "|", symbols == "_"
    if bars[0].any() or not floors[0].any() or not (bars.any(axis=1) & floors.any(axis=1)).any():
        return None
    columns = np.flatnonzero(bars.any(axis=0))
    pitch = int(np.gcd.reduce(columns - columns[0]))
    posts = np.zeros_like(bars)
    if pitch > 1:
        posts[:, columns[0] : columns[-1] + 1 : pitch] = True
    upper = np.where(floors | (posts & (symbols == ".")), BLANK, symbols)
    lower = np.where(bars, "|", np.where(floors | posts, "_", BLANK)).astype(symbols.dtype)
    above = ~among(upper[0], BLANK + ".")
    lower[0, above], upper[0] = upper[0, above], BLANK
    return _interleaved(typed, upper, lower)


def _box_lines(typed: Typed) -> Typed | None:
    """Where walls lie on neighbouring lines, the corridor is the space between those lines."""
    symbols, exact = typed.symbols, any(_ARMS[char] > 2 for char in typed.counts)
    if len(symbols) < 2 or not _are_close(symbols, "DOWN", "UP", exact):
        return None
    tall = _with_joints(symbols, "DOWN", "UP", exact)
    typed = replace(typed, symbols=tall, lines=tuple(line for line in typed.lines for _ in "12")[:-1])
    if not _are_close(symbols.T, "RIGHT", "LEFT", exact):
        return typed
    return replace(typed, symbols=_with_joints(tall.T, "RIGHT", "LEFT", exact).T.copy(), pitch=0.5)


def _with_joints(symbols: Array, forth: str, back: str, exact: bool) -> Array:
    """With a row between each two, which carries on the strokes that cross it.

    Where a drawing is `exact`, with tees at its joints, a stroke that only touches another ends there.
    """
    one, other = among(symbols[:-1], _REACHING[forth]), among(symbols[1:], _REACHING[back])
    spread, walls = symbols.repeat(2, axis=0)[:-1], among(symbols, BOX)
    joined = one & other if exact else (one | other) & walls[:-1] & walls[1:]
    spread[1::2] = np.where(joined, "│" if back == "UP" else "─", BLANK)
    return spread


def _are_close(symbols: Array, forth: str, back: str, exact: bool) -> bool:
    """Whether walls on neighbouring rows have a way between them, and are no thick wall's outline."""
    crossing = {char for char in _REACHING[forth] & _REACHING[back] if _ARMS[char] == 2}
    along = np.asarray(among(symbols, BOX - crossing).any(axis=1))
    if not (along[:-1] & along[1:]).any():
        return False
    walls, floor = among(symbols, BOX), ~among(_with_joints(symbols, forth, back, exact), BOX)
    narrows = walls[:-1] & walls[1:] & floor[1::2]
    if walls.all() or not narrows.any():
        return bool(walls.all() or along.all())
    from mazeimg.core.masks import labels_of

    labels = labels_of(floor)
    return bool((labels[1::2][narrows] == np.bincount(labels[floor]).argmax()).mean() > 0.5)
