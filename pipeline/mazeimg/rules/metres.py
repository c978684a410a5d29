"""`--metres`: the frame of a robot's map, whose y points up, and the waypoints that a robot drives by."""

from __future__ import annotations

import cmath
import math

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options, Place, coordinates_of
from mazeimg.core.picture import Array, Picture
from mazeimg.core.typed import MapFrame

_ROUNDING = 1e-9
"""In pixels. A point on a pixel's lower edge lies in it, though the quotient may be a little less."""
_DIGITS = 6
"""Metres are given to a micrometre, which hides the rounding of floats."""


def frame_of(picture: Picture) -> MapFrame:
    if picture.typed is None or picture.typed.frame is None:
        raise UsageError("--metres needs a ROS map with its resolution: give the map's .yaml file")
    return picture.typed.frame


def to_frame(picture: Picture, pixels: Array) -> Array:
    """The middles of some pixels, as `x, y` in the map's frame."""
    frame = frame_of(picture)
    within = (pixels[:, 0] + 0.5 + 1j * (picture.size[1] - pixels[:, 1] - 0.5)) * frame.resolution
    places = within * cmath.rect(1, frame.yaw) + complex(frame.x, frame.y)
    return np.asarray(np.column_stack([places.real, places.imag]).round(_DIGITS) + 0.0)  # Never -0.0.


def length_of(picture: Picture, paths: list[Array]) -> float:
    """The length of some paths of pixels, in metres."""
    pixels = sum(float(np.hypot(*np.diff(path, axis=0).T).sum()) for path in paths)
    return round(pixels * frame_of(picture).resolution, _DIGITS)


def in_pixels(picture: Picture, options: Options) -> Options:
    """The options with each point of the map's frame as the pixel that holds it."""
    frame, (width, height) = frame_of(picture), picture.size

    def pixel(place: Place) -> Place:
        if len(numbers := coordinates_of(place)) != 2:
            return place
        within = (complex(*numbers) - complex(frame.x, frame.y)) * cmath.rect(
            1 / frame.resolution, -frame.yaw
        )
        x, up = within.real + _ROUNDING, within.imag + _ROUNDING
        if not (0 <= x < width and 0 <= up < height):
            corners = to_frame(picture, np.array([(0, height - 1), (width - 1, 0)]))
            first, last = (f"{x:g},{y:g}" for x, y in corners)
            raise UsageError(
                f"{numbers[0]:g},{numbers[1]:g} is outside the map, which runs from {first} to {last} m"
            )
        return math.floor(x), height - 1 - math.floor(up)

    return options.with_places(pixel)
