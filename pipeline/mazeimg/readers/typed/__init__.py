"""The reader of typed grids and maps: what each symbol is, and which symbols mark the ends."""

from __future__ import annotations

from collections.abc import Iterator

from mazeimg.core.errors import UsageError
from mazeimg.core.landmark import GUESSED, LABELLED, Landmark, Role
from mazeimg.core.mapping import Identity
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.reading import SymbolReading
from mazeimg.readers.typed import roles
from mazeimg.readers.typed.markers import Markers


def fits(picture: Picture, options: Options) -> bool:
    return picture.typed is not None or options.walls is not None


def offer(picture: Picture, options: Options) -> Iterator[SymbolReading]:
    if (typed := picture.typed) is None:
        raise UsageError("--walls is for typed grids. In a picture, --passable names the floor")
    legend = roles.read(picture, typed, options)
    yield SymbolReading(
        symbols=typed.symbols,
        floor=legend.floor,
        map=Identity(legend.floor.shape),
        rule=legend.rule,
        marks=tuple(_marks(legend.markers)),
        may_show_ends=typed.walls is None,
        named_places=typed.places,
        notes=legend.notes,
        doubts=legend.doubts,
    )


def _marks(markers: Markers) -> Iterator[Landmark]:
    both: tuple[Role, Role] = ("start", "end")
    for role, marker in zip(both, (markers.start, markers.end), strict=True):
        if marker is not None:
            at, *others = marker.cells
            is_guess = not (markers.usual or marker.is_plain)
            strength = GUESSED if is_guess else LABELLED
            doubt = f"took {marker.symbol!r} as the {role}, since it stands out" * is_guess
            yield Landmark(
                at, "marker", role, doubt=doubt, word=marker.symbol, extent=tuple(others), strength=strength
            )
