"""The reader of tile pictures: game screens, grid worlds, plots of arrays and screenshots of typed grids.

`field` finds the tiles: `cutting` cuts the picture into cells, `extent` picks those of the field, and
`groups` sorts them by their `features`. Then `ends` and `roles` say what each group of the `tileset` is, or
`glyphs` reads them, and `symbols` names them. From there on the field is a typed grid.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.mapping import Edges
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Picture
from mazeimg.core.reading import SymbolReading
from mazeimg.lattice import tiled

if TYPE_CHECKING:
    from mazeimg.readers.tiles.field import Field

_TRUST, _PER_ODDITY = 1.15, 0.2
"""With one oddity, the reader of drawings is heard where the field has no route. With more, it always is."""


def find_field(picture: Picture) -> Field | None:
    """The picture's field. None for a photo, a drawing of lines, and whatever else has none."""
    if (first := next(lattices := tiled.lattices(picture), None)) is None:
        return None

    from mazeimg.readers.tiles import field

    return field.best(picture, itertools.chain([first], lattices))


def offer(picture: Picture, options: Options, field: Field | None) -> Iterator[SymbolReading]:
    """The reading of the picture's field, if it has one. Raises UsageError for `--walls` without one."""
    if field is None:
        if options.walls is not None:
            raise UsageError(
                "--walls is for typed grids and tiles. In this picture, --passable names the floor"
            )
        return

    from mazeimg.readers import typed
    from mazeimg.readers.tiles import symbols
    from mazeimg.readers.tiles.tileset import Tileset

    xs, ys = (edges.round().clip(0, side) for edges, side in zip(field.cut[:2], picture.size, strict=True))
    edges = Edges(xs - xs[0], ys - ys[0], origin=(int(xs[0]), int(ys[0])))

    def in_cells(place: Place) -> Place | None:
        if isinstance(place, str):
            return place
        x, y = edges.to_cells(np.array([place[:2]], float))[0].tolist()
        return (x, y) if edges.covers(place[:2]) else None

    within = options.with_places(in_cells)
    if len(within.places) < len(options.places):
        return
    if (named := symbols.named(Tileset(field, picture), within)) is None:
        return
    reading = typed.reading(named.grid, within, edges)
    doubts = (
        doubt._replace(at=doubt.at and tuple(edges.to_pixels(np.array([doubt.at]))[0].tolist()))
        for doubt in (*reading.doubts, *named.doubts)
    )
    trust = min(1, _TRUST - _PER_ODDITY * named.oddities)
    notes = *named.notes[:1], *reading.notes, *named.notes[1:]
    yield replace(reading, notes=notes, doubts=tuple(doubts), trust=trust, is_enlarged=named.is_enlarged)
