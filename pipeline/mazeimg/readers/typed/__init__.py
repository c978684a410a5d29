"""The reader of typed grids and maps: what each symbol is (`roles`), and where the ends are (`ends`)."""

from __future__ import annotations

from collections.abc import Iterator

from mazeimg.core.candidate import Candidate
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.readers.typed import ends, lattice, roles


def fits(picture: Picture, options: Options) -> bool:
    return picture.typed is not None or options.walls is not None


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    if (typed := picture.typed) is None:
        raise UsageError("--walls is for typed grids. In a picture, --passable names the floor")
    legend = roles.read(picture, typed, options)
    candidate = Candidate(
        legend.floor,
        legend.rule,
        by_cell=True,
        symbols=typed.symbols,
        notes=legend.notes,
        doubts=legend.doubts,
    )
    if typed.walls is not None:
        yield candidate
        return
    rooms = lattice.find(legend.floor)
    if rooms is not None and options.cell == "room":
        candidate = rooms.applied(candidate, legend.markers)
    candidate = ends.placed(candidate, legend.markers, rooms, options)
    if typed.places and not legend.markers.found and options.start is options.end is None:
        candidate = ends.checked(candidate, typed.places)
    yield candidate
