"""The rules that may tell a picture's floor from its walls, for each of its two tones as the floor."""

from __future__ import annotations

import numpy as np

from mazeimg.core.census import MAIN_SHARE, Census, is_strong
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Array, Picture
from mazeimg.core.reading import Tone

_QUICK_BYTES = 4_000_000
"""Up to this size, counting every pixel's colour takes no time to speak of."""

_MARKER_SHARE = 0.02
"""Strong colours that cover less of the picture than this are markers."""
_SHADE = 6
"""Within a sixth of the way from the wall's colour to the floor's, a colour is a shade of the wall."""
_FEW_STRAYS, _STRAY_SHARE = 4, 0.3
"""With more colours than this, by count and by share, that are no shade of either, the floor carries data."""
_CONSTANT, _VARYING = 0.85, 0.8
"""A channel is constant where one value has this share of the floor, and holds data where none has that."""


def tones(picture: Picture, found: Census) -> list[Tone]:
    """Both ways to tell floor from wall, or none where the picture has no two tones."""
    if len(found.colours) == 1:
        return [Tone([equal_to(found.colours[0], found)], ~found.colours[0], found.colours[0])]
    both = _of_clusters(found) if found.is_smeared else _of_flat_colours(found)
    if len(found.colours) == 2 and _is_light_and_dark(picture, found):
        both = [tone._replace(rules=["light" if tone.light else "dark"]) for tone in both]
    return sorted(both, key=lambda tone: not tone.light) if found.is_mostly_two else both


def _of_clusters(found: Census) -> list[Tone]:
    if (threshold := found.threshold) is None:
        return []
    above = threshold.is_above(found.colours)
    low, high = found.colours[~above][0], found.colours[above][0]
    light = [threshold.rule(True)]
    if threshold.channel == "l" and 0 < found.shares[is_strong(found.colours)].sum() < _MARKER_SHARE:
        # Markers, however dark, are floor: one bright channel will do, from two fifths of the way up.
        level = (3 * int(low[:3].max()) + 2 * int(high[:3].max())) // 5
        light.insert(0, " or ".join(f"{name}>{level}" for name in "rgb"))
    return [Tone(light, low, high), Tone([threshold.rule(False)], high, low)]


def _of_flat_colours(found: Census) -> list[Tone]:
    first, second = found.colours[:2]
    second_is_main = found.shares[1] > MAIN_SHARE
    against_second = _against(second, found) if second_is_main or found.is_mostly_two else []
    both = [Tone(_against(first, found), first, second), Tone(against_second, second, first)]
    if len(found.colours) > 2:
        for tone in both:
            if (threshold := found.parting) is not None:
                tone.rules.append(threshold.rule(bool(threshold.is_above(tone.floor))))
            if tone is both[1] or second_is_main:
                tone.rules.append(equal_to(tone.floor, found))
    return [tone._replace(rules=[*dict.fromkeys(tone.rules)]) for tone in both]


def _is_light_and_dark(picture: Picture, found: Census) -> bool:
    """Whether `light` parts the two colours, and the census missed none, as far as that is quick to tell."""
    if given_floor(Picture(found.colours[None]), "light").mask.sum() != 1:
        return False
    if picture.palette is not None and len(picture.palette) == 2:
        return True
    return picture.data.nbytes < _QUICK_BYTES and len(picture.image().getcolors(2) or ()) == 2


def _names(found: Census) -> str:
    """The channels that a rule about a colour must name."""
    return "rgba" if np.ptp(found.colours[:, 3]) else "rgb"


def equal_to(colour: Array, found: Census) -> str:
    """The rule for exactly one colour."""
    return " and ".join(f"{name}=={value}" for name, value in zip(_names(found), colour, strict=False))


def _unlike(wall: Array, found: Census) -> str:
    """The rule for all but the wall's colour, and its shades where no data lies between two colours."""
    top = int(np.iinfo(wall.dtype).max)
    distances = abs(found.colours[:, None].astype(int) - found.colours[:2]).max(axis=2)
    slack = int(distances[1, 0]) // _SHADE
    strays = distances[2:].min(axis=1) > slack
    are_many = strays.sum() > _FEW_STRAYS and strays.mean() > _STRAY_SHARE
    if are_many or (strays.any() and not found.is_mostly_two):
        slack = 0
    if not slack and wall[:3].any():
        return f"not ({equal_to(wall, found)})"
    terms = []
    for name, value in zip(_names(found), wall.tolist(), strict=False):
        if value > slack:
            terms.append(f"{name}<{value - slack}")
        if value + slack < top:
            terms.append(f"{name}>{value + slack}")
    return " or ".join(terms)


def _against(wall: Array, found: Census) -> list[str]:
    """Rules for a wall of one colour: all else is floor, or all that keeps the floor's constant channels."""
    other = _unlike(wall, found)
    rest = (found.colours != wall).any(axis=1)
    colours, shares = found.colours[rest], found.shares[rest] / found.shares[rest].sum()
    constant, carries_data = [], False
    for k, name in enumerate("rgba"):
        tally = np.bincount(colours[:, k], shares)
        carries_data |= bool(tally.max() < _VARYING)
        if tally.max() >= _CONSTANT and tally.argmax() != wall[k]:
            constant.append(f"{name}=={tally.argmax()}")
    if not constant or len(colours) == 1:
        return [other]
    return [" and ".join(constant), other] if carries_data else [other, " and ".join(constant)]
