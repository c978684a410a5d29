"""The reader of a floor that the user gave: as a rule, a mask or a function. It is taken exactly."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mazeimg.core.board import Board
from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Picture
from mazeimg.readers.exact import survey


def fits(picture: Picture, options: Options) -> bool:
    return options.rule is not None or picture.mode == "mask"


def offer(picture: Picture, options: Options) -> Iterator[Board]:
    rule = "light" if options.rule is None else options.rule
    yield replace(survey.as_it_is(picture, given_floor(picture, rule), options), as_given=True)
