"""Candidate rules for pictures in exact colours, or in two tight clusters of colour."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array, Picture, channel, eight_bit, over

_SAMPLES = 30_000
_MAIN_SHARE = 0.1


class Census(NamedTuple):
    """A picture's colours as RGBA rows, commonest first, and the share of each in a sample."""

    colours: Array
    shares: Array

    @property
    def exact(self) -> bool:
        """Whether two colours make up nearly everything."""
        return bool(self.shares[:2].sum() > 0.97)

    @property
    def greys(self) -> Array:
        """The shares of the other colours that are shades of grey, as along soft edges."""
        shares: Array = self.shares[2:][np.ptp(eight_bit(self.colours[2:, :3]), axis=1) < 8]
        return shares

    @property
    def blended(self) -> bool:
        return bool(len(self.greys) > 2 and self.greys.sum() > 0.08)


def census(picture: Picture) -> Census:
    """Count the colours inside any margin."""
    data = _without_margin(picture.data)
    height, width = data.shape[:2]
    places = np.arange(min(height * width, _SAMPLES))
    if height * width > _SAMPLES:  # Steps of the golden ratio fall in with no grid's period.
        places = (places * 0.6180339887498949 % 1 * (height * width)).astype(np.intp)
    ys, xs = np.divmod(places, width)
    rgba = Picture(data, picture.palette).rgba(np.column_stack([xs, ys]))
    keys, counts = np.unique(np.ascontiguousarray(rgba).view(f"u{4 * rgba.itemsize}"), return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return Census(keys[order].view(rgba.dtype).reshape(-1, 4), counts[order] / len(places))


def _without_margin(data: Array) -> Array:
    corner = data[0, 0]
    if any((side != corner).any() for side in (data[0], data[-1], data[:, 0], data[:, -1])):
        return data
    flat = data.reshape(data.shape[0], -1)
    rows = np.flatnonzero([(row != flat[0]).any() for row in flat])
    if not len(rows):
        return data
    changing = (flat.max(axis=0) != flat.min(axis=0)).reshape(data.shape[1], -1).any(axis=1)
    columns = np.flatnonzero(changing)
    content = data[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return content if (content[::3, ::3] != content[0, 0]).any() else data


class Side(NamedTuple):
    """Rules that agree on which half of the picture is the floor, the likeliest first."""

    rules: list[str]
    wall: Array
    floor: Array

    @property
    def light(self) -> bool:
        wall, floor = channel(over(np.array([self.wall, self.floor])), "l")
        return bool(floor >= wall)


def sides(found: Census) -> tuple[list[Side], bool]:
    """Both ways to tell floor from wall, and whether the colours fall into two clear classes."""
    colours, shares = found
    if len(colours) == 1:
        return [Side([_equal(colours[0], found)], ~colours[0], colours[0])], True
    split = _threshold(found)
    first = colours[0]
    if shares[0] < 0.25 or (split and not found.exact and _is_blurred(found, split[0])):
        if split is None:
            return [], False
        name, level = split
        high = channel(colours, name) >= level
        low, top = colours[~high][0], colours[high][0]
        light = [f"{name}>={level}"]
        spread = np.ptp(eight_bit(colours[:, :3]), axis=1)
        if name == "l" and 0 < shares[spread > 80].sum() < 0.02:  # Markers, however dark, are floor.
            bar = (3 * int(low[:3].max()) + 2 * int(top[:3].max())) // 5
            light.insert(0, " or ".join(f"{colour}>{bar}" for colour in "rgb"))
        return [Side(light, low, top), Side([f"{name}<{level}"], top, low)], True
    second = colours[1]
    both = [Side(_against(first, found), first, second), Side([], second, first)]
    if shares[1] > _MAIN_SHARE or found.exact:
        both[1].rules.extend(_against(second, found))
    if split and len(set(channel(colours[:2], split[0]) >= split[1])) == 1:
        split = None  # The two commonest colours are shades of one.
    if len(colours) > 2:
        for side in both:
            if split:
                sign = ">=" if channel(side.floor, split[0]) >= split[1] else "<"
                side.rules.append(f"{split[0]}{sign}{split[1]}")
            if side is both[1] or shares[1] > _MAIN_SHARE:
                side.rules.append(_equal(side.floor, found))
    return both, found.exact or split is not None


def _names(found: Census) -> str:
    """The channels that a rule about a colour must name."""
    return "rgba" if np.ptp(found.colours[:, 3]) else "rgb"


def _equal(colour: Array, found: Census) -> str:
    return " and ".join(f"{name}=={value}" for name, value in zip(_names(found), colour, strict=False))


def _unlike(wall: Array, found: Census) -> str:
    """The rule for all but the wall's colour, and its shades where no data lies between two colours."""
    top, names = int(np.iinfo(wall.dtype).max), _names(found)
    distances = abs(found.colours[:, None].astype(int) - found.colours[:2]).max(axis=2)
    slack = int(distances[1, 0]) // 6
    strays = distances[2:].min(axis=1) > slack
    if not found.exact or (strays.sum() > 4 and strays.mean() > 0.3):
        slack = 0
    if not slack and wall[:3].any():
        return f"not ({_equal(wall, found)})"
    terms = []
    for name, value in zip(names, wall.tolist(), strict=False):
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
        carries_data |= bool(tally.max() < 0.8)
        if tally.max() >= 0.85 and tally.argmax() != wall[k]:
            constant.append(f"{name}=={tally.argmax()}")
    if not constant or len(colours) == 1:
        return [other]
    return [" and ".join(constant), other] if carries_data else [other, " and ".join(constant)]


def _threshold(found: Census) -> tuple[str, int] | None:
    """A channel whose values form two tight clusters, and the level between them."""
    for name in "lrgba":
        values = channel(found.colours, name).astype(float)
        level = (values.min() + values.max()) / 2
        if np.ptp(values) < 32 * (257 if found.colours.itemsize == 2 else 1):
            continue
        for _ in range(4):
            high = values >= level
            low, top = (np.average(values[part], weights=found.shares[part]) for part in (~high, high))
            level = (low + top) / 2
        unclear = found.shares[abs(values - level) < 0.2 * (top - low)].sum()
        parts_the_main_two = high[0] != high[1] or found.shares[1] < 0.3
        if unclear < 0.01 and parts_the_main_two and 0.02 < found.shares[high].sum() < 0.98:
            return name, int(np.ceil(level))
    return None


def _is_blurred(found: Census, name: str) -> bool:
    """Whether the commonest colour is only the peak of its cluster, as in a JPEG."""
    values = eight_bit(channel(found.colours, name)).astype(int)
    distance = abs(values - values[0])
    near, far = (found.shares[part].sum() for part in ((distance > 0) & (distance < 48), distance > 96))
    return bool(
        near > 0.02 and far > 0.02 and near > 4 * found.shares[(distance >= 64) & (distance <= 96)].sum()
    )
