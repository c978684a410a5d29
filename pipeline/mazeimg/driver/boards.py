"""From a picture to its boards: ask the readers, and pass their readings to the structure stage."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Container, Iterator

from mazeimg import readers, structure
from mazeimg.core.board import Board
from mazeimg.core.errors import (
    one_of,
)
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.reading import Reading
from mazeimg.structure import cropping


def offered(
    picture: Picture, options: Options, kept: readers.Kept, but: Container[str] | None = None
) -> Iterator[tuple[str, Iterator[Board]]]:
    """Each reading's name and its boards, computed as they are asked for.

    The readings are those that are worth trying, or the one of `--read-as`, or with `but` all the others.
    """
    part, known = cropping.Part.of(picture, options), kept.setdefault(options.crop, {})
    names, seen = [], list[Board]()

    def boards(reading: Reading) -> Iterator[Board]:
        """A tee remembers what it has yielded, so that each copy of it begins with the first board."""
        made = map(part.in_the_whole, structure.boards(part.picture, reading, part.options))
        return itertools.tee(made, 1)[0]

    for offer in readers.offers(part.picture, part.options, known):
        names.append(offer.name)
        if but is not None:
            is_wanted = offer.name not in but
        else:
            is_wanted = offer.name == options.read_as if options.read_as else offer.is_worth_trying(seen)
        if not is_wanted:
            continue
        key = offer.name, options.cell
        if offer.is_reusable and key not in known:
            known[key] = list(map(boards, offer.read(seen)))
        for each in known[key] if offer.is_reusable else map(boards, offer.read(seen)):
            seen += itertools.islice(copy.copy(each), 1)
            yield offer.name, copy.copy(each)
        if offer.name == options.read_as:
            return
    if options.read_as:
        one_of("--read-as", options.read_as, names)


def first(picture: Picture, options: Options, kept: readers.Kept) -> Board | None:
    """The first board of the first reading, if that has one."""
    reading = next(offered(picture, options, kept), None)
    return reading and next(reading[1], None)
