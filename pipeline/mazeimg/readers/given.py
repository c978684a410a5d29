"""The reader of a floor that the user gave: as a rule, a mask or a function. It is taken exactly."""

from __future__ import annotations

from collections.abc import Iterator

from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Picture
from mazeimg.core.reading import PixelReading


def offer(picture: Picture, options: Options) -> Iterator[PixelReading]:
    yield PixelReading(
        floor=given_floor(picture, "light" if options.rule is None else options.rule), is_given=True
    )
