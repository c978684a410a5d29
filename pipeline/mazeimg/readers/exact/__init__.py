"""The reader of pictures in flat colours, whose every pixel counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mazeimg.core.candidate import Candidate
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.rules import given_floor
from mazeimg.readers.exact import floors, lattice, survey

_DRAWN_CORRIDOR = 5
"""Corridors of so many pixels may hold ends that only the reader of drawings knows, such as a central room."""


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    grid = lattice.asked_for(picture.size, options.cell)
    found = floors.best_floor(picture, grid)
    if found is None:
        if grid is not None or max(picture.size) < floors.TINY:
            yield survey.as_it_is(picture, given_floor(picture, "light"), options)
    elif grid is not None or found.is_exact or (options.cell != 1 and found.trusted and found.grid):
        candidate = survey.survey(picture, found.floor, options, found.grid)
        lacks_ends = len(candidate.spots) + len(options.places) < 2
        may_be_drawn = lacks_ends and candidate.by_pixel and candidate.corridor >= _DRAWN_CORRIDOR
        yield replace(candidate, final=not may_be_drawn)
    elif found.two_colours and options.cell == 1:
        field = survey.as_it_is(picture, given_floor(picture, found.floor.rule), options)
        if field.outside is None and len(options.given) == 2:
            yield field
