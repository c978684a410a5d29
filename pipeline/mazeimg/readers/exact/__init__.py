"""The reader of pictures in flat colours, whose every pixel counts.

`tones` proposes rules for the floor, and `lined` sees past a line of data along the corridors. Two ends that
are given on one colour make that colour the floor: the picture is then a bitmap.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from mazeimg.core.census import Census, census
from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options
from mazeimg.core.passable import Floor, pixels_of
from mazeimg.core.picture import Array, Picture, describe_colour
from mazeimg.core.reading import FlatReading, PixelReading, Reading
from mazeimg.readers.exact import lined
from mazeimg.readers.exact.tones import equal_to, tones

_LEAST_THIRD = 0.01
"""A third colour with less of the picture is marks, and no ground."""


def offer(picture: Picture, options: Options) -> Iterator[Reading]:
    found = census(picture)
    floor = _colour_of_ends(picture, options) if options.cell == 1 else None
    if floor is not None and len(found.colours) <= 2 and (bitmap := _of_two_colours(picture, found, floor)):
        yield bitmap
        return
    yield FlatReading(
        colours=found,
        tones=tones(picture, found),
        without_data=partial(lined.find, picture, found),
        as_a_map=partial(_of_three_colours, picture, found, floor),
    )


def _colour_of_ends(picture: Picture, options: Options) -> Array | None:
    """The colour that both ends were given on, if it is the same."""
    ends = np.array(options.given)
    if len(ends) < 2 or (ends < 0).any() or (ends >= picture.size).any():
        return None
    first, last = picture.rgba(ends)
    return first if np.array_equal(first, last) else None


def _of_two_colours(picture: Picture, found: Census, floor: Array) -> PixelReading | None:
    """The bitmap of a picture that has at most one colour besides `floor`. The census may miss some."""
    mask = pixels_of(picture, floor)
    y, x = divmod(int(mask.argmin()), mask.shape[1])
    wall = picture.rgba(np.array([(x, y)]))[0]
    if mask[y, x]:
        return PixelReading(floor=Floor(mask, equal_to(floor, found)), is_given=False)
    is_one_bit = picture.palette is not None and len(picture.palette) == 2
    if not is_one_bit and np.count_nonzero(mask) + np.count_nonzero(pixels_of(picture, wall)) < mask.size:
        return None
    both = Census(np.array([floor, wall]), np.array([0.5, 0.5]))
    own, other = sorted(tones(picture, both), key=lambda tone: np.array_equal(tone.wall, floor))
    return PixelReading(floor=Floor(mask, own.rules[0]), is_given=False, other_tone=other)


def _of_three_colours(picture: Picture, found: Census, floor: Array | None) -> PixelReading | None:
    """The bitmap of a map with ground of a third colour, such as the unknown. That is wall, with a doubt."""
    if floor is None or len(found.colours) != 3 or found.shares[2] < _LEAST_THIRD:
        return None
    if len(others := found.colours[(found.colours != floor).any(axis=1)]) != 2:
        return None
    wall, third = sorted(others, key=lambda colour: -abs(colour.astype(int) - floor).sum())
    message = (
        f"took {describe_colour(third)} for wall, since the ends are on {describe_colour(floor)}. "
        f"--passable 'not ({equal_to(wall, found)})' walks on it"
    )
    return PixelReading(
        floor=Floor(pixels_of(picture, floor), equal_to(floor, found)),
        is_given=False,
        doubts=(Doubt("doors", message),),
    )
