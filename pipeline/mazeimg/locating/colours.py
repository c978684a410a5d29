"""The markers that a colour's name stands for."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.candidate import Spot
from mazeimg.core.masks import Components
from mazeimg.core.picture import Array, Mask, over
from mazeimg.core.points import nearest, points_in, rounded
from mazeimg.core.rules import parse_colour
from mazeimg.locating.snapping import Ground

_HUE = 28
"""Degrees of hue within which a colour goes by a name. Red, orange and yellow lie about 30 apart."""
_WIDE_HUE = 50
"""What people call green or blue spans more."""
_VIVID = 0.22
"""The least spread of a colour's channels, of 1, at which it has a hue."""
_GREY = 0.2
"""How far a grey's brightness may be from the named one, of 1."""
_LARGEST = 4
"""A marker's size at most, in corridors."""
_FARTHEST = 3
"""How far a marker may lie from the floor, in corridors."""
_SPECK = 0.2
"""A patch with less than this share of the largest one's area is a speck or a fringe."""
_MOST = 50


def spots_of(ground: Ground, name: str, flag: str, advice: str) -> list[Spot]:
    """The reader's markers of that colour, or else the compact patches of it in the picture."""
    wanted = parse_colour(name, flag, advice)[:3]
    markers = [spot for spot in ground.candidate.spots if spot.colour is not None]
    same = [spot for spot in markers if spot.colour and tuple(spot.colour[:3]) == wanted]
    alike = [spot for spot in markers if _resembles(np.array([[spot.colour]])[..., :3], wanted).all()]
    return same or alike or _patches(ground, wanted)


def _resembles(rgb: Array, wanted: tuple[int, ...]) -> Mask:
    """Whether a person would give these colours the same name as `wanted`: a photo's red is far from pure."""
    (hue, saturation, value), (own_hue, own_saturation, own_value) = (
        cv2.split(cv2.cvtColor(np.asarray(each, np.float32) / 255, cv2.COLOR_RGB2HSV))
        for each in (rgb, [[wanted]])
    )
    vivid = saturation * value >= _VIVID
    if own_saturation * own_value < _VIVID:
        return np.asarray(~vivid & (abs(value - own_value) < _GREY))
    green_or_blue = own_hue.item() in (120, 240)
    return np.asarray(
        vivid & (abs((hue - own_hue + 180) % 360 - 180) <= (_WIDE_HUE if green_or_blue else _HUE))
    )


def _patches(ground: Ground, wanted: tuple[int, ...]) -> list[Spot]:
    candidate = ground.candidate
    (left, top), (width, height) = candidate.origin, candidate.size
    data = ground.picture.data[top : top + height, left : left + width]
    data = data if candidate.grid is None else candidate.grid.sample(data)
    palette = ground.picture.palette
    rgb = over(data if palette is None else palette.take(data, axis=0))
    exact = (rgb == wanted).all(axis=2)
    patches = Components.of(exact if exact.any() and not candidate.estimated else _resembles(rgb, wanted))
    areas = patches.areas * (patches.sizes <= _LARGEST * max(candidate.span, 1))
    found: list[tuple[int, Spot]] = []
    for label in np.argsort(-areas)[:_MOST]:
        if not areas[label] or (found and areas[label] < _SPECK * found[0][0]):
            break
        window = patches.window(label)
        middle = rounded(points_in(patches.labels[window] == label, window).mean(axis=0))
        at = nearest(ground.mask, middle)
        if at is not None and np.hypot(*np.subtract(at, middle)) <= _FARTHEST * candidate.span:
            found.append((areas[label], Spot(at, "marker")))
    return [spot for _, spot in found]
