"""The markers that a colour's name stands for."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.landmark import Landmark
from mazeimg.core.masks import Components
from mazeimg.core.passable import parse_colour
from mazeimg.core.picture import Array, Mask, over
from mazeimg.core.points import nearest, points_in, rounded
from mazeimg.structure.snapping import Ground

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


def landmarks_of(ground: Ground, name: str, flag: str, advice: str) -> list[Landmark]:
    """The reader's markers of that colour, or else the compact patches of it in the picture."""
    wanted = parse_colour(name, flag, advice)[:3]
    markers = [landmark for landmark in ground.board.landmarks if landmark.colour is not None]
    same = [landmark for landmark in markers if landmark.colour and tuple(landmark.colour[:3]) == wanted]
    alike = [
        landmark for landmark in markers if _resembles(np.array([[landmark.colour]])[..., :3], wanted).all()
    ]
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


def _patches(ground: Ground, wanted: tuple[int, ...]) -> list[Landmark]:
    board = ground.board
    data = board.map.sample(ground.picture.data)
    palette = ground.picture.palette
    rgb = over(data if palette is None else palette.take(data, axis=0))
    exact = (rgb == wanted).all(axis=2)
    patches = Components.of(exact if exact.any() and not board.estimated else _resembles(rgb, wanted))
    areas = patches.areas * (patches.sizes <= _LARGEST * max(board.span, 1))
    found: list[tuple[int, Landmark]] = []
    for label in np.argsort(-areas)[:_MOST]:
        if not areas[label] or (found and areas[label] < _SPECK * found[0][0]):
            break
        window = patches.window(label)
        middle = rounded(points_in(patches.labels[window] == label, window).mean(axis=0))
        at = nearest(ground.mask, middle)
        if at is not None and np.hypot(*np.subtract(at, middle)) <= _FARTHEST * board.span:
            found.append((areas[label], Landmark(at, "marker")))
    return [landmark for _, landmark in found]
