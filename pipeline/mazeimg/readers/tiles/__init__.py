"""The reader of tile pictures: game screens, grid worlds, plots of arrays and screenshots of typed grids.

`choosing` finds the field, by way of `cutting`, `field` and `groups`. `ends` and `evidence` say what each
group is, and `symbols` names it. From there on the field is a typed grid.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.mapping import Edges
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Picture
from mazeimg.core.reading import SymbolReading
from mazeimg.readers.tiles.choosing import Tiles
from mazeimg.readers.tiles.cutting import Cut

_UNCLEAR = 0.8
"""The trust in a field that isn't plain. The reader of drawings is then heard too."""


def offer(picture: Picture, options: Options, tiles: Tiles | None) -> Iterator[SymbolReading]:
    """The reading of the picture's field, if it has one. Raises UsageError for `--walls` without one."""
    if tiles is None:
        if options.walls is not None:
            raise UsageError(
                "--walls is for typed grids and tiles. In this picture, --passable names the floor"
            )
        return

    from mazeimg.readers import typed
    from mazeimg.readers.tiles import symbols
    from mazeimg.readers.tiles.looks import Looks

    field = _map_of(tiles.cut, picture.size)

    def in_cells(place: Place) -> Place | None:
        if isinstance(place, str):
            return place
        x, y = field.to_cells(np.array([place[:2]], float))[0].tolist()
        return (x, y) if field.covers(place[:2]) else None

    within = options.with_places(in_cells)
    if len(within.places) < len(options.places):
        return
    if (named := symbols.named(Looks(tiles, picture), within)) is None:
        return
    reading = typed.reading(named.grid, within, field)
    doubts = (
        doubt._replace(at=doubt.at and tuple(field.to_pixels(np.array([doubt.at]))[0].tolist()))
        for doubt in (*reading.doubts, *named.doubts)
    )
    trust = 1 if named.is_plain else _UNCLEAR
    notes = *named.notes[:1], *reading.notes, *named.notes[1:]
    yield replace(reading, notes=notes, doubts=tuple(doubts), trust=trust, is_enlarged=named.is_enlarged)


def _map_of(cut: Cut, size: tuple[int, int]) -> Edges:
    xs, ys = (edges.round().clip(0, side) for edges, side in zip((cut.xs, cut.ys), size, strict=True))
    return Edges(xs - xs[0], ys - ys[0], origin=(int(xs[0]), int(ys[0])))
