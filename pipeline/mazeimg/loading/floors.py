"""The floors of a maze as one picture: equal parts, exactly one below another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Mask, Picture
from mazeimg.core.typed import BLANK
from mazeimg.loading import raster

_LABELS = 0.5
"""Beside floors of one size, a band of under this share of it is a title, such as `Level 1`."""
_MARGIN_NOISE = 24
"""So far the channels of a margin may stray from its colour, as in a JPEG."""
_MOST_MARGINS = 4
"""So many colours are tried as the margin's."""


def stacked(frame: Callable[[int], Picture], count: int, max_pixels: int) -> Picture:
    """The `count` floors of a file: its frames, or else equal parts of its picture. `frame` loads one."""
    first = frame(0)
    if first.floors == count:
        return first
    if first.frames == count:
        raster.check_size((first.size[0], first.size[1] * count), max_pixels)
        parts = [first, *map(frame, range(1, count))]
    elif first.frames > 1:
        raise UsageError(f"--floors {count}, but the file has {first.frames} frames or grids")
    else:
        parts = _parts(first, count)
    if len(sizes := {part.size for part in parts}) > 1:
        listed = ", ".join(f"{width}x{height}" for width, height in sorted(sizes))
        raise UsageError(f"--floors takes floors of one size, but these are {listed}")
    return _joined(parts)


def count_in(picture: Picture) -> int:
    """How many floors a picture looks to have: its frames, or the equal blocks that margins part."""
    return picture.frames if picture.frames > 1 else _equal_blocks(_content(picture))


def _parts(picture: Picture, count: int) -> list[Picture]:
    """The blocks between margins, row by row, or else the picture cut evenly where it is longer."""
    content, (width, height) = _content(picture), picture.size
    rows, columns = _bands(content), _bands(content.T)
    whole_rows, whole_columns = (
        [slice(bands[0].start, bands[-1].stop) if bands else slice(0, size)]
        for bands, size in ((rows, height), (columns, width))
    )
    for down, across in ((rows, columns), (rows, whole_columns), (whole_rows, columns)):
        blocks = [(ys, xs) for ys in down for xs in across if content[ys, xs].any()]
        if len(blocks) == count and _are_equal(down) and _are_equal(across):
            return [picture.cropped(*block) for block in blocks]
    cuts = []
    if height % count == 0:
        side = height // count
        cuts.append(
            [picture.cropped(slice(top, top + side), slice(0, width)) for top in range(0, height, side)]
        )
    if width % count == 0:
        side = width // count
        cuts.append([picture.cropped(slice(0, height), slice(x, x + side)) for x in range(0, width, side)])
    if not cuts:
        raise UsageError(
            f"--floors {count} needs {count} frames, or as many equal parts below or beside each other, "
            f"but this is one of {width}x{height}"
        )
    return min(cuts, key=lambda parts: max(parts[0].size) / min(parts[0].size))  # The squarer.


def _content(picture: Picture) -> Mask:
    """Where there is something other than a margin's blank, or the colour that a whole row or column has."""
    if picture.typed and not picture.typed.pictured:
        return np.asarray(picture.typed.symbols != BLANK)
    colours = picture.colours().astype(np.int32)
    plain_lines = [
        lines[(abs(lines - lines[:, :1]) <= _MARGIN_NOISE).all(axis=(1, 2)), 0]
        for lines in (colours, colours.swapaxes(0, 1))
    ]
    # An outer wall is a plain line too. So a colour at the picture's corner is tried first, as a margin's.
    candidates = [colours[0, 0], *np.unique(np.vstack(plain_lines), axis=0)[:_MOST_MARGINS]]
    masks = ((abs(colours - colour) > _MARGIN_NOISE).any(axis=2) for colour in candidates)
    return next((mask for mask in masks if _equal_blocks(mask) > 1), np.ones(colours.shape[:2], bool))


def _equal_blocks(content: Mask) -> int:
    rows, columns = _bands(content), _bands(content.T)
    return len(rows) * len(columns) if _are_equal(rows) and _are_equal(columns) else 1


def _bands(content: Mask) -> list[slice]:
    """The runs of rows that hold something, without those of titles."""
    edges = np.flatnonzero(np.diff(content.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    lengths = edges[:, 1] - edges[:, 0]
    return [slice(*run) for run in edges[lengths >= _LABELS * lengths.max(initial=0)].tolist()]


def _are_equal(bands: list[slice]) -> bool:
    return len({band.stop - band.start for band in bands}) == 1


def _joined(parts: list[Picture]) -> Picture:
    first, palettes = parts[0], {None if part.palette is None else part.palette.tobytes() for part in parts}
    if len(palettes) == 1 and len({part.data.shape for part in parts}) == 1:
        whole = replace(first, data=np.vstack([part.data for part in parts]))
    else:
        points = np.indices(first.size[::-1]).reshape(2, -1)[::-1].T
        data = np.vstack([part.rgba(points).reshape(*first.size[::-1], 4) for part in parts])
        whole = replace(first, data=data, palette=None)
    if first.typed is not None:
        grids = [part.typed for part in parts if part.typed]
        symbols, lines = np.vstack([grid.symbols for grid in grids]), sum((grid.lines for grid in grids), ())
        whole = replace(whole, typed=replace(first.typed, symbols=symbols, lines=lines))
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    doubts = dict.fromkeys(doubt for part in parts for doubt in part.doubts if doubt.kind != "floors")
    return replace(whole, floors=len(parts), frames=1, notes=tuple(notes), doubts=tuple(doubts))
