"""Read: a picture becomes readings, each the evidence for one way to see it.

A reader is a module with `fits(picture, options)`, which says whether the picture is its kind, and
`offer(picture, options)`, which yields readings. To add one, list it in `_READERS`. Drawings come last, and
have many ways of being read.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from functools import partial
from types import ModuleType
from typing import Any

from mazeimg.core.board import Board
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.reading import Offer, Reading

Kept = dict[Any, dict[Any, Any]]
"""For each crop of one picture, what was computed that other ends and corrections don't change."""

_READERS = ("typed", "given", "exact")
"""In the order of asking. Each is imported only once those before it have not settled the matter."""


def offers(picture: Picture, options: Options, kept: dict[Any, Any] | None = None) -> Iterator[Offer]:
    """The readings that can be made of a picture, cheapest first."""
    for name in _READERS:
        if name == "typed" and not (picture.typed or options.walls):
            continue  # Asking it would import it, which costs a tenth of a small solve.
        reader = importlib.import_module(f"{__name__}.{name}")
        if reader.fits(picture, options):
            yield Offer(name, partial(_read, reader, picture, options))
            if name in ("typed", "given"):  # Text and the user's own floor have no other reading.
                return

    from mazeimg.readers import drawing

    yield from (
        ({} if kept is None else kept)
        .setdefault("drawing", drawing.Drawing(picture))
        .offers(bool(options.places))
    )


def _read(reader: ModuleType, picture: Picture, options: Options, _: Sequence[Board]) -> Iterator[Reading]:
    yield from reader.offer(picture, options)
