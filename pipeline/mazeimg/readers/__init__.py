"""Read: a picture becomes readings, each the evidence for one way to see it.

A reader is a module with `offer(picture, options)`, which yields readings. To add one, give it its turn in
`offers`. Drawings come last, and have many ways of being read.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.reading import Offer, Reading

if TYPE_CHECKING:
    from mazeimg.readers.tiles.field import Field

Kept = dict[Any, dict[Any, Any]]
"""For each crop of one picture, what was computed that other ends and corrections don't change."""

_TILE_SYMBOLS = frozenset(".:;#%&~!?=*$@+SG")
_SAMPLED_ROWS, _FLAT_COLOURS, _ENLARGED = 24, 4, 0.6
"""So many rows are sampled for texture. A flat maze has no more colours than wall, floor and two markers. In
one that isn't enlarged, less than the last share of the pixels is like the next."""


def offers(picture: Picture, options: Options, kept: dict[Any, Any] | None = None) -> Iterator[Offer]:
    """The readings that can be made of a picture. A reader is imported only when it is its turn."""
    kept = {} if kept is None else kept

    def reader(name: str) -> Offer:
        return Offer(name, lambda _: importlib.import_module(f"{__name__}.{name}").offer(picture, options))

    def field() -> Field | None:
        from mazeimg.readers.tiles import find_field

        if "tiles" not in kept:
            kept["tiles"] = find_field(picture)
        return cast("Field | None", kept["tiles"])

    def read_tiles(_: Sequence[Board]) -> Iterator[Reading]:
        from mazeimg.readers import tiles

        return tiles.offer(picture, options, field())

    if picture.typed:  # Text and the user's own floor have no other reading.
        yield reader("typed")
        return
    may_be_tiles = options.cell in (1, "auto", "room") and picture.mode != "mask"
    is_given = options.rule is not None or picture.mode == "mask"
    # Flat blocks are the exact reader's, but it would take a texture's middle pixel for the tile.
    are_tiles_first = _names_tiles(options) or (
        may_be_tiles
        and not is_given
        and _may_have_texture(picture)
        and (found := field()) is not None
        and found.has_texture
    )
    if are_tiles_first:
        yield Offer("tiles", read_tiles)
    yield reader("given" if is_given else "exact")
    if is_given:
        return
    if may_be_tiles and not are_tiles_first:
        yield Offer("tiles", read_tiles)

    from mazeimg.readers import drawing

    yield from kept.setdefault("drawing", drawing.Drawing(picture)).offers(bool(options.places))


def _may_have_texture(picture: Picture) -> bool:
    """Whether some rows have many colours, in runs. It spares an exact maze the search for tiles."""
    rows = picture.data[:: 1 + len(picture.data) // _SAMPLED_ROWS].astype(np.int64)
    codes = rows if rows.ndim == 2 else rows[..., :3] @ (1, 1 << 16, 1 << 32)
    changes = codes[:, 1:] != codes[:, :-1]
    is_enlarged = changes.sum() < (1 - _ENLARGED) * changes.size
    return bool(is_enlarged) and len(set(codes[:, 1:][changes].tolist())) > _FLAT_COLOURS


def _names_tiles(options: Options) -> bool:
    named = [text for text in (options.rule, options.collect, *options.places) if isinstance(text, str)]
    is_by_symbol = any(
        _TILE_SYMBOLS.issuperset(text) or (len(text) == 1 and text.isalpha()) for text in named
    )
    return is_by_symbol or options.walls is not None or bool(options.symbol_costs)
